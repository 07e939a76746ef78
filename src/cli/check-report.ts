import { showPosition } from '../base/position.js'
import { counted } from '../base/quantity.js'
import { isError } from '../load/diagnostics/report.js'
import { printable, showDiagnostics } from '../load/diagnostics/show.js'
import type { Loaded } from '../load/loaded.js'
import { type DocumentReading, draftCommand } from '../load/loaded.js'
import { type Contract, resourcesOf } from '../model/contract.js'
import { ifStated } from '../model/open.js'
import { type OpenPoint, PARTS, type PartName } from '../model/parts.js'
import { countNotes, showNotes, showNotUnderstood } from './notes-report.js'
import type { Colors } from './output.js'

const MOST_POINTS_OF_A_PART = 20
const MOST_DIAGNOSTICS = 50

export type OperationCounts = Readonly<Record<'stated' | 'inferable' | 'open', number>>

/**
 * Formats the report of `check`: the nine parts at a glance, then what is open, then what is wrong. The most pressing
 * comes last, nearest the prompt.
 */
export function showCheck(
  { contract, diagnostics, sources, document }: Loaded,
  operations: OperationCounts | undefined,
  colors: Colors,
): string {
  if (document) return showDocument(contract, document, colors)
  const errors = diagnostics.filter(isError)
  const shown = new Set([...errors, ...diagnostics.filter((found) => !isError(found))].slice(0, MOST_DIAGNOSTICS))
  const hidden = diagnostics.length - shown.size
  const blocks = [
    colors.bold(printable(contract.title)),
    showGlance(contract, colors),
    operations && showOperations(operations),
    // A cell that is wrong reads as open, so open points are listed only when there are no errors.
    ...(errors.length > 0 ? [] : PARTS.map((part) => showOpenPoints(contract, part, colors))),
    showDiagnostics(
      diagnostics.filter((found) => shown.has(found)),
      sources,
      colors,
    ),
    hidden > 0 ? `… and ${hidden} more, which --json lists.` : '',
    showVerdict(contract, errors.length, diagnostics.length - errors.length, colors),
  ]
  return blocks.filter(Boolean).join('\n\n')
}

function showDocument(contract: Contract, document: DocumentReading, colors: Colors): string {
  const blocks = [
    colors.bold(printable(contract.title)),
    showGlance(contract, colors, document.withGuesses.contract),
    ...showNotes(document, colors),
    showNotUnderstood(document, colors),
    [
      `An ordinary document: ${countNotes(document.notes)}. "ninefold mock" runs it as it is.`,
      `To correct or add to what was read, run "${draftCommand(contract.file)}".`,
    ].join('\n'),
  ]
  return blocks.filter(Boolean).join('\n\n')
}

function showOperations({ stated, inferable, open }: OperationCounts): string {
  const next =
    inferable > 0
      ? '\n"ninefold mock" runs the inferable ones as they are, and "ninefold draft" shows what it infers.'
      : ''
  return `Operations: ${stated} stated, ${inferable} inferable, ${open} open.${next}`
}

function showGlance(written: Contract, colors: Colors, contract = written): string {
  const paint = {
    stated: colors.green,
    guessed: colors.magenta,
    none: colors.dim,
    open: colors.yellow,
    unread: colors.yellow,
  }
  const lines = PARTS.map(({ number, name, title }) => {
    const { state, open } = contract.parts[name]
    const points =
      (state === 'stated' || state === 'none') && open.length > 0
        ? colors.yellow(counted(open.length, 'open point'))
        : ''
    const detail = [state === 'stated' ? contentsOf(contract, name).filter(Boolean).join(', ') : '', points]
      .filter(Boolean)
      .join('; ')
    const isGuessed = state === 'stated' && written.parts[name].state !== 'stated'
    const word = isGuessed ? 'guessed' : state
    return `  ${number}  ${title.padEnd(27)} ${paint[word](detail ? word.padEnd(8) : word)}${detail}`
  })
  return lines.join('\n')
}

function contentsOf(contract: Contract, part: PartName): (string | false | undefined)[] {
  const { shapes, machines, endpoints, authentication, events, errors, limits, versioning } = contract
  const some = (count: number, noun: string): string | false => count > 0 && counted(count, noun)
  const total = (counts: readonly number[]): number => counts.reduce((sum, count) => sum + count, 0)
  switch (part) {
    case 'purpose':
      return []
    case 'resources':
      return [some(resourcesOf(contract).length, 'resource'), some(shapes.size - resourcesOf(contract).length, 'shape')]
    case 'states':
      return [
        some(total([...machines.values()].map(({ states }) => states.length)), 'state'),
        some(
          total([...machines.values()].map(({ transitions }) => new Set(transitions.map(({ move }) => move)).size)),
          'move',
        ),
      ]
    case 'endpoints':
      return [
        some(endpoints.length, 'endpoint'),
        some(contract.effects.length, 'effect'),
        some(endpoints.filter(({ handler }) => handler).length, 'handler'),
      ]
    case 'authentication':
      return [...new Set(authentication.schemes.map(({ kind }) => kind)), some(authentication.roles.length, 'role')]
    case 'events':
      return [some(new Set(events.rules.map(({ type }) => type)).size, 'event'), events.stream && 'a stream']
    case 'errors':
      return [
        some(errors.rules.filter(({ condition }) => condition).length, 'condition'),
        some(errors.rules.filter(({ condition }) => !condition).length, 'own error'),
      ]
    case 'limits': {
      const all = [limits, ...endpoints.map((endpoint) => endpoint.limits)]
      const paged = endpoints.map(({ settings: { paging } }) => (paging === 'none' ? undefined : ifStated(paging)))
      return [
        some(new Set(all.flatMap(({ rates }) => rates)).size, 'rate'),
        all.some(({ bodySize }) => bodySize) && 'body size',
        paged.some((paging) => paging?.defaultSize ?? paging?.largestSize) && 'page sizes',
        all.some(({ timeOut }) => timeOut) && 'time-out',
      ]
    }
    case 'versioning':
      return [some(versioning.versions.length, 'version'), some(versioning.changes.length, 'change')]
  }
}

function showOpenPoints({ parts }: Contract, { number, name, title }: (typeof PARTS)[number], colors: Colors): string {
  const { state, open } = parts[name]
  // An unread part has a warning that says the same.
  if (open.length === 0 || state === 'unread') return ''
  const show = ({ message, hint, at }: OpenPoint): string[] => [
    `  - ${printable(message)}${at && state !== 'open' ? colors.dim(` (${showPosition(at)})`) : ''}`,
    ...hint.split('\n').map((line) => (line.trim() ? `    ${colors.cyan(printable(line))}` : '')),
  ]
  const more =
    open.length > MOST_POINTS_OF_A_PART
      ? [`  … and ${open.length - MOST_POINTS_OF_A_PART} more, which --json lists.`]
      : []
  return [
    colors.bold(`Open in ${number}. ${title}`),
    ...open.slice(0, MOST_POINTS_OF_A_PART).flatMap(show),
    ...more,
  ].join('\n')
}

function showVerdict({ parts }: Contract, errors: number, warnings: number, colors: Colors): string {
  const open = Object.values(parts).flatMap((part) => part.open).length
  const also = warnings > 0 ? `, ${counted(warnings, 'warning')}` : ''
  if (errors > 0) return colors.red(`${counted(errors, 'error')}${also}.`)
  return open > 0
    ? `No errors${also}, ${counted(open, 'open point')}.`
    : colors.green(`No errors${also}, and nothing is open.`)
}
