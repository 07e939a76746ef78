import type { Awaitable } from '../../../base/awaitable.js'
import type { Signal, Transaction } from '../../store.js'
import type { Topic } from '../locks.js'
import { APART, type Draft } from './draft.js'

/** What became of a write in a group. After `again` and `apart`, nothing of it has been kept. */
export type Outcome =
  | { readonly kind: 'returned'; readonly result: unknown }
  | { readonly kind: 'threw'; readonly error: unknown }
  /** The group was full, or met writes that hold locks. `topic` is one of theirs that this write has touched. */
  | { readonly kind: 'again'; readonly topic?: Topic }
  | { readonly kind: 'apart' }

const ENDED = new Error('The transaction has ended')

/** A write on its way through a group. */
export class Write {
  readonly outcome: Promise<Outcome>
  /** The latest run. */
  draft: Draft | undefined
  /** What the latest run gave, once it has ended. */
  ran: Outcome | undefined
  #isSettled = false
  #resolve: (outcome: Outcome) => void = () => {}

  constructor(
    private readonly work: (transaction: Transaction) => Awaitable<unknown>,
    private readonly signal?: Signal,
  ) {
    this.outcome = new Promise((resolve) => {
      this.#resolve = resolve
    })
    if (signal?.aborted) this.#abort()
    else signal?.addEventListener('abort', this.#abort)
  }

  /** Whether it is still in the group. */
  get isIn(): boolean {
    return !this.#isSettled && !this.draft?.isApart
  }

  /** Runs the work on a draft, and resolves when it has ended. */
  run(draft: Draft): Promise<void> {
    this.draft = draft
    this.ran = undefined
    return this.#run(draft)
  }

  /** Sends it apart if its run has not ended. */
  leaveIfWaiting(): void {
    if (this.isIn && !this.ran) this.draft?.end(APART)
  }

  /** From now on the signal cannot drop it, since later writes may read what it wrote. */
  keep(): void {
    this.signal?.removeEventListener('abort', this.#abort)
  }

  settle(outcome: Outcome): void {
    this.keep()
    this.#isSettled = true
    this.#resolve(outcome)
  }

  async #run(draft: Draft): Promise<void> {
    let ran: Outcome
    try {
      ran = { kind: 'returned', result: await this.work(draft) }
    } catch (error) {
      ran = { kind: 'threw', error }
    }
    await draft.settled()
    // Only now, so that no work runs twice at once.
    if (draft.isApart) this.settle({ kind: 'apart' })
    else if (this.isIn) draft.end(ENDED)
    this.ran = ran
  }

  readonly #abort = (): void => {
    this.draft?.end(this.signal?.reason)
    this.settle({ kind: 'threw', error: this.signal?.reason })
  }
}
