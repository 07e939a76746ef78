import { isObject, type JsonObject, own } from '../../base/json.js'
import { valueAt } from '../../base/pointer.js'
import { Random } from '../../base/random.js'
import type { Entry } from '../../har/entry.js'
import type { Contract } from '../../model/contract.js'
import { ifStated } from '../../model/open.js'
import type { Shape } from '../../model/resources.js'
import { generate } from '../../schema/generate.js'
import { DEFAULT_TENANT } from '../../server/auth/directory.js'
import type { Evidence } from '../evidence.js'
import { birthOf, type Resource, type Tracked, usesOf } from '../history/model.js'
import { isTurnedAway } from '../rules/authentication.js'
import type { Fields, MadeUp } from '../rules/fields.js'
import { storedForm } from '../rules/first-records.js'
import type { Holders } from '../rules/holders.js'
import { byAge } from '../rules/listings.js'
import type { PathFields } from '../rules/path-fields.js'
import { bodyOf, isSuccess } from '../traffic/observation.js'
import type { Setting } from './replay.js'

/** What has been worked out before any rule is tried. */
export interface Groundwork {
  readonly evidence: Evidence
  readonly paths: PathFields
  readonly holders: Holders
  readonly fieldsBy: ReadonlyMap<Resource, Fields>
  readonly madeUp: MadeUp
}

const MAKES_UP = /\b(sequence\(\)|uuid\(|random\(|any\(|webhookSecret\()/

/** A resource's place in an order that has each before those that refer to it. */
const rankOf = (resource: Resource, within: readonly Resource[] = []): number =>
  Math.max(
    0,
    ...resource.references.map(({ target }) =>
      within.includes(target) || target === resource ? 0 : 1 + rankOf(target, [...within, resource]),
    ),
  )

/** The records from before the traffic that are somebody's data, as a data file would give them. */
export function oldRecordsOf(
  { evidence, fieldsBy, paths }: Groundwork,
  contract: Contract,
  seenBefore = Infinity,
): (readonly [string, JsonObject])[] {
  const resources = evidence.history.resources.toSorted((a, b) => rankOf(a) - rankOf(b))
  return resources.flatMap((resource) => {
    const shape = contract.shapes.get(resource.name)
    const isData = (record: Tracked): boolean =>
      !birthOf(record) &&
      record.first.entry.began < seenBefore &&
      !(evidence.builtIn.has(record) && shape?.firstRecords)
    const old = shape ? byAge(resource).filter(isData) : []
    return old.map(
      (record) =>
        [resource.name, fitted(storedForm(record, fieldsBy.get(resource) as Fields, paths), shape as Shape)] as const,
    )
  })
}

/** A record with the fields of a shape: no others, and a made-up value for each that it needs and no reply showed. */
function fitted(record: JsonObject, { fields }: Shape): JsonObject {
  const values = [...fields.values()].map(({ name, required, serverSets, default: fallback, schema, rules }) => {
    const isNeeded = required && !serverSets && fallback === undefined && !rules.has('state') && !rules.has('tenant')
    const value = own(record, name)
    return [
      name,
      value === undefined && isNeeded ? generate(schema, { random: Random.seeded(name), now: 0 }) : value,
    ] as const
  })
  return Object.fromEntries(values.filter(([, value]) => value !== undefined))
}

export function settingOf(groundwork: Groundwork, oldBefore?: number): Setting {
  const { evidence, holders, madeUp } = groundwork
  const { history, callers, study, times } = evidence
  const made = new Map(
    history.resources.flatMap(({ records }) =>
      records.flatMap((record) => (record.created ? [[record.created.entry, record] as const] : [])),
    ),
  )
  const known = new Set(study.entries.filter(isSuccess).map((entry) => callers.of(entry)))
  return {
    times,
    oldRecords: (contract) => [
      ...[...contract.shapes.values()].flatMap(
        ({ name, firstRecords }) => firstRecords?.records.map((record) => [name, record] as const) ?? [],
      ),
      ...oldRecordsOf(groundwork, contract, oldBefore),
    ],
    callerOf(entry: Entry) {
      const id = callers.of(entry) ?? 'nobody'
      const isUnknown = entry.status === 401 || (isTurnedAway(entry) && !known.has(id))
      return isUnknown ? undefined : { id, tenant: holders.tenantOf(entry) ?? DEFAULT_TENANT }
    },
    madeUp(entry, { name, fields }, field) {
      const record = made.get(entry)
      const noted = record && madeUp.get(record)?.[field]
      if (noted !== undefined || !MAKES_UP.test(ifStated(fields.get(field)?.serverSets)?.text ?? '')) return noted
      // An exchange past the part that was studied has only its own reply to go by.
      const resource = history.resources.find((one) => one.name === name)
      const shown = resource && valueAt(bodyOf(entry.reply), usesOf(resource, 'create', 'put')[0]?.shownAt ?? [])
      return isObject(shown) && isSuccess(entry) ? own(shown, field) : undefined
    },
  }
}
