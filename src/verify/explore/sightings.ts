import { canonicalJson, isScalar, type Json, type JsonObject } from '../../base/json.js'
import { remember } from '../../base/memo.js'
import type { Place } from '../safety/addresses.js'
import { hasMark } from '../safety/marks.js'
import { KEYS, type Kinds } from './kinds.js'

const MOST_SIGHTINGS = 5000

/** A record that a reply showed. Its values can fill the parameters of other requests. */
export interface Sighting {
  readonly kinds: Kinds
  readonly values: JsonObject
  /** The levels of the request that showed it. */
  readonly scope: readonly Place[]
  /** `made` by this run, `attached` to the reply to one of its writes, or `listed` by a read. */
  readonly origin: 'made' | 'attached' | 'listed'
  /** The values that stood for it in a path, once some have worked. */
  readonly key?: readonly Json[]
}

/** An address that has worked, or that the service gave in a `Location` or a link. */
export interface Lead {
  /** The values of all the parameters of its pattern, in their order. */
  readonly values: readonly Json[]
  readonly address: string
}

/** What replies have shown that other requests can use, besides the records that the run made. */
export class Sightings {
  readonly all: Sighting[] = []
  readonly #identities = new Set<string>()
  readonly #leads = new Map<string, Map<string, Lead>>()
  readonly #outdated = new Set<Json | undefined>()
  readonly #tags = new Map<string, string | undefined>()
  readonly #linked = new Map<string, JsonObject>()

  add(sighting: Sighting): void {
    const { kinds, values, scope, origin } = sighting
    const scalars = Object.entries(values).filter(([, value]) => isScalar(value))
    const keys = scalars.filter(([name]) => KEYS.includes(name))
    const told = canonicalJson(Object.fromEntries(keys.length > 0 ? keys : scalars))
    const identity = `${origin} ${kinds} ${scope[0]?.address} ${told}`
    if (scalars.length === 0 || this.all.length >= MOST_SIGHTINGS || this.#identities.has(identity)) return
    this.#identities.add(identity)
    this.all.push(sighting)
  }

  addLead(pattern: string, lead: Lead): void {
    remember(this.#leads, pattern, () => new Map()).set(lead.address, lead)
  }

  dropLead(pattern: string, address: string): void {
    this.#leads.get(pattern)?.delete(address)
  }

  /** Notes the ETag that the record at an address now has, or that it is no longer known. */
  noteTag(address: string, tag: string | undefined): void {
    this.#tags.set(address, tag)
  }

  tagAt(address: string): string | undefined {
    return this.#tags.get(address)
  }

  /** Notes a name that one of the run's records no longer has. */
  outdate(name: Json): void {
    if (hasMark(name)) this.#outdated.add(name)
  }

  isOutdated(values: readonly (Json | undefined)[]): boolean {
    return values.some((value) => this.#outdated.has(value))
  }

  /** The leads for a pattern, oldest first. */
  leadsTo(pattern: string): Lead[] {
    return [...(this.#leads.get(pattern)?.values() ?? [])]
  }

  /** Notes the values that a link gives to the parameters and members of an endpoint, by their names. */
  addLinked(endpoint: string, values: JsonObject): void {
    this.#linked.set(endpoint, { ...values, ...this.#linked.get(endpoint) })
  }

  linkedTo(endpoint: string): JsonObject {
    return this.#linked.get(endpoint) ?? {}
  }
}
