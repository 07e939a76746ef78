import fc from 'fast-check'
import { expect, it } from 'vitest'
import { boolean, integer, list, named, object, string } from '../../test/support/schemas.js'
import type { Json } from '../base/json.js'
import { Random } from '../base/random.js'
import type { Schema } from '../model/schema.js'
import { fit as fitTo } from './fit.js'
import { validate } from './validate.js'

const fitted = (schema: Schema, value: Json) =>
  fitTo(schema, value, { random: Random.seeded(1), now: 5000, direction: 'reply' })

const card = object({ 'type!': { enum: ['card'] }, 'last4!': { enum: ['4242'] } })
const cash = object({ 'type!': { enum: ['cash'] }, 'change!': { enum: [0] } })

it('gives back the very value that needs no change', () => {
  const value = { lines: [{ n: 1 }], extra: true }
  expect(fitted(object({ lines: list(object({ n: integer })) }), value)).toBe(value)
})

it.each<[string, Schema, Json, Json]>([
  ['text to a number', integer, '9007199254740993', 9007199254740993n],
  ['a number to text', string, 7, '7'],
  ['text to a boolean', boolean, 'True', true],
  ['another spelling of a listed value', { enum: ['open', 'IN_PROGRESS'] }, 'in-progress', 'IN_PROGRESS'],
  ['a number into its bounds', { ...integer, maximum: 10, multipleOf: 4 }, 99, 8],
  ['long text', { ...string, maxLength: 2 }, '😀😀😀', '😀😀'],
  ['seconds to a date-time', { ...string, format: 'date-time' }, 86_400, '1970-01-02T00:00:00Z'],
  ['a date to seconds', integer, '1970-01-02', 86_400],
  ['an item to a list', list(string), 'a', ['a']],
  ['a record to its id', string, { id: 'a' }, 'a'],
  ['an id to a record', object({ 'id!': string, 'created!': integer }), 'a', { id: 'a', created: 5 }],
  ['a list', list(integer, { uniqueItems: true, maxItems: 2 }), ['1', 'x', 1, 2, 3], [1, 2]],
  ['what is forbidden', object({ a: string }, { additionalProperties: false }), { a: '', b: 1 }, { a: '' }],
  ['what is optional and of no use', object({ a: integer, b: string, c: string }), { a: 'x', b: null }, {}],
  [
    'what is required',
    object({ 'a!': { ...integer, default: 3 }, 'b!': { ...string, nullable: true }, 'c!': list(string) }),
    { a: 'x' },
    { a: 3, b: null, c: [] },
  ],
  ['what is write-only', list(object({ pin: { ...string, writeOnly: true } })), [{ pin: '1', a: 1 }], [{ a: 1 }]],
  ['the branch that was meant', { oneOf: [card, cash] }, { type: 'cash' }, { type: 'cash', change: 0 }],
  [
    'a condition',
    { conditional: { when: { required: ['a'] }, holds: cash }, type: 'object' },
    { a: 1 },
    { a: 1, type: 'cash', change: 0 },
  ],
  ['alternatives that always overlap', { oneOf: [object({}), object({})] }, { a: 1 }, { a: 1 }],
])('fits %s', (_, schema, value, expected) => expect(fitted(schema, value)).toEqual(expected))

it('makes any value valid, and then leaves it alone', () => {
  const nested: Schema = named('Nested', () => list(nested))
  const schema: Schema = named('Node', () =>
    object(
      {
        'a!': { oneOf: [card, cash, integer] },
        b: list(schema, { minItems: 1 }),
        type: nested,
        'id!': { ...string, pattern: '^n\\d+$' },
      },
      { additionalProperties: boolean },
    ),
  )
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 4 },
      fc.jsonValue({ maxDepth: 0 }),
      fc.array(tie('value'), { maxLength: 3 }),
      fc.dictionary(fc.constantFrom('a', 'b', 'id', 'type', '__proto__'), tie('value')),
    ),
  }))
  const property = fc.property(value, (sent) => {
    const result = fitted(schema, sent as Json)
    expect(validate(schema, result, 'reply')).toEqual([])
    expect(fitted(schema, result)).toBe(result)
  })
  fc.assert(property, { seed: 1, numRuns: 500 })
})
