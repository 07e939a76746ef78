import { type Contract, shapeOf } from '../../model/contract.js'
import { FIELD_RULES, type FieldRule, RULES } from '../../model/field-rules.js'
import { ifStated } from '../../model/open.js'
import { type Field, isResource, type Shape } from '../../model/resources.js'
import { flatten } from '../../schema/flatten.js'
import type { Report } from '../diagnostics/report.js'
import { innermost } from '../tables/field-type.js'
import { hasNoId } from '../tables/names.js'
import { checkDefault } from './defaults.js'
import { findRing } from './rings.js'

type Trait = FieldRule | 'Server sets' | 'Default'

const ONE_PER_SHAPE = FIELD_RULES.filter((rule) => RULES[rule].isSingle)

/** For each rule, what cannot stand beside it, and why. A pair is listed once. */
const CONFLICTS: Readonly<Record<FieldRule, readonly [others: readonly Trait[], why: string] | undefined>> = {
  id: [['recomputed', 'derived', 'state', 'detach'], 'An id never changes.'],
  derived: [['recomputed', 'unique', 'immutable', 'cascade', 'detach'], 'A derived value is never stored.'],
  immutable: [['recomputed', 'state'], 'An immutable value never changes.'],
  state: [['Server sets', 'tenant', 'owner'], 'The move "create" gives the first state, and only moves change it.'],
  tenant: [['Server sets', 'Default', 'owner'], 'It is set from caller.tenant.'],
  owner: [['Server sets', 'Default'], 'It is set from caller.id.'],
  cascade: [['detach'], 'Deleting the target either deletes this record or clears the reference.'],
  'write-only': [['shown once'], 'It is shown either never or once.'],
  recomputed: undefined,
  unique: undefined,
  'read-only': undefined,
  'shown once': undefined,
  detach: undefined,
  expanded: [
    ['id', 'write-only', 'shown once', 'tenant', 'owner'],
    'Only a reference that replies show can be shown as its record.',
  ],
  'webhook url': undefined,
  'webhook events': undefined,
  'webhook secret': undefined,
  login: [['derived', 'password'], 'A user is found by its stored login.'],
  password: [
    ['id', 'unique', 'Server sets', 'Default', 'shown once', 'read-only', 'immutable'],
    'A client chooses it, and only a salted hash of it is stored.',
  ],
  token: [
    ['id', 'Server sets', 'Default', 'write-only'],
    'The server makes it, shows it once, and stores only a digest.',
  ],
  'session token': [
    ['id', 'Server sets', 'Default', 'write-only', 'shown once'],
    'It is the token of the request’s session.',
  ],
  expires: [['derived'], 'Only a stored time can end a session or a key.'],
  role: [['derived'], 'Only a stored value can be a role.'],
}

export function checkFields(report: Report, contract: Contract, whole: boolean): void {
  for (const shape of contract.shapes.values()) {
    const holders = new Map<FieldRule, Field>()
    for (const field of shape.fields.values()) {
      const [message, hint = ''] = (field.rules.size > 0 && (rivalOf(field, holders) ?? faultInRules(field))) || []
      if (message) report.add('conflicting-rules', field.at, `${shape.name}.${field.name} ${message}.`, hint)
      checkEffect(report, shape, field, whole)
      if (isResource(shape) && shape.policies.nestedValues === 'ruled') checkCopy(report, contract, shape, field)
      // A default in an OpenAPI schema is that loader's to judge, and is often wrong without harm.
      if (field.default !== undefined && field.default !== flatten(field.schema).default)
        checkDefault(report, contract, field, field.default)
    }
    const [rule] = shape.mustHold
    if (whole && rule && 'holds' in rule && !isResource(shape)) {
      report.add(
        'no-effect',
        rule.holds.at,
        `${shape.name} is not a resource, so this is never checked.`,
        'Put the rule on the resource that holds it, or in an endpoint’s "Only if".',
      )
    }
  }
  checkEnds(report, contract)
}

/**
 * Warns of a field whose type is a resource. That suits a value that the server computes, but where a client sends it a
 * reference is nearly always meant.
 */
function checkCopy(report: Report, contract: Contract, shape: Shape, { name, schema, serverSets, at }: Field): void {
  const held = shapeOf(contract, innermost(schema))
  if (!held || !isResource(held) || serverSets !== undefined) return
  report.add(
    'copied-record',
    at,
    `${shape.name}.${name} holds a copy of a whole ${held.name}, which is tied to no record.`,
    `For a reference, write "${held.name} id".`,
  )
}

type Fault = [message: string, hint: string]

function rivalOf(field: Field, holders: Map<FieldRule, Field>): Fault | undefined {
  for (const rule of ONE_PER_SHAPE.filter((rule) => field.rules.has(rule))) {
    const rival = holders.get(rule)
    if (rival) return [`has the rule "${rule}", as "${rival.name}" does`, 'Only one field can have it.']
    holders.set(rule, field)
  }
  return undefined
}

function faultInRules(field: Field): Fault | undefined {
  const traits = new Set<Trait>(field.rules)
  if (field.serverSets && !repeatsRule(field)) traits.add('Server sets')
  if (field.default !== undefined) traits.add('Default')
  for (const [trait, [others = [], why = ''] = []] of Object.entries(CONFLICTS)) {
    const other = traits.has(trait as FieldRule) && others.find((other) => traits.has(other))
    if (other) return [`cannot have both "${trait}" and "${other}"`, why]
  }
  const { type, nullable } = flatten(field.schema)
  for (const rule of field.rules) {
    const { types, needs } = RULES[rule]
    if (type && types !== 'any' && !types.includes(type))
      return [
        `has a type that the rule "${rule}" cannot take`,
        `It needs one of: ${types.join(', ').replace('array', 'list of string')}.`,
      ]
    if (needs === 'Server sets' && !field.serverSets)
      return [`is ${rule}, but from nothing`, 'Write the expression under "Server sets".']
    if (needs === 'a reference' && type && !innermost(field.schema).reference)
      return [`has the rule "${rule}", but is not a reference`, 'Give it a type such as "Customer id".']
  }
  if (field.rules.has('expanded') && type && !(field.schema.items ?? field.schema).reference)
    return ['has a type that the rule "expanded" cannot take', 'It needs one such as "Label id" or "list of Label id".']
  if (field.rules.has('detach') && field.schema.reference && field.required && !nullable) {
    return ['is required, so "detach" could not clear it', 'Make it optional or "… or null", or use "cascade".']
  }
  return undefined
}

/** Whether `Server sets` only repeats the field's rule, as `caller.id` does beside `owner`. */
const repeatsRule = ({ serverSets, rules }: Field): boolean =>
  ifStated(serverSets)?.text === (rules.has('owner') ? 'caller.id' : rules.has('tenant') && 'caller.tenant')

function checkEffect(
  report: Report,
  shape: Shape,
  { name, rules, serverSets, default: fallback, at }: Field,
  whole: boolean,
): void {
  const ofRecords = isResource(shape) ? undefined : ONE_PER_SHAPE.find((rule) => rules.has(rule))
  if (ofRecords) {
    report.addOnce(
      'not-a-resource',
      at,
      hasNoId(shape.name),
      `The rule "${ofRecords}" needs records. Give one of the fields the rule "id".`,
    )
  } else if (whole && rules.has('unique') && !isResource(shape)) {
    report.add(
      'no-effect',
      at,
      `${shape.name} has no records, so "unique" is not checked on "${name}".`,
      'Put the rule on a field of a resource.',
    )
  }
  if (serverSets && fallback !== undefined && !rules.has('state')) {
    report.add(
      'no-effect',
      at,
      `The server sets ${shape.name}.${name}, so its default is never used.`,
      'Clear one of the two cells.',
    )
  }
}

function checkEnds(report: Report, contract: Contract): void {
  const needed = ({ required, schema }: Field): Shape | undefined =>
    required && !schema.nullable ? shapeOf(contract, schema) : undefined
  // A schema of OpenAPI's may well be endless, and values for it are cut short where they are generated.
  const ring = findRing(
    contract.shapes.values(),
    ({ policies, fields }) => (policies.nestedValues === 'plain' ? [] : fields.values()),
    needed,
  )
  if (!ring) return
  const { node: shape, edge: field } = ring
  report.add(
    'endless-shape',
    field.at,
    `Every ${shape.name} must hold another, through "${field.name}".`,
    'Make the field optional, a list or a reference.',
  )
}
