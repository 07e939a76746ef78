import type { Json } from '../../base/json.js'
import type { Block } from '../text/outline.js'
import type { Quote, Sentence } from '../text/sentence.js'

/** The placeholder status of an example that is only said to be of an error. */
export const SOME_ERROR = 499

/** A request or a reply that a document shows as an example. */
export interface Example {
  readonly role: 'request' | 'response'
  readonly status?: number
  readonly body?: Json
  readonly isForm?: boolean
  readonly headers: ReadonlyMap<string, string>
  readonly quote: Quote
}

/** An endpoint, with all that a document says of it. */
export interface Route {
  readonly method: string
  /** The path below the base path. */
  readonly path: string
  readonly segments: readonly string[]
  /** Where it is introduced. */
  readonly quote: Quote
  /** The lists, tables and paragraphs that are about it. */
  readonly blocks: Block[]
  readonly sentences: Sentence[]
  readonly examples: Example[]
  /** The query parameters that its addresses show, each with a value. */
  readonly query: Map<string, string>
}

export const wordsAbout = ({ sentences }: Route): string =>
  sentences
    .map(({ plain }) => plain)
    .join(' ')
    .slice(0, 4000)

const isRequest = ({ role, body }: Example): boolean => role === 'request' && body !== undefined

/** The first example of a request that is not shown to be refused. */
export const validRequestOf = ({ examples }: Route): Example | undefined =>
  examples.find((one, index) => isRequest(one) && (examples[index + 1]?.status ?? 200) < 400)

/** The example of a request. A reply to a valid one may be listed after the errors, so any other comes second. */
export const requestOf = (route: Route): Example | undefined => validRequestOf(route) ?? route.examples.find(isRequest)

export const successesOf = ({ examples }: Route): Example[] =>
  examples.filter(({ role, status = 200 }) => role === 'response' && status < 300)

export const replyOf = (route: Route): Example | undefined => successesOf(route).find(({ body }) => body !== undefined)
