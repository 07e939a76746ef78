// Reads what the page sends to a control: the names in its query, and its body.
import { isObject, type Json, type JsonObject } from '../../base/json.js'
import { type Context, contextFor, type Engine } from '../../engine/context.js'
import { invalid, Refusal } from '../../engine/refusal.js'
import type { Caller } from '../../model/authentication.js'
import { resourcesOf } from '../../model/contract.js'
import type { Resource } from '../../model/resources.js'
import type { Schema } from '../../model/schema.js'
import { validate } from '../../schema/validate.js'
import type { Exchange } from '../../server/exchange.js'
import type { ControlRequest } from '../control-table.js'
import type { RecordEdit, Request } from './protocol.js'
import type { Address, Writer } from './records.js'
import { personasOf } from './users.js'

export const engineOf = ({ mock }: ControlRequest): Engine => mock.runtime.service.engine

export const text = ({ query }: Exchange, name: string): string => query.get(name)?.[0] ?? ''

export const whole = (exchange: Exchange, name: string): number =>
  Number(/^\d{1,15}$/.exec(text(exchange, name))?.[0] ?? 0)

const callerIn = async ({ mock, exchange }: ControlRequest): Promise<Caller | undefined> =>
  (await personasOf(mock)).find(({ name }) => name === text(exchange, 'caller'))?.caller

/** As `callerIn`, for a write or a request. A caller that has gone must not turn it into one with no credential. */
export async function actingCallerIn(asked: ControlRequest): Promise<Caller | undefined> {
  const [name, caller] = [text(asked.exchange, 'caller'), await callerIn(asked)]
  if (name !== '' && !caller)
    throw new Refusal('not found', `There is no caller ${name} now. Choose one under “Act as”.`)
  return caller
}

export function resourceIn({ mock, exchange }: ControlRequest): Resource {
  const name = text(exchange, 'resource')
  const resource = resourcesOf(mock.definition.contract).find((each) => each.name === name)
  if (!resource) throw new Refusal('not found', `The contract has no resource ${name}.`)
  return resource
}

export function objectIn(body: Json | undefined): JsonObject {
  if (!isObject(body)) throw invalid([{ path: '', message: 'must be an object' }])
  return body
}

export const addressIn = (asked: ControlRequest): Address => ({
  resource: resourceIn(asked),
  id: text(asked.exchange, 'id'),
  tenant: text(asked.exchange, 'tenant'),
  owner: text(asked.exchange, 'owner'),
})

export const writerIn = async (asked: ControlRequest): Promise<Writer> => ({
  engine: engineOf(asked),
  definition: asked.mock.definition,
  caller: await actingCallerIn(asked),
})

export async function contextIn(asked: ControlRequest): Promise<Context> {
  const engine = engineOf(asked)
  return contextFor(engine, engine.store.reader, { caller: await callerIn(asked) })
}

export function editIn({ body }: ControlRequest): RecordEdit {
  const { changes, seen, seenIn } = objectIn(body)
  return {
    changes: objectIn(changes),
    seen: seen === undefined ? undefined : objectIn(seen),
    seenIn: typeof seenIn === 'string' ? seenIn : undefined,
  }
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

export function requestIn({ body }: ControlRequest): Request {
  const violations = validate(REQUEST, body)
  if (violations.length > 0) throw invalid(violations)
  return body as Request
}
