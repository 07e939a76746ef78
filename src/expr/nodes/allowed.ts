import { type Json, sameJson, stringifyJson } from '../../base/json.js'
import { suggest } from '../../base/nearest.js'
import type { Schema } from '../../model/schema.js'
import type { Node } from '../syntax.js'
import type { Type } from '../types.js'
import { parseTime } from '../values/time.js'
import { isNumeric } from '../values/value.js'
import type { Compiler } from './compiler.js'

/** Reports a literal that is no value of the type which it is compared with or given to. */
export function checkLiteral(node: Node, type: Type, use: 'equal' | 'ordered', compiler: Compiler): void {
  if (node.kind !== 'literal' || node.value === null) return
  const { value } = node
  if (type.kind === 'time' && typeof value === 'string' && parseTime(value) === undefined) {
    const hint = "Write a time as '2030-01-31T09:00:00Z', or a date as '2030-01-31'."
    compiler.report('expression-type', node, `"${value}" is not a time.`, hint)
  }
  const hint = use === 'equal' && type.kind !== 'time' ? whyNotAllowed(value, type.schema) : undefined
  if (hint) compiler.report('never-matches', node, `${stringifyJson(value)} is not among the allowed values.`, hint)
}

function whyNotAllowed(value: Json, { enum: values, minimum, maximum }: Schema): string | undefined {
  if (values && !values.some((allowed) => sameJson(allowed, value)))
    return suggest(String(value), new Set(values.filter((allowed) => allowed !== null).map(String)))
  if (isNumeric(value) && (value < (minimum ?? value) || value > (maximum ?? value)))
    return `The range is ${minimum ?? ''}..${maximum ?? ''}.`
  return undefined
}
