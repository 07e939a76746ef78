import { showDuration, showSize } from '../../base/quantity.js'
import { type Contract, resourcesOf } from '../../model/contract.js'
import type { Effect } from '../../model/effects.js'
import { type Endpoint, showDoes } from '../../model/endpoints.js'
import type { Assignment } from '../../model/expression.js'
import type { RequestLimits } from '../../model/limits.js'
import { ifStated, isOpen, type OrOpen } from '../../model/open.js'
import type { PartName } from '../../model/parts.js'
import type { Schema } from '../../model/schema.js'
import { flatten } from '../../schema/flatten.js'

/** For each part, lists short labels for the things that it holds. */
export const FACTS: Record<PartName, (contract: Contract) => readonly string[]> = {
  purpose: () => [],
  resources: (contract) => resourcesOf(contract).map(({ name }) => name),
  states: ({ machines }) =>
    [...machines.values()].flatMap(({ resource, states }) => (machines.size === 1 ? states : resource)),
  endpoints: ({ endpoints }) =>
    [...new Set(endpoints.map(({ method }) => method))].map(
      (method) => `${endpoints.filter((endpoint) => endpoint.method === method).length} ${method}`,
    ),
  authentication: ({ authentication: { schemes, roles } }) => [
    ...schemes.map(({ kind }) => kind),
    ...roles.map(({ name }) => name),
  ],
  events: ({ events }) => events.rules.map(({ type }) => type),
  errors: ({ errors }) =>
    errors.rules.map(({ status, code, condition }) => [ifStated(status), ifStated(code) ?? condition].join(' ').trim()),
  limits: ({ limits, endpoints }) => [
    ...[limits, ...endpoints.map((endpoint) => endpoint.limits)].flatMap(showLimits),
    ...endpoints.flatMap(showPageSize),
  ],
  versioning: ({ versioning }) =>
    versioning.versions.map(({ name, deprecated }) => (deprecated === undefined ? name : `${name} (deprecated)`)),
}

export const showLimits = ({ rates, bodySize, timeOut }: RequestLimits): string[] => [
  ...rates.map(({ count, window, per }) => `${count} per ${showDuration(window).replace(/^1 /, '')} per ${per}`),
  ...(bodySize ? [`bodies up to ${showSize(bodySize.value)}`] : []),
  ...(timeOut ? [`time-out ${showDuration(timeOut.value)}`] : []),
]

function showPageSize({ does, settings: { paging } }: Endpoint): string[] {
  const largest = does.kind === 'list' && paging !== 'none' ? ifStated(paging)?.largestSize : undefined
  return largest === undefined ? [] : [`pages up to ${largest}`]
}

export const showSets = (sets: OrOpen<readonly Assignment[]>): string | undefined =>
  ifStated(sets)
    ?.map(({ field, value }) => `${field} = ${value.text}`)
    .join('; ') || undefined

const DEEPEST_TYPE = 3

/** Formats a type as the `Type` column does, except that a format is shown in place of its type. */
export function showType(schema: Schema, depth = 0): string {
  const { type, format, items, reference } = flatten(schema)
  if (reference !== undefined) return `${reference} id`
  if (items && depth < DEEPEST_TYPE) return `list of ${showType(items, depth + 1)}`
  return (type === 'object' ? schema.ref?.name : format) ?? type ?? schema.ref?.name ?? 'any'
}

/** An effect in a few words, such as `close Ticket where other.parent == self.id`. */
export function showEffect({ onlyIf, forEach, does, selects }: Effect): string {
  const clauses = { 'for each of': forEach, [does.kind === 'put' ? 'unless' : 'where']: selects, if: onlyIf }
  return [
    isOpen(does) ? 'not shown' : showDoes(does),
    ...Object.entries(clauses).flatMap(([word, cell]) => (cell ? `${word} ${ifStated(cell)?.text ?? '?'}` : [])),
  ].join(' ')
}
