import type { Schema } from '../../model/schema.js'
import { ANYTHING } from '../../schema/members.js'
import type { Difference } from '../catalogue.js'
import { pairUp, without } from '../pairing.js'
import { listed, quoted } from '../wording.js'
import { isSameSchema } from './same-schema.js'
import { isListedIn } from './values.js'

/** The differences in the keywords that put a condition on a value as a whole, such as `not` and `if`. */
export function conditionDifferences(before: Schema, after: Schema): Difference[] {
  if (!hasConditions(before) && !hasConditions(after)) return []
  return [
    ...negationDifferences(before.not, after.not),
    ...dependencyDifferences(before, after),
    ...Object.entries(AS_WRITTEN).flatMap(([name, read]) =>
      writtenDifferences(quoted(name), read(before), read(after)),
    ),
  ]
}

const hasConditions = (flat: Schema): boolean => CONDITIONS.some((keyword) => flat[keyword] !== undefined)

const CONDITIONS: readonly (keyof Schema)[] = [
  ...(['not', 'conditional', 'dependentRequired', 'dependentSchemas', 'allOf'] as const),
  ...(['uniqueItems', 'contains', 'unevaluatedItems'] as const),
]

const when = (isThere: unknown, schema: Schema): Schema[] => (isThere ? [schema] : [])

/** Each use of the keywords that are the same or not. A flat schema keeps in `allOf` only what it could not merge. */
const AS_WRITTEN: Readonly<Record<string, (flat: Schema) => readonly Schema[]>> = {
  uniqueItems: ({ uniqueItems }) => when(uniqueItems, ANYTHING),
  // With no upper count, a laxer `contains` is laxer on the whole, so its schema is compared as an item's is.
  contains: ({ contains, minContains = 1, maxContains }) =>
    when(contains, { contains: maxContains === undefined ? ANYTHING : contains, minContains, maxContains }),
  unevaluatedItems: ({ unevaluatedItems }) => when(unevaluatedItems, { unevaluatedItems }),
  dependentSchemas: ({ dependentSchemas = new Map() }) =>
    [...dependentSchemas].map((entry) => ({ dependentSchemas: new Map([entry]) })),
  if: (flat) => [flat, ...(flat.allOf ?? [])].flatMap(({ conditional }) => when(conditional, { conditional })),
  allOf: ({ allOf = [] }) => allOf.filter(({ conditional, pattern }) => !conditional && pattern === undefined),
}

function writtenDifferences(name: string, before: readonly Schema[], after: readonly Schema[]): Difference[] {
  const isLost = before.some((old) => !after.some((fresh) => isSameSchema(old, fresh)))
  const isGained = after.some((fresh) => !before.some((old) => isSameSchema(old, fresh)))
  if (isLost && isGained) return [['constraint-changed', `has another ${name}`]]
  if (isGained) return [['constraint-added', `now has ${before.length > 0 ? 'a further ' : ''}${name}`]]
  return isLost ? [['constraint-removed', `no longer has ${after.length > 0 ? 'one ' : ''}${name}`]] : []
}

function negationDifferences(old: Schema | undefined, fresh: Schema | undefined): Difference[] {
  if (old && fresh) {
    const [keepsOld, addsNone] = [isListedIn(old, fresh), isListedIn(fresh, old)]
    if (keepsOld && addsNone) return []
    if (keepsOld) return [['constraint-added', 'has a `not` that rules out more']]
    if (addsNone) return [['constraint-removed', 'has a `not` that rules out less']]
  }
  return writtenDifferences('`not`', old ? [old] : [], fresh ? [fresh] : [])
}

function dependencyDifferences(before: Schema, after: Schema): Difference[] {
  const { pairs, removed, added } = pairUp(
    before.dependentRequired ?? [],
    after.dependentRequired ?? [],
    ([name]) => name,
  )
  const needs = [
    ...pairs.map(([[name, old], [, fresh]]) => ({ name, old, fresh })),
    ...removed.map(([name, old]) => ({ name, old, fresh: [] })),
    ...added.map(([name, fresh]) => ({ name, old: [], fresh })),
  ]
  return needs.flatMap(({ name, old, fresh }) => {
    const show = (names: readonly string[]): string => `${listed(names.map(quoted))} if it has ${quoted(name)}`
    const gained = without(fresh, [...old, ...(before.required ?? [])])
    const lost = without(old, [...fresh, ...(after.required ?? [])])
    return [
      ...(gained.length > 0 ? [['constraint-added', `must now have ${show(gained)}`] as const] : []),
      ...(lost.length > 0 ? [['constraint-removed', `need no longer have ${show(lost)}`] as const] : []),
    ]
  })
}
