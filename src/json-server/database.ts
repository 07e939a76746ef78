import { isList, isObject, type Json, type JsonObject, own } from '../base/json.js'
import { nounOf, nounWords, singular } from '../base/words.js'
import type { Node } from '../load/yaml/node.js'
import { Unreadable } from '../load/yaml/unreadable.js'

/** What a json-server file holds. */
export interface Database {
  /** The release whose answers are given where the two differ. */
  readonly release: '0.17' | '1'
  readonly collections: readonly Collection[]
  readonly relations: readonly Relation[]
  /** The lists that hold something other than records, such as `["red", "green"]`. */
  readonly constants: ReadonlyMap<string, Json>
}

/** A key of the file with a list of records, or with one. */
export interface Collection {
  readonly key: string
  /** The name of its resource. */
  readonly name: string
  readonly isSingle: boolean
  readonly records: readonly JsonObject[]
  /** What a new record gets as its id. */
  readonly ids: 'number' | 'text'
}

/** A member such as `postId`, by which the records of `child` name one of `parent`. */
export interface Relation {
  readonly parent: Collection
  readonly child: Collection
  readonly field: string
}

const FORM = 'For json-server, each key holds a list of records or one object: {"posts": [{"id": 1}], "profile": {}}.'

/** The most relations that are presumed for collections with no record to show them. Each adds four operations. */
const MOST_PRESUMED = 100

/** Reads a json-server file. Throws `Unreadable` at the first thing that cannot be served. */
export function readDatabase(root: Node): Database {
  const entries = root.entries().filter(([key]) => key !== '$schema')
  if (entries.length === 0) throw new Unreadable('The file has no collection.', FORM, root.at)
  for (const [key, node] of entries) checkEntry(key, node)
  const stored = entries.filter(([, { value }]) => !isList(value) || value.every(isObject))
  const ids = stored.flatMap(([, node]) => idsIn(node))
  // Release 1 adds `$schema` to the file, and rewrites every id as text.
  const isRelease1 = ids.length > 0 ? ids.every(isText) : root.get('$schema').exists
  const taken = new Set<string>()
  const collections = stored.map(([key, node]): Collection => {
    const given = idsIn(node)
    const isFree = (name: string): boolean => !taken.has(name) && (name === key || !root.get(name).exists)
    const name = nameFor(key, isFree)
    taken.add(name)
    return {
      key,
      name,
      isSingle: !isList(node.value),
      records: (isList(node.value) ? node.value : [node.value]).filter(isObject),
      ids: (given.length > 0 ? given.some(isText) : isRelease1) ? 'text' : 'number',
    }
  })
  return {
    release: isRelease1 ? '1' : '0.17',
    collections,
    relations: relationsAmong(collections.filter(({ isSingle }) => !isSingle)),
    constants: new Map(
      entries.filter((entry) => !stored.includes(entry)).map(([key, { value }]) => [key, value ?? []]),
    ),
  }
}

const isText = (id: Json): boolean => typeof id === 'string'

const idsIn = ({ value }: Node): Json[] =>
  isList(value) ? value.flatMap((item) => (isObject(item) ? (own(item, 'id') ?? []) : [])) : []

function checkEntry(key: string, node: Node): void {
  if (typeof node.value !== 'object' || node.value === null)
    throw new Unreadable(`"${key}" is neither a list nor an object.`, FORM, node.keyAt)
  if (/^\.{0,2}$|^_ninefold$|[/?#{}]/.test(key))
    throw new Unreadable(
      `"${key}" cannot be the path of a collection.`,
      'Name it with one word, as "posts".',
      node.keyAt,
    )
  const items = node.items()
  const stray = items.findIndex(({ value }) => !isObject(value))
  if (stray >= 0 && items.some(({ value }) => isObject(value)))
    throw new Unreadable(`Item ${stray + 1} of "${key}" is not a record, as others are.`, FORM, node.get(stray).at)
  const places = new Map<string, number>()
  for (const [index, item] of stray < 0 ? items.entries() : []) {
    const { value: id, at } = item.get('id')
    if (id === undefined) continue
    const subject = `Item ${index + 1} of "${key}"`
    if (typeof id === 'object' || typeof id === 'boolean' || id === '')
      throw new Unreadable(`${subject} has no usable id.`, 'Give it a number or a text, or leave the id out.', at)
    const first = places.get(String(id))
    if (first !== undefined)
      throw new Unreadable(`${subject} has the id ${id}, as item ${first + 1} has.`, 'Give each record its own.', at)
    places.set(String(id), index)
  }
}

/** A resource's name for a key: `BlogPost` for `blog-posts`. */
function nameFor(key: string, isFree: (name: string) => boolean): string {
  const words = nounWords(key.normalize('NFKD').replace(/\p{M}/gu, '')).filter((word) => /^[a-z\d]+$/.test(word))
  const joined = words.map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join('')
  const wanted = /^[A-Z]/.test(joined) ? joined : `Record${joined}`
  let name = wanted
  for (let count = 2; !isFree(name); count++) name = `${wanted}${count}`
  return name
}

/** The relations that the records show. An empty collection shows none, so it may belong to any other. */
function relationsAmong(collections: readonly Collection[]): Relation[] {
  const shown = collections.flatMap((child) => {
    const fields = [...new Set(child.records.flatMap(Object.keys))].filter((name) => /.Id$/.test(name))
    return collections.flatMap((parent) => {
      const field = fields.find((name) => isNounOf(parent.key, name.slice(0, -2)))
      return field === undefined ? [] : [{ parent, child, field }]
    })
  })
  const presumed = collections.flatMap((child) =>
    collections
      .filter((parent) => child.records.length === 0 && parent !== child)
      .map((parent) => ({ parent, child, field: `${singular(parent.key)}Id` })),
  )
  return [...shown, ...presumed.slice(0, MOST_PRESUMED)]
}

/** Whether `word` is the singular of `key`. A plain ending is tried too, since no list of irregular nouns is whole. */
const isNounOf = (key: string, word: string): boolean =>
  nounOf(key) === nounOf(word) || key === `${word}s` || key === `${word}es`
