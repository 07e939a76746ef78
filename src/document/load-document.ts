import { basename, extname } from 'node:path'
import { Failure } from '../base/failure.js'
import { showSize } from '../base/quantity.js'
import { Report } from '../load/diagnostics/report.js'
import type { Loaded } from '../load/loaded.js'
import { withoutAsides } from '../load/markdown/source.js'
import { PARTS, type PartName, type PartState } from '../model/parts.js'
import { compile } from './draft/compile.js'
import type { Item } from './draft/draft.js'
import { proseByPart } from './draft/prose.js'
import { type Contents, writeDraft } from './draft/write.js'
import { notesOn } from './notes.js'
import { readDocument } from './read-document.js'
import type { Service } from './service.js'
import { isIn } from './text/outline.js'

const LARGEST_DOCUMENT = 2 * 1024 ** 2

/** Loads an ordinary document as a contract. Returns undefined if it names no endpoint and gives no field. */
export function loadDocument(source: string, file: string): Loaded | undefined {
  if (source.length > LARGEST_DOCUMENT)
    throw new Failure(
      `${file} is larger than ${showSize(LARGEST_DOCUMENT)}, the most that is read as an ordinary document.`,
      'Move pictures and long prose to other files, or split it by service.',
    )
  const text = withoutAsides(new Report(), source, file)
  const service = readDocument(text)
  if (service.document.routes.length === 0 && !service.draft.items.some(({ table }) => table === 'fields'))
    return undefined
  const whole = compile(contentsOf(service, text, file), file, source)
  const { contents } = whole
  const items = contents.items.flatMap(withoutGuesses)
  const guessed = contents.items.flatMap(({ table, subject, guesses }): [string, string[]][] =>
    table === 'endpoints' && guesses.length > 0 ? [[subject, guesses.map(({ why }) => why)]] : [],
  )
  return {
    ...compile({ ...contents, items }, file, source).loaded,
    document: {
      notes: notesOn(service, whole),
      withGuesses: whole.loaded,
      guessed: new Map(guessed),
      draft: () => writeDraft(contents, true).text,
    },
  }
}

const withoutGuesses = (item: Item): Item[] =>
  item.guesses.every(({ instead }) => instead)
    ? [
        {
          ...item,
          cells: Object.assign({}, item.cells, ...item.guesses.map(({ instead }) => instead)),
          guesses: item.guesses.filter(({ column }) => column),
        },
      ]
    : []

function contentsOf(service: Service, text: string, file: string): Contents {
  const { blocks } = service.document
  const prose = proseByPart(service.document, text)
  const [first] = blocks
  return {
    title:
      (first?.kind === 'heading' && first.section.parts.length === 0 ? first.section.title : '') ||
      basename(file, extname(file)),
    items: service.draft.items,
    prose,
    resourceLines: new Map(service.resources.map(({ name, line }) => [name, line])),
    lines: new Map(
      blocks.toReversed().flatMap(({ section, line }) => section.parts.map((part): [PartName, number] => [part, line])),
    ),
    states: Object.fromEntries(
      PARTS.map(({ name }) => [name, stateOf(service, name, prose.get(name) ?? '')]),
    ) as Contents['states'],
  }
}

/** The state of a part of which no rule was read. */
function stateOf({ document, draft }: Service, part: PartName, prose: string): PartState {
  if (draft.none.has(part)) return 'none'
  const sentences = document.blocks
    .filter((block) => block.kind !== 'heading' && isIn(block, part))
    .flatMap((block) => block.sentences)
  if (part === 'purpose')
    return prose !== '' && (sentences.length === 0 || sentences.some(({ plain }) => /\w/.test(plain)))
      ? 'stated'
      : 'open'
  // Authentication that was not understood must not leave the service open: `serve` refuses an unread part 5.
  const isWithheld =
    sentences.length === 0 ||
    sentences.some(({ withheld }) => /^\W*not|\b(?:auth\w*|scheme|credentials?|how)\b/i.test(withheld))
  return part === 'authentication' && !isWithheld ? 'unread' : 'open'
}
