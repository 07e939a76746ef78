import { setTimeout as sleep } from 'node:timers/promises'
import { describe, expect, test, vi } from 'vitest'
import { all, eventNamed, gate, idsIn, insert, keyOf, newRow, WAYS_TO_WRITE } from '../../test/support/stores.js'

const AWKWARD = `'"?$1\\ \u0000\u0001\ud800 ü😀`
// Too long for an entry of a PostgreSQL index, even when compressed.
const LONG = Array.from({ length: 3000 }, (_, index) => String.fromCodePoint(0x4e00 + ((index * 7919) % 20_000))).join(
  '',
)

const plain = { name: 'Thing', hasTenant: false, hasOwner: false, keys: [], indexes: [] }
const bySize = { ...plain, keys: [keyOf('size', 'number')], indexes: [['size']] }
const sized = (value) => ({ ...all('Thing'), terms: [{ field: 'size', test: 'equals', value }] })

describe.each(WAYS_TO_WRITE)('$name', ({ open }) => {
  describe('rows', () => {
    test.each([AWKWARD, LONG].map((text) => [text.length, text]))(
      'keeps names of %i characters exactly',
      async (_, name) => {
        const store = await open()
        const json = '{ "b":1.0, "a":"\\u0000",  "n":9223372036854775807 }'
        const given = {
          resource: AWKWARD,
          id: name,
          tenant: name,
          owner: name,
          json,
          tag: AWKWARD,
          entered: 1.5,
          due: 7,
        }
        const row = await store.write(async (transaction) => {
          await transaction.arrange([{ ...plain, name: AWKWARD, hasTenant: true, hasOwner: true }])
          await transaction.insert({ ...given, id: `${name}x`, owner: `${name}x` }, {})
          return transaction.insert(given, {})
        })
        expect(row).toEqual({ ...given, seq: row.seq })
        expect(await store.reader.row(row.seq)).toEqual(row)
        for (const by of [{ id: name }, { id: name, tenant: name, owner: name }, { tenant: name, owner: name }]) {
          expect(await store.reader.rows({ ...all(AWKWARD), ...by })).toEqual([row])
        }
        expect(await store.reader.resources()).toEqual([AWKWARD])
      },
    )

    test('takes an id once for each resource and holder', async () => {
      const store = await open()
      expect(await insert(store, 'a')).toBeDefined()
      expect(await insert(store, 'a')).toBeUndefined()
      for (const other of [{ tenant: 't' }, { owner: 't' }, { resource: 'Other' }]) {
        expect(await insert(store, 'a', {}, other)).toBeDefined()
      }
    })

    test('never uses a seq again', async () => {
      const store = await open()
      const first = await insert(store, 'a')
      await store.write(async (transaction) => transaction.remove(first))
      expect((await insert(store, 'a')).seq).toBeGreaterThan(first.seq)
      expect(await store.reader.row(first.seq)).toBeUndefined()
    })

    test('keeps indexes right when given a copy of the row from before an update', async () => {
      const store = await open()
      await store.write(async (transaction) => {
        await transaction.arrange([bySize])
        const row = await transaction.insert(newRow('Thing', 'a', { size: 1 }), { size: 1 })
        for (const size of [2, 3]) await transaction.update(row, newRow('Thing', 'a', { size }), { size })
      })
      expect(await Promise.all([1, 2, 3].map((size) => store.reader.count(sized(size))))).toEqual([0, 0, 1])
    })

    test('finds one of thousands of values', async () => {
      const store = await open()
      for (const size of [5, 40_001, 39_999]) await insert(store, `${size}`, { size })
      const terms = [{ field: 'size', test: 'one of', values: Array.from({ length: 40_000 }, (_, index) => index) }]
      for (const layout of [bySize, { ...bySize, indexes: [] }]) {
        await store.write(async (transaction) => transaction.arrange([layout]))
        expect(await idsIn(store.reader, { terms })).toEqual(['5', '39999'])
      }
    })

    test('gives the rows that are due, earliest first', async () => {
      const store = await open()
      expect(await store.reader.nextDue()).toEqual({ move: undefined, delivery: undefined })
      for (const due of [30, null, 10, 20]) await insert(store, `${due}`, {}, { due })
      expect((await store.reader.dueRows(20, 5)).map(({ id }) => id)).toEqual(['10', '20'])
      expect((await store.reader.nextDue()).move).toBe(10)
    })

    test('follows a layout that drops a resource and takes it back', async () => {
      const store = await open()
      const arrange = (layout) => store.write(async (transaction) => transaction.arrange(layout))
      await arrange([bySize])
      const gone = await insert(store, 'a', { size: 1 })
      await arrange([])
      await store.write(async (transaction) => transaction.remove(gone))
      await insert(store, 'b', { size: 1 })
      await arrange([bySize])
      expect(await store.reader.count(sized(1))).toBe(1)
    })
  })

  describe('a write', () => {
    test('that throws keeps nothing, and spares those beside it', async () => {
      const store = await open()
      await store.write(async (transaction) => transaction.arrange([bySize]))
      const failing = store.write(async (transaction) => {
        await transaction.insert(newRow('Thing', 'b'), {})
        await transaction.addEvent(eventNamed('lost'))
        await transaction.next('n')
        await transaction.arrange([plain])
        throw new Error('no')
      })
      await Promise.all([
        insert(store, 'a', { size: 1 }),
        expect(failing).rejects.toThrow('no'),
        insert(store, 'c', { size: 1 }),
      ])
      expect((await idsIn(store.reader, sized(1))).sort()).toEqual(['a', 'c'])
      expect(await store.reader.count(all('Thing'))).toBe(2)
      expect(await store.reader.eventsAfter(0, 9)).toEqual([])
      expect(await store.reader.counters()).toEqual(new Map())
    })

    test('gives the rows that it was told of, however many around it fail', async () => {
      const store = await open()
      const writes = Array.from({ length: 40 }, (_, index) =>
        store.write(async (transaction) => {
          const row = await transaction.insert(newRow('Thing', `${index}`), {})
          await transaction.raise(`${index}`, 1)
          if (index % 3 === 2 || index % 7 === 0) throw new Error('no')
          return row
        }),
      )
      const kept = (await Promise.allSettled(writes)).flatMap(({ value }) => value ?? [])
      expect(kept).toHaveLength(23)
      expect(await store.reader.rows(all('Thing'))).toEqual(kept.sort((a, b) => a.seq - b.seq))
      expect((await store.reader.counters()).size).toBe(23)
    })

    test('draws each number once and skips none, however many around it fail, wait or are undone', async () => {
      const store = await open()
      const refuse = () => Promise.reject(new Error('no'))
      const writes = Array.from({ length: 40 }, (_, index) =>
        store.write(async (transaction) => {
          const name = index % 9 === 8 ? 'other' : 'one'
          const number = await transaction.next(name)
          if (index % 4 === 1)
            await transaction.nested(async () => refuse(await transaction.next(name))).catch(() => {})
          if (index % 11 === 5) await sleep(1)
          if (index % 13 === 6) await transaction.raise(name, 1)
          if (index === 30) expect((await transaction.counters()).get(name)).toBe(number)
          return index % 7 === 3 ? refuse() : { name, number }
        }),
      )
      const kept = (await Promise.allSettled(writes)).flatMap(({ value }) => value ?? [])
      const drawn = (counter) => kept.flatMap(({ name, number }) => (name === counter ? number : []))
      expect(drawn('one').sort((a, b) => a - b)).toEqual(Array.from({ length: 31 }, (_, index) => index + 1))
      expect(Object.fromEntries(await store.reader.counters())).toEqual({ one: 31, other: 3 })
    })

    test('sees its own writes, which no reader sees before the commit', async () => {
      const store = await open()
      await store.write(async (transaction) => {
        const row = await transaction.insert(newRow('Thing', 'a'), {})
        await transaction.setValue('notes', 'n', 'v', null)
        await sleep(5)
        expect(await idsIn(store.reader)).toEqual([])
        expect(await transaction.row(row.seq)).toEqual(row)
        expect(await store.reader.getValue('notes', 'n', 0)).toBeUndefined()
        expect(await transaction.getValue('notes', 'n', 0)).toBe('v')
        expect(await idsIn(store.reader)).toEqual([])
      })
      expect(await idsIn(store.reader)).toEqual(['a'])
    })

    test('is answered while a slower one after it goes on', async () => {
      const store = await open()
      const slow = gate()
      const quick = insert(store, 'quick')
      const waiting = store.write(async (transaction) => {
        const row = await transaction.insert(newRow('Thing', 'slow'), {})
        await slow.reach()
        return row
      })
      await Promise.all([quick, slow.reached])
      expect(await idsIn(store.reader)).toEqual(['quick'])
      slow.open()
      const row = await waiting
      expect(await store.reader.row(row.seq)).toEqual(row)
    })

    test('indexes a record as it was given, even if the object changes later', async () => {
      const store = await open()
      await store.write(async (transaction) => {
        await transaction.arrange([bySize])
        const record = { size: 1 }
        await transaction.insert(newRow('Thing', 'a', record), record)
        record.size = 2
        expect(await idsIn(store.reader)).toEqual([])
      })
      expect(await idsIn(store.reader, sized(1))).toEqual(['a'])
    })

    test('is dropped at once when its signal aborts', async () => {
      const store = await open()
      const [slow, controller] = [gate(), new AbortController()]
      let late = null
      const aborted = store.write(async (transaction) => {
        await transaction.insert(newRow('Thing', 'a'), {})
        await slow.reach()
        late = (async () => transaction.insert(newRow('Thing', 'b'), {}))().catch((reason) => reason)
      }, controller.signal)
      await slow.reached
      controller.abort('too slow')
      await expect(aborted).rejects.toBe('too slow')
      expect(await insert(store, 'a')).toBeDefined()
      slow.open()
      await vi.waitFor(async () => expect(await late).toBe('too slow'), { timeout: 15_000 })
      await expect(store.write(async () => {}, controller.signal)).rejects.toBe('too slow')
      expect(await idsIn(store.reader)).toEqual(['a'])
    })

    test('undoes only the nested work that throws', async () => {
      const store = await open()
      await store.write(async (transaction) => {
        const add = async (id) => {
          await transaction.insert(newRow('Thing', id, { size: 1 }), { size: 1 })
          await transaction.addEvent(eventNamed(id))
        }
        await add('before')
        const undone = transaction.nested(async () => {
          await transaction.nested(() => add('inner'))
          await transaction.arrange([bySize])
          expect(await idsIn(store.reader)).toEqual([])
          await add('outer')
          throw new Error('no')
        })
        await expect(undone).rejects.toThrow('no')
        await transaction.nested(() => add('after'))
      })
      expect(await idsIn(store.reader)).toEqual(['before', 'after'])
      expect(await store.reader.eventsAfter(0, 9)).toMatchObject([{ id: 'before' }, { id: 'after' }])
      await expect((async () => store.reader.count(sized(1)))()).rejects.toThrow('not arranged')
    })

    test('cannot go on after its end', async () => {
      const store = await open()
      const transaction = await store.write(async (transaction) => transaction)
      await expect((async () => transaction.next('n'))()).rejects.toThrow('has ended')
    })

    test('that is waiting is finished before the store closes', async () => {
      const store = await open()
      const write = insert(store, 'a')
      await store.close()
      expect(await write).toBeDefined()
      await expect(insert(store, 'b')).rejects.toThrow()
      await expect(store.ping()).rejects.toThrow()
    })
  })

  test('counts from 1 for each name, and from above what it was raised to', async () => {
    const store = await open()
    const given = await store.write(async (transaction) => {
      const numbers = [await transaction.next(AWKWARD), await transaction.next(LONG), await transaction.next(AWKWARD)]
      for (const value of [2 ** 40, 3]) await transaction.raise(LONG, value)
      return [...numbers, await transaction.next(LONG)]
    })
    expect(given).toEqual([1, 1, 2, 2 ** 40 + 1])
    expect(Object.fromEntries(await store.reader.counters())).toEqual({ [AWKWARD]: 2, [LONG]: 2 ** 40 + 1 })
  })

  test('recalls a value from its own shelf until it expires', async () => {
    const store = await open()
    for (const value of ['old', AWKWARD])
      await store.write(async (transaction) => transaction.setValue('tokens', LONG, value, 100))
    expect(await store.reader.getValue('tokens', LONG, 99)).toBe(AWKWARD)
    expect(await store.reader.getValue('tokens', LONG, 100)).toBeUndefined()
    expect(await store.reader.getValue('replies', LONG, 99)).toBeUndefined()
  })

  test('gives events in order, and tells watchers', async () => {
    const store = await open()
    const heard = vi.fn()
    store.watch(heard)
    expect(await store.reader.lastPosition()).toBe(0)
    const events = ['a', AWKWARD, 'c'].map(eventNamed)
    await store.write(async (transaction) => {
      for (const event of events) await transaction.addEvent(event)
      expect(await transaction.eventsAfter(0, 9)).toMatchObject(events)
    })
    const position = await store.reader.positionOf('a')
    expect(await store.reader.eventsAfter(position, 1)).toEqual([{ ...events[1], position: position + 1 }])
    expect(await store.reader.lastPosition()).toBe(position + 2)
    expect(await store.reader.positionOf(LONG)).toBeUndefined()
    expect(heard).toHaveBeenCalledWith('events')
  })

  describe('deliveries', () => {
    const claim = { now: 100, limit: 9, lease: 60_000, admits: (load) => load.ofSubscription < 9 }
    const add = (store, ...wanted) =>
      store.write(async (transaction) => {
        for (const [subscription, due] of wanted) {
          await transaction.addDelivery({ eventId: `${due}`, eventType: 't', body: '{}', subscription, due })
        }
      })
    const dues = (deliveries) => deliveries.map(({ due }) => due)

    test('are claimed once, oldest first, and again only when settled as pending', async () => {
      const store = await open()
      await add(store, [1, 20], [1, 10], [1, 101])
      const claimed = await store.claim(claim)
      expect(dues(claimed)).toEqual([10, 20])
      expect(await store.claim(claim)).toEqual([])
      expect((await store.reader.nextDue()).delivery).toBe(101)
      const progress = { state: 'pending', attempts: 1, due: 50, outcome: AWKWARD }
      await store.settle(claimed[0].id, progress)
      await store.settle(claimed[1].id, { ...progress, state: 'delivered' })
      await store.settle(claimed[1].id, progress)
      expect(await store.claim(claim)).toEqual([{ ...claimed[0], ...progress }])
      expect((await store.reader.deliveries(9)).map(({ state }) => state)).toEqual(['pending', 'pending', 'delivered'])
    })

    test('come free when their lease ends', async () => {
      const store = await open()
      await add(store, [1, 10])
      await store.claim({ ...claim, lease: 20 })
      await vi.waitFor(async () => expect(dues(await store.claim(claim))).toEqual([10]), { timeout: 15_000 })
    })

    test('of one subscription cannot crowd out the rest', async () => {
      const store = await open()
      await add(store, ...[1, 2, 3, 4, 5].map((due) => [1, due]), [2, 6])
      expect(dues(await store.claim({ ...claim, limit: 3, admits: (load) => load.ofSubscription < 2 }))).toEqual([
        1, 2, 6,
      ])
      expect(await store.claim({ ...claim, admits: (load) => load.ofSubscription < 2 })).toEqual([])
    })

    test('end with their subscription', async () => {
      const store = await open()
      const subscription = await insert(store, 'a')
      await add(store, [subscription.seq, 1], [subscription.seq + 1, 2])
      await store.write(async (transaction) => transaction.remove(subscription))
      expect(dues(await store.claim(claim))).toEqual([2])
    })

    test('are swept once finished, with old events and expired values', async () => {
      const store = await open()
      await add(store, [1, 1], [1, 2])
      await store.settle((await store.claim(claim))[0].id, { state: 'failed', attempts: 1, due: 1, outcome: '' })
      await store.write(async (transaction) => {
        for (let time = 0; time <= 1500; time++) await transaction.addEvent({ ...eventNamed(`${time}`), time })
        for (const expires of [10, 11, null]) await transaction.setValue('replies', `${expires}`, 'v', expires)
      })
      await store.sweep(10, 1500)
      expect(dues(await store.reader.deliveries(9))).toEqual([2])
      expect(await store.reader.eventsAfter(0, 9)).toMatchObject([{ id: '1500' }])
      const recalled = ['10', '11', 'null'].map((name) => store.reader.getValue('replies', name, 0))
      expect(await Promise.all(recalled)).toEqual([undefined, 'v', 'v'])
    })
  })

  test('counts a request against all of its allowances or none', async () => {
    const store = await open()
    const [tight, loose] = [
      { name: AWKWARD, count: 1, window: 100 },
      { name: LONG, count: 2, window: 1000 },
    ]
    expect(await store.admit([tight, loose], 0)).toBe(0)
    expect(await store.admit([tight, loose], 30)).toBe(70)
    expect(await store.admit([tight, loose], 100)).toBe(0)
    expect(await store.admit([tight, loose], 400)).toBe(600)
    expect(await store.admit([tight], 450)).toBe(0)
    expect(await store.admit([tight], 500)).toBe(50)
  })

  test('clears all but the notes, and goes on numbering', async () => {
    const store = await open()
    const once = [{ name: 'a', count: 1, window: 100 }]
    await store.admit(once, 0)
    await store.write(async (transaction) => {
      await transaction.arrange([bySize])
      await transaction.insert(newRow('Thing', 'a', { size: 1 }), { size: 1 })
      for (const shelf of ['notes', 'tokens']) await transaction.setValue(shelf, 'n', 'v', null)
      await transaction.next('n')
      await transaction.addEvent(eventNamed('before'))
    })
    const position = await store.reader.lastPosition()
    await store.write(async (transaction) => {
      await transaction.addEvent(eventNamed('cleared'))
      await transaction.clear()
      await transaction.addEvent(eventNamed('after'))
    })
    const { reader } = store
    expect([await reader.count(sized(1)), await reader.resources(), (await reader.counters()).size]).toEqual([0, [], 0])
    expect([await reader.getValue('notes', 'n', 0), await reader.getValue('tokens', 'n', 0)]).toEqual(['v', undefined])
    expect(await reader.eventsAfter(0, 9)).toEqual(await reader.eventsAfter(position, 9))
    expect(await reader.eventsAfter(0, 9)).toMatchObject([{ id: 'after' }])
    expect(await store.admit(once, 1)).toBe(0)
  })
})
