import { expect, test } from 'vitest'
import { parseDuration, parseSize, showDuration, showSize } from './quantity.js'

test.each([
  ['30 minutes', 1_800_000],
  ['30m', 1_800_000],
  ['PT30M', 1_800_000],
  ['P1DT12H', 129_600_000],
  ['1h 30m', 5_400_000],
  ['1 hour and 30 mins', 5_400_000],
  ['1.5 Seconds', 1500],
  ['1,500 ms', 1500],
  ['2 weeks', 1_209_600_000],
  ['0s', 0],
])('%s is a duration', (text, duration) => {
  expect(parseDuration(text)).toBe(duration)
  expect(parseDuration(showDuration(duration))).toBe(duration)
})

test.each(['', '30', 'P1M', '1 month', '-5s', '1,5 hours', '5 minutes or so', `${'9'.repeat(30)} days`])(
  '"%s" is no duration',
  (text) => {
    expect(parseDuration(text)).toBeUndefined()
  },
)

test.each([
  ['64 KiB', 65_536],
  ['64 KB', 64_000],
  ['1.5mb', 1_500_000],
  ['1,025 bytes', 1025],
  ['512', 512],
])('%s is a size', (text, size) => {
  expect(parseSize(text)).toBe(size)
  expect(parseSize(showSize(size))).toBe(size)
})

test.each(['', 'KB', '64 K', '64 kilobits'])('"%s" is no size', (text) => {
  expect(parseSize(text)).toBeUndefined()
})
