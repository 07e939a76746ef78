import { groupBy } from '../../base/group-by.js'
import { memo } from '../../base/memo.js'
import { nounOf, plainName, wordsOf } from '../../base/words.js'
import type { Document } from '../document.js'
import { fieldGroupsIn } from '../fields/entries.js'
import type { FieldFacts } from '../fields/facts.js'
import { addFacts } from '../fields/facts.js'
import { markerFor } from '../fields/marking.js'
import { fieldsInProse } from '../fields/prose.js'
import type { Route } from '../routes/route.js'
import { isIn } from '../text/outline.js'
import type { Quote, Sentence } from '../text/sentence.js'
import { tickedIn } from '../text/sentence.js'
import type { Entity } from './entity.js'
import { markMissed } from './missing-fields.js'
import { WRAPPER } from './places.js'
import { markOnlyOnce } from './unique-pairs.js'
import type { Use } from './uses.js'
/** Adds what sentences say of fields that are known by now, such as "`name` is required and must be unique". */
export function addRemarks(document: Document, entities: readonly Entity[]): void {
  const holders = groupBy(
    entities.flatMap((entity) => [...entity.fields.keys()].map((name) => ({ name, entity }))),
    ({ name }) => name,
  )
  const readBefore = new Map(
    entities.flatMap(({ fields }) => [...fields.values()].map((facts) => [facts, new Set(facts.quotes)])),
  )
  const add = ({ fields }: Entity, facts: FieldFacts): void => {
    const known = fields.get(facts.name)
    if (!known || readBefore.get(known)?.has(facts.quotes[0] as Quote)) return
    // An example cannot tell a whole number from any other.
    if (known.onlyShown && known.type === 'number' && facts.type === 'integer') known.type = 'integer'
    addFacts(fields, facts)
  }
  const markerOf = memo(({ fields }: Entity) =>
    markerFor(
      fields,
      entities.flatMap(({ nouns }) => nouns),
    ),
  )
  for (const entity of entities) {
    const sentences = entity.uses
      .filter(({ kind }) => kind === 'create')
      .flatMap(({ route }) => proseOf(route).filter(isOfRecords))
    addServerFields(entity, sentences)
    for (const facts of fieldsInProse(sentences, (name) => entity.fields.get(name), markerOf(entity)))
      add(entity, facts)
    // A bound that is given for an update holds for the field.
    const ofChanges = entity.uses.flatMap(({ kind, route }) => (kind === 'change' ? proseOf(route) : []))
    for (const { name, least, most, quotes } of fieldsInProse(
      ofChanges.filter(({ plain }) => !HAS_CONDITION.test(plain)),
      (name) => entity.fields.get(name),
    ))
      if ((least ?? most) !== undefined) add(entity, { name, least, most, quotes, about: '' })
    markOnlyOnce(entity, sentences)
    markOnlyOnce(
      entity,
      [...entity.fields.values()].flatMap(({ quotes, uniqueWithin }) =>
        uniqueWithin === undefined ? (quotes[0]?.sentences ?? []) : [],
      ),
    )
    markAllRequired(entity, sentences)
    markMissed(entity)
    markExisting(entity, entities, sentences)
  }
  const byNoun = new Map(entities.flatMap((entity) => entity.nouns.map((noun) => [noun, entity])))
  const sentencesOf = (kind: Use['kind']): Set<Quote | undefined> =>
    new Set(entities.flatMap(({ uses }) => uses.flatMap((use) => (use.kind === kind ? use.route.sentences : []))))
  const [ofActions, ofCreates] = [sentencesOf('action'), sentencesOf('create')]
  // What an action requires is not required of a new record.
  const isOfAction = (quote: Quote | undefined): boolean => ofActions.has(quote) && !ofCreates.has(quote)
  let section: unknown
  let current: Entity | undefined
  for (const block of document.general) {
    if (block.section !== section) [section, current] = [block.section, undefined]
    if (
      block.cells.length > 0 ||
      (['errors', 'events', 'versioning', 'authentication', 'states'] as const).some((part) => isIn(block, part))
    )
      continue
    const titled = byNoun.get(nounOf(block.section.title))
    const spoken = [
      // Below a title that names records, only a sentence's first words change the subject.
      block.sentences[0]?.said.replace(/`\w+[_A-Z]\w+`/g, '').slice(0, titled ? 16 : 40) ?? '',
      ...(current ? [] : [block.section.title, block.section.parent?.title ?? '']),
    ]
    current =
      spoken
        .flatMap(wordsOf)
        .map((word) => byNoun.get(nounOf(word)))
        .find(Boolean) ?? current
    const holderOf = (name: string): Entity | undefined =>
      current?.fields.has(name) ? current : holders.get(name)?.length === 1 ? holders.get(name)?.[0].entity : undefined
    if (block.kind === 'entry' && [...(current?.fields.values() ?? [])].some(({ quotes }) => quotes.includes(block)))
      continue
    const sentences = block.sentences.filter(isOfRecords)
    if (current) addServerFields(current, sentences)
    for (const facts of fieldsInProse(
      sentences,
      (name) => holderOf(name)?.fields.get(name),
      current && markerOf(current),
    ))
      add(holderOf(facts.name) as Entity, isOfAction(facts.quotes[0]) ? { ...facts, required: undefined } : facts)
    if (current) markOnlyOnce(current, sentences)
  }
}

/** An endpoint's sentences, less those of its fields' own entries. */
function proseOf({ sentences, blocks }: Route): Sentence[] {
  const ofFields = new Set(fieldGroupsIn(blocks).flatMap(({ entries }) => entries.flatMap((entry) => entry.sentences)))
  return sentences.filter((sentence) => !ofFields.has(sentence))
}

const HAS_CONDITION = /\b(?:if|when|while|once|unless|after|until)\b/i

const isOfRecords = ({ plain }: Sentence): boolean =>
  !/\b(?:filter\w*|query|sort\w*|narrow\w*|PATCH|cursor|list\w* (?:accepts|takes|supports))\b/.test(
    plain.replace(/^\w/, (first) => first.toLowerCase()),
  )

const SERVER_ADDS =
  /\b(?:server|service|system|api|we)\b(?:'ll| \w+){0,2} (?:adds?|assigns?|fills?|generates?|gives?)\b|\b(?:is|are) (?:\w+ )?(?:added|assigned|filled in|generated|set) (?:by|for|automatically)\b/i

const REPLY_ADDS =
  /\b(?:response|reply) (?:also (?:includes|contains|has)|adds)\b|\bthe same(?: fields| body| object)?,? plus\b|\bwith an? (?:new|generated) `?id\b/i

/** Adds the fields that a list leaves to a sentence beside it: "The server adds `id` and `status`". */
function addServerFields({ fields, nouns }: Entity, sentences: readonly Sentence[]): void {
  const isValue = (name: string): boolean => [...fields.values()].some(({ values }) => values?.includes(name))
  for (const facts of fieldsInProse(
    sentences.filter(
      ({ plain }) =>
        (SERVER_ADDS.test(plain) || REPLY_ADDS.test(plain)) && !/\bheaders?\b|\b(?:members|fields) are\b/i.test(plain),
    ),
  ))
    if (
      (facts.readOnly || REPLY_ADDS.test(facts.quotes[0]?.text ?? '')) &&
      !fields.has(facts.name) &&
      !isValue(facts.name) &&
      !nouns.includes(nounOf(facts.name)) &&
      !WRAPPER.test(facts.name)
    )
      addFacts(fields, { ...facts, readOnly: true })
}

const ALL_REQUIRED =
  /\b(both|all)(?: (?:two|three|four|five))?(?: of (?:these|them))?(?: (\w+))??(?: are)? (?:required|mandatory)(?: (?:strings|fields|integers|numbers))?(?= ?(?:$|[.,:;()]))/i

/** Reads "Both fields are required", which names none: it is about those that the example sends, or "both names". */
function markAllRequired({ fields, created }: Entity, sentences: readonly Sentence[]): void {
  for (const [index, sentence] of sentences.entries()) {
    const [, count, noun = ''] = ALL_REQUIRED.exec(sentence.plain) ?? []
    if (
      count === undefined ||
      /\b(?:except|but|not)\b/.test(sentence.plain) ||
      tickedIn(sentence.said).some((name) => fields.has(name))
    )
      continue
    const named = [...fields.values()].filter(({ name }) => wordsOf(name).at(-1) === nounOf(noun))
    const before = tickedIn(sentences[index - 1]?.said ?? '').filter(
      (name) => fields.has(name) && !fields.get(name)?.readOnly,
    )
    const others = created.sent ? Object.keys(created.sent) : before
    const meant = named.length > 1 ? named : others.flatMap((name) => fields.get(name) ?? [])
    if (meant.length === 0 || (/both/i.test(count) && meant.length !== 2)) continue
    for (const facts of meant) addFacts(fields, { name: facts.name, about: '', required: true, quotes: [sentence] })
    sentence.take(ALL_REQUIRED)
  }
}

const NO_SUCH = /\b(\w+) (?:does not|doesn[’']t|do not|don[’']t) exist\b|\b(?:unknown|no such|non-?existent) (\w+)/i

/** Reads "If the player does not exist, that is a 400": the ids that a create sends are then of such records. */
function markExisting({ fields, created }: Entity, entities: readonly Entity[], sentences: readonly Sentence[]): void {
  for (const sentence of sentences.filter(({ plain }) => /\b(?:400|422)\b/.test(plain))) {
    const word = NO_SUCH.exec(sentence.plain)?.slice(1).find(Boolean) ?? ''
    const noun = nounOf(word.replace(/_id$|Id$/, ''))
    if (!entities.some(({ nouns }) => nouns.includes(noun))) continue
    const ids = [...fields.values()].filter(({ name, readOnly }) => /_id$|[a-z]Id$/.test(name) && !readOnly)
    const named = ids.filter(({ name }) => plainName(name).endsWith(`${noun}id`))
    const sent = /\b(?:either|any|both)\b/.test(sentence.plain)
      ? ids.filter(({ name }) => Object.hasOwn(created.sent ?? {}, name))
      : []
    for (const { name } of named.length > 0 ? named : sent)
      addFacts(fields, { name, about: '', refersTo: noun, quotes: [sentence.settle()] })
  }
}
