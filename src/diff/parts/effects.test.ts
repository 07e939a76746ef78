import { expect, test } from 'vitest'
import { DESK, holds } from '../../../test/support/effects.js'
import { contractIn } from '../../../test/support/examples.js'
import { edited } from '../../../test/support/markdown.js'
import { contractOf } from '../../../test/support/service.js'
import { diff } from '../diff.js'

const codes = (before, after) => diff(contractIn(before), contractIn(after)).map(({ code }) => code)

const CLOSING = '| close Ticket | | | close Ticket | `other.parent == self.id` | |\n'
const TAGGING = '| `self.tags` | put Tag | `other.name == item` | `name = item` |\n'

test.each([
  [CLOSING, '', ['effect-removed']],
  ['| create Ticket, update Ticket | |', '| create Ticket, update Ticket, close Ticket | |', ['effect-added']],
  ['| close Ticket | | | close', '| close Ticket, update Ticket | | | close', ['changing-effect-added']],
  ['`other.parent == self.id`', '`other.parent == self.id && !other.held`', ['effect-changed']],
  ['`!self.internal`', '', ['effect-changed']],
  ['other.replies + 1', 'other.replies + 2', ['sets-changed']],
  ['`other.parent == self.id`', '`self.id==other.parent`', []],
  ['| create Ticket, update Ticket | |', `| create Ticket | ${TAGGING}| update Ticket | |`, []],
])('%j as %j is %j', (from, to, expected) => {
  const found = codes(DESK, edited(DESK, [from, to]))
  expect(found.filter((code) => /effect|sets/.test(code))).toEqual(expected)
})

test('a move with another handler is a change', () =>
  expect(codes(contractOf(holds({ handler: 'a' })), contractOf(holds({ handler: 'b' })))).toEqual(['handler-changed']))
