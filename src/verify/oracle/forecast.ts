import type { Json, JsonObject } from '../../base/json.js'
import type { Path } from '../../base/pointer.js'
import type { Contract } from '../../model/contract.js'
import type { Expression, Guard } from '../../model/expression.js'
import { isOpen } from '../../model/open.js'
import type { Field } from '../../model/resources.js'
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
