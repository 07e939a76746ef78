import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { DURABLE_STORES, keyOf, newRow } from '../../test/support/stores.js'
import { parseJson, stringifyJson } from '../base/json.js'
import { compare, passes } from './matching.js'

const KEYS = [
  { ...keyOf('te"xt\'.名', 'text'), searched: true },
  keyOf('number', 'number'),
  keyOf('flag', 'boolean'),
  { ...keyOf('inner.when', 'instant'), path: ['inner', 'when'] },
  { ...keyOf('tags.*', 'text'), path: ['tags', '*'], searched: true },
]
const [TEXT, NUMBER, FLAG, WHEN, TAGS] = KEYS.map(({ name }) => name)
const INDEXES = [[TEXT], [NUMBER], [FLAG], [WHEN], [TAGS], [FLAG, NUMBER], [TEXT, WHEN]]

const letters = [
  ...'aAb0%_\\\'"ßẞİıσςΣ\u0000\u0001\u0002\u0003\u0004\ud7ff\uffff😀\u{10ffff}',
  '\ud83d',
  '\ude00',
  'SS',
]
const short = fc.array(fc.constantFrom(...letters), { maxLength: 2 }).map((parts) => parts.join(''))
const long = fc
  .tuple(fc.constantFrom('x'.repeat(588), 'x'.repeat(3000), '😀'.repeat(700)), short)
  .map(([a, b]) => a + b)
const text = fc.oneof({ arbitrary: short, weight: 12 }, fc.constantFrom('a', 'b'), long)
const number = fc.oneof(
  fc.integer({ min: -2, max: 2 }),
  fc.constantFrom(0.1, -0.1, -0.11, 10, -10, 1e21, 10n ** 21n, 5e-324, -1.7e308, 2 ** 60, 2n ** 60n, 2 ** 53),
  fc.bigInt({ min: -1n, max: 1n }).chain((step) => fc.constantFrom(2n ** 63n - 2n + step, step + 1n - 2n ** 63n)),
  fc.double({ noNaN: true, noDefaultInfinity: true }),
)

const instant = fc
  .tuple(
    fc.constantFrom('2024-01-01T00:00:00', '2024-01-01t01:00:00', '2023-12-31T23:59:60', '0001-01-01T00:00:00'),
    fc.constantFrom('', '.000', '.0000001', '.5'),
    fc.constantFrom('Z', '+01:00', '-00:30'),
  )
  .map((parts) => parts.join(''))
const scalar = fc.oneof(text, number, fc.boolean(), instant)
const mostly = (arbitrary, other = scalar) => fc.oneof({ arbitrary, weight: 9 }, other)
const VALUES = { [TEXT]: text, [NUMBER]: number, [FLAG]: fc.boolean(), [WHEN]: instant, [TAGS]: text }
const odd = fc.oneof(scalar, fc.constantFrom(null, undefined, [], {}))

const record = fc.record({
  [TEXT]: mostly(text, odd),
  number: mostly(number, odd),
  flag: mostly(fc.boolean(), odd),
  inner: mostly(fc.record({ when: mostly(instant, odd) }), odd),
  tags: mostly(fc.oneof(fc.array(mostly(text), { maxLength: 3 }), fc.record({ one: text })), odd),
})

const TESTS = ['equals', 'has', 'at least', 'at most', 'above', 'below', 'contains', 'starts with']
const term = fc.constantFrom(TEXT, NUMBER, FLAG, WHEN, TAGS).chain((field) => {
  const value = mostly(VALUES[field])
  return fc.oneof(
    { arbitrary: fc.record({ field: fc.constant(field), test: fc.constantFrom(...TESTS), value }), weight: 5 },
    fc.record({ field: fc.constant(field), test: fc.constant('one of'), values: fc.array(value, { maxLength: 6 }) }),
  )
})

const HOLDERS = ['one', 'two\u0000']
const maybe = (arbitrary, freq = 2) => fc.option(arbitrary, { nil: undefined, freq })
const seldom = (arbitrary) => fc.oneof({ arbitrary: fc.constant(undefined), weight: 6 }, arbitrary)
const query = fc.record({
  tenant: maybe(fc.constantFrom(...HOLDERS), 8),
  owner: maybe(fc.constantFrom(...HOLDERS)),
  id: seldom(fc.nat(40).map(String)),
  terms: fc.array(term, { maxLength: 2 }),
  order: fc.array(fc.record({ key: fc.constantFrom(TEXT, NUMBER, FLAG, WHEN), descending: fc.boolean() }), {
    maxLength: 2,
  }),
  newestFirst: fc.boolean(),
  from: maybe(fc.record({ record, seq: fc.nat(400) })),
  offset: seldom(fc.nat(5)),
  limit: maybe(fc.nat(6), 6),
})

const named = (name) => KEYS.find((key) => key.name === name)
const valueIn = (record, name) => named(name).path.reduce((value, step) => value?.[step], record)

function expected(rows, { tenant, owner, id, terms, order, newestFirst, from, offset = 0, limit = Infinity }) {
  const byOrder = (a, b) => {
    for (const { key, descending } of order) {
      const difference = compare(named(key), valueIn(a.record, key), valueIn(b.record, key))
      if (difference !== 0) return descending ? -difference : difference
    }
    return newestFirst ? b.seq - a.seq : a.seq - b.seq
  }
  const selected = rows
    .filter((row) =>
      Object.entries({ tenant, owner, id }).every(([name, value]) => [undefined, row[name]].includes(value)),
    )
    .filter((row) => terms.every((term) => passes(named(term.field), term, row.record)))
  const later = selected.filter((row) => !from || byOrder(row, from) > 0).sort(byOrder)
  return { count: selected.length, seqs: later.slice(offset, offset + limit).map(({ seq }) => seq) }
}

const layoutWith = (indexes, scoped) => [{ name: 'Thing', hasTenant: scoped, hasOwner: scoped, keys: KEYS, indexes }]
const runs = Number(process.env.NINEFOLD_TEST_RUNS ?? 300)
const seed = Number(process.env.NINEFOLD_TEST_SEED ?? 1)

/** Rows that were inserted, updated and removed, some before the layout that is tested and some after. */
async function fill(store, layout) {
  const records = fc.sample(record, { seed, numRuns: 400 })
  const rows = []
  await store.write(async (transaction) => {
    await transaction.arrange(layoutWith([[NUMBER, TEXT]], true))
    for (const [index, record] of records.slice(0, 320).entries()) {
      if (index === 100) await transaction.arrange(layout)
      const holder = { tenant: HOLDERS[Number(index % 4 === 0)], owner: HOLDERS[Number(index % 3 === 0)] }
      rows.push(await transaction.insert(newRow('Thing', String(index), record, holder), record))
    }
    for (const [index, record] of records.slice(320).entries()) {
      rows[index * 4] = await transaction.update(rows[index * 4], { ...rows[0], json: stringifyJson(record) }, record)
    }
    for (const row of rows.splice(90, 20)) await transaction.remove(row)
  })
  return rows.map((row) => ({ ...row, record: parseJson(row.json) }))
}

async function expectToFind(reader, rows, asked) {
  const { from, order } = asked
  const after = from && { seq: from.seq, values: order.map(({ key }) => valueIn(from.record, key) ?? null) }
  const query = { ...asked, resource: 'Thing', after }
  const { count, seqs } = expected(rows, asked)
  expect((await reader.entries(query)).map(([seq]) => seq)).toEqual(seqs)
  expect((await reader.rows(query)).map(({ seq }) => seq)).toEqual(seqs)
  expect(await reader.count(query)).toBe(count)
}

describe.each(DURABLE_STORES)('$name', ({ open }) => {
  test.each([
    ['indexes, tenants and owners', layoutWith(INDEXES, true)],
    ['indexes alone', layoutWith(INDEXES, false)],
    ['no indexes', layoutWith([], false)],
  ])('finds, sorts and counts as the matching in memory does, with %s', async (_, layout) => {
    const store = await open()
    const rows = await fill(store, layout)
    await fc.assert(
      fc.asyncProperty(query, (asked) => expectToFind(store.reader, rows, asked)),
      { seed, numRuns: runs },
    )
  })

  test('a write finds, sorts and counts its own changes among the stored rows', async () => {
    const store = await open()
    const stored = await fill(store, layoutWith(INDEXES, true))
    const change = fc.record({ does: fc.constantFrom('insert', 'update', 'remove'), at: fc.nat(), record })
    await fc.assert(
      fc.asyncProperty(query, fc.array(change, { minLength: 1, maxLength: 8 }), async (asked, changes) => {
        const undone = store.write(async (transaction) => {
          let rows = stored
          for (const [index, { does, at, record }] of changes.entries()) {
            // Mostly a row that the query finds, or else any change would seldom bear on it.
            const { seqs } = expected(rows, asked)
            const row = rows.find(({ seq }) => seq === seqs[at % (seqs.length + 1)]) ?? rows[at % rows.length]
            const content = { ...row, json: stringifyJson(record) }
            if (does === 'insert') {
              const copy = await transaction.insert({ ...row, id: `new ${index}` }, row.record)
              rows = [...rows, { ...copy, record: row.record }]
            } else rows = rows.filter((other) => other !== row)
            if (does === 'remove') await transaction.remove(row)
            if (does === 'update')
              rows.push({ ...(await transaction.update(row, content, record)), record: parseJson(content.json) })
          }
          await expectToFind(transaction, rows, asked)
          throw 'undone'
        })
        await expect(undone).rejects.toBe('undone')
      }),
      { seed, numRuns: runs },
    )
  })
})
