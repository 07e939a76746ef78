import { remember } from './memo.js'

/** The cache of `plainName`. It needs no bound, since it holds only a contract's names. */
const plainNames = new Map<string, string>()
const plain = (name: string): string => name.toLowerCase().replace(/[^a-z0-9\u00c0-\uffff]/g, '')

/** A name without its letter case and separators, so that `pet_id`, `petId` and `PetID` are one. */
export const plainName = (name: string): string => remember(plainNames, name, plain)

const WORD = /[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])\d*|[A-Z]?[a-z\u00c0-\uffff]+\d*|\d+/g

/** The words of a name in any style, in lower case. */
export const wordsOf = (name: string): string[] => name.match(WORD)?.map((word) => word.toLowerCase()) ?? []

const IRREGULAR = new Map([
  ['people', 'person'],
  ['children', 'child'],
  ['indices', 'index'],
  ['series', 'series'],
  ['movies', 'movie'],
  ['cookies', 'cookie'],
  ['caches', 'cache'],
  ['analyses', 'analysis'],
  ['shelves', 'shelf'],
])

export function singular(word: string): string {
  if (/(ss|us|is|alias)$/.test(word)) return word
  return (
    IRREGULAR.get(word) ??
    word
      .replace(/ies$/, 'y')
      .replace(/(ss|x|ch|sh|tus|bus|alias)es$/, '$1s')
      .replace(/s$/, '')
  )
}

/** The words of a name, the last in the singular. */
export const nounWords = (name: string): string[] =>
  wordsOf(name).map((word, index, words) => (index === words.length - 1 ? singular(word) : word))

const nouns = new Map<string, string>()

/** A name's singular noun, which is the same for `tag_groups`, `TagGroup` and `tag-group`. */
export const nounOf = (name: string): string => remember(nouns, name, () => nounWords(name).join('') || plainName(name))

export const isPlural = (name: string): boolean => nounOf(name) !== plainName(name)
