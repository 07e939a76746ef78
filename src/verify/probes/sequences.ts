import type { Arbitrary } from 'fast-check'
import { Random } from '../../base/random.js'
import type { Contract } from '../../model/contract.js'
import type { Endpoint } from '../../model/endpoints.js'
import { isRead } from '../exchange/message.js'
import { actionOf, resourceOf } from '../exchange/schemas.js'
import { type Verdict, verdictOn } from '../exchange/verdict.js'
import type { Forecast } from '../oracle/forecast.js'
import type { Entry } from '../oracle/ledger.js'
import type { Call } from '../run/call.js'
import type { ProbeContext } from '../run/probe-context.js'
import type { Step } from '../run/step.js'
import { predictable } from '../setup/endpoints.js'
import { familiesOf } from '../setup/families.js'
import { prepare } from '../setup/prepare.js'
import { Skip, unlessSkipped } from '../skip.js'
import { departuresIn, type Probe } from './probe.js'
import { readBack } from './read-back.js'
import { tidy } from './tidy.js'
import { otherVersions } from './versions.js'

const SEQUENCES = 8
const LONGEST = 16
const SHRINKING_TIME = 8000

/** One request of a sequence. It names no record, so it still makes sense when those before it are taken away. */
interface Command {
  readonly endpoint: number
  readonly seed: number
}

/**
 * Probes that send random sequences of requests to each family of resources. A sequence that fails is shrunk to the
 * shortest that still does.
 */
export function sequenceProbes(contract: Contract): Probe[] {
  return [...new Set(familiesOf(contract).values())].flatMap((family) => {
    const endpoints = predictable(contract).filter((endpoint) => family.has(resourceOf(contract, endpoint)?.name ?? ''))
    const names = [...new Set(endpoints.map((endpoint) => resourceOf(contract, endpoint)?.name))]
    if (!endpoints.some((endpoint) => actionOf(endpoint) === 'create')) return []
    const claim = { check: 'sequence_fails', subject: names.join(', ') } as const
    // Writes weigh double, since it is after them that things go wrong.
    const weighted = [...endpoints, ...endpoints.filter((endpoint) => !isRead(endpoint))]
    return [{ claim, resources: [...family], run: (context) => explore(context, weighted, claim) }]
  })
}

async function explore(context: ProbeContext, endpoints: readonly Endpoint[], claim: Probe['claim']): Promise<void> {
  const fc = await import('fast-check')
  const command: Arbitrary<Command> = fc.record({
    endpoint: fc.noShrink(fc.noBias(fc.nat(endpoints.length - 1))),
    seed: fc.noShrink(fc.noBias(fc.nat())),
  })
  let shortest: { verdict: Verdict; steps: Step[] } | undefined
  let [stop, giveUp, made] = [undefined as unknown, Number.POSITIVE_INFINITY, 0]
  const holds = async (commands: readonly Command[]): Promise<boolean> => {
    if (stop || Date.now() > giveUp) return true
    try {
      context.run.transport.requireTime()
      context.steps.length = 0
      const [verdict] = await departuresIn(context, () => play(context, endpoints, commands))
      made += context.made.length
      if (verdict)
        [shortest, giveUp] = [{ verdict, steps: [...context.steps] }, Math.min(giveUp, Date.now() + SHRINKING_TIME)]
      await tidy(context)
      return !verdict
    } catch (error) {
      stop = error
      return true
    }
  }
  const numRuns = Math.min(SEQUENCES, Math.ceil(endpoints.length / 2))
  await fc.check(fc.asyncProperty(fc.noBias(fc.array(command, { maxLength: LONGEST, size: 'max' })), holds), {
    seed: context.random.integer(0, 2 ** 31 - 1),
    numRuns,
  })
  if (shortest) {
    context.steps.splice(0, context.steps.length, ...shortest.steps)
    context.note(shortest.verdict, shortest.steps.at(-1)?.endpoint)
  } else if (stop) throw stop
  else if (made === 0) throw new Skip('no record could be made')
  else context.note(verdictOn(claim))
}

async function play(
  context: ProbeContext,
  endpoints: readonly Endpoint[],
  commands: readonly Command[],
): Promise<void> {
  const hasFailed = (): boolean => context.heldBack?.some((verdict) => !context.isReported(verdict)) ?? false
  for (const { endpoint, seed } of commands) {
    await unlessSkipped(() => step(context, endpoints[endpoint] as Endpoint, Random.seeded(seed)))
    if (hasFailed()) return
  }
  for (const entry of context.made) if (!hasFailed()) await readBack(context, entry)
}

async function step(context: ProbeContext, endpoint: Endpoint, random: Random): Promise<void> {
  const { contract, run, ledger, made, now } = context
  const resource = resourceOf(contract, endpoint)
  const records = actionOf(endpoint) === 'create' ? [] : made.filter((entry) => entry.resource === resource)
  const target = records.length > 0 ? ledger.current(random.pick(records.slice(-2))) : undefined
  const admitted = run.callerPool.actors.filter((actor) => run.callerPool.admits(endpoint, actor))
  const caller = admitted.length > 0 && random.fraction() < 0.2 ? random.pick(admitted) : undefined
  const versions = otherVersions(context, endpoint)
  const version = versions.length > 0 && random.fraction() < 0.25 ? random.pick(versions) : undefined
  const change = (call: Call): Call => (version === undefined ? call : { ...call, version, namesVersion: true })
  let looked = 0
  // An acceptance leads further, so a refusal is taken only when a few tries have found none.
  const wanted = ({ unpredictableBecause, isDoubtful, requiredRefusals }: Forecast): boolean =>
    unpredictableBecause === undefined && !isDoubtful && requiredRefusals.length <= (looked++ < 8 ? 0 : 1)
  const setup = {
    run,
    contract,
    ledger,
    made,
    now,
    random,
    attemptNumber: 1,
    perform: (call: Call) => context.perform(call),
    lookFor: (entry: Entry, call: Call) => context.lookFor(entry, call),
  }
  await context.send(await prepare(setup, endpoint, { target, caller, change, wanted, tries: 12 }))
}
