import { groupBy } from '../../base/group-by.js'
import { Random } from '../../base/random.js'
import { remove } from '../../engine/remove.js'
import type { Row, Transaction } from '../../store/store.js'
import type { DeleteEffects } from './protocol.js'
import { type Address, onRecord, type Writer } from './records.js'

/** Thrown to undo a trial that went well. */
const UNDO = new Error('The trial is over.')

/**
 * Finds what else a delete would remove or change, by making it and undoing it. So cascades, effects and inferred
 * children all count, and a delete that would be refused throws that refusal. No handler runs, since one may act outside
 * the store.
 */
export async function effectsOfDelete(writer: Writer, address: Address): Promise<DeleteEffects> {
  const engine = { ...writer.engine, hooks: undefined, random: Random.secure(), handleMove: async () => undefined }
  const touched = new Map<number, { resource: string; how: keyof DeleteEffects }>()
  await onRecord({ ...writer, engine }, address, {}, async (context, resource, stored) => {
    context.store.mayBeSlow()
    const store = watched(context.store, (row, how) => touched.set(row.seq, { resource: row.resource, how }))
    await remove({ ...context, store }, resource, stored)
    touched.delete(stored.row.seq)
    throw UNDO
  }).catch((error) => {
    if (error !== UNDO) throw error
  })
  const counted = (wanted: keyof DeleteEffects): [string, number][] => {
    const rows = [...touched.values()].filter(({ how }) => how === wanted)
    return [...groupBy(rows, ({ resource }) => resource)].map(([resource, { length }]) => [resource, length])
  }
  return { deleted: counted('deleted'), changed: counted('changed') }
}

/** A transaction that also reports each row that it updates or removes. */
function watched(transaction: Transaction, onRow: (row: Row, how: keyof DeleteEffects) => void): Transaction {
  return new Proxy(transaction, {
    get:
      (target, name) =>
      (...given: unknown[]): unknown => {
        if (name === 'update' || name === 'remove') onRow(given[0] as Row, name === 'update' ? 'changed' : 'deleted')
        return Reflect.apply(Reflect.get(target, name), target, given)
      },
  })
}
