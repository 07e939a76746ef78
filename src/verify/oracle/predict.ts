import { own } from '../../base/json.js'
import { consequencesAt } from '../../model/consequences.js'
import { resourceNamed } from '../../model/contract.js'
import { scopedParents } from '../../model/endpoint-facts.js'
import { type Endpoint, nameOf } from '../../model/endpoints.js'
import { ifStated } from '../../model/open.js'
import { isStatedEndpoint, type StatedEndpoint } from '../../model/openness.js'
import { isSettled } from '../../model/parts.js'
import { isRead } from '../exchange/message.js'
import type { Reading } from '../exchange/read-request.js'
import { payloadShape } from '../exchange/schemas.js'
import { claimOn } from '../exchange/verdict.js'
import { hasRole, hasScopes, isKnown } from './actor.js'
import { Draft } from './draft.js'
import { predictEffects } from './effects.js'
import { checkHasFile } from './files.js'
import { Forecast, type Situation } from './forecast.js'
import { noteHiding, noteHidingOfNamed } from './hiding.js'
import { checkMustHold, remove } from './integrity.js'
import { type Entry, isGone } from './ledger.js'
import { checkLookups, entriesAlong, reachedBy } from './lookups.js'
import { rowsOf, takeRow } from './moves.js'
import { refusalsForOpenCells } from './open-cells.js'
import { checkRulesOfOthers } from './rules-of-others.js'
import { findParents, findTarget } from './target.js'
import { timerOf } from './timer.js'
import { fromVersion } from './translate.js'
import { withDefaults } from './values.js'
import { checkEndpointGuard, Write } from './write.js'

/**
 * Works out what a request must do. It goes on past the first reason to refuse, and gathers all that it can: the order
 * of checks is the service's own, so any of them may come back.
 */
export async function predict(situation: Situation, reading: Reading): Promise<Forecast> {
  const { contract } = situation
  const { endpoint, version, input } = reading
  const forecast = new Forecast(situation)
  forecast.refusals.push(...reading.refusals)
  forecast.params = reading.params
  if (!endpoint) return forecast
  checkAccess(forecast, endpoint)
  if (!isStatedEndpoint(contract, endpoint) || endpoint.does.kind === 'custom') {
    forecast.unpredictableBecause = `the contract does not say what ${nameOf(endpoint)} does`
    return forecast
  }
  const shape = payloadShape(contract, endpoint, 'request')
  forecast.input = shape && input !== undefined ? fromVersion(contract, shape, input, version) : input
  if (shape && forecast.input !== undefined && endpoint.does.kind === 'move') {
    const schema = { ref: { name: shape.name, schema: shape.schema } }
    forecast.input = withDefaults(contract, schema, forecast.input)
  }
  if (endpoint.handler !== undefined) allowAnyRefusal(forecast, endpoint, 'of its handler')
  else if (endpoint.errors.hasOthers) allowAnyRefusal(forecast, endpoint, 'of a rule that is not shown')
  else forecast.refusals.push(...refusalsForOpenCells(contract, endpoint, shape))
  forecast.isHandled = endpoint.handler !== undefined && !isRead(endpoint) && forecast.requiredRefusals.length === 0
  await act(forecast, endpoint, version)
  checkMembership(forecast, endpoint)
  await checkRulesOfOthers(forecast)
  return forecast
}

/** The statuses that turn a caller away. One who has never been admitted may be told so with any 4xx. */
const TURNING_AWAY = [401, 403, 404]

function checkAccess(forecast: Forecast, endpoint: Endpoint): void {
  const { contract, caller, ledger } = forecast.situation
  const access = ifStated(endpoint.access)
  const claim = claimOn('role_ignored', endpoint)
  const isUnsettled =
    !access || !isSettled(contract.parts.authentication) || (caller && contract.authentication.hasOtherRoles)
  const mayLackScope = caller && access?.requirements.some((requirement) => !hasScopes(caller, requirement))
  if (isUnsettled || mayLackScope || !isKnown(caller)) {
    const statuses = ledger.wasAdmitted(caller, endpoint) ? TURNING_AWAY : undefined
    for (const error of ['unauthenticated', 'forbidden'])
      forecast.refusals.push({ ...claim, error, statuses, why: 'the caller may not be admitted', optional: true })
  }
  if (caller && access && isKnown(caller) && !access.anyone && !hasRole(caller, access))
    forecast.refusals.push({ ...claim, error: 'forbidden', why: `${caller.id} is not ${access.roles.join(' or ')}` })
}

/** Adds `not found` if the path names an organisation that the caller is not in, unless that follows already. */
function checkMembership(forecast: Forecast, endpoint: Endpoint): void {
  const { caller } = forecast.situation
  const named = endpoint.tenantParameter && own(forecast.params, endpoint.tenantParameter)
  if (named === undefined || !caller || !isKnown(caller) || String(named) === caller.tenant) return
  if (forecast.requiredRefusals.some(({ error }) => error === 'not found')) return
  const why = `${caller.id} is no member there`
  forecast.refusals.push({ ...claimOn('non_member_admitted', endpoint), error: 'not found', why })
}

/** Allows any of the contract's errors but `internal`, for an endpoint whose rules are not all in the contract. */
function allowAnyRefusal(forecast: Forecast, endpoint: Endpoint, why: string): void {
  const claim = { check: 'valid_request_refused', subject: nameOf(endpoint), why, optional: true } as const
  const names = endpoint.errors.rules.map(({ condition, code }) => condition ?? ifStated(code))
  for (const error of [...names, undefined]) if (error !== 'internal') forecast.refusals.push({ ...claim, error })
}

async function act(forecast: Forecast, endpoint: StatedEndpoint, version: string | undefined): Promise<void> {
  const { does } = endpoint
  if (does.kind === 'custom') return
  const { contract, ledger } = forecast.situation
  if (does.kind === 'reply') return checkEndpointGuard(forecast, endpoint, undefined, ledger)
  const resource = resourceNamed(contract, does.resource)
  const write = new Write(forecast, endpoint, resource, version)
  await noteHidingOfNamed(forecast)
  await noteHiding(forecast, entriesAlong(reachedBy(forecast, endpoint)))
  checkLookups(forecast, endpoint)
  if (does.kind === 'list' || does.kind === 'create') {
    findParents(forecast, endpoint, resource)
    return does.kind === 'list' ? checkEndpointGuard(forecast, endpoint, undefined, ledger) : write.create()
  }
  const absence = await findTarget(forecast, endpoint, resource.name)
  const { target } = forecast
  if (!target && does.kind === 'put') {
    findParents(forecast, endpoint, resource)
    return write.create()
  }
  if (absence)
    forecast.refusals.push({ ...absence, error: 'not found', optional: forecast.unpredictableBecause !== undefined })
  if (!target) return
  if (scopedParents(contract, endpoint).length > 0) findParents(forecast, endpoint, resource)
  if (does.kind === 'move') return write.move(target, does.move)
  if (does.kind !== 'read' && does.kind !== 'delete')
    return write.change(target, does.kind === 'update' ? 'update' : 'replace')
  await checkEndpointGuard(forecast, endpoint, target, ledger)
  checkHasFile(forecast, endpoint, target)
  if (does.kind === 'delete') remove(forecast, target, 'deleted')
  // A read with effects counts as a write that leaves its own record as it is.
  else if (consequencesAt(contract, endpoint).effects.length > 0) forecast.result = target
  await predictEffects(forecast, {
    resource: resource.name,
    actions: does.kind === 'delete' ? ['delete'] : [],
    endpoint,
  })
}

/** Predicts what a timed move must do to a record. */
export async function predictTimedMove(situation: Situation, target: Entry, move: string): Promise<Forecast> {
  const { contract, span, caller } = situation
  const forecast = new Forecast({ ...situation, caller: caller && { ...caller, isTimer: true } })
  forecast.target = target
  const draft = new Draft(forecast, { ...target, written: span })
  const rows = rowsOf(contract, target.resource.name).filter((row) => row.move === move && row.after !== undefined)
  await takeRow(forecast, draft, rows, `${move} ${target.resource.name}`)
  await draft.compute('recomputed')
  draft.allowForHandler()
  forecast.result = { ...draft.entry, timer: timerOf(forecast, draft.entry) }
  await predictEffects(forecast, { resource: target.resource.name, actions: [move] })
  if (!isGone(forecast.result)) await checkMustHold(forecast, forecast.result)
  await checkRulesOfOthers(forecast)
  return forecast
}
