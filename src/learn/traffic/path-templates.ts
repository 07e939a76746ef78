import { groupBy } from '../../base/group-by.js'
import { isObject, type Json } from '../../base/json.js'
import { isPlural } from '../../base/words.js'
import type { Entry } from '../../har/entry.js'
import { tryDecodePercent } from '../../wire/percent.js'
import { isSuccess, PARAMETER, SEARCHES } from './observation.js'
import { distinct, isAboutPeople, isKey, leavesOf, looksRandom, nameAt } from './values.js'

/** An exchange whose path no contract explains. */
export interface Unrouted {
  readonly entry: Entry
  /** Below the base path. */
  readonly path: string
  readonly sent: Json | undefined
  readonly shown: Json | undefined
}

export interface Templated {
  pattern: string
  readonly values: string[]
}

interface Walker extends Unrouted {
  readonly segments: readonly { readonly text: string; readonly suffix: string }[]
  readonly result: Templated
}

const KEY_NAME = /^(.*[_-])?(id|uid|uuid|key|name|slug|handle|login|username|code|kind|number|sku)$|[a-z](Id|Key|Name)$/
const VERSION = /^v?\d+(\.\d+)+$|^v\d+([a-z]+\d*)?$|^\d{4}-\d\d-\d\d$/

/** How many different words in one place of a path, all answered alike, show that the place takes any word. */
const MANY = 6

/** The segments such as `/api/v1` with which every path starts. */
export function basePathOf(paths: readonly string[]): string {
  const split = paths.map((path) => path.split('/').slice(1))
  const [first = []] = split
  const end = first.findIndex((text, index) => split.some((segments) => segments[index] !== text))
  const shared = end < 0 ? first : first.slice(0, end)
  const last = shared.findLastIndex(
    (text, index) => /^(api|rest)$/.test(text) || VERSION.test(text) || (index < 2 && /^\d$/.test(text)),
  )
  return shared
    .slice(0, last + 1)
    .map((text) => `/${text}`)
    .join('')
}

/**
 * Finds which segments of the paths are parameters. A segment is one if it looks like an id, or is a key that a
 * record shows. So are its neighbours that led nowhere, or that were answered as it was.
 */
export function templatesOf(exchanges: readonly Unrouted[]): Templated[] {
  const split = (keys: readonly string[]): Walker[] => {
    const walkers = exchanges.map((exchange) => ({
      ...exchange,
      segments: exchange.path.split('/').slice(1).map(splitSegment),
      result: { pattern: '', values: [] },
    }))
    descend(walkers, 0, new Set(keys))
    return walkers
  }
  const isWrite = ({ entry }: Unrouted): boolean => isSuccess(entry) && ['POST', 'PUT'].includes(entry.method)
  const sent = exchanges.filter(isWrite).flatMap((exchange) => keysIn(exchange.sent, 2))
  // A key that a write put into one path names the same record in others.
  const written = split(sent)
    .filter(isWrite)
    .flatMap(({ result }) => result.values)
  return split([...sent, ...written]).map(({ result }) => result)
}

/** A segment without an ending such as `.json` or `:cancel`, which stays literal. */
function splitSegment(written: string): Walker['segments'][number] {
  const [, text = '', suffix = ''] = /^(.*?)((?<=.)(?:\.json|:[a-z][A-Za-z]+))?$/s.exec(written) ?? []
  return { text: tryDecodePercent(text) ?? text, suffix }
}

/** The keys that a body holds near its top. */
const keysIn = (body: Json | undefined, depth: number): string[] =>
  leavesOf(body).flatMap(([path, value]) =>
    path.length <= depth && isKey(value) && KEY_NAME.test(nameAt(path)) ? [String(value)] : [],
  )

/** The items of a plain list near the top of a body, as some services give the names below a path. */
const wordsListedIn = (body: Json | undefined): string[] =>
  leavesOf(body).flatMap(([path, value]) =>
    path.length <= 3 &&
    path.findIndex((step) => typeof step === 'number') === path.length - 1 &&
    isKey(value) &&
    /^(keys|names|ids|data|items|)$/.test(nameAt(path))
      ? [String(value)]
      : [],
  )

function descend(walkers: readonly Walker[], depth: number, chosen: ReadonlySet<string>): void {
  const ending = walkers.filter(
    ({ segments, entry }) =>
      isSuccess(entry) &&
      (endsAt(segments, depth) || (endsAt(segments, depth + 1) && SEARCHES.test(segments[depth]?.text ?? ''))),
  )
  const listed = new Set(ending.flatMap(({ shown }) => [...keysIn(shown, 3), ...wordsListedIn(shown)]))
  const groups = groupBy(
    walkers.filter(({ segments }) => segments.length > depth),
    ({ segments }) => segments[depth]?.text ?? '',
  )
  const named = [...groups].filter(
    ([text, group]) =>
      text !== '' &&
      !VERSION.test(text) &&
      (looksLikeId(text) ||
        isShownBy(group, text, depth) ||
        comesOrGoes(group, depth) ||
        isSomeones(group, text, depth) ||
        (depth > 0 && (listed.has(text) || chosen.has(text)))),
  )
  const values = new Set(named.map(([text]) => text))
  const usual = new Set(named.flatMap(([, group]) => signsOf(group, depth)))
  const alike = groupBy(
    [...groups].flatMap(([text, group]) => distinct(signsOf(group, depth)).map((sign) => ({ text, sign }))),
    ({ sign }) => sign,
  )
  for (const [text, group] of depth > 0 ? groups : []) {
    const signs = signsOf(group, depth)
    const ledNowhere = group.every(({ entry }) => !isSuccess(entry)) && (named.length > 0 || ending.length > 0)
    const isUsual = (sign: string): boolean =>
      usual.has(sign) || (/^(GET|PUT) /.test(sign) && (alike.get(sign)?.length ?? 0) >= MANY)
    if (
      text !== '' &&
      (ledNowhere ||
        (signs.length > 0 &&
          signs.some(isUsual) &&
          signs.filter((sign) => !isUsual(sign)).every((sign) => /^(?!GET {2}|POST {2})/.test(sign))))
    )
      values.add(text)
  }
  const branches = groupBy([...groups.values()].flat(), ({ segments }) => {
    const { text = '', suffix = '' } = segments[depth] ?? {}
    return values.has(text) ? PARAMETER : encodeURI(text).replace(/[?#]/g, encodeURIComponent) + suffix
  })
  for (const [literal, branch] of branches) {
    for (const { segments, result } of branch) {
      const { text = '', suffix = '' } = segments[depth] ?? {}
      result.pattern += `/${literal}${literal === PARAMETER ? suffix : ''}`
      if (literal === PARAMETER) result.values.push(text)
    }
    descend(branch, depth + 1, chosen)
  }
}

/** Whether a path has this many segments, not counting a final slash. */
const endsAt = (segments: Walker['segments'], depth: number): boolean =>
  segments.length === depth || (segments.length === depth + 1 && segments[depth]?.text === '')

const looksLikeId = (text: string): boolean =>
  /^\d+$|^[0-9a-f]{12,}$|@.*\.|^(?=.*\d.*\d)(?=.*[a-z]).{9,}$|[;:].*\d/.test(text) || looksRandom(text)

/** Whether the record at a path has the path's last segment for a key. */
const isShownBy = (group: readonly Walker[], text: string, depth: number): boolean =>
  depth > 0 &&
  group.some(
    ({ segments, entry, shown }) =>
      endsAt(segments, depth + 1) && isSuccess(entry) && isObject(shown) && keysIn(shown, 2).includes(text),
  )

const USUAL_WORD =
  /^(me|self|current|count|new|stats|bulk|batch|import|export|invite|lookup|log(in|out)|sign.?(in|out|up)|register|settings|password)$/

/** Whether a segment stands where a person's name or a token does, even if it was seen only once. */
function isSomeones([{ segments, entry }]: readonly [Walker, ...Walker[]], text: string, depth: number): boolean {
  const holder = segments[depth - 1]?.text ?? ''
  if (USUAL_WORD.test(text) || SEARCHES.test(text)) return false
  return (
    /reset|confirm$|verify$|activate$|unsubscribe$/.test(holder) ||
    (isPlural(holder) && isAboutPeople(holder) && entry.method === 'GET' && !isPlural(text))
  )
}

/** Whether a path below a plural was found at one time, and not at another. */
function comesOrGoes(group: readonly Walker[], depth: number): boolean {
  const reads = group.filter(
    ({ segments, entry }) => depth > 0 && endsAt(segments, depth + 1) && entry.method === 'GET',
  )
  const holder = reads[0]?.segments[depth - 1]?.text ?? ''
  return (
    (isPlural(holder) || /^(data|name|id|key)$/.test(holder)) &&
    reads.some(({ entry }) => entry.status === 404) &&
    group.some(({ segments, entry }) => endsAt(segments, depth + 1) && isSuccess(entry))
  )
}

/** What the successes below a segment did: the rest of each path, with the members of its reply. */
const signsOf = (group: readonly Walker[], depth: number): string[] =>
  group.flatMap(({ entry, segments, shown }) => {
    const rest = segments.slice(depth + 1).map(({ text }) => (looksLikeId(text) ? PARAMETER : text))
    const members = leavesOf(shown).flatMap(([path]) => (path.length <= 2 ? path.join('.').replace(/\d+/g, '') : []))
    const isTelling = (isObject(shown) && members.length > 2) || keysIn(shown, 1).length > 0 || entry.method !== 'GET'
    const form = isObject(shown) && keysIn(shown, 1).length > 0 ? Object.keys(shown) : distinct(members)
    return isSuccess(entry) && isTelling ? [`${entry.method} ${rest.join('/')} ${form.sort()}`] : []
  })
