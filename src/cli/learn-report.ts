import { counted } from '../base/quantity.js'
import type { Remark, Summary } from '../learn/summary.js'
import type { Colors } from './output.js'

const MOST_SHOWN = 6

/** The summary of `learn` as text. Without `verbose`, each list is cut short and the refuted rules are only counted. */
export function showSummary(summary: Summary, { bold, dim }: Colors, verbose: boolean): string {
  const { exchanges, reproduced, statuses, parts, passedOver } = summary
  const section = (title: string, lines: readonly string[]): string[] => {
    const shown = verbose ? lines : lines.slice(0, MOST_SHOWN)
    const rest = lines.length - shown.length
    return lines.length === 0
      ? []
      : ['', bold(title), ...shown, ...(rest > 0 ? [dim(`  and ${rest} more; --verbose lists them`)] : [])]
  }
  const remarks = (all: readonly Remark[]): string[] =>
    all.map(({ subject, message, entries }) => `  ${subject}: ${message} ${dim(`(${entries})`)}`)
  const gained = parts.filter(({ rules }) => rules > 0).map(({ name, rules }) => `${rules} for ${name}`)
  const unshown = parts.filter(({ state }) => state === 'open' || state === 'unread').map(({ name }) => name)
  const unused = Object.entries(passedOver).map(([reason, count]) => `${reason} ${count}`)
  return [
    bold(
      `The result reproduces ${reproduced} of ${counted(exchanges, 'exchange')} with ${summary.origin} whole, and the status of ${statuses}.`,
    ),
    `Rules kept: ${gained.join(', ') || 'none'}. Refuted: ${summary.refuted.length}.`,
    ...(unshown.length > 0 ? [`Not shown: ${unshown.join(', ')}.`] : []),
    ...(unused.length > 0 ? [dim(`Entries not used: ${unused.join('; ')}.`)] : []),
    ...section('The service departs from its contract', remarks(summary.departures)),
    ...section('Not reproduced', remarks(summary.misses)),
    ...section(
      'Still open, and what would settle it',
      summary.open.map(({ about, request }) => `  ${about}. ${dim(request)}`),
    ),
    ...(verbose ? section('Refuted', remarks(summary.refuted)) : []),
  ].join('\n')
}
