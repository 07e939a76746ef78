// Holds the replies of a candidate to what two real instances, `one` and `two`, agree on.
// docs/explanations/figures.md gives the rules.
import { isDeepStrictEqual as same } from 'node:util'

const typeOf = (value) => (value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value)
const isEmpty = (value) => !value || (typeof value === 'object' && Object.keys(value).length === 0)
const isTime = (value) => /^\d{4}-\d\d-\d\dT\d\d:\d\d/.test(value) && !Number.isNaN(Date.parse(value))
const isNow = (value) => isTime(value) && Math.abs(Date.parse(value) - Date.now()) < 86_400_000
const hasDateStamp = (value) => /\b20\d\d[01]\d[0-3]\d{3}\b/.test(value)
const label = (item) => item?.title ?? item?.name ?? item?.login ?? item?.kind ?? item?.body ?? item?.nameserver

/** What a value is, where the service makes it up and a client cannot foresee it. */
function madeUp(name, value) {
  if (isEmpty(value)) return undefined
  if (/(^|_)id$/.test(name)) return 'id'
  if (/(^|_)url$/.test(name) || String(value).includes('127.0.0.1')) return 'url'
  if (isNow(value) || hasDateStamp(value)) return 'time'
}

class Judge {
  found = []
  #remembered = new Map()

  #differs(kind, at, expected, actual) {
    this.found.push({ kind, at, expected, actual })
  }

  /** The first value that was given under this key. */
  #first(parts, value) {
    const key = JSON.stringify(parts)
    if (!this.#remembered.has(key)) this.#remembered.set(key, value)
    return this.#remembered.get(key)
  }

  /** A record keeps its id, its addresses and its time of creation. Another record has another id and address. */
  #selfConsistent(at, one, got) {
    if (madeUp('id', one.id) !== 'id') return
    const sort = Object.keys(one).sort().join()
    for (const [name, value] of Object.entries(one)) {
      const what = typeof value === 'object' || got[name] === undefined ? undefined : madeUp(name, value)
      if (!what || (what === 'time' && !name.startsWith('created'))) continue
      const shown = got[name]
      const before = this.#first(['shown', sort, one.id, name, value], shown)
      if (before !== shown) this.#differs('unsteady', `${at}/${name}`, before, shown)
      if (what !== 'time' && this.#first(['stands for', sort, name, shown], value) !== value)
        this.#differs('reused', `${at}/${name}`, 'a value of its own', shown)
    }
  }

  #list(at, one, two, got, shapeOnly) {
    if (shapeOnly || one.length !== two.length) return
    const [names, others, gotNames] = [one, two, got].map((list) => list.map(label))
    const sorted = (list) => list.map(String).sort()
    if (one.length !== got.length) return this.#differs('list members', at, names, gotNames)
    if (!same(names, others)) return
    if (names.every((name) => name !== undefined) && !same(names, gotNames))
      return this.#differs(same(sorted(names), sorted(gotNames)) ? 'list order' : 'list members', at, names, gotNames)
    for (const [index, item] of one.entries()) this.#value(`${at}/${index}`, item, two[index], got[index])
  }

  #record(at, one, two, got, shapeOnly) {
    for (const name of new Set([...Object.keys(one), ...Object.keys(got)]))
      this.#value(`${at}/${name}`, one[name], two[name], got[name], shapeOnly)
    if (!shapeOnly) this.#selfConsistent(at, one, got)
  }

  #value(at, one, two, got, shapeOnly = false) {
    const type = typeOf(one)
    if (type !== typeOf(two)) return
    if (type === 'undefined') return isEmpty(got) || this.#differs('invented', at, one, got)
    if (got === undefined) return this.#differs('missing', at, one, got)
    if (type !== typeOf(got)) return this.#differs(isEmpty(one) && !isEmpty(got) ? 'invented' : 'type', at, one, got)
    if (type === 'array') return this.#list(at, one, two, got, shapeOnly)
    if (type === 'object') return this.#record(at, one, two, got, shapeOnly)
    if (shapeOnly) return
    if (isNow(one)) return isTime(got) || this.#differs('type', at, one, got)
    if (madeUp(at.split('/').at(-1), one) || one !== two) return got !== '' || this.#differs('missing', at, one, got)
    if (isTime(one) ? Date.parse(one) !== Date.parse(got) : one !== got) this.#differs('value', at, one, got)
  }

  #fact(kind, read, replies) {
    const [one, two, got] = replies.map(read)
    if (one !== undefined && same(one, two) && !same(one, got)) this.#differs(kind, '', one, got)
  }

  reply(...replies) {
    this.found = []
    this.#fact('status', ({ status }) => status, replies)
    if (this.found.length > 0 || replies[0].status !== replies[1].status) return this.found
    const form = ({ text, json }) => (json !== undefined ? 'JSON' : text ? 'text' : 'no body')
    this.#fact('form', form, replies)
    if (this.found.length === 0) this.#value('', ...replies.map(({ json }) => json), replies[0].status >= 400)
    this.#fact('count header', ({ headers }) => headers['x-total-count'], replies)
    this.#fact('link header', ({ headers }) => headers.link?.match(/(?<=rel=")(next|prev)/g)?.sort(), replies)
    return this.found
  }
}

/** For each step, the ways in which the candidate's reply departs from the real ones. */
export function compare(one, two, candidate) {
  const judge = new Judge()
  return candidate.map(({ line, reply }, index) => ({
    line,
    status: reply.status,
    found: judge.reply(one[index].reply, two[index].reply, reply),
  }))
}
