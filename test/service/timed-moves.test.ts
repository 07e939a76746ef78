import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { scratch } from '../support/command.js'
import { mocked, served } from '../support/service.js'

const oven = (wait) => ({
  resources: {
    Loaf: `Field | Type | Required | Allowed values | Default | Server sets | Rules
      id | integer | yes | | | \`sequence()\` | id
      state | string | yes | dough, risen, baked, flat | | | state
      yeast | boolean | yes | | true | |
      moves | integer | yes | | 0 | | read-only`,
  },
  states: {
    Loaf: `From | Move | To | After | Only if | Sets
      | create | dough | | |
      dough | rise | risen | ${wait} | \`self.yeast\` | \`moves = self.moves + 1\`
      dough | sink | flat | 10 hours | |
      risen | bake | baked | ${wait} | | \`moves = self.moves + 1\``,
  },
  endpoints: `Method | Path | Does | Request | Status | Response
    POST | /loaves | create Loaf | Loaf | 201 | Loaf
    GET | /loaves/{id} | read Loaf | | 200 | Loaf
    PATCH | /loaves/{id} | update Loaf | Loaf | 200 | Loaf`,
})

test('a chain of timed moves catches up with the clock, each made once', async () => {
  const api = await mocked(oven('1 hour'))
  await api('POST /loaves', {})
  await api.advance('59 minutes')
  await api('PATCH /loaves/1', { yeast: true })
  expect((await api('GET /loaves/1')).json.state).toBe('dough')
  await api.advance('61 minutes')
  expect((await api('GET /loaves/1')).json).toMatchObject({ state: 'baked', moves: 2 })
})

test('a timed move whose guard fails leaves the way to a later one, and is tried again after a write', async () => {
  const api = await mocked(oven('1 hour'))
  for (const _ of [1, 2]) await api('POST /loaves', { yeast: false })
  await api.advance('5 hours')
  await api('PATCH /loaves/1', { yeast: true })
  await api.advance('1 minute')
  expect((await api('GET /loaves/1')).json.state).toBe('risen')
  await api.advance('5 hours')
  expect((await api('GET /loaves/2')).json).toMatchObject({ state: 'flat', moves: 0 })
})

test('moves that fell due while the service was down are made before its first answer, under the present contract', async () => {
  const db = join(scratch().folder, 'store.db')
  const before = await served(oven('1 hour'), { db })
  await before('POST /loaves', {})
  await before.close()
  await sleep(50)
  expect((await (await served(oven('20 ms'), { db }))('GET /loaves/1')).json).toMatchObject({
    state: 'baked',
    moves: 2,
  })
})
