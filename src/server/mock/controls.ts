import { isObject, type Json, type JsonObject, stringifyJson } from '../../base/json.js'
import { parseDuration } from '../../base/quantity.js'
import { invalid, Refusal } from '../../engine/refusal.js'
import { CONDITIONS } from '../../model/errors.js'
import { decodeBody, Malformed } from '../../wire/body.js'
import { Router } from '../../wire/router.js'
import { type Exchange, jsonReply, type Reply } from '../exchange.js'
import { OWN_PREFIX } from '../operations/own-paths.js'
import { receiveOwn } from '../stages/receive.js'
import { problem } from '../stages/refuse.js'
import { guardControls } from './guard.js'
import type { Mock } from './mock.js'

/** A data file may be much larger than any request to the service. */
const LARGEST_BODY = 256 * 1024 * 1024

/** Times are written with four digits for the year. */
const END_OF_TIME = Date.UTC(9000, 0)

type Control = (mock: Mock, body: Json, exchange: Exchange) => Json | Promise<Json>

const clockOf = ({ runtime }: Mock): JsonObject => ({ now: new Date(runtime.service.engine.clock.now()).toISOString() })

const faultsOf = ({ faults }: Mock): Json => faults.waiting.map((fault) => ({ ...fault }))

const CONTROLS: Record<string, Control> = {
  'POST /reset': (mock) => mock.reset().then(() => clockOf(mock)),
  'GET /data': (mock) => mock.data(),
  'PUT /data': (mock, body) => mock.setData(body).then(() => mock.data()),
  'GET /clock': clockOf,
  'POST /clock': (mock, body) =>
    mock.advance(advanceIn(mock, isObject(body) ? body.advance : undefined)).then(() => clockOf(mock)),
  'GET /faults': faultsOf,
  'POST /faults'(mock, body) {
    mock.faults.add(mock.runtime.service.engine.contract, body)
    return faultsOf(mock)
  },
  'DELETE /faults'(mock) {
    mock.faults.clear()
    return faultsOf(mock)
  },
  'GET /requests': ({ journal }, _, { query }) => journal.since(Number(query.get('after')?.[0]) || 0),
  'GET /deliveries': (mock) => mock.deliveries(),
}

export function advanceIn({ runtime }: Mock, written: Json | undefined): number {
  const duration = typeof written === 'string' ? parseDuration(written) : undefined
  if (duration !== undefined && runtime.service.engine.clock.now() + duration < END_OF_TIME) return duration
  throw invalid([{ path: '/advance', message: 'must be a duration, such as "31 minutes"' }])
}

const router = new Router<Control>()
for (const [name, control] of Object.entries(CONTROLS)) {
  const [method = '', path = ''] = name.split(' ')
  router.add(method, OWN_PREFIX + path, control)
}

/** Answers a request to the test controls. Their errors are Ninefold's own, whatever the contract says of errors. */
export async function answerControl(mock: Mock, exchange: Exchange, token: string | undefined): Promise<Reply> {
  try {
    guardControls(exchange, token)
    const match = router.match(exchange.method, exchange.path)
    if (match.kind === 'not found')
      throw new Refusal('not found', `There is no such control. They are: ${Object.keys(CONTROLS).join(', ')}.`)
    if (match.kind === 'wrong method') {
      throw new Refusal('wrong method', `This control takes ${match.allowed.join(', ')}.`, {
        headers: { Allow: match.allowed.join(', ') },
      })
    }
    await receiveOwn(exchange, undefined, { ...mock.runtime.service.ceilings, bodySize: LARGEST_BODY })
    const body = exchange.body ? await decodeBody(exchange.body, 'application/json', {}) : null
    return jsonReply(200, stringifyJson(await match.value(mock, body, exchange)), { 'Cache-Control': 'no-store' })
  } catch (error) {
    const refusal = error instanceof Malformed ? new Refusal('malformed', error.message) : error
    if (!(refusal instanceof Refusal)) throw error
    exchange.refusal = refusal
    const fields = refusal.details.fields?.map(({ path, message }) => ({ path, message }))
    return problem(CONDITIONS[refusal.condition].status, refusal.message, { fields }, refusal.details.headers)
  }
}
