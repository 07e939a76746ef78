import { STATUS_CODES } from 'node:http'
import { sameJson } from '../../base/json.js'
import { type Path, toPointer } from '../../base/pointer.js'
import { locate } from '../../expr/holes.js'
import type { Contract } from '../../model/contract.js'
import type { Link } from '../../model/declared.js'
import { existsIn, pagingOf, resourceOf } from '../../model/endpoint-facts.js'
import { type Endpoint, nameOf } from '../../model/endpoints.js'
import { servesFile } from '../../model/files.js'
import { ifStated, isOpen } from '../../model/open.js'
import { fieldInPath } from '../../model/path-lookups.js'
import { fieldWith, isHidden } from '../../model/resources.js'
import { replyContent, shapeIn } from './bodies.js'
import { COUNT, impliedHeader, type WireParameter, type WireResponse } from './described.js'
import { downloadReplies } from './files.js'
import { nameIn } from './parameters.js'

/** The reply that the endpoint's row states, and 304 where it can give that. */
export function successReplies(contract: Contract, endpoint: Endpoint, version: string | undefined): WireResponse[] {
  const { status, does, settings, at } = endpoint
  const isKnown = !isOpen(status) && !isOpen(endpoint.response)
  const reply: WireResponse = {
    status: isOpen(status) ? '2XX' : String(status),
    description: isKnown ? (STATUS_CODES[status] ?? 'Done') : 'The contract leaves this reply open.',
    headers: [...recordHeaders(contract, endpoint), ...versionHeaders(contract, version)],
    content: replyContent(contract, endpoint, version),
    links: does.kind === 'create' ? linksFrom(contract, endpoint, version) : [],
    at,
  }
  if (servesFile(endpoint)) return downloadReplies({ ...reply, headers: versionHeaders(contract, version) })
  if (!settings.conditionalRequests || does.kind !== 'read') return [reply]
  return [reply, { ...reply, status: '304', description: 'The record has not changed.', content: [], implied: true }]
}

function recordHeaders(contract: Contract, endpoint: Endpoint): WireParameter[] {
  const { does, settings, response, at } = endpoint
  const resource = resourceOf(contract, endpoint)
  const headers: WireParameter[] = []
  const isReadable = contract.endpoints.some(
    (other) => other.does.kind === 'read' && resourceOf(contract, other) === resource,
  )
  if (settings.locationHeader && does.kind === 'create' && isReadable) {
    headers.push(impliedHeader('Location', 'The address of the new record.', at))
  }
  if (settings.conditionalRequests && resource && response.kind !== 'none' && !['list', 'delete'].includes(does.kind)) {
    headers.push(impliedHeader('ETag', 'Changes whenever the record does.', at))
  }
  if (settings.linkHeader && pagingOf(endpoint)) {
    headers.push(impliedHeader('Link', 'The `next` and `prev` pages, as in RFC 8288.', at))
  }
  if (settings.totalHeader !== undefined && does.kind === 'list') {
    headers.push(impliedHeader(settings.totalHeader, 'How many records pass the filters.', at, { schema: COUNT }))
  }
  return headers
}

function versionHeaders({ versioning }: Contract, version: string | undefined): WireParameter[] {
  const row = versioning.versions.find(({ name }) => name === version)
  if (!row) return []
  const selector = ifStated(versioning.selectedBy)
  const headers = selector?.in === 'header' ? [impliedHeader(selector.name, 'The version that was used.', row.at)] : []
  if (row.deprecated !== undefined) {
    headers.push(impliedHeader('Deprecation', 'When this version is deprecated, as in RFC 9745.', row.at))
  }
  if (row.sunset !== undefined) headers.push(impliedHeader('Sunset', 'When this version ends, as in RFC 8594.', row.at))
  return headers
}

/**
 * Links from a create's reply to each endpoint whose path the new record can fill: its own endpoints, and those of the
 * records that refer to it.
 */
function linksFrom(contract: Contract, endpoint: Endpoint, version: string | undefined): Link[] {
  const created = resourceOf(contract, endpoint)
  const { item } = endpoint.templates
  const root: Path | undefined = item ? locate(item.json, 'self') : []
  if (!created || !root || shapeIn(contract, endpoint.response) !== created) return []
  const id = fieldWith(created, 'id')
  return contract.endpoints.flatMap((target): Link[] => {
    const resource = resourceOf(contract, target)
    const parameters = new Map<string, string>()
    for (const [parameter, name] of target.pathFields) {
      const selecting = resource?.fields.get(name)
      const field = resource === created ? selecting : selecting?.schema.reference === created.name ? id : undefined
      const shown =
        field && !isHidden(field) && !field.rules.has('expanded')
          ? nameIn(contract, created, field.name, version)
          : undefined
      if (shown === undefined) return []
      parameters.set(parameter, `$response.body#${toPointer([...root, shown])}`)
    }
    for (const [parameter, steps] of target.pathSteps) {
      const found = steps.length === 2 ? fieldInPath(contract, target, parameter) : undefined
      const shown =
        found?.shape === created && !isHidden(found.field)
          ? nameIn(contract, created, found.field.name, version)
          : undefined
      // The new record's own path may have given the same references.
      const asked = resource === created ? [...endpoint.pathSteps].find(([, own]) => sameJson(own, steps)) : undefined
      if (shown !== undefined) parameters.set(parameter, `$response.body#${toPointer([...root, shown])}`)
      else if (asked) parameters.set(parameter, `$request.path.${asked[0]}`)
      else return []
    }
    const leads = parameters.size > 0 && target !== endpoint && existsIn(contract, target, version)
    return leads ? [{ name: nameOf(target), endpoint: nameOf(target), parameters }] : []
  })
}
