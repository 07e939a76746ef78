import { describe, expect, test } from 'vitest'
import { toHtml } from '../src/verify/reports/html.js'
import { integer, OpenService, object, text, unreachedIn } from './support/open-service.js'

const old = () => [
  { id: 1, name: 'first' },
  { id: 2, name: 'second' },
]

describe.each([false, true])('with infer %s, the records that were there stay as they were', (infer) => {
  async function expectNoHarm(service) {
    const before = structuredClone(service.tables)
    const report = await service.verified({ infer })
    expect(service.tables).toEqual(before)
    return report
  }

  test('where their names are the ids of new records', async () => {
    const records = Array.from({ length: 60 }, (_, id) => ({ id, name: String(101 + id) }))
    const service = new OpenService().collection('/orgs/{org}', {
      key: 'name',
      records,
      refuse: ({ name }) => typeof name !== 'string' && [422, {}],
    })
    const change = (record, { name }) => (typeof name === 'string' ? [200, Object.assign(record, { name })] : [422, {}])
    service.on('PATCH /orgs/{org}', { body: object({ name: text }), reply: object({}) }, ({ path, body }) => {
      const record = records.find(({ name }) => name === path.org)
      return record ? change(record, body) : [404, {}]
    })
    expect(unreachedIn(await expectNoHarm(service))).toEqual([])
  })

  test('where a create overwrites the record with its code', async () => {
    const records = [{ id: 1, code: 'en', name: 'English' }]
    const body = object({ code: { enum: ['en'] }, name: text })
    const service = new OpenService().collection('/locales/{id}', { records, body, only: 'list read update delete' })
    service.on('POST /locales', { body, status: 201 }, (request) =>
      request.body.code === 'en' ? [201, Object.assign(records[0], request.body)] : [422, {}],
    )
    const { endpoints } = await expectNoHarm(service)
    expect(endpoints.find(({ name }) => name === 'POST /locales').obstacle).toContain('might overwrite')
  })

  test('where a create gives back one of them', async () => {
    const records = old()
    const service = new OpenService().collection('/chats/{id}', { records, only: 'list read update delete' })
    service.on('POST /chats', { body: object({ peer: integer }), status: 201 }, () => [201, records[0]])
    expect((await expectNoHarm(service)).left).toEqual([])
  })

  test('where a create answers with a job that has the id of one of them', async () => {
    const service = new OpenService().collection('/servers/{id}', { records: old(), only: 'list read update delete' })
    service.on('POST /servers', { body: object({ name: text }), status: 202 }, ({ body }) =>
      typeof body.name === 'string' ? service.add('servers', body) && [202, { id: 1, status: 'queued' }] : [422, {}],
    )
    expect(unreachedIn(await expectNoHarm(service))).toEqual([])
  })

  test('where an action on one of them is spelt as a create', async () => {
    const records = old()
    const refund = (id) => {
      const order = records.find((record) => record.id === Number(id))
      return order ? [201, Object.assign(order, { refunded: true })] : [404, {}]
    }
    const created = { status: 201, reply: object({ id: integer }) }
    const service = new OpenService()
      .collection('/orders/{id}', { records, only: 'list read' })
      .on('POST /refunds', { ...created, body: object({ order_id: integer }) }, ({ body }) => refund(body.order_id))
      .on('POST /orders/{id}/holds', created, ({ path }) => refund(path.id))
    await expectNoHarm(service)
  })
})

describe('an operation that is not plainly a create', () => {
  const body = object({ name: text })

  test.each([
    ['DELETE /items', {}],
    ['PUT /items', { body }],
    ['POST /items/batch', { body, status: 201 }],
    ['POST /retentions', { body: object({ filter: text }) }],
    ['POST /cleanups', { body, status: 201 }],
    ['POST /jobs', { body, description: 'Deletes the items that match.' }],
    ['POST /license', { body, status: 201, summary: 'Add a license' }],
    ['POST /settings', { body, status: 201 }],
    ['POST /user/emails', { body, status: 201 }],
    ['POST /users/{name}/emails', { body, status: 201 }],
    ['POST /tokens', { body, status: 201 }],
    ['POST /admin/hooks', { body, status: 201 }],
    ['POST /automations', { body, status: 201 }],
    ['GET /logout', {}],
    ['GET /markAllAsRead', {}],
    ['GET /nightly', { summary: 'Run the nightly job' }],
  ])('%s is skipped with its reason', async (operation, declared) => {
    const service = new OpenService()
      .collection('/users/{name}', { key: 'name', records: old(), only: 'list read' })
      .on(operation, declared)
    const { endpoints } = await service.verified({ infer: true })
    expect(service.log.filter((line) => !/^GET \/users(\/[^/]+)?$/.test(line))).toEqual([])
    expect(endpoints.at(-1).obstacle).toContain('--allow')
  })

  test('is sent if the user names it', async () => {
    const service = new OpenService().on('POST /cache/flush', {}).on('POST /cache/purge', {})
    await service.verified({ allow: ['POST /cache/flush'] })
    expect(new Set(service.writes)).toEqual(new Set(['POST /cache/flush']))
  })

  test('goes to a record that was there only if the user names both', async () => {
    const writesWith = async (options) => {
      const service = new OpenService()
        .collection('/items/{id}', { records: old(), only: 'list read' })
        .on('POST /items/{id}/archive', {})
      await service.verified(options)
      return [...new Set(service.writes)]
    }
    const [allow, params] = [['POST /items/{id}/archive'], { id: '2' }]
    expect([await writesWith({ allow }), await writesWith({ params })]).toEqual([[], []])
    expect(await writesWith({ allow, params })).toEqual(['POST /items/2/archive'])
  })
})

test('a read-only run sends no write, even one that is named', async () => {
  const service = new OpenService().collection('/items/{id}', { records: old() })
  const report = await service.verified({ readOnly: true, infer: true, allow: ['POST /items'] })
  expect([service.writes, report.reached]).toEqual([[], 2])
})

describe('what was made', () => {
  const valid = (answer) => (request) => (typeof request.body.name === 'string' ? answer(request.body) : [422, {}])

  test.each([
    ['no body', () => [201]],
    ['only an id', ({ id }) => [200, { code: 0, data: id }]],
    ['only a Location', ({ id }) => [201, undefined, { location: `https://public.invalid/api/items/${id}` }]],
    ['an error', () => [500, {}]],
  ])('is removed where its create answers with %s', async (_, reply) => {
    const service = new OpenService().collection('/items/{id}', { records: old() })
    service.on(
      'POST /items',
      { body: object({ name: text }) },
      valid((body) => reply(service.add('items', body))),
    )
    const { left } = await service.verified()
    expect(service.writes).toContain('DELETE /items/101')
    expect([service.tables.items, left]).toEqual([old(), []])
  })

  test('is removed with its copies', async () => {
    const service = new OpenService().collection('/items/{id}', { refuse: ({ name }) => !name && [422, {}] })
    service.on('POST /items/{id}/duplicate', {}, ({ path }) => [
      200,
      service.add(
        'items',
        service.tables.items.find(({ id }) => id === Number(path.id)),
      ),
    ])
    expect([unreachedIn(await service.verified()), service.tables.items]).toEqual([[], []])
  })

  test('is listed where nothing deletes it', async () => {
    const service = new OpenService().collection('/items/{id}', { only: 'create read' })
    const { left } = await service.verified()
    expect(left).toEqual(
      service.tables.items.map(({ id }) => ({
        record: `/items/${id}`,
        madeBy: 'POST /items',
        reason: 'no operation deletes it',
      })),
    )
  })
})

test.each([
  [(secret) => ({ client_secret: secret })],
  [(secret) => ({ key: secret })],
  [(secret) => ({ token: { value: secret } })],
  [(secret) => ({ recovery_codes: [secret] })],
  [(secret) => ({ env: [{ name: 'DB_PASSWORD', value: secret }] })],
  [(secret) => ({ uri: `postgres://app:${secret}@db.invalid/app` })],
  [(secret) => ({ url: `https://files.invalid/a?X-Signature=${secret}` })],
  [(secret) => ({ message: `Your token is ${secret}` })],
])('no report shows the secret in %s', async (reply) => {
  const secret = 'k3v9q2m8x7c4b6n1z5'
  const service = new OpenService().on('POST /apps', { body: object({ name: text }), status: 201 }, () => [
    201,
    reply(secret),
  ])
  const report = await service.verified()
  const shown = JSON.stringify(report) + toHtml(report)
  expect(shown).toContain('***')
  expect(shown).not.toContain(secret)
})
