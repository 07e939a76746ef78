import { type Json, own } from '../../base/json.js'
import type { Sighting, Tracked, Write } from './model.js'

// What a record held at a time. Replies show a record only now and then, so this fills the gaps between them.

/** The last of these events at or before a time that passes a test. */
function lastBy<Event extends Sighting | Write>(
  events: readonly Event[],
  index: number,
  test: (event: Event) => boolean,
): Event | undefined {
  let [low, high] = [0, events.length]
  while (low < high) {
    const middle = (low + high) >> 1
    if ((events[middle] as Event).seen.index <= index) low = middle + 1
    else high = middle
  }
  while (low > 0) if (test(events[--low] as Event)) return events[low]
  return undefined
}

/** The last write up to a time that sent this member. */
export const lastSent = (record: Tracked, name: string, index: number): Write | undefined =>
  lastBy(record.writes, index, ({ sent, use }) => Object.hasOwn(sent, name) && use.action !== 'delete')

export const lastWrite = (record: Tracked, index: number): Write | undefined => lastBy(record.writes, index, () => true)

/** The value of a member when the exchange at `index` had ended, as far as the traffic tells. */
export function knownAt(record: Tracked, name: string, index: number): Json | undefined {
  const has = ({ value }: Sighting): boolean => Object.hasOwn(value, name)
  const before = lastBy(record.sightings, index, has)
  const written = lastWrite(record, index)
  if (before && before.seen.index >= (written?.seen.index ?? -1)) return own(before.value, name)
  const after = record.sightings.find((sighting) => sighting.seen.index > index && has(sighting))
  if (after && lastWrite(record, after.seen.index) === written) return own(after.value, name)
  const sent = lastSent(record, name, index)
  if (sent && sent.seen.index > (before?.seen.index ?? -1)) return own(sent.sent, name)
  const nearest = before ?? (after && !lastSent(record, name, after.seen.index) ? after : undefined)
  return nearest ? own(nearest.value, name) : own(record.inPath, name)
}

/** The value of a member just after a write, if a reply showed it before the next. */
export function shownAfter(
  { record, seen }: Write,
  name: string,
): { value: Json | undefined; seen: Sighting['seen'] } | undefined {
  const after = record.sightings.find(
    (sighting) => sighting.seen.index >= seen.index && Object.hasOwn(sighting.value, name),
  )
  return after && lastWrite(record, after.seen.index)?.seen === seen
    ? { value: own(after.value, name), seen: after.seen }
    : undefined
}
