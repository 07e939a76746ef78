import { groupBy } from '../../base/group-by.js'
import { canonicalJson } from '../../base/json.js'
import { memo } from '../../base/memo.js'
import { constraintsIn, unwrapped } from '../../emit/plain-schema.js'
import type { Schema } from '../../model/schema.js'
import { flatten } from '../../schema/flatten.js'
import { subtypesOf, type Tag, tagFor, taggedPart, untaggedValues } from './discriminators.js'
import { areApart, kindOf, typeOfValue, valuesOf } from './values.js'

/** One thing that a value may be: a branch or a subtype, together with all that stands beside it. */
export interface Alternative {
  /** All that is asked of the value. It leaves no choice open. */
  readonly schema: Schema
  /** The branch or the subtype as it is written, which gives a name and a position. */
  readonly written: Schema
  readonly tag?: Tag
  /** Whether a discriminator alone leads to it, and no list of branches. */
  readonly isSubtype?: boolean
}

/** A schema as a choice, however it is spelt: `oneOf`, `anyOf`, a list of types, or a discriminator with subtypes. */
export interface Choice {
  /** Null is not among them. */
  readonly alternatives: readonly Alternative[]
  /** The branches of each `oneOf` that a value may fit only one of. */
  readonly exclusive: readonly (readonly Schema[])[]
}

/** Choices that stand side by side multiply. Those beyond this many alternatives are compared as they are written. */
const MOST_ALTERNATIVES = 512

interface Expansion {
  readonly exclusive: (readonly Schema[])[]
  /** Whether a subtype that is named directly has the tag that its parent gives it. */
  readonly inherits: boolean
}

interface Way {
  /** The schemas on the way here, since a branch may lead back to one. */
  readonly passed: readonly Schema[]
  /** The tag that an outer discriminator gives. */
  readonly tag?: Tag
}

/** An alternative whose parts are not yet merged. */
interface Parts extends Omit<Alternative, 'schema'> {
  readonly parts: readonly Schema[]
}

const choices = (inherits: boolean): ((schema: Schema) => Choice) =>
  memo((schema: Schema) => {
    const exclusive: Schema[][] = []
    const found = expand(schema, { passed: [] }, { exclusive, inherits }).map(merged)
    const alternatives = withValuesByType(found.filter(isPossible), schema)
    return { alternatives, exclusive }
  })

const [withInherited, withoutInherited] = [choices(true), choices(false)]

/** Two schemas as choices. A subtype keeps its parent's tag only if the other side has tags to compare it with. */
export function choicesOf(before: Schema, after: Schema): [Choice, Choice] {
  const isTagged = (schema: Schema): boolean => withInherited(schema).alternatives.some(({ tag }) => tag)
  const choiceOf = isTagged(before) === isTagged(after) ? withInherited : withoutInherited
  return [choiceOf(before), choiceOf(after)]
}

function expand(schema: Schema, { passed, tag }: Way, expansion: Expansion): Parts[] {
  const flat = flatten(schema)
  const target = schema.ref?.schema ?? schema
  if (passed.includes(target)) return []
  const way = { passed: [...passed, target], tag }
  if ([flat, ...(flat.allOf ?? [])].some(({ oneOf, anyOf }) => oneOf || anyOf)) return branches(schema, way, expansion)
  const itself = { parts: [schema], written: schema, tag }
  const { discriminator } = flat
  if (!discriminator || discriminator.property === tag?.property) return [itself]
  const subtypes = subtypesOf(schema, expansion.inherits)
  if (subtypes.length === 0) return [itself]
  const found = subtypes.flatMap((ref) => {
    const [written, own] = [{ ref, at: ref.schema.at }, tagFor(discriminator, ref)]
    // A subtype that is the schema itself has been passed already.
    return [target, unwrapped(schema).schema].includes(ref.schema)
      ? [{ ...itself, tag: own }]
      : beside([schema], expand(written, { ...way, tag: own }, expansion))
  })
  const rest = untaggedValues(schema, subtypes)
  return [...found, ...(rest ? [{ ...itself, tag: rest }] : [])].map((one) => ({ ...one, isSubtype: true }))
}

function branches(schema: Schema, way: Way, expansion: Expansion): Parts[] {
  const flat = flatten(schema)
  const { discriminator, oneOf, anyOf, allOf = [], nullable: _, ...own } = flat
  const rest = allOf.filter((clash) => !clash.oneOf && !clash.anyOf)
  let found: Parts[] = [{ parts: [], written: schema, tag: way.tag }]
  for (const group of [{ oneOf }, { anyOf }, ...allOf]) {
    const list = group.oneOf ?? group.anyOf
    if (!list) continue
    if (group.oneOf && !discriminator) expansion.exclusive.push(list)
    const options = list.flatMap((branch) => {
      const { definition } = unwrapped(branch)
      const named = discriminator && (branch.ref ?? definition)
      return expand(branch, { ...way, tag: named ? tagFor(discriminator, named) : way.tag }, expansion)
    })
    if (found.length > 1 && found.length * options.length > MOST_ALTERNATIVES) rest.push(group)
    else
      found = found.flatMap((one) =>
        options.filter((option) => mayJoin(one, option)).map((option) => combined(one, option, schema)),
      )
  }
  const shared = { ...own, allOf: rest.length > 0 ? rest : undefined }
  return beside(constraintsIn(shared) > 0 ? [shared] : [], found)
}

/** Whether a value may fit a branch of each of two choices. A branch with no `type` may stand beside any. */
const mayJoin = (one: Parts, other: Parts): boolean =>
  !one.parts.some((part) =>
    other.parts.some((another) => areApart(part, another) && [part, another].every((side) => flatten(side).type)),
  )

const combined = (one: Parts, other: Parts, whole: Schema): Parts => ({
  parts: [...one.parts, ...other.parts],
  written: one.written === whole ? other.written : one.written,
  tag: other.tag ?? one.tag,
})

const beside = (shared: readonly Schema[], found: readonly Parts[]): Parts[] =>
  found.map((one) => ({ ...one, parts: [...shared, ...one.parts] }))

function merged({ parts, ...named }: Parts): Alternative {
  const { tag } = named
  const [only] = parts
  const whole = only && parts.length === 1 ? only : { allOf: parts }
  const part = tag && taggedPart(whole, tag)
  return { schema: part ? { allOf: [...parts, part] } : whole, ...named }
}

/** Whether a flat schema plainly allows nothing but null. Flattening keeps a second `type` aside, as a contradiction. */
function isEmpty(flat: Schema): boolean {
  const { type, enum: values, allOf, not } = flat
  if (type === 'null' || allOf?.some((clash) => clash.type) || (not && constraintsIn(not) === 0)) return true
  return values !== undefined && valuesOf(flat)?.length === 0
}

/** Whether a value may fit. None does where branches that stand side by side ask for different tags. */
function isPossible({ schema }: Alternative): boolean {
  const flat = flatten(schema)
  const isUnmet = (name: string): boolean => flatten(flat.properties?.get(name) ?? {}).enum?.length === 0
  return !isEmpty(flat) && !(flat.type === 'object' && flat.required?.some(isUnmet))
}

/** Regroups listed values into one alternative for each type, so that an `enum` and a choice of constants come out alike. */
function withValuesByType(alternatives: readonly Alternative[], whole: Schema): Alternative[] {
  const isListed = ({ schema }: Alternative): boolean => flatten(schema).enum !== undefined
  const listed = alternatives.filter(isListed)
  const kinds = listed.map(({ schema }) => kindOf(flatten(schema)))
  if (!kinds.includes(undefined) && new Set(kinds).size === kinds.length) return [...alternatives]
  const all = listed.flatMap(({ schema }) => valuesOf(schema) ?? [])
  const values = new Map(all.map((value) => [canonicalJson(value), value])).values()
  const byType = [...groupBy(values, typeOfValue).values()].map((some): Alternative => {
    const schema = { enum: some, at: whole.at }
    return { schema, written: schema }
  })
  return [...byType, ...alternatives.filter((one) => !isListed(one))]
}
