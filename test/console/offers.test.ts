import { describe, expect, test } from 'vitest'
import { leavesOutBrowser } from '../support/chromium.js'
import { json, list, mocked, object, ref, string } from '../support/plain-openapi.js'
import { startReceiver } from '../support/receiver.js'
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
    await page.sees('1–10 of 10')
    expect((await api('GET /pets')).body).toHaveLength(10)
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
