import type { Parameter } from '../model/declared.js'
import type { Paging } from '../model/endpoints.js'
import { lastPartOf } from './names.js'
import { type ListOperation, replyHeader } from './operation.js'
import { type Suggestion, suggestion } from './proposal.js'
import { defaultOf, describedAs, isNumeric, mainOf, typeOf } from './schemas.js'

/** How a list is paged, and the query parameters for the position and the size. */
export interface Pages {
  readonly kind: Paging['kind']
  readonly position?: Parameter
  readonly back?: Parameter
  readonly size?: Parameter
}

export const SIZES =
  /^(page)?(limit|perpage|size|pagelen|maxresults|maxitems|maxpagesize|itemsperpage|resultsperpage|top|take|first|count|max|rows|amount|length)$/
export const CURSOR =
  /^(page|next|start|pagination|nextpage)?(cursor|token|marker|iterator|continuation|continuationtoken|continue|skiptoken|after|next)$/
export const AFTER_ID = /^(startingafter|startafter|after|afterid|sinceid|fromid|lastid)$/
const BACK = /^(page)?(endingbefore|before|beforeid|beforecursor|prev(ious)?(cursor|token))$/
export const OFFSET = /^(page)?(offset|skip|start|startindex|startat|from)$/
export const PAGE = /^(page|pagenumber|pagenum|pageno|pageindex|currentpage|p)$/
const USUAL_SIZE = 20

const aboutIt = (parameter: Parameter): string => `${parameter.description ?? ''} ${describedAs(parameter.schema)}`

/** Query parameters, with each member of an object as one of its own: `page[size]`, or `size` if it is exploded. */
export const queryOf = ({ query }: ListOperation): Parameter[] => query.flatMap((parameter) => membersOf(parameter, 0))

function membersOf(parameter: Parameter, depth: number): Parameter[] {
  const { name: holder, style, explode, mediaType, schema: whole } = parameter
  const isSpread = style === 'form' && explode && mediaType === undefined && typeOf(whole) === 'object' && depth === 0
  const members = (style === 'deepObject' || isSpread) && depth < 2 ? mainOf(whole).properties : undefined
  if (!members) return [parameter]
  return [
    ...(typeOf(whole) === 'object' ? [] : [parameter]),
    ...[...members].flatMap(([name, schema]) =>
      membersOf({ ...parameter, name: isSpread ? name : `${holder}[${name}]`, schema, required: false }, depth + 1),
    ),
  ]
}

/** What a list's body has a place for. */
type Carried = Readonly<Record<'cursor' | 'link' | 'lastId' | 'offset', boolean>>

/** How a list is paged. Where it offers several ways, the body decides. */
export function findPages(operation: ListOperation, carries: Carried): Pages | undefined {
  const query = queryOf(operation)
  const named = (names: RegExp, suits: (parameter: Parameter) => boolean): Parameter | undefined =>
    query.find((parameter) => names.test(lastPartOf(parameter.name)) && suits(parameter))
  const counts = ({ schema }: Parameter): boolean => isNumeric(schema)
  const mayCount = (parameter: Parameter): boolean =>
    counts(parameter) || (typeOf(parameter.schema) === 'string' && !parameter.required)
  const isToken = ({ schema, required }: Parameter): boolean =>
    !required && typeOf(schema) !== 'boolean' && !/^date/.test(mainOf(schema).format ?? '')
  const size = named(/^(limit|perpage|pagesize|maxresults|pagelimit)$/, mayCount) ?? named(SIZES, counts)
  const linked = carries.link || replyHeader(operation, /^link$/i) !== undefined
  const isOpaque = (parameter: Parameter): boolean => isToken(parameter) && !counts(parameter)
  // These names count too, but only as text, and where the reply can say what to send in them.
  const borrowed = carries.cursor ? /^(page|offset|start|startingafter|from)$/ : carries.link ? /^from$/ : undefined
  const cursor =
    named(CURSOR, isOpaque) ??
    (borrowed && named(borrowed, (one) => isOpaque(one) && !/\b(date|time)/i.test(aboutIt(one))))
  const afterId = named(AFTER_ID, isToken)
  const offset = named(OFFSET, (one) => counts(one) || (/offset|skip/i.test(one.name) && mayCount(one)))
  const page = named(PAGE, mayCount)
  const choices: [Paging['kind'], Parameter | undefined | false][] = [
    ['after id', carries.lastId && afterId],
    ['offset', carries.offset && offset],
    ['cursor', carries.cursor && cursor],
    ['offset', offset?.name !== 'from' && offset],
    ['page', page],
    ['offset', offset],
    ['after id', afterId !== cursor && afterId],
    ['cursor', linked && cursor],
    ['after id', afterId],
  ]
  const [kind, position] = choices.find(([, parameter]) => parameter) ?? ['offset', undefined]
  const back = position && (kind === 'cursor' || kind === 'after id') ? named(BACK, isToken) : undefined
  return position || size ? { kind, position: position || undefined, back, size } : undefined
}

export function pagingFinding(pages: Pages | undefined): Suggestion {
  if (!pages) return suggestion({ paging: 'none' })
  const { kind, position, back, size } = pages
  const names = [position, back, size].flatMap((parameter) => parameter?.name ?? [])
  const fromZero = kind === 'page' && position && (defaultOf(position.schema) ?? mainOf(position.schema).minimum) === 0
  return suggestion(
    {
      paging: kind,
      positionParameter: position?.name,
      backParameter: back?.name,
      firstPage: fromZero ? 0 : undefined,
      sizeParameter: size?.name,
      defaultPageSize: defaultSize(pages),
    },
    `It is paged by ${names.join(' and ')}.`,
  )
}

export function defaultSize({ position, size }: Pages): number | undefined {
  const written =
    size && (defaultOf(size.schema) ?? /default(?:s| value)?(?: is| to| of|:)? `?(\d+)/i.exec(aboutIt(size))?.[1])
  if (Number.isInteger(Number(written)) && Number(written) > 0) return Number(written)
  const largest = Number((size && mainOf(size.schema).maximum) ?? USUAL_SIZE)
  return position && Math.max(1, Math.min(USUAL_SIZE, largest))
}
