import { entriesOf, isList, isObject, isScalar, type Json, type JsonObject, own } from '../../base/json.js'
import type { Path } from '../../base/pointer.js'
import { plainName } from '../../base/words.js'
import type { Schema } from '../../model/schema.js'
import { type HttpReply, jsonOf } from '../exchange/message.js'
import { innerSchema } from '../exchange/schemas.js'
import { type Kinds, kindOf, kindsOfSchema, overlap, WRAPPERS } from './kinds.js'

const MOST_ITEMS = 500
const DEEPEST = 3

/** One record in the body of a reply. */
export interface Shown {
  readonly kinds: Kinds
  readonly values: JsonObject
  /** Where it stands in the body. */
  readonly path: Path
  /** Set if nothing but its id stands there. */
  readonly isBare?: boolean
}

export const isId = (name: string): boolean => /^(?:id|uuid|uid|sid|gid|guid)$/.test(plainName(name))

const isWrapper = (name: string, kinds: Kinds): boolean => WRAPPERS.test(name) || overlap([kindOf(name)], kinds)

/** The one record that a body is about, without its wrapper. JSON:API's `attributes` count as its own members. */
export function recordIn(body: Json | undefined, kinds: Kinds, path: Path = []): Shown | undefined {
  if (!isObject(body)) return undefined
  const members = entriesOf(body)
  const hasKey = members.some(([name, value]) => (isId(name) || name === 'name') && isScalar(value))
  const wrapped = hasKey ? undefined : members.find(([name, value]) => isObject(value) && isWrapper(name, kinds))
  if (wrapped) return recordIn(wrapped[1], kinds, [...path, wrapped[0]])
  const inner = own(body, 'attributes') ?? own(body, 'metadata')
  return { kinds, values: isObject(inner) ? { ...inner, ...body } : body, path }
}

/** The record of a reply that gives only an id, bare or as in `{"code": 0, "data": 17}`. */
export function idIn(body: Json | undefined, kinds: Kinds): Shown | undefined {
  const members = isObject(body) ? entriesOf(body) : []
  const [name, id = isObject(body) ? null : body] = members.find(([key]) => /^(?:data|result)$/.test(key)) ?? []
  const isKey = typeof id === 'number' || (typeof id === 'string' && /^[\w-]*\d[\w-]*$/.test(id))
  return isKey && !members.some(([key]) => isId(key))
    ? { kinds, values: { id }, path: name === undefined ? [] : [name], isBare: true }
    : undefined
}

/** Whether a reply with the status of a success says in its body that it is none, as in `{"ok": false, "error": …}`. */
export function isRefusalInBody(reply: HttpReply): boolean {
  const body = jsonOf(reply)
  if (!isObject(body) || (own(body, 'success') ?? own(body, 'ok')) !== false) return false
  const names = Object.keys(body)
  return !names.some(isId) && names.some((name) => /^(?:errors?|message|msg)$/.test(name))
}

/** Every record in a body: the items of each list, and the objects inside them. Text in a list is a name. */
export function recordsIn(body: Json | undefined, kinds: Kinds, schema: Schema | undefined, path: Path = []): Shown[] {
  if (path.length > DEEPEST) return []
  const inner = (step: string | number): Schema | undefined => schema && innerSchema(schema, step)
  if (isList(body))
    return body
      .slice(0, MOST_ITEMS)
      .flatMap((item, index) =>
        typeof item === 'string'
          ? [{ kinds, values: { name: item }, path: [...path, index] }]
          : recordsIn(item, kinds, inner(index), [...path, index]),
      )
  if (!isObject(body)) return []
  const within = entriesOf(body).flatMap(([name, value]) => {
    if (typeof value !== 'object') return []
    const named = isWrapper(name, kinds) ? kinds : [kindOf(name)]
    return recordsIn(value, [...named, ...kindsOfSchema(inner(name))], inner(name), [...path, name])
  })
  const record = recordIn(body, kinds, path)
  return record?.path === path ? [record, ...within] : within
}
