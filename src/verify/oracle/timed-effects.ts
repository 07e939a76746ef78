import { consequencesOf } from '../../model/consequences.js'
import type { Contract } from '../../model/contract.js'
import { ifStated } from '../../model/open.js'
import type { Situation } from './forecast.js'
import { forgetAroundHandler } from './handlers.js'
import type { Entry } from './ledger.js'
import { rowsOf, stateOf } from './moves.js'
import { predictTimedMove } from './predict.js'

/** Whether a timed move of the resource has a handler or effects. */
export const hasTimedEffects = (contract: Contract, resource: string): boolean =>
  rowsOf(contract, resource).some(({ move, after }) => {
    if (ifStated(after) === undefined) return false
    const { effects, handled } = consequencesOf(contract, { resource, actions: [move] })
    return effects.length + handled.length > 0
  })

/** Marks as `lost` what the timers that may have run out by now may have written besides their own records. */
export async function loseAroundTimers(situation: Situation): Promise<void> {
  const { contract, ledger, span } = situation
  for (const resource of contract.machines.keys()) {
    for (const entry of hasTimedEffects(contract, resource) ? ledger.of(resource) : []) {
      const { timer, isRemoved } = ledger.current(entry)
      if (!timer || timer.isFollowed || isRemoved || timer.earliest > span.received) continue
      ledger.put({ ...ledger.current(entry), timer: { ...timer, isFollowed: true } })
      await loseFrom({ ...situation, caller: entry.by }, entry, new Set())
    }
  }
}

/** Follows each timed move from the record's state, and those that come after it, since nobody watches which are made. */
async function loseFrom(situation: Situation, entry: Entry, passed: Set<string>): Promise<void> {
  const { contract, ledger } = situation
  const state = stateOf(contract, entry) ?? ''
  if (passed.has(state)) return
  passed.add(state)
  for (const { move, from, after } of rowsOf(contract, entry.resource.name)) {
    if (ifStated(after) === undefined || !from.includes(state)) continue
    const forecast = await predictTimedMove(situation, entry, move)
    for (const other of forecast.others) ledger.put({ ...other, lifecycle: 'lost' })
    for (const sequence of forecast.lostSequences) ledger.setCount(sequence, null)
    if (forecast.isHandled) forgetAroundHandler(ledger, forecast)
    if (forecast.result) await loseFrom(situation, forecast.result, passed)
  }
}
