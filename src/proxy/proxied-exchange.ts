import type { IncomingMessage } from 'node:http'
import { nameOf } from '../model/endpoints.js'
import type { Inspection } from './inspection.js'
import type { Violation } from './violation.js'

/** How a request was answered. */
export interface Answer {
  readonly outcome: 'passed' | 'refused' | 'replaced' | 'mocked' | 'preflight' | 'unanswered' | 'abandoned'
  /** The status that the client got. It is 499, as in nginx, if the client disconnected first. */
  readonly status: number
  /** The status that the service gave, if it was asked and answered. */
  readonly served?: number
  /** Why the proxy answered in the service's place. */
  readonly reason?: string
}

/** The report of one exchange. It holds no query, header or body, since any of them may hold a secret. */
export interface Entry extends Answer {
  /** Whether this follows up a reply that was reported when it began. If so, it has only what was found since. */
  readonly isLate: boolean
  readonly id: string
  readonly method: string
  readonly path: string
  readonly endpoint: string | undefined
  readonly milliseconds: number
  readonly violations: readonly Violation[]
  readonly unchecked: readonly string[]
}

export type Report = (entry: Entry) => void

let passages = 0

/** Reports an exchange when its reply begins, and again for whatever a stream shows later. */
export class ProxiedExchange {
  readonly #id = String(++passages)
  readonly #began = performance.now()
  #answer: Answer | undefined
  #reported = { violations: 0, unchecked: 0 }

  constructor(
    private readonly request: IncomingMessage,
    private readonly path: string,
    private readonly inspection: Inspection,
    private readonly report: Report,
  ) {}

  begin(answer: Answer): void {
    this.#answer = answer
    this.report(this.#news(answer, false))
  }

  update(): void {
    const entry = this.#answer && this.#news(this.#answer, true)
    if (entry && entry.violations.length + entry.unchecked.length > 0) this.report(entry)
  }

  #news(answer: Answer, isLate: boolean): Entry {
    const { violations, unchecked, endpoint } = this.inspection
    const before = this.#reported
    this.#reported = { violations: violations.length, unchecked: unchecked.size }
    return {
      ...answer,
      isLate,
      id: this.#id,
      method: this.request.method ?? 'GET',
      path: this.path,
      endpoint: endpoint && nameOf(endpoint),
      milliseconds: performance.now() - this.#began,
      violations: violations.slice(before.violations),
      unchecked: [...unchecked].slice(before.unchecked),
    }
  }
}
