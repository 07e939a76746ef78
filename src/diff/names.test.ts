import { describe, expect, test } from 'vitest'
import { contractIn, edited } from '../../test/support/examples.js'
import { diff } from './diff.js'
import { REPORTS } from './reports.js'

const SHOP = `## Resources
### Box
| Field | Type | Allowed values | Rules |
| id | string | | id |
| size | integer | | |
| weight | integer | 0.. | |
| label | string | | |
### Bag
| Field | Type | Rules |
| id | string | id |
| box | Box id | |
| size | integer | |
| volume | integer | |
## Endpoints
| Method | Path | Does | Request | Status | Response | Only if | Sets |
| PUT | /boxes/{id} | put Box | Box | 200 | Box | \`self.size < 5\` | |
| PUT | /bags/{id} | put Bag | Bag | 200 | Bag | \`self.size <= get(self.box).size\` | \`size = 1\` |
| GET | /bags | list Bag | | 200 | Bag | \`records.Box.exists(b, b['size'] > 0)\` | |

| Endpoint | Parameter | Field | Meaning |
| list Bag | big | size | above |
## Versioning
| Setting | Value |
| Selected by | query v |
| Default version | 1 |

| Version |
| 1 |
`

const version = (...changes) => [
  /\| 1 \|\n$/,
  `| 1 |\n| 2 |\n\n| Version | Resource | Field | Change |\n${changes.map((change) => `| 2 | Box | ${change} |\n`).join('')}`,
]

const breaksAfter = (...edits) =>
  diff(contractIn(SHOP), contractIn(edited(SHOP, ...edits))).filter(({ breaking }) => breaking)

const codesAfter = (...edits) => breaksAfter(...edits).map(({ code }) => code)

describe('a rename holds for its own shape alone', () => {
  const renamed = [
    ['| size | integer | | |', '| volume | integer | | |'],
    ['self.size < 5', 'self.volume < 5'],
    ['get(self.box).size', 'get(self.box).volume'],
    ["b['size']", "b['volume']"],
    version('volume | renamed from size'),
  ]

  test.each([
    ['nothing else', []],
    ['a guard', [['self.size <=', 'self.volume <=']], 'guard-tightened'],
    ['a filter', [['big | size', 'big | volume']], 'parameter-meaning-changed'],
    ['an assignment', [['size = 1', 'volume = 1']], 'sets-changed'],
  ])('%s', (_, edits, ...codes) => {
    expect(codesAfter(...renamed, ...edits)).toEqual(codes)
  })
})

test('the same text reads another field where a name has passed to one', () => {
  const swapped = [
    ['| size | integer | | |\n| weight |', '| weight | integer | | |\n| size |'],
    ['get(self.box).size', 'get(self.box).weight'],
    ["b['size']", "b['weight']"],
    version('weight | renamed from size', 'size | renamed from weight'),
  ]
  expect(codesAfter(...swapped)).toEqual(['guard-tightened'])
  expect(codesAfter(...swapped, ['self.size < 5', 'self.weight < 5'])).toEqual([])
})

test('a renamed resource is the same in records.X', () => {
  expect(codesAfter([/\bBox\b/g, 'Crate'], ['### Bag', '\n| Renamed from |\n|-|\n| Box |\n### Bag'])).toEqual([])
})

describe('a rename without a version', () => {
  const hintsAfter = (...edits) => breaksAfter(...edits).flatMap(({ hint }) => hint ?? [])
  const HINT =
    'If it is now called `title`, add a version to part 9, with the change `renamed from label` for `Box.title`.'

  test('has a hint, in every report', () => {
    const changes = breaksAfter(['| label |', '| title |'])
    expect(changes).toMatchObject([{ code: 'request-field-removed', hint: HINT }])
    for (const report of Object.values(REPORTS)) expect(report(changes)).toContain(HINT)
  })

  test('names a version that is new', () => {
    expect(hintsAfter(['| label |', '| title |'], [/\| 1 \|\n$/, '| 1 |\n| 2 |\n'])).toEqual([
      expect.stringContaining('give version 2 in part 9 the change'),
    ])
  })

  test('prefers the field that is most like it', () => {
    expect(hintsAfter(['| label |', '| code | string | ..3 | |\n| title |'])).toEqual([HINT])
    expect(hintsAfter(['| label | string | |', '| title | string | ..9 |'])).toEqual([HINT])
  })

  test('has none where the type differs, or several fit', () => {
    expect(hintsAfter(['| label | string', '| title | boolean'])).toEqual([])
    expect(hintsAfter(['| label |', '| code | string | | |\n| title |'])).toEqual([])
  })
})
