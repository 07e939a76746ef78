import { groupBy } from '../../base/group-by.js'
import { showDate } from '../../base/instant.js'
import { isList, isObject, type Json, type JsonObject, own, sameJson } from '../../base/json.js'
import type { Entry } from '../../har/entry.js'
import { type Draft, type Rule, together } from '../draft.js'
import type { Evidence } from '../evidence.js'
import { headerName } from '../traffic/credentials.js'
import { bodyOf, isSuccess } from '../traffic/observation.js'
import { commonest, distinct, isNeutral, isWord, looksRandom } from '../traffic/values.js'
import { omittedAt } from './members.js'

/** The header by which requests choose a version, and replies name theirs. */
export interface Versions {
  readonly header: string
  /** The version of most of the traffic. The rules describe this one. */
  readonly main: string
  /** The successes in any other version. */
  readonly others: ReadonlySet<Entry>
  readonly entries: readonly Entry[]
}

export function versionsIn(entries: readonly Entry[]): Versions | undefined {
  const echoed = entries.flatMap(({ request, reply }) =>
    Object.keys(request.headers).filter(
      (name) => /version/.test(name) && reply.headers[name] === request.headers[name],
    ),
  )
  const header = commonest(echoed)
  const main = header && commonest(entries.filter(isSuccess).flatMap(({ reply }) => reply.headers[header] ?? []))
  if (!header || !main) return undefined
  const others = entries.filter((entry) => isSuccess(entry) && (entry.reply.headers[header] ?? main) !== main)
  return { header, main, others: new Set(others), entries }
}

/** A date in `Deprecation` (RFC 9745) or `Sunset` (RFC 8594). */
function dateIn(text: string | undefined): string | undefined {
  const time = text?.startsWith('@') ? Number(text.slice(1)) * 1000 : Date.parse(text ?? '')
  return Number.isNaN(time) ? undefined : showDate(time)
}

const inOrder = (a: string, b: string): number => a.localeCompare(b, 'en', { numeric: true })

/** The versions up to the main one with their dates, and how the fields of each differ. */
export function versionRules(evidence: Evidence, versions: Versions | undefined): Rule[] {
  if (!versions) return []
  const { header, main, entries } = versions
  const known = entries.filter(
    (entry) =>
      (isSuccess(entry) || entry.status === 410) &&
      isWord(entry.reply.headers[header] ?? entry.request.headers[header] ?? ''),
  )
  const groups = [...groupBy(known, ({ request, reply }) => reply.headers[header] ?? request.headers[header] ?? main)]
    .filter(
      ([name, group]) => inOrder(name, main) <= 0 && (group.some(isSuccess) || dateIn(group[0].reply.headers.sunset)),
    )
    .sort(([a], [b]) => inOrder(a, b))
  const unasked = entries.find(({ request, reply }) => request.headers[header] === undefined && reply.headers[header])
    ?.reply.headers[header]
  const rows = groups.map(
    ([name, [{ reply }]]) =>
      [name, { deprecated: dateIn(reply.headers.deprecation), sunset: dateIn(reply.headers.sunset) }] as const,
  )
  const adds: Draft = {
    versions: Object.fromEntries(rows),
    settings: { versioning: { selectedBy: `header ${headerName(header)}`, defaultVersion: unasked } },
  }
  const changes = groups.flatMap(([, group], index) => {
    const next = groups[index + 1]?.[0]
    return next === main ? changesSince(evidence, group, main) : []
  })
  const entriesAsking = known.filter(({ request }) => request.headers[header])
  return [
    {
      adds: together(adds),
      at: ['settings', 'versioning', 'selectedBy'],
      says: 'Requests name a version in it, and replies repeat that.',
      entries: entriesAsking,
      onlyDescribes: true,
    },
    ...changes,
  ]
}

const objectsIn = (value: Json | undefined): JsonObject[] =>
  isList(value) ? value.flatMap(objectsIn) : isObject(value) ? [value, ...Object.values(value).flatMap(objectsIn)] : []

/** The fields that the main version added or renamed, from the records that were seen in both. */
function changesSince({ history }: Evidence, entries: readonly Entry[], version: string): Rule[] {
  const rules = new Map<string, Rule>()
  for (const entry of entries.filter(isSuccess)) {
    for (const old of objectsIn(bodyOf(entry.reply))) {
      for (const resource of history.resources) {
        const id = own(old, resource.id ?? '')
        const sighting = history
          .withId(resource, id, Infinity)
          ?.sightings.findLast(({ seen }) => seen.entry.began <= entry.began)
        const shown = sighting?.value ?? {}
        const lacking = Object.keys(shown).filter(
          (name) => !Object.hasOwn(old, name) && !resource.uses.some((use) => omittedAt(use).includes(name)),
        )
        if (!sighting || (!looksRandom(String(id)) && lacking.length > Object.keys(shown).length / 3)) continue
        const gone = distinct(Object.keys(old).filter((name) => !Object.hasOwn(shown, name)))
        for (const field of lacking) {
          const was = gone.find(
            (name) => sameJson(own(old, name), own(shown, field)) && (gone.length === 1 || !isNeutral(own(old, name))),
          )
          const [key, change] = [`${resource.name}.${field}`, was === undefined ? 'added' : `renamed from ${was}`]
          const says = `The version before shows the same record ${was === undefined ? 'without it' : `with it as ${was}`}.`
          if (was !== undefined || !rules.has(key))
            rules.set(key, {
              adds: { changes: { [key]: { version, resource: resource.name, field, change } } },
              at: ['changes', key],
              says,
              entries: [entry, sighting.seen.entry],
            })
        }
      }
    }
  }
  return [...rules.values()]
}
