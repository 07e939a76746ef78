import { own, sameJson } from '../../base/json.js'
import { plainName, singular, wordsOf } from '../../base/words.js'
import type { Change } from '../../engine/context.js'
import type { Contract } from '../../model/contract.js'
import { type Endpoint, nameOf } from '../../model/endpoints.js'
import { isOpen } from '../../model/open.js'
import type { Resource } from '../../model/resources.js'
import { flatten } from '../../schema/flatten.js'
import { endpointsOf, lastWordOf, resourcesByNoun } from '../resource-names.js'

/** One write to a record. */
export interface Write extends Change {
  readonly actions: readonly string[]
  /** The endpoint that made it, unless it was a timer or the console. */
  readonly endpoint?: Endpoint
}

/** The writes to a resource that a webhook tells of. */
export interface Trigger {
  readonly resource: Resource
  /** Such as `create Order`. */
  readonly shown: string
  fits(write: Write): boolean
}

const CREATED = /^(?:create|created|creation|new|add|added|insert|inserted|registered)$/
const UPDATED = /^(?:update|updated|change|changed|modify|modified|edit|edited)$/
const DELETED = /^(?:delete|deleted|deletion|remove|removed|destroy|destroyed)$/
const VERBS_OF_METHODS = new Map(Object.entries({ POST: CREATED, PUT: UPDATED, PATCH: UPDATED, DELETE: DELETED }))

/** The words of a name that say only that it is a webhook's. */
const FILLER = /^(?:on|was|is|has|been|event|webhook|hook|notification|notify|callback|publish|payload|post|v\d+)$/

const STATE_FIELD = /(?:status|state|phase|stage)$/

const IRREGULAR = new Map(
  Object.entries({ paid: 'pay', sent: 'send', succeeded: 'success', held: 'hold', sold: 'sell', built: 'build' }),
)

/** A word without its ending, so that `cancel`, `canceled` and `cancelled` are one. */
const stem = (word: string): string =>
  (IRREGULAR.get(word) ?? singular(word))
    .replace(/ied$/, 'y')
    .replace(/e?d$|e$/, '')
    .replace(/(.)\1$/, '$1')

const stems = (name: string): string => wordsOf(name).map(stem).join(' ')

const isDelete = ({ actions }: Write): boolean => actions.includes('delete')

/** The resources that a name is about, by its longest noun, and its words that say what happened to them. */
export function readName(contract: Contract, name: string): { resources: readonly Resource[]; outcome: string[] }[] {
  const words = wordsOf(name)
  const meant = (some: string[]): string[] => some.filter((word) => !FILLER.test(word))
  const readings = []
  for (let length = words.length; length > 0; length--) {
    for (let from = 0; from + length <= words.length; from++) {
      const noun = words.slice(from, from + length)
      const resources = resourcesByNoun(contract).get([...noun.slice(0, -1), singular(noun.at(-1) ?? '')].join(''))
      // What stands before the noun is the verb, as in `newPet`, or else a namespace, as in `billing.invoice.paid`.
      const [before, after] = [meant(words.slice(0, from)), meant(words.slice(from + length))]
      const isFiller = noun.every((word) => FILLER.test(word))
      if (resources)
        readings.push({
          resources: inNamespace(contract, resources, before),
          outcome: after.length > 0 ? after : before,
          isFiller,
        })
    }
  }
  // In `OrderCreatedEvent`, `Event` is no resource, although the contract may have one of that name.
  const isOwnNoun = words.filter((word) => !FILLER.test(word)).length <= 1
  return readings.filter(({ isFiller }) => !isFiller || isOwnNoun)
}

/** Of the resources that share a noun, those whose paths have a word of the namespace, or else all. */
function inNamespace(contract: Contract, resources: readonly Resource[], namespace: string[]): readonly Resource[] {
  const within = resources.filter((resource) =>
    endpointsOf(contract, resource).some(({ path }) =>
      wordsOf(path).some((word) => namespace.includes(singular(word))),
    ),
  )
  return within.length > 0 ? within : resources
}

/** The operations with no stated or inferred behaviour whose method and path say what a name says, as `POST /pets` does for `newPet`. */
export function openOperationsFor({ endpoints }: Contract, name: string): Endpoint[] {
  const words = wordsOf(name).filter((word) => !FILLER.test(word))
  return endpoints.filter(({ does, method, path }) => {
    const [last = '', previous = ''] = path
      .split(/[/:]/)
      .filter((segment) => /^[^{]/.test(segment))
      .reverse()
    const verbs = VERBS_OF_METHODS.get(method)
    if (!isOpen(does) || !verbs) return false
    const rest = stems(words.filter((word) => !verbs.test(word)).join(' '))
    if (words.some((word) => verbs.test(word))) return ` ${rest}`.endsWith(` ${stems(last)}`)
    return method === 'POST' && ` ${rest}`.endsWith(` ${stems(previous)} ${stems(last)}`)
  })
}

/** The words of a name that can stand for a write to any resource. */
export const plainVerbsIn = (name: string): string[] =>
  wordsOf(name).filter((word) => [CREATED, UPDATED, DELETED].some((verbs) => verbs.test(word)))

/** The trigger for what happened, such as `created`, `status changed` or `paid`, if the contract has such a write. */
export function triggerFor(contract: Contract, resource: Resource, outcome: readonly string[]): Trigger | undefined {
  const { name } = resource
  const verb = outcome.join(' ')
  if (CREATED.test(verb)) return { resource, shown: `create ${name}`, fits: ({ old }) => !old }
  if (DELETED.test(verb)) return { resource, shown: `delete ${name}`, fits: isDelete }
  if (UPDATED.test(verb)) return { resource, shown: `update ${name}`, fits: (it) => Boolean(it.old) && !isDelete(it) }
  const fields = [...resource.fields.values()]
  const changes = ({ self, old }: Write, field: string): boolean => !sameJson(own(self, field), old && own(old, field))
  const named = outcome.filter((word) => !UPDATED.test(word)).join('')
  const changed = outcome.some((word) => UPDATED.test(word)) && fields.find((field) => plainName(field.name) === named)
  if (changed)
    return {
      resource,
      shown: `${name}.${changed.name} changes`,
      fits: (it) => Boolean(it.old) && changes(it, changed.name),
    }

  const wanted = outcome.map(stem).join(' ')
  if (wanted === '') return undefined
  for (const field of fields) {
    const { enum: values = [], type } = flatten(field.schema)
    const isState = field.rules.has('state') || STATE_FIELD.test(plainName(field.name))
    const value = isState
      ? values.find((each) => stems(String(each)) === wanted)
      : (type === 'boolean' && stems(field.name).replace(/^is /, '') === wanted) || undefined
    if (value === undefined) continue
    const fits = (it: Write): boolean => own(it.self, field.name) === value && changes(it, field.name)
    return { resource, shown: `${name}.${field.name} becomes ${value}`, fits }
  }
  const endpoints = endpointsOf(contract, resource, 'create', 'update', 'move').filter((endpoint) => {
    const { does, declared } = endpoint
    const firstWords = [declared?.summary, declared?.operationId].map((text) => wordsOf(text ?? '')[0] ?? '')
    const verbs = does.kind === 'move' ? [does.move] : does.kind === 'create' ? firstWords : [lastWordOf(endpoint)]
    return verbs.some((each) => stems(each) === wanted)
  })
  if (endpoints.length > 0) {
    const fits = ({ endpoint }: Write): boolean => endpoints.some((each) => each === endpoint)
    return { resource, shown: endpoints.map(nameOf).join(', '), fits }
  }
  // A state that is free text may become any word.
  const free = fields.find((field) => /^(?:status|state)$/i.test(field.name) && !flatten(field.schema).enum)
  if (!free || outcome.length > 1) return undefined
  const fits = (it: Write): boolean => stems(String(own(it.self, free.name))) === wanted && changes(it, free.name)
  return { resource, shown: `${name}.${free.name} becomes ${verb}`, fits }
}
