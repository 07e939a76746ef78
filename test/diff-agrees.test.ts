import { join } from 'node:path'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { CHANGES } from '../src/diff/catalogue.js'
import { diff } from '../src/diff/diff.js'
import { validate } from '../src/schema/validate.js'
import { scratch } from './support/command.js'
import { errorsIn } from './support/examples.js'
import { load } from './support/markdown.js'
import { seeded } from './support/seeded.js'
import { contractOf, served } from './support/service.js'

/** The kinds of value that the field under test may have: `Type`, `Format`, `Allowed values`, and a value that fits. */
// biome-ignore format: one kind a line
const KINDS = [
  ['string', '', '', 'ab'], ['string', '', '..3', 'ab'], ['string', '', '2..8', 'ab'], ['string', '', '..40', 'ab'],
  ['string', '', 'ab, cd', 'ab'], ['string', '', 'ab, cd, efghi', 'ab'], ['string', '', '`/^[a-z]*$/`', 'ab'],
  ['string', 'date', '', '2030-01-31'], ['string', 'uuid', '', '00000000-0000-4000-8000-000000000000'],
  ['integer', '', '', 1], ['integer', '', '1..2', 1], ['integer', '', '0..', 1], ['integer', '', '..1000', 1],
  ['number', '', '', 1], ['number', '', '0..5', 1], ['boolean', '', '', true],
  ['list of string', '', '', ['ab']], ['list of string', '', '..1', ['ab']], ['list of string', '', 'ab, cd', ['ab']],
  ['list of integer', '', '', [1]], ['map of integer', '', '', { k: 1 }], ['object', '', '', { k: 1 }],
  ['Vet id', '', '', 1], ['list of Vet id', '', '', [1]],
]

/** What clients send for it: something on each side of every bound above, and nothing twice, as `unique` allows. */
// biome-ignore format: one type a line
const VALUES = [
  undefined, undefined, null, true, false,
  '', 'a', 'AB', 'ab', 'cd', 'efghi', 'abcdefgh', 'x'.repeat(40), 'x'.repeat(41), '2030-01-31', KINDS[8][3],
  -1, 0, 1, 2, 5, 6, 1000, 1001, 0.5,
  [], ['ab'], ['zz'], ['ab', 'cd'], [1], [7], {}, { k: 1 }, { k: 'v' },
]

const FILLS = {
  none: () => '',
  constant: (example) => `\`${JSON.stringify(example)}\``,
  nothing: () => '`null`',
  kept: () => '`old.x`',
  'kept or constant': (example) => `\`has(old.x) ? old.x : ${JSON.stringify(example)}\``,
  cut: () => '`old.x.substring(0, 3)`',
  copy: () => '`self.n`',
  sum: () => '`self.n + 950`',
  text: () => "`'no-' + string(self.n)`",
  uuid: () => '`uuid()`',
  sequence: () => '`sequence()`',
}

const RULES = ['', 'self.n >= 0', 'self.n < 90', 'self.n < 50', 'self.n < 50 || self.n > 200', 'self.n <= 100']

const rarely = (usual, ...others) =>
  fc.oneof({ weight: 4, arbitrary: fc.constant(usual) }, { weight: 1, arbitrary: fc.constantFrom(...others) })

/** All that may differ between the two contracts. */
const TRAITS = {
  has: rarely(true, false),
  kind: fc.constantFrom(...KINDS, ...KINDS.slice(-2)),
  required: fc.boolean(),
  nullable: rarely(false, true),
  hasDefault: rarely(false, true),
  rule: rarely('', 'unique', 'unique', 'write-only', 'immutable'),
  mustHold: rarely('', ...RULES),
  formula: rarely('', 'self.n', 'self.n * 3', 'self.n - 1'),
  hasToys: rarely(true, false),
}

/** What only the new contract can say. */
const STEPS = {
  fill: fc.oneof(fc.constant('none'), fc.constantFrom(...Object.keys(FILLS))),
  fieldName: rarely('same', 'stated', 'unstated'),
  resourceName: rarely('same', 'stated', 'stated', 'unstated', 'merged'),
  key: fc.oneof({ weight: 15, arbitrary: fc.constant('id') }, { weight: 1, arbitrary: fc.constant('n') }),
}

const COLUMNS = 'Field | Type | Format | Required | Allowed values | Default | Server sets | Rules | Fill'
const ID = 'id | integer | | yes | | | `sequence()` | id |'
const N = 'n | integer | | yes | 0..100 | | | |'

/** A contract of pets, whose field under test is in the record, in a shape, or in each shape of a list. */
function pets(place, traits) {
  const { has, kind, required, nullable, hasDefault, rule, mustHold, formula, hasToys } = traits
  const { fill = 'none', fieldName = 'same', resourceName = 'same', key = 'id' } = traits
  const [type, format, allowed, example] = kind
  const [pet, x] = [resourceName === 'same' ? 'Pet' : 'Animal', fieldName === 'same' ? 'x' : 'y']
  const fallback = hasDefault ? `\`${typeof example === 'string' ? example : JSON.stringify(example)}\`` : ''
  const cells = [x, nullable ? `${type} or null` : type, format, required ? 'yes' : 'no', allowed, fallback, '']
  const rules = place === 'record' || rule !== 'unique' ? rule : ''
  const tested = has ? [[...cells, rules, FILLS[fill](example).replaceAll('old.x', `old.${x}`)].join(' | ')] : []
  const fields = [
    ...(key === 'id' ? [ID, N] : [ID.replace('| id |', '| |'), N.replace(/\| \|$/, '| id |')]),
    ...(place === 'record' ? tested : [`tag | ${place === 'list' ? 'list of Tag' : 'Tag'} | | yes | | | | |`]),
    ...(formula ? [`worth | integer | | yes | 0..100 | | \`${formula}\` | recomputed |`] : []),
  ]
  const formerly = { stated: 'Pet', merged: 'Pet, Toy' }[resourceName]
  const withToys = hasToys && resourceName !== 'merged'
  const creating = [pet, 'Vet', ...(withToys ? ['Toy'] : [])]
  return {
    resources: {
      [pet]: [
        [COLUMNS, ...fields].join('\n'),
        ...(mustHold ? [`Must hold | Otherwise\n\`${mustHold.replaceAll('|', '\\|')}\` |`] : []),
        ...(formerly ? [`Renamed from | Notes\n${formerly} |`] : []),
      ].join('\n\n'),
      Vet: `${COLUMNS}\n${ID}`,
      ...(withToys && { Toy: `${COLUMNS}\n${ID}` }),
      ...(place !== 'record' && { Tag: [COLUMNS, N, ...tested].join('\n') }),
    },
    endpoints: [
      'Method | Path | Does | Request | Status | Response',
      ...creating.map((name) => `POST | /${name} | create ${name} | ${name} | 201 | ${name}`),
    ].join('\n'),
    ...(has &&
      fieldName === 'stated' && {
        versioning: `Version | Sunset\n1 |\n2 |\n\nVersion | Resource | Field | Change
          2 | ${place === 'record' ? pet : 'Tag'} | y | renamed from x`,
      }),
  }
}

/** The pets to offer to the old service: those of VALUES that fit, each with the most and the least `n`. */
function petsFor({ shapes }, place, { mustHold }) {
  const field = shapes.get(place === 'record' ? 'Pet' : 'Tag').fields.get('x')
  const most = Number(/< (\d+)/.exec(mustHold)?.[1] ?? 101) - 1
  return VALUES.filter((x) => x === undefined || (field && validate(field.schema, x).length === 0)).flatMap((x) =>
    [most, 0].map((n) => (place === 'record' ? { n, x } : { n, tag: place === 'list' ? [{ n, x }] : { n, x } })),
  )
}

/** Fills a store through the old contract, and returns why the new one does not start on it, if it does not. */
async function refusalOf([before, after], offered, vets, copies = 0) {
  const db = join(scratch().folder, 'store.db')
  const api = await served(before, { db, data: { Vet: vets.map((id) => ({ id })) } })
  await api('POST /Toy', {})
  const taken = []
  for (const pet of offered) if ((await api('POST /Pet', pet)).status === 201) taken.push(pet)
  for (const pet of Array(copies).fill(taken.at(-1))) await api('POST /Pet', pet)
  await api.close()
  return served(after, { db }).then(
    (started) => started.close().then(() => undefined),
    (error) => error.message,
  )
}

const edits = fc
  .record({
    place: fc.constantFrom('record', 'record', 'shape', 'list'),
    old: fc.record({ ...TRAITS, formula: rarely('', 'self.n') }),
    other: fc.record(TRAITS),
    edited: fc.subarray(Object.keys(TRAITS), { minLength: 1, maxLength: 5 }),
    steps: fc.record(STEPS),
  })
  .map(({ place, old, other, edited, steps }) => {
    const fresh = { ...old, ...Object.fromEntries(edited.map((trait) => [trait, other[trait]])), ...steps }
    return { place, old, fresh }
  })

test('diff warns of stored records exactly where serve refuses a store that has all sorts', async () => {
  const seen = new Map()
  const note = (what) => seen.set(what, (seen.get(what) ?? 0) + 1)
  const property = fc.asyncProperty(edits, async ({ place, old, fresh }) => {
    const parts = [pets(place, old), pets(place, fresh)]
    const [before, after] = parts.map((each) => load(contractOf(each)))
    fc.pre([before, after].every((loaded) => errorsIn(loaded).length === 0))
    const changes = diff(before.contract, after.contract).filter(({ code }) => code.startsWith('stored-'))
    const warnings = changes.filter(({ breaking }) => breaking)

    const offered = petsFor(before.contract, place, old)
    const vets = [-1, 1, 2, 6, 1001]
    let refusal = await refusalOf(parts, offered, vets)
    // The reference 1 can be stored only with that vet, and is broken only without.
    if (fresh.kind[0].includes('Vet')) refusal ??= await refusalOf(parts, offered, [2])
    // A sequence outgrows its bound only in a large store.
    if (fresh.fill === 'sequence' && warnings.length > 0) refusal ??= await refusalOf(parts, offered, vets, 1001)

    const story = [refusal, ...changes.map(({ message }) => message)].join('\n')
    if (refusal) expect(refusal).toMatch(/^Stored records break/)
    expect(refusal !== undefined, story).toBe(warnings.length > 0)
    note(refusal ? 'refused' : 'started')
    for (const { code } of changes) note(code)
  })
  await fc.assert(property, { ...seeded(19, 240), endOnFailure: true })

  expect([...seen.keys()].sort()).toEqual([...Object.keys(CHANGES['Stored records']), 'refused', 'started'].sort())
  expect(Math.min(seen.get('refused'), seen.get('started'))).toBeGreaterThan(60)
}, 600_000)
