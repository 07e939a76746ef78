import { isList, isScalar, type JsonObject, own, type Scalar, sameJson } from '../../base/json.js'
import { accountsOf, userFieldOf } from '../../model/accounts.js'
import type { Caller } from '../../model/authentication.js'
import { type Field, fieldWith, type Resource } from '../../model/resources.js'
import { uniquenessesOf } from '../../model/uniqueness.js'
import type { Row } from '../../store/store.js'
import type { Context, Stored, WriteContext } from '../context.js'
import { uniqueKeyName } from '../layout.js'
import { selectionIn, storedIn } from '../selection.js'
import { canStillLend, noteRolesBehind } from './key-roles.js'
import { rowsForEveryone, withoutSoftDeleted } from './soft-deleted.js'
import { digestOf, idInToken } from './tokens.js'

/** The records of a resource with this value in a field: in one tenant or in all, and whoever owns them. */
export async function recordsWith(
  context: Context,
  resource: Resource,
  field: Field,
  value: Scalar,
  tenant?: string,
): Promise<Stored[]> {
  const caseless = uniquenessesOf(resource).find((rule) => rule.field === field && rule.inAnyCase)
  const terms = [{ field: caseless ? uniqueKeyName(caseless, field) : field.name, test: 'equals', value }] as const
  const rows = await context.store.rows(selectionIn({ ...context, tenant, owner: undefined }, resource, terms))
  return rows.map(storedIn).filter(({ record }) => caseless || String(own(record, field.name)) === String(value))
}

/** Those of `recordsWith` that can admit a caller. */
export const liveRecordsWith: (...search: Parameters<typeof recordsWith>) => Promise<readonly Stored[]> = async (
  context,
  resource,
  field,
  value,
  tenant,
) => withoutSoftDeleted(context, resource, await recordsWith(context, resource, field, value, tenant))

export function hasExpired({ now }: Context, resource: Resource, record: JsonObject): boolean {
  const field = fieldWith(resource, 'expires')
  const end = field && own(record, field.name)
  return typeof end === 'string' && !(Date.parse(end) > now)
}

/** The session or the key that a token is of, unless it has ended. */
export async function holderOfToken(context: Context, resource: Resource, token: string): Promise<Stored | undefined> {
  const [id, field] = [idInToken(token), fieldWith(resource, 'token')]
  if (id === undefined || !field) return undefined
  const digest = digestOf(token)
  return (await liveRecordsWith(context, resource, resource.id, id)).find(
    ({ record }) => own(record, field.name) === digest && !hasExpired(context, resource, record),
  )
}

/** The user whose session or key this is. */
export async function userOf(context: Context, resource: Resource, record: JsonObject): Promise<Stored | undefined> {
  const { users } = accountsOf(context.contract)
  const id = own(record, userFieldOf(context.contract, resource)?.name ?? '')
  return users && isScalar(id) ? (await liveRecordsWith(context, users, users.id, id))[0] : undefined
}

function rolesIn(resource: Resource, record: JsonObject): string[] {
  const field = fieldWith(resource, 'role')
  const held = field && own(record, field.name)
  return (isList(held) ? held : [held]).filter((role) => typeof role === 'string')
}

/** Whether the organisation of a tenant is soft-deleted. */
async function isClosed(context: Context, tenant: string): Promise<boolean> {
  const { organisations } = accountsOf(context.contract)
  if (!organisations || rowsForEveryone(context.contract)(organisations).length === 0) return false
  const rows = await context.store.rows({
    ...selectionIn({ ...context, tenant, owner: undefined }, organisations),
    id: tenant,
  })
  return (await withoutSoftDeleted(context, organisations, rows.map(storedIn))).length === 0
}

/** A user as a caller: within a tenant, or outside them all. Undefined if it is no member of that tenant. */
export async function userAsCaller(
  context: Context,
  { row, record }: Stored,
  tenant: string | undefined,
): Promise<Caller | undefined> {
  const { users, memberships } = accountsOf(context.contract)
  if (!users) return undefined
  const roles = rolesIn(users, record)
  const field = memberships && userFieldOf(context.contract, memberships)
  if (tenant === undefined || !field) return { id: row.id, roles, row: row.seq }
  const held = await liveRecordsWith(context, memberships, field, own(record, users.id.name) as Scalar, tenant)
  if (held.length === 0 || (await isClosed(context, tenant))) return undefined
  const within = held.flatMap((membership) => rolesIn(memberships, membership.record))
  return { id: row.id, roles: [...new Set([...roles, ...within])], tenant, row: row.seq }
}

/**
 * A key as a caller: in its own tenant if it has one, and else in `named`. One that has a user acts as that user, and
 * is undefined if the user has gone, is no member, or can no longer lend it its role.
 */
export async function keyAsCaller(
  context: Context,
  keys: Resource,
  { row, record }: Stored,
  named?: string,
): Promise<Caller | undefined> {
  const tenant = row.tenant || undefined
  const roles = fieldWith(keys, 'role') && rolesIn(keys, record)
  if (!userFieldOf(context.contract, keys))
    return tenant && (await isClosed(context, tenant))
      ? undefined
      : { id: row.id, roles: roles ?? [], tenant, row: row.seq }
  const user = await userOf(context, keys, record)
  const caller = user && (await userAsCaller(context, user, tenant ?? named))
  if (!caller || (roles && !(await canStillLend(context, row, roles, caller.roles)))) return undefined
  return { id: caller.id, roles: roles ?? caller.roles, tenant: tenant ?? caller.tenant, row: row.seq }
}

/** If a write has given a key its role, notes the roles that its user has. */
export async function afterKeyWrite(
  context: WriteContext,
  keys: Resource,
  { row, record }: Stored,
  old: JsonObject | undefined,
): Promise<void> {
  if (!fieldWith(keys, 'role') || (old && sameJson(rolesIn(keys, old), rolesIn(keys, record)))) return
  const user = await userOf(context, keys, record)
  if (!user) return
  const { caller } = context.inputs
  // The user may have been demoted since its request was admitted.
  const admitted = caller?.id === user.row.id && caller.row === user.row.seq ? caller.roles : []
  const present = (await userAsCaller(context, user, row.tenant || undefined))?.roles ?? []
  await noteRolesBehind(context, row, [...new Set([...admitted, ...present])])
}

/** A user or a key that called earlier, with the roles that it has now. Undefined if it could no longer call. */
export async function callerNow(context: Context, { id, row: seq, tenant }: Caller): Promise<Caller | undefined> {
  const { users, keys } = accountsOf(context.contract)
  const row: Row | undefined = seq === undefined ? undefined : await context.store.row(seq)
  const resource = row && [users, keys].find((one) => one?.name === row.resource)
  const [stored] = resource ? await withoutSoftDeleted(context, resource, [storedIn(row)]) : []
  if (!resource || !stored || hasExpired(context, resource, stored.record)) return undefined
  const caller = await (resource === users
    ? userAsCaller(context, stored, tenant)
    : keyAsCaller(context, resource, stored, tenant))
  return caller?.id === id ? caller : undefined
}
