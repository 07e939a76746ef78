import { readFileSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { leavesOutBrowser } from '../support/chromium.js'
import { inProject, scratch } from '../support/command.js'
import { startReceiver } from '../support/receiver.js'
import { mocked } from '../support/service.js'
import { useBrowser } from './browser.js'
import { NOTES, order, orders } from './orders.js'

describe.skipIf(leavesOutBrowser)('faults, deliveries and saved data in the console', () => {
  const open = useBrowser()

  test('a later fault is met, a covered one says so, and one can be removed', async () => {
    const api = await orders()
    const status = async () => (await api.admin('GET /orders')).status
    api.injectFault({ endpoint: 'GET /orders', status: 503 })
    api.injectFault({ status: 500 })
    api.injectFault({ status: 429, times: 1 })
    expect([await status(), await status()]).toEqual([429, 500])
    const page = await open(api, 'controls')
    await page.sees(/answers 503.*No request meets this/, '.injected')
    await page.locator('.injected', { hasText: 'answers 500' }).getByRole('button').click()
    await page.sees('Removed the fault.')
    expect(await status()).toBe(503)
  })

  test('a double click injects one fault, which meets the stream and the token path too', async () => {
    const api = await orders()
    const page = await open(api, 'controls')
    await page.button('Inject').click()
    await page.sees('answers 503')
    await page.secondClick(page.button('Inject'))
    expect([(await api.admin('GET /events')).status, (await api('POST /oauth/token')).status]).toEqual([503, 503])
    await page.getByLabel('Endpoint', { exact: true }).fill('POST /oauth/token')
    await page.getByLabel('Status', { exact: true }).fill('500')
    await page.button('Inject').click()
    await page.sees('answers 500')
    expect((await api('GET /_ninefold/faults')).json).toEqual([
      { status: 503 },
      { endpoint: 'POST /oauth/token', status: 500 },
    ])
    expect((await api('POST /oauth/token')).status).toBe(500)
  })

  test('a dropped connection is shown and logged as that, with no reply', async () => {
    const api = await mocked(NOTES)
    api.injectFault({ drop: true })
    await expect(api('GET /notes/1')).rejects.toThrow()
    const page = await open(api, 'requests?refused=only')
    await page.sees('dropped', '.detail .badge')
    expect(await page.locator('.detail h3').allTextContents()).toEqual(['Request'])
    const [{ status, reply }] = (await api('GET /_ninefold/requests')).json
    expect([status, reply]).toEqual([0, { headers: {} }])
    expect(api.logged.filter(({ path }) => path === '/notes/1')).toMatchObject([{ status: 0 }])
  })

  test('the attempts of a deleted subscription stay', async () => {
    const api = await orders()
    const url = `${api.url}/_ninefold/no-receiver`
    const { id } = (await api.admin('POST /webhooks', { url, events: ['order.created'] })).json
    await api.admin('POST /orders', order())
    const page = await open(api, 'events')
    await page.sees('HTTP 404', '.delivery')
    await api.admin(`DELETE /webhooks/${id}`)
    await page.sees(/cancelled.*no-receiver.*HTTP 404.*the subscription was deleted/, '.delivery')
    expect(await api.deliveries()).toMatchObject([{ state: 'cancelled', subscription: { id } }])
  })

  test('a resend is made once for a double click, and never for another event after a restart', async () => {
    const [api, restarted, receiver] = [await orders(), await orders(), await startReceiver()]
    for (const each of [api, restarted]) {
      await each.admin('POST /webhooks', { url: receiver.url, events: ['order.created'] })
      await each.admin('POST /orders', order())
    }
    const page = await open(api, 'events')
    await page.click('[data-row]')
    await page.button('Resend').click()
    await page.sees('Sent again.')
    await page.secondClick(page.button('Resend').first())
    await page.restartAs(restarted)
    await page.sees('This event is no longer in the log')
    const [{ id, event }, ...again] = await api.deliveries()
    expect(again).toHaveLength(1)
    expect((await restarted(`POST /_ninefold/console/resend?event=${event.id}&delivery=${id}`)).status).toBe(404)
  })

  test('saved data keeps its timers, through --data and a reset too', async () => {
    const api = await orders({ Order: [order({ status: 'placed' })] })
    await api.advance('20 minutes')
    const page = await open(api, 'controls')
    const [download] = await Promise.all([page.waitForEvent('download'), page.button('Save as JSON').click()])
    const data = scratch().file('saved.json', readFileSync(await download.path()))
    await page.setInputFiles('[type=file]', data)
    await page.click('dialog [type=submit]')
    await page.sees('Loaded saved.json.')
    const started = await mocked(inProject('examples/orders/contract.md'), { data })
    await started.reset()
    for (const each of [api, started]) {
      await each.advance('5 minutes')
      expect((await each.data()).Order[0].status).toBe('placed')
      await each.advance('6 minutes')
      expect((await each.data()).Order[0].status).toBe('expired')
    }
    expect(Object.keys(await api.data())).toEqual(['Customer', 'Order', 'Webhook'])
  })
})
