import { entriesOf, isList, isObject, type Json, type JsonObject, own, sameJson } from '../base/json.js'
import { fromPointer, toPointer, valueAt } from '../base/pointer.js'
import { nested, unnested } from '../model/presentation.js'
import { isHidden, type Resource } from '../model/resources.js'
import { validate } from '../schema/validate.js'
import { invalid } from './refusal.js'
import { isSetAside } from './set-aside.js'

const OPERATIONS = ['add', 'remove', 'replace', 'move', 'copy', 'test']
// The most `copy` operations in one patch. Each can double the size of a record.
const MOST_COPIES = 8

/** What a JSON Patch (RFC 6902) does to the fields that a client can see, as a merge patch. */
export function patchFor(
  { fields, extensible, presentation: { nesting } }: Resource,
  record: JsonObject,
  operations: readonly Json[],
): JsonObject {
  const hidden = [...fields.values()].filter(isHidden).map(({ name }) => name)
  const isShown = (name: string): boolean =>
    fields.has(name) ? !hidden.includes(name) : extensible && !isSetAside(name)
  const shown = Object.fromEntries(entriesOf(record).filter(([name]) => isShown(name)))
  const patched = unnested(nesting, applied(nesting ? nested(nesting, shown) : shown, operations))
  const changes = difference(shown, patched)
  // The request's schema allows any value, so the fields must judge them.
  const violations = Object.keys(changes).flatMap((name) => {
    const [field, value] = [fields.get(name), own(patched, name)]
    const found = field && value !== undefined ? validate(field.schema, value, 'request') : []
    return found.map(({ path, message }) => ({ path: `${toPointer([name])}${path}`, message }))
  })
  if (violations.length > 0) throw invalid(violations)
  return changes
}

/**
 * Applies a patch's operations to a record. A record leaves out the fields that have no value, so `replace` and
 * `remove` are not refused for an absent member, and `add` may start such a field. Any deeper parent must exist.
 */
function applied(record: JsonObject, operations: readonly Json[]): JsonObject {
  let patched: Json | undefined = record
  let copies = 0
  for (const [index, operation] of operations.entries()) {
    const refuse = (member: string, message: string): never => {
      throw invalid([{ path: `/${index}/${member}`, message }])
    }
    const { op, path, from, value }: JsonObject = isObject(operation) ? operation : {}
    const stepsOf = (member: string, pointer: Json | undefined): string[] =>
      typeof pointer === 'string' && /^(\/[^/]*){0,32}$/.test(pointer)
        ? fromPointer(pointer)
        : refuse(member, 'must be a JSON Pointer, such as /name')
    if (typeof op !== 'string' || !OPERATIONS.includes(op))
      return refuse('op', `must be one of: ${OPERATIONS.join(', ')}`)
    const steps = stepsOf('path', path)
    const source = op === 'move' || op === 'copy' ? stepsOf('from', from) : undefined
    const given: Json | undefined = source ? valueAt(patched, source) : value
    if (given === undefined && op !== 'remove')
      return source ? refuse('from', 'leads to nothing') : refuse('value', 'is required')
    if (op === 'copy' && ++copies > MOST_COPIES) return refuse('op', `may be copy at most ${MOST_COPIES} times`)
    if (op === 'test') {
      if (!sameJson(valueAt(patched, steps), given)) return refuse('value', `is not what the record has at ${path}`)
      continue
    }
    const missing = (): never => refuse('path', 'leads to nothing')
    if (op === 'move' && source && source.length < steps.length && source.every((step, at) => step === steps[at]))
      return refuse('path', 'is inside what is moved')
    if (op === 'move' && source) patched = edited(patched, source, undefined, false, missing)
    if (steps.length > 2 && (valueAt(patched, steps.slice(0, -1)) ?? null) === null) return missing()
    patched = edited(patched, steps, op === 'remove' ? undefined : given, op !== 'replace', missing)
    if (!isObject(patched)) return refuse('path', 'must leave the record an object')
  }
  return isObject(patched) ? patched : record
}

/** `holder` with `value` at `steps`, or without what is there. In a list, `inserts` moves later items along. */
function edited(
  holder: Json | undefined,
  steps: readonly string[],
  value: Json | undefined,
  inserts: boolean,
  missing: () => never,
): Json | undefined {
  const [step, ...rest] = steps
  if (step === undefined) return value
  if (holder === undefined || holder === null)
    return value === undefined ? holder : edited(step === '-' || step === '0' ? [] : {}, steps, value, inserts, missing)
  if (isList(holder)) {
    const adds = inserts && rest.length === 0 && value !== undefined
    const index = step === '-' ? holder.length : /^(0|[1-9]\d*)$/.test(step) ? Number(step) : missing()
    if (index >= holder.length + Number(adds)) return missing()
    const item = edited(holder[index], rest, value, inserts, missing)
    return holder.toSpliced(index, adds ? 0 : 1, ...(item === undefined ? [] : [item]))
  }
  if (!isObject(holder)) return missing()
  return Object.fromEntries(entriesOf({ ...holder, [step]: edited(own(holder, step), rest, value, inserts, missing) }))
}

function difference(before: JsonObject, after: JsonObject): JsonObject {
  const names = [...new Set([...Object.keys(before), ...Object.keys(after)])]
  return Object.fromEntries(
    names.flatMap((name): [string, Json][] => {
      const [was, is] = [own(before, name), own(after, name)]
      if (sameJson(was, is)) return []
      return [[name, isObject(was) && isObject(is) ? difference(was, is) : (is ?? null)]]
    }),
  )
}
