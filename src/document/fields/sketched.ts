import type { Json } from '../../base/json.js'
import type { Quote } from '../text/sentence.js'
import { factsFrom } from './entries.js'
import type { FieldFacts } from './facts.js'
import { typeIn } from './type-words.js'

const TYPE = String.raw`(?:string|int(?:eger)?|long|number|float|double|decimal|bool(?:ean)?|uuid|enum|(?:iso[ -]?8601 )?(?:date(?:[ -]?time)?|timestamp))(?:\[\])?`
const CHOICES = String.raw`[\w-]+(?: ?\| ?[\w-]+)+`

/** Matches a value that describes a field: its type or its choices, and then perhaps a remark. */
const SKETCH = new RegExp(
  String.raw`^<?(?:(${TYPE}(?: ?\| ?null)?\??)|(${CHOICES}))>?(?:$|(?: ?\(|, | - )(.*?)\)?$)`,
  'i',
)

/** The field that an example describes in place of showing a value, as in `"age": "integer (at least 18)"`. */
function fieldSketched(name: string, value: Json, quote: Quote): FieldFacts | undefined {
  const [found, type, choices, remark = ''] = SKETCH.exec(typeof value === 'string' ? value.slice(0, 300) : '') ?? []
  if (found === undefined) return undefined
  const words = type ?? `enum ${choices}`
  return { ...factsFrom(name, remark, [], quote, typeIn(words)), onlyShown: true }
}

/**
 * The fields that an example sketches, by name. A single bare word, as in `"type": "number"`, is more likely a value, so
 * there must be a remark or a second sketch.
 */
export function fieldsSketched(members: readonly (readonly [string, Json])[], quote: Quote): Map<string, FieldFacts> {
  const sketches = members.flatMap(([name, value]) => fieldSketched(name, value, quote) ?? [])
  const isSketch = sketches.length > 1 || members.length === 1 || sketches.some(({ about }) => about !== '')
  return new Map(isSketch ? sketches.map((facts) => [facts.name, facts]) : [])
}
