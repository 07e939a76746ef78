import type { Contract } from '../../model/contract.js'
import type { Attempts } from '../explore/attempts.js'
import type { MadeRecords } from '../explore/made-records.js'
import type { Sightings } from '../explore/sightings.js'
import type { Receiver } from '../http/receiver.js'
import type { VerifyOptions } from '../options.js'
import type { Ledger } from '../oracle/ledger.js'
import type { Raised } from '../oracle/raise.js'
import type { CallerPool } from './caller-pool.js'
import type { Coverage } from './coverage.js'
import type { ResourceLocks } from './resource-locks.js'
import type { Tally } from './tally.js'
import type { Tokens } from './tokens.js'
import type { Transport } from './transport.js'

/** What all the checks of one run share. */
export interface Run {
  /** The contract as it is written, without proposals. */
  readonly stated: Contract
  readonly options: VerifyOptions
  readonly seed: number
  readonly callerPool: CallerPool
  readonly transport: Transport
  readonly tokens: Tokens
  /** The webhook receiver. Absent if there is nothing to receive, or the service could not reach it. */
  readonly receiver: Receiver | undefined
  readonly ledger: Ledger
  /** The events that the writes so far must have raised, each with the commands that repeat its write. */
  readonly raised: (Raised & { readonly reproduce: () => string[] })[]
  readonly tally: Tally
  readonly locks: ResourceLocks
  readonly coverage: Coverage
  /** What the run knows of the endpoints whose behaviour is open, where the ledger cannot follow. */
  readonly made: MadeRecords
  readonly sightings: Sightings
  readonly attempts: Attempts
  /** What deletes the users and organisations that the run has made, in the order in which it made them. */
  readonly farewells: (() => Promise<unknown>)[]
}
