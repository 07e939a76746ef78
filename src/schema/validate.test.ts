import { describe, expect, it } from 'vitest'
import { integer, list, named, object, string } from '../../test/support/schemas.js'
import type { Json } from '../base/json.js'
import type { Schema } from '../model/schema.js'
import type { Direction } from './direction.js'
import { validate } from './validate.js'

const faults = (schema: Schema, value: Json, direction?: Direction) =>
  validate(schema, value, direction).map(({ path, message }) => `${path} ${message}`.trim())

describe('a value on its own', () => {
  it.each<[Schema, Json, Json, string]>([
    [string, '7', 7, 'must be a string'],
    [integer, 2n ** 70n, 1.5, 'must be an integer'],
    [{ ...string, nullable: true, enum: ['a', 'b'] }, null, 'c', 'must be one of: a, b'],
    [{ enum: [{ a: 1 }, '1'] }, { a: 1 }, 1, 'must be one of: {"a":1}, "1"'],
    [{ maxLength: 2 }, '😀😀', 'abc', 'must be at most 2 characters long'],
    [{ minLength: 2 }, 'ab', '😀', 'must be at least 2 characters long'],
    [{ maximum: 2n ** 53n + 1n }, 2n ** 53n + 1n, 2n ** 53n + 2n, 'must be at most 9007199254740993'],
    [{ exclusiveMinimum: 0 }, 0.1, 0, 'must be above 0'],
    [{ multipleOf: 0.01 }, 19.99, 19.991, 'must be a multiple of 0.01'],
    [{ multipleOf: 1e-8 }, 1e21, 1e-9, 'must be a multiple of 1e-8'],
    [{ format: 'int32' }, 2 ** 31 - 1, 2 ** 31, 'must be an integer from -2147483648 to 2147483647'],
    [{ format: 'int64' }, 2n ** 63n - 1n, 1e30, 'must be an integer from -9223372036854775808 to 9223372036854775807'],
    [{ ...string, format: 'grid-reference' }, 'anything', null, 'must be a string'],
    [{ format: 'email' }, 'a@example.com', 'a@', 'must be an email address'],
    [{ pattern: '^\\#\\d+$' }, '#1', '1', 'must match the pattern ^\\#\\d+$'],
    [
      { uniqueItems: true },
      [1, '1'],
      [
        { a: 1, b: 2 },
        { b: 2, a: 1 },
      ],
      'must not have the same item twice',
    ],
    [{ contains: integer }, ['a', 1], ['a'], 'must have at least 1 item of the required kind'],
    [{ not: string }, 1, 'a', 'is not allowed'],
    [{ anyOf: [string, integer] }, 1, true, 'must be a string or an integer'],
    [{ oneOf: [{ enum: ['a'] }, { enum: ['b'] }] }, 'b', 'c', 'must be one of: a, b'],
    [{ oneOf: [integer, { type: 'number' }] }, 1.5, 1, 'must match exactly one alternative, not 2'],
  ])('case %#', (schema, good, bad, message) => {
    expect(faults(schema, good)).toEqual([])
    expect(faults(schema, bad)).toEqual([message])
  })

  it.each([
    ['2024-02-29T23:59:59.5+01:00', true],
    ['2024-02-29t00:00:00z', true],
    ['2023-02-29T00:00:00Z', false],
    ['2024-01-01T00:00:00', false],
    ['2024-01-01 00:00:00Z', false],
    ['2024-01-01T24:00:00Z', false],
  ])('date-time %s', (text, valid) => expect(faults({ format: 'date-time' }, text).length === 0).toBe(valid))
})

describe('objects', () => {
  it('gives one violation for each field, at the field', () => {
    const schema = object(
      { 'a/b!': string, lines: list(object({ 'n!': { ...integer, minimum: 1, multipleOf: 2 } })) },
      { additionalProperties: false },
    )
    expect(faults(schema, { lines: [{ n: 2 }, { n: -1 }, {}], x: 1, gone: undefined })).toEqual([
      '/a~1b is required',
      '/lines/1/n must be at least 1',
      '/lines/2/n is required',
      '/x is not a known field',
    ])
  })

  it.each(['__proto__', 'constructor', 'toString'])('treats %s as any other name', (name) => {
    const schema = object({ [`${name}!`]: integer }, { additionalProperties: false })
    const holding = (text: string) => JSON.parse(`{"${name}":${text}}`)
    expect(faults(schema, holding('1'))).toEqual([])
    expect(faults(schema, holding('"a"'))).toEqual([`/${name} must be an integer`])
    expect(faults(schema, {})).toEqual([`/${name} is required`])
    expect(faults({ ...schema, required: [] }, {})).toEqual([])
    expect(faults(object({}, { additionalProperties: false }), holding('1'))).toEqual([`/${name} is not a known field`])
  })

  it('excuses what does not travel in a direction, across allOf', () => {
    const base = named('Base', () => object({ id: { ...string, readOnly: true }, pin: { ...string, writeOnly: true } }))
    const schema = { allOf: [base, named('Whole', () => ({ required: ['id', 'pin'] }))] }
    expect(faults(schema, { id: 1 }, 'request')).toEqual(['/pin is required'])
    expect(faults(schema, { id: 1, pin: 'a' }, 'request')).toEqual([])
    expect(faults(schema, {}, 'reply')).toEqual(['/id is required'])
    expect(faults(schema, {})).toHaveLength(2)
  })

  it('checks each part of an allOf on its own, but unevaluatedProperties across them', () => {
    const parts = [named('A', () => object({ a: string })), object({ b: string })]
    expect(faults({ allOf: parts, additionalProperties: false }, { a: '' })).toEqual(['/a is not a known field'])
    expect(faults({ allOf: parts, unevaluatedProperties: false }, { a: '', b: '' })).toEqual([])
    expect(faults({ allOf: parts, unevaluatedProperties: false }, { a: '', c: '' })).toEqual([
      '/c is not a known field',
    ])
  })

  it('words conditions, dependencies and names', () => {
    const conditional = { when: object({ 'kind!': { enum: ['post'] } }), holds: { required: ['address'] } }
    expect(faults({ conditional }, { kind: 'post' })).toEqual(['/address is required'])
    expect(faults({ conditional }, { kind: 'mail' })).toEqual([])
    expect(faults({ dependentRequired: new Map([['a', ['b']]]) }, { a: 1 })).toEqual(['/b is required when a is given'])
    expect(faults({ propertyNames: { maxLength: 1 } }, { ab: 1 })).toEqual([
      '/ab has a name that must be at most 1 character long',
    ])
    expect(faults({ patternProperties: new Map([['^x-', string]]) }, { 'x-a': 1, b: 1 })).toEqual([
      '/x-a must be a string',
    ])
  })
})

describe('alternatives', () => {
  const wood = named('Wood', () => object({ 'source!': { enum: ['wood'] }, 'logs!': integer }))
  const mains = named('Mains', () => object({ 'source!': { enum: ['mains'] }, 'watts!': integer }))

  it('reports the branch that was meant', () => {
    expect(faults({ oneOf: [mains, wood] }, { source: 'wood', watts: 1 })).toEqual(['/logs is required'])
    expect(faults({ oneOf: [mains, wood] }, { source: 'sun' })).toEqual(['/source must be one of: mains, wood'])
    expect(faults({ anyOf: [string, object({ a: integer })] }, { a: '' })).toEqual(['/a must be an integer'])
  })

  it('lets a discriminator choose the report, but never the verdict', () => {
    const [cat, dog] = [
      named('Cat', () => object({ 'lives!': integer })),
      named('Dog', () => object({ 'bark!': string })),
    ]
    const pet = { oneOf: [cat, dog], discriminator: { property: 'kind', mapping: new Map() } }
    expect(faults(pet, { kind: 'Dog' })).toEqual(['/bark is required'])
    expect(faults(pet, { kind: 'Dog', lives: 9 })).toEqual([])
  })

  it('ends where a base lists the subtypes that include it', () => {
    const pet: Schema = named('Pet', () => object({ 'name!': string }, { oneOf: [cat, dog] }))
    const cat = named('Cat', () => ({ allOf: [pet, object({ 'lives!': integer })] }))
    const dog = named('Dog', () => ({ allOf: [pet, object({ 'bark!': string })] }))
    expect(faults(pet, { name: '', lives: 9 })).toEqual([])
    expect(faults(cat, { name: '', lives: 9, bark: '' })).toEqual([])
    expect(faults(cat, { bark: '' })).toEqual(['/name is required', '/lives is required'])
  })
})

describe('size', () => {
  it('builds only the definitions that a value reaches', () => {
    const unreachable = named('Far', () => expect.unreachable())
    const schema = object({ near: named('Near', () => object({ far: unreachable })), name: string })
    expect(faults(schema, { name: 'a' }, 'request')).toEqual([])
  })

  it('caps the violations', () => {
    expect(faults(list(string), Array(200_000).fill(1))).toHaveLength(1000)
  })

  it('finishes on many unique items, and on alternatives that recur', () => {
    expect(
      faults(
        { uniqueItems: true },
        Array.from({ length: 100_000 }, (_, n) => ({ n })),
      ),
    ).toEqual([])
    const node: Schema = named('Node', () => ({
      oneOf: [object({ next: node, a: string }), object({ next: node, a: integer })],
    }))
    let value: Json = { a: true }
    for (let depth = 0; depth < 60; depth++) value = { next: value, a: 1 }
    expect(faults(node, value)).toEqual([`${'/next'.repeat(60)}/a must be a string`])
  })

  it('takes an object of thousands of properties', () => {
    const schema = object(Object.fromEntries(Array.from({ length: 3000 }, (_, n) => [`p${n}`, integer])), {
      additionalProperties: false,
    })
    expect(faults(schema, { p2999: 'a' })).toEqual(['/p2999 must be an integer'])
  })
})

it('takes a date and time on just the days that the calendar has', () => {
  for (const year of [1900, 2000, 2027, 2028])
    for (let month = 0; month <= 13; month++)
      for (let day = 0; day <= 32; day++) {
        const date = [year, month, day].map((part) => String(part).padStart(2, '0')).join('-')
        const exists = new Date(Date.UTC(year, month - 1, day)).toISOString().startsWith(date)
        expect(faults({ format: 'date-time' }, `${date}T09:30:00Z`), date).toHaveLength(exists ? 0 : 1)
      }
})
