import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { boolean, integer, list, object, string } from '../../test/support/schemas.js'
import { seeded } from '../../test/support/seeded.js'
import type { Json } from '../base/json.js'
import type { Parameter, Style } from '../model/declared.js'
import type { Schema } from '../model/schema.js'
import { parseCookies } from './cookies.js'
import { decodeParameters, encodeParameter } from './parameters.js'
import { parseQuery } from './query.js'
import { fromText } from './text-value.js'

const parameter = (place: Parameter['in'], style: Style, explode: boolean, schema: Schema, more = {}): Parameter => ({
  ...{ name: 'p', in: place, style, explode, schema, required: true, allowEmptyValue: false, deprecated: false },
  ...{ examples: [], at: { file: '', line: 1, column: 1 }, ...more },
})

function read(one: Parameter, text: string, others: Parameter[] = []) {
  const raw = { path: new Map([['p', text]]), query: text, headers: { p: text, cookie: text } }
  const { values, violations } = decodeParameters([one, ...others], raw)
  return violations[0] ? `${violations[0].path} ${violations[0].message}` : values.get(one)
}

const point = object({ x: integer, y: integer })
const STYLES: [Parameter['in'], Style, boolean, string, string][] = [
  ['path', 'simple', false, 'a,b', 'x,1,y,2'],
  ['path', 'simple', true, 'a,b', 'x=1,y=2'],
  ['path', 'label', false, '.a,b', '.x,1,y,2'],
  ['path', 'label', true, '.a.b', '.x=1.y=2'],
  ['path', 'matrix', false, ';p=a,b', ';p=x,1,y,2'],
  ['path', 'matrix', true, ';p=a;p=b', ';x=1;y=2'],
  ['query', 'form', false, 'p=a,b', 'p=x,1,y,2'],
  ['query', 'form', true, 'p=a&p=b', 'x=1&y=2'],
  ['query', 'spaceDelimited', false, 'p=a%20b', 'p=x%201%20y%202'],
  ['query', 'pipeDelimited', false, 'p=a%7Cb', 'p=x%7C1%7Cy%7C2'],
  ['query', 'tabDelimited', false, 'p=a%09b', 'p=x%091%09y%092'],
  ['query', 'deepObject', true, 'p%5B0%5D=a&p%5B1%5D=b', 'p%5Bx%5D=1&p%5By%5D=2'],
  ['header', 'simple', false, 'a,b', 'x,1,y,2'],
  ['header', 'simple', true, 'a,b', 'x=1,y=2'],
  ['cookie', 'form', false, 'p=a,b', 'p=x,1,y,2'],
  ['cookie', 'cookie', true, 'p=a; p=b', 'x=1; y=2'],
]

describe.each(STYLES)('%s %s, explode %s', (place, style, explode, asList, asObject) => {
  it('writes and reads the examples of the standard', () => {
    for (const [schema, value, text] of [
      [list(string), ['a', 'b'], asList],
      [point, { x: 1, y: 2 }, asObject],
    ] as [Schema, Json, string][]) {
      expect(encodeParameter(parameter(place, style, explode, schema), value)).toBe(text)
      expect(read(parameter(place, style, explode, schema), text)).toEqual(value)
    }
  })

  it('reads back what it wrote', () => {
    // Headers and `cookie` have no escapes, and the other styles cannot escape their own delimiter.
    const text =
      place === 'header' || style === 'cookie'
        ? fc.stringMatching(/^[\w%+]+$/)
        : fc.string({ unit: 'grapheme', minLength: 1 }).filter((one) => !/[ |\t.]/.test(one))
    const cases = fc.oneof(
      fc.tuple(fc.constant(string), text),
      fc.tuple(fc.constant(integer), fc.bigInt(2n ** 53n, 2n ** 63n)),
      fc.tuple(fc.constant(list(string)), fc.array(text, { minLength: 1 })),
      fc.tuple(fc.constant(object({ a: string, b: boolean })), fc.record({ a: text, b: fc.boolean() })),
    )
    const property = fc.property(cases, ([schema, value]) => {
      const one = parameter(place, style, explode, schema)
      expect(read(one, encodeParameter(one, value))).toEqual(value)
    })
    fc.assert(property, seeded(1, 60))
  })

  it('answers garbage with a value or a violation', () => {
    const garbage = fc.array(fc.constantFrom(...'p p= x [ ] [] & = ; . , % %FF %2C | 1 { " __proto__'.split(' ')), {
      maxLength: 14,
    })
    const schemas = fc.constantFrom(integer, point, list(point), { anyOf: [integer, list(integer), point] })
    const property = fc.property(garbage, schemas, (pieces, schema) => {
      expect(read(parameter(place, style, explode, schema), pieces.join(''))).toBeDefined()
    })
    fc.assert(property, seeded(2, 200))
  })
})

const range = { anyOf: [object({ gt: integer }), integer] }
it.each<[Style, boolean, Schema, string, Json]>([
  ['form', true, string, 'p=a+b%2B,c', 'a b+,c'],
  ['form', true, string, 'p=50%', '50%'],
  ['form', true, string, 'p=%FF', 'p cannot be read: it has percent-escapes that are not UTF-8'],
  ['form', true, integer, 'p=1&p=2', 'p must be an integer'],
  ['form', true, integer, 'q=1', 'p is required'],
  ['form', true, { anyOf: [list(integer), { type: 'null' }] }, 'p=4', [4]],
  ['form', true, { anyOf: [list(integer), { type: 'null' }] }, 'p=north', 'p at /0 must be an integer'],
  ['form', true, list(integer), 'p[]=4&p[]=5', [4, 5]],
  ['form', true, point, 'p={"x":1}', { x: 1 }],
  ['form', false, list(string), 'p=a%2Cb,c', ['a,b', 'c']],
  ['form', false, list(integer), 'p=1%2C2', [1, 2]],
  ['form', false, list(integer), 'p=', []],
  ['deepObject', true, range, 'p=5', 5],
  ['deepObject', true, range, 'p[gt]=5', { gt: 5 }],
  ['deepObject', true, range, 'p[gt]=x', 'p at /gt must be an integer'],
  ['deepObject', true, point, `p${'[a]'.repeat(99)}=1`, 'p cannot be read: it is nested more than 64 levels deep'],
])('query %s %s, case %#', (style, explode, schema, query, expected) => {
  expect(read(parameter('query', style, explode, schema), query)).toEqual(expected)
})

it('gives a free-form object what no other parameter claims', () => {
  const limit = parameter('query', 'form', true, integer, { name: 'limit' })
  expect(read(parameter('query', 'form', true, { type: 'object' }), 'a=1&limit=2', [limit])).toEqual({ a: '1' })
})

it('reads and writes a parameter that has a media type', () => {
  const json = parameter('query', 'form', true, point, { mediaType: 'application/json' })
  expect(encodeParameter(json, { x: 1 })).toBe('p=%7B%22x%22%3A1%7D')
  expect(read(json, 'p=%7B%22x%22%3A1%7D')).toEqual({ x: 1 })
  const whole = parameter('querystring', 'form', true, point, { mediaType: 'application/x-www-form-urlencoded' })
  expect(read(whole, encodeParameter(whole, { x: 1, y: 2 }))).toEqual({ x: 1, y: 2 })
})

it.each<[string, Schema, Json]>([
  ['007', string, '007'],
  ['007', integer, 7],
  ['9007199254740993', integer, 9007199254740993n],
  ['0x10', integer, '0x10'],
  ['', integer, ''],
  ['1e999', { type: 'number' }, '1e999'],
  ['True', boolean, true],
  ['2', { enum: [1, 2] }, 2],
  ['5', { anyOf: [integer, string] }, '5'],
  ['5', { anyOf: [{ ...string, enum: [''] }, integer] }, 5],
  ['null', { ...integer, nullable: true }, null],
  ['null', { ...string, nullable: true }, 'null'],
  ['5', {}, '5'],
])('the text "%s", case %#', (text, schema, value) => expect(fromText(text, schema)).toBe(value))

it('parses queries and cookies', () => {
  expect(Object.fromEntries(parseQuery('a=1&&b&a=x+y%21&c=%FF'))).toEqual({ a: ['1', 'x y!'], b: [''], c: ['%FF'] })
  expect(Object.fromEntries(parseCookies('a="x%20y"; junk; b=c=+; a=2'))).toEqual({ a: 'x y', b: 'c=+' })
})
