import { ANY_MEMBER, MEMBER_TESTS } from '../../model/any-member.js'
import { nameOf, type QueryParameter } from '../../model/endpoints.js'
import { isHidden, type Shape } from '../../model/resources.js'
import type { Schema } from '../../model/schema.js'
import { flatten, propertiesOf } from '../../schema/flatten.js'
import type { Known } from './known.js'
import type { Route } from './routes.js'

const MEANINGS = [...MEMBER_TESTS, 'sort by'] as const

/** The parameter of a row whose `Field` is `*`, for one list. */
export function anyMemberParameter(
  { report, shapes }: Known,
  common: Pick<QueryParameter, 'name' | 'description' | 'at'>,
  written: string,
  route: Route,
): QueryParameter | undefined {
  const refuse = (why: string, hint: string): undefined => report.addOnce('bad-parameter', common.at, why, hint)
  const { resource } = route
  const meaning = MEANINGS.find((one) => one === written)
  if (!meaning) return refuse(`"${written}" cannot work on any member.`, `Choose from: ${MEANINGS.join(', ')}.`)
  if (common.name.split(ANY_MEMBER).length > (meaning === 'sort by' ? 1 : 2))
    return refuse(`"${common.name}" has a * too many.`, 'A filter’s name may have one, for the member’s name.')
  if (resource?.policies.comparisons !== 'as written')
    return refuse(
      `${nameOf(route)} lists no schemaless resource, so a parameter cannot work on any member.`,
      'Name a field, or give the resource "schemaless: true" in x-ninefold.',
    )
  if (hidesAny(shapes, resource))
    return refuse(
      `${resource.name} has a hidden value, and a parameter on any member would give it away.`,
      'Name a field.',
    )
  return { ...common, kind: 'any member', meaning }
}

function hidesAny(shapes: Known['shapes'], resource: Shape): boolean {
  const hides = ({ fields }: Shape): boolean => [...fields.values()].some(isHidden)
  const reached = new Set<Schema>([resource.schema])
  for (const schema of reached) {
    const { writeOnly, items, additionalProperties } = flatten(schema)
    const shape = schema.ref && !schema.ref.declared ? shapes.get(schema.ref.name) : undefined
    if (writeOnly || (shape && hides(shape))) return true
    for (const inner of [...propertiesOf(schema).values(), items, additionalProperties]) if (inner) reached.add(inner)
  }
  return hides(resource)
}
