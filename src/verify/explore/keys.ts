import type { Json } from '../../base/json.js'
import { isReading } from '../safety/effects.js'
import { freshName, missingValue } from '../setup/samples.js'
import { overlap } from './kinds.js'
import type { LevelUse, PathNeed } from './level-use.js'
import { asNeeded, matchesIn, STRONG } from './matching.js'
import type { Sighting } from './sightings.js'
import { quotedValues } from './stated-values.js'

/** The scores of keys, beside those of matches, which run from 1 to 10. */
export const SCORES = { given: 40, own: 30, lead: 14, known: 12, fresh: 5, stated: 2.5, guess: 0.1 }

/** Values for the parameters of one level. */
export interface Key {
  readonly values: readonly Json[]
  readonly score: number
  /** Whether it names a record that the run did not make. */
  readonly isForeign?: boolean
  /** Whether it is a new name or id, which must be renewed for each request. */
  readonly isFresh?: boolean
  /** Whether it is only made up, so that a 404 says nothing. */
  readonly isGuess?: boolean
}

/** The values that the user or the contract gives. An example counts only where it may be somebody's record. */
const statedFor = ({ given, stated, isChoice }: PathNeed, { mayBeForeign }: LevelUse): readonly Json[] =>
  given !== undefined ? [given] : isChoice || mayBeForeign ? stated : []

/** The keys that one record offers: the one that has stood for it before, and up to `most` of its likeliest members. */
export function keysOf(sighting: Sighting, use: LevelUse, most: number): Key[] {
  const { needs } = use
  const last = needs.at(-1) as PathNeed
  const known = sighting.key?.flatMap((value, index) => (needs[index] && asNeeded(needs[index], value)) ?? [])
  const isKnown =
    known?.length === needs.length && sighting.key?.length === needs.length && overlap(last.kinds, sighting.kinds)
  const keys = isKnown ? [{ values: known, score: sighting.origin === 'made' ? SCORES.known : STRONG }] : []
  let matched: Key[] = matchesIn(last, sighting)
    .slice(0, most)
    .map(({ value, score }) => ({ values: [value], score }))
  for (const need of matched.length > 0 ? needs.slice(0, -1).reverse() : []) {
    // An earlier parameter of the level is a member of the same record, as `type` is in /packages/{type}/{name}.
    const namesakes = matchesIn({ ...need, kinds: sighting.kinds }, sighting).filter(({ score }) => score >= STRONG)
    const values = [...[...namesakes, ...matchesIn(need, sighting)].map(({ value }) => value), ...statedFor(need, use)]
    matched = matched.flatMap((key) =>
      values.slice(0, 2).map((value, rank) => ({ values: [value, ...key.values], score: key.score - rank })),
    )
  }
  return [...keys, ...matched]
}

/** The keys that no record gave: the contract's own, a new name for something to create, or a guess for a read. */
export function inventedKeys(use: LevelUse): Key[] {
  const { needs, endpoint, effect, isTarget, mayBeForeign } = use
  const each = (valueFor: (need: PathNeed) => Json | undefined, key: Omit<Key, 'values'>): Key[] => {
    const values = needs.flatMap((need) => valueFor(need) ?? statedFor(need, use).slice(0, 1))
    return values.length === needs.length ? [{ ...key, values }] : []
  }
  const named = (valueFor: (need: PathNeed) => Json | undefined, key: Omit<Key, 'values'>): Key[] =>
    each((need) => (need.isChoice ? undefined : valueFor(need)), key)
  const isForeign = !needs.every(({ isChoice }) => isChoice)
  const stated = [0, 1, 2].flatMap((index) =>
    each((need) => statedFor(need, use)[index], { isForeign, score: isForeign ? SCORES.stated : SCORES.known - index }),
  )
  if (!isForeign) return stated
  if (isTarget && !isReading(effect) && ['PUT', 'POST'].includes(endpoint.method)) {
    const score = effect.kind === 'create' && endpoint.method === 'POST' ? SCORES.own + 2 : SCORES.fresh
    return named(({ schema, name }) => freshName(schema, name), { isFresh: true, score })
  }
  if (!mayBeForeign) return []
  const quoted = named(({ schema, description }) => quotedValues(schema, description)[0], {
    isForeign,
    score: SCORES.stated,
  })
  const guess = { isForeign, isGuess: true, score: SCORES.guess }
  const guessed = isReading(effect)
    ? named((need) => asNeeded(need, 1) ?? missingValue(need.schema, need.name), guess)
    : []
  return [...stated, ...quoted, ...guessed]
}
