import { scopeFor } from '../../expr/programs.js'
import type { Contract } from '../../model/contract.js'
import type { Body, Content, Encoding } from '../../model/declared.js'
import { fieldsGiven, resourceOf } from '../../model/endpoint-facts.js'
import { byEncoding, type Endpoint, type Payload } from '../../model/endpoints.js'
import { servesFile, takesFiles } from '../../model/files.js'
import { ifStated, type OrOpen } from '../../model/open.js'
import { fieldWith, type Shape } from '../../model/resources.js'
import type { Schema } from '../../model/schema.js'
import { defaultVersionOf } from '../../model/versions.js'
import { flatten } from '../../schema/flatten.js'
import { isJsonType } from '../../wire/media-type.js'
import { COUNT, content, TEXT } from './described.js'
import { fileContent, multipartContent, needsUpload } from './files.js'
import { templateSchema } from './template-schema.js'
import { type Use, viewOf } from './views.js'

const JSON_TYPE = 'application/json'
const FORM_TYPE = 'application/x-www-form-urlencoded'

export function shapeIn({ shapes }: Contract, payload: OrOpen<Payload>): Shape | undefined {
  return payload.kind === 'shape' ? shapes.get(payload.shape) : undefined
}

const REQUEST_USES: Partial<Record<string, Use>> = { update: 'patch', replace: 'replacement', put: 'replacement' }

/** The request without its wrapper, where a shape describes it. */
export function inputSchema(contract: Contract, endpoint: Endpoint, version: string | undefined): Schema | undefined {
  const shape = shapeIn(contract, endpoint.request)
  if (!shape) return undefined
  const { does, settings } = endpoint
  const isRecord = 'resource' in does && does.resource === shape.name
  const given = isRecord ? fieldsGiven(contract, endpoint) : []
  const use = REQUEST_USES[does.kind] ?? 'whole'
  return { ref: viewOf(contract, shape, { use, version, closed: settings.unknownFields === 'refused', given }) }
}

/** The reply without its wrapper, or one item of a list, where a shape describes it. */
export function itemSchema(contract: Contract, endpoint: Endpoint, version: string | undefined): Schema | undefined {
  const shape = shapeIn(contract, endpoint.response)
  const use = endpoint.does.kind === 'create' ? 'first reply' : 'reply'
  return shape && { ref: viewOf(contract, shape, { use, version }) }
}

export function requestBody(contract: Contract, endpoint: Endpoint, version: string | undefined): Body | undefined {
  const input = inputSchema(contract, endpoint, version)
  if (!input) return undefined
  const { templates, settings, at } = endpoint
  const sent: Schema =
    endpoint.request.kind === 'shape' && endpoint.request.listed ? { type: 'array', items: input } : input
  const schema = templates.request ? templateSchema(contract, templates.request, { names: { input: sent } }) : sent
  const name = templates.request && `${input.ref?.name}Body`
  const form = { ...content(FORM_TYPE, schema, at, name), encoding: formEncoding(schema) }
  const plain = byEncoding<Content>(settings, [content(JSON_TYPE, schema, at, name)], [form])
  if (!takesFiles(endpoint)) return { required: true, content: plain, at }
  return { required: true, content: [multipartContent(input, at), ...(needsUpload(endpoint, input) ? [] : plain)], at }
}

/** The form encoding of list and object members. They are written with brackets, which OpenAPI calls `deepObject`. */
function formEncoding(schema: Schema): Map<string, Encoding> {
  const nested = [...(flatten(schema).properties ?? [])].filter(([, member]) =>
    ['object', 'array'].includes(flatten(member).type ?? ''),
  )
  return new Map(nested.map(([name]) => [name, { style: 'deepObject', explode: true }]))
}

const repliesWithList = ({ does, response }: Endpoint): boolean =>
  does.kind === 'list' || (response.kind === 'shape' && response.listed === true)

export function replyContent(contract: Contract, endpoint: Endpoint, version: string | undefined): Content[] {
  const { templates, replyMediaType = JSON_TYPE, at } = endpoint
  if (servesFile(endpoint)) return fileContent(contract, endpoint)
  if (templates.reply) {
    const names = Object.fromEntries(scopeFor(contract, templates.reply).names)
    const schema = isJsonType(replyMediaType)
      ? templateSchema(contract, templates.reply, { names: {}, others: names })
      : TEXT
    return [content(replyMediaType, schema, at)]
  }
  const item = itemSchema(contract, endpoint, version)
  if (!item) return []
  const schema = repliesWithList(endpoint) ? listSchema(contract, endpoint, item) : oneSchema(contract, endpoint, item)
  const selector = ifStated(contract.versioning.selectedBy)
  const isAskedFor =
    selector?.in === 'media type parameter' && version !== undefined && version !== defaultVersionOf(contract)
  const name = schema.properties && `${item.ref?.name}${repliesWithList(endpoint) ? 'List' : 'Body'}`
  return [content(isAskedFor ? `${JSON_TYPE}; ${selector.name}=${version}` : JSON_TYPE, schema, endpoint.at, name)]
}

function oneSchema(contract: Contract, { templates, response }: Endpoint, self: Schema): Schema {
  if (!templates.item) return self
  return templateSchema(contract, templates.item, { names: { self }, record: shapeIn(contract, response) })
}

function listSchema(contract: Contract, endpoint: Endpoint, item: Schema): Schema {
  const items: Schema = { type: 'array', items: item }
  if (!endpoint.templates.list) return items
  const address: Schema = { ...TEXT, nullable: true }
  const names = {
    items,
    next: {
      ...positionSchema(contract, endpoint),
      nullable: true,
      description: 'Where the next page starts, if there is one.',
    },
    previous: {
      ...positionSchema(contract, endpoint),
      nullable: true,
      description: 'Before which the page before ends, if there is one.',
    },
    nextUrl: { ...address, description: 'The address of the next page, if there is one.' },
    previousUrl: { ...address, description: 'The address of the page before, if there is one.' },
    more: { type: 'boolean', description: 'Whether there is another page.' },
    total: { ...COUNT, description: 'How many records pass the filters.' },
    size: { ...COUNT, description: 'The page size in force.' },
    offset: COUNT,
    page: COUNT,
  } satisfies Record<string, Schema>
  return templateSchema(contract, endpoint.templates.list, { names })
}

/** The schema of the paging position: that of the position parameter, and of `next`. */
export function positionSchema(contract: Contract, endpoint: Endpoint): Schema {
  const { paging } = endpoint.settings
  if (paging === 'none' || paging.kind === 'open') return TEXT
  const { kind, firstPage = 1 } = paging
  if (kind === 'offset') return COUNT
  if (kind === 'page') return { type: 'integer', minimum: firstPage }
  const resource = kind === 'after id' ? resourceOf(contract, endpoint) : undefined
  const id = resource && fieldWith(resource, 'id')
  return id ? { type: flatten(id.schema).type } : TEXT
}
