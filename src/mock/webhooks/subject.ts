import { isObject, type JsonObject, own } from '../../base/json.js'
import { nounOf, plainName } from '../../base/words.js'
import type { Context } from '../../engine/context.js'
import { withShownDerived } from '../../engine/evaluate.js'
import { withoutHidden } from '../../engine/members.js'
import type { Endpoint } from '../../model/endpoints.js'
import type { Resource } from '../../model/resources.js'
import { decodePathValue } from '../../server/request/path-values.js'
import { endpointsOf, lastWordOf } from '../resource-names.js'
import type { Subject } from './body.js'
import { type Answered, replyJson } from './runtime-expression.js'

/** A stored record as the subject of a message. */
export async function subjectOfRecord(context: Context, resource: Resource, self: JsonObject): Promise<Subject> {
  const { contract } = context
  const inPaths = endpointsOf(contract, resource).flatMap(({ pathFields }) => [...pathFields])
  const params = inPaths.filter(([name]) => plainName(name) !== 'id').map(([name, field]) => [name, own(self, field)])
  return {
    noun: nounOf(resource.name),
    record: withoutHidden(contract, resource, await withShownDerived(context, resource, self)),
    id: own(self, resource.id.name),
    params: Object.fromEntries(params),
  }
}

/** What a request and its reply say of the thing that an operation was about, where no record was written. */
export function subjectOfExchange(endpoint: Endpoint, { exchange, params, reply }: Answered): Subject {
  const noun = nounOf(lastWordOf(endpoint))
  const [sent, answered] = [exchange.parsed, replyJson(reply)].map((body) => {
    const inner = isObject(body) ? (own(body, 'data') ?? own(body, noun)) : undefined
    return isObject(inner) ? inner : isObject(body) ? body : {}
  })
  // The reply is a sample, so of its members only the ids are worth more than what the client sent.
  const ids = Object.entries(answered ?? {}).filter(
    ([name]) => /(?:^id|_id|[a-z]Id)$/.test(name) && own(sent ?? {}, name) === undefined,
  )
  const record: JsonObject = { ...sent, ...Object.fromEntries(ids) }
  const path = Object.fromEntries([...params].map(([name, value]) => [name, decodePathValue(value)]))
  return { noun, record, id: own(record, 'id') ?? own(path, 'id'), params: path }
}
