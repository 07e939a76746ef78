import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { inProject, run, scratch } from './support/command.js'

const orders = inProject('examples/orders/contract.md')

test('OpenAPI is YAML, or JSON for a file of that name', async () => {
  const file = join(scratch().folder, 'old.json')
  expect(await run(['export', orders, '--to', 'openapi'])).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^openapi: 3.1/),
    stderr: '',
  })
  await run(['export', orders, '--to', 'openapi', '--api-version', '2025-09-01', '-o', file])
  expect(JSON.parse(readFileSync(file, 'utf8')).info.version).toBe('2025-09-01')
})

test('what a form cannot hold is said on standard error', async () => {
  const api = scratch().file(
    'api.yaml',
    "openapi: 3.1.0\ninfo: { title: A, version: '1' }\npaths: { /a: { trace: {} } }",
  )
  const { status, stdout, stderr } = await run(['export', api, '--to', 'markdown'])
  expect([status, stdout.split('\n')[0]]).toEqual([0, '# A'])
  expect(stderr).toContain('TRACE /a')
})

test('a wrong version is refused, and so is overwriting the contract', async () => {
  const text = readFileSync(orders, 'utf8')
  const copy = scratch().file('contract.md', text)
  expect(await run(['export', copy, '--to', 'openapi', '--api-version', '2025-09-02'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('Did you mean "2025-09-01"?'),
  })
  expect(await run(['export', copy, '--to', 'types', '-o', copy])).toMatchObject({ status: 2 })
  expect(readFileSync(copy, 'utf8')).toBe(text)
})
