import { own } from '../../base/json.js'
import type { Context } from '../../engine/context.js'
import { type Contract, resourceNamed } from '../../model/contract.js'
import { resourceOf } from '../../model/endpoint-facts.js'
import type { Field, Resource } from '../../model/resources.js'
import { flatten } from '../../schema/flatten.js'
import { collectionsOf } from '../fill/collections.js'
import type { Suggestion } from './protocol.js'
import { newest } from './subject.js'

const MOST_SUGGESTED = 50

/** The records that a field names, and which of their fields it holds. */
interface Target {
  readonly resource: Resource
  readonly key: Field
}

export const isInPath = (contract: Contract, resource: Resource, { name }: Field): boolean =>
  contract.endpoints.some(
    (each) => resourceOf(contract, each) === resource && [...each.pathFields.values()].includes(name),
  )

/** What a field names: the resource that it refers to, or else the parent that a path gives it. */
export function targetOf(contract: Contract, resource: Resource, field: Field): Target | undefined {
  const { reference, items } = flatten(field.schema)
  if (items) return undefined
  if (reference !== undefined) {
    const target = resourceNamed(contract, reference)
    return { resource: target, key: target.id }
  }
  for (const { parent } of collectionsOf(contract)(resource)) {
    const key = parent?.fields.get(field)
    if (parent && key) return { resource: parent.resource, key }
  }
  return undefined
}

/** The newest records that a field could name, among those that exist in this context. */
export async function suggestionsFor(context: Context, resource: Resource, name: string): Promise<Suggestion[]> {
  const field = resource.fields.get(name)
  const target = field && targetOf(context.contract, resource, field)
  if (!target) return []
  const label = [...target.resource.fields.values()].find(
    ({ schema, rules }) =>
      flatten(schema).type === 'string' &&
      !schema.reference &&
      [...rules].every((rule) => ['unique', 'login'].includes(rule)),
  )
  return (await newest(context, target.resource, MOST_SUGGESTED)).map((record) => ({
    value: own(record, target.key.name) ?? null,
    label: label && own(record, label.name),
  }))
}
