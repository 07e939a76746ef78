import { type Json, stringifyJson } from '../../base/json.js'
import type { Position } from '../../base/position.js'
import { type Endpoint, nameOf } from '../../model/endpoints.js'
import type { CheckName } from '../catalogue.js'
import type { HttpReply } from './message.js'

/** One check, as it applies to one thing in the contract. Departures with the same claim have the same cause. */
export interface Claim {
  readonly check: CheckName
  /** What is checked, such as `Order.total` or `GET /orders`. */
  readonly subject: string
  readonly at?: Position
  /** The habit that a departure would be a case of, where only the exchange shows that. */
  readonly habit?: string
}

/** How the service differs from the contract, in words for a report. */
export interface Departure {
  readonly expected: string
  readonly actual: string
}

/** What one exchange showed of a claim: that it holds, or how the service departs from it. */
export interface Verdict extends Claim {
  readonly departure?: Departure
}

/** A reason to refuse a request. Its claim is what an acceptance would break. */
export interface Refusal extends Claim {
  /** A condition, or the code of one of the contract's errors. Absent where the contract leaves it open. */
  readonly error: string | undefined
  readonly why: string
  /** Whether the service may accept the request anyway. If also `discouraged`, it is refusing that breaks the claim. */
  readonly optional?: boolean
  readonly discouraged?: boolean
  /** The statuses that can mean it where part 7 gives it none. Without these, any of its class can. */
  readonly statuses?: readonly number[]
  /** The pointer or parameter name that the error's `fields` should give. */
  readonly path?: string
  /** Whether it is about another record, which an effect writes. */
  readonly isOfOther?: boolean
}

export const claimOn = (check: CheckName, endpoint: Endpoint, prefix = ''): Claim => ({
  check,
  subject: prefix + nameOf(endpoint),
  at: endpoint.at,
})

export const verdictOn = ({ check, subject, at, habit }: Claim, departure?: Departure): Verdict => ({
  check,
  subject,
  at,
  habit,
  departure,
})

export const verdictIf = (claim: Claim, holds: boolean, expected: string, actual: string): Verdict =>
  verdictOn(claim, holds ? undefined : { expected, actual })

const LONGEST_EXCERPT = 200

/** Truncates the service's text and removes its control characters, since it is printed to terminals. */
function excerpt(text: string): string {
  const line = text.slice(0, LONGEST_EXCERPT).replace(/\p{Cc}+ */gu, ' ')
  return text.length > LONGEST_EXCERPT ? `${line}…` : line
}

export const showValue = (value: Json | undefined): string =>
  value === undefined ? 'nothing' : excerpt(stringifyJson(value))

export const showReply = ({ status, body }: HttpReply): string =>
  body.length === 0 ? `${status} with no body` : `${status} ${excerpt(body.toString('utf8', 0, 4 * LONGEST_EXCERPT))}`
