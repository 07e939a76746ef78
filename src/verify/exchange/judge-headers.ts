import type { Contract } from '../../model/contract.js'
import type { Endpoint } from '../../model/endpoints.js'
import { ifStated } from '../../model/open.js'
import { fieldsSelectedBy } from '../../model/path-lookups.js'
import { type HttpReply, headerOf } from './message.js'
import type { Reading } from './read-request.js'
import { actionOf, resourceOf } from './schemas.js'
import { claimOn, showValue, type Verdict, verdictIf } from './verdict.js'

/** Checks the headers that part 9 puts on every reply in a listed version, including errors. */
export function judgeVersionHeaders({ versioning }: Contract, reading: Reading, reply: HttpReply): Verdict[] {
  const version = versioning.versions.find(({ name }) => name === reading.version)
  if (!version) return []
  const { name, deprecated, sunset, at } = version
  const verdicts: Verdict[] = []
  const expect = (
    check: Verdict['check'],
    header: string,
    value: string,
    same = (sent: string) => sent === value,
  ): void => {
    const sent = headerOf(reply, header)
    const claim = { check, subject: `${header} in ${name}`, at }
    verdicts.push(verdictIf(claim, sent !== undefined && same(sent), `${header}: ${value}`, showValue(sent)))
  }
  const selector = ifStated(versioning.selectedBy)
  if (selector?.in === 'header') expect('version_not_echoed', selector.name, name)
  if (deprecated !== undefined) expect('deprecation_not_announced', 'Deprecation', `@${Math.floor(deprecated / 1000)}`)
  if (sunset !== undefined) {
    const date = new Date(sunset).toUTCString()
    expect('deprecation_not_announced', 'Sunset', date)
  }
  if (deprecated === undefined && sunset === undefined) {
    const sent = headerOf(reply, 'deprecation') ?? headerOf(reply, 'sunset')
    const claim = { check: 'deprecation_not_announced', subject: `neither in ${name}`, at } as const
    if (!reading.endpoint?.declared?.deprecated)
      verdicts.push(verdictIf(claim, sent === undefined, 'no Deprecation or Sunset', showValue(sent)))
  }
  return verdicts
}

/** Checks the `ETag` and `Location` headers that the settings of part 4 put on a success. */
export function judgeSettingHeaders(contract: Contract, endpoint: Endpoint, reply: HttpReply): Verdict[] {
  const { settings } = endpoint
  const action = actionOf(endpoint)
  const resource = resourceOf(contract, endpoint)
  const present = (check: Verdict['check'], header: string): Verdict =>
    verdictIf(claimOn(check, endpoint), headerOf(reply, header) !== undefined, `the header ${header}`, 'none')
  const verdicts: Verdict[] = []
  const showsOne = resource && action !== 'list' && action !== 'delete' && reply.body.length > 0
  if (settings.conditionalRequests && showsOne) verdicts.push(present('wrong_etag', 'ETag'))
  const reads = (other: Endpoint): boolean =>
    actionOf(other) === 'read' && resourceOf(contract, other) === resource && fieldsSelectedBy(other).length > 0
  if (settings.locationHeader && action === 'create' && contract.endpoints.some(reads))
    verdicts.push(present('wrong_location', 'Location'))
  return verdicts
}

export function judgeRetryAfter({ limits }: Endpoint, reply: HttpReply): Verdict[] {
  const sent = headerOf(reply, 'retry-after')
  const holds = sent !== undefined && (/^\d+$/.test(sent) || (sent.endsWith('GMT') && !Number.isNaN(Date.parse(sent))))
  const claim = { check: 'retry_after_missing', subject: 'rate limited', at: limits.rates[0]?.at } as const
  return limits.rates.length === 0
    ? []
    : [verdictIf(claim, holds, 'Retry-After, in seconds or as a date', showValue(sent))]
}
