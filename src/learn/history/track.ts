import { canonicalJson, isObject, type Json, type JsonObject, own } from '../../base/json.js'
import { remember } from '../../base/memo.js'
import { valueAt } from '../../base/pointer.js'
import { plainName } from '../../base/words.js'
import { tryDecodePercent } from '../../wire/percent.js'
import { idempotencyOf } from '../traffic/idempotency.js'
import { isSuccess, type Observation, type Route } from '../traffic/observation.js'
import { distinct, isKey } from '../traffic/values.js'
import { knownAt } from './knowledge.js'
import { type Address, isAlive, lineOf, type Resource, type Tracked, type Use, usesOf } from './model.js'
import { idNameIn, recordsAt } from './places.js'

/** The records that one exchange was about. */
export interface Subjects {
  readonly use: Use
  /** The record at the path's own address, or the one that was created. */
  readonly record: Tracked | undefined
  readonly outer: Tracked | undefined
  readonly listed: readonly Tracked[]
}

/** Whether a path names a record that did not exist, and that the request would not have made. */
export function isMissing(subjects: Subjects | undefined): boolean {
  const { use, outer, record } = subjects ?? {}
  return Boolean((use?.outer && !outer) || (use?.own && !record && use.action !== 'put'))
}

const LABELS = ['name', 'key', 'slug', 'title']

/** Follows each record through the traffic: when it was made, written, shown and deleted. */
export class History {
  readonly subjects = new Map<Observation, Subjects>()
  readonly #byValue = new Map<string, Tracked[]>()
  readonly #keys: ReadonlyMap<Resource, readonly string[]>

  constructor(
    readonly resources: readonly Resource[],
    observations: readonly Observation[],
  ) {
    const uses = new Map<Route, Use>(resources.flatMap((one) => one.uses.map((use) => [use.route, use])))
    const addresses = [...uses.values()].flatMap(({ own, outer }) => [own, outer])
    const keysOf = (resource: Resource): string[] =>
      distinct([
        resource.id,
        ...addresses.flatMap((address) => (address?.resource === resource ? [address.key, address.alias] : [])),
      ]).filter((key) => key !== undefined)
    this.#keys = new Map(resources.map((resource) => [resource, keysOf(resource)]))
    const byIdempotencyKey = new Map<string, Subjects>()
    for (const seen of observations) {
      const use = uses.get(seen.route)
      if (!use) continue
      const key = isSuccess(seen.entry) ? idempotencyOf(seen)?.key : undefined
      const follow = (): Subjects => (isSuccess(seen.entry) ? this.#follow(seen, use) : this.#lookUp(seen, use))
      // A request that is sent again with its key gets the first one's reply, and does nothing.
      this.subjects.set(seen, key === undefined ? follow() : remember(byIdempotencyKey, key, follow))
    }
  }

  /** The record that had this id at a time. Ids may be given out again. */
  withId(resource: Resource, id: Json | undefined, index: number): Tracked | undefined {
    const holders = resource.id !== undefined && isKey(id) ? this.#holding(resource, resource.id, id) : []
    return holders.findLast((record) => isAlive(record, index)) ?? holders.findLast(({ first }) => first.index <= index)
  }

  keysOf(resource: Resource): readonly string[] {
    return this.#keys.get(resource) ?? []
  }

  #holding(resource: Resource, name: string, value: Json): Tracked[] {
    return remember(this.#byValue, `${resource.name} ${name} ${value}`, () => [])
  }

  #index(record: Tracked, value: JsonObject): void {
    const keys = this.keysOf(record.resource)
    for (const name of keys.length > 0 ? keys : ['']) {
      const key = name === '' ? labelOf(value) : own(value, name)
      const holders = isKey(key) ? this.#holding(record.resource, name, key) : undefined
      if (holders && !holders.includes(record)) holders.push(record)
    }
  }

  #lookUp(seen: Observation, use: Use): Subjects {
    const outer = use.outer && this.#at(use.outer, seen)
    const record = use.own && this.#at(use.own, seen)
    return { use, record, outer, listed: [] }
  }

  /** The records that have had an address, the latest last. */
  #everAt(address: Address, seen: Observation): Tracked[] {
    const { resource, key, alias, length } = address
    const byAlias = alias === undefined ? [] : this.#everAt({ ...address, key: alias, alias: undefined }, seen)
    if (byAlias.length > 0) return byAlias
    const text = seen.values[length - 1] ?? ''
    const outer = address.outer && this.#at(address.outer, seen)
    const loose = seen.values.slice(address.outer?.length ?? 0, key === undefined ? length : length - 1)
    return (key === undefined ? resource.records : this.#holding(resource, key, text)).filter((record) => {
      const line = lineOf(record)
      const isBelow =
        !address.outer ||
        !line.some((one) => one.resource === address.outer?.resource) ||
        (outer && line.includes(outer))
      const isNamed = key === undefined || String(knownAt(record, key, seen.index - 1)) === text
      return (
        isBelow && isNamed && (key === resource.id || loose.every((value) => line.some((one) => goesBy(one, value))))
      )
    })
  }

  #at(address: Address, seen: Observation): Tracked | undefined {
    return this.#everAt(address, seen).findLast((record) => isAlive(record, seen.index - 1))
  }

  /** The record at an address that was answered with success. One that is not known yet was there before. */
  #surely(address: Address, seen: Observation): Tracked {
    const { resource, key, length, outer } = address
    const above = outer && this.#surely(outer, seen)
    const known = this.#at(address, seen)
    if (known) return known
    const record = this.#add(resource, above, seen, false)
    if (key !== undefined) record.inPath[key] = seen.values[length - 1] ?? ''
    this.#index(record, record.inPath)
    return record
  }

  #add(resource: Resource, outer: Tracked | undefined, seen: Observation, isNew: boolean): Tracked {
    const parent = lineOf(outer).find((one) => one.resource === resource.parent)
    const created = isNew ? seen : undefined
    const record = {
      resource,
      parent,
      created,
      first: seen,
      deleted: undefined,
      absences: [],
      sightings: [],
      writes: [],
      inPath: {},
    }
    resource.records.push(record)
    return record
  }

  /** The known record that an object shows. */
  #shownBy(resource: Resource, value: JsonObject, outer: Tracked | undefined, index: number): Tracked | undefined {
    const keys = this.keysOf(resource)
    const parent = lineOf(outer).find((one) => one.resource === resource.parent)
    const id = resource.id === undefined ? undefined : own(value, resource.id)
    const fits = (record: Tracked): boolean =>
      isAlive(record, index) &&
      (!parent || !record.parent || record.parent === parent) &&
      (!isKey(id) || String(knownAt(record, resource.id ?? '', index) ?? id) === String(id))
    const holders =
      keys.length > 0
        ? keys.flatMap((name) => this.#holding(resource, name, own(value, name) ?? null))
        : this.#holding(resource, '', labelOf(value))
    return holders.find(fits)
  }

  #follow(seen: Observation, use: Use): Subjects {
    const { resource, action, shownAt } = use
    const outer = use.outer && this.#surely(use.outer, seen)
    const shown = recordsAt(seen, shownAt)
    const subjects = { use, record: undefined, outer, listed: [] }
    if (action === 'list') {
      const listed = shown.map((value) => {
        const record =
          this.#shownBy(resource, value, outer, seen.index) ??
          this.#revived(resource, value, seen) ??
          this.#add(resource, outer, seen, false)
        this.#sight(record, seen, value, use)
        return record
      })
      return { ...subjects, listed }
    }
    const given = valueAt(seen.sent, use.sentAt)
    const sent = isObject(given) ? given : {}
    const record = use.own
      ? this.#itemOf(use, use.own, seen, outer, shown[0])
      : this.#createdBy(use, seen, outer, shown[0] ?? sent)
    if (action !== 'read' && seen.route.method !== 'GET') record.writes.push({ record, seen, use, sent })
    this.#index(record, sent)
    if (shown[0]) this.#sight(record, seen, shown[0], use)
    if (action === 'delete') record.deleted = seen
    return { ...subjects, record }
  }

  #createdBy({ resource }: Use, seen: Observation, outer: Tracked | undefined, value: JsonObject): Tracked {
    // A request that is sent again, or a service that takes a create for an update, gives the same record.
    const again =
      resource.id !== undefined && isKey(own(value, resource.id)) && this.#shownBy(resource, value, outer, seen.index)
    if (again) return again
    const record = this.#add(resource, outer, seen, true)
    const [key] = this.keysOf(resource)
    const last = seen.entry.reply.headers.location
      ?.replace(/\/?([?#].*)?$/, '')
      .split('/')
      .at(-1)
    // A short reply may give the id alone, or by another name than the record does.
    const told = [
      seen.shown,
      own(value, idNameIn(value, plainName(resource.name)) ?? ''),
      last && tryDecodePercent(last),
    ].find(isKey)
    if (key !== undefined && told !== undefined && own(value, key) === undefined) record.inPath[key] = told
    this.#index(record, record.inPath)
    return record
  }

  #itemOf(
    use: Use,
    address: Address,
    seen: Observation,
    outer: Tracked | undefined,
    shown: JsonObject | undefined,
  ): Tracked {
    const { resource, route } = use
    const known =
      this.#at(address, seen) ??
      (shown && resource.id !== undefined ? this.#shownBy(resource, shown, outer, seen.index) : undefined)
    if (known) return known
    const gone = this.#everAt(address, seen).at(-1)
    const isMade = seen.entry.status === 201 || gone !== undefined || usesOf(resource, 'create').length === 0
    if (
      (route.method === 'PUT' || route.method === 'POST') &&
      use.action !== 'action' &&
      use.action !== 'part' &&
      address.key !== undefined &&
      isMade
    ) {
      use.action = 'put'
      const record = this.#add(resource, outer, seen, true)
      record.inPath[address.key] = seen.values[address.length - 1] ?? ''
      this.#index(record, record.inPath)
      return record
    }
    if (gone?.deleted && use.action === 'read') return revive(gone)
    if (gone?.deleted && use.action === 'action') {
      gone.absences.push([gone.deleted, seen])
      gone.deleted = undefined
      return gone
    }
    return gone?.deleted && use.action === 'delete'
      ? { ...gone, writes: [], sightings: [] }
      : this.#surely(address, seen)
  }

  #revived(resource: Resource, value: JsonObject, seen: Observation): Tracked | undefined {
    const gone = resource.id === undefined ? undefined : this.withId(resource, own(value, resource.id), seen.index)
    return gone?.deleted && revive(gone)
  }

  #sight(record: Tracked, seen: Observation, value: JsonObject, use: Use): void {
    record.sightings.push({ record, seen, value, use })
    this.#index(record, value)
  }
}

/** Brings back a record that was shown after its DELETE, which is then an action like any other. */
function revive(record: Tracked): Tracked {
  const use = record.writes.find(({ seen }) => seen === record.deleted)?.use
  if (use) use.action = 'action'
  record.deleted = undefined
  return record
}

const labelOf = (value: JsonObject): string =>
  String(LABELS.map((name) => own(value, name)).find(isKey) ?? canonicalJson(value))

/** Whether a record was first met at a path with this value, or shows it. */
const goesBy = ({ first, sightings }: Tracked, text: string): boolean =>
  first.values.includes(text) ||
  Object.values(sightings[0]?.value ?? {}).some((value) => isKey(value) && String(value) === text)
