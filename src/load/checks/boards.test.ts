import { expect, test } from 'vitest'
import { BOARDS } from '../../../test/support/boards.js'
import { edited, load } from '../../../test/support/markdown.js'

const diagnosticsOf = (...changes) => load(edited(BOARDS, ...changes)).diagnostics

test('the only remark on the contract is that one list cannot use an index', () =>
  expect(diagnosticsOf().map(({ code }) => code)).toEqual(['needs-scan']))

test.each([
  ['`self.removed_at == null`', '`self.removed == null`', 'expression-name', '"removed"'],
  ['`self.removed_at == null`', '`params.all`', 'expression-name', 'params'],
  ['`self.removed_at == null`', '`self.title`', 'expression-type', 'string'],
  ['`self.due_at` |', '`self.title` |', 'expression-type', '"After" needs a time'],
  ['`self.due_at` |', "`now + duration('1h')` |", 'unstored-time', 'the clock'],
  ['`self.due_at` |', '`get(self.blocker).due_at` |', 'unstored-time', 'other records'],
  ['`self.due_at` |', 'a while |', 'bad-value', 'not a duration'],
  ['| slip | late |', '| slip | open |', 'timer-cycle', 'leads back to itself'],
  ['with board, lane', 'with board, lain', 'unknown-field', '"lain"'],
  ['with board, lane', 'with title', 'conflicting-rules', 'with itself'],
  ['| unique in any case |', '| unique with cards |', 'conflicting-rules', 'cannot be unique by "cards"'],
  ['| 1..9 | | | |', '| 1..9 | | | unique in any case |', 'conflicting-rules', 'no letter case'],
])('%s as %s is %s', (from, to, code, words) =>
  expect(diagnosticsOf([from, to])).toContainEqual(
    expect.objectContaining({ code, message: expect.stringContaining(words) }),
  ),
)

test.each(['unique with board and lane, immutable', 'immutable; unique with board, lane'])(
  'in "%s", a rule is not taken for a field',
  (rules) => {
    const { contract } = load(edited(BOARDS, ['unique in any case with board, lane', rules]))
    const title = contract.shapes.get('Card').fields.get('title')
    expect([[...title.rules], title.unique]).toEqual([['immutable'], { inAnyCase: false, with: ['board', 'lane'] }])
  },
)
