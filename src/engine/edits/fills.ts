import { type Json, type MutableObject, own, sameJson, setOwn } from '../../base/json.js'
import type { Contract } from '../../model/contract.js'
import type { Field, Shape } from '../../model/resources.js'
import { violationsAsSent, violationsOf } from '../checks.js'
import { counterName } from '../compute.js'
import type { DraftContext } from '../context.js'
import { assign, evaluate } from '../evaluate.js'
import { editShapes, fieldsHolding } from '../nesting.js'
import { brokenReferences } from '../references.js'
import { computedIn } from './recompute.js'

const holdingFills = fieldsHolding(({ fill }) => fill !== undefined)

/** The fields whose values `Filling` may give or change. */
export const filledIn = (contract: Contract, shape: Shape): Field[] =>
  [...shape.fields.values()].filter((field) => field.fill || holdingFills(contract, shape).includes(field))

/** Gives stored records the values of `Fill` cells. */
export class Filling {
  /** The fields in which it has changed some record. */
  readonly changed = new Set<Field>()

  /** `due` has the fields whose `Fill` has not run on this store. */
  constructor(private readonly due: ReadonlySet<Field>) {}

  /** Fills an object: the shapes inside it, and then its own fields from top to bottom. */
  async apply(context: DraftContext, shape: Shape, self: MutableObject): Promise<void> {
    const { contract, store, draft, now } = context
    const old = { ...self }
    for (const holder of holdingFills(contract, shape))
      await editShapes(contract, self, holder, (inner, object) => this.apply(context, inner, object))
    const wanting: Field[] = []
    for (const field of shape.fields.values())
      if (field.fill && (await this.#wants(context, shape, field, own(self, field.name)))) wanting.push(field)
    // `self` has the types of this contract. What does not fit them is only in `old`.
    for (const { name } of wanting) delete self[name]
    for (const field of wanting) {
      const { name, fill, default: fallback, rules } = field
      if (!fill) continue
      const value = await evaluate(context, fill, { shape, self, old }, (key) =>
        store.next(counterName(shape.name, name, key)),
      )
      assign(self, field, value, fill)
      if (own(self, name) === undefined && fallback !== undefined) setOwn(self, name, fallback)
      if (sameJson(own(self, name) ?? null, own(old, name) ?? null)) continue
      this.changed.add(field)
      if (rules.has('state') && self === draft.record) draft.entered = now
    }
  }

  async #wants(context: DraftContext, shape: Shape, field: Field, value: Json | undefined): Promise<boolean> {
    const isDue = this.due.has(field)
    // A `Fill` that has run takes no value away, and leaves alone what clients have left out since.
    if (value === undefined || value === null)
      return isDue || (field.required && (value === undefined || violationsOf(context, field, value).length > 0))
    if (!isDue) return false
    // What the server sets inside the value comes after the fills.
    const check = computedIn(context.contract, shape).includes(field) ? violationsAsSent : violationsOf
    if (check(context, field, value).length > 0) return true
    return (await brokenReferences(context, shape, { [field.name]: value })).length > 0
  }
}
