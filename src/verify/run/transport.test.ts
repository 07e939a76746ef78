import { expect, test, vi } from 'vitest'
import { contractOf } from '../../../test/support/service.js'
import { loadMarkdown } from '../../load/markdown/load-markdown.js'
import { isLoopback } from '../http/client.js'
import { Transport } from './transport.js'

test.each([
  ['http://127.0.0.1:1', true],
  ['http://127.8.8.8', true],
  ['http://localhost', true],
  ['http://[::1]', true],
  ['http://127.0.0.1.example.invalid', false],
  ['http://localhost.example.invalid', false],
  ['http://192.0.2.1', false],
])('%s is loopback: %s', (address, expected) => {
  expect(isLoopback(new URL(address))).toBe(expected)
})

// The client only records, so nothing is contacted.
test.each([
  ['GET', false, 1],
  ['POST', false, 0],
  ['DELETE', false, 0],
  ['POST', true, 1],
])('away from loopback, %s with allowWrites %s is sent %i times', async (method, allowWrites, times) => {
  const send = vi.fn(async () => ({ status: 200, headers: {}, body: Buffer.alloc(0) }))
  const notes = contractOf({
    resources: { Note: 'Field | Type | Required | Server sets | Rules\nid | string | yes | `uuid()` | id' },
    endpoints: 'Method | Path | Does | Status | Response\nPOST | /notes | create Note | 201 | Note',
  })
  const { contract } = loadMarkdown(notes, 'contract.md')
  const transport = new Transport({ base: new URL('http://service.invalid'), send }, contract, {}, { allowWrites })
  const sending = transport.send({
    request: { method, target: '/notes', headers: {}, body: Buffer.alloc(0) },
    credentials: [],
  })
  await (times === 0 ? expect(sending).rejects.toThrow('--allow-writes') : sending)
  expect(send).toHaveBeenCalledTimes(times)
})
