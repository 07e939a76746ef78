import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { ask, newDatabase, POSTGRES, relay } from '../../../test/support/postgres.js'
import { all, eventNamed, gate, idsIn, insert, keyOf, newRow, opened } from '../../../test/support/stores.js'
import { openStore } from '../open.js'
import { Connection } from './connection.js'

const layout = (...names) => [
  {
    name: 'Thing',
    hasTenant: false,
    hasOwner: false,
    keys: names.map((name) => keyOf(name, 'text')),
    indexes: names.map((name) => [name]),
  },
]
const where = (field, value) => ({ ...all('Thing'), terms: [{ field, test: 'equals', value }] })
const arrange = (store, wanted) => store.write(async (transaction) => transaction.arrange(wanted))
const refusal = (url) =>
  openStore(url).then(
    (store) => store.close(),
    ({ name, message, hint }) => `${name}: ${message} ${hint}`,
  )
const eventually = (check) => vi.waitFor(check, { timeout: 15_000 })

describe.skipIf(!POSTGRES)('PostgreSQL', () => {
  test('nodes may start at the same moment on an empty database', async () => {
    const url = await newDatabase()
    const nodes = await Promise.all([1, 2, 3, 4, 5].map(() => opened(url)))
    await Promise.all(nodes.map((node) => arrange(node, layout('a'))))
    expect(await ask(url, 'SELECT revision FROM ninefold.arrangement')).toEqual([{ revision: 1 }])
  })

  test('a slow write holds up only those that touch what it has read', async () => {
    const store = await opened(await newDatabase())
    await arrange(store, layout('room'))
    const slow = gate()
    const book = (id, room, pause) =>
      store.write(async (transaction) => {
        if (pause) transaction.mayBeSlow()
        const before = await transaction.count(where('room', room))
        await transaction.insert(newRow('Thing', id, { room }), { room })
        await transaction.addEvent(eventNamed(id))
        await pause?.()
        return before
      })
    const first = book('slow', 'a', slow.reach)
    await slow.reached
    const related = Array.from({ length: 30 }, (_, index) => book(`a${index}`, 'a'))
    expect(await Promise.all(['b', 'c', 'd'].map((room) => book(room, room)))).toEqual([0, 0, 0])
    expect(await store.reader.eventsAfter(0, 99)).toHaveLength(3)
    slow.open()
    expect(new Set(await Promise.all([first, ...related])).size).toBe(31)
  })

  test('a write may touch more than there are locks for', async () => {
    const store = await opened(await newDatabase())
    await arrange(store, layout('a'))
    const fill = (prefix) =>
      store.write(async (transaction) => {
        for (let index = 0; index < 500; index++) {
          const row = await transaction.insert(newRow('Thing', prefix + index), { a: prefix + index })
          await transaction.row(row.seq)
        }
      })
    await Promise.all([fill('x'), fill('y')])
    expect(await store.reader.count(all('Thing'))).toBe(1000)
  })

  test('no page reads many more rows than it gives, whatever the statistics say', async () => {
    const url = await newDatabase()
    const store = await opened(url)
    const made = (index) => ({ a: `${index % 2}`, b: `${index % 3}`, c: `${10_000 + index}` })
    await store.write(async (transaction) => {
      await transaction.arrange(layout('a', 'b', 'c'))
      for (let index = 0; index < 2000; index++) await transaction.insert(newRow('Thing', `${index}`), made(index))
    })
    await insert(store, 'rare', {}, { resource: 'Rare' })
    const { sendAll } = Connection.prototype
    const visited = []
    const visit = (step) => {
      visited.push((step['Actual Rows'] + (step['Rows Removed by Filter'] ?? 0)) * step['Actual Loops'])
      step.Plans?.forEach(visit)
    }
    const spy = vi.spyOn(Connection.prototype, 'sendAll').mockImplementation(async function (statements) {
      const [{ text, values }] = statements
      const [[[{ Plan }]]] = await sendAll.call(this, [{ text: `EXPLAIN (ANALYZE, FORMAT JSON) ${text}`, values }])
      visit(Plan)
      return sendAll.call(this, statements)
    })
    onTestFinished(() => spy.mockRestore())
    const byB = (descending) => ({ order: [{ key: 'b', descending }], after: { values: ['1'], seq: 1000 } })
    for (const upkeep of ['SELECT', 'ANALYZE']) {
      await ask(url, upkeep)
      for (const query of [
        { id: '1999' },
        { resource: 'Rare' },
        { after: { values: [], seq: 1900 } },
        { ...where('a', '1'), after: { values: [], seq: 1900 } },
        { ...where('a', '1'), ...byB(true) },
        byB(false),
        { terms: [{ field: 'c', test: 'above', value: '11990' }] },
        { terms: [{ field: 'c', test: 'one of', values: ['10005', '11990'] }] },
        { order: ['c', 'a'].map((key) => ({ key, descending: true })) },
      ]) {
        visited.length = 0
        expect(await store.reader.entries({ ...all('Thing'), limit: 5, ...query })).not.toEqual([])
        expect(Math.max(...visited), JSON.stringify(query)).toBeLessThan(100)
      }
    }
  })

  test('makes do with fewer connections than it would like', async ({ skip }) => {
    const [{ is_superuser }] = await ask(POSTGRES, 'SHOW is_superuser')
    skip(is_superuser !== 'on', 'It takes a superuser to make a role')
    const url = new URL(await newDatabase())
    const name = url.pathname.slice(1)
    await ask(
      POSTGRES,
      `CREATE ROLE ${name} LOGIN PASSWORD 'few' CONNECTION LIMIT 4; ALTER DATABASE ${name} OWNER TO ${name}`,
    )
    onTestFinished(() =>
      ask(POSTGRES, `ALTER DATABASE ${name} OWNER TO CURRENT_USER`).then(() =>
        ask(url.href, `DROP OWNED BY ${name}; DROP ROLE ${name}`),
      ),
    )
    const store = await opened(Object.assign(new URL(url), { username: name, password: 'few' }).href)
    await Promise.all(Array.from({ length: 10 }, (_, index) => insert(store, `${index}`)))
    expect(await ask(url.href, 'SELECT FROM ninefold.records')).toHaveLength(10)
  })

  test('a node follows the layout that another has arranged', async () => {
    const url = await newDatabase()
    const [old, next] = [await opened(url), await opened(url)]
    await arrange(old, layout('a'))
    await insert(old, '1', { a: 'x', b: 'y' })
    await arrange(next, layout('b', 'a'))
    expect(await idsIn(old.reader, where('a', 'x'))).toEqual(['1'])
    await arrange(next, layout('a', 'b'))
    await insert(old, '2', { a: 'x', b: 'y' })
    expect(await idsIn(next.reader, where('b', 'y'))).toEqual(['1', '2'])
  })

  test('calls fail while the server is away, and then all works again, news too', async () => {
    const url = await newDatabase()
    const line = await relay(url)
    const [store, other] = [await opened(line.url), await opened(url)]
    await insert(store, 'a')
    line.drop()
    await expect(insert(store, 'b')).rejects.toThrow()
    await expect(store.ping()).rejects.toThrow()
    const heard = vi.fn()
    store.watch(heard)
    line.restore()
    await eventually(() => expect(heard).toHaveBeenCalledWith('timers'))
    heard.mockClear()
    await other.write(async (transaction) => transaction.addEvent(eventNamed('e')))
    await eventually(() => expect(heard.mock.calls[0]).toEqual(['events']))
    await insert(store, 'c')
    expect(await idsIn(store.reader)).toEqual(['a', 'c'])
  })

  test('calls do not wait for ever for a server that has fallen silent', async () => {
    const line = await relay(await newDatabase())
    const store = await opened(line.url)
    await insert(store, 'a')
    line.silence()
    const calls = await Promise.allSettled(Array.from({ length: 60 }, (_, index) => insert(store, `${index}`)))
    expect(new Set(calls.map(({ status }) => status))).toEqual(new Set(['rejected']))
    await expect(store.ping()).rejects.toThrow('has not answered')
    line.drop()
    line.restore()
    await eventually(() => store.ping())
    expect(await idsIn(store.reader)).toEqual(['a'])
  })

  test('a commit whose answer is lost is not run again', async () => {
    const url = await newDatabase()
    const line = await relay(url)
    const store = await opened(line.url)
    const work = vi.fn(async (transaction) => {
      await transaction.next('n')
      line.loseAnswerToCommit()
    })
    await expect(store.write(work)).rejects.toThrow()
    expect(work).toHaveBeenCalledTimes(1)
    await eventually(async () => expect((await store.reader.counters()).get('n')).toBe(1))
  })

  test("refuses somebody else's database untouched, unless it has a schema for the store", async () => {
    const url = await newDatabase()
    await ask(url, 'CREATE TABLE records (id integer)')
    expect(await refusal(url)).toMatch(/^Failure: .* is not a Ninefold store.*public\.records/)
    await ask(url, 'CREATE SCHEMA ninefold')
    await insert(await opened(url), 'a')
    expect(await ask(url, 'SELECT * FROM public.records')).toEqual([])
  })

  test('refuses a newer format, and an encoding that cannot hold all text', async () => {
    const url = await newDatabase()
    await (await openStore(url)).close()
    await ask(url, 'UPDATE ninefold.store_format SET version = 99')
    expect(await refusal(url)).toMatch(/^Failure: .* format 99/)
    expect(await ask(url, 'SELECT version FROM ninefold.store_format')).toEqual([{ version: 99 }])
    expect(await refusal(await newDatabase("ENCODING 'LATIN1' LOCALE 'C' TEMPLATE template0"))).toMatch(/LATIN1/)
  })

  test('says why it cannot connect, and never with the password', async () => {
    const { host, username, password } = new URL(POSTGRES)
    const line = await relay(POSTGRES)
    line.drop()
    expect(await refusal(`postgres://${username}:${password}@${host}/absent`)).toMatch(/^Failure: .*"absent".*createdb/)
    for (const url of [
      `postgres://nobody:hush@${host}/postgres`,
      `postgres://${host}/postgres?user=nobody&password=hush`,
      `postgres://nobody:hush@${new URL(line.url).host}/postgres`,
      `postgres://nobody:hush/hush?hush@${host}/postgres`,
    ]) {
      expect(await refusal(url)).toMatch(/^Failure: (?!.*hush)/)
    }
  })
})
