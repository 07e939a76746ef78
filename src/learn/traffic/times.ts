import type { Json } from '../../base/json.js'
import type { Entry } from '../../har/entry.js'

const DATE_TIME = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d(:?\d\d)?)?$/i
const YEAR = 365 * 86_400_000

/** How far a time in a reply may be from its exchange. Many services cut or round their times to seconds. */
const SLACK = 1100

/** Reads the times in replies, and compares them with those of the exchanges. */
export class Times {
  /** How far the service's clock is ahead of the recorder's. */
  readonly skew: number
  readonly #start: number

  constructor(entries: readonly Entry[]) {
    const gaps = entries
      .map(({ reply, ended }) => Date.parse(reply.headers.date ?? '') + 500 - ended)
      .filter(Number.isFinite)
      .sort((a, b) => a - b)
    const median = gaps[gaps.length >> 1] ?? 0
    this.skew = Math.abs(median) > 1500 ? median : 0
    this.#start = entries[0]?.began ?? 0
  }

  /** The time that a value stands for: a date-time, or seconds or milliseconds since 1970 that fall near the traffic. */
  in(value: Json | undefined): number | undefined {
    if (typeof value === 'number') return [value, value * 1000].find((time) => Math.abs(time - this.#start) < YEAR)
    if (typeof value !== 'string' || !DATE_TIME.test(value)) return undefined
    const time = Date.parse(value.replace(' ', 'T') + (/(Z|[+-]\d\d(:?\d\d)?)$/i.test(value.slice(10)) ? '' : 'Z'))
    return Number.isNaN(time) ? undefined : time
  }

  /** Whether a time falls between the start of one exchange and the end of another. */
  isDuring(time: number, first: Entry, last: Entry = first): boolean {
    const slack = this.skew === 0 ? SLACK : 2 * SLACK
    return time - this.skew >= first.began - slack && time - this.skew <= last.ended + slack
  }
}
