import { nounOf, plainName } from '../../base/words.js'
import { type Block, isIn, plainOf, type Statement, saidOf, statementsIn } from '../text/outline.js'
import { tickedIn, withoutTicks } from '../text/sentence.js'
import type { Arrow } from './arrow.js'
import type { Machine } from './machine.js'

const TELLS_OF_A_MOVE =
  /\b(?:makes? it|becomes?|moves?|goes|takes? it|starts?|begins?|from|while|only|final|terminal)\b/i
const FROM_TO =
  /\bfrom (?:the )?([A-Za-z]\w*(?:(?:,| or|, or) [A-Za-z]\w*)*) (?:back )?to ([A-Za-z]\w*)(?= *(?:$|[.,;(]|when|and))/g
const NO_STATE =
  /^(?:null|true|false|POST|PATCH|PUT|DELETE|GET|MUST|SHALL|SHOULD|HTTP|JSON|it|one|another|there|here|the|a)$/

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
  const others = new Set([
    ...uses.flatMap(({ steps }) => steps.map(plainName)),
    ...[...fields.values()]
      .flatMap((facts) => [facts.name, ...(facts === field ? [] : (facts.values ?? []))])
      .map((name) => plainName(String(name))),
  ])
  const isState = (word: string): boolean =>
    /^[A-Za-z][\w-]*$/.test(word) && !NO_STATE.test(word) && !others.has(plainName(word))
  const listed = telling
    .filter(({ block }) => block.cells.length > 0 && !known.has(block.group ?? block))
    .flatMap((statement) => markedIn(statement).slice(0, 1))
  const said = drawn.length > 0 ? [...drawn, ...listed.filter(isState)] : telling.flatMap(markedIn).filter(isState)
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
