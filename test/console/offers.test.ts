import { describe, expect, test } from 'vitest'
import { leavesOutBrowser } from '../support/chromium.js'
import { inProject } from '../support/command.js'
import { json, list, mocked, object, ref, string } from '../support/plain-openapi.js'
import { startReceiver } from '../support/receiver.js'
import { mocked as mockedFile } from '../support/service.js'
import { useBrowser } from './browser.js'

const Pet = object({ 'id!': { ...string, readOnly: true }, 'name!': string })
const PETS = {
  'POST /pets': { body: ref('Pet'), reply: ref('Pet') },
  'GET /pets': { reply: list(ref('Pet')) },
  'GET /pets/{id}': { reply: ref('Pet') },
}
const webhooks = { newPet: { post: { requestBody: json(ref('Pet')), responses: { 200: { description: '' } } } } }

describe.skipIf(leavesOutBrowser)('the console in Chromium', () => {
  const open = useBrowser()

  test('fills the empty lists', async () => {
    const api = await mocked(PETS, { Pet })
    const page = await open(api.service, 'records')
    await page.sees('--fill 10')
    await page.button('Fill the empty lists').click()
    await page.sees('Added 10 records.')
    await page.sees('1–10 of 10')
    expect((await api('GET /pets')).body).toHaveLength(10)
  })

  test('starts as a user who can see the filled lists, where callers are records', async () => {
    const api = await mockedFile(inProject('examples/helpdesk/contract.md'), { fill: 3, seed: 1 })
    const page = await open(api, 'endpoints?endpoint=GET+/orgs/{org}/tickets')
    await page.button('Send').click()
    await page.sees('"subject"', '[aria-label=Reply]')
    expect((await api.data()).Ticket).toHaveLength(3)
    await api.reset()
    expect((await api.data()).Ticket).toHaveLength(3)
    const gone = await api('POST /_ninefold/console/credentials?endpoint=GET+/me&caller=gone')
    expect([gone.status, gone.json.detail]).toEqual([404, expect.stringContaining('no caller gone')])
  })

  test('the example of an inferred subscription has every declared webhook sent to the mock', async () => {
    const Hook = object({ 'id!': { ...string, readOnly: true }, 'url!': string, 'events!': list(string) })
    const operations = {
      ...PETS,
      'POST /webhooks': { body: ref('Hook'), reply: ref('Hook') },
      'GET /webhooks/{id}': { reply: ref('Hook') },
    }
    const api = await mocked(operations, { Pet, Hook }, { webhooks: { ...webhooks, lostPet: webhooks.newPet } })
    const page = await open(api.service, 'endpoints?endpoint=POST+/webhooks')
    expect(JSON.parse(await page.getByLabel('Body').inputValue())).toEqual({
      url: `${api.service.url}/_ninefold/console/receiver`,
      events: ['newPet', 'lostPet'],
    })
  })

  test('sends a declared webhook, and sends it again', async () => {
    const receiver = await startReceiver()
    const api = await mocked(PETS, { Pet }, { webhooks }, { data: { Pet: [{ id: 'p1', name: 'Rex' }] } })
    const page = await open(api.service, 'events')
    await page.button('Send a webhook').click()
    const send = page.getByRole('button', { name: 'Send', exact: true })
    await send.click()
    await page.sees('--webhook-url', '[role=alert]')
    await page.getByLabel('Address').fill(receiver.url)
    await send.click()
    await page.sees('HTTP 204', '.delivery')
    await page.button('Resend').click()
    await page.locator('.delivery').nth(1).waitFor()
    expect(receiver.deliveries.map((delivery) => delivery.json)).toEqual(Array(2).fill({ id: 'p1', name: 'Rex' }))
  })
})
