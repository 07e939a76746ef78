import { expect, test } from 'vitest'
import { run } from '../support/command.js'
import { integer, mocked, object, oneOf, plainOpenApi, ref, string } from '../support/plain-openapi.js'

const Kite = object({
  id: { ...integer, readOnly: true },
  name: string,
  status: { ...oneOf('new', 'flown', 'retired'), readOnly: true },
})

/** No resource is stated, so what is written waits for an inferred one. */
const correcting = (keys) => ({
  'POST /kites': { body: ref('Kite'), reply: ref('Kite') },
  'GET /kites/{kiteId}': { reply: ref('Kite') },
  'DELETE /kites/{kiteId}': { 'x-ninefold': keys },
  'POST /kites/{kiteId}/retire': { reply: ref('Kite') },
})

test('a written action is the one that runs, and counts as stated', async () => {
  const operations = correcting({ does: 'update Kite', sets: { name: "'gone'" } })
  const api = await mocked(operations, { Kite })
  await api('POST /kites', { name: 'Delta' })
  expect(await api('DELETE /kites/1')).toMatchObject({ status: 204, headers: { 'ninefold-source': 'stated' } })
  expect(await api('GET /kites/1')).toMatchObject({
    body: { name: 'gone' },
    headers: { 'ninefold-source': 'inferred' },
  })
  const { stdout, stderr } = await run(['draft', plainOpenApi(operations, { Kite })])
  expect(stdout).not.toContain('does: delete Kite')
  expect(stderr).toBe('Operations: 1 stated, 3 proposed, 0 still open.\n')
})

test('written moves get no inferred ones beside them', async () => {
  const moves = [
    { move: 'create', to: 'new' },
    { from: 'flown', move: 'retire', to: 'retired' },
  ]
  const api = await mocked(correcting(), { Kite }, { 'x-ninefold': { states: { Kite: moves } } })
  await api('POST /kites', {})
  expect((await api('POST /kites/1/retire')).status).toBe(409)
})

test.each([
  [{ does: 'update Kyte' }, 'names the resource "Kyte", which is neither stated nor inferred'],
  [{ does: 'update Kite', sets: { nmae: "''" } }, 'Kite has no field "nmae"'],
])('%j is not dropped in silence', async (keys, message) => {
  await expect(mocked(correcting(keys), { Kite })).rejects.toThrow(message)
  expect(await run(['check', plainOpenApi(correcting(keys), { Kite })])).toMatchObject({
    status: 0,
    stderr: expect.stringContaining(message),
  })
})
