import { gzipSync } from 'node:zlib'
import { describe, expect, test } from 'vitest'
import { run } from './support/command.js'
import { integer, OpenService, object, text, unreachedIn } from './support/open-service.js'
import { fileOf, findingsIn } from './support/verify.js'

const has = (table, id) => table.some((record) => String(record.id) === String(id))

describe('an operation is reached', () => {
  test('after those that make its parents and what it refers to', async () => {
    const service = new OpenService()
    const { tables } = service
    service
      .collection('/projects/{project_id}/tasks/{id}', {
        body: object({ name: text, label: object({ id: integer }), owner_id: integer }),
        refuse: (body, path) =>
          !(
            has(tables.projects, path.project_id) &&
            has(tables.labels, body.label?.id) &&
            has(tables.owners, body.owner_id)
          ) && [404, {}],
      })
      .collection('/projects/{project_id}')
      .collection('/labels/{id}')
      .collection('/owners/{id}')
    const report = await service.verified()
    expect([unreachedIn(report), report.reached, report.left]).toEqual([[], 20, []])
  })

  test('below a listed parent that cannot be made', async () => {
    const service = new OpenService()
      .collection('/servers/{server}', { key: 'name', records: [{ id: 1, name: 'local' }], only: 'list read' })
      .collection('/servers/{server}/zones/{id}', { refuse: (_, path) => path.server !== 'local' && [404, {}] })
    expect(unreachedIn(await service.verified())).toEqual([])
  })

  const region = (parameter) =>
    new OpenService().on(
      'GET /regions/{region}',
      { parameters: [{ name: 'region', in: 'path', required: true, schema: text, ...parameter }] },
      ({ path }) => [path.region === 'xq-7' ? 200 : 404],
    )

  test.each([
    [{ example: 'xq-7' }],
    [{ 'x-example': 'xq-7' }],
    [{ schema: { type: 'string', default: 'xq-7' } }],
    [{ description: 'The region, such as `xq-7`.' }],
    [{}, { region: 'xq-7' }],
  ])('with the value in %j, or in --param', async (parameter, params = {}) => {
    expect((await region(parameter).verified({ params })).reached).toBe(1)
  })

  test('along a link that an overlay adds', async () => {
    const service = region({}).on('GET /home', {}, () => [200, { where: { in: 'xq-7' } }])
    const link = { operationRef: '#/paths/~1regions~1{region}/get', parameters: { region: '$response.body#/where/in' } }
    const actions = [{ target: "$.paths['/home'].get.responses['200']", update: { links: { region: link } } }]
    const overlay = { overlay: '1.0.0', info: { title: 'Links', version: '1' }, actions }
    expect(unreachedIn(await service.verified())).toEqual(['GET /regions/{region}'])
    expect(unreachedIn(await service.verified({ overlays: [fileOf(JSON.stringify(overlay), 'links.json')] }))).toEqual(
      [],
    )
  })

  test.each([
    [/^(gear|bolt)$/, { detail: [{ loc: ['body', 'kind'], msg: "Input should be 'gear' or 'bolt'" }] }],
    [/^(MONTHLY|YEARLY)$/, { message: ['kind must be one of the following values: MONTHLY, YEARLY'] }],
    [/^.{50,}$/, { errors: { kind: ['is too short (minimum is 50 characters)'] } }],
    [/^[A-Z]{3}-\d{4}$/, { errors: [{ field: 'kind', message: 'must match "^[A-Z]{3}-\\d{4}$"' }] }],
    [/^\w+@[\w.]+$/, { kind: ['Enter a valid email address.'] }],
    [/^\d{4}-\d\d-\d\d$/, { kind: ['Date has wrong format. Use YYYY-MM-DD.'] }],
  ])('with %s, which only a refusal tells', async (rule, refusal) => {
    const service = new OpenService().collection('/parts/{id}', {
      body: object({ kind: text }),
      only: 'create read delete',
      refuse: ({ kind }) => !rule.test(kind) && [422, refusal],
    })
    expect(unreachedIn(await service.verified())).toEqual([])
  })

  test('though a refusal quotes a pattern that is none', async () => {
    const service = new OpenService().collection('/parts/{id}', {
      only: 'create read',
      refuse: () => [422, { name: ['must match ^(?P<a>[[:alpha:]]++$'] }],
    })
    expect((await service.verified()).endpoints[0].obstacle).toContain('422')
  })

  test('with the ETag of its record', async () => {
    const service = new OpenService().collection('/items/{id}', { only: 'create read' })
    const find = ({ id }) => service.tables.items.find((item) => item.id === Number(id))
    const parameters = [{ name: 'If-Match', in: 'header', required: true, schema: text }]
    service
      .on('GET /items/{id}', { reply: {} }, ({ path }) =>
        find(path) ? [200, find(path), { etag: `"${path.id}"` }] : [404, {}],
      )
      .on('DELETE /items/{id}', { status: 204, parameters }, ({ path, headers }) => [
        headers['if-match'] === `"${path.id}"` ? 204 : 412,
      ])
    expect(unreachedIn(await service.verified())).toEqual([])
  })

  test('and judged where its reply is compressed', async () => {
    const reply = [200, gzipSync('{"size":"large"}'), { 'content-encoding': 'gzip' }]
    const service = new OpenService().on('GET /status', { reply: object({ size: integer }) }, () => reply)
    expect(findingsIn(await service.verified())).toEqual([expect.stringContaining('/size must be an integer')])
  })

  test('with the scopes that it names, and a secret for each scheme', async () => {
    const flows = { clientCredentials: { tokenUrl: '/token', scopes: { 'items:read': '' } } }
    const service = new OpenService({
      components: {
        securitySchemes: { oauth: { type: 'oauth2', flows }, key: { type: 'apiKey', in: 'header', name: 'X-Key' } },
      },
      before: ({ pathname, sent, headers }) => {
        if (pathname !== '/token') return undefined
        const scope = new URLSearchParams(sent).get('scope')
        const isKnown = headers.authorization === `Basic ${btoa('ada:client-secret')}`
        return isKnown
          ? [200, { access_token: `for ${scope}`.replace(' ', '-'), token_type: 'Bearer' }]
          : [401, { error: 'invalid_client' }]
      },
    }).on('GET /items', { security: [{ oauth: ['items:read'], key: [] }] }, ({ headers }) => [
      headers.authorization === 'Bearer for-items:read' && headers['x-key'] === 'the-api-key' ? 200 : 401,
    ])
    const callers = [{ id: 'ada', roles: [], secrets: { oauth: 'client-secret', key: 'the-api-key' } }]
    expect((await service.verified({ callers })).reached).toBe(1)
  })
})

describe('a run that shows too little', () => {
  const guarded = (before) =>
    new OpenService({
      before,
      security: [{ key: [] }],
      components: { securitySchemes: { key: { type: 'apiKey', in: 'header', name: 'X-Key' } } },
    })
      .on('GET /health', { security: [] }, () => [200])
      .collection('/items/{id}')
      .collection('/notes/{id}')

  test.each([
    [401, 'The service refused the credential every time.'],
    [404, 'No operation that needs a record or a credential succeeded.'],
  ])('exits with 3 where nearly all is answered with %i', async (status, headline) => {
    const service = guarded(
      ({ pathname, headers }) => pathname !== '/health' && [headers['x-key'] === 'the-key' ? status : 401, {}],
    )
    const { baseUrl, file } = await service.start()
    const result = await run(['verify', file, '--url', baseUrl, '-H', 'X-Key: the-key'])
    expect([result.status, result.stdout.slice(0, headline.length)]).toEqual([3, headline])
    expect(result.stdout).toContain('reached 1 of 11 operations')
  })

  test('passes no check of an operation that only answered 404', async () => {
    const { checks } = await guarded(({ pathname }) => (pathname === '/health' ? undefined : [404, {}])).verified({
      headers: { 'X-Key': 'the-key' },
    })
    expect(new Set(checks.filter(({ outcome }) => outcome === 'passed').flatMap(({ endpoints }) => endpoints))).toEqual(
      new Set(['GET /health']),
    )
  })

  test('says that the credential stopped working', async () => {
    let left = 8
    const report = await guarded(() => --left < 0 && [401, {}]).verified({ headers: { 'X-Key': 'the-key' } })
    expect([report.cutShort, report.inconclusive]).toEqual([expect.stringContaining('credential'), expect.any(String)])
  })

  test('does not count a refusal that has the status 200', async () => {
    const service = new OpenService().on('GET /items', { reply: {} }, () => [200, { success: false, message: 'No.' }])
    expect((await service.verified()).reached).toBe(0)
  })
})

describe('a habit', () => {
  const lax = () => {
    const service = new OpenService()
    const parameters = [{ name: 'limit', in: 'query', schema: { type: 'integer', minimum: 1 } }]
    for (const name of ['apples', 'pears', 'plums']) service.on(`GET /${name}`, { parameters }, () => [200])
    return service
  }

  test('is one finding, with its cases', async () => {
    const failed = (await lax().verified()).checks.filter(({ outcome }) => outcome === 'failed')
    expect(failed).toMatchObject([{ name: 'invalid_parameter_accepted', cases: { length: 3 } }])
  })

  test('can be accepted, and a line that matches nothing is named', async () => {
    const { baseUrl, file } = await lax().start()
    const lines = [
      '# Known',
      'invalid_parameter_accepted: parameters that break their rules',
      'server_error: GET /pears',
    ]
    const { status, stdout } = await run([
      'verify',
      file,
      '--url',
      baseUrl,
      '--accept',
      fileOf(lines.join('\n'), 'accepted.txt'),
    ])
    expect([status, stdout]).toEqual([0, expect.stringContaining('server_error: GET /pears')])
  })
})

test('each fault of a reply is a finding', async () => {
  const reply = object({ id: integer, name: text })
  const report = await new OpenService().on('GET /status', { reply }, () => [200, { id: 'a', name: 1 }]).verified()
  expect(findingsIn(report)).toEqual([expect.stringContaining('/id'), expect.stringContaining('/name')])
})
