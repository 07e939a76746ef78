import type { Reader, Transaction } from '../../store/store.js'

/** A contract that a store has run under. */
export interface Edition {
  readonly fingerprint: string
  /** The renames in force under this contract, if they are known. */
  readonly renames?: readonly string[]
}

/** What the store remembers of the contract that it last ran under. One from version 0.1 lacks the optional members. */
export interface Agreement {
  /** Changes whenever the contract's text does. */
  readonly fingerprint: string
  /** The renames applied to the records, in the order in which they were made. */
  readonly renames: readonly string[]
  readonly mustHold: readonly string[]
  /** Fields that records hold and the contract has dropped, as `[resource, field]`. They are kept, and never shown. */
  readonly leftovers: readonly (readonly [string, string])[]
  /** Each expression that gives a field its value, as `[shape, field, text]`. */
  readonly formulas?: readonly (readonly [string, string, string])[]
  /** The fields that no reply shows, as `[shape, field]`. */
  readonly hidden?: readonly (readonly [string, string])[]
  /** Each other name that a shape is known to have had, as `[shape, name]`. A rollback finds its records by these. */
  readonly otherNames?: readonly (readonly [string, string])[]
  /** The latest contracts, this one too, in the order in which each first ran. */
  readonly history?: readonly Edition[]
  /** The contract's digests from `assumptions.ts`. Only a store that several nodes can share has them. */
  readonly assumptions?: readonly string[]
}

export const AGREEMENT_NOTE = 'contract'
const MOST_EDITIONS = 100

export async function agreementIn(reader: Reader): Promise<Agreement | undefined> {
  const noted = await reader.getValue('notes', AGREEMENT_NOTE, 0)
  return noted === undefined ? undefined : (JSON.parse(noted) as Agreement)
}

export const keepAgreement = async (transaction: Transaction, agreement: Agreement): Promise<void> =>
  transaction.setValue('notes', AGREEMENT_NOTE, JSON.stringify(agreement), null)

const historyOf = (agreement: Agreement | undefined): readonly Edition[] =>
  agreement ? (agreement.history ?? [{ fingerprint: agreement.fingerprint }]) : []

/** The history with `edition` added. An edition that has run before keeps its place. */
export function historyWith(before: Agreement | undefined, edition: Edition): readonly Edition[] {
  const history = historyOf(before)
  const place = history.findIndex(({ fingerprint }) => fingerprint === edition.fingerprint)
  return place < 0 ? [...history, edition].slice(-MOST_EDITIONS) : history.with(place, edition)
}

/** Whether the contract with this fingerprint first ran before the store's present one did. */
export function isEarlier(fingerprint: string, present: Agreement): boolean {
  const fingerprints = historyOf(present).map((edition) => edition.fingerprint)
  return fingerprints.slice(0, fingerprints.indexOf(present.fingerprint)).includes(fingerprint)
}
