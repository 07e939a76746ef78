import { canonicalJson, isList, isObject, type Json, type JsonObject } from '../../base/json.js'
import { valueAt } from '../../base/pointer.js'
import type { Contract } from '../../model/contract.js'
import { type Endpoint, nameOf } from '../../model/endpoints.js'
import { ifStated } from '../../model/open.js'
import { PARTS } from '../../model/parts.js'
import { defaultVersionOf } from '../../model/versions.js'
import { describeEndpoint } from '../describe/describe-endpoint.js'
import { describeEvent, describeStream, eventsByType } from '../describe/describe-event.js'
import { existsIn } from '../describe/success-replies.js'
import { type Loss, Losses } from '../losses.js'
import { camelCase } from '../names.js'
import { ownDescription, withNotes } from '../tables/endpoints.js'
import { groupBy } from '../tables/scope.js'
import { Components, mapping, unlessEmpty } from './components.js'
import { operationExtension, rootExtension } from './extension.js'
import { type Writing, wireMembers } from './operation.js'
import { anyScheme, securityOf, securitySchemes } from './security.js'
import { moveNote, notesOn, operationIdsOf, summaryOf } from './wording.js'

export interface OpenApiOptions {
  /** The version that paths and schemas describe: the default one, if none is given. */
  readonly version?: string
  /** The document that the contract was read from, for what the model does not keep, such as its servers. */
  readonly source?: Json
}

const METHODS = ['GET', 'PUT', 'POST', 'DELETE', 'OPTIONS', 'HEAD', 'PATCH', 'TRACE']

/** The contract as OpenAPI 3.1. Paths and schemas are for other tools; `x-ninefold` holds the tables, of every version. */
export function toOpenApi(contract: Contract, options: OpenApiOptions = {}): { document: JsonObject; losses: Loss[] } {
  const { source, version = defaultVersionOf(contract) } = options
  const [components, losses] = [new Components(), new Losses()]
  const present = contract.endpoints.filter((endpoint) => existsIn(contract, endpoint, version))
  const listed = present.filter(({ method }) => METHODS.includes(method))
  const unlisted = contract.endpoints.filter((endpoint) => !listed.includes(endpoint))
  for (const endpoint of unlisted) {
    const isLost =
      present.includes(endpoint) || endpoint.request.kind === 'declared' || endpoint.response.kind === 'declared'
    if (isLost)
      losses.note('The parameters and bodies of an endpoint that stands only in `x-ninefold`', nameOf(endpoint))
  }
  const writing = { components, losses, operationIds: operationIdsOf(listed), place: '' }
  const security = commonestSecurity(contract)
  const operations = listed.map((endpoint) => ({
    ...endpoint,
    operation: operationOf(contract, endpoint, version, security, writing),
  }))
  const all = [...operations, ...streamOperation(contract, version, security, writing)]
  const pathItems = [...groupBy(all, ({ path }) => path)].map(
    ([path, group]) =>
      [path, mapping(group.map(({ method, operation }) => [method.toLowerCase(), operation]))] as const,
  )
  const webhooks = webhooksOf(contract, writing)
  const extension = rootExtension(contract, unlisted, components)
  const document = {
    openapi: '3.1.0',
    info: infoOf(contract, version, source),
    servers: serversOf(contract, source),
    security: unlessEmpty(security),
    tags: unlessEmpty(
      tagsOf(
        contract,
        all.map(({ operation }) => operation),
        source,
      ),
    ),
    paths: mapping(pathItems) ?? {},
    webhooks,
    components: mapping(
      Object.entries({ ...components.written(), securitySchemes: securitySchemes(contract, source, losses) }),
    ),
    'x-ninefold': extension,
  }
  return { document, losses: losses.list() }
}

function commonestSecurity({ endpoints }: Contract): readonly Json[] {
  const all = endpoints.flatMap(({ access }) => ifStated(access) ?? []).map(securityOf)
  return [...groupBy(all, canonicalJson).values()].sort((a, b) => b.length - a.length)[0]?.[0] ?? []
}

const unlessUsual = (own: readonly Json[] | undefined, usual: readonly Json[]): Json | undefined =>
  own && canonicalJson(own) !== canonicalJson(usual) ? own : undefined

function operationOf(
  contract: Contract,
  endpoint: Endpoint,
  version: string | undefined,
  usual: readonly Json[],
  writing: Writing,
): JsonObject {
  const described = describeEndpoint(contract, endpoint, version)
  const access = ifStated(endpoint.access)
  return {
    operationId: writing.operationIds.get(nameOf(endpoint)),
    summary: summaryOf(endpoint),
    description: withNotes(ownDescription(endpoint), notesOn(contract, endpoint)),
    tags: unlessEmpty(described.tags),
    servers: described.basePath === undefined ? undefined : [{ url: described.basePath || '/' }],
    security: unlessUsual(access && securityOf(access), usual),
    ...wireMembers({ ...writing, place: nameOf(endpoint) }, described),
    'x-ninefold': operationExtension(contract, endpoint),
  }
}

type Operation = Pick<Endpoint, 'method' | 'path'> & { readonly operation: JsonObject }

function streamOperation(
  contract: Contract,
  version: string | undefined,
  usual: readonly Json[],
  writing: Writing,
): Operation[] {
  const { stream } = contract.events
  if (!stream) return []
  const operation = {
    operationId: [...writing.operationIds.values()].includes('streamEvents') ? undefined : 'streamEvents',
    summary: 'Stream events',
    description:
      'Server-sent events, in the order in which they happened: `id` and `event` are the id and the type of the event, and `data` is its body.',
    tags: ['Events'],
    security: unlessUsual(anyScheme(contract), usual),
    ...wireMembers(writing, describeStream(contract, stream, version)),
    'x-ninefold': { endpoint: false },
  }
  return [{ method: 'GET', path: stream.path, operation }]
}

function webhooksOf(contract: Contract, writing: Writing): JsonObject | undefined {
  const isDelivered = [...contract.shapes.values()].some(({ fields }) =>
    [...fields.values()].some(({ rules }) => rules.has('webhook url')),
  )
  // Events that only the stream carries are listed too, since nothing else shows their bodies.
  const notes = isDelivered ? [] : ['Sent only on the stream.']
  return mapping(
    [...eventsByType(contract)].map(([type, rules]) => {
      const described = describeEvent(contract, rules)
      const triggers = rules
        .flatMap(({ when }) => ifStated(when) ?? [])
        .map(({ action, resource }) => `\`${action} ${resource}\``)
      const behaviour =
        triggers.length > 0 ? [`Sent on ${triggers.join(', ')}.`, ...(contract.events.stream ? notes : [])] : []
      const post = {
        operationId: described.operationId ?? `${camelCase(type)}Event`,
        summary: described.summary ?? type,
        description: withNotes(ownDescription(rules[0]), behaviour),
        tags: rules[0].declared ? unlessEmpty(described.tags) : ['Events'],
        security: [],
        ...wireMembers({ ...writing, place: type }, described),
      }
      return [type, { post }]
    }),
  )
}

function infoOf({ title, parts }: Contract, version: string | undefined, source: Json | undefined): JsonObject {
  const given = (key: string): Json | undefined => valueAt(source, ['info', key])
  return {
    title,
    version: version ?? String(given('version') ?? 'unversioned'),
    description: parts.purpose.state === 'stated' ? parts.purpose.prose : undefined,
    ...mapping(['termsOfService', 'contact', 'license'].map((key) => [key, given(key)])),
  }
}

function serversOf({ basePath }: Contract, source: Json | undefined): Json {
  const [servers, host, scheme = 'https'] = [['servers'], ['host'], ['schemes', 0]].map((path) => valueAt(source, path))
  if (isList(servers) && servers.length > 0) return servers
  return [{ url: typeof host === 'string' ? `${scheme}://${host}${basePath}` : basePath || '/' }]
}

/** One for each group of operations, and then the prose of the other parts, which documentation sites show as chapters. */
function tagsOf(contract: Contract, operations: readonly JsonObject[], source: Json | undefined): Json[] {
  const declared = valueAt(source, ['tags'])
  const used = new Set(operations.flatMap(({ tags }) => (isList(tags) ? tags.map(String) : [])))
  const groups = [...used].map((name) => {
    const given = (isList(declared) ? declared : []).filter(isObject).find((tag) => tag.name === name)?.description
    const moves = contract.machines.get(name)?.transitions.map((row) => `\`${row.move}\`: ${moveNote(row)}`) ?? []
    return { name, description: given ?? withNotes(contract.shapes.get(name)?.description, moves) }
  })
  const chapters = PARTS.filter(
    ({ name, title }) =>
      name !== 'purpose' &&
      contract.parts[name].state === 'stated' &&
      contract.parts[name].prose !== '' &&
      !used.has(title),
  )
  return [
    ...groups,
    ...chapters.map(({ name, title }) => ({
      name: title,
      description: contract.parts[name].prose,
      'x-traitTag': true,
    })),
  ]
}
