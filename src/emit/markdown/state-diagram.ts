import { ifStated, isOpen } from '../../model/open.js'
import { type StateMachine, showAfter } from '../../model/states.js'

const KEYWORDS = /^(state|note|class|classDef|style|direction|end|default|as|scale|hide)$/i

/** Escapes the characters that Mermaid would read as its own syntax. */
const escaped = (text: string): string => text.replace(/[^\p{L}\p{N}_ .-]/gu, (sign) => `#${sign.codePointAt(0)};`)

/** The machine as a fenced Mermaid diagram, which GitHub and GitLab draw. Rows with an open end are left out. */
export function stateDiagram({ states, transitions }: StateMachine): string {
  const isPlain = (state: string): boolean => /^[A-Za-z]\w*$/.test(state) && !KEYWORDS.test(state)
  const idOf = (state: string): string => (isPlain(state) ? state : `_${states.indexOf(state)}`)
  const aliases = states
    .filter((state) => !isPlain(state))
    .map((state) => `state "${escaped(state)}" as ${idOf(state)}`)
  const arrows = transitions.flatMap(({ from, move, to, after, guard }) => {
    if (isOpen(from) || isOpen(to)) return []
    const wait = ifStated(after)
    const label = `${escaped(move)}${wait === undefined ? '' : ` after ${escaped(showAfter(wait))}`}${guard ? ' (guarded)' : ''}`
    return (from.length > 0 ? from.map(idOf) : ['[*]']).map((source) => `${source} --> ${idOf(to)}: ${label}`)
  })
  return ['```mermaid', 'stateDiagram-v2', ...[...aliases, ...arrows].map((line) => `  ${line}`), '```'].join('\n')
}
