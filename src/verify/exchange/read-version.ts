import type { Contract } from '../../model/contract.js'
import type { Endpoint } from '../../model/endpoints.js'
import { ifStated } from '../../model/open.js'
import { isBefore } from '../../model/versioning.js'
import { defaultVersionOf } from '../../model/versions.js'
import { parseMediaType } from '../../wire/media-type.js'
import { parseQuery } from '../../wire/query.js'
import { type HttpRequest, headerOf, splitTarget } from './message.js'
import { claimOn, type Refusal } from './verdict.js'

/** The version that a request names, or else the default one. */
export function askedVersion(contract: Contract, request: HttpRequest, inPath?: string): string | undefined {
  const selector = ifStated(contract.versioning.selectedBy)
  const named = (): string | undefined => {
    if (selector === undefined) return undefined
    if (selector.in === 'path') return inPath
    if (selector.in === 'header') return headerOf(request, selector.name)
    if (selector.in === 'query') return parseQuery(splitTarget(request.target).query).get(selector.name)?.[0]
    return [...(headerOf(request, 'accept')?.split(',') ?? []), headerOf(request, 'content-type') ?? '']
      .map((type) => parseMediaType(type.trim())?.parameters.get(selector.name.toLowerCase()))
      .find((version) => version !== undefined)
  }
  return named() ?? defaultVersionOf(contract)
}

export function versionRefusals(
  { versioning }: Contract,
  name: string | undefined,
  endpoint: Endpoint | undefined,
  now: number,
): Refusal[] {
  if (name === undefined || versioning.versions.length === 0) return []
  const version = versioning.versions.find((listed) => listed.name === name)
  if (!version) {
    const [subject, at] = ['a version that is not listed', versioning.versions[0]?.at]
    return [{ check: 'unknown_version_served', subject, at, error: 'unknown version', why: `"${name}" is not listed` }]
  }
  const refusals: Refusal[] = []
  if (version.sunset !== undefined && version.sunset <= now) {
    const why = `${name} is past its sunset`
    refusals.push({ check: 'retired_version_served', subject: name, at: version.at, error: 'retired version', why })
  }
  if (endpoint?.since !== undefined && isBefore(versioning, name, endpoint.since)) {
    const why = `the endpoint came with ${endpoint.since}`
    refusals.push({ ...claimOn('served_before_since', endpoint), error: 'not found', why })
  }
  return refusals
}
