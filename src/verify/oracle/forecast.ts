import { type Json, type JsonObject, own, sameJson } from '../../base/json.js'
import type { Path } from '../../base/pointer.js'
import type { Contract } from '../../model/contract.js'
import type { StatedEffect } from '../../model/effects.js'
import type { Expression, Guard } from '../../model/expression.js'
import { ifStated, isOpen } from '../../model/open.js'
import { type Field, isFixed } from '../../model/resources.js'
import type { Transition } from '../../model/states.js'
import type { Claim, Refusal } from '../exchange/verdict.js'
import type { Actor } from './actor.js'
import { type Estimate, Evaluator, type Subject, type Window } from './evaluator.js'
import type { Entry, Ledger, Records, Span } from './ledger.js'

/** What the oracle knows when it predicts one request: the contract, the records, the caller and the time. */
export interface Situation {
  readonly contract: Contract
  readonly ledger: Ledger
  readonly caller: Actor | undefined
  readonly span: Span
  readonly window: Window
  /** The record that the reply shows, once there is one. It supplies the values that only the service can know. */
  readonly observed?: JsonObject
}

/** What a write must leave in one field, and what a departure would break. */
export interface Expectation {
  readonly estimate: Estimate
  readonly claim: Claim
  readonly expression?: Expression
  /** The expectations for what the server sets in the shapes inside the field. */
  readonly inner?: readonly InnerExpectation[]
}

/** An expectation for a value that the server sets inside a record's field. */
export interface InnerExpectation extends Expectation {
  readonly field: Field
  /** The path from the record's field to the value. */
  readonly path: Path
}

/** A write that an effect makes, or may make. */
export interface Deed {
  readonly effect: StatedEffect
  readonly action: string
  readonly forecast: Forecast
  readonly isSure: boolean
}

/** What `Visible if` says of a record and a caller: a row that is surely false, or else whether all are surely true. */
export type Hiding = Expression | 'visible' | 'unsure'

/** What the contract says that one request must do. The stages of `predict` fill it in. */
export class Forecast {
  readonly refusals: Refusal[] = []
  /** The conditions that were tested, with what each was tested on. */
  readonly tested = new Map<Expression, { holds: boolean | undefined; subject: Subject; records: Records }>()
  /** The records that were tested against `Visible if`, each with the row that hides it from the caller, if any. */
  readonly hiding = new Map<symbol, Hiding>()
  /** Why the outcome cannot be predicted. Undefined if it can. */
  unpredictableBecause: string | undefined
  /** Whether a refusal is likely, though not certain. */
  isDoubtful = false
  /** Whether a handler runs, which may write other records too. */
  isHandled = false
  /** The stored record that the request acts on, and that record afterwards. */
  target: Entry | undefined
  result: Entry | undefined
  /** Other records that the write deletes or changes. */
  readonly others: Entry[] = []
  /** The writes that its effects make, in order. Their records are in `result` and `others` too. */
  readonly deeds: Deed[] = []
  /** `result` and `others` as they were before the first of those, which is how the write's own events show them. */
  beforeEffects: { readonly result: Entry | undefined; readonly others: readonly Entry[] } | undefined
  /** The sequences that effects draw from. */
  readonly lostSequences = new Set<string>()
  readonly expectations = new Map<string, Expectation>()
  row: Transition | undefined
  input: Json | undefined
  params: JsonObject = {}
  readonly evaluator: Evaluator

  constructor(readonly situation: Situation) {
    const { contract, caller, window } = situation
    this.evaluator = new Evaluator(contract, caller, window)
  }

  /** The reasons for which the request must be refused. */
  get requiredRefusals(): Refusal[] {
    return this.refusals.filter(({ optional }) => !optional)
  }

  get isAccepted(): boolean {
    return this.unpredictableBecause === undefined && !this.isDoubtful && this.requiredRefusals.length === 0
  }

  /** The ledger as it will be after the write. */
  get after(): Records {
    return this.situation.ledger.with([...(this.result ? [this.result] : []), ...this.others])
  }

  /** Takes in the records that an effect's write leaves. Those of one that may not happen are lost. */
  addDeed(deed: Deed): void {
    const { forecast, isSure } = deed
    this.beforeEffects ??= { result: this.result, others: [...this.others] }
    this.deeds.push(deed)
    for (const written of forecast.result ? [forecast.result, ...forecast.others] : []) {
      const entry: Entry = isSure ? written : { ...written, lifecycle: 'lost', isRemoved: undefined }
      const index = this.others.findLastIndex(({ key }) => key === entry.key)
      if (entry.key === this.result?.key) this.#rewrite(this.result, entry)
      else this.others[index < 0 ? this.others.length : index] = entry
    }
  }

  /** Replaces the write's own record, and forgets what was expected of the fields that an effect has changed. */
  #rewrite(before: Entry, after: Entry): void {
    const isChanged = (name: string): boolean =>
      after.lifecycle === 'lost' ||
      after.unseen.has(name) !== before.unseen.has(name) ||
      !sameJson(own(before.fields, name), own(after.fields, name))
    const names = [...after.resource.fields.keys()]
    for (const name of names.filter(isChanged)) this.expectations.delete(name)
    const changeable = [...after.resource.fields.values()].filter((field) => !isFixed(field)).map(({ name }) => name)
    const unseen = after.lifecycle === 'lost' ? new Set([...after.unseen, ...changeable]) : after.unseen
    this.result = { ...after, unseen }
  }

  /** Allows any error but `internal`, for a rule that the oracle cannot follow. */
  allowAnyRefusal(claim: Claim, why: string): void {
    this.refusals.push({ ...claim, error: undefined, why, optional: true, isOfOther: true })
    for (const { condition, code } of this.situation.contract.errors.rules) {
      const error = condition ?? ifStated(code)
      if (error !== 'internal') this.refusals.push({ ...claim, error, why, optional: true, isOfOther: true })
    }
  }

  /** Allows for writes that cannot be worked out, as those of a handler cannot. */
  allowUnknownWrites(claim: Claim): void {
    this.allowAnyRefusal(claim, 'of what it leads to')
    this.isHandled ||= this.requiredRefusals.length === 0
  }

  subject(self: Entry | undefined): Subject {
    return { self, old: this.target, input: this.input, params: this.params }
  }

  /** Tests a guard, and adds its refusal if it may be false. Returns undefined if the answer cannot be known. */
  async test(
    guard: Guard,
    claim: Claim,
    fallback: string,
    self: Entry | undefined,
    ledger: Records,
  ): Promise<boolean | undefined> {
    const holds = await this.holds(guard.holds, self, ledger)
    if (holds !== true) this.refuseFor(guard, claim, fallback, holds === undefined)
    return holds
  }

  async holds(expression: Expression, self: Entry | undefined, ledger: Records): Promise<boolean | undefined> {
    const { surely, likely, fails } = await this.evaluator.holds(expression, this.subject(self), ledger)
    if (fails) this.fail(expression, true)
    this.tested.set(expression, { holds: surely, subject: this.subject(self), records: ledger })
    this.isDoubtful ||= surely === undefined && !likely
    return surely
  }

  refuseFor({ holds, otherwise }: Guard, claim: Claim, fallback: string, optional: boolean): void {
    const error = isOpen(otherwise) ? undefined : (otherwise ?? fallback)
    this.refusals.push({ ...claim, error, why: `\`${holds.text}\` is false`, optional })
  }

  /** Adds the `internal` error for an expression that fails, or gives a value that its field does not allow. */
  fail({ text, at }: Expression, optional: boolean): void {
    const why = `\`${text}\` gives no value that is allowed`
    this.refusals.push({ check: 'wrong_computed_value', subject: text, at, error: 'internal', why, optional })
    this.isDoubtful = true
  }
}
