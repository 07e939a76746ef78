import { messageOf } from '../base/failure.js'
import { resourceNamed } from '../model/contract.js'
import type { StateMachine } from '../model/states.js'
import type { Row, Transaction } from '../store/store.js'
import { recompute } from './compute.js'
import { type Context, contextFor, type DraftContext, type Engine, type WriteContext } from './context.js'
import { firstAllowed, firstDue, takeMove, timedRows } from './moves.js'
import { Refusal } from './refusal.js'
import { save } from './save.js'
import { recordIn, storedIn, tenantOf } from './selection.js'

const BATCH = 100

/** How long a refused move waits for its retry, in ms. It may pass once other records or the contract have changed. */
const RETRY_AFTER = 60_000

/** Makes every timed move that is due, and those that fall due through them. */
export async function makeDueMoves(engine: Engine, stopped: () => boolean): Promise<void> {
  const now = engine.clock.now()
  while (!stopped()) {
    const rows = await engine.store.reader.dueRows(now, BATCH)
    if (rows.length === 0) return
    await makeMovesOf(engine, rows)
  }
}

/** Makes the next timed move of each of these rows, which must be due. */
export async function makeMovesOf(engine: Engine, rows: readonly Row[]): Promise<void> {
  await Promise.all(
    rows.map(async (row) => {
      try {
        await ifUnchanged(engine, row, (transaction) => makeMove(engine, transaction, row))
      } catch (error) {
        await ifUnchanged(engine, row, retryingLater(engine, row, error))
      }
    }),
  )
}

export const isOverdue = ({ now }: Context, { due }: Row): boolean => due !== null && due <= now

export function isPastAfter({ contract, now }: Context, { resource, json, entered, due }: Row): boolean {
  const first = due === null ? null : firstDue(contract, resourceNamed(contract, resource), recordIn(json), entered)
  return first !== null && first <= now
}

/**
 * The row after the timed moves that have fallen due, so that no write overtakes one that is still in the queue. There
 * is none if their effects delete it.
 */
export async function afterDueMoves(context: WriteContext, given: Row): Promise<Row | undefined> {
  const { engine, store } = context
  let row = given
  // One that was refused is tried now, and not only when its retry is due.
  for (let isRipe = isPastAfter(context, row); isRipe || isOverdue(context, row); isRipe = false) {
    await store
      .nested(() => makeMove(engine, store, row, context.chain))
      .catch((error) => retryingLater(engine, row, error)(store))
    const moved = await store.row(row.seq)
    if (!moved) return undefined
    row = moved
  }
  return row
}

/** Logs a move that was refused, and gives the work that puts it off. Any other error is thrown again. */
function retryingLater(engine: Engine, row: Row, error: unknown): (transaction: Transaction) => Promise<void> {
  if (!(error instanceof Refusal)) throw error
  const reason = error.cause ? messageOf(error.cause) : error.message
  engine.warn(`A timed move of ${row.resource} ${row.id} failed, and will be tried again: ${reason}`)
  return (transaction) => postpone(transaction, row, engine.clock.now() + RETRY_AFTER)
}

/** Runs `work` in a transaction unless the row has changed, since another node or a request may have come first. */
const ifUnchanged = (
  { store }: Engine,
  { seq, tag, due }: Row,
  work: (transaction: Transaction) => Promise<void>,
): Promise<void> =>
  store.write(async (transaction) => {
    const current = await transaction.row(seq)
    if (current?.tag === tag && current.due === due) await work(transaction)
  })

async function postpone(transaction: Transaction, row: Row, due: number | null): Promise<void> {
  await transaction.update(row, { json: row.json, tag: row.tag, entered: row.entered, due }, recordIn(row.json))
}

async function makeMove(engine: Engine, transaction: Transaction, row: Row, chain?: number): Promise<void> {
  const { contract } = engine
  const resource = resourceNamed(contract, row.resource)
  const stored = storedIn(row)
  const context: DraftContext = {
    ...contextFor(engine, transaction, {}),
    tenant: tenantOf(contract, resource, stored.record),
    owner: row.owner,
    chain,
    hiding: 'nowhere',
    draft: { resource, stored, record: { ...stored.record } },
  }
  const timed = timedRows(contract, resource, stored.record, row.entered)
  const ripe = timed.filter(({ due }) => due <= context.now)
  const machine = contract.machines.get(resource.name) as StateMachine
  const chosen = await firstAllowed(
    context,
    machine,
    ripe.map((each) => each.row),
  )
  const taken = ripe.find((each) => each.row === chosen)
  if (!taken) return postpone(transaction, row, timed[ripe.length]?.due ?? null)
  // The next wait counts from when this move fell due, so a chain of them catches up after a pause.
  await takeMove(context, taken.row, Math.min(row.due ?? context.now, context.now))
  await recompute(context)
  await save(context, [taken.row.move])
}
