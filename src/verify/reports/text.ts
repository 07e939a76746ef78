import { groupBy } from '../../base/group-by.js'
import { showPosition } from '../../base/position.js'
import { counted } from '../../base/quantity.js'
import { PARTS } from '../../model/parts.js'
import {
  type CheckResult,
  countOf,
  headlineOf,
  isFinding,
  OUTCOMES,
  type Outcome,
  type Report,
  titleOf,
} from '../report.js'

type Paint = (text: string) => string

export interface Palette {
  readonly red: Paint
  readonly yellow: Paint
  readonly green: Paint
  readonly dim: Paint
  readonly bold: Paint
}

const MOST_NAMED = 3
const MOST_REASONS = 4
/** The rows of a terminal of that width that findings may fill: first in full, and then one line each. */
const [WIDTH, ROWS_IN_FULL, MOST_IN_BRIEF] = [120, 30, 16]

const paintOf = (colors: Palette, outcome: Outcome): Paint =>
  outcome === 'failed'
    ? colors.red
    : outcome === 'warned'
      ? colors.yellow
      : outcome === 'passed'
        ? colors.green
        : colors.dim

export const someOf = (names: readonly string[], most = MOST_NAMED): string =>
  names.slice(0, most).join(', ') + (names.length > most ? ` and ${names.length - most} more` : '')

const cut = (line: string, width: number): string => (line.length > width ? `${line.slice(0, width - 1)}…` : line)

function counts(checks: readonly CheckResult[], colors: Palette): string {
  const present = OUTCOMES.filter((outcome) => countOf(checks, outcome) > 0)
  return present.map((outcome) => paintOf(colors, outcome)(`${countOf(checks, outcome)} ${outcome}`)).join(', ')
}

/** Formats the report for a terminal, in about two screens: the headline, the findings, what was not done, and the totals. */
export function showReport(report: Report, colors: Palette): string {
  const { checks, requests, milliseconds, seed } = report
  const [reach = '', ...warnings] = headlineOf(report).toReversed()
  const total = `${counts(checks, colors) || 'Nothing was checked'}; ${requests} requests in ${(milliseconds / 1000).toFixed(1)} s, seed ${seed}`
  const unmatched = report.unmatched.map((line) =>
    colors.yellow(`No finding is "${line}", so it need not be accepted.`),
  )
  const blocks = [
    [...warnings.toReversed().map(colors.yellow), colors.bold(reach)].join('\n'),
    ...showFindings(checks, colors),
    [...showUnreached(report, colors), ...showSkipped(report, colors), ...showLeft(report, colors)].join('\n'),
    showParts(report, colors),
    [...unmatched, total].join('\n'),
  ]
  return blocks.filter((block) => block !== '').join('\n\n')
}

function showFindings(checks: readonly CheckResult[], colors: Palette): string[] {
  const isGrave = ({ part, name }: CheckResult): boolean => part === 'authentication' || name === 'server_error'
  const rank = (check: CheckResult): number =>
    Number(check.outcome === 'warned') * 4 + Number(!check.cases) * 2 + Number(!isGrave(check))
  const findings = checks.filter(isFinding).toSorted((a, b) => rank(a) - rank(b))
  const heading = (finding: CheckResult): string =>
    `${paintOf(colors, finding.outcome)(finding.outcome)} ${titleOf(finding)}`
  const full: string[] = []
  let rows = 0
  for (const finding of findings) {
    const lines = detailsOf(finding)
    rows += lines.reduce((sum, [, text]) => sum + Math.ceil((text.length + 11) / WIDTH), 2)
    if (rows > ROWS_IN_FULL && full.length > 0) break
    const details = lines.map(([label, text]) =>
      label === '' ? `    ${text}` : `  ${colors.dim(label.padEnd(9))}${text}`,
    )
    full.push([heading(finding), ...details].join('\n'))
  }
  const rest = findings.slice(full.length)
  const unnamed = rest.length - MOST_IN_BRIEF
  const more = `${unnamed > 0 ? `…and ${counted(unnamed, 'more finding')}. ` : ''}--html FILE and --json show each in full.`
  return rest.length === 0
    ? full
    : [...full, [...rest.slice(0, MOST_IN_BRIEF).map(heading), colors.dim(more)].join('\n')]
}

function detailsOf({ at, expected = '', actual = '', endpoints, reproduce }: CheckResult): [string, string][] {
  const facts = { stated: at ? showPosition(at) : '', 'seen at': someOf(endpoints), expected, actual }
  return [
    ...Object.entries(facts).filter(([, text]) => text !== ''),
    ...reproduce.map((command): [string, string] => ['', command]),
  ]
}

/** One line for each of the commonest reasons, with how many things it applies to and the first of them. */
function byReason(
  label: string,
  items: readonly (readonly [name: string, reason: string])[],
  colors: Palette,
): string[] {
  // Refusals differ in their bodies, and would each be a reason of their own.
  const groups = [...groupBy(items, ([, reason]) => /^it answered \d+/.exec(reason)?.[0] ?? reason)]
  const lines = groups
    .sort(([, a], [, b]) => b.length - a.length)
    .map(([reason, [[name, whole], ...others]]) => {
      const text = others.length === 0 ? `${name}: ${whole}` : `${name} and ${others.length} more: ${reason}`
      return `${colors.dim(label)} ${cut(text, 2 * WIDTH - label.length - 1)}`
    })
  const rest = groups.slice(MOST_REASONS).flatMap(([, group]) => group)
  const more = colors.dim(`${label} ${rest.length} more, for other reasons. --html FILE and --json list them.`)
  return lines.length > MOST_REASONS + 1 ? [...lines.slice(0, MOST_REASONS), more] : lines
}

const showUnreached = ({ endpoints }: Report, colors: Palette): string[] =>
  byReason(
    'not reached',
    endpoints.flatMap(({ name, obstacle }) => (obstacle === undefined ? [] : [[name, obstacle] as const])),
    colors,
  )

/** The skipped checks, except those at operations that were not reached, whose reason has been given. */
function showSkipped({ checks, endpoints }: Report, colors: Palette): string[] {
  const unreached = new Set(endpoints.filter(({ reached }) => !reached).map(({ name }) => name))
  const skipped = checks.filter(
    (check) =>
      check.outcome === 'skipped' &&
      !(check.endpoints.length > 0 && check.endpoints.every((name) => unreached.has(name))),
  )
  return byReason(
    'skipped',
    skipped.map((check) => [titleOf(check), check.message]),
    colors,
  )
}

const showLeft = ({ left }: Report, colors: Palette): string[] =>
  byReason(
    'left behind',
    left.map(({ record, reason }) => [record, reason]),
    colors,
  )

function showParts({ parts, checks }: Report, colors: Palette): string {
  const width = Math.max(...PARTS.map(({ title }) => title.length))
  const lines = parts.map(({ number, name, state }) => {
    const own = checks.filter(({ part }) => part === name)
    const isOnlyOpen = (state === 'open' || state === 'unread') && own.every(({ outcome }) => outcome === 'open')
    const summary =
      isOnlyOpen || own.length === 0 ? colors.dim(state === 'stated' ? 'nothing to check' : state) : counts(own, colors)
    return `${number}  ${(PARTS[number - 1]?.title ?? name).padEnd(width)}  ${summary}`
  })
  return lines.join('\n')
}
