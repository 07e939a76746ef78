import { memo, remember } from '../base/memo.js'
import type { Contract } from './contract.js'
import { resourceOf } from './endpoint-facts.js'
import type { Endpoint } from './endpoints.js'
import { isHidden, isResource, type Resource } from './resources.js'

/** A path that names one `generated` record, such as `/repos/{owner}/{repo}`. */
export interface Address {
  readonly resource: Resource
  /** The field that each of its parameters selects by, in their order. */
  readonly fields: readonly string[]
}

/** An address with which an endpoint's path starts. */
export interface Parent extends Address {
  /** What that endpoint calls the parameters. */
  readonly parameters: readonly string[]
}

/** The records that belong to a parent: those whose `fields` have the values of its address. */
export interface Children extends Address {
  readonly parent: Address
}

const PARAMETER = /\{([^{}/]+)\}/g

const patternOf = ({ path }: Endpoint): string =>
  path.replace(PARAMETER, '{}').replace(/(?:\.json|\/)?(?:[?#].*)?$/, '')

const parametersOf = ({ path }: Endpoint): string[] => [...path.matchAll(PARAMETER)].map(([, name = '']) => name)

const addresses = memo((contract: Contract) => {
  const byPattern = new Map<string, Address>()
  for (const endpoint of contract.endpoints) {
    const [resource, pattern] = [resourceOf(contract, endpoint), patternOf(endpoint)]
    const isOnItem = ['read', 'delete'].includes(endpoint.does.kind) && /\{\}\W*$/.test(pattern) && !endpoint.selects
    if (!isOnItem || resource?.policies.children !== 'below' || !isResource(resource)) continue
    const fields = parametersOf(endpoint).map((name) => endpoint.pathFields.get(name))
    if (fields.every((field) => field !== undefined)) byPattern.set(pattern, { resource, fields })
  }
  return byPattern
})

const parentTables = memo((contract: Contract) =>
  memo((endpoint: Endpoint): Parent[] => {
    const pattern = patternOf(endpoint)
    return [...pattern.matchAll(/(?<=.)[/:]/g)].flatMap(({ index }) => {
      const address = addresses(contract).get(pattern.slice(0, index))
      return address ? [{ ...address, parameters: parametersOf(endpoint).slice(0, address.fields.length) }] : []
    })
  }),
)

/** The records that an endpoint's path goes through, the outermost first. */
export const parentsOf = (contract: Contract, endpoint: Endpoint): readonly Parent[] => parentTables(contract)(endpoint)

const childTables = memo((contract: Contract) => {
  const byParent = new Map<Resource, Map<string, Children>>()
  for (const endpoint of contract.endpoints) {
    const resource = resourceOf(contract, endpoint)
    for (const { parameters, ...parent } of parentsOf(contract, endpoint)) {
      if (resource?.policies.children !== 'below' || !isResource(resource) || resource === parent.resource) continue
      const fields = parameters.flatMap((name) => resource.fields.get(endpoint.pathFields.get(name) ?? '') ?? [])
      // A list such as /categories/{id}/products only shows records that have a life of their own.
      const belongs = ['create', 'put'].includes(endpoint.does.kind) || fields.every(isHidden)
      const names = fields.map(({ name }) => name)
      if (belongs && fields.length === parameters.length)
        remember(byParent, parent.resource, () => new Map()).set(`${resource.name} ${names} ${parent.fields}`, {
          resource,
          fields: names,
          parent,
        })
    }
  }
  return byParent
})

export const childrenOf = (contract: Contract, resource: Resource): Children[] => [
  ...(childTables(contract).get(resource)?.values() ?? []),
]

export const addressesOf = (contract: Contract, resource: Resource): Address[] =>
  [...addresses(contract).values()].filter((address) => address.resource === resource)
