import type { Json, JsonObject } from '../../base/json.js'
import { memo } from '../../base/memo.js'
import { type KeyPlace, keyInHeader, type Scheme } from '../../model/authentication.js'
import type { Contract } from '../../model/contract.js'
import { isDeclared } from '../../model/endpoint-facts.js'
import type { Endpoint } from '../../model/endpoints.js'
import { errorRuleFor } from '../../model/errors.js'
import { ifStated } from '../../model/open.js'
import { parseCookies } from '../../wire/cookies.js'
import { negotiate } from '../../wire/media-type.js'
import { parseQuery } from '../../wire/query.js'
import { Router } from '../../wire/router.js'
import { spanningIn } from '../../wire/spanning.js'
import { type HttpRequest, headerOf, splitTarget } from './message.js'
import { badRequest, readBody } from './read-body.js'
import { readParameters } from './read-parameters.js'
import { askedVersion, versionRefusals } from './read-version.js'
import { payloadShape } from './schemas.js'
import { claimOn, type Refusal } from './verdict.js'

/** What the contract alone can say of a request, knowing neither the records nor the callers. */
export interface Reading {
  readonly request: HttpRequest
  readonly endpoint?: Endpoint
  /** The version that the request names, listed or not, or else the default one. */
  readonly version?: string
  readonly params: JsonObject
  /** The body without its wrapper, in the names of that version. */
  readonly input?: Json
  /** Every reason to refuse the request. A service may check in any order, so it may give any of them. */
  readonly refusals: readonly Refusal[]
}

export const routerOf = memo((contract: Contract) => {
  const router = new Router<Endpoint>()
  for (const endpoint of contract.endpoints) router.add(endpoint.method, endpoint.path, endpoint, spanningIn(endpoint))
  return router
})

export async function readRequest(contract: Contract, request: HttpRequest, now = Date.now()): Promise<Reading> {
  const { path, query } = splitTarget(request.target)
  const route = routerOf(contract).match(request.method, path, query)
  if (route.kind !== 'found') {
    const error = route.kind
    const why = error === 'not found' ? `there is no path ${path}` : `${path} does not take ${request.method}`
    const at = errorRuleFor(contract.errors, error)?.at
    const refusals = [{ check: 'bad_request_accepted', subject: error, at, error, why } as const]
    return { request, params: {}, refusals: isBesideEndpoints(contract, path) ? [] : refusals }
  }
  // Several operations may share a path and a method. The request is for the first that it is valid for.
  const readings: Reading[] = []
  for (const { value, params } of [route, ...route.rivals])
    readings.push(await readAs(contract, value, request, params, now))
  return readings.find(({ refusals }) => refusals.length === 0) ?? (readings[0] as Reading)
}

async function readAs(
  contract: Contract,
  endpoint: Endpoint,
  request: HttpRequest,
  path: ReadonlyMap<string, string>,
  now: number,
): Promise<Reading> {
  const version = askedVersion(contract, request, path.get('version'))
  const isListed = contract.versioning.versions.some(({ name }) => name === version)
  const { params, refusals: ofParameters } = readParameters(contract, endpoint, request, path)
  const { input, refusals: ofBody } = await readBody(contract, endpoint, request, isListed ? version : undefined)
  const refusals = [
    ...versionRefusals(contract, version, endpoint, now),
    ...missingCredential(endpoint, request),
    ...unacceptable(contract, endpoint, request),
    ...ofBody,
    ...ofParameters,
  ]
  return { request, endpoint, version, params, input, refusals }
}

/**
 * Whether a path may exist though no endpoint has it. The token path and the stream are stated outside part 4, and
 * while that part is open any path may exist.
 */
function isBesideEndpoints({ authentication, events, basePath, endpoints }: Contract, path: string): boolean {
  const stream = new Router<true>()
  if (events.stream) stream.add('GET', events.stream.path, true)
  const tokenPaths = authentication.schemes.flatMap((scheme) => ('tokenPath' in scheme ? [scheme.tokenPath] : []))
  const isTokenPath = tokenPaths.includes(path) || tokenPaths.includes(basePath + path)
  return endpoints.length === 0 || isTokenPath || stream.match('GET', path).kind === 'found'
}

function missingCredential(endpoint: Endpoint, request: HttpRequest): Refusal[] {
  const access = ifStated(endpoint.access)
  if (!access || access.anyone || access.requirements.length === 0) return []
  if (access.requirements.some((all) => all.every(({ scheme }) => carries(request, scheme)))) return []
  const claim = claimOn('credential_ignored', endpoint)
  return [{ ...claim, error: 'unauthenticated', why: 'it has no credential' }]
}

function carries(request: HttpRequest, scheme: Scheme): boolean {
  const authorization = headerOf(request, 'authorization') ?? ''
  switch (scheme.kind) {
    case 'API key':
      return carriesKey(request, scheme)
    case 'Basic':
      return /^basic +\S/i.test(authorization)
    case 'Bearer':
    case 'OAuth 2 client credentials':
    case 'JWT':
      return /^bearer +\S/i.test(authorization)
  }
}

function carriesKey(request: HttpRequest, scheme: KeyPlace): boolean {
  if (scheme.in === 'header') return keyInHeader(scheme, headerOf(request, scheme.parameter)) !== undefined
  if (scheme.in === 'query') return parseQuery(splitTarget(request.target).query).has(scheme.parameter)
  return parseCookies(headerOf(request, 'cookie')).has(scheme.parameter)
}

function unacceptable(contract: Contract, endpoint: Endpoint, request: HttpRequest): Refusal[] {
  const accept = headerOf(request, 'accept')
  const offered = endpoint.templates.reply
    ? [endpoint.replyMediaType ?? 'application/json']
    : isDeclared(endpoint, 'response')
      ? (endpoint.declared?.responses ?? []).flatMap(({ content }) => content.map(({ mediaType }) => mediaType))
      : payloadShape(contract, endpoint, 'response') && ['application/json']
  if (!offered?.length || negotiate(accept, offered) !== undefined) return []
  return [badRequest(endpoint, 'not acceptable', `it accepts only ${accept}`, true)]
}
