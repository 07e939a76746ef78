import { groupBy } from '../../base/group-by.js'
import { canonicalJson } from '../../base/json.js'
import type { Contract } from '../../model/contract.js'
import { type Endpoint, nameOf, showDoes } from '../../model/endpoints.js'
import { type Cell, list, words } from './cell.js'

/** One row of a table of settings or limits, or one template. */
export interface Setting {
  readonly name: string
  readonly value: Cell
  readonly appliesTo?: Cell
}

export const settingsOf = (values: Readonly<Record<string, Cell | undefined>>): Setting[] =>
  Object.entries(values).flatMap(([name, value]) => (value ? [{ name, value }] : []))

const MOST_IN_A_CELL = 20

/** Splits items into batches, so that a row names few enough endpoints to stay readable and within its length limit. */
export const inBatches = <Item>(items: readonly Item[], most = MOST_IN_A_CELL): [Item, ...Item[]][] =>
  [...groupBy(items.entries(), ([index]) => Math.floor(index / most)).values()].map(
    (batch) => batch.map(([, item]) => item) as [Item],
  )

/** The `Applies to` cell for exactly these endpoints. It names each by what it does, unless another does the same. */
export function appliesTo({ endpoints }: Contract, chosen: readonly Endpoint[]): Cell | undefined {
  const doing = ({ does }: Endpoint): string | undefined => ('resource' in does ? showDoes(does) : undefined)
  const among = new Set(chosen)
  const shared = new Set(endpoints.filter((endpoint) => !among.has(endpoint)).map(doing)).add(undefined)
  const names = chosen.map((endpoint) => (shared.has(doing(endpoint)) ? nameOf(endpoint) : (doing(endpoint) as string)))
  return list([...new Set(names)].map(words))
}

interface Scoping {
  readonly name: string
  /** The endpoints that it could apply to. */
  readonly among: readonly Endpoint[]
  readonly cellOf: (endpoint: Endpoint) => Cell | undefined
  /** The cell for an endpoint that lacks what the others have. Without it, that cannot be said. */
  readonly off?: Cell
  /** The cell for all endpoints, where the model has one. Otherwise the commonest value is used. */
  readonly general?: { readonly cell: Cell | undefined }
}

/**
 * Writes a setting as one row for all endpoints, then exceptions. The model knows only what holds for each endpoint, so
 * the rows are rebuilt to give each the same value.
 */
export function scoped(contract: Contract, { name, among, cellOf, off, general }: Scoping): Setting[] {
  const keyOf = (cell: Cell | undefined): string => (cell ? canonicalJson(cell.value) : '')
  const groups = groupBy(among, (endpoint) => keyOf(cellOf(endpoint)))
  const [commonest] = [...groups.values()].sort((a, b) => b.length - a.length)
  const usual = groups.has('') && !off ? undefined : general ? general.cell : commonest && cellOf(commonest[0])
  groups.delete(keyOf(usual))
  const exceptions = [...groups.values()].flatMap(inBatches).map((group) => ({
    name,
    value: (cellOf(group[0]) ?? off) as Cell,
    appliesTo: appliesTo(contract, group),
  }))
  return usual ? [{ name, value: usual }, ...exceptions] : exceptions
}
