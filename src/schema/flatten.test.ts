import { expect, it } from 'vitest'
import { integer, named, object, string } from '../../test/support/schemas.js'
import type { Schema } from '../model/schema.js'
import { allowsNull, flatten, propertiesOf } from './flatten.js'

it('keeps the stricter of two constraints, the outer of two annotations, and both of two patterns', () => {
  const base = named('Base', () => ({ type: 'number', minimum: 1, maximum: 9, title: 'inner', pattern: 'a' }))
  const flat = flatten({ allOf: [base, { ...integer, minimum: 2, maximum: 10 }], title: 'outer', pattern: 'b' })
  expect(flat).toEqual({ ...integer, minimum: 2, maximum: 9, title: 'outer', pattern: 'a', allOf: [{ pattern: 'b' }] })
  expect(flatten(flat)).toBe(flat)
})

it('merges properties, but for those that a closed part refuses', () => {
  const closed = object({ 'a!': { maxLength: 2 } }, { additionalProperties: false })
  const { properties = new Map(), required } = flatten({ allOf: [object({ a: string, b: string }), closed] })
  expect([[...properties.keys()], required]).toEqual([['a'], ['a']])
  expect(flatten(properties.get('a'))).toEqual({ ...string, maxLength: 2 })
})

it('ends on a schema that includes itself', () => {
  const loop: Schema = named('Loop', () => ({ ...string, allOf: [loop] }))
  expect(flatten(loop).type).toBe('string')
})

it.each<[Schema, boolean]>([
  [{}, true],
  [{ allOf: [string], nullable: true }, true],
  [{ allOf: [string, { nullable: true }] }, false],
  [{ anyOf: [string, { type: 'null' }] }, true],
  [{ enum: ['a'] }, false],
])('knows whether null is allowed, case %#', (schema, allowed) => {
  expect([allowsNull(schema), allowsNull(flatten(schema))]).toEqual([allowed, allowed])
})

it('finds the properties of alternatives', () => {
  const schema = object({ a: string }, { oneOf: [object({ a: {}, b: string }), object({ b: integer })] })
  expect(Object.fromEntries(propertiesOf(schema))).toEqual({ a: string, b: { anyOf: [string, integer] } })
})
