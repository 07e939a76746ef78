import type { Position } from '../base/position.js'
import type { Template } from './expression.js'
import type { OrOpen } from './open.js'

/** The conditions that the engine raises, each with the status that it has where part 7 does not cover it. */
export const CONDITIONS = {
  malformed: { status: 400, about: 'The body cannot be parsed.' },
  invalid: { status: 422, about: 'A field or a parameter breaks its rules.' },
  unauthenticated: { status: 401, about: 'The credential is missing or wrong.' },
  forbidden: { status: 403, about: 'The caller may not do this.' },
  'not found': { status: 404, about: 'There is no such path or record.' },
  'wrong method': { status: 405, about: 'The path does not take this method.' },
  'not acceptable': { status: 406, about: 'No reply fits the Accept header.' },
  'wrong media type': { status: 415, about: 'The body is of a type that the endpoint does not take.' },
  duplicate: { status: 409, about: 'Another record has this id or unique value.' },
  'in use': { status: 409, about: 'Another record refers to this one.' },
  'illegal move': { status: 409, about: 'The record’s state does not allow this move.' },
  stale: { status: 412, about: 'The record has changed since it was read.' },
  'key reused': { status: 422, about: 'The idempotency key was used for another request.' },
  'too large': { status: 413, about: 'The body is too large.' },
  'rate limited': { status: 429, about: 'There have been too many requests.' },
  'timed out': { status: 503, about: 'The request took too long.' },
  'unknown version': { status: 400, about: 'There is no such version.' },
  'retired version': { status: 410, about: 'The version is past its sunset.' },
  internal: { status: 500, about: 'The service failed.' },
} as const

export type Condition = keyof typeof CONDITIONS

export const isCondition = (name: string): name is Condition => Object.hasOwn(CONDITIONS, name)

export const PLAIN_BODIES = ['text', 'none'] as const

export type PlainBody = (typeof PLAIN_BODIES)[number]

/** One row of part 7. */
export interface ErrorRule {
  /** Absent for one of the contract's own errors, which is raised by its code. */
  readonly condition?: Condition
  /** The `Condition` cell of one of the contract's own errors. */
  readonly description?: string
  readonly status: OrOpen<number>
  readonly code?: OrOpen<string>
  readonly message?: Template
  /** This error's own body, in place of `Errors.body`. */
  readonly body?: Template
  /** For an error that is not JSON: its message is sent as plain text, or it has no body. */
  readonly plainBody?: PlainBody
  readonly at: Position
}

export interface Errors {
  readonly rules: readonly ErrorRule[]
  readonly body: OrOpen<Template>
  /** Of the body, where it is not `application/json`. */
  readonly mediaType?: string
  /** Whether a row says "not shown": the service may refuse for reasons that the contract does not give. */
  readonly hasOthers?: boolean
}

/** The row for a condition, or for a code. */
export const errorRuleFor = ({ rules }: Errors, name: string): ErrorRule | undefined =>
  rules.find((rule) => rule.condition === name) ?? rules.find((rule) => rule.code === name)
