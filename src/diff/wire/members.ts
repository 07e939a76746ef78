import { isFieldSchema } from '../../emit/describe/views.js'
import { constraintsIn } from '../../emit/plain-schema.js'
import type { Schema } from '../../model/schema.js'
import { flatten } from '../../schema/flatten.js'
import { ANYTHING, bothOf, schemasForMember } from '../../schema/members.js'
import { type Pairing, pairUp } from '../pairing.js'
import type { Trail } from './trail.js'
import { type Nodes, nodesOfMember } from './xml.js'

export interface Member {
  readonly name: string
  readonly schema: Schema
  readonly required: boolean
  /** In XML, the nodes that hold it. */
  readonly nodes?: Nodes
}

export const isStandIn = (schema: Schema): boolean => isFieldSchema(schema) && schema.standIn === true

export const travels = (schema: Schema, { direction }: Trail): boolean =>
  !flatten(schema)[direction === 'request' ? 'readOnly' : 'writeOnly']

/** What an object asks of a member that it does not name, if it asks anything. */
function unnamedSchema(object: Schema, name: string): Schema | undefined {
  if (object.properties?.has(name)) return undefined
  const found = schemasForMember(object, name) || []
  const schema = found.length > 0 ? found.reduce(bothOf) : object.unevaluatedProperties
  return schema && constraintsIn(schema) > 0 ? schema : undefined
}

/**
 * The members that travel in the trail's direction. A stand-in counts in a request too, where it is accepted and
 * ignored.
 */
function membersOf(object: Schema, trail: Trail): Member[] {
  const { properties, required = [] } = object
  return [...new Set([...(properties?.keys() ?? []), ...required])]
    .filter((name) => !trail.compared?.has(name))
    .map((name) => ({
      name,
      schema: namedSchema(object, name),
      required: required.includes(name),
      nodes: trail.medium === 'xml' ? nodesOfMember(object, name) : undefined,
    }))
    .filter(({ schema }) => travels(schema, trail) || isStandIn(schema))
}

/** All that is asked of a member that is named, which includes the patterns that its name matches. */
function namedSchema(object: Schema, name: string): Schema {
  const own = object.properties?.get(name)
  if (!own) return unnamedSchema(object, name) ?? ANYTHING
  return object.patternProperties ? (schemasForMember(object, name) || [own]).reduce(bothOf) : own
}

/**
 * Pairs the members of two flat objects: in XML by their nodes, and else by name. A member that only one side names is
 * paired with what the other side asks of such a name, as the values of a map.
 */
export function pairMembers(before: Schema, after: Schema, trail: Trail): Pairing<Member> {
  const { pairs, removed, added } = pairUp(
    membersOf(before, trail),
    membersOf(after, trail),
    ({ name, nodes }) => `${name} ${nodes}`,
    ({ nodes }) => nodes?.join('') || undefined,
    ({ name }) => name,
  )
  const inMap = (object: Schema, { name }: Member): Member[] =>
    [unnamedSchema(object, name) ?? []].flat().map((schema) => ({ name, schema, required: false }))
  return {
    pairs: [
      ...pairs,
      ...removed.flatMap((old) => inMap(after, old).map((fresh) => [old, fresh] as const)),
      ...added.flatMap((fresh) => inMap(before, fresh).map((old) => [old, fresh] as const)),
    ],
    removed: removed.filter((old) => inMap(after, old).length === 0),
    added: added.filter((fresh) => inMap(before, fresh).length === 0),
  }
}

/** What an object asks of the members that neither a name nor a pattern covers. `false` refuses them. */
export function othersOf({ additionalProperties, unevaluatedProperties }: Schema): Schema | false | undefined {
  const others = additionalProperties ?? unevaluatedProperties
  const refused = others ? flatten(others).not : undefined
  return refused && constraintsIn(refused) === 0 ? false : others
}

/** An object with only some of its members. */
export const withOnly = ({ properties, required }: Schema, names: ReadonlySet<string>): Schema => ({
  properties: new Map([...(properties ?? [])].filter(([name]) => names.has(name))),
  required: required?.filter((name) => names.has(name)),
})

/**
 * The members that stand beside a choice, and that no alternative says more of. They are compared once, and under the
 * name of the schema that has them.
 */
export function sharedNames(
  sides: readonly (readonly [whole: Schema, alternatives: readonly Schema[]])[],
): Set<string> {
  const isRequired = ({ required }: Schema, name: string): boolean => required?.includes(name) ?? false
  const isShared = (name: string): boolean =>
    sides.every(([whole, alternatives]) =>
      alternatives.every(
        (one) =>
          one.properties?.get(name) === whole.properties?.get(name) &&
          isRequired(one, name) === isRequired(whole, name) &&
          !one.patternProperties &&
          !unnamedSchema(one, name),
      ),
    )
  return new Set(sides.flatMap(([{ properties }]) => [...(properties?.keys() ?? [])]).filter(isShared))
}
