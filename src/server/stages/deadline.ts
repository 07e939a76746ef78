import { showDuration } from '../../base/quantity.js'
import { Refusal } from '../../engine/refusal.js'
import type { Endpoint } from '../../model/endpoints.js'
import type { Ceilings } from '../ceilings.js'
import type { Exchange } from '../exchange.js'

const LONGEST_TIMER = 2 ** 31 - 1

/** The time that a request has. Most requests end long before it, so it does as little as it can until then. */
export class Deadline {
  readonly #timer: NodeJS.Timeout
  #controller: AbortController | undefined
  #interrupt: ((refusal: Refusal) => void) | undefined
  #passed: Refusal | undefined

  /** Without a stated `Time-out`, only what a client or a handler can hold up has a deadline. */
  static for(exchange: Exchange, endpoint: Endpoint | undefined, ceilings: Ceilings): Deadline | undefined {
    const stated = endpoint?.limits.timeOut
    if (!stated && !exchange.hasBody && endpoint?.handler === undefined) return undefined
    return new Deadline(stated?.value ?? ceilings.timeOut, endpoint)
  }

  private constructor(time: number, endpoint: Endpoint | undefined) {
    this.#timer = setTimeout(
      () => {
        this.#passed = new Refusal(
          'timed out',
          `The request took longer than ${showDuration(time)}, and changed nothing.`,
          {
            at: endpoint?.limits.timeOut?.at,
            cause:
              endpoint?.handler === undefined
                ? undefined
                : new Error(`the handler ${endpoint.handler} did not end in time`),
          },
        )
        this.#controller?.abort(this.#passed)
        this.#interrupt?.(this.#passed)
      },
      Math.min(time, LONGEST_TIMER),
    )
  }

  /** For a write, which only the store can give up safely. */
  get signal(): AbortSignal {
    this.#controller ??= new AbortController()
    if (this.#passed) this.#controller.abort(this.#passed)
    return this.#controller.signal
  }

  /** For work that changes nothing, and so can simply be left behind. */
  race<T>(work: Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      this.#interrupt = reject
      if (this.#passed) reject(this.#passed)
      work.then(resolve, reject)
    })
  }

  end(): void {
    clearTimeout(this.#timer)
  }
}
