import { basename } from 'node:path'
import type { Diagnostic } from '../base/diagnostic.js'
import type { Json, JsonObject } from '../base/json.js'
import type { Contract } from '../model/contract.js'
import type { PartName } from '../model/parts.js'
import type { Schema } from '../model/schema.js'

/** A note on how one thing in an ordinary document was interpreted, or why it could not be. */
export interface Note {
  readonly part: PartName
  /**
   * A `reading` is what the document says, in the words of the exact language. A `guess` fills a silence. `not shown`
   * is a detail that the document withholds, and `not understood` a sentence that looks like a rule.
   */
  readonly kind: 'reading' | 'guess' | 'not shown' | 'not understood'
  /** Such as `Order.total` or `POST /orders`. */
  readonly subject?: string
  /** What was read or guessed, or why it was not. */
  readonly message?: string
  /** The document's own words, and their line. */
  readonly quote?: string
  readonly line?: number
}

/** What was made of a document that is not written in the exact language. */
export interface DocumentReading {
  readonly notes: readonly Note[]
  /** The contract of its readings and its guesses. */
  readonly withGuesses: Loaded
  /** The reasons for each endpoint, by name, that runs only on a guess. */
  readonly guessed: ReadonlyMap<string, readonly string[]>
  /** That contract in the exact language, with the document's prose and each row's source. */
  draft(): string
}

/** The command that writes a document down in the exact language. */
export const draftCommand = (file: string): string =>
  `ninefold draft ${/^[\w./-]+$/.test(file) ? file : `'${file.replaceAll("'", "'\\''")}'`} -o ${basename(file) === 'contract.md' ? 'exact.md' : 'contract.md'}`
export interface ContractOptions {
  /** OpenAPI Overlay files, applied in order. */
  readonly overlays?: readonly string[]
  /** Follows a `$ref` to an http or https address. */
  readonly fetchRefs?: boolean
}

export interface LoadOptions extends ContractOptions {
  /** Also checks what is otherwise read only when it is needed. */
  readonly thorough?: boolean
}

/** A contract as it was read, with its diagnostics, which may include errors. */
export interface Loaded {
  readonly contract: Contract
  readonly diagnostics: readonly Diagnostic[]
  /** The text of each file that was read, for excerpts. */
  readonly sources: ReadonlyMap<string, string>
  /** Only for a contract written as OpenAPI. */
  readonly openapi?: {
    /** After overlays, with each operation in its place under `paths`, wherever it was written. */
    readonly document: Json
    /** The first of the document's named schemas whose name fits. */
    schemaNamed(name: RegExp): Schema | undefined
    /** The contract after one more overlay. No file is read again, and this contract stays as it is. */
    withOverlay(overlay: Json): Promise<Loaded>
  }
  /** Only for an ordinary document. `contract` then holds its readings, and no guess. */
  readonly document?: DocumentReading
  /** Only for a json-server file. `contract` is then that of `draft`, the OpenAPI document that was made from it. */
  readonly jsonServer?: { readonly file: string; readonly draft: string; readonly records: JsonObject }
}
