import type { Endpoint } from '../../model/endpoints.js'
import { pathsFor } from '../explore/paths.js'
import { rebuilt, supply } from '../explore/reach.js'
import { recipeFor } from '../explore/slots.js'
import type { Actor } from '../oracle/actor.js'
import type { Entry } from '../oracle/ledger.js'
import type { Call } from '../run/call.js'
import type { Outcome, ProbeContext } from '../run/probe-context.js'
import { foresee } from '../run/setup-context.js'
import { predictable } from '../setup/endpoints.js'
import { Inputs } from '../setup/inputs.js'
import { type CallRequirements, prepare, recordIn } from '../setup/prepare.js'
import { Skip, UNREACHED, unlessSkipped } from '../skip.js'

export const callOn = (
  context: ProbeContext,
  endpoint: Endpoint,
  caller: Actor | undefined,
  target?: Entry,
  isFull = false,
): Call => new Inputs(context, new Map(), isFull).call(endpoint, caller, target)

export const prepared = (
  context: ProbeContext,
  endpoint: Endpoint,
  requirements?: CallRequirements,
  plans?: number,
): Promise<Call> => context.arrange((setup) => prepare(setup, endpoint, requirements), plans)

export const isPredictable = ({ contract }: ProbeContext, endpoint: Endpoint): boolean =>
  predictable(contract).some((other) => other === endpoint)

/**
 * A call to spoil in one way or another: one that would be accepted if that can be set up, and else one that at least
 * fits its schemas.
 */
export async function callToSpoil(context: ProbeContext, endpoint: Endpoint): Promise<Call> {
  if (!isPredictable(context, endpoint)) return openCall(context, endpoint)
  const accepted = await unlessSkipped(() => prepared(context, endpoint))
  return (
    accepted ?? callOn(context, endpoint, await unlessSkipped(async () => context.run.callerPool.callerFor(endpoint)))
  )
}

/** A new call to an open endpoint: like the one that worked, or else the likeliest. */
export async function openCall(context: ProbeContext, endpoint: Endpoint): Promise<Call> {
  const { run } = context
  const bar = run.transport.gate.bars(endpoint)
  if (bar !== undefined) throw new Skip(bar)
  const working = run.attempts.workingAt(endpoint)
  if (working && !run.sightings.isOutdated(Object.values(working.path))) return rebuilt(context, endpoint, working)
  if (endpoint.method === 'DELETE' && pathsFor(run, endpoint).length === 0) await supply(context, endpoint)
  const [choice] = pathsFor(run, endpoint)
  if (!choice) throw new Skip(UNREACHED)
  return rebuilt(context, endpoint, { isFresh: false, ...choice, recipe: working?.recipe ?? recipeFor('named') })
}

/** Throws `Skip` if nothing has worked at an open endpoint, since a refusal would then say nothing of a spoilt call. */
export function requireWorking(context: ProbeContext, endpoint: Endpoint): void {
  // A DELETE that works uses its record up, so it is spoilt first and tried last.
  const isExempt = isPredictable(context, endpoint) || endpoint.method === 'DELETE'
  if (!isExempt && !context.run.attempts.workingAt(endpoint)) throw new Skip(UNREACHED)
}

/** Sends the call only if it must be refused. */
export async function sendIfRefused(context: ProbeContext, call: Call): Promise<Outcome | undefined> {
  return (await foresee(context, call)).requiredRefusals.length > 0 ? context.send(call) : undefined
}

export const targetOf = async (context: ProbeContext, call: Call): Promise<Entry | undefined> =>
  (await foresee(context, call)).target

/** Makes varied records of a resource: in each state that can be reached, with and without their optional fields. */
export async function population(
  context: ProbeContext,
  resource: string,
  least: number,
  caller?: Actor,
): Promise<Entry[]> {
  const states = context.contract.machines.get(resource)?.states ?? []
  const entries: Entry[] = []
  for (let index = 0; index < Math.max(least, states.length); index++) {
    const requirements = { caller, isFull: index !== 1, isApart: index === 2 }
    const entry = await unlessSkipped(() =>
      context.arrange((setup) => recordIn(setup, resource, states[index], requirements), 6),
    )
    if (entry) entries.push(entry)
  }
  return entries
}
