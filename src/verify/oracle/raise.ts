import { type Json, type JsonObject, own } from '../../base/json.js'
import type { Contract } from '../../model/contract.js'
import type { Endpoint } from '../../model/endpoints.js'
import type { EventRule } from '../../model/events.js'
import { ifStated, isOpen } from '../../model/open.js'
import { actionOf, resourceOf } from '../exchange/schemas.js'
import { type Actor, hasRole, isKnown } from './actor.js'
import { Evaluator } from './evaluator.js'
import type { Forecast } from './forecast.js'
import { type Entry, existsFor, type Records } from './ledger.js'
import { objectOf } from './values.js'

/** An event that a write must, or may, have raised. */
export interface Raised {
  readonly rule: EventRule
  readonly isSure: boolean
  /** Its write was one of several at once, whose order is not known for sure. */
  readonly isRaced?: boolean
  readonly self: Entry
  readonly old: Entry | undefined
  readonly forecast: Forecast
  /** The records as the write left them. Absent for a deletion, whose derived fields could be from either side of it. */
  readonly ledger: Records | undefined
  /** Whether each caller's stream shows it. Nothing where that cannot be known. */
  readonly audience: ReadonlyMap<Actor | undefined, boolean | undefined>
}

interface Cause {
  readonly action: string
  readonly isSure: boolean
  readonly self: Entry
  readonly old: Entry | undefined
}

/** The events of an accepted write, by an endpoint or by the timed move of that name. `entry` is what it wrote. */
export async function raise(
  forecast: Forecast,
  by: Endpoint | string,
  entry: Entry,
  actors: readonly Actor[],
): Promise<Raised[]> {
  const { contract } = forecast.situation
  if (!forecast.result || contract.events.rules.length === 0) return []
  const ledger = forecast.situation.ledger.with([entry, ...forecast.others])
  const followers = !contract.events.stream ? [] : contract.parts.authentication.state === 'none' ? [undefined] : actors
  const raised: Raised[] = []
  for (const { action, isSure, self, old } of causesOf(forecast, by, entry)) {
    for (const rule of contract.events.rules) {
      const isTriggered = ifStated(rule.when)?.some(
        (trigger) => trigger.action === action && trigger.resource === self.resource.name,
      )
      if (!isTriggered) continue
      const { onlyIf } = rule
      const holds = !onlyIf
        ? true
        : isOpen(onlyIf)
          ? undefined
          : (await forecast.evaluator.holds(onlyIf, { ...forecast.subject(self), old }, ledger)).surely
      if (holds === false) continue
      // Two rows with one type may raise one event or two.
      const isRepeat = raised.some((other) => other.rule.type === rule.type && other.self.key === self.key)
      const audience = new Map<Actor | undefined, boolean | undefined>()
      for (const actor of followers) audience.set(actor, await isShownTo(forecast, actor, self, ledger))
      raised.push({
        rule,
        isSure: isSure && holds === true && !isRepeat,
        self,
        old,
        forecast,
        ledger: action === 'delete' ? undefined : ledger,
        audience,
      })
    }
  }
  return raised
}

function causesOf({ target: old, others, situation }: Forecast, by: Endpoint | string, self: Entry): Cause[] {
  const does = typeof by === 'string' ? undefined : ifStated(by.does)
  const action = typeof by === 'string' ? by : does?.kind === 'move' ? does.move : (does?.kind ?? '')
  if (action === 'delete') {
    const changed = others.map((other): Cause => {
      const before = situation.ledger.current(other)
      const isCascade = other.standing === 'cascaded'
      return {
        action: isCascade ? 'delete' : 'update',
        isSure: isCascade && before.standing === 'live',
        self: isCascade ? before : other,
        old: before,
      }
    })
    return [{ action, isSure: true, self: old ?? self, old }, ...changed]
  }
  // The language does not say whether `put` also counts as what it turned out to do.
  const alike = action === 'put' ? (old ? ['replace', 'update'] : ['create']) : action === 'replace' ? ['update'] : []
  return [action, ...alike].map((name) => ({ action: name, isSure: name === action, self, old }))
}

/** Whether the `Roles` and `Selects` of some `read` or `list` endpoint show the record to the caller. */
async function isShownTo(
  { situation }: Forecast,
  actor: Actor | undefined,
  self: Entry,
  ledger: Records,
): Promise<boolean | undefined> {
  const { contract, window } = situation
  if (!existsFor(self, actor)) return false
  let answer: boolean | undefined = false
  for (const endpoint of readersOf(contract, self)) {
    const [access, { selects }] = [ifStated(endpoint.access), endpoint]
    if (access && isKnown(actor) && !access.anyone && !(actor && hasRole(actor, access))) continue
    const isOpenToDoubt = !access || isOpen(selects) || (!isKnown(actor) && access.roles.length > 0)
    const params = paramsFor(endpoint, self)
    const holds = isOpenToDoubt
      ? undefined
      : !selects || (await new Evaluator(contract, actor, window).holds(selects, { self, params }, ledger)).surely
    const dependsOnRequest = ifStated(selects)?.text.includes('params') ?? false
    if (holds === true && !dependsOnRequest) return true
    if (holds !== false || dependsOnRequest) answer = undefined
  }
  return answer
}

const readersOf = (contract: Contract, { resource }: Entry): Endpoint[] =>
  contract.endpoints.filter(
    (endpoint) => ['read', 'list'].includes(actionOf(endpoint) ?? '') && resourceOf(contract, endpoint) === resource,
  )

const paramsFor = ({ parameters, pathFields }: Endpoint, { fields }: Entry): JsonObject =>
  objectOf([
    ...parameters.map((parameter): [string, Json | undefined] => [parameter.name, parameter.default]),
    ...[...pathFields].map(([name, field]): [string, Json | undefined] => [name, own(fields, field)]),
  ])
