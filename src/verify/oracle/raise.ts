import { templateFor } from '../../expr/programs.js'
import { dependsOnReader, formulasFor, reachOf } from '../../expr/reach.js'
import type { Contract } from '../../model/contract.js'
import type { Endpoint } from '../../model/endpoints.js'
import type { EventRule } from '../../model/events.js'
import { ifStated, isOpen } from '../../model/open.js'
import { isHideable, type Resource } from '../../model/resources.js'
import type { Actor } from './actor.js'
import { Evaluator } from './evaluator.js'
import type { Forecast } from './forecast.js'
import { hidingOf } from './hiding.js'
import type { Entry, Records } from './ledger.js'
import { type Sight, sightOf } from './sight.js'

/** An event that a write must, or may, have raised. */
export interface Raised {
  readonly rule: EventRule
  readonly isSure: boolean
  /** Whether its write was one of several at once, whose order is not known for sure. */
  readonly isRaced?: boolean
  readonly self: Entry
  readonly old: Entry | undefined
  readonly forecast: Forecast
  /**
   * The records as the write left them, for checking derived fields. Absent where those could be from either side of a
   * deletion, or depend on the receiver.
   */
  readonly ledger: Records | undefined
  /** What each caller may be given of it. */
  readonly audience: ReadonlyMap<Actor | undefined, Sight>
}

interface Cause {
  readonly action: string
  readonly isSure: boolean
  readonly self: Entry
  readonly old: Entry | undefined
}

/** The events of an accepted write, by an endpoint or by the action of that name, and of its effects. `entry` is what it wrote. */
export async function raise(
  forecast: Forecast,
  by: Endpoint | string,
  entry: Entry,
  actors: readonly Actor[],
): Promise<Raised[]> {
  const { result, beforeEffects, deeds } = forecast
  const isRewritten = beforeEffects?.result !== undefined && beforeEffects.result !== result
  const raised = await raiseOwn(forecast, by, (isRewritten && beforeEffects.result) || entry, actors)
  for (const { forecast: next, action, isSure } of deeds) {
    // No event can be known for that of a record whose id no reply has shown.
    const isKnown = ({ self }: Raised): boolean => isSure && !self.unseen.has(self.resource.id.name)
    const events = next.result ? await raise(next, action, next.result, actors) : []
    raised.push(...events.map((event) => ({ ...event, isSure: event.isSure && isKnown(event) })))
  }
  return raised
}

async function raiseOwn(
  forecast: Forecast,
  by: Endpoint | string,
  entry: Entry,
  actors: readonly Actor[],
): Promise<Raised[]> {
  const { contract } = forecast.situation
  if (!forecast.result || contract.events.rules.length === 0) return []
  const { others } = forecast.beforeEffects ?? forecast
  const ledger = forecast.situation.ledger.with([entry, ...others])
  const body = ifStated(contract.events.body)
  // What a template looks up is given only to a receiver that could read it.
  const looksUp = body && templateFor(contract, body).fetches.length > 0
  const showsOld = body && templateFor(contract, body).uses('old')
  const raised: Raised[] = []
  for (const { action, isSure, self, old } of causesOf(forecast, others, by, entry)) {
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
      const audience = new Map<Actor | undefined, Sight>()
      for (const actor of [...actors, undefined]) {
        const sight = await sightInEvent(forecast, actor, { action, self, old }, ledger)
        const lacksOld = showsOld && old && !(await sightOf(forecast.situation, actor, old, ledger)).isWhole
        audience.set(actor, lacksOld || looksUp ? { ...sight, isWhole: false } : sight)
      }
      raised.push({
        rule,
        isSure: isSure && holds === true && !isRepeat,
        self,
        old,
        forecast,
        ledger: action === 'delete' || derivesByCaller(contract, self.resource) ? undefined : ledger,
        audience,
      })
    }
  }
  return raised
}

/** What a receiver may be given of an event's record. One from whom the write hid it may get it as it was. */
async function sightInEvent(
  { situation }: Forecast,
  actor: Actor | undefined,
  { action, self, old }: Omit<Cause, 'isSure'>,
  ledger: Records,
): Promise<Sight> {
  const sight = await sightOf(situation, actor, self, ledger, action === 'delete' ? situation.ledger : ledger)
  if (!old || !isHideable(self.resource) || sight.isWhole || action === 'delete') return sight
  const hiding = await hidingOf(new Evaluator(situation.contract, actor, situation.window), self, ledger)
  if (hiding === 'visible') return sight
  const { atMost } = await sightOf(situation, actor, old, ledger)
  return { atMost: new Set([...sight.atMost, ...atMost]), isWhole: false }
}

const derivesByCaller = (contract: Contract, resource: Resource): boolean =>
  formulasFor(contract, resource, resource.fields.keys()).some(({ expression, shape }) =>
    dependsOnReader(contract, resource, reachOf(contract, expression, shape)),
  )

function causesOf(
  { target: old, situation }: Forecast,
  others: readonly Entry[],
  by: Endpoint | string,
  self: Entry,
): Cause[] {
  const does = typeof by === 'string' ? undefined : ifStated(by.does)
  const action = typeof by === 'string' ? by : does?.kind === 'move' ? does.move : (does?.kind ?? '')
  if (action === 'delete') {
    const changed = others.map((other): Cause => {
      const before = situation.ledger.current(other)
      const isCascade = other.lifecycle === 'cascaded'
      return {
        action: isCascade ? 'delete' : 'update',
        isSure: isCascade && before.lifecycle === 'live',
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
