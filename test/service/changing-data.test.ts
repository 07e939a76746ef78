import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { describe, expect, test, vi } from 'vitest'
import { verify } from '../../src/api/verify.js'
import { dumpStore } from '../../src/store/dump/dump.js'
import { emptyTally } from '../../src/store/dump/lines.js'
import { loadStore } from '../../src/store/dump/load.js'
import { scratch } from '../support/command.js'
import { newDatabase, POSTGRES } from '../support/postgres.js'
import { startReceiver } from '../support/receiver.js'
import { contractOf, served } from '../support/service.js'
import { DURABLE_STORES } from '../support/stores.js'
import { fileOf, findingsIn } from '../support/verify.js'

const fieldsOf = (...rows) =>
  ['Field | Type | Required | Allowed values | Default | Server sets | Rules | Fill', ...rows].join('\n')

const ID = 'id | integer | yes | | | `sequence()` | id |'
const NAME = 'name | string | yes | | | | |'
const AGE = 'age | integer | no | | | | |'

const pets = (fields, { name = 'Pet', tables = '', shapes = {}, rows = '', ...parts } = {}) => ({
  resources: { [name]: `${fieldsOf(ID, ...fields)}\n\n${tables}`, ...shapes },
  endpoints: `Method | Path | Does | Request | Status | Response
    POST | /pets | create ${name} | ${name} | 201 | ${name}
    GET | /pets | list ${name} | | 200 | ${name}
    GET | /pets/{id} | read ${name} | | 200 | ${name}
    PATCH | /pets/{id} | update ${name} | ${name} | 200 | ${name}
    DELETE | /pets/{id} | delete ${name} | | 204 |${rows && `\n${rows}`}`,
  ...parts,
})

const from = (names) => `Renamed from | Notes\n${names} |`

const STORED = [
  { id: 1, name: 'Rex', age: 3 },
  { id: 2, name: 'Tiddles' },
]

const listOf = async (api) => (await api('GET /pets')).json

async function copyOf(db, place) {
  const lines = []
  for await (const text of dumpStore(db, emptyTally())) lines.push(Buffer.from(text))
  const copy = await place()
  await loadStore(copy, lines, 'dump')
  return copy
}

describe.each(DURABLE_STORES)('on $name', ({ place }) => {
  /** Runs one contract after another on a store. */
  async function edits(first = pets([NAME, AGE]), data = { Pet: STORED }, options = {}) {
    const db = await place()
    let running = await served(first, { db, data, ...options })
    const edit = async (contract) => {
      await running.close()
      running = await served(contract, { db, ...options })
      return running
    }
    return Object.assign(edit, { db, first: running })
  }

  describe('a Fill', () => {
    test('gives stored records a value that new writes must send', async () => {
      const edit = await edits()
      await expect(edit(pets([NAME, AGE, 'tag | string | yes | | | | |']))).rejects.toMatchObject({
        hint: expect.stringContaining('Give Pet.tag a "Fill"'),
      })
      const api = await edit(pets([NAME, AGE, 'tag | string | yes | | | | unique | `slug(self.name)`']))
      expect((await listOf(api)).map(({ tag }) => tag)).toEqual(['rex', 'tiddles'])
      expect((await api('POST /pets', { name: 'Kit' })).status).toBe(422)
      expect((await api('POST /pets', { name: 'Kit', tag: 'rex' })).status).toBe(409)
    })

    test('replaces only the values that are no longer allowed, and reads them and dropped fields as old', async () => {
      const api = await (await edits())(
        pets([
          'name | string | yes | ..4 | | | | `old.name.substring(0, 4)`',
          "stage | string | yes | | | | | `has(old.age) ? 'aged ' + string(old.age) : self.name`",
        ]),
      )
      expect(await listOf(api)).toEqual([
        { id: 1, name: 'Rex', stage: 'aged 3' },
        { id: 2, name: 'Tidd', stage: 'Tidd' },
      ])
    })

    test('goes before a default, runs once, and does not run again in a rollback', async () => {
      const edit = await edits()
      const fields = [NAME, 'age | integer | no | ..20 | | | | `0`', 'insured | boolean | yes | | true | | | `false`']
      const api = await edit(pets(fields))
      await api('POST /pets', { name: 'Kit' })
      const filled = [
        { ...STORED[0], insured: false },
        { ...STORED[1], age: 0, insured: false },
        { id: 3, name: 'Kit', insured: true },
      ]
      expect(await listOf(api)).toEqual(filled)
      expect(await listOf(await edit(pets(fields, { purpose: 'Keeps pets.' })))).toEqual(filled)
      await expect(edit(pets(fields.with(1, fields[1].replace('..20', '..2'))))).rejects.toMatchObject({
        hint: expect.stringContaining('has run already'),
      })
      await (await edit(pets(fields.with(1, AGE))))('PATCH /pets/1', { age: 30 })
      await expect(edit(pets(fields))).rejects.toThrow('Pet 1: age must be at most 20')
    })

    test('changes nothing if it fails for one record', async () => {
      const edit = await edits()
      await expect(edit(pets([NAME, AGE, 'months | integer | yes | | | | | `self.age * 12`']))).rejects.toThrow(
        /Pet 2: /,
      )
      const twice = 'tag | string | yes | | | | unique | `"same"`'
      await expect(edit(pets([NAME, AGE, twice]))).rejects.toThrow('Another Pet has this tag')
      const optional = ['months | integer | no | | | | |', 'tag | string | no | | | | |']
      expect(await listOf(await edit(pets([NAME, AGE, ...optional])))).toEqual(STORED)
    })

    test('is followed by sequences, recomputed fields and rules that held before', async () => {
      const known = 'known | boolean | yes | | | `has(self.age)` | recomputed |'
      const tables = 'Must hold | Otherwise\n`self.age != 13` |'
      const edit = await edits(pets([NAME, AGE, known], { tables }))
      await expect(edit(pets([NAME, `${AGE} \`13\``, known], { tables }))).rejects.toThrow(/Pet 2: .*self.age != 13/)
      const number = 'number | integer | yes | | | `sequence()` | unique | `self.id + 10`'
      const api = await edit(pets([NAME, `${AGE} \`1\``, known, number], { tables }))
      expect((await api('GET /pets/2')).json).toMatchObject({ age: 1, known: true, number: 12 })
      expect((await api('POST /pets', { name: 'Kit' })).json.number).toBe(13)
    })

    test('works inside shapes, and mends a reference that leads nowhere', async () => {
      const withShots = (mother, ...more) =>
        pets([mother, 'shots | list of Shot | yes | | | | |'], { shapes: { Shot: fieldsOf(NAME, ...more) } })
      const edit = await edits(withShots('mother | integer | no | | | | |'), {
        Pet: [
          { id: 1, mother: 9, shots: [{ name: 'flu' }] },
          { id: 2, mother: 1, shots: [] },
        ],
      })
      const mother = 'mother | Pet id | no | | | | | `null`'
      await expect(edit(withShots(mother, 'dose | integer | yes | | | | |'))).rejects.toMatchObject({
        hint: expect.stringContaining('Give Shot.dose a "Fill"'),
      })
      expect(await listOf(await edit(withShots(mother, 'dose | integer | yes | | | | | `size(self.name)`')))).toEqual([
        { id: 1, shots: [{ name: 'flu', dose: 3 }] },
        { id: 2, mother: 1, shots: [] },
      ])
    })
  })

  test('an older dump is renamed and filled when it is served', async () => {
    const edit = await edits()
    const latest = pets([NAME, 'age | integer | yes | | | | | `0`'], { name: 'Beast', tables: from('Animal, Pet') })
    await edit.first.close()
    const db = await copyOf(edit.db, place)
    expect(await listOf(await served(latest, { db }))).toEqual([STORED[0], { ...STORED[1], age: 0 }])
  })

  describe('a renamed resource', () => {
    const clinic = (name, tables = '') =>
      pets(['name | string | yes | | | | unique |', AGE], {
        name,
        tables,
        shapes: { Visit: fieldsOf(ID, `pet | ${name} id | yes | | | | cascade |`) },
        rows: 'POST | /visits | create Visit | Visit | 201 | Visit\nGET | /visits | list Visit | | 200 | Visit',
        events: `Event | When\nborn | create ${name}\n\nSetting | Value\nStream | /events`,
      })

    test('keeps its records, counter, indexes, references and events, there and back again', async () => {
      const edit = await edits(clinic('Pet'), { Pet: STORED, Visit: [{ id: 1, pet: 1 }] })
      const [, start] = /^id: ?(.*)$/m.exec((await edit.first('GET /events', undefined, { listenMs: 200 })).text)
      await edit.first('POST /pets', { name: 'Gone' })
      await edit.first('DELETE /pets/3')
      const born = async (api) => {
        const { text } = await api('GET /events', undefined, { listenMs: 300, headers: { 'last-event-id': start } })
        return [...text.matchAll(/"name":"(\w+)"/g)].map(([, name]) => name)
      }

      const renamed = await edit(clinic('Animal', from('Pet')))
      expect(await listOf(renamed)).toEqual(STORED)
      expect((await renamed('POST /pets', { name: 'Kit' })).json.id).toBe(4)
      expect((await renamed('POST /pets', { name: 'Rex' })).status).toBe(409)
      expect((await renamed('POST /visits', { pet: 2 })).status).toBe(201)
      await renamed('DELETE /pets/1')
      expect(await born(renamed)).toEqual(['Gone', 'Kit'])

      // The store remembers the rename after its table is gone.
      await edit(clinic('Animal'))
      const back = await edit(clinic('Pet'))
      expect((await back('POST /pets', { name: 'Max' })).json.id).toBeGreaterThan(4)
      expect((await back('GET /visits')).json).toEqual([{ id: 2, pet: 2 }])
      expect(await born(back)).toEqual(['Gone', 'Kit', 'Max'])
      const again = await edit(clinic('Animal', from('Pet')))
      expect((await listOf(again)).map(({ name }) => name)).toEqual(['Tiddles', 'Kit', 'Max'])
    })

    test('does not rename its fields a second time', async () => {
      const years = (name, tables) =>
        pets([NAME, AGE.replace('age', 'years')], {
          name,
          tables,
          versioning: `Version | Sunset\n1 |\n2 |\n\nVersion | Resource | Field | Change\n2 | ${name} | years | renamed from age`,
        })
      const edit = await edits()
      await edit(years('Pet'))
      expect((await listOf(await edit(years('Animal', from('Pet')))))[0].years).toBe(3)
      expect(await listOf(await edit(pets([NAME, AGE])))).toEqual(STORED)
    })

    test('keeps its timers and its subscriptions’ pending deliveries', async () => {
      const receiver = Object.assign(await startReceiver(), { failures: Number.POSITIVE_INFINITY })
      const timed = (name, hook, after, isRenamed) =>
        pets([NAME, 'state | string | yes | | | | state |'], {
          name,
          tables: isRenamed ? from('Pet') : '',
          shapes: {
            [hook]: `${fieldsOf(ID, 'url | string | yes | | | | webhook url |')}\n\n${isRenamed ? from('Hook') : ''}`,
          },
          rows: `POST | /hooks | create ${hook} | ${hook} | 201 | ${hook}`,
          states: { [name]: `From | Move | To | After\n| create | young |\nyoung | grow | grown | ${after}` },
          events: `Event | When\nborn | create ${name}\n\nSetting | Value\nSignature | none\nRetries | ${Array(60).fill('200 ms').join(', ')}`,
        })
      const edit = await edits(timed('Pet', 'Hook', '1 hour'), {}, { allowPrivateWebhooks: true })
      await edit.first('POST /hooks', { url: receiver.url })
      await edit.first('POST /pets', { name: 'Rex' })
      await sleep(20)
      const api = await edit(timed('Animal', 'Listener', '10 ms', true))
      receiver.failures = 0
      expect((await api('GET /pets/1')).json.state).toBe('grown')
      const delivered = await vi.waitUntil(() => receiver.deliveries.find(({ accepted }) => accepted), 20_000)
      expect(delivered.json.data.name).toBe('Rex')
    })

    test('is refused without the table, and where both have records', async () => {
      const edit = await edits(pets([NAME, AGE], { shapes: { Animal: fieldsOf(ID) } }), {
        Pet: STORED,
        Animal: [{ id: 7 }],
      })
      await expect(edit(pets([NAME, AGE], { name: 'Beast', shapes: { Animal: fieldsOf(ID) } }))).rejects.toMatchObject({
        message: expect.stringContaining('Pet has records, and is no resource now'),
        hint: expect.stringContaining(
          'If it is now called Beast, give Beast the table "Renamed from" with the row Pet',
        ),
      })
      await expect(edit(pets([NAME, AGE], { name: 'Animal', tables: from('Pet') }))).rejects.toThrow(
        'Animal and Pet have records, and would all be Animal',
      )
    })

    test('stays where it is if the edit is refused for another reason', async () => {
      const edit = await edits()
      const stricter = pets([NAME, 'age | integer | yes | | | | |'], { name: 'Animal', tables: from('Pet') })
      await expect(edit(stricter)).rejects.toThrow('Animal 2: age is required')
      expect(await listOf(await edit(pets([NAME, AGE])))).toEqual(STORED)
    })
  })
})

test('verify takes a filled and renamed store for sound, and finds a service that fills new records too', async () => {
  const contract = (fallback) =>
    pets([NAME, `age | integer | yes | | ${fallback} | | | \`0\``], { name: 'Animal', tables: from('Pet') })
  const db = join(scratch().folder, 'store.db')
  await (await served(pets([NAME, AGE]), { db, data: { Pet: STORED } })).close()
  const findings = async ({ url }) =>
    findingsIn(await verify(fileOf(contractOf(contract(''))), { baseUrl: url, strict: true, seed: 1 }))
  expect(await findings(await served(contract(''), { db }))).toEqual([])
  expect(await findings(await served(contract('0')))).toContainEqual(expect.stringContaining('age'))
}, 120_000)

describe.skipIf(!POSTGRES)('with several nodes', () => {
  test.each([
    ['a rename', pets([NAME, AGE], { name: 'Animal', tables: from('Pet') }), STORED],
    [
      'a fill',
      pets([NAME, AGE, 'number | integer | no | | | | | `sequence()`']),
      STORED.map((pet) => ({ ...pet, number: pet.id })),
    ],
  ])('%s is made once, and stops the older nodes', async (_, edited, expected) => {
    const db = await newDatabase()
    const old = await served(pets([NAME, AGE]), { db, data: { Pet: STORED } })
    const nodes = await Promise.all([served(edited, { db }), served(edited, { db })])
    expect((await old('POST /pets', { name: 'Lost' })).status).toBe(503)
    for (const node of nodes) expect(await listOf(node)).toEqual(expected)
    await expect(served(pets([NAME, AGE]), { db })).rejects.toThrow('running a later edit')
    for (const node of nodes) await node.close()
    expect(await listOf(await served(pets([NAME, AGE]), { db }))).toEqual(STORED)
  })
})
