import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { isObject, type Json } from '../base/json.js'
import { suggest } from '../base/nearest.js'
import { parseDuration } from '../base/quantity.js'
import { invalid, Refusal } from '../engine/refusal.js'
import type { TokenScheme } from '../model/authentication.js'
import type { Contract } from '../model/contract.js'
import { type Endpoint, nameOf, showDoes } from '../model/endpoints.js'
import { isOpen } from '../model/open.js'
import type { Schema } from '../model/schema.js'
import { validate } from '../schema/validate.js'
import { DROPPED, type Exchange, type Reply } from '../server/exchange.js'
import { problem, refuse } from '../server/request/refuse.js'
import { type Route, tokenSchemesOf } from '../server/routes.js'
import type { Service } from '../server/service.js'
import type { ShownFault } from './console/protocol.js'
import { refusalWithStatus } from './sample-responders.js'

/** A failure to inject, as `POST /_ninefold/faults` takes it. */
export interface Fault {
  /**
   * The endpoint, as `POST /orders`, `create Order` or an operation's id. Without it, every endpoint is affected, and so
   * are the stream and the token path.
   */
  readonly endpoint?: string
  /** Answers with this status, and changes nothing. */
  readonly status?: number
  /** Waits this long first, such as `2s`. */
  readonly delay?: string
  /** Closes the connection with no reply, and changes nothing. */
  readonly drop?: boolean
  /** How many requests the fault affects. Without it, all until a reset. */
  readonly times?: number
}

const FAULT: Schema = {
  type: 'object',
  additionalProperties: false,
  properties: new Map<string, Schema>([
    ['endpoint', { type: 'string' }],
    ['status', { type: 'integer', minimum: 200, maximum: 599 }],
    ['delay', { type: 'string' }],
    ['drop', { type: 'boolean' }],
    ['times', { type: 'integer', minimum: 1 }],
  ]),
}

const LONGEST_DELAY = 3_600_000

const namesOf = (endpoint: Endpoint): string[] => [
  nameOf(endpoint),
  ...(isOpen(endpoint.does) ? [] : [showDoes(endpoint.does)]),
  ...(endpoint.declared?.operationId === undefined ? [] : [endpoint.declared.operationId]),
]

const streamNames = ({ events: { stream } }: Contract): string[] =>
  stream ? [nameOf({ method: 'GET', path: stream.path })] : []

const tokenName = ({ tokenPath }: TokenScheme): string => nameOf({ method: 'POST', path: tokenPath })

/** The names by which a fault may mean a route. */
function namesOfRoute(contract: Contract, route: Route): string[] {
  if (route.kind === 'endpoint') return namesOf(route.endpoint)
  return route.kind === 'token' ? [tokenName(route.scheme)] : streamNames(contract)
}

/** A fault that has been injected. */
interface Injected {
  readonly id: string
  fault: Fault
  /** The usual name of the one route that it is for. */
  readonly route: string | undefined
  /** Ends the delays that it has begun. */
  readonly ending: AbortController
}

/** Holds the injected faults, and applies them to the requests that they match. */
export class Faults {
  #injected: Injected[] = []
  #clearing = new AbortController()

  /** The faults that wait, in the order in which they were injected. */
  get waiting(): Fault[] {
    return this.#injected.map(({ fault }) => fault)
  }

  get isEmpty(): boolean {
    return this.#injected.length === 0
  }

  get shown(): ShownFault[] {
    return this.#inTurn.map(({ id, fault, route }, index, all) => ({
      ...fault,
      id,
      isCovered: all
        .slice(0, index)
        .some((other) => other.fault.times === undefined && (other.route === undefined || other.route === route)),
    }))
  }

  /**
   * The order in which a request tries the faults: those with a count, oldest first, and then the others, newest first.
   * One with no count never runs out, so it would otherwise hide every later one.
   */
  get #inTurn(): Injected[] {
    const counted = this.#injected.filter(({ fault }) => fault.times !== undefined)
    return [...counted, ...this.#injected.filter((each) => !counted.includes(each)).reverse()]
  }

  add(contract: Contract, given: Json): void {
    const violations = [...validate(FAULT, given)]
    if (violations.length > 0 || !isObject(given)) throw invalid(violations)
    const fault = given as Fault
    const routes = [
      ...contract.endpoints.map(namesOf),
      streamNames(contract),
      ...tokenSchemesOf(contract).map((scheme) => [tokenName(scheme)]),
    ]
    const meant = routes.filter((names) => names.some((name) => name === fault.endpoint))
    if (fault.endpoint !== undefined && meant.length === 0) {
      violations.push({
        path: '/endpoint',
        message: `is not an endpoint of this contract. ${suggest(fault.endpoint, routes.flat())}`,
      })
    }
    if (fault.delay !== undefined && !((parseDuration(fault.delay) ?? Number.NaN) <= LONGEST_DELAY)) {
      violations.push({ path: '/delay', message: 'must be a duration of at most an hour, such as 2s' })
    }
    if (fault.status === undefined && fault.delay === undefined && !fault.drop)
      violations.push({ path: '', message: 'must have a status, a delay or drop' })
    if (violations.length > 0) throw invalid(violations)
    const route = meant.length === 1 ? meant[0]?.[0] : fault.endpoint
    this.#injected.push({ id: randomUUID(), fault, route, ending: new AbortController() })
  }

  /** Removes one fault, and ends its delays. */
  remove(id: string): void {
    this.#injected.find((each) => each.id === id)?.ending.abort()
    this.#injected = this.#injected.filter((each) => each.id !== id)
  }

  /** Removes all faults, and ends the delays that are under way. */
  clear(): void {
    this.#injected = []
    this.#clearing.abort()
    this.#clearing = new AbortController()
  }

  /** Applies the first fault that matches a request. Returns a reply if the fault answers in the service's place. */
  async meet(service: Service, exchange: Exchange): Promise<Reply | undefined> {
    const { contract } = service.engine
    const match = service.routes.match(exchange.method, exchange.path, exchange.search)
    if (match.kind !== 'found') return undefined
    const names = namesOfRoute(contract, match.value)
    const met = this.#inTurn.find(({ fault }) => fault.endpoint === undefined || names.includes(fault.endpoint))
    if (!met) return undefined
    const { status, delay, drop, times } = met.fault
    if (times === 1) this.#injected = this.#injected.filter((each) => each !== met)
    else if (times !== undefined) met.fault = { ...met.fault, times: times - 1 }
    if (delay !== undefined) {
      const signal = AbortSignal.any([met.ending.signal, this.#clearing.signal])
      await sleep(parseDuration(delay), undefined, { signal }).catch(() => undefined)
    }
    if (match.value.kind === 'endpoint') exchange.endpoint = match.value.endpoint
    if (drop) {
      exchange.refusal = new Refusal('internal', 'An injected fault dropped the connection.', { isInjected: true })
      return { status: DROPPED, headers: {} }
    }
    if (status === undefined) return undefined
    const message = 'This is an injected fault.'
    const refusal = refusalWithStatus(exchange.endpoint ?? contract, status, message)
    if (refusal) return refuse(service, exchange, refusal)
    exchange.refusal = new Refusal('internal', message, { isInjected: true })
    return problem(status, message)
  }
}
