import { nounOf } from '../../base/words.js'
import type { PartName } from '../../model/parts.js'
import { withoutHtmlLists } from './html.js'
import { withLegendsApplied } from './legends.js'
import { markdownPieces } from './markdown.js'
import { asMarkdown } from './markup.js'
import { withModelsAsLists } from './models.js'
import { isLabel, LABEL_LEVEL, type Piece } from './piece.js'
import { plainPieces } from './plain-text.js'
import { withRecordTitles } from './record-titles.js'
import { withSchemaAsList } from './schemas.js'
import { type Sentence, sentencesIn, withoutTicks } from './sentence.js'
import { withTerms } from './terms.js'

/** A heading's section, with its place in the outline and the parts that it is about. */
export interface Section {
  /** The title, without its number. */
  readonly title: string
  readonly level: number
  readonly line: number
  readonly parent?: Section
  /** The parts that its title names, or else those of the section above. */
  readonly parts: readonly PartName[]
  /** Whether its title, such as "Response", says what follows and names no subject. */
  readonly isLabel: boolean
}

export interface Cell {
  readonly column: string
  readonly text: string
  readonly sentences: readonly Sentence[]
}

/** A piece of the document with its context: its section, its sentences and the words that introduce it. */
export interface Block extends Omit<Piece, 'cells'> {
  readonly section: Section
  readonly sentences: readonly Sentence[]
  /** The cells of a table row. Empty for any other block. */
  readonly cells: readonly Cell[]
  /** The item of a list that it stands under. */
  readonly parent?: Block
  /** The words that introduce it, nearest first. */
  readonly labels: readonly string[]
}

const TITLES: readonly (readonly [PartName, RegExp])[] = [
  [
    'errors',
    /\b(errors?|failures?|faults?|problems|problem (details|types|documents|responses)|status codes|response codes|go(es)? wrong|say no|exceptions?|refusals)\b/,
  ],
  [
    'states',
    /\b(states?|status(es)?(?! codes)|stages|phases|transitions?|life ?-?cycles?|workflows?|life of|moves|progress(es)?)\b/,
  ],
  [
    'authentication',
    /\b(auth[nz]?|auth(entic|ori[sz])\w+|security|credentials?|api keys?|access|permissions?|sign(ing)? (in|requests)|getting in|who you are|an? key|tokens?)\b/,
  ],
  ['events', /\b(events?|web ?hooks?|callbacks?|notifications?)\b/],
  ['limits', /\b(limit\w*|quotas?|throttling)\b/],
  ['versioning', /\b(version\w*|releases|compatibility|deprecation|change (policy|control|management))\b/],
  [
    'resources',
    /\b(resources?|models?|objects?|entities|schemas?|data|types|records|fields|concepts|domain|nouns|what (we|it|is|gets) (stor|keep|kept|track|record)\w*)\b/,
  ],
  [
    'endpoints',
    /\b(end ?points?|operations?|routes?|calls|methods|reference|requests|pagination|paging|conventions)\b/,
  ],
  ['purpose', /\b(what\b.*\b(does|is|do)|overview|intro\w*|purpose|about|scope|summary)\b/],
]

const NUMBER = /^(?:(?:part|section|§) ?)?(?:\d+(?:\.\d+)*[.):]?|[IVX]+[.)]|[A-I][.)])(?: ?[-–—:·])?\s+/i

/** Matches a title for some of the fields of the record that the title above names. */
const SOME_FIELDS =
  /^(?:(?:fields|members|attributes|properties) )?(?:set|supplied|assigned|provided|generated|managed|sent) by \w+(?: \w+)?$|^(?:read-only|writable|(?:server|client|system)(?:[ -]\w+)?) (?:fields|members|attributes|properties)$|^members$/

/** Matches the words for a part that are also what some services keep records of. */
const MAY_NAME_RECORDS = /\b(?:fault|failure|problem|exception|release|quota|workflow|move|stage|permission)s?\b/g
const CREATED_AT_PATH = /\bPOST\b[ `*|]{1,12}\S{0,100}\/([a-z]+s)\b(?!\/\S)/g

function sectionFor(
  { text, level = 1, line }: Piece,
  before: Section,
  { nouns, created }: Record<'nouns' | 'created', ReadonlySet<string>>,
  isOnlyTitle: boolean,
): Section {
  let parent = before
  while (parent.parent && parent.level >= level) parent = parent.parent
  const title = withoutTicks(text)
    .replace(/^[^\p{L}\d/[]+/u, '')
    .replace(NUMBER, '')
    .replace(/\s*(?:\{#.*\}|:)$/, '')
    .slice(0, 300)
  const lower = title.replace(/(?<=\p{Ll})(?=\p{Lu}\p{Ll})/gu, ' ').toLowerCase()
  // Where there is a `POST /faults`, "The fault record" is not about errors.
  const topic = lower.replace(MAY_NAME_RECORDS, (word) => (created.has(nounOf(word)) ? '' : word))
  const worded =
    title.includes('/') && !title.includes(' / ')
      ? []
      : TITLES.filter(([, words]) => words.test(topic)).map(([part]) => part)
  // "Record a permission slip" is about slips, and not about permissions.
  const isOfRecord =
    /\w (?:an?|the) \w+ \w+(?: \(.*\))?$/.test(lower) &&
    nouns.has(nounOf(/(\w+)(?: \(.*\))?$/.exec(lower)?.[1] ?? '')) &&
    !/(?:key|token)s?$/.test(lower)
  const named = worded.filter((part) => !isOfRecord || part === 'states' || part === 'events')
  // Below part 2 a title names a resource, which may well be called "Webhook" or "Event".
  const namesRecord = parent.parts.includes('resources') && !named.includes('states')
  // Where there is a path `/notes`, "Note" names a resource. "Request" does so only in part 2.
  const isNoun =
    nouns.has(nounOf(title)) &&
    level < LABEL_LEVEL &&
    (parent.parts.includes('resources') || !/^(?:request|response)/.test(lower))
  const labels = (isLabel(title) || SOME_FIELDS.test(lower)) && !isNoun
  const isOwnTitle = (line <= 3 || (before.level === 0 && isOnlyTitle)) && level === 1 && lower.split(' ').length > 2
  const inherits =
    named.length === 0 || namesRecord || isOwnTitle || (labels && parent.parts.length > 0 && !/error/.test(lower))
  const above = parent.parts.filter((part) => part !== 'purpose' || parent.level > 1)
  return {
    title,
    level,
    line,
    parent,
    parts: inherits ? above : named,
    isLabel: level === LABEL_LEVEL || labels,
  }
}

const HAS_MARKUP = /^(?:#{1,6} | *```|[ |]*:?-+:? *\|)|\*\*\S|`[^`\s]+`.{0,200}`[^`\s]+`/m

/** Cuts Markdown or plain text into blocks. */
export function outline(written: string): Block[] {
  // Markdown would take a title's underline of tildes for the start of a code block. A row of dots leads to a value.
  const source = asMarkdown(written)
    .replace(/(?<=(?:^|\n\n)\p{Lu}[^\n]{0,60}[^\n:.]\n)~{4,}(?= *\n)/gu, '----')
    .replace(/ \.{4,} +/g, ': ')
  const listed = withTerms(
    HAS_MARKUP.test(source) ? markdownPieces(withoutHtmlLists(source)) : plainPieces(source.split('\n'), 1, 0, true),
  ).flatMap(withSchemaAsList)
  const pieces = withLegendsApplied(withModelsAsLists(listed))
  const created = new Set([...source.matchAll(CREATED_AT_PATH)].map(([, name = '']) => nounOf(name)))
  let section: Section = { title: '', level: 0, line: 1, parts: [], isLabel: false }
  const nouns = new Set(source.match(/(?<=\/)[A-Za-z]+s\b/g)?.map(nounOf))
  const hasOneTitle = pieces.filter(({ level }) => level === 1).length === 1
  let lead: Block | undefined
  const items: Block[] = []
  return withRecordTitles(pieces, nouns).map((piece, index, all): Block => {
    if (piece.kind === 'heading')
      [section, lead] = [sectionFor(piece, section, { nouns, created }, hasOneTitle), undefined]
    const cells = (piece.cells ?? []).map((cell) => ({ ...cell, sentences: sentencesIn(cell.text, piece.line) }))
    const sentences = piece.cells
      ? cells.flatMap((cell) => cell.sentences)
      : piece.kind === 'code'
        ? []
        : sentencesIn(piece.text, piece.line)
    const ownDepth = depthOf(piece, all[index - 1], all[index - 2])
    while ((items.at(-1)?.depth ?? 0) > ownDepth) items.pop()
    const parent = items.at(-1)
    const leads = lead && lead.depth >= ownDepth ? [lead.sentences.at(-1), lead.sentences[0]] : []
    const labels = [
      ...leads.map((one) => one?.text),
      ...items.map(({ sentences }) => sentences[0]?.text).reverse(),
      ...labelsOf(section),
    ]
    const block = {
      ...piece,
      section,
      sentences,
      cells,
      parent,
      labels: [...new Set(labels)].filter((one) => one !== undefined),
    }
    if (piece.kind === 'entry') items.push(block)
    if (piece.kind === 'text') lead = block
    else if (piece.kind === 'code' || (piece.kind === 'entry' && lead && lead.depth >= piece.depth)) lead = undefined
    return block
  })
}

/** How many items a piece stands below. Code that follows one item for a status belongs to it, however it is indented. */
function depthOf({ kind, depth }: Piece, above: Piece | undefined, earlier: Piece | undefined): number {
  const isStatus = above?.kind === 'entry' && /^(?:(?:status|code|status code):? )?`?[1-5]\d\d\b/i.test(above.text)
  const isAlone = earlier?.kind !== 'entry' || earlier.depth !== above?.depth
  return kind === 'code' && isStatus && isAlone ? Math.max(depth, above.depth) : depth - Number(kind === 'entry')
}

const labelsOf = ({ isLabel, title, parent }: Section): string[] =>
  isLabel && parent ? [title, ...labelsOf(parent)] : []

/** The nearest section whose title names a subject. */
export const subjectOf = (section: Section): Section =>
  section.isLabel && section.parent ? subjectOf(section.parent) : section

export const isWithin = (section: Section | undefined, outer: Section): boolean =>
  section !== undefined && (section === outer || isWithin(section.parent, outer))

export const isIn = ({ section }: Block, part: PartName): boolean => section.parts.includes(part)

/** The cell of a row under the first column with such a title. */
export const cellUnder = ({ cells }: Block, title: RegExp): Cell | undefined =>
  cells.find(({ column }) => title.test(column))

/** All that a block says, without backticks or "not shown" clauses. */
export const plainOf = ({ sentences }: Pick<Block, 'sentences'>): string =>
  sentences
    .map(({ plain }) => plain)
    .join(' ')
    .slice(0, 2000)

/** All that a block says, as `plainOf` gives it but with backticks. */
export const saidOf = ({ sentences }: Pick<Block, 'sentences'>): string =>
  sentences
    .map(({ said }) => said)
    .join(' ')
    .slice(0, 2000)

export function settle({ sentences }: Pick<Block, 'sentences'>): void {
  for (const sentence of sentences) sentence.settle()
}

/** A row or an item, or one sentence of a paragraph: as much as says one thing. */
export interface Statement extends Pick<Block, 'text' | 'line' | 'sentences'> {
  readonly block: Block
}

export const statementsIn = (blocks: readonly Block[]): Statement[] =>
  blocks.flatMap((block) =>
    block.kind === 'entry'
      ? [{ text: block.text, line: block.line, sentences: block.sentences, block }]
      : block.sentences.map((sentence) => ({ text: sentence.text, line: sentence.line, sentences: [sentence], block })),
  )
