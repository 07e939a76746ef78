import { isObject, type Json, type JsonObject, own } from '../../base/json.js'
import { accountsOf, userFieldOf } from '../../model/accounts.js'
import type { Contract } from '../../model/contract.js'
import { writesExisting } from '../../model/endpoint-facts.js'
import type { Endpoint } from '../../model/endpoints.js'
import { type Field, fieldWith, isResource, type Shape } from '../../model/resources.js'
import { payloadShape, resourceOf } from '../exchange/schemas.js'
import { objectOf } from '../oracle/values.js'
import type { ProbeContext } from '../run/probe-context.js'
import { Skip } from '../skip.js'
import { ask, endpointsOn, recordIn } from './ask.js'
import { noteRecord } from './note-record.js'
import { nameWith, newUser, rolesIn, type User } from './users.js'

/** An organisation that verify has made, with its first member. */
export interface Organisation {
  readonly record: JsonObject
  readonly founder: User
}

const choicesOf = (field: Field | undefined): readonly Json[] => (field?.schema.items ?? field?.schema)?.enum ?? []

/** The roles that a record of this shape can give. */
export const rolesOf = (shape: Shape | undefined): string[] => choicesOf(shape && fieldWith(shape, 'role')).map(String)

/** A role as a value of the field. */
export const asValueOf = (field: Field | undefined, role: string): Json => (field?.schema.items ? [role] : role)

/** Signs up a user, who makes an organisation. */
export async function newOrganisation(context: ProbeContext): Promise<Organisation> {
  const { contract, run } = context
  const { organisations } = accountsOf(contract)
  const [endpoint] = endpointsOn(contract, organisations, 'create')
  if (!endpoint || !organisations) throw new Skip('no endpoint creates an organisation')
  const user = await newUser(context)
  const answer = await ask(context, endpoint, { as: user })
  const record = { ...answer.input, ...recordIn(answer) }
  const inside = { ...user, tenant: String(own(record, organisations.id.name)) }
  const founder = await asMember(context, inside, inside)
  if (!founder) throw new Skip(`whoever creates a ${organisations.name} does not become a member`)
  for (const leaving of endpointsOn(contract, organisations, 'delete').filter(({ pathFields }) => pathFields.size > 0))
    run.farewells.push(() => ask(context, leaving, { as: founder, about: record }))
  return { record, founder }
}

/** A user with the membership that the lists show of it in the founder's organisation, if they show one. */
async function asMember(context: ProbeContext, user: User, founder: User): Promise<User | undefined> {
  const { contract } = context
  const { users, memberships, organisations } = accountsOf(contract)
  const lists = endpointsOn(contract, memberships, 'list')
  if (!users || !memberships || lists.length === 0) throw new Skip('no endpoint lists the memberships')
  const [whose, where] = [userFieldOf(contract, memberships)?.name ?? '', nameWith(memberships, 'tenant')]
  const idIn = (value: Json | undefined, id = ''): string => String(isObject(value) ? own(value, id) : value)
  for (const list of lists) {
    const { acrossTenants } = list.settings
    const { shown } = await ask(context, list, { as: acrossTenants ? user : founder })
    const found = shown.find((one) =>
      acrossTenants
        ? idIn(own(one, where), organisations?.id.name) === founder.tenant
        : idIn(own(one, whose), users.id.name) === user.id,
    )
    if (!found) continue
    const { [where]: _, ...rest } = found
    const membership = { ...rest, ...objectOf([[whose, own(user.record, users.id.name)]]) }
    const roles = [...rolesIn(users, user.record), ...rolesIn(memberships, membership)]
    return { ...user, tenant: founder.tenant, roles, membership }
  }
  return undefined
}

/** The members of a request that say who is to join, and as what. They are known by their types. */
function naming(contract: Contract, endpoint: Endpoint, user: User, role: string | undefined): JsonObject {
  const { users } = accountsOf(contract)
  const login = users && fieldWith(users, 'login')
  const valueFor = (field: Field): Json | undefined => {
    const { name, schema } = resourceOf(contract, endpoint)?.fields.get(field.name) ?? field
    if (users && schema.reference === users.name) return own(user.record, users.id.name)
    if (name === login?.name || (schema.format && schema.format === login?.schema.format))
      return own(user.record, login.name)
    return role !== undefined && choicesOf(field).includes(role) ? asValueOf(field, role) : undefined
  }
  const fields = [...(payloadShape(contract, endpoint, 'request')?.fields.values() ?? [])]
  return objectOf(fields.map((field) => [field.name, valueFor(field)]))
}

/** The pairs of endpoints by which a member may make a record, and a user from outside then act on it. */
export const invitationsIn = (contract: Contract): (readonly [invite: Endpoint, accept: Endpoint])[] =>
  contract.endpoints
    .filter((endpoint) => endpoint.settings.acrossTenants && writesExisting(endpoint))
    .flatMap((accept) =>
      endpointsOn(contract, resourceOf(contract, accept), 'create')
        .slice(0, 1)
        .map((invite) => [invite, accept] as const),
    )

/** Makes a record that names the user, and gives its fields. Undefined if that is refused. */
export async function invite(
  context: ProbeContext,
  endpoint: Endpoint,
  founder: User,
  user: User,
  role?: string,
): Promise<JsonObject | undefined> {
  const answer = await ask(context, endpoint, { as: founder, sending: naming(context.contract, endpoint, user, role) })
  return answer.isSuccess ? { ...answer.input, ...recordIn(answer) } : undefined
}

/** Signs up a user who joins with a role: as the founder adds it, or by an invitation. */
export async function newMember(
  context: ProbeContext,
  { founder }: Organisation,
  role: string | undefined,
): Promise<User> {
  const { contract } = context
  const user = await newUser(context)
  const additions = endpointsOn(contract, accountsOf(contract).memberships, 'create').map((add) => [add] as const)
  for (const [first, second] of [...additions, ...invitationsIn(contract)]) {
    const record = await invite(context, first, founder, user, role)
    if (!record) continue
    if (second) {
      const invitations = resourceOf(contract, first)
      if (invitations && isResource(invitations)) noteRecord(context, invitations, founder, record, false)
      await ask(context, second, { as: user, about: record, sending: record })
    }
    const member = await asMember(context, user, founder)
    if (!member) continue
    const promoted =
      role === undefined || member.roles.includes(role) ? member : await withRole(context, founder, member, role)
    if (promoted) return promoted
    break
  }
  throw new Skip(`no way was found for a user to join${role === undefined ? '' : ` as ${role}`}`)
}

/** The member after the founder has given it another role. Undefined if that cannot be done. */
export async function withRole(
  context: ProbeContext,
  founder: User,
  member: User,
  role: string,
): Promise<User | undefined> {
  const { users, memberships } = accountsOf(context.contract)
  const field = memberships && fieldWith(memberships, 'role')
  const sending = objectOf([[field?.name ?? '', asValueOf(field, role)]])
  for (const endpoint of endpointsOn(context.contract, memberships, 'update')) {
    if (
      endpoint.pathFields.size === 0 ||
      !payloadShape(context.contract, endpoint, 'request')?.fields.has(field?.name ?? '')
    )
      continue
    const { isSuccess } = await ask(context, endpoint, { as: founder, about: member.membership, sending, isBare: true })
    if (isSuccess)
      return {
        ...member,
        roles: [...rolesIn(users, member.record), role],
        membership: { ...member.membership, ...sending },
      }
  }
  return undefined
}
