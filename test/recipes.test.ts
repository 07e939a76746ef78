import { execFile } from 'node:child_process'
import { copyFileSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { createJiti } from 'jiti'
import { chromium } from 'playwright-core'
import { expect, onTestFinished, test } from 'vitest'
import * as ninefold from '../src/index.js'
import { chromiumPath, leavesOutBrowser } from './support/chromium.js'
import { inProject, scratch } from './support/command.js'
import { listening } from './support/verify.js'

const recipeFor = (runner) =>
  new RegExp(`^## With ${runner}$.*?^\`\`\`ts\\n(.*?)^\`\`\`$`, 'ms').exec(
    readFileSync(inProject('docs/guides/library.md'), 'utf8'),
  )[1]

test('the recipe for Vitest passes in a project of its own', async () => {
  const { folder, file } = scratch()
  file('package.json', '{ "type": "module" }')
  file('shop.test.ts', recipeFor('Vitest'))
  copyFileSync(inProject('examples/orders/contract.md'), join(folder, 'orders.md'))
  mkdirSync(join(folder, 'node_modules'))
  symlinkSync(inProject(''), join(folder, 'node_modules/ninefold'), 'junction')
  symlinkSync(inProject('node_modules/vitest'), join(folder, 'node_modules/vitest'), 'junction')
  const vitest = [inProject('node_modules/vitest/vitest.mjs'), 'run', '--reporter=json']
  const { stdout } = await promisify(execFile)(process.execPath, vitest, { cwd: folder })
  expect(JSON.parse(stdout)).toMatchObject({ numPassedTests: 1, success: true })
})

const PETS = `openapi: 3.1.0
info: { title: Pets, version: '1' }
paths:
  /pets:
    get:
      responses:
        '200': { description: All, content: { application/json: { schema: { type: array, items: { $ref: '#/components/schemas/Pet' } } } } }
    post:
      requestBody: { content: { application/json: { schema: { $ref: '#/components/schemas/Pet' } } } }
      responses:
        '201': { description: Made, content: { application/json: { schema: { $ref: '#/components/schemas/Pet' } } } }
components:
  schemas:
    Pet: { type: object, required: [id, name], properties: { id: { type: integer, readOnly: true }, name: { type: string } } }
`

// The browser is Playwright's. Its test runner is not installed, so this test calls the fixtures as that would.
test.skipIf(leavesOutBrowser)('the recipe for Playwright sends a page’s calls to a mock that is reset', async () => {
  const { file } = scratch()
  const contract = file('openapi.yaml', PETS)
  const virtualModules = {
    '@playwright/test': { test: { extend: (fixtures) => fixtures } },
    ninefold: { mock: (name, options) => ninefold.mock(join(contract, '..', name), options) },
  }
  const recipe = recipeFor('Playwright')
  const { test: fixtures } = createJiti(import.meta.url, { fsCache: false, virtualModules })(
    file('fixtures.ts', recipe),
  )
  const realApi = /REAL_API = '(.*)'/.exec(recipe)[1]
  const site = await listening((_, response) => response.writeHead(200, { 'content-type': 'text/html' }).end())
  // No name resolves, so a call that the recipe misses fails here.
  const args = ['--no-proxy-server', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1']
  const browser = await chromium.launch({ executablePath: chromiumPath, args })
  onTestFinished(() => browser.close())

  const addThenList = async ([api, name]) => {
    const headers = { 'content-type': 'application/json' }
    await fetch(`${api}/pets`, { method: 'POST', headers, body: JSON.stringify({ name }) })
    return (await fetch(`${api}/pets`)).json()
  }
  const lists = []
  await fixtures.api[0]({}, async (api) => {
    for (const name of ['Rex', 'Tom']) {
      await fixtures.page({ page: await browser.newPage(), api }, async (page) => {
        await page.goto(site)
        lists.push(await page.evaluate(addThenList, [realApi, name]))
      })
    }
  })
  expect(lists).toMatchObject([[{ name: 'Rex' }], [{ name: 'Tom' }]])
})
