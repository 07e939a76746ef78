import { isObject, type Json, type JsonObject, stringifyJson } from '../base/json.js'
import { showPosition } from '../base/position.js'
import { parseDuration } from '../base/quantity.js'
import { exportData } from '../engine/data.js'
import { invalid, Refusal } from '../engine/refusal.js'
import { CONDITIONS } from '../model/errors.js'
import { type Exchange, jsonReply, type Reply } from '../server/exchange.js'
import { OWN_PREFIX } from '../server/operations/own-paths.js'
import { receiveOwn } from '../server/request/receive.js'
import { problem } from '../server/request/refuse.js'
import { decodeBody, Malformed } from '../wire/body.js'
import { CONSOLE_PREFIX, Controls, RECEIVER_PATH } from './control-table.js'
import { requireOwnPage, requireToken } from './guard.js'
import type { Mock } from './mock.js'
import type { WebhookControls } from './webhooks/controls.js'

/** The body limit of the controls. A data file may be much larger than any request to the service. */
const LARGEST_BODY = 256 * 1024 * 1024

/** The time that the clock may not be advanced to, since times are written with four digits for the year. */
const END_OF_TIME = Date.UTC(9000, 0)

const PAGE_FILE = new RegExp(`^${OWN_PREFIX}/(?:console/([\\w-]+\\.\\w+))?$`)

const HEADERS = { 'Cache-Control': 'no-store', 'X-Content-Type-Options': 'nosniff' }

const clockOf = ({ runtime }: Mock): JsonObject => ({ now: new Date(runtime.service.engine.clock.now()).toISOString() })

const faultsOf = ({ faults }: Mock): Json => faults.waiting.map((fault) => ({ ...fault }))

const controls = new Controls(OWN_PREFIX, {
  'POST /reset': ({ mock }) => mock.reset().then(() => clockOf(mock)),
  'GET /data': ({ mock, exchange }) =>
    exchange.query.get('timers')?.[0] === 'true' ? mock.dataWithTimers() : mock.data(),
  'PUT /data': ({ mock, body }) => mock.setData(body).then(() => exportData(mock.runtime.service.engine)),
  'GET /clock': ({ mock }) => clockOf(mock),
  'POST /clock': ({ mock, body }) =>
    mock.advance(advanceIn(mock, isObject(body) ? body.advance : undefined)).then(() => clockOf(mock)),
  'GET /faults': ({ mock }) => faultsOf(mock),
  'POST /faults'({ mock, body }) {
    mock.faults.add(mock.runtime.service.engine.contract, body)
    return faultsOf(mock)
  },
  'DELETE /faults'({ mock }) {
    mock.faults.clear()
    return faultsOf(mock)
  },
  'GET /requests': ({ mock, exchange }) =>
    mock.journal.since(Number(exchange.query.get('after')?.[0]) || 0).map((entry) => entry.logged()),
  'GET /deliveries': ({ mock }) => mock.deliveries(),
  'GET /webhooks': ({ mock }) => webhookControls(mock).then(({ list }) => list()),
  'PUT /webhooks': ({ mock, body }) => webhookControls(mock).then(({ setUrls }) => setUrls(body)),
  'POST /webhooks/send': ({ mock, body }) => webhookControls(mock).then(({ send }) => send(body)),
})

export const webhookControls = async (mock: Mock): Promise<WebhookControls> =>
  (await import('./webhooks/controls.js')).controlsOf(mock.definition.contract, await mock.loadAnnouncer())

export function advanceIn({ runtime }: Mock, written: Json | undefined): number {
  const duration = typeof written === 'string' ? parseDuration(written) : undefined
  if (duration !== undefined && runtime.service.engine.clock.now() + duration < END_OF_TIME) return duration
  throw invalid([{ path: '/advance', message: 'must be a duration, such as "31 minutes"' }])
}

/** Answers a request to the test controls. Their errors are Ninefold's own, whatever the contract says of errors. */
export async function answerControl(mock: Mock, exchange: Exchange, token: string | undefined): Promise<Reply> {
  try {
    requireOwnPage(exchange, token)
    const open = await answerWithoutToken(exchange)
    if (open) return open
    requireToken(exchange, token)
    const isPrivate = exchange.path.startsWith(`${CONSOLE_PREFIX}/`)
    const control = (isPrivate ? (await import('./console/controls.js')).consoleControls : controls).find(exchange)
    await receiveOwn(exchange, undefined, { ...mock.runtime.service.ceilings, bodySize: LARGEST_BODY })
    const body = exchange.body ? await decodeBody(exchange.body, 'application/json', {}) : null
    return jsonReply(200, stringifyJson(await control({ mock, exchange, body })), HEADERS)
  } catch (error) {
    const refusal = error instanceof Malformed ? new Refusal('malformed', error.message) : error
    if (!(refusal instanceof Refusal)) throw error
    exchange.refusal = refusal
    const { fields, at, headers } = refusal.details
    const more = { fields: fields?.map(({ path, message }) => ({ path, message })), rule: at && showPosition(at) }
    return problem(CONDITIONS[refusal.condition].status, refusal.message, more, { ...HEADERS, ...headers })
  }
}

/**
 * Answers the requests that need no token, since they reveal nothing of the service and change nothing. The page is
 * among them because it must load before it can ask for the token.
 */
async function answerWithoutToken({ method, path }: Exchange): Promise<Reply | undefined> {
  if (method === 'POST' && path === RECEIVER_PATH) return { status: 204, headers: {} }
  if (method !== 'GET' && method !== 'HEAD') return undefined
  if (path === OWN_PREFIX) return { status: 308, headers: { Location: `${OWN_PREFIX}/` } }
  const file = PAGE_FILE.exec(path)
  return file ? (await import('./console/page.js')).pageFile(file[1] ?? 'index.html') : undefined
}
