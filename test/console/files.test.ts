import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { scratch } from '../support/command.js'
import { FILES_TEXT } from '../support/files.js'
import { mocked } from '../support/service.js'
import { fileOf } from '../support/verify.js'
import { useBrowser } from './browser.js'

const open = useBrowser()
const BYTES = Buffer.from([0, 255, 13, 10, 200])
const CHOSEN = { name: 'a b.png', mimeType: 'image/png', buffer: BYTES }

async function downloadIn(page) {
  const [download] = await Promise.all([page.waitForEvent('download'), page.button('Download a b.png').click()])
  return [download.suggestedFilename(), readFileSync(await download.path())]
}

test('a request that the console sends can upload a file, and download it', async () => {
  const api = await mocked(fileOf(FILES_TEXT))
  const page = await open(api, 'endpoints?endpoint=POST /docs')
  await page.getByLabel('content', { exact: true }).setInputFiles(CHOSEN)
  await page.getByText('As curl', { exact: true }).click()
  await page.sees(`-F 'content=@"a b.png";type=image/png'`)
  await page.button('Send').click()
  await page.sees('201', '[role=status]')
  const reader = await open(api, 'endpoints?endpoint=GET /docs/{id}/content')
  await reader.button('Send').click()
  expect(await downloadIn(reader)).toEqual(['a b.png', BYTES])
})

test('a reset puts back the files that the lists were filled with', async () => {
  const api = await mocked(fileOf(FILES_TEXT), { fill: 2 })
  const before = await api('GET /docs/1/content')
  await api.reset()
  const after = await api('GET /docs/1/content')
  expect([after.status, after.text]).toEqual([200, before.text])
})

test('a record is given a file in its form, and gives it back', async () => {
  const api = await mocked(fileOf(FILES_TEXT))
  const page = await open(api, 'records?resource=Doc&open=new')
  await page.getByLabel('content', { exact: true }).setInputFiles(CHOSEN)
  await page.sees('a b.png is ready')
  await page.getByRole('button', { name: 'Create', exact: true }).click()
  await page.sees('Created the Doc.')
  expect((await api('GET /docs/1')).json.content).toEqual({ name: 'a b.png', type: 'image/png', size: 5 })
  expect(await downloadIn(await open(api, 'records?resource=Doc&id=1'))).toEqual(['a b.png', BYTES])
})

test('saved data has the files, so that --data can load it', async () => {
  const content = { name: CHOSEN.name, type: CHOSEN.mimeType, base64: BYTES.toString('base64') }
  const page = await open(await mocked(fileOf(FILES_TEXT), { data: { Doc: [{ id: 1, content }] } }), 'controls')
  const [download] = await Promise.all([page.waitForEvent('download'), page.button('Save as JSON').click()])
  const data = scratch().file('saved.json', readFileSync(await download.path()))
  const again = await mocked(fileOf(FILES_TEXT), { data })
  expect(await downloadIn(await open(again, 'records?resource=Doc&id=1'))).toEqual(['a b.png', BYTES])
})
