import type { Contract } from '../../model/contract.js'
import type { Endpoint } from '../../model/endpoints.js'
import type { Expression } from '../../model/expression.js'
import { ifStated } from '../../model/open.js'
import type { StatedTransition } from '../../model/openness.js'
import { actionOf, resourceOf } from '../exchange/schemas.js'
import type { Claim } from '../exchange/verdict.js'
import type { Forecast } from '../oracle/forecast.js'
import { rowsOf, showRow } from '../oracle/moves.js'
import type { Call } from '../run/call.js'
import type { Scene } from '../run/scene.js'
import { foresee, type Stage } from '../run/stage.js'
import { endpointsTaking, predictable } from '../setup/endpoints.js'
import { prepare, prepareRow, type Wish } from '../setup/prepare.js'
import { variantsOf } from '../setup/variants.js'
import { unlessSkipped } from '../skip.js'
import { claimOn, type Probe } from './probe.js'
import { expectNoChange, readBack } from './read-back.js'

/** A condition, at one endpoint that it bears on. */
interface Condition {
  readonly claim: Claim
  readonly expression: Expression
  readonly endpoint: Endpoint
  readonly row?: StatedTransition
}

function conditionsOf(contract: Contract): Condition[] {
  return predictable(contract).flatMap((endpoint) => {
    const { guard, selects } = endpoint
    const { name = '', mustHold = [] } = resourceOf(contract, endpoint) ?? {}
    const action = actionOf(endpoint) ?? ''
    const rows = rowsOf(contract, name).filter((row) => endpointsTaking(contract, name, row).includes(endpoint))
    const rules = ['read', 'list', 'delete'].includes(action)
      ? []
      : mustHold.flatMap((rule) => ifStated(rule)?.holds ?? [])
    return [
      ...(guard ? [{ claim: claimOn('endpoint_guard_ignored', endpoint), expression: guard.holds }] : []),
      ...(selects && action !== 'list' && endpoint.pathFields.size > 0
        ? [{ claim: claimOn('selects_ignored', endpoint), expression: selects }]
        : []),
      ...rows.flatMap((row) =>
        row.guard
          ? [
              {
                claim: { check: 'move_guard_ignored', subject: showRow(name, row, row.from[0]) } as const,
                expression: row.guard.holds,
                row,
              },
            ]
          : [],
      ),
      ...rules.map((expression) => ({
        claim: { check: 'must_hold_broken', subject: `${name}: ${expression.text}` } as const,
        expression,
      })),
    ].map((condition) => ({ ...condition, claim: { ...condition.claim, at: condition.expression.at }, endpoint }))
  })
}

/** Each `Only if`, `Selects` and `Must hold`, made false. */
export const guardProbes = (contract: Contract): Probe[] =>
  conditionsOf(contract).map((condition) => ({
    ...condition,
    run: (scene) =>
      sendFor(scene, condition, 24, async (_, forecast) => forecast.broken.includes(condition.expression)),
  }))

/** Each condition again, on each of its edges. */
export function edgeProbes(contract: Contract): Probe[] {
  const searched = new Set<Expression>()
  return conditionsOf(contract).map((condition) => {
    const plans = searched.has(condition.expression) ? 4 : 14
    searched.add(condition.expression)
    const run = async (scene: Scene): Promise<void> => {
      for (const variant of variantsOf(contract, condition.expression)) {
        const differs = async (stage: Stage, forecast: Forecast, call: Call): Promise<boolean> => {
          const slipped = await foresee(stage, call, variant)
          return (
            isClear(slipped) &&
            (slipped.isAccepted !== forecast.isAccepted || (slipped.isAccepted && slipped.row !== forecast.row))
          )
        }
        // Some slips change nothing at all, so one for which no request is found is not a skipped check.
        await unlessSkipped(() => sendFor(scene, condition, plans, differs))
      }
    }
    return { ...condition, run }
  })
}

/** The oracle is sure of the outcome, and a refusal has one cause. */
const isClear = ({ blind, isDoubtful, due }: Forecast): boolean => blind === undefined && !isDoubtful && due.length <= 1

async function sendFor(
  scene: Scene,
  { expression, endpoint, row }: Condition,
  plans: number,
  isTelling: (stage: Stage, forecast: Forecast, call: Call) => Promise<boolean>,
): Promise<void> {
  const { contract, run } = scene
  const admitted = run.cast.actors.filter((actor) => run.cast.admits(endpoint, actor))
  const call = await scene.arrange((stage) => {
    const caller =
      /\bcaller\b/.test(expression.text) && admitted.length > 0 && stage.daring > 0
        ? stage.random.pick(admitted)
        : undefined
    const wish: Wish = {
      caller,
      focus: expression,
      isApart: true,
      wanted: async (forecast, call) => isClear(forecast) && isTelling(stage, forecast, call),
    }
    if (!row) return prepare(stage, endpoint, wish)
    return prepareRow(
      stage,
      resourceOf(contract, endpoint)?.name ?? '',
      row,
      { ...wish, state: row.from.length > 0 ? stage.random.pick(row.from) : undefined },
      endpoint,
    )
  }, plans)
  const proves = row
    ? undefined
    : ({ check: 'valid_value_refused', subject: `the edge of ${expression.text}`, at: expression.at } as const)
  const { isAccepted, entry } = await scene.send({ ...call, proves })
  await (isAccepted ? readBack(scene, entry) : expectNoChange(scene, call))
}
