import fc from 'fast-check'
import { expect, it } from 'vitest'
import type { Json } from '../base/json.js'
import { Random } from '../base/random.js'
import type { Schema } from '../model/schema.js'
import { TEXT_FORMATS } from './formats.js'
import { patternMatcher, patternProblem } from './pattern.js'
import { linearMatcher } from './patterns/linear.js'
import { parsePattern } from './patterns/syntax.js'
import { validate } from './validate.js'

it.each([
  ['b', 'abc', 'ac'],
  ['^\\#[A-Z]{2}\\-\\d+\\@$', '#KL-2@', 'KL-2@'],
  ['^[\\w-.\\_]+\\p{L}$', 'a-._é', 'a-._1'],
  ['^[a\\-z]$', '-', 'b'],
  ['^.$', '😀', '\r'],
  ['^{a}$', '{a}', 'a'],
  ['\\Aa\\z', 'a', 'Aaz'],
  ['/^a$/', 'a', '/a/'],
  ['^(?!x)(a|b)+\\1$', `${'ab'.repeat(50)}b`, 'aab'],
  ['^(a|b){1,2048}$', 'a'.repeat(2048), 'a'.repeat(2049)],
])('%s', (pattern, good, bad) => {
  expect([good, bad].map(patternMatcher(pattern))).toEqual([true, false])
})

it('names what is wrong with a pattern, which then matches everything', () => {
  expect(patternProblem('a: (b')).toBe('unterminated group')
  expect(patternMatcher('(')('a')).toBe(true)
})

const MEGABYTE = 2 ** 20

it.each(['^(a+)+$', '^(a|a)*$', 'a*a*a*b', '[a-z]{1,1000}b', '^(?=a)(a+)+$', '^(a*)*\\1b', '^(a?){30}a{30}b'])(
  'finishes %s on a text that nearly matches',
  (pattern) => {
    const texts = [`${'a'.repeat(MEGABYTE)}!`, ...Array(5000).fill(`${'a'.repeat(40)}!`)]
    expect(texts.some(patternMatcher(pattern))).toBe(false)
  },
)

// The text matches, but only after the first alternative has been tried in every way.
const [SLOW, TEXT] = ['^(?=a)(?:(a+)+$|a+!)', `${'a'.repeat(60)}!`]
const TOO_LONG = 'takes too long to check against a pattern, and must be shorter'

it.each<[string, Schema, Json, string]>([
  ['pattern', { pattern: SLOW }, TEXT, TOO_LONG],
  ['not', { properties: new Map([['a', { not: { pattern: SLOW } }]]) }, { a: TEXT }, `/a ${TOO_LONG}`],
  ['if', { conditional: { when: { pattern: SLOW }, holds: { maxLength: 1 } } }, TEXT, TOO_LONG],
  ['oneOf', { oneOf: [{ pattern: SLOW }, { type: 'string' }] }, TEXT, TOO_LONG],
  ['contains', { contains: { pattern: SLOW }, minContains: 0, maxContains: 0 }, [TEXT], TOO_LONG],
  [
    'propertyNames',
    { propertyNames: { not: { pattern: SLOW } } },
    { [TEXT]: 1 },
    `/${TEXT} has a name that ${TOO_LONG}`,
  ],
  [
    'patternProperties',
    { patternProperties: new Map([[SLOW, { type: 'string' }]]) },
    { [TEXT]: 1 },
    `/${TEXT} has a name that ${TOO_LONG}`,
  ],
])('refuses a text that cannot be checked in time, under %s', (_, schema, value, fault) => {
  expect(validate(schema, value).map(({ path, message }) => `${path} ${message}`.trim())).toEqual([fault])
  expect(validate({ not: { pattern: SLOW } }, `b${TEXT}`)).toEqual([])
})

it('finishes a large program on many texts that defeat a cache of states', () => {
  const random = Random.seeded(1)
  const texts = Array.from({ length: 128 }, () => random.text(8192, 'ab'))
  expect(texts.some(patternMatcher('[ab]*a[ab]{900}[cd]'))).toBe(false)
})

it('finishes every format on a megabyte', () => {
  for (const { holds } of TEXT_FORMATS.values()) {
    for (const unit of ['a', 'a.', '/', '1', '{a,', '%', ':']) {
      expect(holds(`a://${unit.repeat(MEGABYTE / unit.length)}~ \0`)).toBe(false)
    }
  }
})

it('gets the same verdicts from RE2 as from the built-in matcher', () => {
  const atoms = 'a b . \\s \\S \\w \\W \\d \\b [^a] [\\S] [^\\s\\d] [^] [] \\p{L} \\u00a0 😀 ^ $ | * +? {1,2} ( (?: )'
  const patterns = fc.array(fc.constantFrom(...atoms.split(' ')), { maxLength: 6 }).map((parts) => parts.join(''))
  const texts = fc.string({ unit: fc.constantFrom(...'ab1 \n\r\u00a0\u2028é😀'), maxLength: 4 })
  const property = fc.property(patterns, fc.array(texts), (pattern, samples) => {
    fc.pre(patternProblem(pattern) === undefined)
    const syntax = parsePattern(pattern)
    const linear = linearMatcher(syntax)
    expect(samples.map((text) => linear?.test(text))).toEqual(samples.map((text) => syntax.native.test(text)))
  })
  fc.assert(property, { seed: 1, numRuns: 500 })
})
