import { isList, isObject, type Json, type JsonObject, own, stringifyJson } from '../../base/json.js'
import type { Entry } from '../../har/entry.js'
import { parseLinkHeader } from '../../wire/link-header.js'
import { bodyOf, isRefusal } from '../traffic/observation.js'
import type { Times } from '../traffic/times.js'
import { distinct, isKey, isNeutral, looksRandom, typeOf } from '../traffic/values.js'

/** The twin's reply. Its headers have their names in lower case. */
export interface TwinReply {
  readonly status: number
  readonly headers: Readonly<Record<string, string>>
  readonly form: 'JSON' | 'other' | 'none'
  readonly body: Json | undefined
}

const OPAQUE_NAME = /cursor|token|marker|next|prev|after|before/i
const LABELS = ['id', 'uuid', 'name', 'key', 'slug', 'title', 'kind']

/**
 * Compares the twin's replies with the real ones. A miss is a place such as `/ok/body/owner/name/`, which lies inside
 * each place that it starts with. Where the service made a value up, the twin may have made up another, and that one
 * then stands for it in later requests.
 */
export class Comparer {
  readonly #aliases = new Map<string, string>()
  /** The ids that the twin has as the service does. None of them can stand for another. */
  readonly #shared = new Set<string>()

  constructor(
    private readonly times: Times,
    private readonly first: Entry,
  ) {}

  /** A part of a recorded request, with the twin's own values in place of those that the service made up. */
  translate(text: string): string {
    if (this.#aliases.size === 0) return text
    return this.#aliases.get(text) ?? text.replace(/[\w%.~+=-]{6,}/g, (piece) => this.#aliases.get(piece) ?? piece)
  }

  missesOf(entry: Entry, twin: TwinReply): string[] {
    if (isRefusal(entry) !== twin.status >= 400) return ['/']
    if (entry.status !== twin.status) return ['/ok/']
    const { headers, body } = entry.reply
    if (headers.etag && twin.headers.etag) this.#aliases.set(headers.etag, twin.headers.etag)
    const real = bodyOf(entry.reply)
    const relations = (link: string | undefined): string =>
      ['next', 'prev'].filter((name) => parseLinkHeader(link).has(name)).join()
    const totals = Object.keys(headers).filter(
      (name) => /total/.test(name) && !/page/.test(name) && headers[name] !== twin.headers[name],
    )
    const form = real !== undefined ? 'JSON' : body?.length ? 'other' : 'none'
    const isKnown = body !== undefined && entry.method !== 'HEAD'
    this.#aliasLinks(headers.link, twin.headers.link)
    return [
      ...(isKnown && form !== twin.form ? ['/ok/body/'] : []),
      ...(form === 'JSON' && twin.form === 'JSON' ? this.#differences(real, twin.body, '/ok/body/', '', entry) : []),
      ...(relations(headers.link) === relations(twin.headers.link) ? [] : ['/ok/link/']),
      ...totals.map((name) => `/ok/${name}/`),
    ]
  }

  #aliasLinks(real: string | undefined, twin: string | undefined): void {
    const [from, to] = [real, twin].map((header) => parseLinkHeader(header).get('next'))
    if (from && to) this.#aliasQueries(from, to)
  }

  #aliasQueries(real: string, twin: string): void {
    const [from, to] = [real, twin].map((address) => new URLSearchParams(address.replace(/^[^?]*/, '')))
    for (const [name, value] of from ?? [])
      if (value.length > 5 && to?.has(name)) this.#alias(value, to.get(name) ?? '')
  }

  #alias(real: string, twin: string): void {
    if (real === twin) return
    this.#aliases.set(real, twin)
    this.#aliases.set(encodeURIComponent(real), encodeURIComponent(twin))
  }

  #differences(real: Json | undefined, twin: Json | undefined, at: string, name: string, entry: Entry): string[] {
    if (real === undefined) return isNeutral(twin) ? [] : [at]
    if (twin === undefined || typeOf(real) !== typeOf(twin)) return [at]
    if (isObject(real) && isObject(twin))
      return distinct([...Object.keys(real), ...Object.keys(twin)]).flatMap((key) =>
        this.#differences(own(real, key), own(twin, key), `${at}${key}/`, key, entry),
      )
    // Only the form of an error counts.
    if (isRefusal(entry)) return []
    if (isList(real) && isList(twin)) return this.#listDifferences(real, twin, at, name, entry)
    return this.#agree(real, twin, name, entry) ? [] : [at]
  }

  #listDifferences(real: readonly Json[], twin: readonly Json[], at: string, name: string, entry: Entry): string[] {
    if (real.length !== twin.length) return [at]
    const label = LABELS.find(
      (key) =>
        real.every((item) => isObject(item) && isKey(own(item, key))) &&
        distinct(real.map((item) => own(item as JsonObject, key))).length === real.length,
    )
    if (label === undefined)
      return real.flatMap((item, index) => this.#differences(item, twin[index], `${at}${index}/`, name, entry))
    const labelOf = (item: Json): string => String(isObject(item) ? own(item, label) : undefined)
    const byLabel = new Map(twin.map((item) => [labelOf(item), item]))
    const labels = real.map((item) => this.translate(labelOf(item)))
    if (!labels.every((one) => byLabel.has(one)))
      return real.length > 1
        ? [at]
        : real.flatMap((item) =>
            this.#differences(item, twin[0], `${at}#${encodeURIComponent(labels[0] ?? '')}/`, name, entry),
          )
    const order = stringifyJson(labels) === stringifyJson(twin.map(labelOf)) ? [] : [`${at}(order)/`]
    return [
      ...order,
      ...real.flatMap((item, index) =>
        this.#differences(
          item,
          byLabel.get(labels[index] ?? ''),
          `${at}#${encodeURIComponent(labelOf(item))}/`,
          name,
          entry,
        ),
      ),
    ]
  }

  #agree(real: Json, twin: Json, name: string, entry: Entry): boolean {
    if (real === twin) {
      if (typeof real === 'string' && /id$|^key$/i.test(name)) this.#shared.add(real)
      return true
    }
    const [then, now] = [this.times.in(real), this.times.in(twin)]
    if (then !== undefined && now !== undefined) {
      // The twin's clock follows the traffic's, but the service's own may be ahead.
      return (
        then === now ||
        Math.abs(then - this.times.skew - now) < 2500 ||
        (this.times.isDuring(then, this.first, entry) && this.times.isDuring(now + this.times.skew, this.first, entry))
      )
    }
    if (typeof real !== 'string' || typeof twin !== 'string' || twin === '') return false
    if (this.translate(real) === twin) return true
    if (this.#shared.has(real) || this.#shared.has(twin)) return false
    const isOpaque = OPAQUE_NAME.test(name) || (looksRandom(real) && !/\s/.test(real) && !twin.startsWith('example'))
    if (isOpaque && real.includes('?')) this.#aliasQueries(real, twin)
    if (!isOpaque || (this.#aliases.has(real) && !OPAQUE_NAME.test(name))) return false
    this.#alias(real, twin)
    return true
  }
}

/** Whether a miss was not there before, nor hidden inside one that was. */
export const isNew = (miss: string, before: readonly string[]): boolean => !before.some((old) => miss.startsWith(old))

/** A miss as a person would name its place, such as `*.owner.name`. It is empty for a status, or the body as a whole. */
export const placeOf = (miss: string): string =>
  miss
    .replace(/^\/(ok\/(body\/)?)?|\/$/g, '')
    .split('/')
    .map((step) => (/^[A-Za-z_()-]*$/.test(step) ? step : '*'))
    .join('.')
