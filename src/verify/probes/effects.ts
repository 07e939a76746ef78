import { preciseNow } from '../../base/clock.js'
import { consequencesAt, occasionAt } from '../../model/consequences.js'
import type { Contract } from '../../model/contract.js'
import { effectsOf, isStatedEffect, type StatedEffect } from '../../model/effects.js'
import { type Endpoint, nameOf, showDoes } from '../../model/endpoints.js'
import type { StatedTransition } from '../../model/openness.js'
import { actionOf, resourceOf } from '../exchange/schemas.js'
import { verdictOn } from '../exchange/verdict.js'
import { claimOfEffect } from '../oracle/effects.js'
import type { Forecast } from '../oracle/forecast.js'
import type { Entry } from '../oracle/ledger.js'
import { rowsOf } from '../oracle/moves.js'
import { predictTimedMove } from '../oracle/predict.js'
import type { Call } from '../run/call.js'
import type { ProbeContext } from '../run/probe-context.js'
import { foresee, type SetupContext, situationOf } from '../run/setup-context.js'
import { endpointsCreatingByEffect } from '../setup/by-effects.js'
import { endpointsFor, predictable } from '../setup/endpoints.js'
import { type CallRequirements, prepare, recordIn } from '../setup/prepare.js'
import { Skip, unlessSkipped } from '../skip.js'
import { departuresIn, type Probe } from './probe.js'
import { readEffect, writtenBy } from './read-effects.js'
import { GRACE, type Timer, timedRecord, timersOf } from './timers.js'

const PLANS = 8

/** Probes that bring each effect about by each of its causes, and read what it wrote. */
export const effectProbes = (contract: Contract): Probe[] =>
  contract.effects.filter(isStatedEffect).flatMap((effect): Probe[] => {
    const claim = claimOfEffect(effect)
    const timers = timersOf(contract).filter(
      ({ machine, row }) => effectsOf([effect], { resource: machine.resource, actions: [row.move] }).length > 0,
    )
    return [
      ...endpointsLeadingTo(contract, effect).map(
        (endpoint): Probe => ({ claim, endpoint, run: (context) => cause(context, effect, endpoint) }),
      ),
      ...timers.map(
        (timer): Probe => ({
          claim,
          resources: [timer.machine.resource],
          run: (context) => causeByTimer(context, effect, timer),
        }),
      ),
    ]
  })

/** The endpoints that cause an effect themselves or, if there are none, through other effects and cascades. */
function endpointsLeadingTo(contract: Contract, effect: StatedEffect): Endpoint[] {
  const leading = predictable(contract).filter((one) => consequencesAt(contract, one).effects.includes(effect))
  const direct = leading.filter((endpoint) => {
    const occasion = occasionAt(endpoint)
    return occasion && effectsOf([effect], occasion).length > 0
  })
  return direct.length > 0 ? direct : leading
}

async function cause(context: ProbeContext, effect: StatedEffect, endpoint: Endpoint): Promise<void> {
  const { onlyIf } = effect
  const writes = (forecast: Forecast): boolean => writtenBy(effect, forecast).length > 0
  const call = await context.arrange((setup) => causing(setup, effect, endpoint, writes), PLANS)
  const isShown = await sendAndRead(context, effect, call)
  // A second time, `put` must create nothing, and `delete` find nothing.
  if (actionOf(endpoint) !== 'create' && (await foresee(context, call)).isAccepted)
    await sendAndRead(context, effect, call)
  const isSpared = ({ tested }: Forecast): boolean => onlyIf !== undefined && tested.get(onlyIf)?.holds === false
  const sparing =
    onlyIf && (await unlessSkipped(() => context.arrange((setup) => causing(setup, effect, endpoint, isSpared), PLANS)))
  if (sparing) await sendAndRead(context, effect, sparing)
  if (!isShown) throw new Skip(`no endpoint shows the callers what ${showDoes(effect.does)} writes`)
}

async function sendAndRead(context: ProbeContext, effect: StatedEffect, call: Call): Promise<boolean> {
  const { isAccepted, assessment } = await context.send(call)
  if (!isAccepted) throw new Skip(`${nameOf(call.endpoint)} was refused`)
  // The reply may have been the only place to show it, in a derived field.
  const wrong = assessment.verdicts.find(({ check, departure }) => departure && check === 'wrong_derived_value')
  if (wrong) context.note(verdictOn(claimOfEffect(effect), wrong.departure), call.endpoint)
  return readEffect(context, effect, assessment.forecast, call.endpoint)
}

/** Makes records for an effect to select and to pass over, and finds an accepted call that is `wanted`. */
async function causing(
  setup: SetupContext,
  effect: StatedEffect,
  endpoint: Endpoint,
  wanted: (forecast: Forecast) => boolean,
): Promise<Call> {
  const focus = effect.onlyIf ?? effect.forEach ?? effect.selects
  if (changesExisting(effect)) await makeFor(setup, effect, {})
  const first = await prepare(setup, endpoint, { focus, isApart: true })
  const { target } = await foresee(setup, first)
  if (target) await surround(setup, effect, target)
  return prepare(setup, endpoint, {
    caller: first.caller,
    target: target && setup.ledger.current(target),
    focus,
    isFull: setup.attemptNumber % 3 !== 2,
    within: [],
    wanted: (forecast) => forecast.isAccepted && wanted(forecast),
  })
}

const changesExisting = ({ does }: StatedEffect): boolean => does.kind !== 'create' && does.kind !== 'put'

/** Makes a record that the effect could write, if it can. For a move, that is one in its state whose guard holds. */
async function makeFor(setup: SetupContext, { does }: StatedEffect, requirements: CallRequirements): Promise<void> {
  const rows = rowsOf(setup.contract, does.resource)
  const isFirst = ({ from }: StatedTransition): boolean =>
    rows.some(({ move, to }) => move === 'create' && from.includes(to))
  const [row] = rows
    .filter(({ move }) => does.kind === 'move' && move === does.move)
    .sort((a, b) => Number(isFirst(b)) - Number(isFirst(a)))
  const focus = row?.guard?.holds
  const wanted = async ({ isAccepted, evaluator, result: self, after }: Forecast): Promise<boolean> =>
    isAccepted && (!focus || (await evaluator.holds(focus, { self, old: self }, after)).surely !== false)
  const make = (more: CallRequirements): Promise<Entry | undefined> =>
    unlessSkipped(() => recordIn(setup, does.resource, row?.from[0], { ...requirements, ...more }))
  if (!(await make({ focus, wanted })) && focus) await make({})
}

/** Makes records that refer to `target` for the effect to select: by their own endpoint, or by an effect that creates them. */
async function surround(setup: SetupContext, effect: StatedEffect, target: Entry): Promise<void> {
  const { contract, ledger, run } = setup
  const name = effect.does.resource
  if (!changesExisting(effect)) return
  if (endpointsFor(contract, name, 'create', 'put').length > 0) {
    // Where a resource refers to itself, the second is a child of the first.
    for (const _ of [1, 2]) await makeFor(setup, effect, { caller: target.by, isFull: true })
    return
  }
  for (const endpoint of endpointsCreatingByEffect(contract, name)) {
    const isOnTarget = resourceOf(contract, endpoint) === target.resource
    if (isOnTarget && actionOf(endpoint) !== 'read' && actionOf(endpoint) !== 'update') continue
    // A second caller's record is one that `Selects` may have to pass over.
    const peers = run.callerPool.actors.filter((one) => one !== target.by && one.tenant === target.by?.tenant)
    for (const caller of [target.by, ...peers.slice(0, 1)])
      await unlessSkipped(async () => {
        const requirements = { caller, target: isOnTarget ? ledger.current(target) : undefined, within: [] }
        await setup.perform(await prepare(setup, endpoint, requirements))
      })
  }
}

/** Waits for a timed move, and reads what its effect wrote. */
async function causeByTimer(context: ProbeContext, effect: StatedEffect, timer: Timer): Promise<void> {
  const { ledger } = context
  const { wait, row } = timer
  context.requirePause(wait + GRACE)
  const foreseen = await context.arrange(async (setup) => {
    const entry = await timedRecord(setup, timer)
    await surround(setup, effect, entry)
    const situation = situationOf(
      setup,
      { caller: entry.by },
      { sent: preciseNow(), received: preciseNow() + wait + GRACE },
    )
    const forecast = await predictTimedMove({ ...situation, ledger: setup.ledger.fork() }, entry, row.move)
    if (!forecast.isAccepted || writtenBy(effect, forecast).length === 0)
      throw new Skip(`no ${entry.resource.name} was found for which the move has this effect`)
    return { entry, forecast }
  }, PLANS)
  const { entry, forecast } = foreseen
  // What has a timer of its own may be a step further by then.
  const written = writtenBy(effect, forecast).filter(
    (one) => !forecast.situation.ledger.current(one).timer && !one.timer,
  )
  if (written.length === 0) throw new Skip('each record that it writes has a timer of its own')
  const due = (entry.timer?.entered ?? entry.written).received + wait
  await context.pauseUntil(due + 300)
  for (;;) {
    const isLast = preciseNow() > due + GRACE
    await context.expire(preciseNow())
    // The oracle follows them only while they are read, since it was not told of their events.
    for (const one of written) ledger.put(one)
    let isShown = false
    const [first] = await departuresIn(context, async () => {
      isShown = await readEffect(context, effect, forecast)
    }).finally(() => {
      for (const one of written) context.lose(one)
    })
    if (first && isLast) return context.note(first)
    if (!first && isShown) return
    if (!first) throw new Skip(`no endpoint shows the callers what ${showDoes(effect.does)} writes`)
    await context.pauseUntil(preciseNow() + 500)
  }
}
