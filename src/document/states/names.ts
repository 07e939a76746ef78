import { nounOf, plainName } from '../../base/words.js'
import { outcomesOf } from '../../infer/effects.js'
import type { Endpoint } from '../service.js'
import { type Block, isIn, plainOf, type Statement, saidOf, statementsIn } from '../text/outline.js'
import { tickedIn, withoutTicks } from '../text/sentence.js'
import type { Arrow } from './arrow.js'
import { markedFirst } from './first.js'
import type { Machine } from './machine.js'
import { actionsIn } from './words.js'

const TELLS_OF_A_MOVE =
  /\b(?:makes?|marks?|becomes?|moves?|goes|takes?|turns?|changes?|starts?|begins?|from|while|only|must be|has to be|final|terminal|status|state)\b/i
const LEADS_TO_MOVES = /\b(?:(?:status|state) (?:changes|flow|moves)|transitions|life ?cycle)\b[^.]{0,30}:$/i
/** Matches the name of a time or an id, which is a field's. */
const FIELD_NAME = /[a-z](?:_at|At|_id|Id)$/
const LISTS_STATES = /\b(?:statuses|states|stages|phases)(?: are)?:? [`"]|\((?:initial|final)\)/
/** The most statements that are searched for states, as each is compared with every action. */
const MOST_STATEMENTS = 400
const FROM_TO =
  /\bfrom (?:the )?([A-Za-z]\w*(?:(?:,| or|, or) [A-Za-z]\w*)*) (?:back )?to ([A-Za-z]\w*)(?= *(?:$|[.,;(]|when|and))/g
/** Matches the end of a sentence from where it names an error, whose code is no state. */
const AN_ERROR = /(?:\b4\d\d\b|\b(?:fails?|refused|rejected) with\b|\b(?:code|error|header) [`"]).*/
/** Matches a move that fills a cell or a clause, as in "open or held to closed". */
const ONE_TO_ANOTHER =
  /(?<=[,:;(—–] ?|\s{2}|\d |\/\S{1,40} )[A-Za-z]\w*(?: or [A-Za-z]\w*)? to [A-Za-z]\w*(?= *(?:$|[.,;)]))/g
/** Matches a name in the place of something that an action is sent. */
const AN_INPUT =
  /\b(?:with|missing|optional|required|sends?|accepts) (?:an? |the )?`[a-z]+[_A-Z]\w*`|\b(?:missing|optional|accepts) `\w+`/g
const NO_STATE =
  /^(?:null|true|false|POST|PATCH|PUT|DELETE|GET|MUST|SHALL|SHOULD|HTTP|JSON|it|one|another|there|here|the|a|data|items|results?|errors?|message|code|meta|reason)$/

/** These four match a state by the words around it. The first three need it set off by backticks or quotes. */
const IN_A_STATES_PLACE =
  /\b(?:to|from|in|as|is|are|becomes?|it|them|status|state) [`"]([\w-]+)[`"](?! (?:call|action|endpoint|request))|\ban? [`"]([\w-]+)[`"] (?!call|action|endpoint|request|of\b|and\b)\w/g
const AS_THE_FIRST =
  /\b(?:(?:starts?|begins?)(?: out| off| life)? (?:in|as)(?: the| an?)?|(?:status|state)`? (?:of|=|is initially)|`status`(?= \()) \(?[`"]([\w-]+)[`"]/g
const AS_A_MARKED_TARGET = /\b(?:becomes|(?:marks|makes) it(?: as)?|(?:status|state) to) [`"]([\w-]+)/g
const AS_A_TARGET =
  /\b(?:becomes?|(?:marks?|makes?) (?:it|them)(?: as)?|is now|gives you|(?:goes|moves|(?:takes|moves) it)(?: back)? to) (\w+)/g

const wordsAt = (place: RegExp, text: string): string[] =>
  [...text.replace(AN_ERROR, '').matchAll(place)].flatMap((match) => match.slice(1).find(Boolean) ?? [])

/** The words of a statement that are set off as names: by backticks, quotes or capitals, or between "from" and "to". */
function markedIn(statement: Statement): string[] {
  const text = saidOf(statement)
    .replace(/`?\{"[^{}]*\}`?/g, '')
    .replace(AN_ERROR, '')
  const [first] = statement.block.cells
  const isListed =
    statement.block.kind === 'entry' &&
    (first ? /^(?:state|status|stage|phase|value)/.test(first.column) : !text.includes('`'))
  return [
    ...(isListed ? (/^[a-z_]+(?=$|:| [—–-] )/i.exec(withoutTicks(first?.text ?? text)) ?? []) : []),
    ...tickedIn(text.replace(AN_INPUT, '')),
    ...(text.match(/(?<=")\w+(?=")|\b[A-Z][A-Z_]{3,}\b/g) ?? []),
    ...[...plainOf(statement).matchAll(FROM_TO)].flatMap(([, from = '', to = '']) => [...from.split(/,? or |, /), to]),
  ]
}

/** The states of a field that lists no values: those that the document draws, or else names where it tells of moves. */
export function statesNamed(
  arrows: readonly Arrow[],
  statements: readonly Statement[],
  { resource, field }: Pick<Machine, 'resource' | 'field'>,
  actions: readonly Endpoint[],
  codes: ReadonlySet<string>,
): string[] {
  const { fields, uses, nouns } = resource
  // "Empty at first" names no state, so the word must be set off, or be in capitals.
  const marked = markedFirst(field) ?? ''
  const first =
    /^[A-Z_]{3,}$/.test(marked) || field.quotes.some(({ text }) => marked !== 'null' && text.includes(`\`${marked}\``))
      ? marked
      : undefined
  const seen = [
    ...(field.seen ?? []),
    ...[field.example, field.fallback, first].filter((value) => typeof value === 'string'),
  ]
  const verbs = actions.map(({ steps }) => plainName(steps.at(-1) ?? ''))
  const outcomes = new Set(verbs.flatMap((verb) => outcomesOf(verb).filter((word) => word !== verb)))
  const isInPart = (block: Block): boolean =>
    isIn(block, 'states') ||
    LEADS_TO_MOVES.test(block.labels[0] ?? '') ||
    block.section.title.split(' ').some((word) => nounOf(word) === nounOf(field.name))
  const isOfStates = ({ block, from, to, trigger }: Arrow): boolean =>
    isInPart(block) ||
    field.quotes.includes(block) ||
    (from.length > 0 &&
      /^[`"]/.test(block.text) &&
      actions.some(({ route }) => route.blocks.includes(block)) &&
      block.cells.length === 0) ||
    [...from, to].some((state) => seen.includes(state)) ||
    (from.length > 0 &&
      ![...from].some((word) => fields.has(word)) &&
      (outcomes.has(plainName(to)) ||
        (!/^\d/.test(to) && actionsIn(trigger, actions).length > 0 && !nouns.includes(nounOf(to)))))
  const known = new Set(arrows.filter(isOfStates).map(({ block }) => block.group ?? block))
  const drawn = arrows
    .filter(({ block }) => known.has(block.group ?? block))
    .flatMap(({ from, to }) => [...(from === 'any' ? [] : from), to])
  const ofActions = statementsIn(actions.flatMap(({ route }) => route.blocks))
  const telling = [
    ...statements.filter(
      ({ block, text }, index) =>
        isInPart(block) ||
        tickedIn(text).some((word) => seen.includes(word)) ||
        (index < MOST_STATEMENTS &&
          actions.length > 0 &&
          (LISTS_STATES.test(text) || actionsIn(text, actions).length > 0)),
    ),
    ...ofActions.filter(
      ({ text }) => TELLS_OF_A_MOVE.test(text) || text.match(/\w+/g)?.some((word) => outcomes.has(plainName(word))),
    ),
  ]
  const ofCreates = uses.flatMap(({ kind, route }) => (kind === 'create' ? route.sentences : []))
  const texts = [...[...statements, ...ofActions].map(saidOf), ...ofCreates.map(({ said }) => said)].slice(
    0,
    MOST_STATEMENTS,
  )
  const pairs = ofActions.flatMap((one) =>
    [...plainOf(one).matchAll(ONE_TO_ANOTHER)].map(([pair]) => pair.split(/,? or |, | to /)),
  )
  const isChained = (pair: string[]): boolean =>
    pair.some(
      (word) =>
        seen.includes(word) ||
        outcomes.has(plainName(word)) ||
        pairs.some((other) => other !== pair && other.join() !== pair.join() && other.includes(word)),
    )
  const placed = [
    ...pairs.slice(0, MOST_STATEMENTS).filter(isChained).flat(),
    ...telling.map(saidOf).flatMap((text) => wordsAt(IN_A_STATES_PLACE, text)),
    ...(actions.length > 0 ? texts.flatMap((text) => wordsAt(AS_THE_FIRST, text)) : []),
    ...texts.flatMap((text) => wordsAt(AS_A_TARGET, text)).filter((word) => outcomes.has(word) || word.includes('_')),
  ]
  const others = new Set([
    ...nouns,
    ...verbs.filter((verb) => !placed.some((word) => plainName(word) === verb)),
    ...[...fields.values(), field]
      .flatMap((facts) => [facts.name, ...(facts === field ? [] : (facts.values ?? []))])
      .map((name) => plainName(String(name))),
  ])
  const isState = (word: string): boolean =>
    /^[A-Za-z][\w-]*$/.test(word) &&
    !NO_STATE.test(word) &&
    !FIELD_NAME.test(word) &&
    !codes.has(word) &&
    !others.has(plainName(word))
  const listed = telling
    .filter(({ block }) => block.cells.length > 0 && !known.has(block.group ?? block))
    .flatMap((statement) => markedIn(statement).slice(0, 1))
  const said =
    drawn.length > 0
      ? [
          ...drawn,
          ...[...listed, ...ofActions.flatMap((one) => wordsAt(AS_A_MARKED_TARGET, saidOf(one)))].filter(isState),
        ]
      : [...telling.flatMap(markedIn), ...placed].filter(isState)
  // Values that only examples show may be a few among many, so alone they make no states.
  const all = [...said, ...(said.length > 0 ? seen.filter((state) => /^[\w -]+$/.test(state)) : [])]
  return [...new Map(all.map((state) => [plainName(state), state])).values()].slice(0, 100)
}
