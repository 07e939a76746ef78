import { describe, expect, test } from 'vitest'
import { served } from '../support/service.js'
import { DURABLE_STORES, STORES } from '../support/stores.js'

const slots = (rule) => ({
  resources: {
    Slot: `Field | Type | Format | Required | Server sets | Rules
      id | integer | | yes | \`sequence()\` | id
      name | string | | no | | ${rule}
      room | integer | | no | |
      start | string | date-time | no | |`,
  },
  endpoints: `Method | Path | Does | Request | Status | Response
    POST | /slots | create Slot | Slot | 201 | Slot
    PATCH | /slots/{id} | update Slot | Slot | 200 | Slot`,
})

async function statuses(api, ...bodies) {
  const all = []
  for (const body of bodies) all.push((await api('POST /slots', body)).status)
  return all
}

describe.each(STORES)('on $name', ({ place }) => {
  test('in any case, the text is kept as it was sent, and a record may change its own case', async () => {
    const api = await served(slots('unique in any case'), { db: await place() })
    const long = 'x'.repeat(2000)
    const names = ['Zoë', 'ZOË', 'Zoe', 'Straße', 'STRASSE', `${long}a`, `${long}b`, `${long}A`, undefined, undefined]
    expect(await statuses(api, ...names.map((name) => ({ name })))).toEqual([
      201, 409, 201, 201, 409, 201, 201, 409, 201, 201,
    ])
    expect((await api('PATCH /slots/1', { name: 'zoË' })).json.name).toBe('zoË')
    expect((await api('PATCH /slots/1', { name: 'zoe' })).status).toBe(409)
  })

  test('with other fields, all must be the same, and no value in one of those counts as a value', async () => {
    const api = await served(slots('unique with room, start'), { db: await place() })
    const slot = { name: 'a', room: 1, start: '2030-01-01T12:00:00Z' }
    expect(await statuses(api, slot, { ...slot, room: 2 }, { ...slot, name: 'A' })).toEqual([201, 201, 201])
    expect(await statuses(api, { ...slot, start: '2030-01-01T13:00:00+01:00' })).toEqual([409])
    expect(await statuses(api, { name: 'a' }, { name: 'a' }, { room: 1 }, { room: 1 })).toEqual([201, 409, 201, 201])
    const moved = await api('PATCH /slots/2', { room: 1 })
    expect([moved.status, moved.json.detail]).toEqual([409, 'Another Slot has this name and room and start.'])
  })
})

describe.each(DURABLE_STORES)('on $name', ({ name, place }) => {
  test('of writes that race, one wins', async () => {
    const db = await place()
    const start = () => served(slots('unique in any case with room'), { db })
    const nodes = name === 'PostgreSQL' ? [await start(), await start()] : [await start()]
    for (const room of [1, undefined]) {
      const racing = ['ab', 'aB', 'Ab', 'AB', 'ab', 'AB'].map((name, index) =>
        nodes[index % nodes.length]('POST /slots', { name, room }),
      )
      expect((await Promise.all(racing)).map(({ status }) => status).sort()).toEqual([201, 409, 409, 409, 409, 409])
    }
  })

  test('a new rule binds the stored records, and is refused if they break it', async () => {
    const db = await place()
    const before = await served(slots('unique'), { db })
    await statuses(before, { name: 'a', room: 1 }, { name: 'A', room: 2 })
    await before.close()
    await expect(served(slots('unique in any case'), { db })).rejects.toThrow('Slot 2: it is refused: Another Slot')
    const after = await served(slots('unique with room in any case'), { db })
    expect(await statuses(after, { name: 'A', room: 1 }, { name: 'A', room: 3 })).toEqual([409, 201])
  })
})
