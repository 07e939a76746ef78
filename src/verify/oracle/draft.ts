import { type Json, own } from '../../base/json.js'
import { toPointer } from '../../base/pointer.js'
import { programFor } from '../../expr/programs.js'
import type { Assignment, Expression } from '../../model/expression.js'
import { ifStated } from '../../model/open.js'
import { type Field, isHidden } from '../../model/resources.js'
import { validate } from '../../schema/validate.js'
import type { CheckName } from '../catalogue.js'
import type { Estimate } from './evaluator.js'
import type { Forecast } from './forecast.js'
import type { Entry } from './ledger.js'
import { withNested } from './nested.js'

/** A working copy of a record while a write is predicted. Each value set on it is recorded as an expectation. */
export class Draft {
  constructor(
    private readonly forecast: Forecast,
    public entry: Entry,
  ) {}

  get(field: Field): Json | undefined {
    return own(this.entry.fields, field.name)
  }

  set(field: Field, value: Json | undefined, check: CheckName): void {
    this.#expect(field, { kind: 'exact', value: value ?? null }, check)
  }

  /** Sets a field to a value that may be known only roughly. */
  give(field: Field, estimate: Estimate, check: CheckName): void {
    this.#expect(field, estimate, check)
  }

  /** If the row of part 3 that was taken has a handler, allows for what that may do. */
  allowForHandler(): void {
    const { forecast, entry } = this
    const { row } = forecast
    if (row?.handler === undefined) return
    forecast.allowUnknownWrites({
      check: 'legal_move_refused',
      subject: `${row.move} ${entry.resource.name}`,
      at: row.at,
    })
    for (const field of entry.resource.fields.values())
      if (field.rules.has('read-only') || field.rules.has('recomputed')) this.leave(field)
  }

  /** Marks a field's value as unknown, because the service decides it. */
  leave(field: Field): void {
    this.#expect(field, { kind: 'unknown', value: this.get(field) ?? null }, 'wrong_value')
  }

  /** Applies `Server sets`: to all the fields of a new record but those `given`, or only to the `recomputed` ones. */
  async compute(which: 'all' | 'recomputed', given?: ReadonlySet<Field>): Promise<void> {
    for (const field of this.entry.resource.fields.values()) await this.#computeInside(field)
    for (const field of this.entry.resource.fields.values()) {
      const expression = ifStated(field.serverSets)
      if (!expression || field.rules.has('derived') || (which === 'recomputed' && !field.rules.has('recomputed')))
        continue
      if (!given?.has(field))
        this.#expect(field, await this.#estimate(field, expression), 'wrong_computed_value', expression)
    }
  }

  async #computeInside(field: Field): Promise<void> {
    const { entry, forecast } = this
    const { name } = field
    const filled = await withNested(forecast, entry, field)
    if (!filled) return
    const kind = entry.unseen.has(name) ? 'unknown' : 'exact'
    const outer = forecast.expectations.get(name) ?? { estimate: { kind, value: null }, claim: entry.suspect }
    // Keep the earlier expectations: a create may compute twice, and the second pass covers only some fields.
    const inner = new Map([...(outer.inner ?? []), ...filled.inner].map((one) => [toPointer(one.path), one]))
    forecast.expectations.set(name, { ...outer, inner: [...inner.values()] })
    const unseen = filled.isKnown ? entry.unseen : new Set([...entry.unseen, name])
    this.entry = { ...entry, fields: { ...entry.fields, [name]: filled.value }, unseen }
  }

  async assign(assignments: readonly Assignment[]): Promise<void> {
    const { contract } = this.forecast.situation
    const assigned: string[] = []
    for (const { field: name, value: expression } of assignments) {
      const field = this.entry.resource.fields.get(name)
      if (!field) continue
      const estimate = await this.#estimate(field, expression)
      // The language does not say whether one assignment sees those before it.
      const readsAssigned = assigned.some((earlier) => programFor(contract, expression).fieldsOf('self').has(earlier))
      this.#expect(field, readsAssigned ? { ...estimate, kind: 'unknown' } : estimate, 'wrong_set_value', expression)
      assigned.push(name)
    }
  }

  async #estimate(field: Field, expression: Expression): Promise<Estimate> {
    const { forecast, entry } = this
    const ledger = forecast.situation.ledger.with([entry])
    const estimate = await forecast.evaluator.estimate(expression, forecast.subject(entry), ledger)
    const { kind, value } = estimate
    const isAllowed =
      value === null ? !field.required || field.schema.nullable : validate(field.schema, value).length === 0
    if (kind === 'fails' || (kind === 'exact' && !isAllowed)) forecast.fail(expression, kind === 'fails')
    return kind === 'fails' ? { ...estimate, kind: 'unknown' } : estimate
  }

  #expect(field: Field, estimate: Estimate, check: CheckName, expression?: Expression): void {
    const { entry, forecast } = this
    const { name } = field
    const claim = { check, subject: `${entry.resource.name}.${name}`, at: expression?.at ?? field.at }
    forecast.expectations.set(name, { estimate, claim, expression })
    const { observed } = forecast.situation
    const shown = estimate.kind === 'exact' || !observed ? undefined : own(observed, name)
    const value = shown ?? estimate.value
    const isSeen = estimate.kind === 'exact' || (shown !== undefined && !(shown === null && isHidden(field)))
    const unseen =
      isSeen && !entry.unseen.has(name)
        ? entry.unseen
        : new Set([...entry.unseen, name].filter((other) => !isSeen || other !== name))
    const fields = { ...entry.fields, [name]: value ?? undefined }
    this.entry = { ...entry, fields, unseen }
  }
}
