import type { Clock } from '../base/clock.js'
import { Failure } from '../base/failure.js'
import { Random } from '../base/random.js'
import type { Contract } from '../model/contract.js'
import type { Peers, Store, Transaction } from '../store/store.js'
import type { Engine } from './context.js'
import { type Agreement, agreementIn, isEarlier, keepAgreement } from './edits/agreement.js'
import { assumptionsOf } from './edits/assumptions.js'
import { followUp } from './effects.js'
import { layoutOf } from './layout.js'
import { reconcile } from './reconcile.js'

export interface EngineOptions extends Pick<Engine, 'callers' | 'warn' | 'handleMove'> {
  readonly clock: Clock
  readonly random: Random
  /** Changes whenever the contract's text does. Only then are the stored records checked against the contract. */
  readonly fingerprint: string
  /** Claims the store for this service. It runs first in the transaction, and throws if the store is not for it. */
  readonly claim: (transaction: Transaction, peers: Peers | undefined) => Promise<void>
  /** Whether an earlier contract may take the store from the running nodes of a later one. */
  readonly displacesLater: boolean
  readonly onLeftover: (resource: string, field: string) => void
  /** Called once another node has taken up a contract beside which this one cannot serve. */
  readonly onSuperseded: () => void
}

/** Readies a store for a contract, in one transaction: if the records break the contract, nothing is changed. */
export async function openEngine(contract: Contract, store: Store, options: EngineOptions): Promise<Engine> {
  const { clock, random, callers, warn, handleMove, claim, onLeftover, onSuperseded } = options
  const { engine, agreement } = await store.join(async (transaction, peers) => {
    await claim(transaction, peers)
    const cursorSecret = await cursorSecretIn(transaction)
    const engine = {
      contract,
      store,
      clock,
      random,
      callers,
      warn,
      followUp,
      handleMove,
      cursorSecret,
      leftovers: new Set<string>(),
    }
    return { engine, agreement: await agree(engine, transaction, peers, options) }
  }, onSuperseded)
  for (const [resource, field] of agreement.leftovers) {
    engine.leftovers.add(resource)
    onLeftover(resource, field)
  }
  return engine
}

async function cursorSecretIn(transaction: Transaction): Promise<string> {
  const kept = await transaction.getValue('notes', 'cursor secret', 0)
  if (kept !== undefined) return kept
  const made = Random.secure().text(48)
  await transaction.setValue('notes', 'cursor secret', made, null)
  return made
}

const areAmong = (some: readonly string[] | undefined, all: readonly string[] | undefined): boolean =>
  some !== undefined && all !== undefined && new Set([...all, ...some]).size === new Set(all).size

/** Makes the store follow the engine's contract, unless nodes of a later one are running. */
async function agree(
  engine: Engine,
  transaction: Transaction,
  peers: Peers | undefined,
  { fingerprint, displacesLater }: EngineOptions,
): Promise<Agreement> {
  const before = await agreementIn(transaction)
  const assumptions = peers && assumptionsOf(engine.contract)
  const isSame = before?.fingerprint === fingerprint
  if (peers && before && !isSame) {
    if (!displacesLater && isEarlier(fingerprint, before) && (await peers.areRunning())) {
      if (areAmong(assumptions, before.assumptions)) return before
      throw new Failure(
        'Other nodes are running a later edit of this contract on this store, and this one cannot serve beside them.',
        'Start this node with their contract. To roll back, stop them first; or change any word of this file, which makes it the latest edit.',
      )
    }
    if (!areAmong(before.assumptions, assumptions)) await peers.dismiss()
  }
  await transaction.arrange(layoutOf(engine.contract))
  const reconciled = await (isSame
    ? completed(engine, transaction, before)
    : reconcile(engine, transaction, fingerprint, before))
  const agreement = { ...reconciled, assumptions }
  if (JSON.stringify(agreement) !== JSON.stringify(before)) await keepAgreement(transaction, agreement)
  return agreement
}

/**
 * Completes the agreement of a store from version 0.1 by reconciling once more. Such a store lacks some notes, and may
 * hold values that an edit left behind. It last ran under this same contract, so it opens unchanged if reconciling
 * fails.
 */
async function completed(engine: Engine, transaction: Transaction, agreement: Agreement): Promise<Agreement> {
  if (agreement.history) return agreement
  try {
    return await transaction.nested(() => reconcile(engine, transaction, agreement.fingerprint, agreement))
  } catch (error) {
    if (error instanceof Failure) return agreement
    throw error
  }
}
