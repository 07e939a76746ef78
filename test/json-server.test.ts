import { readFileSync, writeFileSync } from 'node:fs'
import { describe, expect, test, vi } from 'vitest'
import { run, scratch } from './support/command.js'
import { mocked, served } from './support/service.js'

const BLOG = {
  posts: [
    { id: 1, title: 'Rain, again', views: 100, author: { name: 'Ada', town: 'Leeds' }, tags: ['weather'], live: true },
    { id: 2, title: 'Sun', views: 20, author: { name: 'Bo', town: 'York' }, tags: ['weather', 'joy'], live: false },
    { id: 7, title: 'Brains', views: 100, author: { name: 'Cy', town: 'Hull' }, note: null },
  ],
  comments: [
    { id: 1, text: 'Wet', postId: 1 },
    { id: 2, text: 'Very', postId: '1' },
    { id: 3, text: 'Dry', postId: 2 },
    { id: 4, text: 'Lost', postId: 99 },
  ],
  likes: [{ id: 1, commentId: 1 }],
  profile: { name: 'Ada', id: 'me' },
}

const RELEASE_1 = {
  $schema: './node_modules/json-server/schema.json',
  posts: ['a', 'b', 'c'].map((id) => ({ id, title: id })),
  comments: [
    { id: '1', postId: 'a' },
    { id: '2', postId: 'b' },
  ],
}

const fileOf = (data) => scratch().file('db.json', typeof data === 'string' ? data : JSON.stringify(data, null, 2))
const mockOf = (data, options?) => mocked(fileOf(data), options)
const idsOf = ({ json }) => json.map(({ id }) => id)

describe('records', () => {
  test('are served as the file has them, and the file is never written', async () => {
    const file = fileOf(BLOG)
    const before = readFileSync(file, 'utf8')
    const api = await mocked(file)
    for (const [key, value] of Object.entries(BLOG)) expect((await api(`GET /${key}`)).json).toEqual(value)
    expect((await api('GET /posts/2')).json).toEqual(BLOG.posts[1])
    expect(await api('GET /posts/3')).toMatchObject({ status: 404, json: { error: 'There is no Post with this id.' } })
    await api('DELETE /posts/1')
    await api.reset()
    expect((await api('GET /posts')).json).toEqual(BLOG.posts)
    expect((await api('GET /profile')).json).toEqual(BLOG.profile)
    expect(readFileSync(file, 'utf8')).toBe(before)
  })

  test('take any member of any type, and the next id unless they bring one', async () => {
    const api = await mockOf(BLOG)
    const created = await api('POST /posts', { views: 'many', mood: { deep: [null] } })
    expect(created).toMatchObject({ status: 201, headers: { location: '/posts/8' } })
    expect(created.json).toEqual({ id: 8, views: 'many', mood: { deep: [null] } })
    expect((await api('POST /posts', { id: 50 })).json.id).toBe(50)
    expect((await api('POST /posts', { id: null })).json.id).toBe(51)
    expect((await api('POST /posts', { id: 'x9000' })).json.id).toBe('x9000')
    expect((await api('GET /posts/x9000')).status).toBe(200)
    expect((await api('POST /posts', undefined, { form: { title: 'Form' } })).json).toEqual({ id: 52, title: 'Form' })
    expect((await api('POST /posts', { id: '50' })).status).toBe(409)
    expect((await api('POST /posts', { id: {} })).status).toBe(400)
    expect((await api('POST /posts', [{}])).status).toBe(400)
  })

  test('PUT replaces, and PATCH sets whole members, also to null; neither changes the id', async () => {
    const api = await mockOf(BLOG)
    const patch = { author: { name: 'Di' }, title: null, extra: null }
    expect((await api('PATCH /posts/1', { ...patch, id: 5 })).json).toEqual({ ...BLOG.posts[0], ...patch })
    expect((await api('PUT /posts/1', { id: 5, only: 1 })).json).toEqual({ id: 1, only: 1 })
    expect((await api('PUT /posts/5', {})).status).toBe(404)
  })

  test('a single object has the singular routes', async () => {
    const api = await mockOf(BLOG)
    expect((await api('PATCH /profile', { age: 36 })).json).toEqual({ ...BLOG.profile, age: 36 })
    expect((await api('PUT /profile', { name: 'Bo' })).json).toEqual({ name: 'Bo' })
    expect(await api('POST /profile', { id: 2 })).toMatchObject({ status: 201 })
    expect((await api('GET /profile')).json).toEqual({ id: 2 })
    expect((await api('DELETE /profile')).status).toBe(405)
  })

  test('a record with no id gets a free one', async () => {
    expect(idsOf(await (await mockOf({ notes: [{}, { id: 1 }] }))('GET /notes'))).toEqual([2, 1])
  })

  test('an empty collection takes records, filters them, and belongs to the others', async () => {
    const api = await mockOf({ users: [], todos: [] })
    expect((await api('GET /users')).json).toEqual([])
    for (const email of ['a@example.com', 'b@example.com']) await api('POST /users', { email })
    expect(idsOf(await api('GET /users?email=b@example.com'))).toEqual([2])
    expect((await api('POST /users/2/todos', {})).json).toEqual({ id: 1, userId: 2 })
    expect((await api('GET /users/2?_embed=todos')).json.todos).toEqual([{ id: 1, userId: 2 }])
  })

  test('any key is a path, and a list of plain values is served as it is', async () => {
    const data = {
      'blog-posts': [{ id: 1, 'a.b': 2 }],
      'blog-post': { a: 1 },
      BlogPost: [{ id: 3 }],
      'mes cafés': [{ id: 4 }],
      商品: [{ id: 5 }],
      '2fa': {},
      strings: [{ id: 6 }],
      colours: ['red', 'green'],
    }
    const api = await mockOf(data)
    for (const [key, value] of Object.entries(data)) expect((await api(`GET /${encodeURI(key)}`)).json).toEqual(value)
    expect(idsOf(await api('GET /blog-posts?a.b=2'))).toEqual([1])
  })

  test('an edit of the file is loaded', async () => {
    const file = fileOf(BLOG)
    const api = await mocked(file, { watch: true })
    writeFileSync(file, JSON.stringify({ posts: [{ id: 'z' }], tags: [{ id: 1 }] }))
    await vi.waitFor(async () => expect((await api('GET /tags')).json).toEqual([{ id: 1 }]), { timeout: 10_000 })
    await api.reset()
    expect((await api('GET /posts')).json).toEqual([{ id: 'z' }])
  })
})

describe('lists', () => {
  test('are filtered, sorted and cut', async () => {
    const api = await mockOf(BLOG)
    const expected = {
      'title=Rain,%20again': [1],
      'id=1&id=7': [1, 7],
      'views=100&live=true': [1],
      'author.town=York': [2],
      'tags=joy': [2],
      'tags.0=weather': [1, 2],
      'views_gte=20&views_lt=100': [2],
      'views_gt=20': [1, 7],
      'views:lte=99.5': [2],
      'title_gte=S': [2],
      'id_ne=1&id_ne=2': [7],
      'title_like=RAIN': [1, 7],
      'title_like=^rain|n$': [1, 2],
      'title:startsWith=s': [2],
      'id:in=2,7': [2, 7],
      'q=hull': [7],
      'q=JOY': [2],
      'q=&title_like=': [1, 2, 7],
      '_=1712&nobody=has': [1, 2, 7],
      'nobody_gte=1': [],
      '_sort=views': [2, 1, 7],
      '_sort=author.town&_order=desc': [2, 1, 7],
      '_sort=views,title&_order=desc,asc': [7, 1, 2],
      '_sort=-views,-id': [7, 1, 2],
      '_sort=live': [2, 1, 7],
      '_sort=nothing': [1, 2, 7],
      '_limit=2': [1, 2],
      '_start=1&_limit=1': [2],
      '_start=1&_end=3': [2, 7],
      '_start=2&_end=2': [],
      '_page=2&_limit=2': [7],
      '_page=1&views=100&_sort=id&_order=DESC': [7, 1],
    }
    for (const [query, ids] of Object.entries(expected))
      expect(idsOf(await api(`GET /posts?${query}`)), query).toEqual(ids)
  })

  test('a bad parameter is named', async () => {
    const api = await mockOf(BLOG)
    for (const [query, name] of [
      ['title_like=(', 'title_like'],
      ['_page=x', '_page'],
    ])
      expect(await api(`GET /posts?${query}`)).toMatchObject({
        status: 400,
        json: { error: expect.stringContaining(name) },
      })
  })

  test('a page has ten records, the total and its links', async () => {
    const api = await mockOf({ items: Array.from({ length: 25 }, (_, index) => ({ id: index + 1 })) })
    expect((await api('GET /items')).json).toHaveLength(25)
    expect((await api('GET /items?id_gt=5&_end=2')).headers['x-total-count']).toBe('20')
    const { json, headers } = await api('GET /items?_page=2')
    expect([json.length, json[0].id, headers['x-total-count']]).toEqual([10, 11, '25'])
    for (const [relation, page] of Object.entries({ first: 1, prev: 1, next: 3, last: 3 }))
      expect(headers.link).toContain(`<${api.url}/items?_page=${page}>; rel="${relation}"`)
  })

  test('`_per_page` wraps the page', async () => {
    const { json } = await (await mockOf(BLOG))('GET /posts?_page=2&_per_page=2')
    expect(json).toEqual({ first: 1, prev: 1, next: null, last: 2, pages: 2, items: 3, data: [BLOG.posts[2]] })
  })
})

describe('relations', () => {
  test('are embedded, expanded and nested, whether an id is a number or text', async () => {
    const api = await mockOf(BLOG)
    expect((await api('GET /posts/1?_embed=comments')).json.comments).toEqual(BLOG.comments.slice(0, 2))
    expect((await api('GET /posts?_embed=comments')).json.map(({ comments }) => comments.length)).toEqual([2, 1, 0])
    expect((await api('GET /comments/2?_expand=post')).json.post).toEqual(BLOG.posts[0])
    expect((await api('GET /comments/1?_embed=post&_embed=likes')).json).toMatchObject({ post: { id: 1 }, likes: [{}] })
    expect((await api('GET /comments/4?_expand=post')).json).toEqual(BLOG.comments[3])
    expect(idsOf(await api('GET /posts/1/comments?_sort=-id&_page=1'))).toEqual([2, 1])
    expect((await api('POST /posts/7/comments', { text: 'Hm' })).json).toEqual({ id: 5, text: 'Hm', postId: 7 })
  })

  test('a delete takes its dependents with it, as in 0.17', async () => {
    const api = await mockOf(BLOG)
    const { status, json } = await api('DELETE /posts/1')
    expect([status, json]).toEqual([200, {}])
    expect(idsOf(await api('GET /comments'))).toEqual([3, 4])
    expect((await api('GET /likes')).json).toEqual([])
  })
})

describe('a file whose ids are all text', () => {
  test('gets text ids, and wrapped pages unless `_limit` is given', async () => {
    const api = await mockOf(RELEASE_1)
    expect((await api('GET /posts?_page=1')).json).toMatchObject({ prev: null, items: 3, data: RELEASE_1.posts })
    expect(idsOf(await api('GET /posts?_page=1&_limit=2'))).toEqual(['a', 'b'])
    expect((await api('POST /comments', {})).json.id).toMatch(/^\w{8}$/)
    expect((await api('GET /$schema')).status).toBe(404)
  })

  test('a delete clears what refers to the record, or deletes what `_dependent` names', async () => {
    const api = await mockOf(RELEASE_1)
    expect((await api('DELETE /posts/a')).json).toEqual(RELEASE_1.posts[0])
    await api('DELETE /posts/b?_dependent=comments')
    expect((await api('GET /comments')).json).toEqual([{ id: '1', postId: null }])
  })
})

describe('the contract', () => {
  test('has no warning', async () => {
    const { status, stdout } = await run(['check', fileOf(BLOG), '--json'])
    expect([status, JSON.parse(stdout).diagnostics]).toEqual([0, []])
  })

  test.each([[['draft']], [['export', '--to', 'openapi']]])('from %j serves the file as data', async (command) => {
    const data = fileOf(BLOG)
    const api = await served(scratch().file('api.yaml', (await run([...command, data])).stdout), { data })
    expect(idsOf(await api('GET /posts?views_gte=50&_sort=-id&_start=0&_end=1'))).toEqual([7])
    expect((await api('GET /posts?_page=1&_per_page=1')).json.pages).toBe(3)
    expect((await api('GET /profile')).json).toEqual(BLOG.profile)
    expect((await api('POST /posts', { id: 9, free: 1 })).json).toEqual({ id: 9, free: 1 })
    await api('DELETE /posts/1')
    expect(idsOf(await api('GET /comments'))).toEqual([3, 4])
  })

  test('is never written over the file, and neither `serve` nor `verify` takes the file', async () => {
    const file = fileOf(BLOG)
    expect((await run(['draft', file, '-o', file])).stderr).toContain('would be overwritten')
    expect((await run(['export', file, '--to', 'openapi', '-o', file])).stderr).toContain('would be overwritten')
    const { url } = await mocked(file)
    expect((await run(['verify', file, '--base-url', url])).stderr).toContain('states no rule to verify')
    await expect(served(file)).rejects.toThrow('is a json-server file')
  })
})

test.each([
  ['schemaless: true', 'generated: true\n      schemaless: true', /cannot be both schemaless and generated/],
  ['schemaless: true', 'extensible: true', /lists no schemaless resource/],
  ['title: {examples', 'title: {writeOnly: true, examples', /has a hidden value/],
  ["{field: '*', meaning: matches}", '{field: title, meaning: matches}', /works only on any member/],
  ["{field: '*', meaning: matches}", "{field: '*', meaning: has}", /cannot work on any member/],
  ['onDelete: cascade', 'onDelete: keep', /"onDelete" cannot have this value/],
])('a draft with %j changed to %j is refused', async (before, after, message) => {
  const { stdout } = await run(['draft', fileOf(BLOG)])
  await expect(mocked(scratch().file('api.yaml', stdout.replace(before, after)))).rejects.toThrow(message)
})

test.each([
  ['{}', /has no collection/],
  ['{"posts": [],\n"port": 3000}', /db.json:2:\d+: "port" is neither a list nor an object/],
  ['{"posts": [{}, 2]}', /Item 2 of "posts" is not a record/],
  ['{"posts": [{"id": 1}, {"id": "1"}]}', /Item 2 of "posts" has the id 1, as item 1 has/],
  ['{"posts": [{"id": null}]}', /Item 1 of "posts" has no usable id/],
  ['{"api/posts": []}', /"api\/posts" cannot be the path/],
  ['{"posts": [{"id": 1},]}', /db.json:1:/],
  ['{"info": {"title": "A"}, "paths": {"/a": {}}}', /it has no "openapi" or "swagger" key\.$/],
])('%s is refused', async (text, message) => {
  await expect(mockOf(text)).rejects.toThrow(message)
})

describe('as the data of another contract', () => {
  const fields = 'Field | Type | Server sets | Rules\nid | integer | `sequence()` | id\nname | string | |'
  const contract = {
    resources: { Article: fields, Person: fields, Profile: fields },
    endpoints: `Method | Path | Does | Status | Response
      GET | /posts | list Article | 200 | Article
      GET | /people/{id} | read Person | 200 | Person`,
  }

  test('a key is a path, a noun or a name, and one object is one record', async () => {
    const data = { $schema: 'x', posts: [{ name: 'A' }], Article: [{ name: 'B' }], people: [], profile: { name: 'C' } }
    expect(await (await mocked(contract, { data: fileOf(data) })).data()).toEqual({
      Article: [
        { id: 1, name: 'A' },
        { id: 2, name: 'B' },
      ],
      Person: [],
      Profile: [{ id: 1, name: 'C' }],
    })
  })

  test.each([
    [{ psots: [] }, /psots is not a resource of this contract. Did you mean "posts"/],
    [{ posts: [{ name: 1 }] }, /db.json:4:\d+: posts\[0\].name must be a string/],
    [{ profile: { name: 1 } }, /profile.name must be a string/],
  ])('%j is refused', async (data, message) => {
    await expect(mocked(contract, { data: fileOf(data) })).rejects.toThrow(message)
  })
})
