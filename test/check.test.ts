import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { inProject, run, scratch } from './support/command.js'
import { edited, load, ORDERS } from './support/markdown.js'

const statesOf = (text) => Object.values(load(text).contract.parts).map(({ state }) => state)

test('check finds Orders complete', async () => {
  const { status, stdout } = await run(['check', inProject('examples/orders/contract.md'), '--complete'])
  expect(status).toBe(0)
  expect(stdout).toMatch(/4 {2}Endpoints +stated {2}18 endpoints\n/)
  expect(stdout).toContain('nothing is open')
})

test('check says what to write for each open point, and fails on them only with --complete', async () => {
  const rooms = inProject('examples/rooms/contract.md')
  const [plain, complete] = await Promise.all([run(['check', rooms]), run(['check', rooms, '--complete'])])
  expect([plain.status, complete.status]).toEqual([0, 1])
  expect(plain.stdout).toMatch(/"Does" is open for POST \/invoices.*\n +Write an action/)
})

test('check writes JSON to a file, and exits with 1 on an error', async () => {
  const { folder, file } = scratch()
  const contract = file(
    'a.txt',
    Buffer.from(`\uFEFF${edited(ORDERS, ['read Customer', 'TBD'], ['1..80', '80..1'])}`, 'utf16le'),
  )
  const { status, stdout } = await run(['check', contract, '--json', '-o', join(folder, 'out.json')])
  const { parts, operations, diagnostics } = JSON.parse(readFileSync(join(folder, 'out.json'), 'utf8'))
  expect([status, stdout, parts.length]).toEqual([1, '', 9])
  expect(operations.slice(1, 3)).toEqual([
    { method: 'GET', path: '/customers', does: 'list Customer' },
    { method: 'GET', path: '/customers/{id}', does: null },
  ])
  expect(diagnostics).toMatchObject([{ severity: 'error', code: 'bad-value', file: contract, line: 18, column: 27 }])
})

test('check counts the operations of OpenAPI that are stated, inferable and open', async () => {
  const pet = {
    'application/json': {
      schema: { type: 'object', properties: { id: { type: 'integer' }, name: { type: 'string' } } },
    },
  }
  const responses = { 200: { description: 'A pet', content: pet } }
  const paths = {
    '/pets': { post: { requestBody: { content: pet }, responses } },
    '/pets/{id}': {
      get: { parameters: [{ name: 'id', in: 'path', required: true, schema: { type: 'integer' } }], responses },
    },
    '/ping': { get: { responses: { 204: { description: 'Alive' } } } },
  }
  const contract = scratch().file(
    'a.json',
    JSON.stringify({ openapi: '3.1.0', info: { title: 'Pets', version: '1' }, paths }),
  )
  expect((await run(['check', contract])).stdout).toContain('Operations: 0 stated, 2 inferable, 1 open.')
})

test('init leaves every part open, has hints that make a contract, and never overwrites', async () => {
  const { folder } = scratch()
  const written = () => readFileSync(join(folder, 'contract.md'), 'utf8')
  expect((await run(['init'], { cwd: folder })).status).toBe(0)
  const blank = written()
  const filled = blank.replace(/Not shown.\n\n<!--([^>]*)-->/g, '$1')
  expect([statesOf(blank), statesOf(filled)]).toEqual([Array(9).fill('open'), Array(9).fill('stated')])
  expect([...load(blank).diagnostics, ...load(filled).diagnostics]).toEqual([])

  const again = await run(['init', '--example'], { cwd: folder })
  expect([again.status, written()]).toEqual([2, blank])
  expect(again.stderr).toContain('exists already')
})

test('init --example writes Orders', async () => {
  const file = join(scratch().folder, 'orders.md')
  await run(['init', file, '--example'])
  expect(readFileSync(file, 'utf8')).toBe(ORDERS)
})
