import type { Awaitable } from '../../base/awaitable.js'
import { memo, remember } from '../../base/memo.js'
import { type Contract, resourceNamed } from '../../model/contract.js'
import { type Endpoint, nameOf } from '../../model/endpoints.js'
import type { Expression } from '../../model/expression.js'
import { servesFile, takesFiles } from '../../model/files.js'
import { ifStated } from '../../model/open.js'
import type { StatedTransition } from '../../model/openness.js'
import { fieldsSelectedBy } from '../../model/path-lookups.js'
import type { Resource, Shape } from '../../model/resources.js'
import { uniquenessesOf } from '../../model/uniqueness.js'
import { fromText } from '../../wire/text-value.js'
import { actionOf, payloadShape, resourceOf } from '../exchange/schemas.js'
import type { Refusal } from '../exchange/verdict.js'
import type { Actor } from '../oracle/actor.js'
import { callerKeyFor, enrolledAs, onlyOneOf } from '../oracle/caller-records.js'
import { Evaluator } from '../oracle/evaluator.js'
import { fileServedBy } from '../oracle/files.js'
import type { Forecast } from '../oracle/forecast.js'
import { hidingOf } from '../oracle/hiding.js'
import { type Entry, existsFor, idOf, isGone } from '../oracle/ledger.js'
import { rowsOf, stateOf } from '../oracle/moves.js'
import { objectOf } from '../oracle/values.js'
import { type Call, withField, withInput } from '../run/call.js'
import { foresee, type SetupContext, whyNot } from '../run/setup-context.js'
import { Skip, unlessSkipped } from '../skip.js'
import { boundaryMover } from './boundary-search.js'
import { endpointsCreatingByEffect, withId } from './by-effects.js'
import { endpointsFor, endpointsTaking, routeTo } from './endpoints.js'
import { familiesOf, referredBy } from './families.js'
import { expressionsAbout, type Hints, hintsFrom, searchedBy } from './hints.js'
import { Inputs } from './inputs.js'

const TRIES = 40
const DEEPEST = 6
const MOST_REPEATS = 30
const FEWEST_ROUNDS = 10

/** What a check asks of the call that is prepared for it. */
export interface CallRequirements {
  readonly caller?: Actor
  /** The record to act on. Otherwise one is made, in `state` if that is given. */
  readonly target?: Entry
  readonly state?: string
  readonly isFull?: boolean
  /** Whether to make new records to refer to, even if this check has made some already. */
  readonly isApart?: boolean
  /** A final change to each candidate call, before the oracle sees it. */
  readonly change?: (call: Call) => Call
  /** Whether a candidate call will do. By default, the forecast must be that it is accepted. */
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

/** Makes the records that an endpoint needs, and searches for a call to it whose forecast meets the requirements. */
export async function prepare(
  setup: SetupContext,
  endpoint: Endpoint,
  requirements: CallRequirements = {},
): Promise<Call> {
  const { contract, random, attemptNumber, ledger } = setup
  const resource = resourceOf(contract, endpoint)
  const caller = requirements.caller ?? callerAt(setup, endpoint, requirements.target?.by)
  if (!requirements.wanted && actionOf(endpoint) === 'create' && resource && onlyOneOf(setup, resource.name, caller))
    throw new Skip(`each caller can have only one ${resource.name}, and has it`)
  const isFull = requirements.isFull ?? (attemptNumber > 0 && random.fraction() < 0.5)
  const made =
    requirements.target ??
    (resource && (await targetFor(setup, endpoint, resource, { ...requirements, caller, isFull })))
  const parents = await parentsFor(setup, endpoint, made, { ...requirements, caller, isFull })
  const hints = hintsFor(contract, resource?.name ?? '')
  if (resource && attemptNumber > 1 && !requirements.within)
    await stir(
      setup,
      resource.name,
      { caller, target: made },
      requirements.focus ? hintsFrom([requirements.focus]) : hints,
    )
  const target = made && ledger.current(made)
  const inputs = new Inputs(setup, parents, isFull)
  const { wanted = (forecast) => forecast.isAccepted, change = (call) => call } = requirements
  const canVary =
    hints.fields.size > 0 &&
    actionOf(endpoint) !== 'delete' &&
    (payloadShape(contract, endpoint, 'request') || endpoint.parameters.some(({ kind }) => kind === 'value'))
  const [nudgeAny, nudgeFocus] = [
    boundaryMover(setup, inputs, hints),
    boundaryMover(setup, inputs, requirements.focus ? hintsFrom([requirements.focus]) : hints),
  ]
  let plain = inputs.call(endpoint, caller, target)
  let first: Forecast | undefined
  for (let tries = 0; tries < (requirements.tries ?? (canVary ? TRIES : 2)); tries++) {
    if (tries > 0 && (!canVary || tries % 4 === 0)) plain = inputs.call(endpoint, caller, target)
    // A record that is only a prerequisite mostly gets plain values, less often so when an expression is tested.
    const isPlain =
      !canVary ||
      (attemptNumber === 0 || (requirements.within && random.fraction() < (requirements.focus ? 0.3 : 0.7))
        ? tries % 4 === 0
        : tries % 8 === 4)
    const call = change(isPlain ? plain : (tries % 8 === 2 ? nudgeAny : nudgeFocus)(plain))
    const forecast = await foresee(setup, call)
    if (await wanted(forecast, call)) return call
    first ??= forecast
    // Stop, since no other input can fix a problem with the record or the caller.
    if (target && forecast.requiredRefusals.some(isBeyondInput)) break
  }
  throw new Skip(`no way was found to set up ${nameOf(endpoint)} for this: ${first && whyNot(first)}`)
}

/** Whom to call as. A create of which each caller can have only one goes to a caller that has none yet. */
function callerAt(setup: SetupContext, endpoint: Endpoint, near: Actor | undefined): Actor | undefined {
  const { callerPool } = setup.run
  const usual = callerPool.callerFor(endpoint, near)
  const resource = actionOf(endpoint) === 'create' ? resourceOf(setup.contract, endpoint)?.name : undefined
  if (resource === undefined || !onlyOneOf(setup, resource, usual)) return usual
  return callerPool.actors.find((one) => callerPool.admits(endpoint, one) && !onlyOneOf(setup, resource, one)) ?? usual
}

const isBeyondInput = ({ check, error, why }: Refusal): boolean =>
  ['role_ignored', 'illegal_move_accepted'].includes(check) ||
  ((error === 'not found' || check === 'endpoint_guard_ignored') && !/\b(input|params)\b/.test(why))

async function targetFor(
  setup: SetupContext,
  endpoint: Endpoint,
  resource: Shape,
  requirements: CallRequirements,
): Promise<Entry | undefined> {
  const { contract, random, attemptNumber } = setup
  const does = ifStated(endpoint.does)
  if (does?.kind === 'create' || (does?.kind === 'put' && requirements.within?.includes(resource.name)))
    return undefined
  const states =
    does?.kind === 'move'
      ? rowsOf(contract, resource.name).flatMap(({ move, from }) => (move === does.move ? from : []))
      : attemptNumber === 0
        ? []
        : (contract.machines.get(resource.name)?.states ?? [])
  const state = requirements.state ?? (attemptNumber === 0 || states.length === 0 ? states[0] : random.pick(states))
  const peers = setup.run.callerPool.actors.filter(({ tenant }) => tenant === requirements.caller?.tenant)
  const maker =
    attemptNumber > 2 && peers.length > 0 && random.fraction() < 0.4 ? random.pick(peers) : requirements.caller
  const record = (): Promise<Entry> =>
    recordIn(setup, resource.name, state, {
      caller: maker,
      isFull: requirements.isFull || (servesFile(endpoint) && attemptNumber % 2 === 0),
      isApart: requirements.isApart,
      focus: requirements.focus,
    })
  // A list needs no record, though it shows more with one.
  if (does?.kind === 'list') return unlessSkipped(record)
  return servesFile(endpoint) ? withFile(setup, endpoint, await record()) : record()
}

/** The record with the file that `endpoint` serves. If it was made without, another write gives it one. */
async function withFile(setup: SetupContext, endpoint: Endpoint, target: Entry): Promise<Entry> {
  const wanted = ({ isAccepted, result }: Forecast): boolean =>
    isAccepted && result !== undefined && fileServedBy(endpoint, result) !== undefined
  const writes = endpointsFor(setup.contract, target.resource.name, 'update', 'replace', 'put', 'move')
  for (const write of fileServedBy(endpoint, target) ? [] : writes.filter(takesFiles)) {
    const call = await unlessSkipped(() => prepare(setup, write, { target, isFull: true, within: [], wanted }))
    if (call) return setup.perform(call)
  }
  return target
}

async function parentsFor(
  setup: SetupContext,
  endpoint: Endpoint,
  target: Entry | undefined,
  requirements: CallRequirements,
): Promise<Map<string, Entry>> {
  const { contract } = setup
  const resource = resourceOf(contract, endpoint)
  const action = actionOf(endpoint)
  const shape =
    payloadShape(contract, endpoint, 'request') ?? (action === 'create' || action === 'put' ? resource : undefined)
  const inPath = target
    ? []
    : fieldsSelectedBy(endpoint).flatMap((name) => resource?.fields.get(name)?.schema.reference ?? [])
  const references = [
    ...inPath.map((name) => ({ resource: name, isNeeded: true })),
    ...(shape ? referredBy(contract, shape).filter(({ isSetByServer }) => !isSetByServer) : []),
  ]
  const parents = new Map<string, Entry>()
  const within = requirements.within ?? []
  // A second link between the same records would be a duplicate.
  const mayBeTaken =
    setup.attemptNumber % 2 === 1 &&
    resource !== undefined &&
    uniquenessesOf(resource).some(({ fields }) => fields.length > 1 && fields.some(({ schema }) => schema.reference))
  if (!target && action !== 'list') await makeCallersRecords(setup, endpoint, requirements.caller, within)
  for (const { resource: name, isNeeded } of references) {
    if (parents.has(name) || (!isNeeded && !requirements.isFull)) continue
    if (target?.resource.name === name && isAboutItself(target, requirements.focus) && setup.random.fraction() < 0.3) {
      parents.set(name, target)
      continue
    }
    const isUsable = (entry: Entry): boolean =>
      entry.resource.name === name && entry.key !== target?.key && existsFor(entry, requirements.caller)
    const ours =
      (requirements.isApart || mayBeTaken) && !target
        ? undefined
        : await lastVisible(
            setup,
            requirements.caller,
            setup.made
              .map((entry) => setup.ledger.current(entry))
              .filter((entry) => entry.lifecycle === 'live' && isUsable(entry)),
          )
    const borrowed = setup.ledger.of(name).find((entry) => entry.isBorrowed && isUsable(entry))
    const isCircle = within.length > DEEPEST || within.filter((waiting) => waiting === name).length > 1
    const parent = (): Promise<Entry> =>
      make(setup, name, {
        caller: requirements.caller,
        focus: requirements.focus,
        within,
        isFull: setup.attemptNumber > 0 && within.length < 2 ? undefined : false,
      })
    const found = ours ?? borrowed ?? (isCircle ? undefined : await (isNeeded ? parent() : unlessSkipped(parent)))
    if (found) parents.set(name, found)
  }
  return parents
}

async function lastVisible(
  { contract, ledger, now }: SetupContext,
  caller: Actor | undefined,
  entries: readonly Entry[],
): Promise<Entry | undefined> {
  const evaluator = new Evaluator(contract, caller, { earliest: now, latest: now })
  for (const entry of entries.toReversed()) if ((await hidingOf(evaluator, entry, ledger)) === 'visible') return entry
  return undefined
}

/**
 * Whether the tested expression reads the id field. A rule such as `self.parent != self.id` is false only of a record
 * that refers to itself.
 */
const isAboutItself = ({ resource }: Entry, focus: Expression | undefined): boolean =>
  focus !== undefined && hintsFrom([focus]).fields.has(resource.id.name)

/** Makes a record, as the requested caller if it is admitted. Where a caller can have only one, that one is reused. */
export async function make(setup: SetupContext, resource: string, requirements: CallRequirements = {}): Promise<Entry> {
  const { contract, random, attemptNumber, run } = setup
  const enrolled = enrolledAs(setup.ledger, resource, requirements.caller)
  if (enrolled) return enrolled
  const endpoints = endpointsFor(contract, resource, 'create', 'put')
  const admitting = endpoints.filter(
    (endpoint) =>
      run.callerPool.actors.some((actor) => run.callerPool.admits(endpoint, actor)) ||
      ifStated(endpoint.access)?.anyone,
  )
  const endpoint = (attemptNumber > 0 && admitting.length > 0 ? random.pick(admitting) : admitting[0]) ?? endpoints[0]
  if (!endpoint) return makeByEffect(setup, resource, requirements)
  const caller = run.callerPool.callerFor(endpoint, requirements.caller)
  return (
    onlyOneOf(setup, resource, caller) ??
    setup.perform(
      await prepare(setup, endpoint, { ...requirements, caller, within: [...(requirements.within ?? []), resource] }),
    )
  )
}

/** Makes a record of a resource that no endpoint creates, by a request whose effect creates one. */
async function makeByEffect(setup: SetupContext, resource: string, requirements: CallRequirements): Promise<Entry> {
  const { contract, ledger, run, attemptNumber } = setup
  const { change, wanted, focus, isApart, within = [] } = requirements
  // Such a request cannot be shaped as one to the resource itself can.
  const endpoints = change || wanted || within.includes(resource) ? [] : endpointsCreatingByEffect(contract, resource)
  const endpoint = endpoints[attemptNumber % endpoints.length]
  if (!endpoint) throw new Skip(`no endpoint creates any ${resource}`)
  const caller = run.callerPool.callerFor(endpoint, requirements.caller)
  const newIn = (entries: readonly Entry[], before: readonly Entry[]): Entry | undefined =>
    entries.find(
      (entry) =>
        entry.resource.name === resource &&
        entry.lifecycle === 'live' &&
        existsFor(entry, caller) &&
        !before.some(({ key }) => key === entry.key),
    )
  const call = await prepare(setup, endpoint, {
    caller,
    focus,
    isApart,
    isFull: requirements.isFull,
    within: [...within, resource],
    wanted: ({ isAccepted, others }) => isAccepted && newIn(others, ledger.of(resource)) !== undefined,
  })
  const before = ledger.of(resource)
  await setup.perform(call)
  const entry = newIn(ledger.of(resource), before)
  if (!entry) throw new Skip(`it is not sure that ${nameOf(endpoint)} made any ${resource}`)
  const named = await withId(setup, entry)
  setup.made.push(named)
  return named
}

/** Makes the caller's own records, to which a record that it makes at the endpoint will refer. */
export async function makeCallersRecords(
  setup: SetupContext,
  endpoint: Endpoint,
  caller: Actor | undefined,
  within: readonly string[] = [],
): Promise<void> {
  const { contract } = setup
  const resource = resourceOf(contract, endpoint)
  for (const { resource: name, isOfCaller } of resource ? referredBy(contract, resource) : [])
    if (isOfCaller && !within.includes(name))
      await makeCallersOwn(setup, resourceNamed(contract, name), { caller, within })
}

/** Makes the record whose id is the caller's own id or tenant, unless it is there. */
async function makeCallersOwn(setup: SetupContext, resource: Resource, requirements: CallRequirements): Promise<void> {
  const { caller } = requirements
  const id = caller?.[callerKeyFor(setup.contract, resource) ?? 'id']
  const isThere = (entry: Entry): boolean => !isGone(entry) && !entry.isRemoved && String(idOf(entry)) === id
  if (id === undefined || setup.ledger.of(resource.name).some(isThere)) return
  const change = (call: Call): Call =>
    resource.id.serverSets ? call : withField(call, resource.id, fromText(id, resource.id.schema))
  await make(setup, resource.name, { ...requirements, change })
}

/** Makes a record and moves it to `state`. */
export async function recordIn(
  setup: SetupContext,
  resource: string,
  state: string | undefined,
  requirements: CallRequirements = {},
): Promise<Entry> {
  const entry = await make(setup, resource, requirements)
  return state === undefined ? entry : moveTo(setup, entry, state)
}

/** Moves a record to `state`. With `mayRepeat`, a guard on the way that counts moves is met by making them. */
export async function moveTo(setup: SetupContext, start: Entry, state: string, mayRepeat = true): Promise<Entry> {
  const { contract } = setup
  const resource = start.resource.name
  let entry = start
  const route = routeTo(
    contract,
    resource,
    stateOf(contract, entry) ?? '',
    state,
    setup.attemptNumber > 0 ? setup.random : undefined,
  )
  if (!route) throw new Skip(`no request leads the ${resource} to the state ${state}`)
  for (const row of route) {
    const take = (target: Entry): Promise<Call> =>
      prepareRow(setup, resource, row, { target, focus: row.guard?.holds, within: [] })
    const canRepeat = mayRepeat && row.guard && settersFor(contract, row.guard.holds, resource).length > 0
    entry = await setup.perform(
      await (row.guard && canRepeat ? byRepeating(setup, entry, row.guard.holds, take) : take(entry)),
    )
  }
  return entry
}

/** The rows whose `Sets` changes a field that a condition reads. */
export function settersFor(contract: Contract, condition: Expression, resource: string): StatedTransition[] {
  const { fields } = hintsFrom([condition])
  const sets = (row: StatedTransition): boolean =>
    [row, ...endpointsTaking(contract, resource, row)].some((one) => one.sets.some(({ field }) => fields.has(field)))
  return rowsOf(contract, resource).filter(
    (row) => row.from.length > 0 && endpointsTaking(contract, resource, row).length > 0 && sets(row),
  )
}

/**
 * Takes a record round its states, each time through a move that changes what a condition reads, until `find` gives a
 * call. So a count or a total comes to its limit step by step, however many moves a step takes.
 */
export async function byRepeating(
  setup: SetupContext,
  start: Entry,
  condition: Expression,
  find: (target: Entry) => Promise<Call>,
): Promise<Call> {
  const { contract, random } = setup
  const { name } = start.resource
  const home = stateOf(contract, start) ?? ''
  const setter = random.pick(settersFor(contract, condition, name))
  const limits = hintsFrom([condition]).literals.filter(
    (literal) => typeof literal === 'number' && literal <= MOST_REPEATS,
  )
  let entry = start
  for (let rounds = Math.max(FEWEST_ROUNDS, ...limits.map(Number)) + 2; rounds > 0; rounds--) {
    const call = await unlessSkipped(() => find(entry))
    if (call) return call
    const from = setter.from.includes(home) ? home : random.pick(setter.from)
    const target = await moveTo(setup, entry, from, false)
    const moved = await setup.perform(await prepareRow(setup, name, setter, { target, within: [], tries: 12 }))
    entry = await moveTo(setup, moved, home, false)
  }
  return find(entry)
}

/** A call that takes one row of part 3. */
export function prepareRow(
  setup: SetupContext,
  resource: string,
  row: StatedTransition,
  requirements: CallRequirements,
  endpoint?: Endpoint,
): Promise<Call> {
  const { contract } = setup
  const taking = endpoint ?? endpointsTaking(contract, resource, row)[0]
  if (!taking) throw new Skip(`no endpoint makes the move ${row.move}`)
  const field = contract.machines.get(resource)?.field ?? ''
  const change = (call: Call): Call => (row.move === 'update' ? withInput(call, objectOf([[field, row.to]])) : call)
  return prepare(setup, taking, {
    wanted: (forecast) => forecast.isAccepted && forecast.row === row,
    ...requirements,
    change,
  })
}

/** One accepted write, chosen at random, to a record of this check or to a new one beside it. */
export async function randomWrite(setup: SetupContext, resource: string, near: Actor | undefined): Promise<void> {
  const { contract, random, ledger } = setup
  const records = setup.made.map((entry) => ledger.current(entry)).filter(({ lifecycle }) => lifecycle === 'live')
  if (records.length > 0 && random.fraction() < 0.7) return writeTo(setup, random.pick(records.slice(-4)), 1)
  const makeable = [...(familiesOf(contract).get(resource) ?? [])].filter(
    (name) => endpointsFor(contract, name, 'create').length > 0,
  )
  await make(setup, random.pick([resource, ...makeable]), { caller: near })
}

/** Writes to a record in one way, chosen at random, a number of times. */
async function writeTo(setup: SetupContext, entry: Entry, times: number): Promise<void> {
  const { contract, random, ledger } = setup
  const { name } = entry.resource
  const state = stateOf(contract, ledger.current(entry)) ?? ''
  const rows = rowsOf(contract, name).filter(
    (row) =>
      row.from.includes(state) && endpointsTaking(contract, name, row).length > 0 && (times === 1 || row.to === state),
  )
  const ways = [...rows, ...endpointsFor(contract, name, 'update', 'replace', 'put')]
  const way = ways.length > 0 ? random.pick(ways) : undefined
  for (let count = 0; way && count < times; count++) {
    const requirements = { target: ledger.current(entry), within: [], tries: 12 }
    await setup.perform(
      await ('move' in way ? prepareRow(setup, name, way, requirements) : prepare(setup, way, requirements)),
    )
  }
}

/**
 * Writes to the records around a call, for a rule that depends on them. The rule's literals suggest how many records to
 * make, or how often to write.
 */
async function stir(
  setup: SetupContext,
  resource: string,
  { caller, target }: CallRequirements,
  { literals }: Hints,
): Promise<void> {
  const { contract, random, attemptNumber } = setup
  const counts = literals.filter((literal) => typeof literal === 'number' && literal > 1 && literal <= MOST_REPEATS)
  const count = (): number =>
    counts.length > 0 && random.fraction() < 0.5
      ? Number(random.pick(counts)) - random.integer(0, 1)
      : random.integer(0, 1)
  const searched = searchedBy(contract, resource)
  const kind = searched.length > 0 ? random.pick(searched) : undefined
  for (let left = Math.max(1, count()); kind !== undefined && left > 0; left--) {
    await unlessSkipped(async () => {
      const sibling = await make(setup, kind, { caller, isApart: left === 1 && random.fraction() < 0.2 })
      if (left === 1 && random.fraction() < 0.5) await writeTo(setup, sibling, 1)
    })
  }
  const times = count()
  if (target && times > 1) await unlessSkipped(() => writeTo(setup, target, times))
  for (
    let left = random.integer(0, Math.min(kind === undefined ? 2 : 1, Math.floor(attemptNumber / 2)));
    left > 0;
    left--
  )
    await unlessSkipped(() => randomWrite(setup, resource, caller))
}
