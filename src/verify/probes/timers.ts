import { own } from '../../base/json.js'
import { showDuration } from '../../base/quantity.js'
import type { Contract } from '../../model/contract.js'
import { ifStated } from '../../model/open.js'
import type { StatedTransition } from '../../model/openness.js'
import type { StateMachine } from '../../model/states.js'
import { type Claim, verdictIf } from '../exchange/verdict.js'
import { preciseNow } from '../http/time.js'
import { Forecast } from '../oracle/forecast.js'
import { settle } from '../oracle/judge.js'
import { fieldsSeen, judgeValues, type Sighting } from '../oracle/judge-values.js'
import type { Entry } from '../oracle/ledger.js'
import { rowsOf, showRow } from '../oracle/moves.js'
import { predictTimedMove } from '../oracle/predict.js'
import { raise } from '../oracle/raise.js'
import { reproduce } from '../run/reproduce.js'
import type { Scene } from '../run/scene.js'
import { type Stage, situationOf } from '../run/stage.js'
import { endpointsTaking } from '../setup/endpoints.js'
import { moveTo, prepareRow, recordIn } from '../setup/prepare.js'
import { Skip, unlessSkipped } from '../skip.js'
import { tryAllFrom } from './moves.js'
import type { Probe } from './probe.js'
import { lookAt, readBack, readEverywhere, routesTo } from './read-back.js'

const GRACE = 5000

/** Each move with `After` that is short enough to wait for: not too soon, then by itself, and not once the state is left. */
export const timerProbes = (contract: Contract): Probe[] =>
  [...contract.machines.values()].flatMap((machine) =>
    rowsOf(contract, machine.resource).flatMap((row) =>
      (ifStated(row.after) === undefined ? [] : row.from).map((state): Probe => {
        const claim = { check: 'timer_missed', subject: showRow(machine.resource, row, state), at: row.at } as const
        return {
          claim,
          resources: [machine.resource],
          run: (scene) => waitForTimer(scene, { claim, machine, row, state }),
        }
      }),
    ),
  )

interface Timer {
  readonly claim: Claim
  readonly machine: StateMachine
  readonly row: StatedTransition
  readonly state: string
}

async function waitForTimer(scene: Scene, timer: Timer): Promise<void> {
  const { ledger } = scene
  const { claim, machine, row, state } = timer
  const wait = Number(row.after)
  scene.requirePause(wait + 1000)
  const entry = await recordFor(scene, timer)
  const entered = entry.timer?.entered ?? entry.written
  ledger.put({ ...entry, suspect: claim })
  const escaped = await unlessSkipped(() => escapeFrom(scene, timer))
  await scene.pauseUntil((entry.timer?.earliest ?? 0) - 200)
  await readBack(scene, entry)

  const before = { ...ledger.current(entry), standing: 'live' } as const
  await scene.pauseUntil(entered.received + wait + 200)
  const span = { sent: entered.sent + wait - 1000, received: 0 }
  const situationNow = (): ReturnType<typeof situationOf> =>
    situationOf(scene, { caller: entry.by }, { ...span, received: preciseNow() })
  const stateIn = (sighting: Sighting): unknown =>
    own(fieldsSeen(new Forecast(situationNow()), entry.resource, sighting), machine.field)
  let [asked, sighting] = [preciseNow(), await look(scene, entry)]
  while (stateIn(sighting) === state && asked < entered.received + wait + GRACE) {
    await scene.pauseUntil(preciseNow() + 300)
    asked = preciseNow()
    sighting = await look(scene, entry)
  }
  const hasMoved = stateIn(sighting) !== state
  scene.note(
    verdictIf(
      claim,
      hasMoved,
      `the state ${row.to} after ${showDuration(wait)}`,
      `${state} still, ${showDuration(GRACE)} later`,
    ),
  )
  await readBack(scene, escaped)
  if (!hasMoved) return

  const observed = fieldsSeen(new Forecast(situationNow()), entry.resource, sighting)
  const forecast = await predictTimedMove({ ...situationNow(), observed }, before, row.move)
  // With a further timer running, the record may be a step on already.
  if (
    !forecast.isAccepted ||
    !forecast.result ||
    (forecast.result.timer && forecast.result.timer.earliest < preciseNow())
  )
    return
  const { verdicts, entry: moved } = await judgeValues(
    forecast,
    forecast.result,
    sighting,
    undefined,
    forecast.expectations,
  )
  for (const verdict of verdicts) scene.note(verdict)
  const raised = await raise(forecast, row.move, moved, scene.run.cast.actors)
  scene.run.raised.push(
    ...raised.map((event) => ({ ...event, reproduce: () => reproduce(scene.run.line, scene.steps) })),
  )
  settle(ledger, { forecast, entries: [moved] })
  await readEverywhere(scene, moved)
  await tryAllFrom(scene, machine, moved)
}

/** A list is asked first, since a service might make the move only when the record itself is read. */
async function look(scene: Scene, entry: Entry): Promise<Sighting> {
  for (const endpoint of routesTo(scene, entry).toReversed()) {
    const sighting = await lookAt(scene, endpoint, entry)
    if (sighting) return sighting
  }
  throw new Skip(`no endpoint shows the ${entry.resource.name}`)
}

/** The record is made well before it enters the state, so that a timer counted from its creation comes too soon. */
async function recordFor(scene: Scene, { machine: { resource }, row, state }: Timer): Promise<Entry> {
  const willMove = async (stage: Stage, entry: Entry): Promise<Entry> => {
    const forecast = await predictTimedMove(situationOf(stage, { caller: entry.by }, entry.written), entry, row.move)
    if (!forecast.isAccepted || forecast.row !== row)
      throw new Skip(`no ${resource} was found that this row would move`)
    return entry
  }
  const direct = (): Promise<Entry> =>
    scene.arrange(async (stage) => willMove(stage, await recordIn(stage, resource, state, { focus: row.guard?.holds })))
  const isFirstState = rowsOf(scene.contract, resource).some(({ move, to }) => move === 'create' && to === state)
  const early =
    isFirstState || Number(row.after) > GRACE
      ? undefined
      : await scene.arrange((stage) => recordIn(stage, resource, undefined))
  if (!early || early.timer) return direct()
  await scene.pauseUntil(preciseNow() + Number(row.after) * 0.7)
  return (
    (await unlessSkipped(() =>
      scene.arrange(async (stage) => willMove(stage, await moveTo(stage, early, state)), 4),
    )) ?? direct()
  )
}

/** A record that enters the state, and leaves it in time. */
async function escapeFrom(scene: Scene, { machine: { resource }, state, claim }: Timer): Promise<Entry | undefined> {
  const { contract } = scene
  const exit = rowsOf(contract, resource).find(
    (row) => row.from.includes(state) && row.to !== state && endpointsTaking(contract, resource, row).length > 0,
  )
  const entry =
    exit && (await scene.perform(await scene.arrange((stage) => prepareRow(stage, resource, exit, { state }))))
  if (entry) scene.ledger.put({ ...entry, suspect: claim })
  return entry
}
