// The types that the console's page and its controls exchange. They are private: the two are built and shipped
// together.
import type { Json, JsonObject } from '../../base/json.js'
import type { Place } from '../../base/position.js'

/** The mock's change markers and status. The page polls this, and fetches again only what has changed. */
export type Pulse = {
  /** The contract's revision. It changes with each reload, failed or not, and differs between processes. */
  readonly contract: string
  /** A marker that changes whenever the records may have changed. */
  readonly records: string
  /** A marker that changes when all records and tokens are replaced, as by a reset. */
  readonly data: string
  readonly requests: number
  /** How far the mock's clock is ahead of real time, in milliseconds. */
  readonly ahead: number
  /** When the next timed move or retry falls due, by that clock. */
  readonly due?: number
  /** In the order in which a request tries them. */
  readonly faults: readonly ShownFault[]
}

export type ShownFault = {
  readonly id: string
  /** Whether no request can reach it, since a later fault with no count takes them all. */
  readonly isCovered: boolean
  readonly endpoint?: string
  readonly status?: number
  readonly delay?: string
  readonly drop?: boolean
  readonly times?: number
}

export type Excerpt = {
  readonly at: Place
  /** The line of `at` comes in three pieces, of which the second is marked. */
  readonly lines: readonly { readonly number: number; readonly pieces: readonly string[] }[]
}

/** The first items of a list, and its full length. */
export type Some<T> = { readonly shown: readonly T[]; readonly total: number }

export type ShownDiagnostic = {
  readonly severity: 'error' | 'warning'
  readonly code: string
  readonly message: string
  readonly hint?: string
  readonly excerpt: Excerpt
}

export type PartStatus = 'stated' | 'inferred' | 'open'

/** A sentence of an ordinary document, and what was made of it. */
export type ShownNote = { readonly said: string; readonly quote?: string; readonly at?: Place }

export type ShownPart = {
  readonly number: number
  readonly name: string
  readonly title: string
  readonly state: PartStatus | 'none' | 'unread'
  readonly prose: string
  /** A few words on each thing that the part holds. */
  readonly facts: Some<string>
  readonly open: Some<{ readonly message: string; readonly hint: string; readonly at?: Place }>
  readonly inferred: Some<{ readonly about: string; readonly evidence: readonly string[] }>
  readonly readings: Some<ShownNote>
  readonly notUnderstood: Some<ShownNote>
  readonly at?: Place
}

export type ListedEndpoint = {
  readonly name: string
  readonly method: string
  readonly path: string
  readonly group: string
  /** What the endpoint does, or its summary. */
  readonly about: string
  readonly status: PartStatus
}

export type ShownTransition = {
  readonly from: readonly string[]
  readonly move: string
  readonly to?: string
  readonly open: boolean
  readonly after?: string
  readonly onlyIf?: string
  readonly sets?: string
  readonly handler?: string
  /** What the move does to other records. */
  readonly effects: readonly string[]
  /** Where the transition is written. Absent for an inferred one. */
  readonly at?: Place
}

export type ShownMachine = {
  readonly resource: string
  readonly field: string
  readonly states: readonly string[]
  readonly transitions: readonly ShownTransition[]
}

export type ShownCaller = { readonly id: string; readonly roles: readonly string[]; readonly tenant?: string }

export type Overview = {
  readonly title: string
  readonly file: string
  readonly basePath: string
  readonly parts: readonly ShownPart[]
  readonly diagnostics: Some<ShownDiagnostic>
  /** Why the current files could not be reloaded. */
  readonly failedReload?: { readonly message: string; readonly diagnostics: Some<ShownDiagnostic> }
  readonly resources: readonly string[]
  readonly machines: readonly ShownMachine[]
  readonly endpoints: readonly ListedEndpoint[]
  /** The paths that issue tokens, as `POST /oauth/token`. */
  readonly tokenPaths: readonly string[]
}

export type Counts = readonly {
  readonly resource: string
  readonly total: number
  readonly states: readonly (readonly [state: string, count: number])[]
}[]

export type ShownField = {
  readonly name: string
  /** The field's type, as the `Type` column writes it. */
  readonly type: string
  /** How a value is typed in. */
  readonly entry: 'text' | 'number' | 'JSON'
  readonly choices?: readonly Json[]
  /** Set for a file, which is chosen and not typed. */
  readonly file?: { readonly types?: readonly string[] }
  /** Whether it names another record, by a reference or as the parent in a path. */
  readonly isLink: boolean
  /** Whether it is left out of the table, and shown only in the opened record. */
  readonly isSecret: boolean
  /** For a state field: the states that can be chosen with no move. */
  readonly freeStates?: readonly string[]
  readonly required: boolean
  readonly rules: readonly string[]
  readonly serverSets: boolean
  /** The expression that gave older records their value. */
  readonly fill?: string
  readonly description?: string
}

/** What names a record among those of its resource. The tenant and the owner are empty where it has none. */
export type RecordKey = { readonly id: string; readonly tenant: string; readonly owner: string }

export type ShownRecord = { readonly key: RecordKey; readonly record: JsonObject }

export type RecordPage = {
  /** The rows of `Visible if`. The page has the records that they hide too. */
  readonly visibleIf: readonly string[]
  readonly fields: readonly ShownField[]
  readonly records: readonly ShownRecord[]
  readonly total: number
  readonly offset: number
  readonly size: number
  /** The fields that the filter or the sort names. */
  readonly named: readonly string[]
  /** What is wrong with the filter or the sort. The page then has no records. */
  readonly notUnderstood?: string
}

export type RecordEdit = {
  /** Each replaces a field's whole value, and `null` clears it. */
  readonly changes: JsonObject
  /** The record as it was shown when the edit began. A field that has changed since then is not overwritten. */
  readonly seen?: JsonObject
  /** The pulse's `data` at that time. If the data has been replaced since, the whole record must be as it was seen. */
  readonly seenIn?: string
}

/** How many other records of each resource a delete would remove, and how many it would change. */
export type DeleteEffects = Readonly<
  Record<'deleted' | 'changed', readonly (readonly [resource: string, count: number])[]>
>

/** A value that a field could take to name another record, with a few words of that record. */
export type Suggestion = { readonly value: Json; readonly label?: Json }

export type OpenedRecord = ShownRecord & {
  /** The moves that the record's state allows, with an example input where they take one. */
  readonly moves: readonly { readonly move: string; readonly to: readonly string[]; readonly input?: Json }[]
  /** When a timed move is next to be tried. */
  readonly due?: number
}

export type Pairs = readonly (readonly [name: string, value: string])[]

/** A file that was chosen in the page, with its content. */
export type ChosenFile = {
  readonly name: string
  readonly type: string
  readonly size: number
  readonly base64: string
}

export type Request = {
  readonly method: string
  /** The path and the query. */
  readonly target: string
  readonly headers: Pairs
  readonly body?: string
  /** Files by field. With any, the request is multipart, and `body` is the JSON of its other fields. */
  readonly files?: Readonly<Record<string, ChosenFile>>
}

export type OpenedEndpoint = {
  readonly description?: string
  readonly evidence: readonly string[]
  /** The open part that keeps the endpoint from running. */
  readonly openIn?: string
  readonly facts: Pairs
  readonly parameters: readonly {
    readonly name: string
    readonly in: string
    readonly type: string
    readonly required: boolean
    readonly description?: string
  }[]
  readonly at: Place
}

export type Example = {
  readonly request: Request
  /** Resources of which the example needs a record, and the caller has none that fits. */
  readonly lacks: readonly string[]
  /** The files that the request may have. */
  readonly files?: readonly { readonly name: string; readonly types?: readonly string[] }[]
}

/** The headers and query parameters that authenticate a request as a caller. */
export type Credentials = { readonly headers: Pairs; readonly query: Pairs }

export type Sent = {
  readonly milliseconds: number
  /** The reply, absent if the connection was dropped. */
  readonly reply?: { readonly status: number; readonly headers: Pairs; readonly body: string }
  /** The reply's body, if that is a file to save. */
  readonly file?: Pick<ChosenFile, 'name' | 'base64'>
  /** The request's key in the journal. */
  readonly key?: string
}

export type ListedRequest = {
  readonly number: number
  readonly id: string
  readonly time: string
  readonly method: string
  readonly path: string
  readonly endpoint?: string
  readonly caller?: string
  readonly version?: string
  /** 0 if the connection was dropped. */
  readonly status: number
  readonly source?: string
  readonly milliseconds: number
  readonly reason?: string
}

/** A row of the page's list. `key` names the request, since its number starts again with each process. */
export type RequestRow = ListedRequest & { readonly key: string; readonly query: Json }

export type LoggedRequest = ListedRequest & {
  readonly rule?: string
  readonly query: Json
  readonly headers: Json
  readonly body?: Json
  readonly reply: { readonly headers: Json; readonly body?: Json }
}

export type OpenedRequest = LoggedRequest & {
  /** The rule that refused it, as the contract then was. */
  readonly refusedBy?: { readonly line: Excerpt; readonly around: Excerpt; readonly isEdited: boolean }
  /** Why the service failed or hid a record, which its reply does not say. */
  readonly cause?: string
}

export type ShownDelivery = {
  /** A number for a delivery of a stated event, and a text for one of a declared webhook or callback. */
  readonly id: number | string
  /** Absent once the subscription is deleted, unless the delivery was cancelled by that. */
  readonly url?: string
  readonly state: 'pending' | 'delivered' | 'failed' | 'held' | 'cancelled'
  readonly attempts: number
  readonly outcome: string
  readonly due: number
}

/** What `GET /_ninefold/webhooks` gives. Unlike the other types here, it is public. */
export type DeclaredWebhooks = {
  readonly urls: readonly string[]
  readonly webhooks: readonly { readonly name: string; readonly kind: string; readonly when: readonly string[] }[]
}

export type ShownEvent = {
  readonly id: string
  readonly type: string
  readonly time: number
  /** The resource and the id of its record. */
  readonly about: string
  readonly body: Json
  readonly deliveries: readonly ShownDelivery[]
}
