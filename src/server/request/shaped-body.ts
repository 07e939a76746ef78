import { entriesOf, isList, isObject, type Json, type JsonObject } from '../../base/json.js'
import { memo, remember } from '../../base/memo.js'
import { type Path, valueAt } from '../../base/pointer.js'
import { assemble } from '../../engine/assemble.js'
import { rowsFor } from '../../engine/moves.js'
import { Refusal } from '../../engine/refusal.js'
import { translateForward } from '../../engine/translate.js'
import { inputAt } from '../../expr/declared-bodies.js'
import { type Contract, shapeNamed } from '../../model/contract.js'
import type { Content } from '../../model/declared.js'
import { fieldsGiven } from '../../model/endpoint-facts.js'
import { byEncoding } from '../../model/endpoints.js'
import { describeFile, isFile, MULTIPART, takesFiles } from '../../model/files.js'
import type { StatedEndpoint } from '../../model/openness.js'
import type { Resource, Shape } from '../../model/resources.js'
import type { Schema } from '../../model/schema.js'
import type { Violation } from '../../schema/explain.js'
import { propertiesOf } from '../../schema/flatten.js'
import { shapeSchema } from '../../schema/shape-schema.js'
import { validate } from '../../schema/validate.js'
import { PLAIN_JSON_TYPES } from '../../wire/media-type.js'
import type { Exchange } from '../exchange.js'
import type { Service } from '../service.js'
import { parseBody } from './parse-body.js'

export interface DecodedBody {
  readonly violations: readonly Violation[]
  /** The body without its wrapper. */
  readonly input?: Json
  /** The input as fields of the record. */
  readonly sent?: JsonObject
  /** The same for each record, where a create was sent a list of them. */
  readonly items?: readonly { readonly input: Json; readonly sent: JsonObject }[]
}

/** Decodes a body that a shape describes. */
export async function decodeShapedBody(
  service: Service,
  exchange: Exchange,
  endpoint: StatedEndpoint,
  shape: Shape,
  resource: Resource | undefined,
): Promise<DecodedBody> {
  const { contract } = service.engine
  const { version } = exchange
  const { kind } = endpoint.does
  const contents = remember(knownContents(endpoint), version, () => contentsOf(contract, endpoint, version))
  const { schema } = contents[0] as Content & { schema: Schema }
  // An action whose request has nothing required is often sent with no body at all.
  const isAction =
    ['move', 'custom', 'reply', 'list'].includes(kind) ||
    (kind === 'update' && shape !== resource && ['POST', 'DELETE'].includes(endpoint.method)) ||
    (kind === 'create' && endpoint.path.endsWith('}'))
  const mayBeEmpty = isAction || endpoint.settings.requestBodies !== 'JSON'
  if (!exchange.body && !exchange.files && !mayBeEmpty)
    throw new Refusal('malformed', 'This endpoint needs a body.', { at: endpoint.at })
  const value = exchange.files
    ? inWrapper(exchange.parsed ?? {}, endpoint.templates.request?.json, inputAt(endpoint))
    : exchange.body
      ? (await parseBody(exchange, contents, service.ceilings)).value
      : {}
  const violations = validate(schema, value, 'request')
  const unwrapped = valueAt(value, inputAt(endpoint))
  if (violations.length > 0 || !isObject(unwrapped)) return { violations }
  const whole = takesFiles(endpoint)
    ? withFiles(inputSchemaOf(contract, endpoint, version), unwrapped, exchange)
    : unwrapped
  const sent = translateForward(contract, shape, whole, version)
  if (shape === resource || kind === 'update')
    return { violations, input: withoutIdleState(contract, endpoint, shape, sent), sent }
  const input = assemble({ contract, version, mode: 'whole' }, shape, sent)
  return { violations, input, sent: { ...sent, ...input } }
}

/** Puts the parts of a multipart body, which has no wrapper, where the template has the input. */
function inWrapper(input: Json, template: Json | undefined, [step, ...rest]: Path): Json {
  if (step === undefined) return input
  const inner = inWrapper(input, valueAt(template, [step]), rest)
  return isList(template) ? template.with(Number(step), inner) : { [step]: inner }
}

/**
 * The input with the files that were uploaded. Any other file is only its description, so that a client can never name
 * stored content.
 */
function withFiles(schema: Schema, input: JsonObject, { files }: Exchange): JsonObject {
  const members = entriesOf(input).map(([name, value]) =>
    propertiesOf(schema).get(name)?.file && isFile(value)
      ? [name, files?.get(name) ?? describeFile(value)]
      : [name, value],
  )
  return Object.fromEntries(members)
}

/** Drops the state from the input, since the server owns it, unless an update can ask for a move with it. */
function withoutIdleState(contract: Contract, { does }: StatedEndpoint, shape: Shape, sent: JsonObject): JsonObject {
  const machine = contract.machines.get(shape.name)
  if (
    !machine ||
    !Object.hasOwn(sent, machine.field) ||
    (does.kind !== 'create' && rowsFor(machine, 'update').length > 0)
  )
    return sent
  return { ...sent, [machine.field]: undefined }
}

const knownContents = memo((_: StatedEndpoint) => new Map<string | undefined, readonly Content[]>())

/** The schema of a request that a shape describes, without its wrapper. */
export function inputSchemaOf(contract: Contract, endpoint: StatedEndpoint, version: string | undefined): Schema {
  const { does, settings, request } = endpoint
  if (request.kind !== 'shape') return {}
  const shape = shapeNamed(contract, request.shape)
  const closed = settings.unknownFields === 'refused'
  const isRecord = 'resource' in does && does.resource === shape.name
  const given = new Set(isRecord ? fieldsGiven(contract, endpoint) : [])
  // A move takes only what its request lists, so one that names the resource needs none of its fields.
  const use = does.kind === 'update' || (does.kind === 'move' && isRecord) ? 'patch' : 'whole'
  return shapeSchema(contract, shape, { use, version, closed }, given)
}

function contentsOf(contract: Contract, endpoint: StatedEndpoint, version: string | undefined): Content[] {
  const { does, settings, templates, at } = endpoint
  const closed = settings.unknownFields === 'refused'
  const input = inputSchemaOf(contract, endpoint, version)
  const schema = wrapped(input, templates.request?.json, inputAt(endpoint), closed)
  const json = [...PLAIN_JSON_TYPES, ...(does.kind === 'update' ? ['application/merge-patch+json'] : [])]
  const types = byEncoding(settings, json, ['application/x-www-form-urlencoded'])
  if (takesFiles(endpoint)) types.push(MULTIPART)
  return types.map((mediaType) => ({ mediaType, schema, examples: [], at }))
}

/** The schema of a body that holds the input where `template` does. The template's other members may be left out. */
function wrapped(input: Schema, template: Json | undefined, [step, ...rest]: Path, closed: boolean): Schema {
  if (step === undefined || template === undefined) return input
  const inner = wrapped(input, valueAt(template, [step]), rest, closed)
  if (isList(template)) {
    return {
      type: 'array',
      prefixItems: template.map((_, index) => (index === Number(step) ? inner : {})),
      minItems: Number(step) + 1,
      maxItems: template.length,
    }
  }
  const properties = new Map(Object.keys(template as JsonObject).map((name) => [name, name === step ? inner : {}]))
  return { type: 'object', properties, required: [String(step)], additionalProperties: closed ? false : undefined }
}
