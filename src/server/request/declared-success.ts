import { entriesOf, isList, isObject, type Json, type JsonObject, own } from '../../base/json.js'
import { remember } from '../../base/memo.js'
import type { Path } from '../../base/pointer.js'
import type { Context } from '../../engine/context.js'
import type { Outcome } from '../../engine/execute.js'
import { declaredInput, declaredRecord, membersOf, recordAt } from '../../expr/declared-bodies.js'
import type { Contract } from '../../model/contract.js'
import { type Content, type Declared, responseFor } from '../../model/declared.js'
import type { StatedEndpoint } from '../../model/openness.js'
import { nested } from '../../model/presentation.js'
import type { Resource } from '../../model/resources.js'
import type { Schema } from '../../model/schema.js'
import { fittingExample } from '../../schema/examples.js'
import { propertiesOf, variantsOf } from '../../schema/flatten.js'
import type { Reply } from '../exchange.js'
import { contentIn, contentsFor, declaredReply } from './declared-reply.js'
import { declaredHeaders } from './made-up-headers.js'

/** The reply for what an action did, as OpenAPI declares it. `value` has its wrapper. */
export function declaredSuccess(
  { engine, contract, now }: Context,
  endpoint: StatedEndpoint,
  mediaType: string | undefined,
  value: Json | undefined,
  outcome: Outcome | undefined,
): Reply {
  const declared = endpoint.declared as Declared
  const isNew = outcome?.kind === 'record' && outcome.created && endpoint.does.kind === 'put'
  const status = isNew && declared.responses.some((response) => response.status === '201') ? 201 : endpoint.status
  const seed = outcome?.kind === 'record' ? outcome.row.id : endpoint.path
  const reply = { declared, status, mediaType, value, isFitted: false, seed }
  if (outcome?.resource.policies.declaredReplies !== 'fitted') return declaredReply(engine, reply)

  const content = mediaType === undefined ? undefined : contentIn(contentsFor(declared, status), mediaType)
  const shown =
    content && value !== undefined
      ? shownOf(value, content, endpoint, outcome.resource, knownNames(contract, outcome.resource))
      : undefined
  const written = declaredReply(engine, { ...reply, value: shown, isFitted: true })
  const response = responseFor(declared, status)
  if (!response?.headers.length) return written
  const { totalHeader = '' } = endpoint.settings
  const isMadeUp = ([name]: [string, string]): boolean =>
    !OF_THE_RECORD.test(name) && name !== totalHeader.toLowerCase()
  const headers = Object.entries(declaredHeaders(response, { random: engine.random, now })).filter(isMadeUp)
  return { ...written, headers: { ...Object.fromEntries(headers), ...written.headers } }
}

// The headers that are never made up. A client follows them, so they must be true or absent.
const OF_THE_RECORD = /^(location|etag|link)$/

/** The reply with only those members of each record that it declares. One that declares none of them is its example. */
function shownOf(
  value: Json,
  content: Content,
  endpoint: StatedEndpoint,
  { presentation: { nesting } }: Resource,
  known: ReadonlySet<string>,
): Json {
  const [path, schema] = [recordAt(endpoint), declaredRecord(endpoint, content)]
  if (!path || !schema) return value
  const members = membersOf(schema)
  const trim = (record: JsonObject, declared: ReadonlyMap<string, Schema> | undefined): JsonObject =>
    declared ? Object.fromEntries(entriesOf(record).filter(([name]) => declared.has(name) || !known.has(name))) : record
  const holder = nesting && members?.get(nesting.holder)
  const shown = mapRecords(value, path, (record) => {
    if (!nesting || !holder) return trim(record, members)
    const whole = nested(nesting, record)
    return trim(
      { ...record, [nesting.holder]: trim(own(whole, nesting.holder) as JsonObject, membersOf(holder)) },
      members,
    )
  })
  const isEmpty = isObject(shown) && Object.keys(shown).length === 0
  const isOther = variantsOf(schema).every(({ type }) => type !== undefined && type !== 'object') && path.length === 0
  return isEmpty || isOther ? (fittingExample(content) ?? (isOther ? null : shown)) : shown
}

/** A body with each record at `path` changed. A list there holds several. */
function mapRecords(value: Json, path: Path, change: (record: JsonObject) => Json): Json {
  const [step, ...rest] = path
  if (isList(value)) return value.map((item) => mapRecords(item, rest, change))
  if (!isObject(value)) return value
  if (step === undefined) return change(value)
  return Object.fromEntries(
    entriesOf(value).map(([name, member]) => [name, name === step ? mapRecords(member, rest, change) : member]),
  )
}

const namesByResource = new WeakMap<Resource, ReadonlySet<string>>()

/** The members that the contract knows of: a reply that leaves one of these out means to, as with a password. */
const knownNames = ({ endpoints }: Contract, resource: Resource): ReadonlySet<string> =>
  remember(namesByResource, resource, () => {
    const own = endpoints.filter(({ does }) => 'resource' in does && does.resource === resource.name)
    const sent = own.flatMap((endpoint) => [...propertiesOf(declaredInput(endpoint) ?? {}).keys()])
    return new Set([...resource.fields.keys(), ...sent])
  })
