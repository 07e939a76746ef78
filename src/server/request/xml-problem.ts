import { parseJson } from '../../base/json.js'
import type { Schema } from '../../model/schema.js'
import { isJsonType, isXmlType, negotiate } from '../../wire/media-type.js'
import { writeXml } from '../../wire/xml/write.js'
import type { Exchange, Reply } from '../exchange.js'

const [AS_JSON, AS_XML] = ['application/problem+json', 'application/problem+xml']

/** Problem details in XML (RFC 9457, appendix B), where each item of a list is an `i`. */
const PROBLEM: Schema = {
  xml: { name: 'problem', namespace: 'urn:ietf:rfc:7807' },
  properties: new Map([
    ...['type', 'title', 'status', 'detail', 'code'].map((name): [string, Schema] => [name, {}]),
    ['fields', { type: 'array', xml: { nodeType: 'element' }, items: { xml: { name: 'i' } } }],
  ]),
}

/** Problem details in the form in which the operation would answer this client: XML, or else JSON as they are. */
export function inClientsForm({ endpoint, headers }: Exchange, problem: Reply): Reply {
  const types = endpoint?.declared?.responses.flatMap(({ content }) => content.map(({ mediaType }) => mediaType)) ?? []
  const xml = types.filter((type) => isXmlType(type) && !type.startsWith('image/'))
  const chosen = xml.length > 0 && negotiate(headers.accept, [...types.filter(isJsonType), ...xml, AS_XML, AS_JSON])
  if (!chosen || !isXmlType(chosen)) return problem
  const body = writeXml(parseJson(String(problem.body)), PROBLEM)
  return { ...problem, headers: { ...problem.headers, 'Content-Type': AS_XML }, body }
}
