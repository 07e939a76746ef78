import type { Declared } from '../model/declared.js'
import type { Schema } from '../model/schema.js'
import { ANYTHING } from '../schema/members.js'
import { mainOf } from './schemas.js'

/** A path parameter, with the literal segment before it. */
export interface PathParameter {
  readonly name: string
  readonly after: string
  readonly schema: Schema
  readonly description?: string
  /**
   * Where it really stands, if that is not a segment of its own. A `name` is a whole path such as `shelves/1/books/2`,
   * whose earlier ids are each `within a name`.
   */
  readonly place?: 'query' | 'name' | 'within a name'
}

/** A path as collections and their items, however the contract writes it. */
export interface PathShape {
  /** Without the names of its parameters or a suffix such as `.json`: `['pets', '{}']`. */
  readonly segments: readonly string[]
  readonly pathParameters: readonly PathParameter[]
}

export const PARAMETER = '{}'

/** OData's `Lamps(1)`, `Lamps('a')` and `Lamps(id=1)`. */
const KEY_IN_PARENTHESES = /^([^({]+)\((?:\w+=)?'?(\{[^}]+\})'?\)$/
const ANY_SEGMENT = /\[\^\\?\/\][+*]|\.[+*]/g

export function shapeOfPath(path: string, { parameters }: Declared): PathShape {
  const written = path
    .replace(/[?#].*/, '')
    .replace(/\.json$/, '')
    .split(/\/|:(?=\w+$)/)
    .flatMap((segment) => KEY_IN_PARENTHESES.exec(segment)?.slice(1) ?? (segment === '' ? [] : [segment]))
  const segments: string[] = []
  const pathParameters: PathParameter[] = []
  const noun = (): string => (segments.at(-1)?.includes(PARAMETER) ? '' : (segments.at(-1) ?? ''))
  for (const segment of written) {
    const found = [...segment.matchAll(/\{([^}]*)\}/g)].map(([, name = '']) => {
      const { schema = ANYTHING, description } = parameters.find((one) => one.in === 'path' && one.name === name) ?? {}
      return { name, after: noun(), schema, description }
    })
    const [only] = found
    const steps = only && segment === `{${only.name}}` ? stepsOfName(only.schema) : undefined
    if (!only || !steps) {
      pathParameters.push(...found)
      segments.push(segment.replace(/\{[^}]*\}/g, PARAMETER))
    }
    for (const [index, step] of (steps ?? []).entries()) {
      const place = index === steps?.lastIndexOf(PARAMETER) ? 'name' : 'within a name'
      if (only && step === PARAMETER) pathParameters.push({ ...only, after: noun(), schema: { type: 'string' }, place })
      segments.push(step)
    }
  }
  return { segments, pathParameters }
}

/** The segments of a parameter whose pattern is a path, such as `shelves/[^/]+`. */
function stepsOfName(schema: Schema): string[] | undefined {
  const plain = mainOf(schema)
    .pattern?.replace(ANY_SEGMENT, PARAMETER)
    .replace(/^\^|\$$|\\(?=\/)/g, '')
  return plain !== undefined && /^\w+\/\{\}(?:\/\w+\/\{\})*$/.test(plain) ? plain.split('/') : undefined
}
