import { randomUUID } from 'node:crypto'
import { type Json, type JsonObject, parseJson } from '../base/json.js'
import { lazy } from '../base/memo.js'
import { type Position, showPosition } from '../base/position.js'
import type { Refusal } from '../engine/refusal.js'
import type { Contract } from '../model/contract.js'
import { type Endpoint, nameOf } from '../model/endpoints.js'
import { errorRuleFor } from '../model/errors.js'
import { masked } from '../model/secrets.js'
import { DROPPED, type Exchange, type Reply } from '../server/exchange.js'
import { isFormType } from '../wire/media-type.js'
import { parseQuery } from '../wire/query.js'
import type { ListedRequest, LoggedRequest } from './console/protocol.js'
import type { MockDefinition } from './definition.js'

const MOST_KEPT = 1000
const LONGEST_BODY = 64 * 1024

const fromPairs = (text: string): JsonObject =>
  Object.fromEntries([...parseQuery(text)].map(([name, values]) => [name, values.length === 1 ? values[0] : values]))

/** A body for the journal, with secrets masked. One too long or not parsable shows only its size and type. */
function shownBody(contract: Contract, body: string | Buffer | undefined, type: string | undefined): Json | undefined {
  if (body === undefined || body.length === 0) return undefined
  try {
    if (body.length <= LONGEST_BODY)
      return masked(contract, isFormType(type ?? '') ? fromPairs(String(body)) : parseJson(String(body)))
  } catch {
    // A body that cannot be parsed cannot be masked, so it is only described, below.
  }
  return `(${Buffer.byteLength(body)} bytes${type ? ` of ${type}` : ''})`
}

/** Defers `shownBody` until someone looks. A long body is described at once, since it is not worth holding. */
function shownLater(
  contract: Contract,
  body: string | Buffer | undefined,
  type: string | undefined,
): () => Json | undefined {
  const described = body !== undefined && body.length > LONGEST_BODY ? shownBody(contract, body, type) : undefined
  const held = described === undefined ? body : undefined
  return () => described ?? shownBody(contract, held, type)
}

/** The position of the rule behind a refusal: the cell that refused, or else the error's row in part 7, or the endpoint. */
const ruleBehind = (
  contract: Contract,
  endpoint: Endpoint | undefined,
  { details, condition }: Refusal,
): Position | undefined => details.at ?? errorRuleFor((endpoint ?? contract).errors, condition)?.at ?? endpoint?.at

/** One request in the journal, with its reply and the reason for any refusal. */
export interface Entry {
  /** Names the request among those of every process, which its number does not. */
  readonly key: string
  readonly listed: ListedRequest
  query(): Json
  logged(): LoggedRequest
  /** Where the rule that refused the request is in `sources`, which later reloads do not change. */
  readonly at: Position | undefined
  readonly sources: ReadonlyMap<string, string>
  readonly refusal: Refusal | undefined
}

/** The log of the latest requests, with secrets masked. */
export class Journal {
  /** How many requests have been logged. Clearing does not reset it, so no number is used twice. */
  count = 0
  #entries: Entry[] = []
  readonly #tag = randomUUID().slice(0, 8)

  add({ contract, stated }: MockDefinition, exchange: Exchange, reply: Reply): void {
    const { id, method, path, search, headers, caller, endpoint, refusal, source, version } = exchange
    const sent = shownLater(contract, exchange.body, headers['content-type'])
    const answered = shownLater(contract, reply.body, reply.headers['Content-Type'] ?? reply.headers['content-type'])
    const replyHeaders = reply.status === DROPPED ? {} : { ...exchange.replyHeaders, ...reply.headers }
    const at = refusal && !refusal.details.isInjected ? ruleBehind(contract, endpoint, refusal) : undefined
    const query = lazy(() => masked(contract, fromPairs(search)))
    const listed = {
      number: ++this.count,
      id,
      time: new Date().toISOString(),
      method,
      path,
      endpoint: endpoint && nameOf(endpoint),
      caller: caller?.id,
      version,
      status: reply.status,
      source,
      milliseconds: Math.round((performance.now() - exchange.began) * 10) / 10,
      reason: refusal?.message,
    }
    const logged = (): LoggedRequest => ({
      ...listed,
      rule: at && showPosition(at),
      query: query(),
      headers: masked(contract, headers),
      body: sent(),
      reply: { headers: masked(contract, replyHeaders), body: answered() },
    })
    const key = `${this.#tag}-${listed.number}`
    this.#entries.push({ key, listed, query, logged, at, sources: stated.sources, refusal })
    if (this.#entries.length > MOST_KEPT) this.#entries.shift()
  }

  /** The entries whose number is above `after`, oldest first. */
  since(after: number): readonly Entry[] {
    const newer = Math.max(0, this.count - after)
    return this.#entries.slice(Math.max(0, this.#entries.length - newer))
  }

  clear(): void {
    this.#entries = []
  }
}
