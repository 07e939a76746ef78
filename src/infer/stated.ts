import { entriesOf, type JsonObject } from '../base/json.js'
import type { Endpoint } from '../model/endpoints.js'
import { isOpen } from '../model/open.js'

/** The proposed keys of an operation, less those for which the contract already has an answer. */
export function withoutStated(keys: JsonObject, endpoint: Endpoint): JsonObject {
  const { settings, templates } = endpoint
  const paged = !isOpen(settings.paging)
  const stated: Readonly<Record<string, unknown>> = {
    selects: endpoint.selects,
    sets: isOpen(endpoint.sets) || endpoint.sets.length > 0,
    inputFields: endpoint.inputFields.size > 0,
    parameters: endpoint.parameters.length > 0,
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
  return Object.fromEntries(entriesOf(keys).filter(([key]) => !stated[key]))
}
