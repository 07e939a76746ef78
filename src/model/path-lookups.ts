import { groupBy } from '../base/group-by.js'
import { memo } from '../base/memo.js'
import { type Contract, resourceNamed } from './contract.js'
import type { Endpoint } from './endpoints.js'
import type { Field, Resource, Shape } from './resources.js'

// A path parameter may select through references, as `{repo.org.name}` does.

/** One reference that an endpoint's path goes through, and what the path says of the record at its end. */
export interface Lookup {
  readonly reference: Field
  readonly target: Resource
  /** For each path parameter that gives a field of the target, that field. */
  readonly parameters: ReadonlyMap<string, Field>
  /** The target's own references that the path goes on through. */
  readonly further: readonly Lookup[]
}

type Way = readonly [parameter: string, steps: readonly string[]]

const NO_LOOKUPS: readonly Lookup[] = []

/** The references of the endpoint's resource that its path goes through, each the root of a tree. */
export const lookupsOf = (contract: Contract, endpoint: Endpoint): readonly Lookup[] =>
  endpoint.pathSteps.size === 0 ? NO_LOOKUPS : trees(contract)(endpoint)

const trees = memo((contract: Contract) =>
  memo(({ does, pathFields, pathSteps }: Endpoint) => {
    const firstSteps = new Set([...pathSteps.values()].map(([first]) => first))
    const direct = [...pathFields].flatMap(([parameter, field]): Way[] =>
      firstSteps.has(field) ? [[parameter, [field]]] : [],
    )
    return 'resource' in does
      ? lookupsFrom(contract, resourceNamed(contract, does.resource), [...direct, ...pathSteps])
      : []
  }),
)

function lookupsFrom(contract: Contract, holder: Resource, ways: readonly Way[]): Lookup[] {
  return [...groupBy(ways, ([, [first = '']]) => first)].flatMap(([name, group]) => {
    const reference = holder.fields.get(name) as Field
    if (reference.schema.reference === undefined) return []
    const target = resourceNamed(contract, reference.schema.reference)
    // A parameter that names the reference itself gives the target's id, and that record must exist for the caller too.
    const rest = group.map(
      ([parameter, steps]): Way => [parameter, steps.length > 1 ? steps.slice(1) : [target.id.name]],
    )
    const own = rest.filter(([, steps]) => steps.length === 1)
    return {
      reference,
      target,
      parameters: new Map(own.map(([parameter, [field = '']]) => [parameter, target.fields.get(field) as Field])),
      further: lookupsFrom(contract, target, rest),
    }
  })
}

/** Every lookup of these trees, each before those that it leads on to. */
export const allLookups = (lookups: readonly Lookup[]): Lookup[] =>
  lookups.flatMap((lookup) => [lookup, ...allLookups(lookup.further)])

/** The field whose value a path parameter gives, and the resource that has it: the endpoint's own, or one looked up. */
export function fieldInPath(
  contract: Contract,
  endpoint: Endpoint,
  parameter: string,
): { shape: Shape; field: Field } | undefined {
  const { does, pathFields, pathSteps } = endpoint
  if (pathSteps.has(parameter)) {
    const lookup = allLookups(lookupsOf(contract, endpoint)).find(({ parameters }) => parameters.has(parameter))
    return lookup && { shape: lookup.target, field: lookup.parameters.get(parameter) as Field }
  }
  const shape = 'resource' in does ? contract.shapes.get(does.resource) : undefined
  const field = shape?.fields.get(pathFields.get(parameter) ?? '')
  return shape && field && { shape, field }
}

/** The fields of the endpoint's own resource that its path selects by, with a parameter or through a lookup. */
export const fieldsSelectedBy = ({ pathFields, pathSteps }: Endpoint): string[] => [
  ...new Set([...[...pathSteps.values()].map(([first = '']) => first), ...pathFields.values()]),
]

/** What each path parameter selects by, as `pathFields` in `x-ninefold` writes it. */
export const writtenPathFields = ({ pathFields, pathSteps, tenantParameter }: Endpoint): ReadonlyMap<string, string> =>
  new Map([
    ...[...pathSteps].map(([name, steps]) => [name, steps.join('.')] as const),
    ...pathFields,
    ...(tenantParameter === undefined ? [] : [[tenantParameter, tenantParameter] as const]),
  ])
