import type { ServerResponse } from 'node:http'
import type { Json, JsonObject } from '../base/json.js'
import type { Engine } from '../engine/context.js'
import type { Endpoint } from '../model/endpoints.js'
import type { Directory } from './auth/directory.js'
import type { JwtReader } from './auth/jwt.js'
import type { Ceilings } from './ceilings.js'
import type { Command } from './claim.js'
import type { DueMoves } from './due-moves.js'
import type { Targets } from './events/targets.js'
import type { Exchange, Reply } from './exchange.js'
import type { HandlerSet } from './handlers/types.js'
import type { Log } from './log.js'
import type { Routes } from './routes.js'

/** Answers a valid request in the engine's place. It is given the path's values, by parameter. */
export type SampleResponder = (pathValues: ReadonlyMap<string, Json>) => Reply

/**
 * Answers a request that has been received, with a named example or else by `run`, which checks and performs it. `extra`
 * adds members to the record that `run` writes.
 */
export type ExamplePairer = (
  service: Service,
  request: {
    readonly exchange: Exchange
    readonly endpoint: Endpoint
    readonly params: ReadonlyMap<string, string>
    readonly isOpen: boolean
  },
  run: (extra?: JsonObject) => Promise<Reply>,
) => Promise<Reply>

/** All that answering a request needs. */
export interface Service {
  readonly command: Command
  readonly engine: Engine
  readonly routes: Routes
  readonly directory: Directory
  readonly readJwt: JwtReader | undefined
  readonly handlers: HandlerSet | undefined
  readonly targets: Targets
  readonly ceilings: Ceilings
  readonly log: Log
  /** The readers of the event stream. */
  readonly streams: Set<ServerResponse>
  readonly dueMoves: DueMoves
  /** Whether a refusal may quote its rule to the client, as a mock's does. */
  readonly quotesRules?: boolean
  /** Under `mock` only. */
  readonly pairExamples?: ExamplePairer
  /** Under `mock` only: as if each endpoint said `parents: must exist`. */
  readonly strictParents?: boolean
  /** Picks a sample responder for a request, under `mock` only. `runnable` says whether the engine could answer. */
  readonly sampleResponderFor?: (
    engine: Engine,
    exchange: Exchange,
    endpoint: Endpoint,
    runnable: boolean,
  ) => SampleResponder | undefined
}
