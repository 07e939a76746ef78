import { isList, isObject, isScalar, type Json, type JsonObject, own, sameJson } from '../../base/json.js'
import { plainName, singular, wordsOf } from '../../base/words.js'
import { member, quoted } from '../../infer/names.js'
import type { Evidence } from '../evidence.js'
import { knownAt } from '../history/knowledge.js'
import { isAlive, type Reference, type Resource, type Tracked } from '../history/model.js'
import { areAlike } from '../history/places.js'
import { sightingsOf, targetsOf } from '../history/references.js'
import { best, distinct, isNeutral, isWord } from '../traffic/values.js'
import { type Expression, expression, literal, type Sample } from './formula.js'

/** Some of the records that refer to one. */
export interface Referrers {
  readonly resource: Resource
  /** An expression for those of the record whose id is `id`, or for all if nothing refers. */
  readonly text: string
  readonly words: readonly string[]
  /** The members by which a list may name them. */
  readonly keys: readonly string[]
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
  const [words, keys] = [wordsOf(resource.name), history.keysOf(resource)]
  const narrowed = choicesOf(resource).flatMap(([name, values]) =>
    values.map((value) => ({
      resource,
      keys,
      text: text(`${member('one', name)} == ${literal(value)}`),
      words: [...words, ...wordsOf(typeof value === 'string' ? value : name)],
      of: (sample: Sample) => all(sample).filter((one) => sameJson(knownAt(one, name, sample.seen.index), value)),
    })),
  )
  return [{ resource, keys, text: text(), words, of: all }, ...narrowed]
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
  const shows = (item: Json, record: Tracked, { seen }: Sample, key: string): boolean =>
    isObject(item)
      ? record.sightings.some(({ value }) => areAlike(value, item))
      : item === knownAt(record, key, seen.index)
  const keyed = choices.flatMap((choice) =>
    (areLists && choice.keys.length > 0 ? choice.keys : ['']).map((key) => ({ ...choice, key })),
  )
  const found = best(keyed, (choice) => {
    const shared = choice.words.filter((word) => words.includes(singular(word))).length
    const isNamed = shared > 0 || plainName(name).includes(plainName(choice.resource.name))
    if (!isNamed && varies < 3 && areCounts) return 0
    const fits = tested.every((sample) => {
      const [records, { value }] = [choice.of(sample), sample]
      return isList(value)
        ? value.length === records.length &&
            value.every((item) => records.some((one) => shows(item, one, sample, choice.key)))
        : value === records.length
    })
    return fits ? 1 + 2 * shared - choice.words.length / 2 + 2 : 0
  })
  if (!found) return undefined
  const { text, resource, key } = found
  if (areCounts) return expression(`size(${text})`, `a count of ${resource.name} records`)
  const lists = telling.flatMap(({ value }) => (isList(value) ? [value] : []))
  const isSorted = lists.some(({ length }) => length > 1) && lists.every((list) => sameJson(list, list.toSorted()))
  return lists.some(([first]) => isScalar(first))
    ? expression(
        `${text}.map(one, ${member('one', key)})${isSorted ? '.sort()' : ''}`,
        `the ${key} of each of its ${resource.name} records`,
      )
    : recordsFormula(text, resource, lists.flat().filter(isObject))
}

/** Records as they are or, where they were shown with fewer members, with just those. */
function recordsFormula(text: string, resource: Resource, shown: readonly JsonObject[]): Expression {
  const names = distinct(shown.flatMap((item) => Object.keys(item)))
  const says = `its ${resource.name} records`
  if (sightingsOf(resource).every(({ value }) => Object.keys(value).length <= names.length))
    return { ...expression(text, says), type: `list of ${resource.name}` }
  return expression(
    `${text}.map(one, {${names.map((name) => `${quoted(name)}: ${member('one', name)}`).join(', ')}})`,
    says,
  )
}
