import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { describe, expect, test } from 'vitest'
import { leavesOutBrowser } from '../support/chromium.js'
import { inProject, scratch } from '../support/command.js'
import { integer, mocked as mockedOpenApi, object, string } from '../support/plain-openapi.js'
import { contractOf, mocked } from '../support/service.js'
import { SOON, useBrowser } from './browser.js'
import { NOTES, order, orders } from './orders.js'

const inSh = async (command) =>
  (await promisify(execFile)('sh', ['-c', command], { env: { PATH: process.env.PATH } })).stdout

async function copied(page) {
  await page.button('Copy as curl').click()
  await page.sees('Copied.')
  return page.evaluate(() => navigator.clipboard.readText())
}

const lastRequest = async (api) => (await api('GET /_ninefold/requests')).json.at(-1)

describe.skipIf(leavesOutBrowser)('sending requests from the console', () => {
  const open = useBrowser()

  test('a form’s values are sent as they are typed', async () => {
    const api = await mocked({ ...NOTES, endpoints: `${NOTES.endpoints}\n\nSetting | Value\nRequest bodies | form` })
    const page = await open(api, 'endpoints?endpoint=POST+/notes')
    await page.getByLabel('Body').fill('text=ada+test@example.com & 100%25 = a\n  second line\npin=C:\\new')
    await page.button('Send').click()
    await page.sees('201', '.outcome')
    await inSh(await copied(page))
    const note = { text: 'ada+test@example.com & 100%25 = a\nsecond line', pin: 'C:\\new' }
    expect((await api.data()).Note).toMatchObject([note, note])
  })

  test('a copied command runs in sh, with any letters, and with a good token after a reset', async () => {
    const authentication = 'Scheme | Kind | Where\nonly | OAuth 2 client credentials | /token'
    const api = await mocked({ ...NOTES, authentication }, { callers: [{ id: 'ada', secret: 'hers', roles: [] }] })
    const page = await open(api, 'endpoints?endpoint=POST+/notes')
    await page.getByLabel('Path and query').fill('/notes?q=José #1')
    await page.getByLabel('Body').fill('{\n\t"text": "it\'s!"\n}')
    await page.getByText('As curl', { exact: true }).click()
    const shown = await page.textContent('details pre')
    await api.reset()
    expect(JSON.parse(await inSh(await copied(page))).text).toBe("it's!")
    expect((await lastRequest(api)).query).toEqual({ q: 'José #1' })
    await expect.poll(() => page.textContent('details pre'), SOON).not.toBe(shown)
    expect(JSON.parse(await inSh(await page.textContent('details pre'))).text).toBe("it's!")
  })

  test('what was typed outlasts the view, and an old reply does not outlast a failure', async () => {
    const page = await open(await mocked(NOTES), 'endpoints?endpoint=POST+/notes')
    await page.getByLabel('Headers').fill('Content-Type: application/json\nAuthorization: Bearer typed')
    await page.getByLabel('Body').fill('{"text": "typed"}')
    await page.getByRole('link', { name: 'Requests' }).click()
    await page.sees('No requests yet')
    await page.goBack()
    await page.reload()
    expect(await page.getByLabel('Headers').inputValue()).toContain('Bearer typed')
    await page.button('Send').click()
    await page.sees('"text": "typed"', '[aria-label=Reply]')
    await page.getByLabel('Path and query').fill('notes')
    await page.button('Send').click()
    await page.sees('start with a slash', '[role=alert]')
    expect(await page.locator('.outcome').count()).toBe(0)
  })

  test('a refusal marks the cell that refused', async () => {
    const api = await orders()
    const page = await open(api, 'requests')
    const viewer = api.with({ 'x-api-key': 'example-north-viewer' })
    for (const [send, marked] of [
      [() => viewer('POST /orders', order()), 'Rolesclerk, admin'],
      [() => api('GET /orders'), 'Schemekey'],
      [
        () => api.admin('POST /orders', order({ lines: [{ sku: 'MUG', quantity: 0, unit_price: 1 }] })),
        'Fieldquantity',
      ],
      [() => api.admin('POST /orders', order({ customer_id: 'cus_00000000000009' })), 'Fieldcustomer_id'],
      [() => api.admin('GET /orders?min_total=many'), 'Parametermin_total'],
    ]) {
      await send()
      await page.sees(marked, '.cells .here')
    }
  })

  test('a refusal by OpenAPI marks the property', async () => {
    const api = await mockedOpenApi({ 'POST /pets': { body: object({ name: string, age: integer }) } })
    await api('POST /pets', { age: 'old' })
    await (await open(api.service, 'requests')).sees('age', 'mark')
  })

  test('a 404 leads to the row of Visible if that caused it, and the client learns nothing', async () => {
    const ticket = { id: 't1', org: 'o1', requester: 'ada', subject: 'a', removed: true }
    const data = { Org: [{ id: 'o1', name: 'A' }], Ticket: [ticket] }
    const callers = [{ id: 'ada', secret: 'hers', roles: ['agent'], tenant: 'o1' }]
    const api = await mocked(inProject('examples/helpdesk/contract.md'), { data, callers })
    const ada = api.with({ 'x-api-key': 'hers' })
    const page = await open(api, 'requests')
    for (const below of ['', '/comments']) {
      const [absent, hidden] = [
        await ada(`GET /orgs/o1/tickets/t2${below}`),
        await ada(`GET /orgs/o1/tickets/t1${below}`),
      ]
      expect([hidden.status, hidden.text]).toEqual([404, absent.text])
      await page.sees(`/orgs/o1/tickets/t1${below}`, '.detail h2')
      await page.sees(/Visible if hides it.*!self\.removed/, '.detail .note')
    }
  })

  test('a refusal’s link shows the file as it was then', async () => {
    const { file } = scratch()
    const text = contractOf(NOTES)
    const api = await mocked(file('notes.md', text), { watch: true })
    await api('POST /notes', { text: 1 })
    const page = await open(api, 'requests')
    await page.sees('Fieldtext', '.cells .here')
    file('notes.md', `# Edited\n\n\n${text}`)
    await page.sees('Edited', '.service')
    await page.click('.place')
    await page.sees('The file has been edited since')
    expect(await page.textContent('dialog mark')).toBe('text')
  })

  test('the example of a subscription asks for every event', async () => {
    const page = await open(await orders(), 'endpoints?endpoint=POST+/webhooks')
    expect(JSON.parse(await page.getByLabel('Body').inputValue()).events).toHaveLength(4)
  })

  test('a description is shown without its tags, and none is run', async () => {
    const description =
      '<p>Gets a <b>pet</b> &amp; its <id>.</p><img src=x><script>run()</script><ul><li>`<b>`</li></ul>'
    const parameters = [{ name: 'q', in: 'query', schema: string, description: 'A <a href="x">word</a>' }]
    const api = await mockedOpenApi({ 'GET /pet': { summary: 'One <i>pet</i>', description, parameters } })
    const page = await open(api.service, 'endpoints')
    expect(await page.textContent('.prose')).toBe('Gets a pet & its <id>.\n• <b>')
    await page.sees('One pet')
    await page.sees('A word')
    expect(await page.locator('body img, body script').count()).toBe(0)
  })
})
