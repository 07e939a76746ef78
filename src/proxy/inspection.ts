import type { IncomingHttpHeaders, IncomingMessage } from 'node:http'
import { messageOf } from '../base/failure.js'
import type { Json } from '../base/json.js'
import { counted } from '../base/quantity.js'
import type { Contract } from '../model/contract.js'
import { type Endpoint, nameOf } from '../model/endpoints.js'
import { OWN_PREFIX } from '../server/operations/own-paths.js'
import { ErrorReply } from '../verify/exchange/judge-error.js'
import { judgeReply } from '../verify/exchange/judge-reply.js'
import { type HttpReply, isSuccess, jsonOf, splitTarget } from '../verify/exchange/message.js'
import { type Reading, readRequest } from '../verify/exchange/read-request.js'
import { type Refusal, showReply, showValue, type Verdict } from '../verify/exchange/verdict.js'
import type { Seen } from '../wire/content-coding.js'
import { parseQuery } from '../wire/query.js'
import type { Destination } from './destination.js'
import { faultsOf, isOfAccess, withoutValidation, withUnseenBody, withUnseenCauses } from './refusals.js'
import { maskFor, withoutBulk } from './secrets.js'
import { ofClient, ofService, type Violation } from './violation.js'

const MOST_VIOLATIONS = 100
const NO_BYTES = Buffer.alloc(0)

/** Runs the checks of `verify` that need no history on one exchange, and collects the violations. */
export class Inspection {
  /** What was passed on without a check, and why. */
  readonly unchecked: Set<string> = new Set()
  /** The client's faults for which the request must be refused. */
  due: readonly Refusal[] = []
  readonly #violations = new Map<string, Violation>()
  #reading: Reading | undefined

  constructor(
    private readonly contract: Contract,
    private readonly request: IncomingMessage,
    private readonly destination: Destination,
  ) {}

  get violations(): Violation[] {
    return [...this.#violations.values()]
  }

  get endpoint(): Endpoint | undefined {
    const { match } = this.destination
    return (
      this.#reading?.endpoint ??
      (match.kind === 'found' && match.value.kind === 'endpoint' ? match.value.endpoint : undefined)
    )
  }

  /**
   * Checks the request, and records the client's violations. `size` is how many bytes of the body have arrived. Without
   * `validates`, only its route and its credential are checked.
   */
  checkRequest(body: Seen, size: number, validates: boolean): Promise<void> {
    return this.attempt(async () => {
      const { method = 'GET', headers } = this.request
      const exemption = this.#exemption()
      if (exemption !== undefined) return void this.unchecked.add(exemption)
      const isSeen = Buffer.isBuffer(body)
      if (!isSeen) this.unchecked.add(`the request’s body ${body.unseen}`)
      const target = this.destination.below
      const read = await readRequest(this.contract, { method, target, headers, body: isSeen ? body : NO_BYTES })
      const reading = isSeen ? read : withUnseenBody(read, Math.max(size, Number(headers['content-length'] ?? 0)))
      this.#reading = validates ? reading : withoutValidation(reading)
      const faults = faultsOf(reading).filter(
        (fault) => (isSeen || !fault.optional) && (validates || isOfAccess(fault)),
      )
      this.due = faults.filter(({ optional }) => !optional)
      if (faults.length === 0) return
      const mask = this.#mask([])
      for (const fault of faults.slice(0, MOST_VIOLATIONS)) {
        const place = reading.endpoint?.declared?.parameters.find(({ name }) => name === fault.path)?.in ?? 'query'
        const subject = fault.subject === fault.error && reading.endpoint ? nameOf(reading.endpoint) : fault.subject
        this.#add(fault.why, ofClient({ ...fault, subject, why: mask(fault.why) }, place))
      }
    })
  }

  /** Checks the reply. Without a body, only the status and the headers are checked, as for HEAD. */
  checkReply(status: number, headers: IncomingHttpHeaders, body: Buffer | undefined): Promise<void> {
    return this.attempt(async () => {
      const { contract } = this
      if (!this.#reading) return
      if (status === 501 && 'ninefold-open' in headers)
        return void this.unchecked.add('the contract leaves the endpoint open')
      if (status === 206 && this.request.headers.range) return void this.unchecked.add('the reply is a range of bytes')
      const reply = { status, headers, body: body ?? NO_BYTES }
      const request = body ? this.#reading.request : { ...this.#reading.request, method: 'HEAD' }
      const reading = withUnseenCauses(contract, { ...this.#reading, request }, reply)
      const { verdicts } = await judgeReply(contract, reading, reply)
      // The client reads a success that should have been a refusal, so check it as a success too.
      const isWronglyAccepted = isSuccess(reply) && reading.refusals.some(({ optional }) => !optional)
      const more = isWronglyAccepted ? (await judgeReply(contract, { ...reading, refusals: [] }, reply)).verdicts : []
      this.record([...verdicts, ...more], reply)
    })
  }

  /** Notes the departures among `verdicts`, which are about `reply`. */
  record(verdicts: readonly Verdict[], reply: HttpReply): void {
    if (!verdicts.some(({ departure }) => departure)) return
    const mask = this.#mask([reply.headers, jsonOf(reply) ?? null])
    const error = new ErrorReply(this.contract, this.endpoint?.errors ?? this.contract.errors, reply)
    const code = reply.status >= 400 ? error.member('code') : undefined
    const brief = code === undefined ? String(reply.status) : `${reply.status} ${withoutBulk(showValue(code))}`
    for (const verdict of verdicts) {
      // Report only the first, since each item of a list, or event of a stream, may repeat the same fault.
      const key = `${verdict.check} ${verdict.subject}`
      if (!verdict.departure || this.#violations.has(key)) continue
      const { expected, actual } = verdict.departure
      const size = verdict.check === 'wrong_media_type' ? ` with ${counted(reply.body.length, 'byte')}` : ''
      const shown = withoutBulk(actual.replace(showReply(reply), () => brief + size))
      this.#add(key, ofService(verdict, { expected: mask(expected), actual: mask(shown) }))
    }
  }

  /** Runs a check. If it throws, that is noted in `unchecked`, since a broken check must not stop the traffic. */
  async attempt(check: () => Promise<void>): Promise<void> {
    try {
      await check()
    } catch (error) {
      this.unchecked.add(`a check could not be made: ${messageOf(error)}`)
    }
  }

  #add(key: string, violation: Violation): void {
    if (this.#violations.size < MOST_VIOLATIONS && !this.#violations.has(key)) this.#violations.set(key, violation)
  }

  /** Why the request is exempt from the checks, or undefined if the contract covers it. */
  #exemption(): string | undefined {
    const { method, headers } = this.request
    const { match, path } = this.destination
    if (method === 'OPTIONS' && headers['access-control-request-method']) return 'it is a CORS preflight'
    if (match.kind === 'found') return match.value.kind === 'token' ? 'it is a request for a token' : undefined
    if (path.startsWith(`${OWN_PREFIX}/`)) return 'it is for one of Ninefold’s own paths'
    return this.contract.endpoints.length === 0 ? 'the contract states no endpoints' : undefined
  }

  #mask(ofReply: readonly Json[]): (text: string) => string {
    const query = Object.fromEntries(parseQuery(splitTarget(this.destination.below).query))
    return maskFor(this.contract, [this.request.headers, query, this.#reading?.input ?? null, ...ofReply])
  }
}
