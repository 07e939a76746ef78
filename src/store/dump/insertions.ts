import { remember } from '../../base/memo.js'
import { Sql, type Value } from '../sql/statement.js'

/** Few, since each row may be as large as a request. */
const ROWS_AT_ONCE = 50

/** Rows that are to be inserted. One statement for many of them costs much less than one for each. */
export class Insertions {
  /** The rows, by what follows `INSERT INTO`. */
  readonly #rows = new Map<string, (readonly Value[])[]>()
  readonly #ready: Sql[] = []

  constructor(private readonly verb: string) {}

  add(into: string, ...values: readonly Value[]): void {
    const rows = remember(this.#rows, into, () => [])
    if (rows.push(values) === ROWS_AT_ONCE) this.#ready.push(insertion(this.verb, into, rows.splice(0)))
  }

  /** Takes the statements that are full. */
  takeFull(): Sql[] {
    return this.#ready.splice(0)
  }

  takeAll(): Sql[] {
    const rest = [...this.#rows].filter(([, rows]) => rows.length > 0)
    return [...this.takeFull(), ...rest.map(([into, rows]) => insertion(this.verb, into, rows.splice(0)))]
  }
}

function insertion(verb: string, into: string, rows: readonly (readonly Value[])[]): Sql {
  const row = `(${rows[0]?.map(() => '?')})`
  return new Sql(`${verb} INTO ${into} VALUES ${Array(rows.length).fill(row)}`, rows.flat())
}
