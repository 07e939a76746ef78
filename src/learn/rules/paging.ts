import { isScalar, type Json, type JsonObject } from '../../base/json.js'
import { toPointer } from '../../base/pointer.js'
import { plainName } from '../../base/words.js'
import { lastPartOf } from '../../infer/names.js'
import { AFTER_ID, CURSOR, OFFSET, PAGE, SIZES } from '../../infer/paging.js'
import { parseLinkHeader } from '../../wire/link-header.js'
import { parseQuery } from '../../wire/query.js'
import type { Evidence } from '../evidence.js'
import { knownAt } from '../history/knowledge.js'
import type { Use } from '../history/model.js'
import { headerName } from '../traffic/credentials.js'
import { type Observation, refusalsOf } from '../traffic/observation.js'
import { distinct, leavesOf } from '../traffic/values.js'
import { type Listing, parametersOf } from './listings.js'
import { wordingOf } from './refusals.js'

/** How a list is paged, in the keys of `x-ninefold`. */
export type Paging = {
  readonly paging?: 'cursor' | 'after id' | 'offset' | 'page'
  readonly positionParameter?: string
  readonly sizeParameter?: string
  readonly firstPage?: number
  readonly linkHeader?: boolean
  readonly defaultPageSize?: number
  readonly largestPageSize?: number
  readonly largerPageSizes?: 'cut down'
}

const isCount = (values: readonly string[] | undefined): boolean =>
  values?.length === 1 && /^\d+$/.test(values[0] ?? '')

/** The values that stand around a list. */
const envelopeOf = ({ shown }: Observation, { shownAt = [] }: Use): [string, Json][] =>
  leavesOf(shown).flatMap(([path, value]): [string, Json][] =>
    toPointer(path).startsWith(toPointer(shownAt)) && shownAt.every((step, index) => path[index] === step)
      ? []
      : [[path.join('.'), value]],
  )

/** The queries of the addresses that a reply gives for its next page. */
function nextQueries(seen: Observation, use: Use): Map<string, readonly string[]>[] {
  const links = [
    parseLinkHeader(seen.entry.reply.headers.link).get('next'),
    ...envelopeOf(seen, use).flatMap(([name, value]) => (/next/i.test(name) ? [value] : [])),
  ]
  return links.flatMap((link) =>
    typeof link === 'string' && link.includes('?') ? [parseQuery(link.slice(link.indexOf('?') + 1))] : [],
  )
}

/** The paging that one list's own traffic shows. */
export function pagingOf(use: Use, listings: readonly Listing[]): Paging {
  const asked = listings.flatMap(({ parameters, seen }) => [parameters, ...nextQueries(seen, use)])
  const names = distinct(asked.flatMap((parameters) => [...parameters.keys()]))
  const valuesOf = (name: string): (readonly string[])[] =>
    asked.flatMap((parameters) => (parameters.has(name) ? [parameters.get(name) ?? []] : []))
  const named = (words: RegExp, suits: (name: string) => boolean): string | undefined =>
    names.find((name) => words.test(lastPartOf(name)) && suits(name))
  const counts = (name: string): boolean => valuesOf(name).every(isCount)
  const sizeParameter = named(
    SIZES,
    (name) =>
      counts(name) &&
      listings.every(({ parameters, shown }) => !parameters.has(name) || shown.length <= Number(parameters.get(name))),
  )
  const given = new Set(
    listings.flatMap(({ seen }) =>
      envelopeOf(seen, use).flatMap(([, value]) =>
        isScalar(value) && String(value).length > 5 ? [String(value)] : [],
      ),
    ),
  )
  const ids = new Set(
    listings.flatMap(({ shown, seen }) =>
      shown.map((record) => String(knownAt(record, use.resource.id ?? '', seen.index))),
    ),
  )
  const isFrom = (texts: ReadonlySet<string>) => (name: string) =>
    valuesOf(name).some(([value = '']) => texts.has(value))
  const choices = [
    ['after id', named(AFTER_ID, isFrom(ids))],
    [
      'cursor',
      names.find(
        (name) =>
          isFrom(given)(name) &&
          !counts(name) &&
          /cursor|token|marker|after|page|next|from|start|offset|continu/i.test(name),
      ) ?? named(CURSOR, (name) => !counts(name)),
    ],
    ['page', named(PAGE, counts)],
    ['offset', named(OFFSET, counts)],
  ] as const
  const [paging, positionParameter] = choices.find(([, name]) => name !== undefined) ?? [
    sizeParameter === undefined ? undefined : ('offset' as const),
  ]
  const fromZero = paging === 'page' && valuesOf(positionParameter ?? '').some(([value]) => value === '0')
  const linkHeader = listings.some(({ seen }) => /rel="?(next|prev)/.test(seen.entry.reply.headers.link ?? ''))
  return {
    paging,
    positionParameter,
    sizeParameter,
    firstPage: fromZero ? 0 : undefined,
    linkHeader: linkHeader || undefined,
    ...sizesOf(use, listings, sizeParameter),
  }
}

const USUAL_SIZES = [10, 15, 20, 25, 30, 50, 100, 200, 250, 500, 1000]

/** The default and the largest page size, where a list was cut short or a size was refused. */
function sizesOf(use: Use, listings: readonly Listing[], sizeParameter: string | undefined): Paging {
  const sizeIn = (parameters: Listing['parameters']): number =>
    Number(parameters.get(sizeParameter ?? '') ?? Number.NaN)
  const saysMore = ({ seen }: Listing): boolean =>
    nextQueries(seen, use).length > 0 ||
    envelopeOf(seen, use).some(([name, value]) => /more|next/i.test(name) && Boolean(value))
  const isCut = (listing: Listing): boolean =>
    saysMore(listing) ||
    (USUAL_SIZES.includes(listing.shown.length) &&
      listing.existing.length > listing.shown.length &&
      listing.parameters.size <= Number(sizeIn(listing.parameters) > 0))
  const unsized = listings.filter(({ parameters }) => Number.isNaN(sizeIn(parameters)))
  const told = unsized
    .flatMap(({ seen, shown }) => envelopeOf(seen, use).filter(([, value]) => Number(value) > shown.length))
    .find(([name]) => /^(pagesize|perpage|limit|size)$/.test(plainName(name.split('.').at(-1) ?? '')))
  const defaultPageSize =
    unsized.find((listing) => listing.shown.length > 0 && isCut(listing))?.shown.length ?? (told && Number(told[1]))
  const longest = Math.max(1, ...listings.map(({ shown }) => shown.length))
  const cut = listings.find(
    (listing) =>
      listing.shown.length === longest && sizeIn(listing.parameters) > listing.shown.length && isCut(listing),
  )
  if (cut) return { defaultPageSize, largestPageSize: cut.shown.length, largerPageSizes: 'cut down' }
  const accepted = Math.max(1, ...listings.map(({ parameters }) => sizeIn(parameters) || 0))
  const [largestPageSize] = refusalsOf(use.route).flatMap((seen) => {
    const refused = sizeIn(parametersOf(seen))
    const numbers = (wordingOf(seen).match(/\d+/g) ?? [])
      .map(Number)
      .filter((number) => number >= accepted && number < refused)
    return numbers.length > 0 ? [Math.max(...numbers)] : refused === accepted + 1 ? [accepted] : []
  })
  return { defaultPageSize, largestPageSize }
}

/** A list's own paging, with what the lists of the same form add to it. A contract says which of those parameters it has. */
export function sharedPaging(use: Use, all: ReadonlyMap<Use, Paging>): Paging {
  const formOf = ({ shownAt = [], route }: Use): string =>
    `${route.method} ${
      shownAt.length === 0
        ? ''
        : Object.keys(route.successes[0]?.shown ?? {})
            .filter((name) => name !== shownAt[0])
            .sort()
    }`
  const declared = use.route.endpoint?.declared
  const has = (name: string | undefined): boolean =>
    name === undefined ||
    !declared ||
    declared.body !== undefined ||
    declared.parameters.some((one) => name === one.name || name.startsWith(`${one.name}[`))
  const others = [...all].flatMap(([other, paging]) =>
    other !== use &&
    formOf(other) === formOf(use) &&
    paging.paging &&
    has(paging.sizeParameter) &&
    has(paging.positionParameter)
      ? [paging]
      : [],
  )
  const own = all.get(use) ?? {}
  const positioned =
    [own, ...others].find(({ positionParameter }) => positionParameter !== undefined) ??
    [own, ...others].find(({ paging }) => paging) ??
    {}
  const first = <Key extends keyof Paging>(key: Key): Paging[Key] =>
    [own, ...others].find((one) => one[key] !== undefined)?.[key]
  const { paging, positionParameter, firstPage } = positioned
  return {
    paging,
    positionParameter,
    firstPage,
    sizeParameter: first('sizeParameter'),
    linkHeader: first('linkHeader'),
    defaultPageSize: paging && first('defaultPageSize'),
    largestPageSize: paging && first('largestPageSize'),
    largerPageSizes: first('largerPageSizes'),
  }
}

/** The header that gives a list's total. */
export function totalHeaderOf(listings: readonly Listing[]): JsonObject {
  const [name] = distinct(listings.flatMap(({ seen }) => Object.keys(seen.entry.reply.headers))).filter(
    (one) =>
      /total|count/.test(one) &&
      !/page/.test(one) &&
      listings.every(({ seen, shown }) => Number(seen.entry.reply.headers[one]) >= shown.length),
  )
  return name === undefined ? {} : { totalHeader: headerName(name) }
}

export function askAboutSizes({ questions }: Evidence, paged: readonly (readonly [Use, Paging])[]): void {
  const [[use, paging] = []] = paged.filter(([, one]) => one.paging)
  if (!use || !paging) return
  const list = `${use.route.method} ${use.route.pattern}`
  if (paging.defaultPageSize === undefined)
    questions.push({ about: 'The default page size', request: `${list} with no size, once it has over 100 records.` })
  if (paging.largestPageSize === undefined && paging.sizeParameter !== undefined)
    questions.push({
      about: 'The largest page size',
      request: `${list} with ${paging.sizeParameter}=10000.`,
    })
}
