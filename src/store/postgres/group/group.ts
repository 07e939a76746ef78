import type { CommitTopic } from '../../store.js'
import { MOST_OF_A_GROUP, refusedTopics, type Topic, topicsOfAll, unlessLocked } from '../locks.js'
import { Changes } from './changes.js'
import { Draft } from './draft.js'
import { storing } from './statements.js'
import type { Turn } from './turn.js'
import type { Outcome, Write } from './write.js'

/*
 * Writes that arrive together share one transaction, a turn, and no other write commits while it lasts.
 *
 * 1. They all run at once, each as if it were alone, and write only to memory. So their reads go to the database
 *    together, and a group takes as many round trips as its longest write.
 * 2. They are put in order. One that has read something which an earlier one changed runs again, on top of those. What
 *    it has read is known by then, so that takes no round trip, as a rule.
 * 3. All their changes are sent in a few statements, with the commit.
 *
 * A write that is long, or waits for anything but the database, leaves the group and takes locks: see `locks.ts`.
 */
export const LARGEST_GROUP = 128

/** Takes writes from the queue, and settles each. Gives what to tell the watchers. */
export async function runGroup(queue: Write[], turn: Turn): Promise<Iterable<CommitTopic>> {
  const changes = new Changes()
  const writes = await runAtOnce(queue, turn, changes)
  try {
    const { kept, topics } = await putInOrder(writes, turn, changes)
    if (kept.length === 0 && !turn.hasBegun) return []
    const { statements, news } = storing(changes, turn.terms.indexLayout)
    await turn.commit(topics.size === 0 ? statements() : [unlessLocked(topics), ...statements()])
    for (const write of kept) write.settle(write.ran as Outcome)
    return news
  } catch (error) {
    for (const write of writes.filter(({ isIn }) => isIn)) write.settle(outcomeAfter(error, write, turn))
    await turn.rollBack()
    return []
  }
}

async function runAtOnce(queue: Write[], turn: Turn, changes: Changes): Promise<Write[]> {
  const draws = { counters: new Map(), writes: 0 }
  const writes: Write[] = []
  const runs: Promise<void>[] = []
  const admit = (): void => {
    for (const write of queue.splice(0, LARGEST_GROUP - writes.length).filter(({ isIn }) => isIn)) {
      writes.push(write)
      runs.push(write.run(new Draft(turn, changes, draws)))
    }
  }
  admit()
  await Promise.race([Promise.all(runs), turn.begun()])
  // More have arrived while another node had the turn.
  admit()
  await Promise.race([Promise.all(runs), turn.idle()])
  for (const write of writes) write.leaveIfWaiting()
  return writes
}

interface Ordered {
  /** The writes that are still in the group. Refused ones are, with no changes. */
  readonly kept: readonly Write[]
  /** The topics that they must lock. There are none unless some other write holds locks. */
  readonly topics: ReadonlySet<Topic>
}

/** Adds each write to `changes`. */
async function putInOrder(writes: readonly Write[], turn: Turn, changes: Changes): Promise<Ordered> {
  const kept: Write[] = []
  const topics = new Set<Topic>()
  const placeOf = ({ draft }: Write): number => draft?.place ?? writes.length
  for (const write of writes.toSorted((a, b) => placeOf(a) - placeOf(b))) {
    if (write.isIn && !write.draft?.canFollow(changes)) {
      const draws = { counters: new Map(changes.counters), writes: 0 }
      await Promise.race([write.run(new Draft(turn, changes, draws)), turn.idle()])
      write.leaveIfWaiting()
    }
    if (write.isIn && write.ran?.kind === 'returned' && !(await turn.isUnrivalled())) addTopics(write, turn, topics)
    if (!write.isIn) continue
    write.keep()
    kept.push(write)
    if (write.ran?.kind === 'returned') changes.add((write.draft as Draft).changes)
  }
  return { kept, topics }
}

/** Adds a write's topics to its group's, or sends the write away if the server might have no room to lock them. */
function addTopics(write: Write, turn: Turn, topics: Set<Topic>): void {
  const own = topicsOf(write, turn)
  if (topics.size + own.size <= MOST_OF_A_GROUP) for (const topic of own) topics.add(topic)
  else write.settle({ kind: own.size > MOST_OF_A_GROUP ? 'apart' : 'again' })
}

const topicsOf = ({ draft }: Write, { terms }: Turn): ReadonlySet<Topic> =>
  topicsOfAll(storing((draft as Draft).changes, terms.indexLayout).keys)

function outcomeAfter(error: unknown, write: Write, turn: Turn): Outcome {
  if (turn.mayHaveCommitted) return { kind: 'threw', error }
  const locked = refusedTopics(error)
  // Apart, each write meets only the failure that is its own.
  if (locked.length === 0) return { kind: 'apart' }
  const touched = topicsOf(write, turn)
  // The lowest, which is the one that writes apart queue for first.
  return { kind: 'again', topic: locked.sort((a, b) => a - b).find((topic) => touched.has(topic)) }
}
