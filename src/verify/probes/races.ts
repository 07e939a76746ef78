import { isObject } from '../../base/json.js'
import type { Contract } from '../../model/contract.js'
import type { Endpoint } from '../../model/endpoints.js'
import { isRead, isSuccess } from '../exchange/message.js'
import { actionOf, resourceOf } from '../exchange/schemas.js'
import { claimOn, type Refusal, type Verdict, verdictOn } from '../exchange/verdict.js'
import { settle } from '../oracle/judge.js'
import type { Entry, Ledger } from '../oracle/ledger.js'
import { objectOf } from '../oracle/values.js'
import { type Call, withInput } from '../run/call.js'
import type { ProbeContext } from '../run/probe-context.js'
import { foresee } from '../run/setup-context.js'
import type { Sent } from '../run/transport.js'
import { predictable } from '../setup/endpoints.js'
import { freshValue } from '../setup/samples.js'
import { prepared } from './calls.js'
import { departuresIn, type Probe, probeOn } from './probe.js'
import { readBack } from './read-back.js'

const RUNNERS = 4

interface Runner {
  readonly call: Call
  readonly sent: Sent
}

/** Probes that send the same write several times at once or, for `update`, writes to different fields. */
export const raceProbes = (contract: Contract): Probe[] =>
  predictable(contract)
    .filter((endpoint) => !isRead(endpoint))
    .map((endpoint) => probeOn('race_lost', endpoint, (context) => raceOn(context, endpoint)))

async function raceOn(context: ProbeContext, endpoint: Endpoint): Promise<void> {
  const action = actionOf(endpoint)
  const call = await prepared(context, endpoint, { isApart: true })
  if (action === 'update' && isObject(call.input)) {
    const singles = Object.entries(call.input).map((member) => ({ ...call, input: objectOf([member]) }))
    const calls: Call[] = []
    for (const single of singles)
      if (calls.length < RUNNERS && (await foresee(context, single)).isAccepted) calls.push(single)
    if (calls.length > 1) return race(context, calls)
  }
  await race(context, Array(RUNNERS).fill(call))
  const resource = resourceOf(context.contract, endpoint)
  const unique = [...(resource?.fields.values() ?? [])].filter(
    ({ name, rules }) => (rules.has('id') || rules.has('unique')) && isObject(call.input) && name in call.input,
  )
  if (action !== 'create' || unique.length === 0) return
  // Give each create its own unique values, so that they reach the rules across records, and the sequences.
  const second = await prepared(context, endpoint, { isApart: true })
  await race(
    context,
    Array.from({ length: RUNNERS }, () =>
      withInput(second, objectOf(unique.map(({ name, schema }) => [name, freshValue(schema, name)]))),
    ),
  )
}

/** Sends calls at once, and looks for an order in which the replies are right. After the first success, `flaw` is in each. */
export async function race(context: ProbeContext, calls: readonly Call[], flaw?: Refusal): Promise<void> {
  const [{ endpoint }] = calls as [Call]
  for (const call of calls) await context.requireOwnTarget(call)
  const runners = await sendAtOnce(context, calls)
  const order = await orderFor(context, runners, context.ledger, flaw, false)
  const successesFirst = runners.toSorted((a, b) => Number(isSuccess(b.sent.reply)) - Number(isSuccess(a.sent.reply)))
  let entry: Entry | undefined
  const [first] = await departuresIn(context, async () => {
    for (const [index, runner] of (order ?? successesFirst).entries()) {
      const call = order || index === 0 ? runner.call : withFlaw(runner.call, flaw)
      const assessment = await context.rule(call, runner.sent, context.ledger)
      entry =
        (
          await context.conclude(
            call,
            runner.sent,
            { ...assessment, verdicts: assessment.verdicts.filter(isAboutOrder) },
            true,
          )
        ).entry ?? entry
    }
  })
  const claim = claimOn('race_lost', endpoint)
  const statuses = runners.map(({ sent }) => sent.reply.status).join(', ')
  const departure = first?.departure && {
    expected: `what one at a time would give: ${first.departure.expected}`,
    actual: `${statuses}: ${first.departure.actual}`,
  }
  context.note(verdictOn(claim, departure), endpoint)
  if (entry) context.ledger.put({ ...context.ledger.current(entry), suspect: claim })
  await readBack(context, entry)
}

export async function sendAtOnce(context: ProbeContext, calls: readonly Call[]): Promise<Runner[]> {
  const results = await Promise.allSettled(calls.map(async (call) => ({ call, sent: await context.transmit(call) })))
  const failure = results.find((result) => result.status === 'rejected')
  const runners = results.flatMap((result) => (result.status === 'fulfilled' ? [result.value] : []))
  if (!failure) return runners
  // Those that did get through have changed records, in an order that cannot be known.
  for (const { call, sent } of runners) {
    const { entries } = await context.rule(call, sent, context.ledger)
    for (const entry of entries) context.lose(entry)
  }
  throw failure.reason
}

/**
 * Whether a verdict bears on the order of writes. One on a derived field does not, since that may be worked out after
 * the write's own transaction.
 */
const isAboutOrder = ({ check }: Verdict): boolean => check !== 'wrong_derived_value'

const withFlaw = (call: Call, flaw: Refusal | undefined): Call => (flaw ? { ...call, flaws: [flaw] } : call)

async function orderFor(
  context: ProbeContext,
  waiting: readonly Runner[],
  ledger: Ledger,
  flaw: Refusal | undefined,
  isWon: boolean,
): Promise<Runner[] | undefined> {
  if (waiting.length === 0) return []
  for (const runner of waiting) {
    const call = isWon ? withFlaw(runner.call, flaw) : runner.call
    const copy = ledger.fork()
    const assessment = await context.rule(call, runner.sent, copy)
    if (
      !assessment.isExpected ||
      assessment.verdicts.some((verdict) => verdict.departure && isAboutOrder(verdict) && !context.isReported(verdict))
    )
      continue
    settle(copy, assessment)
    const rest = await orderFor(
      context,
      waiting.filter((other) => other !== runner),
      copy,
      flaw,
      isWon || isSuccess(runner.sent.reply),
    )
    if (rest) return [{ ...runner, call }, ...rest]
  }
  return undefined
}
