import type { Description } from './unread-words.js'
import { NUMBER, numberIn } from './values.js'

const CHARACTERS: readonly (readonly [words: string, range: string])[] = [
  ['lower[ -]?case (?:ascii )?letters', 'a-z'],
  ['(?:upper[ -]?case|capital) (?:ascii )?letters', 'A-Z'],
  ['(?:ascii )?letters', 'A-Za-z'],
  ['digits|numbers', '0-9'],
  ['underscores', '_'],
  ['dots|periods|full stops', '.'],
  ['spaces', ' '],
  ['dashes|hyphens', '-'],
]
const ANY = `(?:${CHARACTERS.map(([words]) => words).join('|')})`
const ALPHABET = new RegExp(
  String.raw`(?<=^|[;:.,(∅—–-] *|\b(?:only|of|contains?) )${ANY}(?:(?:,? and |,? or |, )${ANY})+(?: only)?(?= *(?:$|[.;)∅(]|, (?:\d|max|up to|unique|at )))`,
  'i',
)

/** The pattern for words such as "lowercase letters, digits and dashes". */
export function takeAlphabet(description: Description): string | undefined {
  const named = description
    .take(ALPHABET)?.[0]
    .replace(/ only$/, '')
    .split(/,? and |,? or |, /)
  const ranges = CHARACTERS.filter(([words]) =>
    named?.some((name) => new RegExp(`^(?:${words})$`, 'i').test(name)),
  ).map(([, range]) => range)
  return named?.length === ranges.length ? `^[${ranges.join('')}]*$` : undefined
}

const RUN = String.raw`(?:exactly )?(${NUMBER}) (${ANY})|\x60([A-Za-z]+-?|-)\x60|(an? (?:dash|hyphen))`
const THEN = '(?:,? (?:and then|then|followed by|plus|and) |, )'
const SEQUENCE = new RegExp(
  String.raw`(?<=^|[;:.,(∅] *|\b(?:is|be|of) )(?:${RUN})(?:${THEN}(?:${RUN})){1,4}(?= *(?:$|[.,;)∅(]))`,
  'i',
)

/** The pattern for words such as "two capital letters, then six digits". */
export function takeSequence(description: Description): string | undefined {
  const words = SEQUENCE.exec(description.rest)?.[0] ?? ''
  const runs = [...words.matchAll(new RegExp(RUN, 'gi'))]
  // A prefix and one run are read as a prefix, so that the server can make such values too.
  if (runs.filter(([, count]) => count).length < 2 || !/then|followed/.test(words)) return undefined
  description.remove(words)
  const parts = runs.map(([, count, kind = '', literal = '-']) => {
    const range = CHARACTERS.find(([names]) => new RegExp(`^(?:${names})$`, 'i').test(kind))?.[1]
    return count ? `[${range}]{${numberIn(count)}}` : literal
  })
  return `^${parts.join('')}$`
}
