import type { IncomingHttpHeaders } from 'node:http'
import { type Json, stringifyJson } from '../base/json.js'
import { lazy } from '../base/memo.js'
import type { Parameter } from '../model/declared.js'
import type { Violation } from '../schema/explain.js'
import { flatten, propertiesOf } from '../schema/flatten.js'
import { validate } from '../schema/validate.js'
import { splitCookies } from './cookies.js'
import { type Field, fieldAt, keysOf, newField } from './field.js'
import { decodeForm, encodeForm } from './form.js'
import { readJson } from './json-text.js'
import { CEILINGS, type Ceilings, Malformed } from './malformed.js'
import { isFormType, isJsonType } from './media-type.js'
import { decodePercent, encodePercent } from './percent.js'
import { type Pair, splitQuery } from './query.js'
import { readField } from './read-field.js'
import { cut, fieldFromText, writePairs, writeText } from './styles.js'
import { fromText, toText, typesOf } from './text-value.js'

export interface RawParameters {
  /** Still percent-encoded, as the router gives them. */
  readonly path: ReadonlyMap<string, string>
  /** Without the `?`. */
  readonly query: string
  readonly headers: IncomingHttpHeaders
}

/**
 * Reads and validates parameters, or a reply's headers. `values` has those that were sent and could be read, without
 * defaults. There is at most one violation for each parameter, and its path is the parameter's name.
 */
export function decodeParameters(
  parameters: readonly Parameter[],
  raw: RawParameters,
  ceilings: Ceilings = CEILINGS,
): { values: Map<Parameter, Json>; violations: Violation[] } {
  const values = new Map<Parameter, Json>()
  const violations: Violation[] = []
  const reader = new ParameterReader(parameters, raw, ceilings)
  for (const parameter of parameters) {
    let message: string | undefined
    try {
      const value = reader.read(parameter)
      if (value !== undefined) values.set(parameter, value)
      message = problemWith(parameter, value)
    } catch (error) {
      if (!(error instanceof Malformed)) throw error
      message = `cannot be read: ${error.message}`
    }
    if (message) violations.push({ path: parameter.name, message })
  }
  return { values, violations }
}

function problemWith(
  { required, schema, allowEmptyValue, explode, in: place }: Parameter,
  value: Json | undefined,
): string | undefined {
  // An object whose members stand by themselves in the query looks the same when it is empty as when it is absent.
  const mayBeEmpty = (): boolean =>
    explode && propertiesOf(schema).size > 0 && validate(schema, {}, 'request').length === 0
  if (value === undefined) return required && !(place === 'query' && mayBeEmpty()) ? 'is required' : undefined
  const [first] = value === '' && allowEmptyValue ? [] : validate(schema, value, 'request')
  return first && (first.path === '' ? first.message : `at ${first.path} ${first.message}`)
}

const unchanged = (text: string): string => text
const trimmed = (text: string): string => text.trim()

const isStructured = ({ schema }: Parameter): boolean => typesOf(schema).has('array') || typesOf(schema).has('object')

class ParameterReader {
  readonly #query = lazy(() => splitQuery(this.raw.query))
  readonly #cookies = lazy(() => splitCookies(this.raw.headers.cookie))

  constructor(
    private readonly all: readonly Parameter[],
    private readonly raw: RawParameters,
    private readonly ceilings: Ceilings,
  ) {}

  read(parameter: Parameter): Json | undefined {
    const { path, query, headers } = this.raw
    switch (parameter.in) {
      case 'path':
        return this.#fromText(parameter, path.get(parameter.name), decodePercent)
      case 'header': {
        const name = parameter.name.toLowerCase()
        return this.#fromText(parameter, Object.hasOwn(headers, name) ? headers[name]?.toString() : undefined, trimmed)
      }
      case 'query':
        return query === '' ? undefined : this.#fromPairs(parameter, this.#query(), decodePercent)
      case 'cookie':
        return this.#fromPairs(parameter, this.#cookies(), parameter.style === 'cookie' ? unchanged : decodePercent)
      case 'querystring':
        if (!isFormType(parameter.mediaType ?? '')) return this.#fromText(parameter, query || undefined, decodePercent)
        return query === '' ? undefined : decodeForm(query, parameter, this.ceilings)
    }
  }

  #fromText(parameter: Parameter, raw: string | undefined, decode: (text: string) => string): Json | undefined {
    const { mediaType, schema, style } = parameter
    if (raw === undefined) return undefined
    if (mediaType !== undefined && isJsonType(mediaType)) return readJson(decode(raw), this.ceilings)
    if (mediaType !== undefined || (style === 'simple' && !isStructured(parameter)))
      return fromText(decode(raw), schema)
    return readLeniently(parameter, (respell) => fieldFromText(respell(raw), parameter, decode))
  }

  #fromPairs(parameter: Parameter, pairs: readonly Pair[], decode: (text: string) => string): Json | undefined {
    const { name, style, explode } = parameter
    const own = pairs.filter(([key]) => key === name).map(([, raw]) => raw)
    if (parameter.mediaType !== undefined) return this.#fromText(parameter, own[0], decode)
    const members = isStructured(parameter) || style === 'deepObject' ? this.#membersIn(pairs, parameter) : []
    if (own.length === 0 && members.length === 0) return undefined
    if (parameter.allowEmptyValue && own.length === 1 && own[0] === '') return ''
    return readLeniently(parameter, (respell) => {
      const field = newField(...own.map(decode))
      if (!explode && style !== 'deepObject') field.pieces = own.flatMap((raw) => cut(respell(raw), style)).map(decode)
      for (const [keys, raw] of members) fieldAt(field, keys).sent.push(decode(raw))
      return field
    })
  }

  /** The pairs that hold a part of the parameter: `name[key]`, or for an exploded object, `key` alone. */
  #membersIn(pairs: readonly Pair[], { name, style, explode, schema, in: place }: Parameter): [string[], string][] {
    const isSpread = explode && style !== 'deepObject' && typesOf(schema).has('object')
    if (!isSpread && !pairs.some(([key]) => key.endsWith(']'))) return []
    const takesAny = propertiesOf(schema).size === 0 || Boolean(flatten(schema).additionalProperties)
    const others = this.all.filter((other) => other.in === place && other.name !== name)
    return pairs.flatMap(([key, raw]): [string[], string][] => {
      if (key === name || others.some((other) => other.name === key)) return []
      if (key.startsWith(`${name}[`)) return [[keysOf(`_${key.slice(name.length)}`, this.ceilings).slice(1), raw]]
      if (!isSpread || others.some((other) => key.startsWith(`${other.name}[`))) return []
      return propertiesOf(schema).has(key) || takesAny ? [[[key], raw]] : []
    })
  }
}

/**
 * Reads a parameter with `%2C` as part of an item, or if that is invalid, as a separator, since many clients escape
 * those too.
 */
function readLeniently(parameter: Parameter, toField: (respell: (raw: string) => string) => Field): Json {
  const value = readField(toField(unchanged), parameter.schema)
  if (!isStructured(parameter) || problemWith(parameter, value) === undefined) return value
  const second = readField(
    toField((raw) => raw.replace(/%2C/gi, ',')),
    parameter.schema,
  )
  return problemWith(parameter, second) === undefined ? second : value
}

/**
 * A value as it is sent: the text that replaces `{name}` in a path (percent-encoded), the value of a header, the
 * pairs to add to a query (`a=1&a=2`) or to a Cookie header (`a=1; b=2`), or a whole query string.
 */
export function encodeParameter(parameter: Parameter, value: Json): string {
  const { mediaType, style, in: place } = parameter
  if (place === 'querystring' && isFormType(mediaType ?? '')) return encodeForm(value, parameter)
  const encode = place === 'header' || style === 'cookie' ? unchanged : encodePercent
  const written = mediaType === undefined ? value : isJsonType(mediaType) ? stringifyJson(value) : toText(value)
  if (place !== 'query' && place !== 'cookie') return writeText(written, parameter, encode)
  return writePairs(written, parameter, encode).join(place === 'query' ? '&' : '; ')
}
