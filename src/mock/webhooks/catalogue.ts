import { isObject, own } from '../../base/json.js'
import { memo } from '../../base/memo.js'
import { plainName } from '../../base/words.js'
import { mainContent } from '../../expr/declared-bodies.js'
import { type Contract, resourceNamed, resourcesOf } from '../../model/contract.js'
import type { Callback, Declared } from '../../model/declared.js'
import { type Endpoint, nameOf } from '../../model/endpoints.js'
import { type EventRule, webhooksOf } from '../../model/events.js'
import type { Expression } from '../../model/expression.js'
import { ifStated } from '../../model/open.js'
import type { Resource } from '../../model/resources.js'
import type { Schema } from '../../model/schema.js'
import { casesOf } from '../../schema/cases.js'
import { flatten, propertiesOf } from '../../schema/flatten.js'
import { holdsRecordOf } from './record-place.js'
import { openOperationsFor, plainVerbsIn, readName, type Trigger, triggerFor } from './triggers.js'

/** A request that the contract says the service sends. A webhook whose body has several types gives one for each. */
export interface Message {
  readonly kind: 'webhook' | 'callback'
  /** The name by which it is shown and asked for: the type that its body fixes, or else its key. */
  readonly name: string
  /** Its key in `webhooks` or `callbacks`. */
  readonly key: string
  readonly declared: Declared
  /** The schema of its body, narrowed to its type. */
  readonly schema: Schema | undefined
  /** The resource that it is about, if that can be told. */
  readonly resource: Resource | undefined
  readonly triggers: readonly Trigger[]
  /** The operations that store nothing, and that it follows for lack of a write. */
  readonly operations?: readonly Endpoint[]
  /** A condition of part 6, where `x-ninefold` states when it is sent. */
  readonly onlyIf?: Expression
  /** Whether `x-ninefold` states when it is sent, so that the engine delivers it to stated subscriptions. */
  readonly isStated?: boolean
  /** For a callback, the operation that it follows, and the address as the contract writes it. */
  readonly after?: { readonly endpoint: Endpoint; readonly address: string }
}

/** Whether a member of a body says which event it is. */
export const namesEvent = (member: string): boolean =>
  /^(?:(?:event|webhook|notification)?type|event(?:name|code)?|action|topic)$/.test(plainName(member))

/** The webhooks of a contract, each with the writes that it tells of. */
export const webhookMessages: (contract: Contract) => readonly Message[] = memo((contract: Contract) =>
  webhooksOf(contract.events)
    .flatMap((rule) => messagesFor(contract, rule))
    .map((message) =>
      message.triggers.length > 0 ? message : { ...message, operations: openOperationsFor(contract, message.name) },
    ),
)

/** The callbacks that follow an operation. */
export const callbackMessages = (contract: Contract, endpoint: Endpoint): Message[] =>
  (endpoint.declared?.callbacks ?? []).map(({ name, address, declared }: Callback) => ({
    kind: 'callback',
    name,
    key: name,
    declared,
    schema: mainContent(declared.body?.content)?.schema,
    resource: 'resource' in endpoint.does ? resourceNamed(contract, endpoint.does.resource) : undefined,
    triggers: [],
    after: { endpoint, address },
  }))

export const allMessages = (contract: Contract): Message[] => [
  ...webhookMessages(contract),
  ...contract.endpoints.flatMap((endpoint) => callbackMessages(contract, endpoint)),
]

/** What sends a message by itself, in a few words each. */
export const showWhen = ({ after, triggers, operations = [] }: Message): string[] =>
  after ? [nameOf(after.endpoint)] : [...triggers.map(({ shown }) => shown), ...operations.map(nameOf)]

function messagesFor(contract: Contract, rule: EventRule & { readonly declared: Declared }): Message[] {
  const { type: key, declared } = rule
  const content = mainContent(declared.body?.content)
  const common = { kind: 'webhook', key, declared, schema: content?.schema } as const
  const stated = ifStated(rule.when)?.map(
    ({ action, resource }): Trigger => ({
      resource: resourceNamed(contract, resource),
      shown: `${action} ${resource}`,
      fits: ({ actions }) => actions.includes(action),
    }),
  )
  if (stated)
    return [
      {
        ...common,
        name: key,
        resource: stated[0]?.resource,
        triggers: stated,
        onlyIf: ifStated(rule.onlyIf),
        isStated: true,
      },
    ]
  const own = [key, declared.operationId ?? '']
  const byOwnName = match(contract, own, content?.schema)
  const types = content?.schema ? typesIn(content.schema) : []
  // Webhooks that have a name each may still share one schema, which then lists all their types.
  const meant = types.filter(({ type }) => own.some((name) => plainName(name).includes(plainName(type))))
  const longest = meant.toSorted((a, b) => b.type.length - a.type.length).slice(0, 1)
  const typed = (longest.length > 0 ? longest : types).map(({ type, schema }) => {
    const isWholeName = readName(contract, type).length > 0 || /[.:/]/.test(type)
    const name = isWholeName ? type : types.length === 1 || longest.length > 0 ? key : `${key}.${type}`
    return { ...common, name, schema, ...match(contract, [name], schema) }
  })
  if (typed.some(({ triggers }) => triggers.length > 0)) return typed
  if (typed.length === 1)
    return typed.map((one) => ({ ...one, ...byOwnName, resource: byOwnName.resource ?? one.resource }))
  if (typed.length > 1 && byOwnName.triggers.length === 0 && typed.some(({ name }) => !name.startsWith(`${key}.`)))
    return typed
  const shown = (content?.examples ?? []).flatMap(({ value }) => (isObject(value) ? typeShownIn(value) : []))
  const found =
    byOwnName.triggers.length > 0
      ? byOwnName
      : match(contract, [...own, ...shown.slice(0, 1), declared.summary ?? ''], content?.schema)
  return [{ ...common, name: key, ...found }]
}

const typeShownIn = (example: Parameters<typeof own>[0]): string[] =>
  Object.keys(example)
    .filter(namesEvent)
    .flatMap((name) => (typeof own(example, name) === 'string' ? String(own(example, name)) : []))

/** Each type of event that a body's schema allows, with the schema narrowed to it. */
function typesIn(body: Schema): { type: string; schema: Schema }[] {
  return casesOf(body).flatMap((flat) => {
    const listed = [...propertiesOf(flat)].flatMap(([name, property]) => {
      const { enum: values, default: usual } = flatten(property)
      const types = (values ?? [usual]).filter((value) => typeof value === 'string')
      return namesEvent(name) && types.length > 0 ? { name, types } : []
    })
    // Of `type: event` and `action: created`, the one with more to say counts.
    const [member] = listed.toSorted((a, b) => b.types.join().length - a.types.join().length)
    return (member?.types ?? []).map((type) => {
      const fixed: Schema = {
        properties: new Map([[member?.name ?? '', { enum: [type] }]]),
        required: [member?.name ?? ''],
      }
      return { type, schema: { allOf: [flat, fixed] } }
    })
  })
}

/** The resource and the writes that the first telling name stands for. The body's schema may name the resource. */
function match(
  contract: Contract,
  names: readonly string[],
  schema: Schema | undefined,
): Pick<Message, 'resource' | 'triggers'> {
  const isHeld = (resource: Resource): boolean => schema !== undefined && holdsRecordOf(schema, resource)
  let about: Resource | undefined
  for (const name of names) {
    for (const { resources, outcome } of readName(contract, name)) {
      const meant = resources.some(isHeld) ? resources.filter(isHeld) : resources
      const triggers = meant.flatMap((resource) => triggerFor(contract, resource, outcome) ?? [])
      if (triggers.length > 0) return { resource: triggers[0]?.resource, triggers }
      about ??= meant[0]
    }
  }
  const held = about ? undefined : resourcesOf(contract).find(isHeld)
  const outcomes = names.flatMap((name) => [
    plainVerbsIn(name),
    name
      .split(/[^A-Za-z]|(?=[A-Z])/)
      .slice(-1)
      .map(plainName),
  ])
  const trigger = held && outcomes.map((outcome) => triggerFor(contract, held, outcome)).find(Boolean)
  return { resource: about ?? held, triggers: trigger ? [trigger] : [] }
}
