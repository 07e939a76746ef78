import { declaredInput, declaredRecord, successContent } from '../../expr/declared-bodies.js'
import type { Contract } from '../../model/contract.js'
import type { Endpoint } from '../../model/endpoints.js'
import { servesFile } from '../../model/files.js'
import { OPEN } from '../../model/open.js'
import type { Schema } from '../../model/schema.js'
import { inputSchema, itemSchema } from '../describe/bodies.js'
import { describeEndpoint } from '../describe/describe-endpoint.js'
import { objectType } from './syntax.js'
import type { TypeWriter } from './type-writer.js'

/** What a handler of the endpoint gets and gives: bodies without their wrappers, in the newest version. */
export interface EndpointTypes {
  readonly input: string
  readonly params: string
  readonly reply: string
}

export function endpointTypes(contract: Contract, endpoint: Endpoint, writer: TypeWriter): EndpointTypes {
  const described = describeEndpoint(contract, endpoint, undefined)
  const { parameters } = described
  const { request, response } = endpoint
  // A type cannot refuse unknown fields, so one view serves either way.
  const lenient = { ...endpoint, settings: { ...endpoint.settings, unknownFields: OPEN } }
  const input = inputSchema(contract, lenient, undefined) ?? declaredInput(endpoint, described)
  const reply = servesFile(endpoint)
    ? undefined
    : (itemSchema(contract, endpoint, undefined) ?? declaredRecord(endpoint, successContent(endpoint, described)))
  const typeOf = (schema: Schema | undefined, isOpen: boolean): string =>
    schema ? writer.typeOf(schema) : isOpen ? 'unknown' : 'undefined'
  const inAddress = parameters.filter((one) => one.in === 'path' || one.in === 'query')
  const params = inAddress
    .filter((one) => inAddress.find(({ name }) => name === one.name) === one)
    .map(({ name, schema, required, description, implied }) => ({
      name,
      type: writer.typeOf(schema),
      optional: !required && (schema.default === undefined || implied),
      about: description,
    }))
  return {
    input: typeOf(input, request.kind === 'open'),
    params: objectType(params),
    reply: typeOf(reply, response.kind === 'open'),
  }
}
