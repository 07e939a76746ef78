import { preciseNow, sleep } from '../../base/clock.js'
import { Failure } from '../../base/failure.js'
import { showDuration } from '../../base/quantity.js'
import type { Contract } from '../../model/contract.js'
import type { Endpoint } from '../../model/endpoints.js'
import type { Rate } from '../../model/limits.js'
import { type HttpReply, type HttpRequest, headerOf, isRead } from '../exchange/message.js'
import { replySchema } from '../exchange/schemas.js'
import { type Client, isLoopback } from '../http/client.js'
import { type Credential, present, withHeaders } from '../http/credentials.js'
import { NoReply } from '../http/no-reply.js'
import { Pacer } from '../http/pacer.js'
import type { VerifyOptions } from '../options.js'
import type { Actor } from '../oracle/actor.js'
import type { Span } from '../oracle/ledger.js'
import { Gate } from '../safety/gate.js'
import { Secrets } from '../safety/secrets.js'
import { Skip } from '../skip.js'

const PATIENCE = 10_000
const LONGEST_WAIT = 65_000
const LONGEST_WAIT_FOR_ONE_ENDPOINT = 3000
const MOST_RETRIES = 6
const MOST_SILENCES = 3
const LONGEST_STEP = 500
const OUT_OF_TIME = 'it needs more time than --max-time leaves'

/** A request that is ready to send, with its credentials kept apart. */
export interface Outgoing {
  /** The request without its credentials, so that it can be shown. */
  readonly request: HttpRequest
  readonly credentials: readonly Credential[]
  readonly caller?: Actor
  readonly endpoint?: Endpoint
  readonly prefix?: string
  /** Whether the request asks for a token, which changes no record. */
  readonly isHarmless?: boolean
  /** Whether the request tests a rate. If so, it neither waits for one nor is retried when it is rate limited. */
  readonly isUnpaced?: boolean
}

/** A request that was sent, with its reply and timing. */
export interface Sent extends Outgoing {
  readonly reply: HttpReply
  readonly span: Span
}

/** A request that got no reply, from a service that had been answering. */
export class UnansweredRequest extends Skip {
  constructor(
    message: string,
    readonly outgoing: Outgoing,
  ) {
    super(message)
  }
}

/** Sends requests to the service. Every request passes here, so this is where writes, rates and time are bounded. */
export class Transport {
  readonly pacer = new Pacer()
  readonly secrets = new Secrets()
  readonly gate: Gate
  /** Why requests that the run still had to send were not sent, if any were not. */
  cutShortBecause: string | undefined
  deadline = Number.POSITIVE_INFINITY
  /** Aborts the work before its deadline. */
  #signal: AbortSignal | undefined
  #hasAnswered = false
  #silences = 0

  constructor(
    readonly client: Client,
    private readonly contract: Contract,
    private readonly commonHeaders: Readonly<Record<string, string>>,
    options: VerifyOptions,
  ) {
    this.gate = new Gate(contract, isLoopback(client.base), options)
  }

  get timeLeft(): number {
    return this.#signal?.aborted ? 0 : this.deadline - preciseNow()
  }

  /** Starts a phase of the run. A service that had stopped answering is given another chance. */
  beginPhase(deadline: number, signal?: AbortSignal): void {
    this.deadline = deadline
    this.#signal = signal
    this.#silences = Math.min(this.#silences, MOST_SILENCES - 1)
  }

  requireTime(duration = 0): void {
    if (this.#silences >= MOST_SILENCES) throw this.#cutShort('the service stopped answering')
    if (this.#signal?.aborted) throw this.#cutShort('the run was interrupted')
    if (duration < this.timeLeft) return
    // A wait that could never have fitted, such as that for a timer of a day, leaves the run itself whole.
    throw duration < LONGEST_STEP ? this.#cutShort(OUT_OF_TIME) : new Skip(OUT_OF_TIME)
  }

  #cutShort(reason: string): Skip {
    this.cutShortBecause ??= reason
    return new Skip(reason)
  }

  async wait(duration: number): Promise<void> {
    this.requireTime(duration)
    const end = preciseNow() + duration
    while (preciseNow() < end && this.timeLeft > 0) await sleep(Math.min(200, end - preciseNow()))
    this.requireTime()
  }

  dress({ request, credentials, caller }: Outgoing): HttpRequest {
    const given = withHeaders({ ...request, headers: {} }, { ...this.commonHeaders, ...caller?.headers })
    return credentials.reduce(present, { ...request, headers: { ...given.headers, ...request.headers } })
  }

  async send(outgoing: Outgoing): Promise<Sent> {
    const { endpoint, isHarmless, isUnpaced } = outgoing
    const refusal = isHarmless ? undefined : this.gate.refusalOf(outgoing)
    if (refusal !== undefined) throw new Skip(refusal)
    for (let retries = 0; ; retries++) {
      await this.pace(outgoing)
      const sent = await this.#transmit(outgoing)
      const { reply } = sent
      this.gate.observe(outgoing, reply)
      this.secrets.learn(this.contract, reply, endpoint && replySchema(endpoint, reply.status))
      if (!this.isThrottled(sent) || isUnpaced) return sent
      const wait = retryAfter(reply) ?? 250 * 2 ** retries
      if (retries === MOST_RETRIES || wait > this.#longestWait(endpoint))
        throw new Skip('the service goes on answering "rate limited"')
      await this.wait(wait)
    }
  }

  isThrottled({ reply, endpoint }: Sent): boolean {
    const rules = (endpoint ?? this.contract).errors.rules.filter(({ status }) => status === reply.status)
    const mayBe = rules.some(({ condition }) => condition === 'rate limited')
    return reply.status === 429 || (mayBe && (rules.length === 1 || headerOf(reply, 'retry-after') !== undefined))
  }

  async pace({ endpoint, caller, isUnpaced }: Outgoing): Promise<void> {
    const { rates } = endpoint?.limits ?? this.contract.limits
    this.requireTime()
    for (;;) {
      const wait = isUnpaced ? 0 : Math.max(0, ...rates.map((rate) => this.pacer.wait(rate, caller)))
      if (wait === 0) break
      if (wait > this.#longestWait(endpoint))
        throw new Skip(`the stated rate allows no further request for ${showDuration(Math.ceil(wait / 1000) * 1000)}`)
      await this.wait(wait)
    }
    this.pacer.count(rates, caller)
  }

  /** Whether the endpoint has a rate of its own, of which the caller has used up half. */
  isRationed(endpoint: Endpoint, caller: Actor | undefined): boolean {
    return this.#ownRates(endpoint).some((rate) => this.pacer.wait(rate, caller, Math.ceil(rate.count / 2) + 1) > 0)
  }

  #ownRates({ limits }: Endpoint): Rate[] {
    return limits.rates.filter((rate) => !this.contract.limits.rates.includes(rate))
  }

  /**
   * The longest time to wait for a rate. It is short for an endpoint with a rate of its own, which must not hold up the
   * checks on all the others.
   */
  #longestWait(endpoint: Endpoint | undefined): number {
    return endpoint && this.#ownRates(endpoint).length > 0 ? LONGEST_WAIT_FOR_ONE_ENDPOINT : LONGEST_WAIT
  }

  async #transmit(outgoing: Outgoing, isRepeat = false): Promise<Sent> {
    const patience = PATIENCE + (this.#hasAnswered ? (outgoing.endpoint?.limits.timeOut?.value ?? PATIENCE) : 0)
    const allowed = Math.min(patience, this.deadline - preciseNow() + 1000)
    const sent = preciseNow()
    try {
      const reply = await this.client.send(this.dress(outgoing), allowed, outgoing.prefix)
      this.#hasAnswered = true
      this.#silences = 0
      return { ...outgoing, reply, span: { sent, received: preciseNow() } }
    } catch (error) {
      if (!(error instanceof NoReply)) throw error
      if (!this.#hasAnswered)
        throw new Failure(
          `Cannot reach ${this.client.base.href}: ${error.message}.`,
          'Start the service, and check --base-url: its scheme, host and port.',
        )
      if (error.isTimeOut && allowed < patience) throw this.#cutShort(OUT_OF_TIME)
      // Retry a read once, since a server may close a kept-alive connection just as it is reused.
      if (!error.isTimeOut && !isRepeat && isRead(outgoing.request)) return this.#transmit(outgoing, true)
      this.#silences++
      throw new UnansweredRequest(error.message, outgoing)
    }
  }
}

function retryAfter(reply: HttpReply): number | undefined {
  const text = headerOf(reply, 'retry-after') ?? ''
  const wait = /^\d+$/.test(text) ? Number(text) * 1000 : Date.parse(text) - Date.now()
  return wait > 0 ? wait : undefined
}
