import { isList, type Json } from '../../base/json.js'
import type { Evidence } from '../evidence.js'
import { commonest, count, isNeutral, isWord } from '../traffic/values.js'

const LARGEST_NUMBER = 1000

/** Text of the same form with none of its letters or digits, such as `ABC-1` for `TEA-7`. */
const scrambled = (text: string): string =>
  text
    .replace(/[a-z]+/g, (run) => 'abcdefghijklmnopqrstuvwxyz'.repeat(2).slice(0, run.length))
    .replace(/[A-Z]+/g, (run) => 'ABCDEFGHIJKLMNOPQRSTUVWXYZ'.repeat(2).slice(0, run.length))
    .replace(/\d+/g, (run) => '1234567890'.repeat(4).slice(0, run.length))

/**
 * A value like those that the service accepted, so that `verify` can send one. It is one of them only where that is a
 * word or a small number which several requests had.
 */
export function exampleOf(
  evidence: Evidence,
  path: readonly string[],
  sent: readonly (Json | undefined)[],
): Json | undefined {
  const { privacy, times } = evidence
  const values = sent.filter((value) => !isNeutral(value))
  const usual = commonest(values)
  if (isList(usual)) {
    const item = exampleOf(evidence, path, values.filter(isList).flat())
    return item === undefined ? undefined : [item]
  }
  if (privacy.isSecret(path.at(-1) ?? '', usual)) return undefined
  if (typeof usual === 'number')
    return usual <= LARGEST_NUMBER && privacy.allows(path, usual, false) ? usual : undefined
  if (typeof usual !== 'string') return undefined
  if (times.in(usual) !== undefined) return '2040-01-15T09:30:00Z'
  if (/^https?:\/\//.test(usual)) return 'https://example.com/'
  if (/^[^\s@]+@[^\s@]+\.\w+$/.test(usual)) return 'someone@example.com'
  if (!isWord(usual)) return undefined
  return count(values, (value) => value === usual) > 1 && /^[A-Za-z]/.test(usual) && privacy.allows(path, usual, false)
    ? usual
    : scrambled(usual)
}
