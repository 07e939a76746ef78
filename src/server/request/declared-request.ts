import { entriesOf, isList, isObject, type Json, type JsonObject } from '../../base/json.js'
import { valueAt } from '../../base/pointer.js'
import { translateForward } from '../../engine/translate.js'
import { inputAt } from '../../expr/declared-bodies.js'
import type { Declared, Parameter } from '../../model/declared.js'
import type { Endpoint } from '../../model/endpoints.js'
import { unnested } from '../../model/presentation.js'
import type { Resource } from '../../model/resources.js'
import { withoutStayingBehind } from '../../schema/direction.js'
import type { Violation } from '../../schema/explain.js'
import { validate } from '../../schema/validate.js'
import { isCheckable } from '../../wire/body.js'
import { isFormType } from '../../wire/media-type.js'
import { decodeParameters } from '../../wire/parameters.js'
import type { Exchange } from '../exchange.js'
import type { Service } from '../service.js'
import { parseBody } from './parse-body.js'
import type { PathParams } from './path-values.js'
import type { DecodedBody } from './shaped-body.js'

/** Decodes and checks the parameters that OpenAPI declares, but for those that `isJudgedElsewhere` picks. */
export function decodeDeclaredParameters(
  exchange: Exchange,
  declared: Declared,
  path: PathParams,
  isJudgedElsewhere: (parameter: Parameter) => boolean,
): { values: ReadonlyMap<Parameter, Json>; violations: readonly Violation[] } {
  const parameters = declared.parameters.filter((parameter) => !isJudgedElsewhere(parameter))
  return decodeParameters(parameters, { path, query: exchange.search, headers: exchange.headers })
}

/** Decodes a body that OpenAPI declares. Its members become the fields of the same names, or those of `inputFields`. */
export async function decodeDeclaredBody(
  service: Service,
  exchange: Exchange,
  endpoint: Endpoint,
  resource: Resource | undefined,
): Promise<DecodedBody> {
  const { contract } = service.engine
  const body = endpoint.declared?.body
  if (!body || body.content.length === 0) return { violations: [] }
  // An empty form is a body too.
  const isEmptyForm = isFormType(exchange.headers['content-type'] ?? '')
  if (!exchange.body && !(isEmptyForm && body.required))
    return { violations: body.required ? [{ path: '', message: 'is required' }] : [] }
  const { value, content } = await parseBody(exchange, body.content, service.ceilings)
  const violations =
    content.schema && isCheckable(exchange.headers['content-type'] ?? '', content)
      ? validate(content.schema, value, 'request')
      : []
  // A client may send back what it read, so what is read-only is ignored.
  const writable =
    content.schema && violations.length === 0 ? withoutStayingBehind(content.schema, value, 'request') : value
  const place = inputAt(endpoint)
  const input = valueAt(writable, place)
  if (violations.length > 0 || !resource) return { violations, input }
  const sentIn = (given: JsonObject): JsonObject => {
    const members = entriesOf(unnested(resource.presentation.nesting, given))
    const renamed = Object.fromEntries(
      members.map(([name, member]) => [endpoint.inputFields.get(name) ?? name, member]),
    )
    return translateForward(contract, resource, renamed, exchange.version)
  }
  const list = place.at(-1) === 0 ? valueAt(writable, place.slice(0, -1)) : input
  if (endpoint.does.kind === 'create' && isList(list))
    return { violations, input, items: list.filter(isObject).map((item) => ({ input: item, sent: sentIn(item) })) }
  return { violations, input, sent: isObject(input) ? sentIn(input) : undefined }
}
