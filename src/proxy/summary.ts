import { remember } from '../base/memo.js'
import type { Contract } from '../model/contract.js'
import { nameOf } from '../model/endpoints.js'
import type { Entry } from './proxied-exchange.js'
import type { Recording } from './record/recorder.js'
import { isError, type Violation } from './violation.js'

/** The violations with one cause. The message is that of the first. */
export interface ViolationSummary extends Violation {
  /** In how many exchanges it was seen. */
  readonly count: number
  readonly endpoints: readonly string[]
}

/** The traffic that one endpoint received. */
export interface Coverage {
  readonly name: string
  readonly requests: number
  /** How often the service gave each status. */
  readonly statuses: Readonly<Record<string, number>>
}

export interface Summary {
  readonly requests: number
  /** How many requests got a 502 or a 504 from the proxy. */
  readonly unanswered: number
  readonly violations: readonly ViolationSummary[]
  readonly unchecked: readonly { readonly reason: string; readonly count: number }[]
  /** Every endpoint of the contract. */
  readonly endpoints: readonly Coverage[]
  readonly recording?: Recording
}

/**
 * The most causes that are counted separately. There is a limit because a subject may be a name that a client made up.
 * Further violations share the subject `others`.
 */
const MOST_CAUSES = 1000

/** Counts requests, violations and coverage for the summary, in memory that does not grow with the traffic. */
export class Tally {
  #requests = 0
  #unanswered = 0
  readonly #findings = new Map<string, { first: Violation; count: number; endpoints: Set<string> }>()
  readonly #unchecked = new Map<string, number>()
  readonly #coverage: Map<string, { name: string; requests: number; statuses: Record<string, number> }>

  constructor({ endpoints }: Contract) {
    this.#coverage = new Map(endpoints.map(nameOf).map((name) => [name, { name, requests: 0, statuses: {} }]))
  }

  count(entry: Entry): void {
    if (!entry.isLate) this.#countRequest(entry)
    for (const reason of entry.unchecked)
      if (this.#unchecked.has(reason) || this.#unchecked.size < MOST_CAUSES)
        this.#unchecked.set(reason, (this.#unchecked.get(reason) ?? 0) + 1)
    const findings = entry.violations.map((violation) => {
      const isCounted = this.#findings.has(keyOf(violation)) || this.#findings.size < MOST_CAUSES
      const first = isCounted ? violation : { ...violation, subject: 'others' }
      return remember(this.#findings, keyOf(first), () => ({ first, count: 0, endpoints: new Set<string>() }))
    })
    for (const finding of new Set(findings)) {
      finding.count++
      if (entry.endpoint !== undefined) finding.endpoints.add(entry.endpoint)
    }
  }

  #countRequest({ outcome, endpoint = '', served }: Entry): void {
    this.#requests++
    if (outcome === 'unanswered') this.#unanswered++
    const coverage = this.#coverage.get(endpoint)
    if (!coverage) return
    coverage.requests++
    if (served !== undefined) coverage.statuses[served] = (coverage.statuses[served] ?? 0) + 1
  }

  summary(): Summary {
    const findings = [...this.#findings.values()].map(({ first, count, endpoints }) => ({
      ...first,
      count,
      endpoints: [...endpoints],
    }))
    return {
      requests: this.#requests,
      unanswered: this.#unanswered,
      violations: findings.sort(
        (a, b) => Number(isError(b)) - Number(isError(a)) || b.by.localeCompare(a.by) || b.count - a.count,
      ),
      unchecked: [...this.#unchecked].map(([reason, count]) => ({ reason, count })),
      endpoints: [...this.#coverage.values()],
    }
  }
}

const keyOf = ({ by, severity, name, subject }: Violation): string => `${by} ${severity} ${name} ${subject}`
