import type { Position } from '../base/position.js'
import { counted } from '../base/quantity.js'
import type { PartName, PartState } from '../model/parts.js'

export const OUTCOMES = ['failed', 'warned', 'accepted', 'passed', 'skipped', 'open'] as const

export type Outcome = (typeof OUTCOMES)[number]

/** The result of one check on one thing in the contract. */
export interface CheckResult {
  readonly part: PartName
  /** Its name in `docs/reference/checks.md`, or `open`. */
  readonly name: string
  /** What was checked, such as `Order.total` or `GET /orders`. */
  readonly subject: string
  readonly outcome: Outcome
  readonly message: string
  /** The cell that states the rule. */
  readonly at?: Pick<Position, 'file' | 'line' | 'column'>
  readonly expected?: string
  readonly actual?: string
  /** The endpoints at which the rule was seen to hold or, for a finding, to break. */
  readonly endpoints: readonly string[]
  /** Shell commands that reproduce a finding. They read secrets from the environment. */
  readonly reproduce: readonly string[]
  /** The habit that a finding may be a case of, such as `parameters that break their rules`. */
  readonly habit?: string
  /** If the finding is a habit, its cases. Its other members are those of the first. */
  readonly cases?: readonly CheckResult[]
}

/** A record that verify made and could not remove. */
export interface Leftover {
  /** Its address, or else its id. */
  readonly record: string
  readonly madeBy: string
  readonly reason: string
}

export interface EndpointResult {
  readonly name: string
  readonly requests: number
  /** Whether it gave a success, and why not. */
  readonly reached: boolean
  readonly obstacle?: string
}

export interface Report {
  readonly title: string
  readonly baseUrl: string
  readonly seed: number
  readonly requests: number
  readonly milliseconds: number
  /** How many operations gave a success, of how many that were asked for. */
  readonly reached: number
  readonly operations: number
  /** Why the run ended before its checks did. */
  readonly cutShort?: string
  /** Why the run shows too little to count as a pass, even with no finding. */
  readonly inconclusive?: string
  /** How many of the records that verify made are still there, and which. */
  readonly leftBehind: number
  readonly left: readonly Leftover[]
  /** The accepted findings that were not made. */
  readonly unmatched: readonly string[]
  readonly parts: readonly { readonly number: number; readonly name: PartName; readonly state: PartState }[]
  readonly endpoints: readonly EndpointResult[]
  readonly checks: readonly CheckResult[]
}

export type VerifyEvent =
  | {
      readonly kind: 'progress'
      readonly done: number
      readonly total: number
      readonly requests: number
      readonly doing: string
    }
  | { readonly kind: 'finding'; readonly check: CheckResult }

export const countOf = (checks: readonly CheckResult[], outcome: Outcome): number =>
  checks.filter((check) => check.outcome === outcome).length

export const isFinding = ({ outcome }: CheckResult): boolean => outcome === 'failed' || outcome === 'warned'

/** How a report names a result. A file of accepted findings takes the same words. */
export const titleOf = ({ name, subject, cases }: CheckResult): string =>
  `${name}: ${subject}${cases ? ` (${cases.length} cases)` : ''}`

/** The sentences with which every report starts. The last gives the reach. */
export const headlineOf = ({ cutShort, inconclusive, reached, operations }: Report): string[] => [
  ...(cutShort === undefined ? [] : [`This run was cut short, so some checks were skipped: ${cutShort}.`]),
  ...(inconclusive === undefined ? [] : [inconclusive]),
  `Verify reached ${reached} of ${counted(operations, 'operation')}.`,
]
