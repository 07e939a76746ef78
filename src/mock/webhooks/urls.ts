import { suggest } from '../../base/nearest.js'
import { isWebAddress } from '../../engine/rule-effects.js'
import type { Contract } from '../../model/contract.js'
import { webhookMessages } from './catalogue.js'
import { covers } from './subscriptions.js'

/** Splits an address for webhooks, which is a URL, or `name=URL` for only some of them. */
export function splitWebhookUrl(entry: string): { name: string | undefined; url: string } {
  const [, name, url = entry] = /^(?!https?:\/\/)([^=]+)=(.*)$/is.exec(entry) ?? []
  return { name, url }
}

/** What is wrong with an address for webhooks, if anything. */
export function faultOfWebhookUrl(contract: Contract, entry: string): string | undefined {
  const { name, url } = splitWebhookUrl(entry)
  const messages = webhookMessages(contract)
  if (messages.length === 0)
    return 'would get nothing, since the contract declares no OpenAPI webhooks. Subscribe through its endpoints instead'
  if (!isWebAddress(url)) return 'must be an http or https address, such as http://localhost:3000/hooks'
  if (name === undefined || messages.some((message) => covers(name, message))) return undefined
  return `names "${name}", which is no webhook of the contract. ${suggest(
    name,
    messages.map((each) => each.name),
  )}`.replace(/\.$/, '')
}
