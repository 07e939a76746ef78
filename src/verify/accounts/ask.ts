import { entriesOf, isObject, type JsonObject, own } from '../../base/json.js'
import { actsOn } from '../../model/accounts.js'
import type { Contract } from '../../model/contract.js'
import type { Does, Endpoint } from '../../model/endpoints.js'
import { isStatedEndpoint, type StatedEndpoint } from '../../model/openness.js'
import type { Shape } from '../../model/resources.js'
import { ErrorReply, showError } from '../exchange/judge-error.js'
import { judgeReply } from '../exchange/judge-reply.js'
import { shownIn } from '../exchange/judge-success.js'
import { isSuccess, jsonOf } from '../exchange/message.js'
import { payloadShape } from '../exchange/schemas.js'
import { type Claim, showReply, verdictIf } from '../exchange/verdict.js'
import type { Actor } from '../oracle/actor.js'
import { objectOf } from '../oracle/values.js'
import { withInput } from '../run/call.js'
import type { ProbeContext } from '../run/probe-context.js'
import { read } from '../run/setup-context.js'
import type { Sent } from '../run/transport.js'
import { Inputs } from '../setup/inputs.js'
import { Skip } from '../skip.js'

/** A request about accounts, with what came back. */
export interface Answer extends Sent {
  readonly endpoint: Endpoint
  readonly isSuccess: boolean
  /** The body that was sent, without its wrapper. */
  readonly input: JsonObject
  /** The records that the reply shows. */
  readonly shown: readonly JsonObject[]
}

export interface Asking {
  readonly as?: Actor
  /** Values for the members of the body that have these names. */
  readonly sending?: JsonObject
  /** Whether the body is to have no other members, as for a change of one field. */
  readonly isBare?: boolean
  /** The record whose fields fill the path. */
  readonly about?: JsonObject
  /** Whether a refusal for the rate is an answer, and no reason to wait. */
  readonly isUnpaced?: boolean
}

/** The stated endpoints with one of `actions` on a resource, whether or not the oracle can predict them. */
export const endpointsOn = (
  contract: Contract,
  resource: Shape | undefined,
  ...actions: Does['kind'][]
): StatedEndpoint[] =>
  contract.endpoints
    .filter((endpoint) => isStatedEndpoint(contract, endpoint))
    .filter((endpoint) => actsOn(endpoint, resource) && actions.includes(endpoint.does.kind))

export const takes = (contract: Contract, endpoint: Endpoint, name: string): boolean =>
  payloadShape(contract, endpoint, 'request')?.fields.has(name) === true

/** Sends a request that the ledger does not follow. The form of a success is judged here, and the rest by the probe. */
export async function ask(context: ProbeContext, endpoint: Endpoint, asking: Asking = {}): Promise<Answer> {
  const { contract, run } = context
  const { as: caller, sending = {}, about = {}, isBare, isUnpaced } = asking
  const { closedBecause } = run.transport.gate
  if (closedBecause !== undefined) throw new Skip(closedBecause)
  const plain = new Inputs(context, new Map(), false).call(endpoint, caller, undefined)
  const inPath = [...endpoint.pathFields].map(([name, field]) => [name, own(about, field)] as const)
  const members = objectOf(entriesOf(sending).filter(([name]) => takes(contract, endpoint, name)))
  const placed = { ...plain, path: { ...plain.path, ...objectOf(inPath) } }
  const call = plain.input === undefined ? placed : withInput(isBare ? { ...placed, input: {} } : placed, members)
  // The gate knows only the ledger's records. These requests name none but the accounts that this run has made.
  const sent = await run.transport.send({ ...(await context.outgoing(call)), isHarmless: true, isUnpaced })
  const { reply } = sent
  context.steps.push({ ...sent, needed: 'all' })
  // These probes end tokens on purpose, which must not look as if the run had lost its credentials.
  run.coverage.note(reply.status === 401 ? { ...call, forged: [] } : call, reply)
  if (isSuccess(reply))
    for (const verdict of (await judgeReply(contract, await read(context, call), reply)).verdicts)
      context.note(verdict, endpoint)
  const shown = isSuccess(reply) ? (shownIn(contract, endpoint, jsonOf(reply)) ?? []).filter(isObject) : []
  if (shown.length > 0 && 'resource' in endpoint.does) run.coverage.noteShown(endpoint.does.resource)
  return { ...sent, endpoint, isSuccess: isSuccess(reply), input: isObject(call.input) ? call.input : {}, shown }
}

/** The record that an answer shows. Throws `Skip` if the request was refused. */
export function recordIn({ isSuccess, endpoint, reply, shown }: Answer): JsonObject {
  if (!isSuccess) throw new Skip(`${endpoint.method} ${endpoint.path} answered ${showReply(reply)}`)
  return shown[0] ?? {}
}

export function expectSuccess(context: ProbeContext, claim: Claim, answer: Answer, why: string): void {
  context.note(verdictIf(claim, answer.isSuccess, `acceptance, as ${why}`, showReply(answer.reply)), answer.endpoint)
}

export function expectRefusal(context: ProbeContext, claim: Claim, answer: Answer, error: string, why: string): void {
  const { endpoint, reply } = answer
  const holds = new ErrorReply(context.contract, endpoint.errors, reply).is(error)
  context.note(verdictIf(claim, holds, `${showError(endpoint.errors, error)}, as ${why}`, showReply(reply)), endpoint)
}

/** A refusal, with the value in its request that is the secret to be kept. It may repeat that value. */
type Refused = readonly [answer: Answer, value: string]

/** Checks that two refusals cannot be told apart. `again` repeats the first, and so shows what differs anyway. */
export function expectAlike(
  context: ProbeContext,
  claim: Claim,
  [first, again, other]: readonly [Refused, Refused, Refused],
): void {
  const whole = ([{ reply }, value]: Refused): string => `${reply.status} ${String(reply.body).replaceAll(value, '')}`
  const stated = ([{ reply, endpoint }, value]: Refused): string => {
    const error = new ErrorReply(context.contract, endpoint.errors, reply)
    return JSON.stringify([reply.status, error.member('code'), error.member('message')]).replaceAll(value, '')
  }
  const textOf = whole(first) === whole(again) ? whole : stated
  const expected = `the same answer as ${showReply(first[0].reply)}`
  context.note(
    verdictIf(claim, textOf(first) === textOf(other), expected, showReply(other[0].reply)),
    other[0].endpoint,
  )
}
