import { isObject, stringifyJson } from '../../base/json.js'
import { plainName } from '../../base/words.js'
import type { Quote } from '../text/sentence.js'
import type { Entity } from './entity.js'

const NAMES = String.raw`([\w-]+(?:(?:,|,? (?:or|and)) [\w-]+){0,8})`
const EMPTY = '(?:empty|blank|invalid)'

/** The ways of saying that a request lacks fields. */
const LACKS = [
  String.raw`\b(?:missing(?: or ${EMPTY})?|lacks|please provide)(?: required)?(?: (?:the|an?))?(?: fields?)?:? ${NAMES}`,
  String.raw`${NAMES}(?: fields?)? (?:is|are) (?:required|(?:${EMPTY} or )?missing)\b(?! (?:if|when|for|unless))`,
].map((source) => new RegExp(source, 'gi'))

const REFUSES = /\b(?:400|422|bad request|invalid)\b/i

/** Marks as required each field that a create's errors call missing, as in "400: Missing or empty title". */
export function markMissed({ fields, uses }: Entity): void {
  const byName = new Map([...fields.values()].map((facts) => [plainName(facts.name), facts]))
  const mark = (text: string, quote: Quote): void => {
    const names = LACKS.flatMap((words) => [...text.replaceAll('`', '').slice(0, 1000).matchAll(words)])
    for (const name of names.flatMap(([, listed = '']) => listed.split(/,? /))) {
      const facts = byName.get(plainName(name))
      if (!facts || facts.required !== undefined || facts.readOnly || facts.fallback !== undefined) continue
      facts.required = true
      facts.quotes.push(quote)
    }
  }
  for (const { route } of uses.filter(({ kind }) => kind === 'create')) {
    for (const { status, body, quote } of route.examples)
      if ((status === 400 || status === 422) && isObject(body)) mark(stringifyJson(body), quote)
    for (const block of route.blocks) {
      const below = route.blocks.filter(({ parent }) => parent === block)
      if (block.kind === 'entry' && [block, ...below].some(({ text }) => REFUSES.test(text))) mark(block.text, block)
    }
  }
}
