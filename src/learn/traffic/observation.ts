import { isDeeperThan, isList, type Json, parseJson } from '../../base/json.js'
import type { Entry, Message } from '../../har/entry.js'
import type { Endpoint } from '../../model/endpoints.js'
import { decodeForm } from '../../wire/form.js'
import { CEILINGS } from '../../wire/malformed.js'
import { isFormType, isJsonType } from '../../wire/media-type.js'

/** A method and a path template, with the exchanges that went to it. */
export interface Route {
  readonly method: string
  /** The path below the base path, with `{}` for each parameter. */
  readonly pattern: string
  /** The contract's endpoint, if it has this one. */
  readonly endpoint?: Endpoint
  readonly seen: readonly Observation[]
  readonly successes: readonly Observation[]
}

/** One exchange of the traffic, routed and parsed. */
export interface Observation {
  readonly entry: Entry
  /** Its place in time among the exchanges that are studied. */
  readonly index: number
  readonly route: Route
  /** The values of the path's parameters, decoded. */
  readonly values: readonly string[]
  readonly query: ReadonlyMap<string, readonly string[]>
  readonly sent: Json | undefined
  readonly shown: Json | undefined
}

export const PARAMETER = '{}'

/** The last words of paths that list a collection. */
export const SEARCHES = /^(filter|search|query|list|paginate|find|lookup|all)$/

export const keyOf = ({ method, pattern }: Pick<Route, 'method' | 'pattern'>): string => `${method} ${pattern}`

export const isSuccess = ({ status }: Entry): boolean => status >= 200 && status < 300

export const isRefusal = ({ status }: Entry): boolean => status >= 400

export const refusalsOf = ({ seen }: Route): Observation[] => seen.filter(({ entry }) => isRefusal(entry))

/** Whether a route's requests are lists, as those of bulk operations are. */
export const takesList = ({ successes }: Route): boolean => successes.some(({ sent }) => isList(sent))

/** How deep a body may be nested and still be studied. The learners recurse through it. */
const DEEPEST = 40

/** The value of a JSON body or a form. It is undefined for any other body, and for one that does not parse. */
export function bodyOf({ body, mediaType }: Message): Json | undefined {
  if (!body?.length) return undefined
  try {
    const text = body.toString()
    // A browser's fetch sends JSON as text/plain unless it is told otherwise, and `curl -d` as a form.
    const isJson = isJsonType(mediaType) || /^\s*[{[]/.test(text)
    const value = isJson ? parseJson(text) : isFormType(mediaType) ? decodeForm(text, {}, CEILINGS) : undefined
    return isDeeperThan(value, DEEPEST) ? undefined : value
  } catch {
    return undefined
  }
}
