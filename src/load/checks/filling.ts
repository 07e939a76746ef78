import type { Contract } from '../../model/contract.js'
import { type Endpoint, nameOf } from '../../model/endpoints.js'
import { isOpen } from '../../model/open.js'
import { isStatedEndpoint, type StatedEndpoint } from '../../model/openness.js'
import { fieldsSelectedBy } from '../../model/path-lookups.js'
import { type Field, isServerOwned, type Shape } from '../../model/resources.js'
import type { Report } from '../diagnostics/report.js'

/** Checks that each endpoint which creates a record can give it every field that it must have. */
export function checkFilling(report: Report, contract: Contract): void {
  const needed = new Set<Field>()
  for (const endpoint of contract.endpoints) {
    const { does, request, handler } = endpoint
    if ((does.kind !== 'create' && does.kind !== 'put') || handler || request.kind === 'declared') continue
    const resource = contract.shapes.get(does.resource)
    if (!resource || resource.policies.missingValues === 'made up' || !isStatedEndpoint(contract, endpoint)) continue
    const sent = request.kind === 'shape' ? contract.shapes.get(request.shape) : undefined
    const given = givenBy(contract, endpoint, resource)
    for (const field of resource.fields.values()) {
      if (!needsValue(field) || given.has(field.name)) continue
      if (!isServerOwned(field) && isSent(endpoint, sent, field)) needed.add(field)
      else
        report.add(
          'unfilled-field',
          endpoint.at,
          `${nameOf(endpoint)} has nothing to fill the required field ${resource.name}.${field.name}.`,
          hintFor(field, resource, sent),
        )
    }
  }
  for (const { kind, shape, field, version, at } of contract.versioning.changes) {
    const added = kind === 'added' ? contract.shapes.get(shape)?.fields.get(field) : undefined
    if (added && needed.has(added)) {
      report.add(
        'unusable-version',
        at,
        `Versions before "${version}" cannot create a ${shape}: they lack the required field "${field}".`,
        'Give the field a default, or make it optional.',
      )
    }
  }
}

export const needsValue = ({ required, default: fallback, serverSets, rules }: Field): boolean =>
  required &&
  fallback === undefined &&
  !serverSets &&
  !(['state', 'tenant', 'owner', 'token'] as const).some((rule) => rules.has(rule))

function givenBy({ machines }: Contract, endpoint: StatedEndpoint, resource: Shape): Set<string> {
  const first = machines.get(resource.name)?.transitions.filter(({ move }) => move === 'create') ?? []
  const assignments = [...endpoint.sets, ...first.flatMap((row) => (isOpen(row.sets) ? [] : row.sets))]
  return new Set([...fieldsSelectedBy(endpoint), ...assignments.map(({ field }) => field)])
}

const isSent = ({ inputFields }: Endpoint, sent: Shape | undefined, { name }: Field): boolean =>
  sent?.fields.has(name) === true || [...inputFields.values()].includes(name)

function hintFor({ rules }: Field, resource: Shape, sent: Shape | undefined): string {
  const others = 'give it a Default or a "Server sets", or set it under Sets'
  if (rules.has('read-only')) return `It is read-only, so ${others}.`
  return sent ? `Add it to ${sent.name}, ${others}.` : `Write ${resource.name} under Request, or ${others}.`
}
