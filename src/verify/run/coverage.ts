import { responseFor } from '../../model/declared.js'
import { type Endpoint, nameOf } from '../../model/endpoints.js'
import { ifStated } from '../../model/open.js'
import { type HttpReply, isSuccess } from '../exchange/message.js'
import { isRefusalInBody } from '../explore/records-shown.js'
import type { Call } from './call.js'

const MOST_REFUSALS = 10

/** Counts the requests to each endpoint, and knows which endpoints have given a success. */
export class Coverage {
  readonly #requests = new Map<string, number>()
  readonly #reached = new Set<string>()
  readonly #shown = new Set<string>()
  readonly #obstacles = new Map<string, string>()
  #refusalsInARow = 0
  /** The statuses of all replies, and of those to a caller's own credential where one is needed. */
  readonly statuses = new Set<number>()
  readonly statusesOfCallers = new Set<number>()

  /** Whether a reply is a success of its endpoint: a 2xx, or the redirect of one that declares nothing else. */
  counts({ declared }: Endpoint, reply: HttpReply): boolean {
    const isRedirect = reply.status < 400 && declared && responseFor(declared, reply.status)?.status.startsWith('3')
    if (declared && isRefusalInBody(reply)) return false
    return (
      isSuccess(reply) || (isRedirect === true && !declared?.responses.some(({ status }) => status.startsWith('2')))
    )
  }

  note({ endpoint, caller, forged }: Call, reply: HttpReply): void {
    const name = nameOf(endpoint)
    this.#requests.set(name, this.requestsTo(name) + 1)
    if (this.counts(endpoint, reply)) this.#reached.add(name)
    this.statuses.add(reply.status)
    if (!caller || forged || ifStated(endpoint.access)?.anyone) return
    this.statusesOfCallers.add(reply.status)
    if (reply.status !== 401) this.#refusalsInARow = 0
    else if (this.#reached.size > 0 && this.statusesOfCallers.size > 1) this.#refusalsInARow++
  }

  /** Whether the service admitted the callers at first, and then refused them to the end. */
  get hasLostCredential(): boolean {
    return this.#refusalsInARow >= MOST_REFUSALS
  }

  noteShown(resource: string): void {
    this.#shown.add(resource)
  }

  /** Whether any reply has shown a record of the resource. */
  hasShown(resource: string): boolean {
    return this.#shown.has(resource)
  }

  /** Notes why an endpoint gave no success. */
  noteObstacle(name: string, obstacle: string): void {
    this.#obstacles.set(name, obstacle)
  }

  requestsTo(name: string): number {
    return this.#requests.get(name) ?? 0
  }

  hasReached(name: string): boolean {
    return this.#reached.has(name)
  }

  obstacleAt(name: string): string | undefined {
    return this.#obstacles.get(name)
  }
}
