import { Failure } from '../../base/failure.js'
import { groupBy } from '../../base/group-by.js'
import { remember } from '../../base/memo.js'
import type { Entry } from '../../har/entry.js'
import type { Contract } from '../../model/contract.js'
import { Routes } from '../../server/routes.js'
import { isJsonType } from '../../wire/media-type.js'
import { tryDecodePercent } from '../../wire/percent.js'
import { parseQuery } from '../../wire/query.js'
import { isTokenRequest } from './credentials.js'
import { bodyOf, isSuccess, keyOf, type Observation, PARAMETER, type Route } from './observation.js'
import { basePathOf, templatesOf } from './path-templates.js'
import { best, count } from './values.js'

/** The part of the traffic that rules are proposed from. */
export interface Study {
  readonly origin: string
  readonly basePath: string
  /** In order of time. */
  readonly observations: readonly Observation[]
  readonly routes: readonly Route[]
  /** The requests for a token and for the stream of events, which are no endpoints. */
  readonly tokenRequests: readonly Entry[]
  readonly streams: readonly Entry[]
  /** All of these together, in order of time. */
  readonly entries: readonly Entry[]
}

/** The host that most of the API traffic went to, unless `host` names one. */
export function chooseOrigin(entries: readonly Entry[], contract: Contract | undefined, host?: string): string {
  const byOrigin = groupBy(entries, ({ origin }) => origin)
  const routes = contract && new Routes(contract, true)
  const isRouted = ({ method, path, search }: Entry): boolean => routes?.match(method, path, search).kind === 'found'
  const named = [...byOrigin].filter(([origin]) => {
    const url = new URL(origin)
    return host === undefined || [origin, url.host, url.hostname].includes(host.replace(/\/$/, ''))
  })
  // Beacons and trackers are many, but they go to few paths and answer with little.
  const [origin] =
    best(named, ([, own]) => {
      const answered = own.filter(({ reply }) => isJsonType(reply.mediaType))
      return 1 + new Set(answered.map(({ method, path }) => `${method} ${path}`)).size + 4 * count(own, isRouted)
    }) ?? []
  if (origin !== undefined) return origin
  const hosts = [...byOrigin.keys()].map((one) => new URL(one).host)
  throw new Failure(`The traffic has no API request to ${host}.`, `Give --host one of: ${hosts.join(', ')}.`)
}

/** Rules are proposed from the start of the traffic, which keeps time and memory bounded. All of it is replayed. */
const MOST = { entries: 3000, bytes: 24 * 1024 ** 2, ofLateKind: 8, late: 1500 }

/** The start of the traffic, and a few of each kind of exchange that comes only later. */
export function selectFrom(entries: readonly Entry[]): Entry[] {
  const kinds = new Map<string, { count: number }>()
  let [bytes, late] = [0, 0]
  return entries.filter((entry, index) => {
    const { method, path, search, status, request, reply } = entry
    const names = search.replace(/=[^&]*/g, '')
    const kind = remember(kinds, `${method} ${path.replace(/[^/]*\d[^/]*/g, '')} ${names} ${status}`, () => ({
      count: 0,
    }))
    const size = (request.body?.length ?? 0) + (reply.body?.length ?? 0)
    const isEarly = late === 0 && index < MOST.entries && bytes + size <= MOST.bytes
    if (!isEarly && (kind.count >= MOST.ofLateKind || late++ >= MOST.late || bytes + size > 1.5 * MOST.bytes))
      return false
    kind.count++
    bytes += size
    return true
  })
}

const isStream = ({ reply }: Entry): boolean => reply.mediaType === 'text/event-stream'

/** Gives each exchange its route: the contract's endpoint, or else a template that the traffic itself suggests. */
export function studyOf(entries: readonly Entry[], origin: string, contract: Contract | undefined): Study {
  const streamPaths = new Set(entries.filter(isStream).map(({ path }) => path))
  const tokenPaths = new Set(entries.filter(isTokenRequest).map(({ path }) => path))
  const plain = entries.filter(({ path }) => !streamPaths.has(path) && !tokenPaths.has(path))
  const stated = contract?.endpoints.length ? new Routes(contract, false) : undefined
  const basePath = stated && contract ? contract.basePath : basePathOf(plain.filter(isSuccess).map(({ path }) => path))
  const exchanges = plain.flatMap((entry) => {
    const match = stated?.match(entry.method, entry.path, entry.search)
    const found = match?.kind === 'found' && match.value.kind === 'endpoint' ? match : undefined
    const endpoint = found?.value.kind === 'endpoint' ? found.value.endpoint : undefined
    if (!endpoint && !`${entry.path}/`.startsWith(`${basePath}/`)) return []
    const values = [...(found?.params.values() ?? [])].map((value) => tryDecodePercent(value) ?? value)
    const path = entry.path.slice(basePath.length) || '/'
    return [{ entry, endpoint, values, path, sent: bodyOf(entry.request), shown: bodyOf(entry.reply) }]
  })
  const templates = templatesOf(exchanges)
  const routes = new Map<string, Route & { seen: Observation[]; successes: Observation[] }>()
  const observations = exchanges.map(({ entry, endpoint, values, sent, shown }, index) => {
    const template = endpoint ? { pattern: endpoint.path.replace(/\{[^{}]*\}/g, PARAMETER), values } : templates[index]
    const [method, pattern = ''] = [endpoint?.method ?? entry.method, template?.pattern]
    const route = remember(routes, keyOf({ method, pattern }), () => ({
      method,
      pattern,
      endpoint,
      seen: [],
      successes: [],
    }))
    const query = parseQuery(entry.search)
    const observation = { entry, index, route, values: template?.values ?? [], query, sent, shown }
    route.seen.push(observation)
    if (isSuccess(entry)) route.successes.push(observation)
    return observation
  })
  return {
    origin,
    basePath,
    observations,
    routes: [...routes.values()],
    tokenRequests: entries.filter(({ path }) => tokenPaths.has(path)),
    streams: entries.filter(isStream),
    entries,
  }
}
