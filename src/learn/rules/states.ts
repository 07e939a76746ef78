import { groupBy } from '../../base/group-by.js'
import { own } from '../../base/json.js'
import { wordsAllowed } from '../../infer/schemas.js'
import { type Draft, entriesIn, fieldRule, type MoveDraft, operationRule, type Rule, together } from '../draft.js'
import type { Evidence } from '../evidence.js'
import { knownAt, lastWrite } from '../history/knowledge.js'
import { isCreated, type Resource, type Use, usesOf } from '../history/model.js'
import { keyOf, type Observation, refusalsOf } from '../traffic/observation.js'
import { best, commonest, distinct, isWord } from '../traffic/values.js'
import { changesAt, setsOf } from './effects.js'
import type { Fields } from './fields.js'
import { declaredMember, membersOf, samplesOf } from './members.js'
import { moveNameOf } from './operations.js'
import { isAboutTheRequest } from './refusals.js'

/** A resource's state machine, as far as the traffic shows it. */
export interface Machine {
  readonly field: string
  /** The actions that are its moves. */
  readonly moves: ReadonlySet<Use>
  readonly rule: Rule
  readonly notes: readonly Rule[]
}

interface Step {
  readonly from: string
  readonly to: string
  readonly seen: Observation
}

const OPEN = 'not shown'

const stepsAt = (use: Use, field: string): Step[] =>
  changesAt(use, field).flatMap(({ before, after, write }) =>
    typeof before === 'string' && typeof after === 'string' ? [{ from: before, to: after, seen: write.seen }] : [],
  )

/** Whether an action leads to one state of its own choosing, and not to whichever the request names. */
const isMove = (use: Use, field: string): boolean =>
  stepsAt(use, field).some(({ from, to }) => from !== to) &&
  distinct(stepsAt(use, field).map(({ to }) => to)).length === 1 &&
  !stepsAt(use, field).some(({ seen, to }) => JSON.stringify(seen.sent ?? '').includes(`"${to}"`))

/** The field that actions move along, with the moves that were seen. A pair of state and move that was never tried stays open. */
export function machineOf(evidence: Evidence, resource: Resource, fields: Fields): Machine | undefined {
  const statesIn = (name: string): unknown[] => distinct(samplesOf(resource, name).map(({ value }) => value))
  const field = best(membersOf(resource), (name) => {
    const isWorded = statesIn(name).every(
      (value) => typeof value === 'string' && isWord(value) && /^[A-Za-z]/.test(value),
    )
    const moves =
      isWorded && !fields.computed.has(name) ? usesOf(resource, 'action').filter((use) => isMove(use, name)).length : 0
    return moves === 0 ? 0 : moves + Number(/state|status|phase|stage/i.test(name))
  })
  if (field === undefined) return undefined
  const declared = declaredMember(resource, field, 'reply')
  const states = distinct([...(statesIn(field) as string[]), ...(declared ? wordsAllowed(declared) : [])])
  const moves = usesOf(resource, 'action').filter((use) => isMove(use, field))
  const updates = usesOf(resource, 'update')
    .flatMap((use) => stepsAt(use, field))
    .filter(({ from, to }) => from !== to)
  // A state that clients simply write is a field like any other, unless a move was seen to be refused.
  const wasRefused = moves.some(({ route }) =>
    refusalsOf(route).some((seen) => isAboutTheRequest(seen) && seen.entry.status !== 404),
  )
  if (updates.length > 0 && !wasRefused) return undefined
  const rows = new Map<string, { row: MoveDraft; says: string; seen: readonly Observation[] }>()
  const born = resource.records.flatMap((record) =>
    record.created ? [{ seen: record.created, state: knownAt(record, field, record.created.index) }] : [],
  )
  const first = commonest(born.map(({ state }) => state))
  if (isCreated(resource) && (typeof first !== 'string' || born.some(({ state }) => state !== first))) return undefined
  if (typeof first === 'string')
    rows.set('create', {
      row: { move: 'create', to: first },
      says: 'Each new record had this state.',
      seen: born.map(({ seen }) => seen),
    })
  for (const use of moves) {
    const [move, steps] = [moveNameOf(use), stepsAt(use, field)]
    const tried = refusalsOf(use.route).flatMap((seen) => {
      const record = isAboutTheRequest(seen) ? evidence.history.subjects.get(seen)?.record : undefined
      const state = record && knownAt(record, field, seen.index)
      return typeof state === 'string' ? [{ seen, state }] : []
    })
    // A step that goes nowhere is doubtful where that was also refused: a request may be missing, or out of order.
    const isDoubtful = ({ from, to }: Step): boolean => from === to && tried.some(({ state }) => state === from)
    const from = distinct(steps.filter((step) => !isDoubtful(step)).map((step) => step.from))
    const refused = tried.filter(({ state }) => !from.includes(state))
    const refusedIn = distinct(refused.map(({ state }) => state))
    const says = `It was made${refusedIn.length > 0 ? `, and refused from ${refusedIn.join(', ')}` : ''}.`
    rows.set(move, {
      row: { from, move, to: steps[0]?.to, sets: setsOf(evidence, use, fields, field).sets },
      says,
      seen: [...steps, ...refused].map(({ seen }) => seen),
    })
    const untried = states.filter((state) => !from.includes(state) && !refusedIn.includes(state))
    if (untried.length === 0) continue
    rows.set(`${move} ${OPEN}`, {
      row: { from: untried, move, to: OPEN },
      says: 'It was never tried from these.',
      seen: [],
    })
    evidence.questions.push({
      about: `The move ${move} of ${resource.name} from ${untried.join(', ')}`,
      request: `${keyOf(use.route)} on one in that state.`,
    })
  }
  for (const [to, steps] of groupBy(updates, (step) => step.to))
    rows.set(`update ${to}`, {
      row: { from: distinct(steps.map(({ from }) => from)), move: 'update', to },
      says: 'An update made it.',
      seen: steps.map(({ seen }) => seen),
    })
  // A step to a state that some request leads to was made by a request that the recording lacks.
  const unasked = unaskedSteps(resource, field).filter(({ to }) => ![...rows.values()].some(({ row }) => row.to === to))
  for (const [to, steps] of groupBy(unasked, (step) => step.to)) {
    rows.set(`become ${to}`, {
      row: { from: distinct(steps.map(({ from }) => from)), move: `become_${to}`, to, after: OPEN },
      says: 'It happened with no request.',
      seen: steps.map(({ seen }) => seen),
    })
    evidence.questions.push({
      about: `When ${resource.name} records become ${to} by themselves`,
      request: 'Read one again and again until it does.',
    })
  }
  const does: Draft[] = moves.map(
    (use) => operationRule(keyOf(use.route), { does: `${moveNameOf(use)} ${resource.name}` }).adds,
  )
  const { adds, at } = fieldRule(resource.name, field, {
    type: 'string',
    required: true,
    rules: ['state'],
    allowedValues: states,
  })
  const ruleWith = (write: (row: MoveDraft) => MoveDraft): Rule => ({
    adds: together(
      adds,
      { states: { [resource.name]: Object.fromEntries([...rows].map(([key, { row }]) => [key, write(row)])) } },
      ...does,
    ),
    at,
    says: 'Actions move it along. These are the states that were seen.',
    entries: entriesIn([...rows.values()].flatMap(({ seen }) => seen)),
    onlyDescribes: true,
  })
  return {
    field,
    moves: new Set(moves),
    rule: { ...ruleWith((row) => row), otherwise: ruleWith((row) => ({ ...row, sets: undefined })) },
    notes: [...rows].map(([key, { says, seen }]) => ({
      adds: {},
      at: ['states', resource.name, key],
      says,
      entries: entriesIn(seen),
      onlyDescribes: true,
    })),
  }
}

/** The changes of state between two replies with no write to the record between them. */
const unaskedSteps = ({ records }: Resource, field: string): Step[] =>
  records.flatMap((record) =>
    record.sightings.flatMap(({ value, seen }, index) => {
      const earlier = record.sightings[index - 1]
      const [from, to] = [earlier && own(earlier.value, field), own(value, field)]
      const isUnasked = earlier && lastWrite(record, earlier.seen.index) === lastWrite(record, seen.index)
      return isUnasked && typeof from === 'string' && typeof to === 'string' && from !== to ? [{ from, to, seen }] : []
    }),
  )
