import { execFile } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { promisify } from 'node:util'
import { describe, expect, test } from 'vitest'
import { leavesOutBrowser } from '../support/chromium.js'
import { inProject, scratch } from '../support/command.js'
import { startReceiver } from '../support/receiver.js'
import { contractOf, mocked } from '../support/service.js'
import { useBrowser } from './browser.js'
import { NOTES, order, orders } from './orders.js'

describe.skipIf(leavesOutBrowser)('the console in Chromium', () => {
  const open = useBrowser()

  test('shows the nine parts, and follows the contract through a bad edit and its mending', async () => {
    const { file } = scratch()
    const text = contractOf(NOTES)
    const page = await open(await mocked(file('notes.md', text), { watch: true }), 'contract')
    await page.sees('2 endpoints stated')
    expect(await page.locator('.part .badge').allTextContents()).toEqual(
      expect.arrayContaining(['stated', 'none', 'open']),
    )
    expect(await page.locator('.part').count()).toBe(9)

    file('notes.md', text.replace('read Note', 'read Nite'))
    await page.sees('Did you mean "Note"?', '[role=alert]')
    expect(await page.textContent('.cells .here dd')).toBe('read Nite')
    await page.sees('2 endpoints stated')

    file('notes.md', text.replace('TBD', 'list Note'))
    await page.sees('3 endpoints stated')
    expect(await page.locator('[role=alert]').count()).toBe(0)
  })

  test('shows what was read from a document, what was guessed, and what was not understood', async () => {
    const page = await open(await mocked(inProject('examples/parcels/spec.md')), 'contract')
    await page.sees('1 not understood')
    await page.getByRole('heading', { name: 'Endpoints' }).click()
    await page.sees('A locker must not be opened after midnight.')
    await page.sees('No order is given.')
    await page.sees(/create Parcel.*stores a parcel and returns 201.*spec\.md:14/)
  })

  test('leads by keyboard from a state to a record, and makes a move', async () => {
    const api = await orders({ Order: [order({ status: 'placed' }), order({ status: 'placed' }), order()] })
    const page = await open(api, 'contract')
    await page.sees('Nothing is left open')
    await page.keyboard.press('2')
    await page.getByLabel('placed: 2 records').press('Enter')
    await page.sees('1–2 of 2')
    for (const key of ['/', 'ArrowDown', 'ArrowDown', 'Enter']) await page.keyboard.press(key)
    await page.button('pay').press('Enter')
    await page.getByLabel('Input of pay').fill('{"amount": 1}')
    await page.keyboard.press('Control+Enter')
    await page.sees(/input\.amount == self\.total.*contract\.md:\d+/, '[role=alert]')
    await page.getByLabel('Input of pay').fill('{"amount": 900}')
    await page.keyboard.press('Control+Enter')
    await page.button('ship').waitFor()
    await page.keyboard.press('Escape')
    await page.sees('1–1 of 1')
    expect((await api.data()).Order.map(({ status }) => status)).toEqual(['paid', 'placed', 'draft'])
  })

  test('creates, edits and deletes a record, keeping integers exact and text as text', async () => {
    const api = await mocked(NOTES)
    const markup = '<img src=x><script>document.title = "run"</script>'
    const page = await open(api, 'records?open=new')
    await page.getByLabel('text', { exact: true }).fill(markup)
    await page.getByLabel('big').fill('many')
    await page.button('Create').click()
    await page.sees('big must be', '.fault')
    await page.getByLabel('big').fill('9223372036854775807')
    await page.button('Create').click()
    await page.sees('9223372036854775807', 'td')
    await page.sees(markup, 'td')
    expect(await page.locator('body img, body script').count()).toBe(0)

    await page.click('td a')
    await page.getByLabel('tags').fill('{"n": 9007199254740993}')
    await page.button('Save').click()
    await page.sees('9007199254740993', 'td')
    expect((await api('GET /notes/1')).text).toContain('"big":9223372036854775807,"tags":{"n":9007199254740993}')

    await page.click('td a')
    await page.button('Delete…').click()
    await page.button('Really delete').click()
    await page.sees('No Note yet')
  })

  test('sends an example as any caller, explains a refusal, and copies a curl command that works', async () => {
    const api = await orders()
    const page = await open(api, 'endpoints?endpoint=POST+/orders')
    await page.button('Send').click()
    await page.sees('201', '.outcome')

    await page.getByLabel('Body').fill(JSON.stringify(order({ note: `it's $HOME and \`pwd\`` })))
    await page.button('Copy as curl').click()
    await page.sees('Copied.')
    const command = await page.evaluate(() => navigator.clipboard.readText())
    expect(command).not.toContain('example-north-admin')
    const { stdout } = await promisify(execFile)('bash', ['-c', command], { env: { PATH: process.env.PATH } })
    expect(JSON.parse(stdout).note).toBe(`it's $HOME and \`pwd\``)

    await page.getByLabel('Act as').selectOption('north-viewer')
    await page.sees('As north-viewer')
    await page.button('Send').click()
    await page.sees('403', '.outcome')
    await page.getByRole('link', { name: 'Requests' }).click()
    await page.sees('clerk, admin', '.cells')
    await api.admin('GET /live')
    await page.sees('/live', '[data-row]')
  })

  test('edits a form with one field on each line', async () => {
    const api = await mocked(inProject('examples/loans/contract.md'))
    const page = await open(api, 'endpoints?endpoint=POST+/{version}/tools')
    expect(await page.getByLabel('Body').inputValue()).toMatch(/^tool\[code\]=.+\ntool\[/)
    await page.button('Send').click()
    await page.sees('200', '.outcome')
  })

  test('shows a delivery, and resends it', async () => {
    const [api, receiver] = [await orders(), await startReceiver()]
    await api.admin('POST /webhooks', { url: receiver.url, events: ['order.created'] })
    const page = await open(api, 'events')
    await page.sees('No events yet')
    await api.admin('POST /orders', order())
    await page.sees('delivered', '.delivery')
    await page.button('Resend').click()
    await expect.poll(() => receiver.deliveries.length, { timeout: 20_000 }).toBe(2)
    expect(receiver.deliveries[1].text).toBe(receiver.deliveries[0].text)
  })

  test('moves the clock, injects a fault, and saves, resets and loads the data', async () => {
    const api = await orders({ Order: [order({ status: 'placed' })] })
    const status = async () => (await api.data()).Order[0].status
    const page = await open(api, 'controls')
    await page.button('Skip to it').click()
    await page.sees('minutes ahead')
    expect(await status()).toBe('expired')

    await page.getByLabel('Endpoint', { exact: true }).fill('GET /orders')
    await page.button('Inject').click()
    await page.sees('answers 503, until cleared')
    expect((await api.admin('GET /orders')).status).toBe(503)

    const [download] = await Promise.all([page.waitForEvent('download'), page.button('Save as JSON').click()])
    const saved = scratch().file('saved.json', readFileSync(await download.path()))
    await page.button('Reset…').click()
    await page.click('dialog [type=submit]')
    await page.sees('Back to the start.')
    expect(await status()).toBe('placed')

    await page.setInputFiles('[type=file]', saved)
    await page.click('dialog [type=submit]')
    await page.sees('Loaded saved.json.')
    expect(await status()).toBe('expired')
  })

  test('asks for the token, and follows the system into the dark until told otherwise', async () => {
    const api = await mocked(NOTES, { controlToken: 'right' })
    const page = await open(api, 'records', { colorScheme: 'dark' })
    await page.getByLabel('Token').fill('wrong')
    await page.keyboard.press('Enter')
    await page.sees('not this mock’s token')
    await page.getByLabel('Token').fill('right')
    await page.keyboard.press('Enter')
    await page.sees('No Note yet')

    const red = () => page.evaluate(() => Number(/\d+/.exec(getComputedStyle(document.body).color)[0]))
    expect(await red()).toBeGreaterThan(200)
    await page.button('Light or dark').click()
    await expect.poll(red).toBeLessThan(50)
  })

  test('finds one of a thousand operations, in a narrow window too', async () => {
    const get = { responses: { 200: { description: '', content: { 'application/json': { example: { ok: true } } } } } }
    const paths = Object.fromEntries(
      Array.from({ length: 1000 }, (_, index) => [`/group${index % 20}/n${index}`, { get }]),
    )
    const document = JSON.stringify({ openapi: '3.1.0', info: { title: 'Large', version: '1' }, paths })
    const page = await open(await mocked(scratch().file('large.json', document)), 'endpoints', {
      viewport: { width: 390, height: 760 },
    })
    await page.sees('/group19/n999')
    await page.getByLabel('Filter the endpoints').fill('n777')
    await expect.poll(() => page.locator('[data-row]').count(), { timeout: 20_000 }).toBe(1)
    await page.click('[data-row]')
    await page.button('Send').click()
    await page.sees('"ok": true')
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(390)
  })
})
