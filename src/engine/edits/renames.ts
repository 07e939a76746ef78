import { groupBy } from '../../base/group-by.js'
import { entriesOf, type JsonObject, own, parseJson, type Scalar } from '../../base/json.js'
import type { Contract } from '../../model/contract.js'
import type { Transaction } from '../../store/store.js'
import { counterName } from '../compute.js'
import { setAsideName } from '../set-aside.js'
import type { Agreement } from './agreement.js'

interface Rename {
  readonly key: string
  readonly version: string
  readonly shape: string
  readonly field: string
  readonly from: string
}

function renameWith(key: string): Rename {
  const [version, shape, field, from] = JSON.parse(key) as [string, string, string, string]
  return { key, version, shape, field, from }
}

/** The key of a rename, once its shape has the name that `nameOf` gives. */
export function withShapeNamed(key: string, nameOf: (shape: string) => string): string {
  const { version, shape, field, from } = renameWith(key)
  return JSON.stringify([version, nameOf(shape), field, from])
}

const statedIn = ({ versioning: { versions, changes } }: Contract): Rename[] =>
  versions.flatMap(({ name }) =>
    changes.flatMap((change) =>
      change.kind === 'renamed' && change.version === name
        ? [renameWith(JSON.stringify([name, change.shape, change.field, change.from]))]
        : [],
    ),
  )

const has = ({ shapes }: Contract, shape: string, field: string): boolean =>
  shapes.get(shape)?.fields.has(field) ?? false

const without = (renames: readonly Rename[], others: readonly Rename[]): Rename[] =>
  renames.filter(({ key }) => !others.some((other) => other.key === key))

/** The renames of one version in one shape, which are made at once: each name with the one that it becomes. */
interface Step {
  readonly shape: string
  readonly moves: readonly (readonly [string, string])[]
}

/**
 * Groups renames into steps. A value in the way of a rename is set aside, and comes back when the rename is undone, so
 * no step loses a value.
 */
function stepsFor(renames: readonly Rename[]): Step[] {
  return [...groupBy(renames, ({ version, shape }) => JSON.stringify([version, shape])).values()].map((group) => ({
    shape: (group[0] as Rename).shape,
    moves: group.flatMap(({ version, field, from }): (readonly [string, string])[] => [
      [from, field],
      ...(group.some((other) => other.from === field)
        ? []
        : [[field, setAsideName(field, `before ${version}`)] as const]),
      ...(group.some((other) => other.field === from) ? [] : [[setAsideName(from, `since ${version}`), from] as const]),
    ]),
  }))
}

const reversed = (steps: readonly Step[]): Step[] =>
  steps.toReversed().map(({ shape, moves }) => ({ shape, moves: moves.map(([from, to]) => [to, from]) }))

/**
 * Maps the names in stored records to those of a contract. It undoes the renames that the contract predates, and
 * applies the contract's new ones.
 */
export class Renaming {
  /** The renames that the records follow afterwards. */
  readonly inForce: readonly string[]
  readonly #steps: readonly Step[]
  /**
   * The renames that version 0.1 made. It undid none, so a record that was written after a rollback may have either
   * name, or both.
   */
  readonly #unsure: readonly (Rename & { readonly wasRolledBack: boolean })[]

  constructor(contract: Contract, fingerprint: string, before: Agreement | undefined) {
    const stated = statedIn(contract)
    const made = before ? relabelled(before.renames.map(renameWith), stated) : stated
    const known = before?.history?.find((edition) => edition.fingerprint === fingerprint)?.renames?.map(renameWith)
    const wanted = [...without(known ? relabelled(known, stated) : [], stated), ...stated]
    const undone = known ? without(made, wanted) : rolledBack(contract, without(made, stated), stated)
    const fresh = without(wanted, made)
    this.inForce = [...without(made, undone), ...fresh].map(({ key }) => key)
    this.#steps = [...reversed(stepsFor(undone)), ...stepsFor(fresh)]
    this.#unsure = (before && !before.history ? made : [])
      .filter(({ shape, field, from }) => !(has(contract, shape, field) && has(contract, shape, from)))
      .filter(({ shape, from, version }, place) =>
        made.every((it, other) => it.shape !== shape || it.field !== from || (other < place && it.version !== version)),
      )
      .map((rename) => ({ ...rename, wasRolledBack: before?.leftovers.some(([, it]) => it === rename.field) ?? false }))
  }

  nameOf(shape: string, name: string): string {
    return this.#steps.reduce(
      (now, step) => (step.shape === shape && step.moves.find(([from]) => from === now)?.[1]) || now,
      name,
    )
  }

  /** The object with its own members renamed. */
  apply(shape: string, object: JsonObject): JsonObject {
    let result = object
    for (const { wasRolledBack, ...rename } of this.#unsure) {
      const { version, field, from } = rename
      const isStranded = rename.shape === shape && own(result, from) !== undefined
      if (isStranded && (wasRolledBack || (own(result, field) ?? null) === null))
        result = renamed(result, (name) =>
          name === from ? field : name === field ? setAsideName(field, `replaced in ${version}`) : name,
        )
    }
    return this.#steps.length === 0 ? result : renamed(result, (name) => this.nameOf(shape, name))
  }

  /** Carries the counter of each renamed field over to the new name, so that its sequence continues. */
  async carryCounters(transaction: Transaction): Promise<void> {
    if (this.#steps.length + this.#unsure.length === 0) return
    for (const [counter, value] of await transaction.counters()) {
      if (!counter.startsWith('[')) continue
      const [shape, field, key] = parseJson(counter) as [string, string, Scalar | null]
      const settled = this.#unsure.reduce((now, it) => (it.shape === shape && it.from === now ? it.field : now), field)
      const name = this.nameOf(shape, settled)
      if (name !== field) await transaction.raise(counterName(shape, name, key ?? undefined), value)
    }
  }
}

const renamed = (object: JsonObject, nameOf: (name: string) => string): JsonObject =>
  Object.fromEntries(entriesOf(object).map(([name, value]) => [nameOf(name), value]))

/** Matches renames already made to stated ones that differ only in their version's name, so that none is made twice. */
function relabelled(made: readonly Rename[], stated: readonly Rename[]): Rename[] {
  const [gone, fresh] = [without(made, stated), without(stated, made)]
  return made.map((rename, place) => {
    const { shape, field, from, version } = rename
    const isLast = !made.slice(place).some((it) => it.shape === shape && it.from === field && it.version !== version)
    const same = fresh.find((it) => it.shape === shape && it.field === field && it.from === from)
    return same && isLast && gone.includes(rename) ? same : rename
  })
}

/**
 * The renames to undo: those that a new contract does not state because it predates them. The other unstated ones were
 * only tidied out of part 9.
 */
function rolledBack(contract: Contract, unstated: readonly Rename[], stated: readonly Rename[]): Rename[] {
  const leadsBack = ({ shape, from }: Rename, place: number): boolean =>
    has(contract, shape, from) ||
    unstated.slice(0, place).some((it, earlier) => it.shape === shape && it.field === from && leadsBack(it, earlier))
  const possible = unstated
    .filter(leadsBack)
    .filter(({ shape, field }) => !stated.some((it) => it.shape === shape && it.from === field))
  const undone = new Set<Rename>()
  const isUndone = (rename: Rename): boolean => {
    const { shape, field, version } = rename
    const takers = unstated.filter((it) => it.shape === shape && it.from === field)
    const later = takers.filter((it) => it.version !== version && unstated.indexOf(it) > unstated.indexOf(rename))
    // A value that was renamed again must come back to this name first.
    if (!later.every((it) => undone.has(it))) return false
    // The contract lacks the name, or needs it for the value that had it before.
    return !has(contract, shape, field) || takers.some((it) => undone.has(it) && !later.includes(it))
  }
  for (let size = -1; size < undone.size; ) {
    size = undone.size
    for (const rename of possible) if (isUndone(rename)) undone.add(rename)
  }
  return possible.filter((rename) => undone.has(rename))
}
