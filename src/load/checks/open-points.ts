import { counted } from '../../base/quantity.js'
import { type Contract, resourcesOf } from '../../model/contract.js'
import { type Endpoint, nameOf, type Paging } from '../../model/endpoints.js'
import { CONDITIONS } from '../../model/errors.js'
import { ifStated, isOpen } from '../../model/open.js'
import { isSettled, PARTS, type PartName } from '../../model/parts.js'
import { fieldWith } from '../../model/resources.js'
import type { Report } from '../diagnostics/report.js'
import type { Tables } from '../tables/tables.js'
import { uncoveredConditions } from './conditions.js'
import { Gaps } from './gaps.js'
import { PART_EXAMPLES } from './part-examples.js'

const WHILE_OPEN: Readonly<Record<PartName, string>> = {
  purpose: 'Nothing says what the service is for.',
  resources: 'No resource is stated, so nothing is stored.',
  states: 'No state or move is stated, so none is enforced.',
  endpoints: 'No endpoint is stated, so every path answers 501.',
  authentication: 'No scheme is stated, so no credential is asked for.',
  events: 'No event is stated, so none is sent.',
  errors: 'No error is stated, so each is sent as RFC 9457 problem details with the usual status.',
  limits: 'No limit is stated, so only the server’s own ceilings hold.',
  versioning: 'No version is stated, so there is one.',
}

/** Lists each place where the service must do something that the contract does not say. Open cells are listed already. */
export function listOpenPoints(report: Report, contract: Contract, tables: Tables): void {
  const gaps = new Gaps(report, tables)
  const stated = contract.endpoints.filter(({ does }) => !isOpen(does))
  for (const { name } of PARTS)
    if (!isSettled(contract.parts[name])) listPart(report, contract, name, tables.markdown === true)
  listStates(gaps, contract)
  listOperations(gaps, contract)
  listPaging(
    gaps,
    stated.filter(({ does }) => does.kind === 'list'),
  )
  const withBody = stated.filter(({ request, settings }) => request.kind === 'shape' && isOpen(settings.unknownFields))
  gaps.setting('endpoints', 'Unknown fields', 'they are ignored', withBody)
  const withKeys = stated.filter(
    ({ method, settings, limits }) => method === 'POST' && settings.idempotencyHeader && !limits.keysKept,
  )
  gaps.setting('limits', 'Idempotency keys kept', 'they are kept for ever', withKeys)
  listAuthentication(gaps, contract)
  listEvents(gaps, contract)
  listErrors(gaps, contract, stated)
  listVersioning(gaps, contract)
}

function listPart(report: Report, { parts }: Contract, name: PartName, markdown: boolean): void {
  const { state, at } = parts[name]
  const lead =
    name === 'purpose'
      ? 'Write a few sentences, such as:'
      : 'Write "None." if the service has no such thing, or else rules like these:'
  const key =
    name === 'purpose'
      ? 'Write it in info.description.'
      : `Write it under x-ninefold, as "${name}", or "${name}: none". See docs/reference/x-ninefold.md.`
  const hint = markdown ? `${lead}\n${PART_EXAMPLES[name].replaceAll('\n\n', '\n \n').replace(/^/gm, '  ')}` : key
  report.open(name, WHILE_OPEN[name], hint, at)
  if (state === 'unread' && at)
    report.add('unread-part', at, 'This part has only prose, which is never interpreted, so it is open.', hint)
}

function listStates(gaps: Gaps, contract: Contract): void {
  for (const resource of resourcesOf(contract)) {
    const field = fieldWith(resource, 'state')
    const machine = contract.machines.get(resource.name)
    if (!field || machine?.transitions.some(({ move }) => move === 'create')) continue
    gaps.add(
      'states',
      `The first state of ${resource.name} is open, so creating one answers 501.`,
      `Add the move "create" for ${resource.name}, with that state under To.`,
      machine?.at ?? field.at,
    )
  }
  for (const endpoint of contract.endpoints) {
    const { does, at } = endpoint
    if (does.kind !== 'move' || contract.machines.has(does.resource)) continue
    gaps.add(
      'states',
      `The move "${does.move} ${does.resource}" is open, so ${nameOf(endpoint)} answers 501.`,
      `Write the moves of ${does.resource}.`,
      at,
    )
  }
}

function listOperations(gaps: Gaps, { endpoints }: Contract): void {
  const open = endpoints.filter(({ does, declared }) => declared && isOpen(does))
  if (open.length === 0) return
  const hint = 'Give each an x-ninefold with "does". "ninefold draft" proposes them as an overlay.'
  gaps.add(
    'endpoints',
    `The behaviour of ${open.length} of ${counted(endpoints.length, 'operation')} is open, so "serve" answers 501 there.`,
    hint,
  )
}

function listPaging(gaps: Gaps, lists: readonly Endpoint[]): void {
  const lacking = (key: keyof Paging): Endpoint[] =>
    lists.filter(({ settings: { paging } }) => paging !== 'none' && !isOpen(paging) && paging[key] === undefined)
  const fixedSize = new Set(lacking('sizeParameter'))
  gaps.setting(
    'endpoints',
    'Paging',
    'the whole list is sent',
    lists.filter(({ settings }) => isOpen(settings.paging)),
  )
  gaps.setting('endpoints', 'Position parameter', 'only the first page can be read', lacking('positionParameter'))
  gaps.setting(
    'endpoints',
    'List order',
    'the oldest comes first',
    lists.filter(({ settings }) => isOpen(settings.listOrder)),
  )
  gaps.setting('limits', 'Default page size', 'a page is as large as it may be', lacking('defaultSize'))
  gaps.setting(
    'limits',
    'Largest page size',
    'any size is allowed',
    lacking('largestSize').filter((list) => !fixedSize.has(list)),
  )
}

function listAuthentication(gaps: Gaps, contract: Contract): void {
  const { authentication, parts } = contract
  const { schemes, roles } = authentication
  if (parts.authentication.state === 'stated' && schemes.length === 0 && roles.length > 0) {
    gaps.add(
      'authentication',
      'No scheme admits a caller, so endpoints that need one answer 501.',
      'Add a scheme, with its Kind.',
      parts.authentication.at,
    )
  }
  for (const scheme of schemes) {
    if (scheme.kind !== 'JWT') continue
    if (!scheme.issuer)
      gaps.setting('authentication', 'Issuer', 'a token from any issuer that has the keys is admitted')
    if (!scheme.audience) gaps.setting('authentication', 'Audience', 'a token meant for another service is admitted')
    if (!scheme.rolesClaim && roles.length > 0)
      gaps.setting('authentication', 'Roles claim', 'a caller with a JWT has no roles')
    if (!scheme.tenantClaim && resourcesOf(contract).some((resource) => fieldWith(resource, 'tenant')))
      gaps.setting('authentication', 'Tenant claim', 'a caller with a JWT has no tenant')
  }
}

function listEvents(gaps: Gaps, contract: Contract): void {
  const { rules, body, signature, retries, stream } = contract.events
  const untold = rules.filter(({ when, declared }) => declared && isOpen(when)).length
  if (untold > 0) {
    gaps.add(
      'events',
      `"When" is open for ${untold} of ${counted(rules.length, 'event')}, which nothing then raises.`,
      'Name each under x-ninefold.events.types, with "when".',
    )
  }
  if (!rules.some(({ when }) => !isOpen(when))) return
  const subscribes = resourcesOf(contract).some((resource) => fieldWith(resource, 'webhook url'))
  if (!subscribes && !stream) {
    gaps.add(
      'events',
      'Nothing says how events reach anyone, so they are only stored.',
      'Set "Stream" to a path, or give a resource a field with the rule "webhook url".',
    )
  }
  if (isOpen(body))
    gaps.template(
      'events',
      'Event body',
      'it is {id, type, time, data}',
      '{ "type": "${event.type}", "data": "${self}" }',
    )
  if (subscribes && isOpen(signature)) gaps.setting('events', 'Signature', 'deliveries are not signed')
  if (subscribes && isOpen(retries)) gaps.setting('events', 'Retries', 'each delivery is tried once')
  if (stream && !contract.limits.eventsKept) gaps.setting('limits', 'Events kept', 'they are kept for ever')
}

function listErrors(gaps: Gaps, contract: Contract, stated: readonly Endpoint[]): void {
  if (!isSettled(contract.parts.errors)) return
  const uncovered = uncoveredConditions(contract, stated)
  if (uncovered.length > 0) {
    const listed = uncovered.map((condition) => `${condition} (${CONDITIONS[condition].status})`).join(', ')
    gaps.add(
      'errors',
      `These can arise but have no row, so they are sent as problem details: ${listed}.`,
      'Add a row for each, with its Status and Code.',
      contract.parts.errors.at,
    )
  }
  if (stated.some(({ errors }) => isOpen(errors.body) && errors.rules.some(({ body }) => !body))) {
    gaps.template('errors', 'Error body', 'it is problem details', '{ "code": "${code}", "message": "${message}" }')
  }
}

function listVersioning(gaps: Gaps, { versioning, parts, basePath, endpoints }: Contract): void {
  const { versions, selectedBy, defaultVersion } = versioning
  if (parts.versioning.state !== 'stated') return
  if (versions.length === 0)
    gaps.add('versioning', 'No version is listed.', 'List them, oldest first, under Version.', parts.versioning.at)
  // One version, written into every path, leaves nothing to select.
  const isInPath = ({ path }: Endpoint): boolean => `${basePath}${path}/`.includes(`/${versions[0]?.name}/`)
  if (versions.length === 1 && endpoints.length > 0 && endpoints.every(isInPath)) return
  if (isOpen(selectedBy)) gaps.setting('versioning', 'Selected by', 'only the default version can be reached')
  if (isOpen(defaultVersion) && ifStated(selectedBy)?.in !== 'path')
    gaps.setting('versioning', 'Default version', 'it is the newest')
}
