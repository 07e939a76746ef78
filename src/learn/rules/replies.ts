import { canonicalJson, type Json, stringifyJson } from '../../base/json.js'
import { entriesIn, type OperationDraft, operationRule, type Rule, together } from '../draft.js'
import type { Evidence } from '../evidence.js'
import { type Referrers, referrersBy, relatedFormula } from '../formulas/counts.js'
import { explain, withOrigin } from '../formulas/explain.js'
import { asTemplate, inTemplate, type Sample, type Scope, toTemplate } from '../formulas/formula.js'
import { literalsOf } from '../history/places.js'
import { keyOf, type Route, takesList } from '../traffic/observation.js'
import { distinct } from '../traffic/values.js'
import { inputAtoms } from './atoms.js'
import { requestOf, statusOf } from './operations.js'

/** The longest reply, in characters, that is taken for a constant of the service. A longer one is data. */
const LONGEST_CONSTANT = 4000

/** A rule for a route that is about no record: its reply is a constant, a count, or made from the request. */
export function fixedReplyOf(evidence: Evidence, route: Route): Rule | undefined {
  const { successes } = route
  const [first] = successes
  if (!first || (takesList(route) && first.shown !== undefined)) return undefined
  const rule = (settings: OperationDraft['settings'], says: string): Rule => {
    const { adds, at } = operationRule(keyOf(route), { does: 'reply', status: statusOf(route), settings })
    return {
      adds: together(adds, route.method === 'GET' ? undefined : requestOf(evidence, route, undefined, [])),
      at,
      says,
      entries: entriesIn(successes),
      onlyDescribes: true,
    }
  }
  if (successes.every(({ entry }) => entry.reply.body?.length === 0))
    return rule({}, 'It answers with no body. No change to any record was seen.')
  const samples = successes.flatMap((seen): Sample[] =>
    seen.shown === undefined ? [] : [{ value: seen.shown, seen, made: seen }],
  )
  if (samples.length === 0) {
    const [text, other] = distinct(successes.map(({ entry }) => entry.reply.body?.toString()))
    const isPlain =
      text !== undefined && other === undefined && first.entry.reply.mediaType === 'text/plain' && text.length < 200
    return isPlain && evidence.privacy.allows([], text, true)
      ? rule({ replyBody: asTemplate(text), replyMediaType: 'text/plain' }, 'Its reply is always the same.')
      : undefined
  }
  const template = templateOf(evidence, route, samples)
  return template === undefined || stringifyJson(template).length > LONGEST_CONSTANT
    ? undefined
    : rule(
        { replyBody: template ?? inTemplate('null') },
        stringifyJson(template).includes('${') ? 'Its reply is made as shown.' : 'Its reply is always the same.',
      )
}

function templateOf(evidence: Evidence, route: Route, samples: readonly Sample[]): Json | undefined {
  const { history, privacy, study } = evidence
  const everything: Referrers[] = history.resources.flatMap((resource) =>
    referrersBy(evidence, resource, undefined, ''),
  )
  const hasShape = route.endpoint?.declared?.body !== undefined || route.method !== 'GET'
  const scope: Scope = {
    evidence,
    path: ['', literalsOf(route.pattern).at(-1) ?? ''],
    atoms: hasShape ? inputAtoms(samples, ({ seen }) => seen.sent) : [],
    holders: [],
    isField: false,
    more: (own, name) => relatedFormula(own, `${route.pattern} ${name}`, everything),
  }
  const formula = explain(samples, scope)
  // A reply that may depend on the path or the query would be an answer to that request, and no rule.
  const isAsked =
    samples.some(({ seen }) => seen.values.length > 0) &&
    samples.length === 1 &&
    !/^(\{\}|null|true)$/.test(canonicalJson(samples[0]?.value ?? null))
  if (formula && !(isAsked && route.method === 'GET' && formula.kind === 'constant')) return toTemplate(formula)
  const isSame = distinct(samples.map(({ value }) => canonicalJson(value ?? null))).length === 1
  return isSame && !isAsked
    ? toTemplate(withOrigin(privacy.masked(scope.path, samples[0]?.value ?? null), study.origin))
    : undefined
}
