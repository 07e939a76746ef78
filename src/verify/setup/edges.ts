import { isList, isObject, type Json, own } from '../../base/json.js'
import type { Path } from '../../base/pointer.js'
import { type FileDescription, isFile } from '../../model/files.js'
import type { FileBounds, Schema } from '../../model/schema.js'
import { flatten, propertiesOf } from '../../schema/flatten.js'
import { typeIn } from '../../schema/samples/files.js'
import { LARGEST_FILE } from '../run/upload.js'
import type { Inputs } from './inputs.js'
import { fits, NOWHERE, swapCase, textOfLength } from './samples.js'

/** A value worth trying at one place. Whether it is valid is for the oracle to say. */
export interface Edge {
  readonly path: Path
  /** The value to send, or undefined to leave the member out. */
  readonly value: Json | undefined
}

export const UNKNOWN_FIELD = 'ninefold_unknown'

const DEEPEST = 4
const LONGEST_TEXT = 20_000
const LONGEST_LIST = 1000
const MOST_CHOICES = 12
const AWKWARD_TEXT = `Zoë "Ω" <b>&amp; 100% a+b='c' \\ 😀`

/**
 * Invalid values for each format. Each is wrong by any reading of it, and most have its form, so that a check of the
 * form alone lets them through.
 */
export const OFF_FORMAT: Readonly<Record<string, readonly string[]>> = {
  email: ['not-an-email', 'nobody@', `@${NOWHERE}`, `no body@${NOWHERE}`, `no@body@${NOWHERE}`],
  date: ['2031-02-29', '2030-04-31', '2030-13-01', '2030-01-32', '2030-01-00', '2100-02-29', '2030-01-15T10:00:00Z'],
  'date-time': [
    '2031-02-29T10:00:00Z',
    '2030-04-31T10:00:00Z',
    '2030-01-15T24:30:00Z',
    '2030-01-15T25:00:00Z',
    '2030-01-15T10:61:00Z',
    '2030-01-15T10:00:00',
    '2030-01-15',
  ],
  time: ['25:00:00Z', '10:61:00Z'],
  uuid: ['12345678-not-a-uuid', '1234567g-1234-4234-8234-123456789abc', '12345678-1234-4234-8234-123456789abcd'],
  uri: ['not a uri', 'no-scheme/path'],
  ipv4: ['192.0.2.256', '192.0.2.1.1'],
}

/** Valid values that a careless check refuses. */
const ON_EDGE: Readonly<Record<string, readonly string[]>> = {
  email: [`first.last+tag@mail.${NOWHERE}`],
  date: ['2032-02-29'],
  'date-time': ['2032-02-29T23:59:59Z'],
}

/** The values on both sides of each rule of `schema`, at each place in `value`, which is valid. */
export function edgesOf(inputs: Inputs, schema: Schema, value: Json, path: Path = []): Edge[] {
  const flat = flatten(schema)
  const here = (values: readonly (Json | undefined)[]): Edge[] => values.map((edge) => ({ path, value: edge }))
  const general = here([
    ...offType(value),
    ...(path.length > 0 ? [null] : []),
    ...(typeof path.at(-1) === 'string' ? [undefined] : []),
  ])
  if (flat.reference) return general
  if (flat.file) return [...here(isFile(value) ? fileEdges(flat.file, value) : []), ...general]
  if (flat.enum) return [...here([...outsideOf(flat.enum), ...flat.enum.slice(0, MOST_CHOICES)]), ...general]
  if (typeof value === 'boolean') return [...here([!value]), ...general]
  if (typeof value === 'string') return [...here(textEdges(schema, value)), ...general]
  if (typeof value === 'number' || typeof value === 'bigint') return [...here(numberEdges(flat)), ...general]
  if (path.length >= DEEPEST) return general
  if (isList(value)) {
    const inner =
      flat.items && value.length > 0
        ? edgesOf(inputs, flat.items, value.at(-1) ?? null, [...path, value.length - 1])
        : []
    return [...here(listEdges(inputs, flat, value)), ...general, ...inner]
  }
  if (!isObject(value)) return []
  const members = Object.keys(value).flatMap((name) => {
    const inner = propertiesOf(schema).get(name) ?? flat.additionalProperties
    return inner && !flatten(inner).readOnly ? edgesOf(inputs, inner, own(value, name) ?? null, [...path, name]) : []
  })
  return [
    ...members,
    ...(flat.properties ? [{ path: [...path, UNKNOWN_FIELD], value: UNKNOWN_FIELD }] : []),
    ...general,
  ]
}

function offType(value: Json): Json[] {
  if (typeof value === 'string') return [1_234_567_890]
  if (typeof value === 'boolean') return ['maybe', Number(value)]
  if (typeof value === 'object') return isList(value) ? [{ a: 1 }] : [[1]]
  return ['many', String(value)]
}

/**
 * Whether an edge means the same as text, in a query or a form. There parsers differ on which texts, lists and objects
 * stand for each other: `0` may be false, and `[1]` is a fair text.
 */
export function isWrongAsText(valid: Json | undefined, edge: Json): boolean {
  const kindOf = (value: Json | undefined): string => (isList(value) ? 'list' : typeof value)
  return edge === 'many' || edge === 'maybe' || kindOf(edge) === kindOf(valid)
}

/** Types that a service is likely to allow by mistake, and one that no contract names. */
const OTHER_TYPES = ['text/html', 'image/svg+xml', 'application/pdf', 'application/octet-stream', 'x-ninefold/other']

function fileEdges({ least = 0, most, types = [] }: FileBounds, file: FileDescription): Json[] {
  const sizes = [
    ...(most === undefined || most > LARGEST_FILE ? [] : [most + 1, most]),
    ...(least > 0 ? [least - 1] : []),
    least,
  ]
  // A range is tried with a usual type, and with one that no list of usual types has.
  const allowed = types.flatMap((type) => [typeIn(type), type.replace('*', 'x-ninefold')])
  return [
    ...sizes.map((size) => ({ ...file, size })),
    ...[...new Set([...allowed, ...OTHER_TYPES])].map((type) => ({ ...file, type })),
    { ...file, name: `${file.name} Zoë; 'Ω' 100% 😀.html` },
  ]
}

function outsideOf(choices: readonly Json[]): Json[] {
  const [first] = choices
  if (typeof first === 'number') return [Math.max(...choices.map(Number)) + 1]
  return typeof first === 'string' ? ['unlisted', swapCase(first)] : []
}

function numberEdges({ type, minimum, maximum, exclusiveMinimum, exclusiveMaximum, multipleOf }: Schema): Json[] {
  const step = multipleOf ?? (type === 'integer' ? 1 : 0.01)
  const beside = (bound: number | bigint | undefined, direction: number): Json[] => {
    if (bound === undefined) return []
    if (typeof bound === 'bigint') return [bound + BigInt(direction), bound]
    return Math.abs(bound) >= Number.MAX_SAFE_INTEGER ? [] : [Number((bound + direction * step).toPrecision(16)), bound]
  }
  const bounds = [
    ...beside(minimum, -1),
    ...beside(maximum, 1),
    ...beside(exclusiveMinimum, 1),
    ...beside(exclusiveMaximum, -1),
  ]
  return [
    ...bounds,
    Number(minimum ?? exclusiveMinimum ?? Math.min(1, Number(maximum ?? 3) - 2)) + (multipleOf ?? 1) / 2,
    ...(minimum === undefined ? [-1, 0] : []),
  ]
}

function textEdges(schema: Schema, value: string): Json[] {
  const { minLength, maxLength, pattern, format } = flatten(schema)
  const lengths = [
    ...(maxLength === undefined ? [] : [maxLength + 1, maxLength]),
    ...(minLength ? [minLength - 1, minLength] : []),
  ]
  const edges = lengths.filter((length) => length <= LONGEST_TEXT).map((length) => textOfLength(schema, length, value))
  if (format === 'date-time')
    edges.push(new Date(Date.parse(value) + 7_200_000 || 0).toISOString().replace(/(\.000)?Z/, '+02:00'))
  if (format !== undefined)
    return [
      ...edges,
      ...[OFF_FORMAT, ON_EDGE].flatMap((table) => (Object.hasOwn(table, format) ? (table[format] ?? []) : [])),
    ]
  if (pattern !== undefined) return [...edges, ...patternEdges(schema, value)]
  // Try the longest text with emoji in it. A length counts code points, and each of these is two UTF-16 units.
  const astral =
    maxLength !== undefined && maxLength <= LONGEST_TEXT
      ? [
          value.slice(0, Math.floor(maxLength / 2)).padEnd(Math.floor(maxLength / 2), 'x') +
            '😀'.repeat(Math.ceil(maxLength / 2)),
        ]
      : []
  return [...edges, ...astral, ...(fits(schema, AWKWARD_TEXT) ? [AWKWARD_TEXT] : []), ...(minLength ? [] : [''])]
}

/** Grows and shrinks a value until the pattern refuses it, and spoils it at each end. */
function patternEdges(schema: Schema, value: string): string[] {
  const limit = (change: (text: string) => string): string[] => {
    let last = value
    for (let steps = 0; steps < 300 && change(last) !== last; steps++) {
      if (!fits(schema, change(last))) return [change(last), last]
      last = change(last)
    }
    return []
  }
  const spoilt = [`!${value}`, `${value}!`, `${value.slice(0, -1)}_`, swapCase(value)].filter(
    (text) => !fits(schema, text),
  )
  return [...limit((text) => text + (text.at(-1) ?? '')), ...limit((text) => text.slice(0, -1)), ...spoilt]
}

function listEdges(
  inputs: Inputs,
  { items = {}, minItems = 0, maxItems, uniqueItems }: Schema,
  value: readonly Json[],
): Json[] {
  const counts = [
    ...(maxItems === undefined || maxItems > LONGEST_LIST ? [] : [maxItems + 1, maxItems]),
    ...(minItems > 0 ? [minItems - 1] : []),
    minItems,
  ]
  const lists = counts.flatMap((count) => {
    const isTooLong = maxItems !== undefined && count > maxItems
    const list = items.reference
      ? Array.from({ length: count }, () => value[0] ?? null)
      : inputs.items(items, '', count, isTooLong)
    return list.length === count ? [list] : []
  })
  return uniqueItems && value.length > 0 ? [...lists, [value[0] ?? null, value[0] ?? null]] : lists
}
