import { groupBy } from '../base/group-by.js'
import { toPointer } from '../base/pointer.js'
import type { Entry } from '../har/entry.js'
import type { Contract } from '../model/contract.js'
import type { Endpoint } from '../model/endpoints.js'
import { ifStated } from '../model/open.js'
import { PARTS, type PartName, type PartState } from '../model/parts.js'
import { Routes } from '../server/routes.js'
import { type Draft, draftOf, type Question, type Rule } from './draft.js'
import type { Evidence } from './evidence.js'
import { endpointName } from './output/names.js'
import { showEntries } from './output/notes.js'
import { keyOf, type Route } from './traffic/observation.js'
import { count, distinct } from './traffic/values.js'
import { placeOf } from './trial/compare.js'
import type { Outcome } from './trial/replay.js'
import type { Trial } from './trial/trial.js'

/** Something about one place of the contract, with the entries that show it. */
export interface Remark {
  readonly subject: string
  readonly message: string
  /** Such as `entries 4, 5 and 2 more`. */
  readonly entries: string
}

/** What `learn` found, and how well it holds. */
export interface Summary {
  readonly origin: string
  /** How many exchanges were replayed, how many got the real status, and how many the whole real answer. */
  readonly exchanges: number
  readonly statuses: number
  readonly reproduced: number
  /** How many entries were not used, by the reason. */
  readonly passedOver: Readonly<Record<string, number>>
  /** The state of each part in the result, and how many rules it gained. */
  readonly parts: readonly { readonly name: PartName; readonly state: PartState; readonly rules: number }[]
  /** The rules that were proposed and not kept. */
  readonly refuted: readonly Remark[]
  /** Where the service does otherwise than its contract says. */
  readonly departures: readonly Remark[]
  /** The replies that the result does not reproduce, by endpoint. */
  readonly misses: readonly Remark[]
  readonly open: readonly Pick<Question, 'about' | 'request'>[]
  /** How many records were there before the traffic. They are data, and are not in the result. */
  readonly oldRecords: number
}

interface Results {
  readonly evidence: Evidence
  readonly trial: Trial
  readonly contract: Contract
  readonly outcomes: ReadonlyMap<Entry, Outcome>
  readonly passedOver: ReadonlyMap<string, number>
  readonly files: readonly string[]
  readonly oldRecords: number
}

const PART_OF: Readonly<Record<string, PartName>> = {
  operations: 'endpoints',
  schemes: 'authentication',
  eventTypes: 'events',
  changes: 'versioning',
}

const partOf = ({ at: [first, second, third] }: Rule): string =>
  third === 'errors' && first === 'operations'
    ? third
    : first === 'settings'
      ? String(second)
      : (PART_OF[String(first)] ?? String(first))

export function summaryOf({ evidence, trial, contract, outcomes, passedOver, files, oldRecords }: Results): Summary {
  const { study, questions } = evidence
  const draft = draftOf(trial.rules)
  const { operations = {} } = draft
  const nameOf = (route: Route): string =>
    endpointName(route, operations[keyOf(route)]).replace(' ', ` ${study.basePath}`)
  // The longest key first, since one may be the start of another.
  const routes = study.routes.toSorted((a, b) => b.pattern.length - a.pattern.length)
  const named = (text: string): string =>
    routes.reduce((all, route) => all.replaceAll(keyOf(route), () => nameOf(route)), text)
  const remark = ({ at, entries }: Rule, message: string): Remark => ({
    subject:
      at[0] === 'operations'
        ? named(String(at[1]))
        : at
            .filter((step) => step !== 'fields')
            .slice(1)
            .join('.') || toPointer(at),
    message,
    entries: showEntries(entries, files),
  })
  const all = [...outcomes]
  return {
    origin: study.origin,
    exchanges: all.length,
    statuses: count(all, ([entry, { status }]) => status === entry.status),
    reproduced: count(all, ([, { misses }]) => misses.length === 0),
    passedOver: Object.fromEntries([...passedOver].filter(([, number]) => number > 0)),
    parts: PARTS.map(({ name }) => ({
      name,
      state: contract.parts[name].state,
      rules: count(trial.rules, (rule) => partOf(rule) === name && rule.says !== '' && !rule.departs),
    })),
    refuted: trial.refuted.map(({ rule, why }) => remark(rule, `${rule.says} ${why}`.trim())),
    departures: trial.rules.filter(({ departs }) => departs).map((rule) => remark(rule, rule.says)),
    misses: missesIn(all, contract, evidence.contract, files),
    open: [
      ...new Map(
        questions
          .filter((one) => !isAnswered(one, draft))
          .map(({ about, request }) => [about, { about: named(about), request: named(request) }]),
      ).values(),
    ],
    oldRecords,
  }
}

function isAnswered({ field }: Question, { resources = {}, states = {}, operations = {} }: Draft): boolean {
  if (!field) return false
  const rows = [
    ...Object.values(states[field.resource] ?? {}),
    ...Object.values(operations).filter(({ does }) => does?.endsWith(` ${field.resource}`)),
  ]
  return (
    resources[field.resource]?.fields?.[field.name]?.rules?.includes('state') ||
    rows.some(({ sets = {} }) => Object.hasOwn(sets, field.name))
  )
}

function missesIn(
  outcomes: readonly [Entry, Outcome][],
  contract: Contract,
  stated: Contract | undefined,
  files: readonly string[],
): Remark[] {
  const [routes, statedRoutes] = [new Routes(contract, false), stated && new Routes(stated, false)]
  const endpointIn = (table: Routes | undefined, { method, path, search }: Entry): Endpoint | undefined => {
    const match = table?.match(method, path, search)
    return match?.kind === 'found' && match.value.kind === 'endpoint' ? match.value.endpoint : undefined
  }
  const missed = outcomes.flatMap(([entry, { status, misses, reason }]) => {
    if (misses.length === 0) return []
    const places = distinct(misses.map((miss) => placeOf(miss) || 'the body'))
    const how =
      status === entry.status
        ? `It differs in ${places.slice(0, 3).join(', ')}${places.length > 3 ? ' and more' : ''}.`
        : `The service answered ${entry.status}, and the twin ${status}.${reason && entry.status < 400 ? ` ${reason}` : ''}`
    const isStated = ifStated(endpointIn(statedRoutes, entry)?.does) !== undefined
    const path = endpointIn(routes, entry)?.path
    return [
      {
        entry,
        subject: `${entry.method} ${path === undefined ? '(a path that no rule has)' : contract.basePath + path}`,
        message: isStated ? `${how} The contract states this endpoint, and is left as it is.` : how,
      },
    ]
  })
  return [...groupBy(missed, ({ subject, message }) => subject + message).values()].map((group) => ({
    subject: group[0].subject,
    message: group[0].message,
    entries: showEntries(
      group.map(({ entry }) => entry),
      files,
    ),
  }))
}
