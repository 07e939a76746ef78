import { describe, expect, test } from 'vitest'
import {
  all,
  eventNamed,
  insert,
  keyOf,
  newRow,
  opened,
  WAYS_TO_WRITE,
  withSlowWrites,
} from '../../test/support/stores.js'
import { Random } from '../base/random.js'

const keys = [keyOf('room', 'text'), keyOf('start', 'number'), keyOf('end', 'number')]
const layout = (indexes) => [{ name: 'Thing', hasTenant: true, hasOwner: false, keys, indexes }]
const upTo = (count) => Array.from({ length: count }, (_, index) => index)

// On PostgreSQL, writes run in groups or apart, and each kind must respect the other.
const MIXES = WAYS_TO_WRITE.flatMap(({ name, place }) =>
  name === 'PostgreSQL'
    ? [0, 0.2].map((share) => ({ name: `${name}, ${100 * share}% of writes apart`, place, share }))
    : { name, place, share: 1 },
)

describe.each(MIXES)('$name, on as many nodes as it allows', ({ name, place, share }) => {
  async function start(indexes = [['room']]) {
    const location = await place()
    const random = Random.seeded(1)
    const open = async () => withSlowWrites(await opened(location), () => random.fraction() < share)
    const nodes = await Promise.all(upTo(name.startsWith('PostgreSQL') ? 2 : 1).map(open))
    await Promise.all(nodes.map((node) => node.write(async (transaction) => transaction.arrange(layout(indexes)))))
    const node = (index) => nodes[index % nodes.length]
    const atOnce = (count, work) => Promise.all(upTo(count).map((index) => node(index).write((tx) => work(tx, index))))
    return { node, atOnce }
  }

  test('counters give each number once, whichever is taken first', async () => {
    const { atOnce } = await start()
    const numbers = await atOnce(100, async (transaction, index) => {
      const taken = {}
      for (const counter of index % 4 < 2 ? 'ab' : 'ba') taken[counter] = await transaction.next(counter)
      return taken
    })
    expect(numbers.sort((x, y) => x.a - y.a)).toEqual(upTo(100).map((index) => ({ a: index + 1, b: index + 1 })))
  })

  test.each([
    ['an index', [['room'], ['start']]],
    ['no index', []],
  ])('a rule across records holds, with %s', async (_, indexes) => {
    const { node, atOnce } = await start(indexes)
    await atOnce(100, async (transaction, index) => {
      const booking = { room: `${index % 3}`, start: index % 10, end: (index % 10) + 2 }
      const terms = [
        { field: 'room', test: 'equals', value: booking.room },
        { field: 'start', test: 'below', value: booking.end },
        { field: 'end', test: 'above', value: booking.start },
      ]
      // What a nested work has read still counts after it is undone, and catching a conflict does not get past it.
      const count = async () => Promise.reject(await transaction.count({ ...all('Thing'), tenant: '', terms }))
      if ((await transaction.nested(count).catch((found) => found)) > 0) return
      await transaction.insert(newRow('Thing', `${index}`, booking), booking)
    })
    const bookings = (await node(0).reader.entries(all('Thing'))).map(([, json]) => JSON.parse(json))
    const clashes = bookings.filter((a) =>
      bookings.some((b) => a !== b && a.room === b.room && Math.abs(a.start - b.start) < 2),
    )
    expect(bookings.length).toBeGreaterThanOrEqual(12)
    expect(clashes).toEqual([])
  })

  test('a conflict within nested work that is undone does not make a write happen twice', async () => {
    const { node, atOnce } = await start()
    await atOnce(40, async (transaction, index) => {
      const undone = async () => Promise.reject(await transaction.raise('shared', 1))
      await transaction.nested(undone).catch(() => {})
      await transaction.addEvent(eventNamed(`${index}`))
    })
    expect(await node(0).reader.eventsAfter(0, 99)).toHaveLength(40)
  })

  test('an id, and a name on a shelf, go to one of those who ask', async () => {
    const { atOnce } = await start()
    const rows = await atOnce(30, async (transaction) => transaction.insert(newRow('Thing', 'a'), {}))
    expect(rows.filter(Boolean)).toHaveLength(1)
    const firsts = await atOnce(30, async (transaction, index) => {
      const known = await transaction.getValue('replies', 'key', 0)
      if (known === undefined) await transaction.setValue('replies', 'key', `${index}`, null)
      return known ?? `${index}`
    })
    expect(new Set(firsts).size).toBe(1)
  })

  test('writes of every kind come out as they would one at a time, in the order of their events', async () => {
    const { node, atOnce } = await start([['room'], ['start']])
    const count = 250
    const stepsOf = (index) => {
      const random = Random.seeded(index)
      return upTo(3).map(() => ({
        does: random.pick(['put', 'put', 'remove', 'room', 'range', 'id']),
        id: `${random.integer(0, 14)}`,
        record: { room: random.pick('abcdef'), start: random.integer(0, 9), by: index },
      }))
    }
    const seen = await atOnce(count, async (transaction, index) => {
      const found = []
      for (const { does, id, record } of stepsOf(index)) {
        const by = {
          room: { terms: [{ field: 'room', test: 'equals', value: record.room }] },
          range: { terms: [{ field: 'start', test: 'above', value: record.start }] },
        }
        const rows = await transaction.rows({ ...all('Thing'), tenant: '', owner: '', ...(by[does] ?? { id }) })
        found.push(rows.map(({ json }) => json).sort())
        if (does === 'remove' && rows[0]) await transaction.remove(rows[0])
        if (does === 'put' && rows[0]) await transaction.update(rows[0], newRow('Thing', id, record), record)
        if (does === 'put' && !rows[0]) await transaction.insert(newRow('Thing', id, record), record)
      }
      await transaction.addEvent(eventNamed(`${index}`))
      return found
    })
    const events = await node(0).reader.eventsAfter(0, count + 1)
    expect(events).toHaveLength(count)
    const model = new Map()
    for (const event of events) {
      const found = stepsOf(Number(event.id)).map(({ does, id, record }) => {
        const matches = ([otherId, { room, start }]) =>
          ({ room: room === record.room, range: start > record.start })[does] ?? otherId === id
        const rows = [...model].filter(matches).map(([, stored]) => JSON.stringify(stored))
        if (does === 'remove') model.delete(id)
        if (does === 'put') model.set(id, record)
        return rows.sort()
      })
      expect(seen[event.id]).toEqual(found)
    }
  })

  test('a reader that follows the stream misses no event', async () => {
    const { node, atOnce } = await start()
    let writing = true
    const writes = atOnce(300, async (transaction, index) => transaction.addEvent(eventNamed(`${index}`))).then(() => {
      writing = false
    })
    const followed = []
    for (let last = false; !last; await new Promise(setImmediate)) {
      last = !writing
      followed.push(...(await node(1).reader.eventsAfter(followed.at(-1)?.position ?? 0, 999)))
    }
    await writes
    expect(followed).toHaveLength(300)
  })

  test('a delivery goes to one claimant, and an allowance is not overdrawn', async () => {
    const { node, atOnce } = await start()
    const { seq } = await insert(node(0), 'a')
    await atOnce(20, async (transaction) =>
      transaction.addDelivery({ eventId: 'e', eventType: 't', body: '', subscription: seq, due: 0 }),
    )
    const claims = await Promise.all(
      upTo(10).map((index) =>
        node(index).claim({ now: 0, limit: 3, lease: 60_000, admits: (load) => load.ofSubscription < 15 }),
      ),
    )
    expect(claims.flat()).toHaveLength(15)
    expect(new Set(claims.flat().map(({ id }) => id)).size).toBe(15)
    const allowances = ['a', 'b'].map((name) => ({ name, count: 7, window: 100 }))
    const waits = upTo(40).map((index) => node(index).admit(index % 4 < 2 ? allowances : allowances.toReversed(), 0))
    expect((await Promise.all(waits)).filter((wait) => wait === 0)).toHaveLength(7)
  })
})
