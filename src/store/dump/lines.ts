import { isObject, type Json, own } from '../../base/json.js'
import { type CommittedEvent, type Delivery, NAMESPACES, type Namespace, type Row } from '../store.js'
import type { Numbered } from './whole-store.js'

/** The version of the dump format. It is separate from the store's, since a dump does not depend on the layout. */
export const DUMP_VERSION = 2

/** The version of a dump that has no files. Every release can load it. */
export const VERSION_WITHOUT_FILES = 1

/**
 * The note that has the store's keys and indexes. It comes before the records, so that `load` can index them as it
 * writes them. A dump is whole without it: the service then does that at its start, which takes longer.
 */
export const LAYOUT_NOTE = 'layout'

/** The kinds of line in a dump. Each line after the first is an object with one of these as its only member. */
export interface Lines {
  readonly record: Row
  readonly counter: { readonly name: string; readonly value: number }
  readonly kept: {
    readonly shelf: Namespace
    readonly name: string
    readonly value: string
    readonly expires: number | null
  }
  readonly event: CommittedEvent
  readonly delivery: Delivery
  /** That the record with this `seq` has this file. */
  readonly holding: { readonly seq: number; readonly file: string }
  /** A piece of a file, in base64. */
  readonly chunk: { readonly file: string; readonly start: number; readonly bytes: string }
  /** The number of lines before it, and the highest number that each table has ever given. */
  readonly end: { readonly lines: number } & Readonly<Record<Numbered, number>>
}

export type Line = { [Kind in keyof Lines]: { readonly kind: Kind; readonly content: Lines[Kind] } }[keyof Lines]

/** How many lines of each kind there were. */
export type Tally = Record<Exclude<keyof Lines, 'end'>, number>

export const emptyTally = (): Tally => ({ record: 0, counter: 0, kept: 0, event: 0, delivery: 0, holding: 0, chunk: 0 })

type Check = (value: Json | undefined) => boolean

const text: Check = (value) => typeof value === 'string'
const time: Check = (value) => Number.isFinite(value)
const timeOrNull: Check = (value) => value === null || time(value)
const count: Check = (value) => Number.isSafeInteger(value) && (value as number) >= 0
const serial: Check = (value) => count(value) && value !== 0
const fileKey: Check = (value) => typeof value === 'string' && /^\w{1,100}$/.test(value)
const base64: Check = (value) => typeof value === 'string' && Buffer.from(value, 'base64').toString('base64') === value
const oneOf =
  (...words: string[]): Check =>
  (value) =>
    words.includes(value as string)

const holder = { resource: text, tenant: text, owner: text }

const MEMBERS: { readonly [Kind in keyof Lines]: Readonly<Record<keyof Lines[Kind], Check>> } = {
  record: { seq: serial, ...holder, id: text, json: text, tag: text, entered: time, due: timeOrNull },
  counter: { name: text, value: count },
  kept: { shelf: oneOf(...NAMESPACES), name: text, value: text, expires: timeOrNull },
  event: { position: serial, id: text, type: text, time, ...holder, record: text, body: text },
  delivery: {
    id: serial,
    eventId: text,
    eventType: text,
    subscription: serial,
    state: oneOf('pending', 'delivered', 'failed'),
    attempts: count,
    due: time,
    outcome: text,
    body: text,
  },
  holding: { seq: serial, file: fileKey },
  chunk: { file: fileKey, start: count, bytes: base64 },
  end: { lines: count, records: count, events: count, deliveries: count },
}

/** Parses and checks one line of a dump. Throws a `SyntaxError` that says what is wrong. */
export function parseLine(source: string): Line {
  const line = JSON.parse(source) as Json
  const [[kind = '', content] = [], second] = isObject(line) ? Object.entries(line) : []
  if (second || !Object.hasOwn(MEMBERS, kind) || !isObject(content)) {
    throw new SyntaxError(`it is not an object with one member of ${Object.keys(MEMBERS).join(', ')}`)
  }
  for (const [name, check] of Object.entries<Check>(MEMBERS[kind as keyof Lines])) {
    if (!check(own(content, name))) throw new SyntaxError(`the ${kind} has no valid "${name}"`)
  }
  return { kind, content } as unknown as Line
}
