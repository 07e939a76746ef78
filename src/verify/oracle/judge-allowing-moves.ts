import { own } from '../../base/json.js'
import { type HttpReply, headerOf } from '../exchange/message.js'
import type { Reading } from '../exchange/read-request.js'
import { resourceOf } from '../exchange/schemas.js'
import type { Refusal } from '../exchange/verdict.js'
import type { Situation } from './forecast.js'
import { type Assessment, type Intent, judge } from './judge.js'
import { type Entry, isGone } from './ledger.js'
import { stateOf } from './moves.js'
import { mayMoveAnyTime, movedVersionsOf } from './untimed-moves.js'

const hasDeparture = ({ verdicts }: Assessment): boolean => verdicts.some(({ departure }) => departure)

/**
 * As `judge`, but a departure is none if moves with an open `After` explain it. The records that may have moved are then
 * marked as lost in the situation's ledger.
 */
export async function judgeAllowingMoves(
  situation: Situation,
  reading: Reading,
  reply: HttpReply,
  intent: Intent,
): Promise<Assessment> {
  const { contract, ledger } = situation
  const first = await judge(situation, reading, reply, intent)
  if (!hasDeparture(first)) return first
  const movable = ledger.all().filter((entry) => mayMoveAnyTime(contract, entry))
  const target = movable.find(({ key }) => key === first.forecast.target?.key)
  const others = movable.filter((entry) => entry !== target && mayExplain(first, entry)).map(asLost)
  const moved = target ? movedVersionsOf(contract, target).map((entry) => [entry]) : []
  const explanations = others.length > 0 ? [...moved, others, ...moved.map((one) => [...one, ...others])] : moved
  for (const entries of explanations) {
    const fork = ledger.fork()
    for (const entry of entries) fork.put(entry)
    const isOfTarget = entries.some(({ key }) => key === target?.key)
    // The move gave the record another tag.
    const stale: Refusal = {
      check: 'stale_write_accepted',
      subject: '',
      error: 'stale',
      why: 'the record may have moved',
      optional: true,
    }
    const flaws = [...(intent.flaws ?? []), ...(isOfTarget && headerOf(reading.request, 'if-match') ? [stale] : [])]
    const second = await judge({ ...situation, ledger: fork }, reading, reply, { ...intent, flaws })
    if (hasDeparture(second)) continue
    for (const entry of entries) ledger.put(asLost(entry))
    const isMoved = (entry: Entry): boolean => entries.some(({ key }) => key === entry.key)
    return { ...second, entries: second.entries.map((entry) => (isMoved(entry) ? asLost(entry) : entry)) }
  }
  return first
}

const asLost = (entry: Entry): Entry => ({ ...entry, lifecycle: 'lost', isRemoved: isGone(entry) || undefined })

/** Whether a move of this record could change the reply. It has not moved if a list shows it in its old state. */
function mayExplain({ page, listing, forecast }: Assessment, entry: Entry): boolean {
  const { contract } = forecast.situation
  if (!page || !listing || resourceOf(contract, page.endpoint) !== entry.resource) return true
  const item = listing.itemsOf(page.items).find((one) => one.entry?.key === entry.key)
  if (item) return stateOf(contract, { ...entry, fields: item.seen }) !== stateOf(contract, entry)
  const { selects, parameters } = page.endpoint
  return (
    selects !== undefined ||
    parameters.some(({ kind, name }) => kind === 'filter' && own(forecast.params, name) !== undefined)
  )
}
