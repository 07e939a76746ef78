import type { Endpoint } from '../service.js'
import { actionsIn, statesIn } from './words.js'

/** What one clause says of a move. Any of its three parts may be empty. */
export interface Told {
  from: string[]
  to: string[]
  actions: Endpoint[]
}

const NEGATED = /\b(?:cannot|can[’']t|not|never|no longer|neither|nor|isn[’']t|until|nothing|read-only)\b/i
/** Matches two denials that cancel out: "One that is not `held` cannot be claimed". */
const NOT_THEN_CANNOT =
  /\b(?:is not|are not|isn[’']t|aren[’']t) (?:in |an? )?\S+ (?:\w+ )?(?:cannot|can[’']t|may not)\b/i
export const UNLESS = /\b(?:unless|except|other than|anything but|but not)\b/i
const REFUSED = /\b(?:4\d\d|fails?|refuse[sd]?|rejected with|errors?|conflict)\b/i

/** Matches a word such as "refuse" or "fail" where it names an action or a state, and so refuses nothing. */
const NAMES_A_MOVE =
  /(?<=\/|\b(?:to|becomes|from) )(?:refused?|fail|error)\b|[`"](?:refused?|fail|error)[`"]|^\W*(?:refuse|fail)(?= moves| takes|:)/gi

/** Whether a clause names the states in which something is refused, and not those in which it is allowed. */
export function namesRefusedStates(written: string): boolean {
  const clause = written.replace(NAMES_A_MOVE, '')
  if (/\b(?:(?<!-)only|must be|has to be|required to be)\b/i.test(clause)) return false
  if (NOT_THEN_CANNOT.test(clause)) return false
  const turns = [NEGATED, UNLESS].filter((words) => words.test(clause)).length
  return (
    (turns +
      Number(
        REFUSED.test(clause) &&
          !/\b(?:cannot|can[’']t|(?:may|must|shall|can) (?:not|never)|otherwise|any other|else)\b/i.test(clause),
      )) %
      2 ===
    1
  )
}

export const clausesOf = (text: string): string[] =>
  text.split(/;|, (?:but(?! only)|while|whereas|otherwise) |\s[—–]\s(?=any|other)|\((?=any|other|else)/)

const TO_THE_NEXT = /^[`"]? ?(?:>|»|,? (?:and )?then) ?[`"]?$/

/** The moves that a clause tells of, as in "Reject takes it from `logged` or `received` to `rejected`". */
export function movesIn(clause: string, states: readonly string[], actions: readonly Endpoint[]): Told[] {
  const named = statesIn(clause, states)
  const words = [...named, ...actionsIn(clause, actions, named)].sort((a, b) => a.index - b.index)
  const moves: Told[] = []
  let [told, end]: [Told, number] = [{ from: [], to: [], actions: [] }, 0]
  let last: keyof Told | undefined
  const next = (from: string[] = []): void => {
    moves.push(told)
    told = { from, to: [], actions: [] }
  }
  for (const word of words) {
    const gap = clause.slice(end, word.index).replace(/^\S*/, '').replace(/[`"']/g, '')
    const isListed = /^[\s,]*(?:(?:or|and)\s*)?(?:(?:an?|to)\s*)?$/.test(gap)
    const startsAMove = /^\S+ (?:back )?to /.test(clause.slice(word.index))
    end = word.index
    if ('action' in word) {
      if (told.actions.includes(word.action)) continue
      if (told.actions.length > 0 && !(last === 'actions' && isListed) && (told.to.length > 0 || told.from.length > 0))
        next()
      told.actions.push(word.action)
      last = 'actions'
    } else if (word.isTarget || (last === 'to' && isListed && !/\band\b/.test(gap) && !startsAMove)) {
      if (told.to.length > 0 && !(last === 'to' && isListed && /or|,/.test(gap)))
        next(/\b(?:then|finally)\b|^\s*to\s*$/.test(gap) && told.actions.length === 0 ? told.to : [])
      told.to.push(word.state)
      last = 'to'
    } else {
      const isComplete = told.from.length > 0 && (told.to.length > 0 || told.actions.length > 0)
      if (last !== 'from' && isComplete) next()
      told.from.push(word.state)
      last = 'from'
    }
  }
  next()
  // "`lend` (available > on loan)": of two states that no list joins, the second is where the action leads.
  const [before, after, more] = named
  if (
    moves.length === 1 &&
    before &&
    after &&
    !more &&
    TO_THE_NEXT.test(clause.slice(before.index + before.state.length, after.index))
  )
    for (const move of moves) if (move.to.length === 0 && move.actions.length === 1) move.to = move.from.splice(1)
  // "A `placed` order becomes `paid` when … or `void` when …": the later moves start where the first does.
  for (const [index, move] of moves.entries()) if (move.from.length === 0) move.from = moves[index - 1]?.from ?? []
  return moves
}
