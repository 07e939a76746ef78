import { groupBy } from '../../base/group-by.js'
import { type Path, toPointer } from '../../base/pointer.js'
import type { Entry } from '../../har/entry.js'
import { entriesIn, operationRule, type Rule } from '../draft.js'
import { keyOf } from '../traffic/observation.js'
import type { Study } from '../traffic/study.js'
import type { Outcome } from '../trial/replay.js'

/** The evidence for the row at a place of the draft, as a sentence or two. */
export type Notes = (...at: Path) => string | undefined

const MOST_NAMED = 3

/** Which entries these are, by their places in their files. The file is named only where there are several. */
export function showEntries(entries: readonly Entry[], files: readonly string[]): string {
  const names = entries
    .slice(0, MOST_NAMED)
    .map(({ file, number }) => (files.length > 1 ? `${files.indexOf(file) + 1}:${number}` : String(number)))
  const rest = entries.length - names.length
  return `${entries.length === 1 ? 'entry' : 'entries'} ${names.join(', ')}${rest > 0 ? ` and ${rest} more` : ''}`
}

function showRule({ says, entries, departs }: Rule, files: readonly string[]): string {
  const evidence = entries.length > 0 ? says.replace(/\.$/, ` (${showEntries(entries, files)}).`) : says
  return departs ? `Departure: ${evidence}` : evidence
}

export function notesOf(rules: readonly Rule[], files: readonly string[]): Notes {
  const byPlace = groupBy(
    rules.filter(({ says }) => says !== ''),
    ({ at }) => toPointer(at),
  )
  return (...at) => {
    const own = byPlace.get(toPointer(at))
    return own && [...new Set(own.map((rule) => showRule(rule, files)))].join(' ')
  }
}

/** A note for each route whose replies the rules do not all reproduce, so that a reader does not trust them too far. */
export const shortfallsOf = ({ routes }: Study, outcomes: ReadonlyMap<Entry, Outcome>): Rule[] =>
  routes.flatMap((route) => {
    const entries = entriesIn(route.seen.filter(({ entry }) => outcomes.get(entry)?.misses.length))
    return entries.length > 0
      ? [{ ...operationRule(keyOf(route), {}), says: 'Some replies are not reproduced.', entries }]
      : []
  })
