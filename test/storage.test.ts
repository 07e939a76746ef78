import { copyFileSync, existsSync, readdirSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { gzipSync } from 'node:zlib'
import { describe, expect, test } from 'vitest'
import { dumpStore } from '../src/store/dump/dump.js'
import { emptyTally } from '../src/store/dump/lines.js'
import { loadStore } from '../src/store/dump/load.js'
import { inProject, run, scratch } from './support/command.js'
import { ask, POSTGRES } from './support/postgres.js'
import { all, DURABLE_STORES, eventNamed, idsIn, insert, keyOf, newRow, opened } from './support/stores.js'

// These three files hold the same data in the first formats. They may never change: every later build must read them.
const fixture = (name) => inProject(`test/fixtures/store/${name}`)
const DUMP = readFileSync(fixture('dump-1.ndjson'), 'utf8')

async function placeFixture({ name, place }) {
  const location = await place()
  if (name === 'SQLite') copyFileSync(fixture('sqlite-1.db'), location)
  else await ask(location, readFileSync(fixture('postgres-1.sql'), 'utf8'))
  return location
}

async function dump(location) {
  let text = ''
  for await (const lines of dumpStore(location, emptyTally())) text += lines
  return text
}

/** In pieces that end in the middle of lines and of characters. */
function load(location, content) {
  const bytes = Buffer.from(content)
  const pieces = Array.from({ length: Math.ceil(bytes.length / 7) }, (_, index) =>
    bytes.subarray(index * 7, index * 7 + 7),
  )
  return loadStore(location, pieces, 'dump')
}

test.skipIf(!POSTGRES)('a node of format 1 can take no lock once PostgreSQL has a later format', async () => {
  const location = await placeFixture(DURABLE_STORES.at(-1))
  const lock = () => ask(location, "SELECT ninefold.insist(pg_try_advisory_lock(1, 0), 'Another write has topic 1')")
  expect(await lock()).toEqual([{ insist: true }])
  await opened(location)
  await expect(lock()).rejects.toThrow('does not exist')
})

describe.each(DURABLE_STORES)('$name', (kind) => {
  test('opens a store of format 1, and finds its records by the indexes that it has', async () => {
    const location = await placeFixture(kind)
    const store = await opened(location)
    const holder = { tenant: 'north', owner: 'ann\u0000' }
    const find = (field, test, value) => idsIn(store.reader, { ...holder, terms: [{ field, test, value }] })
    expect(await idsIn(store.reader, { ...holder, id: 'long'.repeat(40) })).toHaveLength(1)
    expect(await find('name', 'equals', 'Straße\u0000\ud800😀\u2028')).toEqual(['a'])
    expect(await find('name', 'equals', 'x'.repeat(700))).toEqual(['b'])
    expect(await find('name', 'contains', 'STRASSE')).toEqual(['a'])
    expect(await find('size', 'equals', 2n ** 63n - 1n)).toEqual(['a'])
    expect(await find('size', 'equals', -0.25)).toEqual(['b'])
    expect(await find('done', 'equals', false)).toEqual(['b'])
    expect(await find('at', 'equals', '2030-01-01T01:00:00.000001+01:00')).toEqual(['a'])
    expect(await find('tags', 'has', 'red')).toEqual(['a', 'b'])
    expect(await store.reader.getValue('replies', 'key'.repeat(50), 0)).toBe('reply\u0000')
    expect(await dump(location)).toBe(DUMP)
  })

  test('sends the pending deliveries of a store of format 1', async () => {
    const store = await opened(await placeFixture(kind))
    const pending = (await store.reader.deliveries(99)).filter(({ state }) => state === 'pending')
    expect(pending).not.toEqual([])
    expect(await store.claim({ now: 9e15, limit: 99, lease: 60_000, admits: () => true })).toEqual(pending.toReversed())
  })

  test('loads a dump of format 1, gives it back, and goes on numbering', async () => {
    const location = await kind.place()
    await load(location, `\ufeff${DUMP.replaceAll('\n', '\r\n')}\r\n`)
    expect(await dump(location)).toBe(DUMP)
    const store = await opened(location)
    const { end } = JSON.parse(DUMP.trim().split('\n').at(-1))
    expect((await insert(store, 'new')).seq).toBe(end.records + 1)
    await store.write(async (transaction) => transaction.addEvent(eventNamed('new')))
    expect(await store.reader.positionOf('new')).toBe(end.events + 1)
  })

  test('the dump of a large store brings its indexes along', async () => {
    const [from, to] = [await kind.place(), await kind.place()]
    const store = await opened(from)
    await store.write(async (transaction) => {
      const keys = [keyOf('size', 'number')]
      await transaction.arrange([{ name: 'Thing', hasTenant: false, hasOwner: false, keys, indexes: [['size']] }])
      for (let id = 0; id < 1234; id++)
        await transaction.insert(newRow('Thing', `${id}`, { size: id % 10 }), { size: id % 10 })
    })
    const text = await dump(from)
    await expect(load(to, text.replace('\\"path', '\\"way'))).rejects.toThrow('dump:2: this line')
    await load(to, text)
    expect(await dump(to)).toBe(text)
    const terms = [{ field: 'size', test: 'equals', value: 3 }]
    expect(await (await opened(to)).reader.count({ ...all('Thing'), terms })).toBe(124)
  })

  test('loads into a store that is arranged but empty, and into no other', async () => {
    const location = await placeFixture(kind)
    await expect(load(location, DUMP)).rejects.toThrow('is not empty')
    const cleared = await opened(location)
    await cleared.write(async (transaction) => transaction.clear())
    await cleared.close()
    await load(location, DUMP)
    const terms = [{ field: 'tags', test: 'has', value: 'red' }]
    expect(await (await opened(location)).reader.count({ ...all('Thing'), tenant: 'north', terms })).toBe(2)
  })

  test('loads nothing of a dump that is not whole and sound', async () => {
    const location = await kind.place()
    const lines = DUMP.split(/(?<=\n)/)
    for (const [content, message] of [
      ['', 'dump is empty'],
      [lines.slice(0, -1).join(''), 'cut short'],
      [DUMP.slice(0, -9), 'cut short'],
      [lines.toSpliced(2, 1).join(''), 'should have'],
      [lines.with(2, lines[1]).join(''), 'twice'],
      [DUMP + DUMP, 'after the end'],
      [DUMP.replace('"seq":2', '"seq":"2"'), 'dump:3: this line of the dump is damaged: the record has no valid "seq"'],
      [DUMP.replace('"json":"{', '"json":"'), 'dump:2:'],
      [Buffer.from(DUMP, 'latin1'), 'not UTF-8'],
      [Buffer.from(`\ufeff${DUMP}`, 'utf16le'), 'UTF-16'],
      [gzipSync(DUMP), 'compressed'],
      [DUMP.replace('"version":1', '"version":3'), 'dump format 3'],
      ['{"Order": []}', 'not a dump'],
    ]) {
      await expect(load(location, content)).rejects.toMatchObject({
        name: 'Failure',
        message: expect.stringContaining(message),
      })
    }
    await load(location, DUMP)
    expect(await dump(location)).toBe(DUMP)
  })

  test('dumps one moment, in many batches, while writes go on', async () => {
    const location = await kind.place()
    const store = await opened(location)
    await Promise.all(Array.from({ length: 200 }, (_, index) => insert(store, `${index}`)))
    const tally = emptyTally()
    let late = 0
    for await (const lines of dumpStore(location, tally)) {
      if (lines.includes('"record"')) await insert(store, `late ${late++}`)
    }
    expect([tally.record, late]).toEqual([200, 2])
  })

  test('the commands carry a SQLite store over', async () => {
    const file = join(scratch().folder, 'backup.ndjson')
    const db = await kind.place()
    const dumped = await run(['dump', '-o', file], { env: { NINEFOLD_DB: await placeFixture(DURABLE_STORES[0]) } })
    expect(dumped).toMatchObject({
      status: 0,
      stdout: '',
      stderr: expect.stringMatching(/^Dumped 4 records, 2 events/),
    })
    expect(statSync(file).mode & 0o777).toBe(0o600)
    expect(await run(['load', file, '--db', db])).toMatchObject({
      status: 0,
      stderr: expect.stringMatching(/^Loaded 4/),
    })
    expect(await run(['dump', '--db', db])).toMatchObject({ status: 0, stdout: DUMP })
  })
})

test('a command that cannot run says why, and leaves all files as they were', async () => {
  const { folder, file } = scratch()
  const [earlier, absent] = [file('earlier.ndjson', DUMP), join(folder, 'absent.db')]
  const db = await placeFixture(DURABLE_STORES[0])
  for (const [args, message] of [
    [['dump', '--db', absent, '-o', earlier], 'There is no store at'],
    [['dump', '--db', db, '-o', db], 'is the store itself'],
    [['dump', '--db', 'memory'], 'nothing to dump'],
    [['load', join(folder, 'absent.ndjson'), '--db', absent], 'Cannot read'],
  ]) {
    expect(await run(args)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) })
  }
  expect([readdirSync(folder), readFileSync(earlier, 'utf8'), existsSync(db)]).toEqual([['earlier.ndjson'], DUMP, true])
})
