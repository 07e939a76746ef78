import { ifStated } from '../../model/open.js'
import { CONSOLE_PREFIX, type ControlRequest, Controls, RECEIVER_PATH } from '../control-table.js'
import type { Mock } from '../mock.js'
import { browse } from './browse.js'
import { countsOf } from './counts.js'
import { credentialsFor } from './credentials.js'
import { effectsOfDelete } from './delete-effects.js'
import { endpointNamed, onTheWire, openedEndpoint } from './endpoints.js'
import { latestEvents, resend } from './events.js'
import { Examples } from './examples.js'
import { excerptAt, LINES_AROUND } from './excerpt.js'
import {
  actingCallerIn,
  addressIn,
  contextIn,
  editIn,
  engineOf,
  objectIn,
  requestIn,
  resourceIn,
  text,
  whole,
  writerIn,
} from './inputs.js'
import { suggestionsFor } from './links.js'
import { overviewOf } from './overview.js'
import type { Pulse, ShownCaller } from './protocol.js'
import {
  createRecord,
  editRecord,
  fileOf,
  moveRecord,
  openRecord,
  removeRecord,
  type Writer,
  withinHolder,
} from './records.js'
import { listedRequests, openRequest } from './requests.js'
import { ownAddress, send } from './send.js'
import { openedStream, streamExample, streamNamed, waysIntoStream } from './stream.js'
import { personasOf } from './users.js'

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
    browse(engineOf(asked), asked.mock.definition, resourceIn(asked), {
      filter: text(asked.exchange, 'filter'),
      sort: text(asked.exchange, 'sort'),
      offset: whole(asked.exchange, 'offset'),
    }),
  async 'POST /fill'(asked) {
    const total = async (): Promise<number> =>
      (await countsOf(engineOf(asked), [])).reduce((sum, each) => sum + each.total, 0)
    const before = await total()
    await asked.mock.fill(FILLED)
    return (await total()) - before
  },
  'GET /blank': async (asked) => (await examplesFor(asked)).record(resourceIn(asked)),
  async 'GET /suggestions'(asked) {
    const [context, address] = [await contextIn(asked), addressIn(asked)]
    const within = address.id || address.tenant ? withinHolder(context, address) : context
    return suggestionsFor(within, address.resource, text(asked.exchange, 'field'))
  },
  'GET /record': async (asked) => openRecord(engineOf(asked), addressIn(asked), await examplesFor(asked)),
  'GET /file': (asked) => fileOf(engineOf(asked), addressIn(asked), text(asked.exchange, 'field')),
  'POST /records': (asked) => writing(asked, (writer) => createRecord(writer, resourceIn(asked), objectIn(asked.body))),
  'PATCH /record': (asked) =>
    writing(asked, (writer) => editRecord(writer, addressIn(asked), editIn(asked), dataStamp(asked.mock))),
  'GET /delete-effects': async (asked) => effectsOfDelete(await writerIn(asked), addressIn(asked)),
  'DELETE /record': (asked) => writing(asked, (writer) => removeRecord(writer, addressIn(asked))),
  'POST /move': (asked) =>
    writing(asked, (writer) => moveRecord(writer, addressIn(asked), text(asked.exchange, 'move'), asked.body)),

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
    const caller = await actingCallerIn(asked)
    return caller ? credentialsFor(asked.mock, ways, caller) : { headers: [], query: [] }
  },
  'POST /send': (asked) => send(asked.mock, asked.exchange, requestIn(asked)),

  'GET /requests': ({ mock }) => listedRequests(mock),
  'GET /request': ({ mock, exchange }) => openRequest(mock, text(exchange, 'key')),
  'GET /events': ({ mock }) => latestEvents(mock),
  'POST /resend': ({ mock, exchange }) =>
    resend(mock, text(exchange, 'event'), text(exchange, 'delivery')).then(() => null),
  'DELETE /fault'({ mock, exchange }) {
    mock.faults.remove(text(exchange, 'id'))
    return null
  },
})

async function examplesFor(asked: ControlRequest): Promise<Examples> {
  return new Examples(await contextIn(asked), ownAddress(asked.exchange) + RECEIVER_PATH)
}

async function writing(asked: ControlRequest, work: (writer: Writer) => Promise<void>): Promise<null> {
  await work(await writerIn(asked))
  asked.mock.writes++
  return null
}

const dataStamp = ({ revision, replacements }: Mock): string => `${revision} ${replacements}`

async function pulse({ mock }: ControlRequest): Promise<Pulse> {
  const { store, clock } = mock.runtime.service.engine
  const { move, delivery } = await store.reader.nextDue()
  const dues = [move, delivery].filter((due) => due !== undefined)
  return {
    contract: mock.revision,
    // A timed move is the one write that no request makes, and it changes when the next is due.
    records: `${mock.revision} ${mock.writes} ${move}`,
    data: dataStamp(mock),
    requests: mock.journal.count,
    ahead: Math.round((clock.now() - Date.now()) / 100) * 100,
    due: dues.length > 0 ? Math.min(...dues) : undefined,
    faults: mock.faults.shown,
  }
}
