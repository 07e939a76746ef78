import type { IncomingHttpHeaders } from 'node:http'
import type { Condition } from '../../model/errors.js'

/** Which of an operation's declared replies a client asks for. */
export interface Preference {
  readonly code?: number
  readonly example?: string
  /** Whether to generate data even where there is an example. */
  readonly dynamic?: boolean
  /** Makes generated data the same for the same request. */
  readonly seed?: string
}

const NAMES = ['code', 'example', 'dynamic'] as const
const PAIR = /([^\s,;=]+)\s*=\s*(?:"((?:[^"\\]|\\.)*)"|([^,;]*))/g

/** What `Prefer` (RFC 7240) asks for, or else `__code` and its like in the query. Throws a `NoSample`. */
export function preferenceOf(
  headers: IncomingHttpHeaders,
  query: ReadonlyMap<string, readonly string[]>,
): Preference | undefined {
  const pairs = headers.prefer === undefined ? undefined : pairsIn(String(headers.prefer))
  const inHeader = NAMES.some((name) => pairs?.has(name))
  const [code, example, dynamic] = NAMES.map((name) => (inHeader ? pairs?.get(name) : query.get(`__${name}`)?.[0]))
  const seed = pairs?.get('seed') ?? query.get('__seed')?.[0]
  if (code === undefined && example === undefined && dynamic === undefined && seed === undefined) return undefined
  if (code !== undefined && !/^[2-5]\d\d$/.test(code))
    throw new NoSample('invalid', `The preferred code must be a status from 200 to 599, not "${code}".`)
  if (dynamic !== undefined && !/^(true|false)$/i.test(dynamic))
    throw new NoSample('invalid', `The preference "dynamic" must be true or false, not "${dynamic}".`)
  return {
    ...(code !== undefined && { code: Number(code) }),
    ...(example !== undefined && { example }),
    ...(dynamic !== undefined && { dynamic: dynamic.toLowerCase() === 'true' }),
    ...(seed !== undefined && { seed }),
  }
}

// Of two preferences with one name, the first counts.
function pairsIn(header: string): Map<string, string> {
  const pairs = [...header.matchAll(PAIR)].map(([, name = '', quoted, bare = '']): [string, string] => [
    name.toLowerCase(),
    quoted?.replace(/\\(.)/g, '$1') ?? bare.trim(),
  ])
  return new Map(pairs.reverse())
}

/** Thrown when a preference is invalid, or the contract has no reply of the kind that was asked for. */
export class NoSample extends Error {
  override readonly name: string = 'NoSample'

  constructor(
    readonly condition: Extract<Condition, 'invalid' | 'not found' | 'not acceptable'>,
    message: string,
  ) {
    super(message)
  }
}
