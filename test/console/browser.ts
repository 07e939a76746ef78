import { type Browser, chromium } from 'playwright-core'
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest'
import { chromiumPath } from '../support/chromium.js'

const FLAGS = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
]

/** How long `expect.poll` waits, which is long enough for a loaded machine. */
export const SOON = { timeout: 20_000 }

/**
 * One browser for a suite. The function opens a mock's console, and fails the test if the page throws, breaks its
 * policy or asks for anything but the controls.
 */
export function useBrowser() {
  let browser: Browser
  beforeAll(async () => {
    if (!chromiumPath) throw new Error('These tests need Chromium, on PATH or in NINEFOLD_TEST_CHROMIUM.')
    browser = await chromium.launch({ executablePath: chromiumPath, args: FLAGS })
  })
  afterAll(() => browser?.close())
  return async ({ url }, view, options) => {
    const page = await browser.newPage({ permissions: ['clipboard-read', 'clipboard-write'], ...options })
    const faults = []
    page.on('pageerror', ({ message }) => faults.push(message))
    page.on('console', (message) => /Content.Security.Policy/i.test(message.text()) && faults.push(message.text()))
    page.on('request', (request) => request.url().startsWith(`${url}/_ninefold/`) || faults.push(request.url()))
    onTestFinished(async () => {
      await page.close()
      expect(faults).toEqual([])
    })
    await page.goto(`${url}/_ninefold/#/${view}`)
    return Object.assign(page, {
      button: (name) => page.getByRole('button', { name }),
      sees: (text, within = 'body') => page.locator(within, { hasText: text }).first().waitFor(),
      /** Clicks as the second half of a double click, whose first half may have been on something else. */
      async secondClick(target) {
        await target.hover()
        await page.mouse.down({ clickCount: 2 })
        await page.mouse.up({ clickCount: 2 })
      },
      /** Does `act`, which must make the page ask whether to discard an edit, and answers. */
      async asked(answer: 'accept' | 'dismiss', act) {
        await Promise.all([page.waitForEvent('dialog').then((dialog) => dialog[answer]()), act()])
      },
      /** Has another mock answer at this address from now on, which to the page is a restart. */
      restartAs: (other) =>
        page.route('**/_ninefold/**', async (route) => {
          const { origin: _, ...headers } = route.request().headers()
          const answered = route.fetch({ url: route.request().url().replace(url, other.url), headers })
          // The page goes on polling while its test ends.
          await answered.then((response) => route.fulfill({ response })).catch(() => undefined)
        }),
    })
  }
}
