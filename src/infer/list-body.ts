import { entriesOf, isObject, type Json } from '../base/json.js'
import { plainName } from '../base/words.js'
import type { Schema } from '../model/schema.js'
import { ANYTHING } from '../schema/members.js'
import { envelope, type Sibling } from './envelope.js'
import { member, quoted } from './names.js'
import type { ListOperation } from './operation.js'
import { defaultSize, findPages, type Pages } from './paging.js'
import type { Place } from './places.js'
import { describedAs, exampleOf, isNumeric, mainOf, plainProperties, typeOf } from './schemas.js'

const TOTAL =
  /^(total(count|entries|items|elements|results|records|size|rows|hits)?|(item|record|result|odata)count|hydratotalitems|numfound)$/
const PAGES = /^(totalpages|pagecount|pages|lastpage|numpages)$/
const MORE = /^(hasmore|hasnext|hasnextpage|hasmore(items|results|pages)|more|istruncated)$/
const DONE = /^(done|last|islast|islastpage)$/
const CURSOR =
  /^(next(page)?(cursor|token|marker|key)|cursor|iterator|continuation(token)?|continue|endcursor|after|aftercursor|startingafter)$/
const BACK_CURSOR = /^(prev(ious)?(page)?(cursor|token)|before(cursor)?|startcursor)$/
const LINK = /^(odata)?(next|prev|previous)(page)?(url|uri|link|href)?$/
const SIZE = /^(limit|perpage|pagesize|pagelen|itemsperpage|maxresults)$/

type Role = 'cursor' | 'back cursor' | 'next link' | 'previous link' | 'next number' | 'previous number'

/** What a member says of the pages around this one. */
function roleOf({ names, name, schema }: Sibling, { query }: ListOperation): Role | undefined {
  const own = /^(href|url|uri|link|path)$/.test(name) ? (names.at(-2) ?? '') : name
  const isToken = CURSOR.test(name) || (/^(next)?offset$/.test(name) && names.some((one) => one.startsWith('next')))
  if (isToken && typeOf(schema) === 'string') return 'cursor'
  if (BACK_CURSOR.test(name) && typeOf(schema) === 'string') return 'back cursor'
  if (!LINK.test(own) && own !== 'nextoffset') return undefined
  const side = own.includes('next') ? 'next' : 'previous'
  if (isNumeric(schema)) return `${side} number`
  if (typeOf(schema) !== 'string' && typeOf(schema) !== undefined) return undefined
  const hints = `${names.join(' ')} ${mainOf(schema).format} ${exampleOf(schema)} ${describedAs(schema)}`
  const isLink =
    /url|uri|link|href|http/i.test(hints) ||
    !/cursor|token/i.test(`${hints} ${query.map((one) => `${one.name} ${one.description}`)}`)
  return isLink ? `${side} link` : side === 'next' ? 'cursor' : undefined
}

/** How a list is paged, and the template of its body. */
export function listBody(
  operation: ListOperation,
  place: Place,
  items: string,
  key: string | undefined,
): { pages?: Pages; template: Json } {
  const body = operation.reply() ?? ANYTHING
  const siblings: Sibling[] = []
  envelope(body, place.path, null, (sibling) => void siblings.push(sibling))
  const roles = siblings.map((sibling) => roleOf(sibling, operation))
  const pages = findPages(operation, {
    cursor: roles.includes('cursor'),
    link: roles.includes('next link'),
    offset: siblings.some(({ name, schema }) => name === 'offset' && isNumeric(schema)),
    lastId: siblings.some(({ name }) => name === 'lastid') && !roles.includes('cursor'),
  })
  const hasTotal = siblings.some(({ name, schema }) => TOTAL.test(name) && isNumeric(schema))
  const fill = (sibling: Sibling): Json | undefined => {
    if (/^(success|ok)$/.test(sibling.name) && typeOf(sibling.schema) === 'boolean') return true
    if (/^(object|type|kind)$/.test(sibling.name) && typeof exampleOf(sibling.schema) === 'string')
      return exampleOf(sibling.schema)
    if (sibling.name === 'url' && sibling.names.length === 1 && operation.pathParameters.length === 0)
      return operation.path
    const expression =
      position(sibling, roleOf(sibling, operation), pages) ??
      measure(sibling, pages, hasTotal) ??
      edge(sibling, key, place.schema)
    return expression && `\${${sibling.needed ? withoutNull(expression, sibling.schema) : expression}}`
  }
  return { pages, template: absentAtTheEnds(envelope(body, place.path, `\${${items}}`, fill)) }
}

/** Rewrites an expression to give `''` or 0 in place of null, for a member that cannot be null. */
function withoutNull(expression: string, schema: Schema): string {
  const nothing = isNumeric(schema) ? '0' : "''"
  if (/^(next|previous|nextUrl|previousUrl)$/.test(expression))
    return `${expression} != null ? ${expression} : ${nothing}`
  return expression.replace(/(^|: )null$/, `$1${nothing}`)
}

/** Makes an object such as `next` null where there is no such page, since clients keep paging while it is there. */
function absentAtTheEnds(template: Json): Json {
  if (!isObject(template)) return template
  const members = entriesOf(template).map(([name, value]): [string, Json] => {
    if (!isObject(value) || !LINK.test(plainName(name))) return [name, absentAtTheEnds(value)]
    const holes = entriesOf(value).flatMap(([key, inner]) => {
      const hole = /^\$\{(next|nextUrl|previousUrl)[} ]/.exec(String(inner))?.[1]
      return hole ? [{ key, hole }] : []
    })
    const object = holes.map(({ key, hole }) => `${quoted(key)}: ${hole}`).join(', ')
    return [name, holes[0] ? `\${${holes[0].hole} != null ? {${object}} : null}` : null]
  })
  return Object.fromEntries(members)
}

function position(sibling: Sibling, role: Role | undefined, pages: Pages | undefined): string | undefined {
  const kind = pages?.position && pages.kind
  if (role === 'next link') return 'nextUrl'
  if (role === 'previous link') return 'previousUrl'
  if (role === 'cursor') return kind === 'cursor' || kind === 'after id' ? 'next' : 'null'
  if (role === 'back cursor') return pages?.back ? 'previous' : undefined
  if (role === 'next number')
    return kind === 'page'
      ? 'more ? page + 1 : null'
      : kind === 'offset'
        ? 'more ? offset + size(items) : null'
        : undefined
  if (role === 'previous number' && kind === 'page') return 'previousUrl != null ? page - 1 : null'
  if (typeOf(sibling.schema) !== 'boolean') return undefined
  if (/^(hasprev(ious)?(page)?)$/.test(sibling.name)) return 'previousUrl != null'
  if (sibling.name === 'first') return 'previousUrl == null'
  return MORE.test(sibling.name) ? 'more' : DONE.test(sibling.name) ? '!more' : undefined
}

function measure({ name, schema, holder }: Sibling, pages: Pages | undefined, hasTotal: boolean): string | undefined {
  if (!isNumeric(schema)) return undefined
  const isSized = pages !== undefined && defaultSize(pages) !== undefined
  const isNumbered = isSized && (pages.kind === 'page' || pages.kind === 'offset')
  const hasOtherSize = [...plainProperties(holder).keys()].some((other) => SIZE.test(other))
  if (TOTAL.test(name)) return 'total'
  if (name === 'count') return hasTotal ? 'size(items)' : 'total'
  if (name === 'numberofelements' || (name === 'size' && hasOtherSize)) return 'size(items)'
  if (SIZE.test(name) || name === 'size' || name === plainName(pages?.size?.name ?? ''))
    return isSized ? 'size' : 'size(items)'
  if (PAGES.test(name)) return isSized ? '(total + size - 1) / size' : '1'
  if (/^(offset|skip|start|startat|startindex)$/.test(name)) return isNumbered ? 'offset' : '0'
  if (/^(page|currentpage|pagenumber|number)$/.test(name))
    return isNumbered ? 'page' : String(mainOf(schema).minimum ?? 1)
  return undefined
}

function edge({ name }: Sibling, key: string | undefined, item: Schema): string | undefined {
  if (key === undefined || plainProperties(item).size === 0) return undefined
  const index = name === 'firstid' ? '0' : name === 'lastid' ? 'size(items) - 1' : undefined
  return index && `size(items) > 0 ? ${member(`items[${index}]`, key)} : null`
}
