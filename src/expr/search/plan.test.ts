import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { hostWith, isFound, programOf } from '../../../test/support/expressions.js'

const selects = (text) => programOf(text, { selects: true, result: { type: 'boolean' } })
const show = (terms) =>
  terms === 'never'
    ? terms
    : terms.map(({ field, test, value, values }) => `${field} ${test} ${values ?? value}`).join('; ')

describe('Selects', () => {
  const member = { id: 'ann', roles: ['member'] }
  const mine = "self.member == caller.id || 'manager' in caller.roles"

  test.each([
    [mine, { caller: member }, 'member equals ann', true],
    [mine, { caller: { id: 'max', roles: ['manager'] } }, '', true],
    [mine, { caller: { id: null, roles: [] } }, 'never', true],
    ['params.all || !self.paid', { params: { all: false } }, 'paid equals false', true],
    ['params.all || !self.paid', { params: { all: true } }, '', true],
    ['!self.flag', {}, '', false],
    ['self.member in params.names', { params: { names: ['a', 'b'] } }, 'member one of a,b', true],
    ['self.member in params.names', { params: { names: [] } }, 'never', true],
    ['params.tag == null || params.tag in self.tags', { params: { tag: 'x' } }, 'tags has x', true],
    ["self.room == 'a' || self.room == 'b'", {}, 'room one of a,b', true],
    ["self.room == 'a' || self.member == 'b'", {}, '', false],
    ['self.note == params.note', { params: {} }, '', false],
    ['self.spare > 0 && 2 <= self.people', {}, 'people at least 2', false],
    [
      'params.past ? self.start < now : self.start >= now',
      { params: {} },
      'start at least 2030-03-10T12:00:00.250Z',
      true,
    ],
    ['self.day >= now', {}, 'day at least 2030-03-11', true],
    ["self.member.startsWith('a')", {}, 'member starts with a', true],
  ])('%s with %j', (text, bindings, terms, exact) => {
    const narrowing = selects(text).narrow(bindings, hostWith())
    expect([show(narrowing.terms), narrowing.exact]).toEqual([terms, exact])
  })

  test('asks once for the records that tie the caller to it', async () => {
    const host = hostWith({
      Booking: [
        { member: 'ann', room: 'a' },
        { member: 'max', room: 'b' },
      ],
    })
    const program = selects('records.Booking.exists(b, b.room == self.room && b.member == caller.id)')
    expect(await program.narrow({ caller: member }, host)).toEqual({
      terms: [{ field: 'room', test: 'equals', value: 'a' }],
      exact: true,
    })
    expect(host.asked.map(({ terms, fields }) => [show(terms), fields])).toEqual([
      ['member equals ann', ['member', 'room']],
    ])
    expect(program.searches.map(({ equal }) => equal)).toEqual([['room', 'member'], ['member'], ['room']])
  })

  test('may look up the values that it compares with', async () => {
    const host = hostWith({
      Room: [
        { id: 'a', seats: 9 },
        { id: 'b', seats: 1 },
        { id: 'c', seats: 5 },
      ],
    })
    const program = selects('self.room in records.Room.filter(r, r.seats > 4).map(r, r.id)')
    expect(await program.narrow({}, host)).toEqual({
      terms: [{ field: 'room', test: 'one of', values: ['a', 'c'] }],
      exact: true,
    })
    expect(program.searches).toEqual([
      { resource: 'Room', equal: [], has: [], ranged: ['seats'] },
      { resource: undefined, equal: ['room'], has: [], ranged: [] },
    ])
  })
})

test.each([
  [
    "exists(b, b.room == self.room && b.id != self.id && b.state == 'booked' && self.start < b.end)",
    'room equals r; state equals booked; end above 2030-01-01T09:00:00+01:00',
    ['end', 'id', 'room', 'state'],
  ],
  ['all(b, b.room != self.room || b.people <= 4)', 'room equals r; people above 4', ['people', 'room']],
  ['all(b, b.rank <= 4)', '', ['rank']],
  ['map(b, b.room == self.room, b.spare)', 'room equals r', ['room', 'spare']],
  ['exists_one(b, b.note == self.note && b.spare == 1)', '', ['note', 'spare']],
])('records.Booking.%s asks for no more than it needs', async (text, terms, fields) => {
  const host = hostWith()
  await programOf(`records.Booking.${text}`).evaluate(
    { self: { id: 'a', room: 'r', start: '2030-01-01T09:00:00+01:00' } },
    host,
  )
  expect(host.asked.map((query) => [show(query.terms), query.fields])).toEqual([[terms, fields]])
})

describe('for any predicate and records', () => {
  const of = fc.constantFrom
  const times = [
    '2030-03-10T12:00:00.250Z',
    '2030-03-10T14:00:00.2501+02:00',
    '2030-03-10T00:00:00Z',
    '2030-03-11T01:00:00+01:00',
  ]
  const record = fc.record(
    {
      member: of('a', 'ab', 'b'),
      people: of(1, 2, 3),
      spare: of(1, 2),
      paid: fc.boolean(),
      start: of(...times),
      day: of('2030-03-09', '2030-03-10', '2030-03-11'),
      rank: of(1, 2, null),
      flag: fc.boolean(),
      note: of('a', 'b'),
      end: of(...times),
      tags: fc.subarray(['a', 'b']),
    },
    { requiredKeys: ['member', 'people', 'spare', 'paid', 'start', 'day'] },
  )
  const compared = (fields, values) =>
    fc
      .tuple(of(...fields), of('==', '!=', '<', '<=', '>', '>='), of(...values, 'params.none'), fc.boolean())
      .map(([field, operator, value, swap]) =>
        (swap ? [value, operator, `X.${field}`] : [`X.${field}`, operator, value]).join(' '),
      )
  const atom = fc.oneof(
    compared(['people', 'rank', 'spare'], ['1', '2', '1.5', 'X.people']),
    compared(['member', 'note'], ["'a'", "'b'"]),
    compared(['paid', 'flag'], ['true', 'false']),
    compared(['start', 'end', 'day'], ['now', "'2030-03-10'", ...times.map((time) => `'${time}'`)]),
    of(
      'X.paid',
      'X.flag',
      'true',
      'params.none',
      'has(X.note)',
      "'a' in X.tags",
      'params.none in X.tags',
      "X.member.startsWith('a')",
    ),
    of("X.member in ['a', 'b']", "X.note in ['a', null]", 'X.rank in []', 'X.people in params.none', 'X.day in [now]'),
  )
  const { predicate } = fc.letrec((tie) => ({
    predicate: fc.oneof(
      { maxDepth: 3 },
      atom,
      tie('predicate').map((inner) => `!(${inner})`),
      fc.tuple(tie('predicate'), of('&&', '||'), tie('predicate')).map((parts) => `(${parts.join(' ')})`),
      fc.tuple(atom, tie('predicate'), atom).map(([test, a, b]) => `(${test} ? ${a} : ${b})`),
    ),
  }))
  const holds = (property) =>
    fc.assert(fc.asyncProperty(predicate, fc.array(record, { minLength: 4, maxLength: 8 }), property), {
      seed: 1,
      numRuns: 300,
    })

  test('narrowing loses no record, is exact when it says so, and is covered by the searches', () =>
    holds(async (text, records) => {
      const program = selects(text.replaceAll('X', 'self'))
      const { terms, exact } = program.narrow({}, hostWith())
      for (const self of records) {
        const found = terms !== 'never' && isFound('Booking', terms, self)
        const selected = program.evaluate({ self }, hostWith())
        if (exact || selected) expect(found).toBe(selected)
      }
      const covered = program.searches.flatMap(({ equal, has, ranged }) => [...equal, ...has, ...ranged])
      for (const { field } of terms === 'never' ? [] : terms) expect(covered).toContain(field)
      expect(covered).not.toContain('spare')
    }))

  test('a query gives the same answer as reading every record', () =>
    holds(async (text, records) => {
      const program = programOf(`[${['filter', 'all'].map((name) => `records.Booking.${name}(X, ${text})`)}]`)
      const scanning = { ...hostWith(), records: async () => records }
      expect(await program.evaluate({}, hostWith({ Booking: records }))).toEqual(await program.evaluate({}, scanning))
    }))
})
