import { describe, expect, test } from 'vitest'
import { leavesOutBrowser } from '../support/chromium.js'
import { list, mocked as mockedOpenApi, object, ref, string } from '../support/plain-openapi.js'
import { mocked } from '../support/service.js'
import { SOON, useBrowser } from './browser.js'
import { NOTES, order, orders } from './orders.js'

const priced = (unit_price, created_at, more) =>
  order({ lines: [{ sku: `S-${unit_price}`, quantity: 1, unit_price }], created_at, ...more })

const THREE = [
  priced(100, '2026-03-01T23:59:59Z', { note: 'gift', tracking_number: 'one\ntwo' }),
  priced(500, '2026-03-02T00:00:00Z', { status: 'paid', note: 'null' }),
  priced(2000, '2026-03-03T01:00:00+02:00'),
]

const recordsOf = async (url, resource, filter) =>
  (await fetch(`${url}/_ninefold/console/records?${new URLSearchParams({ resource, filter })}`)).json()

test('a filter gives the right rows', async () => {
  const { url } = await orders({ Order: THREE })
  for (const [filter, totals] of Object.entries({
    'total> 100': [2000, 500],
    'total > 100 total <2000': [500],
    'total>1,000': [2000],
    'total!=500': [2000, 100],
    'status != paid': [2000, 100],
    "status=='paid'": [500],
    'note!=gift': [2000, 500],
    'note=null': [2000],
    'note!=null': [500, 100],
    'note="null"': [500],
    'created_at<=2026-03-01': [100],
    'created_at>2026-03-01': [2000, 500],
    'created_at=2026-03-02': [2000, 500],
    'created_at!=2026-03-02': [100],
    'created_at>2026-03-02T22:00:00Z': [2000],
    null: [500],
    TWO: [100],
    ntwo: [],
    quantity: [],
    'lines.sku=S-500': [500],
    'lines.unit_price>=500 paid': [500],
  }))
    expect(
      (await recordsOf(url, 'Order', filter)).records.map(({ record }) => record.total),
      filter,
    ).toEqual(totals)
})

test('a filter that is not understood says why', async () => {
  const { url } = await orders({ Order: THREE })
  for (const [filter, reason] of Object.entries({
    'totl>100': 'Did you mean "total"?',
    'lines.skew=A': 'Did you mean "lines.sku"?',
    'total>': 'needs one value',
    'note= total>1': 'needs one value',
    '>100': 'needs a field',
    'total=>1': 'is not a comparison',
    'total>1,00': 'is a number',
    'total>null': 'null has no order',
    'status=payd': 'Did you mean "paid"?',
    'status:paid': 'Write status=paid',
    'total≥100': 'is not a comparison',
    'gift OR paid': 'has no OR',
    'created_at>2026-02-30': 'is a time',
    'lines=1': 'as in lines.sku',
  }))
    expect((await recordsOf(url, 'Order', filter)).notUnderstood, filter).toContain(reason)
})

test('a field with an odd name is filtered and sorted by, or the page says how', async () => {
  const Pet = object({ 'id!': string, name: string, 'first name': string, '-rank': string })
  const operations = { 'GET /pets': { reply: list(ref('Pet')) }, 'GET /pets/{id}': { reply: ref('Pet') } }
  const data = {
    Pet: [
      { id: 'a', 'first name': 'Ada', '-rank': '1' },
      { id: 'b', '-rank': '2' },
    ],
  }
  const { url } = (await mockedOpenApi(operations, { Pet }, {}, { data })).service
  expect((await recordsOf(url, 'Pet', 'first name = Ada')).notUnderstood).toContain('"first name"')
  expect((await recordsOf(url, 'Pet', '"first name"=Ada')).total).toBe(1)
  for (const [sort, ids] of [
    ['-rank', ['a', 'b']],
    ['--rank', ['b', 'a']],
  ]) {
    const { records } = await (await fetch(`${url}/_ninefold/console/records?resource=Pet&sort=${sort}`)).json()
    expect(records.map(({ key }) => key.id)).toEqual(ids)
  }
})

test('a filter takes a member that records hold and the contract does not declare', async () => {
  const Pet = { ...object({ 'id!': string }), additionalProperties: true }
  const operations = { 'GET /pets': { reply: list(ref('Pet')) }, 'GET /pets/{id}': { reply: ref('Pet') } }
  const data = {
    Pet: [
      { id: 'a', age: 9, home: { town: 'Ely' } },
      { id: 'b', age: 10 },
    ],
  }
  const { url } = (await mockedOpenApi(operations, { Pet }, {}, { data })).service
  const ids = async (filter) => (await recordsOf(url, 'Pet', filter)).records.map(({ key }) => key.id)
  expect([await ids('age>9'), await ids('home.town=Ely'), await ids('home=null')]).toEqual([['b'], ['a'], ['b']])
  expect((await recordsOf(url, 'Pet', 'aeg>9')).notUnderstood).toContain('Did you mean "age"?')
})

describe.skipIf(leavesOutBrowser)('lists in the console', () => {
  const open = useBrowser()

  test('shows the rows of a filter, and none under one that is not understood', async () => {
    const page = await open(await orders({ Order: THREE }), 'records?resource=Order')
    await page.getByLabel('Filter the records').fill('total> 100')
    await page.sees('1–2 of 2')
    await page.getByLabel('Filter the records').fill('totl> 100')
    await page.sees('Did you mean "total"?', '[role=alert]')
    expect(await page.locator('table').count()).toBe(0)
  })

  test('keeps the sorted column, turns to the top of a page, and leaves a page that is emptied', async () => {
    const Note = Array.from({ length: 101 }, (_, index) => ({ text: 'a', ...(index === 100 && { big: 1 }) }))
    const page = await open(await mocked(NOTES, { data: { Note } }), 'records')
    await page.getByRole('link', { name: 'big' }).click()
    await page.locator('td:first-child', { hasText: /^101$/ }).waitFor({ state: 'detached' })
    expect(await page.textContent('th[aria-sort]')).toBe('big')

    await page.locator('.browser .scrolls').evaluate((frame) => frame.scrollTo(0, 500))
    await page.button('Next').click()
    await page.sees('51–100 of 101')
    expect(await page.locator('.browser .scrolls').evaluate((frame) => frame.scrollTop)).toBe(0)

    await page.button('Next').click()
    await page.sees('101–101 of 101')
    await page.click('td a')
    await page.button('Delete…').click()
    await page.button('Really delete').click()
    await page.sees('51–100 of 100')
  })

  test('finds a request by its query, and lists every one in the log', async () => {
    const api = await mocked(NOTES)
    await api('GET /notes/1?q=Jos%C3%A9&api_key=hush')
    for (let sent = 0; sent < 210; sent++) await api('GET /notes/2')
    const page = await open(api, 'requests')
    await page.sees('/notes/1?q=José&api_key=***', '[data-row]')
    await page.getByLabel('Filter the requests').fill('q=josé')
    await expect.poll(() => page.locator('[data-row]').count(), SOON).toBe(1)
  })

  test('an opened request is not swapped for another after a restart', async () => {
    const [api, restarted] = [await mocked(NOTES), await mocked(NOTES)]
    await api('GET /notes/1')
    await restarted('GET /notes/2')
    const page = await open(api, 'requests')
    await page.click('[data-row]')
    await page.restartAs(restarted)
    await page.sees('no longer in the log', '.detail')
  })

  test('goes on after a 404 from something in the mock’s place', async () => {
    const api = await mocked(NOTES)
    const page = await open(api, 'records')
    await page.sees('No Note yet')
    await page.route('**/console/pulse', (route) => route.fulfill({ status: 404 }), { times: 1 })
    await page.sees('cannot be reached')
    await page.route('**/console/records?*', (route) => route.fulfill({ status: 404 }), { times: 1 })
    await api('POST /notes', { text: 'later' })
    await page.sees('later', 'td')
  })
})
