import { once } from 'node:events'
import { createServer } from 'node:http'
import { basename } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { loadOpenApi, plain } from '../../../test/support/openapi.js'

const posting = (reference) =>
  `paths: { /a: { post: { requestBody: { content: { application/json: { schema: { $ref: '${reference}' } } } } } } }`
const bodyOf = ({ endpoint }) => endpoint('POST /a').declared.body.content[0].schema

test('references may stand anywhere, and each is relative to its own file', async () => {
  const loaded = await loadOpenApi(
    'paths: { $ref: parts/paths.yaml }\ncomponents: { schemas: { Pet: { $ref: parts/my pet.json } } }',
    {
      files: {
        'parts/paths.yaml': '/a: { post: { $ref: deep/post.yaml } }',
        'parts/deep/post.yaml':
          'description: { $ref: about.md }\nrequestBody: { content: { $ref: "#/x-content" } }\nx-content: { application/json: { schema: { $ref: ../my%20pet.json } } }',
        'parts/deep/about.md': '# Adds: a pet',
        'parts/my pet.json': '{"properties": {"mother": {"$ref": "#"}}}',
      },
    },
  )
  const { ref } = bodyOf(loaded)
  expect(loaded.found).toEqual([])
  expect(loaded.endpoint('POST /a').description).toBe('# Adds: a pet')
  expect(ref.name).toBe('Pet')
  expect(ref.schema.properties.get('mother').ref).toBe(ref)
  expect([...loaded.sources.keys()].map((file) => basename(file)).sort()).toEqual([
    'about.md',
    'api.yaml',
    'my pet.json',
    'paths.yaml',
    'post.yaml',
  ])
})

test('a broken reference costs only what it stands for', async () => {
  const loaded = await loadOpenApi(
    `paths:
  /a:
    post:
      requestBody: { content: { application/json: { schema: { $ref: '#/components/schemas/Pett' } } } }
    get: { $ref: gone.yaml }
    put: { $ref: bad.yaml }
components: { schemas: { Pet: {} } }`,
    { files: { 'bad.yaml': 'a: [' } },
  )
  expect(loaded.found).toEqual([
    'broken-reference api.yaml:4',
    'broken-reference api.yaml:5',
    'broken-reference api.yaml:6',
  ])
  expect(loaded.diagnostics[0].hint).toBe('Did you mean "Pet"?')
  expect(loaded.contract.endpoints).toHaveLength(1)
  expect(plain(bodyOf(loaded))).toEqual({})
})

test.each(['#/components/schemas/B', '#/components/schemas/A/properties/x'])(
  'a circle through %s ends',
  async (target) => {
    const loaded = await loadOpenApi(`${posting('#/components/schemas/A')}
components: { schemas: { A: { $ref: '${target}' }, B: { $ref: '#/components/schemas/A' } } }`)
    expect(loaded.found[0]).toBe('broken-reference api.yaml:1')
    expect(plain(bodyOf(loaded))).toEqual({})
  },
)

test('$id, anchors and $self name what is already here', async () => {
  const loaded = await loadOpenApi(
    `${posting('tree')}
$self: https://api.example/main
components:
  schemas:
    Tree:
      $id: tree
      $dynamicAnchor: node
      properties:
        leaf: { $ref: '#/$defs/leaf' }
        named: { $ref: '#green' }
        child: { $dynamicRef: '#node' }
        plain: { $ref: 'main#/components/schemas/Plain' }
        file: { $ref: file.yaml }
      $defs: { leaf: { $anchor: green, type: string } }
    Plain: {}`,
    { version: '3.2.0', files: { 'file.yaml': 'type: integer' } },
  )
  expect(loaded.found).toEqual([])
  expect(plain(bodyOf(loaded).ref.schema.properties)).toEqual({
    leaf: { ref: 'leaf' },
    named: { ref: 'leaf' },
    child: { ref: 'Tree' },
    plain: { ref: 'Plain' },
    file: { ref: 'file' },
  })
})

describe('remote references', () => {
  async function serving(files) {
    const asked = []
    const server = createServer((request, reply) => {
      asked.push(request.url)
      reply.writeHead(files[request.url] ? 200 : 404).end(files[request.url])
    })
    await once(server.listen(0, '127.0.0.1'), 'listening')
    onTestFinished(() => server.close().closeAllConnections())
    return { asked, url: `http://127.0.0.1:${server.address().port}` }
  }

  test('are not fetched unless asked for', async () => {
    const { asked, url } = await serving({ '/pet.yaml': 'type: object' })
    expect((await loadOpenApi(posting(`${url}/pet.yaml`))).found).toEqual(['remote-reference api.yaml:1'])
    expect(asked).toEqual([])
  })

  test('are fetched once each, and may not lead to a file on this machine', async () => {
    const { asked, url } = await serving({
      '/s/pet.yaml': `properties:\n  a: { $ref: tag.yaml }\n  b: { $ref: tag.yaml }\n  c: { $ref: gone.yaml }\n  d: { $ref: '${import.meta.url}' }`,
      '/s/tag.yaml': 'type: string',
    })
    const loaded = await loadOpenApi(posting(`${url}/s/pet.yaml`), { fetchRefs: true })
    expect(bodyOf(loaded).ref.schema.properties.get('a').ref.schema.type).toBe('string')
    expect(asked.sort()).toEqual(['/s/gone.yaml', '/s/pet.yaml', '/s/tag.yaml'])
    expect(loaded.diagnostics.map(({ message }) => message)).toEqual([
      expect.stringContaining('404'),
      expect.stringContaining('may not refer'),
    ])
  })
})
