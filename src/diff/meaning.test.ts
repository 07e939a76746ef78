import { expect, test } from 'vitest'
import { parseExpression } from '../expr/syntax.js'
import { entails, isSame } from './meaning.js'

function relation(before, after) {
  const [old, fresh] = [before, after].map(parseExpression)
  const ways = [entails(old, fresh), entails(fresh, old)]
  return { 'true,true': 'same', 'true,false': 'looser', 'false,true': 'tighter', 'false,false': 'other' }[ways.join()]
}

test.each([
  ['a && (b && c)', 'c && b && a', 'same'],
  ["x in ['a', 'b']", "x == 'b' || 'a' == x", 'same'],
  ['size(self.lines) > 0', '0 < size(self.lines)', 'same'],
  ['xs.all(x, x > 0)', 'xs.all(y, y > 0)', 'same'],
  ['a && b', 'a', 'looser'],
  ['a', 'a || b', 'looser'],
  ['n > 5', 'n >= 5', 'looser'],
  ['n == 5', 'n < 6', 'looser'],
  ["x == 'a'", "x in ['a', 'b']", 'looser'],
  ['n <= 5', '3 > n', 'tighter'],
  ['a || b', 'a && b', 'tighter'],
  ['n > 5', 'n < 6', 'other'],
  ['n > 5', 'm > 4', 'other'],
  ['n != 5', 'n > 4', 'other'],
  ["x == '1'", 'x == 1', 'other'],
  ['size(self.lines) > 0', 'size(self.items) > 0', 'other'],
  ['xs.all(x, ys.all(y, x > y))', 'xs.all(y, ys.all(x, x > y))', 'other'],
])('%s to %s is %s', (before, after, expected) => {
  expect(relation(before, after)).toBe(expected)
})

test('the order of a sum counts, since it may join text', () => {
  expect(isSame(parseExpression('a + b'), parseExpression('b + a'))).toBe(false)
})
