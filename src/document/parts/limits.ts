import { memo } from '../../base/memo.js'
import { parseDuration, parseSize } from '../../base/quantity.js'
import { nounOf, plainName } from '../../base/words.js'
import { type Claim, stated } from '../claim.js'
import type { Document } from '../document.js'
import { NUMBER, numberIn } from '../fields/values.js'
import type { Service } from '../service.js'
import { plainOf, type Statement, settle } from '../text/outline.js'
import type { Sentence } from '../text/sentence.js'

const N = `(${NUMBER})`
const MOST = String.raw`(?:at most|up to|max(?:imum)?\b\D{0,24}?|no more than|never more than|(?:cannot|not) exceed|capped at|limited to|largest\D{0,24}?|tops? out at|can[’']t be more than|≤|\d ?(?:to|[–-]))`
const RATE = new RegExp(
  String.raw`${N} ?(?:(?:API )?(?:requests?|reqs?|calls?))?(?: (?:per|for each|for every) (?:[\w-]+ ){1,2}?(?=per|an?\b|each|every))?\s*(?:per|/|an?|each|every|in (?:any|an?)(?: rolling| sliding)?)\s*(?:rolling )?((?:${NUMBER})[ -]?)?(s|sec|second|m|min|minute|h|hr|hour|day)s?\b`,
  'i',
)

const DURATION = new RegExp(String.raw`${N}[ -]?(seconds?|s|minutes?|min|hours?|h|days?)\b`, 'i')

/**
 * A statement's text. In a row, a cell comes after its column's title where that is what says "maximum" or "default".
 */
const wordsOf = (statement: Statement): string =>
  statement.block.cells.length > 0
    ? statement.block.cells
        .map((cell, index) => `${index > 0 && /max|default/.test(cell.column) ? cell.column : ''} ${plainOf(cell)}`)
        .join(' ')
    : plainOf(statement)

type Sizes = Partial<Record<'usual' | 'largest', Claim<number>>>

function sizesIn(statements: readonly { text: string; sentences: readonly Sentence[] }[]): Sizes {
  const sizes: Sizes = {}
  for (const { text, sentences } of statements) {
    const [first] = sentences
    const clauses = text
      .split(/;(?!\s*(?:the )?(?:max|default))/i)
      .filter(
        (clause) =>
          /\b(?:per|a|each|every|one|the) page\b|\bpage[ _]?size|\b(?:limit|take|size|max_?results) (?:is|can|may|must|defaults|tops|of)|\bper_?page|\bpages? (?:holds?|of|contains?|ha(?:s|ve))|\b(?:default|max\w*|largest) page\b|\bat a time\b/i.test(
            clause,
          ) && !RATE.test(clause),
      )
    const found = (source: string): number | undefined =>
      clauses
        .map((clause) => new RegExp(source, 'i').exec(clause)?.slice(1).find(Boolean))
        .filter(Boolean)
        .map(numberIn)[0]
    const usual = found(String.raw`${N}\D{0,24}\b(?:by default|unless|\(default\))|\bdefault\w*\D{0,24}?${N}`)
    const largest = found(String.raw`${MOST}\s*:? ?${N}|${N}\D{0,16}\b(?:at most|max(?:imum)?)\b(?!\D{0,8}\d)`)
    const fixed =
      usual === undefined
        ? found(
            String.raw`\b(?:holds?|of|contains?|ha(?:s|ve)|fixed at|is) ${N}|${N} (?:\w+ )?(?:(?:per|to a|a) page|at a time)`,
          )
        : undefined
    if (first && (usual ?? (fixed === largest ? undefined : fixed))) sizes.usual ??= stated(usual ?? fixed ?? 0, first)
    if (first && largest) sizes.largest ??= stated(largest, first)
    if (usual ?? fixed ?? largest) settle({ sentences })
  }
  return sizes
}

const generalSizes = memo((document: Document) =>
  sizesIn(document.statements().map((statement) => ({ text: wordsOf(statement), sentences: statement.sentences }))),
)

/** The page sizes that a list's own sentences give, or else those of the whole document. */
export const pageSizesIn = (document: Document, own: readonly Sentence[]): Sizes => ({
  ...generalSizes(document),
  ...sizesIn(own.map((sentence) => ({ text: sentence.plain, sentences: [sentence] }))),
})

/** Reads part 8 into the draft, except for page sizes, which each list reads. */
export function readLimits(service: Service): void {
  const { document, draft, endpoints } = service
  const found = new Map<string, Claim<string>>()
  const rates: { claim: Claim<string>; perSecond: number; endpoints?: string[] }[] = []
  for (const statement of document.statements()) {
    const { block } = statement
    const text = wordsOf(statement)
    const isLimit = block.section.parts.includes('limits')
    const [rate, duration, size] = [
      RATE.exec(
        text.replace(/^\s*(\D*?\b(?:requests|calls)) (per (?:second|minute|hour|day))\D*?([\d,]+)/i, '$3 $1 $2'),
      ),
      DURATION.exec(text),
      /(\d[\d,.]*) ?([KMG]i?B|bytes|[kK]ilobytes?|[mM]egabytes?)\b/i.exec(text),
    ]
    const read = (name: string, value: string): void => {
      if (!found.has(name)) found.set(name, stated(value, statement))
      settle(statement)
    }
    if (
      rate &&
      /\b(?:requests?|reqs?|calls?|rate)\b/i.test(text) &&
      (isLimit || /\b(?:rate|requests|calls)\b/i.test(rate[0]) || /\brate\b/i.test(text))
    ) {
      const [count, window] = [numberIn(rate[1]), `${rate[2] ? numberIn(rate[2].replace(/[ -]$/, '')) : 1} ${rate[3]}`]
      const per =
        /\b(?:IP|address)\b/.test(text) || !draft.items.some(({ table }) => table === 'schemes') ? 'address' : 'caller'
      const named = document.namedIn.get(block)?.flatMap((route) => endpoints.get(route)?.name ?? [])
      const isForSome =
        named === undefined &&
        /\b(?:writes?|reads?|creat\w+|upload\w*|sandbox|test|burst\w*|search\w*)\b/i.test(
          text.slice(0, rate.index + rate[0].length),
        )
      if (!isForSome && count > 0)
        rates.push({
          claim: stated(`${count} per ${window.replace(/^1 (?=\w{3})/, '')} per ${per}`, statement),
          perSecond: count / (parseDuration(window) ?? 1),
          endpoints: named,
        })
      if (!isForSome) settle(statement)
    }
    const bytes = size && `${size[1]} ${size[2]?.replace(/^([km])\w+bytes?$/i, '$1B')}`
    if (
      bytes &&
      parseSize(bytes) &&
      /\b(?:bod(?:y|ies)|payloads?|request size|requests? (?:larger|over|above|may|can|up))\b/i.test(text) &&
      !block.section.parts.includes('events')
    )
      read('Body size', bytes)
    const time = duration && `${numberIn(duration[1])} ${duration[2]}`
    if (
      time &&
      /idempoten/i.test(block.kind === 'text' ? `${block.text} ${block.section.title}` : text) &&
      /\b(?:keys?|kept|remember\w*|stored|retain\w*|window)\b/i.test(text) &&
      !rate
    )
      read('Idempotency keys kept', time)
    else if (time && isLimit && /\btimes?[ -]?outs?\b|\btimed out\b/i.test(text) && !/hook|deliver|idle/i.test(text))
      read('Time-out', time)
    if (isLimit) readCount(service, text, statement)
  }
  // Of several rates for all endpoints, such as those of different plans, the one that refuses least holds for everyone.
  const general = rates.filter((rate) => !rate.endpoints).sort((a, b) => b.perSecond - a.perSecond)
  for (const rate of [...general.slice(0, 1), ...rates.filter(({ endpoints }) => endpoints?.length)])
    draft.setting('limits', 'Rate', rate.claim, rate.endpoints)
  for (const { claim } of general.slice(1))
    if (claim.quote && claim.value !== general[0]?.claim.value)
      draft.leftOut.push({
        part: 'limits',
        quote: claim.quote,
        why: 'Nothing says which callers have this lower rate.',
      })
  for (const [name, claim] of found) draft.setting('limits', name, claim)
}

/** Reads a limit such as "Up to 4 nameservers for each domain", which bounds a field or repeats its bound. */
function readCount({ resources }: Service, text: string, statement: Statement): void {
  const nouns = new Set(text.match(/\w+/g)?.map(nounOf))
  const [count, other] = text.match(new RegExp(NUMBER.replace('one|', ''), 'gi'))?.map(numberIn) ?? []
  for (const { fields } of count === undefined || other !== undefined || /\bpage\b/i.test(text) ? [] : resources) {
    for (const facts of fields.values()) {
      if (
        !nouns.has(nounOf(facts.name)) ||
        !(facts.list || (facts.type === 'string' && /\bchar/i.test(text))) ||
        plainName(facts.name) === 'events'
      )
        continue
      if (facts.most === undefined) Object.assign(facts, { most: count, quotes: [...facts.quotes, statement] })
      if (facts.most === count) settle(statement)
    }
  }
}
