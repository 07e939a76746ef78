import type { ServerResponse } from 'node:http'
import type { Awaitable } from '../../base/awaitable.js'
import { messageOf } from '../../base/failure.js'
import { memo, remember } from '../../base/memo.js'
import { Random } from '../../base/random.js'
import { bodyFor } from '../../engine/audience/event-body.js'
import { contextFor, type Engine } from '../../engine/context.js'
import { readCursor, writeCursor } from '../../engine/cursor.js'
import { Refusal } from '../../engine/refusal.js'
import type { Access } from '../../model/authentication.js'
import type { CommittedEvent, Store } from '../../store/store.js'
import { writeEvent } from '../../wire/event-stream.js'
import { negotiate } from '../../wire/media-type.js'
import { StreamAuthentication } from '../auth/stream-authentication.js'
import type { Exchange, Reply } from '../exchange.js'
import { tell } from '../log.js'
import { admit } from '../request/admit.js'
import { ScheduledTask } from '../scheduled-task.js'
import type { Service } from '../service.js'

const MEDIA_TYPE = 'text/event-stream'
const BATCH = 200
const HEARTBEAT = 15_000

export async function openStream(service: Service, exchange: Exchange, access: Access): Promise<Reply> {
  const { contract, store, clock } = service.engine
  const began = clock.now()
  await admit(service, exchange, access, contract.limits.rates)
  if (!negotiate(exchange.headers.accept, [MEDIA_TYPE]))
    throw new Refusal('not acceptable', `This path answers only in ${MEDIA_TYPE}.`)
  const authentication = await StreamAuthentication.of(service, exchange, access, began)
  const last = exchange.header('last-event-id')
  const position = last ? await positionAfter(service.engine, last) : await store.reader.lastPosition()
  return {
    status: 200,
    headers: { 'Content-Type': MEDIA_TYPE, 'Cache-Control': 'no-store', 'X-Accel-Buffering': 'no' },
    isEndless: true,
    stream(response) {
      // An id with no data is no event, but is what the client resumes from if it has had none.
      if (!last) response.write(`id: ${idFor(service.engine, position)}\n\n`)
      follow(service, authentication, position, response)
    },
  }
}

const OF_THE_STREAM = { resource: '', order: [] }

/**
 * An event id for a position between events. It is encrypted and never repeats, since positions count every tenant's
 * events.
 */
const idFor = (engine: Engine, seq: number): string =>
  writeCursor({ engine, tenant: '' }, OF_THE_STREAM, { seq, values: [Random.secure().text(10)] })

/** The position to resume from for a `Last-Event-ID`. An id that is no longer kept is older than all that are: 0. */
const positionAfter = async (engine: Engine, id: string): Promise<number> =>
  readCursor({ engine, tenant: '' }, OF_THE_STREAM, id)?.seq ?? (await engine.store.reader.positionOf(id)) ?? 0

const readsOf = memo((_: Store) => new Map<number, Awaitable<readonly CommittedEvent[]>>())

/** Reads the next batch of events. Readers that have caught up wake together at one position, and share one query. */
function eventsAfter(store: Store, position: number): Awaitable<readonly CommittedEvent[]> {
  const reads = readsOf(store)
  return remember(reads, position, () => {
    // A reader that wakes any later may have heard of a commit that this query does not see.
    queueMicrotask(() => reads.delete(position))
    return store.reader.eventsAfter(position, BATCH)
  })
}

/**
 * Sends events to one reader until its connection closes. Each reader has its own position in the store, so a slow one
 * holds nothing in memory and delays no other.
 */
function follow(service: Service, authentication: StreamAuthentication, start: number, response: ServerResponse): void {
  const { engine, ceilings, log, streams } = service
  const { store, clock, contract } = engine
  if (response.socket?.destroyed !== false) return
  let position = start
  let lastWrite = 0

  const write = async (text: string): Promise<void> => {
    if (response.writableEnded) return
    lastWrite = Date.now()
    if (!response.write(text)) await drained(response, ceilings.slowClient)
  }
  // The client then connects again, and resumes once it has a good credential.
  const endIfLapsed = async (): Promise<void> => {
    if (!(await authentication.renew())) response.end()
  }
  const sendNew = async (): Promise<number | undefined> => {
    const events = await eventsAfter(store, position)
    const oldest = clock.now() - (contract.limits.eventsKept?.value ?? Number.POSITIVE_INFINITY)
    const dataOf = (event: CommittedEvent): Awaitable<string | undefined> =>
      event.time >= oldest
        ? bodyFor(contextFor(engine, store.reader, {}), event, [authentication.caller], 'stream')
        : undefined
    // A caller that is a record may have lost its rights in an earlier commit. One look settles that for all of these
    // events, and is spared where none of them is for this caller.
    let isInDoubt = authentication.caller?.row !== undefined
    for (const event of events) {
      if (clock.now() >= authentication.goodUntil) await endIfLapsed()
      if (response.destroyed || response.writableEnded) return undefined
      let data = await dataOf(event)
      if (data !== undefined && isInDoubt) {
        isInDoubt = false
        await endIfLapsed()
        data = await dataOf(event)
      }
      if (data !== undefined) await write(writeEvent({ id: event.id, event: event.type, data }))
      position = event.position
    }
    if (clock.now() >= authentication.goodUntil) await endIfLapsed()
    if (response.writableEnded) return undefined
    // The first one also lets clients and proxies that wait for a byte go on.
    if (Date.now() - lastWrite >= HEARTBEAT) await write(':\n\n')
    return events.length === BATCH ? 0 : authentication.goodUntil
  }

  const scheduled = new ScheduledTask(
    clock,
    sendNew,
    (error) => tell(log, 'error', `Cannot read events for the stream, and will try again: ${messageOf(error)}`),
    HEARTBEAT,
  )
  const unwatch = store.watch((topic) => topic === 'events' && scheduled.wake())
  streams.add(response)
  response.on('close', () => {
    streams.delete(response)
    unwatch()
    scheduled.stop()
  })
  scheduled.wake()
}

function drained(response: ServerResponse, patience: number): Promise<void> {
  return new Promise((resolve) => {
    const done = (): void => {
      clearTimeout(timer)
      response.off('drain', done).off('close', done)
      resolve()
    }
    const timer = setTimeout(() => response.destroy(), patience)
    response.on('drain', done).on('close', done)
    if (response.destroyed) done()
  })
}
