import { entriesOf, isList, isObject, type Json, type JsonObject, own, stringifyJson } from '../../../base/json.js'
import { Random } from '../../../base/random.js'
import type { Context } from '../../../engine/context.js'
import { rowsFor } from '../../../engine/moves.js'
import { entriesIn, searchFor } from '../../../engine/search.js'
import { recordIn } from '../../../engine/selection.js'
import { resourceNamed } from '../../../model/contract.js'
import type { Content, Declared, Parameter } from '../../../model/declared.js'
import type { Endpoint } from '../../../model/endpoints.js'
import { type Field, fieldWith, isServerOwned, type Resource } from '../../../model/resources.js'
import type { Schema } from '../../../model/schema.js'
import type { Term } from '../../../model/term.js'
import { accepts } from '../../../schema/accepts.js'
import { unquoted } from '../../../schema/examples.js'
import { flatten, propertiesOf } from '../../../schema/flatten.js'
import { generate } from '../../../schema/generate.js'
import { encodeBody } from '../../../wire/body.js'
import { isJsonType } from '../../../wire/media-type.js'
import { encodeParameter } from '../../../wire/parameters.js'
import { fillPath, parameterNames } from '../../../wire/path-template.js'
import type { Example, Request } from './protocol.js'

/** Makes values that work: they name records that the context's caller has, and no receiver but the mock's own. */
export class Examples {
  // Not the engine's, so that looking at the console does not change what a seed gives.
  readonly #random = Random.secure()
  readonly #lacks = new Set<string>()

  constructor(
    private readonly context: Context,
    private readonly receiver: string,
  ) {}

  async request(endpoint: Endpoint, wire: Declared): Promise<Example> {
    const { contract } = this.context
    const resource = 'resource' in endpoint.does ? resourceNamed(contract, endpoint.does.resource) : undefined
    const path = new Map(parameterNames(endpoint.path).map((name) => [name, name]))
    const [query, cookies, headers]: [string[], string[], [string, string][]] = [[], [], []]
    for (const parameter of wire.parameters.filter((each) => each.required)) {
      const field = parameter.in === 'path' && resource?.fields.get(endpoint.pathFields.get(parameter.name) ?? '')
      const held = resource && field ? await this.#heldIn(endpoint, resource, field) : undefined
      const text = encodeParameter(parameter, held ?? this.#parameter(parameter))
      if (parameter.in === 'path') path.set(parameter.name, text)
      else if (parameter.in === 'header') headers.push([parameter.name, text])
      else (parameter.in === 'cookie' ? cookies : query).push(text)
    }
    if (cookies.length > 0) headers.push(['Cookie', cookies.join('; ')])
    const content = wire.body?.content.find(({ mediaType }) => isJsonType(mediaType)) ?? wire.body?.content[0]
    const body = content && written(await this.#body(endpoint, resource, content), content)
    if (body) headers.push(['Content-Type', body.contentType])
    const filled = (wire.basePath ?? contract.basePath) + fillPath(endpoint.path, Object.fromEntries(path), String)
    const target = query.length === 0 ? filled : `${filled}${filled.includes('?') ? '&' : '?'}${query.join('&')}`
    const request: Request = { method: endpoint.method, target, headers, body: body?.text }
    return { request, lacks: [...this.#lacks] }
  }

  /** The fields that a new record needs. */
  async record(resource: Resource): Promise<JsonObject> {
    const entries: [string, Json][] = []
    for (const field of resource.fields.values()) {
      if (!field.required || field.default !== undefined || isServerOwned(field)) continue
      const value = this.#made(field.schema, field.name)
      entries.push([field.name, await this.#working(field.schema, value, resource, field.name)])
    }
    return Object.fromEntries(entries)
  }

  value(schema: Schema): Promise<Json> {
    return this.#working(schema, this.#made(schema))
  }

  #made(schema: Schema, name?: string, optional?: boolean): Json {
    return generate(schema, { random: this.#random, now: this.context.now, direction: 'request', name, optional })
  }

  #parameter({ examples, schema, name }: Parameter): Json {
    return examples.find(({ value }) => accepts(schema, value, 'request'))?.value ?? this.#made(schema, name)
  }

  async #body({ does }: Endpoint, resource: Resource | undefined, { schema = {}, examples }: Content): Promise<Json> {
    const given = examples.map(({ value }) => unquoted(value)).find((value) => accepts(schema, value, 'request'))
    const least = given ?? this.#made(schema, resource?.name)
    // A body that changes nothing is valid, but shows nothing.
    const value = isEmpty(least) ? firstChange(this.#made(schema, resource?.name, true), resource) : least
    return this.#working(schema, value, does.kind === 'move' ? undefined : resource)
  }

  async #working(schema: Schema, value: Json, resource?: Resource, name?: string): Promise<Json> {
    if (
      typeof value === 'string' &&
      resource &&
      name !== undefined &&
      name === fieldWith(resource, 'webhook url')?.name
    )
      return this.receiver
    const { reference, items } = flatten(schema)
    if (reference !== undefined) return (await this.#newestId(reference)) ?? value
    if (isList(value)) return items ? Promise.all(value.map((item) => this.#working(items, item))) : value
    if (!isObject(value)) return value
    const entries: [string, Json][] = []
    for (const [key, member] of entriesOf(value))
      entries.push([key, await this.#working(propertiesOf(schema).get(key) ?? {}, member, resource, key)])
    return Object.fromEntries(entries)
  }

  /** For a path: what the newest suitable record has in this field, or the newest id that the field could refer to. */
  async #heldIn({ does }: Endpoint, resource: Resource, field: Field): Promise<Json | undefined> {
    const isForOne = !['create', 'list'].includes(does.kind)
    if (!isForOne && field.schema.reference !== undefined) return this.#newestId(field.schema.reference)
    if (does.kind === 'create' && field === resource.id) return undefined
    const machine = this.context.contract.machines.get(resource.name)
    const from = does.kind === 'move' ? rowsFor(machine, does.move).flatMap((row) => row.from) : []
    const ready: Term[] = machine && from.length > 0 ? [{ field: machine.field, test: 'one of', values: from }] : []
    const record = (await this.#newest(resource, ready)) ?? (await this.#newest(resource, []))
    if (!record && isForOne && does.kind !== 'put') this.#lacks.add(resource.name)
    return record && own(record, field.name)
  }

  async #newestId(name: string): Promise<Json | undefined> {
    const resource = resourceNamed(this.context.contract, name)
    const record = await this.#newest(resource, [])
    if (!record) this.#lacks.add(name)
    return record && own(record, resource.id.name)
  }

  async #newest(resource: Resource, terms: readonly Term[]): Promise<JsonObject | undefined> {
    const search = searchFor(this.context, resource, terms)
    const [entry] = await entriesIn(this.context, search, { newestFirst: true, limit: 1 })
    return entry && recordIn(entry[1])
  }
}

const isEmpty = (value: Json): boolean => isObject(value) && Object.values(value).every((each) => isEmpty(each ?? {}))

/** One member that may be changed, inside any wrapper. Plain text is the least likely to be refused. */
function firstChange(value: Json, resource: Resource | undefined): Json {
  if (!isObject(value)) return value
  const isFree = (name: string): boolean => !resource?.fields.get(name)?.rules.size
  const members = entriesOf(value).filter(([name]) => isFree(name))
  const [name, member] = members.find(([, each]) => typeof each === 'string') ?? members[0] ?? []
  return name === undefined || member === undefined ? {} : Object.fromEntries([[name, member]])
}

function written(value: Json, content: Content): { contentType: string; text: string } {
  const { contentType, body } = encodeBody(value, content)
  return { contentType, text: isJsonType(contentType) ? stringifyJson(value, 2) : String(body) }
}
