import { Failure, messageOf } from '../../base/failure.js'
import { isObject, parseJson } from '../../base/json.js'
import { type IndexLayout, ResourceIndexes } from '../keys/index-layout.js'
import { escapeText, handleOf } from '../keys/text.js'
import type { Layout } from '../layout.js'
import { showLocation } from '../location.js'
import { rowHandle } from '../query/plan.js'
import { arrange, storedIndexLayout } from '../sql/arrange.js'
import { DELIVERY } from '../sql/deliveries.js'
import { EVENT } from '../sql/events.js'
import { setValue } from '../sql/named.js'
import { type Session, Sql, scalarOf, sessionOn, sql, type Value } from '../sql/statement.js'
import { NOBODY, USER_NOTE } from '../store.js'
import { lastNumberIn } from './dump.js'
import { Insertions } from './insertions.js'
import { emptyTally, LAYOUT_NOTE, type Line, type Lines, type Tally } from './lines.js'
import { openWhole } from './open-whole.js'
import { damaged, readDump } from './read-dump.js'
import { NUMBERED, type Numbered, type WholeStore } from './whole-store.js'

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
  readonly #rows: Insertions
  #isFirst = true

  constructor(readonly store: WholeStore) {
    this.#rows = new Insertions(store.insertMany)
  }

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
    await store.sendAll([sql`DELETE FROM shelves`])
  }

  async add(line: Line): Promise<void> {
    if (line.kind === 'kept' && line.content.shelf === 'notes' && line.content.name === LAYOUT_NOTE) {
      // A store that a service has arranged already stays so.
      if (this.#isFirst && this.#session.indexLayout.revision === 0)
        await this.store.run(arrange(this.#session, layoutIn(line.content.value)))
    } else if (line.kind !== 'end') insert(this.#rows, this.#session.indexLayout, line)
    this.#isFirst = false
    const statements = line.kind === 'end' || line.kind === 'chunk' ? this.#rows.takeAll() : this.#rows.takeFull()
    if (statements.length > 0) await this.store.sendAll(statements)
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

function layoutIn(text: string): Layout {
  try {
    const layout = JSON.parse(text) as Layout
    for (const resource of layout) new ResourceIndexes(resource).keyValuesOf({})
    return layout
  } catch {
    throw new SyntaxError('its layout cannot be read')
  }
}

const escaped = (...values: readonly Value[]): Value[] =>
  values.map((value) => (typeof value === 'string' ? escapeText(value) : value))

function insert(rows: Insertions, indexLayout: IndexLayout, { kind, content }: Exclude<Line, { kind: 'end' }>): void {
  switch (kind) {
    case 'record': {
      const { seq, resource, tenant, owner, id, tag, entered, due, json } = content
      const record = parseJson(json)
      if (!isObject(record)) throw new SyntaxError('its "json" is not that of an object')
      const resourceIndexes = indexLayout.of(resource)
      const facts = resourceIndexes.keyValuesOf(record)
      rows.add(
        'records (handle, facts, json, seq, resource, tenant, owner, id, tag, entered, due)',
        rowHandle(resourceIndexes, id, tenant, owner),
        JSON.stringify(facts),
        json,
        ...escaped(seq, resource, tenant, owner, id, tag, entered, due),
      )
      for (const key of resourceIndexes.postingsOf(content, facts)) rows.add('postings (key, seq)', key, seq)
      break
    }
    case 'counter':
      rows.add('counters (handle, name, value)', handleOf(content.name), ...escaped(content.name, content.value))
      break
    case 'kept': {
      const { shelf, name, expires, value } = content
      rows.add('shelves (handle, shelf, name, expires, value)', handleOf(name), ...escaped(shelf, name, expires, value))
      break
    }
    case 'event': {
      const { position, id, type, time, resource, tenant, owner, record, body } = content
      const heading = escaped(position, id, type, time, resource, tenant, owner)
      rows.add(`events (${EVENT.text})`, ...heading, record, escapeText(body))
      break
    }
    case 'delivery': {
      const { id, eventId, eventType, subscription, state, attempts, due, outcome, body } = content
      const values = escaped(id, eventId, eventType, subscription, state, attempts, due, outcome, body)
      rows.add(`deliveries (${DELIVERY.text})`, ...values)
      break
    }
    case 'holding':
      rows.add('holdings (seq, file)', content.seq, content.file)
      break
    case 'chunk':
      rows.add('chunks (file, start, bytes)', content.file, content.start, Buffer.from(content.bytes, 'base64'))
  }
}
