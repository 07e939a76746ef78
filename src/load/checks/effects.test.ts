import { expect, test } from 'vitest'
import { DESK, holds } from '../../../test/support/effects.js'
import { edited, findings, load } from '../../../test/support/markdown.js'
import { contractOf } from '../../../test/support/service.js'

test('a contract with each kind of effect has no diagnostic', () => expect(findings(DESK)).toEqual([]))

test.each([
  ['| close Ticket | | | close', '| clos Ticket | | | close', 'unknown-move', 'neither an action nor a move'],
  ['| close Ticket | | | close', '| read Ticket | | | close', 'bad-effect', 'changes nothing'],
  ['| close Ticket | | | close', '| replace Ticket | | | close', 'no-effect', 'which nothing does'],
  ['| POST /tickets/{id}/watch | |', '| POST /tickets/{id}/wach | |', 'unknown-endpoint', 'names no endpoint'],
  ['| POST /tickets/{id}/watch | |', '| GET /tickets/{id} | |', 'bad-effect', 'A GET must change nothing'],
  ['| POST /tickets/{id}/watch | |', '| GET /tags | |', 'bad-effect', 'has no "self"'],
  ['| put Tag |', '| list Tag |', 'bad-effect', 'cannot "list"'],
  ['| put Tag |', '| create Tag |', 'bad-effect', 'selects none'],
  ['`other.parent == self.id`', '', 'missing-cell', 'which records'],
  ['`other.parent == self.id`', '`other.parnt == self.id`', 'expression-name', 'parnt'],
  ['`other.parent == self.id`', '`other.watchers > 0`', 'needs-scan', 'every Ticket'],
  ['`other.parent == self.id` | |', '`other.parent == self.id` | `held = true` |', 'bad-assignment', 'cannot set'],
  ['replies = other.replies + 1', 'parent = other.id', 'bad-assignment', 'cannot change Ticket.parent'],
  ['replies = other.replies + 1', "org = 'south'", 'bad-assignment', 'cannot change Ticket.org'],
  ['replies = other.replies + 1', 'replies = sequence()', 'unrepeatable-expression', 'sequence()'],
  ['replies = other.replies + 1', 'replies = item', 'expression-name', '"item"'],
  ['`self.tags`', '`self.title`', 'expression-type', 'list'],
  ['`name = item`', '`name = item + 1`', 'expression-type', '+'],
  ['; action = action', '', 'unfilled-field', 'Audit.action'],
  [
    '| Ticket | | | create Audit | | `ticket = self.id;',
    '| Audit | | | create Audit | | `ticket = 1;',
    'effect-loop',
    'never stop',
  ],
])('%s as %s is reported', (from, to, code, words) => {
  const { diagnostics } = load(edited(DESK, [from, to]))
  expect(diagnostics).toContainEqual(expect.objectContaining({ code, message: expect.stringContaining(words) }))
})

test('one function is not the handler of both a move and an endpoint', () => {
  const text = edited(
    contractOf(holds({ handler: 'expired' })),
    [/Status \| Response \|\n\|/, 'Status | Response | Handler |\n|---|'],
    ['expire Hold | | 200 | Hold |', 'expire Hold | | 200 | Hold | expired |'],
  )
  expect(findings(text)).toContain('duplicate: expire')
})
