import { lazy, memo, remember } from '../base/memo.js'
import { type Contract, shapeOf } from '../model/contract.js'
import { expandedSchema, expansionOf, isExpandedWhole, targetOf } from '../model/expansion.js'
import { type Field, isServerOwned, isShown, type Shape } from '../model/resources.js'
import type { Definition, Schema } from '../model/schema.js'
import { type Member, membersIn } from '../model/versions.js'

/** One way in which a shape appears on the wire. */
export interface View {
  /**
   * `whole` is the body of `create`, `replace`, `put` or a move; `patch` that of `update`. A `part` is a reply that may lack any field,
   * as the expanded records in an `event` may: they can be gone by the time it is sent.
   */
  readonly use: 'whole' | 'patch' | 'reply' | 'first reply' | 'event' | 'part'
  readonly version: string | undefined
  /** Whether unknown members are refused, at any depth. */
  readonly closed: boolean
}

const definitions = memo((_: Shape) => new Map<string, Definition>())

/**
 * The schema of `shape` in a view. In a request, what the server owns is `readOnly`. `given` names fields that the
 * client need not send, because the path or `Sets` gives them.
 */
export function shapeSchema(
  contract: Contract,
  shape: Shape,
  view: View,
  given: ReadonlySet<string> = new Set(),
): Schema {
  if (given.size > 0) return objectSchema(contract, shape, view, given)
  const ref = remember(definitions(shape), `${view.use} ${view.closed} ${view.version}`, () => {
    // Built on demand, since a shape may contain itself.
    const build = lazy(() => objectSchema(contract, shape, view, given))
    return {
      name: shape.name,
      get schema(): Schema {
        return build()
      },
    }
  })
  return { ref }
}

function objectSchema(contract: Contract, shape: Shape, view: View, given: ReadonlySet<string>): Schema {
  const members = [...membersIn(contract, shape, view.version)].filter(([, member]) => isPresent(member, view))
  return {
    type: 'object',
    properties: new Map(members.map(([name, member]) => [name, memberSchema(contract, member, view)])),
    required: members
      .filter(([, member]) => 'field' in member && isRequired(member.field, view) && !given.has(member.field.name))
      .map(([name]) => name),
    additionalProperties: view.closed ? false : undefined,
    description: shape.description,
    at: shape.at,
  }
}

const isReply = ({ use }: View): boolean => use !== 'whole' && use !== 'patch'

function isPresent(member: Member, view: View): boolean {
  if (!isReply(view) || !('field' in member)) return true
  return isShown(member.field, view.use === 'first reply')
}

function isRequired(field: Field, view: View): boolean {
  if (isReply(view)) return field.required && view.use !== 'part'
  return view.use === 'whole' && field.required && field.default === undefined && !isServerOwned(field)
}

function memberSchema(contract: Contract, member: Member, view: View): Schema {
  if (!('field' in member)) return { readOnly: true, at: member.was.at }
  const { field } = member
  const schema = (isReply(view) && asRecords(contract, field, view)) || valueSchema(contract, field.schema, view)
  return {
    ...schema,
    nullable: schema.nullable || (view.use === 'patch' && !field.required),
    readOnly: isServerOwned(field),
    default: view.use === 'whole' ? field.default : undefined,
    examples: field.example === undefined ? schema.examples : [field.example],
    description: field.description ?? schema.description,
    at: field.at,
  }
}

/** The use in which a reply shows the records of an expanded field. */
export const useOfExpanded = (contract: Contract, field: Field, outer: string): 'reply' | 'part' =>
  outer !== 'event' && outer !== 'part' && isExpandedWhole(contract, field) ? 'reply' : 'part'

/** The schema of a reference that a reply may show as records. */
function asRecords(contract: Contract, field: Field, view: View): Schema | undefined {
  const target = expansionOf(contract, field) === 'never' ? undefined : targetOf(contract, field)
  return (
    target &&
    expandedSchema(
      contract,
      field,
      shapeSchema(contract, target, { ...view, use: useOfExpanded(contract, field, view.use) }),
    )
  )
}

/** The schema of a field's value, with each shape in it as the view has it. */
export function valueSchema(contract: Contract, schema: Schema, view: View): Schema {
  const shape = shapeOf(contract, schema)
  if (shape) return { ...schema, ...shapeSchema(contract, shape, view) }
  const patch = view.use === 'patch'
  // A patch replaces a list whole, but merges into a map, where null removes a key.
  if (schema.items)
    return { ...schema, items: valueSchema(contract, schema.items, patch ? { ...view, use: 'whole' } : view) }
  if (!schema.additionalProperties) return schema
  const values = valueSchema(contract, schema.additionalProperties, view)
  if (!patch) return { ...schema, additionalProperties: values }
  return {
    ...schema,
    additionalProperties: { ...values, nullable: true },
    minProperties: undefined,
    maxProperties: undefined,
  }
}
