import { describe, expect, test } from 'vitest'
import { verify } from '../src/api/verify.js'
import { contractOf } from './support/service.js'
import { changed, fileOf, findingsIn, foundBy, serving } from './support/verify.js'

// Kinds of contract that no example has.
const callers = [{ id: 'ada', roles: [], secret: 'a-long-secret' }]

async function soundReport(text) {
  const report = await verify(fileOf(text), { baseUrl: await serving(text), callers, strict: true, seed: 1 })
  expect(findingsIn(report)).toEqual([])
  return (subject) => report.checks.filter((check) => check.subject === subject).map(({ outcome }) => outcome)
}

const finds = async (check, text, change) =>
  expect(await foundBy(check, text, { baseUrl: await serving(changed(text, change)), callers })).toContain(check)

describe('fields that the server sets inside a shape, and a stream that needs no credential', () => {
  const carts = contractOf({
    resources: {
      Cart: `Field | Type | Required | Allowed values | Server sets | Rules
        id | string | yes | | uuid() | id
        lines | list of Line | yes | 1..3 | |
        total | integer | yes | | \`sum(self.lines.map(l, l.amount))\` | recomputed`,
      Line: `Field | Type | Required | Allowed values | Server sets | Rules
        key | string | yes | | random(6) |
        count | integer | yes | 1..9 | |
        amount | integer | yes | | \`self.count * 3\` | recomputed`,
    },
    endpoints: `Method | Path | Does | Request | Status | Response
      POST | /carts | create Cart | Cart | 201 | Cart
      GET | /carts/{id} | read Cart | | 200 | Cart
      PATCH | /carts/{id} | update Cart | Cart | 200 | Cart
      PUT | /carts/{id}/shown | replace Cart | Cart | 200 | Cart
      PUT | /carts/{id} | replace Cart | Cart | 204 |`,
    events: {
      tables: 'Event | When\nfilled | create Cart, replace Cart\n\nSetting | Value\nStream | /events',
      'Event body': { cart: '${self}' },
    },
  })

  test('pass as served', async () => {
    const outcomesOf = await soundReport(carts)
    for (const subject of ['Line.key', 'Line.amount', 'Cart.total', 'filled on the stream', 'order of /events'])
      expect(new Set(outcomesOf(subject)), subject).toEqual(new Set(['passed']))
  })

  test.each([
    ['wrong_computed_value', 'self.count * 3', 'self.count * 4'],
    ['wrong_computed_value', 'random(6)', 'random(7)'],
    ['event_missing', 'create Cart, replace Cart', 'create Cart'],
  ])('%s is found where %s is served as %s', (check, ...change) => finds(check, carts, change))
})

describe('a record that may refer to itself, and events that do not name their record', () => {
  const folders = contractOf({
    resources: {
      Folder: `Field | Type | Required | Server sets | Rules
        id | string | yes | uuid() | id
        parent | Folder id | no | | cascade

        Must hold | Otherwise
        \`self.parent != self.id\` | invalid`,
    },
    endpoints: `Method | Path | Does | Request | Status | Response
      POST | /folders | create Folder | Folder | 201 | Folder
      GET | /folders/{id} | read Folder | | 200 | Folder
      PATCH | /folders/{id} | update Folder | Folder | 200 | Folder
      DELETE | /folders/{id} | delete Folder | | 204 |`,
    events: 'Event | When\nmoved | update Folder\ngone | delete Folder\n\nSetting | Value\nStream | /events',
  })

  test('pass as served, with the order of events left unjudged', async () => {
    const outcomesOf = await soundReport(folders)
    expect(outcomesOf('Folder: self.parent != self.id')).toEqual(['passed'])
    expect(outcomesOf('order of /events')).toEqual(['skipped'])
  })

  test('a folder inside itself is found', () => finds('must_hold_broken', folders, ['self.parent != self.id', 'true']))
})
