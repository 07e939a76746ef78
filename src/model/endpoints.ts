import type { Json } from '../base/json.js'
import type { Position } from '../base/position.js'
import type { MemberTest } from './any-member.js'
import type { Access } from './authentication.js'
import type { Declared } from './declared.js'
import type { Errors } from './errors.js'
import type { Assignment, Expression, Guard, Template } from './expression.js'
import type { RequestLimits } from './limits.js'
import type { OrOpen } from './open.js'
import type { Schema } from './schema.js'
import type { Test } from './term.js'

export const ACTIONS = ['create', 'list', 'read', 'update', 'replace', 'put', 'delete'] as const

export type Action = (typeof ACTIONS)[number]

/** An endpoint's `Does` cell: an action or a move on a resource, `reply`, or `custom`. */
export type Does =
  | { readonly kind: Action; readonly resource: string }
  | { readonly kind: 'move'; readonly move: string; readonly resource: string }
  | { readonly kind: 'custom' }
  /** Changes nothing, and answers with its `Reply body`. */
  | { readonly kind: 'reply' }

/** A body: none, one that a shape describes, or one that the endpoint's OpenAPI declaration describes. */
export type Payload =
  | { readonly kind: 'none' }
  /**
   * `listed`: written as a list, where no action says that it is one. `multipart`: a request whose shape has a file, and
   * so may be `multipart/form-data`.
   */
  | { readonly kind: 'shape'; readonly shape: string; readonly listed?: boolean; readonly multipart?: boolean }
  /** A response that is the content of one of the record's files. */
  | { readonly kind: 'file'; readonly shape: string; readonly field: string }
  | { readonly kind: 'declared' }

/** One row of the table of query parameters. An open `Field` or `Meaning` leaves the row out. */
export type QueryParameter = { readonly name: string; readonly description?: string; readonly at: Position } & (
  | {
      readonly kind: 'filter'
      readonly field: string
      /** Further fields, of which any may pass in its place. */
      readonly orIn?: readonly string[]
      readonly test: Test
      /** Whether the value may start with an operator, such as `gt.`, that takes the place of `test`. */
      readonly takesOperator?: boolean
      readonly default?: Json
    }
  | { readonly kind: 'sort'; readonly fields: readonly string[]; readonly default?: string }
  /** `asc` or `desc`: turns the sort, or else the list order. */
  | { readonly kind: 'direction'; readonly default?: string }
  /**
   * Names the resource's embeds that the reply is to show, or those of the references in `fields`. A dot there leads on
   * into the other record, as in `customer.address`.
   */
  | { readonly kind: 'expand'; readonly fields: readonly string[]; readonly default?: string }
  /** Names the resource's embeds whose records a delete takes with it. */
  | { readonly kind: 'cascade'; readonly default?: undefined }
  /** Filters or sorts by whichever member the request names. */
  | { readonly kind: 'any member'; readonly meaning: MemberTest | 'sort by'; readonly default?: undefined }
  | { readonly kind: 'value'; readonly schema: Schema; readonly default?: Json }
)

export interface Paging {
  readonly kind: 'cursor' | 'after id' | 'offset' | 'page'
  readonly positionParameter?: string
  /** The parameter that asks for the page before a cursor or an id. */
  readonly backParameter?: string
  /** The parameter that gives the offset before which the page ends, in place of a size. */
  readonly endParameter?: string
  readonly sizeParameter?: string
  /** The number of the first page, where it is not 1. */
  readonly firstPage?: number
  readonly defaultSize?: number
  readonly largestSize?: number
  /** A size above the largest is cut down, not refused. */
  readonly cutDown: boolean
  readonly at: Position
}

/** One key of a `List order` such as `by -name`. */
export interface SortKey {
  readonly key: string
  readonly descending: boolean
}

/** The settings of part 4 as they apply to one endpoint, after `Applies to`. */
export interface Settings {
  readonly paging: OrOpen<Paging | 'none'>
  /** The order of the records that no sort tells apart. */
  readonly listOrder: OrOpen<'oldest first' | 'newest first'>
  /** The keys of a `List order` that sorts. They hold where the request asks for no sort. */
  readonly sortedBy: readonly SortKey[]
  readonly linkHeader: boolean
  readonly locationHeader: boolean
  /** The header that gives a list's total. */
  readonly totalHeader?: string
  readonly requestBodies: 'JSON' | 'form' | 'JSON or form'
  readonly unknownFields: OrOpen<'refused' | 'ignored'>
  readonly conditionalRequests: boolean
  readonly idempotencyHeader?: string
  /** Whether a user reaches the records of every tenant here, as far as `Selects` lets it. */
  readonly acrossTenants: boolean
  /** Whether a `generated` record in the path must exist. Otherwise it need only not have been deleted. */
  readonly parentsMustExist: boolean
  /** Where each setting is written, by its name. */
  readonly places: ReadonlyMap<string, Position>
}

/** Picks `json`, `form` or both, as the setting `Request bodies` allows. JSON is preferred, so it comes first. */
export const byEncoding = <T>({ requestBodies }: Settings, json: readonly T[], form: readonly T[]): T[] => [
  ...(requestBodies === 'form' ? [] : json),
  ...(requestBodies === 'JSON' ? [] : form),
]

/** The narrowest template of each kind that applies to one endpoint. */
export interface Templates {
  readonly request?: Template
  readonly item?: Template
  readonly list?: Template
  readonly reply?: Template
}

export interface Endpoint {
  /** In capitals. */
  readonly method: string
  /** A template below the base path, with `{name}` for each parameter. */
  readonly path: string
  readonly does: OrOpen<Does>
  readonly status: OrOpen<number>
  readonly request: OrOpen<Payload>
  /** For `list`, an item. */
  readonly response: OrOpen<Payload>
  readonly access: OrOpen<Access>
  readonly selects?: OrOpen<Expression>
  readonly guard?: OrOpen<Guard>
  readonly sets: OrOpen<readonly Assignment[]>
  readonly handler?: string
  readonly since?: string
  /** For each path parameter that selects by a field, that field. Others, such as `{version}`, are not in it. */
  readonly pathFields: ReadonlyMap<string, string>
  /** For each path parameter that selects through references, their fields and then the field that it gives. */
  readonly pathSteps: ReadonlyMap<string, readonly string[]>
  /** The path parameter that names the organisation. It keeps its name, whichever field it selects by. */
  readonly tenantParameter?: string
  /** For each member of the request that has another name in the record, that name. */
  readonly inputFields: ReadonlyMap<string, string>
  readonly parameters: readonly QueryParameter[]
  readonly settings: Settings
  readonly templates: Templates
  /** The media type of `templates.reply`, where it is not `application/json`. */
  readonly replyMediaType?: string
  readonly limits: RequestLimits
  /** Part 7 as it applies here: the contract's own object, unless something in it is for this endpoint alone. */
  readonly errors: Errors
  /** Only in a contract written as OpenAPI. */
  readonly declared?: Declared
  /**
   * Which has the last word on the query and the errors, where the tables and OpenAPI both speak. Each body follows its own
   * `Payload`.
   */
  readonly lead: 'tables' | 'declaration'
  readonly description?: string
  readonly at: Position
}

export type Filter = Extract<QueryParameter, { kind: 'filter' }>

/** A parameter's `Meaning`, as its column writes it. */
export function meaningOf(parameter: QueryParameter): string | undefined {
  if (parameter.kind === 'any member') return parameter.meaning
  if (parameter.kind === 'filter') return parameter.takesOperator ? 'compares' : parameter.test
  return parameter.kind === 'sort' ? 'sort by' : parameter.kind === 'value' ? undefined : parameter.kind
}

export const nameOf = ({ method, path }: Pick<Endpoint, 'method' | 'path'>): string => `${method} ${path}`

/** Formats a `Does` as its column writes it, such as `create Order`. */
export function showDoes(does: Does): string {
  if (!('resource' in does)) return does.kind
  return `${does.kind === 'move' ? does.move : does.kind} ${does.resource}`
}

/** A list's `List order`, as its cell writes it. */
export const showListOrder = ({ listOrder, sortedBy }: Settings): OrOpen<string> =>
  sortedBy.length === 0
    ? listOrder
    : `by ${sortedBy.map(({ key, descending }) => (descending ? `-${key}` : key)).join(', ')}`
