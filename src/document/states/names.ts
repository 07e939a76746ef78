import { nounOf, plainName } from '../../base/words.js'
import { outcomesOf } from '../../infer/effects.js'
import { type Block, isIn, plainOf, type Statement, saidOf, statementsIn } from '../text/outline.js'
import { tickedIn, withoutTicks } from '../text/sentence.js'
import type { Arrow } from './arrow.js'
import type { Machine } from './machine.js'

const TELLS_OF_A_MOVE =
  /\b(?:makes?|marks?|becomes?|moves?|goes|takes?|turns?|changes?|starts?|begins?|from|while|only|final|terminal|status|state)\b/i
const FROM_TO =
  /\bfrom (?:the )?([A-Za-z]\w*(?:(?:,| or|, or) [A-Za-z]\w*)*) (?:back )?to ([A-Za-z]\w*)(?= *(?:$|[.,;(]|when|and))/g
const NO_STATE =
  /^(?:null|true|false|POST|PATCH|PUT|DELETE|GET|MUST|SHALL|SHOULD|HTTP|JSON|it|one|another|there|here|the|a)$/

/** These three match a state by the words around it. The first two need it set off by backticks or quotes. */
const IN_A_STATES_PLACE =
  /\b(?:to|from|in|as|is|are|becomes?|it|them|status|state) [`"]([\w-]+)[`"](?! (?:call|action|endpoint|request))|\ban? [`"]([\w-]+)[`"] (?!call|action|endpoint|request|of\b|and\b)\w/g
const AS_THE_FIRST =
  /\b(?:(?:starts?|begins?)(?: out| off| life)? (?:in|as)(?: the| an?)?|(?:status|state)`? (?:of|is initially)) [`"]([\w-]+)[`"]/g
const AS_A_TARGET = /\b(?:becomes?|(?:marks?|makes?) (?:it|them)(?: as)?|is now) (\w+)/g

const wordsAt = (place: RegExp, text: string): string[] =>
  [...text.replace(/\b4\d\d\b.*/, '').matchAll(place)].flatMap((match) => match.slice(1).find(Boolean) ?? [])

/** The words of a statement that are set off as names: by backticks, quotes or capitals, or between "from" and "to". */
function markedIn(statement: Statement): string[] {
  const text = saidOf(statement).replace(/\b4\d\d\b.*/, '')
  const [first] = statement.block.cells
  const isListed =
    statement.block.kind === 'entry' &&
    (first ? /^(?:state|status|stage|phase|value)/.test(first.column) : !text.includes('`'))
  return [
    ...(isListed ? (/^[a-z_]+(?=$|:| [—–-] )/i.exec(withoutTicks(first?.text ?? text)) ?? []) : []),
    ...tickedIn(text),
    ...(text.match(/(?<=")\w+(?=")|\b[A-Z][A-Z_]{3,}\b/g) ?? []),
    ...[...plainOf(statement).matchAll(FROM_TO)].flatMap(([, from = '', to = '']) => [...from.split(/,? or |, /), to]),
  ]
}

/** The states of a field that lists no values: those that the document draws, or else names where it tells of moves. */
export function statesNamed(
  arrows: readonly Arrow[],
  statements: readonly Statement[],
  { resource, field }: Pick<Machine, 'resource' | 'field'>,
): string[] {
  const { fields, uses } = resource
  const seen = [...(field.seen ?? []), ...[field.example, field.fallback].filter((value) => typeof value === 'string')]
  const isInPart = (block: Block): boolean =>
    isIn(block, 'states') || block.section.title.split(' ').some((word) => nounOf(word) === nounOf(field.name))
  const known = new Set(
    arrows
      .filter(({ block, from, to }) => isInPart(block) || [...from, to].some((state) => seen.includes(state)))
      .map(({ block }) => block.group ?? block),
  )
  const drawn = arrows
    .filter(({ block }) => known.has(block.group ?? block))
    .flatMap(({ from, to }) => [...(from === 'any' ? [] : from), to])
  const ofActions = uses.flatMap(({ kind, route }) => (kind === 'action' ? statementsIn(route.blocks) : []))
  const telling = [
    ...statements.filter(({ block, text }) => isInPart(block) || tickedIn(text).some((word) => seen.includes(word))),
    ...ofActions.filter(({ text }) => TELLS_OF_A_MOVE.test(text)),
  ]
  const ofCreates = uses.flatMap(({ kind, route }) => (kind === 'create' ? route.sentences : []))
  const outcomes = new Set(
    uses.flatMap(({ steps }) =>
      steps.slice(-1).flatMap((step) => outcomesOf(plainName(step)).filter((word) => word !== step)),
    ),
  )
  const texts = [...[...statements, ...ofActions].map(saidOf), ...ofCreates.map(({ said }) => said)].slice(0, 400)
  const namesAnOutcome = (text: string): boolean => text.match(/\w+/g)?.some((word) => outcomes.has(word)) ?? false
  const placed = [
    ...[...telling.map(saidOf), ...texts.filter(namesAnOutcome)].flatMap((text) => wordsAt(IN_A_STATES_PLACE, text)),
    ...(outcomes.size > 0 ? texts.flatMap((text) => wordsAt(AS_THE_FIRST, text)) : []),
    ...texts.flatMap((text) => wordsAt(AS_A_TARGET, text)).filter((word) => outcomes.has(word)),
  ]
  const others = new Set([
    ...uses
      .flatMap(({ steps }) => steps.map(plainName))
      .filter((step) => !placed.some((word) => plainName(word) === step)),
    ...[...fields.values()]
      .flatMap((facts) => [facts.name, ...(facts === field ? [] : (facts.values ?? []))])
      .map((name) => plainName(String(name))),
  ])
  const isState = (word: string): boolean =>
    /^[A-Za-z][\w-]*$/.test(word) && !NO_STATE.test(word) && !others.has(plainName(word))
  const listed = telling
    .filter(({ block }) => block.cells.length > 0 && !known.has(block.group ?? block))
    .flatMap((statement) => markedIn(statement).slice(0, 1))
  const said =
    drawn.length > 0 ? [...drawn, ...listed.filter(isState)] : [...telling.flatMap(markedIn), ...placed].filter(isState)
  // Values that only examples show may be a few among many, so alone they make no states.
  return [
    ...new Map(
      [...said, ...(said.length > 0 ? seen.filter((state) => /^[\w -]+$/.test(state)) : [])].map((state) => [
        plainName(state),
        state,
      ]),
    ).values(),
  ].slice(0, 100)
}
