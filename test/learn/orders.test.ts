import { readFileSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { learn, loadContract, verify } from '../../src/index.js'
import { ALL_OPEN, recorded, tidy } from '../support/learning.js'
import { visitOrders } from '../support/orders-visit.js'
import { mocked } from '../support/service.js'
import { changed, example, fileOf, findingsIn, serving } from '../support/verify.js'

const { text: ORDERS, callers } = example('orders')
const OTHER_NAMES = ['Edsger Dijkstra', 'Barbara Liskov', 'Ken Thompson']

const traffic = async () => recorded(await serving(ORDERS, callers), visitOrders)

/** Replies without what a service makes up or words for itself. */
const foreseeable = (replies) =>
  JSON.parse(
    JSON.stringify(
      replies.map(({ request, status, json }) => [request.replace(/cursor=.*/, ''), status, json]),
      (key, value) =>
        typeof value !== 'string' && key !== 'fields'
          ? value
          : /_at$|cursor|message|fields/.test(key)
            ? 'some'
            : value.replace(/(cus|ord)_\w{14}/g, '$1'),
    ),
  )

describe('from a visit to Orders', () => {
  test.each([
    ['markdown', 'learned.md'],
    ['openapi', 'learned.yaml'],
  ])('the twin in %s answers another visit as the service does', async (to, name) => {
    const { text, summary } = await learn(await traffic(), { to })
    expect(summary).toMatchObject({ exchanges: 46, reproduced: 46, misses: [] })
    const twin = await mocked(fileOf(text, name))
    const real = await visitOrders(await serving(ORDERS, callers), OTHER_NAMES)
    expect(foreseeable(await visitOrders(twin.url, OTHER_NAMES))).toEqual(foreseeable(real))
  })

  test('ids that happen to have no digits are still seen to be drawn', async () => {
    const har = readFileSync(await traffic(), 'utf8').replace(/(?<=(?:cus|ord)_)[a-z0-9]{14}/g, (id) =>
      id.replace(/\d/g, (digit) => 'qwrtzpsdfg'[digit]),
    )
    const { text, summary } = await learn(fileOf(har, 'traffic.har'), { to: 'markdown' })
    expect(summary).toMatchObject({ reproduced: 46, misses: [] })
    for (const id of ["`'cus_' + random(14)`", "`'ord_' + random(14)`", '| customer_id | Customer id |'])
      expect(tidy(text)).toContain(id)
  })

  test('an all-open contract gets the resources, states, errors and paging, and the rest stays open', async () => {
    const { text, summary } = await learn(await traffic(), { contract: fileOf(ALL_OPEN) })
    for (const row of [
      "| id | string | | yes | | | `'ord_' + random(14)` | id |",
      '| customer_id | Customer id |',
      '`sum(self.lines.map(item, item.quantity * item.unit_price))`',
      '| placed | pay | paid | `input.amount == self.total` | wrong_amount | `paid_at = now` |',
      '| paid, shipped, cancelled | pay | not shown |',
      '| illegal move | 409 | illegal_move | The service answered so (entries 20, 22, 24 and 1 more). |',
      '| Paging | cursor |',
      '| api_key | API key | header X-Api-Key |',
      '## 6. Events\n\nNot shown.',
    ])
      expect(tidy(text)).toContain(row)
    expect(summary.open).toContainEqual({
      about: 'The move pay of Order from paid, shipped, cancelled',
      request: 'POST /orders/{id}/pay on one in that state.',
    })
    expect(text).not.toMatch(/example-north-admin|Ada|byron|shop\.test|By Friday/i)
    expect((await loadContract(fileOf(text))).diagnostics.filter(({ severity }) => severity !== 'open')).toEqual([])
  })

  test('verify finds nothing false on the service, and finds a change to it', { timeout: 90_000 }, async () => {
    const learned = fileOf((await learn(await traffic(), { to: 'markdown' })).text)
    const against = async (text) => verify(learned, { baseUrl: await serving(text, callers), callers, seed: 1 })
    const sound = await against(ORDERS)
    expect(findingsIn(sound)).toEqual([])
    expect(sound.checks).toContainEqual(expect.objectContaining({ name: 'illegal_move_accepted', outcome: 'passed' }))
    const lax = await against(changed(ORDERS, ['| draft, placed | cancel |', '| draft, placed, paid | cancel |']))
    expect(findingsIn(lax)).toEqual([expect.stringContaining('illegal_move_accepted')])
  })

  test('a contract keeps its words, and only its open points are filled', async () => {
    const partial = changed(
      ORDERS,
      ['| standard, gold | standard |', '| standard, gold | not shown |'],
      ['| not found | 404 | not_found |', '| not found | 410 | not_found |'],
      ['| read Order | | 200 |', '| not shown | | 200 |'],
    )
    const { text, summary } = await learn(await traffic(), { contract: fileOf(partial) })
    expect(tidy(text)).toContain('| standard, gold | standard |')
    expect(tidy(text)).toContain('| GET | /orders/{id} | read Order | 200 | Order |')
    expect(tidy(text)).toContain('| not found | 410 | not_found |')
    expect(text).toContain('Amounts are in cents.')
    expect(summary.misses.map(({ message }) => message)).toContain(
      'The service answered 404, and the twin 410. The contract states this endpoint, and is left as it is.',
    )
  })
})
