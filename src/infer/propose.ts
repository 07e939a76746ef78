import { nounWords } from '../base/words.js'
import type { Contract } from '../model/contract.js'
import { ifStated, isOpen } from '../model/open.js'
import { isResource, type Resource } from '../model/resources.js'
import type { Schema } from '../model/schema.js'
import { type Family, findCollections } from './collections.js'
import { embedsFinding, Targets } from './embeds.js'
import { endpointFinding, statedListFinding } from './endpoints.js'
import { errorsTopic } from './errors.js'
import { groupIntoFamilies } from './families.js'
import { pascalCase } from './names.js'
import { operationOf } from './operation.js'
import { PARAMETER } from './paths.js'
import { byConvention, type Proposal, type Topic } from './proposal.js'
import { withQueryKeys } from './query-keys.js'
import { type Plan, planAround, planResource } from './resource.js'
import { definitionOf } from './schemas.js'
import { siblingProposals } from './siblings.js'
import { withoutStated } from './stated.js'

/** All that a contract's OpenAPI suggests of what the contract leaves open. */
export function propose(contract: Contract, errorSchema?: () => Schema | undefined): Topic[] {
  const operations = contract.endpoints.flatMap((endpoint) =>
    endpoint.declared ? [operationOf(endpoint, endpoint.declared)] : [],
  )
  const [names, siblings] = [new Set(contract.shapes.keys()), siblingProposals(contract)]
  const planned = groupIntoFamilies(findCollections(withQueryKeys(operations))).flatMap((family) => {
    const stated = statedResource(contract, family)
    const { plan, root } = stated
      ? { plan: planAround(contract, stated, family), root: undefined }
      : planResource(freeName(family, names), family)
    const proposals = endpointProposals(plan).filter(({ endpoint }) => {
      const sibling = siblings.find(({ proposal }) => proposal.endpoint === endpoint)
      return !sibling || (sibling.resource === plan.name && !sibling.proposal.keys.selects)
    })
    return proposals.length === 0 ? [] : [{ plan, root, proposals }]
  })
  const targets = new Targets(planned.map(({ plan }) => plan))
  const resources = planned.map(({ plan, root, proposals }): Topic => {
    const roots = root ? [root, embedsFinding(plan, targets) ?? []].flat() : []
    return { title: plan.name, proposals: [...roots.map((one) => byConvention(one)), ...proposals] }
  })
  const isSilent =
    contract.parts.errors.state === 'open' &&
    contract.endpoints.every(({ errors }) => errors.rules.length === 0 && isOpen(errors.body))
  const errors = isSilent ? errorsTopic(operations, errorSchema) : undefined
  const proposed = new Set(planned.flatMap(({ proposals }) => proposals.map(({ endpoint }) => endpoint)))
  const further = siblings.flatMap(({ proposal }) => (proposed.has(proposal.endpoint) ? [] : [proposal]))
  return [
    ...resources,
    ...(further.length > 0 ? [{ title: 'Beside stated operations', proposals: further }] : []),
    ...(errors ? [errors] : []),
  ]
}

function endpointProposals(plan: Plan): Proposal[] {
  return plan.family.collections.flatMap((collection) =>
    collection.uses.flatMap((use) => {
      const { endpoint } = use.operation
      const found = isOpen(endpoint.does)
        ? endpointFinding(use, collection, plan)
        : statedListFinding(use, collection, plan)
      const keys = found && withoutStated(found.keys, endpoint)
      return keys && Object.keys(keys).length > 0 ? [byConvention({ ...found, keys }, endpoint)] : []
    }),
  )
}

/** The resource that the contract gives these operations, or that it names as they would. */
function statedResource({ shapes }: Contract, family: Family): Resource | undefined {
  const does = family.collections.flatMap(({ uses }) =>
    uses.flatMap(({ operation }) => ifStated(operation.endpoint.does) ?? []),
  )
  const names = [...does.flatMap((one) => ('resource' in one ? [one.resource] : [])), ...namesFor(family).slice(0, 1)]
  return names.flatMap((name) => shapes.get(name) ?? []).find(isResource)
}

/** Candidate names for a resource: from the last word of the path, then with more and more of the path before it. */
function namesFor({ home }: Family): string[] {
  const literals = home.segments.filter((segment) => !segment.includes(PARAMETER))
  if (literals.length === 0) literals.push(definitionOf(home.record)?.name ?? '')
  const names = literals.map((_, index) =>
    pascalCase(literals.slice(-1 - index).flatMap(nounWords))
      .normalize('NFD')
      .replace(/[^A-Za-z0-9]/g, ''),
  )
  return [...names.filter((name) => /^[A-Z]/.test(name)), 'Record']
}

function freeName(family: Family, taken: Set<string>): string {
  const names = namesFor(family)
  let name = names.find((one) => !taken.has(one) && (one !== 'Record' || names.length === 1))
  for (let number = 2; name === undefined; number++)
    if (!taken.has(`${names[0]}${number}`)) name = `${names[0]}${number}`
  taken.add(name)
  return name
}
