import { memo } from '../../base/memo.js'
import { plainName, wordsOf } from '../../base/words.js'
import { outcomesOf } from '../../infer/effects.js'
import { verbOf } from '../resources/uses.js'
import type { Endpoint } from '../service.js'

/** A state that a sentence names. */
export interface StateWord {
  readonly state: string
  readonly index: number
  /** Whether the words before it say that a record enters this state. */
  readonly isTarget: boolean
}

const BEFORE_A_TARGET =
  /(?:\b(?:to|into|becomes?|becoming|turns?|enters?|gives(?: you)?|yields|results in|(?:status|state)`? (?:will be|is set to)|then\b[^.;]{0,60}\b(?:status|state)`? (?:is|should be)|(?:makes?|making|leaves?|leaving|marks?) (?:it|them|the \w+|(?:an?|the) [\w`]+ \w+)|mark(?:s|ed|ing)?(?: [\w` ]{0,32})? as|(?:returns|responds|answers|get)\b[^.;]{0,40} with (?:the )?(?:status|state)|marked|(?:is|are) (?:now|then)|now|(?:after which|and then|afterwards|whereupon) (?:it|the \w+|its \w+) is|ends?(?: up)?(?: in| as)?|puts? (?:it|the \w+) in)|→|->|, (?:and )?(?:then|finally)|^\W*(?:[Tt]o|[Rr]esult|[Nn]ew (?:status|state)):)(?: back)?(?: (?:the|(?<=into |becomes |as )an?|status|state|stage))* ?[`"']?$/i
const PASSIVE =
  /\b(?:can(?:not|[’']t)?|may|must|shall|to|is|gets?)(?: not| only| also| then| still| no longer| never| first)* be (?:\w+,? (?:or |and )?){0,3}$/i

const spelt = (words: readonly string[]): string => words.join('[\\s_-]?')

const statesPattern = memo(
  (states: readonly string[]) =>
    new RegExp(
      String.raw`(?<![\w/.-])(?:${states
        .map((state) => spelt(wordsOf(state)))
        .sort((a, b) => b.length - a.length)
        .join('|')})(?![\w/]|\.\w)`,
      'gi',
    ),
)

/** The states that a text names. Where some stand in backticks or in capitals, others count only after such words as "a" or "is". */
export function statesIn(text: string, states: readonly string[]): StateWord[] {
  const found = [...text.matchAll(statesPattern(states))].flatMap(({ 0: word, index }) => {
    const state = states.find((one) => plainName(one) === plainName(word))
    const isMarked = /[`"']/.test(text.charAt(index - 1)) || (word === state && /[A-Z_]/.test(word))
    const before = text.slice(Math.max(0, index - 60), index)
    const isVerb =
      !isMarked && PASSIVE.test(before) && !/\b(?:must be|an?|the) $/.test(before) && /(?:ed|en|nt|id)$/.test(word)
    const standsAsState =
      isMarked || /\b(?:an?|is|are|or|in|from|to|still|while|it|except|but|left|leaves|once)\s$/i.test(before)
    // As in the item "`bound` after you bind it".
    const isOutcome = index <= 2 && /^[`"]? (?:after|once) /.test(text.slice(index + word.length))
    return state === undefined || isVerb
      ? []
      : [{ state, index, isMarked, standsAsState, isTarget: isOutcome || BEFORE_A_TARGET.test(before) }]
  })
  return found.some(({ isMarked }) => isMarked) ? found.filter(({ standsAsState }) => standsAsState) : found
}

const verbPattern = memo((endpoint: Endpoint): RegExp => {
  const words = verbOf(endpoint).filter(
    (word, index, all) => all.length === 1 || index > 0 || !/^(?:mark|set)$/.test(word),
  )
  const [first = '', ...rest] = words
  const stem = first.length > 3 ? first.replace(/[ey]$/, '') : first
  const forms = [
    `${stem}(?:e|y|e?s|ies|i?ed|${stem.at(-1)}?(?:ing|ed|al|ation|ion|ment))?`,
    ...outcomesOf(first).filter(
      (word) => !/^(?:active|inactive|running|open|enabled|disabled)$/.test(word) || word === first,
    ),
  ]
  return new RegExp(
    String.raw`(?<![\w.-])(?:${forms.join('|')})${rest.map((word) => `(?: it| them| the \\w+)?[\\s_-]?${word}`).join('')}(?![\\w-])`,
    'gi',
  )
})

/** Where a text names each of these actions, in any form of its verb. A word that is one of `states` names none. */
export function actionsIn(
  text: string,
  actions: readonly Endpoint[],
  states: readonly StateWord[] = [],
): { action: Endpoint; index: number }[] {
  const found = actions.flatMap((action) =>
    [...text.matchAll(verbPattern(action))].map(({ 0: word, index }) => ({ action, index, word })),
  )
  const longest = found.filter(
    ({ index, word }) => !found.some((other) => other.index === index && other.word.length > word.length),
  )
  return longest.filter(({ index }) => !states.some((state) => state.index === index)).sort((a, b) => a.index - b.index)
}

export const EDITING =
  /\b(?:edit\w*|updat\w+|chang(?:e|es|ed|ing)|modif\w+|amend\w*|patch\w*|PUT|replac\w+|mutable|read-only|frozen)\b/i
export const DELETING = /\b(?:delet\w+|remov\w+|discard\w*|destroy\w*)\b/i
