import { isList, isObject, isScalar } from '../../base/json.js'
import { memberIn } from '../../engine/member-filters.js'
import { parameterNamesOf } from '../../model/endpoint-facts.js'
import type { Endpoint } from '../../model/endpoints.js'
import type { Violation } from '../../schema/explain.js'
import { toText } from '../../wire/text-value.js'
import type { Exchange } from '../exchange.js'
import type { Service } from '../service.js'
import { parseBody } from './parse-body.js'
import type { DecodedBody } from './shaped-body.js'

// A list that is asked for with a body may have its parameters there, as members named with dots.

/** Decodes the body of such a list where nothing else describes it. */
export async function decodeParameterBody(
  { ceilings }: Service,
  exchange: Exchange,
  { at }: Endpoint,
): Promise<DecodedBody> {
  if (!exchange.body) return { violations: [] }
  const { value } = await parseBody(exchange, [{ mediaType: 'application/json', examples: [], at }], ceilings)
  return { violations: value === null || isObject(value) ? [] : [{ path: '', message: 'must be an object' }] }
}

export interface BodyParameters {
  /** The texts of each parameter, as a query would repeat them. */
  readonly texts: ReadonlyMap<string, readonly string[]>
  readonly violations: readonly Violation[]
}

/** The parameters in the body. One that is in the query too is left out, so that a link to the next page leads there. */
export function parametersInBody({ parsed, query }: Exchange, endpoint: Endpoint): BodyParameters {
  const [texts, violations] = [new Map<string, readonly string[]>(), [] as Violation[]]
  for (const name of parameterNamesOf(endpoint)) {
    const member = isObject(parsed) && !query.has(name) ? (memberIn(parsed, name) ?? null) : null
    const values = (isList(member) ? member : [member]).filter((value) => value !== null)
    if (!values.every(isScalar)) violations.push({ path: name, message: 'must be a value, or a list of values' })
    else if (values.length > 0) texts.set(name, values.map(toText))
  }
  return { texts, violations }
}
