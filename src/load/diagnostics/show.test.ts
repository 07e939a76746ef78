import { expect, test } from 'vitest'
import { showDiagnostics } from './show.js'

function show(line, word) {
  const at = { file: 'a.md', line: 2, column: line.indexOf(word) + 1, length: word.length }
  return showDiagnostics(
    [{ severity: 'error', code: 'x', message: 'Wrong.', hint: 'Mend it.', at }],
    new Map([['a.md', `\n${line}`]]),
  ).split('\n')
}

test('shows the place, the line and the next step', () => {
  expect(show('| id | strng |', 'strng')).toEqual([
    'a.md:2:8: error: Wrong. [x]',
    '    2 │ | id | strng |',
    '      │        ^^^^^',
    '  Mend it.',
  ])
})

test('keeps the fault in view on a long line', () => {
  const [, line, marks] = show(`${'| a   '.repeat(80)}| strng ${'| b '.repeat(80)}`, 'strng')
  expect(line.length).toBeLessThanOrEqual(120)
  expect(marks.indexOf('^')).toBe(line.indexOf('strng'))
})

test('counts wide characters twice, and passes no control character on', () => {
  expect(show('予約\x07 x', 'x').slice(1, 3)).toEqual(['    2 │ 予約  x', '      │       ^'])
})
