import { expect, test } from 'vitest'
import { breaksFor, codesFor } from '../../../test/support/diff.js'

const taking = (parameters) => `paths: { /a: { get: { parameters: [${parameters}] } } }`
const query = (name, schema, more = '') => `{ name: '${name}', in: query, schema: ${schema}${more} }`

const INTEGER = '{ type: integer }'
const LIST = '{ type: array, items: { type: string } }'
const PAGING = `{ type: object, properties: { page: ${INTEGER}, size: ${INTEGER} } }`
const NEEDS_PAGE = PAGING.replace('properties', 'required: [page], properties')
const APART = `${query('page', INTEGER)}, ${query('size', INTEGER)}`
const DEEP = ', style: deepObject, explode: true'

// biome-ignore format: one case a line
test.each([
  [APART, query('paging', PAGING)],
  [query('paging', PAGING), query('options', PAGING)],
  [query('paging', PAGING), `${query('paging', `{ properties: { page: ${INTEGER} } }`)}, ${query('size', INTEGER)}`],
  [`${query('page', INTEGER, ', required: true')}, ${query('size', INTEGER)}`, query('paging', NEEDS_PAGE, ', required: true')],
  [`${query('p[page]', INTEGER)}, ${query('p[size]', INTEGER)}`, query('p', PAGING, DEEP)],
  [query('filter', '{ additionalProperties: { type: string } }'), query('where', '{ additionalProperties: { type: string } }')],
  [query('tags', LIST), query('tags', LIST, ', style: pipeDelimited, explode: true')],
  [query('n', INTEGER), query('n', INTEGER, ', explode: false')],
  [`{ name: X-Tags, in: header, schema: ${LIST} }`, `{ name: x-tags, in: header, explode: true, schema: ${LIST} }`],
])('%s and %s are written alike', async (one, other) => {
  expect(await codesFor(taking(one), taking(other))).toEqual([])
  expect(await codesFor(taking(other), taking(one))).toEqual([])
})

// biome-ignore format: one case a line
test.each([
  [APART, query('paging', PAGING, ', explode: false'), ['parameter-removed']],
  [APART, query('paging', PAGING, DEEP), ['parameter-removed']],
  [APART, query('paging', `{ properties: { page: ${INTEGER} } }`), ['parameter-removed']],
  [APART, query('paging', PAGING.replace('integer', 'integer, maximum: 9')), ['bound-tightened']],
  [APART, query('paging', NEEDS_PAGE), ['parameter-became-required']],
  [query('p', PAGING), query('p', PAGING, DEEP), ['parameter-style-changed']],
  [query('p', PAGING, DEEP), query('q', PAGING, DEEP), ['parameter-removed']],
  [query('n', INTEGER), query('n', '{ type: string }'), []],
  [query('n', '{ type: [integer, string] }'), query('n', '{ type: string }'), []],
  [query('n', INTEGER), query('n', '{ type: string, pattern: "^-?[0-9]+$" }'), []],
  [query('n', INTEGER), query('n', '{ type: string, pattern: "^[0-9]+$" }'), ['type-changed']],
  [query('n', '{ type: boolean }'), query('n', '{ enum: ["true", "false", auto] }'), []],
  [query('n', '{ type: string }'), query('n', INTEGER), ['type-changed']],
  [query('n', '{ type: string }'), query('n', LIST.replace('array', 'array, minItems: 2')), ['type-changed']],
  [query('n', INTEGER, ', allowEmptyValue: true'), query('n', INTEGER), ['constraint-added']],
  [query('n', '{ type: string, x-extensible-enum: [a, b] }'), query('n', '{ type: string, x-extensible-enum: [a] }'), ['value-removed']],
])('%s that becomes %s breaks as %j', async (before, after, expected) => {
  expect(await breaksFor(taking(before), taking(after))).toEqual(expected)
})

test('a field of a form that is written in another style breaks', async () => {
  const form = (encoding) =>
    `paths: { /a: { post: { requestBody: { content: { application/x-www-form-urlencoded: { schema: { properties: { tags: ${LIST} } }, encoding: { ${encoding} } } } } } } }`
  expect(await codesFor(form(''), form('tags: { explode: false }'))).toEqual(['parameter-style-changed!'])
  expect(await codesFor(form(''), form('tags: { style: form }'))).toEqual([])
})

test('the headers of a webhook are read by the client', async () => {
  const hook = (parameters) => `webhooks: { a: { post: { parameters: [${parameters}] } } }`
  const signed = hook('{ name: X-Signature, in: header, required: true, schema: { type: string } }')
  expect(await codesFor(signed, hook(''))).toEqual(['reply-header-removed!'])
  expect(await codesFor(hook(''), signed)).toEqual(['reply-header-added'])
})
