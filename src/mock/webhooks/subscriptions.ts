import { entriesOf, isList, isObject, type Json, type JsonObject, own, sameJson } from '../../base/json.js'
import { memo } from '../../base/memo.js'
import { plainName, singular, wordsOf } from '../../base/words.js'
import type { Context } from '../../engine/context.js'
import { isWebAddress } from '../../engine/rule-effects.js'
import { queryOf, recordIn, selectionIn } from '../../engine/selection.js'
import { type Contract, resourcesOf } from '../../model/contract.js'
import { fieldWith, type Resource } from '../../model/resources.js'
import { isMadeUp } from '../../schema/samples/hosts.js'
import { endpointsOf, lastWordOf } from '../resource-names.js'
import type { Message } from './catalogue.js'

/** Where a message is to go. */
export interface Receiver {
  readonly url: string
  /** What to sign it with. */
  readonly secret?: string
  /** The record that holds the address. */
  readonly subscription?: { readonly resource: string; readonly id: Json | undefined }
}

const SUBSCRIBES = /^(?:webhook|hook|subscription|subscribe|subscriber|endpoint|callback|listener|notification)$/

/** Plain names of the members of a subscription. */
const HOOK_ADDRESS = /^(?:webhook|hook|callback|notification|notify)(?:url|uri|endpoint)?s?$/
const ADDRESS =
  /^(?:(?:target|endpoint|destination|delivery|payload|post|receiver)?(?:url|uri)|endpoint|address|target|destination)s?$/
const EVENTS = /^(?:(?:enabled|subscribed|filter|webhook)?(?:event|topic|trigger)(?:type|name)?s?|(?:filter)?types)$/
const SECRET = /secret(?:key)?$|^signingkey$/

/** Whether a resource's or a path's name is one for subscriptions. */
export const namesSubscription = (name: string): boolean =>
  wordsOf(name).some((word) => SUBSCRIBES.test(singular(word)))

const isSubscription = (contract: Contract, resource: Resource): boolean =>
  fieldWith(resource, 'webhook url') !== undefined ||
  [resource.name, ...endpointsOf(contract, resource, 'create').map(lastWordOf)].some(namesSubscription)

/** What a field of a subscription holds, by its rule or else by its name. */
export function partOfSubscription(contract: Contract, resource: Resource, name: string): 'url' | 'events' | undefined {
  const holds = (rule: 'webhook url' | 'webhook events', usual: RegExp[]): boolean => {
    const stated = fieldWith(resource, rule)
    if (stated) return stated.name === name
    return (
      contract.events.rules.some(({ declared }) => declared) &&
      isSubscription(contract, resource) &&
      usual.some((names) => names.test(plainName(name)))
    )
  }
  return holds('webhook url', [HOOK_ADDRESS, ADDRESS])
    ? 'url'
    : holds('webhook events', [EVENTS])
      ? 'events'
      : undefined
}

/** The resources whose records may hold an address for webhooks. */
const holders = memo((contract: Contract) =>
  resourcesOf(contract).filter(
    (resource) =>
      isSubscription(contract, resource) ||
      [...resource.fields.keys()].some((name) => HOOK_ADDRESS.test(plainName(name))),
  ),
)

/** The texts under the members that have such a name, also one level down, as in `config.url`. */
function textsUnder(value: Json | undefined, isNamed: (plain: string) => boolean, depth = 0): string[] {
  if (isList(value)) return value.flatMap((item) => textsUnder(item, isNamed, depth))
  if (!isObject(value) || depth > 2) return []
  return entriesOf(value).flatMap(([name, member]) => {
    if (!isNamed(plainName(name))) return name === 'metadata' ? [] : textsUnder(member, isNamed, depth + 1)
    const texts = [member].flat().map((one) => (isObject(one) ? (one.url ?? one.name ?? one.type) : one))
    return texts.some((one) => typeof one === 'string')
      ? texts.filter((one) => typeof one === 'string')
      : textsUnder(member, isNamed, depth + 1)
  })
}

/** Whether a name that a subscription or a flag gives, such as `order.created`, `order.*` or `*`, covers a message. */
export function covers(wanted: string, { name, key }: Message): boolean {
  if (/^(?:\*|all)$/i.test(wanted)) return true
  const plain = plainName(wanted)
  return [name, key].some((each) =>
    wanted.endsWith('*') ? plainName(each).startsWith(plain) : plainName(each) === plain,
  )
}

const isOff = (record: JsonObject): boolean =>
  entriesOf(record).some(([name, value]) => {
    const plain = plainName(name).replace(/^is/, '')
    if (plain === 'status' || plain === 'state')
      return /^(?:disabled|inactive|paused|suspended|deleted)$/i.test(String(value))
    return value === false
      ? plain === 'active' || plain === 'enabled'
      : value === true && (plain === 'disabled' || plain === 'paused')
  })

/** The receivers that a subscription's members name, if it wants this message. */
export function receiversIn(record: JsonObject, message: Message, resource?: Resource): Receiver[] {
  const stated = (rule: 'webhook url' | 'webhook events' | 'webhook secret', usual: RegExp[]): string[] => {
    const field = resource && fieldWith(resource, rule)
    return textsUnder(record, (plain) =>
      field ? plain === plainName(field.name) : usual.some((names) => names.test(plain)),
    )
  }
  const events = stated('webhook events', [EVENTS])
  if (isOff(record) || (events.length > 0 && !events.some((wanted) => covers(wanted, message)))) return []
  const [secret] = stated('webhook secret', [SECRET])
  const subscription = resource && { resource: resource.name, id: own(record, resource.id.name) }
  return reachable(stated('webhook url', [HOOK_ADDRESS, ADDRESS])).map((url) => ({ url, secret, subscription }))
}

const reachable = (urls: readonly string[]): string[] => urls.filter((url) => isWebAddress(url) && !isMadeUp(url))

/**
 * The receivers that stored records name for a message about `self`. A subscription below a parent hears only of that
 * parent's records, and a record's own `webhook_url` only of that record.
 */
export async function subscribersTo(
  context: Context,
  message: Message,
  about?: { shape: Resource; self: JsonObject },
): Promise<Receiver[]> {
  const { contract, store } = context
  const receivers: Receiver[] = []
  for (const resource of holders(contract)) {
    if (!isSubscription(contract, resource)) {
      const urls = about?.shape === resource ? textsUnder(about.self, (plain) => HOOK_ADDRESS.test(plain)) : []
      receivers.push(...reachable(urls).map((url) => ({ url })))
      continue
    }
    const parents = [...(endpointsOf(contract, resource, 'create')[0]?.pathFields.values() ?? [])]
    for (const [, json] of await store.entries(queryOf(selectionIn(context, resource), {}))) {
      const record = recordIn(json)
      const isElsewhere = parents.some((name) => {
        const its = about && own(about.self, name)
        return its !== undefined && !sameJson(its, own(record, name))
      })
      if (!isElsewhere) receivers.push(...receiversIn(record, message, resource))
    }
  }
  return receivers
}
