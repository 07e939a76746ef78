import { entriesOf, isList, isObject, type Json, type JsonObject, own, sameJson } from '../base/json.js'
import { type Path, toPointer } from '../base/pointer.js'
import { counted } from '../base/quantity.js'
import type { Schema } from '../model/schema.js'
import { accepts } from './accepts.js'
import { type Direction, namesStayingBehind } from './direction.js'
import { flatten, partsOf, propertiesOf, withoutSubtypes } from './flatten.js'
import { allowedValues, leavesOf, likelyBranches } from './meant-branch.js'
import { schemaForItem, schemasForMember } from './members.js'
import { uncheckedTexts } from './patterns/timed.js'
import { enumRule, rulesOf, TYPES } from './rules.js'
import { limitsUnevaluated, schemaForUnevaluated, unevaluatedBy } from './unevaluated.js'

const MOST_VIOLATIONS = 1000
const LONGEST_NAME = 200
const UNKNOWN = 'is not a known field'
const UNCHECKED = 'takes too long to check against a pattern, and must be shorter'

/** A value, and the schemas already being applied to it. */
interface Place {
  readonly value: Json
  readonly path: Path
  readonly within: readonly Schema[]
}

/** Says why `accepts` refused a value, by following the refusal down to the fields that caused it. */
export function explain(schema: Schema, value: Json, direction: Direction | undefined): Violation[] {
  const explanation = new Explanation(direction)
  explanation.visit(schema, value, [])
  return [...explanation.messages].map(([path, message]) => ({ path, message }))
}

class Explanation {
  readonly messages = new Map<string, string>()
  #reports = 0

  constructor(private readonly direction: Direction | undefined) {}

  visit(schema: Schema, value: Json, path: Path): void {
    const unchecked = uncheckedTexts()
    if (this.messages.size >= MOST_VIOLATIONS || this.#accepts(schema, value)) return
    const before = this.#reports
    this.#apply(schema, { value, path, within: [] })
    if (this.#reports === before) this.#report(path, uncheckedTexts() > unchecked ? UNCHECKED : 'is not allowed')
  }

  #accepts(schema: Schema, value: Json): boolean {
    return accepts(schema, value, this.direction)
  }

  #report(path: Path, message: string): void {
    this.#reports++
    if (this.messages.size >= MOST_VIOLATIONS) return
    const pointer = toPointer(path.map((step) => String(step).slice(0, LONGEST_NAME)))
    if (!this.messages.has(pointer)) this.messages.set(pointer, message)
  }

  #apply(schema: Schema, outer: Place): void {
    const { value, path } = outer
    const parts = partsOf(schema).filter((part) => !outer.within.includes(part) && !(value === null && part.nullable))
    const place = { value, path, within: [...outer.within, ...parts] }
    const excused = new Set(place.within.flatMap((part) => namesStayingBehind(part, this.direction)))
    for (const part of parts) {
      const unchecked = uncheckedTexts()
      const broken = rulesOf(part).find((rule) => !rule.holds(value))
      if (broken) this.#report(path, uncheckedTexts() > unchecked ? UNCHECKED : broken.message)
      if (part.type && !TYPES[part.type].holds(value)) return
      if (isList(value)) this.#items(part, value, path)
      if (isObject(value)) this.#members(part, value, path, excused)
      this.#conditions(part, place)
      const { anyOf, oneOf } = withoutSubtypes(part, place.within)
      if (anyOf) this.#choice(part, anyOf, place)
      if (oneOf) this.#choice(part, oneOf, place)
    }
    for (const part of parts.filter(limitsUnevaluated)) {
      const including = parts.filter((other) => other !== part && partsOf(other).includes(part))
      this.#unevaluated(part, place, [...outer.within, ...including])
    }
  }

  #items(schema: Schema, list: readonly Json[], path: Path): void {
    for (const [index, item] of list.entries()) {
      const inner = schemaForItem(schema, index)
      if (inner) this.visit(inner, item, [...path, index])
    }
    const { contains, minContains = 1, maxContains = Number.POSITIVE_INFINITY } = schema
    if (!contains) return
    const count = list.filter((item) => this.#accepts(contains, item)).length
    const kind = 'of the required kind'
    if (count < minContains) this.#report(path, `must have at least ${counted(minContains, 'item')} ${kind}`)
    if (count > maxContains) this.#report(path, `must have at most ${counted(maxContains, 'item')} ${kind}`)
  }

  #members(schema: Schema, object: JsonObject, path: Path, excused: ReadonlySet<string>): void {
    const require = (names: readonly string[] | undefined, message: string): void => {
      for (const name of names ?? []) {
        if (own(object, name) === undefined && !excused.has(name)) this.#report([...path, name], message)
      }
    }
    require(schema.required, 'is required')
    for (const [name, member] of entriesOf(object)) {
      require(schema.dependentRequired?.get(name), `is required when ${name} is given`)
      if (schema.propertyNames && !this.#accepts(schema.propertyNames, name)) {
        const [violation] = explain(schema.propertyNames, name, this.direction)
        this.#report([...path, name], `has a name that ${violation?.message}`)
      }
      if (this.messages.size >= MOST_VIOLATIONS) return
      const unchecked = uncheckedTexts()
      const schemas = schemasForMember(schema, name)
      if (uncheckedTexts() > unchecked) this.#report([...path, name], `has a name that ${UNCHECKED}`)
      else if (!schemas) this.#report([...path, name], UNKNOWN)
      else if (this.direction !== 'request' || !excused.has(name)) {
        for (const inner of schemas) this.visit(inner, member, [...path, name])
      }
    }
  }

  #unevaluated(schema: Schema, { value, path }: Place, around: readonly Schema[]): void {
    const inner = schemaForUnevaluated(schema, value)
    if (inner === undefined) return
    const check = (part: Schema) => (entry: Json) => this.#accepts(part, entry)
    const verdicts = { direction: this.direction, nested: check, inPlace: check }
    for (const [key, entry] of unevaluatedBy(schema, { schemas: around, excused: [] }, verdicts)(value)) {
      if (inner) this.visit(inner, entry, [...path, key])
      else this.#report([...path, key], UNKNOWN)
    }
  }

  #conditions({ not, conditional, dependentSchemas }: Schema, place: Place): void {
    const { value, path } = place
    if (not && this.#accepts(not, value)) {
      const [name, ...others] = isObject(value) ? (flatten(not).required ?? []) : []
      const reason = others.length > 0 ? `must not be given together with ${others.join(' and ')}` : 'is not allowed'
      this.#report(name === undefined ? path : [...path, name], reason)
    }
    const unchecked = uncheckedTexts()
    const consequence = conditional && (this.#accepts(conditional.when, value) ? conditional.holds : conditional.fails)
    if (consequence && uncheckedTexts() === unchecked) this.#apply(consequence, place)
    for (const [name, inner] of dependentSchemas ?? []) {
      if (isObject(value) && own(value, name) !== undefined) this.#apply(inner, place)
    }
  }

  #choice(union: Schema, branches: readonly Schema[], place: Place): void {
    const { value, path } = place
    const matches = branches.filter((branch) => this.#accepts(branch, value)).length
    if (matches > 1 && branches === union.oneOf)
      this.#report(path, `must match exactly one alternative, not ${matches}`)
    if (matches > 0) return
    const choice = { anyOf: branches }
    const allowed = allowedValues(choice)
    const likely = likelyBranches(union, branches, value)
    const tag = isObject(value) ? unknownTag(union, likely, value) : undefined
    if (allowed) this.#report(path, enumRule(allowed).message)
    else if (tag) this.#report([...path, tag.name], tag.message)
    else if (likely[0]) this.#apply(likely[0], place)
    else this.#report(path, `must be ${typesInWords(choice)}`)
  }
}

/** The member that tells the branches apart, if its value picks none of them. */
function unknownTag(
  union: Schema,
  branches: readonly Schema[],
  object: JsonObject,
): { name: string; message: string } | undefined {
  if (branches.length < 2) return undefined
  for (const name of propertiesOf(branches[0] as Schema).keys()) {
    const lists = branches.map((branch) => allowedValues(propertiesOf(branch).get(name) ?? {}))
    if (!lists.every((list) => list !== undefined)) continue
    const [allowed, sent] = [[...new Set(lists.flat())], own(object, name)]
    if (sent === undefined && name === union.discriminator?.property) return { name, message: 'is required' }
    if (sent !== undefined && !allowed.some((one) => sameJson(one, sent)))
      return { name, message: enumRule(allowed).message }
  }
  return undefined
}

function typesInWords(choice: Schema): string {
  const words = new Set(leavesOf(choice).flatMap(({ type }) => (type ? [TYPES[type].words] : [])))
  return new Intl.ListFormat('en', { type: 'disjunction' }).format(words)
}

export interface Violation {
  /** A JSON Pointer to the field itself, also when it is missing or unknown. */
  readonly path: string
  /** What is wrong, worded to follow the field's name: "is required". */
  readonly message: string
}
