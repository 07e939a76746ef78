import type { KeyValues } from '../../keys/index-layout.js'
import type { Namespace, NewDelivery, Row, StoredEvent } from '../../store.js'

/** A row as the database has it, and as it is to be. Either may be missing. */
export interface RowChange {
  readonly resource: string
  readonly stored: Row | undefined
  readonly current: { readonly row: Row; readonly facts: KeyValues } | undefined
}

export interface NamedValue {
  readonly namespace: Namespace
  readonly name: string
  readonly value: string
  readonly expires: number | null
}

export const valueKey = (namespace: Namespace, name: string): string => `${namespace} ${name}`

/** What one write, or a group of them, has written in memory and is still to be sent to the database. */
export class Changes {
  /** By `seq`. */
  readonly rows = new Map<number, RowChange>()
  readonly counters = new Map<string, number>()
  /** By `valueKey`. */
  readonly values = new Map<string, NamedValue>()
  readonly events: StoredEvent[] = []
  deliveries: NewDelivery[] = []

  setRow(seq: number, change: RowChange): void {
    this.rows.set(seq, change)
    if (!change.current) this.deliveries = this.deliveries.filter(({ subscription }) => subscription !== seq)
  }

  /** Adds the changes of a write that comes after these. */
  add(later: Changes): void {
    for (const [seq, change] of later.rows) this.setRow(seq, change)
    for (const [name, value] of later.counters) this.counters.set(name, value)
    for (const [key, value] of later.values) this.values.set(key, value)
    this.events.push(...later.events)
    this.deliveries.push(...later.deliveries)
  }
}
