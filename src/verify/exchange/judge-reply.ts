import type { Contract } from '../../model/contract.js'
import { responseFor } from '../../model/declared.js'
import { declaredSuccessOf, movesOf } from '../../model/endpoint-facts.js'
import { type Endpoint, nameOf } from '../../model/endpoints.js'
import { errorRuleFor } from '../../model/errors.js'
import { servesFile } from '../../model/files.js'
import { ifStated, isOpen } from '../../model/open.js'
import { isOpenPair, openPartFor } from '../../model/openness.js'
import { judgeDeclaredBody, judgeDeclaredHeaders, judgeDeclaredStatus } from './judge-declared.js'
import { isCalledFor, judgeDownloadHeaders } from './judge-download.js'
import { ErrorReply, judgeError, judgeStrayError, showError } from './judge-error.js'
import { judgeRetryAfter, judgeSettingHeaders, judgeVersionHeaders } from './judge-headers.js'
import { judgeShapedBody } from './judge-success.js'
import { judgeTemplateReply } from './judge-template-reply.js'
import { type HttpReply, headerOf, isSuccess } from './message.js'
import type { Reading } from './read-request.js'
import { claimOn, type Refusal, showReply, type Verdict, verdictIf, verdictOn } from './verdict.js'

/** The result of judging one reply by the contract alone. */
export interface Judgement {
  /** One for each check that applied. Those with a `departure` break the contract. */
  readonly verdicts: readonly Verdict[]
  /** The reason to refuse that the service gave, if it gave one of those expected. */
  readonly met?: Refusal
}

/**
 * Judges one reply by the contract alone: that what had to be refused was, and that the status, media type, headers,
 * envelope, schema and error are as stated, in the request's version.
 */
export async function judgeReply(contract: Contract, reading: Reading, reply: HttpReply): Promise<Judgement> {
  const { endpoint, refusals } = reading
  if (reply.status >= 400 && endpoint && isCalledFor(endpoint, reading.request, reply)) return { verdicts: [] }
  if (reply.status >= 400) return judgeRefused(contract, reading, reply)
  const errors = endpoint?.errors ?? contract.errors
  const due = refusals.find(({ optional }) => !optional)
  // A redirect, such as to a sign-in page, does not count as accepting the request.
  if (due && !isSuccess(reply)) return { verdicts: [] }
  if (due) {
    const expected = `${showError(errors, due.error)}, as ${due.why}`
    return { verdicts: [verdictOn(due, { expected, actual: showReply(reply) })] }
  }
  if (!endpoint) return { verdicts: [] }
  const overlooked = refusals.filter(({ discouraged }) => discouraged).map((refusal) => verdictOn(refusal))
  const headers = judgeVersionHeaders(contract, reading, reply)
  return { verdicts: [...overlooked, ...headers, ...(await judgeAccepted(contract, endpoint, reading, reply))] }
}

async function judgeAccepted(
  contract: Contract,
  endpoint: Endpoint,
  reading: Reading,
  reply: HttpReply,
): Promise<Verdict[]> {
  const { declared, status } = endpoint
  const isConditional = ['if-none-match', 'if-modified-since'].some((name) => headerOf(reading.request, name))
  if (reply.status === 304 && isConditional) return []
  if (servesFile(endpoint) && (reply.status === status || isCalledFor(endpoint, reading.request, reply)))
    return [verdictOn(claimOn('wrong_status', endpoint)), ...judgeDownloadHeaders(endpoint, reply)]
  const verdicts: Verdict[] = []
  // OpenAPI may declare several successes, of which `status` is only the first.
  if (declared && declared.responses.length > 0) verdicts.push(...judgeDeclaredStatus(endpoint, declared, reply))
  else if (!isOpen(status)) {
    const claim = claimOn('wrong_status', endpoint)
    verdicts.push(verdictIf(claim, reply.status === status, `status ${status}`, showReply(reply)))
  }
  const response = declared && responseFor(declared, reply.status)
  if (response) verdicts.push(...judgeDeclaredHeaders(endpoint, response, reply))
  if (endpoint.does.kind === 'reply' && reply.status === status)
    return [...verdicts, ...(await judgeTemplateReply(contract, endpoint, reading, reply))]
  const isWireOnly = declaredSuccessOf(endpoint) !== undefined
  if (response && isWireOnly) verdicts.push(...judgeDeclaredBody(endpoint, response, reading.request, reply))
  if (!isSuccess(reply) || servesFile(endpoint)) return verdicts
  if (!isWireOnly && !isOpen(endpoint.response))
    verdicts.push(...(await judgeShapedBody(contract, endpoint, reading, reply)))
  return [...verdicts, ...judgeSettingHeaders(contract, endpoint, reply)]
}

async function judgeRefused(contract: Contract, reading: Reading, reply: HttpReply): Promise<Judgement> {
  const { endpoint, refusals, request } = reading
  const errors = endpoint?.errors ?? contract.errors
  const error = new ErrorReply(contract, errors, reply)
  const statusOf = (name: string): number | undefined => ifStated(errorRuleFor(errors, name)?.status)
  const isThrottled = reply.status === (statusOf('rate limited') ?? 429) && error.is('rate limited')
  const verdicts: Verdict[] = []
  let met: Refusal | undefined
  if (isThrottled) {
    const throttled: Refusal = { check: 'rate_not_enforced', subject: '', error: 'rate limited', why: 'of the rate' }
    verdicts.push(
      ...(await judgeError(error, [throttled])).verdicts,
      ...(endpoint ? judgeRetryAfter(endpoint, reply) : []),
    )
  } else if (reply.status === 501 && endpoint && mayBeOpen(contract, endpoint, refusals)) {
    // What the contract leaves open need not have been built.
    return { verdicts: [] }
  } else if (isServerError(error, refusals)) {
    const claim = {
      check: 'server_error',
      subject: endpoint ? nameOf(endpoint) : 'other paths',
      at: endpoint?.at,
    } as const
    return { verdicts: [verdictOn(claim, { expected: 'no server error', actual: showReply(reply) })] }
  } else if (request.method !== 'HEAD') {
    const judged = await judgeError(error, refusals)
    met = judged.met
    verdicts.push(...(met || judged.verdicts.length > 0 ? judged.verdicts : await judgeStrayError(error)))
    if (met?.discouraged)
      verdicts.push(verdictOn(met, { expected: `acceptance, though ${met.why}`, actual: showReply(reply) }))
    else if (met && !met.optional) verdicts.push(verdictOn(met))
  }
  if (!endpoint) return { verdicts, met }
  // These refusals may come before a version is chosen, so they need no version headers.
  const isEarly =
    isThrottled ||
    ['unauthenticated', 'too large', 'retired version'].some((name) => met?.error === name) ||
    reply.status === 401
  verdicts.push(
    ...(isEarly ? [] : judgeVersionHeaders(contract, reading, reply)),
    ...judgeDeclaredError(endpoint, reading, reply),
  )
  return { verdicts, met }
}

/** Whether the contract leaves the endpoint open, or its move from some state in which the record may be. */
const mayBeOpen = (contract: Contract, endpoint: Endpoint, refusals: readonly Refusal[]): boolean =>
  openPartFor(contract, endpoint) !== undefined ||
  (movesOf(contract, endpoint).some(isOpenPair) &&
    refusals.every(({ optional, error }) => optional || error !== 'illegal move'))

/**
 * Whether the reply is the service's own failure: a status of 500 or more, unless the contract gives that status to
 * another error or expects it here.
 */
function isServerError(error: ErrorReply, refusals: readonly Refusal[]): boolean {
  if (error.reply.status < 500 || refusals.some((refusal) => error.is(refusal.error))) return false
  const { rule } = error
  return !rule || rule.condition === 'internal' || rule.status !== error.reply.status
}

function judgeDeclaredError(endpoint: Endpoint, { request, refusals }: Reading, reply: HttpReply): Verdict[] {
  const { declared, errors, at } = endpoint
  if (!declared) return []
  const response = responseFor(declared, reply.status)
  if (response) {
    const body = isOpen(errors.body) ? judgeDeclaredBody(endpoint, response, request, reply) : []
    return [...judgeDeclaredHeaders(endpoint, response, reply), ...body]
  }
  // Allow these undeclared: few contracts declare the refusals that any request can meet, or say how a wrong request
  // is refused.
  const isStated = errors.rules.some(({ status }) => status === reply.status)
  if (isStated || refusals.length > 0 || [401, 403, 404, 429].includes(reply.status)) return []
  const claim = { check: 'undeclared_error', subject: `${reply.status} of ${nameOf(endpoint)}`, at } as const
  const expected = declared.responses.map(({ status }) => status).join(', ')
  return [verdictOn(claim, { expected: `one of ${expected}`, actual: showReply(reply) })]
}
