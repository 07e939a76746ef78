import { isObject } from '../../base/json.js'
import { nounOf, wordsOf } from '../../base/words.js'
import type { Document } from '../document.js'
import { addFacts, planOf } from '../fields/facts.js'
import { fieldsInProse } from '../fields/prose.js'
import { fieldsShown } from '../fields/shown.js'
import type { Block } from '../text/outline.js'
import { isIn } from '../text/outline.js'
import type { Entity } from './entity.js'
import { listPath, objectAt, recordPath } from './places.js'
/**
 * Gathers the fields of a resource that no list describes, from the sentences about its create: "Send a `url` to `POST /hooks`".
 */
export function gatherFromProse({ fields, uses }: Entity, nouns: ReadonlySet<string>): void {
  const isAlone = fields.size === 0
  const sentences = uses.flatMap(({ kind, route }) => (kind === 'create' ? route.sentences.slice(0, 20) : []))
  const values = new Set([...fields.values()].map(({ example }) => example))
  const isCode = (name: string): boolean =>
    sentences.some(
      ({ plain }) => plain.includes(`code ${name}`) || /\b4\d\d\W+(?:with )?(\w+)/.exec(plain)?.[1] === name,
    )
  const known = new Set(fields.keys())
  for (const facts of fieldsInProse(
    sentences.filter(({ plain }) => !/\b(?:headers?|query|filter\w*)\b/i.test(plain)),
  )) {
    const isDescribed = isAlone || facts.required === false || facts.fallback !== undefined
    if (
      isDescribed &&
      !known.has(facts.name) &&
      !values.has(facts.name) &&
      !isCode(facts.name) &&
      !(nouns.has(nounOf(facts.name)) && !facts.type)
    )
      addFacts(fields, facts)
  }
}

const MOST_BLOCKS = 1000
const ELSEWHERE = ['errors', 'events', 'authentication', 'limits', 'versioning', 'states'] as const

/** Gathers the fields of a resource that has none yet, from any paragraph or item that speaks of its records. */
export function gatherFromAnywhere(
  document: Document,
  { fields, nouns, uses }: Entity,
  all: ReadonlySet<string>,
): void {
  // Each such resource searches the whole document, so a vast one is not searched.
  if (!uses.some(({ kind }) => kind === 'create') || document.general.length > MOST_BLOCKS) return
  const speaksOfIt = ({ text, section }: Block): boolean =>
    nouns.includes(
      wordsOf(`${text.slice(0, 200)} ${section.title}`)
        .map(nounOf)
        .find((noun) => all.has(noun)) ?? '',
    )
  const blocks = document.general.filter(
    (block) =>
      block.kind !== 'heading' &&
      block.cells.length === 0 &&
      !document.namedIn.has(block) &&
      !ELSEWHERE.some((part) => isIn(block, part)) &&
      speaksOfIt(block),
  )
  const found = fieldsInProse(blocks.slice(0, 20).flatMap(({ sentences }) => sentences)).filter(
    ({ name }) => !nouns.includes(nounOf(name)),
  )
  for (const facts of found.length > 1 ? found : []) addFacts(fields, facts)
  for (const facts of fields.values())
    planOf(facts).guesses.push({ why: 'Only a passing sentence names this field.', instead: {} })
}

const OF_AN_ERROR = /^(?:err\w*|fault|failure|problem|detail)$/i

/**
 * Guesses the fields of a resource that nothing describes, from the examples of its other endpoints or those that stand
 * near its name. With `isAlone`, it is the document's only resource, so any example of a record will do.
 */
export function gatherFromExamples(document: Document, { fields, nouns, uses }: Entity, isAlone: boolean): void {
  if (document.general.length > MOST_BLOCKS) return
  const [noun = ''] = nouns
  const isNear = ({ labels, section }: Block): boolean =>
    [...labels, section.title].flatMap(wordsOf).some((word) => nouns.includes(nounOf(word)))
  const examples = [
    ...uses.flatMap(({ route }) => route.examples.filter(({ role }) => role === 'response')),
    ...document.examples.filter(
      ({ block }) => !isIn(block, 'errors') && !isIn(block, 'authentication') && (isAlone || isNear(block)),
    ),
  ]
  for (const { body = null, quote, status = 200 } of examples) {
    const items = isObject(body) && Object.hasOwn(body, 'id') ? undefined : listPath(body, noun)
    const record = (items && objectAt(body, [...items, 0])) ?? objectAt(body, recordPath(body, noun, fields)) ?? {}
    const shown = fieldsShown(record, quote)
    const isRecord = shown.length > 1 && !shown.some(({ name, list }) => OF_AN_ERROR.test(name) || (list && items))
    if (status >= 300 || !isRecord) continue
    for (const facts of shown) addFacts(fields, facts)
    for (const facts of fields.values())
      planOf(facts).guesses.push({ why: 'No fields are listed, so those of this example are taken.', instead: {} })
    return
  }
}
