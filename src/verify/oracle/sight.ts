import { isScalar, own } from '../../base/json.js'
import { shownAt } from '../../expr/declared-bodies.js'
import { programFor, templateFor } from '../../expr/programs.js'
import { tenantPlaceOf } from '../../model/accounts.js'
import type { Contract } from '../../model/contract.js'
import { scopedParents } from '../../model/endpoint-facts.js'
import type { Endpoint } from '../../model/endpoints.js'
import { ifStated, isOpen } from '../../model/open.js'
import { isStatedEndpoint } from '../../model/openness.js'
import { allLookups, type Lookup, lookupsOf } from '../../model/path-lookups.js'
import { fieldWith, isHidden, isHideable, type Resource } from '../../model/resources.js'
import { actionOf, payloadShape, resourceOf } from '../exchange/schemas.js'
import { type Actor, hasRole, hasScopes, isKnown } from './actor.js'
import { Evaluator } from './evaluator.js'
import type { Hiding, Situation } from './forecast.js'
import { hidingOf } from './hiding.js'
import { type Entry, existsFor, idOf, type Records } from './ledger.js'
import { valueAlong } from './lookups.js'

/** What the `read` and `list` endpoints show of one record to one caller. */
export interface Sight {
  /** The fields that some endpoint may show. With none, the record is not the caller's to see. */
  readonly atMost: ReadonlySet<string>
  /** Whether some endpoint surely shows the whole record. */
  readonly isWhole: boolean
}

export const readersOf = (contract: Contract, resource: Resource): Endpoint[] =>
  contract.endpoints.filter((endpoint) =>
    actionOf(endpoint) === 'custom'
      ? endpoint.method === 'GET' && payloadShape(contract, endpoint, 'response') === resource
      : ['read', 'list'].includes(actionOf(endpoint) ?? '') && resourceOf(contract, endpoint) === resource,
  )

/** `Visible if` is tested over `ledgerOfRows`, since for a deletion that is the one from before it. */
export async function sightOf(
  situation: Situation,
  actor: Actor | undefined,
  self: Entry,
  ledger: Records,
  ledgerOfRows: Records = ledger,
): Promise<Sight> {
  const { contract, window } = situation
  const evaluator = new Evaluator(contract, actor, window)
  const hidingFor = (entry: Entry): Promise<Hiding> => hidingOf(evaluator, entry, ledgerOfRows)
  const hiding = await hidingFor(self)
  const atMost = new Set<string>()
  let isWhole = false
  for (const endpoint of existsFor(self, actor) && typeof hiding !== 'object'
    ? readersOf(contract, self.resource)
    : []) {
    const isShown = await shows(situation, endpoint, actor, self, ledger, hidingFor)
    if (isShown === false) continue
    const fields = fieldsShownBy(contract, endpoint, self.resource)
    for (const name of fields) atMost.add(name)
    const isPlain =
      ifStated(endpoint.response)?.kind === 'declared'
        ? self.resource.policies.declaredReplies === 'as stored'
        : payloadShape(contract, endpoint, 'response') === self.resource
    const lacks = [...self.resource.fields.values()].some((field) => !isHidden(field) && !fields.includes(field.name))
    isWhole ||=
      isShown === true && isPlain && !lacks && shownAt(endpoint) !== undefined && actionOf(endpoint) !== 'custom'
  }
  return { atMost, isWhole: isWhole && hiding === 'visible' }
}

/** Whether the endpoint shows the record to the actor. Undefined if that cannot be known. */
async function shows(
  { contract, window }: Situation,
  endpoint: Endpoint,
  actor: Actor | undefined,
  self: Entry,
  ledger: Records,
  hidingFor: (entry: Entry) => Promise<Hiding>,
): Promise<boolean | undefined> {
  const access = ifStated(endpoint.access)
  if (access && isKnown(actor) && !access.anyone && !(actor && hasRole(actor, access))) return false
  if (!isStatedEndpoint(contract, endpoint)) return undefined
  const named = endpoint.pathFields.get(tenantPlaceOf(contract, endpoint)?.name ?? '')
  if (named !== undefined && isKnown(actor) && String(own(self.fields, named)) !== actor?.tenant) return false
  const { roles, requirements } = endpoint.access
  const mayLackAccess = isKnown(actor)
    ? actor && requirements.some((requirement) => !hasScopes(actor, requirement))
    : roles.length > 0 || requirements.flat().some(({ scopes }) => scopes.length > 0)
  const needsSecret = [...endpoint.pathFields.values()].some((name) =>
    [self.resource.fields.get(name)].some((field) => field && isHidden(field)),
  )
  let answer = mayLackAccess || needsSecret || !isPlainlyReached(contract, endpoint, self, ledger) ? undefined : true
  for (const { field, target } of scopedParents(contract, endpoint)) {
    const parent = ledger.of(target).findLast((entry) => idOf(entry) === own(self.fields, field.name))
    const hiding = parent && (await hidingFor(parent))
    if ((parent && !existsFor(parent, actor)) || typeof hiding === 'object') return false
    if (hiding !== 'visible') answer = undefined
  }
  for (const rule of [endpoint.selects, endpoint.guard?.holds]) {
    if (!rule) continue
    const dependsOnRequest = programFor(contract, rule).uses('params')
    const { surely } = dependsOnRequest
      ? { surely: undefined }
      : await new Evaluator(contract, actor, window).holds(rule, { self }, ledger)
    if (surely === false) return false
    if (surely === undefined) answer = undefined
  }
  return answer
}

/** Whether the references in the path lead to records that every caller has, by values that are no secret. */
function isPlainlyReached(contract: Contract, endpoint: Endpoint, self: Entry, ledger: Records): boolean {
  const isPlain = ({ target, parameters }: Lookup): boolean =>
    !fieldWith(target, 'owner') &&
    !isHideable(target) &&
    (!fieldWith(target, 'tenant') || fieldWith(self.resource, 'tenant') !== undefined) &&
    ![...parameters.values()].some(isHidden)
  return (
    allLookups(lookupsOf(contract, endpoint)).every(isPlain) &&
    [...endpoint.pathSteps.values()].every((steps) => isScalar(valueAlong(ledger, self, steps)))
  )
}

function fieldsShownBy(contract: Contract, endpoint: Endpoint, resource: Resource): string[] {
  const { response, templates } = endpoint
  if (!isOpen(response) && response.kind === 'none') return []
  if (response.kind === 'file') return [response.field]
  const shape = payloadShape(contract, endpoint, 'response') ?? resource
  const [template, name] = actionOf(endpoint) === 'list' ? [templates.list, 'items'] : [templates.item, 'self']
  const program = template && templateFor(contract, template)
  return [...shape.fields.values()]
    .filter((field) => !isHidden(field) && (!program || program.locate(name) || program.fieldsOf(name).has(field.name)))
    .map((field) => field.name)
}
