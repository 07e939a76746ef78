import type { Contract } from '../../model/contract.js'
import type { Endpoint } from '../../model/endpoints.js'
import type { Expression } from '../../model/expression.js'
import { ifStated } from '../../model/open.js'
import type { StatedTransition } from '../../model/openness.js'
import { fieldsSelectedBy } from '../../model/path-lookups.js'
import { isFixed } from '../../model/resources.js'
import { actionOf, resourceOf } from '../exchange/schemas.js'
import { type Claim, claimOn } from '../exchange/verdict.js'
import type { Evaluable } from '../oracle/evaluator.js'
import type { Forecast } from '../oracle/forecast.js'
import { rowsOf, showRow } from '../oracle/moves.js'
import type { Call } from '../run/call.js'
import type { ProbeContext } from '../run/probe-context.js'
import type { SetupContext } from '../run/setup-context.js'
import { endpointsTaking, predictable } from '../setup/endpoints.js'
import { familiesOf } from '../setup/families.js'
import { hintsFrom } from '../setup/hints.js'
import { mutantsOf } from '../setup/mutants.js'
import { byRepeating, type CallRequirements, prepare, prepareRow, recordIn, settersFor } from '../setup/prepare.js'
import { unlessSkipped } from '../skip.js'
import type { Probe } from './probe.js'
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
    // A write that takes no fields from its request can break only a rule about those that it sets.
    const set = [
      contract.machines.get(name)?.field,
      ...[...rows, endpoint].flatMap(({ sets }) => sets.map(({ field }) => field)),
    ]
    const isFree = action !== 'move' && endpoint.request.kind !== 'none'
    const changeable = [...(resourceOf(contract, endpoint)?.fields.values() ?? [])].filter((field) => !isFixed(field))
    const changed = [...set, ...(isFree ? changeable.map((field) => field.name) : [])]
    const mayBreak = (rule: Expression): boolean =>
      (isFree && action !== 'update') || changed.some((field) => hintsFrom([rule]).fields.has(field ?? ''))
    const rules = ['read', 'list', 'delete'].includes(action)
      ? []
      : mustHold.flatMap((rule) => ifStated(rule)?.holds ?? []).filter(mayBreak)
    return [
      ...(guard ? [{ claim: claimOn('endpoint_guard_ignored', endpoint), expression: guard.holds }] : []),
      ...(selects && action !== 'list' && fieldsSelectedBy(endpoint).length > 0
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

/** Probes that make each `Only if`, `Selects` and `Must hold` false. */
export const guardProbes = (contract: Contract): Probe[] =>
  conditionsOf(contract).map((condition) => ({
    ...condition,
    run: (context) =>
      sendFor(context, condition, 24, async ({ tested }) => tested.get(condition.expression)?.holds === false),
  }))

/** Probes that test each of those conditions on its edges, with requests that tell it from its mutants. */
export const edgeProbes = (contract: Contract): Probe[] =>
  conditionsOf(contract).map((condition) => ({ ...condition, run: (context) => sendOnEdges(context, condition) }))

async function sendOnEdges(context: ProbeContext, condition: Condition): Promise<void> {
  let left = mutantsOf(context.contract, condition.expression)
  let exposed: Evaluable[] = []
  const exposesSome = async ({ tested, evaluator }: Forecast): Promise<boolean> => {
    const test = tested.get(condition.expression)
    if (test?.holds === undefined) return false
    exposed = []
    for (const mutant of left)
      if ((await evaluator.holds(mutant, test.subject, test.records)).surely === !test.holds) exposed.push(mutant)
    return exposed.length > 0
  }
  // Some mutants are equivalent to the condition, so a search that finds nothing is not reported as skipped.
  await unlessSkipped(async () => {
    while (left.length > 0) {
      await sendFor(context, condition, /\brecords\b/.test(condition.expression.text) ? 18 : 12, exposesSome)
      left = left.filter((mutant) => !exposed.includes(mutant))
    }
  })
}

/** Whether the oracle is sure of the outcome, and a refusal would have only one cause. */
const isClear = ({ unpredictableBecause, isDoubtful, requiredRefusals }: Forecast): boolean =>
  unpredictableBecause === undefined && !isDoubtful && requiredRefusals.length <= 1

async function sendFor(
  context: ProbeContext,
  { claim, expression, endpoint, row }: Condition,
  plans: number,
  isTelling: (forecast: Forecast) => Promise<boolean>,
): Promise<void> {
  const { contract, run } = context
  const admitted = run.callerPool.actors.filter((actor) => run.callerPool.admits(endpoint, actor))
  // A guard on a stored record alone gives the same answer to every input, so it is the record that must vary.
  const isOfStored =
    claim.check !== 'must_hold_broken' && actionOf(endpoint) !== 'create' && !/\b(input|params)\b/.test(expression.text)
  const tries = isOfStored ? 2 : undefined
  const resource = resourceOf(contract, endpoint)?.name ?? ''
  const counted = [...(familiesOf(contract).get(resource) ?? [])].filter(
    (name) => settersFor(contract, expression, name).length > 0,
  )
  const plan = async (setup: SetupContext): Promise<Call> => {
    const { random, attemptNumber } = setup
    const isOfCaller = /\bcaller\b/.test(expression.text) && admitted.length > 0 && attemptNumber > 0
    const requirements: CallRequirements = {
      caller: isOfCaller ? random.pick(admitted) : undefined,
      focus: expression,
      tries,
      isApart: true,
      wanted: async (forecast) => isClear(forecast) && isTelling(forecast),
    }
    const state = row && row.from.length > 0 ? random.pick(row.from) : undefined
    const find = (more: CallRequirements): Promise<Call> =>
      row
        ? prepareRow(setup, resource, row, { ...requirements, ...more }, endpoint)
        : prepare(setup, endpoint, { ...requirements, ...more })
    if (counted.length === 0 || attemptNumber % 3 !== 1) return find({ state })
    // The condition reads what moves set, of this record or of one that it refers to.
    const name = random.pick(counted)
    const isOwn = name === resource && actionOf(endpoint) !== 'create'
    const setter = random.pick(settersFor(contract, expression, name))
    const start = await recordIn(setup, name, (isOwn ? state : undefined) ?? random.pick(setter.from), {
      caller: requirements.caller,
    })
    return byRepeating(setup, start, expression, (target) =>
      find({ within: [], ...(isOwn ? { target } : { state, isApart: false }) }),
    )
  }
  const call = await context.arrange(plan, isOfStored ? 2 * plans : plans)
  const proves = row
    ? undefined
    : ({ check: 'valid_value_refused', subject: `the edge of ${expression.text}`, at: expression.at } as const)
  const { isAccepted, entry } = await context.send({ ...call, proves })
  await (isAccepted ? readBack(context, entry) : expectNoChange(context, call))
}
