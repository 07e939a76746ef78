import { Failure, messageOf } from '../../base/failure.js'
import { isObject, parseJson } from '../../base/json.js'
import { escapeText, handleOf } from '../keys/text.js'
import { showLocation } from '../location.js'
import { rowHandle } from '../query/plan.js'
import { storedIndexLayout } from '../sql/arrange.js'
import { DELIVERY } from '../sql/deliveries.js'
import { EVENT } from '../sql/events.js'
import { chunkInsertion, holdingInsertion } from '../sql/files.js'
import { setValue } from '../sql/named.js'
import { joined, type Session, Sql, scalarOf, sessionOn, sql, type Value } from '../sql/statement.js'
import { NOBODY, USER_NOTE } from '../store.js'
import { lastNumberIn } from './dump.js'
import { emptyTally, type Line, type Lines, type Tally } from './lines.js'
import { openWhole } from './open-whole.js'
import { damaged, readDump } from './read-dump.js'
import { NUMBERED, type Numbered, type WholeStore } from './whole-store.js'

const BATCH = 200

/** Fills an empty store from a dump called `name`: with all of it, or not at all. */
export async function loadStore(location: string, bytes: AsyncIterable<Buffer>, name: string): Promise<Tally> {
  const tally = emptyTally()
  let filling: LoadTarget | undefined
  try {
    for await (const line of readDump(bytes, name)) {
      // The store is opened only once the input is known to be a dump, so that a wrong file creates no store.
      if (filling === undefined) {
        filling = new LoadTarget(await openWhole(location, 'load'))
        await filling.begin(location)
      }
      if (line.kind !== 'end') tally[line.kind]++
      await filling.add(line).catch((error) => {
        throw error instanceof SyntaxError ? damaged(name, line.number, messageOf(error)) : error
      })
    }
    await filling?.store.sendAll([sql`COMMIT`])
    return tally
  } catch (error) {
    if (!filling?.store.isDuplicate(error)) throw filling?.store.explain(error) ?? error
    throw new Failure(`${name} holds something twice.`, 'Make the dump again. Nothing was loaded.', { cause: error })
  } finally {
    await filling?.store.close()
  }
}

class LoadTarget {
  #session!: Session
  #batch: Sql[] = []

  constructor(readonly store: WholeStore) {}

  /**
   * Refuses a store that is not empty. Notes do not count: a service that has started and taken no write leaves some,
   * and the dump's replace them.
   */
  async begin(location: string): Promise<void> {
    const { store } = this
    const anything = sql`SELECT 1 WHERE EXISTS (SELECT 1 FROM records) OR EXISTS (SELECT 1 FROM counters)
      OR EXISTS (SELECT 1 FROM events) OR EXISTS (SELECT 1 FROM deliveries)
      OR EXISTS (SELECT 1 FROM shelves WHERE shelf <> 'notes')`
    if (await store.run(scalarOf(anything))) {
      throw new Failure(
        `${showLocation(location)} is not empty.`,
        'Give --db a new file or database. Nothing was changed.',
      )
    }
    this.#session = sessionOn(store.dialect, await store.run(storedIndexLayout()))
    this.#batch.push(sql`DELETE FROM shelves`)
  }

  async add(line: Line): Promise<void> {
    if (line.kind !== 'end') this.#batch.push(...insertionsOf(this.#session, line))
    if (line.kind === 'end' || line.kind === 'chunk' || this.#batch.length >= BATCH)
      await this.store.sendAll(this.#batch.splice(0))
    if (line.kind !== 'end') return
    await this.store.run(setValue('notes', USER_NOTE, NOBODY, null))
    await this.#goOnNumbering(line.content)
  }

  async #goOnNumbering(end: Lines['end']): Promise<void> {
    const { store } = this
    for (const table of Object.keys(NUMBERED) as Numbered[]) {
      const loaded = await store.run(scalarOf<number>(new Sql(`SELECT max(${NUMBERED[table]}) FROM ${table}`)))
      const last = Math.max(end[table], loaded ?? 0, await lastNumberIn(store, table))
      if (last > 0) await store.sendAll(store.skipTo(table, last))
    }
  }
}

const valuesOf = (...values: readonly Value[]): Sql =>
  joined(
    values.map((value) => sql`${typeof value === 'string' ? escapeText(value) : value}`),
    ', ',
  )

function insertionsOf(session: Session, { kind, content }: Exclude<Line, { kind: 'end' }>): Sql[] {
  switch (kind) {
    case 'record': {
      const { seq, resource, tenant, owner, id, tag, entered, due, json } = content
      const record = parseJson(json)
      if (!isObject(record)) throw new SyntaxError('its "json" is not that of an object')
      const resourceIndexes = session.indexLayout.of(resource)
      const facts = resourceIndexes.keyValuesOf(record)
      const postings = resourceIndexes.postingsOf(content, facts)
      const row = sql`INSERT INTO records (handle, facts, json, seq, resource, tenant, owner, id, tag, entered, due)
        VALUES (${rowHandle(resourceIndexes, id, tenant, owner)}, ${JSON.stringify(facts)}, ${json},
          ${valuesOf(seq, resource, tenant, owner, id, tag, entered, due)})`
      return [row, ...session.dialect.post(seq, postings)]
    }
    case 'counter': {
      const { name, value } = content
      return [sql`INSERT INTO counters (handle, name, value) VALUES (${handleOf(name)}, ${valuesOf(name, value)})`]
    }
    case 'kept': {
      const { shelf, name, expires, value } = content
      const values = valuesOf(shelf, name, expires, value)
      return [sql`INSERT INTO shelves (handle, shelf, name, expires, value) VALUES (${handleOf(name)}, ${values})`]
    }
    case 'event': {
      const { position, id, type, time, resource, tenant, owner, record, body } = content
      const values = valuesOf(position, id, type, time, resource, tenant, owner)
      return [sql`INSERT INTO events (${EVENT}) VALUES (${values}, ${record}, ${valuesOf(body)})`]
    }
    case 'delivery': {
      const { id, eventId, eventType, subscription, state, attempts, due, outcome, body } = content
      const values = valuesOf(id, eventId, eventType, subscription, state, attempts, due, outcome, body)
      return [sql`INSERT INTO deliveries (${DELIVERY}) VALUES (${values})`]
    }
    case 'holding':
      return [holdingInsertion(content.seq, content.file)]
    case 'chunk':
      return [chunkInsertion({ ...content, bytes: Buffer.from(content.bytes, 'base64') })]
  }
}
