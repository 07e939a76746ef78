import type { Contract } from '../model/contract.js'
import { CONDITIONS, type Condition, errorRuleFor } from '../model/errors.js'
import { ifStated } from '../model/open.js'
import { ErrorReply } from '../verify/exchange/judge-error.js'
import type { HttpReply } from '../verify/exchange/message.js'
import { badRequest } from '../verify/exchange/read-body.js'
import type { Reading } from '../verify/exchange/read-request.js'
import type { Refusal } from '../verify/exchange/verdict.js'

const OF_BODIES: readonly Condition[] = ['invalid', 'malformed', 'wrong media type', 'too large']
// Errors that any request may get. A service may not know a path that a client sent without the base path.
const OF_ANY: readonly Condition[] = ['unauthenticated', 'forbidden', 'not found']
const OF_RECORDS: readonly Condition[] = ['invalid', 'duplicate', 'in use', 'illegal move', 'stale', 'key reused']

/** An optional refusal, for a cause that the service may have and that the proxy cannot see. */
const possible = (error: string): Refusal => ({ check: 'wrong_error', subject: error, error, why: '', optional: true })

/**
 * The client's faults in a request. A body in a media type that is not stated always counts: a service may overlook it,
 * but a client may not send it.
 */
export const faultsOf = ({ refusals, request }: Reading): Refusal[] =>
  refusals.map((refusal) =>
    refusal.error === 'wrong media type' && request.body.length > 0 ? { ...refusal, optional: false } : refusal,
  )

/** Whether a fault is in the route or the credential, which are checked even where requests are not validated. */
export const isOfAccess = ({ error }: Refusal): boolean =>
  error === 'not found' || error === 'wrong method' || error === 'unauthenticated'

/** The reading of a request that is not validated. The service may refuse it for its faults, or accept it. */
export const withoutValidation = (reading: Reading): Reading => ({
  ...reading,
  refusals: reading.refusals.map((refusal) => (isOfAccess(refusal) ? refusal : { ...refusal, optional: true })),
})

/** Corrects the reading of a request that was read without its body, of which only the size is known. */
export function withUnseenBody(reading: Reading, size: number): Reading {
  const { endpoint } = reading
  if (!endpoint) return reading
  const isOfBody = ({ check, error }: Refusal): boolean =>
    check === 'bad_request_accepted' && OF_BODIES.some((condition) => condition === error)
  const limit = endpoint.limits.bodySize
  const tooLarge =
    limit && size > limit.value
      ? [{ ...badRequest(endpoint, 'too large', `it has more than ${limit.value} bytes`), at: limit.at }]
      : []
  const others = reading.refusals.filter((refusal) => !isOfBody(refusal))
  return { ...reading, refusals: [...others, ...tooLarge, ...OF_BODIES.map(possible)] }
}

/**
 * Adds optional refusals for causes that the proxy cannot see: unlike `verify`, it knows neither the callers nor the
 * records. A service may check in any order, so a request with a visible fault may rightly be refused for a hidden one,
 * such as a wrong secret.
 */
export function withUnseenCauses(contract: Contract, reading: Reading, reply: HttpReply): Reading {
  const { endpoint, refusals } = reading
  if (reply.status < 400 || refusals.every(({ optional }) => optional)) return reading
  const errors = endpoint?.errors ?? contract.errors
  const error = new ErrorReply(contract, errors, reply)
  const conditions = (endpoint ? [...OF_ANY, ...OF_RECORDS] : OF_ANY).filter(
    (condition) => errorRuleFor(errors, condition) !== undefined || CONDITIONS[condition].status === reply.status,
  )
  const codes = errors.rules.flatMap(({ condition, code }) => (endpoint && !condition ? (ifStated(code) ?? []) : []))
  const causes = [...conditions, ...codes].filter(
    (name) => error.is(name) && !refusals.some((seen) => seen.error === name),
  )
  return { ...reading, refusals: [...refusals, ...causes.map(possible)] }
}
