import {
  entriesOf,
  isList,
  isObject,
  isScalar,
  type Json,
  type JsonObject,
  type MutableObject,
  own,
  setOwn,
  stringifyJson,
  unlessEmpty,
} from '../../base/json.js'
import { toPointer } from '../../base/pointer.js'
import { Random } from '../../base/random.js'
import type { Context } from '../../engine/context.js'
import { pathValuesFor } from '../../engine/path-values.js'
import { tenantPlaceOf } from '../../model/accounts.js'
import { type Contract, resourceNamed } from '../../model/contract.js'
import type { Content, Declared, Parameter } from '../../model/declared.js'
import type { Endpoint } from '../../model/endpoints.js'
import { MULTIPART, takesFiles } from '../../model/files.js'
import { lookupsOf } from '../../model/path-lookups.js'
import { type Field, isServerOwned, type Resource } from '../../model/resources.js'
import type { Schema } from '../../model/schema.js'
import { accepts } from '../../schema/accepts.js'
import { unquoted } from '../../schema/examples.js'
import { flatten, propertiesOf } from '../../schema/flatten.js'
import { generate } from '../../schema/generate.js'
import { encodeBody } from '../../wire/body.js'
import { isJsonType } from '../../wire/media-type.js'
import { encodeParameter } from '../../wire/parameters.js'
import { fillPath, parameterNames } from '../../wire/path-template.js'
import { collectionsOf } from '../fill/collections.js'
import { inTypeOf } from '../fill/linker.js'
import { partOfSubscription } from '../webhooks/subscriptions.js'
import { targetOf } from './links.js'
import type { Example, Request } from './protocol.js'
import { agreeing, conditionsOf, newest, subjectFor } from './subject.js'

/**
 * Generates example requests and records that the mock will accept. They refer to records that the context's caller
 * has, and send webhooks only to the mock's own receiver.
 */
export class Examples {
  // Separate from the engine's generator, so that looking at the console does not change what a seed gives.
  readonly #random = Random.secure()
  readonly #lacks = new Set<string>()

  constructor(
    private readonly context: Context,
    private readonly receiver: string,
  ) {}

  async request(endpoint: Endpoint, wire: Declared): Promise<Example> {
    const { contract } = this.context
    const resource = 'resource' in endpoint.does ? resourceNamed(contract, endpoint.does.resource) : undefined
    const isForOne = resource !== undefined && !['create', 'list'].includes(endpoint.does.kind)
    const subject = resource && (await subjectFor(this.context, endpoint, resource))
    if (isForOne && !subject && endpoint.does.kind !== 'put') this.#lacks.add(resource.name)
    const lookedUp = await this.#lookedUp(endpoint, isForOne ? subject : undefined)
    const path = new Map(parameterNames(endpoint.path).map((name) => [name, name]))
    const [query, cookies, headers]: [string[], string[], [string, string][]] = [[], [], []]
    const place = tenantPlaceOf(contract, endpoint)
    const tenant = place && this.context.inputs.caller?.tenant
    if (place?.in === 'header' && tenant) headers.push([place.name, tenant])
    for (const parameter of wire.parameters.filter((each) => each.required)) {
      if (place?.in === 'path' && tenant && parameter.in === 'path' && parameter.name === place.name) {
        path.set(place.name, encodeParameter(parameter, tenant))
        continue
      }
      const field = parameter.in === 'path' && resource?.fields.get(endpoint.pathFields.get(parameter.name) ?? '')
      const held =
        resource && field
          ? await this.#inPath(resource, field, subject, isForOne)
          : parameter.in === 'path'
            ? own(lookedUp, parameter.name)
            : undefined
      const text = encodeParameter(parameter, held ?? this.#parameter(parameter))
      if (parameter.in === 'path') path.set(parameter.name, text)
      else if (parameter.in === 'header') headers.push([parameter.name, text])
      else (parameter.in === 'cookie' ? cookies : query).push(text)
    }
    if (cookies.length > 0) headers.push(['Cookie', cookies.join('; ')])
    const parts = takesFiles(endpoint) ? wire.body?.content.find(({ mediaType }) => mediaType === MULTIPART) : undefined
    const content = parts
      ? withoutFiles(parts)
      : (wire.body?.content.find(({ mediaType }) => isJsonType(mediaType)) ?? wire.body?.content[0])
    const body =
      content && written(await this.#body(endpoint, resource, content, isForOne ? subject : undefined), content)
    if (body) headers.push(['Content-Type', body.contentType])
    const filled = (wire.basePath ?? contract.basePath) + fillPath(endpoint.path, Object.fromEntries(path), String)
    const target = query.length === 0 ? filled : `${filled}${filled.includes('?') ? '&' : '?'}${query.join('&')}`
    const request: Request = { method: endpoint.method, target, headers, body: body?.text }
    const files = [...propertiesOf(parts?.schema ?? {})].flatMap(([name, { file }]) =>
      file ? [{ name, types: file.types }] : [],
    )
    return { request, lacks: [...this.#lacks], files: unlessEmpty(files) }
  }

  /** An example of a new record, with the fields that are required or have a default. */
  async record(resource: Resource): Promise<JsonObject> {
    const entries: [string, Json][] = []
    for (const field of resource.fields.values()) {
      if (field.default === undefined && (!field.required || isServerOwned(field))) continue
      if (field.serverSets !== undefined || field.rules.has('state')) continue
      const value = field.default ?? this.#made(field.schema, field.name)
      entries.push([field.name, await this.#working(field.schema, value, resource, field.name)])
    }
    return { ...Object.fromEntries(entries), ...(await this.#place(resource)) }
  }

  /** The fields that put a new record below the newest parent. Without them no list would show it. */
  async #place(resource: Resource): Promise<JsonObject> {
    const [{ levels = [], parent } = {}] = collectionsOf(this.context.contract)(resource)
    const [above] = await newest(this.context, parent?.resource ?? resource)
    const given = levels.filter(({ field }) => !isServerOwned(field) && field.schema.reference === undefined)
    return Object.fromEntries(
      given.map(({ field, parameter }) => {
        const held = above && own(above, (parent?.fields.get(field) ?? field).name)
        return [
          field.name,
          (isScalar(held) ? inTypeOf(field.schema, held) : undefined) ?? this.#made(field.schema, parameter),
        ]
      }),
    )
  }

  /** An example input for the move that `endpoint` makes on `record`. */
  async input(endpoint: Endpoint, schema: Schema, record: JsonObject): Promise<Json> {
    const input = await this.#working(schema, this.#made(schema))
    return agreeing(input, schema, conditionsOf(this.context.contract, endpoint), record)
  }

  #made(schema: Schema, name?: string, optional?: boolean): Json {
    return generate(schema, { random: this.#random, now: this.context.now, direction: 'request', name, optional })
  }

  #parameter({ examples, schema, name }: Parameter): Json {
    return examples.find(({ value }) => accepts(schema, value, 'request'))?.value ?? this.#made(schema, name)
  }

  async #body(
    endpoint: Endpoint,
    resource: Resource | undefined,
    { schema = {}, examples }: Content,
    subject: JsonObject | undefined,
  ): Promise<Json> {
    const given = examples.map(({ value }) => unquoted(value)).find((value) => accepts(schema, value, 'request'))
    const isPatch = endpoint.does.kind === 'update' && flatten(schema).items !== undefined
    const patch = isPatch && subject ? jsonPatchFor(subject, resource) : undefined
    if (given === undefined && patch && accepts(schema, patch, 'request')) return patch
    const least = given ?? this.#made(schema, resource?.name)
    // A body that changes nothing is valid, but shows nothing.
    const value = isEmpty(least) ? firstChange(this.#made(schema, resource?.name, true), resource) : least
    const body = await this.#working(schema, value, resource)
    return subject ? agreeing(body, schema, conditionsOf(this.context.contract, endpoint), subject) : body
  }

  async #working(schema: Schema, value: Json, resource?: Resource, name?: string): Promise<Json> {
    const { contract } = this.context
    const part = resource && name !== undefined ? partOfSubscription(contract, resource, name) : undefined
    if (part === 'url' && typeof value === 'string' && accepts(schema, this.receiver)) return this.receiver
    if (part === 'events' && isList(value)) return everyEvent(contract, schema) ?? value
    const { reference, items } = flatten(schema)
    if (reference !== undefined) return (await this.#newestId(reference)) ?? value
    if (isList(value)) return items ? Promise.all(value.map((item) => this.#working(items, item))) : value
    if (!isObject(value)) return value
    const entries: [string, Json][] = []
    for (const [key, member] of entriesOf(value))
      entries.push([key, await this.#working(propertiesOf(schema).get(key) ?? {}, member, resource, key)])
    return Object.fromEntries(entries)
  }

  /** The value for a path parameter. A list or a create takes only its parent from the existing records. */
  async #inPath(
    resource: Resource,
    field: Field,
    subject: JsonObject | undefined,
    isForOne: boolean,
  ): Promise<Json | undefined> {
    if (!isForOne && field.schema.reference !== undefined) return this.#newestId(field.schema.reference)
    const parent = subject ? undefined : targetOf(this.context.contract, resource, field)
    if (parent) return own((await newest(this.context, parent.resource))[0] ?? {}, parent.key.name)
    return subject && (isForOne || !field.rules.has('id')) ? own(subject, field.name) : undefined
  }

  /** The values of the parameters that go through references: those of the subject, or else of the newest parents. */
  async #lookedUp(endpoint: Endpoint, subject: JsonObject | undefined): Promise<JsonObject> {
    const lookups = lookupsOf(this.context.contract, endpoint)
    const references: MutableObject = {}
    for (const { reference, target } of lookups)
      setOwn(
        references,
        reference.name,
        (subject && own(subject, reference.name)) ?? (await this.#newestId(target.name)) ?? null,
      )
    return (await pathValuesFor(this.context, lookups, references)) ?? {}
  }

  async #newestId(name: string): Promise<Json | undefined> {
    const resource = resourceNamed(this.context.contract, name)
    const [record] = await newest(this.context, resource)
    if (!record) this.#lacks.add(name)
    return record && own(record, resource.id.name)
  }
}

/** As many of the contract's events as a subscription may ask for, so that whatever is tried next is delivered. */
function everyEvent({ events }: Contract, schema: Schema): readonly Json[] | undefined {
  const { items = {}, maxItems } = flatten(schema)
  const types = new Set(events.rules.map(({ type }) => type).filter((type) => accepts(items, type)))
  return unlessEmpty([...types].slice(0, maxItems))
}

/** The other fields of a body that has files, as JSON. The page adds the files that are chosen. */
function withoutFiles({ schema = {}, ...content }: Content): Content {
  const properties = new Map([...propertiesOf(schema)].filter(([, { file }]) => !file))
  const required = schema.required?.filter((name) => properties.has(name))
  return { ...content, mediaType: 'application/json', schema: { ...schema, properties, required } }
}

const isEmpty = (value: Json): boolean => isObject(value) && Object.values(value).every((each) => isEmpty(each ?? {}))

/** Picks one member that may be changed, preferring plain text, which is the least likely to be refused. */
function firstChange(value: Json, resource: Resource | undefined): Json {
  if (!isObject(value)) return value
  const isFree = (name: string): boolean => !resource?.fields.get(name)?.rules.size
  const members = entriesOf(value).filter(([name]) => isFree(name))
  const texts = members.filter(([, each]) => typeof each === 'string')
  const [name, member] =
    texts.find(([key]) => /^(name|title|description|note)$/i.test(key)) ?? texts[0] ?? members[0] ?? []
  return name === undefined || member === undefined ? {} : Object.fromEntries([[name, member]])
}

/** An example JSON Patch. Its schema does not say which paths exist, so the path is taken from the record. */
function jsonPatchFor(record: JsonObject, resource: Resource | undefined): Json {
  const change = firstChange(record, resource)
  return entriesOf(isObject(change) ? change : {}).map(([name, value]) => ({
    op: 'replace',
    path: toPointer([name]),
    value,
  }))
}

function written(value: Json, content: Content): { contentType: string; text: string } {
  const { contentType, body } = encodeBody(value, content)
  return { contentType, text: isJsonType(contentType) ? stringifyJson(value, 2) : String(body) }
}
