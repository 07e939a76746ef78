import { isObject, type Json, type JsonObject, own, sameJson } from '../../base/json.js'
import { valueAt } from '../../base/pointer.js'
import { inputAt } from '../../expr/declared-bodies.js'
import { DAY } from '../../expr/values/time.js'
import { tenantPlaceOf } from '../../model/accounts.js'
import { shapeOf } from '../../model/contract.js'
import type { Parameter } from '../../model/declared.js'
import type { Endpoint } from '../../model/endpoints.js'
import { ifStated } from '../../model/open.js'
import { fieldInPath, fieldsSelectedBy } from '../../model/path-lookups.js'
import { type Field, isFixed, isOpenIn, isServerOwned, type Shape } from '../../model/resources.js'
import type { Schema } from '../../model/schema.js'
import { hasUniqueness } from '../../model/uniqueness.js'
import { flatten, propertiesOf } from '../../schema/flatten.js'
import { parameterNames } from '../../wire/path-template.js'
import { actionOf, contentOf, payloadShape, resourceOf, schemaAt } from '../exchange/schemas.js'
import { build, withNewKey } from '../explore/build.js'
import type { Actor } from '../oracle/actor.js'
import { type Entry, idOf } from '../oracle/ledger.js'
import { valueAlong } from '../oracle/lookups.js'
import { mayBeServersOwn } from '../oracle/open-cells.js'
import { objectOf } from '../oracle/values.js'
import type { Call } from '../run/call.js'
import type { SetupContext } from '../run/setup-context.js'
import { isAtRecord } from '../safety/addresses.js'
import { Skip, UNREACHED } from '../skip.js'
import { asWritten, isOpenEndpoint, lookedUpFields, timingFields } from './endpoints.js'
import { fits, freshLike, freshValue, harmless, missingValue, sample } from './samples.js'

const DEEPEST = 4

/** Generates the path, parameter and body values of one call. */
export class Inputs {
  constructor(
    private readonly setup: SetupContext,
    /** The record for each reference to use, by resource. */
    private readonly parents: ReadonlyMap<string, Entry>,
    /** Whether optional fields are sent. */
    private readonly isFull: boolean,
  ) {}

  /** A call that fits its schemas. `target` gives the path its values. */
  call(endpoint: Endpoint, caller: Actor | undefined, target: Entry | undefined): Call {
    if (endpoint.declared && this.setup.contract !== this.setup.run.stated)
      return this.#inferred(endpoint, caller, target)
    return this.#plain(endpoint, caller, target)
  }

  #plain(endpoint: Endpoint, caller: Actor | undefined, target: Entry | undefined): Call {
    return {
      ...this.setup.run.callerPool.call(endpoint, caller),
      path: { ...this.#path(endpoint, target), ...this.#tenant(endpoint, caller, target) },
      declared: this.required(endpoint),
      ...this.#body(endpoint, target),
    }
  }

  /** Values for the parameters that OpenAPI requires outside the path. */
  required({ declared }: Endpoint): Map<Parameter, Json> {
    const required = (declared?.parameters ?? []).filter((parameter) => parameter.required && parameter.in !== 'path')
    return new Map(required.map((parameter) => [parameter, this.#sample(parameter.schema, parameter.name)]))
  }

  /** A call whose behaviour is inferred is built like the one that has worked, since samples rarely suit a real service. */
  #inferred(endpoint: Endpoint, caller: Actor | undefined, target: Entry | undefined): Call {
    const { stated, attempts, callerPool } = this.setup.run
    const written = asWritten(stated, endpoint)
    const working = attempts.workingAt(written)
    if (!isOpenEndpoint(stated, written) || (!working && endpoint.method === 'DELETE'))
      return this.#plain(endpoint, caller, target)
    if (!working) throw new Skip(UNREACHED)
    const ofTarget = [...endpoint.pathFields].map(
      ([name, field]) => [name, target && own(target.fields, field)] as const,
    )
    // Without a record of its own, a path to one gets a new name, so that it leads to nobody's.
    const start = isAtRecord(stated, written) && !target ? withNewKey(stated, written, working.path) : working.path
    const path = { ...start, ...objectOf(ofTarget) }
    const { declared, input } = build(this.setup, { ...callerPool.call(written, caller), path }, working.recipe).call
    const inner = valueAt(input, inputAt(endpoint).slice(inputAt(written).length))
    return { ...callerPool.call(endpoint, caller), path, declared, input: inner, outer: input }
  }

  #path(endpoint: Endpoint, target: Entry | undefined): JsonObject {
    const { contract } = this.setup
    const isVersion = (name: string): boolean =>
      name === 'version' && ifStated(contract.versioning.selectedBy)?.in === 'path'
    const names = parameterNames(endpoint.path).filter((name) => !isVersion(name))
    return objectOf(
      names.map((name): [string, Json] => {
        if (endpoint.pathSteps.has(name)) return [name, this.#lookedUp(endpoint, name, target)]
        const field = resourceOf(contract, endpoint)?.fields.get(endpoint.pathFields.get(name) ?? '')
        const declared = endpoint.declared?.parameters.find(
          (parameter) => parameter.in === 'path' && parameter.name === name,
        )
        const value = field && target ? own(target.fields, field.name) : this.#idOf(field?.schema.reference)
        if (field && target && (value ?? null) === null)
          throw new Skip(`the ${target.resource.name} has no ${field.name} for the path`)
        const schema = declared?.schema ?? field?.schema ?? { type: 'string' }
        const isChosen =
          field?.schema.reference === undefined && ['create', 'put', 'list'].includes(actionOf(endpoint) ?? '')
        return [
          name,
          value ?? (isChosen || (declared && !field) ? freshValue(schema, name) : missingValue(schema, name)),
        ]
      }),
    )
  }

  /** The path's parameter that names the organisation: that of the target, or else the caller's. */
  #tenant(endpoint: Endpoint, caller: Actor | undefined, target: Entry | undefined): JsonObject {
    const place = tenantPlaceOf(this.setup.contract, endpoint)
    const tenant = (target?.by ?? caller)?.tenant
    return place?.in === 'path' && tenant !== undefined ? objectOf([[place.name, tenant]]) : {}
  }

  /** The value of a path parameter that goes through references: those of the target, or else of a parent. */
  #lookedUp(endpoint: Endpoint, name: string, target: Entry | undefined): Json {
    const { contract, ledger } = this.setup
    const [first = '', ...rest] = endpoint.pathSteps.get(name) ?? []
    const parent = this.parents.get(resourceOf(contract, endpoint)?.fields.get(first)?.schema.reference ?? '')
    const start = target ?? parent
    if (!start) return missingValue(fieldInPath(contract, endpoint, name)?.field.schema ?? {}, name)
    const value = valueAlong(ledger, ledger.current(start), target ? [first, ...rest] : rest) ?? null
    if (value === null) throw new Skip(`the ${start.resource.name} leads to no value for {${name}}`)
    return value
  }

  #idOf(resource: string | undefined): Json | undefined {
    const parent = resource === undefined ? undefined : this.parents.get(resource)
    return parent && idOf(parent)
  }

  #body(endpoint: Endpoint, target: Entry | undefined): Pick<Call, 'input' | 'outer'> {
    const { contract } = this.setup
    const shape = payloadShape(contract, endpoint, 'request')
    const content = contentOf(endpoint)
    if (!content) return {}
    const action = actionOf(endpoint)
    const resource = action === 'move' || action === 'list' ? undefined : resourceOf(contract, endpoint)
    // What a list is sent besides its parameters may narrow it in ways that the contract does not say.
    const isFull = this.isFull && action !== 'list'
    const given = new Set([...fieldsSelectedBy(endpoint), ...(ifStated(endpoint.sets) ?? []).map(({ field }) => field)])
    const fieldFor = (name: string): Field | undefined => resource?.fields.get(endpoint.inputFields.get(name) ?? name)
    const adjust = (name: string, value: Json, schema: Schema, isNeeded: boolean): Json | undefined => {
      const field = fieldFor(name)
      // An id from one of the contract's examples may be that of a record which is there already.
      if (!field)
        return !shape && (name === 'id' || flatten(schema).format === 'uuid') ? freshValue(schema, name) : value
      if (given.has(field.name) || isServerOwned(field))
        return isNeeded && !shape ? ((target && own(target.fields, field.name)) ?? value) : undefined
      if (target && isFixed(field)) return action === 'update' && !isNeeded ? undefined : own(target.fields, field.name)
      return this.#special(field, schema) ?? value
    }
    if (shape) {
      const values = this.shape(shape, action === 'update' || isFull, 0, resource && target?.fields)
      const members = Object.entries(values).map(
        ([name, value]) => [name, adjust(name, value ?? null, shape.fields.get(name)?.schema ?? {}, false)] as const,
      )
      return { input: objectOf(members) }
    }
    const wrapper = inputAt(endpoint)
    const outer = sample(content.schema ?? {}, '', this.setup.random, this.setup.now, isFull || action === 'update')
    const schema = schemaAt(content.schema ?? {}, wrapper) ?? {}
    const input = valueAt(outer, wrapper) ?? sample(schema, '', this.setup.random, this.setup.now, isFull)
    if (!isObject(input)) return { input, outer }
    const members = Object.entries(input).map(([name, value]) => {
      const isNeeded = flatten(schema).required?.includes(name) ?? false
      return [name, adjust(name, value ?? null, propertiesOf(schema).get(name) ?? {}, isNeeded)] as const
    })
    return { input: objectOf(members), outer }
  }

  /** The value of a field whose rules ask for more than its schema does. */
  #special(field: Field, schema: Schema): Json | undefined {
    const { rules, name } = field
    if (rules.has('webhook url')) {
      const { receiver } = this.setup.run
      if (!receiver) throw new Skip('the service cannot reach verify’s receiver: give --receiver-url')
      return receiver.anyAddress()
    }
    if (rules.has('webhook events')) {
      const types = this.setup.contract.events.rules.map(({ type }) => [type]).filter((value) => fits(schema, value))
      if (types.length > 0) return this.setup.random.pick(types)
    }
    if (rules.has('webhook secret')) {
      const secret = `whsec_${this.setup.random.bytes(24).toString('base64')}`
      if (fits(schema, secret)) return secret
    }
    if (field.schema.reference) return this.#idOf(field.schema.reference)
    const later = timingFields(this.setup.contract).has(field) ? this.#farOff(schema) : undefined
    if (later !== undefined) return later
    return rules.has('id') || hasUniqueness(field) || lookedUpFields(this.setup.contract).has(field)
      ? freshLike(field.example, schema, name)
      : undefined
  }

  /** A time long after the run, for a field that starts a timer. One in the past would move the record at once. */
  #farOff(schema: Schema): Json | undefined {
    const time = new Date(this.setup.now + this.setup.random.integer(30, 400) * DAY).toISOString()
    const value = { 'date-time': `${time.slice(0, 19)}Z`, date: time.slice(0, 10) }[flatten(schema).format ?? '']
    return value !== undefined && fits(schema, value) ? value : undefined
  }

  shape(shape: Shape, isFull = this.isFull, depth = 0, stored?: JsonObject): JsonObject {
    const fields = [...shape.fields.values()].filter((field) => !isServerOwned(field) && !mayBeServersOwn(field))
    const wanted = fields.filter(
      (field) =>
        (field.required && field.default === undefined) || ((isFull || isOpenIn(field, 'required')) && depth < DEEPEST),
    )
    return objectOf(wanted.map((field) => [field.name, this.#telling(field, stored && own(stored, field.name), depth)]))
  }

  /** A value that is neither the stored one nor the default, where there is one, so that its effect can be seen. */
  #telling(field: Field, stored: Json | undefined, depth: number): Json | undefined {
    const { name, schema, required, default: fallback, example = fallback ?? undefined } = field
    if (isOpenIn(field, 'allowedValues') && example !== undefined) return harmless(example, schema, name)
    const values = [this.value(schema, name, required, depth)]
    const isDull = (value: Json | undefined): boolean => value !== undefined && sameJson(value, stored ?? fallback)
    while (values.length < 5 && isDull(values.at(-1))) values.push(this.value(schema, name, required, depth))
    if (!isDull(values.at(-1))) return values.at(-1)
    return (
      [...(schema.enum ?? []), ...(schema.type === 'boolean' ? [true, false] : [])].find((value) => !isDull(value)) ??
      values.at(-1)
    )
  }

  /** Generates a value for a schema. Returns undefined for an optional reference that has no record to refer to. */
  value(schema: Schema, name: string, isRequired = true, depth = 0): Json | undefined {
    const { contract, random } = this.setup
    if (schema.reference)
      return (
        this.#idOf(schema.reference) ?? (isRequired ? (schema.nullable ? null : missingValue(schema, name)) : undefined)
      )
    const shape = shapeOf(contract, schema)
    if (shape && !shape.extensible)
      return depth >= DEEPEST && schema.nullable ? null : this.shape(shape, this.isFull, depth + 1)
    const { items, additionalProperties: values, minItems = 0, maxItems = 3, minProperties = 1 } = schema
    if (items) {
      const count = depth >= DEEPEST ? minItems : Math.max(minItems, Math.min(maxItems, random.integer(1, 2)))
      const list = this.items(items, name, count, minItems > 0, depth)
      return list.length === 0 && !isRequired ? undefined : list
    }
    if (!values || schema.properties) return this.#sample(schema, name)
    return objectOf(
      Array.from({ length: Math.max(1, minProperties) }, () => [
        random.text(5, 'abcdefgh'),
        this.value(values, name, true, depth + 1),
      ]),
    )
  }

  /** Generates up to `count` items, distinct where the schema has enough, since a service may treat a list as a set. */
  items(schema: Schema, name: string, count: number, mayRepeat: boolean, depth = 0): Json[] {
    const list: Json[] = []
    for (let tries = 0; list.length < count && tries < 8 * count; tries++) {
      const item =
        schema.enum?.find((choice) => tries >= count && !list.includes(choice)) ??
        this.value(schema, name, mayRepeat, depth + 1)
      if (item !== undefined && (!list.includes(item) || (mayRepeat && tries >= 7 * count))) list.push(item)
    }
    return list
  }

  #sample(schema: Schema, name: string): Json {
    return sample(schema, name, this.setup.random, this.setup.now, this.isFull)
  }
}
