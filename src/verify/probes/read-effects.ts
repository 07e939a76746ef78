import { own, sameJson } from '../../base/json.js'
import { type Contract, resourceNamed } from '../../model/contract.js'
import type { StatedEffect } from '../../model/effects.js'
import type { Endpoint } from '../../model/endpoints.js'
import { ifStated } from '../../model/open.js'
import { payloadShape } from '../exchange/schemas.js'
import { showValue, verdictIf, verdictOn } from '../exchange/verdict.js'
import { claimOfEffect } from '../oracle/effects.js'
import type { Forecast } from '../oracle/forecast.js'
import { type Entry, existsFor, idOf, isGone } from '../oracle/ledger.js'
import { referencesOf } from '../oracle/references.js'
import { isNamed, mayShow } from '../oracle/unnamed.js'
import { objectOf } from '../oracle/values.js'
import type { ProbeContext } from '../run/probe-context.js'
import { knownOf, listsAround, readerAt } from '../setup/by-effects.js'
import { unlessSkipped } from '../skip.js'
import { departuresIn } from './probe.js'
import { lookAt, routesTo } from './read-back.js'
import { walk } from './walk.js'

/** The records that one effect surely writes in a forecast, at any remove. */
export const writtenBy = (effect: StatedEffect, { deeds }: Forecast): Entry[] =>
  deeds.flatMap(({ effect: maker, forecast, isSure }) =>
    isSure ? [...(maker === effect && forecast.result ? [forecast.result] : []), ...writtenBy(effect, forecast)] : [],
  )

/**
 * Reads what an effect has written and what it must have left alone, and puts any departure down to the effect. It says
 * whether any reply could show one.
 */
export async function readEffect(
  context: ProbeContext,
  effect: StatedEffect,
  forecast: Forecast,
  by?: Endpoint,
): Promise<boolean> {
  const { contract, ledger, made } = context
  const written = writtenBy(effect, forecast).map((entry) => ledger.current(entry))
  // A record that no endpoint shows may still count in a derived field of one that it refers to.
  const referred = written.flatMap((entry) =>
    referencesOf(contract, entry).flatMap(({ resource, id }) => ledger.of(resource).filter((one) => idOf(one) === id)),
  )
  const bystanders = made.filter(({ resource }) => resource.name === effect.does.resource)
  const entries = new Set([...written, ...referred, ...bystanders].map((entry) => ledger.current(entry)))
  let isShown = false
  const [first] = await departuresIn(context, async () => {
    for (const entry of [...entries].filter((one) => one.lifecycle !== 'lost' && isNamed(one))) {
      for (const endpoint of routesTo(context, entry)) {
        const appearance = await lookAt(context, endpoint, entry, readerAt(context, endpoint, entry))
        isShown ||= isTelling(entry, effect) && (appearance !== undefined || isGone(entry))
      }
    }
    if (effect.does.kind === 'create' || effect.does.kind === 'put')
      isShown = (await countCreated(context, effect, forecast.result, written)) || isShown
  })
  if (first || isShown) context.note(verdictOn(claimOfEffect(effect), first?.departure), by)
  return first !== undefined || isShown
}

const isTelling = ({ resource }: Entry, { does }: StatedEffect): boolean =>
  resource.name === does.resource || [...resource.fields.values()].some(({ rules }) => rules.has('derived'))

/** Looks in lists for the records that an effect has created, and for any more that it should not have. */
async function countCreated(
  context: ProbeContext,
  effect: StatedEffect,
  cause: Entry | undefined,
  written: readonly Entry[],
): Promise<boolean> {
  const { contract, ledger } = context
  const claim = claimOfEffect(effect)
  const name = effect.does.resource
  const tie = cause && tieOf(contract, effect, cause)
  const samples = written.length > 0 ? written : cause && tie ? [sampleTiedTo(context, name, cause, tie)] : []
  let isShown = false
  for (const sample of samples.filter(({ lifecycle }) => lifecycle === 'live')) {
    for (const call of listsAround(context, sample)) {
      const { endpoint, caller } = call
      const listed = await unlessSkipped(() => walk(context, call))
      if (!listed) continue
      const ours = ledger.of(name).filter((entry) => !isGone(entry) && existsFor(entry, caller))
      const shape = payloadShape(contract, endpoint, 'response')
      const alike = listed.items.filter(({ seen }) => mayShow(contract, sample, seen, shape)).length
      if (written.includes(sample) && (listed.isWhole || alike > 0)) {
        const twins = written.filter((one) => isTwin(one, sample)).length
        const due = listed.isWhole ? twins : 1
        const expected = `the ${name} ${showValue(knownOf(sample))} in the list`
        context.note(verdictIf(claim, alike >= due, expected, `${listed.items.length} others`), endpoint)
        isShown = true
      }
      if (!tie || !cause || ledger.current(cause).mayHaveChildren) continue
      const tied = listed.items.filter(({ seen }) => own(seen, tie) === idOf(cause))
      const known = ours.filter(({ fields, unseen }) => unseen.has(tie) || own(fields, tie) === idOf(cause))
      const expected = `at most ${known.length} with this ${tie}`
      context.note(verdictIf(claim, tied.length <= known.length, expected, showValue(tied.at(-1)?.value)), endpoint)
      isShown ||= written.length === 0
    }
  }
  return isShown
}

/** The field to which the effect gives the id of its cause, if no record that verify does not know can have that. */
function tieOf(contract: Contract, { when, does, sets }: StatedEffect, cause: Entry): string | undefined {
  if (when.some(({ resource }) => resource !== cause.resource.name)) return undefined
  const { name, serverSets } = cause.resource.id
  const drawn = ifStated(serverSets)?.text ?? ''
  const tie = sets.find(({ value }) => value.text.trim() === `self.${name}`)?.field
  const refers = resourceNamed(contract, does.resource).fields.get(tie ?? '')?.schema.reference !== undefined
  return isNamed(cause) && (refers || /\b(uuid|random)\(/.test(drawn)) ? tie : undefined
}

/** A record such as the effect would have made, by which to ask for a list. */
const sampleTiedTo = ({ contract }: ProbeContext, name: string, cause: Entry, tie: string): Entry => ({
  ...cause,
  resource: resourceNamed(contract, name),
  fields: objectOf([[tie, idOf(cause)]]),
  unseen: new Set(),
  lifecycle: 'live',
})

const isTwin = (a: Entry, b: Entry): boolean => sameJson(knownOf(a), knownOf(b))
