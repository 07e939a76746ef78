import { expect, test } from 'vitest'
import { verify } from '../src/api/verify.js'
import { BOARDS, callers } from './support/boards.js'
import { changed, fileOf, findingsIn, foundBy, serving } from './support/verify.js'

test('a sound service passes, and each of the rules is tested', { timeout: 180_000 }, async () => {
  const report = await verify(fileOf(BOARDS), {
    baseUrl: await serving(BOARDS, callers),
    callers,
    strict: true,
    seed: 1,
  })
  expect(findingsIn(report)).toEqual([])
  const passed = (name) => report.checks.filter((check) => check.name === name && check.outcome === 'passed').length
  expect(['hidden_record_reached', 'duplicate_accepted', 'timer_missed', 'timer_misplaced'].map(passed)).toEqual([
    3, 3, 1, 1,
  ])
})

test.each([
  ['| `self.removed_at == null` |\n', '', 'hidden_record_reached'],
  ['`!self.private \\|\\|', '`true \\|\\|', 'hidden_record_reached'],
  [' && m.user == caller.id)', ')', 'hidden_record_reached'],
  ["== caller.id \\|\\| 'admin' in caller.roles", '== caller.id', 'valid_request_refused'],
  ['`self.due_at` |', "`self.due_at + duration('1h')` |", 'timer_missed'],
  ['`self.due_at` |', "`self.due_at - duration('1h')` |", 'timer_missed'],
  ['| unique in any case |', '| unique |', 'duplicate_accepted'],
  ['unique in any case with', 'unique with', 'duplicate_accepted'],
  ['| unique with board |', '| |', 'duplicate_accepted'],
  ['with board, lane', 'with board', 'valid_value_refused'],
  ['| undated | due_at |', '| undated | removed_at |', 'filter_ignored'],
])('%s served as %s is %s', { timeout: 180_000 }, async (from, to, check) => {
  const baseUrl = await serving(changed(BOARDS, [from, to]), callers)
  const endpoints = [
    'POST /boards',
    'POST /members',
    'POST /boards/{board}/cards',
    'list Card',
    'read Card',
    'read Board',
  ]
  // A timer belongs to no endpoint.
  const only = check === 'timer_missed' ? { parts: ['states'] } : { endpoints }
  expect(await foundBy(check, BOARDS, { baseUrl, callers, ...only })).toContain(check)
})
