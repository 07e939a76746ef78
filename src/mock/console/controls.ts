import { messageOf } from '../../base/failure.js'
import { isObject, type Json, type JsonObject } from '../../base/json.js'
import { contextFor, type Engine } from '../../engine/context.js'
import { invalid, Refusal } from '../../engine/refusal.js'
import type { Caller } from '../../model/authentication.js'
import { resourcesOf } from '../../model/contract.js'
import { ifStated } from '../../model/open.js'
import type { Resource } from '../../model/resources.js'
import type { Schema } from '../../model/schema.js'
import { validate } from '../../schema/validate.js'
import type { Exchange } from '../../server/exchange.js'
import { CONSOLE_PREFIX, type ControlRequest, Controls, RECEIVER_PATH } from '../control-table.js'
import { browse } from './browse.js'
import { countsOf } from './counts.js'
import { credentialsFor } from './credentials.js'
import { endpointNamed, onTheWire, openedEndpoint } from './endpoints.js'
import { latestEvents, resend } from './events.js'
import { Examples } from './examples.js'
import { excerptAt } from './excerpt.js'
import { overviewOf } from './overview.js'
import type { OpenedRequest, Pulse, Request, ShownCaller } from './protocol.js'
import { createRecord, editRecord, fileOf, moveRecord, openRecord, removeRecord } from './records.js'
import { ownAddress, send } from './send.js'
import { openedStream, streamExample, streamNamed, waysIntoStream } from './stream.js'
import { personasOf } from './users.js'

const LINES_AROUND = 10

/** How many records the page's button gives each empty list. */
const FILLED = 10

/** The controls that only the page uses. They are no part of the interface, and may change in any release. */
export const consoleControls: Controls = new Controls(CONSOLE_PREFIX, {
  'GET /pulse': pulse,
  'GET /overview': ({ mock }) => overviewOf(mock),
  'GET /excerpt'({ mock, exchange }) {
    const at = { file: text(exchange, 'file'), line: whole(exchange, 'line'), column: 1 }
    return excerptAt(mock.definition.stated.sources, at, LINES_AROUND)
  },

  'GET /callers': async ({ mock }): Promise<ShownCaller[]> =>
    (await personasOf(mock)).map(({ name, caller: { roles, tenant } }) => ({ id: name, roles, tenant })),
  'GET /counts': (asked) => countsOf(engineOf(asked), asked.mock.definition.callers),
  'GET /records': (asked) =>
    browse(engineOf(asked), resourceIn(asked), {
      filter: text(asked.exchange, 'filter'),
      sort: text(asked.exchange, 'sort'),
      offset: whole(asked.exchange, 'offset'),
    }),
  'POST /fill': ({ mock }) => mock.fill(FILLED).then(() => null),
  'GET /blank': async (asked) => (await examplesFor(asked)).record(resourceIn(asked)),
  'GET /record': async (asked) => openRecord(engineOf(asked), whole(asked.exchange, 'seq'), await examplesFor(asked)),
  'GET /file': (asked) => fileOf(engineOf(asked), whole(asked.exchange, 'seq'), text(asked.exchange, 'field')),
  'POST /records': (asked) =>
    writing(asked, (engine, caller) => createRecord(engine, caller, resourceIn(asked), objectIn(asked))),
  'PATCH /record': (asked) => writing(asked, (engine, caller, seq) => editRecord(engine, caller, seq, objectIn(asked))),
  'DELETE /record': (asked) => writing(asked, removeRecord),
  'POST /move': (asked) =>
    writing(asked, (engine, caller, seq) => moveRecord(engine, caller, seq, text(asked.exchange, 'move'), asked.body)),

  'GET /endpoint'({ mock: { definition }, exchange }) {
    const name = text(exchange, 'endpoint')
    const stream = streamNamed(definition.contract, name)
    return stream
      ? openedStream(definition.contract, stream)
      : openedEndpoint(definition, endpointNamed(definition, name))
  },
  async 'GET /example'(asked) {
    const [{ definition }, name] = [asked.mock, text(asked.exchange, 'endpoint')]
    const stream = streamNamed(definition.contract, name)
    if (stream) return streamExample(engineOf(asked), stream)
    const endpoint = endpointNamed(definition, name)
    return (await examplesFor(asked)).request(endpoint, onTheWire(definition, endpoint))
  },
  async 'POST /credentials'(asked) {
    const [{ definition }, name] = [asked.mock, text(asked.exchange, 'endpoint')]
    const ways = streamNamed(definition.contract, name)
      ? waysIntoStream(definition.contract)
      : (ifStated(endpointNamed(definition, name).access)?.requirements ?? [])
    const caller = await callerIn(asked)
    return caller ? credentialsFor(asked.mock, ways, caller) : { headers: [], query: [] }
  },
  'POST /send': (asked) => send(asked.mock, asked.exchange, requestIn(asked)),

  'GET /requests': ({ mock }) => mock.journal.since(0).map(({ listed }) => listed),
  'GET /request': openRequest,
  'GET /events': (asked) => latestEvents(engineOf(asked), asked.mock.announcer),
  async 'POST /resend'(asked) {
    const stored = whole(asked.exchange, 'delivery')
    if (stored || !asked.mock.announcer) await resend(engineOf(asked), stored)
    else await asked.mock.announcer.resend(text(asked.exchange, 'delivery'))
    return null
  },
})

const engineOf = ({ mock }: ControlRequest): Engine => mock.runtime.service.engine

const text = ({ query }: Exchange, name: string): string => query.get(name)?.[0] ?? ''

const whole = (exchange: Exchange, name: string): number => Number(/^\d{1,15}$/.exec(text(exchange, name))?.[0] ?? 0)

const callerIn = async ({ mock, exchange }: ControlRequest): Promise<Caller | undefined> =>
  (await personasOf(mock)).find(({ name }) => name === text(exchange, 'caller'))?.caller

function resourceIn({ mock, exchange }: ControlRequest): Resource {
  const name = text(exchange, 'resource')
  const resource = resourcesOf(mock.definition.contract).find((each) => each.name === name)
  if (!resource) throw new Refusal('not found', `The contract has no resource ${name}.`)
  return resource
}

function objectIn({ body }: ControlRequest): JsonObject {
  if (!isObject(body)) throw invalid([{ path: '', message: 'must be an object' }])
  return body
}

const CHOSEN_FILE: Schema = {
  type: 'object',
  required: ['name', 'type', 'base64'],
  properties: new Map<string, Schema>([
    ['name', { type: 'string' }],
    ['type', { type: 'string', pattern: '^[!-~]+$' }],
    ['base64', { type: 'string' }],
  ]),
}

const REQUEST: Schema = {
  type: 'object',
  required: ['method', 'target', 'headers'],
  properties: new Map<string, Schema>([
    ['method', { type: 'string', pattern: '^(?!CONNECT$)[A-Z-]+$' }],
    ['target', { type: 'string' }],
    ['headers', { type: 'array', items: { type: 'array', items: { type: 'string' }, minItems: 2, maxItems: 2 } }],
    ['body', { type: 'string' }],
    ['files', { type: 'object', additionalProperties: CHOSEN_FILE }],
  ]),
}

function requestIn({ body }: ControlRequest): Request {
  const violations = validate(REQUEST, body)
  if (violations.length > 0) throw invalid(violations)
  return body as Request
}

async function examplesFor(asked: ControlRequest): Promise<Examples> {
  const engine = engineOf(asked)
  const context = contextFor(engine, engine.store.reader, { caller: await callerIn(asked) })
  return new Examples(context, ownAddress(asked.exchange) + RECEIVER_PATH)
}

async function writing(
  asked: ControlRequest,
  work: (engine: Engine, caller: Caller | undefined, seq: number) => Promise<number> | Promise<void>,
): Promise<Json> {
  const made = await work(engineOf(asked), await callerIn(asked), whole(asked.exchange, 'seq'))
  asked.mock.writes++
  return made ?? null
}

async function pulse({ mock }: ControlRequest): Promise<Pulse> {
  const { store, clock } = mock.runtime.service.engine
  const { move, delivery } = await store.reader.nextDue()
  const dues = [move, delivery].filter((due) => due !== undefined)
  return {
    contract: mock.revision,
    // A timed move is the one write that no request makes, and it changes when the next is due.
    records: `${mock.revision} ${mock.writes} ${move}`,
    requests: mock.journal.count,
    ahead: Math.round((clock.now() - Date.now()) / 100) * 100,
    due: dues.length > 0 ? Math.min(...dues) : undefined,
    faults: mock.faults.waiting,
  }
}

function openRequest({ mock, exchange }: ControlRequest): OpenedRequest {
  const number = whole(exchange, 'number')
  const entry = mock.journal.since(number - 1)[0]
  if (entry?.listed.number !== number) throw new Refusal('not found', 'This request is no longer in the log.')
  const { at, cause, sources } = entry
  return {
    ...entry.logged(),
    excerpt: at && excerptAt(sources, at, 0),
    cause: cause === undefined ? undefined : messageOf(cause),
  }
}
