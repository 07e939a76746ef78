import { describe, expect, test } from 'vitest'
import { scratch } from '../../../test/support/command.js'
import { loadOpenApi, plain } from '../../../test/support/openapi.js'
import { nameOf } from '../../model/endpoints.js'
import { OPEN } from '../../model/open.js'
import { readContract } from '../load.js'

test('what plain OpenAPI does not say is open', async () => {
  const { contract, endpoint, found } = await loadOpenApi(
    'paths: { /a: { get: { responses: { 404: {}, 2xx: {}, 201: {} } }, put: {} } }',
  )
  const stated = Object.entries(contract.parts).filter(([, { state }]) => state !== 'open')
  expect(stated.map(([name]) => name)).toEqual(['endpoints'])
  expect(endpoint('GET /a')).toMatchObject({ does: OPEN, status: 201, access: { anyone: true } })
  expect(endpoint('PUT /a').status).toBe(OPEN)
  expect(contract.parts.endpoints.open).not.toEqual([])
  expect(found).toEqual([])
})

test.each([
  ['https://api.example/v1/', '/v1'],
  ['https://{region}.example{root}/{edition}', '/desk/1.0'],
  ['{scheme}://{host}:{port}/v1', '/v1'],
  ['{host}/v1', '/v1'],
  ['api.example.com/v1', '/v1'],
  ['//api.example', ''],
  ['./v1.0', '/v1.0'],
  ['/', ''],
])('the base path of %s is "%s"', async (url, basePath) => {
  const variables = '{ region: { default: west }, root: { default: /desk }, edition: { default: 1.0 } }'
  const { contract } = await loadOpenApi(`servers: [{ url: '${url}', variables: ${variables} }, { url: /other }]`)
  expect(contract.basePath).toBe(basePath)
})

test('an operation overrides its path item', async () => {
  const { endpoint, found } = await loadOpenApi(`paths:
  /a/{id}/{other}:
    servers: [{ url: /upload }]
    parameters: [{ name: id, in: path, schema: { type: integer } }, { name: X-A, in: header }, { name: gone, in: path }]
    get:
      parameters: [{ name: x-a, in: header, required: true }, { name: Accept, in: header }, { name: q, in: query }]`)
  const { parameters, basePath } = endpoint('GET /a/{id}/{other}').declared
  expect(parameters.map(({ name, required, style, explode }) => [name, required, style, explode])).toEqual([
    ['id', true, 'simple', false],
    ['x-a', true, 'simple', false],
    ['q', false, 'form', true],
    ['other', true, 'simple', false],
  ])
  expect(basePath).toBe('/upload')
  expect(found).toEqual(['odd-parameter api.yaml:4', 'odd-parameter api.yaml:5'])
})

test('responses have their headers, examples and links', async () => {
  const { endpoint, found } = await loadOpenApi(`paths:
  /a:
    get:
      operationId: get
      responses:
        200:
          headers: { Content-Type: {}, X-Left: { required: true, schema: { type: integer } } }
          content: { application/json: { examples: { one: { $ref: '#/components/examples/One' }, two: { value: '{"a": 2}' } } } }
          links: { byId: { operationId: get }, byPlace: { operationRef: '#/paths/~1a/get' } }
        204: { content: { text/plain: {} } }
components: { examples: { One: { value: { $ref: data } } } }`)
  const [full, empty] = endpoint('GET /a').declared.responses
  expect(full.headers).toMatchObject([{ name: 'X-Left', required: true }])
  expect(full.content[0].examples).toEqual([
    { name: 'one', value: { $ref: 'data' } },
    { name: 'two', value: { a: 2 } },
  ])
  expect(full.links.map((link) => link.endpoint)).toEqual(['GET /a', 'GET /a'])
  expect(empty.content).toEqual([])
  expect(found).toEqual(['odd-response api.yaml:10'])
})

test('a slip that would change the service is a warning', async () => {
  const { found, endpoint } = await loadOpenApi(`paths:
  /a:
    gte: {}
    post: { securty: [], summary: a, summary: b }
    put: { requestBody: { $ref: '#/gone' } }`)
  expect(found).toEqual([
    'odd-path api.yaml:3',
    'misspelt-key api.yaml:4',
    'repeated-key api.yaml:4',
    'broken-reference api.yaml:5',
  ])
  expect(endpoint('PUT /a').request).toBe(OPEN)
})

test('3.2 adds methods; webhooks and callbacks are events', async () => {
  const { contract } = await loadOpenApi(
    `paths: { /a: { query: {}, additionalOperations: { PURGE: { callbacks: { done: { '{$url}': { post: {} } } } } } } }
webhooks: { made: { post: { operationId: made } } }`,
    { version: '3.2.0' },
  )
  expect(contract.endpoints.map(nameOf)).toEqual(['QUERY /a', 'PURGE /a'])
  expect(contract.events.rules).toMatchObject([
    { type: 'made', when: OPEN, declared: { operationId: 'made' } },
    { type: 'done' },
  ])
})

test('2.0 has its bodies among the parameters', async () => {
  const { contract, endpoint, found } = await loadOpenApi(
    `basePath: /v2/
produces: [application/xml]
paths:
  /a:
    put:
      parameters:
        - { name: a, in: body, required: true, schema: { $ref: '#/definitions/A' } }
        - { name: ids, in: query, type: array, items: { type: integer } }
        - { name: tags, in: query, type: array, collectionFormat: tsv }
      responses: { 200: { schema: { type: string }, examples: { application/xml: <a/> } } }
    post:
      parameters: [{ name: photo, in: formData, type: file, required: true }]
definitions: { A: { type: object } }`,
    { version: '2.0' },
  )
  expect([contract.basePath, found]).toEqual(['/v2', []])
  expect(plain(endpoint('PUT /a').declared)).toMatchObject({
    body: { required: true, content: [{ mediaType: 'application/json', schema: { ref: 'A' } }] },
    parameters: [{ style: 'form', explode: false, schema: { items: { type: 'integer' } } }, { style: 'tabDelimited' }],
    responses: [{ content: [{ mediaType: 'application/xml', examples: [{ value: '<a/>' }] }] }],
  })
  expect(plain(endpoint('POST /a').declared.body.content)).toMatchObject([
    { mediaType: 'multipart/form-data', schema: { required: ['photo'], properties: { photo: { format: 'binary' } } } },
  ])
})

describe('security', () => {
  const schemes = `servers: [{ url: /v1 }]
components:
  securitySchemes:
    key: { type: apiKey, in: header, name: X-Key }
    basic: { type: http, scheme: Basic }
    oidc: { type: openIdConnect }
    implicit: { type: oauth2, flows: { implicit: { scopes: {} } } }
    oauth: { type: oauth2, flows: { password: { tokenUrl: token }, clientCredentials: { tokenUrl: 'https://id.example/v1/token', scopes: { read: Reads. } } } }`

  test('schemes and their scopes', async () => {
    const { authentication } = (await loadOpenApi(schemes)).contract
    expect(authentication.schemes).toMatchObject([
      { kind: 'API key', in: 'header', parameter: 'X-Key' },
      { kind: 'Basic' },
      { kind: 'Bearer' },
      { kind: 'Bearer' },
      { kind: 'OAuth 2 client credentials', tokenPath: '/v1/token', grants: ['client_credentials', 'password'] },
    ])
    expect(authentication.roles).toMatchObject([{ name: 'read', description: 'Reads.' }])
  })

  test.each([
    ['', false, ['key']],
    ['security: []', true, []],
    ['security: [{ basic: [] }, {}]', true, ['basic']],
    ['security: [{ key: [], oauth: [read] }, { basic: [] }]', false, ['key oauth read', 'basic']],
    ['security: [{ key: [], unknown: [] }]', false, []],
    ['security: { basic: [] }', false, ['basic']],
    ['security: [basic]', false, ['basic']],
    ['security: { $ref: "#/security" }', false, ['key']],
    ['security: { $ref: "#/gone" }', false, []],
  ])('%s', async (own, anyone, alternatives) => {
    const { endpoint } = await loadOpenApi(`${schemes}\nsecurity: [{ key: [] }]\npaths: { /a: { get: { ${own} } } }`)
    const { access } = endpoint('GET /a')
    const shown = access.requirements.map((all) =>
      all.flatMap(({ scheme, scopes }) => [scheme.name, ...scopes]).join(' '),
    )
    expect([access.anyone, shown]).toEqual([anyone, alternatives])
  })
})

test.each([
  ['a.yaml', '', /is empty/],
  ['a.yaml', 'overlay: 1.0.0', /is an overlay/],
  ['a.json', '{"swagger": "1.2"}', /OpenAPI 1.2/],
  ['a.json', '[]', /not an OpenAPI document/],
])('%s with %j is refused', async (name, text, message) => {
  await expect(readContract(scratch().file(name, text))).rejects.toThrow(message)
})

test('OpenAPI is known by its text where the name does not tell', async () => {
  const { contract } = await readContract(scratch().file('api.txt', 'openapi: 3.0.0\ninfo: { title: Plain }'))
  expect(contract.title).toBe('Plain')
})
