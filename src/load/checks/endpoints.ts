import { isOnOwnSession, signsIn } from '../../model/accounts.js'
import { consequencesAt } from '../../model/consequences.js'
import type { Contract } from '../../model/contract.js'
import { resourceOf } from '../../model/endpoint-facts.js'
import { type Does, type Endpoint, nameOf } from '../../model/endpoints.js'
import { ifStated, isOpen } from '../../model/open.js'
import { fieldsSelectedBy } from '../../model/path-lookups.js'
import { type Field, fieldWith, isHidden, isHideable, type Shape } from '../../model/resources.js'
import { uniquenessesOf } from '../../model/uniqueness.js'
import type { Report } from '../diagnostics/report.js'
import { checkParameters } from './parameters.js'

export function checkEndpoints(report: Report, contract: Contract, whole: boolean): void {
  const created = new Set(contract.endpoints.flatMap(({ does }) => (does.kind === 'create' ? does.resource : [])))
  for (const endpoint of contract.endpoints) {
    const { does } = endpoint
    if (isOpen(does)) continue
    const resource = resourceOf(contract, endpoint)
    checkBodies(report, contract, endpoint, does)
    checkParameters(report, contract, endpoint, resource)
    if (resource && whole) checkResponse(report, contract, endpoint, resource)
    if (resource && !signsIn(contract, endpoint)) checkAccess(report, contract, endpoint, resource)
    const mayBeMany = resource && (created.has(resource.name) || (resource.firstRecords?.records.length ?? 0) > 1)
    if (whole && mayBeMany && !['create', 'list'].includes(does.kind) && !isOnOwnSession(contract, endpoint))
      checkSelection(report, endpoint, resource)
  }
}

function checkBodies(report: Report, contract: Contract, endpoint: Endpoint, does: Does): void {
  const { method, status, request, response, handler, at } = endpoint
  const refuse = (message: string, hint: string): undefined =>
    report.add('bad-payload', at, `${nameOf(endpoint)} ${message}.`, hint)
  if (response.kind === 'shape' && [204, 205, 304].includes(ifStated(status) ?? 0)) {
    refuse(`has a Response, but the status ${status} allows no body`, 'Clear Response, or make the status 200.')
  } else if (endpoint.templates.reply && [204, 205, 304].includes(ifStated(status) ?? 0)) {
    refuse(
      `has a "Reply body", but the status ${status} allows no body`,
      'Remove the template, or make the status 200.',
    )
  } else if (request.kind === 'shape' && (method === 'GET' || method === 'HEAD')) {
    refuse('has a Request, but clients send no body with this method', 'Use query parameters, or another method.')
  } else if (
    does.kind === 'list' &&
    response.kind === 'none' &&
    !handler &&
    !endpoint.declared &&
    method !== 'HEAD' &&
    !endpoint.templates.list
  ) {
    report.add(
      'no-effect',
      at,
      `${nameOf(endpoint)} lists, but has no Response.`,
      `Write the type of an item, such as ${does.resource}.`,
    )
  } else if (
    (does.kind === 'update' || does.kind === 'replace') &&
    request.kind === 'none' &&
    ifStated(endpoint.sets)?.length === 0 &&
    consequencesAt(contract, endpoint).effects.length === 0 &&
    !handler &&
    !endpoint.declared
  ) {
    report.add(
      'no-effect',
      at,
      `${nameOf(endpoint)} has no Request and no Sets, so whatever is sent to it is ignored.`,
      `Write ${does.resource} under Request.`,
    )
  }
}

/** Checks that the resource has each field that a different response shape requires, since they are copied by name. */
function checkResponse(report: Report, { shapes }: Contract, endpoint: Endpoint, resource: Shape): void {
  const { response, handler, at } = endpoint
  const shape = response.kind === 'shape' && !handler ? shapes.get(response.shape) : undefined
  if (
    !shape ||
    shape === resource ||
    [shape, resource].some(({ policies }) => policies.missingValues === 'made up') ||
    resource.extensible
  )
    return
  for (const field of shape.fields.values()) {
    if (!field.required || isHidden(field) || field.schema.nullable || resource.fields.has(field.name)) continue
    const hint = `Give ${resource.name} that field (it may be derived), or name a Handler that answers.`
    report.addOnce(
      'bad-payload',
      at,
      `The response ${shape.name} requires "${field.name}", which no ${resource.name} has.`,
      hint,
    )
  }
}

function checkAccess(report: Report, { parts }: Contract, endpoint: Endpoint, resource: Shape): void {
  const rule = (['tenant', 'owner'] as const).find((rule) => fieldWith(resource, rule))
  if (!rule || !ifStated(endpoint.access)?.anyone) return
  const lead = `Each ${resource.name} belongs to its ${rule}, but`
  if (parts.authentication.state === 'stated') {
    report.add(
      'unguarded-records',
      endpoint.at,
      `${lead} ${nameOf(endpoint)} needs no credential.`,
      `Ask for a credential here, or drop the rule "${rule}".`,
    )
  } else {
    report.addOnce(
      'unguarded-records',
      fieldWith(resource, rule)?.at ?? endpoint.at,
      `${lead} nothing says who is calling.`,
      `State a scheme in part 5, or drop the rule "${rule}".`,
    )
  }
}

/** Checks that an endpoint selects a single record. It is called only for a resource that can have many. */
function checkSelection(report: Report, endpoint: Endpoint, resource: Shape): void {
  const { selects, handler, declared, at } = endpoint
  const byPath = new Set(fieldsSelectedBy(endpoint))
  const selecting = [...resource.fields.values()].filter(
    ({ name, rules }) => byPath.has(name) || rules.has('owner') || rules.has('tenant'),
  )
  const isKey = ({ rules, serverSets }: Field): boolean =>
    rules.has('id') || rules.has('unique') || serverSets !== undefined
  const isNamedWhole = uniquenessesOf(resource).some(({ fields }) => fields.every((field) => selecting.includes(field)))
  const isNarrowed = selects || isNamedWhole || (isHideable(resource) && byPath.size === 0)
  if (isNarrowed || handler || declared || selecting.some(isKey) || (resource.mustHold.length > 0 && byPath.size > 0))
    return
  const id = fieldWith(resource, 'id')?.name
  if (byPath.size === 0 && !fieldWith(resource, 'owner')) {
    report.add(
      'no-selection',
      at,
      `${nameOf(endpoint)} does not say which ${resource.name} it is for.`,
      `Put {${id}} in the path, or fill in Selects.`,
    )
  } else {
    report.add(
      'loose-selection',
      at,
      `${nameOf(endpoint)} may fit more than one ${resource.name}, and then fails.`,
      `Select by {${id}}, or by a field that is unique.`,
    )
  }
}
