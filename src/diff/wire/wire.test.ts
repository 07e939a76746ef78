import { describe, expect, test } from 'vitest'
import { codesFor, replied, sent } from '../../../test/support/diff.js'
import { edited } from '../../../test/support/examples.js'

const PETS = `
security: [{ oauth: [read] }]
paths:
  /pets:
    get:
      operationId: listPets
      parameters:
        - { name: tags, in: query, schema: { type: array, items: { type: string } } }
        - { name: limit, in: query, schema: { type: integer } }
        - { name: X-Trace, in: header, schema: { type: string } }
      responses:
        '200':
          description: Pets
          headers: { X-Total: { required: true, schema: { type: integer } } }
          content:
            text/csv: {}
            application/json: { schema: { type: array, items: { $ref: '#/components/schemas/Pet' } } }
        '404': { description: None, content: { application/json: { schema: { $ref: '#/components/schemas/Error' } } } }
    post:
      requestBody:
        required: false
        content:
          application/xml: {}
          application/json: { schema: { properties: { name: { type: string } } } }
      responses: { '201': { description: Made }, '202': { description: Queued } }
  /pets/{petId}: { delete: { parameters: [{ name: petId, in: path, required: true, schema: { type: string } }], responses: { '204': { description: Gone } } } }
  /old: { get: { deprecated: true, x-sunset: '2026-01-01', responses: { '200': { description: Old } } } }
  /aging: { get: { deprecated: true, x-sunset: '2030-01-01', responses: { '200': { description: Aging } } } }
webhooks:
  born: { post: { requestBody: { content: { application/json: { schema: { properties: { at: { type: string } } } } } } } }
components:
  securitySchemes:
    oauth: { type: oauth2, flows: { clientCredentials: { tokenUrl: /token, scopes: { read: Read, write: Write } } } }
  schemas:
    Error: { properties: { code: { type: integer } } }
    Pet:
      required: [id]
      properties:
        id: { type: integer }
        colour: { type: string }
        litter: { type: array, items: { $ref: '#/components/schemas/Pet' } }`

// biome-ignore format: one case a line
test.each([
  ['a removed path', /.*\/pets\/\{petId.*\n/, '', 'endpoint-removed!'],
  ['a removal after the sunset', /.*\/old:.*\n/, '', 'deprecated-endpoint-removed'],
  ['a removal before the sunset', /.*\/aging:.*\n/, '', 'endpoint-removed-before-sunset!'],
  ['a first sunset', 'operationId: listPets', "operationId: listPets\n      x-sunset: '2030-01-01'", 'sunset-announced'],
  ['a first sunset that has passed', 'operationId: listPets', "operationId: listPets\n      x-sunset: '2020-01-01'", 'sunset-earlier!'],
  ['an earlier sunset', '2030-01-01', '2029-01-01', 'sunset-earlier!'],
  ['a withdrawn sunset', " x-sunset: '2030-01-01',", '', 'sunset-later'],
  ['a withdrawn deprecation', "deprecated: true, x-sunset: '2030-01-01',", '', 'deprecation-changed', 'sunset-later'],
  ['a removed webhook', 'born:', 'hatched:', 'event-removed!', 'event-added'],
  ['a webhook’s body', 'at: { type: string }', 'at: { type: integer }', 'reply-type-changed!'],
  ['a renamed path parameter', /petId/g, 'id'],
  ['a header in other letters', 'X-Trace', 'x-trace'],
  ['a new required parameter', 'name: X-Trace, in: header', 'name: X-Key, in: header, required: true', 'parameter-removed!', 'required-parameter-added!'],
  ['a parameter that becomes required', 'name: limit,', 'name: limit, required: true,', 'parameter-became-required!'],
  ['a new maximum', 'query, schema: { type: integer', 'query, schema: { maximum: 9, type: integer', 'request-bound-tightened!'],
  ['a parameter that takes several values', 'query, schema: { type: integer }', 'query, schema: { type: array, items: { type: integer } }', 'request-type-widened'],
  ['another style', 'name: tags,', 'name: tags, explode: false,', 'parameter-style-changed!'],
  ['a body that becomes required', 'required: false', 'required: true', 'request-body-became-required!'],
  ['a lost request type', /.*application\/xml.*\n/, '', 'media-type-removed!'],
  ['a wider request type', 'application/xml', "'*/*'", 'media-type-added'],
  ['a lost reply type', /.*text\/csv.*\n/, '', 'media-type-removed!'],
  ['a lost success', ", '202': { description: Queued }", '', 'success-status-removed!'],
  ['a lost error status', /.*'404'.*\n/, '', 'error-removed'],
  ['an error’s body', 'code: { type: integer }', 'code: { type: string }', 'reply-type-changed!'],
  ['a lost reply header', /.*X-Total.*\n/, '', 'reply-header-removed!'],
  ['a lost optional property, in a recursive schema', /.*colour.*\n/, '', 'reply-field-removed!'],
  ['a property that becomes optional', 'required: [id]', 'required: []', 'reply-field-became-optional!'],
  ['a further scope', 'oauth: [read]', 'oauth: [read, write]', 'access-narrowed!'],
  ['optional security', '[{ oauth: [read] }]', '[{}, { oauth: [read] }]', 'access-widened'],
  ['another operationId', 'listPets', 'allPets', 'operation-id-changed'],
])('%s', async (_, from, to, ...expected) => {
  expect(await codesFor(PETS, edited(PETS, [from, to]))).toEqual(expected)
})

describe('what is tighter breaks requests, and its undoing breaks replies', () => {
  // biome-ignore format: one case a line
  test.each([
    ['{ type: number }', '{ type: integer }', 'type-narrowed', 'type-widened'],
    ['{}', '{ type: string }', 'type-narrowed', 'type-widened'],
    ['{ type: integer, format: int64 }', '{ type: integer, format: int32 }', 'type-narrowed', 'type-widened'],
    ['{ type: [string, "null"] }', '{ type: string }', 'null-refused', 'null-allowed'],
    ['{ type: string }', '{ type: string, format: uuid }', 'format-added', 'format-removed'],
    ['{ type: string }', '{ type: string, pattern: a }', 'pattern-added', 'pattern-removed'],
    ['{ enum: [a, b] }', '{ const: a }', 'value-removed', 'value-added'],
    ['{ type: number, minimum: 0 }', '{ type: number, exclusiveMinimum: 0 }', 'bound-tightened', 'bound-loosened'],
    ['{ type: integer, maximum: 9223372036854775807 }', '{ type: integer, maximum: 9223372036854775806 }', 'bound-tightened', 'bound-loosened'],
    ['{ type: array, items: {} }', '{ type: array, items: {}, minItems: 1 }', 'bound-tightened', 'bound-loosened'],
    ['{ type: array }', '{ type: array, uniqueItems: true }', 'constraint-added', 'constraint-removed'],
    ['{ type: integer, multipleOf: 2 }', '{ type: integer, multipleOf: 4 }', 'constraint-added', 'constraint-removed'],
    ['{ properties: { a: {} } }', '{ properties: { a: {} }, required: [a] }', 'field-became-required', 'field-became-optional'],
    ['{ type: [string, integer] }', '{ type: string }', 'variant-removed', 'variant-added'],
    ['{ oneOf: [{ required: [is], properties: { is: { const: cat } } }, { required: [is], properties: { is: { const: dog } } }, { type: string }] }', '{ oneOf: [{ type: string }, { required: [is], properties: { is: { const: dog } } }] }', 'variant-removed', 'variant-added'],
    ['{ additionalProperties: { type: number } }', '{ additionalProperties: { type: integer } }', 'type-narrowed', 'type-widened'],
    ['{ allOf: [{ type: string }, { maxLength: 9 }] }', '{ type: string, maxLength: 8 }', 'bound-tightened', 'bound-loosened'],
  ])('%s to %s', async (loose, tight, tightened, loosened) => {
    expect(await codesFor(sent(loose), sent(tight))).toEqual([`request-${tightened}!`])
    expect(await codesFor(sent(tight), sent(loose))).toEqual([`request-${loosened}`])
    expect(await codesFor(replied(loose), replied(tight))).toEqual([`reply-${tightened}`])
    expect(await codesFor(replied(tight), replied(loose))).toEqual([`reply-${loosened}!`])
  })
})

// biome-ignore format: one case a line
test.each([
  ['{ type: integer, exclusiveMinimum: 0 }', '{ type: integer, minimum: 1 }'],
  ['{ type: [string, "null"] }', '{ anyOf: [{ type: string }, { type: "null" }] }'],
  ['{ type: string, minLength: 0 }', '{ type: string, description: Text }'],
  ['{ allOf: [{ properties: { a: {} } }, { properties: { b: {} } }] }', '{ type: object, properties: { b: {}, a: {} } }'],
  ['{ properties: { a: {} } }', '{ properties: { a: {}, id: { readOnly: true } }, required: [id] }'],
])('%s and %s ask the same of a request', async (one, other) => {
  expect(await codesFor(sent(one), sent(other))).toEqual([])
})

test('a default does not excuse a new required property', async () => {
  const after = sent('{ properties: { a: { default: 1 } }, required: [a] }')
  expect(await codesFor(sent('{ type: object }'), after)).toEqual(['request-required-field-added!'])
})

test('a cycle through allOf ends, and its change is listed once', async () => {
  const tree = (type) => `${replied("{ $ref: '#/components/schemas/B' }")}
components:
  schemas:
    A: { properties: { next: { $ref: '#/components/schemas/A' }, value: { type: ${type} } } }
    B: { allOf: [{ $ref: '#/components/schemas/A' }, { properties: { next: { $ref: '#/components/schemas/B' } } }] }`
  expect(await codesFor(tree('string'), tree('boolean'))).toEqual(['reply-type-changed!'])
})

test('a schema that is wrapped for a description, or extended, has its change listed once', async () => {
  const user = "{ $ref: '#/components/schemas/User' }"
  const api = (
    properties,
  ) => `${replied(`{ properties: { by: { allOf: [${user}, { description: Who }] }, to: { allOf: [${user}, { properties: { x: {} } }] } } }`)}
components: { schemas: { User: { required: [kind], properties: { ${properties} } } } }`
  expect(await codesFor(api('kind: { type: string }'), api(''))).toEqual(['reply-type-widened!'])
})

test('Swagger 2 and OpenAPI 3 compare alike', async () => {
  const swagger = `consumes: [application/json]
paths: { /a: { post: { parameters: [{ name: body, in: body, schema: { type: string, x-nullable: true } }] } } }`
  expect(await codesFor(swagger, sent('{ type: [string, "null"] }'), [{ version: '2.0' }, {}])).toEqual([])
})
