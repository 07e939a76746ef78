import { expect, test } from 'vitest'
import { verify } from '../src/index.js'
import { run } from './support/command.js'
import { contractOf, served } from './support/service.js'
import { fileOf, findingsIn } from './support/verify.js'

const parts = (fields, guard = '', more = '') => ({
  resources: {
    Price: `Field | Type | Required | Allowed values | Default | Server sets | Rules | Example
      id | integer | yes | | | \`sequence()\` | id |
      ${fields}`,
  },
  endpoints: `Method | Path | Does | Request | Status | Response | Only if
    POST | /prices | create Price | Price | 201 | Price |
    GET | /prices/{id} | read Price | | 200 | Price |
    DELETE | /prices/{id} | delete Price | | 204 | | ${guard}`,
  errors: `Condition | Status
    invalid | 422
    ${more}`,
})

const STRICT = `currency | string | yes | EUR, GBP | | | |
  stamp | string | yes | | | \`random(8)\` | |`
const OPEN = `currency | string | not shown | not shown | | | | EUR
  stamp | string | yes | | unknown | | not shown |`

const check = async (contract, service) => verify(contract, { baseUrl: (await served(service)).url, seed: 1 })

test.each(['md', 'yaml'])(
  'cells that are not shown give no finding, and an example gives reach (%s)',
  async (ending) => {
    const written = fileOf(contractOf(parts(OPEN)))
    const contract =
      ending === 'md' ? written : fileOf((await run(['export', written, '--to', 'openapi'])).stdout, 'api.yaml')
    const report = await check(contract, parts(STRICT))
    expect(findingsIn(report)).toEqual([])
    expect(report.checks).toContainEqual(expect.objectContaining({ name: 'use_after_delete', outcome: 'passed' }))
  },
)

test('an open row among the errors allows refusals that no rule explains', async () => {
  const guarded = parts(STRICT, '`false`')
  expect(findingsIn(await check(fileOf(contractOf(parts(STRICT))), guarded))).toEqual([
    expect.stringContaining('valid_request_refused: DELETE /prices/{id}'),
  ])
  expect(findingsIn(await check(fileOf(contractOf(parts(STRICT, '', 'not shown |'))), guarded))).toEqual([])
})
