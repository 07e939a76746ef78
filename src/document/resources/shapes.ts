import { groupBy } from '../../base/group-by.js'
import { entriesOf, isList, isObject, type Json, type JsonObject } from '../../base/json.js'
import { nounOf, plainName } from '../../base/words.js'
import type { Document } from '../document.js'
import { declarationsIn } from '../fields/declarations.js'
import { fieldGroupsIn, fieldsOf } from '../fields/entries.js'
import type { FieldFacts } from '../fields/facts.js'
import { fieldsInProse, saidOfAll } from '../fields/prose.js'
import type { Section } from '../text/outline.js'
import { type Block, cellUnder, isIn, subjectOf } from '../text/outline.js'
import { type Shape, Shapes } from './naming.js'
import { listPath, objectAt } from './places.js'

const ABOUT_OTHER_THINGS =
  /\b(?:query|pag(?:e|es|ing|ination)|lists?|listing|collections|search\w*|headers?|errors?|envelopes?|filter\w*|sort\w*|parameters|conventions|idempoten\w+|configuration|environment|install\w*)\b/i
/** Matches an entry for a variable of the environment. */
const VARIABLE = /^`?(?:[A-Z]+_[A-Z_]+|PORT|HOST|DEBUG)\b/
const OF_A_PAGE =
  /^(?:cursor|perpage|pagesize|pagetoken|nextpagetoken|nextcursor|hasmore|totalcount|totalpages|totalitems|offset|skip|page)$/

/** Whether the fields that a block gives may be those of a record, whatever the title above it. */
function mayDescribe(block: Block, shapes: Shapes): boolean {
  const section = subjectOf(block.section)
  if (shapes.isTitledBy(section)) return !isIn(block, 'errors')
  const isElsewhere = (['errors', 'authentication', 'limits', 'versioning'] as const).some((part) => isIn(block, part))
  return !isElsewhere && !ABOUT_OTHER_THINGS.test(section.title)
}

/** The shapes that a document describes. `nouns` are those of its paths. */
export function shapesIn(document: Document, nouns: ReadonlySet<string>): Shape[] {
  const shapes = new Shapes(nouns)
  const blocks = document.general.filter((block) => mayDescribe(block, shapes))
  const groups = new Map(
    fieldGroupsIn(blocks)
      .filter(({ first, entries, isTyped }) => {
        const [label = ''] = first.labels
        const isOfPages = [...fieldsOf(entries, document.below).keys()].some((name) => OF_A_PAGE.test(plainName(name)))
        const isLabelled =
          /\b(?:fields?|attributes?|properties)\b/i.test(label) ||
          saidOfAll(label) !== '' ||
          shapes.isAnnouncedBy(label)
        const isTitled = isIn(first, 'resources') || shapes.isTitledBy(subjectOf(first.section))
        return (
          (isTyped ||
            isLabelled ||
            (isTitled &&
              !isIn(first, 'states') &&
              entries.some(({ text }) => /^`?\w*(?:id|Id|_at|At)\b/.test(text)))) &&
          !isOfPages &&
          !entries.every(({ text }) => VARIABLE.test(text)) &&
          !(label.length < 40 && ABOUT_OTHER_THINGS.test(label))
        )
      })
      .map((group) => [group.first, group]),
  )
  const declarations = groupBy(declarationsIn(document.general), ({ block }) => block)
  const examples = groupBy(document.examples, ({ block }) => block)
  const tabled = new Set<Shape>()
  const mayBe = new Set(blocks)
  for (const block of document.general) {
    const section = subjectOf(block.section)
    for (const { name, fields, sentences } of declarations.get(block) ?? []) {
      if (name === undefined && !mayBe.has(block)) continue
      document.comments.push({ block, sentences })
      tabled.add(
        shapes.add(
          name === undefined ? shapes.around(block, block.labels) : shapes.named(name, block, section),
          fields.values(),
        ),
      )
    }
    if (!mayBe.has(block)) continue
    for (const [owner, entries] of groupBy(
      groups.get(block)?.entries ?? [],
      (entry) => cellUnder(entry, /^(resource|object)$/)?.text,
    )) {
      for (const entry of entries) document.described.add(entry)
      const shape = owner === undefined ? shapes.around(block, block.labels) : shapes.named(owner, block, section)
      tabled.add(shapes.add(shape, withLabel([...fieldsOf(entries, document.below).values()], block.labels[0] ?? '')))
    }
    for (const { body, quote, status = 200 } of block.kind === 'code' && !isIn(block, 'events')
      ? (examples.get(block) ?? [])
      : []) {
      const items =
        body === undefined || (isObject(body) && Object.keys(body).some((name) => /id$/i.test(name)))
          ? undefined
          : listPath(body, '')
      const record = items && (isList(body) || isEnvelope(body)) ? objectAt(body, [...items, 0]) : body
      if (
        isObject(record) &&
        !isDelivery(record) &&
        !isFailure(record) &&
        status < 300 &&
        !declarations.get(block)?.[0].name
      )
        shapes.around(block, block.labels).examples.push({ body: record, quote })
    }
    // A paragraph's subject holds for the tables after it, too.
    if (block.kind === 'text' && isIn(block, 'resources')) shapes.around(block, firstWordsOf(block))
  }
  shapes.rewind()
  let describing: Section | undefined
  for (const block of blocks) {
    if (shapes.isDescribedBy(block)) describing = block.section
    const isOfRecords =
      (isIn(block, 'resources') || shapes.isTitledBy(subjectOf(block.section)) || block.section === describing) &&
      !isIn(block, 'states')
    const isProse =
      block.kind === 'text' || (block.kind === 'entry' && shapes.isDescribedBy(block) && !document.described.has(block))
    if (!isProse || !isOfRecords || document.namedIn.has(block)) continue
    const shape = shapes.around(block, firstWordsOf(block))
    if (!tabled.has(shape) && shape.examples.length === 0)
      shapes.add(
        shape,
        fieldsInProse(block.sentences).filter(({ name }) => nounOf(name) !== shape.words.join('')),
      )
  }
  return [...shapes.all.values()].filter(({ fields, examples }) => fields.size + examples.length > 0)
}

const isEnvelope = (body: Json | undefined): boolean =>
  isObject(body) &&
  Object.keys(body).some(
    (name) =>
      OF_A_PAGE.test(plainName(name)) ||
      /^(?:meta|total|count|paging|pagination|next.*|data|items|results)$/i.test(name),
  )

const isFailure = (body: JsonObject): boolean =>
  Object.keys(body).every((name) => /^(?:errors?|detail|message|msg|code|ok|success)$/i.test(name))

const isDelivery = (body: JsonObject): boolean =>
  entriesOf(body).some(
    ([name, value]) =>
      /^(?:event|type|topic)/i.test(name) &&
      /^\w+[._-]\w+$/.test(String(value)) &&
      (/^event/i.test(name) || Object.hasOwn(body, 'data')),
  )

const firstWordsOf = ({ sentences }: Block): string[] => sentences.slice(0, 1).map(({ text }) => text)

/** Applies a label such as "Fields the service adds" or "You must send" to each field below it. */
export function withLabel(fields: readonly FieldFacts[], label: string): FieldFacts[] {
  const said =
    label.length > 100 ||
    /\b(?:marked|unless|except|rest|other)\b|`/i.test(label) ||
    (label.endsWith('.') && label.length > 30)
      ? ''
      : saidOfAll(label)
  const required = said === 'required' ? true : said === 'optional' ? false : undefined
  return fields.map((facts) => ({
    ...facts,
    readOnly: facts.readOnly ?? (said === 'read-only' || undefined),
    required: facts.required ?? required,
  }))
}
