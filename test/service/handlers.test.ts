import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { describe, expect, test } from 'vitest'
import { defineHandlers } from '../../src/index.js'
import { bearer, eventsIn } from '../support/client.js'
import { scratch } from '../support/command.js'
import { mocked, served } from '../support/service.js'

const bank = {
  resources: {
    Account: `Field | Type | Required | Allowed values | Default | Rules
      id | string | yes | | | id
      balance | integer | yes | 0.. | 0 | read-only
      pin | string | no | | | write-only
      state | string | yes | open, frozen | | state`,
    Transfer: 'Field | Type | Required\nfrom | string | yes\nto | string | yes\namount | integer | yes',
  },
  states: { Account: 'From | Move | To\n| create | open\nopen | freeze | frozen' },
  endpoints: `Method | Path | Does | Request | Status | Response | Roles | Handler
    POST | /accounts | create Account | Account | 201 | Account | anyone | open
    GET | /accounts | list Account | | 200 | Account | anyone |
    GET | /rich | list Account | | 200 | Account | anyone | rich
    GET | /me | custom | | 200 | Account | | me
    POST | /transfers | custom | Transfer | 200 | Account | anyone | transfer`,
  authentication: 'Scheme | Kind\ntoken | Bearer',
  events:
    'Event | When\nopened | create Account\nfrozen | freeze Account\naudited |\n\nSetting | Value\nStream | /events',
  errors: {
    tables:
      'Condition | Status | Code | Message\nThere is too little money. | 402 | poor | Too little.\ninternal | 500 | oops |\ntimed out | 503 | slow |',
    'Error body': { code: '${code}', message: '${message}' },
  },
  limits: 'Limit | Value\nTime-out | 1 second',
}

const data = { Account: [{ id: 'a', balance: 10, pin: '1234' }, { id: 'b' }] }

const withHandlers = (handlers, hooks) =>
  served(bank, {
    data,
    handlers: defineHandlers(
      { open() {}, rich() {}, me() {}, transfer() {}, ...handlers },
      { caller: () => undefined, ...hooks },
    ),
  })

const balances = async (api) => (await api('GET /accounts')).json.map(({ balance }) => balance)

const ONE = { from: 'a', to: 'b', amount: 1 }

async function transfer({ input, records, refuse }) {
  const [from, to] = await Promise.all([records.Account.get(input.from), records.Account.get(input.to)])
  await records.Account.update(to.id, { balance: to.balance + input.amount })
  await sleep(1)
  if (from.balance < input.amount) refuse('poor')
  return records.Account.update(from.id, { ...from, balance: from.balance - input.amount })
}

test('handlers that wait still write as if one at a time, and a refusal undoes them', async () => {
  const api = await withHandlers({ transfer })
  const replies = await Promise.all(Array.from({ length: 14 }, () => api('POST /transfers', ONE)))
  expect(replies.filter(({ status }) => status === 200)).toHaveLength(10)
  expect(replies.find(({ status }) => status === 402).json).toEqual({ code: 'poor', message: 'Too little.' })
  expect(replies.find(({ status }) => status === 200).json).not.toHaveProperty('pin')
  expect(await balances(api)).toEqual([0, 10])
})

test('run lays a handler’s fields over the input, and page gives the list to change', async () => {
  const api = await withHandlers({
    async open({ run, setHeader }) {
      setHeader('X-Welcome', (await run({ balance: 5, state: 'frozen' })).id)
    },
    rich: async ({ page }) => (await page()).filter(({ balance }) => balance > 0),
  })
  expect(await api('POST /accounts', { id: 'c', balance: 99 })).toMatchObject({
    status: 201,
    json: { balance: 5, state: 'open' },
    headers: { 'x-welcome': 'c' },
  })
  expect((await api('GET /rich')).json.map(({ id }) => id)).toEqual(['a', 'c'])
})

test.each([
  ['throws', () => null.boom, /Cannot read/],
  [
    'gives a reply that breaks the contract',
    () => ({ id: 'a', balance: -1, state: 'open' }),
    /\/balance must be at least 0/,
  ],
  ['gives no reply', () => undefined, /gave no reply/],
  ['names no such error', ({ refuse }) => refuse('por'), /Did you mean "poor"/],
  ['names no such field', ({ records }) => records.Account.find({ balanse: 1 }), /Did you mean "balance"/],
  ['sets a header that cannot be sent', ({ setHeader }) => setHeader('X-Name', 'a\r\nb'), /Invalid character/],
])('a handler that %s is rolled back, and gives the contract’s error', async (_, then, logged) => {
  const api = await withHandlers({ transfer: (request) => transfer(request).then(() => then(request)) })
  expect(await api('POST /transfers', ONE)).toMatchObject({ status: 500, json: { code: 'oops' } })
  expect(api.logged.find(({ kind }) => kind === 'error').message).toMatch(logged)
  expect(await balances(api)).toEqual([10, 0])
})

test('a handler that outlasts the time-out is rolled back, and cannot write afterwards', async () => {
  let late = Promise.resolve()
  const api = await withHandlers({
    transfer(request) {
      late = transfer(request)
        .then(() => sleep(1300))
        .then(() => transfer(request))
      return late
    },
  })
  expect(await api('POST /transfers', ONE)).toMatchObject({ status: 503, json: { code: 'slow' } })
  await expect(late).rejects.toThrow()
  expect(await balances(api)).toEqual([10, 0])
})

test('a handler can commit and then refuse, and a write that it catches has changed nothing', async () => {
  const api = await withHandlers(
    {
      async transfer({ records, refuse, emit }) {
        await expect(records.Account.update('b', { balance: -1 })).rejects.toMatchObject({ condition: 'invalid' })
        await expect(records.Account.create({ id: 'a' })).rejects.toMatchObject({ condition: 'duplicate' })
        await records.Account.move('a', 'freeze')
        await emit('audited', 'Account', 'b')
        refuse('poor', { commit: true, message: 'Frozen.' })
      },
    },
    { caller: () => ({ id: 'x', roles: [] }) },
  )
  expect((await api('POST /transfers', ONE)).json).toEqual({ code: 'poor', message: 'Frozen.' })
  expect((await api('GET /accounts')).json).toMatchObject([{ state: 'frozen' }, { balance: 0 }])
  const stream = await api('GET /events', undefined, {
    headers: { ...bearer('x'), 'last-event-id': 'none' },
    listenMs: 400,
  })
  expect(eventsIn(stream.text).map(({ event }) => event)).toEqual(['frozen', 'audited'])
})

test('hooks supply the callers and word the errors; a missing value finds nobody', async () => {
  const api = await withHandlers(
    { me: ({ caller, records }) => records.Account.get(caller.id) },
    {
      async caller({ secret, records }) {
        const account = await records.Account.find({ pin: secret === 'none' ? undefined : secret })
        return account && { id: account.id, roles: [] }
      },
      error: ({ condition, endpoint }) => ({ body: { sorry: `${condition} at ${endpoint}` } }),
    },
  )
  expect((await api.with(bearer('1234'))('GET /me')).json.id).toBe('a')
  expect(await api.with(bearer('none'))('GET /me')).toMatchObject({
    status: 401,
    json: { sorry: 'unauthenticated at GET /me' },
  })
})

test('a TypeScript file needs no build, and its faults are logged at its own lines', async () => {
  const { file } = scratch()
  file('fail.ts', 'export function fail(why: string): never {\n  throw new Error(why)\n}\n')
  const source = (names) =>
    `import { defineHandlers } from 'ninefold'\nimport { fail } from './fail.js'\nexport default defineHandlers({ ${names.map((name) => `${name}: (): never => fail('no')`)} })`
  await expect(
    served(bank, { handlers: file('handlers.ts', source(['open', 'rich', 'me', 'tranfser'])) }),
  ).rejects.toMatchObject({
    message: expect.stringContaining('transfer, for POST /transfers'),
    hint: expect.stringContaining('tranfser'),
  })
  const api = await served(bank, { handlers: file('handlers.ts', source(['open', 'rich', 'me', 'transfer'])) })
  await api('GET /rich')
  expect(api.logged.find(({ kind }) => kind === 'error').stack).toMatch(/fail\.ts:2:/)
})

test.each([
  ['returns a read', 'return records.Account.find({ balanse: 1 })', /has no field "balanse"/],
  ['awaits a write', "await records.Account.move('a', 'melt')", /has no move "melt"/],
  ['emits', "await emit('audit', 'Account', 'a')", /has no event "audit"/],
])('a handler that %s in vain is logged by its name and line', async (_, statement, cause) => {
  const source = `import { defineHandlers } from 'ninefold'
export default defineHandlers({ open() {}, rich() {}, me() {}, async transfer({ records, emit }) {
  ${statement}
} })`
  const api = await served(bank, { data, handlers: scratch().file('handlers.ts', source) })
  await api('POST /transfers', ONE)
  const { message, stack } = api.logged.find(({ kind }) => kind === 'error')
  expect(message).toMatch(/^the handler transfer failed: /)
  expect(message).toMatch(cause)
  expect(stack).toMatch(/handlers\.ts:3:/)
})

test('an expression that fails under a handler is logged with both places', async () => {
  const api = await served(
    {
      resources: { Share: 'Field | Type | Server sets | Rules\nid | integer | | id\npart | integer | 10 / self.id |' },
      endpoints: 'Method | Path | Does | Status | Handler\nPOST | /shares | custom | 204 | share',
    },
    { handlers: defineHandlers({ share: ({ records }) => records.Share.create({ id: 0 }) }) },
  )
  await api('POST /shares')
  expect(api.logged.find(({ kind }) => kind === 'error').message).toMatch(
    /contract\.md:\d+:\d+: the handler share failed at \S+handlers\.test\.ts:\d+:\d+: .*zero/,
  )
})

test('a write that is not awaited, and fails, fails the request', async () => {
  const api = await withHandlers({
    async open({ run, records }) {
      await run()
      records.Account.update('nobody', { balance: 1 })
    },
  })
  expect((await api('POST /accounts', { id: 'c' })).status).toBe(500)
  expect(api.logged.find(({ kind }) => kind === 'error').message).toContain('did not await a write that failed')
  expect((await api('GET /accounts')).json).toHaveLength(2)
})

test('a run that is not awaited, and fails, does not end the process', async () => {
  const api = await withHandlers({ open: ({ run }) => void run() })
  expect((await api('POST /accounts', { id: 'a' })).status).toBe(500)
})

describe('a handlers file', () => {
  const greeter = {
    resources: { Greeting: 'Field | Type | Required\ntext | string | yes' },
    endpoints: 'Method | Path | Does | Status | Response | Handler\nGET | /hello | custom | 200 | Greeting | hello',
  }
  const greeting = (top, text = 'word') =>
    `import { defineHandlers } from 'ninefold'\n${top}\nexport default defineHandlers({ hello: async () => ({ text: ${text} }) })`
  const textFrom = (api) => async () => (await api('GET /hello')).json.text
  const SOON = { timeout: 20_000, interval: 400 }

  test.each(['ts', 'mts', 'js', 'mjs'])('in .%s may await at its top, as may what it imports', async (kind) => {
    const { folder, file } = scratch()
    file('package.json', '{"type":"module"}')
    mkdirSync(join(folder, 'node_modules/late'), { recursive: true })
    file('node_modules/late/package.json', '{"type":"module","exports":"./index.js"}')
    file('node_modules/late/index.js', "export const c = await 'c'")
    file(`part.${kind}`, "#!/usr/bin/env node\nexport const b = await Promise.resolve('b')")
    const top = `import { b } from './part.${kind}'\nimport { c } from 'late'\nconst word = (await 'a') + b + c`
    expect(await textFrom(await served(greeter, { handlers: file(`handlers.${kind}`, greeting(top)) }))()).toBe('abc')
  })

  test('may be CommonJS, and shares no module twice', async () => {
    const { file } = scratch()
    file('count.mjs', 'export const loads = []\nloads.push(1)')
    file('other.ts', "import { loads } from './count.mjs'\nloads.push(2)")
    const top = "import './other.js'\nimport { loads } from './count.mjs'"
    expect(await textFrom(await served(greeter, { handlers: file('a.ts', greeting(top, 'loads.join()')) }))()).toBe(
      '1,2',
    )
    const common = "exports.default = require('ninefold').defineHandlers({ hello: () => ({ text: 'common' }) })"
    expect(await textFrom(await served(greeter, { handlers: file('b.js', common) }))()).toBe('common')
  })

  test('whose await fails says why', async () => {
    const handlers = scratch().file('handlers.ts', greeting("await Promise.reject(new Error('no database'))"))
    await expect(served(greeter, { handlers })).rejects.toThrow(/Cannot load .*handlers\.ts: no database/)
  })

  const exporting = (word) => `export const word = '${word}'`
  const common = (word) => `exports.word = '${word}'`

  test.each([
    ['TypeScript', 'word.ts', exporting, "export { word } from './word.js'"],
    ['a module', 'word.mjs', exporting, "export { word } from './word.mjs'"],
    ['CommonJS', 'word.cjs', common, "export { word } from './word.cjs'"],
    ['JSON', 'word.json', (word) => JSON.stringify({ word }), "export { word } from './word.json'"],
    ['what it requires', 'word.cjs', common, "export const { word } = require('./word.cjs')"],
  ])('is reloaded with %s, two imports away', async (_, name, content, between) => {
    const { file } = scratch()
    file(name, content('old'))
    file('between.mjs', between)
    const handlers = file('handlers.ts', greeting("import { word } from './between.mjs'"))
    const read = textFrom(await mocked(greeter, { watch: true, handlers }))
    expect(await read()).toBe('old')
    await expect.poll(() => file(name, content('new')) && read(), SOON).toBe('new')
  })

  test('is reloaded with a file that a handler imports as it runs', async () => {
    const { file } = scratch()
    file('word.ts', exporting('old'))
    const handlers = file('handlers.ts', greeting('', "(await import('./word.js')).word"))
    const read = textFrom(await mocked(greeter, { watch: true, handlers }))
    expect(await read()).toBe('old')
    await expect.poll(() => file('word.ts', exporting('new')) && read(), SOON).toBe('new')
  })

  test('is reloaded when a file that it lacked is made, and when that is mended', async () => {
    const { file } = scratch()
    const api = await mocked(greeter, { watch: true, handlers: file('handlers.ts', greeting("const word = 'old'")) })
    const failure = async () => (await api('GET /_ninefold/console/overview')).json.failedReload?.message ?? ''
    file('handlers.ts', greeting("import { word } from './word.js'"))
    await expect.poll(failure, SOON).toContain('Cannot find')
    file('word.ts', 'export const word = (')
    await expect.poll(failure, SOON).toContain('ParseError')
    file('word.ts', exporting('new'))
    await expect.poll(textFrom(api), SOON).toBe('new')
  })
})

test('functions that defineHandlers has not wrapped are refused, with the next step', async () => {
  const contract = { endpoints: 'Method | Path | Does | Status\nGET | /health | reply | 200' }
  await expect(served(contract, { handlers: { greet: () => 'hello' } })).rejects.toMatchObject({
    message: expect.stringContaining('"handlers"'),
    hint: expect.stringContaining('defineHandlers'),
  })
})
