import { groupBy } from '../../base/group-by.js'
import type { Position } from '../../base/position.js'
import type { Contract } from '../../model/contract.js'
import type { EventRule, Events } from '../../model/events.js'
import { ifStated, isOpen } from '../../model/open.js'
import { refusalsAtStream } from '../../model/refusals.js'
import type { Schema } from '../../model/schema.js'
import { defaultVersionOf } from '../../model/versions.js'
import { pascalCase } from '../names.js'
import { content, type Described, impliedHeader, TEXT, type WireParameter } from './described.js'
import { errorReplies } from './error-replies.js'
import { versionParameters } from './parameters.js'
import { objectOf, templateSchema } from './template-schema.js'
import { viewOf } from './views.js'

/** The rows of part 6, by the type that they share. */
export const eventsByType = ({ events }: Contract): Map<string, [EventRule, ...EventRule[]]> =>
  groupBy(events.rules, ({ type }) => type)

/** Describes the webhook request that a receiver gets for an event. */
export function describeEvent(contract: Contract, rules: readonly [EventRule, ...EventRule[]]): Described {
  const [{ type, declared, at }] = rules
  const schema = bodySchema(contract, rules)
  if (declared && !schema) return declared
  const description = 'Any other reply counts as a failure.'
  return {
    tags: [],
    deprecated: false,
    parameters: signatureHeaders(contract, at),
    body: schema && {
      required: true,
      content: [content('application/json', schema, at, `${pascalCase(type)}Event`)],
      at,
    },
    responses: [{ status: '2XX', description, headers: [], content: [], links: [], at }],
    documentPath: [],
  }
}

function bodySchema(contract: Contract, rules: readonly [EventRule, ...EventRule[]]): Schema | undefined {
  const { body, version = defaultVersionOf(contract) } = contract.events
  if (isOpen(body)) return undefined
  const [{ type }] = rules
  const event = objectOf({ id: TEXT, type: { ...TEXT, enum: [type] }, time: { ...TEXT, format: 'date-time' } })
  const resources = new Set(rules.flatMap(({ when }) => ifStated(when) ?? []).map(({ resource }) => resource))
  const bodies = [...resources].flatMap((name) => {
    const record = contract.shapes.get(name)
    const self: Schema = record ? { ref: viewOf(contract, record, { use: 'event', version }) } : {}
    return templateSchema(contract, body, { names: { event, self, old: { ...self, nullable: true } }, record })
  })
  return bodies.length > 1 ? { anyOf: bodies } : (bodies[0] ?? templateSchema(contract, body, { names: { event } }))
}

function signatureHeaders({ events: { signature } }: Contract, at: Position): WireParameter[] {
  const header = (name: string, about: string): WireParameter => impliedHeader(name, about, at, { required: true })
  if (signature.kind === 'HMAC-SHA256') {
    return [header(signature.header, 'The HMAC-SHA256 of the body in hex, keyed with the text of the secret.')]
  }
  if (signature.kind !== 'Standard Webhooks') return []
  return [
    header('webhook-id', 'The id of the event, the same at each attempt.'),
    header('webhook-timestamp', 'The time of this attempt, in Unix seconds.'),
    header('webhook-signature', 'As in Standard Webhooks: `v1,` and the HMAC-SHA256 of `id.timestamp.body` in base64.'),
  ]
}

/** The stream of server-sent events, which is no endpoint of part 4. */
export function describeStream(
  contract: Contract,
  { path, at }: NonNullable<Events['stream']>,
  version: string | undefined,
): Described {
  const resume = impliedHeader('Last-Event-ID', 'The stream resumes after this event. Without it, it starts now.', at)
  const events = {
    status: '200',
    description: 'The events.',
    headers: [],
    content: [content('text/event-stream', TEXT, at)],
    links: [],
    at,
  }
  const refusals = refusalsAtStream(contract, version)
  return {
    tags: [],
    deprecated: false,
    parameters: [...versionParameters(contract, path, version), resume],
    responses: [events, ...errorReplies(contract, { errors: contract.errors, at }, refusals)],
    documentPath: [],
  }
}
