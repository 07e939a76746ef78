import { entriesOf, isList, isObject, type Json } from '../base/json.js'
import type { Parameter, Style } from '../model/declared.js'
import { type Field, newField } from './field.js'
import { Malformed } from './malformed.js'
import { decodePercent, encodePercent } from './percent.js'
import { toText, typesOf } from './text-value.js'

/** How a value is written: OpenAPI's Style Values. */
export type Styled = Pick<Parameter, 'name' | 'style' | 'explode' | 'schema'>

const DELIMITERS: Partial<Record<Style, { written: string; read: RegExp }>> = {
  spaceDelimited: { written: '%20', read: / |%20/ },
  pipeDelimited: { written: '%7C', read: /\||%7C/i },
  tabDelimited: { written: '%09', read: /\t|%09/ },
}
const COMMA = { written: ',', read: /,/ }

/** Cuts a value that is not exploded at its style's delimiter. */
export const cut = (raw: string, style: Style): string[] =>
  raw === '' ? [] : raw.split((DELIMITERS[style] ?? COMMA).read)

/** Reads the one text of a path parameter or a header. */
export function fieldFromText(raw: string, styled: Styled, decode: (text: string) => string = decodePercent): Field {
  const { name, style, explode, schema } = styled
  const keyed = explode && typesOf(schema).has('object') && !typesOf(schema).has('array')
  let [text, pieces] = [raw, cut(raw, style)]
  if (style === 'label') {
    text = after('.', raw)
    pieces = explode && text !== '' ? text.split('.') : cut(text, style)
  } else if (style === 'matrix') {
    const pairs = after(';', raw).split(';')
    pieces = keyed ? pairs : pairs.map((pair) => (pair === name ? '' : after(`${encodePercent(name)}=`, pair)))
    text = pieces.join(';')
    if (!explode) pieces = cut(text, style)
  }
  return { ...newField(decode(text)), pieces: (keyed ? pieces.flatMap(nameAndValue) : pieces).map(decode) }
}

function after(prefix: string, text: string): string {
  if (!text.startsWith(prefix)) throw new Malformed(`it does not start with "${prefix}"`)
  return text.slice(prefix.length)
}

function nameAndValue(pair: string): string[] {
  const equals = pair.indexOf('=')
  return equals === -1 ? [pair, ''] : [pair.slice(0, equals), pair.slice(equals + 1)]
}

/** Writes the one text of a path parameter or a header. */
export function writeText(value: Json, styled: Styled, encode: (text: string) => string): string {
  const { style, explode } = styled
  if (style === 'matrix')
    return writePairs(value, styled, encode)
      .map((pair) => `;${pair}`)
      .join('')
  const pieces = piecesOf(value, explode, encode)
  return style === 'label' ? `.${pieces.join(explode ? '.' : ',')}` : pieces.join((DELIMITERS[style] ?? COMMA).written)
}

/** Writes the `name=value` pairs of a query parameter, a cookie or a field of a form. */
export function writePairs(value: Json, styled: Omit<Styled, 'schema'>, encode: (text: string) => string): string[] {
  const { name, style, explode } = styled
  if (style === 'deepObject' || isNested(value)) return bracketed(name, value).map((pair) => pair.map(encode).join('='))
  const pieces = piecesOf(value, explode, encode)
  if (!explode) return [`${encode(name)}=${pieces.join((DELIMITERS[style] ?? COMMA).written)}`]
  return isObject(value) ? pieces : pieces.map((piece) => `${encode(name)}=${piece}`)
}

const isStructured = (value: Json | undefined): boolean => isObject(value) || isList(value)
const isNested = (value: Json): boolean => isStructured(value) && Object.values(value as object).some(isStructured)

function piecesOf(value: Json, explode: boolean, encode: (text: string) => string): string[] {
  if (!isObject(value)) return (isList(value) ? value : [value]).map((item) => encode(toText(item)))
  const pairs = entriesOf(value).map(([name, member]) => [encode(name), encode(toText(member))])
  return explode ? pairs.map((pair) => pair.join('=')) : pairs.flat()
}

function bracketed(name: string, value: Json): string[][] {
  if (isList(value)) return value.flatMap((item, index) => bracketed(`${name}[${index}]`, item))
  if (isObject(value)) return entriesOf(value).flatMap(([key, member]) => bracketed(`${name}[${key}]`, member))
  return [[name, toText(value)]]
}
