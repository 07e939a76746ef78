import { entriesOf, isObject, type Json, type JsonObject, own } from '../../base/json.js'
import { fromPointer, toPointer } from '../../base/pointer.js'
import { inputAt } from '../../expr/declared-bodies.js'
import { type Endpoint, nameOf } from '../../model/endpoints.js'
import { ifStated } from '../../model/open.js'
import { fieldsSelectedBy } from '../../model/path-lookups.js'
import { unnested } from '../../model/presentation.js'
import { type Field, fieldWith, isFixed, isServerOwned, isShown, type Resource } from '../../model/resources.js'
import { validate } from '../../schema/validate.js'
import { payloadShape } from '../exchange/schemas.js'
import { claimOn } from '../exchange/verdict.js'
import { isKnown } from './actor.js'
import { Draft } from './draft.js'
import { predictEffects } from './effects.js'
import type { Forecast } from './forecast.js'
import { checkMustHold, checkReferences, type PointerInBody } from './integrity.js'
import { type Entry, isGone, type Records } from './ledger.js'
import { referencesFromPath } from './lookups.js'
import { meetsOpenPair, rowsOf, stateOf, takeRow } from './moves.js'
import { ownedPointers, withoutOwned } from './nested.js'
import { timerOf } from './timer.js'
import { nameIn, pointerIn } from './translate.js'
import { checkUniqueness } from './uniqueness.js'
import { objectionsTo } from './value-rules.js'
import { mergePatch, objectOf, sameValue, withDefaults } from './values.js'

/** Predicts one request's write to one record: `create`, `update`, `replace` or a move. */
export class Write {
  /** The members of `input`, by the names of the record's fields. */
  readonly #sent: JsonObject

  constructor(
    private readonly forecast: Forecast,
    private readonly endpoint: Endpoint,
    private readonly resource: Resource,
    private readonly version: string | undefined,
  ) {
    const members = isObject(forecast.input) ? entriesOf(unnested(resource.presentation.nesting, forecast.input)) : []
    this.#sent = objectOf(
      members.map(([member, value]) => {
        const name = endpoint.inputFields.get(member) ?? member
        const field = resource.fields.get(name)
        return [name, field && value !== undefined ? withoutOwned(forecast.situation.contract, field, value) : value]
      }),
    )
  }

  async create(): Promise<void> {
    const { forecast, endpoint, resource } = this
    const { contract, caller, span, ledger } = forecast.situation
    const blank = {
      key: Symbol(),
      resource,
      by: caller,
      fields: {},
      unseen: new Set<string>(),
      born: span,
      written: span,
    }
    const draft = new Draft(forecast, { ...blank, lifecycle: 'live', suspect: this.#suspect() })
    const rows = rowsOf(contract, resource.name).filter(({ move }) => move === 'create')
    const fromPath = new Map([
      ...referencesFromPath(forecast, endpoint, this.#sent),
      ...[...endpoint.pathFields].map(([parameter, field]) => [field, own(forecast.params, parameter)] as const),
    ])
    for (const field of resource.fields.values()) {
      const { name, rules } = field
      if (rules.has('tenant') || rules.has('owner')) {
        draft.set(field, rules.has('tenant') ? caller?.tenant : caller?.id, 'wrong_value')
        if (!isKnown(caller)) draft.leave(field)
      } else if (rules.has('token')) draft.leave(field)
      else if (rules.has('state')) draft.set(field, rows[0]?.to, 'wrong_state')
      else if (field.serverSets === undefined && fromPath.has(name)) this.#take(draft, field, fromPath.get(name))
      else if (field.serverSets === undefined)
        this.#take(draft, field, isServerOwned(field) ? undefined : own(this.#sent, name))
    }
    await draft.compute('all')
    await this.#guard(draft.entry, ledger.with([draft.entry]))
    await takeRow(forecast, draft, rows, `create ${resource.name}`)
    const isChanged = forecast.row !== rows[0] || (rows[0]?.sets.length ?? 0) > 0 || this.#sets.length > 0
    await this.#finish(draft, isChanged)
    await this.#checkSelected(draft.entry)
  }

  async change(target: Entry, action: 'update' | 'replace'): Promise<void> {
    const { contract, ledger } = this.forecast.situation
    const draft = this.#draftOf(target)
    await this.#guard(target, ledger)
    const shape = payloadShape(contract, this.endpoint, 'request')
    for (const field of this.resource.fields.values()) {
      if (isServerOwned(field)) continue
      const sent = own(this.#sent, field.name)
      const isInPath = fieldsSelectedBy(this.endpoint).includes(field.name)
      const isLacking = nameIn(contract, this.resource, field.name, this.version) === undefined
      if (isFixed(field)) this.#keep(field, draft.get(field), sent, action)
      else if (sent !== undefined && action === 'update') this.#patch(draft, field, sent)
      else if (sent !== undefined) this.#take(draft, field, sent)
      else if (action === 'update' || isInPath || isLacking || !isShown(field, true)) continue
      else if (shape?.fields.has(field.name)) this.#take(draft, field, undefined)
      else draft.leave(field)
    }
    const field = fieldWith(this.resource, 'state')
    const to = field && own(this.#sent, field.name)
    const rows = rowsOf(contract, this.resource.name).filter(({ move }) => move === 'update')
    if (field && rows.length > 0 && to !== undefined && to !== stateOf(contract, target)) {
      if (validate(field.schema, to).length > 0) this.#refuse(field, 'invalid_value_accepted', 'is no state', true)
      const isStated = rows.some(
        (row) => row.to === to && !row.guard && row.from.includes(stateOf(contract, target) ?? ''),
      )
      if (isStated || !meetsOpenPair(this.forecast, target, 'update'))
        await takeRow(
          this.forecast,
          draft,
          rows.filter((row) => row.to === to),
          `update ${this.resource.name} to ${to}`,
        )
    }
    await this.#finish(draft, true)
  }

  async move(target: Entry, move: string): Promise<void> {
    const { contract, ledger } = this.forecast.situation
    const draft = this.#draftOf(target)
    await this.#guard(target, ledger)
    const rows = rowsOf(contract, this.resource.name).filter((row) => row.move === move)
    if (!meetsOpenPair(this.forecast, target, move))
      await takeRow(this.forecast, draft, rows, `${move} ${this.resource.name}`)
    await this.#finish(draft, true)
  }

  /** Adds `not found` if `Selects` would hide the new record from its maker, since such a record is not made. */
  async #checkSelected(entry: Entry): Promise<void> {
    const { forecast, endpoint } = this
    const selects = ifStated(endpoint.selects)
    if (!selects) return
    const records = forecast.situation.ledger.with([entry])
    const { surely } = await forecast.evaluator.holds(selects, forecast.subject(entry), records)
    if (surely === undefined)
      forecast.unpredictableBecause ??= `\`${selects.text}\` cannot be worked out for the new ${this.resource.name}`
    else if (!surely)
      forecast.refusals.push({
        check: 'selects_ignored',
        subject: nameOf(endpoint),
        at: selects.at,
        error: 'not found',
        why: `\`${selects.text}\` is false`,
      })
  }

  get #sets(): Parameters<Draft['assign']>[0] {
    return ifStated(this.endpoint.sets) ?? []
  }

  #suspect(): Entry['suspect'] {
    const { contract } = this.forecast.situation
    const lacks = (name: string): boolean => nameIn(contract, this.resource, name, this.version) !== name
    if ([...this.resource.fields.keys()].some(lacks))
      return {
        check: 'wrong_translation',
        subject: `writes to ${this.resource.name} in ${this.version}`,
        at: this.endpoint.at,
      }
    return claimOn('write_not_stored', this.endpoint)
  }

  #draftOf(target: Entry): Draft {
    return new Draft(this.forecast, { ...target, written: this.forecast.situation.span, suspect: this.#suspect() })
  }

  #guard(self: Entry, ledger: Records): Promise<void> {
    return checkEndpointGuard(this.forecast, this.endpoint, self, ledger)
  }

  #patch(draft: Draft, field: Field, sent: Json): void {
    // The language can be read either way for a required field whose type allows null.
    if (sent === null && field.required)
      this.#refuse(field, 'invalid_value_accepted', 'is required', validate(field.schema, null, 'request').length === 0)
    const wasUnseen = draft.entry.unseen.has(field.name)
    this.#take(draft, field, sent === null ? undefined : mergePatch(draft.get(field), sent))
    // An object is merged into the stored value, so the result is known only if that was.
    if (wasUnseen && isObject(sent)) draft.leave(field)
  }

  #take(draft: Draft, field: Field, value: Json | undefined): void {
    const { contract } = this.forecast.situation
    const full = value === undefined ? field.default : withDefaults(contract, field.schema, value)
    draft.set(field, full, 'wrong_value')
    const isValid = full === undefined ? !field.required : this.#fits(field, full)
    const { missingValues, unfitValues } = this.resource.policies
    if (full === undefined ? missingValues === 'made up' : !isValid && unfitValues === 'fitted') draft.leave(field)
    else if (!isValid && full !== undefined) {
      // The request's own schema is checked already. This is a merge, or a path value, that does not fit the record.
      if (this.forecast.requiredRefusals.length === 0)
        this.#refuse(field, 'invalid_value_accepted', 'would not be valid', true)
    }
    for (const { why, refusal } of full === undefined ? [] : objectionsTo(contract, field, full)) {
      this.forecast.refusals.push({
        ...this.#refusal(field, 'invalid_value_accepted', why),
        optional: refusal !== 'required',
      })
      this.forecast.isDoubtful ||= refusal === 'likely'
    }
  }

  /** Whether a value fits its field. Server-owned members inside it are ignored, since they are not set yet. */
  #fits(field: Field, value: Json): boolean {
    const owned = ownedPointers(this.forecast.situation.contract, field, value)
    return validate(field.schema, value, 'request').every(({ path }) => owned.includes(path))
  }

  #keep(field: Field, stored: Json | undefined, sent: Json | undefined, action: 'update' | 'replace'): void {
    const { contract } = this.forecast.situation
    if (sent === undefined) return
    const merged =
      sent === null
        ? field.default
        : withDefaults(contract, field.schema, action === 'update' ? mergePatch(stored, sent) : sent)
    if (sameValue(contract, field.schema, stored, merged)) return
    // An id is never changed, but the language does not say whether another is refused or ignored.
    this.forecast.refusals.push({
      ...this.#refusal(field, 'immutable_changed', 'cannot be changed'),
      optional: !field.rules.has('immutable'),
    })
  }

  #refusal(
    field: Field,
    check: 'invalid_value_accepted' | 'immutable_changed',
    why: string,
  ): Forecast['requiredRefusals'][number] {
    const subject = `${this.resource.name}.${field.name}`
    return {
      check,
      subject,
      at: field.at,
      error: 'invalid',
      why: `${field.name} ${why}`,
      path: this.#inBody(toPointer([field.name])),
    }
  }

  #refuse(field: Field, check: 'invalid_value_accepted', why: string, optional = false): void {
    this.forecast.refusals.push({ ...this.#refusal(field, check, why), optional })
    this.forecast.isDoubtful ||= optional
  }

  readonly #inBody: PointerInBody = (pointer) => {
    const { contract } = this.forecast.situation
    const shape = payloadShape(contract, this.endpoint, 'request')
    if (!shape || own(this.#sent, fromPointer(pointer)[0] ?? '') === undefined) return undefined
    return toPointer(inputAt(this.endpoint)) + pointerIn(contract, shape, pointer, this.version)
  }

  async #finish(draft: Draft, recompute: boolean): Promise<void> {
    const { forecast, endpoint, resource } = this
    await draft.assign(this.#sets)
    if (recompute) await draft.compute('recomputed')
    for (const field of resource.fields.values()) {
      const isMissing =
        field.required &&
        draft.get(field) === undefined &&
        field.default !== null &&
        !field.schema.nullable &&
        !field.rules.has('derived')
      if (endpoint.handler !== undefined && (field.rules.has('read-only') || isMissing)) draft.leave(field)
      else if (isMissing && !draft.entry.unseen.has(field.name) && forecast.requiredRefusals.length === 0)
        forecast.unpredictableBecause ??= `nothing gives ${resource.name} its ${field.name}`
    }
    draft.allowForHandler()
    const entry = { ...draft.entry, timer: timerOf(forecast, draft.entry) }
    forecast.result = entry
    checkReferences(forecast, endpoint, entry, this.#inBody)
    checkUniqueness(forecast, entry)
    await predictEffects(forecast, { resource: resource.name, actions: this.#actions(), endpoint })
    if (!isGone(forecast.result)) await checkMustHold(forecast, forecast.result)
  }

  /** The actions that the write counts as, the narrowest first. */
  #actions(): string[] {
    const { target, row } = this.forecast
    const { does } = this.endpoint
    if (does.kind === 'move') return [does.move]
    if (does.kind === 'update') return ['update']
    return target ? ['replace', does.kind, ...(row ? [row.move] : [])] : ['create', does.kind]
  }
}

export async function checkEndpointGuard(
  forecast: Forecast,
  endpoint: Endpoint,
  self: Entry | undefined,
  ledger: Records,
): Promise<void> {
  const guard = ifStated(endpoint.guard)
  if (!guard) return
  const claim = { check: 'endpoint_guard_ignored', subject: nameOf(endpoint), at: guard.holds.at } as const
  await forecast.test(guard, claim, 'forbidden', self, ledger)
}
