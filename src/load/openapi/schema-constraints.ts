import { exactNumber, isList } from '../../base/json.js'
import { suggest } from '../../base/nearest.js'
import type { Schema, SchemaType } from '../../model/schema.js'
import { patternProblem } from '../../schema/pattern.js'
import type { Node } from '../yaml/node.js'
import type { Reading } from './reading.js'

export type Draft = { -readonly [Key in keyof Schema]: Schema[Key] }

const TYPES = ['string', 'integer', 'number', 'boolean', 'object', 'array'] as const

const COUNTS = [
  'minLength',
  'maxLength',
  'minItems',
  'maxItems',
  'minContains',
  'maxContains',
  'minProperties',
  'maxProperties',
] as const

const BOUNDS = [
  ['minimum', 'exclusiveMinimum'],
  ['maximum', 'exclusiveMaximum'],
] as const

/** The types other than null. */
export function typesOf(
  node: Node,
  { flaws }: Reading,
): { types: SchemaType[]; allowsNull?: 'by type' | 'by keyword' } {
  const type = node.get('type')
  const types = new Set<SchemaType>()
  let listsNull = false
  for (const item of isList(type.value) ? type.items() : type.exists ? [type] : []) {
    const written = String(item.value).toLowerCase()
    const known = written === 'file' ? 'string' : TYPES.find((name) => name === written)
    if (known) types.add(known)
    else if (written === 'null') listsNull = true
    else
      flaws.add(
        'odd-keyword',
        item.at,
        `There is no type ${JSON.stringify(item.text ?? '')}, so it is ignored.`,
        suggest(written, TYPES),
      )
  }
  const isNullable = isSet(node.get('nullable')) || isSet(node.get('x-nullable'))
  return { types: [...types], allowsNull: listsNull ? 'by type' : isNullable ? 'by keyword' : undefined }
}

export const isSet = ({ value }: Node): boolean => value === true || value === 'true'

/** The keywords that limit a value and hold no schema. */
export function constraintsOf(node: Node, reading: Reading): Draft {
  const schema: Draft = {}
  for (const key of COUNTS) {
    const count = numberIn(node.get(key), reading, (value) => Number.isInteger(value) && value >= 0)
    if (count !== undefined) schema[key] = Number(count)
  }
  for (const [inclusive, exclusive] of BOUNDS) {
    const [bound, strict] = [numberIn(node.get(inclusive), reading), node.get(exclusive)]
    if (bound !== undefined) schema[strict.value === true ? exclusive : inclusive] = bound
    const strictBound = typeof strict.value === 'boolean' ? undefined : numberIn(strict, reading)
    if (strictBound !== undefined) schema[exclusive] = strictBound
  }
  const step = numberIn(node.get('multipleOf'), reading, (value) => value > 0)
  if (step !== undefined) schema.multipleOf = Number(step)
  if (isSet(node.get('uniqueItems'))) schema.uniqueItems = true
  if (node.get('type').value === 'file') schema.format = 'binary'
  for (const key of ['format', 'contentMediaType', 'contentEncoding'] as const) {
    const { text } = node.get(key)
    if (text) schema[key] = text
  }
  const pattern = patternIn(node.get('pattern'), reading)
  if (pattern !== undefined) schema.pattern = pattern
  if (node.get('required').value === true && node.parent?.key === 'properties') {
    const hint = `List "${node.key}" under "required", beside "properties".`
    reading.flaws.add('odd-keyword', node.get('required').keyAt, '"required: true" on a property has no effect.', hint)
  }
  const required = node.get('required').items()
  if (required.length > 0) schema.required = [...new Set(required.map(({ value }) => String(value)))]
  return schema
}

export const numberFrom = (text: string): number | bigint | undefined =>
  /^[-+]?\d{1,40}(?:\.\d+)?$/.test(text) ? exactNumber(text) : undefined

function numberIn(node: Node, { flaws }: Reading, fits?: (value: number) => boolean): number | bigint | undefined {
  if (!node.exists) return undefined
  const value = typeof node.value === 'string' ? numberFrom(node.value) : node.value
  if ((typeof value === 'number' || typeof value === 'bigint') && (!fits || fits(Number(value)))) return value
  flaws.add(
    'odd-keyword',
    node.at,
    `"${node.key}" cannot have this value, so it is ignored.`,
    'Write a number that it can take.',
  )
  return undefined
}

function patternIn(node: Node, { flaws }: Reading): string | undefined {
  const problem = node.text === undefined ? undefined : patternProblem(node.text)
  if (problem === undefined) return node.text
  flaws.add(
    'odd-pattern',
    node.at,
    `This pattern is ignored: ${problem}.`,
    'Write it as a JavaScript regular expression.',
  )
  return undefined
}
