import { type JsonObject, mapping } from '../../base/json.js'
import { withoutStated } from '../../infer/stated.js'
import type { Contract } from '../../model/contract.js'
import type { Endpoint } from '../../model/endpoints.js'
import { type Errors, errorRuleFor } from '../../model/errors.js'
import { ifStated, isOpen } from '../../model/open.js'
import { isSettled, type PartName } from '../../model/parts.js'
import { type ByName, type Draft, type OperationDraft, OTHERS } from '../draft.js'
import type { Route } from '../traffic/observation.js'

const only = <T>(rows: ByName<T> | undefined, keeps: (name: string) => boolean): ByName<T> =>
  Object.fromEntries(Object.entries(rows ?? {}).filter(([name]) => keeps(name)))

const lacks = (errors: Errors, name: string): boolean => ifStated(errorRuleFor(errors, name)?.status) === undefined

/** A draft without all that the contract states itself. Where the two differ, the replay shows it. */
export function unstated(draft: Draft, contract: Contract | undefined, routes: ReadonlyMap<string, Route>): Draft {
  if (!contract) return draft
  const { parts, shapes, machines, errors, limits } = contract
  const isFree = (part: PartName): boolean => !isSettled(parts[part])
  const mayAdd = (part: PartName): boolean => parts[part].state !== 'none'
  const operations = Object.entries(draft.operations ?? {}).map(([key, operation]) => {
    const endpoint = routes.get(key)?.endpoint
    return [
      key,
      endpoint
        ? unstatedOf(operation, endpoint, contract)
        : { ...operation, settings: withoutGeneral(operation.settings, contract) },
    ] as const
  })
  const hasEvents = contract.events.rules.some(({ declared }) => !declared) || !mayAdd('events')
  return {
    resources: only(draft.resources, (name) => mayAdd('resources') && !shapes.has(name)),
    states: only(draft.states, (name) => mayAdd('states') && !machines.has(name)),
    operations: Object.fromEntries(operations),
    schemes: mayAdd('authentication') ? draft.schemes : undefined,
    hasOtherRoles: isFree('authentication') && draft.hasOtherRoles,
    eventTypes: hasEvents ? undefined : draft.eventTypes,
    errors: only(
      draft.errors,
      (name) => mayAdd('errors') && lacks(errors, name) && (name !== OTHERS || isFree('errors')),
    ),
    versions: isFree('versioning') ? draft.versions : undefined,
    changes: isFree('versioning') ? draft.changes : undefined,
    settings: {
      events: hasEvents ? undefined : draft.settings?.events,
      errors: mayAdd('errors') && isOpen(errors.body) ? draft.settings?.errors : undefined,
      limits: mayAdd('limits')
        ? mapping(
            Object.entries(draft.settings?.limits ?? {}).filter(([key]) =>
              key === 'rate' ? limits.rates.length === 0 : !limits.bodySize,
            ),
          )
        : undefined,
      versioning: isFree('versioning') ? draft.settings?.versioning : undefined,
    },
  }
}

const OF_LIMITS = new Set(['rate', 'defaultPageSize', 'largestPageSize'])

const withoutGeneral = (settings: JsonObject | undefined, { parts }: Contract): JsonObject =>
  Object.fromEntries(
    Object.entries(settings ?? {}).filter(([key]) => !OF_LIMITS.has(key) || parts.limits.state !== 'none'),
  )

function unstatedOf(operation: OperationDraft, endpoint: Endpoint, contract: Contract): OperationDraft {
  const { settings, limits, does, parameters, errors, access, declared } = endpoint
  const stated: Readonly<Record<string, unknown>> = {
    largestPageSize: !isOpen(settings.paging),
    largerPageSizes: !isOpen(settings.paging),
    linkHeader: !isOpen(settings.paging),
    unknownFields: !isOpen(settings.unknownFields),
    locationHeader: settings.locationHeader,
    conditionalRequests: settings.conditionalRequests,
    requestBodies: !isOpen(does),
    replyBody: !isOpen(does),
    replyMediaType: !isOpen(does),
    rate: limits.rates.length > 0,
  }
  const open = Object.entries(withoutStated(withoutGeneral(operation.settings, contract), endpoint)).filter(
    ([key]) => !stated[key],
  )
  const common = {
    settings: Object.fromEntries(open),
    errors: only(operation.errors, (name) => contract.parts.errors.state !== 'none' && lacks(errors, name)),
    parameters: only(operation.parameters, (name) => !parameters.some((one) => one.name === name)),
  }
  if (!isOpen(does)) return common
  // OpenAPI's `security` is followed only as far as the service follows it. A table's `Roles` is the author's own word.
  const mayOpen = declared
    ? !ifStated(access)?.roles.length
    : isOpen(access) || !isSettled(contract.parts.authentication)
  return { ...operation, ...common, roles: mayOpen ? operation.roles : undefined }
}
