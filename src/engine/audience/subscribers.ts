import { type JsonObject, own, sameJson } from '../../base/json.js'
import { memo } from '../../base/memo.js'
import { admits, type Caller } from '../../model/authentication.js'
import { ifStated } from '../../model/open.js'
import { fieldWith, type Resource } from '../../model/resources.js'
import type { Row } from '../../store/store.js'
import { callerNow } from '../accounts/callers.js'
import type { Context, Stored, WriteContext } from '../context.js'

/** A caller that a subscription acts for, as it is stored. */
interface Subscriber {
  /** `null` for a request with no credential. */
  readonly caller: Caller | null
  /** Whether the callers file listed this caller. If so, its current roles are read from that file. */
  readonly listed: boolean
}

interface Subscribers {
  /** The caller that created the subscription. Absent if none was recorded, as for one from a data file. */
  readonly maker?: Subscriber
  /**
   * Another caller that last changed the URL. It must not gain the maker's events by that, nor give the maker its own.
   */
  readonly changer?: Subscriber
}

const isSame = (a: Caller, b: Caller): boolean => a.id === b.id && a.tenant === b.tenant

const notedFor = async ({ store }: Context, { seq }: Row): Promise<Subscribers> =>
  JSON.parse((await store.getValue('subscribers', String(seq), 0)) ?? '{}') as Subscribers

/** Notes the caller that made a subscription, or that gave it another address. */
export async function noteSubscriber(
  context: WriteContext,
  resource: Resource,
  { row, record }: Stored,
  old: JsonObject | undefined,
): Promise<void> {
  const { store, engine, inputs } = context
  const url = fieldWith(resource, 'webhook url')
  if (!url || (old && sameJson(own(old, url.name), own(record, url.name)))) return
  const caller = inputs.caller
    ? { id: inputs.caller.id, roles: inputs.caller.roles, tenant: inputs.caller.tenant, row: inputs.caller.row }
    : null
  const listed = engine.callers.listed.some(
    (each) => caller && isSame(each, caller) && sameJson(each.roles, caller.roles),
  )
  const { maker } = old ? await notedFor(context, row) : { maker: { caller, listed } }
  const isMaker = maker && (maker.caller && caller ? isSame(maker.caller, caller) : maker.caller === caller)
  const subscribers: Subscribers = isMaker ? { maker: { caller, listed } } : { maker, changer: { caller, listed } }
  await store.setValue('subscribers', String(row.seq), JSON.stringify(subscribers), null)
}

/** The name of the note on what a subscription's receiver has said about further deliveries. */
export const receiverNote = (subscription: number): string => `receiver ${subscription}`

/** Expires the notes on a deleted subscription, so that the next clean-up removes them. */
export async function forgetSubscriber({ store }: WriteContext, resource: Resource, { seq }: Row): Promise<void> {
  if (!fieldWith(resource, 'webhook url')) return
  for (const name of [String(seq), receiverNote(seq)]) await store.setValue('subscribers', name, '', 0)
}

const listedById = memo((listed: readonly Caller[]) => new Map(listed.map((caller) => [caller.id, caller])))

/** The callers that a subscription may act for. It gets what all of them could read, and nothing if there are none. */
export async function subscribersOf(
  context: Context,
  resource: Resource,
  stored: Stored,
): Promise<readonly (Caller | undefined)[]> {
  const { maker, changer } = await notedFor(context, stored.row)
  const present = async ({ caller, listed }: Subscriber): Promise<(Caller | undefined)[]> => {
    if (caller?.row !== undefined) return [await callerNow(context, caller)].filter((now) => now !== undefined)
    if (!caller || !listed) return [caller ?? undefined]
    const now = listedById(context.engine.callers.listed).get(caller.id)
    return now && isSame(now, caller) ? [now] : []
  }
  const groups = [
    maker ? await present(maker) : possibleMakers(context, resource, stored),
    ...(changer ? [await present(changer)] : []),
  ]
  return groups.some((group) => group.length === 0) ? [] : groups.flat()
}

/** A placeholder id for an unknown caller. It matches no real one, since an id is never empty. */
const SOMEONE = ''

/**
 * The callers that could have created a subscription, judged by its fields and endpoints. Used when no maker was
 * recorded, as for one from a data file.
 */
function possibleMakers(
  { contract, engine }: Context,
  resource: Resource,
  { row, record }: Stored,
): (Caller | undefined)[] {
  const setFrom = (text: string): string | undefined => {
    const field = [...resource.fields.values()].find(
      ({ serverSets, rules }) => ifStated(serverSets)?.text.trim() === text && !rules.has('recomputed'),
    )
    return field && own(record, field.name)?.toString()
  }
  const [id, tenant] = [row.owner || setFrom('caller.id'), row.tenant || setFrom('caller.tenant')]
  const ways = contract.endpoints.flatMap(({ does, access }) =>
    (does.kind === 'create' || does.kind === 'put') && does.resource === resource.name ? (ifStated(access) ?? []) : [],
  )
  if (id === undefined && tenant === undefined && ways.some(({ anyone }) => anyone)) return [undefined]
  const { listed, admitsOthers } = engine.callers
  const fitting = listed.filter(
    (caller) => (id ?? caller.id) === caller.id && (tenant ?? caller.tenant) === caller.tenant,
  )
  if (id !== undefined && (fitting.length > 0 || !admitsOthers)) return fitting
  const known = fitting.filter((caller) => ways.length === 0 || ways.some((access) => admits(access, caller)))
  if (known.length > 0 && !admitsOthers) return known
  const leastRoles = ways.flatMap(({ roles, requirements }) =>
    (roles.length > 0 ? roles.map((role) => [role]) : [[]]).flatMap((held) =>
      requirements.map((all) => [...held, ...all.flatMap(({ scopes }) => scopes)]),
    ),
  )
  return (leastRoles.length > 0 ? leastRoles : [[]]).map((roles) => ({ id: id ?? SOMEONE, tenant, roles }))
}
