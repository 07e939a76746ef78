import { own } from '../../base/json.js'
import { type Contract, shapeOf } from '../../model/contract.js'
import { resourceOf } from '../../model/endpoint-facts.js'
import { type Endpoint, nameOf } from '../../model/endpoints.js'
import { fileFieldsOf, MULTIPART } from '../../model/files.js'
import { isOpen } from '../../model/open.js'
import { type Field, isHidden, type Shape } from '../../model/resources.js'
import type { Report } from '../diagnostics/report.js'
import { innermost } from '../tables/field-type.js'

type Fault = [message: string, hint: string]

/** Checks that each file is a field of its own, and that what sends and serves files can do so. */
export function checkFiles(report: Report, contract: Contract): void {
  for (const shape of contract.shapes.values()) {
    for (const field of shape.fields.values()) {
      const [message, hint = ''] = faultInField(contract, shape, field) ?? []
      if (message) report.add('bad-file', field.at, `${shape.name}.${field.name} ${message}.`, hint)
    }
  }
  for (const endpoint of contract.endpoints) {
    const [message, hint = ''] = faultInServing(contract, endpoint) ?? faultInTaking(contract, endpoint) ?? []
    if (message) report.add('bad-file', endpoint.at, `${nameOf(endpoint)} ${message}.`, hint)
  }
}

function faultInField(contract: Contract, { firstRecords }: Shape, field: Field): Fault | undefined {
  const { name, schema, serverSets } = field
  const inner = innermost(schema)
  const held = shapeOf(contract, inner)
  if ((inner.file && !schema.file) || (held && serverSets === undefined && fileFieldsOf(held).length > 0))
    return [
      'holds a file inside a list, a map or a shape',
      'Give each file a record of its own, such as an Attachment that refers to this one.',
    ]
  if (!schema.file) return undefined
  if (serverSets !== undefined || (field.default ?? null) !== null)
    return ['is a file, and only a request can give its content', 'Clear "Default" and "Server sets".']
  if (firstRecords?.records.some((record) => (own(record, name) ?? null) !== null))
    return ['is a file, which a first record cannot have', 'Leave it out of the records, and upload it.']
  return undefined
}

function faultInServing(
  { shapes }: Contract,
  { response, does, method, status, handler }: Endpoint,
): Fault | undefined {
  if (response.kind !== 'file' || isOpen(does)) return undefined
  const { shape, field } = response
  const isPlainRead = does.kind === 'read' && does.resource === shape && (method === 'GET' || method === 'HEAD')
  if (!isPlainRead || handler !== undefined || (status !== 200 && !isOpen(status)))
    return [
      `cannot answer with the file ${shape}.${field}`,
      `Make it a GET that does "read ${shape}", with the status 200 and no Handler.`,
    ]
  if (isHidden(shapes.get(shape)?.fields.get(field) as Field))
    return [`serves ${shape}.${field}, which no reply may show`, 'Drop the rule "write-only" or "shown once".']
  return undefined
}

function faultInTaking(contract: Contract, endpoint: Endpoint): Fault | undefined {
  const { request, declared, parameters } = endpoint
  const parameter = parameters.find((each) => each.kind === 'value' && innermost(each.schema).file)
  if (parameter) return [`has a file as its parameter "${parameter.name}"`, 'Make it a field of the Request.']
  const resource = request.kind === 'declared' ? resourceOf(contract, endpoint) : undefined
  if (!resource || fileFieldsOf(resource).length === 0) return undefined
  return declared?.body?.content.some(({ mediaType }) => mediaType.startsWith(MULTIPART))
    ? ['takes a file, but only OpenAPI describes its body', `Add "request: ${resource.name}" to its x-ninefold.`]
    : undefined
}
