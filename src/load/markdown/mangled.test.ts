import fc from 'fast-check'
import { expect, test } from 'vitest'
import { load, ORDERS, ROOMS } from '../../../test/support/markdown.js'
import { seeded } from '../../../test/support/seeded.js'
import { showDiagnostics } from '../diagnostics/show.js'

const SCRAPS = [
  ...'|`\n#*_\\/{}[]()"\';,.-?',
  '||',
  '```',
  '<!--',
  '..',
  'TBD',
  'id',
  'list of ',
  ' or null',
  '__proto__',
  '${',
  '## Events\n',
  'Order id',
  '9'.repeat(400),
  '\ud83d',
]

const byCharacter = fc
  .tuple(fc.nat(), fc.nat(30), fc.constantFrom('', ...SCRAPS))
  .map(([place, cut, scrap]) => (text) => {
    const at = place % text.length
    return text.slice(0, at) + scrap + text.slice(at + cut)
  })

/** Puts one cell, or one line, in the place of another. */
const byPiece = (separator) =>
  fc.tuple(fc.nat(), fc.nat(), fc.constantFrom(undefined, undefined, ' ', ' ? ')).map(([to, from, scrap]) => (text) => {
    const pieces = text.split(separator)
    return pieces.with(to % pieces.length, scrap ?? pieces[from % pieces.length]).join(separator)
  })

test('a mangled contract gives diagnostics that point into it, and never a crash', () => {
  const changes = fc.array(fc.oneof(byCharacter, byPiece('|'), byPiece('|'), byPiece('\n')), {
    minLength: 1,
    maxLength: 6,
  })
  const property = fc.property(fc.constantFrom(ORDERS, ROOMS), changes, (clean, changes) => {
    const { diagnostics, sources } = load(changes.reduce((text, change) => change(text), clean.replace(/ {2,}/g, ' ')))
    const lines = sources.get('contract.md').split('\n')
    for (const { at, hint } of diagnostics) {
      expect(at.column).toBeGreaterThanOrEqual(1)
      expect(at.column).toBeLessThanOrEqual(lines[at.line - 1].length + 1)
      expect(hint).toBeTruthy()
    }
    expect(showDiagnostics(diagnostics, sources)).not.toMatch(/\[object |"undefined"/)
  })
  fc.assert(property, seeded(9, 150))
})

test('a contract past the size limit is refused unread', () => {
  expect(load(ORDERS.repeat(2000)).diagnostics.map(({ code }) => code)).toEqual(['too-large'])
})

test('a flood of errors is cut short', () => {
  const text = `## Limits\n| Limit | Value |\n${'| Rate | fast |\n'.repeat(5000)}`
  expect(load(text).diagnostics).toHaveLength(200)
})
