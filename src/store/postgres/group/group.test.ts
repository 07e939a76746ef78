import { setTimeout as sleep } from 'node:timers/promises'
import pg from 'pg'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { ask, newDatabase, POSTGRES, relay } from '../../../../test/support/postgres.js'
import { all, eventNamed, gate, idsIn, insert, keyOf, newRow, opened } from '../../../../test/support/stores.js'
import { Connection } from '../connection.js'

const WAITS_FOR_A_LOCK = "datname = current_database() AND wait_event_type = 'Lock'"

const upTo = (count) => Array.from({ length: count }, (_, index) => index)
const named = (id) => ({ ...all('Thing'), tenant: '', owner: '', id })

async function create(transaction) {
  for (;;) {
    const row = await transaction.insert(newRow('Thing', `${await transaction.next('n')}`), {}, true)
    if (row) return row
  }
}

async function addOne(transaction, id) {
  const [row] = await transaction.rows(named(id))
  const record = { count: JSON.parse(row.json).count + 1 }
  await transaction.update(row, newRow('Thing', id, record), record)
  return record.count
}

/** A write that holds its locks until the gate opens. */
function held(store, work) {
  const slow = gate()
  const written = store.write(async (transaction) => {
    transaction.mayBeSlow()
    const result = await work(transaction)
    await slow.reach()
    return result
  })
  onTestFinished(slow.open)
  return { ...slow, written }
}

const untilOneWaits = (url) =>
  vi.waitUntil(async () => (await ask(url, `SELECT FROM pg_stat_activity WHERE ${WAITS_FOR_A_LOCK}`)).length > 0, 5000)

describe.skipIf(!POSTGRES)('writes that arrive together on PostgreSQL', () => {
  test.each([
    ['creates', create],
    ['updates of one record', (transaction) => addOne(transaction, 'hot')],
    ['updates of a record each', (transaction, index) => addOne(transaction, `own ${index}`)],
  ])('share one commit and a few statements: %s', async (_, work) => {
    const url = await newDatabase()
    const store = await opened(url)
    await Promise.all(['hot', ...upTo(50).map((index) => `own ${index}`)].map((id) => insert(store, id, { count: 0 })))
    const sent = vi.spyOn(Connection.prototype, 'sendAll')
    onTestFinished(() => sent.mockRestore())
    await Promise.all(
      upTo(50).map((index) =>
        store.write(async (transaction) => {
          await work(transaction, index)
          await transaction.addEvent(eventNamed(`${index}`))
        }),
      ),
    )
    expect(sent.mock.calls.flatMap(([statements]) => statements).length).toBeLessThan(15)
    expect(await ask(url, 'SELECT count(*)::int FROM ninefold.events GROUP BY xmin')).toEqual([{ count: 50 }])
  })

  test('are listed in the order of their numbers, on any node and beside writes that are refused', async () => {
    const url = await newDatabase()
    const nodes = [await opened(url), await opened(url)]
    const writes = upTo(90).map((index) =>
      nodes[index % 2].write(async (transaction) => {
        if (index % 4 === 0) await transaction.rows(named('other'))
        const number = await transaction.next('n')
        if (index % 5 === 0) await transaction.count(all('Other'))
        await transaction.insert(newRow('Thing', `${number}`), {}, true)
        if (index % 9 === 0) throw new Error('no')
      }),
    )
    await Promise.allSettled(writes)
    expect(await idsIn(nodes[0].reader)).toEqual(upTo(80).map((index) => `${index + 1}`))
  })

  test('find out that a drawn id is taken', async () => {
    const store = await opened(await newDatabase())
    await insert(store, '2')
    const rows = await Promise.all(upTo(3).map(() => store.write(create)))
    expect(rows.map(({ id }) => id).sort()).toEqual(['1', '3', '4'])
  })

  test('do not fail with one that the database refuses', async () => {
    const store = await opened(await newDatabase())
    const outcomes = await Promise.allSettled([
      insert(store, 'a'),
      insert(store, 'b', {}, { json: '"\u0000"' }),
      insert(store, 'c'),
    ])
    expect(outcomes.map(({ status }) => status)).toEqual(['fulfilled', 'rejected', 'fulfilled'])
    expect((await idsIn(store.reader)).sort()).toEqual(['a', 'c'])
  })

  test('wait for a slow write only where they touch its records, however many are slow', async () => {
    const store = await opened(await newDatabase())
    await Promise.all(['busy', 'free'].map((id) => insert(store, id, { count: 0 })))
    const slow = held(store, (transaction) => addOne(transaction, 'busy'))
    await slow.reached
    const others = upTo(12).map((index) => held(store, (transaction) => transaction.next(`${index}`)))
    const add = (id) => upTo(20).map(() => store.write((transaction) => addOne(transaction, id)))
    const [busy, free] = [add('busy'), add('free')]
    expect(Math.max(...(await Promise.all(free)))).toBe(20)
    expect(await Promise.race([...busy, sleep(50, 'waiting')])).toBe('waiting')
    for (const { open } of [slow, ...others]) open()
    expect(new Set(await Promise.all([slow.written, ...busy]))).toEqual(new Set(upTo(21).map((index) => index + 1)))
  })

  test.each(['a', 'b', 'c', 'd'])('hold nothing while they wait for a slow write: %s', async (id) => {
    const url = await newDatabase()
    const store = await opened(url)
    await Promise.all([id, 'free'].map((each) => insert(store, each, { count: 0 })))
    const slow = held(store, (transaction) => transaction.rows(named(id)))
    const brief = held(store, (transaction) => transaction.count(all('Thing')))
    await Promise.all([slow.reached, brief.reached])
    const waiting = store.write((transaction) => addOne(transaction, id))
    await untilOneWaits(url)
    brief.open()
    await brief.written
    expect(await store.write((transaction) => addOne(transaction, 'free'))).toBe(1)
    slow.open()
    expect(await waiting).toBe(1)
  })

  test('are not held up by a reader that waits for a slow writer of other records', async () => {
    const url = await newDatabase()
    const store = await opened(url)
    await Promise.all(['busy', 'free'].map((id) => insert(store, id, { count: 0 })))
    const count = (transaction) => transaction.count(all('Thing'))
    const first = held(store, count)
    await first.reached
    // Refused at its commit, it runs again with its right to write in hand.
    const [again, runs] = [gate(), []]
    onTestFinished(again.open)
    const slow = store.write(async (transaction) => {
      transaction.mayBeSlow()
      await addOne(transaction, 'busy')
      if (runs.push(true) > 1) await again.reach()
    })
    await untilOneWaits(url)
    first.open()
    await again.reached
    const second = held(await opened(url), count)
    second.open()
    await untilOneWaits(url)
    expect(await store.write((transaction) => addOne(transaction, 'free'))).toBe(1)
    again.open()
    await Promise.all([slow, second.written])
  })

  test('take no more locks than the server has room for, beside a slow write', async () => {
    const store = await opened(await newDatabase())
    const keys = [{ ...keyOf('tags', 'text'), path: ['tags', '*'] }]
    const layout = [{ name: 'Thing', hasTenant: false, hasOwner: false, keys, indexes: [['tags']] }]
    await store.write((transaction) => transaction.arrange(layout))
    const slow = held(store, (transaction) => transaction.next('n'))
    await slow.reached
    const sent = vi.spyOn(Connection.prototype, 'sendAll')
    onTestFinished(() => sent.mockRestore())
    await Promise.all(upTo(100).map((id) => insert(store, `${id}`, { tags: upTo(300).map((tag) => `${id} ${tag}`) })))
    const answers = await Promise.allSettled(sent.mock.results.map(({ value }) => value))
    expect(answers.filter(({ status }) => status === 'rejected')).toEqual([])
    expect(await store.reader.count(all('Thing'))).toBe(100)
  })

  test('are not held up for long by one that waits for a row', async () => {
    const url = await newDatabase()
    const store = await opened(url)
    await insert(store, 'locked', { count: 0 })
    const client = new pg.Client(url)
    await client.connect()
    onTestFinished(() => client.end())
    await client.query('BEGIN; SELECT FROM ninefold.records FOR UPDATE')
    const waiting = store.write((transaction) => addOne(transaction, 'locked'))
    await untilOneWaits(url)
    expect(await store.write((transaction) => transaction.next('n'))).toBe(1)
    await client.query('ROLLBACK')
    expect(await waiting).toBe(1)
  })

  test('are not held up for long by a node that freezes in its turn', async () => {
    const url = await newDatabase()
    const line = await relay(url)
    const [frozen, other] = [await opened(line.url), await opened(url)]
    const turn = gate()
    const lost = frozen.write(async (transaction) => {
      await transaction.next('n')
      line.silence()
      turn.reach()
    })
    const refused = expect(lost).rejects.toThrow()
    await turn.reached
    expect(await other.write((transaction) => transaction.next('n'))).toBe(1)
    line.drop()
    await refused
  })
})
