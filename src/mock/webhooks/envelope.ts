import { entriesOf, isObject, type Json } from '../../base/json.js'
import { plainName } from '../../base/words.js'
import type { Schema } from '../../model/schema.js'
import { accepts } from '../../schema/accepts.js'
import { flatten, propertiesOf } from '../../schema/flatten.js'
import { generate } from '../../schema/generate.js'
import type { GenerateOptions } from '../../schema/samples/maker.js'
import { type Message, namesEvent } from './catalogue.js'

const EVENT_ID = /^(?:event|webhook|delivery|notification|message)?(?:id|uuid)$/
const EVENT_TIME =
  /^(?:timestamp|time|created|(?:event|created?|occurred|sent|triggered|fired)(?:at|on|time|date|timestamp))$/

/** Whether a member at the top of a body may be about the event, and not about its record. */
export const isOfEnvelope = (name: string): boolean =>
  namesEvent(name) || EVENT_ID.test(plainName(name)) || EVENT_TIME.test(plainName(name))

/** Gives a body an id of its own, the present time and, where its schema leaves that free, the event's name. */
export function withEnvelope(
  body: Json,
  schema: Schema,
  message: Message,
  isExample: boolean,
  making: GenerateOptions,
): Json {
  if (!isObject(body)) return body
  const fresh = (name: string, property: Schema, value: Json): Json => {
    if (namesEvent(name)) {
      const isShown = isExample || flatten(property).examples !== undefined
      // What the contract shows is kept, unless the message's name is plainly a type, as `order.paid` is.
      return message.kind === 'webhook' && (!isShown || /^\w+[.:/]\w/.test(message.name)) ? message.name : value
    }
    const like = EVENT_ID.test(plainName(name)) ? 'id' : 'created_at'
    return generate({ allOf: [property], examples: [value] }, { ...making, name: like })
  }
  return Object.fromEntries(
    entriesOf(body).map(([name, value]) => {
      const property = propertiesOf(schema).get(name) ?? {}
      const made = isOfEnvelope(name) ? fresh(name, property, value) : value
      return [name, accepts(property, made, 'reply') ? made : value]
    }),
  )
}
