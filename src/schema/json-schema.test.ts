import { Ajv2020 } from 'ajv/dist/2020.js'
import fc from 'fast-check'
import { expect, it } from 'vitest'
import { named, object, string } from '../../test/support/schemas.js'
import type { Json } from '../base/json.js'
import { Random } from '../base/random.js'
import type { Schema } from '../model/schema.js'
import { generate } from './generate.js'
import { toJsonSchema } from './json-schema.js'
import { validate } from './validate.js'

const write = (schema: Schema) => toJsonSchema(schema, ({ name }) => `#/$defs/${name}`)

it('writes nullable and references in the standard’s own words', () => {
  const owner = { ...named('Owner', () => string), nullable: true, description: 'Who' }
  expect(
    write(
      object({ 'owner!': owner, rig: { ...string, enum: ['a'], nullable: true } }, { additionalProperties: false }),
    ),
  ).toEqual({
    type: 'object',
    required: ['owner'],
    properties: {
      owner: { anyOf: [{ $ref: '#/$defs/Owner' }, { type: 'null' }], description: 'Who' },
      rig: { type: ['string', 'null'], enum: ['a', null] },
    },
    additionalProperties: false,
  })
})

const key = fc.constantFrom('a', 'b', 'c')
const scalar = fc.constantFrom<Json>(null, true, 0, 1, 2.5, '', 'a', 'bb')
const { schema, value } = fc.letrec<{ schema: Schema; value: Json }>((tie) => {
  const [inner, several] = [tie('schema'), fc.array(tie('schema'), { minLength: 1, maxLength: 3 })]
  const byKey = fc.array(fc.tuple(key, inner), { maxLength: 2 }).map((entries) => new Map(entries))
  const someOf = (keywords: Record<string, fc.Arbitrary<unknown>>) =>
    fc
      .array(fc.oneof(...Object.entries(keywords).map(([name, one]) => fc.record({ [name]: one }))), { maxLength: 3 })
      .map((parts): Schema => Object.assign({}, ...parts))
  const plain = {
    type: fc.constantFrom('string', 'integer', 'number', 'object', 'array', 'null'),
    ...{ nullable: fc.boolean(), enum: fc.uniqueArray(scalar, { minLength: 1 }), required: fc.uniqueArray(key) },
    ...{
      minimum: fc.nat(2),
      maxLength: fc.nat(2),
      minItems: fc.nat(2),
      maxProperties: fc.nat(2),
      uniqueItems: fc.boolean(),
    },
  }
  const nesting = {
    ...{ properties: byKey, patternProperties: byKey, dependentSchemas: byKey, propertyNames: inner },
    ...{ items: inner, prefixItems: several, allOf: several, anyOf: several, oneOf: several, not: inner },
    additionalProperties: fc.option(inner, { nil: false, freq: 2 }),
    conditional: fc.record({ when: inner, holds: inner, fails: inner }),
  }
  return {
    schema: fc.oneof({ maxDepth: 2, depthSize: 'max' }, someOf(plain), {
      arbitrary: someOf({ ...plain, ...nesting }),
      weight: 9,
    }),
    value: fc.oneof(
      { maxDepth: 2 },
      scalar,
      fc.array(tie('value'), { maxLength: 3 }),
      fc.dictionary(key, tie('value'), { noNullPrototype: true }),
    ),
  }
})

it('means to a plain validator what the schema means to ours', () => {
  const ajv = new Ajv2020({ strict: false })
  const property = fc.property(schema, fc.array(value, { minLength: 10 }), (one, values) => {
    const plain = ajv.compile(write(one))
    for (const sample of [...values, generate(one, { random: Random.seeded(1), now: 0 })]) {
      expect(validate(one, sample).length === 0).toBe(plain(sample))
    }
  })
  fc.assert(property, { seed: 1, numRuns: 150 })
})
