import { type MutableObject, own } from '../../base/json.js'
import { CHANCE } from '../../expr/functions/functions.js'
import { programFor } from '../../expr/programs.js'
import { isName } from '../../expr/syntax.js'
import type { Contract } from '../../model/contract.js'
import { ifStated } from '../../model/open.js'
import type { Field, Shape } from '../../model/resources.js'
import { counterName } from '../compute.js'
import type { DraftContext } from '../context.js'
import { assign, evaluate } from '../evaluate.js'
import { editShapes, fieldsHolding } from '../nesting.js'
import { calls, type Formula, type FormulaStatus, formulasOf, nodesOf } from './formulas.js'

const holdingServerSets = fieldsHolding(({ serverSets }) => serverSets !== undefined)

/** The fields whose values `Recomputation` may give or change. */
export const computedIn = (contract: Contract, shape: Shape): Field[] =>
  [...shape.fields.values()].filter(
    (field) => field.rules.has('recomputed') || holdingServerSets(contract, shape).includes(field),
  )

const names = (formula: Formula, ...wanted: readonly string[]): boolean =>
  nodesOf(formula).some((node) => wanted.some((name) => isName(node, name)))

const readsRecords = (formula: Formula): boolean => names(formula, 'records') || calls(formula, 'get')

/** Computes the stored values that an edit has left missing or out of date. */
export class Recomputation {
  /** Whether a value that it computes may rest on one of another record, so that one pass may not be enough. */
  readonly crossesRecords: boolean
  /** The fields that are computed again even where they have a value. */
  readonly outdated: ReadonlySet<Field>
  readonly #formulas: readonly Formula[]

  constructor(
    private readonly contract: Contract,
    private readonly statusOf: (formula: Formula) => FormulaStatus,
  ) {
    this.#formulas = formulasOf(contract).filter(
      ({ field: { rules, serverSets }, expression }) =>
        expression === serverSets && (rules.has('recomputed') || rules.has('derived')),
    )
    const outdated = this.#formulas.filter((it) => it.field.rules.has('recomputed') && this.#isOutdated(it))
    this.outdated = new Set(outdated.map(({ field }) => field))
    this.crossesRecords = outdated.some((formula) => this.#evaluatedBy(formula).some(readsRecords))
  }

  async apply(context: DraftContext, shape: Shape, self: MutableObject): Promise<void> {
    const { contract, store, draft } = context
    for (const holder of holdingServerSets(contract, shape))
      await editShapes(contract, self, holder, (inner, object) => this.apply(context, inner, object))
    for (const field of shape.fields.values()) {
      const expression = ifStated(field.serverSets)
      // A nested object gets whatever the server sets, as it would at the record's next write.
      const isMissing = own(self, field.name) === undefined && (self !== draft.record || field.rules.has('recomputed'))
      if (!expression || !(isMissing || this.outdated.has(field))) continue
      const subject = { shape, self, old: self === draft.record ? draft.stored?.record : undefined }
      const value = await evaluate(context, expression, subject, (key) =>
        store.next(counterName(shape.name, field.name, key)),
      )
      assign(self, field, value, expression)
    }
  }

  #isOutdated(formula: Formula): boolean {
    const evaluated = this.#evaluatedBy(formula)
    // The inputs of a write are not kept, so a value that depends on them stays until the next write.
    if (evaluated.some((each) => this.#tellsOfWrite(each))) return false
    const standings = this.#reach(formula, () => true).map(this.statusOf)
    const isEdited = standings.includes('edited') || standings.includes('new')
    if (evaluated.some((each) => names(each, 'now'))) return isEdited && !this.#isTime(formula)
    // A value from other records is as they were at its last write. Any other comes out the same if nothing was edited.
    return isEdited || (standings.includes('unknown') && !evaluated.some(readsRecords))
  }

  #tellsOfWrite(formula: Formula): boolean {
    return (
      names(formula, 'old', 'input', 'params', 'caller') ||
      calls(formula, 'sequence', ...CHANCE.map(({ name }) => name)) ||
      nodesOf(formula).some(
        (node) => node.kind === 'field' && node.field === formula.field.name && isName(node.of, 'self'),
      )
    )
  }

  #isTime({ field, expression }: Formula): boolean {
    return [field.schema, programFor(this.contract, expression).schema].some(({ format }) => format?.startsWith('date'))
  }

  /** The formula, and those of the derived fields that run as part of it. */
  #evaluatedBy(formula: Formula): Formula[] {
    return this.#reach(formula, ({ field }) => field.rules.has('derived'))
  }

  /**
   * The formula, and all the formulas that it reads through those that `follows` picks. A field of any record but
   * `self` is matched by its name alone.
   */
  #reach(formula: Formula, follows: (read: Formula) => boolean): Formula[] {
    const found = new Set([formula])
    for (const each of found) {
      const ofSelf = programFor(this.contract, each.expression).fieldsOf('self')
      const ofOthers = nodesOf(each).flatMap((node) =>
        node.kind === 'field' && !isName(node.of, 'self') ? node.field : [],
      )
      for (const read of this.#formulas.filter(follows)) {
        const { name } = read.field
        if ((read.shape === each.shape && ofSelf.has(name)) || ofOthers.includes(name)) found.add(read)
      }
    }
    return [...found]
  }
}
