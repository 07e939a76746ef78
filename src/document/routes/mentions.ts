import { type Message, messagesIn, withPlainOrigins } from '../text/code.js'
import { type Block, cellUnder, isWithin, type Section, subjectOf } from '../text/outline.js'
import { isLabel } from '../text/piece.js'
import { type Sentence, withoutTicks } from '../text/sentence.js'
import { spelledOut } from '../text/shorthand.js'
import { type Address, addressOf } from './address.js'

/** A place where a document names an endpoint. */
export interface Mention extends Address {
  readonly method: string
  readonly block: Block
  readonly line: number
  /** A `definition` introduces the endpoint, a `transcript` shows a call of it, and `prose` speaks of it. */
  readonly kind: 'definition' | 'transcript' | 'prose'
  /** Whether its block says nothing more, so that what follows the block is about the endpoint too. */
  readonly isBare: boolean
  readonly sentence?: Sentence
  readonly message?: Message
}

const METHOD = '(?:GET|POST|PUT|PATCH|DELETE)'
const METHODS = String.raw`${METHOD}(?:\s*(?:[/,|]|or|and)\s*${METHOD})*`
const URL = String.raw`(?:https?://\S+|[^\s/|"]*/[^\s|"]*)`
const ROUTE = new RegExp(
  String.raw`\b(${METHODS})\]?(?:[\s:|–—-]+)(?:(?:[Rr]equests?(?: sent)?|it|them):? )?(?:(?:to|on|at|for) (?:the )?(?:(?:route|end ?point|path|URL):? )?)?(${URL})`,
  'g',
)
const NOT_A_PATH = new RegExp(`^(?:and/or|.*${METHOD}/|/?${METHOD}|application/|/$)`)
/** Matches the words before an endpoint that the service does not have, or that it calls elsewhere. */
const DENIED = /\b(?:no|not|never|without)\b[^.;,]{0,20}$|\b(?:we|it|the service) (?:then |also )?calls? $/i
const ELSEWHERE = ['states', 'errors', 'limits', 'versioning', 'authentication']

const methodsIn = (text: string): string[] => text.toUpperCase().match(new RegExp(METHOD, 'g')) ?? []

/** The endpoints that a text names, each with the words before and after it. */
export function routesIn(written: string): (Address & { method: string; before: string; after: string })[] {
  const text = withoutTicks(
    spelledOut(withPlainOrigins(written.slice(0, 2000))).replace(/`(GET|POST|PUT|PATCH|DELETE) (?=[\w-]+`)/g, '`$1 /'),
  )
  return [...text.matchAll(ROUTE)].flatMap(({ 0: whole, 1: methods = '', 2: url = '', index }) => {
    const address = NOT_A_PATH.test(url) && url !== '/' ? undefined : addressOf(url.replace(/(?<!\[[^\]]*)\]$/, ''))
    const [before, after] = [text.slice(0, index), text.slice(index + whole.length)]
    return address ? methodsIn(methods).map((method) => ({ ...address, method, before, after })) : []
  })
}

const hasNoWords = (text: string): boolean => !/\p{L}/u.test(text) || isLabel(text.replace(/end ?point/i, 'path'))

const definedAt = (block: Block, address: Address, methods: readonly string[], isBare: boolean): Mention[] =>
  methods.map((method) => ({ ...address, method, block, line: block.line, kind: 'definition', isBare }))

function inCode(block: Block): Mention[] {
  return messagesIn(block).flatMap((message): Mention[] => {
    const { method, url, isTranscript, line } = message
    const address = url === undefined ? undefined : addressOf(url)
    const kind = isTranscript ? 'transcript' : 'definition'
    return method && address ? [{ ...address, method, block, line, kind, isBare: true, message }] : []
  })
}

const NOT_OFFERED = /^(?:[-–—✗✘❌]*|no|n\/a|405\b.*)$/iu

/** The endpoints in a row that has the path in one column, and the method in another or in the titles of the others. */
function inColumns(block: Block): Mention[] {
  const inMatrix = block.cells.filter(
    ({ column, text }) => /^(?:get|post|put|patch|delete)$/.test(column) && !NOT_OFFERED.test(text),
  )
  const row = inMatrix.length > 0 ? addressOf(withoutTicks(block.cells[0]?.text ?? '')) : undefined
  if (row)
    return definedAt(
      block,
      row,
      inMatrix.map(({ column }) => column.toUpperCase()),
      false,
    )
  const methods = block.cells.find(({ text }) => new RegExp(`^${METHODS}$`, 'i').test(withoutTicks(text)))
  const paths =
    block.cells.find(({ text }) => /^`?[^\s/]*\/\S*(?:\s*[,;]\s+`?\/\S*)*$/.test(text)) ??
    cellUnder(block, /^(path|ur[il]|route|endpoint)/)
  if (!methods || !paths || paths === methods) return []
  const addresses = withoutTicks(paths.text)
    .split(/\s*[,;]\s+(?=\/)/)
    .flatMap((path) => addressOf(path) ?? [])
  return addresses.flatMap((address) => definedAt(block, address, methodsIn(methods.text), false))
}

const LEADS_TO_PATHS = new RegExp(String.raw`\b(${METHODS})\W? requests? to:$`)

/** The endpoints of an item that starts with a path, below words such as "make a GET request to:". */
function belowItsMethod(block: Block): Mention[] {
  const methods = block.kind === 'entry' ? LEADS_TO_PATHS.exec(block.labels[0] ?? '')?.[1] : undefined
  const path = /^`?(\/[^\s`]+)/.exec(block.text)?.[1]
  const address = methods && path ? addressOf(path) : undefined
  return methods && address ? definedAt(block, address, methodsIn(methods), true) : []
}

function inWords(block: Block): Mention[] {
  const isAside =
    block.kind !== 'heading' &&
    block.section.parts.some((part) => ELSEWHERE.includes(part)) &&
    !block.section.parts.includes('endpoints')
  const all = block.kind === 'heading' || block.cells.length > 0 ? [undefined] : block.sentences
  return all.flatMap((sentence, nth) =>
    routesIn(sentence?.said ?? block.text).flatMap(({ before, after, ...route }, _, [first]): Mention[] => {
      if (block.kind !== 'heading' && DENIED.test(before)) return []
      const lead = first?.before ?? ''
      const isBare =
        block.sentences.length <= 2 &&
        hasNoWords(lead) &&
        (block.cells.length > 0 || block.sentences.length === 1) &&
        hasNoWords(after.replace(ROUTE, ''))
      const isTitled = /^[^.]{0,60}[:—–|(-]\s*$/.test(lead)
      const startsBlock =
        nth === 0 && (hasNoWords(lead) || isTitled) && hasNoWords(before.slice(lead.length).replace(ROUTE, ''))
      const isSentence = block.kind === 'text' && /^,? \p{Ll}/u.test(after)
      const fillsCell = block.cells.some(({ text }) => routesIn(text).some((one) => hasNoWords(one.before + one.after)))
      const defines = block.kind === 'heading' || isBare || ((startsBlock || fillsCell) && !isAside && !isSentence)
      const line = sentence?.line ?? block.line
      return [
        {
          ...route,
          block,
          line,
          sentence,
          isBare: isBare || block.kind !== 'entry',
          kind: defines ? 'definition' : 'prose',
        },
      ]
    }),
  )
}

/** Any short label, so that one in another language serves too. */
const LABEL = String.raw`(?![^:]*(?:[Bb]ase|[Pp]refix|[Rr]oot|[Aa]llow|[Ll]ocation))[^\s:/]+(?: [^\s:/]+)? ?: `

const LONE_PATH = new RegExp(
  String.raw`^(?:(?:ur[il]|path|route|end ?point|address)\W*?|${LABEL}(?=/))?[\s:|]*(${URL})$|\[(/\S*)\]$|(?<=^\D+ )\(?(/\S*?)\)?$`,
  'i',
)
const LONE_METHOD = new RegExp(
  String.raw`^(?:(?:[Hh][Tt]{2}[Pp] )?(?:[Mm]ethods?|METHOD|[Vv]erb)\W*|${LABEL})?(${METHODS})$|\[(${METHOD})\]$`,
)

/** Finds endpoints whose path and method stand apart, as in "URL: /pets" above "Method: POST". */
class Halves {
  #path: { address: Address; section: Section; isTitle: boolean } | undefined
  #methods: { methods: string[]; section: Section } | undefined

  joinedAt(block: Block): Mention[] {
    const text = block.text.length > 200 ? '' : withoutTicks(block.text).trim()
    const isHeading = block.kind === 'heading'
    const section = subjectOf(block.section)
    const path = LONE_PATH.exec(text)
    const url = path?.[1] ?? (isHeading ? (path?.[2] ?? path?.[3]) : undefined)
    const address =
      url === undefined || NOT_A_PATH.test(url) ? (path?.[2] === '/' ? addressOf('/') : undefined) : addressOf(url)
    const methods = methodsIn(
      (LONE_METHOD.exec(text) ?? (isHeading ? new RegExp(`^${METHODS}\\b`).exec(text) : null))?.[0] ?? '',
    )
    const listed =
      block.kind === 'entry' && this.#path?.section === section && this.#path.isTitle
        ? new RegExp(`^${METHODS}\\b`).exec(withoutTicks(block.text))
        : null
    if (listed && this.#path) return definedAt(block, this.#path.address, methodsIn(listed[0]), false)
    if (address) this.#path = { address, section, isTitle: isHeading }
    else if (methods.length > 0) this.#methods = { methods, section }
    else return []
    const [known, waiting] = [this.#path, this.#methods]
    if (!known || !waiting || !isWithin(waiting.section, known.section) || waiting.section !== section) return []
    this.#methods = undefined
    if (known.section === section) this.#path = undefined
    return definedAt(block, known.address, waiting.methods, true)
  }
}

/** Every mention of an endpoint, in order. */
export function mentionsIn(blocks: readonly Block[]): Mention[] {
  const halves = new Halves()
  const defined = new Set<string>()
  // An endpoint that is named again with values in its query is being used as an example.
  const demoted = (mention: Mention): Mention => {
    const key = `${mention.method} ${mention.path.split('/').filter(Boolean).at(-1)}`
    const isAgain =
      defined.has(key) && mention.query.some(([, value]) => value !== '') && mention.block.kind !== 'heading'
    if (mention.kind === 'definition') defined.add(key)
    return isAgain && mention.kind === 'definition' ? { ...mention, kind: 'prose' } : mention
  }
  return blocks.flatMap((block) => {
    const inRow = [...inColumns(block), ...belowItsMethod(block)]
    const whole = block.kind === 'code' ? inCode(block) : inRow.length > 0 ? inRow : inWords(block)
    return (whole.length > 0 ? whole : halves.joinedAt(block)).map(demoted)
  })
}
