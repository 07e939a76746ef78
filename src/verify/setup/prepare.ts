import type { Awaitable } from '../../base/awaitable.js'
import { memo, remember } from '../../base/memo.js'
import type { Contract } from '../../model/contract.js'
import { type Endpoint, nameOf } from '../../model/endpoints.js'
import type { Expression } from '../../model/expression.js'
import { ifStated } from '../../model/open.js'
import type { StatedTransition } from '../../model/openness.js'
import type { Shape } from '../../model/resources.js'
import { actionOf, payloadShape, resourceOf } from '../exchange/schemas.js'
import type { Refusal } from '../exchange/verdict.js'
import type { Actor } from '../oracle/actor.js'
import type { Forecast } from '../oracle/forecast.js'
import { type Entry, existsFor } from '../oracle/ledger.js'
import { rowsOf, stateOf } from '../oracle/moves.js'
import { objectOf } from '../oracle/values.js'
import { type Call, withInput } from '../run/call.js'
import { foresee, type Stage, whyNot } from '../run/stage.js'
import { Skip, unlessSkipped } from '../skip.js'
import { endpointsFor, endpointsTaking, routeTo } from './endpoints.js'
import { familiesOf, referredBy } from './families.js'
import { expressionsAbout, type Hints, hintsFrom, searchedBy } from './hints.js'
import { Inputs } from './inputs.js'
import { nudger } from './nudge.js'

const TRIES = 40
const DEEPEST = 6
const MOST_REPEATS = 30

/** What a check asks of the call that is prepared for it. */
export interface Wish {
  readonly caller?: Actor
  /** The record to act on. Otherwise one is made, in `state` if that is given. */
  readonly target?: Entry
  readonly state?: string
  readonly isFull?: boolean
  /** Make new records to refer to, though this check has made some. */
  readonly isApart?: boolean
  /** The last word on each candidate. */
  readonly change?: (call: Call) => Call
  /** By default, that it is accepted. */
  readonly wanted?: (forecast: Forecast, call: Call) => Awaitable<boolean>
  /** The expression that is being tested, whose fields and literals are tried first. */
  readonly focus?: Expression
  /** How many candidates to look at. */
  readonly tries?: number
  /** The resources that are waiting for this one to be made. */
  readonly within?: readonly string[]
}

const hintTables = memo((_: Contract) => new Map<string, Hints>())

const hintsFor = (contract: Contract, resource: string): Hints =>
  remember(hintTables(contract), resource, () =>
    hintsFrom([...(familiesOf(contract).get(resource) ?? [])].flatMap((name) => expressionsAbout(contract, name))),
  )

/** Makes the records that an endpoint needs, and searches for a call to it of which the oracle says what is wished. */
export async function prepare(stage: Stage, endpoint: Endpoint, wish: Wish = {}): Promise<Call> {
  const { contract, random, daring, ledger } = stage
  const resource = resourceOf(contract, endpoint)
  const caller = wish.caller ?? stage.run.cast.callerFor(endpoint, wish.target?.by)
  const isFull = wish.isFull ?? (daring > 0 && random.fraction() < 0.5)
  const made = wish.target ?? (resource && (await targetFor(stage, endpoint, resource, { ...wish, caller, isFull })))
  const parents = await parentsFor(stage, endpoint, made, { ...wish, caller, isFull })
  const hints = hintsFor(contract, resource?.name ?? '')
  if (resource && daring > 1 && !wish.within)
    await stir(stage, resource.name, { caller, target: made }, wish.focus ? hintsFrom([wish.focus]) : hints)
  const target = made && ledger.current(made)
  const inputs = new Inputs(stage, parents, isFull)
  const { wanted = (forecast) => forecast.isAccepted, change = (call) => call } = wish
  const canVary =
    hints.fields.size > 0 &&
    actionOf(endpoint) !== 'delete' &&
    (payloadShape(contract, endpoint, 'request') || endpoint.parameters.some(({ kind }) => kind === 'value'))
  const [nudgeAny, nudgeFocus] = [
    nudger(stage, inputs, hints),
    nudger(stage, inputs, wish.focus ? hintsFrom([wish.focus]) : hints),
  ]
  let plain = inputs.call(endpoint, caller, target)
  let first: Forecast | undefined
  for (let tries = 0; tries < (wish.tries ?? (canVary ? TRIES : 2)); tries++) {
    if (tries > 0 && (!canVary || tries % 4 === 0)) plain = inputs.call(endpoint, caller, target)
    // A record that is only on the way is plain, unless it is what the tested expression is about.
    const isPlain =
      !canVary ||
      (daring === 0 || (wish.within && random.fraction() < (wish.focus ? 0.3 : 0.7))
        ? tries % 4 === 0
        : tries % 8 === 4)
    const call = change(isPlain ? plain : (tries % 8 === 2 ? nudgeAny : nudgeFocus)(plain))
    const forecast = await foresee(stage, call)
    if (await wanted(forecast, call)) return call
    first ??= forecast
    // No other input will mend what is wrong with the record or the caller.
    if (target && forecast.due.some(isBeyondInput)) break
  }
  throw new Skip(`no way was found to set up ${nameOf(endpoint)} for this: ${first && whyNot(first)}`)
}

const isBeyondInput = ({ check, error, why }: Refusal): boolean =>
  ['role_ignored', 'illegal_move_accepted'].includes(check) ||
  ((error === 'not found' || check === 'endpoint_guard_ignored') && !/\b(input|params)\b/.test(why))

async function targetFor(stage: Stage, endpoint: Endpoint, resource: Shape, wish: Wish): Promise<Entry | undefined> {
  const { contract, random, daring } = stage
  const does = ifStated(endpoint.does)
  if (does?.kind === 'create' || (does?.kind === 'put' && wish.within?.includes(resource.name))) return undefined
  const states =
    does?.kind === 'move'
      ? rowsOf(contract, resource.name).flatMap(({ move, from }) => (move === does.move ? from : []))
      : daring === 0
        ? []
        : (contract.machines.get(resource.name)?.states ?? [])
  const state = wish.state ?? (daring === 0 || states.length === 0 ? states[0] : random.pick(states))
  const peers = stage.run.cast.actors.filter(({ tenant }) => tenant === wish.caller?.tenant)
  const maker = daring > 2 && peers.length > 0 && random.fraction() < 0.4 ? random.pick(peers) : wish.caller
  const record = (): Promise<Entry> =>
    recordIn(stage, resource.name, state, {
      caller: maker,
      isFull: wish.isFull,
      isApart: wish.isApart,
      focus: wish.focus,
    })
  // A list needs no record, though it shows more with one.
  return does?.kind === 'list' ? unlessSkipped(record) : record()
}

async function parentsFor(
  stage: Stage,
  endpoint: Endpoint,
  target: Entry | undefined,
  wish: Wish,
): Promise<Map<string, Entry>> {
  const { contract } = stage
  const resource = resourceOf(contract, endpoint)
  const action = actionOf(endpoint)
  const shape =
    payloadShape(contract, endpoint, 'request') ?? (action === 'create' || action === 'put' ? resource : undefined)
  const inPath = target
    ? []
    : [...endpoint.pathFields.values()].flatMap((name) => resource?.fields.get(name)?.schema.reference ?? [])
  const references = [
    ...inPath.map((name) => ({ resource: name, isNeeded: true })),
    ...(shape ? referredBy(contract, shape).filter(({ isSetByServer }) => !isSetByServer) : []),
  ]
  const parents = new Map<string, Entry>()
  const within = wish.within ?? []
  for (const { resource: name, isNeeded } of references) {
    if (parents.has(name) || (!isNeeded && !wish.isFull)) continue
    if (target?.resource.name === name && isAboutItself(target, wish.focus) && stage.random.fraction() < 0.3) {
      parents.set(name, target)
      continue
    }
    const isUsable = (entry: Entry): boolean =>
      entry.resource.name === name && entry.key !== target?.key && existsFor(entry, wish.caller)
    const ours =
      wish.isApart && !target
        ? undefined
        : stage.made
            .map((entry) => stage.ledger.current(entry))
            .findLast((entry) => entry.standing === 'live' && isUsable(entry))
    const borrowed = stage.ledger.of(name).find((entry) => entry.isBorrowed && isUsable(entry))
    const isCircle = within.length > DEEPEST || within.filter((waiting) => waiting === name).length > 1
    const parent = (): Promise<Entry> =>
      make(stage, name, {
        caller: wish.caller,
        focus: wish.focus,
        within,
        isFull: stage.daring > 0 && within.length < 2 ? undefined : false,
      })
    const found = ours ?? borrowed ?? (isCircle ? undefined : await (isNeeded ? parent() : unlessSkipped(parent)))
    if (found) parents.set(name, found)
  }
  return parents
}

/** A rule such as `self.parent != self.id` is false only of a record that refers to itself. */
const isAboutItself = ({ resource }: Entry, focus: Expression | undefined): boolean =>
  focus !== undefined && hintsFrom([focus]).fields.has(resource.id.name)

/** Makes a record, as the wished caller if that one may. Where a caller can have only one, that one is given again. */
export async function make(stage: Stage, resource: string, wish: Wish = {}): Promise<Entry> {
  const { contract, random, daring, run, ledger } = stage
  const endpoints = endpointsFor(contract, resource, 'create', 'put')
  const admitting = endpoints.filter(
    (endpoint) =>
      run.cast.actors.some((actor) => run.cast.admits(endpoint, actor)) || ifStated(endpoint.access)?.anyone,
  )
  const endpoint = (daring > 0 && admitting.length > 0 ? random.pick(admitting) : admitting[0]) ?? endpoints[0]
  if (!endpoint) throw new Skip(`no endpoint creates any ${resource}`)
  const caller = run.cast.callerFor(endpoint, wish.caller)
  const only = ledger
    .of(resource)
    .find((entry) => entry.standing === 'live' && entry.by === caller && isPerCaller(entry))
  return (
    only ??
    stage.perform(await prepare(stage, endpoint, { ...wish, caller, within: [...(wish.within ?? []), resource] }))
  )
}

const isPerCaller = ({ resource }: Entry): boolean =>
  [...resource.fields.values()].some(
    ({ rules, serverSets }) =>
      (rules.has('id') || rules.has('unique')) &&
      (rules.has('owner') || rules.has('tenant') || /^caller\.\w+$/.test(ifStated(serverSets)?.text ?? '')),
  )

/** Makes a record and moves it to `state`. */
export async function recordIn(
  stage: Stage,
  resource: string,
  state: string | undefined,
  wish: Wish = {},
): Promise<Entry> {
  const entry = await make(stage, resource, wish)
  return state === undefined ? entry : moveTo(stage, entry, state)
}

export async function moveTo(stage: Stage, start: Entry, state: string): Promise<Entry> {
  const { contract } = stage
  const resource = start.resource.name
  let entry = start
  const route = routeTo(
    contract,
    resource,
    stateOf(contract, entry) ?? '',
    state,
    stage.daring > 0 ? stage.random : undefined,
  )
  if (!route) throw new Skip(`no request leads the ${resource} to the state ${state}`)
  for (const row of route)
    entry = await stage.perform(
      await prepareRow(stage, resource, row, { target: entry, focus: row.guard?.holds, within: [] }),
    )
  return entry
}

/** A call that takes one row of part 3. */
export function prepareRow(
  stage: Stage,
  resource: string,
  row: StatedTransition,
  wish: Wish,
  endpoint?: Endpoint,
): Promise<Call> {
  const { contract } = stage
  const taking = endpoint ?? endpointsTaking(contract, resource, row)[0]
  if (!taking) throw new Skip(`no endpoint makes the move ${row.move}`)
  const field = contract.machines.get(resource)?.field ?? ''
  const change = (call: Call): Call => (row.move === 'update' ? withInput(call, objectOf([[field, row.to]])) : call)
  return prepare(stage, taking, { wanted: (forecast) => forecast.isAccepted && forecast.row === row, ...wish, change })
}

/** One accepted write, chosen at random, to a record of this check or to a new one beside it. */
export async function randomWrite(stage: Stage, resource: string, near: Actor | undefined): Promise<void> {
  const { contract, random, ledger } = stage
  const records = stage.made.map((entry) => ledger.current(entry)).filter(({ standing }) => standing === 'live')
  if (records.length > 0 && random.fraction() < 0.7) return writeTo(stage, random.pick(records.slice(-4)), 1)
  const makeable = [...(familiesOf(contract).get(resource) ?? [])].filter(
    (name) => endpointsFor(contract, name, 'create').length > 0,
  )
  await make(stage, random.pick([resource, ...makeable]), { caller: near })
}

/** Writes to a record in one way, chosen at random, a number of times. */
async function writeTo(stage: Stage, entry: Entry, times: number): Promise<void> {
  const { contract, random, ledger } = stage
  const { name } = entry.resource
  const state = stateOf(contract, ledger.current(entry)) ?? ''
  const rows = rowsOf(contract, name).filter(
    (row) =>
      row.from.includes(state) && endpointsTaking(contract, name, row).length > 0 && (times === 1 || row.to === state),
  )
  const ways = [...rows, ...endpointsFor(contract, name, 'update', 'replace', 'put')]
  const way = ways.length > 0 ? random.pick(ways) : undefined
  for (let count = 0; way && count < times; count++) {
    const wish = { target: ledger.current(entry), within: [], tries: 12 }
    await stage.perform(await ('move' in way ? prepareRow(stage, name, way, wish) : prepare(stage, way, wish)))
  }
}

/** Changes the records around a call, for a rule that depends on them. Its numbers suggest how many, or how often. */
async function stir(stage: Stage, resource: string, { caller, target }: Wish, { literals }: Hints): Promise<void> {
  const { contract, random, daring } = stage
  const counts = literals.filter((literal) => typeof literal === 'number' && literal > 1 && literal <= MOST_REPEATS)
  const count = (): number =>
    counts.length > 0 && random.fraction() < 0.5
      ? Number(random.pick(counts)) - random.integer(0, 1)
      : random.integer(0, 1)
  const searched = searchedBy(contract, resource)
  const kind = searched.length > 0 ? random.pick(searched) : undefined
  for (let left = Math.max(1, count()); kind !== undefined && left > 0; left--) {
    await unlessSkipped(async () => {
      const sibling = await make(stage, kind, { caller, isApart: left === 1 && random.fraction() < 0.2 })
      if (left === 1 && random.fraction() < 0.5) await writeTo(stage, sibling, 1)
    })
  }
  const times = count()
  if (target && times > 1) await unlessSkipped(() => writeTo(stage, target, times))
  for (let left = random.integer(0, Math.min(kind === undefined ? 2 : 1, Math.floor(daring / 2))); left > 0; left--)
    await unlessSkipped(() => randomWrite(stage, resource, caller))
}
