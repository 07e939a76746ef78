import { memo } from '../../base/memo.js'
import { type Contract, resourcesOf } from '../../model/contract.js'
import type { Expression } from '../../model/expression.js'
import { ifStated } from '../../model/open.js'
import { fieldWith, type Resource } from '../../model/resources.js'
import { type Collection, collectionsOf, isFillable, type Level } from './collections.js'
import { linksFrom, type Need } from './links.js'

/** How one resource is filled. */
export interface Step {
  readonly resource: Resource
  /** The collection that gets the asked number of records. A resource that is only referred to has none. */
  readonly home: Collection | undefined
  /** The other collections, over whose parents the records are spread. */
  readonly others: readonly Collection[]
  /** What the home's list asks of a record that it shows, if that can be told without a request. */
  readonly selects: Expression | undefined
  /** The levels of the home's path that name no record, such as `{region}`. Each value of them has a list of its own. */
  readonly open: readonly Level[]
  /** Whether each tenant, or each caller, has a list of its own. */
  readonly isPerTenant: boolean
  readonly isPerCaller: boolean
}

/** The resources to fill, each after its parent and, as far as circles allow, after those that it names. */
export const planFor: (contract: Contract) => readonly Step[] = memo((contract: Contract) => {
  // Nobody would have the token of a session or a key that was made up.
  const wanted = new Set(
    resourcesOf(contract).filter((resource) => isFillable(contract, resource) && !fieldWith(resource, 'token')),
  )
  const needs = new Map<Resource, Need[]>()
  for (const resource of wanted) {
    const parents = collectionsOf(contract)(resource).flatMap(({ parent }, index) =>
      parent ? { target: parent.resource, isStated: true, isNeeded: index === 0 } : [],
    )
    const all = [...parents, ...linksFrom(contract, resource)].filter(({ target }) => target !== resource)
    needs.set(resource, all)
    for (const { target, isStated } of all) if (isStated) wanted.add(target)
  }
  const steps = new Map<Resource, Step>()
  while (wanted.size > 0) {
    const waits = (resource: Resource): number =>
      (needs.get(resource) ?? [])
        .filter(({ target }) => wanted.has(target))
        .reduce((sum, { isNeeded }) => sum + (isNeeded ? 1e6 : 1), 0)
    const next = [...wanted].reduce((best, each) => (waits(each) < waits(best) ? each : best))
    wanted.delete(next)
    steps.set(next, stepFor(contract, next, steps))
  }
  return [...steps.values()]
})

function stepFor(contract: Contract, resource: Resource, earlier: ReadonlyMap<Resource, Step>): Step {
  const [home, ...others] = collectionsOf(contract)(resource)
  const above = home?.parent && earlier.get(home.parent.resource)
  const condition = home?.endpoint.does.kind === 'list' ? ifStated(home.endpoint.selects) : undefined
  const selects = condition && !/\b(?:params|input)\b/.test(condition.text) ? condition : undefined
  const isOpen = ({ field, prefix }: Level): boolean => {
    if (home?.parent?.fields.has(field)) return above?.open.some((level) => level.prefix === prefix) ?? false
    return !field.rules.has('tenant') && !field.rules.has('owner') && field.schema.reference === undefined
  }
  const isCallers = [...resource.fields.values()].some(
    ({ name, serverSets, schema }) =>
      ifStated(serverSets)?.text.trim() === 'caller.id' && !schema.reference && selects?.text.includes(`self.${name}`),
  )
  return {
    resource,
    home,
    others,
    selects,
    open: home?.levels.filter(isOpen) ?? [],
    isPerTenant: Boolean(fieldWith(resource, 'tenant') || above?.isPerTenant),
    isPerCaller: Boolean(fieldWith(resource, 'owner') || isCallers || above?.isPerCaller),
  }
}
