import { spawnSync } from 'node:child_process'
import { mkdirSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { inProject, run, scratch } from '../support/command.js'
import { contractOf } from '../support/service.js'

const CONTRACT = contractOf({
  resources: {
    Note: `Field | Type | Required | Server sets | Rules
      id | integer | yes | \`sequence()\` | id
      title | string | yes | |
      words | integer | yes | | read-only`,
  },
  endpoints:
    'Method | Path | Does | Request | Status | Response | Handler\nPOST | /notes | create Note | Note | 201 | Note | addNote',
  authentication: 'Scheme | Kind\ntoken | Bearer',
})

const HANDLERS = `import { defineHandlers } from 'ninefold'
import type { Contract } from './types.js'

export default defineHandlers<Contract>(
  {
    async addNote({ input, records, refuse, run }) {
      if (await records.Note.find({ title: input.title })) refuse('duplicate')
      return run({ words: input.title.split(' ').length })
    },
  },
  {
    caller: ({ secret, params, headers }) => ({ id: secret, roles: [], tenant: params.org ?? String(headers.host) }),
    error: ({ message, duplicated }) => ({ body: { [duplicated ?? 'body']: message } }),
  },
)
`

test('handlers compile against the exported types and the package’s declarations, and a wrong field name does not', async () => {
  const { folder, file } = scratch()
  mkdirSync(join(folder, 'node_modules'))
  symlinkSync(inProject(''), join(folder, 'node_modules/ninefold'))
  symlinkSync(inProject('node_modules/@types'), join(folder, 'node_modules/@types'))
  file('types.ts', (await run(['export', file('contract.md', CONTRACT), '--to', 'types'])).stdout)
  file('handlers.ts', HANDLERS)
  file('wrong.ts', HANDLERS.replace('{ title: input.title }', '{ titel: input.title }'))
  file('package.json', '{"type": "module"}')
  file(
    'tsconfig.json',
    JSON.stringify({
      compilerOptions: { strict: true, noEmit: true, skipLibCheck: true, module: 'NodeNext', types: ['node'] },
    }),
  )
  const { stdout } = spawnSync(process.execPath, [inProject('node_modules/typescript/bin/tsc')], {
    cwd: folder,
    encoding: 'utf8',
  })
  expect(stdout.trim().split('\n')).toEqual([expect.stringMatching(/^wrong\.ts.*titel/)])
})
