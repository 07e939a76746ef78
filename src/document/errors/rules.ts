import { STATUS_CODES } from 'node:http'
import { groupBy } from '../../base/group-by.js'
import { entriesOf, isObject, type Json } from '../../base/json.js'
import { plainName } from '../../base/words.js'
import type { Condition } from '../../model/errors.js'
import { isParameter } from '../routes/address.js'
import { type Example, type Route, SOME_ERROR } from '../routes/route.js'
import type { Service } from '../service.js'
import type { Cell } from '../text/outline.js'
import { type Block, cellUnder, isIn, plainOf, type Statement, statementsIn } from '../text/outline.js'
import { type Quote, type Sentence, sentencesIn, tickedIn, withoutTicks } from '../text/sentence.js'
import { FAILURE } from '../text/statuses.js'

/** An error that a document describes. */
export interface Told {
  status?: number
  code?: string
  message?: string
  /** The words that say when it is sent. */
  about: string
  /** The cells of its row, by their columns' plain names. */
  readonly cells: ReadonlyMap<string, string>
  /** The endpoints in whose own sections it stands. */
  readonly routes: Route[]
  /** Whether it is listed in part 7. */
  readonly isListed: boolean
  readonly quote: Quote
  readonly sentences: Sentence[]
}

const LOOKS_LIKE_A_CODE =
  /^(?:[A-Za-z](?=.*[_.:/-]\w)[\w.:/-]*\w|[A-Z][A-Z\d]{3,}|(?:[A-Z][a-z\d]+){2,}|[a-z]+[A-Z]\w+|\d{4,})$/
const NO_CODE =
  /^(?:POST|PATCH|DELETE|JSON|HTTP|MUST|SHALL|SHOULD|REQUIRED|OPTIONAL|RECOMMENDED|HTTPS|UUID|(?:[A-Z][a-z]*-)+[A-Z]\w*|[a-z]+\/[\w+.-]+|e\.g|i\.e|null|true|false|code|message|errors?|details?|type|title|Authorization)$/

/** The code in a clause: a word that looks like one, or any in backticks beside the status or the word "code". */
function codeIn(clause: string, isName: (word: string) => boolean): string | undefined {
  const text = clause.replace(/\{.*\}|\b(?:GET|POST|PUT|PATCH|DELETE) \S+/g, '')
  const fits = (word: string | undefined): word is string => word !== undefined && !NO_CODE.test(word) && !isName(word)
  const beside =
    /\b(?:code|type|error|reason)`?:? [`"]([\w.:/-]+)[`"]|\b[45]\d\d`?(?: [A-Z][A-Za-z ]*`?)?[ ,:(/—–-]*(?:with |and )?`([\w.:/-]+)`|`[45]\d\d ([\w.-]*[a-z_][\w.-]*)`|[`"]([\w.:/-]+)[`"];?[ ,:(/—–-]+(?:HTTP )?`?[45]\d\d/
      .exec(text)
      ?.slice(1)
      .find(Boolean)
  const words = text.includes('`')
    ? tickedIn(text).map((word) => word.replace(/^[45]\d\d /, ''))
    : (text.match(/[A-Za-z\d][\w.]*\w/g) ?? []).filter((word) => /_|^[A-Z][A-Z\d]{3,}$|^E\d+$|^\d{4,}$/.test(word))
  const isPhrase = Object.values(STATUS_CODES).includes(beside)
  return (
    (fits(beside) && !isPhrase ? beside : undefined) ?? words.filter(fits).find((word) => LOOKS_LIKE_A_CODE.test(word))
  )
}

/** A sentence with several statuses, cut into a clause for each. */
function clausesOf(text: string): string[] {
  const at = [...text.matchAll(FAILURE)].map(({ index }) => index)
  const [first = 0] = at
  const leadsWithStatus =
    /^.{0,50}?\b(?:if|when|for|means|on|where)\b|^\S*(?: \S+){0,3} ?[:(—–]/.test(text.slice(first, at[1])) || first < 3
  const cuts = at.slice(1).map((index, nth) => {
    const between = text.slice(at[nth], index)
    const joints = [...between.matchAll(/[;,.] | (?:and|or) /g)]
    const joint = joints.find(([mark]) => mark === '; ') ?? (leadsWithStatus ? joints.at(-1) : joints[0])
    return (at[nth] ?? 0) + (joint?.index ?? between.length)
  })
  return [0, ...cuts].map((start, nth) => text.slice(start, cuts[nth]))
}

/** The text that describes an error. It keeps "is not supported", a cause, and drops "does not return 409". */
const causeIn = ({ sentences }: Pick<Block, 'sentences'>): string =>
  sentences
    .map(({ told, said }) => (/\b(?:not|never|n[’']t) (?:return|give|answer|cause|produce)\b/.test(told) ? said : told))
    .join(' ')
    .slice(0, 2000)

const CODE_COLUMN = /code|type|error|name|reason|^id|slug|key|status/
const CODE_WITH_REMARK = /`([A-Za-z][\w.:/-]*)`(?: ?\(([^()]*)\))?/g

/** The codes of a cell that holds nothing else, each with any remark: "`slug_taken`, `wrong_state` (see above)". */
const codesIn = ({ text }: Cell): { code: string; remark: string }[] =>
  /\w/.test(text.replace(CODE_WITH_REMARK, '').replace(/\b(?:or|and)\b/g, ''))
    ? []
    : [...text.matchAll(CODE_WITH_REMARK)].map(([, code = '', remark = '']) => ({ code, remark }))

function toldIn(statement: Statement, routes: readonly Route[], isName: (word: string) => boolean, below = ''): Told[] {
  const { block, sentences } = statement
  const isListed = isIn(block, 'errors') && routes.length === 0
  const cells = new Map(block.cells.map(({ column, text }) => [plainName(column), withoutTicks(text)]))
  const common = { cells, isListed, quote: statement }
  const codeCell = block.cells
    .filter(
      ({ column, text }) =>
        (CODE_COLUMN.test(column) || column === '') &&
        /^`?[A-Za-z\d][\w.:/-]*`?$/.test(text) &&
        !/^`?[1-5](?:\d\d|xx)`?$/.test(text) &&
        (column !== '' ||
          LOOKS_LIKE_A_CODE.test(withoutTicks(text)) ||
          (block.cells.length > 2 && /^`?[a-z]/.test(text))) &&
        !Object.values(STATUS_CODES).includes(text),
    )
    .sort((a, b) => Number(/code/.test(b.column)) - Number(/code/.test(a.column)))[0]
  const text = block.cells.length > 0 ? block.cells.map(causeIn).join(' ; ').slice(0, 1000) : causeIn(statement)
  const statuses = [...text.matchAll(FAILURE)]
  const isOneRow = block.cells.length > 0 && block.cells.some((cell) => /^`?[45]\d\d\b[\w ]{0,26}`?$/.test(cell.text))
  const codes = isOneRow
    ? block.cells
        .filter(({ column }) => CODE_COLUMN.test(column))
        .map(codesIn)
        .find(({ length }) => length > 0)
    : undefined
  if (codes && !codeCell) {
    const status = Number(statuses[0]?.[0]) || undefined
    // The other cells are about all the codes at once, so they tell of none in particular.
    return codes.map(({ code, remark }) => ({
      ...common,
      status,
      code,
      about: codes.length > 1 ? remark : withoutTicks(text),
      routes: [...routes],
      sentences: [...sentences],
    }))
  }
  return (isOneRow || statuses.length < 2 ? [text] : clausesOf(text)).flatMap((clause): Told[] => {
    const status =
      Number(clause.match(FAILURE)?.[0]) || (block.parent && Number(block.parent.text.match(FAILURE)?.[0])) || undefined
    const code = codeCell && (isOneRow || isListed) ? withoutTicks(codeCell.text) : codeIn(clause, isName)
    const isFailure = /\b(?:fails?|refused|rejected|errors?)\b/i.test(clause) || isListed
    if (status === undefined && (code === undefined || !isFailure)) return []
    const message =
      cellUnder(block, /^(?:error |example )?(?:message|detail)$/)?.text.replace(/^[`"]+|[`"]+$/g, '') ??
      /(?<![{:,] ?)"([A-Z][^"]* [^"]*)"/.exec(clause)?.[1]
    const about = `${withoutTicks(clause)} ${below}`.trim()
    return [{ ...common, status, code, message, about, routes: [...routes], sentences: [...sentences] }]
  })
}

/** The code in an example of an error, unless it is that of one field among several. */
function codeShown(body: Json | undefined): string | undefined {
  const holder = isObject(body) && isObject(body.error) ? body.error : body
  const [, code] =
    (isObject(holder) ? entriesOf(holder) : []).find(
      ([name, value]) =>
        typeof value === 'string' &&
        (/^(?:error)?code$/.test(plainName(name)) ||
          (/^[a-z]+(?:_[a-z]+)+$/.test(value) && /^(?:error|problem|reason)$/.test(name))),
    ) ?? []
  return code === undefined ? undefined : String(code)
}

const DECLARES_ERRORS = /\b(?:interface|type|enum|class) \w*(?:Error|Problem)/

/** Every error that the document describes. Those with the same status and code are merged. */
export function errorsIn({ document, resources }: Service): Told[] {
  const names = new Set(
    resources.flatMap(({ fields }) =>
      [...fields.values()].flatMap(({ name, values = [] }) => [name, ...values.map(String)]),
    ),
  )
  const isName = (word: string): boolean => names.has(word)
  // A heading such as "404 Not Found", or a bare item, has its meaning below it.
  const wordsBelow = new Map(
    document.blocks.flatMap((block, index) => {
      const next = document.blocks[index + 1]
      const isBare =
        (block.kind === 'heading' && next?.kind === 'text') || (next?.parent === block && block.text.length < 60)
      return next && isBare ? [[block, plainOf(next).slice(0, 300)] as const] : []
    }),
  )
  const isAside = (block: Block): boolean =>
    isIn(block, 'events') ||
    (isIn(block, 'resources') && block.kind === 'entry' && !/[45]\d\d [A-Z`a-z]+_/.test(block.text))
  const lines = document.general
    .filter(
      (block) =>
        block.kind === 'code' &&
        (isIn(block, 'errors') || DECLARES_ERRORS.test(block.text)) &&
        !/^\s*(?:[{[]|HTTP)/.test(block.text),
    )
    .flatMap((block) =>
      block.text.split('\n').map(
        (text, index): Statement => ({
          text,
          line: block.line + index,
          sentences: sentencesIn(text.replace(/"|'(?=\w+')|(?<='\w+)'/g, '`'), block.line + index),
          block,
        }),
      ),
    )
  const itemsOfRoutes = groupBy(
    document.routes.flatMap((route) => route.blocks.flatMap((block) => (block.kind === 'entry' ? [{ block, route }] : []))),
    ({ block }) => block,
  )
  const general = [
    ...statementsIn(document.general.filter((block) => !isAside(block) || isIn(block, 'errors'))),
    ...lines,
  ].flatMap((statement) =>
    toldIn(
      statement,
      isIn(statement.block, 'errors') ? [] : (document.namedIn.get(statement.block) ?? itemsOfRoutes.get(statement.block)?.map(({ route }) => route) ?? []),
      isName,
      wordsBelow.get(statement.block),
    ),
  )
  const isGeneral = new Set(document.general)
  const own = document.routes.flatMap((route) =>
    statementsIn(route.blocks.filter((block) => !isGeneral.has(block))).flatMap((statement) =>
      toldIn(statement, [route], isName),
    ),
  )
  const shownBy = ({ status = 0, quote, body }: Example, routes: Route[]): Told[] =>
    status < 400 || status === SOME_ERROR || (routes.length === 0 && !codeShown(body))
      ? []
      : [
          {
            status,
            code: codeShown(body),
            about: quote.text,
            cells: new Map(),
            routes,
            isListed: false,
            quote,
            sentences: [],
          },
        ]
  const shown = [
    ...document.routes.flatMap((route) => route.examples.flatMap((example) => shownBy(example, [route]))),
    ...document.examples.flatMap((example) => shownBy(example, [])),
  ]
  const all = [...general, ...own, ...shown].sort(
    (a, b) =>
      Number(b.isListed) - Number(a.isListed) || Number(b.status !== undefined) - Number(a.status !== undefined),
  )
  const byCode = groupBy(
    all.filter(({ code }) => code !== undefined),
    ({ code }) => code,
  )
  return all.filter((told) => {
    const first = byCode.get(told.code)?.find(({ status }) => told.status === undefined || status === told.status)
    if (
      !first ||
      first === told ||
      (told.isListed &&
        told.status !== undefined &&
        told.quote.line !== first.quote.line &&
        first.isListed &&
        told.cells.size > 0)
    )
      return told.status !== undefined
    first.routes.push(...told.routes)
    first.sentences.push(...told.sentences)
    if (!first.isListed || first.about.length < 40) first.about = `${first.about} ${told.about}`.slice(0, 1000)
    return false
  })
}

const BY_STATUS: Readonly<Record<number, Condition>> = {
  401: 'unauthenticated',
  404: 'not found',
  405: 'wrong method',
  406: 'not acceptable',
  412: 'stale',
  413: 'too large',
  415: 'wrong media type',
  429: 'rate limited',
  500: 'internal',
}

const BY_WORDS: readonly (readonly [Condition, RegExp])[] = [
  ['key reused', /idempoten\w*(?!.*\b(?:missing|required|in progress|in flight)\b)/],
  [
    'malformed',
    /malformed|not (?:valid |well.formed )?json|invalid json|pars(?:e|ed|ing|eable)\b|bad json|syntax|unreadable|n.t (?:valid )?json/,
  ],
  [
    'unknown version',
    /(?:unknown|unsupported|invalid|unrecogni.ed)\b.{0,16}\bversion|version\b.{0,24}\b(?:unknown|unsupported|not (?:supported|known|recogni))/,
  ],
  ['stale', /if.match|etag|stale/],
  ['too large', /(?:body|payload|request)\b.{0,16}\b(?:too (?:large|big)|exceeds|larger than|over)/],
  [
    'duplicate',
    /duplicate|\bdup\b|already (?:exists?|in use|logged|taken|registered|used|been (?:taken|used|registered)|has (?:an?|this|that)|on|subscribed)|\btaken\b|unique|\bexists$|(?:another|other)\b.{0,30}\b(?:has|with|uses)|same \w+ exists/,
  ],
  [
    'in use',
    /still (?:has|have|referenced|in use)|not empty|has (?:\w+ )?(?:dependent|children)|delet\w+\b.{0,40}\b(?:that|which|while it) (?:has|have|still)/,
  ],
  [
    'illegal move',
    /\bsta[tg]e\b|transition|\bstep\b|out of (?:order|turn)|\b(?:current|wrong|its|that|this|\w+'s|invalid|bad|illegal) status|status (?:does|conflict|forbids|change|is|flow|table)|no longer|lifecycle|failed precondition|not (?:editable|allowed (?:in|from|now))|\bmove\b/,
  ],
  [
    'invalid',
    /validat|(?:field|value|parameter|attribute|argument|input|propert\w+|body|request)s?\b.{0,40}\b(?:missing|invalid|wrong|breaks?|fail|outside|out of|violat|not allowed)|(?:missing|invalid|bad|wrong)\b.{0,24}\b(?:field|value|param|attribute|argument|input|request|data)|constraint|out of range|not valid|something.{0,24}(?:missing|required)|(?:required|value)\b.{0,24}\b(?:left out|outside)|unprocessable/,
  ],
]

/** The conditions of part 7 that an error stands for. One that stands for none is the contract's own. */
export function conditionsOf({ status = 0, code = '', about, routes }: Told, states: RegExp | undefined): Condition[] {
  const phrase = new RegExp(`\\b${status}(?: ${STATUS_CODES[status]})?`, 'gi')
  const words = `${about.replace(phrase, '')} ${code.replace(/([a-z])([A-Z])/g, '$1 $2')}`
    .toLowerCase()
    .replace(/[_-]/g, ' ')
  const fixed = BY_STATUS[status]
  const isOfState =
    /\b(?:state|stage|transition|(?:wrong|current|invalid) status)\b/.test(words) && !/if.match|etag/.test(words)
  if (isOfState && [403, 405, 412, 423].includes(status)) return ['illegal move']
  if (fixed) return [fixed]
  if (status === 403)
    return /\b(?:missing|no|without|invalid|unknown|absent)\b.{0,24}\b(?:key|token|credential)|(?:key|token|credential)s?\b.{0,16}\b(?:missing|invalid|absent)|not send/.test(
      words,
    )
      ? ['unauthenticated', 'forbidden']
      : ['forbidden']
  if (status === 410) return /version/.test(words) ? ['retired version'] : []
  if (status >= 500)
    return /time.?d? ?out|too long/.test(words) && !/upstream|provider|carrier|gateway/.test(words) ? ['timed out'] : []
  const found = BY_WORDS.flatMap(([condition, pattern]) => (pattern.test(words) ? [condition] : []))
  if (found.includes('key reused')) return ['key reused']
  if (status !== 400 && !found.includes('duplicate') && !found.includes('invalid') && states?.test(words))
    found.push('illegal move')
  const isOfCreates =
    routes.length > 0 && routes.every(({ method, segments }) => method === 'POST' && !segments.some(isParameter))
  // A record that is only being made is in no state, so a conflict there is with another record.
  if (status === 409 && isOfCreates && /\b(?:already|twice|second|same)\b/.test(words)) return ['duplicate']
  const isBare = words.replace(/[^a-z]|conflict|bad request|error|code|response/g, '').length < 12
  const usual: Condition[] =
    status === 409 ? ['illegal move', 'duplicate'] : status === 400 || status === 422 ? ['invalid'] : []
  const fitting = found.filter(
    (condition) =>
      condition !== 'invalid' ||
      (status !== 409 &&
        !(
          found.length > 1 &&
          /^\W*(?:invalid|bad) (?:state|status|transition|json)/.test(code.toLowerCase().replace(/[_-]/g, ' '))
        )),
  )
  return fitting.length > 0
    ? [...new Set(fitting)]
    : isBare || (status !== 409 && /\b(?:invalid|bad request)\b/.test(words))
      ? usual
      : []
}
