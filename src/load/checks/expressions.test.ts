import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { searchesIn } from '../../expr/programs.js'
import { loadMarkdown } from '../markdown/load-markdown.js'
import { EXPRESSION_CODES } from './expression-codes.js'

const example = (name) => readFileSync(new URL(`../../../examples/${name}/contract.md`, import.meta.url), 'utf8')
const [orders, rooms] = [example('orders'), example('rooms')]

/** The diagnostics of an example after some edits, each with the text that it underlines. */
function after(contract, ...edits) {
  const text = edits.reduce((edited, [from, to]) => {
    expect(edited).toContain(from)
    return edited.replace(from, () => to)
  }, contract)
  return loadMarkdown(text, 'contract.md')
    .diagnostics.filter(({ code }) => code in EXPRESSION_CODES)
    .map(({ code, message, hint, at: { line, column, length } }) => ({
      code,
      said: `${message} ${hint}`,
      underlined: text.split('\n')[line - 1].slice(column - 1, column - 1 + length),
    }))
}

const SPARE = 'get(self.room).seats - self.people'
const BOOKED = "size(records.Booking.filter(b, b.room == self.id && b.state == 'booked'))"

test.each([
  [rooms, ['self.start < self.end', 'self.start < self.ends'], 'expression-name', 'ends', '"end"'],
  [
    rooms,
    ["'cancelled' \\|\\| !records.Booking", "'cancelled' \\|\\| !records.Boking"],
    'expression-name',
    'Boking',
    '"Booking"',
  ],
  [rooms, ['params.retired', 'params.retird'], 'expression-name', 'retird', '"retired"'],
  [rooms, ["'manager' in", "'manger' in"], 'never-matches', "'manger'", '"manager"'],
  [rooms, ['retired = true', "retired = 'yes'"], 'expression-type', "'yes'", 'true or false'],
  [rooms, ['`!get(self.room).retired`', '`old.people > 1`'], 'expression-name', 'old', 'stored record'],
  [rooms, ['`caller.id`', '`caller.roles`'], 'expression-type', 'caller.roles', 'holds a string'],
  [rooms, ['${self.number}', '${self.numbr}'], 'expression-name', 'numbr', '"number"'],
  [rooms, ['${total}', '${totl}'], 'expression-name', 'totl', '"total"'],
  [rooms, ['${code}', '${code'], 'expression-syntax', 'code', 'not closed'],
  [rooms, [SPARE, 'sequence()'], 'unrepeatable-expression', 'sequence()', '"derived"'],
  [rooms, ['self.start < self.end', "random(1) == 'a'"], 'unrepeatable-expression', 'random(1)', 'Server sets'],
  [rooms, ['sequence(self.room)', 'sequence(self.member)'], 'set-later', 'self.member', 'move "member" above "number"'],
  [rooms, ['sequence(self.room)', 'self.number + 1'], 'set-later', 'self.number', 'input.number'],
  [rooms, [SPARE, 'self.spare_seats'], 'derived-cycle', 'self.spare_seats', 'stored fields'],
  [rooms, [BOOKED, 'size(records.Booking)'], 'needs-scan', 'records.Booking', 'every Booking'],
  [rooms, ["b.room == self.id && b.state == 'booked'", 'b.spare_seats > 0'], 'needs-scan', 'records.Booking', 'stored'],
  [rooms, ['params.retired \\|\\| !self.retired', 'self.booked > 0'], 'needs-scan', 'self.booked > 0', 'every Room'],
  [orders, ['input.amount ==', 'input.amout =='], 'expression-name', 'amout', 'Payment has no field'],
  [orders, ['size(self.lines) > 0', 'input.amount > 0'], 'expression-name', 'input', 'Request'],
  [orders, ['size(self.lines) > 0', 'size(self.lines)'], 'expression-type', 'size(self.lines)', 'true or false'],
  [orders, ['${self.total}', '${self.totl}'], 'expression-name', 'totl', '"total"'],
  [orders, ['${self.total}', '${self.secret}'], 'hidden-field-shown', 'secret', 'no reply'],
])('edit %# is reported where it is', (contract, edit, code, underlined, advice) =>
  expect(after(contract, edit)).toEqual([{ code, underlined, said: expect.stringContaining(advice) }]),
)

test.each([
  ['a path parameter is typed as its field', rooms, ['`!get(self.room).retired`', '`!get(params.room).retired`']],
  ['so is a member of the request', rooms, ['`!get(self.room).retired`', '`get(input.room).seats > input.people`']],
  ['a list of references can be followed', rooms, [SPARE, "size(self.tags.filter(t, get(t).name != ''))"]],
  ['client fields and the state are set first', rooms, ['sequence(self.room)', 'sequence([self.people, self.state])']],
  [
    'a recomputed field may build on itself',
    orders,
    ['sum(self.lines.map(l, l.quantity * l.unit_price))', 'has(self.total) ? old.total + 1 : 1'],
  ],
  ['a message has every request', orders, ['${self.total}', '${input.amount} ${input.url} ${params.id} ${self.email}']],
  ['a path that selects the record needs no index', rooms, ['`!self.retired` ', '`self.booked == 0` ']],
])('%s', (_, contract, edit) => expect(after(contract, edit)).toEqual([]))

test('a later field is not read through a derived one', () =>
  expect(after(rooms, [SPARE, 'size(self.member)'], ['sequence(self.room)', 'self.spare_seats'])).toMatchObject([
    { code: 'set-later', underlined: 'self.spare_seats', said: expect.stringContaining('"member" is not set yet') },
  ]))

test('derived fields that lead back through other records are reported once', () =>
  expect(
    after(
      rooms,
      [SPARE, 'get(self.room).booked'],
      [BOOKED, 'sum(records.Booking.map(b, b.room == self.id, b.spare_seats))'],
    ),
  ).toMatchObject([
    { code: 'derived-recursion', said: expect.stringContaining('Room.booked needs Booking.spare_seats needs') },
  ]))

test('an event does not show a hidden field, even of another record', () => {
  const hidden = ['| read-only |', '| write-only |']
  const codes = (to) => after(rooms, hidden, ['${self.room}', to]).map(({ code }) => code)
  expect(codes('${get(self.room).seats}')).toEqual([])
  expect(codes('${get(self.room).retired}')).toEqual(['hidden-field-shown'])
})

test('the searches on a resource are gathered from the whole contract', () => {
  const { contract } = loadMarkdown(rooms, 'contract.md')
  const keys = searchesIn(contract, 'Booking').map(({ equal, ranged }) => `${equal} / ${ranged}`)
  expect([...new Set(keys)]).toEqual(['room,state / ', 'room,state / start,end', 'member / '])
})
