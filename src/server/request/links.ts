import { isScalar, type JsonObject, own, setOwn } from '../../base/json.js'
import { memo } from '../../base/memo.js'
import type { Position } from '../../engine/list.js'
import type { Contract } from '../../model/contract.js'
import { existsIn } from '../../model/endpoint-facts.js'
import type { Endpoint, Paging } from '../../model/endpoints.js'
import { ifStated } from '../../model/open.js'
import type { StatedEndpoint } from '../../model/openness.js'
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
 * last.
 */
const readsOf = memo(({ endpoints }: Contract) =>
  memo(({ name }: Resource) =>
    endpoints
      .filter(({ does }) => does.kind === 'read' && does.resource === name)
      .sort((a, b) => Number(a.pathFields.size === 0) - Number(b.pathFields.size === 0)),
  ),
)

/** The path at which a `read` endpoint shows this record. */
export function locationOf(
  contract: Contract,
  exchange: Exchange,
  prefix: string,
  resource: Resource,
  record: JsonObject,
): string | undefined {
  const { version, inputs } = exchange
  const pathTo = (read: Endpoint): string | undefined => {
    if (!existsIn(contract, read, version)) return undefined
    const { path, pathFields } = read
    const texts: Record<string, string> = {}
    for (const name of parameterNames(path)) {
      const field = resource.fields.get(pathFields.get(name) ?? '')
      const asked = inputs?.params && own(inputs.params, name)
      const held = field && (isHidden(field) && resource.policies.paths === 'checked' ? asked : own(record, field.name))
      const value = field ? held : (asked ?? (name === 'version' ? version : undefined))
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
