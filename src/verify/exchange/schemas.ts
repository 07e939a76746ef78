import { memo, remember } from '../../base/memo.js'
import type { Path } from '../../base/pointer.js'
import { inputAt } from '../../expr/declared-bodies.js'
import { type Contract, shapeNamed } from '../../model/contract.js'
import type { Content } from '../../model/declared.js'
import { responseFor } from '../../model/declared.js'
import { fieldsGiven, isDeclared } from '../../model/endpoint-facts.js'
import { byEncoding, type Endpoint } from '../../model/endpoints.js'
import { MULTIPART, takesFiles } from '../../model/files.js'
import { ifStated } from '../../model/open.js'
import type { Shape } from '../../model/resources.js'
import type { Schema } from '../../model/schema.js'
import { flatten, propertiesOf } from '../../schema/flatten.js'
import { shapeSchema } from '../../schema/shape-schema.js'
import { isFormType, isJsonType, PLAIN_JSON_TYPES } from '../../wire/media-type.js'

export const FORM = 'application/x-www-form-urlencoded'

export const actionOf = ({ does }: Endpoint): string | undefined => ifStated(does)?.kind

/** The resource that the endpoint acts on, if that is stated. */
export function resourceOf(contract: Contract, { does }: Endpoint): Shape | undefined {
  const stated = ifStated(does)
  return stated && 'resource' in stated ? contract.shapes.get(stated.resource) : undefined
}

export function payloadShape(contract: Contract, endpoint: Endpoint, side: 'request' | 'response'): Shape | undefined {
  const payload = ifStated(endpoint[side])
  return payload?.kind === 'shape' ? shapeNamed(contract, payload.shape) : undefined
}

const inputSchemas = memo((_: Endpoint) => new Map<string | undefined, Schema>())

/** The schema of `input`, where a shape describes the request. */
export function inputSchema(contract: Contract, endpoint: Endpoint, version: string | undefined): Schema | undefined {
  const shape = payloadShape(contract, endpoint, 'request')
  if (!shape) return undefined
  return remember(inputSchemas(endpoint), version, () => {
    const use = actionOf(endpoint) === 'update' ? 'patch' : 'whole'
    const view = { use, version, closed: endpoint.settings.unknownFields === 'refused' } as const
    const writesWhole = ['create', 'replace', 'put'].includes(actionOf(endpoint) ?? '')
    return shapeSchema(contract, shape, view, new Set(writesWhole ? fieldsGiven(contract, endpoint) : []))
  })
}

/** The media types that the endpoint takes. For a shape they carry no schema, since its schema describes `input`. */
export function requestContents(endpoint: Endpoint): readonly Content[] {
  if (isDeclared(endpoint, 'request')) return endpoint.declared?.body?.content ?? []
  if (ifStated(endpoint.request)?.kind !== 'shape') return []
  const json = [...PLAIN_JSON_TYPES, ...(endpoint.method === 'PATCH' ? ['application/merge-patch+json'] : [])]
  const types = [...byEncoding(endpoint.settings, json, [FORM]), ...(takesFiles(endpoint) ? [MULTIPART] : [])]
  return types.map((mediaType) => ({ mediaType, examples: [], at: endpoint.at }))
}

/** The schema of a body that has `schema` at `wrapper`. */
export const wrapSchema = (schema: Schema, wrapper: Path): Schema =>
  wrapper.reduceRight<Schema>(
    (inner, step) => ({ type: 'object', properties: new Map([[String(step), inner]]), required: [String(step)] }),
    schema,
  )

/** The schema of a member or an item, if `schema` describes it. */
export function innerSchema(schema: Schema, step: string | number): Schema | undefined {
  const { items, additionalProperties } = flatten(schema)
  return items ?? propertiesOf(schema).get(String(step)) ?? (additionalProperties || undefined)
}

/** The schema at `path` in a value, if `schema` describes it. */
export const schemaAt = (schema: Schema, path: Path): Schema | undefined =>
  path.reduce<Schema | undefined>((outer, step) => outer && innerSchema(outer, step), schema)

/** Names the field at `path` by the innermost named schema, such as `Line.quantity`, and finds where it is stated. */
export function fieldAt(schema: Schema, path: Path, owner: string): { subject: string; at: Schema['at'] } {
  let [subject, at] = [schema.ref?.name ?? owner, flatten(schema).at]
  let outer: Schema | undefined = schema
  for (const step of path) {
    if (!outer) break
    const inner: Schema | undefined = innerSchema(outer, step)
    if (!inner || propertiesOf(outer).has(String(step))) subject = `${outer.ref?.name ?? subject}.${step}`
    at = inner?.at ?? at
    outer = inner
  }
  return { subject, at }
}

/** The media type in which verify writes an endpoint's body: the most expressive, so JSON, then a form, then any. */
export function contentOf(endpoint: Endpoint): Content | undefined {
  const contents = requestContents(endpoint)
  return (
    contents.find(({ mediaType }) => isJsonType(mediaType)) ??
    contents.find(({ mediaType }) => isFormType(mediaType)) ??
    contents[0]
  )
}

/** The schema of the body that verify sends, without its wrapper. Undefined if the endpoint takes none. */
export function bodySchema(contract: Contract, endpoint: Endpoint): Schema | undefined {
  const content = contentOf(endpoint)
  return (
    content && (inputSchema(contract, endpoint, undefined) ?? schemaAt(content.schema ?? {}, inputAt(endpoint)) ?? {})
  )
}

/** The schema of a reply's body, where OpenAPI declares one. Without a status, it is that of the first success. */
export function replySchema({ declared }: Endpoint, status?: number): Schema | undefined {
  const response =
    status === undefined
      ? declared?.responses.find((one) => /^[2d]/.test(one.status))
      : declared && responseFor(declared, status)
  return response?.content.find(({ schema }) => schema)?.schema
}

/** The schema of a success, from OpenAPI or from the endpoint's shape. */
export function successSchema(contract: Contract, endpoint: Endpoint): Schema | undefined {
  const shape = payloadShape(contract, endpoint, 'response')
  return shape ? { ref: { name: shape.name, schema: shape.schema } } : replySchema(endpoint)
}
