import { readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { chromium } from 'playwright-core'
import { expect, onTestFinished, test } from 'vitest'
import { chromiumPath, leavesOutBrowser } from '../support/chromium.js'
import { clientFor } from '../support/client.js'
import { run, scratch, start } from '../support/command.js'
import { recorded, serviceOf } from '../support/learning.js'

function notes() {
  const all = [
    { id: 1, text: 'Water the ferns', pinned: true },
    { id: 2, text: 'Call the bank', pinned: false },
  ]
  return {
    'GET /': () => [200, '<!doctype html><link rel="stylesheet" href="/site.css">', { 'content-type': 'text/html' }],
    'GET /site.css': () => [200, 'p {}', { 'content-type': 'text/css' }],
    'GET /api/notes': () => [200, { notes: all, total: all.length }],
    'GET /api/notes/:id': ({ id }) => (all[id - 1] ? [200, all[id - 1]] : [404, { message: 'No such note' }]),
    'POST /api/notes': ({ body }) => [201, all[all.push({ id: all.length + 1, pinned: false, ...body }) - 1]],
  }
}

test.skipIf(leavesOutBrowser)('a browser’s recording becomes a running twin', async () => {
  const [url, other, { folder }] = [await serviceOf(notes), await serviceOf(notes), scratch()]
  const browser = await chromium.launch({ executablePath: chromiumPath, args: ['--disable-background-networking'] })
  onTestFinished(() => browser.close())
  const page = await browser.newPage({ recordHar: { path: join(folder, 'app.har') } })
  await page.goto(url)
  await page.evaluate(async (other) => {
    const call = async (...request) => (await fetch(...request)).text()
    await call(`${other}/api/notes`, { mode: 'no-cors' })
    for (const text of ['Buy string', 'Oil the lock'])
      await call('/api/notes', {
        method: 'POST',
        headers: { 'content-type': 'application/json' },
        body: JSON.stringify({ text }),
      })
    for (const path of ['', '/3', '/9']) await call(`/api/notes${path}`)
  }, other)
  await page.context().close()

  const { status, stderr } = await run(['learn', 'app.har', '-o', 'app.md', '--save-data', 'data.json'], {
    cwd: folder,
  })
  expect([status, stderr]).toEqual([0, expect.stringContaining(`reproduces 5 of 5 exchanges with ${url} whole`)])
  expect(stderr).toContain('To run the twin: ninefold mock app.md --data data.json')
  expect(statSync(join(folder, 'data.json')).mode & 0o777).toBe(0o600)
  expect(readFileSync(join(folder, 'app.md'), 'utf8')).not.toMatch(/ferns|Buy string/)

  const twin = clientFor((await start(['mock', 'app.md', '--data', 'data.json', '--port', '0'], { cwd: folder })).url)
  expect((await twin('POST /api/notes', { text: 'New' })).json).toMatchObject({ text: 'New', pinned: false })
  expect((await twin('GET /api/notes')).json).toMatchObject({ notes: [{ text: 'Water the ferns' }, {}, {}], total: 3 })
})

test('each input that cannot be learned from is named, and nothing is written', async () => {
  const url = await serviceOf(notes)
  const [good, refused] = [
    await recorded(url, (proxy) => clientFor(proxy)('GET /api/notes')),
    await recorded(url, (proxy) => clientFor(proxy)('GET /api/notes/7')),
  ]
  const { folder, file } = scratch()
  const openapi = file('api.yaml', 'openapi: 3.1.0\ninfo: { title: Notes, version: "1" }\npaths: {}\n')
  for (const [args, message] of [
    [[file('list.har', '[1, 2]')], 'not a HAR file'],
    [[file('cut.har', readFileSync(good, 'utf8').slice(0, 400))], 'cut short'],
    [[file('empty.har', '{"log":{"entries":[]}}')], 'holds no API traffic'],
    [[refused], 'so there is nothing to learn from'],
    [[good, '--host', 'api.example.com'], `Give --host one of: ${new URL(url).host}.`],
    [[good, '--contract', openapi], 'is an overlay, which cannot be Markdown'],
  ]) {
    const { status, stderr } = await run(['learn', ...args, '-o', 'out.md'], { cwd: folder })
    expect([status, stderr]).toEqual([2, expect.stringContaining(message)])
  }
  expect(statSync(join(folder, 'out.md'), { throwIfNoEntry: false })).toBeUndefined()
  for (const args of [
    ['-o', good],
    ['--contract', openapi, '-o', openapi],
  ])
    expect((await run(['learn', good, ...args])).stderr).toContain('would be overwritten')
})
