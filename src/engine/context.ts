import type { Clock } from '../base/clock.js'
import type { Json, JsonObject, MutableObject } from '../base/json.js'
import { type Path, toPointer } from '../base/pointer.js'
import type { Random } from '../base/random.js'
import type { Caller } from '../model/authentication.js'
import type { Contract } from '../model/contract.js'
import type { Occasion } from '../model/effects.js'
import type { StatedTransition } from '../model/openness.js'
import type { Resource, Shape } from '../model/resources.js'
import type { Reader, Row, Store, Transaction } from '../store/store.js'

/** A contract and the store that it runs on, with what all requests share. */
export interface Engine {
  readonly contract: Contract
  readonly store: Store
  readonly clock: Clock
  random: Random
  readonly cursorSecret: string
  /** Resources whose records still hold fields that the contract has dropped. */
  readonly leftovers: ReadonlySet<string>
  readonly callers: KnownCallers
  /** Warns the operator of a fault in the contract that a request has worked around. */
  readonly warn: (message: string) => void
  /** Runs the handler and the effects of a write. Those are writes too, so the code that writes cannot import it. */
  readonly followUp: (context: WriteContext, deed: Deed) => Promise<void>
  /** Runs the handler that a row of part 3 names. */
  readonly handleMove: (context: WriteContext, deed: Deed, row: StatedTransition) => Promise<void>
  hooks?: EngineHooks
}

/** Where the one who runs an engine may take part in its work. */
export interface EngineHooks {
  /** How to generate the records that nothing creates, where the contract's examples are not to be used for them. */
  readonly insteadOfExamples?: { readonly varied: boolean }
  /** Whether a subscription with this address is to get deliveries. */
  readonly deliversTo?: (url: string) => boolean
  /** The value for a field of a new record, in place of the one that its expression would make up. */
  readonly madeUp?: (resource: Resource, field: string) => Json | undefined
  /** Hears of each write that has actions, inside its transaction, which may yet be undone. */
  readonly onWrite?: (context: WriteContext, actions: readonly string[], change: Change) => Promise<void>
  /** Hears that a subscription is about to be removed with its pending deliveries. That too may yet be undone. */
  readonly onUnsubscribe?: (context: WriteContext, row: Row) => Promise<void>
  /**
   * Whether a `not found` names the row of `Visible if` that hid the record. Finding it takes time, from which a client of
   * a real service could tell that the record exists.
   */
  readonly explainsHiding?: boolean
}

export interface KnownCallers {
  /** The callers that the callers file lists. */
  readonly listed: readonly Caller[]
  /** Whether there can be others, as with JWTs or a handler's hook. */
  readonly admitsOthers: boolean
}

/** A record and its row. */
export interface Stored {
  readonly row: Row
  readonly record: JsonObject
}

/** A record on its way into the store. */
export interface Draft {
  readonly resource: Resource
  /** Absent while the record is being created. */
  readonly stored: Stored | undefined
  readonly record: MutableObject
  /** When it entered its state, if this write is a move. */
  entered?: number
  /** The row of part 3 that it has taken. */
  row?: StatedTransition
  removed?: boolean
  /** The numbers drawn from `sequence`, so that computing a field twice draws once. */
  numbers?: Map<string, number>
}

/** The record that an expression is about, which it reads as `self` and `old`. */
export interface Subject {
  readonly shape: Shape
  readonly self: JsonObject
  readonly old?: JsonObject
}

/** What a write did to a record. */
export interface Change extends Subject {
  readonly shape: Resource
}

/** The secrets of one request. They live no longer than it does, and no expression can read them. */
export interface Secrets {
  /** The hash of each password that was sent. They are made before the transaction, since that takes long. */
  readonly hashes: Map<string, string>
  /** The tokens that the request has made, by their digests. */
  readonly tokens: Map<string, string>
  /** The session by which the request came, or that it started by signing up. */
  session?: Session
}

export interface Session {
  readonly row: Row
  readonly user: string
  readonly token: string
}

/** A write that has been made, as its handler and its effects are told of it. */
export interface Deed extends Occasion {
  readonly change: Change
  readonly row?: StatedTransition
}

/** The caller of a request, and the version, body and parameters that it sent. */
export interface RequestInputs {
  readonly caller?: Caller
  readonly version?: string
  readonly input?: Json
  readonly params?: JsonObject
  /** The scheme, host and port by which the client reached the service, if an expression may read them. */
  readonly origin?: string
  /** Turns a place in the record into the place in the body as it was sent. */
  readonly pointerTo?: (path: Path) => string
  readonly secrets?: Secrets
  /** Whether the records of every tenant are visible, for a caller that is in none. */
  readonly acrossTenants?: boolean
}

/** One request, or one timed move, as the engine sees it. */
export interface Context<Records extends Reader = Reader> {
  readonly engine: Engine
  readonly contract: Contract
  readonly store: Records
  readonly now: number
  readonly inputs: RequestInputs
  /** The tenant whose records are visible. `undefined` means every tenant, as for a handler with no caller. */
  readonly tenant: string | undefined
  /** The owner whose records are visible. `undefined` means every owner in the tenant. */
  readonly owner: string | undefined
  /**
   * Where `Visible if` hides records. Unless this says otherwise, it does so where `owner` does: in what a request
   * names, and not in what its expressions read.
   */
  readonly hiding?: 'everywhere' | 'nowhere'
  /** The write under way, which `records.X` shows as already made. */
  readonly draft?: Draft
  /** How deeply the evaluation of derived fields is nested here. It is bounded, to catch cycles. */
  readonly depth: number
  /** How many writes have led to this one, through effects and the handlers of moves. It is bounded too. */
  readonly chain?: number
  /** What expressions read in place of the store, for the resources that it has. */
  readonly snapshot?: Snapshot
  /** Remembers what expressions have read, for as long as nothing is written. */
  readonly fetched?: Map<string, Promise<readonly JsonObject[]>>
}

/** Some records as they once were, by resource. */
export type Snapshot = Readonly<Record<string, readonly JsonObject[]>>

export type WriteContext = Context<Transaction>

export type DraftContext = WriteContext & { readonly draft: Draft }

export const contextFor = <Records extends Reader>(
  engine: Engine,
  store: Records,
  inputs: RequestInputs,
): Context<Records> => ({
  engine,
  contract: engine.contract,
  store,
  now: engine.clock.now(),
  inputs,
  tenant: inputs.caller?.tenant ?? (inputs.acrossTenants ? undefined : ''),
  owner: inputs.caller?.id ?? '',
  draft: undefined,
  depth: 0,
})

/**
 * Copies a context with another draft. The members are listed because every create does this, and a spread takes
 * several times as long.
 */
export const withDraft = <Given extends Draft | undefined>(
  { engine, contract, store, now, inputs, tenant, owner, hiding, depth, chain }: WriteContext,
  draft: Given,
): WriteContext & { readonly draft: Given } => ({
  engine,
  contract,
  store,
  now,
  inputs,
  tenant,
  owner,
  hiding,
  draft,
  depth,
  chain,
})

export const pointerIn = ({ inputs }: Context, path: Path): string => (inputs.pointerTo ?? toPointer)(path)

export const subjectOf = ({ resource, record, stored }: Draft): Subject => ({
  shape: resource,
  self: record,
  old: stored?.record,
})
