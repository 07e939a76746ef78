import { isScalar, type Json, type JsonObject, own, sameJson, setOwn } from '../../base/json.js'
import { memo } from '../../base/memo.js'
import { valueAt } from '../../base/pointer.js'
import type { Context } from '../../engine/context.js'
import type { Position } from '../../engine/list.js'
import { pathValuesFor } from '../../engine/path-values.js'
import type { Contract } from '../../model/contract.js'
import { existsIn, resourceOf } from '../../model/endpoint-facts.js'
import type { Endpoint, Paging } from '../../model/endpoints.js'
import { servesFile } from '../../model/files.js'
import { ifStated } from '../../model/open.js'
import type { StatedEndpoint } from '../../model/openness.js'
import { fieldInPath, fieldsSelectedBy, lookupsOf } from '../../model/path-lookups.js'
import { isHidden, type Resource } from '../../model/resources.js'
import { fillPath, parameterNames } from '../../wire/path-template.js'
import { toText } from '../../wire/text-value.js'
import type { Exchange } from '../exchange.js'

/** The request's query, but for any API key in it. */
export function queryWithoutKeys(exchange: Exchange, { access }: StatedEndpoint): URLSearchParams {
  const query = new URLSearchParams(exchange.search)
  for (const { scheme } of access.requirements.flat())
    if (scheme.kind === 'API key' && scheme.in === 'query') query.delete(scheme.parameter)
  return query
}

/** The address of another page of the list that was asked for, with the same filters, size and version. */
export function pageUrl(
  exchange: Exchange,
  endpoint: StatedEndpoint,
  { positionParameter, backParameter = '', endParameter = '', kind, firstPage = 1 }: Paging,
  position: Position,
): string | undefined {
  if (positionParameter === undefined) return undefined
  const query = queryWithoutKeys(exchange, endpoint)
  query.delete(backParameter)
  query.delete(endParameter)
  if (typeof position === 'object') query.delete(positionParameter)
  else query.set(positionParameter, toText(kind === 'page' ? Number(position) - 1 + firstPage : position))
  const path = exchange.path.replace(
    /[^\w\-.~%!$&'()*+,;=:@/]/g,
    (character) => `%${character.charCodeAt(0).toString(16).padStart(2, '0')}`,
  )
  return `${exchange.origin}${path}${query.size > 0 ? `?${query}` : ''}`
}

/**
 * The `read` endpoints of a resource. One with no field in its path, such as /me, may show another record, and so comes
 * last. Before it come those that serve only a file.
 */
const readsOf = memo(({ endpoints }: Contract) =>
  memo(({ name }: Resource) =>
    endpoints
      .filter(({ does }) => does.kind === 'read' && does.resource === name)
      .sort((a, b) => Number(servesFile(a)) - Number(servesFile(b)))
      .sort((a, b) => Number(fieldsSelectedBy(a).length === 0) - Number(fieldsSelectedBy(b).length === 0)),
  ),
)

/** As `locationOf`, also where the path of a `read` endpoint goes through the record's references. */
export async function addressOf(
  context: Context,
  exchange: Exchange,
  prefix: string,
  resource: Resource,
  record: JsonObject,
): Promise<string | undefined> {
  const { contract } = context
  const lookedUp = new Map<Endpoint, JsonObject | undefined>()
  for (const read of readsOf(contract)(resource))
    if (read.pathSteps.size > 0) lookedUp.set(read, await pathValuesFor(context, lookupsOf(contract, read), record))
  return locationOf(contract, exchange, prefix, resource, record, lookedUp)
}

/**
 * The path at which a `read` endpoint shows this record. `lookedUp` has the values that other records give to each
 * endpoint's path. Without it they are the request's own, where that goes through the same references.
 */
export function locationOf(
  contract: Contract,
  exchange: Exchange,
  prefix: string,
  resource: Resource,
  record: JsonObject,
  lookedUp?: ReadonlyMap<Endpoint, JsonObject | undefined>,
): string | undefined {
  const { version, inputs, endpoint } = exchange
  const throughReferences = (read: Endpoint, name: string): Json | undefined => {
    const { field } = fieldInPath(contract, read, name) ?? {}
    if (lookedUp && field && !isHidden(field)) return valueAt(lookedUp.get(read), [name])
    const own = endpoint && resourceOf(contract, endpoint) === resource ? [...endpoint.pathSteps] : []
    const same = own.find(([, steps]) => sameJson(steps, read.pathSteps.get(name)))
    return same && valueAt(inputs?.params, [same[0]])
  }
  const pathTo = (read: Endpoint): string | undefined => {
    if (!existsIn(contract, read, version)) return undefined
    const { path, pathFields, pathSteps } = read
    const texts: Record<string, string> = {}
    for (const name of parameterNames(path)) {
      const field = resource.fields.get(pathFields.get(name) ?? '')
      const asked = inputs?.params && own(inputs.params, name)
      const held = field && (isHidden(field) && resource.policies.paths === 'checked' ? asked : own(record, field.name))
      const value = pathSteps.has(name)
        ? throughReferences(read, name)
        : field
          ? held
          : (asked ?? (name === 'version' ? version : undefined))
      if (!isScalar(value)) return undefined
      setOwn(texts, name, toText(value))
    }
    return fillPath(path, texts)
  }
  let path: string | undefined
  for (const read of readsOf(contract)(resource)) path ??= pathTo(read)
  const selector = ifStated(contract.versioning.selectedBy)
  const inQuery = selector?.in === 'query' && version !== undefined && exchange.query.has(selector.name)
  return path === undefined
    ? undefined
    : `${prefix}${path}${inQuery ? `?${new URLSearchParams([[selector.name, version]])}` : ''}`
}
