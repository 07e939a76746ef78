import { nounOf, plainName, wordsOf } from '../../base/words.js'
import type { Claim } from '../claim.js'
import { stated } from '../claim.js'
import type { Fields } from '../fields/facts.js'
import type { Endpoint } from '../service.js'
import type { Sentence } from '../text/sentence.js'

const NAMED = String.raw`(?:the |their |its )?(\w+(?: \w+){0,2})`
const EXTREME =
  'earliest|latest|lowest|highest|soonest|smallest|largest|biggest|shortest|longest|oldest|newest|most recent'

/** The ways to say that a list is sorted by a field. Each gives the words that start with the field's name. */
const SORTED = [
  String.raw`\b(?:sort(?:ed|s)?|order(?:ed|s)?|listed|returned|arranged|ranked|back|alphabetical(?:ly)?|(?:a|de)scending|A ?(?:to|[–-]) ?Z)\b[\w\s,]{0,16}? (?:by|on(?<=(?:sorted|ordered) on)) ${NAMED}`,
  String.raw`\border of ${NAMED}`,
  String.raw`\b(?:sort(?: order)?|order(?:ing)?|sorted): ${NAMED}`,
  String.raw`\bin (?:ascending |descending )?(\w+(?: \w+)?) order\b`,
  String.raw`\b(?:${EXTREME}) (\w+(?: \w+)??)(?: comes?| is| goes)? first\b`,
  String.raw`\bby ${NAMED}(?=,? \(?(?:asc|desc|(?:${EXTREME}) first))`,
  String.raw`\b(\w+),? \(?(?:asc|desc)(?:ending)?\b`,
].map((source) => new RegExp(source, 'i'))
const FALLING =
  /\b(?:desc(?:ending)?|newest|latest|highest|largest|biggest|longest|most recent|Z ?(?:to|[–-]) ?A|high to low)\b/i
const RISING = /\b(?:asc(?:ending)?|oldest|earliest|soonest|lowest|smallest|shortest|low to high)\b/i

const PRICE = /^(?:price|cost|rent|fee|rate)$/

/** The words that give an order without naming its field, each with its direction and a word of such a field's name. */
const SUPERLATIVES: readonly (readonly [RegExp, sign: string, RegExp])[] = [
  [/\bcheapest first\b/i, '', PRICE],
  [/\b(?:dearest|most expensive) first\b/i, '-', PRICE],
  [/\bheaviest first\b/i, '-', /^weight$/],
  [/\blightest first\b/i, '', /^weight$/],
  [/\btallest first\b/i, '-', /^height$/],
  [/\bsoonest first\b/i, '', /^(?:date|due|starts?|at|on|time)$/],
  [/\balphabetical(?:ly| order)\b/i, '', /^(?:name|title)$/],
]

/** The field that some words start by naming: in full, or loosely, as "arrival date" names `arrives_on`. */
function fieldCalled(fields: Fields, words: readonly string[]): string | undefined {
  const names = [...fields.keys()]
  const stem = plainName(words[0] ?? '').slice(0, 5)
  const [like, other] = names.filter((name) => stem.length > 3 && wordsOf(name).some((word) => word.startsWith(stem)))
  const isLoose = other === undefined && !fields.get(like ?? '')?.readOnly && !/_id$|Id$/.test(like ?? '')
  return (
    [3, 2, 1]
      .map((count) => names.find((name) => plainName(name) === plainName(words.slice(0, count).join(''))))
      .find(Boolean) ?? (isLoose ? like : undefined)
  )
}

/** The field that sentences say a list is sorted by, as a sort's default has it: `title`, or `-price`. */
export function orderIn({ resource, route }: Endpoint, sentences: readonly Sentence[]): Claim<string> | undefined {
  const { fields, nouns } = resource
  for (const sentence of sentences)
    for (const match of SORTED.flatMap((words) => [words.exec(sentence.plain)].filter((found) => found !== null))) {
      const words = match[1]?.split(' ') ?? []
      const isNoun = nouns.includes(nounOf(words[0] ?? '')) && !fields.has(words[0] ?? '')
      const field = fieldCalled(fields, isNoun ? words.slice(1) : words)
      if (field === undefined || /\b(?:filter|narrow)\w*(?: \w+)? by/i.test(match[0])) continue
      if (/^(?:id|creat.*)$/i.test(field) || (!route.sentences.includes(sentence) && fields.get(field)?.readOnly)) break
      const near =
        sentence.plain
          .slice(Math.max(0, match.index - 24))
          .split(/[.;](?: |$)/)
          .find((clause) => clause.includes(match[0])) ?? ''
      const isFalling = (FALLING.exec(near)?.index ?? Infinity) < (RISING.exec(near)?.index ?? Infinity)
      sentence.crossOut(match[0])
      return stated(`${isFalling ? '-' : ''}${field}`, sentence)
    }
  for (const sentence of sentences.filter((one) => route.sentences.includes(one)))
    for (const [words, sign, names] of SUPERLATIVES) {
      const [field, other] = [...fields.values()].filter(
        ({ name, readOnly }) => !readOnly && wordsOf(name).some((word) => names.test(word)),
      )
      if (field && !other && sentence.take(words)) return stated(sign + field.name, sentence)
    }
  return undefined
}
