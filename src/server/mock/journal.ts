import { entriesOf, isList, isObject, type Json, type JsonObject, parseJson } from '../../base/json.js'
import { memo } from '../../base/memo.js'
import { showPosition } from '../../base/position.js'
import type { Contract } from '../../model/contract.js'
import { nameOf } from '../../model/endpoints.js'
import { isHidden } from '../../model/resources.js'
import type { Exchange, Reply } from '../exchange.js'

const MOST_KEPT = 1000
const LONGEST_BODY = 64 * 1024
const MASK = '***'
const SECRET_NAME = /authorization|cookie|password|passwd|secret|api[-_]?key|(^|[-_])token$|(access|refresh|auth)token/i

/** Besides those that look like it, the names under which this contract's secrets travel, in lower case. */
const secretNames = memo(({ authentication, shapes, versioning }: Contract) => {
  const fields = [...shapes.values()].filter((shape) => !shape.generated).flatMap(({ fields }) => [...fields.values()])
  const hidden = fields.filter((field) => isHidden(field) || field.rules.has('webhook secret')).map(({ name }) => name)
  const formerly = versioning.changes.flatMap((change) =>
    change.kind === 'renamed' && hidden.includes(change.field) ? [change.from] : [],
  )
  const keys = authentication.schemes.flatMap((scheme) => (scheme.kind === 'API key' ? [scheme.parameter] : []))
  return new Set([...hidden, ...formerly, ...keys].map((name) => name.toLowerCase()))
})

/** A copy of `value` without its secrets. A form's `user[password]` is judged by its last part. */
export function masked(contract: Contract, value: Json, depth = 0): Json {
  if (depth > 100) return MASK
  if (isList(value)) return value.map((item) => masked(contract, item, depth + 1))
  if (!isObject(value)) return value
  const isSecret = (name: string): boolean => SECRET_NAME.test(name) || secretNames(contract).has(name.toLowerCase())
  const last = (name: string): string => name.slice(name.lastIndexOf('[') + 1).replace(/\]$/, '')
  return Object.fromEntries(
    entriesOf(value).map(([name, member]) => [name, isSecret(last(name)) ? MASK : masked(contract, member, depth + 1)]),
  )
}

const fromPairs = (text: string): JsonObject => {
  const pairs = new Map<string, string[]>()
  for (const [name, value] of new URLSearchParams(text)) pairs.get(name)?.push(value) ?? pairs.set(name, [value])
  return Object.fromEntries([...pairs].map(([name, values]) => [name, values.length === 1 ? values[0] : values]))
}

/** A body whose secrets cannot be found is not shown. */
function shownBody(contract: Contract, body: string | Buffer | undefined, type: string | undefined): Json | undefined {
  if (body === undefined || body.length === 0) return undefined
  try {
    if (body.length <= LONGEST_BODY)
      return masked(
        contract,
        /x-www-form-urlencoded/i.test(type ?? '') ? fromPairs(String(body)) : parseJson(String(body)),
      )
  } catch {
    // It is described below.
  }
  return `(${Buffer.byteLength(body)} bytes${type ? ` of ${type}` : ''})`
}

/** The latest requests, secrets masked. */
export class Journal {
  #entries: (() => JsonObject)[] = []
  #count = 0

  /** Masking is left until someone looks, but for a long body, which is not worth holding. */
  add(contract: Contract, exchange: Exchange, reply: Reply): void {
    const { id, method, path, search, headers, caller, endpoint, refusal, source, version } = exchange
    const later = (body: string | Buffer | undefined, type: string | undefined): (() => Json | undefined) => {
      const described = body !== undefined && body.length > LONGEST_BODY ? shownBody(contract, body, type) : undefined
      const held = described === undefined ? body : undefined
      return () => described ?? shownBody(contract, held, type)
    }
    const [sent, answered] = [
      later(exchange.body, headers['content-type']),
      later(reply.body, reply.headers['Content-Type']),
    ]
    const replyHeaders = { ...exchange.replyHeaders, ...reply.headers }
    const [reason, at] = [refusal?.message, refusal?.details.at]
    const fixed = {
      number: ++this.#count,
      id,
      time: new Date().toISOString(),
      method,
      path,
      endpoint: endpoint && nameOf(endpoint),
      caller: caller?.id,
      version,
      status: reply.status,
      source,
    }
    const milliseconds = Math.round((performance.now() - exchange.began) * 10) / 10
    this.#entries.push(() => ({
      ...fixed,
      milliseconds,
      reason,
      rule: at && showPosition(at),
      query: masked(contract, fromPairs(search)),
      headers: masked(contract, headers),
      body: sent(),
      reply: { headers: masked(contract, replyHeaders), body: answered() },
    }))
    if (this.#entries.length > MOST_KEPT) this.#entries.shift()
  }

  /** Oldest first: those whose number is above `after`. */
  since(after: number): JsonObject[] {
    const newer = Math.max(0, this.#count - after)
    return this.#entries.slice(Math.max(0, this.#entries.length - newer)).map((entry) => entry())
  }

  clear(): void {
    this.#entries = []
  }
}
