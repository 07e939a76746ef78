import { createHmac } from 'node:crypto'
import { type Json, own, stringifyJson } from '../base/json.js'
import { mayExpand } from '../model/expansion.js'
import type { Resource } from '../model/resources.js'
import type { Row } from '../store/store.js'
import type { Context } from './context.js'
import { derivedIn, withShownDerived } from './evaluate.js'
import { type PresentOptions, presentText } from './present.js'
import { recordIn } from './selection.js'

/** A tag that changes whenever the record visibly does: at each write, and with any derived field. */
async function stateTag(context: Context, resource: Resource, row: Row): Promise<string> {
  const derived = derivedIn(context, resource)
  if (derived.length === 0) return row.tag
  const whole = await withShownDerived(withoutOrigin(context), resource, recordIn(row.json))
  const values = derived.map(({ name }) => own(whole, name) ?? null)
  return row.tag + digestOf(context, row, values)
}

/** A record has the same tag under each name of the service, and a client's Host header cannot change it. */
const withoutOrigin = (context: Context): Context =>
  context.inputs.origin ? { ...context, inputs: { ...context.inputs, origin: '' } } : context

/** A keyed digest. The reply need not show these values, and a plain digest of a few would give them away. */
const digestOf = ({ engine }: Context, { tag }: Row, values: Json): string =>
  createHmac('sha256', engine.cursorSecret)
    .update(tag + stringifyJson(values))
    .digest('hex')
    .slice(0, 12)

/**
 * The `ETag` of a record. Each API version is another representation, and so has another tag. So has each state of the
 * other records that the reply shows.
 */
export async function entityTag(
  context: Context,
  resource: Resource,
  row: Row,
  expansions?: PresentOptions['expansions'],
): Promise<string> {
  const { contract, inputs } = context
  const version = contract.versioning.versions.findIndex(({ name }) => name === inputs.version)
  const tag = await stateTag(context, resource, row)
  const shown = mayExpand(contract, resource)
    ? await presentText(withoutOrigin(context), resource, row.json, { shape: resource, version: undefined, expansions })
    : undefined
  return `"${tag}${shown === undefined ? '' : `~${digestOf(context, row, shown)}`}${version === -1 ? '' : `.${version}`}"`
}

const tagsIn = (header: string): string[] => header.split(',').map((tag) => tag.trim())

/**
 * Whether an `If-Match` header matches the record, by strong comparison. A tag that was read in another version, or
 * before an expanded record changed, matches too, since it names the same state of the record.
 */
export async function matchesStrongly(
  context: Context,
  resource: Resource,
  row: Row,
  header: string,
): Promise<boolean> {
  const current = `"${await stateTag(context, resource, row)}"`
  return tagsIn(header).some((tag) => tag === '*' || tag.replace(/(?:~\w+)?(?:\.\d+)?"$/, '"') === current)
}

/** Whether an `If-None-Match` header matches the current tag, by weak comparison. */
export const matchesWeakly = (current: string, header: string): boolean =>
  tagsIn(header).some((tag) => tag === '*' || tag.replace(/^W\//, '') === current)
