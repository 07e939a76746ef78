import { preciseNow } from '../base/clock.js'
import { Failure } from '../base/failure.js'
import { Random } from '../base/random.js'
import { secretsOf } from '../model/authentication.js'
import type { Contract } from '../model/contract.js'
import { nameOf } from '../model/endpoints.js'
import { enrol } from './accounts/enrol.js'
import { reportOn } from './conclusion.js'
import { resourceOf } from './exchange/schemas.js'
import { Attempts } from './explore/attempts.js'
import { removeMade } from './explore/clean-up.js'
import { MadeRecords } from './explore/made-records.js'
import { Sightings } from './explore/sightings.js'
import { Client, isLoopback, parseAddress } from './http/client.js'
import { Receiver } from './http/receiver.js'
import type { VerifyOptions } from './options.js'
import { Ledger } from './oracle/ledger.js'
import { type Plan, type Planned, planFor } from './plan.js'
import { Listening } from './probes/events.js'
import { subscriptionResources } from './probes/subscriptions.js'
import { tidy } from './probes/tidy.js'
import { noteUnseenLimits } from './probes/unseen-limits.js'
import type { Report } from './report.js'
import { CallerPool } from './run/caller-pool.js'
import { Coverage } from './run/coverage.js'
import { ProbeContext } from './run/probe-context.js'
import { type LockRequest, ResourceLocks } from './run/resource-locks.js'
import type { Run } from './run/run.js'
import { Tally } from './run/tally.js'
import { Tokens } from './run/tokens.js'
import { Transport } from './run/transport.js'
import { Selection } from './selection.js'
import { isOpenEndpoint } from './setup/endpoints.js'
import { familiesOf } from './setup/families.js'
import { unlessSkipped } from './skip.js'

/** The share of `maxTime` that is reserved for events still on their way, for cleanup and for the rate probes. */
const CLOSING_SHARE = 0.2
const LONGEST_CLOSING = 15_000
/** How long past `maxTime` records may still be removed. Leaving them would be worse than ending late. */
const TIME_TO_CLEAN_UP = 20_000

/** Tests the service at `options.baseUrl` against all that the contract states. Throws a `Failure` if it cannot be reached. */
export async function verify(contract: Contract, options: VerifyOptions): Promise<Report> {
  const started = preciseNow()
  const selection = new Selection(options.proposals ?? contract, options)
  let run = await start(contract, options, selection)
  const listening = new Listening(contract)
  try {
    const plan = planFor(contract, options.proposals, listening, (probe) => selection.runs(probe))
    if (run.callerPool.actors.length === 0 && contract.authentication.accounts?.sessions)
      run = await withOwnCallers(run, started)
    await carryOut(run, plan, started)
    await removeAccounts(run)
    return reportOn(run, selection, Math.round(preciseNow() - started))
  } finally {
    listening.close()
    await Promise.all([run.transport.client.close(), run.receiver?.close()])
  }
}

async function start(stated: Contract, options: VerifyOptions, selection: Selection): Promise<Run> {
  const base = parseAddress(options.baseUrl, 'base URL')
  const address = options.receiverUrl === undefined ? undefined : parseAddress(options.receiverUrl, 'receiver URL')
  const callerPool = new CallerPool(stated, options)
  const transport = new Transport(new Client(base), stated, callerPool.commonHeaders, options)
  const given = [
    ...callerPool.actors.flatMap(secretsOf),
    ...callerPool.actors.flatMap(({ headers = {} }) => Object.values(headers)),
  ]
  // A service may echo a header's token without the word before it.
  for (const secret of given.flatMap((value) => [value, value.replace(/^\S+ +/, '')])) transport.secrets.add(secret)
  const needsReceiver = subscriptionResources(stated).length > 0 && (address !== undefined || isLoopback(base))
  const receiver = needsReceiver ? await Receiver.start(address) : undefined
  return {
    stated,
    options,
    seed: options.seed ?? Random.secure().integer(1, 999_999),
    callerPool,
    transport,
    tokens: new Tokens(transport, stated.basePath),
    receiver,
    ledger: new Ledger(),
    raised: [],
    tally: new Tally(options, transport.secrets, (result) => selection.shows(result)),
    locks: new ResourceLocks(),
    coverage: new Coverage(),
    made: new MadeRecords(),
    sightings: new Sightings(),
    attempts: new Attempts(),
    farewells: [],
  }
}

/** The run with callers that it has signed up itself. */
async function withOwnCallers(run: Run, started: number): Promise<Run> {
  const { stated, options, transport } = run
  transport.beginPhase(started + (options.maxTime ?? Number.POSITIVE_INFINITY), options.signal)
  const callers = await enrol(new ProbeContext(run, stated, 'enrol', 'all'))
  return { ...run, callerPool: new CallerPool(stated, { ...options, callers }) }
}

async function removeAccounts({ transport, farewells }: Run): Promise<void> {
  transport.beginPhase(preciseNow() + TIME_TO_CLEAN_UP)
  for (const farewell of farewells.toReversed()) await unlessSkipped(farewell)
}

/** Runs the phases of the plan and removes what they made. */
async function carryOut(run: Run, { survey, opening, main, audit, open, last }: Plan, started: number): Promise<void> {
  const { stated, options, transport } = run
  const { maxTime = Number.POSITIVE_INFINITY, signal, onEvent } = options
  const total = [survey, opening, main, audit, open, last].flat().length
  let done = 0
  const runUntil = async (deadline: number, ...phases: (readonly Planned[])[]): Promise<void> => {
    transport.beginPhase(deadline, signal)
    for (const probes of phases) {
      const running = probes.map(async (probe) => {
        await runProbe(run, probe).catch((error: unknown) => {
          transport.deadline = 0
          throw error
        })
        onEvent?.({
          kind: 'progress',
          done: ++done,
          total,
          requests: transport.client.requests,
          doing: probe.claim.subject,
        })
      })
      const failure = (await Promise.allSettled(running)).find((result) => result.status === 'rejected')
      if (failure) throw failure.reason
    }
  }
  const end = started + maxTime
  const closing = Math.min(
    maxTime * Math.min(open.length / Math.max(1, total) + CLOSING_SHARE, 0.6),
    LONGEST_CLOSING + 200 * open.length,
  )
  try {
    await runUntil(end - closing, survey, opening, main)
    await runUntil(end, audit, open)
    await cleanUp(run, end)
    await runUntil(end, last)
  } catch (error) {
    // A fault of verify's own is no reason to leave records behind.
    if (!(error instanceof Failure)) await cleanUp(run, end)
    throw error
  }
  if (last.some(({ endpoint }) => endpoint && isOpenEndpoint(stated, endpoint))) await cleanUp(run, end)
  noteUnseenLimits(run)
}

/** Removes what was made, even after an interruption. */
async function cleanUp(run: Run, end: number): Promise<void> {
  const { stated, options, transport, ledger } = run
  transport.beginPhase(Math.max(end, preciseNow()) + TIME_TO_CLEAN_UP)
  await removeMade(new ProbeContext(run, stated, 'clean up', 'all'))
  await tidy(new ProbeContext(run, options.proposals ?? stated, 'tidy', 'all'), ledger.all())
}

function needOf({ endpoint, resources = [], contract }: Planned): LockRequest {
  if (resources === 'all') return 'all'
  const names = [
    ...resources,
    ...(endpoint ? [resourceOf(contract, endpoint)?.name ?? 'the endpoints whose behaviour is open'] : []),
  ]
  return new Set(names.flatMap((name) => [...(familiesOf(contract).get(name) ?? [name])]))
}

async function runProbe(run: Run, probe: Planned): Promise<void> {
  const { claim, endpoint, contract } = probe
  const context = new ProbeContext(
    run,
    contract,
    `${claim.check} ${claim.subject} ${endpoint && nameOf(endpoint)}`,
    needOf(probe),
  )
  await context.takeTurn()
  try {
    await context.attempt(
      claim,
      async () => {
        run.transport.requireTime()
        await probe.run(context)
      },
      endpoint,
    )
    await tidy(context)
  } finally {
    context.endTurn()
  }
}
