import { preciseNow } from '../../base/clock.js'
import { showDuration } from '../../base/quantity.js'
import { Random } from '../../base/random.js'
import type { Contract } from '../../model/contract.js'
import { type Endpoint, nameOf } from '../../model/endpoints.js'
import { isStatedEndpoint } from '../../model/openness.js'
import { fieldsSelectedBy } from '../../model/path-lookups.js'
import { judgeReply } from '../exchange/judge-reply.js'
import { headerOf, isAbsent, isRead, isSuccess } from '../exchange/message.js'
import { readRequest } from '../exchange/read-request.js'
import { actionOf, resourceOf } from '../exchange/schemas.js'
import { type Claim, claimOn, showReply, type Verdict, verdictIf, verdictOn } from '../exchange/verdict.js'
import { locateWritten } from '../explore/locate.js'
import { observe } from '../explore/observe.js'
import { type Assessment, settle } from '../oracle/judge.js'
import { judgeAllowingMoves } from '../oracle/judge-allowing-moves.js'
import type { Entry, Ledger } from '../oracle/ledger.js'
import { raise } from '../oracle/raise.js'
import { loseAroundTimers } from '../oracle/timed-effects.js'
import { claimAddress } from '../safety/claim.js'
import { asWritten, isOpenEndpoint } from '../setup/endpoints.js'
import { Skip } from '../skip.js'
import { type Call, requestFor } from './call.js'
import { hasEvidence, requireRightGuess } from './evidence.js'
import { habitOf } from './habits.js'
import { reproduce } from './reproduce.js'
import type { LockRequest } from './resource-locks.js'
import type { Run } from './run.js'
import { foresee, read, rehearsal, type SetupContext, situationOf } from './setup-context.js'
import { type Step, stepFor } from './step.js'
import { type Outgoing, type Sent, UnansweredRequest } from './transport.js'

const PLANS = 24
const LONGEST_PAUSE = 15_000

/** A request and its reply, with the oracle's assessment of them. */
export interface Outcome extends Sent {
  readonly call: Call
  readonly assessment: Assessment
  /** Whether the service accepted the request, and was right to. */
  readonly isAccepted: boolean
  /** The record that it read or wrote, as it now is. */
  readonly entry: Entry | undefined
}

/** The context of one running probe. It sends the requests that the probe chooses, has them judged, and records it. */
export class ProbeContext implements SetupContext {
  readonly ledger: Ledger
  readonly random: Random
  readonly now = Date.now()
  readonly attemptNumber = 0
  readonly made: Entry[] = []
  readonly steps: Step[] = []
  /** While this is set, verdicts with a departure go here in place of the tally. */
  heldBack: Verdict[] | undefined
  #endTurn: (() => void) | undefined

  constructor(
    readonly run: Run,
    readonly contract: Contract,
    name: string,
    private need: LockRequest,
  ) {
    this.ledger = run.ledger
    this.random = Random.seeded(`${run.seed} ${name}`)
  }

  async takeTurn(isResuming = false): Promise<void> {
    this.#endTurn = await this.run.locks.take(this.need, isResuming)
  }

  /** From its next turn on, the probe locks only these resources. What it made of others is removed at the end of the run. */
  narrowTo(resources: ReadonlySet<string>): void {
    this.need = resources
    this.made.splice(0, this.made.length, ...this.made.filter(({ resource }) => resources.has(resource.name)))
  }

  endTurn(): void {
    this.#endTurn?.()
    this.#endTurn = undefined
  }

  /** Throws `Skip` if the run has no time for a wait of `duration`. Without `--max-time`, the limit is 15 seconds. */
  requirePause(duration: number): void {
    if (this.run.options.maxTime === undefined && duration > LONGEST_PAUSE)
      throw new Skip(`it needs a wait of ${showWait(duration)}: allow that with --max-time`)
    this.run.transport.requireTime(duration)
  }

  /** Releases this probe's locks and waits until `time`, or until `isOver` returns true. */
  pauseUntil(time: number, isOver: () => boolean = () => false): Promise<void> {
    return this.withoutTurn(async () => {
      while (preciseNow() < time && !isOver()) await this.run.transport.wait(Math.min(25, time - preciseNow()))
    })
  }

  /** Runs `work` with this probe's locks released. It must neither disturb another check nor be disturbed by one. */
  async withoutTurn<T>(work: () => Promise<T>): Promise<T> {
    this.endTurn()
    try {
      return await work()
    } finally {
      await this.takeTurn(true)
    }
  }

  /** Runs one piece of a check. If it cannot be set up, that is reported under `claim`, and the rest goes on. */
  async attempt(claim: Claim, work: () => Promise<unknown>, endpoint?: Endpoint): Promise<void> {
    try {
      await work()
    } catch (error) {
      if (!(error instanceof Skip)) throw error
      this.run.tally.skip(claim, error.message, endpoint && nameOf(endpoint))
    }
  }

  /** Rehearses `plan` with other choices until it works, and then carries it out with the same choices. */
  async arrange<T>(plan: (setup: SetupContext) => Promise<T>, plans = PLANS): Promise<T> {
    const seed = this.random.text(12)
    const { run, contract, ledger, made } = this
    let first: Skip | undefined
    for (let attemptNumber = 0; attemptNumber < plans; attemptNumber++) {
      run.transport.requireTime()
      const setup = (): Omit<SetupContext, 'perform' | 'lookFor'> => ({
        run,
        contract,
        ledger,
        made,
        now: this.now,
        attemptNumber,
        random: Random.seeded(`${seed} ${attemptNumber}`),
      })
      try {
        await plan(rehearsal(setup()))
      } catch (error) {
        if (!(error instanceof Skip)) throw error
        first ??= error
        // Yield to the event loop, or replies and deliveries that arrive meanwhile would get the wrong times.
        await new Promise(setImmediate)
        continue
      }
      return plan({
        ...setup(),
        perform: (call) => this.perform(call),
        lookFor: (entry, call) => this.lookFor(entry, call),
      })
    }
    throw first
  }

  async perform(call: Call): Promise<Entry> {
    const { entry, isAccepted, reply } = await this.send(call)
    if (isAccepted && entry?.unseen.has(entry.resource.id.name))
      throw new Skip(`${nameOf(call.endpoint)} does not give the id of the record that it made`)
    if (isAccepted && entry) return entry
    throw new Skip(`${nameOf(call.endpoint)} answered ${showReply(reply)}${hintFor(call, this.contract)}`)
  }

  lookFor(_: Entry, call: Call): Promise<unknown> {
    return this.send(call)
  }

  async send(call: Call): Promise<Outcome> {
    await this.requireOwnTarget(call)
    const sent = await this.transmit(call)
    const outcome = await this.conclude(call, sent, await this.rule(call, sent, this.ledger))
    if (this.#isOpen(call.endpoint) && isSuccess(sent.reply)) await locateWritten(this, call)
    const { entry, assessment } = outcome
    if (entry && !assessment.forecast.target && this.#isProposal(call.endpoint)) requireRightGuess(this, entry)
    return outcome
  }

  /**
   * Throws `Skip` if the oracle cannot predict a write. verify writes only to records that it made, and whose state it
   * knows.
   */
  async requireOwnTarget(call: Call): Promise<void> {
    const { endpoint } = call
    if (isRead(endpoint) || !isStatedEndpoint(this.contract, endpoint) || actionOf(endpoint) === 'custom') return
    await this.expire(preciseNow())
    const { unpredictableBecause, requiredRefusals } = await foresee(this, call)
    if (
      unpredictableBecause !== undefined &&
      !requiredRefusals.some(({ error }) => error === 'unauthenticated') &&
      (requiredRefusals.length === 0 || fieldsSelectedBy(endpoint).length === 0)
    )
      throw new Skip(unpredictableBecause)
    await claimAddress(this, call)
  }

  async outgoing(call: Call): Promise<Outgoing> {
    const { caller, endpoint, requirement = [], forged, via } = call
    const credentials =
      forged ??
      (caller
        ? await Promise.all(requirement.map(({ scheme, scopes }) => this.run.tokens.credential(scheme, scopes, caller)))
        : [])
    const request = requestFor(this.contract, call)
    return { request: via === undefined ? request : { ...request, target: via }, credentials, caller, endpoint }
  }

  /** Sends a call without judging it. */
  async transmit(call: Call, more?: Pick<Outgoing, 'isUnpaced'>): Promise<Sent> {
    const { run } = this
    try {
      const outgoing = { ...(await this.outgoing(call)), ...more }
      if (run.transport.gate.refusalOf(outgoing) !== undefined) await claimAddress(this, call)
      const sent = await run.transport.send(outgoing)
      if (sent.request.method === call.endpoint.method) run.coverage.note(call, sent.reply)
      if (this.#isOpen(call.endpoint)) observe(run, asWritten(run.stated, call.endpoint), call, sent)
      return sent
    } catch (error) {
      if (error instanceof UnansweredRequest) await this.#noteSilence(call, error)
      throw error
    }
  }

  async #noteSilence(call: Call, { message, outgoing }: UnansweredRequest): Promise<void> {
    const { endpoint } = call
    const { target, others, requiredRefusals } = await foresee(this, call)
    if (target && !isRead(endpoint)) this.lose(target)
    for (const other of others) this.lose(other)
    // A server may hang up on a body that is too large, before its refusal has been read.
    if (requiredRefusals.some(({ error }) => error === 'too large')) return
    this.steps.push(outgoing)
    this.note(
      verdictOn(claimOn('server_error', endpoint), { expected: 'a reply', actual: `none: ${message}` }),
      endpoint,
    )
  }

  /** Gives up the records that a timer, or an effect of one, may have written by `time`. */
  async expire(time: number, ledger: Ledger = this.ledger): Promise<void> {
    await loseAroundTimers(situationOf({ ...this, ledger }, { caller: undefined }, { sent: time, received: time }))
    ledger.expire(time)
  }

  async rule(call: Call, { reply, span }: Sent, ledger: Ledger): Promise<Assessment> {
    await this.expire(span.received, ledger)
    const situation = situationOf({ ...this, ledger }, call, span, headerOf(reply, 'date'))
    return judgeAllowingMoves(situation, await read(this, call), reply, call)
  }

  /** Makes an assessment final: updates the ledger, adds the expected events, and records the verdicts. */
  async conclude(call: Call, sent: Sent, assessment: Assessment, isRaced = false): Promise<Outcome> {
    const { run, contract, ledger } = this
    const { forecast, entries, isExpected } = assessment
    const isAccepted = isSuccess(sent.reply) && isExpected
    const entry = entries.find(({ key }) => key === (forecast.result ?? forecast.target)?.key)
    const steps = this.steps.push(stepFor(contract, sent, assessment))
    const raised =
      isAccepted && forecast.unpredictableBecause === undefined && entry
        ? await raise(forecast, call.endpoint, entry, run.callerPool.actors)
        : []
    settle(ledger, assessment)
    if (isAccepted) ledger.noteAdmitted(call.caller, call.endpoint)
    const resource = resourceOf(contract, call.endpoint)
    if (resource && isAccepted && (entry || assessment.page?.items.length)) run.coverage.noteShown(resource.name)
    if (entry && !forecast.target) this.made.push(entry)
    run.raised.push(
      ...raised.map((event) => ({
        ...event,
        isRaced,
        reproduce: () => reproduce(run.transport, this.steps.slice(0, steps)),
      })),
    )
    const stated = await this.#judgeAsStated(call, sent, assessment)
    // A 404 may only mean that the record is missing, so it shows nothing of a credential or an input.
    const isTelling = ({ check, departure }: Verdict): boolean =>
      departure !== undefined ||
      !isAbsent(sent.reply) ||
      !this.#isOpen(call.endpoint) ||
      !check.match(/_(accepted|ignored)$/)
    const isCovered = ({ check }: Verdict): boolean => stated?.some((verdict) => verdict.check === check) ?? false
    for (const verdict of stated?.filter(isTelling) ?? []) this.#record(verdict, call.endpoint, false)
    for (const verdict of [...assessment.verdicts, ...judgeTime(call.endpoint, sent)])
      if (!isCovered(verdict) && isTelling(verdict)) this.note(verdict, call.endpoint)
    return { ...sent, call, assessment, isAccepted, entry }
  }

  /** Whether the contract, as it is written, leaves open what the endpoint does. */
  #isOpen(endpoint: Endpoint): boolean {
    return isOpenEndpoint(this.run.stated, asWritten(this.run.stated, endpoint))
  }

  #isProposal(endpoint: Endpoint | undefined): boolean {
    const { stated } = this.run
    return this.contract !== stated && (!endpoint || !isStatedEndpoint(stated, asWritten(stated, endpoint)))
  }

  /**
   * Judges a reply by the contract as written, if the endpoint's behaviour is only inferred. What OpenAPI declares of
   * such an endpoint is still stated.
   */
  async #judgeAsStated({ endpoint }: Call, sent: Sent, { met }: Assessment): Promise<readonly Verdict[] | undefined> {
    if (!this.#isProposal(endpoint)) return undefined
    const { stated, transport } = this.run
    const { verdicts } = await judgeReply(stated, await readRequest(stated, transport.dress(sent)), sent.reply)
    return verdicts.filter(({ check }) => !met || check !== 'undeclared_error')
  }

  /** Sends a call whose reply the oracle cannot predict, such as a replay. The check itself judges it. */
  async sendAside(call: Call): Promise<Sent> {
    const sent = await this.transmit(call)
    this.steps.push({ ...sent, touched: this.made.map(({ key }) => key) })
    return sent
  }

  /** Gives up predicting a record. It is still removed at the end. */
  lose(entry: Entry): void {
    this.ledger.put({ ...this.ledger.current(entry), lifecycle: 'lost' })
  }

  isReported(verdict: Verdict): boolean {
    return this.run.tally.hasCause(verdict)
  }

  note(verdict: Verdict, endpoint?: Endpoint): void {
    const isKnownFault = (): boolean =>
      endpoint !== undefined &&
      verdict.check.endsWith('_refused') &&
      this.run.tally.hasFinding({ check: 'valid_request_refused', subject: nameOf(endpoint) })
    if (!verdict.departure || !isKnownFault()) this.#record(verdict, endpoint, this.#isProposal(endpoint))
  }

  #record(verdict: Verdict, endpoint: Endpoint | undefined, isProposal: boolean): void {
    const { transport, tally, options } = this.run
    // Ignore a verdict on a guess. An OpenAPI document's contract has a few so that it can run, such as the length
    // of its ids.
    if (verdict.at?.isGuess && !options.proposals) return
    if (isProposal && endpoint?.declared && !hasEvidence(this.contract, verdict, endpoint, this.steps)) return
    if (this.heldBack && verdict.departure) this.heldBack.push(verdict)
    else
      tally.record(verdict, {
        endpoint: endpoint && nameOf(endpoint),
        isProposal: isProposal || verdict.at?.isGuess,
        habit: endpoint?.declared && habitOf(verdict, endpoint),
        reproduce: () => reproduce(transport, this.#history()),
      })
  }

  /** The requests that lead to the latest. At an open endpoint, those are the ones that made the records it names. */
  #history(): readonly Step[] {
    const last = this.steps.at(-1)
    if (!last?.endpoint || this.contract !== this.run.stated || !this.#isOpen(last.endpoint)) return this.steps
    return [
      ...this.run.made.stepsBefore(last.request).map((step) => ({ ...step, touched: [] })),
      { ...last, needed: 'all' },
    ]
  }
}

const GRACE = 5000

function judgeTime({ limits: { timeOut } }: Endpoint, { span }: Sent): Verdict[] {
  const took = Math.round(span.received - span.sent)
  if (!timeOut || took <= timeOut.value + GRACE) return []
  return [
    verdictIf(
      { check: 'time_out_ignored', subject: 'Time-out', at: timeOut.at },
      false,
      `a reply within ${timeOut.value} ms`,
      `one after ${took} ms`,
    ),
  ]
}

function hintFor({ endpoint }: Call, contract: Contract): string {
  const fields = [...(resourceOf(contract, endpoint)?.fields.values() ?? [])]
  return fields.some(({ rules }) => rules.has('webhook url'))
    ? '; if it refuses private addresses, allow them or give --receiver-url'
    : ''
}

/** Formats a wait, rounded up to whole seconds, minutes or hours. */
function showWait(wait: number): string {
  const unit = [3_600_000, 60_000].find((length) => wait > 2 * length) ?? 1000
  return showDuration(Math.ceil(wait / unit) * unit)
}
