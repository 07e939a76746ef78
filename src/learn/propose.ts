import { groupBy } from '../base/group-by.js'
import { sameJson, stringifyJson } from '../base/json.js'
import { valueAt } from '../base/pointer.js'
import { type Draft, draftOf, entriesIn, operationRule, type Rule, together } from './draft.js'
import type { Evidence } from './evidence.js'
import type { Resource } from './history/model.js'
import { isMissing } from './history/track.js'
import { anyoneRules, schemeRules } from './rules/authentication.js'
import { constraintsFor, keyRules } from './rules/constraints.js'
import { departuresAt } from './rules/departures.js'
import { effectsOf, partEffectOf } from './rules/effects.js'
import { errorRules } from './rules/errors.js'
import { eventRules } from './rules/events.js'
import { type Fields, fieldsOf, type MadeUp } from './rules/fields.js'
import { firstRecordRules } from './rules/first-records.js'
import { guardsFor } from './rules/guards.js'
import { headerRules } from './rules/headers.js'
import { Holders } from './rules/holders.js'
import { limitRules } from './rules/limits.js'
import { listRules } from './rules/lists.js'
import { operationOf, statusOf } from './rules/operations.js'
import { PathFields } from './rules/path-fields.js'
import { isAboutTheRequest } from './rules/refusals.js'
import { fixedReplyOf } from './rules/replies.js'
import { softDeleteRules } from './rules/soft-delete.js'
import { type Machine, machineOf } from './rules/states.js'
import { unsentRules } from './rules/unsent.js'
import { type Versions, versionRules } from './rules/versions.js'
import { replyOf } from './rules/views.js'
import { keyOf, type Observation } from './traffic/observation.js'
import type { Groundwork } from './trial/setting.js'
import type { Trial } from './trial/trial.js'

export function groundworkOf(evidence: Evidence): Groundwork {
  const [paths, holders] = [new PathFields(evidence.history), new Holders(evidence)]
  const madeUp: MadeUp = new Map()
  const fieldsBy = new Map(
    evidence.history.resources.map((resource) => [
      resource,
      fieldsOf(evidence, resource, paths, madeUp, holders.fieldOf(resource)),
    ]),
  )
  return { evidence, paths, holders, fieldsBy, madeUp }
}

/**
 * Proposes rules in rounds, and has `trial` judge each round. The frame comes first, then what successes show, and
 * last what refusals show, since only a twin that already works can tell which refusals it does not explain.
 */
export async function proposeAll(groundwork: Groundwork, versions: Versions | undefined, trial: Trial): Promise<void> {
  const { evidence, paths, holders, fieldsBy } = groundwork
  const { history, study, privacy, contract } = evidence
  const safe = (rules: readonly Rule[]): Rule[] =>
    rules.flatMap((rule) => {
      const [otherwise] = rule.otherwise ? safe([rule.otherwise]) : []
      return privacy.holdsSecret([rule.adds, rule.says]) ? (otherwise ?? []) : { ...rule, otherwise }
    })
  const fieldsFor = (resource: Resource): Fields => fieldsBy.get(resource) as Fields
  const all = [...fieldsBy.values()]
  const uses = history.resources.flatMap((resource) => resource.uses)
  const machines = new Map(
    history.resources.map((resource) => [resource, machineOf(evidence, resource, fieldsFor(resource))]),
  )
  const schemes = schemeRules(evidence)
  const others = study.routes.filter((route) => route.successes.length > 0 && !uses.some((use) => use.route === route))

  await trial.frame(
    safe([
      ...schemes,
      ...asOne(all.map(({ skeleton }) => skeleton)),
      ...holders.rules(),
      ...firstRecordRules(evidence, fieldsBy, paths),
    ]),
  )
  await trial.frame(
    safe([
      ...uses.map((use) => operationOf(evidence, use, paths)),
      ...others.flatMap((route) => fixedReplyOf(evidence, route) ?? []),
    ]),
  )
  const isKept = (draft: Draft, key: string): boolean => draft.operations?.[key]?.does !== undefined
  const framed = draftOf(trial.rules)
  const kept = uses.filter(({ route }) => isKept(framed, keyOf(route)))
  const open = study.routes.filter((route) => route.successes.length > 0 && !isKept(framed, keyOf(route)))
  for (const route of open)
    evidence.questions.push({
      about: `What ${keyOf(route)} does`,
      request: 'Send it several times, and read what it may have changed.',
    })
  await trial.frame(
    safe([
      ...open
        .filter(({ endpoint }) => !endpoint)
        .map((route) => ({
          ...operationRule(keyOf(route), { does: 'not shown', status: statusOf(route) }),
          says: 'No rule explains its replies.',
          entries: entriesIn(route.successes),
        })),
      ...kept.map((use) => replyOf(evidence, use, fieldsFor(use.resource))),
      ...anyoneRules(evidence, schemes.length > 0),
      ...all.flatMap(({ notes }) => notes),
      ...study.routes.flatMap((route) => departuresAt(route, Boolean(contract?.endpoints.length))),
    ]),
  )
  const lists = listRules(evidence, fieldsBy, holders).filter(({ at }) => isKept(framed, String(at[1])))
  const hasState = (rule: Rule): boolean =>
    [...machines].some(
      ([{ name }, machine]) =>
        stringifyJson(rule.at) === stringifyJson(['resources', name, 'fields', machine?.field ?? null]),
    )
  const effects = kept.flatMap((use) => {
    if (
      use.route.method === 'GET' ||
      ['list', 'delete'].includes(use.action) ||
      machines.get(use.resource)?.moves.has(use)
    )
      return []
    return use.action === 'part' ? partEffectOf(use) : effectsOf(evidence, use, fieldsFor(use.resource))
  })
  await trial.measure()
  await trial.test(
    safe([
      ...versionRules(evidence, versions),
      ...all.flatMap(({ rules }) => rules.filter((rule) => !hasState(rule))),
      ...[...machines.values()].flatMap((machine) => (machine ? [machine.rule, ...machine.notes] : [])),
      ...effects,
      ...history.resources.flatMap(softDeleteRules),
      ...headerRules(evidence),
      ...lists,
    ]),
  )
  await explainRefusals(groundwork, machines, trial, safe)
  const learned = draftOf(trial.rules)
  const implied = history.resources.flatMap((resource) => [
    ...keyRules(evidence, resource, fieldsFor(resource), paths),
    ...unsentRules(resource, fieldsBy, learned),
  ])
  await trial.test(safe(implied.filter(({ adds }) => !sameJson(together(learned, adds), learned))))
  await trial.test(safe([...limitRules(evidence), ...eventRules(evidence, draftOf(trial.rules))]))
  await trial.test(safe(errorRules(evidence, trial.outcomes)))
}

/** Rules as one, with each still giving its own evidence. Resources refer to each other, so none can stand alone. */
const asOne = (rules: readonly Rule[]): Rule[] =>
  rules.length === 0
    ? []
    : [
        { adds: together(...rules.map(({ adds }) => adds)), at: [], says: '', entries: [], onlyDescribes: true },
        ...rules,
      ]

/** How many unexplained refusals of one route are looked into in a round, and how many rounds there are. */
const MOST = { refusals: 12, rounds: 2 }

async function explainRefusals(
  { evidence, fieldsBy, paths }: Groundwork,
  machines: ReadonlyMap<Resource, Machine | undefined>,
  trial: Trial,
  safe: (rules: readonly Rule[]) => Rule[],
): Promise<void> {
  const tried = new Set<Observation>()
  for (let round = 0; round < MOST.rounds; round++) {
    const draft = draftOf(trial.rules)
    const unexplained = evidence.study.routes.flatMap(({ seen }) =>
      seen
        .filter((one) => !tried.has(one) && isAboutTheRequest(one) && isTakenOrUnknown(trial, one))
        .slice(0, MOST.refusals),
    )
    const rules = unexplained.flatMap((seen) => {
      const subjects = evidence.history.subjects.get(seen)
      if (!subjects || isMissing(subjects)) return []
      const { resource } = subjects.use
      const guards = guardsFor(evidence, seen, subjects, machines.get(resource)).filter(
        ({ at }) => valueAt(draft, [...at, 'onlyIf']) === undefined,
      )
      const constraints = constraintsFor(evidence, seen, subjects, fieldsBy.get(resource) as Fields, paths)
      const candidates =
        seen.entry.status === 409 && subjects.record ? [...guards, ...constraints] : [...constraints, ...guards]
      const chain = candidates
        .slice(0, 4)
        .reduceRight<Rule | undefined>(
          (next, rule) => ({ ...rule, otherwise: rule.otherwise ? { ...rule.otherwise, otherwise: next } : next }),
          undefined,
        )
      return chain ? [{ seen, chain }] : []
    })
    // Two guards of one route would take each other's place, so the second waits for the next round.
    const chosen = [
      ...groupBy(rules, ({ chain }) =>
        chain.adds.operations || chain.adds.states ? stringifyJson(chain.at) : stringifyJson(chain.adds),
      ).values(),
    ].map(([first]) => first)
    for (const { seen } of chosen) tried.add(seen)
    await trial.test(safe(chosen.map(({ chain }) => chain)))
  }
}

/** Whether the twin took a request that the service refused, failed on it, or wanted a credential where the service hid a record. */
function isTakenOrUnknown({ outcomes }: Trial, { entry }: Observation): boolean {
  const outcome = outcomes.get(entry)
  return outcome !== undefined && [undefined, 'unauthenticated', 'internal'].includes(outcome.raised)
}
