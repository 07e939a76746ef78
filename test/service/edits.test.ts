import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { scratch } from '../support/command.js'
import { served } from '../support/service.js'
import { DURABLE_STORES } from '../support/stores.js'

const ID = 'id | integer | yes | | | `sequence()` | id'
const NAME = 'name | string | yes | | | |'
const AGE = 'age | integer | no | | | |'

const pets = (fields, { mustHold = '', parameters = '', id = 'id', ...more } = {}) => ({
  resources: {
    Pet: `Field | Type | Required | Allowed values | Default | Server sets | Rules\n${fields.join('\n')}\n\n${mustHold}`,
  },
  endpoints: `Method | Path | Does | Request | Status | Response
    POST | /pets | create Pet | Pet | 201 | Pet
    GET | /pets | list Pet | | 200 | Pet
    PATCH | /pets/{${id}} | update Pet | Pet | 200 | Pet

    ${parameters}`,
  ...more,
})

const STORED = [
  { id: 1, name: 'Rex', age: 3 },
  { id: 2, name: 'Rex' },
  { id: 3, name: 'Tiddles', age: 9 },
]

describe.each(DURABLE_STORES)('on $name', ({ place }) => {
  test.each([
    [1_700_000_000_000_000, 1_700_000_000_000_001],
    [9_007_199_254_740_993n, 1],
  ])('after the id %s in a data file, the next is %s', async (id, next) => {
    const api = await served(pets([ID, NAME]), { db: await place(), data: { Pet: [{ id, name: 'A' }] } })
    expect((await api('POST /pets', { name: 'B' })).json.id).toBe(next)
  })

  /** Runs one contract after another on a store that holds STORED. */
  async function edits() {
    const db = await place()
    let running = await served(pets([ID, NAME, AGE]), { db, data: { Pet: STORED } })
    return async (...edited) => {
      await running.close()
      running = await served(pets(...edited), { db })
      return running
    }
  }

  test('new fields with a default or an expression, and new filters, just work', async () => {
    const added = [
      'kind | string | yes | | dog | |',
      'chip | string or null | no | | | |',
      'size | integer | yes | | | `size(self.name)` | recomputed',
    ]
    const parameters =
      'Endpoint | Parameter | Field | Meaning\nlist Pet | q | name | contains\nlist Pet | kind | kind | equals'
    const api = await (await edits())([ID, NAME, AGE, ...added], { parameters })
    expect((await api('GET /pets?q=TID&kind=dog')).json).toEqual([{ ...STORED[2], kind: 'dog', chip: null, size: 7 }])
  })

  test('a rename carries the values and the sequence along, once', async () => {
    const edit = await edits()
    const versioning =
      'Version | Sunset\n1 |\n2 |\n\nVersion | Resource | Field | Change\n2 | Pet | number | renamed from id\n2 | Pet | years | renamed from age'
    const renamed = [ID.replace('id', 'number'), NAME, AGE.replace('age', 'years')]
    const api = await edit(renamed, { versioning, id: 'number' })
    expect((await api('POST /pets', { name: 'Kit' })).json.number).toBe(4)
    const again = await edit(renamed, { versioning, id: 'number', purpose: 'Keeps pets.' })
    expect((await again('GET /pets')).json[0]).toEqual({ number: 1, name: 'Rex', years: 3 })
  })

  test('a dropped field is hidden and kept, through writes too', async () => {
    const edit = await edits()
    const api = await edit([ID, NAME])
    expect(api.logged).toMatchObject([{ kind: 'warning', message: expect.stringContaining('hold age') }])
    expect((await api('PATCH /pets/1', { name: 'Max' })).json).toEqual({ id: 1, name: 'Max' })
    expect((await (await edit([ID, NAME, AGE]))('GET /pets')).json[0]).toEqual({ id: 1, name: 'Max', age: 3 })
  })

  test('any other edit refuses to start, names the records and changes nothing', async () => {
    const edit = await edits()
    const harmless = 'kind | string | yes | | dog | |'
    await expect(edit([ID, 'name | string | yes | ..5 | | |', AGE, harmless])).rejects.toThrow(
      'Pet 3: name must be at most 5 characters long',
    )
    await expect(edit([ID, NAME, 'age | integer | yes | | | |'])).rejects.toThrow('Pet 2: age is required')
    await expect(edit([ID, 'name | string | yes | | | | unique', AGE])).rejects.toThrow(
      /Pet 1: .*Another Pet has this name/,
    )
    await expect(edit([ID, NAME, 'age | Pet id | no | | | |'])).rejects.toThrow('Pet 3: age is not the id of any Pet')
    await expect(edit([ID, NAME, AGE], { mustHold: 'Must hold | Otherwise\n`self.age != 9` |' })).rejects.toThrow(
      /Pet 3: .*self.age != 9/,
    )
    await expect(edit([], { resources: 'None.', endpoints: 'None.' })).rejects.toThrow('Pet has records')
    expect((await (await edit([ID, NAME, AGE]))('GET /pets')).json).toEqual(STORED)
  })
})

test('a data file is loaded only into an empty store, and sequences go on after it', async () => {
  const db = join(scratch().folder, 'store.db')
  const first = await served(pets([ID, NAME, AGE]), {
    db,
    data: { Pet: [{ name: 'A' }, { id: 1, name: 'B' }, { id: 70, name: 'C' }] },
  })
  expect((await first('POST /pets', { name: 'D' })).json.id).toBe(71)
  await first.close()
  const second = await served(pets([ID, NAME, AGE]), { db, data: { Pet: [{ name: 'E' }] } })
  expect((await second('GET /pets')).json.map(({ name }) => name)).toEqual(['A', 'B', 'C', 'D'])
})

test('a data file that breaks the contract is refused with the line of each fault', async () => {
  const data = scratch().file('pets.yaml', 'Pet:\n  - name: Rex\n    aeg: 3\n  - name: 7\n  - age: 1\n')
  await expect(served(pets([ID, NAME, AGE]), { data })).rejects.toThrow(
    /pets.yaml:3:\d+: Pet\[0\].aeg is not a field of Pet. Did you mean "age"\?\n.*pets.yaml:4:\d+: Pet\[1\].name must be .*\n.*pets.yaml:5:\d+: Pet\[2\].name is required/,
  )
})
