import { describe, expect, test } from 'vitest'
import { run } from '../support/command.js'
import { integer, list, mocked, object, plainOpenApi, ref, string } from '../support/plain-openapi.js'

const statusesOf = async (api, ...requests) => {
  const statuses = []
  for (const request of requests) statuses.push((await api(request)).status)
  return statuses
}

describe('a forge', () => {
  const schemas = {
    Org: object({ id: integer, name: string, username: string }),
    Repo: object({ id: integer, name: string, full_name: string, url: string, owner: object({ login: string }) }),
    Issue: object({ id: integer, number: integer, title: string }),
  }
  const [newRepo, index] = [object({ 'name!': string }), { index: integer }]
  const operations = {
    'POST /orgs': { body: object({ 'username!': string }), reply: ref('Org') },
    'GET /orgs/{org}': { reply: ref('Org') },
    'DELETE /orgs/{org}': {},
    'POST /orgs/{org}/repos': { body: newRepo, reply: ref('Repo') },
    'GET /orgs/{org}/repos': { reply: list(ref('Repo')) },
    'POST /user/repos': { body: newRepo, reply: ref('Repo') },
    'GET /repos/{owner}/{repo}': { reply: ref('Repo') },
    'PATCH /repos/{owner}/{repo}': { body: object({ name: string }), reply: ref('Repo') },
    'DELETE /repos/{owner}/{repo}': {},
    'GET /repositories/{id}': { reply: ref('Repo'), path: { id: integer } },
    'GET /repos/{owner}/{repo}/size': { reply: object({ bytes: integer }) },
    'POST /repos/{owner}/{repo}/issues': { body: object({ title: string }), reply: ref('Issue') },
    'GET /repos/{owner}/{repo}/issues': { reply: list(ref('Issue')) },
    'GET /repos/{owner}/{repo}/issues/{index}': { reply: ref('Issue'), path: index },
  }
  async function forge(root, options) {
    const api = await mocked(operations, schemas, root, options)
    await api('POST /orgs', { username: 'acme' })
    for (const name of ['a', 'b']) {
      await api('POST /orgs/acme/repos', { name })
      await api(`POST /repos/acme/${name}/issues`, { title: `In ${name}` })
    }
    return api
  }

  test('finds a record by its name, and one below it by its number there', async () => {
    const api = await forge()
    expect((await api('GET /orgs/acme')).body).toEqual({ id: 1, name: 'acme', username: 'acme' })
    expect((await api('GET /repos/acme/b/issues/1')).body).toEqual({ id: 2, number: 1, title: 'In b' })
  })

  test('has one resource under several paths, which shows its own address', async () => {
    const api = await forge()
    const { body } = await api('POST /user/repos', { name: 'a' })
    const url = `${api.service.url}/repos/me/a`
    expect(body).toEqual({ id: 3, name: 'a', full_name: 'me/a', owner: { login: 'me' }, url })
    for (const path of [url, '/repositories/3']) expect((await api(`GET ${path}`)).body).toEqual(body)
    expect((await api('POST /orgs/acme/repos', { name: 'a' })).status).toBe(409)
  })

  test('deletes children with their parent, which is then not found until it is made again', async () => {
    const api = await forge()
    await api('DELETE /orgs/acme')
    const paths = ['/orgs/acme/repos', '/repos/acme/a', '/repos/acme/a/issues', '/repos/acme/a/size']
    expect(await statusesOf(api, ...paths.map((path) => `GET ${path}`))).toEqual([404, 404, 404, 404])
    await api('POST /orgs', { username: 'acme' })
    await api('POST /orgs/acme/repos', { name: 'a' })
    expect((await api('GET /repos/acme/a/issues')).body).toEqual([])
  })

  test('takes children along when their parent is renamed', async () => {
    const api = await forge()
    await api('PATCH /repos/acme/a', { name: 'c' })
    expect((await api('GET /repos/acme/c/issues/1')).body.title).toBe('In a')
  })

  test.each([
    ['need not exist', 200],
    ['must exist if the contract says so', 404, { 'x-ninefold': { endpoints: { parents: 'must exist' } } }],
    ['must exist with strictParents', 404, {}, { strictParents: true }],
  ])('a parent that was never seen %s', async (_, status, root = {}, options = {}) => {
    const api = await forge(root, options)
    expect(await statusesOf(api, 'GET /repos/acme/z/issues', 'GET /repos/acme/a/issues')).toEqual([status, 200])
  })
})

describe('an id', () => {
  const Lamp = object({ id: integer, name: string })
  const [body, reply] = [ref('Lamp'), ref('Lamp')]

  test.each([
    ['POST /Lamps', 'GET /Lamps({id})', {}, 'GET /Lamps(1)'],
    ['POST /lamp', 'GET /lamp', { 'id!': integer }, 'GET /lamp?id=1'],
    ['POST /lamp/create', 'GET /lamp/get', { 'lampId!': string }, 'GET /lamp/get?lampId=1'],
    ['POST /createLamp', 'GET /getLampById', { 'id!': integer }, 'GET /getLampById?id=1'],
  ])('from %s is found at %s', async (create, read, query, request) => {
    const api = await mocked({ [create]: { body, reply }, [read]: { reply, query, path: { id: integer } } }, { Lamp })
    await api(create, { name: 'Desk' })
    expect((await api(request)).body).toEqual({ id: 1, name: 'Desk' })
    expect((await api(request.replace('1', '2'))).status).toBe(404)
  })

  test('of 0 is none', async () => {
    const api = await mocked({ 'POST /lamps': { body, reply }, 'GET /lamps/{id}': { reply } }, { Lamp })
    await api('POST /lamps', { id: 0 })
    expect((await api('POST /lamps', { id: 0 })).body.id).toBe(2)
  })

  test('that is a name stays through a PUT without it', async () => {
    const Zone = object({ name: string, ttl: integer })
    const write = { body: ref('Zone'), reply: ref('Zone') }
    const api = await mocked(
      { 'POST /zones': write, 'GET /zones/{name}': { reply: ref('Zone') }, 'PUT /zones/{name}': write },
      { Zone },
    )
    await api('POST /zones', { name: 'a', ttl: 1 })
    await api('PUT /zones/a', { ttl: 2 })
    expect((await api('GET /zones/a')).body).toEqual({ name: 'a', ttl: 2 })
  })

  test('may be a whole path', async () => {
    const [Shelf, Book] = [object({ name: string }), object({ name: string, title: string })]
    const named = (name, pattern) => ({ [name]: { type: 'string', pattern } })
    const parent = named('parent', 'shelves/[^/]+')
    const api = await mocked(
      {
        'POST /v1/shelves': { body: ref('Shelf'), reply: ref('Shelf'), query: { shelfId: string } },
        'GET /v1/{name}': { reply: ref('Shelf'), path: named('name', 'shelves/[^/]+') },
        'POST /v1/{parent}/books': { body: ref('Book'), reply: ref('Book'), path: parent },
        'GET /v1/{parent}/books': { reply: object({ books: list(ref('Book')) }), path: parent },
        'GET /v1/{name_1}': { reply: ref('Book'), path: named('name_1', 'shelves/[^/]+/books/[^/]+') },
      },
      { Shelf, Book },
    )
    await api('POST /v1/shelves?shelfId=top', {})
    const { body: book } = await api('POST /v1/shelves/top/books', { title: 'Dune' })
    expect(book.name).toMatch(/^shelves\/top\/books\/\w+$/)
    expect((await api('GET /v1/shelves/top')).body).toEqual({ name: 'shelves/top' })
    expect((await api(`GET /v1/${book.name}`)).body).toEqual(book)
    expect((await api('GET /v1/shelves/top/books')).body).toEqual({ books: [book] })
  })
})

test.each(['{path}', '{key+}', '{*key}'])(
  'bytes that are put at /files/%s are served from there',
  async (parameter) => {
    const content = { 'application/octet-stream': { schema: { type: 'string', format: 'binary' } } }
    const { service } = await mocked({
      [`PUT /files/${parameter}`]: { requestBody: { content } },
      [`GET /files/${parameter}`]: { responses: { 200: { description: '', content } }, status: 200 },
    })
    const [url, body] = [`${service.url}/files/a/b/c.bin`, Buffer.from([0, 255, 128, 10])]
    await fetch(url, { method: 'PUT', body, headers: { 'content-type': 'application/octet-stream' } })
    expect(Buffer.from(await (await fetch(url)).arrayBuffer())).toEqual(body)
    expect((await fetch(`${service.url}/files/a/b`)).status).toBe(404)
  },
)

test('a file in a form is served below its record, and is not in it', async () => {
  const binary = { type: 'string', format: 'binary' }
  const File = object({ id: integer, purpose: string })
  const { service } = await mocked(
    {
      'POST /files': {
        requestBody: { content: { 'multipart/form-data': { schema: object({ file: binary, purpose: string }) } } },
        reply: ref('File'),
      },
      'GET /files/{id}': { reply: ref('File') },
      'GET /files/{id}/content': {
        status: 200,
        responses: { 200: { description: '', content: { 'image/png': { schema: binary } } } },
      },
    },
    { File },
  )
  const [body, bytes] = [new FormData(), Buffer.from([137, 80, 78, 71])]
  body.set('file', new Blob([bytes]), 'a.png')
  body.set('purpose', 'logo')
  expect(await (await fetch(`${service.url}/files`, { method: 'POST', body })).json()).toEqual({
    id: 1,
    purpose: 'logo',
  })
  expect(Buffer.from(await (await fetch(`${service.url}/files/1/content`)).arrayBuffer())).toEqual(bytes)
})

test('draft warns of a read whose records nothing creates', async () => {
  const file = plainOpenApi({ 'GET /lamps/{id}': { reply: object({ id: integer }) } })
  const { stdout, stderr } = await run(['draft', file])
  expect(stdout).toMatch(/Warning: nothing creates .*\n# +GET \/lamps\/\{id\}/)
  expect(stderr).toContain('Nothing creates the records of 1 read')
})
