import { showPosition } from '../base/position.js'
import { counted } from '../base/quantity.js'
import { type Palette, someOf } from '../verify/reports/text.js'
import type { Recording } from './record/recorder.js'
import type { Coverage, Summary, ViolationSummary } from './summary.js'
import { isError, type Violation } from './violation.js'

const MOST_NAMED = 5

/** Replaces control characters and truncates, so that a client's text cannot steer the terminal or forge a line. */
const oneLine = (text: string): string => text.replace(/\p{Cc}/gu, ' ').slice(0, 300)

const titleOf = ({ name, subject }: Violation): string => oneLine(name === subject ? name : `${name}: ${subject}`)

/** Formats a violation as one line of the log. */
export function showViolation(violation: Violation): string {
  const { by, name, message, at } = violation
  return `${by}, ${name}: ${oneLine(message)}${at ? ` (${showPosition(at)})` : ''}`
}

/** Formats the summary: the violations by cause, what was not checked, the coverage, and a line of totals. */
export function showSummary(summary: Summary, colors: Palette): string {
  const blocks = [
    ...summary.violations.map((finding) => showFinding(finding, colors)),
    summary.unchecked
      .map(({ reason, count }) => `${colors.dim('not checked')} in ${counted(count, 'request')}: ${oneLine(reason)}`)
      .join('\n'),
    showCoverage(summary.endpoints, colors),
    showTotal(summary, colors),
    summary.recording ? showRecording(summary.recording) : '',
  ]
  return blocks.filter((block) => block !== '').join('\n\n')
}

/** The command that makes a contract of a recording. */
export function learnCommand(file: string): string {
  const word = /^[\w./\\:-]+$/.test(file) ? file : `'${file.replaceAll("'", "'\\''")}'`
  return `ninefold learn ${word} -o contract.md`
}

export function showRecording({ file, exchanges, lost }: Recording): string {
  const missing = lost > 0 ? `; ${lost} more could not be written` : ''
  const next =
    exchanges > 0
      ? `Next: ${learnCommand(file)}`
      : 'Record again, and send the client’s requests to the proxy’s address.'
  return `Recorded ${counted(exchanges, 'exchange')} in ${file}${missing}.\n${next}`
}

function showFinding(finding: ViolationSummary, colors: Palette): string {
  const { severity, by, at, count, endpoints, message } = finding
  const row = (label: string, text: string): string => `  ${colors.dim(label.padEnd(8))}${text}`
  return [
    `${(isError(finding) ? colors.red : colors.yellow)(`${by} ${severity}`)} ${colors.bold(titleOf(finding))}`,
    ...(at ? [row('stated', showPosition(at))] : []),
    row('seen', `${counted(count, 'time')}${endpoints.length > 0 ? `, at ${someOf(endpoints, MOST_NAMED)}` : ''}`),
    row('first', oneLine(message)),
  ].join('\n')
}

const isReached = ({ statuses }: Coverage): boolean => Object.keys(statuses).length > 0

function showCoverage(endpoints: readonly Coverage[], colors: Palette): string {
  const reached = endpoints.filter(isReached)
  const missed = endpoints.filter((endpoint) => !isReached(endpoint)).map(({ name }) => name)
  const width = Math.max(0, ...reached.map(({ name }) => name.length))
  const lines = reached.map(({ name, statuses }) => {
    const counts = Object.entries(statuses).map(([status, count]) => `${status} ${colors.dim(`×${count}`)}`)
    return `${name.padEnd(width)}  ${counts.join('  ')}`
  })
  return [...lines, ...(missed.length > 0 ? [`${colors.dim('not reached')} ${someOf(missed, MOST_NAMED)}`] : [])].join(
    '\n',
  )
}

function showTotal({ requests, unanswered, violations, endpoints }: Summary, colors: Palette): string {
  const sum = (findings: readonly ViolationSummary[]): number => findings.reduce((total, { count }) => total + count, 0)
  const errors = (['service', 'client'] as const).flatMap((side) => {
    const count = sum(violations.filter((finding) => isError(finding) && finding.by === side))
    return count > 0
      ? [colors.red(`${counted(count, 'violation')} by ${side === 'service' ? 'the service' : 'clients'}`)]
      : []
  })
  const warnings = sum(violations.filter((finding) => !isError(finding)))
  const found = [
    ...(errors.length > 0 ? errors : [colors.green('No violations')]),
    ...(warnings > 0 ? [colors.yellow(counted(warnings, 'warning'))] : []),
  ]
  const traffic =
    counted(requests, 'request') + (unanswered > 0 ? `, ${unanswered} with no reply from the service` : '')
  return `${found.join(', ')}; ${traffic}; ${endpoints.filter(isReached).length} of ${counted(endpoints.length, 'endpoint')} reached`
}
