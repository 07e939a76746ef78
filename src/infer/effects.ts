import { plainName, wordsOf } from '../base/words.js'
import type { Schema } from '../model/schema.js'
import { ANYTHING } from '../schema/members.js'
import type { Collection } from './collections.js'
import { isIdentifier } from './names.js'
import type { Operation } from './operation.js'
import { defaultOf, hasOneType, type Property, propertyNamed, typeOf, wordsAllowed } from './schemas.js'
import { nowFor } from './timestamps.js'

/** What an action such as `POST /orders/{id}/cancel` does to its record. */
interface Effect {
  /** The action's name, as one word. */
  readonly verb: string
  readonly state: string | undefined
  /** Expressions, by field. */
  readonly sets: ReadonlyMap<string, string>
}

type Records = Pick<Collection, 'record' | 'noun'>

// Outcomes that are not the verb's regular past.
const OUTCOMES = new Map([
  ['activate', ['active', 'enabled']],
  ['reactivate', ['active']],
  ['deactivate', ['inactive', 'disabled']],
  ['enable', ['active']],
  ['disable', ['inactive']],
  ['resume', ['active', 'running']],
  ['unpause', ['active', 'running']],
  ['unsuspend', ['active']],
  ['start', ['running']],
  ['reopen', ['open']],
  ['pay', ['paid']],
  ['send', ['sent']],
  ['hold', ['held', 'onhold']],
  ['sell', ['sold']],
  ['freeze', ['frozen']],
  ['withdraw', ['withdrawn']],
  ['hide', ['hidden']],
  ['begin', ['begun']],
  ['build', ['built']],
  ['buy', ['bought']],
  ['find', ['found']],
  ['lend', ['lent']],
  ['light', ['lit']],
  ['lose', ['lost']],
  ['take', ['taken']],
  ['win', ['won']],
])
const OPPOSITES = new Map([
  ['disable', 'enable'],
  ['deactivate', 'activate'],
  ['resume', 'pause'],
  ['restore', 'archive'],
  ['reopen', 'close'],
])
const FIRST_STATES = [
  /^(draft|new|created|initial(ized)?)$/,
  /^(pending|queued|placed|submitted|requested|received|todo)$/,
  /pending|^(requires|awaiting|validating|notstarted)/,
  /^(open|active|enabled|available|inprogress|scheduled|processing|running)$/,
]

const pastsOf = (verb: string): string[] =>
  [`${verb}d`, `${verb}ed`, `${verb}${verb.at(-1)}ed`, verb.replace(/y$/, 'ied')].filter((past) => past !== verb)

/** The verb, and the words for what it brings about. */
export const outcomesOf = (verb: string): string[] => [...pastsOf(verb), verb, ...(OUTCOMES.get(verb) ?? [])]

export const stateProperty = ({ record, noun }: Records): Property | undefined =>
  propertyNamed(
    record,
    ['status', 'state', `${noun}status`, `${noun}state`, 'phase'],
    (schema) => hasOneType(schema) && wordsAllowed(schema).length > 1,
  )

/** The effect for which the record has evidence: a state, a flag or a time that is named after the action. */
export function effectOf(operation: Pick<Operation, 'segments'>, collection: Records): Effect {
  const words = wordsOf(operation.segments.at(-1) ?? '')
  const verb = words.filter((word, index) => index === words.length - 1 || !/^(mark|set|as)$/.test(word)).join('')
  const states = wordsAllowed(stateProperty(collection)?.schema ?? ANYTHING)
  const named = outcomesOf(verb).flatMap((outcome) => states.filter((state) => plainName(state) === outcome))
  const undone = OPPOSITES.get(verb) ?? /^un(.+)/.exec(verb)?.[1]
  const sets = new Map<string, string>()
  const set = (names: string[], value: (schema: Schema) => string | undefined): void => {
    const property = propertyNamed(collection.record, names, (schema) => value(schema) !== undefined)
    if (property && isIdentifier(property.name)) sets.set(property.name, value(property.schema) ?? '')
  }
  const flags = (of: string): string[] => outcomesOf(of).flatMap((outcome) => [outcome, `is${outcome}`])
  const flag = (value: string) => (schema: Schema) =>
    typeOf(schema) === 'boolean' && hasOneType(schema) ? value : undefined
  set(flags(verb), flag('true'))
  if (undone) set(flags(undone), flag('false'))
  set(
    outcomesOf(verb).flatMap((outcome) => [`${outcome}at`, `${outcome}on`]),
    nowFor,
  )
  return { verb: words.join('_'), state: named[0], sets }
}

export const readsAsBeginning = (state: string): boolean => FIRST_STATES.some((words) => words.test(plainName(state)))

/** The state of a new record: the default, or one whose name says that nothing has happened yet. */
export function firstState({ schema }: Property, reached: ReadonlySet<string>): string | undefined {
  const [states, stated] = [wordsAllowed(schema), defaultOf(schema)]
  if (typeof stated === 'string' && states.includes(stated)) return stated
  const early = FIRST_STATES.flatMap((words) => states.filter((state) => words.test(plainName(state))))
  return early[0] ?? states.find((state) => !reached.has(state))
}
