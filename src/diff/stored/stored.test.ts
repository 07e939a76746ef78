import { expect, test } from 'vitest'
import { contractIn } from '../../../test/support/examples.js'
import { contractOf } from '../../../test/support/service.js'
import { diff } from '../diff.js'

const COLUMNS = 'Field | Type | Required | Allowed values | Default | Server sets | Rules | Fill'
const ID = 'id | integer | yes | | | `sequence()` | id |'
const NAME = 'name | string | yes | 1..80 | | | |'
const AGE = 'age | integer | no | 0..99 | | | |'

const pets = (rows, name = 'Pet') =>
  contractIn(contractOf({ resources: { [name]: [COLUMNS, ID, ...rows].join('\n') }, endpoints: 'Not shown.' }))

const mustHold = (...rules) => `\nMust hold | Otherwise\n${rules.map((rule) => `\`${rule}\` |`).join('\n')}`

const stored = (before, after) => diff(before, after).filter(({ code }) => code.startsWith('stored-'))

const warnings = (before, after) =>
  stored(pets(before), pets(after)).flatMap(({ code, breaking }) => (breaking ? code.slice('stored-'.length) : []))

// biome-ignore format: one case a line
test.each([
  ['a required field that only the server sets', [NAME, AGE, 'at | string | yes | | | `now` | |'], 'value-missing'],
  ['the same with a Fill', [NAME, AGE, 'at | string | yes | | | `now` | | `now`']],
  ['a text that is cut to its new length', ['name | string | yes | 1..40 | | | | `old.name.substring(0, 40)`', AGE]],
  ['one that is cut too long', ['name | string | yes | 1..40 | | | | `old.name.substring(0, 41)`', AGE], 'formula-fails'],
  ['a number that is capped', [NAME, 'age | integer | yes | 0..30 | | | | `has(old.age) ? math.least(old.age, 30) : 0`']],
  ['the same with no test for null', [NAME, 'age | integer | yes | 0..30 | | | | `math.least(old.age, 30)`'], 'formula-fails'],
  ['a value that becomes a list', [AGE, 'names | list of string | yes | 1.. | | | | `[old.name]`']],
  ['a misspelt old field', [AGE, 'title | string | yes | | | | | `old.nmae`'], 'formula-fails'],
  ['a unique text from the id', [NAME, AGE, "code | string | yes | | | | unique | `'P' + string(self.id)`"]],
  ['a unique text from the name', [NAME, AGE, 'code | string | yes | | | | unique | `self.name`'], 'value-repeated'],
  ['a unique default', [NAME, AGE, 'code | string | no | | x | | unique |'], 'value-repeated'],
  ['a field that becomes the owner', [NAME.replace('| | | |', '| | | owner |'), AGE], 'key-changed'],
  ['a rule on a new optional field', [NAME, AGE, 'end | integer | no | | | | |', mustHold('!has(self.end) \\|\\| self.end > 5')]],
  ['a rule that a new default keeps', [NAME, AGE, 'legs | integer | yes | | 4 | | |', mustHold('self.legs > 1')]],
  ['a rule that it breaks', [NAME, AGE, 'legs | integer | yes | | 4 | | |', mustHold('self.legs > 4')], 'rule-broken'],
  ['a rule about the request', [NAME, AGE, mustHold('old == null \\|\\| old.name == self.name')]],
])('%s', (_, after, ...expected) => {
  expect(warnings([NAME, AGE], after)).toEqual(expected)
})

test('a rule that held must be proved again once its field is given values', () => {
  const rule = mustHold('self.age != 13')
  expect(warnings([NAME, AGE, rule], [NAME, AGE, rule, '`true` |'])).toEqual([])
  expect(warnings([NAME, AGE, rule], [NAME, `${AGE} \`13\``, rule])).toEqual(['rule-broken'])
})

test('a Fill that has run does not cover a further narrowing', () => {
  const filled = `${AGE} \`0\``
  expect(stored(pets([filled]), pets([filled.replace('99', '9')]))).toMatchObject([
    { code: 'stored-value-unfit', hint: expect.stringContaining('has run already') },
  ])
})

test('a warning names the cell that makes the edit safe', () => {
  const old = pets([NAME, AGE])
  expect(stored(old, pets([NAME.replace('80', '40'), AGE]))).toMatchObject([
    {
      message: 'Stored values may not fit `Pet.name`, which has at most 40 characters (was at most 80).',
      hint: expect.stringContaining('Give Pet.name a "Fill"'),
    },
  ])
  expect(stored(old, pets([NAME, AGE], 'Animal'))).toMatchObject([
    { breaking: true, hint: expect.stringContaining('give Animal the table "Renamed from" with the row Pet') },
  ])
})

test('a stated rename is safe, and so is its rollback', () => {
  const [old, renamed] = [pets([NAME]), pets([NAME, '\nRenamed from | Notes\nPet |'], 'Animal')]
  for (const changes of [diff(old, renamed), diff(renamed, old)])
    expect(changes).toMatchObject([{ code: 'shape-renamed', breaking: false }])
})
