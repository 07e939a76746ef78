import { groupBy } from '../../base/group-by.js'
import { own } from '../../base/json.js'
import { memo } from '../../base/memo.js'
import { parseDuration } from '../../base/quantity.js'
import { plainName } from '../../base/words.js'
import { NOT_SHOWN } from '../../emit/tables/cell.js'
import { effectOf, outcomesOf } from '../../infer/effects.js'
import { ACTIONS } from '../../model/endpoints.js'
import type { Document } from '../document.js'
import type { Guess } from '../draft/draft.js'
import { objectAt, recordPath } from '../resources/places.js'
import { verbOf } from '../resources/uses.js'
import { shapeOfPath } from '../routes/address.js'
import { routesIn } from '../routes/mentions.js'
import { replyOf } from '../routes/route.js'
import { type Endpoint, endpointsOf, type Service } from '../service.js'
import type { Block } from '../text/outline.js'
import { saidOf, settle } from '../text/outline.js'
import type { Quote } from '../text/sentence.js'
import type { Arrow } from './arrow.js'
import { settleArrow } from './arrows.js'
import type { Machine } from './machine.js'
import { namesRefusedStates } from './sentences.js'
import type { Said } from './told.js'
import { SAYS_FINAL, toldBy } from './told.js'
import { actionsIn, statesIn } from './words.js'

/** A transition between states, with the quotes and guesses that it rests on. */
export interface Move {
  readonly name: string
  readonly from: readonly string[]
  readonly to: string
  /** The endpoint that makes the move. There is none for a timer, or for an update, which names the state. */
  readonly action?: Endpoint
  readonly after?: string
  readonly quotes: readonly Quote[]
  readonly guesses: readonly Guess[]
}

/** Whether an action is told which state to go to, as `PUT …/status` is. */
export const isGeneric = ({ steps }: Endpoint): boolean =>
  /^(?:status|state|stage|transitions?|moves?|(?:change|set|update)(?:status|state))$/.test(
    plainName(steps.at(-1) ?? ''),
  )

export function moveName(action: Endpoint): string {
  const name = verbOf(action).join('_')
  return (ACTIONS as readonly string[]).includes(name) ? `mark ${name}` : name
}

const generalBlocks = memo(({ general }: Document) => new Set(general))

const DURATION =
  /\b(?:after|within|for) (\d+ ?(?:seconds?|minutes?|hours?|days?|weeks?))|(\d+ ?(?:seconds?|minutes?|hours?|days?|weeks?)) (?:later|pass|have passed|elapse)/i

/** Works out a machine's moves from its arrows, then from sentences, and last from the names of its actions. */
export function movesOf(service: Service, machine: Machine): Move[] {
  const { resource, states } = machine
  const all = endpointsOf(service, resource, 'action')
  const [actions, generic] = [all.filter((action) => !isGeneric(action)), all.find(isGeneric)]
  const told = toldBy(machine, actions, service.document)
  const drawn = machine.arrows.filter(({ from }) => from.length > 0)
  const arrows: (Omit<Arrow, 'block'> & { block?: Block; actions?: Endpoint[] })[] = [...drawn]
  for (const arrow of machine.arrows) settleArrow(arrow)
  // Sentences add only what no arrow draws.
  const reached = new Set(drawn.map(({ to }) => to))
  for (const { from, to, actions, sentence, isRefusal } of told)
    for (const target of isRefusal || from.length === 0 ? [] : to.filter((state) => !reached.has(state)))
      arrows.push({ from, to: target, trigger: sentence.said, quote: sentence, actions })
  const leaving = new Set(arrows.flatMap(({ from }) => (from === 'any' ? [] : from)))
  const live = (to: string): string[] =>
    states.filter((state) => state !== to && (leaving.has(state) || !isFinal(machine, state)))
  const record = {
    type: 'object',
    properties: new Map([['status', { type: 'string', enum: states } as const]]),
  } as const
  const sharesExamples = (action: Endpoint): boolean =>
    actions.some((other) => other !== action && replyOf(other.route)?.quote.line === replyOf(action.route)?.quote.line)
  const outcomeOf = (action: Endpoint): { to: string; quote?: Quote } | undefined => {
    const reply = replyOf(action.route)
    const after =
      reply?.body &&
      own(objectAt(reply.body, recordPath(reply.body, action.noun, resource.fields)) ?? {}, machine.field.name)
    if (reply && typeof after === 'string' && states.includes(after) && !sharesExamples(action))
      return { to: after, quote: reply.quote }
    const said = told.find(
      (move) => move.actions.includes(action) && move.to.length === 1 && (!move.isRefusal || move.isException),
    )
    const named =
      effectOf({ segments: [verbOf(action).join('_')] }, { record, noun: '' }).state ??
      states.find((state) =>
        outcomesOf(verbOf(action)[0] ?? '').some(
          (word) => plainName(state) === word + verbOf(action).slice(1).join(''),
        ),
      ) ??
      states.find((state) => verbOf(action).length > 1 && plainName(state) === verbOf(action).at(-1))
    const to = named ?? onlyTarget(action, states) ?? namedLast(action, states)
    return said?.to[0] ? { to: said.to[0], quote: said.sentence } : to === undefined ? undefined : { to }
  }
  const outcomes = new Map(actions.map((action) => [action, outcomeOf(action)]))
  const isGeneral = generalBlocks(service.document)
  /** The action in whose own section an arrow stands, unless the arrow is one of a whole diagram. */
  const ownersOf = (block: Block): Endpoint[] => {
    const owners = isGeneral.has(block) ? [] : actions.filter(({ route }) => route.blocks.includes(block))
    const targets = new Set(drawn.filter((arrow) => owners[0]?.route.blocks.includes(arrow.block)).map(({ to }) => to))
    return owners.length === 1 && targets.size === 1 ? owners : []
  }
  const isOfUpdate = (quote: Quote): boolean =>
    endpointsOf(service, resource, 'change').some(({ route }) => route.sentences.some((sentence) => sentence === quote))
  const byUpdate = (trigger: string): boolean =>
    endpointsOf(service, resource, 'change').length > 0 &&
    (/\b(?:PATCH|PUT)\b/.test(trigger) ||
      (all.length === 0 && !/\b(?:automatic\w*|system|timer?)\b/i.test(trigger) && !DURATION.test(trigger)))
  const moves = arrows.flatMap(({ from: sources, to, trigger, quote, block, actions: named }): Move[] => {
    const from = sources === 'any' ? live(to) : sources.filter((state) => state !== to || !named)
    const move = { from, to, quotes: [quote], guesses: [] }
    const routed = routesIn(trigger).map(({ path }) => shapeOfPath(path))
    const spoken = [
      ...new Set(
        named ??
          actionsIn(
            trigger,
            actions,
            statesIn(trigger, states).filter(
              ({ index }) =>
                trigger.charAt(index - 1) === '`' &&
                !actions.some((action) => trigger.startsWith(`${moveName(action)}\``, index)),
            ),
          ).map(({ action }) => action),
      ),
    ]
    const leadsThere = actions.filter((action) => outcomes.get(action)?.to === to)
    const isTimed = DURATION.test(trigger) && spoken.every((action) => !leadsThere.includes(action))
    const likely = spoken.filter((action) => leadsThere.includes(action))
    const chosen = [
      (named?.length ? named : actions).filter(({ route }) =>
        routed.some((path) => shapeOfPath(route.path).endsWith(path) && path.endsWith(route.segments.at(-1) ?? '')),
      ),
      likely,
      isTimed ? [] : spoken.slice(0, 1),
      isTimed || !block ? [] : ownersOf(block),
      byUpdate(trigger) || isTimed ? [] : leadsThere.slice(0, 1),
    ].find(({ length }) => length > 0)
    if (from.length === 0) return []
    if (chosen) return chosen.map((action) => ({ ...move, name: moveName(action), action }))
    const after = DURATION.exec(trigger)
      ?.slice(1)
      .find((text) => text && parseDuration(text))
    if (generic && !after) return [{ ...move, name: moveName(generic), action: generic }]
    return [{ ...move, name: byUpdate(trigger) || (!after && isOfUpdate(quote)) ? 'update' : `become ${to}`, after }]
  })
  // Where as many actions as moves are left over, they belong together, in the order of the document.
  const spare = actions.filter((action) => !outcomes.get(action) && !moves.some((move) => move.action === action))
  const unmade = [
    ...new Set(moves.filter(({ name, after }) => name.startsWith('become ') && !after).map(({ name }) => name)),
  ]
  for (const [index, move] of spare.length === unmade.length ? moves.entries() : []) {
    const action = spare[unmade.indexOf(move.name)]
    const why =
      spare.length === 1
        ? `No other action leads to ${move.to}.`
        : 'The actions are taken to be in the order of the moves.'
    if (action)
      moves[index] = { ...move, name: moveName(action), action, guesses: [{ why, instead: { to: NOT_SHOWN } }] }
  }
  const made = new Set(moves.map(({ action }) => action))
  // "You can publish an archived one again" gives a move a further start.
  const further = told.flatMap(({ from, to, actions: [action, other], sentence, isRefusal, isAdvice }) => {
    const move =
      drawn.length === 0 &&
      to.length === 0 &&
      !other &&
      !isRefusal &&
      !isAdvice &&
      /\b(?:can|may)\b/.test(sentence.plain)
        ? moves.find((one) => action && one.action === action)
        : undefined
    return move ? [{ ...move, from: from.filter((state) => state !== move.to), quotes: [sentence] }] : []
  })
  return [
    ...moves,
    ...further,
    ...actions.flatMap((action): Move[] => {
      const outcome = made.has(action) ? undefined : outcomes.get(action)
      return outcome ? [undrawn(action, outcome, told, live(outcome.to))] : []
    }),
  ]
}

function isFinal({ statements, states, arrows }: Machine, state: string): boolean {
  const isDrawnAsEnd =
    arrows.some(({ to }) => to === state) &&
    arrows.every(({ from }) => from === 'any' || !from.includes(state)) &&
    arrows.some(({ from }) => from !== 'any' && from.length > 0)
  return (
    isDrawnAsEnd ||
    statements.some(
      (statement) =>
        SAYS_FINAL.test(saidOf(statement)) &&
        statesIn(saidOf(statement), states).some((named) => named.state === state),
    )
  )
}

/** The move of an action that no arrow draws, from what separate sentences say of its start and its end. */
function undrawn(
  action: Endpoint,
  { to, quote }: { to: string; quote?: Quote },
  told: readonly Said[],
  live: readonly string[],
): Move {
  const said = groupBy(
    told.filter(
      ({ actions, from, isAdvice }) => !isAdvice && actions.includes(action) && from.some((state) => state !== to),
    ),
    ({ isRefusal }) => isRefusal,
  )
  const [allowed, refused] = [said.get(false) ?? [], said.get(true) ?? []]
  const from =
    allowed.length > 0
      ? allowed.flatMap((move) => move.from)
      : live.filter((state) => !refused.some((move) => move.from.includes(state)))
  const sentences = [...allowed, ...refused].map(({ sentence }) => sentence)
  settle({ sentences: refused.map(({ sentence }) => sentence) })
  const guesses = [
    ...(quote
      ? []
      : [
          {
            why: plainName(to).includes(plainName(moveName(action)).slice(0, 3))
              ? `"${moveName(action)}" names the state ${to}.`
              : `Of the states, ${to} fits "${moveName(action)}" best.`,
            instead: { to: NOT_SHOWN },
          },
        ]),
    ...(sentences.length > 0
      ? []
      : [{ why: 'Nothing limits the states that it starts from.', instead: { from: NOT_SHOWN } }]),
  ]
  return {
    name: moveName(action),
    action,
    from: [...new Set(from)].filter((state) => state !== to),
    to,
    quotes: [...new Set([...(quote ? [quote] : []), ...sentences])],
    guesses,
  }
}

/** The state that an action's own sentences lead to, if they lead to just one. */
function onlyTarget({ route }: Endpoint, states: readonly string[]): string | undefined {
  const [target, other] = new Set(
    route.sentences.flatMap(({ said }) =>
      statesIn(said, states).flatMap(({ state, isTarget }) => (isTarget ? state : [])),
    ),
  )
  return other === undefined ? target : undefined
}

/** The state that an action's own sentences name last, if they name another first and the two are no alternatives. */
function namedLast({ route }: Endpoint, states: readonly string[]): string | undefined {
  const text = route.sentences
    .map(({ said }) => said)
    .filter((said) => !namesRefusedStates(said))
    .join(' ')
    .slice(0, 1000)
  const [before, last] = statesIn(text, states).slice(-2)
  const between = text.slice((before?.index ?? 0) + (before?.state.length ?? 0), last?.index)
  return before && last && before.state !== last.state && !/^\W*(?:(?:or|and|nor)\W+)?(?:an?\W+)?$/.test(between)
    ? last.state
    : undefined
}
