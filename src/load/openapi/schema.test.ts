import { expect, test } from 'vitest'
import { loadOpenApi, plain } from '../../../test/support/openapi.js'

async function read(schema, version) {
  const { endpoint, diagnostics } = await loadOpenApi(
    `paths: { /a: { post: { requestBody: { content: { application/json: { schema: ${schema} } } } } } }
components: { schemas: { A: { type: object }, B: { type: object } } }`,
    { version },
  )
  return { schema: endpoint('POST /a').declared.body.content[0].schema, codes: diagnostics.map(({ code }) => code) }
}

const A = "$ref: '#/components/schemas/A'"

test.each([
  ['3.0.3', '{ type: string, nullable: true }', { type: 'string', nullable: true }],
  ['3.0.3', '{ type: string, x-nullable: true }', { type: 'string', nullable: true }],
  ['3.0.3', `{ nullable: true, allOf: [{ ${A} }] }`, { allOf: [{ ref: 'A' }], nullable: true }],
  ['3.0.3', '{ nullable: true, enum: [a, null] }', { enum: ['a', null], nullable: true }],
  ['3.0.3', '{ nullable: true, enum: [a] }', { enum: ['a'] }, 'null-not-listed'],
  ['3.0.3', `{ ${A}, maxProperties: 1 }`, { ref: 'A' }, 'ignored-beside-reference'],
  [
    '3.0.3',
    '{ minimum: 0, exclusiveMinimum: true, maximum: 9, exclusiveMaximum: false }',
    { exclusiveMinimum: 0, maximum: 9 },
  ],
  ['3.0.3', '{ maximum: 9223372036854775807, minLength: "2" }', { maximum: 9223372036854775807n, minLength: 2 }],
  ['3.0.3', '{ type: file }', { type: 'string', format: 'binary' }],
  [
    '3.0.3',
    '{ type: string, enum: [1.0, 01, a] }',
    { type: 'string', enum: ['1.0', '01', 'a'] },
    'mistyped-value',
    'mistyped-value',
  ],
  ['3.0.3', '{ type: boolean, default: "false" }', { type: 'boolean', default: false }, 'mistyped-value'],
  ['3.0.3', '{ type: string, enum: [a], default: b }', { type: 'string', enum: ['a'] }, 'mistyped-value'],
  ['3.0.3', '{ type: array, enum: [a] }', { type: 'array', items: { enum: ['a'] } }],
  ['3.0.3', '{ type: strnig, pattern: "(a" }', {}, 'odd-keyword', 'odd-pattern'],
  [
    '3.0.3',
    '{ example: { $ref: nowhere }, default: { $ref: nowhere } }',
    { examples: [{ $ref: 'nowhere' }], default: { $ref: 'nowhere' } },
  ],
  ['3.1.0', `{ ${A}, maxProperties: 1 }`, { ref: 'A', maxProperties: 1 }],
  ['3.1.0', '{ type: [string, "null"] }', { type: 'string', nullable: true }],
  ['3.1.0', '{ type: [string, null] }', { type: 'string', nullable: true }],
  ['3.1.0', '{ type: "null" }', { type: 'null' }],
  ['3.1.0', '{ type: [string, integer] }', { anyOf: [{ type: 'string' }, { type: 'integer' }] }],
  ['3.1.0', `{ type: [object, "null"], ${A} }`, { ref: 'A', anyOf: [{ type: 'object' }, { type: 'null' }] }],
  ['3.1.0', `{ anyOf: [{ ${A} }, { type: "null" }] }`, { ref: 'A', nullable: true }],
  ['3.1.0', '{ const: 0, exclusiveMaximum: 5 }', { enum: [0], exclusiveMaximum: 5 }],
  ['3.1.0', '{ items: [true], additionalItems: false }', { prefixItems: [{}], items: { not: {} } }],
  [
    '3.1.0',
    '{ dependencies: { a: [b], c: { minProperties: 2 } } }',
    { dependentRequired: { a: ['b'] }, dependentSchemas: { c: { minProperties: 2 } } },
  ],
  ['3.1.0', '{ if: { type: string }, else: false }', { conditional: { when: { type: 'string' }, fails: { not: {} } } }],
  [
    '3.1.0',
    `{ properties: { $ref: { type: string }, example: { ${A} } } }`,
    { properties: { $ref: { type: 'string' }, example: { ref: 'A' } } },
  ],
])('%s: %s', async (version, written, expected, ...codes) => {
  const found = await read(written, version)
  expect({ schema: plain(found.schema), codes: found.codes }).toEqual({ schema: expected, codes })
})

test('a branch that the discriminator does not map goes by its own name', async () => {
  const { schema } = await read(
    `{ oneOf: [{ ${A} }, { $ref: '#/components/schemas/B' }], discriminator: { propertyName: kind, mapping: { first: A } } }`,
  )
  expect([...schema.discriminator.mapping].map(([value, { name }]) => [value, name])).toEqual([
    ['first', 'A'],
    ['B', 'B'],
  ])
})

test('a flaw that is repeated is summarised', async () => {
  const schemas = Array.from({ length: 50 }, (_, index) => `S${index}: { type: text }`)
  const { diagnostics } = await loadOpenApi(`components: { schemas: { ${schemas.join(', ')} } }`)
  expect(diagnostics).toHaveLength(3)
  expect(diagnostics[2].message).toContain('47 more')
})
