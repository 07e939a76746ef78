import { type ClientRequest, type IncomingMessage, type ServerResponse, STATUS_CODES } from 'node:http'
import type { Contract } from '../model/contract.js'
import type { Endpoint } from '../model/endpoints.js'
import type { Reply } from '../server/exchange.js'
import type { Origins } from '../server/operations/cors.js'
import { problem } from '../server/request/refuse.js'
import { splitTarget } from '../verify/exchange/message.js'
import { essenceOf, isJsonType } from '../wire/media-type.js'
import type { RawParameters } from '../wire/parameters.js'
import { type Header, pairsOf } from '../wire/raw-headers.js'
import { Body } from './body.js'
import { Cors } from './cors.js'
import { type Destination, destinationOf } from './destination.js'
import { eventJudgeFor, watchEvents } from './events.js'
import { endToEnd, headOf, statusLine, without } from './headers.js'
import { Inspection } from './inspection.js'
import { type Answer, ProxiedExchange, type Report } from './proxied-exchange.js'
import type { Recorder } from './record/recorder.js'
import { brokenReply, statedError } from './stated-error.js'
import type { Upstream } from './upstream.js'
import { isError, VIOLATIONS_HEADER, violationsHeader } from './violation.js'

/** A request that the service answered with 501. */
export interface Unimplemented extends RawParameters {
  readonly endpoint: Endpoint
  readonly body: Buffer | undefined
}

/** The configuration and the upstream that all exchanges of a proxy share. */
export interface Setting {
  readonly contract: Contract
  readonly upstream: Upstream
  /** The largest body that is checked. */
  readonly maxBody: number
  /** With `--errors`, the contract whose part 7 words the refusals. */
  readonly refusing: Contract | undefined
  /** That same contract, for a breaking request that the service does not implement. */
  readonly wording: () => Promise<Contract>
  readonly validatesRequests: boolean
  readonly cors: Origins | undefined
  /** Makes the reply that stands in for a 501. If there is none, the 501 is passed on. */
  readonly sampleFor: ((request: Unimplemented) => Promise<Reply | undefined>) | undefined
  readonly report: Report
  /** With `--record`, what writes the traffic down. */
  recorder?: Recorder
}

const STREAM_TYPE = /^text\/event-stream$|[/+-](?:ndjson|jsonl|jsonlines|json-seq|mixed-replace)$/

/** How long a reply of unknown length is held back, so that its violations can go in its header or replace it. */
const HOLD = { toReport: 250, toReplace: 10_000 }

/** The ceiling for a reply body that is not JSON. It is small, since the checks read only whether there is one. */
const GLIMPSE = 64 * 1024

const ABANDONED: Answer = { outcome: 'abandoned', status: 499, reason: 'The client left before the reply.' }

export const LEADS_OUT = 'The path has a ".." segment, which could lead out of the upstream’s prefix.'

/** Forwards one request to the upstream and its reply to the client, and has both checked. */
export class Relay {
  /** Whether the reply is being streamed to the client with no `Content-Length`, and so may never end. */
  isOpenEnded = false
  readonly #destination: Destination
  readonly #inspection: Inspection
  readonly #proxied: ProxiedExchange
  readonly #body: Body
  readonly #cors: Cors
  readonly #began = performance.now()
  #failure: unknown

  constructor(
    private readonly setting: Setting,
    private readonly request: IncomingMessage,
    readonly response: ServerResponse,
  ) {
    const { contract, upstream, maxBody, report } = setting
    this.#destination = destinationOf(contract, upstream.prefix, request.method ?? 'GET', request.url ?? '/')
    this.#inspection = new Inspection(contract, request, this.#destination)
    this.#proxied = new ProxiedExchange(request, this.#destination.path, this.#inspection, report)
    this.#body = new Body(request, maxBody)
    this.#cors = new Cors(request, setting.cors)
  }

  async run(): Promise<void> {
    const { refusing, upstream } = this.setting
    const { target } = this.#destination
    if (target === undefined) return this.#answer(problem(400, LEADS_OUT), 'refused', LEADS_OUT)
    const { preflight, overrules } = this.#cors
    if (preflight && overrules) return this.#answerPreflight(preflight)
    if (refusing) {
      if (this.request.headers.expect) this.response.writeContinue()
      await this.#body.settled
      if (this.#body.state === 'cut short') return this.#proxied.begin(ABANDONED)
      await this.#checkRequest()
      if (this.#inspection.due.length > 0) return this.#refuse(refusing)
    }
    try {
      const outgoing = this.#send(target)
      const reply = await replyTo(outgoing)
      if (preflight && !('access-control-allow-origin' in reply.headers)) {
        outgoing.destroy()
        return this.#answerPreflight(preflight)
      }
      if (!refusing) await this.#checkRequest()
      const sample = reply.statusCode === 501 ? await this.#sample() : undefined
      if (sample) {
        outgoing.destroy()
        this.#inspection.unchecked.add('the service does not implement it, so the reply is a sample')
        return this.#answer(sample, 'mocked', 'In place of the service’s 501.', 501)
      }
      await this.#passBack(reply, outgoing, target)
    } catch (error) {
      if (!refusing) await this.#checkRequest()
      if (this.response.destroyed) return this.#proxied.begin(ABANDONED)
      const { status, reason } = upstream.failure(this.#failure ?? error)
      this.#answer(problem(status, reason), 'unanswered', reason)
    }
  }

  async #checkRequest(): Promise<void> {
    await this.#inspection.checkRequest(await this.#body.seen(), this.#body.size, this.setting.validatesRequests)
  }

  #answerPreflight(reply: Reply): void {
    this.#inspection.unchecked.add('it is a CORS preflight')
    this.#answer(reply, 'preflight', 'Answered by the proxy.')
  }

  /** What a mock would answer: the error for a breaking request, or else a sample. */
  async #sample(): Promise<Reply | undefined> {
    const { sampleFor, wording } = this.setting
    const { match, below } = this.#destination
    const { endpoint, due } = this.#inspection
    if (!sampleFor || !endpoint || match.kind !== 'found') return undefined
    const seen = await this.#body.seen()
    const body = Buffer.isBuffer(seen) && seen.length > 0 ? seen : undefined
    const { query } = splitTarget(below)
    const sample = await sampleFor({ endpoint, path: match.params, query, headers: this.request.headers, body })
    return sample && due.length > 0 ? statedError(await wording(), endpoint, due) : sample
  }

  async #refuse(contract: Contract): Promise<void> {
    const { match } = this.#destination
    const reply = await statedError(contract, this.#inspection.endpoint, this.#inspection.due)
    if (match.kind === 'wrong method') reply.headers.Allow = match.allowed.join(', ')
    this.#answer(reply, 'refused', 'Refused by the proxy.')
  }

  #send(target: string): ClientRequest {
    const { request, response } = this
    const outgoing = this.setting.upstream.open(request, target)
    outgoing.on('error', (error) => {
      this.#failure ??= error
    })
    outgoing.on('close', () => this.#body.discard())
    outgoing.on('information', (interim) => {
      if (request.httpVersion === '1.0') return
      if (interim.statusCode !== 100) response.socket?.write(headOf(statusLine(interim), pairsOf(interim.rawHeaders)))
      else if (!this.setting.refusing) response.writeContinue()
    })
    request.on('close', () => request.complete || outgoing.destroy())
    response.on('close', () => response.writableFinished || outgoing.destroy())
    this.#body.sendTo(outgoing)
    return outgoing
  }

  async #passBack(reply: IncomingMessage, outgoing: ClientRequest, target: string): Promise<void> {
    const { contract, maxBody, refusing, recorder, upstream } = this.setting
    const inspection = this.#inspection
    const { statusCode: status = 502, headers } = reply
    const type = essenceOf(headers['content-type'] ?? '')
    const [isJson, isStream] = [isJsonType(type), STREAM_TYPE.test(type)]
    if (reply.destroyed) throw reply.errored
    recorder?.follow({
      request: this.request,
      body: this.#body,
      began: this.#began,
      service: upstream.url,
      target,
      reply,
      isStream,
    })
    const body = new Body(reply, isJson ? maxBody : GLIMPSE)
    const judge = type === 'text/event-stream' ? eventJudgeFor(contract, this.#destination, reply) : undefined
    const watched = judge && watchEvents(reply, judge, inspection, maxBody, () => this.#proxied.update())
    if (isStream && !judge) inspection.unchecked.add('the items of a stream')

    if (isJson && 'content-length' in headers) await body.settled
    else if (!isStream) await within(isJson && refusing ? HOLD.toReplace : HOLD.toReport, body.settled)
    const isLate = isJson && body.state === 'coming'
    if (isLate) await inspection.checkReply(status, headers, undefined)
    else await this.#checkReply(reply, body, isJson)
    if (body.state === 'cut short' || reply.errored) throw reply.errored

    const broken = inspection.violations.filter((violation) => violation.by === 'service' && isError(violation))
    if (refusing && broken.length > 0) {
      if (!reply.readableEnded) outgoing.destroy()
      return this.#answer(brokenReply(broken), 'replaced', `In place of the service’s ${status}.`, status)
    }
    this.#begin(reply)
    body.sendTo(this.response)
    if (!reply.readableEnded) {
      // Once the reply has begun, it is for the client to decide how long to wait.
      outgoing.setTimeout(0)
      this.isOpenEnded = !('content-length' in headers)
      reply.on('close', () => reply.complete || this.response.destroy())
    }
    this.#proxied.begin({ outcome: 'passed', status, served: status })
    if (isLate) await body.settled.then(() => this.#checkReply(reply, body, true))
    await watched
    this.#proxied.update()
  }

  async #checkReply({ statusCode = 502, headers }: IncomingMessage, body: Body, isJson: boolean): Promise<void> {
    if (body.state === 'cut short' && !this.response.headersSent) return
    const seen = await body.seen()
    if (Buffer.isBuffer(seen)) return this.#inspection.checkReply(statusCode, headers, seen)
    if (isJson) this.#inspection.unchecked.add(`the reply’s body ${seen.unseen}`)
    return this.#inspection.checkReply(statusCode, headers, isJson ? undefined : body.held)
  }

  #begin(reply: IncomingMessage): void {
    const added = violationsHeader(this.#inspection.violations)
    const dropped = [
      ...(added.length > 0 ? [VIOLATIONS_HEADER] : []),
      ...(this.request.httpVersion === '1.0' ? ['transfer-encoding', 'trailer'] : []),
    ]
    this.response.sendDate = false
    this.response.writeHead(
      reply.statusCode ?? 502,
      reply.statusMessage,
      this.#cors.addTo([...without(endToEnd(reply), dropped), ...added]).flat(),
    )
  }

  /** Answers in the upstream's place. `served` is the status that the upstream gave, if it gave one. */
  #answer({ status, headers, body = '' }: Reply, outcome: Answer['outcome'], reason: string, served?: number): void {
    this.#body.discard()
    const own = Object.entries(headers).flatMap(([name, value]) =>
      value.split('\n').map((line): Header => [name, line]),
    )
    const length: Header[] =
      status === 204 || status === 304 ? [] : [['Content-Length', String(Buffer.byteLength(body))]]
    const all = this.#cors.addTo([...own, ...violationsHeader(this.#inspection.violations), ...length])
    this.response.writeHead(status, STATUS_CODES[status], all.flat()).end(body)
    this.#proxied.begin({ outcome, status, served, reason })
  }
}

/**
 * Waits for the upstream's reply. It rejects on `close`, since Node closes the connection with no error if the upstream
 * switches protocols unasked.
 */
const replyTo = (outgoing: ClientRequest): Promise<IncomingMessage> =>
  new Promise((resolve, reject) => outgoing.on('response', resolve).on('close', () => reject('it left HTTP')))

function within(milliseconds: number, promise: Promise<void>): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, milliseconds)
    void promise.then(() => resolve(clearTimeout(timer)))
  })
}
