import { readFileSync } from 'node:fs'
import { expect, onTestFinished, test } from 'vitest'
import { serve } from '../../src/index.js'
import { inProject, run, scratch } from '../support/command.js'
import {
  clientOf,
  integer,
  json,
  list,
  mocked,
  object,
  oneOf,
  plainOpenApi,
  ref,
  string,
} from '../support/plain-openapi.js'

const Kite = object({
  id: { ...integer, readOnly: true },
  name: string,
  status: { ...oneOf('new', 'retired'), readOnly: true },
})
const failure = { default: json(object({ message: string })) }
const operations = {
  'POST /kites': { body: ref('Kite'), reply: ref('Kite'), responses: failure },
  'GET /kites': {
    reply: object({ kites: list(ref('Kite')), next_cursor: string }),
    query: { cursor: string, limit: integer },
  },
  'GET /kites/{id}': { reply: ref('Kite') },
  'POST /kites/{id}/retire': { reply: ref('Kite') },
  'POST /tails': { body: object({ name: string }), reply: object({ id: integer, name: string }) },
  'GET /tails/{id}': { reply: object({ id: integer, name: string }) },
  'GET /wind': { reply: object({ knots: integer }) },
}

test('serve with the draft answers as mock does', async () => {
  const file = plainOpenApi(operations, { Kite })
  const { status, stdout, stderr } = await run(['draft', file])
  expect([status, stderr]).toEqual([0, 'Operations: 0 stated, 6 proposed, 1 still open.\n'])
  expect(stdout).toContain('  # "retire" names the status retired.\n')
  expect(stdout).toContain('#   GET /wind')
  const overlay = scratch().file('draft.yaml', stdout)
  const served = await serve(file, { port: 0, db: 'memory', overlays: [overlay] })
  onTestFinished(() => served.close())
  const [api, mock] = [clientOf(served.url), await mocked(operations, { Kite })]
  for (const [request, body] of [
    ['POST /kites', { name: 'Delta' }],
    ['POST /kites', { name: 1 }],
    ['POST /kites/1/retire'],
    ['GET /kites'],
    ['GET /kites/2'],
  ]) {
    const { status, body: expected } = await mock(request, body)
    expect(await api(request, body)).toMatchObject({ status, body: expected })
  }
  expect((await api('GET /kites/1')).body).toEqual({ id: 1, name: 'Delta', status: 'retired' })
  expect((await api('GET /wind')).status).toBe(501)
  expect((await run(['draft', file, '--overlay', overlay])).stderr).toBe(
    'Operations: 6 stated, 0 proposed, 1 still open.\n',
  )
})

test('a draft raises no warning for the states that it has no move to, but an edit that needs one does', async () => {
  const status = { ...oneOf('new', 'lost', 'retired'), readOnly: true }
  const file = plainOpenApi(operations, { Kite: object({ ...Kite.properties, status }) })
  const { stdout } = await run(['draft', file])
  expect(stdout.replace(/\n +#/g, '')).toContain('No action is named after lost')
  const codesWith = async (text) => {
    const checked = await run(['check', file, '--json', '--overlay', scratch().file('draft.yaml', text)])
    return JSON.parse(checked.stdout).diagnostics.map(({ code }) => code)
  }
  expect(await codesWith(stdout)).toEqual([])
  expect(await codesWith(stdout.replace('[new, lost, retired]', '[lost]'))).toEqual(['unreachable-state'])
})

test('what the contract states is kept, and the rest is inferred around it', async () => {
  const api = await mocked(
    {
      ...operations,
      'POST /kites': { ...operations['POST /kites'], 'x-ninefold': { does: 'create Flyer' } },
      'GET /kites': { ...operations['GET /kites'], 'x-ninefold': { listOrder: 'newest first' } },
    },
    { Kite },
    {
      'x-ninefold': {
        resources: {
          Flyer: { schema: 'Kite', generated: true, fields: { id: { rules: 'id', serverSets: 'sequence() + 40' } } },
        },
        errors: { conditions: [{ condition: 'not found', status: 410 }], errorBody: { why: '${message}' } },
      },
    },
  )
  expect((await api('POST /kites', {})).headers['ninefold-source']).toBe('stated')
  await api('POST /kites', {})
  expect((await api('GET /kites')).body).toEqual({ kites: [{ id: 42 }, { id: 41 }] })
  expect(await api('GET /kites/1')).toMatchObject({ status: 410, body: { why: 'There is no Flyer with this id.' } })
})

test('a proposal that clashes with the contract costs only itself, and the draft names it', async () => {
  const id = { type: 'integer', rules: 'id', serverSets: 'sequence()' }
  const resources = { Kite: { fields: { id, name: { type: 'string', rules: 'write-only' } } } }
  const clashing = { ...operations, 'GET /kites': { ...operations['GET /kites'], query: { name: string } } }
  const api = await mocked(clashing, { Kite }, { 'x-ninefold': { resources } })
  expect((await api('POST /kites', { name: 'Delta' })).headers['ninefold-source']).toBe('inferred')
  expect((await api('GET /kites')).headers['ninefold-source']).toBe('generated')
  const { stdout } = await run(['draft', plainOpenApi(clashing, { Kite }, { 'x-ninefold': { resources } })])
  expect(stdout).toMatch(/clash with the contract, and are left out:\n# +GET \/kites: /)
})

test('an exact contract has nothing to draft from', async () => {
  const { status, stderr } = await run(['draft', inProject('examples/loans/contract.md')])
  expect([status, stderr]).toEqual([2, expect.stringContaining('exact language already')])
})

test('-o loses neither the contract nor an earlier, corrected draft', async () => {
  const file = plainOpenApi(operations, { Kite })
  expect(await run(['draft', file, '-o', file])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('would be overwritten'),
  })
  const earlier = scratch().file('draft.yaml', '# Corrected.\n')
  expect((await run(['draft', file, '-o', earlier])).status).toBe(0)
  expect([readFileSync(`${earlier}.1.bak`, 'utf8'), readFileSync(earlier, 'utf8')]).toEqual([
    '# Corrected.\n',
    expect.stringContaining('create Kite'),
  ])
})
