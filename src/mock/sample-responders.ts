import { describeEndpoint } from '../emit/describe/describe-endpoint.js'
import { Refusal } from '../engine/refusal.js'
import type { Contract } from '../model/contract.js'
import type { Declared } from '../model/declared.js'
import type { Endpoint } from '../model/endpoints.js'
import { ifStated } from '../model/open.js'
import type { SampleResponder, Service } from '../server/service.js'
import { generationFor, type SampleOptions } from './samples/generation.js'
import { NoSample, preferenceOf } from './samples/preference.js'
import { sampleReply } from './samples/sample.js'

/** A refusal for the error of part 7 that has this status, if there is one. */
export function refusalWithStatus(
  { errors }: Pick<Endpoint, 'errors'>,
  status: number,
  message: string,
): Refusal | undefined {
  const rule = errors.rules.find((each) => each.status === status)
  if (!rule) return undefined
  const headers = status === 429 ? { 'Retry-After': '1' } : undefined
  return new Refusal(rule.condition ?? 'internal', message, {
    code: rule.condition ? undefined : ifStated(rule.code),
    headers,
    at: rule.at,
  })
}

/**
 * The declaration to take samples from. An endpoint in tables has one only if it can be run: one that they leave open
 * has no reply to sample, and answers 501.
 */
function describe(
  contract: Contract,
  endpoint: Endpoint,
  version: string | undefined,
  runnable: boolean,
): Declared | undefined {
  if (endpoint.declared || !runnable) return endpoint.declared
  // A sample reads the path from this, to give its record the id that was asked for.
  return { ...describeEndpoint(contract, endpoint, version), documentPath: ['paths', endpoint.path] }
}

/**
 * Makes the sample responders, which answer where behaviour is open or a request states a preference. They change no
 * records. With `dynamic` they give generated data in place of examples, unless a request prefers otherwise.
 */
export function sampleResponders(contract: Contract, options: SampleOptions): Service['sampleResponderFor'] {
  return ({ random, clock }, exchange, endpoint, runnable): SampleResponder | undefined => {
    const preference = asSample(() => preferenceOf(exchange.headers, exchange.query))
    if (runnable && !preference) return undefined
    const stated =
      preference?.code !== undefined &&
      !endpoint.declared &&
      refusalWithStatus(endpoint, preference.code, 'The request prefers this error.')
    const declared = describe(contract, endpoint, exchange.version, runnable)
    if (!stated && !declared) return undefined
    return (pathValues) => {
      if (stated || !declared) throw stated
      const asked = {
        ...generationFor({ random, clock }, exchange, options, preference),
        accept: exchange.headers.accept,
        pathValues,
      }
      const { source, ...reply } = asSample(() => sampleReply(declared, asked))
      exchange.source = source
      return reply
    }
  }
}

function asSample<T>(work: () => T): T {
  try {
    return work()
  } catch (error) {
    throw error instanceof NoSample ? new Refusal(error.condition, error.message) : error
  }
}
