import dns from 'node:dns/promises'
import { beforeEach, expect, onTestFinished, test, vi } from 'vitest'
import { addressesOf, isPrivateTarget } from '../../src/server/events/targets.js'
import { startReceiver } from '../support/receiver.js'
import { pathsIn, served } from '../support/service.js'

// No test here reaches a name server, or any address but its own receivers.
const names = new Map()
beforeEach(() => {
  const lookup = vi
    .spyOn(dns, 'lookup')
    .mockImplementation(
      async (host) =>
        names.get(host)?.map((address) => ({ address, family: 4 })) ?? Promise.reject(new Error('no such name')),
    )
  return () => lookup.mockRestore()
})

const bell = {
  resources: {
    Ring: 'Field | Type | Required | Server sets | Rules\nid | integer | yes | `sequence()` | id',
    Hook: 'Field | Type | Required | Server sets | Rules\nid | integer | yes | `sequence()` | id\nurl | string | yes | | webhook url',
  },
  endpoints:
    'Method | Path | Does | Request | Status | Response\nPOST | /rings | create Ring | | 201 | Ring\nPOST | /hooks | create Hook | Hook | 201 | Hook',
  events: 'Event | When\nrang | create Ring\n\nSetting | Value\nSignature | none\nRetries | none',
}

function named(host, ...addresses) {
  names.set(host, addresses)
  onTestFinished(() => names.delete(host))
}

const givenUp = (api) =>
  vi.waitUntil(() => api.logged.find(({ message }) => message?.startsWith('Gave up'))?.message, 10_000)

test.each([
  ['127.1', true],
  ['0x7f000001', true],
  ['0', true],
  ['[::1]', true],
  ['[::ffff:127.0.0.1]', true],
  ['[fd00::1]', true],
  ['172.31.0.1', true],
  ['169.254.0.1', true],
  ['App.LOCALHOST.', true],
  ['203.0.113.7', false],
  ['[2001:db8::7]', false],
])('whether %s is private is known without a connection: %s', async (host, isPrivate) => {
  const resolve = () => Promise.reject(new Error('no look-up is needed'))
  expect(await isPrivateTarget(new URL(`http://${host}/`), { allowPrivate: false, resolve })).toBe(isPrivate)
})

test('one private address among a name’s is enough', async () => {
  const resolve = async () => ['203.0.113.7', '127.0.0.1'].map((address) => ({ address, family: 4 }))
  await expect(addressesOf(new URL('https://mixed.test/'), { allowPrivate: false, resolve })).rejects.toThrow('private')
})

test('a name is checked when it is registered, and again at each delivery', async () => {
  const [api, receiver] = [await served(bell), await startReceiver()]
  named('inside.test', '127.0.0.1')
  expect(pathsIn(await api('POST /hooks', { url: `http://inside.test:${receiver.port}/` }))).toEqual([422, '/url'])
  expect(pathsIn(await api('POST /hooks', { url: 'file:///hook' }))).toEqual([422, '/url'])
  expect((await api('POST /hooks', { url: `http://later.test:${receiver.port}/` })).status).toBe(201)
  named('later.test', '127.0.0.1')
  await api('POST /rings')
  expect(await givenUp(api)).toMatch(/private or loopback/)
  expect(receiver.deliveries).toEqual([])
})

test('a delivery goes to the address that was checked, and follows no redirect', async () => {
  const [api, other] = [await served(bell, { allowPrivateWebhooks: true }), await startReceiver()]
  const receiver = await startReceiver((_, reply) => reply.writeHead(307, { location: other.url }).end())
  named('hooks.test', '127.0.0.1')
  await api('POST /hooks', { url: `http://hooks.test:${receiver.port}/a?b` })
  await api('POST /rings')
  expect(await givenUp(api)).toMatch(/HTTP 307/)
  expect([receiver.deliveries, other.deliveries]).toMatchObject([
    [{ path: '/a?b', json: { type: 'rang', data: { id: 1 } } }],
    [],
  ])
})

test('a receiver that never answers delays no other, and one that never stops is not read', async () => {
  const api = await served(bell, { allowPrivateWebhooks: true })
  let dropped = 0
  const silent = await startReceiver(() => {})
  const endless = await startReceiver((_, reply) => reply.on('close', () => dropped++).write('x'.repeat(1000)))
  for (const { url } of [silent, endless]) await api('POST /hooks', { url })
  await Promise.all(Array.from({ length: 30 }, () => api('POST /rings')))
  await vi.waitFor(() => expect([endless.deliveries.length, dropped]).toEqual([30, 30]), 10_000)
  expect(silent.deliveries.length).toBeLessThan(10)
})

test('a receiver has a time-out', async () => {
  const api = await served(bell, { allowPrivateWebhooks: true, ceilings: { delivery: 100 } })
  await api('POST /hooks', { url: (await startReceiver(() => {})).url })
  await api('POST /rings')
  expect(await givenUp(api)).toMatch(/no reply in time/)
})
