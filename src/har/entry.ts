/** A request or a reply. */
export interface Message {
  /** By name in lower case. Repeats are joined by ", ", those of Set-Cookie by a newline, those of Cookie by "; ". No HTTP/2 pseudo-headers. */
  readonly headers: Readonly<Record<string, string>>
  /** Without parameters, in lower case. Empty if there is none. */
  readonly mediaType: string
  /** UTF-8, with base64 and any content coding undone. Empty if there was no body, and undefined if the file does not hold it. */
  readonly body: Buffer | undefined
}

/** One exchange with an API, in the same form whichever tool recorded it. */
export interface Entry {
  readonly file: string
  /** Its place in its file, from 1. */
  readonly number: number
  /** When it began and ended, in milliseconds since 1970. */
  readonly began: number
  readonly ended: number
  readonly method: string
  readonly origin: string
  /** Still percent-encoded. */
  readonly path: string
  /** Without its `?`. */
  readonly search: string
  readonly status: number
  readonly request: Message
  readonly reply: Message
}

export interface Traffic {
  /** The API exchanges of every host, in order of time (ties keep the order of the file). */
  readonly entries: readonly Entry[]
  /** How many entries were left out, by a short reason in plain words, such as "pages and assets". */
  readonly passedOver: ReadonlyMap<string, number>
}
