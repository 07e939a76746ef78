import type { IncomingMessage } from 'node:http'
import { messageOf } from '../../base/failure.js'
import { lazy } from '../../base/memo.js'
import { HarWriter } from '../../har/har-writer.js'
import type { Contract } from '../../model/contract.js'
import { essenceOf } from '../../wire/media-type.js'
import { type Header, pairsOf } from '../../wire/raw-headers.js'
import type { Body } from '../body.js'
import { Aliases } from './aliases.js'
import { harEntryOf } from './har-entry.js'
import type { Masking } from './mask-text.js'
import { ReplyCopy } from './reply-copy.js'
import { SecretNames } from './secret-names.js'

export interface RecordOptions {
  readonly file: string
  /** The version of Ninefold, which the file states. */
  readonly version: string
}

/** Where the traffic went. */
export interface Recording {
  readonly file: string
  readonly exchanges: number
  /** How many exchanges could not be written. */
  readonly lost: number
  /** The new name of the file that was there before. */
  readonly earlier?: string
}

/** A request that the service has begun to answer. */
export interface Answered {
  readonly request: IncomingMessage
  readonly body: Body
  /** When the request came, by `performance.now()`. */
  readonly began: number
  /** The service, and the target that it was asked for. */
  readonly service: URL
  readonly target: string
  readonly reply: IncomingMessage
  readonly isStream: boolean
}

const EVENT_END = /\r\n\r\n|\n\n|\r\r/g
const LINE_END = /\n/g

/** Writes each exchange with the service to a HAR file when its reply ends. */
export class Recorder {
  readonly #writer: HarWriter
  readonly #masking: Masking
  /** For each exchange that is not yet written, what writes it at once. */
  readonly #pending = new Set<() => Promise<void>>()
  #lost = 0

  constructor(
    { file, version }: RecordOptions,
    contract: Contract,
    private readonly maxBody: number,
    private readonly onFault: (error: unknown) => void,
  ) {
    this.#writer = new HarWriter(file, version)
    this.#masking = { names: new SecretNames(contract), aliases: new Aliases(this.#writer.earlierAliases) }
  }

  get recording(): Recording {
    const { file, count, earlier } = this.#writer
    return { file, exchanges: count, lost: this.#lost, earlier }
  }

  /** Follows a reply from its start. Call it before any of the body has been read. */
  follow(answered: Answered): void {
    const { reply, isStream } = answered
    const isEvents = essenceOf(reply.headers['content-type'] ?? '') === 'text/event-stream'
    const copy = new ReplyCopy(reply, this.maxBody, isEvents ? EVENT_END : isStream ? LINE_END : undefined)
    const answeredAt = performance.now()
    const finish = lazy(async () => {
      try {
        await this.#write(answered, copy, answeredAt)
      } catch (error) {
        this.#lost++
        this.onFault(new Error(`An exchange could not be recorded in ${this.#writer.file}: ${messageOf(error)}`))
      }
      this.#pending.delete(finish)
    })
    this.#pending.add(finish)
    reply.on('end', finish).on('close', finish)
  }

  /** Writes what has passed of the replies that are still open, and closes the file. */
  readonly close: () => Promise<void> = lazy(async () => {
    await Promise.all([...this.#pending].map((finish) => finish()))
    this.#writer.close()
  })

  async #write(answered: Answered, copy: ReplyCopy, answeredAt: number): Promise<void> {
    const { request, body, began, service, target, reply } = answered
    const now = performance.now()
    const headers = pairsOf(request.rawHeaders).map(
      ([name, value]): Header => [name, /^host$/i.test(name) ? service.host : value],
    )
    const exchange = {
      began: performance.timeOrigin + began,
      wait: rounded(answeredAt - began),
      receive: rounded(now - answeredAt),
      method: request.method ?? 'GET',
      origin: service.origin,
      target,
      status: reply.statusCode ?? 502,
      statusText: reply.statusMessage ?? '',
      request: { httpVersion: request.httpVersion, headers, size: body.size, body: await body.seen() },
      reply: {
        httpVersion: reply.httpVersion,
        headers: pairsOf(reply.rawHeaders),
        size: copy.size,
        body: await copy.seen(),
      },
    }
    this.#writer.add(harEntryOf(exchange, this.#masking), this.#masking.aliases.taken)
  }
}

const rounded = (milliseconds: number): number => Math.round(milliseconds * 1000) / 1000
