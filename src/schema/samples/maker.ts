import { canonicalJson, isList, isObject, type Json, type MutableObject, own, setOwn } from '../../base/json.js'
import { memo } from '../../base/memo.js'
import type { Random } from '../../base/random.js'
import type { Schema } from '../../model/schema.js'
import { accepts } from '../accepts.js'
import { plansFor } from '../cases.js'
import { type Direction, staysBehind, withoutStayingBehind } from '../direction.js'
import { allowsNull, flatten } from '../flatten.js'
import { ANYTHING, bothOf, memberSchema, schemaForItem } from '../members.js'
import { sampleFile } from './files.js'
import { withReservedHosts } from './hosts.js'
import { scalarsFor, typeFor } from './scalars.js'
import { endingIn, ID, snakeCase } from './setting.js'
import { fakedFor } from './x-faker.js'

/** Where in the whole a value goes. */
interface Place {
  readonly name: string
  readonly owner: string
  readonly depth: number
  /** What the examples of the schemas around it have at this place. */
  readonly examples: readonly Json[]
  readonly optional: boolean
  /** Whether the value is an item of a list, which is never left null. */
  readonly isItem?: boolean
  /** Values that will not do, as `canonicalJson`, because a list must not repeat them. */
  readonly taken?: ReadonlySet<string>
  readonly objectSeed?: number
}

/** Which optional parts an object or a list gets. */
type Extent = 'none' | 'all' | 'some'

const DEEPEST_OPTIONAL = 3
const DEEPEST = 24
/**
 * Bounds on the values made. After the first nothing optional is added; after the second, nothing is tried twice or
 * made at all.
 */
const [ENOUGH_VALUES, MOST_VALUES] = [400, 50_000]
const MOST_PLANS = 24
const NEVER_NULL = endingIn('^id ^sid ^uuid created(?:_at|_on|_time)? updated(?:_at|_on|_time)?')
export const USUALLY_NULL =
  /(?:^|_)(?:deleted|cancell?ed|archived|closed|failed|failure|errors?|next|prev|previous)(?:_|$)/

/** Makes one value, by proposing candidates at each level until the validator accepts one. */
export class Maker {
  #made = 0
  /** The schemas for which no valid value was found. Trying them again would multiply the work at every level. */
  readonly #hopeless = new Set<Schema>()
  readonly #underWay: Schema[] = []

  constructor(private readonly making: GenerateOptions) {}

  whole(schema: Schema): Json {
    const { name = '', optional = false } = this.making
    return this.#make(schema, {
      name: snakeCase(name),
      owner: '',
      depth: 0,
      examples: [],
      optional,
      objectSeed: this.#seed(),
    })
  }

  /** A member or an item that is missing from a value of `owner`, with nothing optional. */
  part(schema: Schema, name: string, owner: Schema, taken?: ReadonlySet<string>): Json {
    const examples = membersNamed(flatten(owner).examples ?? [], name)
    const place = { name: snakeCase(name), owner: snakeCase(owner.ref?.name ?? ''), depth: 1, optional: false }
    return this.#make(schema, { ...place, examples, taken })
  }

  #seed(): number | undefined {
    return this.making.varied ? this.making.random.fraction() : undefined
  }

  #make(schema: Schema, place: Place): Json {
    this.#made++
    if (place.depth > DEEPEST || this.#made > MOST_VALUES || this.#prefersNull(schema, place)) return null
    let first: Json | undefined
    for (const candidate of this.#candidates(schema, place)) {
      if (accepts(schema, candidate, this.making.direction) && !place.taken?.has(canonicalJson(candidate)))
        return candidate
      if (first === undefined) first = candidate
      if (this.#hopeless.has(schema) || this.#made > MOST_VALUES) break
    }
    if (allowsNull(schema)) return null
    if (!place.taken) this.#hopeless.add(schema)
    return first ?? null
  }

  /**
   * Whether to leave a value null. That is best for what nobody gave, unless the value is meant to show what there can
   * be.
   */
  #prefersNull(schema: Schema, { name, depth, optional, isItem }: Place): boolean {
    if (depth === 0 || isItem || NEVER_NULL.test(name) || !allowsNull(schema)) return false
    if (this.making.direction === 'request') return depth > DEEPEST_OPTIONAL
    if (optional && flatten(schema).faker) return false
    return !optional || !this.#hasRoom(depth) || USUALLY_NULL.test(name) || flatten(schema).default === null
  }

  #hasRoom(depth: number): boolean {
    return depth < DEEPEST_OPTIONAL && this.#made < ENOUGH_VALUES
  }

  *#candidates(schema: Schema, outer: Place): Generator<Json> {
    if (schema.file && schema.type === 'object') yield sampleFile(schema.file, this.making.random)
    const plans = this.#inOrder(plansFor(schema), outer).slice(0, MOST_PLANS)
    const usual = outer.optional && this.#hasRoom(outer.depth) ? 'all' : 'none'
    const extents: Extent[] = [usual, usual === 'all' ? 'none' : 'all', 'some', 'some', 'some', 'some']
    const owner = schema.ref ? snakeCase(schema.ref.name) : outer.name
    for (const [round, extent] of extents.entries()) {
      for (const plan of plans) {
        const place = { ...outer, examples: [...givenIn(plan, outer.name), ...outer.examples] }
        const type = typeFor(plan, place.examples[0])
        // An example that the contract gives outranks `x-faker`, unless values are to vary.
        if (round === 0 && plan.faker && (this.making.varied || place.examples.length === 0))
          yield* fakedFor(plan, { ...this.making, ...place })
        if (!plan.enum && (type === 'object' || type === 'array')) {
          if (round === 0) yield* this.#asGiven(plan, place)
          yield this.#build(plan, type, extent, { ...place, owner })
        } else if (round < (outer.taken ? extents.length : 1)) {
          yield* scalarsFor(plan, type, { ...this.making, ...place })
        }
      }
    }
    // A schema that only says what a value must not be may leave another type open.
    if (plans.every((plan) => !plan.type)) yield* [this.making.random.integer(1, 100), true, {}, []]
  }

  /**
   * Orders the plans. Inside a value, a scalar such as an id comes before the object that it stands for, and what
   * recurs is last.
   */
  #inOrder(plans: readonly Schema[], { depth }: Place): Schema[] {
    const rank = (plan: Schema): number => {
      if (plan.type === 'null' || plan.enum?.every((value) => value === '')) return 3
      if (this.#underWay.includes(plan)) return 2
      return Number(depth > 0 && ['object', 'array'].includes(typeFor(plan)))
    }
    return plans.toSorted((a, b) => rank(a) - rank(b))
  }

  /** A default, or the example of an object or a list whose schema says nothing of what is in it. */
  *#asGiven(plan: Schema, { examples }: Place): Generator<Json> {
    const isOpaque = !plan.properties?.size && !plan.items
    const { direction } = this.making
    if (this.making.varied && !isOpaque) return
    for (const given of isOpaque ? examples : plan.default === undefined ? [] : [plan.default]) {
      if (given !== null) yield withReservedHosts(direction ? withoutStayingBehind(plan, given, direction) : given)
    }
  }

  #build(plan: Schema, type: 'object' | 'array', extent: Extent, place: Place): Json {
    const rounds = this.#underWay.filter((other) => other === plan).length
    // Only what is required recurs, so a schema that is met a third time demands itself without end.
    if (rounds === 2) return type === 'object' ? {} : []
    const recurs = rounds > 0
    const inner = {
      ...place,
      depth: place.depth + 1,
      optional: place.optional && !recurs,
      isItem: false,
      taken: undefined,
      objectSeed: this.#seed(),
    }
    this.#underWay.push(plan)
    const value =
      type === 'object'
        ? this.#object(plan, recurs ? 'none' : extent, inner)
        : this.#list(plan, recurs ? 'none' : extent, inner)
    this.#underWay.pop()
    return value
  }

  #object(plan: Schema, extent: Extent, place: Place): Json {
    const { direction, random } = this.making
    const { properties = new Map<string, Schema>(), minProperties = 0, maxProperties = Number.POSITIVE_INFINITY } = plan
    const object: MutableObject = {}
    let size = 0
    const add = (name: string, isNeeded: boolean): void => {
      const schema = memberSchema(plan, name)
      if (own(object, name) !== undefined || staysBehind(schema, direction)) return
      const value = this.#make(schema, {
        ...place,
        name: snakeCase(name),
        examples: membersNamed(place.examples, name),
      })
      if (!isNeeded && (value === null || this.#hopeless.has(schema))) return
      setOwn(object, name, value)
      size++
      for (const other of plan.dependentRequired?.get(name) ?? []) add(other, true)
    }
    const required = new Set([...(plan.required ?? []), ...(plan.discriminator ? [plan.discriminator.property] : [])])
    for (const [name, property] of properties) {
      const isWanted = extent === 'all' ? !property.deprecated : extent === 'some' && random.fraction() < 0.5
      if (required.has(name)) add(name, true)
      else if (isWanted && size + required.size < maxProperties) add(name, false)
    }
    for (const name of plan.required ?? []) add(name, true)
    const fewest = Math.max(minProperties, Number(this.#shunsEmpty(plan) && place.depth > 1 && maxProperties > 0))
    for (const name of properties.keys()) if (size < fewest) add(name, false)
    const isMap = properties.size === 0 && (plan.additionalProperties || plan.patternProperties)
    const wanted = Math.max(minProperties, isMap && extent !== 'none' ? 1 : 0)
    for (let attempt = 0; size < wanted && attempt < wanted + 8; attempt++) add(this.#key(plan, object), false)
    return object
  }

  /** Whether to avoid an empty object or list, which a form has no way to send. */
  #shunsEmpty(plan: Schema): boolean {
    const isFirstRound = this.#underWay.indexOf(plan) === this.#underWay.length - 1
    return this.making.direction === 'request' && isFirstRound && this.#made < 2 * ENOUGH_VALUES
  }

  #key(plan: Schema, object: MutableObject): string {
    const taken = new Set(Object.keys(object).map(canonicalJson))
    const place = { name: 'tag', owner: '', depth: 0, examples: [], optional: false, taken }
    return String(this.#make(keySchemaOf(plan), place))
  }

  #list(plan: Schema, extent: Extent, place: Place): Json {
    const { minItems = 0, maxItems = Number.POSITIVE_INFINITY, contains, minContains = 1, prefixItems = [] } = plan
    const isWanted = extent === 'all' || place.depth === 1 || this.#shunsEmpty(plan)
    const { random, varied } = this.making
    const wanted = extent === 'some' || (varied && isWanted) ? random.integer(1, 3) : Number(isWanted)
    const needed = Math.max(minItems, contains ? minContains : 0)
    const count = Math.min(Math.max(needed, wanted, prefixItems.length), maxItems, MOST_VALUES)
    const examples = place.examples.filter(isList)
    const taken = new Set<string>()
    const list: Json[] = []
    for (let index = 0; index < count; index++) {
      const item = schemaForItem(plan, index) ?? ANYTHING
      const schema = contains && index >= count - minContains ? bothOf(item, contains) : item
      const shown = examples.flatMap((example) =>
        example.slice(varied ? Math.min(index, example.length - 1) : index, index + 1),
      )
      const value = this.#make(schema, {
        ...place,
        examples: shown,
        isItem: true,
        taken: plan.uniqueItems ? taken : undefined,
        objectSeed: this.#seed(),
      })
      if (varied && index >= Math.max(needed, prefixItems.length) && taken.has(canonicalJson(value))) break
      if (index >= needed && !accepts(schema, value, this.making.direction)) break
      taken.add(canonicalJson(value))
      list.push(value)
    }
    return list
  }
}

const keySchemaOf = memo(({ propertyNames = ANYTHING, patternProperties }: Schema): Schema => {
  const [pattern] = patternProperties?.keys() ?? []
  return { allOf: [{ type: 'string', pattern }, propertyNames] }
})

/** The values that a schema suggests. An id's default is left out, since it would be the same each time. */
const givenIn = ({ default: usual, examples = [] }: Schema, name: string): readonly Json[] =>
  usual === undefined || usual === null || ID.test(name) ? examples : [usual, ...examples]

const membersNamed = (examples: readonly Json[], name: string): Json[] =>
  examples
    .filter(isObject)
    .map((example) => own(example, name))
    .filter((member) => member !== undefined)
export interface GenerateOptions {
  readonly random: Random
  readonly now: number
  /** The field's name, which says what would be plausible. */
  readonly name?: string
  /** Leaves out the properties that do not travel that way. */
  readonly direction?: Direction
  /** Fills optional properties and lists too, near the top of the value. */
  readonly optional?: boolean
  /** Makes values differ as real records do, with the faker library, where otherwise the most usual one is taken. */
  readonly varied?: boolean
}
