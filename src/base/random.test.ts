import { expect, test } from 'vitest'
import { Random } from './random.js'

test.each(['x', 'ab', '0123456789', 'abcdefghijklmnopqrstuvwxyz0123456789'])(
  'a text takes evenly from %s, in every place',
  (alphabet) => {
    const random = Random.seeded(1)
    const texts = Array.from({ length: 400 * alphabet.length }, () => random.text(24, alphabet))
    for (let place = 0; place < 24; place++) {
      const counts = [...alphabet].map((character) => texts.filter((text) => text[place] === character).length)
      expect(Math.min(...counts)).toBeGreaterThan(320)
      expect(Math.max(...counts)).toBeLessThan(480)
    }
  },
)

test.each([0, 1, 5000])('a text can have %i characters', (length) => {
  expect(Random.secure().text(length)).toMatch(new RegExp(`^[a-z0-9]{${length}}$`))
})
