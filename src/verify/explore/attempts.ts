import type { JsonObject } from '../../base/json.js'
import { type Endpoint, nameOf } from '../../model/endpoints.js'
import type { HttpReply } from '../exchange/message.js'
import type { Recipe } from './slots.js'

/** A request that the service accepted, in a form from which it can be built again. */
export interface Working {
  readonly path: JsonObject
  /** Whether the path's last level has a new name, which must be renewed. */
  readonly isFresh: boolean
  readonly recipe: Recipe
}

/** What has been tried at the endpoints whose behaviour is open, and what came of it. */
export class Attempts {
  readonly #working = new Map<string, Working>()
  readonly #replies = new Map<string, HttpReply>()

  workingAt(endpoint: Endpoint): Working | undefined {
    return this.#working.get(nameOf(endpoint))
  }

  noteWorking(endpoint: Endpoint, working: Working): void {
    this.#working.set(nameOf(endpoint), working)
  }

  /** The reply to an earlier request with that signature. It is not sent again while nothing has changed. */
  replyTo(signature: string): HttpReply | undefined {
    return this.#replies.get(signature)
  }

  noteReply(signature: string, reply: HttpReply): void {
    this.#replies.set(signature, reply)
  }

  /** Forgets the replies, since writes may have changed what they would be. */
  forgetReplies(): void {
    this.#replies.clear()
  }
}
