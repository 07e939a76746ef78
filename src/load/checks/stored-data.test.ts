import { expect, test } from 'vitest'
import { findings, load } from '../../../test/support/markdown.js'
import { contractOf } from '../../../test/support/service.js'

const FIELDS = 'Field | Type | Required | Server sets | Rules | Fill\nid | integer | yes | `sequence()` | id |'

const pets = (rest, parts = {}) =>
  contractOf({ resources: { Pet: `${FIELDS}\n${rest}`, Vet: FIELDS }, endpoints: 'Not shown.', ...parts })

test.each([
  ['name | string | yes | | | `old.title`'],
  ['name | string | yes | | | `uuid()`'],
  ['name | string | yes | | | `1`', 'expression-type: 1'],
  ['size | integer | yes | `1` | derived | `2`', 'conflicting-rules: 2'],
  ['\nRenamed from | Notes\nAnimal, Beast |'],
  ['\nRenamed from | Notes\nVet |', 'duplicate: Vet'],
  ['\nRenamed from | Notes\nAnimal |\nAnimal |', 'duplicate: Animal'],
])('%s', (rest, ...expected) => {
  expect(findings(pets(rest))).toEqual(expected)
})

test('a Fill has no request to read', () => {
  for (const name of ['caller.id', 'input.name'])
    expect(load(pets(`name | string | yes | | | \`${name}\``)).diagnostics).toMatchObject([{ severity: 'error' }])
})

test('a resource that is renamed in part 9 is sent to part 2', () => {
  const versioning =
    'Version | Sunset\n1 |\n2 |\n\nVersion | Resource | Field | Change\n2 | Pet | | renamed from Animal'
  expect(load(pets('', { versioning })).diagnostics).toMatchObject([
    { code: 'missing-cell', hint: expect.stringContaining('"Renamed from" in part 2') },
  ])
})
