import { flatten } from '../../schema/flatten.js'
import type { Pairing } from '../pairing.js'
import type { Alternative } from './alternatives.js'
import { splitLike } from './splitting.js'
import type { Trail } from './trail.js'
import { allows, areApart, kindOf, valuesOf } from './values.js'
import { pairAlternatives } from './variants.js'

type Pair = readonly [before: Alternative, after: Alternative]

/**
 * Matches the alternatives of two schemas. Each one that may be sent, which is an old one in a request and a new one in a
 * reply, needs one on the other side that takes it. That is its likeliest partner, unless `isSafe` prefers another.
 */
export function matchAlternatives(
  before: readonly Alternative[],
  after: readonly Alternative[],
  { direction, medium }: Trail,
  isSafe: (pair: Pair) => boolean,
): Pairing<Alternative> {
  const isRequest = direction === 'request'
  const [sent, taken] = isRequest ? [before, after] : [after, before]
  const inOrder = (one: Alternative, taker: Alternative): Pair => (isRequest ? [one, taker] : [taker, one])
  const likeliest = new Map(pairAlternatives(before, after).pairs.map((pair) => inOrder(...pair)))

  const takerOf = (one: Alternative, likely?: Alternative): Alternative | undefined => {
    // In a text, a scalar has no type that would rule another out.
    const isText = medium !== undefined && ['number', 'boolean'].includes(kindOf(flatten(one.schema)) ?? '')
    const others = taken.filter((other) => other !== likely && (isText || !areApart(one.schema, other.schema)))
    if (likely && others.length === 0 && splitLike(one, taken).length === 0) return likely
    return [...(likely ? [likely] : []), ...others].find((other) => isSafe(inOrder(one, other)))
  }

  /** The pairs that account for an alternative: itself with one taker, or each of its parts with one. */
  const pairsFor = (one: Alternative): Pair[] | undefined => {
    const likely = likeliest.get(one)
    const taker = takerOf(one, likely)
    if (taker) return [inOrder(one, taker)]
    const parts = splitLike(one, taken)
    const pairs = parts.flatMap((part) => [takerOf(part) ?? []].flat().map((other) => inOrder(part, other)))
    if (parts.length > 0 && pairs.length === parts.length) return pairs
    const sharing = isRequest && sent.length === 1 ? withSharedMembers(one, taken) : []
    const last = sharing.find((other) => isSafe([one, other])) ?? likely
    return last && [inOrder(one, last)]
  }

  /** Whether several alternatives share the few values of this one among them. */
  const isSharedOut = ({ schema }: Alternative): boolean => {
    const values = valuesOf(schema)
    const takesAll = (other: Alternative): boolean => values?.every((value) => allows(other.schema, value)) ?? false
    const isTaken = values?.every((value) => taken.some((other) => allows(other.schema, value)))
    return isTaken === true && !taken.some(takesAll)
  }

  const found = sent.map((one) => ({ one, pairs: taken.length > 1 && isSharedOut(one) ? [] : pairsFor(one) }))
  const pairs = found.flatMap((match) => match.pairs ?? [])
  const refused = found.filter((match) => !match.pairs).map(({ one }) => one)
  const unused = taken.filter((one) => !pairs.some((pair) => pair[Number(isRequest)]?.written === one.written))
  return isRequest ? { pairs, removed: refused, added: unused } : { pairs, removed: unused, added: refused }
}

/**
 * The alternatives that an object may fit, each with the members that only the others name. Where one object becomes a
 * choice, a member is not gone as long as some branch still has it.
 */
function withSharedMembers(object: Alternative, alternatives: readonly Alternative[]): Alternative[] {
  const open = alternatives.filter(({ schema }) => !areApart(object.schema, schema))
  const members = open.flatMap(({ schema }) => [...(flatten(schema).properties ?? [])])
  return open.map((one) => {
    const properties = new Map(members.filter(([name]) => !flatten(one.schema).properties?.has(name)))
    return properties.size > 0 ? { ...one, schema: { allOf: [one.schema, { properties }] } } : one
  })
}
