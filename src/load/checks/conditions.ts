import { memo } from '../../base/memo.js'
import type { Contract } from '../../model/contract.js'
import type { Endpoint } from '../../model/endpoints.js'
import { CONDITIONS, type Condition, type Errors } from '../../model/errors.js'
import type { Guard } from '../../model/expression.js'
import { ifStated, isOpen, type OrOpen } from '../../model/open.js'
import type { Field } from '../../model/resources.js'
import { innermost } from '../tables/field-type.js'

const coveredBy = memo(({ rules }: Errors) => new Set(rules.map(({ condition }) => condition)))

/** The conditions that a request to these endpoints can meet, and for which part 7 has no row. */
export function uncoveredConditions(contract: Contract, endpoints: readonly Endpoint[]): Condition[] {
  const { shapes, machines, versioning } = contract
  const raised = raisedByGuards(contract)
  const fields = [...shapes.values()].flatMap(({ fields }) => [...fields.values()])
  const held = new Set(
    fields.flatMap(({ rules, schema }) =>
      rules.has('cascade') || rules.has('detach') ? [] : (innermost(schema).reference ?? []),
    ),
  )
  const mayRepeat = ({ rules, serverSets }: Field): boolean => rules.has('unique') || (rules.has('id') && !serverSets)
  const repeating = new Set(
    [...shapes.values()].flatMap(({ name, fields }) => ([...fields.values()].some(mayRepeat) ? name : [])),
  )
  const updated = new Set(
    [...machines.values()].flatMap(({ resource, transitions }) =>
      transitions.some(({ move }) => move === 'update') ? resource : [],
    ),
  )

  const hasBody = ({ request }: Endpoint): boolean => request.kind !== 'none'
  const does = ({ does }: Endpoint, kinds: readonly string[], resources?: ReadonlySet<string>): boolean =>
    kinds.includes(does.kind) && 'resource' in does && (resources?.has(does.resource) ?? true)
  const CHANGES = ['update', 'replace', 'put']
  const arises: Record<Condition, (endpoint: Endpoint) => unknown> = {
    malformed: hasBody,
    invalid: (one) =>
      hasBody(one) ||
      one.parameters.length > 0 ||
      (does(one, ['list']) && !isOpen(one.settings.paging) && one.settings.paging !== 'none'),
    unauthenticated: ({ access }) => ifStated(access)?.requirements.length,
    forbidden: ({ access }) => ifStated(access)?.roles.length,
    'not found': () => true,
    'wrong method': () => true,
    'not acceptable': ({ response }) => response.kind !== 'none',
    'wrong media type': hasBody,
    duplicate: (one) => does(one, ['create', ...CHANGES], repeating),
    'in use': (one) => does(one, ['delete'], held),
    'illegal move': (one) => does(one, ['move']) || does(one, CHANGES, updated),
    stale: (one) => one.settings.conditionalRequests && does(one, [...CHANGES, 'delete', 'move']),
    'key reused': ({ method, settings }) => method === 'POST' && settings.idempotencyHeader,
    'too large': hasBody,
    'rate limited': ({ limits }) => limits.rates.length,
    'timed out': ({ limits }) => limits.timeOut,
    'unknown version': () => !isOpen(versioning.selectedBy),
    'retired version': () => versioning.versions.some(({ sunset }) => sunset !== undefined),
    internal: () => true,
  }
  return (Object.keys(CONDITIONS) as Condition[]).filter((condition) => {
    const uncovered = endpoints.filter(({ errors }) => !coveredBy(errors).has(condition))
    return (
      uncovered.some(arises[condition]) ||
      (raised.has(condition) && uncovered.length === endpoints.length && endpoints.length > 0)
    )
  })
}

/** The conditions and codes that guards raise when they fail. */
export const raisedByGuards = memo(({ shapes, machines, endpoints }: Contract): ReadonlySet<OrOpen<string>> => {
  const guards = (raises: string, all: readonly (OrOpen<Guard> | undefined)[]): OrOpen<string>[] =>
    all.flatMap((guard) => (!guard || isOpen(guard) ? (guard ?? []) : (guard.otherwise ?? raises)))
  return new Set([
    ...guards(
      'invalid',
      [...shapes.values()].flatMap(({ mustHold }) => mustHold),
    ),
    ...guards(
      'illegal move',
      [...machines.values()].flatMap(({ transitions }) => transitions.map(({ guard }) => guard)),
    ),
    ...guards(
      'forbidden',
      endpoints.map(({ guard }) => guard),
    ),
  ])
})
