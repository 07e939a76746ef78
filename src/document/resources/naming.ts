import type { JsonObject } from '../../base/json.js'
import { nounOf, nounWords, wordsOf } from '../../base/words.js'
import { addFacts, type FieldFacts, type Fields } from '../fields/facts.js'
import { type Block, type Section, subjectOf } from '../text/outline.js'
import { type Quote, withoutTicks } from '../text/sentence.js'

const FILLER =
  /^(?:the|an?|each|every|its|their|our|and|of|rest|objects?|resources?|records?|models?|entity|entities|schemas?|types?|fields?|attributes?|properties|representation|structure|data|dictionary|definitions?|json|dto|typical|example)$/
const IN_A_SENTENCE =
  /^(?:what|how|when|where|which|that|all|both|some|no|two|does|do|is|are|looks?|holds?|your|we|you|add|make|creat(?:e|ing)|with|in)$/
const OF_A_REQUEST = {
  create: /^(?:create|new|input|request|params|body|payload)$/,
  change: /^(?:update|patch|changes?)$/,
}

const SUBJECT =
  /^(?:(?:an?|the|each|every) )?((?:[\w-]+ ){0,2}?[\w-]+)(?: \(.*?\))?(?: object| resource| record)?(?:[:.]?$|: | [—–] |,? (?:shall|has|have|is|are|contains?|consists|carries|holds|looks|represents|belongs|describes|records|needs|fields|attributes)\b)/i

const HOLDS = /\b(?:has|have|contains?|consists|carries|holds|records|needs|made up)\b/

const wordsIn = (title: string): string[] =>
  wordsOf(
    title
      .replace(/^(?:REST )?(?:resource|object|model|entity):|^\w+ (?:an?|the|your) (?=\w+$)/i, '')
      .replace(/\(.*\)|\[.*|[:—–].*/, ''),
  ).filter((word) => !FILLER.test(word))

const nounIn = (words: readonly string[]): string => nounWords(words.join(' ')).join('')

/** Collects the fields of each shape, under the name that the nearest sentence or title gives it. */
export class Shapes {
  readonly all = new Map<string, Shape>()
  /** The shape that each section spoke of last. */
  readonly #last = new Map<Section, Shape>()
  readonly #fieldNouns = new Set<string>()

  /** `nouns` are those of the document's paths. */
  constructor(private readonly nouns: ReadonlySet<string>) {}

  named(name: string | readonly string[], quote: Quote, section: Section): Shape {
    const written = typeof name === 'string' ? wordsOf(name) : name
    const marks = (kind: 'create' | 'change'): boolean => written.some((word) => OF_A_REQUEST[kind].test(word))
    const rest = written.filter((word) => !OF_A_REQUEST.create.test(word) && !OF_A_REQUEST.change.test(word))
    const isBody =
      !this.nouns.has(nounIn(written)) &&
      this.nouns.has(nounIn(rest)) &&
      (written.at(-1) !== 'request' || written.length > 2)
    const bodyOf = !isBody ? undefined : marks('change') ? 'change' : marks('create') ? 'create' : undefined
    const words = nounWords((bodyOf ? rest : written).join(' '))
    const key = words.length > 0 ? `${words.join('')} ${bodyOf}` : `${section.line}`
    const isTitled = words.length > 0 && nounIn(this.#titleOf(section)) === words.join('')
    const line = isTitled ? section.line : quote.line
    const shape = this.all.get(key) ?? { words, bodyOf, fields: new Map(), examples: [], quote, line }
    this.all.set(key, shape)
    this.#last.set(section, shape)
    return shape
  }

  /** Whether a section's title names records: "Orders", "The order object", "What an order holds". */
  isTitledBy(section: Section): boolean {
    const words = this.#titleOf(section)
    return section.level > 1 && this.#isKnown(words)
  }

  /** Whether a block starts to tell what a record holds, as in "A shift has a `title`". */
  isDescribedBy({ sentences }: Block): boolean {
    const opening = sentences[0]?.plain ?? ''
    const words = wordsIn(SUBJECT.exec(opening)?.[1] ?? '')
    return (
      /^(?:An?|Each|Every) /.test(opening) &&
      this.nouns.has(nounIn(words)) &&
      sentences.slice(0, 2).some(({ plain }) => HOLDS.test(plain))
    )
  }

  /** Whether a label announces what a record holds, as "A pass consists of:" does. */
  isAnnouncedBy(label: string): boolean {
    return (
      label.endsWith(':') &&
      HOLDS.test(label) &&
      this.nouns.has(nounIn(wordsIn(SUBJECT.exec(withoutTicks(label))?.[1] ?? '')))
    )
  }

  /** The shape that a block is about, given the sentences that lead to it. */
  around(block: Block, leads: readonly string[]): Shape {
    const section = subjectOf(block.section)
    const title = section.level > 1 ? this.#titleOf(section) : []
    const isTitled =
      title.length > 0 &&
      (this.#isKnown(title) ||
        section.parent?.parts.includes('resources') ||
        /\b(?:object|resource|model|record)$/i.test(section.title))
    const subject = leads
      .map((lead) => wordsIn(SUBJECT.exec(withoutTicks(lead))?.[1] ?? ''))
      .find((words) => this.#isKnown(words) && !words.some((word) => IN_A_SENTENCE.test(word)))
    const last = this.#last.get(section)
    // Below a title that names records, "Invoices are sent to it" is a remark, and only "Each line has:" starts another shape.
    const isRemark =
      isTitled &&
      (block.kind === 'text' ? !/(?:ha(?:s|ve)|holds?|contains?)\b/.test(leads.join()) : /\.$/.test(leads[0] ?? ''))
    if (subject && !isRemark && !(isTitled && nounIn(title).includes(nounIn(subject))))
      return this.named(subject, block, section)
    if (last && (!subject || isRemark)) return last
    return this.named(isTitled ? title : this.#nounAmong(leads.flatMap(wordsOf)), block, section)
  }

  add(shape: Shape, fields: Iterable<FieldFacts>): Shape {
    for (const facts of fields) {
      addFacts(shape.fields, facts)
      const holdsObjects = facts.type === 'object' || facts.named !== undefined || (facts.list && !facts.type)
      if (holdsObjects) for (const name of [facts.name, facts.named ?? '']) this.#fieldNouns.add(nounOf(name))
    }
    return shape
  }

  /** Starts again at the top of the document. */
  rewind(): void {
    this.#last.clear()
  }

  #titleOf({ title }: Section): readonly string[] {
    const words = wordsIn(title)
    return words.length > 3 || words.some((word) => IN_A_SENTENCE.test(word)) ? this.#nounAmong(words) : words
  }

  #nounAmong(words: readonly string[]): string[] {
    const candidates = words.flatMap((word, index) => [[word, words[index + 1] ?? '-'], [word]])
    return candidates.find((some) => some[1] !== '-' && this.nouns.has(nounIn(some))) ?? []
  }

  #isKnown(words: readonly string[]): boolean {
    const noun = nounIn(words)
    return (
      noun !== '' && (this.nouns.has(noun) || this.#fieldNouns.has(noun) || this.nouns.has(nounOf(words.at(-1) ?? '')))
    )
  }
}

/** A set of fields that a document gives outside any endpoint. */
export interface Shape {
  /** The words of its name. There are none where nothing names it. */
  readonly words: readonly string[]
  /** The kind of request that it is the body of, as for `NewOrder` and `OrderUpdate`. */
  readonly bodyOf?: 'create' | 'change'
  readonly fields: Fields
  readonly examples: { readonly body: JsonObject; readonly quote: Quote }[]
  readonly quote: Quote
  /** The line of the title that names it, or else of its first words. */
  readonly line: number
}
