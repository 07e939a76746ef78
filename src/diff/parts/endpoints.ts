import { showDate } from '../../base/instant.js'
import { existsIn } from '../../model/endpoint-facts.js'
import { type Does, type Endpoint, meaningOf, nameOf, type QueryParameter, showDoes } from '../../model/endpoints.js'
import { isOpen } from '../../model/open.js'
import { writtenPathFields } from '../../model/path-lookups.js'
import { fieldsOf } from '../../model/term.js'
import { parameterNames } from '../../wire/path-template.js'
import {
  bothStated,
  cellOf,
  compareCondition,
  compareGuards,
  compareSets,
  compareTemplates,
  type Subject,
} from '../cells.js'
import { addressOf, type Comparison, unnamed } from '../comparison.js'
import { pairUp } from '../pairing.js'
import { compareSunsets } from '../sunset.js'
import { listed, quoted, quotedNowAndWas } from '../wording.js'
import { compareSettings } from './settings.js'

export const endpointSubject = (part: Subject['part'], [old, fresh]: readonly [Endpoint, Endpoint]): Subject => ({
  part,
  old: old.at,
  new: fresh.at,
  endpoint: nameOf(fresh),
  words: '',
})

/** Compares part 4: which endpoints there are, and what they do. */
export function compareEndpoints(comparison: Comparison): void {
  const { before, after, endpoints, changes } = comparison
  for (const old of endpoints.removed) reportRemoval(comparison, old)
  for (const fresh of endpoints.added) {
    const site = { part: 'endpoints', old: before.parts.endpoints.at, new: fresh.at, endpoint: nameOf(fresh) } as const
    changes.add(
      'endpoint-added',
      site,
      `this endpoint is new${fresh.since === undefined ? '' : `, from version ${fresh.since} on`}`,
    )
  }
  for (const pair of endpoints.pairs) {
    const [old, fresh] = pair
    const subject = endpointSubject('endpoints', pair)
    if (unnamed(addressOf(before, old)) !== unnamed(addressOf(after, fresh))) reportBasePath(comparison, subject, pair)
    compareVersionsOf(comparison, subject, pair)
    compareDeclared(comparison, subject, pair)
    compareBehaviour(comparison, subject, pair)
    if (!isOpen(old.does) && !isOpen(fresh.does)) compareSettings(comparison, pair)
  }
}

function reportRemoval({ after, now, changes }: Comparison, old: Endpoint): void {
  const site = { part: 'endpoints', old: old.at, new: after.parts.endpoints.at, endpoint: nameOf(old) } as const
  const { deprecated, sunset } = old.declared ?? {}
  if (!deprecated) changes.add('endpoint-removed', site, 'this endpoint is gone')
  else if (sunset === undefined || sunset <= now)
    changes.add('deprecated-endpoint-removed', site, 'this deprecated endpoint is gone')
  else
    changes.add(
      'endpoint-removed-before-sunset',
      site,
      `this endpoint is gone before its sunset on ${showDate(sunset)}`,
    )
}

function reportBasePath(
  { before, after, changes }: Comparison,
  subject: Subject,
  [old, fresh]: readonly [Endpoint, Endpoint],
): void {
  const [was, is] = [old.declared?.basePath ?? before.basePath, fresh.declared?.basePath ?? after.basePath]
  const isGeneral = was === before.basePath && is === after.basePath
  const site = isGeneral
    ? { part: subject.part, old: before.parts.endpoints.at, new: after.parts.endpoints.at }
    : subject
  changes.add('base-path-changed', site, `the base path is now ${quoted(is || '/')} (was ${quoted(was || '/')})`)
}

function compareVersionsOf(
  { before, after, changes }: Comparison,
  subject: Subject,
  [old, fresh]: readonly [Endpoint, Endpoint],
): void {
  const shared = before.versioning.versions
    .map(({ name }) => name)
    .filter((name) => after.versioning.versions.some((other) => other.name === name))
  const lost = shared.filter((name) => existsIn(before, old, name) && !existsIn(after, fresh, name))
  const gained = shared.filter((name) => !existsIn(before, old, name) && existsIn(after, fresh, name))
  if (lost.length > 0) changes.add('endpoint-removed', subject, `this endpoint is no longer in version ${listed(lost)}`)
  if (gained.length > 0) changes.add('endpoint-added', subject, `this endpoint is now in version ${listed(gained)}`)
}

function compareDeclared(
  comparison: Comparison,
  subject: Subject,
  [{ declared: old }, { declared: fresh }]: readonly [Endpoint, Endpoint],
): void {
  const { changes } = comparison
  if (fresh?.deprecated && !old?.deprecated)
    changes.add('endpoint-deprecated', subject, 'this endpoint is now deprecated')
  if (old?.deprecated && !fresh?.deprecated)
    changes.add('deprecation-changed', subject, 'this endpoint is no longer deprecated')
  compareSunsets(comparison, cellOf(subject, 'the sunset'), old?.sunset, fresh?.sunset)
  if (old?.operationId !== undefined && fresh && old.operationId !== fresh.operationId) {
    const text = quotedNowAndWas(old.operationId, fresh.operationId)
    changes.add('operation-id-changed', subject, `the operationId ${text}`)
  }
}

function isSameAction({ names }: Comparison, old: Does, fresh: Does): boolean {
  if (!('resource' in old) || !('resource' in fresh)) return old.kind === fresh.kind
  return (
    names.shape(old.resource) === fresh.resource &&
    showDoes({ ...old, resource: '' }) === showDoes({ ...fresh, resource: '' })
  )
}

function compareBehaviour(comparison: Comparison, subject: Subject, [old, fresh]: readonly [Endpoint, Endpoint]): void {
  const { changes, names } = comparison
  // An endpoint that is open on either side has nothing more to compare.
  const actions = bothStated(comparison, cellOf(subject, 'what it does'), old.does, fresh.does)
  if (!actions) return
  if (!isSameAction(comparison, ...actions)) {
    changes.add(
      'action-changed',
      subject,
      `it now does ${quoted(showDoes(actions[1]))} (was ${quoted(showDoes(actions[0]))})`,
    )
    return
  }
  const resource = 'resource' in actions[0] ? actions[0].resource : undefined
  for (const column of ['status', 'request', 'response'] as const)
    bothStated(comparison, cellOf(subject, `the ${column}`), old[column], fresh[column])
  const [wasServed, isServed] = [old.response, fresh.response].map((one) =>
    one.kind === 'file' ? one.field : undefined,
  )
  if (wasServed !== undefined && isServed !== undefined && names.field(resource, wasServed) !== isServed)
    changes.add('action-changed', subject, `the file that it serves ${quotedNowAndWas(wasServed, isServed)}`)
  const [olds, news] = [old, fresh].map((endpoint) =>
    parameterNames(endpoint.path).map((name) => writtenPathFields(endpoint).get(name)),
  )
  for (const [index, was] of olds?.entries() ?? []) {
    const is = news?.[index]
    if ((was && renamedSteps(comparison, resource, was)) !== is)
      changes.add('action-changed', subject, `the field that the path selects by ${quotedNowAndWas(was, is)}`)
  }
  for (const member of new Set([...old.inputFields.keys(), ...fresh.inputFields.keys()])) {
    const [was = member, is = member] = [old.inputFields.get(member), fresh.inputFields.get(member)]
    if (names.field(resource, was) !== is)
      changes.add(
        'action-changed',
        subject,
        `${quoted(member)} of the request now sets ${quoted(is)} (was ${quoted(was)})`,
      )
  }
  compareCondition(comparison, cellOf(subject, 'Selects'), old.selects, fresh.selects)
  compareGuards(comparison, cellOf(subject, 'the guard'), [old.guard, fresh.guard], 'forbidden')
  compareSets(comparison, subject, resource, old.sets, fresh.sets)
  if (old.handler !== fresh.handler) {
    changes.add('handler-changed', subject, `the handler ${quotedNowAndWas(old.handler, fresh.handler)}`)
  }
  for (const pair of pairUp(old.parameters, fresh.parameters, ({ name }) => name).pairs)
    compareMeanings(comparison, subject, resource, pair)
  for (const kind of ['request', 'item', 'list', 'reply'] as const) {
    compareTemplates(comparison, cellOf(subject, `the ${kind} body`), old.templates[kind], fresh.templates[kind])
  }
}

/** The new name of a field, or of one that is reached through references, as `repo.name` is. */
function renamedSteps(comparison: Comparison, resource: string | undefined, name: string): string {
  const fields = comparison.before.shapes.get(resource ?? '')?.fields
  const [first = '', ...rest] = fields?.has(name) ? [name] : name.split('.')
  const { schema = {} } = fields?.get(first) ?? {}
  const further = rest.length > 0 ? [renamedSteps(comparison, (schema.items ?? schema).reference, rest.join('.'))] : []
  return [comparison.names.field(resource, first), ...further].join('.')
}

/** Compares what a query parameter means. A sort's fields are its allowed values, and are compared as those. */
function compareMeanings(
  comparison: Comparison,
  subject: Subject,
  resource: string | undefined,
  [old, fresh]: readonly [QueryParameter, QueryParameter],
): void {
  const { changes, names } = comparison
  const site = { ...subject, old: old.at, new: fresh.at }
  if (old.kind === 'expand' && fresh.kind === 'expand') {
    const lost = old.fields.filter((name) => !fresh.fields.includes(renamedSteps(comparison, resource, name)))
    if (lost.length > 0)
      changes.add(
        'parameter-meaning-changed',
        site,
        `the query parameter ${quoted(fresh.name)} no longer expands ${listed(lost)}`,
      )
  }
  const isSame =
    old.kind === 'filter' && fresh.kind === 'filter'
      ? fieldsOf(old)
          .map((field) => names.field(resource, field))
          .join() === fieldsOf(fresh).join() &&
        (fresh.takesOperator || !old.takesOperator) &&
        (old.test === fresh.test || (old.test === 'equals' && fresh.test === 'one of'))
      : old.kind === fresh.kind && meaningOf(old) === meaningOf(fresh)
  const show = (row: QueryParameter): string =>
    quoted(
      row.kind === 'filter'
        ? `${fieldsOf(row).join(' or ')} ${meaningOf(row)}`
        : row.kind === 'any member'
          ? row.meaning
          : row.kind,
    )
  const text = `the query parameter ${quoted(fresh.name)} now means ${show(fresh)} (was ${show(old)})`
  if (!isSame) changes.add('parameter-meaning-changed', site, text)
}
