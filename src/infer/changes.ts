import type { Schema } from '../model/schema.js'
import { type Collection, saysItCreates } from './collections.js'
import { isJsonPatch, requestPlace } from './inputs.js'
import { type Operation, verbsOf } from './operation.js'
import { isSameSchema } from './places.js'
import { type Suggestion, suggestion } from './proposal.js'
import type { Plan } from './resource.js'
import { isBareList, mainOf } from './schemas.js'

const COPIES = /^(copy|clone|duplicate)$/
const SAYS_MODIFIES = /^(modif(y|ies)|changes?)\b/i
const SAYS_PARTIAL = /partial|only the|not (provided|specified|included|passed)|unchanged/i

/** Whether a write to a record's own path is `update`, `replace` or `put`. */
export function changeFinding(operation: Operation, collection: Collection, plan: Plan): Suggestion | undefined {
  const { method } = operation
  const does = (action: string, evidence: string): Suggestion =>
    suggestion({ does: `${action} ${plan.name}` }, evidence)
  if (isJsonPatch(operation)) return does('update', `${method} of a JSON Patch.`)
  if (isBareList(operation.request()) || COPIES.test(verbsOf(operation)[0] ?? '')) return undefined
  if (plan.createdByPath && bringsAbout(operation, collection))
    return does('put', `${method} on a record that nothing else creates.`)
  if (method !== 'PUT') return does('update', `${method} on a record.`)
  if (takesWhole(operation, collection, plan.family.home)) return does('replace', 'PUT of a whole record.')
  return does('update', 'PUT on a record, with a body of its own for changes.')
}

/** Whether a write to a record's own path can create it. A PUT is taken to, unless a POST is there to do that. */
function bringsAbout(write: Operation, { single, uses }: Collection): boolean {
  if (write.method === 'PATCH') return false
  if (single || saysItCreates(write)) return true
  return (
    write.method === 'PUT' && !uses.some(({ operation }) => operation.method === 'POST' && saysItCreates(operation))
  )
}

/**
 * Whether a PUT replaces the whole record, since many services use PUT for a partial change. It does if it takes what a
 * create takes, or if there is a PATCH beside it.
 */
function takesWhole(put: Operation, { uses }: Collection, home: Collection): boolean {
  const body = requestPlace(put, home)?.schema
  if (!body) return false
  if (!mainOf(body).required?.length && SAYS_MODIFIES.test(put.declared.summary ?? '')) return false
  if (uses.some(({ kind, operation }) => kind === 'change' && operation.method === 'PATCH')) return true
  if (SAYS_PARTIAL.test(put.endpoint.description ?? '')) return false
  const created = uses.flatMap(
    ({ kind, operation }) => (kind === 'create' && requestPlace(operation, home)?.schema) || [],
  )
  const required = (schema: Schema): string => String(mainOf(schema).required?.toSorted() ?? '')
  return [home.record, ...created].some(
    (whole) => isSameSchema(body, whole) || (required(body) !== '' && required(body) === required(whole)),
  )
}
