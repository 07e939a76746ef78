import { expect, test } from 'vitest'
import { handleOfId } from './text.js'

// Stores hold these forms, so changing one takes a new format version.
test.each([
  ['9', '\u0004A9'],
  ['10', '\u0004B10'],
  ['007', '\u0004C007'],
  ['-1', '-1'],
  ['1'.repeat(21), '1'.repeat(21)],
  ['\u0004A9', '\u0002\u0004\u0003\u0003A9'],
])('the id %j has the handle %j', (id, handle) => {
  expect(handleOfId(id)).toBe(handle)
})
