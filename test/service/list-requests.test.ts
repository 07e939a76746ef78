import { describe, expect, test } from 'vitest'
import { forge, forgeWithRepos } from '../support/forge.js'
import { pathsIn } from '../support/service.js'
import { STORES } from '../support/stores.js'

describe.each(STORES)('on $name', ({ place }) => {
  test('a list is in the order of its keys, from page to page', async () => {
    const api = await forgeWithRepos({ db: await place() })
    for (const title of ['b', 'a', 'b', 'c', 'a']) await api('POST /repos/acme/web/issues', { title })
    const numbers = []
    for (let cursor = ''; cursor !== null; ) {
      const { json } = await api(`GET /repos/acme/web/issues?limit=2${cursor && `&cursor=${cursor}`}`)
      numbers.push(...json.data.map(({ number }) => number))
      cursor = json.next
    }
    expect(numbers).toEqual([5, 2, 3, 1, 4])
  })

  test('a list takes its parameters from a body', async () => {
    const api = await forge({ db: await place() })
    for (const name of ['b', 'a,b', 'b', 'a']) await api('POST /labels', { name })
    const ids = async (body, query = '') =>
      (await api(`POST /labels/filter${query}`, body)).json.data.map(({ id }) => id)
    expect(await ids()).toEqual([4, 2, 1, 3])
    expect(await ids({ sort: '-id', limit: 2, offset: 1, labels: null })).toEqual([3, 2])
    expect(await ids({ labels: { name: { any_: ['a,b', 'a'] } } })).toEqual([4, 2])
    expect(await ids({ offset: 0, limit: 1 }, '?offset=2')).toEqual([1])
  })
})

test('a body that is wrong for a list is refused', async () => {
  const api = await forge()
  expect(pathsIn(await api('POST /labels/filter', { limit: 11, sort: { by: 'id' } }))).toEqual([422, 'sort', 'limit'])
  expect(pathsIn(await api('POST /labels/filter', [1]))).toEqual([422, ''])
  const headers = { 'content-type': 'application/json' }
  expect((await api('POST /labels/filter', undefined, { body: '{', headers })).status).toBe(400)
})
