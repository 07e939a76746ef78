import { own } from '../../base/json.js'
import { templateFor } from '../../expr/programs.js'
import type { Contract } from '../../model/contract.js'
import { pagingOf } from '../../model/endpoint-facts.js'
import type { Endpoint } from '../../model/endpoints.js'
import { errorRuleFor } from '../../model/errors.js'
import { ifStated } from '../../model/open.js'
import { isStatedTransition } from '../../model/openness.js'
import { isResource } from '../../model/resources.js'
import { ErrorReply } from '../exchange/judge-error.js'
import { judgeReply } from '../exchange/judge-reply.js'
import { shownIn } from '../exchange/judge-success.js'
import { type HttpReply, isSuccess, jsonOf } from '../exchange/message.js'
import type { Reading } from '../exchange/read-request.js'
import { actionOf, payloadShape, resourceOf } from '../exchange/schemas.js'
import { departureFrom } from '../exchange/templates.js'
import { type Claim, claimOn, type Refusal, showReply, type Verdict, verdictOn } from '../exchange/verdict.js'
import { callerValue, isKnown } from './actor.js'
import { Forecast, type Situation } from './forecast.js'
import { forgetAroundHandler } from './handlers.js'
import { judgeExpanded } from './judge-expanded.js'
import { Listing } from './judge-list.js'
import { judgePage } from './judge-page.js'
import { fieldsSeen, judgeStranger, judgeValues, type RecordAppearance } from './judge-values.js'
import type { Entry, Ledger } from './ledger.js'
import { idInLocation } from './location.js'
import { showRow, stateOf } from './moves.js'
import { Page } from './page.js'
import { predict } from './predict.js'
import { sightOf } from './sight.js'

/** What the sender of a request knows of it, and the contract cannot see. */
export interface Intent {
  /** Further reasons to refuse it, such as a wrong secret or a stale tag. */
  readonly flaws?: readonly Refusal[]
  /** The claim that passes if the request is accepted, and fails if it is wrongly refused. */
  readonly proves?: Claim
}

/** The whole judgement of one exchange. The ledger does not change until it is passed to `settle`. */
export interface Assessment {
  readonly forecast: Forecast
  readonly verdicts: readonly Verdict[]
  readonly met?: Refusal
  /** Whether the outcome, acceptance or refusal, is one that the contract allows. */
  readonly isExpected: boolean
  /** The records as they now are. */
  readonly entries: readonly Entry[]
  readonly page?: Page
  readonly listing?: Listing
}

export async function predictWith(situation: Situation, reading: Reading, { flaws = [] }: Intent): Promise<Forecast> {
  return predict(situation, { ...reading, refusals: [...flaws, ...reading.refusals] })
}

/** Judges an exchange: first by the contract alone, and then against the records that verify made. */
export async function judge(
  situation: Situation,
  reading: Reading,
  reply: HttpReply,
  intent: Intent,
): Promise<Assessment> {
  const { contract } = situation
  const { endpoint } = reading
  const resource = endpoint && resourceOf(contract, endpoint)
  const appearance = endpoint && isSuccess(reply) ? sightingIn(contract, endpoint, reading, reply) : undefined
  const seen = resource && appearance && fieldsSeen(new Forecast(situation), resource, appearance)
  const observed = seen ?? (endpoint && isSuccess(reply) ? idInLocation(contract, endpoint, reply) : undefined)
  const forecast = await predictWith({ ...situation, observed }, reading, intent)
  const sure = [...(intent.flaws ?? []), ...reading.refusals]
  const refusals =
    forecast.unpredictableBecause === undefined
      ? forecast.refusals
      : forecast.refusals.map((refusal) => unsure(refusal, sure, endpoint, reply))
  const { verdicts, met } = await judgeReply(contract, { ...reading, refusals }, reply)
  const isDue = refusals.some(({ optional }) => !optional)
  if (!endpoint) return { forecast, verdicts, met, isExpected: !isSuccess(reply), entries: [] }

  const acceptance = acceptanceClaims(forecast, endpoint, intent)
  if (!isSuccess(reply)) {
    const isFree = forecast.unpredictableBecause !== undefined || verdicts.some(({ check }) => check === 'server_error')
    const isWrong = !isDue && !met && !isFree
    const wrong = isWrong
      ? [verdictOn(acceptance[0] as Claim, { expected: 'acceptance', actual: showReply(reply) })]
      : []
    const message = met ? await judgeMessage(forecast, endpoint, met, reply) : []
    const entries = afterRefusal(forecast, endpoint, reading, reply)
    return { forecast, verdicts: [...verdicts, ...wrong, ...message], met, isExpected: isDue || !isWrong, entries }
  }
  if (isDue || forecast.unpredictableBecause !== undefined) {
    const foreign = claimOn('foreign_record_reached', endpoint)
    const strange = !isDue && resource && seen ? judgeStranger(forecast, resource, seen, foreign) : []
    return { forecast, verdicts: [...verdicts, ...strange], isExpected: !isDue, entries: lost(forecast) }
  }
  const accepted = [...verdicts, ...acceptance.map((claim) => verdictOn(claim))]
  const shown = await judgeShown(forecast, endpoint, reading, reply, appearance)
  return { forecast, isExpected: true, ...shown, verdicts: [...accepted, ...shown.verdicts] }
}

/**
 * Makes a refusal optional, for a request that the oracle cannot predict. Only the reasons that the request itself
 * shows stay required, unless another may have come first.
 */
function unsure(refusal: Refusal, sure: readonly Refusal[], endpoint: Endpoint | undefined, reply: HttpReply): Refusal {
  const isSure = sure.includes(refusal) || refusal.check === 'role_ignored'
  const mayBeOther =
    refusal.error === 'invalid' &&
    reply.status >= 400 &&
    (![400, 422].includes(reply.status) || (endpoint?.errors.rules.length ?? 0) > 0)
  return isSure && !mayBeOther ? refusal : { ...refusal, optional: true }
}

function sightingIn(
  contract: Contract,
  endpoint: Endpoint,
  { version }: Reading,
  reply: HttpReply,
): RecordAppearance | undefined {
  const [value] = actionOf(endpoint) === 'list' ? [] : (shownIn(contract, endpoint, jsonOf(reply)) ?? [])
  return value === undefined ? undefined : { value, version, shape: payloadShape(contract, endpoint, 'response') }
}

/** The claims that an acceptance passes, the most specific first. */
function acceptanceClaims({ row, target, situation }: Forecast, endpoint: Endpoint, { proves }: Intent): Claim[] {
  const claims: Claim[] = proves ? [proves] : []
  if (row && target && isStatedTransition(row)) {
    const subject = showRow(target.resource.name, row, stateOf(situation.contract, target))
    claims.push({ check: 'legal_move_refused', subject, at: row.at })
  }
  return [...claims, claimOn('valid_request_refused', endpoint)]
}

const lost = ({ target, result, others }: Forecast): Entry[] =>
  result
    ? [result, ...others].map((entry) => ({ ...(entry.key === target?.key ? target : entry), lifecycle: 'lost' }))
    : []

function afterRefusal(forecast: Forecast, endpoint: Endpoint, { request }: Reading, reply: HttpReply): Entry[] {
  const { target } = forecast
  if (!target || request.method === 'GET') return []
  // A handler may commit and then refuse, and after a server error anything may have been stored.
  if (reply.status >= 500 || (endpoint.handler !== undefined && forecast.requiredRefusals.length === 0))
    return [{ ...target, lifecycle: 'lost' }]
  return [{ ...target, suspect: claimOn('refused_write_stored', endpoint) }]
}

async function judgeShown(
  forecast: Forecast,
  endpoint: Endpoint,
  reading: Reading,
  reply: HttpReply,
  appearance: RecordAppearance | undefined,
): Promise<Pick<Assessment, 'verdicts' | 'entries' | 'page' | 'listing'>> {
  const { contract, ledger, span } = forecast.situation
  const { target, result, others } = forecast
  const resource = resourceOf(contract, endpoint)
  if (actionOf(endpoint) === 'list' && resource && isResource(resource)) {
    if (!shownIn(contract, endpoint, jsonOf(reply))) return { verdicts: [], entries: [] }
    const page = new Page(contract, endpoint, reading, reply)
    const listing = new Listing(forecast, endpoint, resource, {
      shape: payloadShape(contract, endpoint, 'response'),
      version: reading.version,
    })
    const { verdicts, entries } = await listing.judgeItems(page.items)
    const hasOwnSize = own(reading.params, pagingOf(endpoint)?.sizeParameter ?? '') !== undefined
    const whole = page.offset === 0 && page.hasMore === false ? await listing.judgeWhole(page.items, span) : []
    return { verdicts: [...verdicts, ...judgePage(page, hasOwnSize), ...whole], entries, page, listing }
  }
  const subject = result ?? target
  if (!subject || !appearance) return { verdicts: [], entries: result ? [result, ...others] : [] }
  if (actionOf(endpoint) === 'delete')
    return {
      verdicts: (await judgeValues(forecast, target ?? subject, appearance, undefined)).verdicts,
      entries: [subject, ...others],
    }
  const { verdicts, entry } = await judgeValues(
    forecast,
    subject,
    appearance,
    result ? forecast.after : ledger,
    forecast.expectations,
  )
  const expanded = await judgeExpanded(forecast, endpoint, entry.resource, appearance, ledger.with([entry, ...others]))
  return { verdicts: [...verdicts, ...expanded], entries: [entry, ...others] }
}

async function judgeMessage(
  forecast: Forecast,
  endpoint: Endpoint,
  met: Refusal,
  reply: HttpReply,
): Promise<Verdict[]> {
  const { contract, caller } = forecast.situation
  const template = met.error === undefined ? undefined : errorRuleFor(endpoint.errors, met.error)?.message
  const message = new ErrorReply(contract, endpoint.errors, reply).member('message')
  if (!template || message === undefined || met.error === undefined || met.isOfOther) return []
  const { target, result, input, params } = forecast
  const self = met.check === 'must_hold_broken' ? result : (target ?? result)
  const reads = templateFor(contract, template).fieldsOf('self')
  // A message names no field of a forbidden record, or of another whose rule it breaks, that the caller could not read.
  const { situation } = forecast
  const isOfOther =
    met.check === 'must_hold_broken' && !result?.resource.mustHold.some((rule) => ifStated(rule)?.holds.at === met.at)
  const isForbidden =
    met.check === 'endpoint_guard_ignored' &&
    target &&
    !(await sightOf(situation, caller, target, situation.ledger)).isWhole
  if (isOfOther || (isForbidden && reads.size + templateFor(contract, template).fieldsOf('old').size > 0)) return []
  const isUnknown =
    !self || [...reads].some((name) => self.unseen.has(name) || self.resource.fields.get(name)?.rules.has('derived'))
  const free = [
    ...(isUnknown ? ['self', 'old'] : []),
    ...(isKnown(caller) ? [] : ['caller']),
    ...(met.optional ? ['input'] : []),
  ]
  const bindings = { self: self?.fields, old: target?.fields, input, params, caller: callerValue(caller) }
  const departure = await departureFrom(contract, template, message, { bindings, free })
  return [verdictOn({ check: 'wrong_error_message', subject: met.error, at: template.at }, departure)]
}

/** Writes what an exchange did into the ledger. */
export function settle(ledger: Ledger, { entries, forecast }: Pick<Assessment, 'entries' | 'forecast'>): void {
  for (const entry of entries) ledger.put(entry)
  for (const sequence of entries.length > 0 ? forecast.lostSequences : []) ledger.setCount(sequence, null)
  if (forecast.isHandled) forgetAroundHandler(ledger, forecast)
  const written = entries.find(
    ({ key, written }) => key === forecast.result?.key && written === forecast.result.written,
  )
  for (const [name, { estimate }] of written ? forecast.expectations : []) {
    const { sequence, kind } = estimate
    if (sequence === undefined || !written) continue
    const isSure = kind === 'exact' && written.lifecycle === 'live'
    ledger.setCount(sequence, isSure ? Number(ledger.count(sequence) ?? 0) + 1 : null)
    if (!written.unseen.has(name)) ledger.setCount(`${sequence} ${name}`, own(written.fields, name) ?? null)
  }
}
