import { groupBy } from '../../base/group-by.js'
import type { Body } from '../../model/declared.js'
import { parameterNamesOf, takesParametersInBody } from '../../model/endpoint-facts.js'
import type { Endpoint } from '../../model/endpoints.js'
import type { Schema } from '../../model/schema.js'
import { content, type WireParameter } from './described.js'

/** The body in which a list with no `Request` may be sent its parameters: an object for each step of their names. */
export function parameterBody(endpoint: Endpoint, parameters: readonly WireParameter[]): Body | undefined {
  if (!takesParametersInBody(endpoint) || endpoint.request.kind !== 'none') return undefined
  const names = parameterNamesOf(endpoint)
  const members = parameters
    .filter((parameter) => parameter.in === 'query' && names.includes(parameter.name))
    .map(({ name, schema, description }): Member => [name.split('.'), { ...schema, description }])
  const { at } = endpoint
  return { required: false, content: [content('application/json', objectWith(members), at)], at }
}

type Member = readonly [steps: readonly string[], schema: Schema]

function objectWith(members: readonly Member[]): Schema {
  const properties = [...groupBy(members, ([[first = '']]) => first)].map(([name, group]): [string, Schema] => {
    const leaf = group.find(([steps]) => steps.length === 1)
    const inner = group.map(([steps, schema]): Member => [steps.slice(1), schema])
    return [name, { ...(leaf ? leaf[1] : objectWith(inner)), nullable: true }]
  })
  return { type: 'object', properties: new Map(properties) }
}
