import type { IncomingMessage } from 'node:http'
import type { Reply } from '../server/exchange.js'
import { isAllowed, type Origins, preflight } from '../server/operations/cors.js'
import type { Header } from '../wire/raw-headers.js'

/**
 * The proxy's own answers to a web page. Origins that were named overrule the service. With none named, pages on this
 * machine are allowed only where the service is silent, so that its own CORS can still be tested.
 */
export class Cors {
  /** The answer to the request, if it is a preflight from a page that is allowed. */
  readonly preflight: Reply | undefined
  readonly overrules: boolean
  readonly #origin: string | undefined

  constructor({ method = 'GET', headers }: IncomingMessage, origins: Origins | undefined) {
    const { origin } = headers
    this.#origin = origin !== undefined && isAllowed(origin, origins ?? ['local']) ? origin : undefined
    this.overrules = origins !== undefined
    this.preflight = this.#origin === undefined ? undefined : preflight({ method, headers })
  }

  /** The headers of a reply, with those that let the page read it. */
  addTo(headers: readonly Header[]): readonly Header[] {
    const isAnswered = headers.some(([name]) => name.toLowerCase() === 'access-control-allow-origin')
    if (this.#origin === undefined || (isAnswered && !this.overrules)) return headers
    const kept = headers.filter(
      ([name]) => !/^access-control-(?:allow-(?:origin|credentials)|expose-headers)$/i.test(name),
    )
    const exposed = new Set(kept.map(([name]) => name).filter((name) => !/^access-control-/i.test(name)))
    return [
      ...kept,
      ['Access-Control-Allow-Origin', this.#origin],
      ['Access-Control-Allow-Credentials', 'true'],
      ['Access-Control-Expose-Headers', [...exposed].join(', ')],
      ['Vary', 'Origin'],
    ]
  }
}
