import { groupBy } from '../../base/group-by.js'
import { nounOf, wordsOf } from '../../base/words.js'
import type { FieldFacts, Fields } from './facts.js'

/** Matches a word in quotes, but not a member or a value of JSON. */
const QUOTED = /\{[^{}]*\}|"(\w+)"(?!:)/g
const COMPOUND_NAME =
  /\{[^{}]*\}|"[^"]*"|(?<![\w/?&=.:-])([a-z]+(?:_[a-z\d]+)+|[a-z]{2,}(?:[A-Z][a-z\d]+)+)(?![\w/=-])/g

const ticked = (found: string, name: string | undefined): string => (name === undefined ? found : `\`${name}\``)

/** Puts backticks around what a sentence that has none sets off as a name: by quotes, or by its spelling. */
export const withNamesMarked = (said: string): string =>
  said.includes('`') ? said : said.replace(COMPOUND_NAME, ticked).replace(QUOTED, ticked)

const DESCRIBED =
  /(?<=^|[:,=] |\b(?:an?|the|and|its) )([a-z]\w*)(?= \((?:[^()]*[ ,])?(?:required|optional|string|text|integer|number|boolean|defaults?|unique)\b)/g
/** Matches a name that follows its type, as in "an optional boolean, urgent, for…". */
const AFTER_ITS_TYPE =
  /\b((?:optional|required) (?:boolean|string|integer|number|flag|field))(?:, (?=`?\w+`?[,.])| called | named )`?(?!required|default)([a-z]\w*)`?/g
const IN_THE_SAME_LIST = /\([^()]*\)|(?<=(?:[:,]|\band|\bhas|\badds?|\bplus) (?:an? )?)([a-z]\w*)(?=,| and |\.?$| \()/g

/** Also marks the plain words of a list that describes fields: "a title (required), an author and a genre". */
export function withListedNamesMarked(said: string): string {
  const marked = withNamesMarked(said).replace(AFTER_ITS_TYPE, '$1 `$2`')
  const described = said.includes('`') ? marked : marked.replace(DESCRIBED, ticked)
  const isList = described !== marked || (marked !== said && /\b(?:has|adds?|plus) /.test(said))
  return isList ? described.replace(IN_THE_SAME_LIST, ticked) : marked
}

/** Matches the words after a field's name that start a rule about it, even if more names stand between. */
const BEFORE_A_RULE =
  /^(?:(?:, | and |, and )(?:the |an? )?[\w`]+(?: \w+)?){0,5} (?:must|ha(?:s|ve) to|needs? to|may not|cannot|can[’']t|defaults?|(?:can|may) be (?:up to|at most|any)|(?:is|are) (?:all |both )?(?:required|mandatory|optional|unique|limited|capped|at most|at least|one of|between|either|an? (?:whole|integer|number|string|boolean|valid))|ranges?|runs? from|is(?= [\w`-]+(?:, [\w`-]+)+,? or | `[\w-]+` or `))\b/i
const BEFORE_A_RANGE = /^ (?:of|from|between) \d+ (?:to|and) \d/
const AFTER_AN_ARTICLE = /(?:^|\b(?:the|an?|its|each|every|and)\s|[,;:] |'s )$/i
const AFTER_SENDING =
  /\b(?:send|add|pass|give|include|set|needs|leave out|omit)(?: (?:an? |the )?[\w`]+(?:,| and|, and)){0,5}(?: an?| the)? $/i
const CONDITIONAL =
  /\b(?:when|if(?! you (?:do not|don|omit|leave)| omitted| not\b)|before|once|while|after|until)\b|^To\b/i
/** Matches the start of "The minimum bid is £5", where the record's name stands for its amount. */
const STATES_A_MINIMUM = /^(?:The )?(?:[Mm]inimum|[Ss]mallest) (\w+) is [£$€]?(?=\d)/
const PHRASE = /`[^`]*`|\b[A-Za-z]+\b/g
const TOO_COMMON = /^(?:id|at|on|is|has|by|to|of|number|count|type|date|time|code|key|status|state)$/

/** The field for each way of saying a name in plain words: in full, or by a word that no other name has. */
const spellingsOf = (fields: Fields, nouns: readonly string[]): Map<string, FieldFacts> => {
  const words = [...fields.values()].flatMap((facts) =>
    wordsOf(facts.name).map((word) => ({ word: nounOf(word), facts })),
  )
  const own = [...groupBy(words, ({ word }) => word)].filter(
    ([word, { length }]) => length === 1 && !TOO_COMMON.test(word) && !nouns.includes(word),
  )
  return new Map([
    ...own.map(([word, [{ facts }]]) => [word, facts] as const),
    ...[...fields.values()].map((facts) => [nounOf(facts.name), facts] as const),
  ])
}

/**
 * Gives a function that also marks these fields where plain words name them before a rule, so that "The price must be
 * at least 1" is about `starting_price`. A rule with a condition is left alone. `nouns` are never taken for fields.
 */
export function markerFor(fields: Fields, nouns: readonly string[]): (said: string) => string {
  const spellings = spellingsOf(fields, nouns)
  return (written) => {
    const said = withNamesMarked(written).replace(STATES_A_MINIMUM, (found, subject: string) => {
      const facts = nouns.includes(nounOf(subject)) ? fields.get('amount') : spellings.get(nounOf(subject))
      return facts && /integer|number/.test(facts.type ?? '') ? `\`${facts.name}\` must be at least ` : found
    })
    if (CONDITIONAL.test(said)) return said
    const words = [...said.matchAll(PHRASE)]
    let [marked, done] = ['', 0]
    for (const [nth, { index }] of words.entries())
      for (const last of words.slice(nth, nth + 3).reverse()) {
        const end = last.index + last[0].length
        const phrase = said.slice(index, end)
        const facts = index >= done && /^[A-Za-z -]+$/.test(phrase) ? spellings.get(nounOf(phrase)) : undefined
        if (!facts) continue
        const isRule =
          AFTER_AN_ARTICLE.test(said.slice(Math.max(0, index - 8), index)) && BEFORE_A_RULE.test(said.slice(end))
        const isSent =
          AFTER_SENDING.test(said.slice(Math.max(0, index - 80), index)) &&
          /^(?: \(|,| and |\.?$)/.test(said.slice(end))
        // A sentence starts in lower case only with a name.
        const isSubject = index === 0 && phrase === facts.name && /^[a-z]\w* (?:is|has|holds) /.test(said)
        if (
          !isRule &&
          !isSent &&
          !isSubject &&
          !(/integer|number/.test(facts.type ?? '') && BEFORE_A_RANGE.test(said.slice(end)))
        )
          continue
        marked += `${said.slice(done, index)}\`${facts.name}\``
        done = end
      }
    return marked + said.slice(done)
  }
}
