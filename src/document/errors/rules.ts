import { STATUS_CODES } from 'node:http'
import { groupBy } from '../../base/group-by.js'
import { entriesOf, isObject, type Json } from '../../base/json.js'
import { plainName } from '../../base/words.js'
import { parameterNames } from '../../wire/path-template.js'
import { type Example, type Route, SOME_ERROR } from '../routes/route.js'
import type { Service } from '../service.js'
import { type Block, cellUnder, isIn, plainOf, type Statement, statementsIn } from '../text/outline.js'
import { type Quote, type Sentence, sentencesIn, withoutTicks } from '../text/sentence.js'
import { FAILURE } from '../text/statuses.js'
import { CODE_COLUMN, clausesByCode, clausesByStatus, codeIn, codesIn, LOOKS_LIKE_A_CODE } from './codes.js'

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

/** The text that describes an error. It keeps "is not supported", a cause, and drops "does not return 409". */
const causeIn = ({ sentences }: Pick<Block, 'sentences'>): string =>
  sentences
    .map(({ told, said }) => (/\b(?:not|never|n[’']t) (?:return|give|answer|cause|produce)\b/.test(told) ? said : told))
    .join(' ')
    .slice(0, 2000)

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
  return (isOneRow || statuses.length < 2 ? [text] : clausesByStatus(text))
    .flatMap((clause) => (isListed && !codeCell ? clausesByCode(clause, isName) : [clause]))
    .flatMap((clause): Told[] => {
      const status =
        Number(clause.match(FAILURE)?.[0]) ||
        (block.parent && Number(block.parent.text.match(FAILURE)?.[0])) ||
        undefined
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
          (/^[a-z]+(?:_[a-z]+)+$|^(?:invalid|conflict|duplicate|unauthori[sz]ed|forbidden)$/.test(value) &&
            /^(?:error|problem|reason|status)$/.test(name))),
    ) ?? []
  return code === undefined ? undefined : String(code)
}

const DECLARES_ERRORS = /\b(?:interface|type|enum|class) \w*(?:Error|Problem|Fail)/

/** Every error that the document describes. Those with the same status and code are merged. */
export function errorsIn({ document, resources }: Service): Told[] {
  const names = new Set([
    ...resources.flatMap(({ fields }) =>
      [...fields.values()].flatMap(({ name, values = [] }) => [name, ...values.map(String)]),
    ),
    ...document.routes.flatMap(({ path }) => parameterNames(path)),
  ])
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
    document.routes.flatMap((route) =>
      route.blocks.flatMap((block) => (block.kind === 'entry' ? [{ block, route }] : [])),
    ),
    ({ block }) => block,
  )
  const general = [
    ...statementsIn(document.general.filter((block) => !isAside(block) || isIn(block, 'errors'))),
    ...lines,
  ].flatMap((statement) =>
    toldIn(
      statement,
      isIn(statement.block, 'errors')
        ? []
        : (document.namedIn.get(statement.block) ??
            itemsOfRoutes.get(statement.block)?.map(({ route }) => route) ??
            []),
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
