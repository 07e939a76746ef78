import { memo } from '../../base/memo.js'
import { type Claim, guessed, shown, stated, strongest } from '../claim.js'
import { type Document, withholdsAt } from '../document.js'
import { fieldsInEntry } from '../fields/entries.js'
import type { Use } from '../resources/uses.js'
import { type Route, replyOf, successesOf, wordsAbout } from '../routes/route.js'
import { isIn } from '../text/outline.js'
import type { Sentence } from '../text/sentence.js'
import { SUCCESS } from '../text/statuses.js'

function successIn(sentence: Sentence, text = sentence.plain): number | undefined {
  const [status] = text.match(SUCCESS) ?? []
  if (status) sentence.crossOut(status)
  return status ? Number(status) : undefined
}

const KINDS: readonly (readonly [RegExp, ...Use['kind'][]])[] = [
  [/\b(?:actions?|transitions?|verbs?|custom methods?)\b/i, 'action'],
  [/\b(?:creat(?:e|es|ing|ion)|POSTs?)\b|\b(?:was|is) created\b/i, 'create'],
  [/\bdelet\w+/i, 'delete'],
  [/\b(?:updat\w+|PATCH|PUT)\b/i, 'change'],
]

/** The statuses given for whole kinds of endpoints, as in "Creates answer 201, and everything else 200". */
const generalStatuses = memo((document: Document) => {
  const statuses = new Map<Use['kind'] | 'any', Claim<number>>()
  for (const { sentences, block } of document.statements()) {
    const isOwn =
      (document.namedIn.has(block) && block.kind === 'entry') ||
      isIn(block, 'events') ||
      isIn(block, 'limits') ||
      isIn(block, 'resources')
    const [first] = sentences
    const text = sentences.map(({ plain }) => plain).join(' ')
    for (const clause of isOwn || !first
      ? []
      : block.kind === 'entry'
        ? [text]
        : text.split(/;|(?<=20\d[^,]*),|(?<=20\d[^,]*) and /)) {
      const status = first && successIn(first, clause)
      if (!first || status === undefined) continue
      const kinds = KINDS.flatMap(([words, ...kinds]) => (words.test(clause.replace(/20\d Created/, '')) ? kinds : []))
      const isForAll = /\b(?:every\w*|all|other\w*|else|rest|success\w*)\b/i.test(clause) && status === 200
      const hasNoExceptions =
        isForAll && /\b(?:every|all|always)\b/i.test(clause) && !/\b(?:other\w*|else|rest|except|unless)\b/i.test(text)
      const meant = hasNoExceptions
        ? (['create', 'delete', 'any'] as const)
        : isForAll
          ? [...kinds, 'any' as const]
          : kinds
      for (const kind of meant) if (!statuses.has(kind)) statuses.set(kind, stated(status, first))
    }
  }
  return statuses
})

const RETURNS_DELETED = /\b(?:return|respond)\w*\b[^.;]{0,40}\b(?:deleted|removed) \w/i

/** The status of success. There is none where the document says that it is not shown. */
export function statusOf(document: Document, route: Route, kind: Use['kind'] | undefined): Claim<number> | undefined {
  const ofFields = new Set(
    route.blocks.flatMap((block) =>
      block.kind === 'entry' &&
      fieldsInEntry(block).some(({ type, most }) => type ?? most) &&
      !document.namedIn.has(block)
        ? block.sentences
        : [],
    ),
  )
  const said = route.sentences.flatMap((sentence) => {
    const status = ofFields.has(sentence) ? undefined : successIn(sentence)
    return status === undefined || (status === 201 && route.method === 'GET') ? [] : [stated(status, sentence)]
  })
  const example = successesOf(route).find(({ status }) => status !== undefined)
  const general = generalStatuses(document)
  // One sentence may be about several endpoints: "Creating answers 201, and deleting 204".
  const fitting = said.find(({ value }) =>
    kind === 'delete' ? value === 204 : kind === 'create' ? value !== 204 : value !== 201 && value !== 204,
  )
  const own = strongest(fitting ?? said[0], example?.status !== undefined && shown(example.status, example.quote))
  if (own || withholdsAt(route, /\b(?:status code|success status)/i)) return own
  const hasReply = replyOf(route) !== undefined || RETURNS_DELETED.test(wordsAbout(route))
  const usual = kind === 'create' ? 201 : kind === 'delete' && !hasReply ? 204 : 200
  return (
    general.get(kind ?? 'any') ??
    (usual === 200 ? general.get('any') : undefined) ??
    (kind && guessed(usual, `No status is given, and ${usual} is the usual one.`))
  )
}
