import { expect, test } from 'vitest'
import { verify } from '../src/api/verify.js'
import { defineHandlers } from '../src/index.js'
import { DESK, DESK_CALLERS, holds } from './support/effects.js'
import { contractOf } from './support/service.js'
import { changed, fileOf, findingsIn, foundBy, serving } from './support/verify.js'

const callers = DESK_CALLERS
const SLOW = 120_000

const ofEffects = ({ checks }) =>
  checks.filter(({ name }) => name === 'wrong_effect').map(({ subject, outcome }) => `${subject}: ${outcome}`)

test(
  'a service with effects passes, and each effect is checked',
  async () => {
    const report = await verify(fileOf(DESK), { baseUrl: await serving(DESK, callers), callers, strict: true, seed: 1 })
    expect(findingsIn(report)).toEqual([])
    // Only an effect makes a Watch, and only a list gives its id.
    expect(report.checks).toContainEqual(
      expect.objectContaining({ name: 'valid_request_refused', subject: 'GET /watches/{id}', outcome: 'passed' }),
    )
    expect(ofEffects(report)).toEqual(Array(6).fill(expect.stringMatching(/: passed$/)))
  },
  SLOW,
)

const WATCH = '`other.ticket == self.id && other.user == caller.id`'

test.each([
  ['| Ticket | | | create Audit', '| create Ticket, close Ticket | | | create Audit', 'delete Ticket'],
  ['by = caller.id', "by = 'nobody'", 'update Ticket'],
  ['| close Ticket | | | close Ticket | `other.parent == self.id` | |\n', '', 'close Ticket'],
  ['`other.parent == self.id`', '`other.org == self.org && !other.held`', 'close Ticket'],
  ['| create Ticket, update Ticket | |', '| create Ticket | |', 'update Ticket'],
  [`put Watch | ${WATCH}`, 'create Watch |', 'POST /tickets/{id}/watch'],
  [`delete Watch | ${WATCH}`, 'delete Watch | `other.ticket == self.id`', 'DELETE /tickets/{id}/watch'],
  ['`!self.internal`', '', 'create Comment'],
  ['other.replies + 1', 'other.replies + 2', 'create Comment'],
])(
  'an effect with %j served as %j is found',
  async (from, to, endpoint) => {
    const baseUrl = await serving(changed(DESK, [from, to]), callers)
    expect(await foundBy('wrong_effect', DESK, { baseUrl, callers, endpoints: [endpoint] })).toContain('wrong_effect')
  },
  SLOW,
)

const NOTED = "expire Hold | create Note | | `text = 'gone: ' + string(self.id)`"
const byTimerAlone = (parts) =>
  changed(contractOf(holds({ after: '2 seconds', ...parts })), [
    '| POST | /holds/{id}/expire | expire Hold | | 200 | Hold |\n',
    '',
  ])

test(
  'the effect of a timed move is waited for',
  async () => {
    const text = byTimerAlone({ effects: NOTED })
    const report = await verify(fileOf(text), { baseUrl: await serving(text, callers), callers, strict: true, seed: 1 })
    expect([findingsIn(report), ofEffects(report)]).toEqual([[], ['create Note on expire Hold: passed']])
    const baseUrl = await serving(byTimerAlone({}), callers)
    expect(await foundBy('wrong_effect', text, { baseUrl, callers })).toEqual(['wrong_effect'])
  },
  SLOW,
)

test(
  'what the handler of a move writes is no fault',
  async () => {
    const text = contractOf(holds({ after: '2 seconds', handler: 'expired' }))
    const handlers = defineHandlers({ expired: ({ records }) => records.Note.create({ text: 'gone' }) })
    const baseUrl = await serving(text, callers, { handlers })
    expect(findingsIn(await verify(fileOf(text), { baseUrl, callers, strict: true, seed: 1 }))).toEqual([])
  },
  SLOW,
)
