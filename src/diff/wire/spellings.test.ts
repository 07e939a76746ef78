import { expect, test } from 'vitest'
import { breaksFor, codesFor, delivered, replied, sent, withReferences } from '../../../test/support/diff.js'

const COMPONENTS = `
components:
  schemas:
    Text: { type: string }
    Either: { anyOf: [{ type: string }, { type: integer }] }
    A: { const: a }`

const kind = (name, more = '') => `{ type: object, required: [kind], properties: { kind: ${name}${more} } }`
const PHONE = '{ type: object, required: [phone], properties: { phone: { type: string } } }'
const EMAIL = '{ type: object, required: [email], properties: { email: { type: string } } }'
const CONTACT = 'type: object, properties: { phone: { type: string }, email: { type: string } }'
const EITHER_WAY = '[{ required: [phone] }, { required: [email] }]'

const inContract = (message, schema) => withReferences(message(schema)) + COMPONENTS

// biome-ignore format: one case a line
test.each([
  ['{ type: string, enum: [a, b] }', '{ oneOf: [{ const: b, title: B }, { const: a, title: A }] }'],
  ['{ type: string, enum: [a, b] }', '{ type: string, anyOf: [@A, { enum: [b] }] }'],
  ['{ type: integer, enum: [1, 2] }', '{ oneOf: [{ const: 1 }, { const: 2 }] }'],
  ['{ type: number, enum: [1, 2] }', '{ type: integer, minimum: 1, maximum: 2 }'],
  ['{ enum: [a, 1, null] }', '{ oneOf: [{ const: 1 }, { const: a }, { type: "null" }] }'],
  ['{ type: [string, "null"], enum: [a, null] }', '{ oneOf: [{ const: a }, { const: null }] }'],
  ['{ type: integer, minimum: 1 }', '{ oneOf: [{ type: integer, minimum: 1, maximum: 500 }, { type: integer, minimum: 501 }] }'],
  ['{ type: number }', '{ anyOf: [{ type: number, maximum: 0 }, { type: number, exclusiveMinimum: 0 }] }'],
  ['{ type: boolean }', '{ enum: [true, false] }'],
  ['{ enum: [a, b] }', '{ type: string, enum: [a, b], maxLength: 1, pattern: "^[ab]$" }'],
  ['{ type: integer }', '{ type: number, multipleOf: 1 }'],
  ['{ type: integer }', '{ type: integer, pattern: a, minLength: 2, format: date }'],
  ['{ type: integer, minimum: 0.5, exclusiveMaximum: 999.5 }', '{ type: integer, minimum: 1, maximum: 999 }'],
  ['{ type: integer, format: int32 }', '{ type: integer, minimum: -2147483648, maximum: 2147483647 }'],
  ['{ type: string, format: byte }', '{ type: string, contentEncoding: base64 }'],
  ['{ type: string, format: binary }', '{ contentMediaType: application/octet-stream }'],
  ['{ type: string }', '{ type: string, format: password }'],
  ['{ type: [string, integer], minimum: 1, maxLength: 2 }', '{ oneOf: [{ type: integer, minimum: 1 }, { type: string, maxLength: 2 }] }'],
  ['{ type: [boolean, string, integer] }', '{ anyOf: [@Either, { type: boolean }] }'],
  ['{ type: string }', '{ anyOf: [{ allOf: [{ oneOf: [@Text] }] }] }'],
  ['{ allOf: [{ pattern: a }, { pattern: b }] }', '{ allOf: [{ pattern: b }, { pattern: a }] }'],
  ['{ not: { type: string } }', '{ not: @Text }'],
  [`{ type: object, required: [id], properties: { id: @Text }, oneOf: [${kind('@A')}, ${kind('{ const: b }')}] }`, `{ oneOf: [{ required: [id], allOf: [${kind('@A', ', id: @Text')}] }, { required: [id], allOf: [${kind('{ const: b }', ', id: @Text')}] }] }`],
  [kind('{ enum: [a, b] }'), `{ oneOf: [${kind('@A')}, ${kind('{ const: b }')}] }`],
  [`{ oneOf: [${kind('@A')}, ${kind('{ const: b }')}] }`, `{ anyOf: [${kind('{ const: b }')}, ${kind('@A')}] }`],
  [`{ oneOf: [${PHONE}, ${EMAIL}] }`, `{ oneOf: [${EMAIL}, ${PHONE}] }`],
  ['{ properties: { a: @Text }, additionalProperties: @Text }', '{ additionalProperties: { type: string } }'],
  ['{ type: object, additionalProperties: true }', '{ type: object }'],
  ['{ type: object, additionalProperties: false }', '{ type: object, additionalProperties: { not: {} } }'],
  ['{ patternProperties: { "^x": @Text } }', '{ patternProperties: { "^x": { type: string, description: X } } }'],
])('%s and %s allow the same values', async (one, other) => {
  for (const message of [sent, replied]) {
    expect(await breaksFor(inContract(message, one), inContract(message, other))).toEqual([])
    expect(await breaksFor(inContract(message, other), inContract(message, one))).toEqual([])
  }
})

// biome-ignore format: one case a line
test.each([
  ['{ type: integer, format: int32 }', '{ type: [integer, string], format: int32, pattern: "^[0-9]+$" }', 'variant-removed', 'variant-added'],
  ['{ type: string }', '{ type: [integer, string], format: int32, minimum: 1 }', 'variant-removed', 'variant-added'],
  ['{ type: integer, format: int32 }', '{ type: number, format: double }', 'type-narrowed', 'type-widened'],
  ['{ enum: [a, b] }', '{ type: string, maxLength: 5, pattern: "^[a-z]+$" }', 'value-removed', 'value-added'],
  ['{ enum: [a, b] }', '{ oneOf: [@A, { const: b }, { const: c }] }', 'value-removed', 'value-added'],
  ['{ enum: [a, b] }', '{ anyOf: [@A, { type: string, pattern: "^b" }] }', 'variant-removed', 'variant-added'],
  ['{ type: string, maxLength: 3 }', '{ anyOf: [{ type: string, maxLength: 1 }, { type: string }] }', 'variant-removed', 'variant-added'],
  ['{ type: string, maxLength: 3 }', '{ maxLength: 3 }', 'type-narrowed', 'type-widened'],
  [kind('@A'), `{ oneOf: [${kind('{ const: b }')}, ${kind('@A')}] }`, 'variant-removed', 'variant-added'],
  [`{ ${CONTACT}, oneOf: ${EITHER_WAY} }`, `{ ${CONTACT}, anyOf: ${EITHER_WAY} }`, 'overlap-refused', 'overlap-allowed'],
  ['{ oneOf: [{ type: integer }, { type: number }] }', '{ anyOf: [{ type: integer }, { type: number }] }', 'overlap-refused', 'overlap-allowed'],
  ['{ properties: { a: { type: integer } }, additionalProperties: { type: number } }', '{ additionalProperties: { type: number } }', 'type-narrowed', 'type-widened'],
  ['{ patternProperties: { "^x": { type: integer } } }', '{ patternProperties: { "^x": { type: number } } }', 'type-narrowed', 'type-widened'],
  ['{ type: object, propertyNames: { maxLength: 3 } }', '{ type: object, propertyNames: { maxLength: 4 } }', 'bound-tightened', 'bound-loosened'],
  ['{ anyOf: [{ type: number, maximum: 5 }, { type: number, minimum: 6 }] }', '{ type: number }', 'bound-tightened', 'bound-loosened'],
  ['{ type: array, contains: { type: integer } }', '{ type: array, contains: { type: number } }', 'type-narrowed', 'type-widened'],
  ['{ prefixItems: [{ type: integer }] }', '{ prefixItems: [{ type: number }] }', 'type-narrowed', 'type-widened'],
  ['{ type: object, dependentRequired: { a: [b, c] } }', '{ type: object, dependentRequired: { a: [b] } }', 'constraint-added', 'constraint-removed'],
  ['{ type: string, not: { enum: [a, b] } }', '{ type: string, not: @A }', 'constraint-added', 'constraint-removed'],
  ['{ type: string, enum: [a, b] }', '{ type: string, x-extensible-enum: [a, b] }', 'value-removed', 'value-added'],
])('%s allows less than %s', async (tight, loose, tightened, loosened) => {
  const breaks = (message, ...sides) => breaksFor(inContract(message, sides[0]), inContract(message, sides[1]))
  expect(await breaks(sent, tight, loose)).toEqual([])
  expect(await breaks(sent, loose, tight)).toContain(tightened)
  for (const message of [replied, delivered]) {
    expect(await breaks(message, loose, tight)).toEqual([])
    expect(await breaks(message, tight, loose)).toContain(loosened)
  }
})

// biome-ignore format: one case a line
test.each([
  [`{ ${CONTACT}, required: [phone, email] }`, `{ ${CONTACT}, oneOf: ${EITHER_WAY} }`, ['overlap-refused']],
  [`{ ${CONTACT}, required: [phone] }`, `{ ${CONTACT}, oneOf: ${EITHER_WAY} }`, ['overlap-refused']],
  [`{ ${CONTACT}, required: [phone, email] }`, `{ anyOf: [${PHONE}, ${EMAIL}] }`, []],
  [PHONE, `{ oneOf: [${PHONE}, ${EMAIL}] }`, []],
  [`{ oneOf: [${PHONE}, ${EMAIL}] }`, `{ oneOf: [${PHONE}, { properties: { email: @Text } }] }`, ['overlap-refused']],
  ['{ type: integer }', '{ oneOf: [{ type: integer }, { type: number }] }', ['overlap-refused']],
  ['{ oneOf: [{ type: integer, maximum: 9 }, { type: integer, minimum: 10 }] }', '{ oneOf: [{ type: integer, maximum: 10 }, { type: integer, minimum: 10 }] }', ['overlap-refused']],
  ['{ type: string }', '{ oneOf: [@Text, { type: string, format: uuid }] }', ['overlap-refused']],
  ['{ enum: [a, b] }', '{ oneOf: [@A, { enum: [a, b] }] }', ['overlap-refused']],
  [`{ oneOf: [${kind('@A')}, ${kind('{ const: b }')}] }`, `{ oneOf: [${kind('@A')}, ${kind('{ enum: [a, b] }')}] }`, ['overlap-refused']],
  ['{ oneOf: [{ properties: { is: @A } }, @Text] }', '{ oneOf: [{ properties: { is: @A } }, { properties: { is: { const: b } } }, @Text] }', ['overlap-refused']],
  ['{ oneOf: [{ type: integer }, { type: number }] }', '{ oneOf: [{ type: integer }, { type: number }, @Text] }', []],
])('a request of %s that becomes %s breaks as %j', async (before, after, expected) => {
  expect(await breaksFor(inContract(sent, before), inContract(sent, after))).toEqual(expected)
})

test('a change to a schema that only `not` refers to is found', async () => {
  const before = inContract(sent, '{ not: @Text }')
  expect(await breaksFor(before, before.replace('Text: { type: string }', 'Text: { type: integer }'))).toEqual([
    'constraint-changed',
  ])
})

test('an open list may grow anywhere, and shrink only in a reply', async () => {
  const [short, long] = ['[a]', '[a, { value: b, description: B }]'].map(
    (list) => `{ type: string, x-extensible-enum: ${list} }`,
  )
  expect(await codesFor(sent(long), sent(short))).toEqual(['request-value-removed!'])
  expect(await codesFor(sent('{ enum: [a, b] }'), sent(short))).toContain('request-value-removed!')
  expect(await codesFor(sent(short), sent(long))).toEqual(['request-known-value-added'])
  expect(await codesFor(replied(long), replied(short))).toEqual(['reply-value-removed'])
  expect(await codesFor(replied(short), replied(long))).toEqual(['reply-known-value-added'])
})

test('OpenAPI 3.0 and 3.1 say null, an exclusive bound and a file alike', async () => {
  const versions = [{ version: '3.0.3' }, {}]
  const older = sent('{ type: number, nullable: true, minimum: 0, exclusiveMinimum: true }')
  expect(await codesFor(older, sent('{ type: [number, "null"], exclusiveMinimum: 0 }'), versions)).toEqual([])
  const file = replied('{ type: string, format: binary }', 'image/png')
  expect(await codesFor(file, replied('{}', 'image/png'), versions)).toEqual([])
})
