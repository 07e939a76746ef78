import { entriesOf } from '../../base/json.js'
import type { Contract } from '../../model/contract.js'
import { writesMany } from '../../model/endpoint-facts.js'
import { type Endpoint, nameOf } from '../../model/endpoints.js'
import { flatten } from '../../schema/flatten.js'
import { tryDecodePercent } from '../../wire/percent.js'
import { type HttpReply, type HttpRequest, isRead, isSuccess, jsonOf, splitTarget } from '../exchange/message.js'
import { routerOf } from '../exchange/read-request.js'
import { actionOf } from '../exchange/schemas.js'
import { kindsOfEndpoint } from '../explore/kinds.js'
import { recordIn } from '../explore/records-shown.js'
import type { VerifyOptions } from '../options.js'
import type { Actor } from '../oracle/actor.js'
import { endpointsNamed } from '../setup/endpoints.js'
import { isAtRecord, isWithin, levelsOf, type Place, placeAt, readerAt } from './addresses.js'
import { Bystanders, collectionOf } from './bystanders.js'
import { type Effect, effectOf, onlyAdds } from './effects.js'
import { hasMark } from './marks.js'

/**
 * What is known to be at an address. `own`: a record that this run made, and has read back there. `vacant`: nothing.
 * `stated`: one of this run's records by the contract's own tables, where no read can confirm that.
 */
export type Occupant = 'own' | 'vacant' | 'stated'

/** A request as the gate sees it. */
export interface Passage {
  readonly request: HttpRequest
  readonly caller?: Actor
  readonly endpoint?: Endpoint
}

/** The address of a record whose path has no id, such as `/cart`. Each caller has another record there. */
export const addressWithoutId = ({ path }: Endpoint, caller: Actor | undefined): string => `${path} as ${caller?.id}`

/**
 * Decides whether a request may be sent. It goes by the request itself and by the contract as written, so no mistake in
 * a probe, and no guess about the contract, can send a write to somebody else's record.
 */
export class Gate {
  /** Why this run writes nothing at all, if that is so. */
  readonly closedBecause: string | undefined
  readonly bystanders = new Bystanders()
  readonly #occupants = new Map<string, Occupant>()
  readonly #allowed: ReadonlySet<string>
  readonly #given: Readonly<Record<string, string>>

  constructor(
    private readonly contract: Contract,
    isLoopback: boolean,
    { readOnly, allowWrites, allow = [], params = {} }: Omit<VerifyOptions, 'baseUrl'>,
  ) {
    if (readOnly) this.closedBecause = 'it writes, and the run is --read-only'
    else if (!isLoopback && !allowWrites)
      this.closedBecause = 'it writes, which away from loopback needs --allow-writes'
    this.#allowed = new Set(endpointsNamed(contract, allow).map(nameOf))
    this.#given = params
  }

  occupantOf(address: string): Occupant | undefined {
    return this.#occupants.get(address)
  }

  note(address: string, occupant: Occupant | undefined): void {
    if (occupant) this.#occupants.set(address, occupant)
    else this.#occupants.delete(address)
  }

  isAllowed(endpoint: Endpoint): boolean {
    return this.#allowed.has(nameOf(endpoint))
  }

  /** Why no request to the endpoint can pass, whatever records the run has made. */
  bars(endpoint: Endpoint): string | undefined {
    const effect = effectOf(this.contract, endpoint)
    if (effect.kind === 'read') return undefined
    if (this.closedBecause !== undefined || this.#isFree(endpoint, effect)) return this.closedBecause
    return levelsOf(this.contract, endpoint).length > 0 || isStated(endpoint) ? undefined : reasonFor(effect, [])
  }

  /** Why the request may not be sent. Undefined if it may. */
  refusalOf(passage: Passage): string | undefined {
    const { endpoint, places, texts, isDeclared } = this.#route(passage)
    const unknown: Effect = { kind: isRead(passage.request) ? 'read' : 'change' }
    const effect = endpoint && isDeclared ? effectOf(this.contract, endpoint) : unknown
    if (effect.kind === 'read') return undefined
    if (this.closedBecause !== undefined) return this.closedBecause
    if (!endpoint) return 'it writes to a path that the contract does not have'
    if (isDeclared && this.#isFree(endpoint, effect, texts))
      return effect.kind === 'create' && !isStated(endpoint) ? this.#clashOf(endpoint, places, passage) : undefined
    if (isStated(endpoint) && (isDeclared || places.length > 0)) {
      const address = places.at(-1)?.address ?? addressWithoutId(endpoint, passage.caller)
      if (this.#occupants.has(address)) return undefined
    }
    let isVacant = false
    for (const { level, address } of places.toReversed()) {
      const occupant = this.#occupants.get(address)
      if (occupant === 'own') return undefined
      isVacant ||= occupant === 'vacant'
      // A service may find a record by its id alone, so an own parent in the path proves nothing of it.
      if (!isVacant && readerAt(this.contract, level)) break
    }
    const isNew = this.#occupants.get(places.at(-1)?.address ?? '') === 'vacant' && effect.kind === 'create'
    return isNew && (effect.risk === undefined || this.isAllowed(endpoint)) ? undefined : reasonFor(effect, places)
  }

  /** Forgets the addresses that a deletion has freed, since a service may give them to somebody else's records. */
  observe(passage: Passage, reply: HttpReply): void {
    if (passage.request.method !== 'DELETE' || !isSuccess(reply)) return
    const { endpoint, places } = this.#route(passage)
    const freed = endpoint && isAtRecord(this.contract, endpoint) ? places.at(-1)?.address : undefined
    for (const address of freed === undefined ? [] : this.#occupants.keys())
      if (isWithin(address, freed ?? '')) this.#occupants.delete(address)
  }

  /** Whether a write needs no record of this run's: it searches, it plainly creates, or the user named it. */
  #isFree(endpoint: Endpoint, { kind }: Effect, texts: ReadonlyMap<string, string> = new Map()): boolean {
    const isAllowed = this.isAllowed(endpoint)
    const action = actionOf(endpoint)
    const adds = onlyAdds(this.contract, endpoint) || (isAllowed && !isAtRecord(this.contract, endpoint))
    if (kind === 'search' || action === 'create' || (kind === 'create' && action !== 'put' && adds)) return true
    // Naming an operation does not name a record, so each value in its path must be the user's, or verify's own.
    const isChosen = (name: string, text: string): boolean =>
      this.#given[name] === text ||
      hasMark(text) ||
      (endpoint.declared?.parameters ?? []).some((one) => one.name === name && flatten(one.schema).enum)
    return isAllowed && [...texts].every(([name, text]) => isChosen(name, tryDecodePercent(text) ?? text))
  }

  /** Why a create may not be sent, if it has the id or the name of a listed record. Some creates overwrite that. */
  #clashOf(endpoint: Endpoint, places: readonly Place[], { request }: Passage): string | undefined {
    const collection = collectionOf(this.contract, endpoint, places)
    const { values = {} } = recordIn(jsonOf(request), kindsOfEndpoint(this.contract, endpoint)) ?? {}
    const [name] = entriesOf(values).find((member) => this.bystanders.has(collection, ...member)) ?? []
    return name && `a listed record has the same ${name}, and a create might overwrite it`
  }

  /** Where the request really goes. A method that its path does not have is placed by the endpoint it was made from. */
  #route({ request, endpoint: meant }: Passage): Route {
    const { path, query } = splitTarget(request.target)
    for (const method of [request.method, meant?.method ?? 'GET']) {
      const match = routerOf(this.contract).match(method, path, query)
      if (match.kind !== 'found') continue
      const { value: endpoint, params: texts } =
        match.rivals.find(({ value }) => meant && nameOf(value) === nameOf(meant)) ?? match
      const places = levelsOf(this.contract, endpoint).map((level) => placeAt(level, texts))
      return { endpoint, texts, places, isDeclared: method === request.method }
    }
    return { texts: new Map(), places: [], isDeclared: false }
  }
}

interface Route {
  readonly endpoint?: Endpoint
  readonly texts: ReadonlyMap<string, string>
  readonly places: readonly Place[]
  /** Whether the contract has the request's method at that path. */
  readonly isDeclared: boolean
}

const isStated = (endpoint: Endpoint): boolean =>
  ![undefined, 'custom', 'reply'].includes(actionOf(endpoint)) && !writesMany(endpoint)

function reasonFor({ risk }: Effect, places: readonly Place[]): string {
  if (risk !== undefined) return `${risk}: name it with --allow to send it`
  return places.length > 0
    ? 'verify read back no record of its own at that address, and writes to no other'
    : 'it does not plainly create a record: name it with --allow to send it'
}
