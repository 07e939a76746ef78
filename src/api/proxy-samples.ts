import { Random } from '../base/random.js'
import { describeEndpoint } from '../emit/describe/describe-endpoint.js'
import { pairFor } from '../mock/samples/pairing.js'
import { NoSample, preferenceOf } from '../mock/samples/preference.js'
import { pairedReply, type Sample, sampleReply } from '../mock/samples/sample.js'
import type { Contract } from '../model/contract.js'
import type { Declared } from '../model/declared.js'
import type { Endpoint } from '../model/endpoints.js'
import { CONDITIONS } from '../model/errors.js'
import { openPartFor } from '../model/openness.js'
import { defaultVersionOf } from '../model/versions.js'
import type { Unimplemented } from '../proxy/relay.js'
import { CEILINGS } from '../server/ceilings.js'
import type { Reply } from '../server/exchange.js'
import { pathValuesOf } from '../server/request/path-values.js'
import { problem } from '../server/request/refuse.js'
import { parseQuery } from '../wire/query.js'

export interface ProxySampleOptions {
  /** Whether to generate data even where there is an example. */
  readonly dynamic: boolean
  /** Makes generated data the same for the same request. */
  readonly seed: string | undefined
}

/** The proxy's reply in place of a 501: a sample, as `mock` gives one. There is none where the contract is too open. */
export async function sampleFor(
  contract: Contract,
  request: Unimplemented,
  options: ProxySampleOptions,
): Promise<Reply | undefined> {
  const declared = declarationOf(contract, request.endpoint)
  if (!declared) return undefined
  try {
    const { source, status, headers, body } = await sampleOf(declared, request, options)
    return { status, headers: { ...headers, 'Ninefold-Source': source }, body }
  } catch (error) {
    if (error instanceof NoSample) return problem(CONDITIONS[error.condition].status, error.message)
    throw error
  }
}

function declarationOf(contract: Contract, endpoint: Endpoint): Declared | undefined {
  if (endpoint.declared || openPartFor(contract, endpoint)) return endpoint.declared
  return { ...describeEndpoint(contract, endpoint, defaultVersionOf(contract)), documentPath: ['paths', endpoint.path] }
}

async function sampleOf(
  declared: Declared,
  request: Unimplemented,
  { dynamic, seed }: ProxySampleOptions,
): Promise<Sample> {
  const { endpoint, path, query, headers } = request
  const { accept } = headers
  const random =
    seed === undefined
      ? Random.secure()
      : Random.seeded([seed, endpoint.method, endpoint.path, ...path.values()].join(' '))
  // A seeded time must not change from one request to the next either.
  const making = { random, now: seed === undefined ? Date.now() : new Date().setUTCHours(0, 0, 0, 0) }
  const preference = preferenceOf(headers, parseQuery(query))
  const pair = preference || dynamic ? undefined : await pairFor(declared, request, CEILINGS)
  if (pair) return { ...pairedReply(pair, accept, making), source: 'example' }
  const pathValues = pathValuesOf(endpoint, undefined, path)
  return sampleReply(declared, { preference: { dynamic, ...preference }, accept, pathValues, making })
}
