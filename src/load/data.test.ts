import { expect, test } from 'vitest'
import { scratch } from '../../test/support/command.js'
import { readData } from './data.js'

const read = (content) => readData(scratch().file('data.json', content))

test('reads a file that Windows saved, with exact integers', () => {
  const saved = Buffer.from('\uFEFF{"Pet": [\r\n{"id": 9007199254740993}]}', 'utf16le')
  expect(read(saved)).toEqual({ Pet: [{ id: 9007199254740993n }] })
})

test.each([
  ['', /is empty/],
  ['[{"id": 1}]', /does not name any resource/],
  ['{"Pet": 1}', /"Pet" is neither a list of records nor one record/],
  ['{"Pet": [{},\n3]}', /:2:1: Item 2 of "Pet" is not a record/],
  ['{"Pet": [],\n"Pet": []}', /:2:2: .*written twice/],
])('refuses %j', (text, message) => {
  expect(() => read(text)).toThrow(message)
})
