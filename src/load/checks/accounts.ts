import type { Position } from '../../base/position.js'
import { type AccountResources, accountsOf, userFieldOf } from '../../model/accounts.js'
import type { Accounts } from '../../model/authentication.js'
import type { Contract } from '../../model/contract.js'
import type { FieldRule } from '../../model/field-rules.js'
import { type Field, fieldWith, type Resource, type Shape } from '../../model/resources.js'
import { flatten } from '../../schema/flatten.js'
import type { Report } from '../diagnostics/report.js'

type Kind = Exclude<keyof AccountResources, 'organisations'>
type Refuse = (at: Position, message: string, hint: string) => void

const SETTING: Readonly<Record<Kind, string>> = {
  users: 'Users',
  sessions: 'Sessions',
  keys: 'Keys',
  memberships: 'Memberships',
}

/** For each rule of accounts, the resources that can have it. */
const HOMES: readonly [FieldRule, readonly Kind[]][] = [
  ['login', ['users']],
  ['password', ['users']],
  ['session token', ['users']],
  ['token', ['sessions', 'keys']],
  ['expires', ['sessions', 'keys']],
  ['role', ['users', 'memberships', 'keys']],
]

/** The roles that a resource's records can give. */
export function rolesGivenBy(shape: Shape | undefined): string[] {
  const schema = shape && fieldWith(shape, 'role')?.schema
  return (schema && flatten(schema.items ?? schema).enum)?.filter((role) => typeof role === 'string') ?? []
}

/** Checks that the resources which part 5 names have the fields that callers are made of. */
export function checkAccounts(report: Report, contract: Contract): void {
  const refuse: Refuse = (at, message, hint) => report.add('bad-accounts', at, message, hint)
  for (const shape of contract.shapes.values()) {
    for (const [rule, kinds] of HOMES) {
      const field = fieldWith(shape, rule)
      if (!field) continue
      const settings = kinds.map((kind) => `"${SETTING[kind]}"`).join(' or ')
      if (kinds.some((kind) => accountsOf(contract)[kind] === shape)) checkField(refuse, contract, shape, field)
      else
        refuse(
          field.at,
          `The rule "${rule}" has no meaning on ${shape.name}.`,
          `Name ${shape.name} in the setting ${settings} of part 5, or drop the rule.`,
        )
    }
  }
  const { accounts } = contract.authentication
  if (!accounts) return
  checkSettings(refuse, contract, accounts)
  checkResources(refuse, contract)
}

function checkField(refuse: Refuse, contract: Contract, shape: Shape, field: Field): void {
  const { rules, schema, required, at } = field
  const { format, minLength, maxLength, pattern } = flatten(schema)
  const name = `${shape.name}.${field.name}`
  if (rules.has('login') && !rules.has('unique') && !rules.has('id'))
    refuse(at, `Two users could have the same ${field.name}.`, `Add the rule "unique" to ${name}.`)
  if (rules.has('expires') && format !== 'date-time')
    refuse(at, `${name} is not a time.`, 'Give it the format "date-time".')
  if (rules.has('token') && (format ?? minLength ?? maxLength ?? pattern) !== undefined)
    refuse(at, `The server chooses the form of ${name}.`, 'Clear its Format and Allowed values.')
  if (rules.has('session token') && required)
    refuse(at, `${name} is shown only to that user, so it cannot be required.`, 'Write "no" under Required.')
  if (rules.has('session token') && !accountsOf(contract).sessions)
    refuse(at, `${name} shows the token of a session, and there are none.`, 'Add the setting "Sessions" to part 5.')
  if (!rules.has('role')) return
  const listed = contract.authentication.roles.map((role) => role.name)
  const given = rolesGivenBy(shape)
  if (given.length === 0 || given.some((role) => !listed.includes(role)))
    refuse(
      at,
      `${name} can hold a value that is no role.`,
      listed.length > 0
        ? `Under Allowed values, list some of: ${listed.join(', ')}.`
        : 'List the roles in part 5, and under Allowed values.',
    )
}

function checkSettings(refuse: Refuse, { authentication }: Contract, accounts: Accounts): void {
  const { users, sessions, keys, memberships, tenantIn, attempts, at } = accounts
  const needs = (setting: string, other: string, example: string): void =>
    refuse(at, `The setting "${setting}" needs "${other}".`, `Add it to part 5, with a value like "${example}".`)
  if (sessions && !users) needs('Sessions', 'Users', 'User')
  if (memberships && !users) needs('Memberships', 'Users', 'User')
  if (memberships && !tenantIn) needs('Memberships', 'Tenant', 'path org')
  if (tenantIn && !memberships) needs('Tenant', 'Memberships', 'Membership')
  if (attempts && !sessions) needs('Sign-in attempts', 'Sessions', 'Session')
  const named = [users, sessions, keys, memberships].filter((name) => name !== undefined)
  if (new Set(named).size < named.length)
    refuse(at, 'Two of these settings name the same resource.', 'Give each a resource of its own.')
  for (const name of [sessions, keys])
    if (name && !authentication.schemes.some(({ records }) => records === name))
      refuse(at, `No scheme takes the token of a ${name}.`, `Write ${name} in the column Records of a scheme.`)
}

function checkResources(refuse: Refuse, contract: Contract): void {
  const { users, sessions, keys, memberships } = accountsOf(contract)
  const need = (resource: Resource | undefined, rule: FieldRule): void => {
    if (resource && !fieldWith(resource, rule))
      refuse(resource.at, `${resource.name} has no field with the rule "${rule}".`, 'Add one, or give one that rule.')
  }
  const bar = (resource: Resource | undefined, rule: FieldRule, why: string): void => {
    const field = resource && fieldWith(resource, rule)
    if (field) refuse(field.at, `${resource.name} cannot have the rule "${rule}": ${why}.`, 'Drop the rule.')
  }
  need(sessions, 'token')
  need(keys, 'token')
  need(memberships, 'tenant')
  need(sessions && users, 'login')
  need(sessions && users, 'password')
  bar(users, 'tenant', 'a user joins a tenant through a membership')
  bar(users, 'owner', 'nobody is calling when a user signs up')
  bar(sessions, 'tenant', 'each request names its own')
  bar(memberships, 'owner', 'one member must be able to add another')
  if (!users) return
  if (sessions && !userFieldOf(contract, sessions))
    refuse(
      sessions.at,
      `Nothing says whose a ${sessions.name} is.`,
      `Add a field of the type "${users.name} id" with the rules "owner, cascade".`,
    )
  if (memberships && !userFieldOf(contract, memberships))
    refuse(
      memberships.at,
      `Nothing says whose a ${memberships.name} is.`,
      `Add a field of the type "${users.name} id".`,
    )
  for (const { name, fields } of contract.shapes.values())
    for (const field of fields.values())
      if (sessions && (field.schema.items ?? field.schema).reference === sessions.name)
        refuse(
          field.at,
          `${name}.${field.name} refers to a session, which may end at any time.`,
          `Refer to the ${users.name}.`,
        )
  checkRolesApart(refuse, contract, users)
}

/** Checks that no role which holds within one organisation can be taken for one that holds elsewhere. */
function checkRolesApart(refuse: Refuse, contract: Contract, users: Resource): void {
  const { keys, memberships } = accountsOf(contract)
  if (!memberships) return
  if (keys && fieldWith(keys, 'role') && !fieldWith(keys, 'tenant'))
    refuse(
      keys.at,
      `The role of a ${keys.name} would hold in every organisation.`,
      'Add a field with the rule "tenant".',
    )
  const shared = rolesGivenBy(users).find((role) => [memberships, keys].flatMap(rolesGivenBy).includes(role))
  if (shared !== undefined)
    refuse(
      users.at,
      `"${shared}" is a role both of a ${users.name} and within an organisation, so whoever makes an organisation could have it.`,
      'Give the two roles different names.',
    )
}
