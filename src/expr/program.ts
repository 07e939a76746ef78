import type { Awaitable } from '../base/awaitable.js'
import type { Json, JsonObject, Scalar } from '../base/json.js'
import type { Path } from '../base/pointer.js'
import type { Random } from '../base/random.js'
import type { Contract } from '../model/contract.js'
import type { Schema } from '../model/schema.js'
import type { Term } from '../model/term.js'
import type { Span } from './problem.js'

/** What an expression may name, besides `now`, `records` and the functions. */
export interface Scope {
  readonly contract: Contract
  readonly names: ReadonlyMap<string, Schema>
  /** What the value is for. It decides how a time is written: RFC 3339, a date, or whole seconds. */
  readonly result?: Schema
  /** Whether the expression searches the records that `subject` stands for, as `Selects` does. */
  readonly selects?: boolean
  /** The name of the record that a search tests, where it is not `self`. */
  readonly subject?: string
}

/** Text that is JSON already. A template splices it in, and parses it only if an expression looks inside. */
export class RawJson {
  constructor(readonly text: string) {}
}

/** The values of the scope's names, as plain JSON. What is absent reads as `null`. */
export type Bindings = Readonly<Record<string, Json | RawJson | undefined>>

/** The world outside an expression. `fields` are the ones that it reads, so that no other need be derived. */
export interface Host {
  readonly now: number
  readonly random: Random
  /** Fetches the records that pass `terms`. It may return others too, since the expression tests each again. */
  records(resource: string, terms: readonly Term[], fields: ReadonlySet<string>): Promise<readonly JsonObject[]>
  /** How many records pass `terms`, if that can be told exactly without reading them. */
  count?(resource: string, terms: readonly Term[]): Awaitable<number | undefined>
  get(resource: string, id: Scalar, fields: ReadonlySet<string>): Promise<JsonObject | undefined>
  /** The next number of a sequence. An evaluation calls it at most once for each key. */
  sequence(key: Scalar | undefined): Awaitable<number>
}

/** What a store can test of an expression about `self`. */
export interface Narrowing {
  /** Terms that hold for every record that satisfies the expression, or `never` if no record can. */
  readonly terms: readonly Term[] | 'never'
  /** Whether the converse holds too: every record that passes the terms satisfies the expression. */
  readonly exact: boolean
}

/** A place where an expression searches records, for indexes to be made from. */
export interface Search {
  /** `undefined` where the expression tests `self`, as `Selects` does. */
  readonly resource: string | undefined
  /** The fields that its terms can test: for equality, for a list's item, and for a range. */
  readonly equal: readonly string[]
  readonly has: readonly string[]
  readonly ranged: readonly string[]
}

/** A place where an expression asks for other records. */
export interface Fetch {
  readonly resource: string
  /** The fields that it reads of them. */
  readonly fields: ReadonlySet<string>
  readonly span: Span
}

/** What an expression or a template reads: names, their fields, and other records. */
export interface Reads {
  uses(name: string): boolean
  /** The fields that are read of a name such as `self`. Where the value is used whole, all of them. */
  fieldsOf(name: string): ReadonlySet<string>
  readonly searches: readonly Search[]
  readonly fetches: readonly Fetch[]
  /** Whether it names a `write-only` or `shown once` field, of any record and at any depth. */
  readonly readsHidden: boolean
}

/** A checked expression. Evaluation throws an `ExpressionFailed`, and waits only if it has to ask the host. */
export interface Program extends Reads {
  /** The type of its value. */
  readonly schema: Schema
  evaluate(bindings: Bindings, host: Host): Awaitable<Json>
  /** Turns the expression into terms that a store can test. `bindings` has every name but `self`. */
  narrow(bindings: Bindings, host: Host): Awaitable<Narrowing>
}

/** A checked template. */
export interface TemplateProgram extends Reads {
  evaluate(bindings: Bindings, host: Host): Awaitable<Json>
  /** The same value as JSON text, made without building it. */
  write(bindings: Bindings, host: Host): Awaitable<string>
  /** Reads the template backwards: where a string is exactly `${name}`, such as `items` or `event.id`. */
  locate(name: string): Path | undefined
}
