import { expect, test } from 'vitest'
import { scratch } from '../../test/support/command.js'
import { loadContract } from './contract.js'

const withSchema = (schema) =>
  scratch().file(
    'api.yaml',
    `openapi: 3.1.0\ninfo: { title: A, version: '1' }\npaths: { /a: { get: { respnses: {} } } }\ncomponents: { schemas: { A: ${schema} } }`,
  )

const codesOf = ({ diagnostics }) => diagnostics.map(({ severity, code }) => `${severity} ${code}`)

test('loadContract has the warnings that only a thorough check finds, in the order of the file', async () => {
  const contract = await loadContract(withSchema('{ type: integer, default: many }'))
  expect(codesOf(contract)).toEqual(['warning misspelt-key', 'warning mistyped-value'])
})
