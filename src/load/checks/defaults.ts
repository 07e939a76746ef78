import { type Json, stringifyJson } from '../../base/json.js'
import type { Position } from '../../base/position.js'
import { type Contract, shapeOf } from '../../model/contract.js'
import type { Field } from '../../model/resources.js'
import type { Schema } from '../../model/schema.js'
import { shapeSchema } from '../../schema/shape-schema.js'
import { validate } from '../../schema/validate.js'
import type { Report } from '../diagnostics/report.js'
import { withInnermost } from '../tables/field-type.js'

export function checkDefault(report: Report, contract: Contract, { name, schema, at }: Field, value: Json): void {
  const asSent = withInnermost(schema, (inner) => {
    const shape = shapeOf(contract, inner)
    return shape
      ? { ...inner, ...shapeSchema(contract, shape, { use: 'whole', version: undefined, closed: !shape.extensible }) }
      : inner
  })
  checkValue(report, { name, at }, asSent, value)
}

/** Reports a default that its own schema refuses. */
export function checkValue(
  report: Report,
  { name, at }: { name: string; at: Position },
  schema: Schema,
  value: Json,
): void {
  const [violation] = validate(schema, value, 'request')
  if (!violation) return
  const computed = typeof value === 'string' && /^now$|\(.*\)/.test(value)
  const hint = computed
    ? 'A default is a plain value. An expression goes under "Server sets".'
    : 'Change the default, or what is allowed.'
  report.addOnce(
    'bad-default',
    at,
    `The default of "${name}" is ${stringifyJson(value)}, but ${violation.path || 'it'} ${violation.message}.`,
    hint,
  )
}
