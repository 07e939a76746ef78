import { Failure } from '../base/failure.js'
import { showPosition } from '../base/position.js'
import { Random } from '../base/random.js'
import type { Loaded } from '../load/loaded.js'
import { draftCommand } from '../load/loaded.js'
import type { CallerWithSecret } from '../model/authentication.js'
import { needsListedCallers } from '../model/authentication.js'
import type { Contract } from '../model/contract.js'
import { listedCallers } from '../server/auth/directory.js'
import { missingHandlers } from '../server/handlers/load.js'
import { isLoopback } from '../server/listen.js'
import { withCors } from '../server/operations/cors.js'
import type { RunningService, ServeOptions } from '../server/options.js'
import { callersOf, DEFAULT_HOST, fingerprintOf, handlersOf, logOf, start } from '../server/start.js'
import { isPostgres } from '../store/location.js'
import { type ContractSource, loadedFrom } from './contract.js'
import { type ChosenStore, defaultStore } from './default-store/choose.js'
import { type MadeCallers, makeCallers } from './made-callers.js'

/** A running service, as `serve` returns it. */
export interface Served extends RunningService {
  /** The callers that the service was given or, on loopback, those that it made: one for each role. */
  readonly callers: readonly CallerWithSecret[]
}

/** Runs a contract as a real service: durable, strict, with no guesses and no test controls. */
export async function serve(contract: ContractSource, options: ServeOptions = {}): Promise<Served> {
  const { url, callers, close } = await serveLoaded(await loadedFrom(contract, options), options)
  return { url, callers, close }
}

export async function serveLoaded(
  loaded: Loaded,
  options: ServeOptions,
): Promise<Served & { db: string; made: MadeCallers | undefined }> {
  const { contract, document, jsonServer } = loaded
  // A reading can be wrong, and a service that keeps real data should rest only on what a person has seen.
  if (document)
    throw new Failure(
      `${contract.file} is an ordinary document, and serve runs only what is stated exactly.`,
      `Run "${draftCommand(contract.file)}", check what it read, and serve that file.`,
    )
  if (jsonServer)
    throw new Failure(
      `${jsonServer.file} is a json-server file, and serve runs only what is stated exactly.`,
      `Run "ninefold mock" on it. Or write its contract with "ninefold draft", and serve that with --data ${jsonServer.file}.`,
    )
  const { host = DEFAULT_HOST, cors = [], allowPrivateWebhooks = false } = options
  checkGuarded(contract, host, options)
  const handlers = await handlersOf(options)
  const missing = missingHandlers(contract, handlers)
  if (missing) throw missing

  const given = callersOf(contract, options.callers)
  const needsCallers = !given && !handlers?.hooks.caller && contract.authentication.schemes.some(needsListedCallers)
  if (needsCallers && !isLoopback(host)) {
    throw new Failure(
      `The service would be reachable at ${host}, and has no callers.`,
      'List them in a file of {id, secret, roles, tenant}, and name it with --callers.',
    )
  }
  const { db, confirm }: ChosenStore =
    options.db === undefined ? await defaultStore(loaded, logOf(options)) : { db: options.db }
  const made = needsCallers ? makeCallers(contract, db === 'memory' || isPostgres(db) ? undefined : db) : undefined
  const callers = given ?? made?.callers ?? []

  const { runtime, url } = await start(
    {
      command: 'serve',
      contract,
      handlers,
      directory: listedCallers(callers),
      fingerprint: fingerprintOf(loaded, false),
    },
    options,
    { db, allowPrivateWebhooks, random: Random.secure(), alsoWithoutBase: false },
    ({ respond }) => {
      confirm?.()
      return { respond: withCors(respond, cors, false) }
    },
  )
  return { url, callers, db, made, close: () => runtime.close() }
}

/** Throws if the service would start with authentication that is unread, unsafely open, or lacks its JWT keys. */
function checkGuarded(
  { parts, authentication }: Contract,
  host: string,
  { allowOpen, jwks, callers }: ServeOptions,
): void {
  const { state, at } = parts.authentication
  const place = at ? `${showPosition(at)}: ` : ''
  if (state === 'unread') {
    throw new Failure(
      `${place}Authentication is described only in prose, which is never interpreted, so anyone could call the service.`,
      'Write a table with the columns Scheme, Kind and Where; or "None." if the service needs no credential.',
    )
  }
  if (state === 'open' && (callers !== undefined || jwks !== undefined)) {
    throw new Failure(
      `${place}Authentication is open, so the ${callers === undefined ? 'keys' : 'callers'} would never be asked for, and anyone could call the service.`,
      `State its schemes under the title "5. Authentication", or leave out ${callers === undefined ? '--jwks' : '--callers'}.`,
    )
  }
  if (state === 'open' && !isLoopback(host) && !allowOpen) {
    throw new Failure(
      `${place}Authentication is open, and the service would be reachable at ${host}.`,
      'State it in the contract, or add --allow-open to let anyone call.',
    )
  }
  const jwt = authentication.schemes.find(({ kind }) => kind === 'JWT')
  if (jwt && jwks === undefined && !authentication.schemes.some(needsListedCallers)) {
    throw new Failure(
      `${showPosition(jwt.at)}: The scheme ${jwt.name} takes JWTs, and there are no keys to check them with.`,
      'Name the issuer’s key set, a file or a URL, with --jwks.',
    )
  }
}
