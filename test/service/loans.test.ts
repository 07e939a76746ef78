import { createHmac } from 'node:crypto'
import { expect, test, vi } from 'vitest'
import { basic, bearer } from '../support/client.js'
import { inProject } from '../support/command.js'
import { startReceiver } from '../support/receiver.js'
import { mocked } from '../support/service.js'

const toolForm = (fields) => Object.fromEntries(Object.entries(fields).map(([name, value]) => [`tool[${name}]`, value]))

async function shed() {
  const anyone = await mocked(inProject('examples/loans/contract.md'), {
    callers: inProject('examples/loans/callers.yaml'),
    as: 'form',
  })
  const keeper = anyone.with(basic('shed', 'example-shed'))
  const add = (code, more) => keeper('POST /v2/tools', toolForm({ code, name: code, deposit: 10, ...more }))
  await add('saw')
  return {
    anyone,
    keeper,
    add,
    first: anyone.with(bearer('example-first')),
    second: anyone.with(basic('second', 'example-second')),
  }
}

const errorIn = ({ status, json }) => [status, json.errors[0].code, ...json.errors[0].where.map(({ path }) => path)]

test('a form is converted by field type, wrapped, and loses what is unknown or write-only', async () => {
  const { add } = await shed()
  const reply = await add('drill', {
    name: '007',
    deposit: '12.5',
    'uses][': 'wood',
    'size][grams': '900',
    lock_code: '0042',
    colour: 'red',
  })
  expect(reply).toMatchObject({
    status: 200,
    headers: expect.not.objectContaining({ location: expect.anything(), etag: expect.anything() }),
  })
  expect(reply.json).toEqual({
    tool: {
      code: 'drill',
      name: '007',
      kind: 'hand',
      deposit: 12.5,
      uses: ['wood'],
      size: { grams: 900, bulky: false },
    },
  })
})

test('errors have the contract’s status, code and shape, with paths through the wrapper', async () => {
  const { add, anyone, keeper, first } = await shed()
  expect(errorIn(await add('X', { deposit: 'much' }))).toEqual([400, 'INVALID', '/tool/code', '/tool/deposit'])
  expect(errorIn(await keeper('POST /v2/tools', { code: 'bare' }))).toEqual([400, 'INVALID', '/tool'])
  expect(errorIn(await add('saw', { name: 'other' }))).toEqual([400, 'TAKEN'])
  expect(errorIn(await add('other', { name: 'saw' }))).toEqual([400, 'TAKEN'])
  expect(errorIn(await keeper('POST /v2/tools', undefined, { json: {} }))).toEqual([415, 'TYPE'])
  expect(errorIn(await add('long', { note: 'x'.repeat(2000) }))).toEqual([413, 'SIZE'])
  expect(errorIn(await first('POST /v2/listeners', { address: 'x'.repeat(500) }))).toEqual([413, 'SIZE'])
  expect(errorIn(await anyone('GET /v3/tools'))).toEqual([404, 'VERSION'])
  expect(errorIn(await first('DELETE /v2/tools/saw'))).toEqual([403, 'DENIED'])
  expect(errorIn(await anyone.with(basic('first', 'example-shed'))('GET /v2/loans'))).toEqual([401, 'WHO'])
  const { json, headers } = await anyone('GET /v2/loans')
  expect([json.errors[0].status, json.request]).toEqual([401, headers['x-request-id']])
  expect(headers['www-authenticate']).toMatch(/Basic realm/)
})

test('replace drops what is left out, fills defaults again and keeps what is immutable', async () => {
  const { add, keeper } = await shed()
  await add('drill', { kind: 'power', bought: '2020-02-02', 'uses][': 'wood' })
  const replace = (more) => keeper('PUT /v2/tools/drill', toolForm({ name: 'Drill', deposit: 1, ...more }))
  expect((await replace()).json.tool).toEqual({
    code: 'drill',
    name: 'Drill',
    kind: 'hand',
    deposit: 1,
    bought: '2020-02-02',
  })
  expect(errorIn(await replace({ bought: '2021-01-01' }))).toEqual([400, 'INVALID', '/tool/bought'])
  expect(errorIn(await replace({ code: 'other' }))).toEqual([400, 'INVALID', '/tool/code'])
})

test('pages are numbered, cut down and linked, and keep their filters and sort', async () => {
  const { add, anyone } = await shed()
  for (let number = 10; number < 22; number++) await add(`t${number}`, { deposit: number, bought: `2020-01-${number}` })
  const page = await anyone('GET /v2/tools?name=t&order=-deposit&page=2&per_page=3')
  expect(page.json.tools.map(({ code }) => code)).toEqual(['t18', 't17', 't16'])
  expect(page.json.paging).toEqual({ page: 2, per_page: 3, total: 12 })
  const link = (number) => `<${anyone.url}/v2/tools?name=t&order=-deposit&page=${number}&per_page=3>`
  expect(page.headers.link).toBe(`${link(3)}; rel="next", ${link(1)}; rel="prev"`)
  expect((await anyone('GET /v2/tools?per_page=99')).json.paging).toEqual({ page: 1, per_page: 10, total: 13 })
  expect((await anyone('GET /v2/tools?page=9')).json.tools).toEqual([])
  expect((await anyone('GET /v2/tools?bought_after=2020-01-19&max_deposit=20.5')).json.tools).toMatchObject([
    { code: 't20' },
  ])
  expect((await anyone('GET /v2/tools?name=T')).json.paging.total).toBe(0)
  expect(errorIn(await anyone('GET /v2/tools?page=0&order=code&bought_after=soon'))).toEqual([
    400,
    'INVALID',
    'bought_after',
    'order',
    'page',
  ])
})

test('paging after an id walks one owner’s records both ways', async () => {
  const { first, second, anyone } = await shed()
  for (let count = 0; count < 5; count++)
    for (const neighbour of [first, second]) await neighbour('POST /v2/tools/saw/loans')
  const follow = async (url) => (await first(`GET ${url.replace(anyone.url, '')}`)).json
  const numbers = ({ loans }) => loans.map(({ number }) => number)
  const one = await follow('/v2/loans?per_page=2')
  const three = await follow((await follow(one.next)).next)
  expect([numbers(one), one.previous, numbers(three), three.next]).toEqual([[1, 3], null, [9], null])
  const two = await follow(three.previous)
  expect([numbers(two), await follow(two.previous)]).toEqual([[5, 7], one])
  expect(errorIn(await first('GET /v2/loans?after=2'))).toEqual([400, 'INVALID', 'after'])
  for (const number of ['2', 'two', '1.5', '%ff'])
    expect(errorIn(await first(`GET /v2/loans/${number}`))).toEqual([404, 'MISSING'])
})

test('moves take the first row whose guard holds, and word their errors from the record', async () => {
  const { first } = await shed()
  const made = await first('POST /v2/tools/saw/loans', { phase: 'out', times_kept: 9 })
  expect([made.status, made.json]).toEqual([
    202,
    {
      number: 1,
      borrower: 'first',
      tool: 'saw',
      days: 7,
      phase: 'asked',
      asked_at: expect.closeTo(Date.now() / 1000, -2),
      times_kept: 0,
    },
  ])
  expect((await first('POST /v2/loans/1/return')).json.errors[0].detail).toBe('A loan that is asked cannot do that.')
  expect((await first('POST /v2/loans/1', { days: 3 })).json.days).toBe(3)
  expect(await first('POST /v2/loans/1/collect')).toMatchObject({ status: 204, text: '' })
  expect(errorIn(await first('POST /v2/loans/1', { days: 4 }))).toEqual([403, 'DENIED'])
  for (const kept of [1, 2]) expect((await first('POST /v2/loans/1/keep')).json.times_kept).toBe(kept)
  expect((await first('POST /v2/loans/1/keep')).json.errors[0]).toMatchObject({
    code: 'KEPT',
    detail: 'It has been kept on 2 times.',
  })
  expect((await first('POST /v2/loans/1/return', { damaged: 'true', remark: 'Bent' })).json).toMatchObject({
    phase: 'broken',
    remark: 'Bent',
  })

  await first('POST /v2/tools/saw/loans')
  await first('POST /v2/loans/2/collect')
  expect((await first('POST /v2/loans/2/return')).json.phase).toBe('back')
  expect(errorIn(await first('POST /v2/tools/axe/loans'))).toEqual([404, 'MISSING'])
})

test('a move back into the same state starts its timer again', async () => {
  const { first, anyone } = await shed()
  await first('POST /v2/tools/saw/loans')
  await first('POST /v2/loans/1/collect')
  const phaseAfter = async (time) => anyone.advance(time).then(async () => (await first('GET /v2/loans/1')).json.phase)
  expect(await phaseAfter('13 days')).toBe('out')
  await first('POST /v2/loans/1/keep')
  expect([await phaseAfter('13 days'), await phaseAfter('1 day')]).toEqual(['out', 'late'])
})

test('the older version has its own fields and paths, and keeps what it cannot see', async () => {
  const { add, keeper, first } = await shed()
  await add('drill', { kind: 'power', 'size][grams': 900 })
  const old = await keeper(
    'PUT /v1/tools/drill',
    toolForm({ name: 'Drill', deposit: 2, kind: 'garden', powered: 'false', 'size][weight': 800 }),
  )
  expect(old.json.tool).toEqual({
    code: 'drill',
    name: 'Drill',
    deposit: 2,
    size: { weight: 800, bulky: false },
    powered: true,
  })
  expect(old.headers.deprecation).toBe('@1767225600')
  expect((await keeper('GET /v2/tools/drill')).json.tool).toMatchObject({ kind: 'power', size: { grams: 800 } })
  expect(errorIn(await keeper('PUT /v1/tools/drill', toolForm({ name: 'D', deposit: 2, 'size][weight': 0 })))).toEqual([
    400,
    'INVALID',
    '/tool/size/weight',
  ])
  await first('POST /v1/tools/drill/loans')
  await first('POST /v1/loans/1/collect')
  expect([(await first('POST /v1/loans/1/keep')).status, (await first('POST /v2/loans/1/keep')).status]).toEqual([
    404, 200,
  ])
})

test('events are signed, in the event version, and go only to those who can see the record', async () => {
  const { add, keeper, first, second } = await shed()
  const receiver = await startReceiver()
  const key = 'sixteen letters or more'
  expect((await first('POST /v2/listeners', { address: `${receiver.url}/first`, key })).json).toEqual({
    id: 1,
    neighbour: 'first',
    address: `${receiver.url}/first`,
  })
  await second('POST /v2/listeners', { address: `${receiver.url}/second`, key })
  await first('POST /v2/tools/saw/loans')
  expect((await keeper('DELETE /v2/tools/saw')).json.tool.code).toBe('saw')
  await add('drill', { kind: 'power', lock_code: '1234' })

  await vi.waitFor(() => expect(receiver.deliveries).toHaveLength(3), 10_000)
  expect(receiver.deliveries.map(({ path, json }) => `${path} ${json.event.name}`).sort()).toEqual([
    '/first loan_dropped',
    '/first tool_added',
    '/second tool_added',
  ])
  const added = receiver.deliveries.find(({ path }) => path === '/second')
  expect(added.json.record).toEqual({ code: 'drill', name: 'drill', deposit: 10, powered: true })
  expect(added.headers['x-signature']).toBe(createHmac('sha256', key).update(added.text).digest('hex'))
  expect((await first('GET /v2/loans')).json.loans).toEqual([])
})

test('a rate for each address is shared by its callers', async () => {
  const { first, second, anyone } = await shed()
  for (let count = 0; count < 10; count++) expect((await first('GET /v2/listeners')).json).toEqual([])
  const refused = await second('GET /v2/listeners')
  expect([...errorIn(refused), Number(refused.headers['retry-after']) > 0]).toEqual([420, 'CALM', true])
  await anyone.advance('1 minute')
  expect((await second('GET /v2/listeners')).status).toBe(200)
})
