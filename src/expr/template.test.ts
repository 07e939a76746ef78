import { expect, test } from 'vitest'
import { at, hostWith, scopeWith } from '../../test/support/expressions.js'
import { parseJson } from '../base/json.js'
import { RawJson } from './program.js'
import { compileTemplate } from './template.js'

const templateOf = (json, options) => compileTemplate({ json, at }, scopeWith(options))
const self = { room: 'r"1', people: 9007199254740993n, tags: ['a'] }
const host = hostWith({ Room: [{ id: 'r"1', seats: 8 }] })

test.each([
  ['${self.people}', 9007199254740993n],
  ['${ self.tags }', ['a']],
  ['${self.note}', null],
  ['${self.room} holds ${get(self.room).seats}: ${self.tags}', 'r"1 holds 8: ["a"]'],
  ["${{'a': '}'}.a}${'${'} $5 {x}", '}${ $5 {x}'],
  [
    { at: '${now}', fixed: [1, null, {}, [], ''], 'n${size(items)}': ['${items}'] },
    { at: '2030-03-10T12:00:00.250Z', fixed: [1, null, {}, [], ''], n2: [[1, 2]] },
  ],
  [JSON.parse('{"__proto__": "${self}"}'), Object.fromEntries([['__proto__', self]])],
])('template %# gives the same value built and written', async (json, value) => {
  const template = templateOf(json)
  const bindings = { self, items: new RawJson('[1, 2]') }
  expect(await template.evaluate(bindings, host)).toEqual(value)
  expect(parseJson(await template.write(bindings, host))).toEqual(value)
})

test('JSON text is spliced in as it is, at once', () =>
  expect(templateOf({ data: '${items}', ok: true }).write({ items: new RawJson('[ 1.0 ]') }, host)).toBe(
    '{"data":[ 1.0 ],"ok":true}',
  ))

test('a message is always text', () =>
  expect(templateOf('${self.people}', { result: { type: 'string' } }).evaluate({ self }, host)).toBe(
    '9007199254740993',
  ))

test('a template is read backwards, and knows what it reads', () => {
  const template = templateOf({
    note: 'of ${items}',
    pages: [{ all: '${items}' }],
    id: '${self.id}',
    n: '${self.people + 1}',
  })
  expect(['items', 'self.id', 'self'].map(template.locate)).toEqual([['pages', 0, 'all'], ['id'], undefined])
  expect([...template.fieldsOf('self')]).toEqual(['id', 'people'])
  expect(template.uses('caller')).toBe(false)
})
