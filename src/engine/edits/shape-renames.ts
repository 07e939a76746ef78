import { parseJson, type Scalar } from '../../base/json.js'
import type { Contract } from '../../model/contract.js'
import type { Transaction } from '../../store/store.js'
import { counterName } from '../compute.js'
import type { Agreement } from './agreement.js'
import { withShapeNamed } from './renames.js'

type OtherNames = NonNullable<Agreement['otherNames']>

/**
 * Maps the names of resources and other shapes in a store to those of a contract. It follows `Renamed from`, and the
 * renames that the store remembers: an earlier contract cannot say what its resources were called later.
 */
export class ShapeRenaming {
  /** Each name that the store may use and the contract does not, with the one that takes its place. */
  readonly moves: ReadonlyMap<string, string>
  /** What the store is to remember afterwards. */
  readonly otherNames: OtherNames

  constructor({ shapes }: Contract, before: Agreement | undefined) {
    const known = before?.otherNames ?? []
    const stated = [...shapes.values()].flatMap(({ name, formerNames = [] }) =>
      formerNames.map((former) => [former.name, name] as const),
    )
    const heirs = new Map(stated)
    const remembered = known.flatMap(([present, other]) => {
      const heir = shapes.has(other) ? other : heirs.get(other)
      return heir === undefined || shapes.has(present) ? [] : [[present, heir] as const]
    })
    // A name that the store has left behind already has nothing to move.
    const fresh = stated.filter(([former]) => !known.some(([, other]) => other === former))
    this.moves = new Map([...remembered, ...fresh])
    const all = [...known, ...[...stated, ...this.moves].map(([from, to]) => [to, from] as const)]
      .map(([shape, other]) => [this.nameOf(shape), other] as const)
      // A name that is in use again no longer stands for the records that had it.
      .filter(([shape, other]) => shapes.has(shape) && !shapes.has(other))
    this.otherNames = [...new Map(all.map((pair) => [JSON.stringify(pair), pair])).values()]
  }

  nameOf(shape: string): string {
    return this.moves.get(shape) ?? shape
  }

  /** What a store remembers of fields, with their shapes under the new names. */
  renamedIn(agreement: Agreement): Agreement {
    if (this.moves.size === 0) return agreement
    const renames = (keys: readonly string[]): string[] =>
      keys.map((key) => withShapeNamed(key, (shape) => this.nameOf(shape)))
    return {
      ...agreement,
      renames: renames(agreement.renames),
      leftovers: agreement.leftovers.map(([shape, field]) => [this.nameOf(shape), field]),
      formulas: agreement.formulas?.map(([shape, field, text]) => [this.nameOf(shape), field, text]),
      hidden: agreement.hidden?.map(([shape, field]) => [this.nameOf(shape), field]),
      history: agreement.history?.map((it) => ({ ...it, renames: it.renames && renames(it.renames) })),
    }
  }

  /** Moves the records, events and counters. All else that a store keeps of a record goes by its `seq`, which stays. */
  async carryOut(transaction: Transaction): Promise<void> {
    if (this.moves.size === 0) return
    for (const [from, to] of this.moves) await transaction.renameResource(from, to)
    for (const [counter, value] of await transaction.counters()) {
      if (!counter.startsWith('[')) continue
      const [shape, field, key] = parseJson(counter) as [string, string, Scalar | null]
      if (this.moves.has(shape))
        await transaction.raise(counterName(this.nameOf(shape), field, key ?? undefined), value)
    }
  }
}
