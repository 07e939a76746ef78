import { type Sentence, tickedIn } from '../text/sentence.js'
import { LEFT_OUT } from './defaults.js'
import { factsFrom, NAME } from './entries.js'
import type { FieldFacts, TypeFacts } from './facts.js'
import { withListedNamesMarked, withNamesMarked } from './marking.js'
import { asRule } from './refusals.js'
import { typeInClauses } from './type-words.js'

const TICKED_NAME = new RegExp(String.raw`\x60(${NAME})\x60`, 'g')
const INTRODUCES =
  /(?:^|\b(?:an?|the|its|their|your|optional|required|boolean|integer|string|numeric|unique|read-only|has|have|needs?|takes|carries|contains?|includes?|adds?|plus|fields?|called|named|in|there is|us|send|give|set|out|own|just|accepts|expects|generated|(?:number|list|array) of|records|stores|holds|provide|supply)|[;:]|\w[’']s|[^`],? and) ?$/i
const BEFORE_A_VALUE =
  /(?:\b(?:one of|either|default\w*(?: is| to)?|(?<!there )is|are|be|as|to|with|than|after|before|prefix\w*|like|e\.g\.|assume|use)|`,?(?: or)?):? ?$/i
const DESCRIBES = /^ ?(?:\(|[:—–]|,? (?:is|are|must|may|can|holds|says|which|that|an?|of|defaults)\b)/
const BEFORE_A_NOUN =
  /^ (?!(?:and|or|of|is|are|that|which|with|for|in|from|to|between|must|may|can|field|string|number|integer|date|time|timestamp|flag|boolean|list|array|object)\b)[a-z]+(?:,? (?:when|can|may|to|is|becomes)\b)/
const OWN_LEAD = /(?:\b(?:an?|the|its|optional(?:ly)?|required|boolean|integer|string|unique|read-only)\s+)*$/i

/** Matches words after a row of names that are about each of them. */
const OF_EACH = /^,? \(?(?:are|must|may|can|cannot|have to|need to|which are|all|both|each)\b/
const NEXT_CLAUSE = /[,;] (?:and |but )?(?:the|we|you|it) .*/
const GOES_ON =
  /^(?:It|This|That|If (?:you|it|omitted)|The default|Defaults?|(?:The |Your )?[Oo]ther (?:choices|options|values))\b/
/** What the words before a row of names say of each: "We add `id` and `created_at`". */
const OPENINGS: readonly (readonly [RegExp, string])[] = [
  [
    /\b(?:server|service|system|api|we)\b(?:'ll| \w+){0,2} (?:adds?|sets?|owns?|stamps?|gives? (?:each|every|it|the)|assigns?|fills?|maintains?|generates?|manages?)\b|\b(?:clients?|you) (?:may not|must not|cannot|can[’']t) (?:set|send)\b|\bread-only\b|\bset by\b(?! (?:the )?(?:client|caller|you|user))|\b(?:assigned|generated|managed) by (?:the )?(?:server|service|system)|^(?:server|system)[ -]|^output/i,
    'read-only',
  ],
  [/\bno two\b/i, 'unique'],
  [
    /\b(?:may|can)(?: also| optionally)? (?:send|give|tell|supply|provide|include|add|pass|set)\b|\boptional(?:ly)?\b/i,
    'optional',
  ],
  [
    /\b(?:must|have to|need to|has to) (?:give|send|supply|provide|include|contain|have|pass|set)\b|\b(?:needs?|requires)\b|^(?:required|mandatory)\b|\b(?:are|is) (?:required|mandatory)\b/i,
    'required',
  ],
]

/** What the opening of a sentence says of all the fields that it lists, such as `required`. Empty if nothing. */
export const saidOfAll = (opening: string): string =>
  (/\bonly (?:if|when)\b|\brequired (?:if|when|unless)\b/i.test(opening)
    ? undefined
    : OPENINGS.find(([words]) => words.test(opening))?.[1]) ?? ''

/** Whether a name in backticks stands where a field's would, and not where a value's would. */
function standsAsName(name: string, before: string, after: string, followsName: boolean): boolean {
  if (/^(?:true|false|null|[A-Z_]+|\w+_|https?)$/.test(name) || /[.-]/.test(name)) return false
  if (/\bwhose $/.test(before)) return false
  // In "an `open` trip", the word is said of the noun after it.
  if (/\ban? $/i.test(before) && /^[a-z]+$/.test(name) && BEFORE_A_NOUN.test(after)) return false
  if (followsName && /`(?: \([^()]*\))?,?(?: and)? (?:an? |the )?$/.test(before)) return true
  if (/\b(?:with|send|takes|accepts) $/.test(before) && /^(?:,| and) (?:an? )?`/.test(after) && !/` or `/.test(after))
    return true
  if (/\bwith $/.test(before) && /[a-z][_A-Z][a-z]/.test(name) && !/\b(?:4\d\d|fails?|refused|rejected)\b/.test(before))
    return true
  if (BEFORE_A_VALUE.test(before) && (!/[a-z][_A-Z][a-z]/.test(name) || /`,?(?: or)? $|one of $/.test(before)))
    return false
  return INTRODUCES.test(before) || DESCRIBES.test(after)
}

function namesIn(said: string, known: ((name: string) => unknown) | undefined): RegExpExecArray[] {
  let followsName = false
  return [...said.matchAll(TICKED_NAME)].filter(({ 0: whole, 1: name = '', index }) => {
    const [before, after] = [said.slice(0, index), said.slice(index + whole.length)]
    const isCompared =
      /\b(?:after|before|than|of|from|times|(?:equal to|same as|starts at)(?: the| its| their)?) ?$/.test(before) &&
      !/\b(?:each|both|any|an? (?:number|list|array)|(?:and|with) the number) of $/i.test(before)
    followsName = !isCompared && (known ? known(name) !== undefined : standsAsName(name, before, after, followsName))
    return followsName
  })
}

/**
 * The fields that sentences describe, each by the words from its name up to the next. With `known`, only those names
 * count; without it, a name counts where it stands as a field's would.
 */
export function fieldsInProse(
  sentences: readonly Sentence[],
  known?: (name: string) => TypeFacts | undefined,
  marked: (said: string) => string = known ? withNamesMarked : withListedNamesMarked,
): FieldFacts[] {
  const factsIn = (name: string, words: string, sentence: Sentence): FieldFacts => {
    const [{ type, list, format, values } = {}, own] = [known?.(name), typeInClauses(words)]
    const isKnown = (type ?? list) !== undefined && !(type === 'number' && own.type === 'integer')
    return factsFrom(name, words, [sentence], sentence, isKnown ? { type, list, format, values } : own)
  }
  let announced = ''
  let last: { name: string; line: number; words: string } | undefined
  return sentences.flatMap((sentence) => {
    const [said, { line }] = [asRule(marked(sentence.said)), sentence]
    const names = namesIn(said, known)
    if (names.length === 0) {
      // "We add three more." is said of the fields in the sentences after it.
      announced = /\b(?:things|fields|more|following|these|own)\b/.test(said) ? saidOfAll(said) : announced
      const goesOn =
        last &&
        (GOES_ON.test(said) ||
          (/^(?:If|When|Leave|Omit|We (?:take|treat|assume|use))\b/.test(said) && LEFT_OUT.test(said))) &&
        line - last.line < 4
      return goesOn && last
        ? [factsIn(last.name, /\bother\b/i.test(said) ? `${last.words} ${said}` : said, sentence)]
        : []
    }
    const opening = said.slice(0, names[0]?.index)
    const starts = names.map(({ index }) => index - (OWN_LEAD.exec(said.slice(0, index))?.[0].length ?? 0))
    const afters = names.map(({ 0: whole, index }, nth) => said.slice(index + whole.length, starts[nth + 1]))
    // In "`a` (up to 9) and `b` are required", the words after the last name are for each.
    const isJoint = (after: string): boolean => /^(?: ?\((?!both|all|each)[^()]*\))?(?:,|,? and|,? or)? ?$/.test(after)
    last = { name: names.at(-1)?.[1] ?? '', line, words: afters.at(-1) ?? '' }
    let shared = saidOfAll(opening) || announced
    return names.map(({ 1: name = '', index }, nth) => {
      const [lead, own] = [said.slice(starts[nth], index), afters[nth] ?? '']
      const ending = isJoint(own)
        ? (afters.slice(nth).find((after) => !isJoint(after)) ?? '').replace(/^ ?\((?!both|all|each)[^()]*\)/, '')
        : ''
      const together = OF_EACH.test(ending) ? ending.replace(NEXT_CLAUSE, '') : ''
      // "…, and you may add `note`" is about the names after it.
      const [mine = '', next = ''] =
        nth + 1 < names.length
          ? own.split(
              /[,;](?=(?: and| but| plus)? (?:you|we|the (?:server|service)|optionally|it (?:may|can))\b[^,;]*$)/,
            )
          : [own]
      const words = [
        lead.trim(),
        `${LEFT_OUT.exec(opening)?.[0] ?? ''} ${mine.trim()}`.trim(),
        together,
        /optional/i.test(lead) ? '' : shared,
      ]
      shared = saidOfAll(next) || shared
      return factsIn(name, words.filter(Boolean).join(', '), sentence)
    })
  })
}

/** The names in backticks that are among `known`. In a text with no backticks, any word counts. */
export const namesAmong = (text: string, known: (name: string) => boolean): string[] => [
  ...new Set((tickedIn(text).length > 0 ? tickedIn(text) : (text.match(/[A-Za-z_]\w*/g) ?? [])).filter(known)),
]
