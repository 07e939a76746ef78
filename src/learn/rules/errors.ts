import { groupBy } from '../../base/group-by.js'
import { canonicalJson, type Json } from '../../base/json.js'
import type { Entry } from '../../har/entry.js'
import { isCondition } from '../../model/errors.js'
import { type Draft, type ErrorDraft, entriesIn, OTHERS, operationRule, type Rule, together } from '../draft.js'
import type { Evidence } from '../evidence.js'
import { isMissing } from '../history/track.js'
import { isRefusal, keyOf, type Observation, type Route } from '../traffic/observation.js'
import { commonest, distinct } from '../traffic/values.js'
import type { Outcome } from '../trial/replay.js'
import { errorTemplateOf, fieldListsIn } from './error-body.js'
import { BY_STATUS, codeOf } from './refusals.js'

/** A refusal of the real service, with the condition that the twin raised for the same request. */
interface Named {
  readonly seen: Observation
  /** A condition, or the code of one of the contract's own errors. */
  readonly name: string
  readonly status: number
  readonly code: string | undefined
  readonly body: Json | undefined
}

const formOf = ({ status, code, body }: Named): string => canonicalJson([status, code ?? null, body ?? null])

/** Whether the service may have refused for the twin's reason. The twin may refuse only because it missed an earlier write. */
function isCredible({ history }: Evidence, seen: Observation, name: string): boolean {
  const { status, request } = seen.entry
  if (name === 'not found') return status === 404 || isMissing(history.subjects.get(seen))
  if (name === 'malformed') return status === 400 || (seen.sent === undefined && Boolean(request.body?.length))
  return name !== 'internal' && name !== 'wrong method'
}

function nameRefusals(evidence: Evidence, outcomes: ReadonlyMap<Entry, Outcome>): Named[] {
  const refusals = evidence.study.observations.filter(({ entry }) => isRefusal(entry))
  const fieldLists = fieldListsIn(refusals)
  const named = refusals.flatMap((seen): Named[] => {
    const { status } = seen.entry
    const [raised, plain] = [outcomes.get(seen.entry)?.raised, BY_STATUS.get(status)]
    // Some services answer 403 for a missing credential, or for a missing record.
    const name = plain && !(status === 403 && (raised === 'unauthenticated' || raised === 'not found')) ? plain : raised
    return name === undefined || (name === raised && !isCredible(evidence, seen, name))
      ? []
      : [{ seen, name, status, code: codeOf(seen), body: errorTemplateOf(evidence, seen, fieldLists) }]
  })
  // Where a request has two faults, the service and the twin may each name another. A code tells which was meant.
  const byCode = groupBy(named, ({ status, code }) => `${status} ${code}`)
  return named.map((one) => {
    const alike = byCode.get(`${one.status} ${one.code}`) ?? [one]
    const usual = commonest(alike.map(({ name }) => name))
    const hasOwnForm = named.some((other) => other.name === one.name && other.code !== one.code)
    return one.code !== undefined && usual !== undefined && hasOwnForm ? { ...one, name: usual } : one
  })
}

/**
 * The rows of part 7. Each condition gets the status and the body that it mostly had, and a route where it had
 * others gets a row of its own.
 */
export function errorRules(evidence: Evidence, outcomes: ReadonlyMap<Entry, Outcome>): Rule[] {
  const named = nameRefusals(evidence, outcomes)
  const usualBody = commonest(
    named.filter(({ body }) => typeof body === 'object'),
    ({ body }) => canonicalJson(body ?? null),
  )
  const rowOf = ({ name, status, code, body }: Named): ErrorDraft => ({
    condition: isCondition(name) ? name : undefined,
    status,
    code: isCondition(name) ? code : name,
    body: canonicalJson(body ?? null) === canonicalJson(usualBody?.body ?? null) ? undefined : body,
  })
  const groups = [...groupBy(named, ({ name }) => name)].map(([name, group]) => {
    const perRoute = [...groupBy(group, ({ seen }) => seen.route).values()].map(
      (own) => commonest(own, formOf) as Named,
    )
    return { name, group, perRoute, usual: commonest(perRoute, formOf) as Named }
  })
  const general = groups.map(
    ({ name, group, usual }): Rule => ({
      adds: { errors: { [name]: rowOf(usual) } },
      at: ['errors', name],
      says: 'The service answered so.',
      entries: entriesIn(group.filter((one) => formOf(one) === formOf(usual))),
      onlyDescribes: true,
    }),
  )
  const exceptions = groups.flatMap(({ name, perRoute, usual }) =>
    perRoute
      .filter((one) => formOf(one) !== formOf(usual))
      .map((one): Rule => {
        const rule = (routes: readonly Route[]): Draft =>
          together(...routes.map((route) => operationRule(keyOf(route), { errors: { [name]: rowOf(one) } }).adds))
        const own = {
          at: ['operations', keyOf(one.seen.route), 'errors', name],
          says: 'The service answered so here.',
          entries: [one.seen.entry],
          onlyDescribes: true,
        }
        return {
          ...own,
          adds: rule([one.seen.route, ...siblingsOf(evidence, one, perRoute)]),
          otherwise: { ...own, adds: rule([one.seen.route]) },
        }
      }),
  )
  const mediaType = usualBody?.seen.entry.reply.mediaType
  const settings = {
    errors: {
      errorBody: usualBody?.body,
      errorMediaType: mediaType === 'application/json' || !mediaType?.includes('json') ? undefined : mediaType,
    },
  }
  const body = {
    adds: { settings },
    at: ['settings', 'errors', 'errorBody'],
    says: 'Most refusals had this form.',
    entries: entriesIn(
      named.filter((one) => canonicalJson(one.body ?? null) === canonicalJson(usualBody?.body ?? null)),
    ),
    onlyDescribes: true,
  }
  return [
    ...(usualBody ? [{ ...body, adds: together(body.adds, ...general.map(({ adds }) => adds)) }] : []),
    ...general,
    ...exceptions,
    OTHER_ERRORS,
  ]
}

const OTHER_ERRORS: Rule = {
  adds: { errors: { [OTHERS]: { condition: OTHERS } } },
  at: ['errors', OTHERS],
  says: 'There may be rules that the traffic never broke. Delete this row once all are here.',
  entries: [],
  onlyDescribes: true,
}

/** The other routes on the same records that never showed this condition. One handler is likely to answer for them too. */
function siblingsOf({ history }: Evidence, one: Named, perRoute: readonly Named[]): Route[] {
  const uses = history.subjects.get(one.seen)?.use.resource.uses ?? []
  const shown = perRoute.filter(({ seen }) => uses.some(({ route }) => route === seen.route))
  if (distinct(shown.map(formOf)).length > 1) return []
  return uses.map(({ route }) => route).filter((route) => !shown.some(({ seen }) => seen.route === route))
}
