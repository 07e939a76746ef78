import { sameJson } from '../../base/json.js'
import { remember } from '../../base/memo.js'
import { isFieldSchema } from '../../emit/describe/views.js'
import { alternativesOf, meansNull, plainOf, unwrapped } from '../../emit/plain-schema.js'
import type { Schema } from '../../model/schema.js'
import { flatten } from '../../schema/flatten.js'
import { pairUp } from '../pairing.js'
import { quoted, quotedValue } from '../wording.js'
import { fileDifferences } from './file-bounds.js'
import { type Difference, keywordDifferences, typeDifference } from './keywords.js'
import { type Trail, trailAt, trailInto, trailTo } from './trail.js'
import { pairAlternatives, showAlternative } from './variants.js'

const ANYTHING: Schema = {}

/** Compares schemas side by side. What they share through references is compared once, so cycles end. */
export class SchemaWalk {
  readonly #numbers = new Map<object, number>()
  readonly #seen = new Set<string>()
  /** What some message shows of the old contract: its fields, as `Order.lines`, and its named schemas. */
  readonly shown = new Set<string>()

  /** `report` gets each difference. Those of one `topic` at one place are one change, seen in several ways. */
  constructor(private readonly report: (trail: Trail, difference: Difference, topic?: string) => void) {}

  compare(before: Schema, after: Schema, outer: Trail): void {
    const trail = trailAt(outer, before === ANYTHING ? undefined : before, after === ANYTHING ? undefined : after)
    if (isFieldSchema(before)) this.shown.add(before.field)
    if (isStandIn(before) || isStandIn(after)) {
      this.#compareStandIn(before, after, trail)
      return
    }
    this.#compareUse(before, after, trail)
    this.#compareWithin(before, after, trail)
  }

  /**
   * Records a pair of schemas, and returns whether it is new. Merging an `allOf` makes new objects at each turn of a
   * cycle, so a schema is identified by its parts.
   */
  #isFirstVisit(before: Schema, after: Schema, { direction, within, endpoint }: Trail): boolean {
    const sources = (schema: Schema): number[] =>
      schema.allOf && Object.keys(schema).length === 1
        ? schema.allOf.flatMap(sources)
        : [remember(this.#numbers, schema, () => this.#numbers.size)]
    const key = [
      direction,
      within,
      endpoint,
      ...[before, after].map((side) => [...new Set(sources(side))].sort()),
    ].join('|')
    return this.#seen.size < this.#seen.add(key).size
  }

  /** Compares the expression that stands in for a removed field. It has a type, but no bounds to compare. */
  #compareStandIn(before: Schema, after: Schema, trail: Trail): void {
    const difference = typeDifference(plainOf(before), plainOf(after))
    if (difference?.[0] === 'type-changed' && trail.direction === 'reply') this.report(trail, difference)
  }

  #compareWithin(before: Schema, after: Schema, outer: Trail): void {
    const [old, fresh] = [unwrapped(before), unwrapped(after)]
    if (old.definition) this.shown.add(old.definition.name)
    const trail = before === ANYTHING || after === ANYTHING ? outer : trailInto(outer, old, fresh)
    if (this.#isFirstVisit(old.schema, fresh.schema, trail)) this.#compareContent(old.schema, fresh.schema, trail)
  }

  /** Compares what each use of a schema can set for itself: null, the default and deprecation. */
  #compareUse(before: Schema, after: Schema, trail: Trail): void {
    const [old, fresh] = [plainOf(before), plainOf(after)]
    const [wasNull, isNull] = [meansNull(before), meansNull(after)]
    if (wasNull !== isNull && old.type !== 'null' && !isAnything(old) && !isAnything(fresh)) {
      const clears = (side: Schema): boolean => isFieldSchema(side) && side.clearable === true
      const topic = clears(before) === clears(after) ? undefined : 'required'
      this.report(
        trail,
        isNull ? ['null-allowed', 'can now be null'] : ['null-refused', 'can no longer be null'],
        topic,
      )
    }
    if (trail.direction === 'request' && !sameJson(old.default, fresh.default)) {
      const was = old.default === undefined ? '' : ` (was ${quotedValue(old.default)})`
      const now = fresh.default === undefined ? 'has no default' : `now defaults to ${quotedValue(fresh.default)}`
      this.report(trail, [was ? 'default-changed' : 'default-added', `${now}${was}`])
    }
    if (fresh.deprecated && !old.deprecated) this.report(trail, ['deprecated', 'is now deprecated'])
  }

  #compareContent(before: Schema, after: Schema, trail: Trail): void {
    const [old, fresh] = [plainOf(before), plainOf(after)]
    // The id that a reference copies its type from is compared where it is written.
    if (old.reference !== undefined && old.reference === fresh.reference) return
    const [olds, news] = [alternativesOf(old), alternativesOf(fresh)]
    if (olds.length > 1 !== news.length > 1 && !(olds.length > 1 ? old : fresh).properties) {
      this.#compareAlternatives(olds.length > 1 ? olds : [before], news.length > 1 ? news : [after], trail)
      return
    }
    const difference = typeDifference(old, fresh)
    if (difference) this.report(trail, difference)
    if (difference && (difference[0] === 'type-changed' || isAnything(old) || isAnything(fresh))) return
    const own = old.file && fresh.file ? fileDifferences(old.file, fresh.file) : keywordDifferences(old, fresh)
    for (const one of own) this.report(trail, one)
    if (old.items || fresh.items) this.compare(old.items ?? ANYTHING, fresh.items ?? ANYTHING, trailTo(trail, '[]'))
    this.#compareMembers(old, fresh, trail)
    this.#compareOtherMembers(old, fresh, trail)
    this.#compareAlternatives(olds.length > 1 ? olds : [], news.length > 1 ? news : [], trail)
    const [was, is] = [old.discriminator?.property, fresh.discriminator?.property]
    if (was !== undefined && is !== undefined && was !== is) {
      this.report(trail, ['discriminator-changed', `is now told apart by ${quoted(is)} (was ${quoted(was)})`])
    }
  }

  #compareAlternatives(before: readonly Schema[], after: readonly Schema[], trail: Trail): void {
    if (before.length === 0 || after.length === 0) {
      if (after.length > 0) this.report(trail, ['constraint-added', 'must now fit one of several alternatives'])
      if (before.length > 0)
        this.report(trail, ['constraint-removed', 'need no longer fit one of several alternatives'])
      return
    }
    const { pairs, removed, added } = pairAlternatives(before, after)
    for (const one of removed) this.report(trail, ['variant-removed', `can no longer be ${showAlternative(one)}`])
    for (const one of added) this.report(trail, ['variant-added', `can now also be ${showAlternative(one)}`])
    for (const [old, fresh] of pairs) this.#compareWithin(old, fresh, trailAt(trail, old, fresh))
  }

  #compareMembers(before: Schema, after: Schema, trail: Trail): void {
    const { pairs, removed, added } = pairUp(membersOf(before, trail), membersOf(after, trail), ({ name }) => name)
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
      this.compare(old.schema, fresh.schema, inner)
    }
  }

  #compareOtherMembers(before: Schema, after: Schema, trail: Trail): void {
    const [old, fresh] = [before, after].map((side) => side.additionalProperties ?? side.unevaluatedProperties)
    if (old !== false && fresh !== false) {
      if (old || fresh) this.compare(old ?? ANYTHING, fresh ?? ANYTHING, trailTo(trail, '*'))
    } else if (old !== fresh && !trail.closedBySetting) {
      const predicate = `now ${fresh === false ? 'refuses' : 'allows'} unknown fields`
      this.report(trail, [fresh === false ? 'unknown-fields-refused' : 'unknown-fields-allowed', predicate])
    }
  }
}

const isAnything = ({ type, properties, items, enum: values, oneOf, anyOf }: Schema): boolean =>
  !(type || properties || items || values || oneOf || anyOf)

const isStandIn = (schema: Schema): boolean => isFieldSchema(schema) && schema.standIn === true

const travels = (schema: Schema, { direction }: Trail): boolean =>
  !flatten(schema)[direction === 'request' ? 'readOnly' : 'writeOnly']

interface Member {
  readonly name: string
  readonly schema: Schema
  readonly required: boolean
}

/**
 * The members that travel in the trail's direction. A stand-in counts in a request too, where it is accepted and
 * ignored.
 */
function membersOf({ properties = new Map(), required = [] }: Schema, trail: Trail): Member[] {
  return [...new Set([...properties.keys(), ...required])]
    .map((name) => ({ name, schema: properties.get(name) ?? ANYTHING, required: required.includes(name) }))
    .filter(({ schema }) => travels(schema, trail) || isStandIn(schema))
}
