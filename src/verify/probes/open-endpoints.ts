import type { Contract } from '../../model/contract.js'
import { type Endpoint, nameOf } from '../../model/endpoints.js'
import { isSuccess, jsonOf } from '../exchange/message.js'
import type { Working } from '../explore/attempts.js'
import { bodyExamples, build } from '../explore/build.js'
import { kindsOfEndpoint, kindsOfLevel, overlap } from '../explore/kinds.js'
import { locateWritten } from '../explore/locate.js'
import { observe } from '../explore/observe.js'
import { inOrder } from '../explore/order.js'
import { pathsFor } from '../explore/paths.js'
import { reach, rebuilt, repeat, sendAdmitted, startAt, supply } from '../explore/reach.js'
import { recordsIn } from '../explore/records-shown.js'
import { mended } from '../explore/refusals.js'
import type { Recipe } from '../explore/slots.js'
import type { ProbeContext } from '../run/probe-context.js'
import { foresee } from '../run/setup-context.js'
import { isAtRecord, levelsOf } from '../safety/addresses.js'
import { effectOf, isReading } from '../safety/effects.js'
import { isOpenEndpoint } from '../setup/endpoints.js'
import { Skip, unlessSkipped } from '../skip.js'
import { prepared } from './calls.js'
import { type Probe, probeOn } from './probe.js'

const MOST_EXAMPLES = 5
const MOST_MENDS = 4
const MOST_OTHER_PATHS = 4

const kindOf = (contract: Contract, endpoint: Endpoint): string => effectOf(contract, endpoint).kind

/** The probes that look for a request that each open endpoint accepts. They run one at a time, in this order. */
export function reachProbes(contract: Contract, wanted: readonly Endpoint[]): Probe[] {
  const ordered = inOrder(contract, wanted).filter(({ method }) => method !== 'DELETE')
  const open = ordered.filter((endpoint) => isOpenEndpoint(contract, endpoint))
  const producers = ordered.filter((endpoint) => kindOf(contract, endpoint) !== 'change')
  const methods = ['POST', 'PUT', 'PATCH']
  const changes = open
    .filter((endpoint) => kindOf(contract, endpoint) === 'change')
    .sort((a, b) => methods.indexOf(a.method) - methods.indexOf(b.method))
  const visits = (endpoints: readonly Endpoint[], visit: typeof visitOpen): Probe[] =>
    endpoints.map((endpoint) => probeOn('wrong_status', endpoint, (context) => visit(context, endpoint)))
  const changed = changes.flatMap((endpoint) =>
    levelsOf(contract, endpoint)
      .slice(-1)
      .flatMap((level) => kindsOfLevel(contract, level)),
  )
  const spared = open.filter(
    (endpoint) => kindOf(contract, endpoint) === 'create' && overlap(kindsOfEndpoint(contract, endpoint), changed),
  )
  const again = producers.filter((endpoint) => open.includes(endpoint))
  return [
    ...visits(producers, (context, endpoint) => (open.includes(endpoint) ? visitOpen : visitStated)(context, endpoint)),
    // What one endpoint showed may be what an earlier one lacked.
    ...visits(again, visitOpen),
    // A change may lock, rename or archive its record, so it gets one that nothing else depends on.
    ...visits(spared, repeat),
    ...visits(changes, visitOpen),
    ...visits([...again, ...changes], revisit),
  ]
}

/** The probe of one open endpoint by itself. */
export const visitProbe = (endpoint: Endpoint): Probe =>
  probeOn('wrong_status', endpoint, async (context) => {
    await visitOpen(context, endpoint)
    if (context.run.attempts.workingAt(endpoint) || context.run.transport.gate.bars(endpoint) !== undefined) return
    // Another DELETE may have taken the last record.
    await supply(context, endpoint)
    await visitOpen(context, endpoint)
  })

/** Makes or lists a record at a stated endpoint, for open endpoints to use. The oracle then no longer follows it. */
async function visitStated(context: ProbeContext, endpoint: Endpoint): Promise<void> {
  const outcome = await context.send(await prepared(context, endpoint))
  observe(context.run, endpoint, outcome.call, outcome)
  await locateWritten(context, outcome.call)
  for (const entry of context.made.splice(0)) context.lose(entry)
}

async function visitOpen(context: ProbeContext, endpoint: Endpoint): Promise<void> {
  const { run, contract } = context
  if (run.attempts.workingAt(endpoint)) return
  const working = await reach(context, endpoint).catch((error: unknown) => {
    // A later visit may get further, so the reason is reported only at the end.
    if (!(error instanceof Skip) || run.transport.timeLeft <= 0) throw error
    run.coverage.noteObstacle(nameOf(endpoint), error.message)
  })
  if (!working || endpoint.method === 'DELETE') return
  const examples = Math.max(
    bodyExamples(endpoint).length,
    ...(endpoint.declared?.parameters ?? []).map((one) => one.examples.length),
  )
  const indexes = Array.from({ length: Math.min(examples, MOST_EXAMPLES) }, (_, example) => example)
  // An action may well be refused the second time, so only what can be repeated gets more requests.
  if (kindOf(contract, endpoint) === 'change' && !isAtRecord(contract, endpoint)) return
  const seen = new Set([build(context, startAt(context, endpoint, working.path), working.recipe).signature])
  for (const recipe of [
    { ...working.recipe, extent: 'rich' as const },
    ...indexes.map((example) => ({ ...working.recipe, example })),
  ])
    await unlessSkipped(() => vary(context, endpoint, working, recipe, seen))
}

/** Sends a fuller request than the one that worked, and mends what the service refuses of it. */
async function vary(
  context: ProbeContext,
  endpoint: Endpoint,
  { path, isFresh }: Working,
  first: Recipe,
  seen: Set<string>,
): Promise<void> {
  let recipe: Recipe | undefined = first
  for (let mends = 0; recipe && mends <= MOST_MENDS; mends++) {
    const { call, slots, signature } = build(context, startAt(context, endpoint, path, isFresh), recipe)
    if (seen.has(signature) || (await foresee(context, call)).requiredRefusals.length > 0) return
    seen.add(signature)
    const reply = await sendAdmitted(context, call)
    recipe = isSuccess(reply) ? undefined : mended(recipe, slots, reply)
  }
}

/**
 * Visits an endpoint after all the writes. One that gave no success may now. A list is read again until it shows a
 * record, since an empty one says nothing of its schema.
 */
async function revisit(context: ProbeContext, endpoint: Endpoint): Promise<void> {
  const { run, contract } = context
  const working = run.attempts.workingAt(endpoint)
  if (!working) {
    run.attempts.forgetReplies()
    return visitOpen(context, endpoint)
  }
  if (!isReading(effectOf(contract, endpoint))) return
  const choices = pathsFor(run, endpoint).filter(({ isGuess }) => !isGuess)
  const some = [false, true].flatMap((side) =>
    choices.filter(({ isForeign }) => Boolean(isForeign) === side).slice(0, MOST_OTHER_PATHS / 2),
  )
  for (const { path } of some) {
    const reply = await sendAdmitted(context, rebuilt(context, endpoint, { ...working, path }))
    if (isSuccess(reply) && recordsIn(jsonOf(reply), [], undefined).length > 0) return
  }
}
