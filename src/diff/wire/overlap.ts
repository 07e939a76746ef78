import { canonicalJson, entriesOf, isList, isObject, type Json } from '../../base/json.js'
import { memo } from '../../base/memo.js'
import { Random } from '../../base/random.js'
import type { Schema } from '../../model/schema.js'
import { flatten, propertiesOf, variantsOf } from '../../schema/flatten.js'
import { generate } from '../../schema/generate.js'
import type { Numeric } from '../../schema/numbers.js'
import { validate } from '../../schema/validate.js'
import type { Difference, Direction } from '../catalogue.js'
import type { Choice } from './alternatives.js'
import { isSameSchema } from './same-schema.js'
import { areApart, valuesOf } from './values.js'
import { showAlternative } from './variants.js'

/** A schema, and the same as a choice. */
export interface Side extends Choice {
  readonly schema: Schema
}

/** How many ways to fit two branches are tried for one schema. Each costs a few made-up values. */
const MOST_TRIES = 256
const SIMPLEST: readonly Json[] = [[], '', 'a', '1', 0, 1, -1, 0.5]
const MOST_LISTED = 16
const LONGEST_TEXT = 2 ** 16

/**
 * Finds a value that may be sent, and that the receiver's `oneOf` refuses because it fits two branches. It reports only
 * what such a value shows, since the branches of many a published `oneOf` have always overlapped.
 */
export function overlapDifferences(before: Side, after: Side, direction: Direction): Difference[] {
  const [sender, receiver] = direction === 'request' ? [before, after] : [after, before]
  if (receiver.exclusive.length === 0 || isSameSchema(before.schema, after.schema)) return []
  const rivals = receiver.exclusive.flatMap(rivalsAmong)
  const fits = (schema: Schema, value: Json): boolean => validate(schema, value, direction).length === 0
  const isNew = ([one, other]: readonly [Schema, Schema]): boolean =>
    !sender.exclusive.some((branches) => {
      const first = branches.findIndex((branch) => isSameSchema(branch, one))
      return first >= 0 && branches.some((branch, index) => index !== first && isSameSchema(branch, other))
    })
  const tries = rivals
    .filter(isNew)
    .flatMap((pair) =>
      sender.alternatives
        .filter(({ schema }) => !pair.some((branch) => areApart(schema, branch)))
        .map(({ schema }) => ({ schema, pair })),
    )
  const shown = tries.slice(0, MOST_TRIES).find(({ schema, pair }) =>
    candidates(schema, pair, direction)
      .map((value) => withNamedMembers(sender.schema, value))
      .some((value) => [sender.schema, ...pair].every((one) => fits(one, value)) && !fits(receiver.schema, value)),
  )
  if (!shown) return []
  const both = shown.pair.map((branch) => showAlternative({ schema: branch, written: branch }))
  const branches = both[0] === both[1] ? `two alternatives (${both[0]})` : `both ${both.join(' and ')}`
  return direction === 'request'
    ? [['overlap-refused', `is now refused where it is ${branches}, since \`oneOf\` allows only one`]]
    : [['overlap-allowed', `can now be ${branches}, which \`oneOf\` ruled out`]]
}

/** The pairs of branches that one value may fit. Constants are many, so they are checked all at once where they can be. */
const rivalsAmong = memo((branches: readonly Schema[]): (readonly [Schema, Schema])[] => {
  const values = branches.flatMap((branch) => flatten(branch).enum?.map(canonicalJson) ?? [])
  if (branches.every((branch) => flatten(branch).enum) && new Set(values).size === values.length) return []
  return branches.flatMap((one, index) =>
    branches.slice(index + 1).flatMap((other) => (areApart(one, other) ? [] : [[one, other] as const])),
  )
})

/** Values that may fit all three schemas: the smallest, the fullest, those at the edges, and those with one member varied. */
function candidates(sent: Schema, pair: readonly Schema[], direction: Direction): Json[] {
  const whole = { allOf: [sent, ...pair] }
  const listed = valuesOf(whole)
  if (listed) return [...listed]
  const made = [whole, sent].flatMap((schema) =>
    [false, true].map((optional) => generate(schema, { random: Random.seeded(0), now: 0, direction, optional })),
  )
  const flats = [whole, sent, ...pair].map(flatten)
  const [least = null, fullest = null] = made
  if (!isObject(least) || !isObject(fullest)) return [...made, ...flats.flatMap(edgesOf), ...SIMPLEST]
  const varied = entriesOf(fullest).flatMap(([name, member]) => {
    const edges = flats.flatMap(({ properties }) => edgesOf(flatten(properties?.get(name) ?? {})))
    return [...new Set([member, null, ...edges])].map((value) => ({ ...least, [name]: value }))
  })
  return [...made, {}, ...varied]
}

/** The scalars at which a schema starts or stops to allow a value. */
function edgesOf(flat: Schema): Json[] {
  const { minimum, maximum, exclusiveMinimum, exclusiveMaximum, multipleOf, minLength, maxLength, not = {} } = flat
  const around = (edges: readonly (Numeric | undefined)[], steps: readonly number[]): number[] =>
    edges.flatMap((edge) => (edge === undefined ? [] : steps.map((step) => Number(edge) + step)))
  const numbers = around([minimum, maximum, exclusiveMinimum, exclusiveMaximum, multipleOf], [-1, -0.5, 0, 0.5, 1])
  const lengths = around([minLength, maxLength], [-1, 0, 1]).filter((length) => length >= 0 && length <= LONGEST_TEXT)
  const listed = [flat, not].flatMap((one) => valuesOf(one)?.slice(0, MOST_LISTED) ?? [])
  return [...numbers, ...lengths.map((length) => 'a'.repeat(length)), ...listed]
}

/** The value without the members that its schema does not name. An open object allows them, but nobody sends them. */
function withNamedMembers(schema: Schema, value: Json): Json {
  const variants = variantsOf(schema)
  if (isList(value)) {
    const items = { anyOf: variants.flatMap((one) => one.items ?? []) }
    return value.map((item) => withNamedMembers(items, item))
  }
  const properties = propertiesOf(schema)
  const isMap = variants.some((one) => one.additionalProperties || one.patternProperties)
  if (!isObject(value) || properties.size === 0 || isMap) return value
  const required = variants.flatMap((one) => one.required ?? [])
  return Object.fromEntries(
    entriesOf(value)
      .filter(([name]) => properties.has(name) || required.includes(name))
      .map(([name, member]) => [name, withNamedMembers(properties.get(name) ?? {}, member)]),
  )
}
