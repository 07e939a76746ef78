import { messageOf } from '../base/failure.js'
import type { Position } from '../base/position.js'
import { type Condition, isCondition } from '../model/errors.js'
import type { PartName } from '../model/parts.js'
import type { Violation } from '../schema/explain.js'
import type { Subject } from './context.js'

export interface RefusalDetails {
  /** The code of one of the contract's own errors. The condition is used instead where that error's status is open. */
  readonly code?: string
  readonly fields?: readonly Violation[]
  /** The rule that refused. */
  readonly at?: Position
  /** What the error's `Message` may read. */
  readonly subject?: Subject
  /** The resource that it is about, where there is no subject. */
  readonly resource?: string
  /** Whether the message quotes a rule, which may hold what a client must not learn. */
  readonly quotesRule?: boolean
  /** Whether a handler chose the message, in which case the contract's does not replace it. */
  readonly worded?: boolean
  /** Whether the record exists, and the row of `Visible if` at `at` hides it. No reply shows this. */
  readonly isHidden?: boolean
  /** Whether a test asked for this refusal, so that no rule is behind it. */
  readonly isInjected?: boolean
  readonly headers?: Readonly<Record<string, string>>
  /** The underlying error. It is logged, and never sent to the client. */
  readonly cause?: unknown
}

/** Why a request is not carried out. Thrown inside a transaction, it undoes the transaction. */
export class Refusal extends Error {
  override readonly name: string = 'Refusal'

  constructor(
    readonly condition: Condition,
    message: string,
    readonly details: RefusalDetails = {},
  ) {
    super(message, { cause: details.cause })
  }
}

const NAMED_IN_MESSAGE = 3

export function invalid(fields: readonly Violation[], details?: RefusalDetails): Refusal {
  const named = fields
    .slice(0, NAMED_IN_MESSAGE)
    .map(({ path, message }) => `${path.replace(/^\//, '') || 'The body'} ${message}`)
  const others = fields.length - named.length
  return new Refusal('invalid', `${named.join('; ')}${others > 0 ? `; and ${others} more` : ''}.`, {
    ...details,
    fields,
  })
}

/** Makes an `internal` refusal. The client learns nothing of the cause, which may show stored values. */
export const internal = (cause: unknown, at?: Position): Refusal =>
  new Refusal('internal', 'The service failed. Its log has the cause, under this request’s id.', { cause, at })

/** The refusal that an `Otherwise` cell or a handler names: a condition, or a code of the contract's own. */
export const refusalNamed = (name: string, fallback: Condition, message: string, details: RefusalDetails): Refusal =>
  isCondition(name) ? new Refusal(name, message, details) : new Refusal(fallback, message, { ...details, code: name })

/** A refusal as a list of places, for a report to the person who runs the service. It shows the private cause too. */
export const reasonsFor = ({ details, message, cause }: Refusal, path: string): readonly Violation[] =>
  details.fields ?? [{ path, message: `is refused: ${cause === undefined ? message : messageOf(cause)}` }]

/** The refusal of a request that the contract says too little about. It is answered with 501. */
export class LeftOpen extends Refusal {
  constructor(
    readonly part: PartName,
    message: string,
    at: Position | undefined,
  ) {
    super('internal', message, { at })
  }
}
