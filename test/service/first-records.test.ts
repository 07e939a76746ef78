import { describe, expect, test } from 'vitest'
import { forge } from '../support/forge.js'
import { mocked } from '../support/service.js'
import { DURABLE_STORES } from '../support/stores.js'

describe.each(DURABLE_STORES)('on $name', ({ place }) => {
  test('only an empty store gets the first records', async () => {
    const db = await place()
    const first = await forge({ db })
    expect((await first('GET /server')).json).toEqual({ id: 1, motto: 'Ship it' })
    await first('PATCH /server', { motto: 'Test it' })
    await first.service.close()
    const second = await forge({ db })
    expect((await second('GET /server')).json.motto).toBe('Test it')
    expect(second.service.logged.filter(({ message }) => /not loaded/.test(message))).toEqual([])
  })
})

test('a data file wins for the resources that it names', async () => {
  const mottoWith = async (data) => (await (await forge({ data }))('GET /server')).json.motto
  expect(await mottoWith({ servers: [{ id: 2, motto: 'Given' }] })).toBe('Given')
  expect(await mottoWith({ Org: [{ name: 'acme' }] })).toBe('Ship it')
})

test('a mock leaves them alone when it fills, and restores them at a reset', async () => {
  const api = await forge({ fill: 2 }, mocked)
  await api('PATCH /server', { motto: 'Test it' })
  await api('POST /_ninefold/reset')
  const { json } = await api('GET /_ninefold/data')
  expect(json.Server).toEqual([{ id: 1, motto: 'Ship it' }])
  const repo = json.Repo.find(({ id }) => id === json.Issue[0].repo)
  const org = json.Org.find(({ id }) => id === repo.org)
  expect((await api(`GET /repos/${org.name}/${repo.name}/issues`)).json.data).not.toEqual([])
})
