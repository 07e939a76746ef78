import { isObject, type Json, own } from '../../base/json.js'
import { plainName } from '../../base/words.js'
import { member } from '../../infer/names.js'
import type { Evidence } from '../evidence.js'
import { inTemplate, type Sample } from '../formulas/formula.js'
import { knownAt } from '../history/knowledge.js'
import type { Use } from '../history/model.js'
import { distinct, typeOf } from '../traffic/values.js'
import type { Listing } from './listings.js'
import type { Paging } from './paging.js'
import { around, itemsOf, templateFor } from './views.js'

const PAGES = 'size == null ? 1 : (total + size - 1) / size'

const FLAGS = [
  [/more|next|truncated/, 'more'],
  [/last|done/, '!more'],
  [/prev/, 'previousUrl != null'],
  [/first/, 'previousUrl == null'],
  [/empty/, 'size(items) == 0'],
] as const

/** What each member around a list stands for, by its name and the type of its values. */
function meaningOf(
  path: readonly string[],
  samples: readonly Sample[],
  use: Use,
  listings: readonly Listing[],
  { paging }: Paging,
): string | undefined {
  const name = plainName(path.filter((step) => !/^(href|url|uri)$/.test(step)).at(-1) ?? '')
  const [type = 'null'] = distinct(samples.map(({ value }) => typeOf(value))).filter((one) => one !== 'null')
  const shownIn = ({ seen }: Sample): Listing['shown'] => listings.find((listing) => listing.seen === seen)?.shown ?? []
  const isAlways = (read: (sample: Sample) => Json | undefined): boolean =>
    samples.every((sample) => (sample.value ?? null) === (read(sample) ?? null))
  const isLink =
    samples.some(({ value }) => typeof value === 'string' && /^(https?:|\/|\?)/.test(value)) ||
    /url|link|uri|href/i.test(path.join())
  const id = use.resource.id
  const idAt = (sample: Sample, index: number): Json | undefined =>
    [shownIn(sample).at(index)].map((record) => record && knownAt(record, id ?? '', sample.seen.index))[0]
  if (type === 'boolean') return FLAGS.find(([words]) => words.test(name))?.[1]
  if (/next|continu/.test(name) || name === 'cursor' || name === 'after')
    return isLink ? 'nextUrl' : paging || type === 'null' ? 'next' : undefined
  if (/^prev/.test(name))
    return type === 'number' ? 'page > 1 ? page - 1 : null' : isLink || type === 'null' ? 'previousUrl' : undefined
  if (id !== undefined && /^last/.test(name) && isAlways((sample) => idAt(sample, -1)))
    return `size(items) == 0 ? null : ${member('items[size(items) - 1]', id)}`
  if (id !== undefined && /^first/.test(name) && isAlways((sample) => idAt(sample, 0)))
    return `size(items) == 0 ? null : ${member('items[0]', id)}`
  if (type !== 'number') return undefined
  if (/pages$|pagecount|lastpage/.test(name)) return PAGES
  const isLength = isAlways((sample) => shownIn(sample).length)
  if (/total/.test(name) || /^(numfound|hits)$/.test(name)) return 'total'
  if (/count$|^(length|size|numberofelements)$/.test(name) && (isLength || name !== 'size'))
    return isLength &&
      listings.some(
        ({ shown, existing, parameters }) =>
          parameters.size > 0 &&
          paging &&
          shown.length < existing.length &&
          shown.length > 0 &&
          [...parameters.values()].flat().includes(String(shown.length)),
      )
      ? 'size(items)'
      : 'total'
  if (/^(limit|perpage|pagesize|size|maxresults|itemsperpage)$/.test(name) && paging) return 'size'
  if (/^(offset|start|startat|startindex|skip)$/.test(name)) return paging === 'offset' ? 'offset' : undefined
  return /^(page|currentpage|pagenumber|number)$/.test(name) && paging === 'page' ? 'page' : undefined
}

/** The template of a list's body. It is undefined for a bare list of whole records. */
export function listBodyOf(
  evidence: Evidence,
  use: Use,
  listings: readonly Listing[],
  paging: Paging,
): Json | undefined {
  const [items, { shownAt = [] }] = [itemsOf(use), use]
  if (shownAt.length === 0 && items === 'items') return undefined
  const beside = (samples: readonly Sample[], path: readonly string[]): Json => {
    if (
      samples.every(({ value }) => isObject(value)) &&
      samples.some(({ value }) => Object.keys(value ?? {}).length > 0)
    ) {
      const names = distinct(samples.flatMap(({ value }) => Object.keys(value ?? {})))
      return Object.fromEntries(
        names.map((name) => {
          const inner = samples.map((sample) => ({
            ...sample,
            value: isObject(sample.value) ? own(sample.value, name) : undefined,
          }))
          return [inner.some(({ value }) => value === undefined) ? `${name}?` : name, beside(inner, [...path, name])]
        }),
      )
    }
    const meaning = meaningOf(path, samples, use, listings, paging)
    const empty = samples.some(({ value }) => value === '') && meaning && /next|prev/.test(meaning)
    return meaning
      ? inTemplate(empty ? `${meaning} == null ? '' : ${meaning}` : meaning)
      : templateFor(samples, { evidence, path, atoms: [], holders: [], isField: false })
  }
  return around(
    shownAt,
    inTemplate(items),
    listings.map(({ seen }) => ({ value: seen.shown, seen, made: seen })),
    beside,
  )
}
