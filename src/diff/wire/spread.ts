import { keyOf, type WireParameter } from '../../emit/describe/described.js'
import { plainOf } from '../../emit/plain-schema.js'
import type { Schema } from '../../model/schema.js'
import { branchesOf, flatten } from '../../schema/flatten.js'
import { holdsObjects } from './styles.js'
import { impliedType } from './values.js'

/** A parameter under the name that it has on the wire. */
export interface Sent extends WireParameter {
  /** It is a required member of an optional object, so it is needed once another member is sent. */
  readonly neededWithOthers?: boolean
  /** For an exploded object, whose own name is not on the wire: its place. */
  readonly unnamed?: string
}

/** Whether each member of a parameter is sent under a name of its own: `page=1`, or `filter[page]=1`. */
const isSpread = ({ in: place, style, explode, mediaType, schema }: WireParameter): boolean =>
  (place === 'query' || place === 'cookie') &&
  mediaType === undefined &&
  (style === 'deepObject' || explode) &&
  impliedType(plainOf(schema)) === 'object'

/** A parameter as one for each of its members, if that is how it is sent. */
function spread(parameter: Sent): Sent[] {
  const object = plainOf(parameter.schema)
  const { properties = new Map<string, Schema>(), required = [], additionalProperties } = object
  const isPlain = branchesOf(object).length === 0 && !object.minProperties && !object.dependentRequired && !object.not
  if (!isSpread(parameter) || !isPlain || properties.size === 0) return [parameter]
  const isDeep = parameter.style === 'deepObject'
  const members = [...properties].flatMap(([name, schema]) => {
    const { readOnly, deprecated = parameter.deprecated } = flatten(schema)
    if (readOnly) return []
    const member: Sent = {
      ...parameter,
      name: isDeep ? `${parameter.name}[${name}]` : name,
      required: parameter.required && required.includes(name),
      neededWithOthers: required.includes(name) && properties.size > 1,
      style: isDeep && holdsObjects(schema) ? 'deepObject' : 'form',
      explode: true,
      schema,
      deprecated,
      at: schema.at ?? parameter.at,
    }
    return isDeep ? spread(member) : [member]
  })
  const rest = { ...parameter, required: false, schema: { type: 'object', additionalProperties } as const }
  return additionalProperties ? [...members, rest] : members
}

/**
 * The parameters of two sides, with objects taken apart into their members. An object stays whole where the other side has
 * it too and no member has moved in or out, so that a change to its schema is listed as one.
 */
export function spreadAlike(before: readonly WireParameter[], after: readonly WireParameter[]): [Sent[], Sent[]] {
  const owners = (side: readonly WireParameter[]): Map<string, string> =>
    new Map(side.flatMap((owner) => spread(owner).map((one) => [keyOf(one), keyOf(owner)])))
  const [old, fresh] = [owners(before), owners(after)]
  const moved = new Set(
    [...old].flatMap(([key, owner]) => (fresh.has(key) && fresh.get(key) !== owner ? [owner, fresh.get(key)] : [])),
  )
  const taken = (side: readonly WireParameter[]): Sent[] =>
    side
      .flatMap((one) => (moved.has(keyOf(one)) ? spread(one) : [one]))
      .map((one) => (isSpread(one) && one.style !== 'deepObject' ? { ...one, unnamed: one.in } : one))
  return [taken(before), taken(after)]
}
