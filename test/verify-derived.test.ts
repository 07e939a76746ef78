import { describe, expect, test } from 'vitest'
import { defineHandlers, verify } from '../src/index.js'
import { contractOf } from './support/service.js'
import { changed, faulty, fileOf, findingsIn, foundBy, serving } from './support/verify.js'

// Faults that show only after several requests, or with a value that no cell of the contract has.
const callers = ['ada', 'bob'].map((id) => ({ id, tenant: 'north', roles: [], secret: `the-secret-of-${id}` }))
const authentication = 'Scheme | Kind | Where\nkey | API key | header X-Key'
const errors = `Condition | Status | Code
  invalid | 422 | invalid
  not found | 404 | none
  duplicate | 409 | duplicate
  in use | 409 | used
  illegal move | 409 | illegal
  too large | 413 | large
  It is too much. | 409 | too_much`

async function expectSound(text, options) {
  const baseUrl = await serving(text, callers, options)
  const report = await verify(fileOf(text), { baseUrl, callers, strict: true, seed: 1 })
  expect([findingsIn(report), report.reached]).toEqual([[], report.operations])
  return report
}

const foundWith = async (check, text, fault, options) =>
  foundBy(check, text, { baseUrl: await faulty(await serving(text, callers), fault), callers, ...options })

describe('bills', () => {
  const bills = contractOf({
    resources: {
      Bill: `Field | Type | Format | Required | Allowed values | Default | Server sets | Rules
        id | string | | yes | | | uuid() | id
        state | string | | yes | open, sent, paid | | | state
        due | string | date | yes | | | |
        amount | integer | | yes | 10..100 | | | immutable
        paid | integer | | yes | 0.. | 0 | | read-only
        rounds | integer | | yes | 0.. | 0 | | read-only`,
      Payment: 'Field | Type | Required | Allowed values\namount | integer | yes | 1..100',
    },
    states: {
      Bill: `From | Move | To | Only if | Otherwise | Sets
        | create | open | | |
        open | send | sent | | |
        sent | recall | open | \`self.rounds < 3\` | too_much | \`rounds = self.rounds + 1\`
        sent | pay | sent | \`self.paid + input.amount <= self.amount\` | too_much | \`paid = self.paid + input.amount\`
        sent | close | paid | | |`,
    },
    endpoints: `Method | Path | Does | Request | Status | Response
      POST | /bills | create Bill | Bill | 201 | Bill
      GET | /bills/{id} | read Bill | | 200 | Bill
      POST | /bills/{id}/send | send Bill | | 200 | Bill
      POST | /bills/{id}/recall | recall Bill | | 200 | Bill
      POST | /bills/{id}/pay | pay Bill | Payment | 200 | Bill
      POST | /bills/{id}/close | close Bill | | 200 | Bill`,
    authentication,
    errors,
    limits: 'Limit | Value\nBody size | 1 KiB',
  })

  test('pass as served', () => expectSound(bills))

  test.each([
    ['move_guard_ignored', 'self.rounds < 3', 'self.rounds < 4'],
    ['legal_move_refused', 'self.rounds < 3', 'self.rounds < 2'],
    ['move_guard_ignored', 'self.paid + input.amount <=', 'input.amount <='],
    ['invalid_value_accepted', 'date | yes |', '| yes | /^\\d{4}-(0[1-9]\\|1[0-2])-(0[1-9]\\|[12]\\d\\|3[01])$/'],
  ])('%s is found with "%s" served as "%s"', async (check, ...change) => {
    const baseUrl = await serving(changed(bills, change), callers)
    expect(await foundBy(check, bills, { baseUrl, callers })).toContain(check)
  })

  test('a body size that goes by Content-Length alone is found', async () => {
    const fault = ({ headers: { 'transfer-encoding': framing, ...headers }, ...request }, pass) =>
      pass({ ...request, headers, body: framing ? request.body.trim() : request.body })
    expect(await foundWith('wrong_body_limit', bills, fault, { parts: ['limits'] })).toEqual(['wrong_body_limit'])
  })
})

describe('a timer', { timeout: 60_000 }, () => {
  const holds = contractOf({
    resources: {
      Hold: `Field | Type | Required | Allowed values | Default | Server sets | Rules
        id | string | yes | | | uuid() | id
        state | string | yes | held, kept, lapsed | | | state`,
    },
    states: {
      Hold: `From | Move | To | After
        | create | held |
        held | keep | kept |
        kept, lapsed | renew | held |
        held | lapse | lapsed | 2 seconds`,
    },
    endpoints: `Method | Path | Does | Request | Status | Response
      POST | /holds | create Hold | Hold | 201 | Hold
      GET | /holds/{id} | read Hold | | 200 | Hold
      POST | /holds/{id}/keep | keep Hold | | 200 | Hold
      POST | /holds/{id}/renew | renew Hold | | 200 | Hold`,
    authentication,
    errors,
  })

  test('passes as served', async () => {
    const { checks } = await expectSound(holds)
    expect(checks.filter(({ name }) => name === 'timer_misplaced').map(({ outcome }) => outcome)).toEqual(
      Array(3).fill('passed'),
    )
  })

  test('that goes on after its state is left is found', async () => {
    const baseUrl = await serving(changed(holds, ['held | lapse', 'held, kept | lapse']), callers)
    expect(await foundBy('timer_misplaced', holds, { baseUrl, callers })).toContain('timer_misplaced')
  })

  test('that fires only once is found', async () => {
    const [lapsed, renewed] = [new Set(), new Set()]
    const fault = async (request, pass) => {
      const reply = await pass(request)
      const { id, state } = JSON.parse(reply.body)
      if (state === 'lapsed') lapsed.add(id)
      else if (lapsed.has(id)) renewed.add(id)
      return renewed.has(id) ? { ...reply, body: reply.body.replace('lapsed', 'held') } : reply
    }
    expect(await foundWith('timer_misplaced', holds, fault, { parts: ['states'] })).toContain('timer_misplaced')
  })
})

describe('references that are set from the caller', () => {
  const own = (key) => `Field | Type | Required | Allowed values | Server sets | Rules
    id | string | yes | | \`caller.${key}\` | id
    name | string | yes | 1..20 | |`
  const notes = contractOf({
    resources: {
      Member: own('id'),
      Shop: own('tenant'),
      Note: `Field | Type | Required | Allowed values | Server sets | Rules
        id | string | yes | | uuid() | id
        author | Member id | yes | | \`caller.id\` |
        shop | Shop id | yes | | \`caller.tenant\` |
        text | string | yes | 1..20 | |`,
    },
    endpoints: `Method | Path | Does | Request | Status | Response
      POST | /members | create Member | Member | 201 | Member
      GET | /members/{id} | read Member | | 200 | Member
      POST | /shops | create Shop | Shop | 201 | Shop
      GET | /shops/{id} | read Shop | | 200 | Shop
      POST | /notes | create Note | Note | 201 | Note
      GET | /notes/{id} | read Note | | 200 | Note
      DELETE | /notes/{id} | delete Note | | 204 |`,
    authentication,
    errors,
  })

  test('pass as served', () => expectSound(notes))

  test('are found to be taken from the client', async () => {
    const fault = (request, pass) =>
      pass(
        request.body.includes('"author":"bob"')
          ? { ...request, headers: { ...request.headers, 'x-key': callers[1].secret } }
          : request,
      )
    expect(await foundWith('wrong_computed_value', notes, fault)).toContain('wrong_computed_value')
  })
})

test('a handler may write other records', async () => {
  const text = contractOf({
    resources: {
      Topic: `Field | Type | Required | Allowed values | Server sets | Rules
        id | string | yes | | uuid() | id
        title | string | yes | 1..20 | |`,
      Post: `Field | Type | Required | Allowed values | Server sets | Rules
        id | string | yes | | uuid() | id
        topic | Topic id | yes | | | cascade
        text | string | yes | 1..20 | |`,
    },
    endpoints: `Method | Path | Does | Request | Status | Response | Handler
      POST | /topics | create Topic | Topic | 201 | Topic | welcome
      GET | /topics/{id} | read Topic | | 200 | Topic |
      DELETE | /topics/{id} | delete Topic | | 204 | |
      POST | /posts | create Post | Post | 201 | Post | retitle
      GET | /topics/{topic}/posts | list Post | | 200 | Post |
      GET | /posts/{id} | read Post | | 200 | Post |`,
    authentication,
    errors,
  })
  const handlers = defineHandlers({
    async welcome({ run, records }) {
      const topic = await run()
      await records.Post.create({ topic: topic.id, text: 'Welcome' })
    },
    async retitle({ run, records }) {
      const post = await run()
      await records.Topic.update(post.topic, { title: post.text })
    },
  })
  await expectSound(text, { handlers })
})
