import { expect, test } from 'vitest'
import { BOARDS } from '../../test/support/boards.js'
import { contractIn } from '../../test/support/examples.js'
import { edited } from '../../test/support/markdown.js'
import { diff } from './diff.js'

test.each([
  ['| `self.removed_at == null` |\n', '', ['guard-loosened']],
  ["== caller.id \\|\\| 'admin' in caller.roles", '== caller.id', ['guard-tightened']],
  ['`self.removed_at == null`', '`null == self.removed_at`', []],
  ['`self.due_at` |', '`(self.due_at)` |', []],
  ['`self.due_at` |', "`self.due_at + duration('1h')` |", ['timer-shortened']],
  ['`self.due_at` |', '|', ['timer-removed']],
  ['| unique in any case |', '| unique |', ['rule-lifted']],
  ['with board, lane', 'with lane and board', []],
  ['with board, lane', 'with board', ['rule-added', 'stored-value-repeated']],
  ['with board, lane', 'with board, lane, author', ['rule-lifted']],
  ['| unique with board |', '| unique |', ['rule-added', 'stored-value-repeated']],
])('%s as %s is %j', (from, to, kinds) =>
  expect(diff(contractIn(BOARDS), contractIn(edited(BOARDS, [from, to]))).map(({ code }) => code)).toEqual(kinds),
)
