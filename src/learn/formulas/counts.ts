import { isList, isObject, isScalar, type Json, own, sameJson } from '../../base/json.js'
import { plainName, singular, wordsOf } from '../../base/words.js'
import { member } from '../../infer/names.js'
import type { Evidence } from '../evidence.js'
import { knownAt } from '../history/knowledge.js'
import { isAlive, type Reference, type Resource, type Tracked } from '../history/model.js'
import { areAlike } from '../history/places.js'
import { sightingsOf, targetsOf } from '../history/references.js'
import { isWord } from '../traffic/privacy.js'
import { best, distinct, isNeutral } from '../traffic/values.js'
import { type Expression, expression, literal, type Sample } from './formula.js'

/** Some of the records that refer to one. */
export interface Referrers {
  readonly resource: Resource
  /** An expression for those of the record whose id is `id`, or for all if nothing refers. */
  readonly text: string
  readonly words: readonly string[]
  of(sample: Sample): Tracked[]
}

const MOST_SAMPLES = 30

/** The members of a resource that have a few words, or true and false, for their values. */
export function choicesOf(resource: Resource): [name: string, values: Json[]][] {
  const shown = sightingsOf(resource)
    .slice(0, 500)
    .map(({ value }) => value)
  return distinct(shown.flatMap((value) => Object.keys(value))).flatMap((name): [string, Json[]][] => {
    const values = distinct(shown.flatMap((value) => (Object.hasOwn(value, name) ? [own(value, name) ?? null] : [])))
    const isChoice = (value: Json): boolean =>
      typeof value === 'boolean' || (typeof value === 'string' && isWord(value))
    const isNamedSo =
      /state|status|type|kind|visibility|phase|stage/i.test(name) || values.every((value) => typeof value === 'boolean')
    return values.every(isChoice) && values.length <= 12 && (isNamedSo || values.length * 2 < resource.records.length)
      ? [[name, values]]
      : []
  })
}

/** Each way to pick records by a reference, or with none, and perhaps by a state. */
export function referrersBy(
  { history }: Evidence,
  resource: Resource,
  reference: Reference | undefined,
  id: string,
): Referrers[] {
  const held = reference && member('one', reference.field)
  const tie = reference?.isList ? `${id} in ${held}` : `${held} == ${id}`
  const all = ({ record, seen }: Sample): Tracked[] =>
    resource.records.filter(
      (one) =>
        isAlive(one, seen.index) &&
        (!reference || (record && targetsOf(history, one, reference, seen.index).includes(record))),
    )
  const text = (...tests: string[]): string => {
    const test = [...(reference ? [tie] : []), ...tests].join(' && ')
    return `records.${resource.name}${test && `.filter(one, ${test})`}`
  }
  const words = wordsOf(resource.name)
  const narrowed = choicesOf(resource).flatMap(([name, values]) =>
    values.map((value) => ({
      resource,
      text: text(`${member('one', name)} == ${literal(value)}`),
      words: [...words, ...wordsOf(typeof value === 'string' ? value : name)],
      of: (sample: Sample) => all(sample).filter((one) => sameJson(knownAt(one, name, sample.seen.index), value)),
    })),
  )
  return [{ resource, text: text(), words, of: all }, ...narrowed]
}

/** A count of other records, or a list of them or of their ids. */
export function relatedFormula(
  samples: readonly Sample[],
  name: string,
  choices: readonly Referrers[],
): Expression | undefined {
  const telling = samples.filter(({ value }) => !isNeutral(value)).slice(0, MOST_SAMPLES)
  const tested = [...telling, ...samples.filter(({ value }) => isNeutral(value)).slice(0, MOST_SAMPLES)]
  const [areCounts, areLists] = [
    samples.every(({ value }) => Number.isInteger(value)),
    samples.every(({ value }) => isList(value)),
  ]
  if (telling.length === 0 || !(areCounts || areLists)) return undefined
  const words = wordsOf(name).map(singular)
  const varies = distinct(samples.map(({ value }) => (isList(value) ? value.length : value))).length
  const idOf = (record: Tracked, { seen }: Sample): Json | undefined =>
    knownAt(record, record.resource.id ?? '', seen.index)
  const shows = (item: Json, record: Tracked | undefined, sample: Sample): boolean =>
    record !== undefined &&
    (isObject(item) ? record.sightings.some(({ value }) => areAlike(value, item)) : item === idOf(record, sample))
  const found = best(choices, (choice) => {
    const shared = choice.words.filter((word) => words.includes(singular(word))).length
    const isNamed = shared > 0 || plainName(name).includes(plainName(choice.resource.name))
    if (!isNamed && varies < 3 && areCounts) return 0
    const fits = tested.every((sample) => {
      const [records, { value }] = [choice.of(sample), sample]
      return isList(value)
        ? value.length === records.length && value.every((item) => records.some((one) => shows(item, one, sample)))
        : value === records.length
    })
    return fits ? 1 + 2 * shared - choice.words.length / 2 + 2 : 0
  })
  if (!found) return undefined
  const { text, resource } = found
  if (areCounts) return expression(`size(${text})`, `a count of ${resource.name} records`)
  return telling.some(({ value }) => isList(value) && isScalar(value[0]))
    ? expression(`${text}.map(one, ${member('one', resource.id ?? '')})`, `the ids of its ${resource.name} records`)
    : { ...expression(text, `its ${resource.name} records`), type: `list of ${resource.name}` }
}
