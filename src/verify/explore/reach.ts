import { type JsonObject, own, stringifyJson } from '../../base/json.js'
import { type Endpoint, nameOf } from '../../model/endpoints.js'
import { type HttpReply, isRead, isSuccess } from '../exchange/message.js'
import { showReply } from '../exchange/verdict.js'
import { type Call, placesOf } from '../run/call.js'
import type { ProbeContext } from '../run/probe-context.js'
import { foresee } from '../run/setup-context.js'
import { endpointsAt, isAtRecord, levelsOf, patternOf, readerAt } from '../safety/addresses.js'
import { claimAddress, occupantAt } from '../safety/claim.js'
import { effectOf } from '../safety/effects.js'
import { Skip, unlessSkipped } from '../skip.js'
import type { Working } from './attempts.js'
import { type Built, bodyExamples, build, withNewKey } from './build.js'
import { surveyCollection } from './collections.js'
import { kindsOfLevel } from './kinds.js'
import { creatorsOf } from './order.js'
import { type PathChoice, pathsFor } from './paths.js'
import { mended, variations } from './refusals.js'
import { type Recipe, recipeFor } from './slots.js'

/** The most requests for one visit to an endpoint. A create gets more, since others depend on it. */
const BUDGETS = { create: 40, change: 16, search: 10, read: 10 }
/** The most requests at one path that are refused for something else than their input. */
const MOST_UNEXPLAINED = 3
const MOST_EXAMPLES = 5
const NO_OWN_RECORD = 'verify could make no record for it to change'
const NO_RECORD = 'no record was found for its path: give one with --param, or a link in an overlay'

/** Whether a status says that the input is at fault, as against the record, the caller or the service. */
const isAboutInput = ({ status }: HttpReply): boolean => [400, 406, 411, 413, 415, 422].includes(status)

/** The start of a call to a path, by the caller and the scheme that have worked best. */
export function startAt({ run }: ProbeContext, endpoint: Endpoint, path: JsonObject, isFresh = false): Call {
  const maker = placesOf(run.stated, endpoint, path)
    .flatMap(({ address }) => run.made.at(address)?.by ?? [])
    .at(-1)
  const isAdmitted = run.callerPool.actors.some((actor) => run.callerPool.admits(endpoint, actor))
  const caller = isAdmitted ? run.callerPool.callerFor(endpoint, maker) : undefined
  return { ...run.callerPool.call(endpoint, caller), path: isFresh ? withNewKey(run.stated, endpoint, path) : path }
}

/** A new call like one that worked. */
export const rebuilt = (context: ProbeContext, endpoint: Endpoint, { path, isFresh, recipe }: Working): Call =>
  build(context, startAt(context, endpoint, path, isFresh), recipe).call

/** Sends a call as it is and, if its credential is refused, by the caller's other schemes and as other callers. */
export async function sendAdmitted(context: ProbeContext, call: Call): Promise<HttpReply> {
  const { callerPool } = context.run
  const isRefused = ({ status }: HttpReply): boolean => status === 401 || status === 403
  const { reply } = await context.send(call)
  for (const way of isRefused(reply) ? callerPool.otherWays(call) : []) {
    const again = await context.send({ ...call, ...way })
    if (isRefused(again.reply)) continue
    callerPool.prefer(call.endpoint, way)
    return again.reply
  }
  return reply
}

/** Sends once more what has worked at an endpoint, if anything has. */
export async function repeat(context: ProbeContext, endpoint: Endpoint): Promise<void> {
  const working = context.run.attempts.workingAt(endpoint)
  if (working) await sendAdmitted(context, rebuilt(context, endpoint, working))
}

/** Makes one more record for an endpoint's path, in the first way that has worked. */
export async function supply(context: ProbeContext, endpoint: Endpoint): Promise<void> {
  const { run } = context
  const level = levelsOf(run.stated, endpoint).at(-1)
  const creates = level ? creatorsOf(run, kindsOfLevel(run.stated, level), level.pattern) : []
  const create = creates.find((one) => run.attempts.workingAt(one))
  if (create) await unlessSkipped(() => repeat(context, create))
}

/**
 * Searches for a request that an open endpoint accepts, and gives it. Throws `Skip` with the reason if none is found.
 * It starts from the smallest input, and changes what each refusal complains of.
 */
export async function reach(
  context: ProbeContext,
  endpoint: Endpoint,
  choices?: readonly PathChoice[],
): Promise<Working> {
  const { run } = context
  const bar = run.transport.gate.bars(endpoint)
  if (bar !== undefined) throw new Skip(bar)
  run.callerPool.callerFor(endpoint)
  const search = new Search(context, endpoint)
  for (const choice of choices ?? pathsFor(run, endpoint)) {
    const working = await search.at(choice)
    if (!working) continue
    run.attempts.noteWorking(endpoint, working)
    return working
  }
  throw new Skip(search.obstacle)
}

class Search {
  /** Why nothing has worked so far. */
  obstacle: string
  #left: number
  #hasReply = false
  /** The recipe that got furthest at an earlier path. */
  #best: Recipe

  constructor(
    private readonly context: ProbeContext,
    private readonly endpoint: Endpoint,
  ) {
    const { stated, attempts } = context.run
    const { kind, risk } = effectOf(stated, endpoint)
    this.#left = BUDGETS[kind]
    // What removes something often takes the body that added it.
    const adding =
      endpoint.method === 'DELETE'
        ? endpointsAt(stated, patternOf(stated, endpoint)).filter((other) => !isRead(other))
        : []
    const alike = [endpoint, ...adding]
    this.#best = alike.flatMap((one) => attempts.workingAt(one) ?? [])[0]?.recipe ?? recipeFor('named')
    const lacking = kind === 'change' ? NO_OWN_RECORD : NO_RECORD
    this.obstacle = risk === undefined ? lacking : `${risk}: name it with --allow to send it`
  }

  async at(choice: PathChoice): Promise<Working | undefined> {
    const { context, endpoint } = this
    const { path, isFresh = false } = choice
    if (this.#left <= 0 || !(await this.#mayGoTo(choice))) return undefined
    const examples = bodyExamples(endpoint)
      .slice(0, MOST_EXAMPLES)
      .map((_, index) => recipeFor('named', index))
    const queue = [this.#best, ...examples, recipeFor('rich'), recipeFor('bare'), recipeFor('full')]
    const seen = new Set<string>()
    let [share, unexplained] = [Math.ceil(this.#left * 0.7), 0]
    for (let recipe = queue.shift(); recipe && share > 0 && unexplained < MOST_UNEXPLAINED; recipe = queue.shift()) {
      const built = build(context, startAt(context, endpoint, path, isFresh), recipe)
      if (seen.has(built.signature)) continue
      seen.add(built.signature)
      const reply = await this.#send(choice, built)
      if (!reply) continue
      if (context.run.coverage.counts(endpoint, reply)) return { path, isFresh, recipe }
      share--
      this.#left--
      this.#note(choice, reply)
      if ([401, 403, 405, 501].includes(reply.status)) {
        this.#left -= MOST_UNEXPLAINED
        break
      }
      const next =
        reply.status === 404 && built.call.input === undefined ? undefined : mended(recipe, built.slots, reply)
      if (next) queue.unshift(next)
      if (next && isAboutInput(reply)) this.#best = next
      if (!isAboutInput(reply) && !next) unexplained += built.call.input === undefined ? MOST_UNEXPLAINED : 1
      if (!next && seen.size < 20) queue.push(...variations(recipe, built.slots))
    }
    return undefined
  }

  /** Whether the gate lets a write go there, and a create's parent is what it seems to be. */
  async #mayGoTo({ path, isFresh, isForeign }: PathChoice): Promise<boolean> {
    const { context, endpoint } = this
    const { stated, transport, options } = context.run
    const { kind } = effectOf(stated, endpoint)
    if (kind === 'read' || kind === 'search') return true
    const call = startAt(context, endpoint, path, isFresh)
    const places = placesOf(stated, endpoint, call.path)
    const parent = places.at(isAtRecord(stated, endpoint) ? -2 : -1)
    const isGiven = parent?.level.names.every((name) => own(options.params ?? {}, name) !== undefined)
    // The key of an own record, taken for the wrong member, may name somebody else's.
    const isMeantAsOwn = kind === 'create' && parent && !isForeign && !isGiven && readerAt(stated, parent.level)
    if (isMeantAsOwn && (await occupantAt(context, parent, call)) !== 'own') return false
    await claimAddress(context, call)
    if (kind === 'create') await surveyCollection(context, call)
    const refusal = transport.gate.refusalOf(await context.outgoing(call))
    if (refusal !== undefined && !this.#hasReply) this.obstacle = refusal
    return refusal === undefined
  }

  async #send({ path, isFresh }: PathChoice, { call, signature }: Built): Promise<HttpReply | undefined> {
    const { context, endpoint } = this
    const { stated, attempts, transport } = context.run
    const place = isFresh ? Object.values(path).slice(0, -1) : Object.values(path)
    const key = `${nameOf(endpoint)} ${stringifyJson(place.map((value) => value ?? null))} ${signature}`
    const earlier = attempts.replyTo(key)
    if (earlier) return earlier
    const [fault] = (await foresee(context, call)).requiredRefusals
    const isCreate = effectOf(stated, endpoint).kind === 'create' && !isAtRecord(stated, endpoint)
    const clash = isCreate ? transport.gate.refusalOf(await context.outgoing(call)) : undefined
    if (fault || clash !== undefined) {
      if (!this.#hasReply) this.obstacle = clash ?? `no valid request was found: ${fault?.why}`
      return undefined
    }
    const reply = await sendAdmitted(context, call)
    if (!isSuccess(reply)) attempts.noteReply(key, reply)
    return reply
  }

  #note({ isGuess }: PathChoice, reply: HttpReply): void {
    if (this.#hasReply && !isAboutInput(reply)) return
    this.#hasReply = true
    this.obstacle = isGuess && reply.status === 404 ? NO_RECORD : `it answered ${showReply(reply)}`
  }
}
