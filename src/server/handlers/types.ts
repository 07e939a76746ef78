import type { Awaitable } from '../../base/awaitable.js'
import type { isNotNull, isNull } from './null-tests.js'

/** One resource in the types that `ninefold export --to types` writes. */
export interface ResourceTypes {
  readonly record: object
  readonly id: unknown
  readonly move: string
}

/** The `Contract` interface that `ninefold export --to types` writes. */
export interface ContractTypes {
  readonly resources: Readonly<Record<string, ResourceTypes>>
  readonly handlers: Readonly<Record<string, { input: unknown; params: unknown; reply: unknown; self: unknown }>>
  readonly error: string
  readonly event: string
  readonly role: string
}

type Fields = Record<string, unknown>

/** For handlers that are written without the contract's types. */
export interface Untyped extends ContractTypes {
  readonly resources: Record<string, { record: Fields; id: string | number | bigint; move: string }>
  readonly handlers: Record<string, { input: Fields; params: Fields; reply: unknown; self: Fields }>
}

/** Any of a record's fields, the server's own included. `null` clears one. */
export type Changes<Whole> = { readonly [Name in keyof Whole]?: Whole[Name] | null }

/** A value that a field must equal, or that a list must hold; or several, of which any will do; or a test for null. */
export type Where<Whole> = {
  readonly [Name in keyof Whole]?:
    | OneOrMore<NonNullable<Whole[Name]> extends readonly (infer Item)[] ? Item : Whole[Name]>
    | typeof isNull
    | typeof isNotNull
}

type OneOrMore<Value> = Value | readonly Value[]

export interface ListOptions<Whole> {
  /** The field to sort by, with `-` before it for descending order. By default, the oldest record comes first. */
  readonly sort?: (keyof Whole & string) | `-${keyof Whole & string}`
  readonly offset?: number
  readonly limit?: number
}

/**
 * The records of one resource in the caller's tenant, whoever owns them, with their hidden and derived fields. Every
 * write keeps the contract's rules and raises its events; one that is refused throws, and has changed nothing.
 */
export interface Records<Types extends ResourceTypes> {
  get(id: Types['id']): Promise<Types['record'] | undefined>
  find(where: Where<Types['record']>): Promise<Types['record'] | undefined>
  list(where?: Where<Types['record']>, options?: ListOptions<Types['record']>): Promise<Types['record'][]>
  count(where?: Where<Types['record']>): Promise<number>
  create(fields: Changes<Types['record']>): Promise<Types['record']>
  update(id: Types['id'], changes: Changes<Types['record']>): Promise<Types['record']>
  move(id: Types['id'], move: Types['move'], input?: object): Promise<Types['record']>
  delete(id: Types['id']): Promise<void>
}

export type AllRecords<Contract extends ContractTypes> = {
  readonly [Name in keyof Contract['resources']]: Records<Contract['resources'][Name]>
}

export interface HandlerCaller<Contract extends ContractTypes> {
  readonly id: string
  readonly roles: readonly Contract['role'][]
  readonly tenant?: string
}

export interface FieldError {
  /** A parameter's name, or a JSON Pointer into the body. */
  readonly path: string
  readonly message: string
}

export interface RefuseOptions {
  /** The message to send in place of the contract's `Message`. */
  readonly message?: string
  readonly fields?: readonly FieldError[]
  /** Keeps what the handler has written, such as a count of failed attempts. */
  readonly commit?: boolean
}

type Of<Contract extends ContractTypes, Name extends keyof Contract['handlers']> = Contract['handlers'][Name]

/** A validated request, inside its transaction. */
export interface HandlerRequest<Contract extends ContractTypes, Name extends keyof Contract['handlers']> {
  /** The body without its wrapper, in the newest version's names. */
  readonly input: Of<Contract, Name>['input']
  readonly params: Of<Contract, Name>['params']
  /** The authenticated caller. Absent only where anyone may call. */
  readonly caller: HandlerCaller<Contract> | undefined
  readonly version: string | undefined
  /** The time of the request. Under `mock`, it comes from the test clock. */
  readonly now: Date
  readonly records: AllRecords<Contract>
  header(name: string): string | undefined
  setHeader(name: string, value: string): void
  /** The record that the path and `Selects` pick. If there is none, the request is `not found`. */
  self(): Promise<Of<Contract, Name>['self']>
  /** Runs the endpoint's stated action, with `changes` laid over the input, and gives its record. */
  run(changes?: Changes<Of<Contract, Name>['self']>): Promise<Of<Contract, Name>['self']>
  /** As `run`, for a `list`: gives the records of the page. */
  page(): Promise<Of<Contract, Name>['self'][]>
  /** Raises one of the contract's events about a record. */
  emit<Resource extends keyof Contract['resources']>(
    event: Contract['event'],
    resource: Resource,
    id: Contract['resources'][Resource]['id'],
  ): Promise<void>
  /** Ends the request with a condition, or with one of the contract's own errors by its code. */
  refuse(error: Contract['error'], options?: RefuseOptions): never
}

/**
 * The function behind an endpoint. It returns the reply, without its wrapper. If it returns nothing, the reply is that
 * of `run` or `page`.
 */
export type Handler<Contract extends ContractTypes, Name extends keyof Contract['handlers']> = (
  request: HandlerRequest<Contract, Name>,
  // biome-ignore lint/suspicious/noConfusingVoidType: a function with no return statement must fit
) => Awaitable<Of<Contract, Name>['reply'] | readonly Of<Contract, Name>['reply'][] | void>

/** A move that has just been made, inside its transaction. `Whole` is the type of its record. */
export interface MoveRequest<Contract extends ContractTypes, Whole>
  extends Pick<HandlerRequest<Contract, never>, 'now' | 'records' | 'emit'> {
  readonly move: string
  /** The body and the parameters of the request that led here. They are empty if a timer did. */
  readonly input: Fields
  readonly params: Fields
  /** Absent if a timer led here, or where anyone may call. */
  readonly caller: HandlerCaller<Contract> | undefined
  /** The stored fields before the move. Absent for `create`. */
  readonly old: Whole | undefined
  /** The record as the move left it. */
  self(): Promise<Whole>
  /** Undoes the move and all that led to it. A timed move is tried again later. */
  refuse(error: Contract['error'], options?: Omit<RefuseOptions, 'commit'>): never
}

/** The functions that the rows of part 3 name. A contract that has none has no `moveHandlers` in its types. */
export type MoveHandlers<Contract extends ContractTypes> = Contract extends { readonly moveHandlers: infer Moves }
  ? { readonly [Name in keyof Moves]: (request: MoveRequest<Contract, Moves[Name]>) => unknown }
  : unknown

/** A credential that no listed caller has. */
export interface UnknownCredential<Contract extends ContractTypes> {
  /** The name of the scheme. */
  readonly scheme: string
  /** The key, token or password. */
  readonly secret: string
  /** The user name or client id, where the scheme has one. */
  readonly id?: string
  /** The parameters of the path, as text that has not been checked yet. */
  readonly params: Readonly<Record<string, string | undefined>>
  /** The request's headers, by their names in lower case. */
  readonly headers: Readonly<Record<string, string | readonly string[] | undefined>>
  readonly now: Date
  /** The records of every tenant, for reading only. */
  readonly records: AllRecords<Contract>
}

/** An error as the contract would word it. */
export interface ErrorToWord {
  /** The condition that refused the request. Absent for one of the contract's own errors. */
  readonly condition: string | undefined
  readonly code: string | undefined
  readonly status: number
  readonly message: string
  /** The fields at fault, each with the `value` that the request had there. */
  readonly fields: readonly (FieldError & { readonly value?: unknown })[]
  /** For `duplicate`, the field whose value is taken. */
  readonly duplicated: string | undefined
  /** The resource that it is about, if any. */
  readonly resource: string | undefined
  /** The endpoint, such as `GET /orders/{id}`. */
  readonly endpoint: string | undefined
}

/** What the `error` hook returns: the parts of an error reply to replace. */
export interface Wording {
  readonly message?: string
  readonly fields?: readonly FieldError[]
  /** The whole body, in place of the `Error body` template. */
  readonly body?: object
}

/** Optional functions that `defineHandlers` takes besides the handlers. They apply to every endpoint. */
export interface Hooks<Contract extends ContractTypes> {
  /** Supplies callers, for a service whose users sign up. */
  caller?(credential: UnknownCredential<Contract>): Awaitable<HandlerCaller<Contract> | undefined>
  /** Words errors. It cannot change their status. */
  error?(error: ErrorToWord): Awaitable<Wording | undefined>
}

/** What `defineHandlers` gives. */
export interface HandlerSet {
  readonly handlers: ReadonlyMap<string, Handler<Untyped, string>>
  readonly hooks: Hooks<Untyped>
}
