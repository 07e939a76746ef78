import { type Json, type JsonObject, own } from '../../base/json.js'
import { remember } from '../../base/memo.js'
import { type Endpoint, nameOf } from '../../model/endpoints.js'
import { fieldWith, type Resource } from '../../model/resources.js'
import type { Claim } from '../exchange/verdict.js'
import type { Actor } from './actor.js'

/** When an exchange took place, by our clock. */
export interface Span {
  readonly sent: number
  readonly received: number
}

/** A record that verify made, as the contract says that it must now be. */
export interface Entry {
  /** The record's identity in the ledger, which stays the same through all its changes. */
  readonly key: symbol
  readonly resource: Resource
  readonly by: Actor | undefined
  /** The stored fields, in the newest version. */
  readonly fields: JsonObject
  /** Fields whose values only the service knows. What `fields` has for them is a sample. */
  readonly unseen: ReadonlySet<string>
  /** Whether the record exists. `lost` means that something unpredictable happened to it, so it is not checked. */
  readonly lifecycle: 'live' | 'deleted' | 'cascaded' | 'lost'
  /** Set if the record was there before the run. It is only ever referred to, and its lifecycle is `lost`. */
  readonly isBorrowed?: true
  /** Set, with `isBorrowed`, if verify made the record to have a caller. No check changes it, so it stays `live`. */
  readonly isEnrolled?: true
  /** Set if an effect made the record. Its id may then be learnt only later, from a list. */
  readonly isOfEffect?: true
  /** Set if the record was deleted after it was lost. */
  readonly isRemoved?: true
  /** Set if a handler may have made records that refer to it. */
  readonly mayHaveChildren?: boolean
  readonly born: Span
  readonly written: Span
  /** When it entered its state, from when a timer may take it out, and whether that move's effects are allowed for. */
  readonly timer?: { readonly entered: Span; readonly earliest: number; readonly isFollowed?: true }
  /** The claim that fails if the record next shows a wrong value. */
  readonly suspect: Claim
}

export const idOf = ({ fields, resource }: Entry): Json | undefined => own(fields, resource.id.name)

/** Whether a value is the caller's id or tenant. A record with such an id may have been there before the run. */
export const isKeyOf = (actor: Actor | undefined, id: Json | undefined): boolean =>
  [actor?.id, actor?.tenant].some((key) => key !== undefined && key === String(id))

export const isCallersOwn = (entry: Entry): boolean => isKeyOf(entry.by, idOf(entry))

export const isGone = ({ lifecycle }: Entry): boolean => lifecycle === 'deleted' || lifecycle === 'cascaded'

export const isInTenantOf = ({ resource, by }: Entry, actor: Actor | undefined): boolean =>
  by?.tenant === actor?.tenant || !fieldWith(resource, 'tenant')

export const existsFor = (entry: Entry, actor: Actor | undefined): boolean =>
  isInTenantOf(entry, actor) && (entry.by?.id === actor?.id || !fieldWith(entry.resource, 'owner'))

/** What an expression can ask of a ledger. */
export type Records = Pick<Ledger, 'of' | 'count' | 'knowsAll'>

/**
 * The records that a run has made, as the oracle believes them to be. Other records are not in it, except for those
 * borrowed to be referred to.
 */
export class Ledger {
  #entries = new Map<string, Map<symbol, Entry>>()
  /** The tables that no fork shares, and that can therefore be written in place. */
  #unshared = new Set<string>()
  #counts = new Map<string, Json>()
  #empty = new Set<string>()
  /** What `with` has laid over the tables. */
  #overlay: readonly Entry[] = []
  #firstTimer = Number.POSITIVE_INFINITY
  #archive = new Map<symbol, Entry>()
  #admitted = new Set<string>()

  /** A copy-on-write copy, which can be changed without affecting this ledger. */
  fork(): Ledger {
    const copy = new Ledger()
    copy.#entries = new Map(this.#entries)
    copy.#counts = this.#counts
    copy.#empty = this.#empty
    copy.#firstTimer = this.#firstTimer
    copy.#archive = this.#archive
    copy.#admitted = this.#admitted
    this.#unshared.clear()
    return copy
  }

  /** A read-only view of the ledger with `entries` written over it. */
  with(entries: readonly Entry[]): Records {
    const copy = this.fork()
    copy.#overlay = entries
    return copy
  }

  #table(name: string): Map<symbol, Entry> {
    if (!this.#unshared.has(name)) this.#entries.set(name, new Map(this.#entries.get(name)))
    this.#unshared.add(name)
    return remember(this.#entries, name, () => new Map())
  }

  put(entry: Entry): void {
    this.#firstTimer = Math.min(this.#firstTimer, entry.timer?.earliest ?? this.#firstTimer)
    this.#table(entry.resource.name).set(entry.key, entry)
  }

  /** Sets aside a deleted record that no check will ask for again, which keeps every search short. */
  archive(entry: Entry): void {
    this.#table(entry.resource.name).delete(entry.key)
    this.#archive.set(entry.key, entry)
  }

  /** The entries of a resource, oldest first, whatever their lifecycle. */
  of(resource: string): Entry[] {
    const stored = this.#entries.get(resource) ?? new Map<symbol, Entry>()
    const over = this.#overlay.filter((entry) => entry.resource.name === resource)
    if (over.length === 0) return [...stored.values()]
    const changed = [...stored.values()].map((entry) => over.findLast(({ key }) => key === entry.key) ?? entry)
    return [...changed, ...over.filter(({ key }) => !stored.has(key))]
  }

  all(): Entry[] {
    return [...this.#entries.keys()].flatMap((resource) => this.of(resource))
  }

  /** All entries, including the archived ones. */
  everything(): Entry[] {
    return [...this.#archive.values(), ...this.all()]
  }

  current(entry: Entry): Entry {
    return this.#entries.get(entry.resource.name)?.get(entry.key) ?? this.#archive.get(entry.key) ?? entry
  }

  /** Marks as `lost` the records that a timer may have moved by `time`. */
  expire(time: number): void {
    if (time < this.#firstTimer) return
    for (const entry of this.all())
      if (entry.lifecycle === 'live' && entry.timer && entry.timer.earliest <= time)
        this.put({ ...entry, lifecycle: 'lost' })
  }

  /** What was last noted of a sequence: its count or last value, or `null` if the oracle has lost track of it. */
  count(sequence: string): Json | undefined {
    return this.#counts.get(sequence)
  }

  setCount(sequence: string, value: Json): void {
    this.#counts = new Map(this.#counts).set(sequence, value)
  }

  /** Notes that an endpoint has given this caller a success. */
  noteAdmitted(actor: Actor | undefined, endpoint: Endpoint): void {
    this.#admitted.add(JSON.stringify([actor?.id, nameOf(endpoint)]))
  }

  wasAdmitted(actor: Actor | undefined, endpoint: Endpoint): boolean {
    return this.#admitted.has(JSON.stringify([actor?.id, nameOf(endpoint)]))
  }

  /** Notes that a caller saw no record at the start: of the whole resource, at a path without an id, or with one id. */
  noteEmpty(resource: string, actor: Actor | undefined, path = ''): void {
    this.#empty = new Set(this.#empty).add(JSON.stringify([resource, actor?.id, path]))
  }

  forgetEmpty(): void {
    this.#empty = new Set()
  }

  /** Whether every record that this caller could meet there is one of ours. */
  knowsAll(resource: string, actor: Actor | undefined, path = ''): boolean {
    return [path, ''].some((place) => this.#empty.has(JSON.stringify([resource, actor?.id, place])))
  }
}
