import type { Json } from '../../base/json.js'
import type { Schema } from '../../model/schema.js'
import { flatten } from '../../schema/flatten.js'
import { fromText, toText } from '../../wire/text-value.js'
import { allows, impliedType, kindOf, valuesOf } from './values.js'

const LONGEST_NUMBER = 19

/** Numbers of each length, made of each digit, with either sign and with a fraction. */
const NUMBERS: readonly Json[] = Array.from({ length: LONGEST_NUMBER }, (_, zeros) => zeros).flatMap((zeros) =>
  [`1${'0'.repeat(zeros)}`, ...[...'0123456789'].map((digit) => digit.repeat(zeros + 1))].flatMap((digits) =>
    [digits, `-${digits}`, `${digits}.5`, `-${digits}.25`].map((text) => fromText(text, { type: 'number' })),
  ),
)

/** The values that stand for all of a schema's: each one where they are few, and else a spread of its numbers. */
function samplesOf(schema: Schema): readonly Json[] | undefined {
  const flat = flatten(schema)
  if (kindOf(flat) !== 'number') return valuesOf(schema)
  const edges = [flat.minimum, flat.maximum].flatMap((edge) => edge ?? [])
  return (
    valuesOf(schema) ?? [...edges, ...NUMBERS].filter((value) => typeof value !== 'string' && allows(schema, value))
  )
}

/**
 * Whether `receiver` takes the text of each value of `sender`, though its type is another. A parameter has no type on the
 * wire, so `?page=2` is an integer and a string alike.
 */
export function takesAsText(sender: Schema, receiver: Schema): boolean {
  const types = [sender, receiver].map((side) => impliedType(flatten(side)))
  if (types.includes('object') || types.includes('array')) return false
  const samples = samplesOf(sender) ?? []
  return samples.length > 0 && samples.every((value) => allows(receiver, fromText(toText(value), receiver)))
}
