import { isList, type Json } from '../../base/json.js'
import { resourceNamed } from '../../model/contract.js'
import {
  actionOfEffect,
  effectsOf,
  isStatedEffect,
  type Occasion,
  type StatedEffect,
  showCause,
} from '../../model/effects.js'
import { showDoes } from '../../model/endpoints.js'
import { type Field, fieldWith, isUnnameable, type Resource } from '../../model/resources.js'
import { validate } from '../../schema/validate.js'
import type { Claim, Refusal } from '../exchange/verdict.js'
import { type Actor, isKnown } from './actor.js'
import { Draft } from './draft.js'
import type { Estimate, Subject } from './evaluator.js'
import { Forecast } from './forecast.js'
import { checkMustHold, remove } from './integrity.js'
import { type Entry, idOf, isGone, isInTenantOf } from './ledger.js'
import { meetsOpenPair, rowsOf, stateOf, takeRow } from './moves.js'
import { referencesOf } from './references.js'
import { checkRulesOfOthers } from './rules-of-others.js'
import { timerOf } from './timer.js'
import { checkUniqueness } from './uniqueness.js'
import { withDefaults } from './values.js'

/** How long a chain of effects is followed. The contract does not say what a service does with a longer one. */
const LONGEST_CHAIN = 30

export const claimOfEffect = ({ when, does, at }: StatedEffect): Claim => ({
  check: 'wrong_effect',
  subject: `${showDoes(does)} on ${when.map(showCause).join(', ')}`,
  at,
})

/**
 * Adds to a forecast what the effects of its write must do, and what they can be refused for. The write to `result` is
 * predicted already, with its cascades.
 */
export async function predictEffects(forecast: Forecast, occasion: Occasion, chain = 0): Promise<void> {
  const { result, target, others, situation } = forecast
  const { contract, ledger } = situation
  if (!result || contract.effects.length === 0) return
  const cascaded = others.filter((entry) => isGone(entry) || entry.isRemoved).map((entry) => ledger.current(entry))
  const causes = [
    { occasion, self: isGone(result) ? target : result, old: target },
    ...cascaded.map((self) => ({ occasion: { resource: self.resource.name, actions: ['delete'] }, self, old: self })),
  ]
  for (const { occasion, self, old } of causes) {
    const subject = { ...forecast.subject(self), old, action: occasion.actions[0] ?? 'read' }
    for (const effect of effectsOf(contract.effects, occasion).filter(isStatedEffect)) {
      if (chain === LONGEST_CHAIN) forecast.unpredictableBecause ??= `${showDoes(effect.does)} may not come to an end`
      if (forecast.unpredictableBecause !== undefined && chain > 0) return
      await new EffectPrediction(forecast, effect, subject, chain).predict()
    }
  }
}

/** Predicts one effect of one write. Each record that it writes has a forecast of its own, which joins the write's. */
class EffectPrediction {
  readonly #resource: Resource
  readonly #claim: Claim

  constructor(
    private readonly cause: Forecast,
    private readonly effect: StatedEffect,
    private readonly subject: Subject,
    private readonly chain: number,
  ) {
    this.#resource = resourceNamed(cause.situation.contract, effect.does.resource)
    this.#claim = claimOfEffect(effect)
  }

  async predict(): Promise<void> {
    const { cause, subject } = this
    const { onlyIf, forEach, does } = this.effect
    const holds = onlyIf ? (await cause.evaluator.holds(onlyIf, subject, cause.after)).surely : true
    if (onlyIf) cause.tested.set(onlyIf, { holds, subject, records: cause.after })
    if (holds === false) return
    const list = forEach && (await cause.evaluator.estimate(forEach, subject, cause.after))
    if (list && list.kind !== 'exact') {
      cause.allowUnknownWrites(this.#claim)
      return
    }
    const isSure = holds === true && subject.self?.lifecycle !== 'lost'
    for (const item of list ? (isList(list.value) ? list.value : []) : [null]) {
      if (does.kind === 'create' || does.kind === 'put') await this.#create({ ...subject, item }, isSure)
      else await this.#writeSelected({ ...subject, item }, isSure)
    }
  }

  /** A forecast for a write that follows all that the cause has done so far. */
  #next(caller: Actor | undefined, target?: Entry): Forecast {
    const { situation, result, others } = this.cause
    const ledger = situation.ledger.fork()
    for (const entry of result ? [result, ...others] : others) ledger.put(entry)
    return Object.assign(new Forecast({ ...situation, ledger, caller, observed: undefined }), { target })
  }

  async #values(subject: Subject): Promise<Map<Field, Estimate>> {
    const { cause } = this
    const values = new Map<Field, Estimate>()
    for (const { field, value } of this.effect.sets) {
      const estimate = await cause.evaluator.estimate(value, subject, cause.after)
      if (estimate.kind === 'fails') cause.fail(value, true)
      values.set(
        this.#resource.fields.get(field) as Field,
        estimate.kind === 'fails' ? { ...estimate, kind: 'unknown' } : estimate,
      )
    }
    return values
  }

  async #create(subject: Subject, isCaused: boolean): Promise<void> {
    const { contract, span, caller } = this.cause.situation
    const { selects } = this.effect
    const resource = this.#resource
    const values = await this.#values(subject)
    const given = (rule: 'tenant' | 'owner'): string | undefined => {
      const field = fieldWith(resource, rule)
      const estimate = field && values.get(field)
      return estimate && String(estimate.value)
    }
    const tenant = given('tenant') ?? caller?.tenant
    const forecast = this.#next(tenant === caller?.tenant ? caller : { ...(caller ?? NOBODY), tenant })
    let isSure = isCaused
    if (selects) {
      const { found, isWhole } = await forecast.evaluator.select(selects, subject, forecast.situation.ledger, resource)
      if (found.some((one) => one.isSure)) return
      isSure &&= isWhole && found.length === 0
    }
    const [maker, owner] = [forecast.situation.caller, given('owner') ?? caller?.id]
    const by =
      owner === maker?.id && !maker?.isTimer ? maker : { ...(maker ?? NOBODY), id: owner ?? '', isTimer: undefined }
    const blank = { key: Symbol(), resource, by, fields: {}, unseen: new Set<string>(), born: span, written: span }
    const draft = new Draft(forecast, { ...blank, isOfEffect: true, lifecycle: 'live', suspect: this.#claim })
    const rows = rowsOf(contract, resource.name).filter(({ move }) => move === 'create')
    for (const field of resource.fields.values()) {
      const { rules } = field
      if (rules.has('tenant') || rules.has('owner')) {
        draft.set(field, asTypeOf(field, rules.has('tenant') ? tenant : owner), 'wrong_effect')
        if (!isKnown(caller)) draft.leave(field)
      } else if (rules.has('state')) draft.set(field, rows[0]?.to, 'wrong_effect')
      else if (field.serverSets === undefined) draft.set(field, field.default, 'wrong_effect')
    }
    this.#give(forecast, draft, values)
    await draft.compute('all', new Set([...values].flatMap(([field, { value }]) => (value === null ? [] : field))))
    await takeRow(forecast, draft, rows, `create ${resource.name}`)
    if (forecast.row !== rows[0] || rows[0]?.sets.length) await draft.compute('recomputed')
    if (isUnnameable(idOf(draft.entry))) this.#refuse(forecast, `the ${resource.name} would have no id`, false)
    await this.#finish(forecast, draft, isSure)
  }

  async #writeSelected(subject: Subject, isCaused: boolean): Promise<void> {
    const { cause } = this
    const { contract, caller, span } = cause.situation
    const { selects, does } = this.effect
    const resource = this.#resource
    if (!selects) return
    const { found, isWhole, isTied } = await cause.evaluator.select(selects, subject, cause.after, resource)
    if (!isWhole) cause.allowAnyRefusal(this.#claim, `some other ${resource.name} may be selected`)
    if (!isWhole && !isTied && does.kind === 'delete')
      cause.unpredictableBecause ??= `an effect may delete some ${resource.name} that verify did not make`
    for (const { entry, isSure: isSelected } of found) {
      const target = cause.after.of(resource.name).find(({ key }) => key === entry.key) ?? entry
      if (isGone(target) || target.isRemoved) continue
      // An earlier write of this effect may have changed whether it is selected.
      const holds = target === entry ? isSelected || undefined : await this.#isSelected({ ...subject, other: target })
      if (holds === false) continue
      const isSure = isCaused && holds === true && target.lifecycle === 'live'
      const forecast = this.#next(caller, target)
      const draft = new Draft(forecast, { ...target, written: span, suspect: this.#claim })
      if (does.kind === 'delete') {
        remove(forecast, target, 'deleted')
        await this.#join(forecast, isSure)
        continue
      }
      if (does.kind === 'move') {
        const rows = rowsOf(contract, resource.name).filter(({ move }) => move === does.move)
        const hasRow = rows.some(({ from }) => from.includes(stateOf(contract, target) ?? ''))
        if (meetsOpenPair(forecast, target, does.move)) cause.unpredictableBecause ??= forecast.unpredictableBecause
        if (!hasRow && target.lifecycle === 'live') continue
        Object.assign(forecast, { input: cause.input, params: cause.params })
        await takeRow(forecast, draft, rows, showDoes(does))
      } else this.#give(forecast, draft, await this.#values({ ...subject, other: target }))
      await draft.compute('recomputed')
      await this.#finish(forecast, draft, isSure)
    }
  }

  async #isSelected(subject: Subject): Promise<boolean | undefined> {
    const { cause, effect } = this
    return effect.selects && (await cause.evaluator.holds(effect.selects, subject, cause.after)).surely
  }

  #give(forecast: Forecast, draft: Draft, values: ReadonlyMap<Field, Estimate>): void {
    const { contract } = forecast.situation
    for (const [field, estimate] of values) {
      const value =
        estimate.value === null ? (field.default ?? null) : withDefaults(contract, field.schema, estimate.value)
      const isAllowed =
        value === null ? !field.required || field.serverSets : validate(field.schema, value).length === 0
      if (!isAllowed) this.#refuse(forecast, `${field.name} would not be valid`, estimate.kind !== 'exact')
      draft.give(field, { ...estimate, value: value ?? null }, 'wrong_effect')
    }
    forecast.input = Object.fromEntries([...values].map(([{ name }, { value }]) => [name, value]))
  }

  #refuse(forecast: Forecast, why: string, optional: boolean): void {
    forecast.refusals.push({ ...this.#claim, error: 'invalid', why, optional })
  }

  async #finish(forecast: Forecast, draft: Draft, isSure: boolean): Promise<void> {
    const { contract, ledger } = forecast.situation
    const { target } = forecast
    // No reply shows the number that was drawn, so the oracle loses count.
    for (const [name, { estimate }] of [...forecast.expectations]) {
      if (estimate.sequence === undefined) continue
      this.cause.lostSequences.add(estimate.sequence)
      draft.leave(this.#resource.fields.get(name) as Field)
    }
    draft.allowForHandler()
    const entry = { ...draft.entry, timer: timerOf(forecast, draft.entry) }
    forecast.result = entry
    const held = target ? referencesOf(contract, target) : []
    for (const { resource, id, field } of referencesOf(contract, entry)) {
      if (held.some((one) => one.field === field && one.id === id)) continue
      const named = ledger.of(resource).filter((one) => idOf(one) === id && isInTenantOf(one, entry.by))
      if (!named.some(({ lifecycle }) => lifecycle === 'live'))
        this.#refuse(forecast, `there is no such ${resource}`, named.length === 0 || !named.every(isGone))
    }
    // What is unique is so for the record's owner, who need not be the caller.
    const asOwner = Object.assign(new Forecast({ ...forecast.situation, caller: entry.by }), { target })
    checkUniqueness(asOwner, entry)
    forecast.refusals.push(...asOwner.refusals)
    await this.#join(forecast, isSure)
  }

  /** Completes the forecast of one record with its own effects, and adds it to that of the cause. */
  async #join(forecast: Forecast, isSure: boolean): Promise<void> {
    const { cause, effect } = this
    const action = actionOfEffect(effect.does)
    await predictEffects(forecast, { resource: this.#resource.name, actions: [action] }, this.chain + 1)
    const { result } = forecast
    if (!result) return
    if (!isGone(result) && !result.isRemoved) await checkMustHold(forecast, result)
    await checkRulesOfOthers(forecast)
    // A write that is refused for its own sake may never come to its effects.
    const isReached = isSure && cause.requiredRefusals.length === 0
    const asOfOther = (refusal: Refusal): Refusal => ({
      ...refusal,
      path: undefined,
      isOfOther: true,
      optional: refusal.optional || !isReached,
    })
    cause.refusals.push(...forecast.refusals.map(asOfOther))
    cause.isDoubtful ||= isReached && forecast.isDoubtful
    cause.isHandled ||= forecast.isHandled
    cause.unpredictableBecause ??= forecast.unpredictableBecause
    for (const sequence of forecast.lostSequences) cause.lostSequences.add(sequence)
    cause.addDeed({ effect, action, forecast, isSure })
  }
}

/** Stands for the holder of a record that an effect makes with no caller. */
const NOBODY: Actor = { id: '', secret: '', roles: [] }

const asTypeOf = ({ schema }: Field, text: string | undefined): Json | undefined =>
  text !== undefined && schema.type === 'integer' ? Number(text) : text
