import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { inProject, scratch } from '../../test/support/command.js'
import { checkCallers, readCallers } from './callers.js'
import { loadMarkdown } from './markdown/load-markdown.js'

const read = (text, environment = {}) => readCallers(scratch().file('callers.yaml', text), environment)

test('what YAML takes for a number stays as it was typed', () => {
  expect(read('- { id: 12, secret: 007, roles: [1.10], tenant: 1e3 }')).toEqual([
    { id: '12', secret: '007', roles: ['1.10'], tenant: '1e3' },
  ])
})

test('variables are filled, quoted or not, and their values are only text', () => {
  const text = '- { id: a, secret: ${A}, roles: "x, y" }\n- id: b\n  secret: "key-${B}"'
  expect(read(text, { A: '}, ${B} $&', B: '2' })).toEqual([
    { id: 'a', secret: '}, ${B} $&', roles: ['x', 'y'] },
    { id: 'b', secret: 'key-2', roles: [] },
  ])
})

test.each([
  ['', /not a list of callers/],
  ['- ann', /:1:3: This is not a caller/],
  ['- { id: a }', /:1:3: A caller has no secret/],
  ['- { id: a, secret: "${GONE}" }', /:1:21: The environment variable GONE is not set/],
  ['- { id: a, secret: "${A:-x}" }', /names no variable/],
  ['- { id: a, secret: s, role: x }', /:1:23: A caller has no key "role"/],
  ['- { id: a, secret: one,two }', /key with no value\.$/],
  ['- id: a\n  secret: |\n    s\n', /:3:5: .*line break/],
  ['- { id: a, secret: s }\n- { id: a, secret: t }', /:2:9: .*same id as the one on line 1/],
  ['- { id: a, secret: s }\n- { id: b, secret: s }', /:2:20: .*same secret as the one on line 1/],
])('refuses %j', (text, message) => {
  expect(() => read(text)).toThrow(message)
})

test.each([
  ['- { id: a, secret: s, tenant: t, roles: [clerk, admn] }', /:1:49: The caller "a" has the role "admn"/],
  ['- { id: a, secret: s, tenant: t }\n- { id: b, secret: t }', /:2:3: The caller "b" has no tenant/],
])('%j does not fit the contract', (text, message) => {
  const { contract } = loadMarkdown(readFileSync(inProject('examples/orders/contract.md'), 'utf8'), 'orders.md')
  expect(() => checkCallers(contract, read(text), 'callers.yaml')).toThrow(message)
})
