import { stringifyJson } from '../base/json.js'
import { memo } from '../base/memo.js'
import { admits } from './authentication.js'
import { type Contract, shapeOf } from './contract.js'
import { isReadOf, resourceOf, scopedParents } from './endpoint-facts.js'
import type { Endpoint } from './endpoints.js'
import { ifStated } from './open.js'
import { isStatedEndpoint } from './openness.js'
import { allLookups, fieldInPath, type Lookup, lookupsOf } from './path-lookups.js'
import { type Field, fieldWith, isHidden, isHideable, isResource, type Resource, type Shape } from './resources.js'
import type { Schema } from './schema.js'

// A reply may show a reference as the record that it leads to: always, by the rule `expanded`, or where a request asks.

/** The resource that a field of the type `X id` or `list of X id` refers to. */
export function targetOf({ shapes }: Pick<Contract, 'shapes'>, { schema }: Field): Resource | undefined {
  const target = shapes.get((schema.items ?? schema).reference ?? '')
  return target && isResource(target) ? target : undefined
}

/** The references that a name such as `customer.address` goes through, as far as it names any. */
export function referencesAlong(contract: Pick<Contract, 'shapes'>, shape: Shape, name: string): Field[] {
  const [first = '', ...rest] = name.split('.')
  const field = shape.fields.get(first)
  const target = field && targetOf(contract, field)
  return field && target ? [field, ...(rest.length > 0 ? referencesAlong(contract, target, rest.join('.')) : [])] : []
}

/** The references that some `expand` parameter offers. */
const offered = memo(
  (contract: Contract): ReadonlySet<Field> =>
    new Set(
      contract.endpoints.flatMap((endpoint) => {
        const { response, parameters } = endpoint
        const names = parameters.flatMap((parameter) => (parameter.kind === 'expand' ? parameter.fields : []))
        const shapes = [
          resourceOf(contract, endpoint),
          response.kind === 'shape' ? contract.shapes.get(response.shape) : undefined,
        ]
        return shapes.flatMap((shape) => names.flatMap((name) => (shape ? referencesAlong(contract, shape, name) : [])))
      }),
    ),
)

/** When replies show a field as records. */
export function expansionOf(contract: Contract, field: Field): 'always' | 'on request' | 'never' {
  if (!targetOf(contract, field)) return 'never'
  return field.rules.has('expanded') ? 'always' : offered(contract).has(field) ? 'on request' : 'never'
}

/** The fields, in the shape and at any depth below it, that replies may meet as they show it. */
export function fieldsShownUnder(contract: Contract, outermost: Shape): Field[] {
  const shapes = new Set([outermost])
  for (const { fields } of shapes) {
    for (const field of fields.values()) {
      const inner =
        expansionOf(contract, field) === 'never' ? shapeHeldBy(contract, field.schema) : targetOf(contract, field)
      if (inner) shapes.add(inner)
    }
  }
  return [...shapes].flatMap(({ fields }) => [...fields.values()])
}

function shapeHeldBy(contract: Contract, schema: Schema): Shape | undefined {
  const element = schema.items ?? schema.additionalProperties
  return element ? shapeHeldBy(contract, element) : shapeOf(contract, schema)
}

/** Whether replies may show some reference of the shape, at any depth, as records. */
export const mayExpand = (contract: Contract, shape: Shape): boolean => expanding(contract)(shape)

const expanding = memo((contract: Contract) =>
  memo((shape: Shape) => fieldsShownUnder(contract, shape).some((field) => expansionOf(contract, field) !== 'never')),
)

/** Whether the records that a reference is shown as can lead to that same field again. */
export const isLooping = (contract: Contract, field: Field): boolean => looping(contract)(field)

const looping = memo((contract: Contract) =>
  memo((field: Field) => {
    const target = targetOf(contract, field)
    return target !== undefined && fieldsShownUnder(contract, target).includes(field)
  }),
)

/**
 * Whether every reply is sure to show the records of an expanded field whole. Otherwise one may show only what its
 * caller can read of a record, or only the id where a loop ends.
 */
export function isExpandedWhole(contract: Contract, field: Field): boolean {
  const target = targetOf(contract, field)
  if (!target || isLooping(contract, field) || fieldWith(target, 'owner') || isHideable(target)) return false
  const holder = [...contract.shapes.values()].find(({ fields }) => fields.get(field.name) === field)
  if (fieldWith(target, 'tenant') && !(holder && fieldWith(holder, 'tenant'))) return false
  const own = contract.endpoints.filter((endpoint) => resourceOf(contract, endpoint) === target)
  const readers = contract.endpoints.filter((endpoint) => isReadOf(endpoint, target))
  if (readers.length === 0) return own.every(({ selects }) => !selects)
  const isShownToAnyone = contract.endpoints.some((endpoint) => {
    const resource = ifStated(endpoint.access)?.anyone ? resourceOf(contract, endpoint) : undefined
    return resource && fieldsShownUnder(contract, resource).includes(field)
  })
  const someone = isShownToAnyone ? undefined : { id: '', roles: [] }
  return readers.some(
    (reader) =>
      isStatedEndpoint(contract, reader) &&
      admits(reader.access, someone) &&
      showsEveryRecordWhole(contract, reader, target),
  )
}

function showsEveryRecordWhole(contract: Contract, endpoint: Endpoint, resource: Resource): boolean {
  const { does, response, selects, guard, templates, pathFields, pathSteps } = endpoint
  const [template, hole] = does.kind === 'list' ? [templates.list, 'items'] : [templates.item, 'self']
  const isWhole =
    response.kind === 'shape'
      ? response.shape === resource.name
      : response.kind === 'declared' && resource.policies.declaredReplies === 'as stored'
  const inPath = [...pathFields.keys(), ...pathSteps.keys()].flatMap(
    (name) => fieldInPath(contract, endpoint, name)?.field ?? [],
  )
  const mayEnd = ({ reference, target }: Lookup): boolean =>
    !reference.required ||
    isHideable(target) ||
    Boolean(reference.schema.nullable || fieldWith(target, 'owner') || fieldWith(target, 'tenant'))
  return (
    isWhole &&
    !selects &&
    !guard &&
    (!template || stringifyJson(template.json).includes(`"\${${hole}}"`)) &&
    !inPath.some(isHidden) &&
    scopedParents(contract, endpoint).length === 0 &&
    !allLookups(lookupsOf(contract, endpoint)).some(mayEnd)
  )
}

/** The schema of a field whose records are shown as `record` says. */
export function expandedSchema(contract: Contract, field: Field, record: Schema): Schema {
  const one = ({ nullable, ...id }: Schema): Schema =>
    expansionOf(contract, field) === 'always' ? { ...record, nullable } : { anyOf: [id, record], nullable }
  const { schema } = field
  return schema.items ? { ...schema, items: one(schema.items), default: undefined, examples: undefined } : one(schema)
}
