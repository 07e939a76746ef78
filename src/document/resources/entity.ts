import type { JsonObject } from '../../base/json.js'
import type { Fields } from '../fields/facts.js'
import type { Quote } from '../text/sentence.js'
import type { Use } from './uses.js'
/** A resource, with all that the document says of its fields. */
export interface Entity {
  readonly name: string
  /** The nouns that its paths and its title use for it, in the singular, with no separators. */
  readonly nouns: readonly string[]
  readonly fields: Fields
  readonly uses: readonly Use[]
  /** The fields that the document lists for each kind of request, where it lists them. */
  readonly listed: { create?: ReadonlySet<string>; change?: ReadonlySet<string> }
  /** The example of a request to create one, and of the reply. */
  readonly created: { sent?: JsonObject; reply?: JsonObject; quote?: Quote }
  readonly quote: Quote
  /** The line on which its description starts. */
  readonly line: number
}
