import { nounOf, plainName } from '../../base/words.js'
import type { Sentence } from '../text/sentence.js'
import type { Entity } from './entity.js'

const ONLY_ONCE =
  /\b(?:only once|(?:cannot|can[’']t|not)\b[^.;]{0,40}\b(?:twice|more than once)|(?:cannot|can[’']t|not|never) (?:have|share|use|be two)\b[^.;]{0,30}\bthe same|once per|(?:only(?: be)?|at most) one\b[^.;]{0,40}\b(?:per|for (?:each|a given|the same))|no two|(?:combination|pair|together)\b[^.;]{0,60}\bunique|unique (?:combination|pair|together))\b/i

/** Matches words that limit the rule to some records or some time, which a unique field cannot do. */
const HAS_CONDITION =
  /\b(?:while|unless|until|if|active|open|pending|at a time|overlap\w*|per (?:day|hour|minute|week|month))\b/i

/**
 * Reads the sentences that make a value unique in other words, alone or beside another field or the parent: "The same
 * email cannot sign up twice for the same shift".
 */
export function markOnlyOnce({ fields, uses, nouns }: Entity, sentences: readonly Sentence[]): void {
  const sendable = [...fields.values()].filter(
    ({ readOnly, list, name }) => !readOnly && !list && plainName(name) !== 'id',
  )
  for (const sentence of sentences.filter(({ plain }) => ONLY_ONCE.test(plain) && !HAS_CONDITION.test(plain))) {
    const words =
      sentence.plain
        .replace(/\btwo \w+/i, '')
        .match(/\w+/g)
        ?.map(nounOf) ?? []
    const spoken = new Set([...words, ...words.map((word, index) => word + words[index + 1])])
    const parents = new Set(
      uses.flatMap((use) => use.parents.map(({ noun }) => noun)).filter((noun) => spoken.has(noun)),
    )
    const named = sendable.filter(({ name }) => {
      const stem = nounOf(name.replace(/_id$|Id$/, ''))
      return !parents.has(stem) && !nouns.includes(stem) && (spoken.has(stem) || spoken.has(nounOf(name)))
    })
    const [first, ...others] = named
    const [scope = '', more] = [...others.map(({ name }) => name), ...parents]
    if (!first || more !== undefined || named.some(({ uniqueWithin }) => uniqueWithin)) continue
    // One field with a few values, or with a scope that is no field, cannot be unique by itself.
    if (
      scope === '' &&
      (first.values ||
        first.type === 'boolean' ||
        /\b(?:per|same|given|each)\b.*\b(?:per|same|given|each)\b/.test(sentence.plain))
    )
      continue
    for (const facts of named) facts.uniqueWithin = facts === first ? scope : undefined
    first.quotes.push(sentence.settle())
  }
}
