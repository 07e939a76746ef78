import type { Json } from '../base/json.js'
import type { Path } from '../base/pointer.js'
import type { Position } from '../base/position.js'
import type { Schema } from './schema.js'

/** What OpenAPI says of an operation on the wire, in one form for all its versions. Members may be built lazily. */
export interface Declared {
  readonly operationId?: string
  readonly summary?: string
  readonly tags: readonly string[]
  readonly deprecated: boolean
  /** From `x-sunset`: when a deprecated operation may go. */
  readonly sunset?: number
  /** Where the operation's own `servers` differ from the contract's. */
  readonly basePath?: string
  /** The further base paths that its `servers` allow, as path templates. Operations with the same servers share the list. */
  readonly otherBasePaths?: readonly string[]
  readonly parameters: readonly Parameter[]
  readonly body?: Body
  readonly responses: readonly Response[]
  readonly callbacks?: readonly Callback[]
  /** Where the operation stands in the document, for an overlay to aim at. */
  readonly documentPath: Path
}

/** A request that the service sends after an operation. */
export interface Callback {
  readonly name: string
  /** Where it goes, with runtime expressions such as `{$request.body#/url}`. */
  readonly address: string
  readonly declared: Declared
}

export type Style =
  'simple' | 'label' | 'matrix' | 'form' | 'spaceDelimited' | 'pipeDelimited' | 'tabDelimited' | 'deepObject' | 'cookie'

export interface Parameter {
  readonly name: string
  readonly in: 'path' | 'query' | 'querystring' | 'header' | 'cookie'
  readonly required: boolean
  readonly schema: Schema
  readonly style: Style
  readonly explode: boolean
  readonly allowEmptyValue: boolean
  /** The value is written in this media type, not in a style. */
  readonly mediaType?: string
  readonly examples: readonly Example[]
  readonly deprecated: boolean
  readonly description?: string
  readonly at: Position
}

export interface Body {
  readonly required: boolean
  readonly content: readonly Content[]
  readonly at: Position
}

export interface Content {
  /** May be a range, such as `image/*`. */
  readonly mediaType: string
  readonly schema?: Schema
  /** Each item of a streamed body. */
  readonly itemSchema?: Schema
  /** How each member of a form or a multipart body is written. */
  readonly encoding?: ReadonlyMap<string, Encoding>
  readonly examples: readonly Example[]
  readonly at: Position
}

export interface Encoding {
  readonly contentType?: string
  readonly style?: Style
  readonly explode?: boolean
}

export interface Example {
  readonly name?: string
  readonly value: Json
}

export interface Response {
  /** `200`, `4XX` or `default`. */
  readonly status: string
  readonly headers: readonly Parameter[]
  readonly content: readonly Content[]
  readonly links: readonly Link[]
  readonly description?: string
  readonly at: Position
}

export interface Link {
  readonly name: string
  /** The endpoint it leads to, as `GET /orders/{id}`. */
  readonly endpoint: string
  /** Values, or runtime expressions such as `$response.body#/id`. */
  readonly parameters: ReadonlyMap<string, Json>
  readonly requestBody?: Json
}

/** The declared response for a status. An exact match wins, then the status's range, then `default`. */
export function responseFor({ responses }: Declared, status: number): Response | undefined {
  const find = (key: string): Response | undefined => responses.find((response) => response.status === key)
  return find(String(status)) ?? find(`${Math.floor(status / 100)}XX`) ?? find('default')
}
