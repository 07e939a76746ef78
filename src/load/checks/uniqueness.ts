import { suggest } from '../../base/nearest.js'
import type { Contract } from '../../model/contract.js'
import type { Field, Shape } from '../../model/resources.js'
import { SCALAR_TYPES } from '../../model/term.js'
import { flatten } from '../../schema/flatten.js'
import type { Report } from '../diagnostics/report.js'

/** Checks the words after each `unique`. */
export function checkUniqueness(report: Report, { shapes }: Contract): void {
  for (const shape of shapes.values())
    for (const field of shape.fields.values()) if (field.unique) checkTerms(report, shape, field)
}

function checkTerms(report: Report, shape: Shape, field: Field): void {
  const { name, schema, unique, at } = field
  const refuse = (message: string, hint: string): undefined =>
    report.add('conflicting-rules', at, `${shape.name}.${name} ${message}.`, hint)
  const { type = 'string', format } = flatten(schema)
  if (unique?.inAnyCase && (type !== 'string' || format === 'date-time'))
    refuse('is not text, so it has no letter case', 'Leave out "in any case".')
  for (const other of unique?.with.length ? [...unique.with.filter((each) => each !== name), name] : []) {
    const part = shape.fields.get(other)
    if (!part)
      report.add('unknown-field', at, `${shape.name} has no field "${other}".`, suggest(other, shape.fields.keys()))
    else if (part.rules.has('derived') || !SCALAR_TYPES.includes(flatten(part.schema).type ?? 'string'))
      refuse(`cannot be unique by "${other}"`, 'Name only stored strings, numbers, booleans and references.')
  }
  if (unique?.with.includes(name)) refuse('is unique with itself', 'After "with", name only the other fields.')
}
