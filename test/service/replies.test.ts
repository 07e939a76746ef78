import { expect, test } from 'vitest'
import { as, forge, forgeWithRepos } from '../support/forge.js'
import { pathsIn } from '../support/service.js'

test('a reply is its status and its template', async () => {
  const api = await forge()
  const health = await api.service('GET /health')
  expect([health.text, health.headers['content-type']]).toEqual(['ok', 'text/plain; charset=utf-8'])
  expect((await api('GET /version')).json).toEqual({ version: '1.2', docs: `${api.url}/docs`, you: 'ada' })
  expect(await api('POST /ping')).toMatchObject({ status: 204, text: '' })
  await api('POST /labels', { name: 'bug' })
  expect((await api('POST /labels/count')).text).toBe('1')
  expect((await api('POST /greetings/en', { name: 'Bo' })).json).toEqual({ text: 'Hello, Bo', language: 'en' })
})

test('a reply has roles, a guard and a request like any endpoint', async () => {
  const api = await forge()
  expect((await api.with(as('bob'))('POST /ping')).status).toBe(403)
  expect((await api('POST /greetings/en', { name: 'B' })).status).toBe(403)
  expect(pathsIn(await api('POST /greetings/en', {}))).toEqual([422, '/name'])
  expect((await api.with({ accept: 'application/json' })('GET /health')).status).toBe(406)
})

test('origin follows the Host header, is empty for a malformed one, and is in no ETag', async () => {
  const api = await forgeWithRepos()
  const replies = await Promise.all(
    ['forge.test:81', 'a"/><b'].map((host) => api.with({ host })('GET /repos/acme/web')),
  )
  expect(replies.map(({ json }) => json.url)).toEqual(['http://forge.test:81/repos/acme/web', '/repos/acme/web'])
  expect(replies[0].headers.etag).toBe(replies[1].headers.etag)
  expect((await api.with({ host: 'forge.test' })('GET /nowhere')).json.help).toBe('http://forge.test/docs')
})
