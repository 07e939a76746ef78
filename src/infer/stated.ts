import { entriesOf, isObject, type JsonObject, mapping } from '../base/json.js'
import type { Contract } from '../model/contract.js'
import type { Endpoint } from '../model/endpoints.js'
import { isOpen } from '../model/open.js'
import { writtenPathFields } from '../model/path-lookups.js'
import type { Resource } from '../model/resources.js'
import { parameterNames } from '../wire/path-template.js'

/** The proposed keys of an operation, less those for which the contract already has an answer. */
export function withoutStated(keys: JsonObject, endpoint: Endpoint): JsonObject {
  const { settings, templates } = endpoint
  const paged = !isOpen(settings.paging)
  const stated: Readonly<Record<string, unknown>> = {
    selects: endpoint.selects,
    sets: isOpen(endpoint.sets) || endpoint.sets.length > 0,
    inputFields: endpoint.inputFields.size > 0,
    requestBody: templates.request,
    itemBody: templates.item,
    listBody: templates.list,
    paging: paged,
    positionParameter: paged,
    backParameter: paged,
    sizeParameter: paged,
    firstPage: paged,
    defaultPageSize: paged,
    listOrder: !isOpen(settings.listOrder),
    totalHeader: settings.totalHeader,
    idempotencyHeader: settings.idempotencyHeader,
  }
  const rows = isObject(keys.parameters) ? entriesOf(keys.parameters) : []
  const parameters = mapping(rows.filter(([name]) => !endpoint.parameters.some((one) => one.name === name)))
  return mapping(entriesOf({ ...keys, parameters }).filter(([key]) => !stated[key])) ?? {}
}

/** The field that a path's parameter selects by in the stated endpoints of a resource whose paths start the same. */
export function statedPathField(
  { endpoints }: Contract,
  resource: Resource,
  path: string,
  index: number,
): string | undefined {
  const startOf = (template: string): string => template.split(/\{[^}]*\}/, index + 1).join('{}')
  return endpoints
    .filter(
      (one) => 'resource' in one.does && one.does.resource === resource.name && startOf(one.path) === startOf(path),
    )
    .map((one) => writtenPathFields(one).get(parameterNames(one.path)[index] ?? ''))
    .find(Boolean)
}
