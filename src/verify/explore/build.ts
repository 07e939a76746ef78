import { isList, isObject, type Json, type JsonObject, own, stringifyJson } from '../../base/json.js'
import { fromPointer, toPointer, valueAt } from '../../base/pointer.js'
import { Random } from '../../base/random.js'
import { inputAt } from '../../expr/declared-bodies.js'
import type { Contract } from '../../model/contract.js'
import type { Parameter } from '../../model/declared.js'
import type { Endpoint } from '../../model/endpoints.js'
import type { Schema } from '../../model/schema.js'
import { plansFor } from '../../schema/cases.js'
import { unquoted } from '../../schema/examples.js'
import { flatten } from '../../schema/flatten.js'
import { isBinary } from '../../wire/multipart.js'
import { typesOf } from '../../wire/text-value.js'
import { bodySchema, contentOf } from '../exchange/schemas.js'
import { objectOf } from '../oracle/values.js'
import { type Call, placesOf } from '../run/call.js'
import type { SetupContext } from '../run/setup-context.js'
import { levelsOf } from '../safety/addresses.js'
import { fits, freshName, sample } from '../setup/samples.js'
import { WRAPPERS } from './kinds.js'
import { isId } from './records-shown.js'
import { isFreeText, type Option, SlotValues } from './slot-values.js'
import type { Filled, Recipe, Slot } from './slots.js'
import { statedValues } from './stated-values.js'

const DEEPEST_OPTIONAL = 3
const DEEPEST = 8
const MOST_BRANCHES = 4

/** A call built from a recipe. */
export interface Built {
  readonly call: Call
  readonly slots: readonly Filled[]
  /** The same for two calls that differ only in fresh values. */
  readonly signature: string
}

/** The examples of an endpoint's whole body. */
export function bodyExamples(endpoint: Endpoint): Json[] {
  const content = contentOf(endpoint)
  const written = [
    ...(content?.examples.map(({ value }) => value) ?? []),
    ...(flatten(content?.schema ?? {}).examples ?? []),
  ]
  return written.map((value) => valueAt(unquoted(value), inputAt(endpoint))).filter((value) => value !== undefined)
}

/** A path with a new name or id at its last level. */
export function withNewKey(contract: Contract, endpoint: Endpoint, path: JsonObject): JsonObject {
  const renewed = (levelsOf(contract, endpoint).at(-1)?.names ?? []).map((name) => {
    const schema = endpoint.declared?.parameters.find((one) => one.in === 'path' && one.name === name)?.schema ?? {}
    return [name, flatten(schema).enum ? undefined : freshName(schema, name)] as const
  })
  return { ...path, ...objectOf(renewed) }
}

/** Fills the parameters and the body of `start`, which has its caller and its path. */
export function build(context: SetupContext, start: Call, recipe: Recipe): Built {
  const { endpoint, path } = start
  const builder = new Builder(
    context,
    recipe,
    new SlotValues(context, endpoint, placesOf(context.run.stated, endpoint, path)),
  )
  const declared = new Map<Parameter, Json>()
  for (const parameter of endpoint.declared?.parameters ?? []) {
    const value = parameter.in === 'path' ? undefined : builder.parameter(parameter)
    if (value !== undefined) declared.set(parameter, value)
  }
  const schema = bodySchema(context.run.stated, endpoint)
  const input = schema && builder.body(schema, bodyExamples(endpoint))
  return { call: { ...start, declared, input }, slots: builder.slots, signature: builder.signature.join(' ') }
}

/** The sort of record whose id a nested object holds, as in `{"owner": {"id": 1}}` or `{"type": "people", "id": 1}`. */
function referredBy({ pointer }: Slot, plan: Schema): string | undefined {
  const steps = fromPointer(pointer).slice(1).map(String)
  const named = steps.findLast((step) => !WRAPPERS.test(step) && !/^\d+$/.test(step))
  const [type, other] = flatten(plan.properties?.get('type') ?? {}).enum ?? []
  if (steps.length < 2 && (named === undefined || [...(plan.properties?.keys() ?? [])].length > 3)) return undefined
  return typeof type === 'string' && other === undefined ? type : named
}

class Builder {
  readonly slots: Filled[] = []
  readonly signature: string[] = []

  constructor(
    private readonly context: SetupContext,
    private readonly recipe: Recipe,
    private readonly values: SlotValues,
  ) {}

  parameter({ name, in: place, schema, required, examples, description }: Parameter): Json | undefined {
    const stated = examples.map(({ value }) => value)
    const { example = 0 } = this.recipe
    const slot = {
      pointer: toPointer([place, name]),
      name,
      schema,
      description: description ?? flatten(schema).description ?? '',
      isRequired: required,
      examples: [...stated.slice(example), ...stated.slice(0, example)],
    }
    // An optional parameter of a write, such as `force` or `cascade`, may widen what it does.
    const isTelling = place === 'query' && this.values.isReading && statedValues(schema, stated).length > 0
    const { extent } = this.recipe
    const isGiven = this.values.given(slot) !== undefined
    return this.#fill(slot, 0, isGiven || (isTelling && (extent === 'rich' || extent === 'full')))
  }

  body(schema: Schema, examples: readonly Json[]): Json | undefined {
    const { example } = this.recipe
    const ordered = example === undefined ? examples : examples.slice(example, example + 1)
    return this.#fill(
      { pointer: '/body', name: '', schema, description: '', isRequired: true, examples: ordered },
      0,
      true,
    )
  }

  /** The value of a slot, if the recipe has it filled. `isWanted` is whether the recipe's extent asks for it. */
  #fill(slot: Slot, depth: number, isWanted: boolean): Json | undefined {
    const { choices } = this.recipe
    const chosen = choices.get(slot.pointer)
    const isAsked = [...choices].some(
      ([pointer, one]) => one !== 'none' && `${pointer}/`.startsWith(`${slot.pointer}/`),
    )
    const isFilled =
      slot.isRequired || (chosen !== 'none' && (isWanted || isAsked || this.values.linked(slot) !== undefined))
    const choice = typeof chosen === 'number' ? chosen : 0
    const index = this.slots.push({ ...slot, value: undefined, choice, choices: 1 }) - 1
    if (!isFilled || depth > DEEPEST) return undefined
    const options = this.#options(slot, depth)
    const option = options[Math.min(choice, options.length - 1)]?.()
    this.slots[index] = { ...slot, value: option?.value, choice, choices: options.length }
    this.signature.push(`${slot.pointer}=${option?.isFresh ? `#${choice}` : stringifyJson(option?.value ?? null)}`)
    return option?.value
  }

  /** The ways to fill a slot. Each is a function, since building an object fills the slots inside it. */
  #options(slot: Slot, depth: number): (() => Option)[] {
    const ready = (values: readonly Json[]): (() => Option)[] => values.map((value) => () => ({ value }))
    const plans = plansFor(slot.schema)
      .filter(({ type }) => type !== 'null')
      .slice(0, MOST_BRANCHES)
    const isCompound = (plan: Schema): boolean =>
      !plan.enum && (plan.properties !== undefined || plan.type === 'object' || plan.type === 'array')
    const isScalar = plans.some((plan) => !isCompound(plan) && typesOf(plan).size > 0)
    const scalars = isScalar ? this.values.forScalar(slot, this.recipe.extent === 'rich') : []
    const stated = statedValues(slot.schema, slot.examples).map((value) =>
      this.values.defused(value, slot.schema, slot.name),
    )
    const compounds = plans.filter(isCompound).flatMap((plan): (() => Option)[] => {
      if (plan.properties?.size) return [() => ({ value: this.#object(slot, plan, depth), isFresh: true })]
      if (plan.type !== 'array') return ready(stated)
      const isPlain =
        !isCompound(flatten(plan.items ?? {})) && this.values.references(this.#item(slot, plan)).strong.length === 0
      return [
        ...ready(isPlain ? stated.filter((value) => isList(value) && value.length > 0) : []),
        () => this.#list(slot, plan, depth),
        ...ready(plan.minItems ? [] : [[]]),
      ]
    })
    const given = [this.values.given(slot), this.values.current(slot)].filter(
      (value) => typeof value === 'object' && fits(slot.schema, value),
    )
    const options = [
      ...ready([...(this.recipe.taught.get(slot.pointer) ?? []), ...(given as Json[])]),
      ...scalars.map((option) => () => option),
      ...compounds,
    ]
    return options.length > 0 ? options : ready([...stated, this.#sample(slot)])
  }

  #sample({ schema, name, pointer }: Slot): Json {
    const random = Random.seeded(`${this.context.run.seed} ${pointer}`)
    return this.values.defused(sample(schema, name, random, this.context.now), schema, name)
  }

  #item(slot: Slot, plan: Schema): Slot {
    const examples = [...slot.examples, ...(plan.examples ?? [])].flatMap((value) => (isList(value) ? value : []))
    return { ...slot, pointer: `${slot.pointer}/0`, schema: plan.items ?? {}, isRequired: true, examples }
  }

  #list(slot: Slot, plan: Schema, depth: number): Option {
    const item = this.#fill(this.#item(slot, plan), depth + 1, true)
    const value = item === undefined ? [] : [item]
    return fits(plan, value) ? { value, isFresh: true } : { value: this.#sample({ ...slot, schema: plan }) }
  }

  #object(outer: Slot, plan: Schema, depth: number): Json {
    const examples = [...outer.examples, ...(plan.examples ?? [])].filter(isObject)
    const members = [...(plan.properties ?? [])].filter(([, schema]) => !flatten(schema).readOnly)
    const slots = members.map(
      ([name, schema]): Slot => ({
        pointer: outer.pointer + toPointer([name]),
        name,
        schema: isId(name) ? { reference: referredBy(outer, plan), ...schema } : schema,
        description: schema.description ?? flatten(schema).description ?? '',
        isRequired: plan.required?.includes(name) === true || plan.discriminator?.property === name,
        examples: examples.map((example) => own(example, name)).filter((value) => value !== undefined),
      }),
    )
    const carrier = this.#carrierAmong(slots, depth)
    const filled = slots.map((slot) => {
      const isWanted = (slot === carrier && this.recipe.extent !== 'bare') || this.#wants(slot, depth)
      return [slot.name, this.#fill({ ...slot, carriesMark: slot === carrier }, depth + 1, isWanted)] as const
    })
    const value = objectOf(filled)
    // Rules such as `minProperties` or `dependentRequired` may ask for more than the recipe has.
    const more = fits(plan, value) ? undefined : this.#sample({ ...outer, schema: plan })
    return isObject(more) && fits(plan, { ...more, ...value }) ? { ...more, ...value } : value
  }

  /**
   * The member by which to know the record: a file, a name, or some free text, and best a required one. Failing those it
   * is any required text, since a service may take that for the record's key.
   */
  #carrierAmong(slots: readonly Slot[], depth: number): Slot | undefined {
    if (this.values.isReading || depth > 2) return undefined
    const texts = slots.filter(({ schema }) => typesOf(schema).has('string') && !flatten(schema).enum)
    const names = texts.filter((slot) => !this.values.target && this.values.namesNew(slot))
    const carriers = [
      ...texts.filter(({ schema }) => isBinary(schema)),
      ...names.sort((a, b) => a.name.length - b.name.length),
      ...texts.filter(({ name }) => isFreeText(name)),
    ]
    const plain = texts.find(({ isRequired, schema }) => isRequired && depth === 0 && !flatten(schema).format)
    return carriers.find(({ isRequired }) => isRequired) ?? carriers[0] ?? plain
  }

  #wants(slot: Slot, depth: number): boolean {
    const { extent, example } = this.recipe
    const { deprecated, enum: choices } = flatten(slot.schema)
    if (example !== undefined && slot.examples.length > 0) return true
    if (extent === 'bare' || extent === 'named' || depth >= DEEPEST_OPTIONAL || deprecated) return false
    if (extent === 'full') return true
    if (this.values.target)
      return this.values.current(slot) !== undefined && typeof this.values.current(slot) !== 'object'
    const isFlag = typesOf(slot.schema).has('boolean')
    const hasExample = slot.examples.length + (flatten(slot.schema).examples?.length ?? 0) > 0
    return isFlag || choices !== undefined || hasExample || isFreeText(slot.name)
  }
}
