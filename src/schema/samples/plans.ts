import { memo } from '../../base/memo.js'
import type { Schema } from '../../model/schema.js'
import { casesOf } from '../cases.js'
import { flatten } from '../flatten.js'

/** The flat schemas to build a value from: each case, and then each again with its conditions decided one way. */
export const plansFor: (schema: Schema) => readonly Schema[] = memo((schema: Schema) => {
  const cases = casesOf(schema)
  return [...cases, ...cases.flatMap(decided)]
})

function decided(flat: Schema): Schema[] {
  const conditionals = [flat, ...(flat.allOf ?? [])].flatMap(({ conditional }) => conditional ?? [])
  const additions: Schema[][] = conditionals.flatMap(({ when, holds = {}, fails }) => [
    [when, holds],
    ...(fails ? [[fails]] : []),
  ])
  if (flat.dependentSchemas) additions.push([...flat.dependentSchemas.values()])
  return additions.flatMap((added) => casesOf(flatten({ allOf: [flat, ...added] })))
}
