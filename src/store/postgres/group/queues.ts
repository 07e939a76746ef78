import { setImmediate as immediate } from 'node:timers/promises'
import type { Topic } from '../locks.js'
import type { Server } from '../server.js'
import { LARGEST_GROUP, runGroup } from './group.js'
import { type Terms, Turn } from './turn.js'
import type { Outcome, Write } from './write.js'

/**
 * The writes of one node that wait for a group. Those that have met a lock wait in a queue of their own for its topic,
 * so that they hold up no others.
 */
export class Queues {
  readonly #queues = new Map<Topic | undefined, Write[]>()
  /** How many rows the last group added, which is the best guess for the next. */
  #lastAdded = 0

  constructor(
    private readonly server: Server,
    private readonly expected: () => Omit<Terms, 'topic'>,
  ) {}

  add(write: Write, topic: Topic | undefined): Promise<Outcome> {
    const queue = this.#queues.get(topic)
    if (queue) queue.push(write)
    else void this.#serve([write], topic)
    return write.outcome
  }

  async #serve(queue: Write[], topic: Topic | undefined): Promise<void> {
    this.#queues.set(topic, queue)
    while (queue.length > 0) {
      await immediate()
      try {
        const connection = await this.server.borrow(topic === undefined ? 'group' : 'write')
        const likelyAdded = Math.max(this.#lastAdded, Math.min(queue.length, LARGEST_GROUP))
        const turn = new Turn(connection, { ...this.expected(), topic }, 2 * likelyAdded)
        await runGroup(queue, turn).then((news) => {
          this.#lastAdded = turn.rowsAdded
          connection.release()
          this.server.tell(news)
        }, connection.release)
      } catch (error) {
        for (const write of queue.splice(0)) write.settle({ kind: 'threw', error })
      }
    }
    this.#queues.delete(topic)
  }
}
