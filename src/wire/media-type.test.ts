import { expect, it } from 'vitest'
import { contentFor, negotiate, parseMediaType } from './media-type.js'

it('parses a media type', () => {
  expect(parseMediaType(' Text/Plain ; A="x;\\"y" ;b=1')).toEqual({
    essence: 'text/plain',
    parameters: new Map(Object.entries({ a: 'x;"y', b: '1' })),
  })
  expect(['', 'json', 'a/b/c', 'a b/c'].map(parseMediaType)).toEqual(Array(4).fill(undefined))
})

it.each([
  [undefined, 'application/json'],
  ['nonsense', 'application/json'],
  ['application/json;q=0.2, text/plain;q=0.9', 'text/plain'],
  ['*/*, text/plain', 'text/plain'],
  ['application/json;q=0, */*', 'text/plain'],
  ['text/*;q=0.5, application/*;q=0.4', 'text/plain'],
  ['application/json; version=2; charset=UTF-8', 'application/json'],
  ['application/vnd.a+json', 'application/json'],
  ['image/webp', 'image/*'],
  ['application/xml', undefined],
  ['*/*;q=0', undefined],
])('Accept: %s', (accept, chosen) => {
  expect(negotiate(accept, ['application/json', 'text/plain', 'image/*'])).toBe(chosen)
})

it('tells offers apart by their parameters', () => {
  expect(negotiate('a/b;v=2', ['a/b;v=1', 'a/b; v=2'])).toBe('a/b; v=2')
  expect(negotiate('a/b;v=3', ['a/b;v=1', 'a/b; v=2'])).toBeUndefined()
})

it.each([
  ['Application/JSON; charset=utf-8', 'application/json'],
  ['application/a+json', 'application/*+json'],
  ['application/pdf', 'application/*'],
  ['image/png', '*/*'],
  ['nonsense', undefined],
])('finds the most specific content for %s', (type, found) => {
  const contents = ['*/*', 'application/*', 'application/*+json', 'application/json'].map((mediaType) => ({
    mediaType,
  }))
  expect(contentFor(contents, type)?.mediaType).toBe(found)
})
