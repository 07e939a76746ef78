import { pagingOf, writesExisting } from '../../model/endpoint-facts.js'
import { type Endpoint, nameOf, type Paging, showListOrder } from '../../model/endpoints.js'
import type { PartName } from '../../model/parts.js'
import type { Code } from '../catalogue.js'
import { bothStated, type Subject } from '../cells.js'
import type { Comparison } from '../comparison.js'
import { quotedNowAndWas } from '../wording.js'

type Pair = readonly [Endpoint, Endpoint]

/** A setting's row, which the endpoints that it applies to share. */
export function settingSubject(
  { before, after }: Comparison,
  [old, fresh]: Pair,
  name: string,
  part: PartName = 'endpoints',
): Subject {
  return {
    part,
    old: old.settings.places.get(name) ?? before.parts[part].at,
    new: fresh.settings.places.get(name) ?? after.parts[part].at,
    endpoint: nameOf(fresh),
    words: name,
  }
}

/**
 * Compares the settings of part 4, where they have an effect. A change of `Request bodies` shows as one of media type.
 */
export function compareSettings(comparison: Comparison, pair: Pair): void {
  const [{ settings: old }, endpoint] = pair
  const { settings: fresh, does, request, method } = endpoint
  const report = (code: Code, name: string, was: string | undefined, is: string | undefined): void => {
    const text = `${name} ${quotedNowAndWas(was, is)}`
    if (was !== is) comparison.changes.add(code, settingSubject(comparison, pair, name), text)
  }
  const offer = (name: string, was: boolean, is: boolean): void =>
    report(is ? 'setting-relaxed' : 'setting-changed', name, was ? 'yes' : 'no', is ? 'yes' : 'no')
  const header = (name: string, was: string | undefined, is: string | undefined): void => {
    if (was?.toLowerCase() !== is?.toLowerCase())
      report(was === undefined ? 'setting-relaxed' : 'setting-changed', name, was, is)
  }
  const stated = <T>(name: string, was: T, is: T) =>
    bothStated(comparison, settingSubject(comparison, pair, name), was, is)

  if (does.kind === 'list') {
    const [was, is] = stated('Paging', old.paging, fresh.paging) ?? []
    const kindOf = (paging: Paging | 'none' | undefined): string | undefined =>
      paging === 'none' ? paging : paging?.kind
    report('paging-changed', 'Paging', kindOf(was), kindOf(is))
    const orders = stated('List order', showListOrder(old), showListOrder(fresh))
    if (orders) report('setting-changed', 'List order', ...orders)
    offer('Link header', old.linkHeader, fresh.linkHeader)
    header('Total header', old.totalHeader, fresh.totalHeader)
  }
  const [was, is] = pair.map(pagingOf)
  if (was && is) {
    const named = (name: string, before?: string, after?: string): void =>
      report(before === undefined ? 'setting-relaxed' : 'paging-changed', name, before, after)
    named('Position parameter', was.positionParameter, is.positionParameter)
    named('Back parameter', was.backParameter, is.backParameter)
    named('End parameter', was.endParameter, is.endParameter)
    named('Size parameter', was.sizeParameter, is.sizeParameter)
    if (was.kind === 'page' && is.kind === 'page')
      report('paging-changed', 'First page', `${was.firstPage ?? 1}`, `${is.firstPage ?? 1}`)
    const larger = ({ cutDown }: Paging): string => (cutDown ? 'cut down' : 'refused')
    report(is.cutDown ? 'setting-relaxed' : 'setting-changed', 'Larger page sizes', larger(was), larger(is))
  }
  if (does.kind === 'create') offer('Location header', old.locationHeader, fresh.locationHeader)
  if (does.kind === 'read' || writesExisting(endpoint))
    offer('Conditional requests', old.conditionalRequests, fresh.conditionalRequests)
  if (method === 'POST') header('Idempotency header', old.idempotencyHeader, fresh.idempotencyHeader)
  const unknown = request.kind === 'none' ? undefined : stated('Unknown fields', old.unknownFields, fresh.unknownFields)
  if (unknown) report(unknown[1] === 'refused' ? 'setting-changed' : 'setting-relaxed', 'Unknown fields', ...unknown)
}
