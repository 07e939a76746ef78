import { readFileSync, writeFileSync } from 'node:fs'
import { Ajv2020 } from 'ajv/dist/2020.js'
import { describe, expect, test } from 'vitest'
import { inProject } from '../../../../test/support/command.js'
import { loadOpenApi, plain } from '../../../../test/support/openapi.js'
import { shapeOf } from '../../../model/contract.js'
import { OPEN } from '../../../model/open.js'
import { loadMarkdown } from '../../markdown/load-markdown.js'
import { SETTINGS as SETTINGS_OF_TABLES } from '../../tables/settings.js'
import { readYaml } from '../../yaml/read-yaml.js'
import { OPERATION, ROOT, SETTINGS } from './form.js'

const ROOMS = readFileSync(new URL('fixtures/rooms.yaml', import.meta.url), 'utf8')

const pets = (root, read = '{ does: read Pet, pathFields: { petId: id } }') => `x-ninefold: ${root}
paths:
  /pets/{petId}:
    get:
      x-ninefold: ${read}
      parameters: [{ name: petId, in: path }]
      responses: { 200: { content: { application/json: { schema: { properties: { data: { items: { $ref: '#/components/schemas/Pet' } } } } } } } }
components:
  schemas:
    Pet:
      required: [id, name]
      properties:
        id: { type: integer }
        name: { type: string, default: Rex }
        pin: { type: string, writeOnly: true }
        seen: { type: string, readOnly: true }
        friend: { $ref: '#/components/schemas/Friend' }
    Friend: { properties: { nick: { type: string } } }`

const withPet = (more = '', schema = 'Pet') =>
  `{ resources: { Pet: { schema: '${schema}', fields: { id: { rules: id, serverSets: sequence() } } } }, ${more} }`

test.each(['Pet', '#/components/schemas/Pet', 'GET /pets/{petId}#/data/0'])(
  'a resource takes its fields from %s',
  async (schema) => {
    const { contract, endpoint, found } = await loadOpenApi(pets(withPet('', schema)))
    expect(found).toEqual([])
    expect(plain(contract.shapes.get('Pet'))).toMatchObject({
      extensible: true,
      fields: {
        id: { schema: { type: 'integer' }, rules: ['id'], serverSets: { text: 'sequence()' } },
        name: { required: true, default: 'Rex' },
        pin: { required: false, rules: ['write-only'] },
        seen: { rules: ['read-only'] },
      },
    })
    expect(plain(endpoint('GET /pets/{petId}'))).toMatchObject({
      does: { kind: 'read', resource: 'Pet' },
      status: 200,
      request: { kind: 'none' },
      response: { kind: 'declared' },
      pathFields: { petId: 'id' },
    })
  },
)

test('a schema is not mistaken for a shape of the same name', async () => {
  const root =
    '{ resources: { Pet: { schema: Pet, fields: { id: { rules: id } } }, Friend: { fields: { age: { type: integer } } } } }'
  const { contract } = await loadOpenApi(pets(root))
  expect(shapeOf(contract, contract.shapes.get('Pet').fields.get('friend').schema)).toBeUndefined()
})

test('an operation’s own limits and errors are narrower than the root’s', async () => {
  const { endpoint, contract, found } = await loadOpenApi(
    pets(
      withPet('limits: { timeOut: 5s }, errors: { conditions: [{ condition: not found, status: 404 }] }'),
      '{ does: read Pet, pathFields: { petId: id }, timeOut: 1s, errors: { conditions: [{ condition: not found, status: 410, body: gone }] } }',
    ),
  )
  expect(found).toEqual([])
  expect(contract.errors.rules).toMatchObject([{ status: 404 }])
  expect(endpoint('GET /pets/{petId}')).toMatchObject({
    limits: { timeOut: { value: 1000 } },
    errors: { rules: [{ status: 410, body: { json: 'gone' } }] },
  })
})

test('parts may be none, and cells open', async () => {
  const { contract, endpoint } = await loadOpenApi(
    pets('{ states: none, limits: not shown }', '{ does: TBD, roles: not shown }'),
  )
  expect([contract.parts.states.state, contract.parts.limits.state]).toEqual(['none', 'open'])
  expect(endpoint('GET /pets/{petId}')).toMatchObject({ does: OPEN, access: OPEN })
})

describe('mistakes are errors', () => {
  test.each([
    [withPet('limits: { body_size: 1 }'), undefined, 'bad-x-ninefold api.yaml:1', 'Did you mean "bodySize"?'],
    [withPet('paging: cursor'), undefined, 'bad-x-ninefold api.yaml:1', 'It belongs in "endpoints", in x-ninefold.'],
    [withPet('errors: { errorMediaType: text/plain }'), undefined, 'bad-x-ninefold api.yaml:1', 'Add "errorBody".'],
    [withPet('events: soon'), undefined, 'bad-x-ninefold api.yaml:1', 'Write "none", "not shown", or its rules.'],
    [withPet('', 'Pte'), undefined, 'unknown-schema api.yaml:1', 'Did you mean "Pet"?'],
    [withPet(), '{ dose: read Pet }', 'bad-x-ninefold api.yaml:5', 'Did you mean "does"?'],
    [withPet(), '{ roles: a, b }', 'bad-x-ninefold api.yaml:5', expect.stringContaining('comma')],
    [withPet(), '{ does: read Pet, pathFields: { petid: id } }', 'bad-x-ninefold api.yaml:5', 'Did you mean "petId"?'],
    [withPet(), 'read Pet', 'bad-x-ninefold api.yaml:5', expect.stringContaining('does')],
    [withPet(), '{ does: read Pat }', 'unknown-shape api.yaml:5', 'Did you mean "Pet"?'],
  ])('%s %s', async (root, operation, first, hint) => {
    const { found, diagnostics } = await loadOpenApi(pets(root, operation))
    expect([found[0], diagnostics[0].hint]).toEqual([first, hint])
  })

  test.each([
    'x-nine-fold: {}',
    'paths: { /a: { x-ninefold: {} } }',
    'components: { schemas: { A: { x-ninefold: {} } } }',
  ])('%s', async (text) => {
    expect((await loadOpenApi(text)).found).toEqual(['bad-x-ninefold api.yaml:1'])
  })
})

test('both forms of one contract give the same model', async () => {
  const markdown = loadMarkdown(readFileSync(inProject('examples/rooms/contract.md'), 'utf8'), 'rooms.md').contract
  const { contract, found } = await loadOpenApi(ROOMS)
  const rules = ({ shapes, machines, endpoints, authentication, events, errors, limits, versioning }) =>
    plain({
      shapes,
      machines,
      authentication,
      events,
      errors,
      limits,
      versioning,
      endpoints: endpoints.map((endpoint) => ({ ...endpoint, declared: undefined })),
    })
  expect(found).toEqual([])
  expect(rules(contract)).toEqual(rules(markdown))
})

describe('the schema for editors', () => {
  test('has every setting of the tables', () => {
    const bare = (settings) =>
      Object.values(settings)
        .flatMap(Object.keys)
        .map((name) => name.toLowerCase().replace(/\W/g, ''))
    // The base path is in `servers`.
    expect([...bare(SETTINGS), 'basepath'].sort()).toEqual(bare(SETTINGS_OF_TABLES).sort())
  })

  test('takes a whole contract, and refuses a slip', () => {
    const schema = JSON.parse(readFileSync(inProject('schemas/x-ninefold.json'), 'utf8'))
    const accepts = new Ajv2020({ strict: false }).compile(schema)
    expect(accepts(readYaml(ROOMS, 'rooms.yaml').value)).toBe(true)
    expect(accepts(readYaml(ROOMS.replace('does:', 'dose:'), 'rooms.yaml').value)).toBe(false)
  })

  test('is the form that the reader checks', () => {
    const extension = (schema) => ({ properties: { 'x-ninefold': schema } })
    const [root, operation] = [{ $ref: '#/$defs/root' }, { $ref: '#/$defs/operation' }]
    const paths = { additionalProperties: { additionalProperties: extension(operation) } }
    const orReference = (form) => ({ anyOf: [form, { type: 'object', required: ['$ref'] }] })
    const schema = {
      $schema: 'https://json-schema.org/draft/2020-12/schema',
      title: 'x-ninefold',
      description: 'The x-ninefold keys of an OpenAPI document or an overlay. All else is left unchecked.',
      properties: {
        'x-ninefold': root,
        paths,
        actions: {
          items: { properties: { update: { properties: { 'x-ninefold': { anyOf: [root, operation] }, paths } } } },
        },
      },
      $defs: { root: orReference(ROOT), operation: orReference(OPERATION) },
    }
    const file = inProject('schemas/x-ninefold.json')
    if (process.env.WRITE_SCHEMA) writeFileSync(file, JSON.stringify(schema))
    expect(JSON.parse(readFileSync(file, 'utf8')), 'Run this test with WRITE_SCHEMA=1, then format the file.').toEqual(
      schema,
    )
  })
})
