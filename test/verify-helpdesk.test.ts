import { expect, test } from 'vitest'
import { verify } from '../src/api/verify.js'
import { changed, example, fileOf, findingsIn, foundBy, serving } from './support/verify.js'

const LONG = { timeout: 300_000 }
const { text } = example('helpdesk')

test('the help desk passes, with few checks skipped', LONG, async () => {
  const report = await verify(fileOf(text), { baseUrl: await serving(text, undefined), strict: true, seed: 1 })
  expect(findingsIn(report)).toEqual([])
  const skipped = report.checks.filter(({ outcome }) => outcome === 'skipped')
  expect(skipped.length / report.checks.length).toBeLessThanOrEqual(0.05)
})

test.each([
  ['`!self.removed`', '`true`', 'hidden_record_reached', ['create Ticket', 'read Ticket', 'update Ticket']],
  ['self.requester == caller.id', "self.requester != ''", 'hidden_record_reached', ['create Ticket', 'read Ticket']],
  [
    'in caller.roles)` |\n\n### Attachment',
    'in caller.roles) \\|\\| true` |\n\n### Attachment',
    'hidden_record_reached',
    ['create Ticket', 'create Comment', 'list Comment'],
  ],
  ['1..40 | | unique in any case', '1..40 | | unique', 'duplicate_accepted', ['create Queue']],
  ['1..2 MiB;', '1..4 MiB;', 'invalid_value_accepted', ['create Attachment']],
  ['action = action;', "action = 'other';", 'wrong_effect', ['create Ticket', 'list AuditEntry']],
  ['`other.parent == self.id`', '`false`', 'wrong_effect', ['close Ticket', 'read Ticket']],
  ['`self.due_at`', '1000 hours', 'timer_missed', undefined],
  ['queue | is null', 'status | is null', 'filter_ignored', ['list Ticket']],
])('a help desk with %j as %j fails %s', LONG, async (from, to, check, endpoints) => {
  const baseUrl = await serving(changed(text, [from, to]), undefined)
  expect(await foundBy(check, text, { baseUrl, endpoints })).toContain(check)
})
