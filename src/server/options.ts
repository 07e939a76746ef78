import type { ContractOptions } from '../load/loaded.js'
import type { CallerWithSecret } from '../model/authentication.js'
import type { Ceilings } from './ceilings.js'
import type { HandlerSet } from './handlers/types.js'
import type { LogEntry } from './log.js'

/** What `serve` and `mock` both take. Each is as the command's flag of that name. */
export interface ServiceOptions extends ContractOptions {
  /** The address to listen on: 127.0.0.1 by default. */
  readonly host?: string
  /** The port to listen on: 4010 by default. 0 picks a free one. */
  readonly port?: number
  /** A SQLite file, `memory` or a `postgres://` URL. */
  readonly db?: string
  /** A callers file, or its entries. */
  readonly callers?: string | readonly CallerWithSecret[]
  /** A data file, or its content: the records to load into an empty store. */
  readonly data?: string | object
  /** A file whose default export `defineHandlers` gave, or that value. */
  readonly handlers?: string | HandlerSet
  /** A file or a URL with the keys of the issuer of JWTs. */
  readonly jwks?: string
  /** The origins of the web pages that may call the service. `*` is any. */
  readonly cors?: readonly string[]
  /** How many proxies stand in front of the service, and so how much of `X-Forwarded-For` to believe. */
  readonly trustProxy?: number
  readonly ceilings?: Partial<Ceilings>
  /** Receives each log entry. Without it, only errors are written, to standard error. */
  readonly log?: (entry: LogEntry) => void
}

export interface ServeOptions extends ServiceOptions {
  /** Serves away from loopback although the contract leaves authentication open. */
  readonly allowOpen?: boolean
  readonly allowPrivateWebhooks?: boolean
}

export interface MockOptions extends ServiceOptions {
  /** Makes ids and generated data repeatable. */
  readonly seed?: number | string
  /** Answers 404 below an inferred parent that does not exist. Otherwise only a deleted one is 404. */
  readonly strictParents?: boolean
  /** How many generated records each list starts with. The resources that `data` gives are left alone. */
  readonly fill?: number
  /** Answers with generated data in place of examples. */
  readonly dynamic?: boolean
  /** Answers from the schemas in place of examples, with the same reply for the same request. */
  readonly ignoreExamples?: boolean
  /** Answers 500 in place of a preferred example that breaks its schema. */
  readonly errors?: boolean
  /** Where the webhooks that OpenAPI declares are sent: a URL for all of them, or `name=URL` for some. */
  readonly webhookUrls?: readonly string[]
  /** Sends declared webhooks and callbacks to addresses that are not loopback too. */
  readonly allowRemoteWebhooks?: boolean
  /** Takes up changes to the contract, the callers and the handlers. */
  readonly watch?: boolean
  /** The token that the test controls require. Away from loopback, one is generated if none is given. */
  readonly controlToken?: string
}

export interface RunningService {
  /** The service's address, such as `http://127.0.0.1:4010`, without the contract's base path. */
  readonly url: string
  /** Finishes the requests under way, and leaves nothing running. */
  close(): Promise<void>
}
