import { memo, remember } from '../../base/memo.js'
import { isFieldSchema } from '../../emit/describe/views.js'
import { plainOf, unwrapped } from '../../emit/plain-schema.js'
import type { Schema } from '../../model/schema.js'
import { flatten } from '../../schema/flatten.js'
import { ANYTHING, schemaForItem } from '../../schema/members.js'
import type { Difference } from '../catalogue.js'
import { isBreaking, type SchemaChange } from '../catalogue.js'
import { type Alternative, choicesOf } from './alternatives.js'
import { discriminatorDifferences } from './discriminators.js'
import { typeDifference } from './keywords.js'
import { matchAlternatives } from './matching.js'
import { isStandIn, othersOf, pairMembers, sharedNames, travels, withOnly } from './members.js'
import { overlapDifferences } from './overlap.js'
import { isAnything, ownDifferences, useDifferences } from './own.js'
import { isSameLeaf } from './same-schema.js'
import { type Trail, trailAt, trailInto, trailTo } from './trail.js'
import { kindOf } from './values.js'
import { showAlternative } from './variants.js'
import { elementDifferences, nodeDifferences } from './xml.js'

const ANY_NAME: Schema = { type: 'string' }
const NOTHING: Schema = { not: {} }

/** How many levels a trial compares. It only chooses among alternatives; the one it chooses is then compared in full. */
const LEVELS_OF_TRIAL = 4

/** The outcomes of the trials of two schemas. */
const trials = memo((_: Schema) => memo((_: Schema) => new Map<string, boolean>()))

/** Compares schemas side by side. What they share through references is compared once, so cycles end. */
export class SchemaWalk {
  readonly #numbers = new Map<object, number>()
  readonly #seen = new Set<string>()
  #levelsLeft: number
  /** What some message shows of the old contract: its fields, as `Order.lines`, and its named schemas. */
  readonly shown = new Set<string>()

  /**
   * `report` gets each difference. Those of one `topic` at one place are one change, seen in several ways. `levelsLeft`
   * says how much deeper to go.
   */
  constructor(
    private readonly report: (trail: Trail, difference: Difference, topic?: string) => void,
    levelsLeft = Number.POSITIVE_INFINITY,
  ) {
    this.#levelsLeft = levelsLeft
  }

  /** Compares the schemas of a whole message, which in XML also name its root. */
  compareWhole(before: Schema, after: Schema, trail: Trail): void {
    if (trail.medium === 'xml' && !isAnything(plainOf(before)) && !isAnything(plainOf(after)))
      this.#reportAll(trailInto(trail, unwrapped(before), unwrapped(after)), elementDifferences(before, after))
    this.compare(before, after, trail)
  }

  compare(before: Schema, after: Schema, outer: Trail): void {
    if (isFieldSchema(before)) this.shown.add(before.field)
    if (this.#levelsLeft === 0 || isSameLeaf(before, after)) return
    const trail = trailAt(outer, before === ANYTHING ? undefined : before, after === ANYTHING ? undefined : after)
    if (isStandIn(before) || isStandIn(after)) {
      this.#compareStandIn(before, after, trail)
      return
    }
    for (const [difference, topic] of useDifferences(before, after, trail.direction))
      this.report(trail, difference, topic)
    const [old, fresh] = [unwrapped(before), unwrapped(after)]
    if (old.definition) this.shown.add(old.definition.name)
    // A trial takes a schema that keeps its name to be safe, since it is the same whichever alternative leads to it.
    if (this.#isTrial && old.definition && old.definition.name === fresh.definition?.name) return
    const inner = before === ANYTHING || after === ANYTHING ? trail : trailInto(trail, old, fresh)
    this.#levelsLeft--
    if (this.#isFirstVisit('choice', old.schema, fresh.schema, inner))
      this.#compareChoices(old.schema, fresh.schema, inner)
    this.#levelsLeft++
  }

  get #isTrial(): boolean {
    return Number.isFinite(this.#levelsLeft)
  }

  #reportAll(trail: Trail, differences: readonly Difference[]): void {
    for (const difference of differences) this.report(trail, difference)
  }

  /**
   * Records a pair of schemas, and returns whether it is new. Merging an `allOf` makes new objects at each turn of a
   * cycle, so a schema is identified by its parts.
   */
  #isFirstVisit(as: 'choice' | 'alternative', before: Schema, after: Schema, trail: Trail): boolean {
    const { direction, within, endpoint, medium } = trail
    const sources = (schema: Schema): number[] =>
      schema.allOf && Object.keys(schema).length === 1
        ? schema.allOf.flatMap(sources)
        : [remember(this.#numbers, schema, () => this.#numbers.size)]
    const sides = [before, after].map((side) => [...new Set(sources(side))].sort())
    const key = [as, direction, within, endpoint, medium, ...sides].join('|')
    return this.#seen.size < this.#seen.add(key).size
  }

  /** Compares the expression that stands in for a removed field. It has a type, but no bounds to compare. */
  #compareStandIn(before: Schema, after: Schema, trail: Trail): void {
    const difference = typeDifference(plainOf(before), plainOf(after))
    if (difference?.[0] === 'type-changed' && trail.direction === 'reply') this.report(trail, difference)
  }

  #compareChoices(before: Schema, after: Schema, outer: Trail): void {
    const [old, fresh] = choicesOf(before, after)
    const [olds, news] = [old.alternatives, fresh.alternatives]
    this.#reportAll(outer, discriminatorDifferences(before, after))
    if (!this.#isTrial)
      this.#reportAll(
        outer,
        overlapDifferences({ ...old, schema: before }, { ...fresh, schema: after }, outer.direction),
      )
    if (olds.length === 1 && news.length === 1 && olds[0]?.schema === before && news[0]?.schema === after) {
      this.#compareFlat(flatten(before), flatten(after), outer)
      return
    }
    const objects = (alternatives: readonly Alternative[]): Schema[] =>
      alternatives.map(({ schema }) => flatten(schema)).filter((flat) => kindOf(flat) === 'object')
    const compared = sharedNames([
      [flatten(before), objects(olds)],
      [flatten(after), objects(news)],
    ])
    if (objects(olds).length > 0 && objects(news).length > 0)
      this.#compareMembers(withOnly(flatten(before), compared), withOnly(flatten(after), compared), outer)
    const trail = { ...outer, compared }
    const { pairs, removed, added } = matchAlternatives(olds, news, trail, (pair) => this.#isSafe(pair, trail))
    for (const one of removed) this.report(outer, ['variant-removed', `can no longer be ${showAlternative(one)}`])
    for (const one of added) this.report(outer, ['variant-added', `can now also be ${showAlternative(one)}`])
    for (const [was, is] of pairs) this.#compareAlternatives(was, is, trail)
  }

  /** Tries two alternatives against each other, and says whether nothing near their top breaks. */
  #isSafe([before, after]: readonly [Alternative, Alternative], trail: Trail): boolean {
    const levels = Math.min(this.#levelsLeft, LEVELS_OF_TRIAL)
    const known = trials(unwrapped(before.schema).schema)(unwrapped(after.schema).schema)
    return remember(known, `${trail.direction} ${trail.medium} ${levels}`, () => {
      const kinds: SchemaChange[] = []
      new SchemaWalk((_, [kind]) => kinds.push(kind), levels).#compareAlternatives(before, after, trail)
      return !kinds.some((kind) => isBreaking(`${trail.direction}-${kind}`))
    })
  }

  #compareAlternatives(before: Alternative, after: Alternative, outer: Trail): void {
    if (isSameLeaf(before.schema, after.schema)) return
    const [old, fresh] = [unwrapped(before.written), unwrapped(after.written)]
    if (old.definition) this.shown.add(old.definition.name)
    const trail = trailInto(trailAt(outer, before.written, after.written), old, fresh)
    // A member is named by its key, but a body or an item by the alternative that it is.
    if (trail.medium === 'xml' && !trail.isMember && !after.isSubtype && !before.isSubtype)
      this.#reportAll(trail, elementDifferences(before.written, after.written))
    const [was, is] = [unwrapped(before.schema).schema, unwrapped(after.schema).schema]
    if (this.#isFirstVisit('alternative', was, is, trail)) this.#compareFlat(flatten(was), flatten(is), trail)
  }

  #compareFlat(before: Schema, after: Schema, trail: Trail): void {
    // The id that a reference copies its type from is compared where it is written.
    if (before.reference !== undefined && before.reference === after.reference) return
    const { differences, kind } = ownDifferences(before, after, trail)
    this.#reportAll(trail, differences)
    if (kind === 'array') this.#compareItems(before, after, trail)
    if (kind !== 'object') return
    this.#compareMembers(before, after, trail)
    this.#compareOtherMembers(before, after, trail)
  }

  #compareItems(before: Schema, after: Schema, trail: Trail): void {
    if (before.contains && after.contains && (before.maxContains ?? after.maxContains) === undefined)
      this.compare(before.contains, after.contains, trailTo(trail, '(contains)'))
    const named = Math.max(before.prefixItems?.length ?? 0, after.prefixItems?.length ?? 0)
    const most = Math.min(...[before, after].map(({ maxItems }) => maxItems ?? Number.POSITIVE_INFINITY))
    for (let index = 0; index <= named && index < most; index++) {
      const [old, fresh] = [schemaForItem(before, index), schemaForItem(after, index)]
      if (old || fresh)
        this.compare(old ?? ANYTHING, fresh ?? ANYTHING, trailTo(trail, index < named ? `[${index}]` : '[]'))
    }
  }

  #compareMembers(before: Schema, after: Schema, trail: Trail): void {
    const { pairs, removed, added } = pairMembers(before, after, trail)
    for (const { name, schema } of removed) {
      if (isFieldSchema(schema)) this.shown.add(schema.field)
      if (travels(schema, trail))
        this.report(trailAt(trailTo(trail, name), schema, undefined), ['field-removed', 'is gone'], 'there')
    }
    for (const { name, schema, required } of added) {
      const difference = required
        ? (['required-field-added', 'is new, and required'] as const)
        : (['field-added', 'is new'] as const)
      if (isFieldSchema(schema)) this.shown.add(schema.field)
      if (travels(schema, trail)) this.report(trailAt(trailTo(trail, name), undefined, schema), difference, 'there')
    }
    for (const [old, fresh] of pairs) {
      const inner = trailTo(trail, old.name)
      const standsIn = isStandIn(old.schema) || isStandIn(fresh.schema)
      if (old.required !== fresh.required && !standsIn) {
        const now = fresh.required ? 'required' : 'optional'
        this.report(trailAt(inner, old.schema, fresh.schema), [`field-became-${now}`, `is now ${now}`], 'required')
      }
      if (old.nodes) this.#reportAll(trailAt(inner, old.schema, fresh.schema), nodeDifferences(old.nodes, fresh.nodes))
      this.compare(old.schema, fresh.schema, inner)
    }
  }

  #compareOtherMembers(before: Schema, after: Schema, trail: Trail): void {
    const [old, fresh] = [othersOf(before), othersOf(after)]
    if (old !== false && fresh !== false) {
      if (old || fresh) this.compare(old ?? ANYTHING, fresh ?? ANYTHING, trailTo(trail, '*'))
    } else if (old !== fresh && !trail.closedBySetting) {
      const predicate = `now ${fresh === false ? 'refuses' : 'allows'} unknown fields`
      this.report(trail, [fresh === false ? 'unknown-fields-refused' : 'unknown-fields-allowed', predicate])
    }
    // Where one side lacks a pattern, the members that match it are among its other members.
    const matching = (object: Schema, pattern: string): Schema =>
      object.patternProperties?.get(pattern) ?? (othersOf(object) === false ? NOTHING : othersOf(object) || ANYTHING)
    for (const pattern of new Set([before, after].flatMap((side) => [...(side.patternProperties?.keys() ?? [])])))
      this.compare(matching(before, pattern), matching(after, pattern), trailTo(trail, `/${pattern}/`))
    const names = ({ propertyNames }: Schema): Schema => ({ allOf: [ANY_NAME, propertyNames ?? ANYTHING] })
    if (before.propertyNames || after.propertyNames) this.compare(names(before), names(after), trailTo(trail, '(name)'))
  }
}
