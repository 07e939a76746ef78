import { entriesOf, isList, isObject, type Json, type JsonObject, own } from '../../base/json.js'
import type { Path } from '../../base/pointer.js'
import { plainName } from '../../base/words.js'
import { mainContent } from '../../expr/declared-bodies.js'
import type { Schema } from '../../model/schema.js'
import { accepts } from '../../schema/accepts.js'
import { conversionsOf } from '../../schema/conversions.js'
import { unquoted } from '../../schema/examples.js'
import { fit } from '../../schema/fit.js'
import { allowsNull, flatten, propertiesOf } from '../../schema/flatten.js'
import { generate } from '../../schema/generate.js'
import { withReservedHosts } from '../../schema/samples/hosts.js'
import type { GenerateOptions } from '../../schema/samples/maker.js'
import { ID, snakeCase } from '../../schema/samples/setting.js'
import type { Message } from './catalogue.js'
import { isOfEnvelope, withEnvelope } from './envelope.js'
import { type Place, placeOfRecord } from './record-place.js'

/** The record that a message tells of. */
export interface Subject {
  /** What it is, as `nounOf` gives it. */
  readonly noun: string
  /** The record as a reply shows it. */
  readonly record: JsonObject
  readonly id: Json | undefined
  /** The values of its path's parameters, such as its parent's id, by name. */
  readonly params: JsonObject
}

/** A message's body: its example or a generated one, with the subject put in where the schema has a place for it. */
export function bodyOf(message: Message, subject: Subject | undefined, making: GenerateOptions): Json | undefined {
  const content = mainContent(message.declared.body?.content)
  if (!content) return undefined
  const schema = message.schema ?? {}
  const examples = [...content.examples.map(({ value }) => value), ...(flatten(schema).examples ?? [])].map(unquoted)
  const example = examples.find((value) => accepts(schema, value, 'reply'))
  const base = example === undefined ? generate(schema, { ...making, optional: true }) : withReservedHosts(example)
  // With no schema, the example is all that shows which members there are.
  const outline = message.schema ?? outlineOf(base)
  const known = subject && membersOf(subject)
  const place = subject && known && placeOfRecord(outline, subject.noun, new Set(known.keys()))
  const stamped = withEnvelope(base, outline, message, example !== undefined, making)
  if (!subject || !known) return stamped
  const named = withIds(stamped, outline, subject)
  const whole = place
    ? changedAt(named, place.path, (value) => withRecord(value, place, subject, message, making))
    : named
  return fit(schema, whole, making)
}

function outlineOf(value: Json): Schema {
  if (isList(value)) return { type: 'array', items: outlineOf(value[0] ?? null) }
  if (!isObject(value))
    return {
      type:
        typeof value === 'string'
          ? 'string'
          : value === null
            ? undefined
            : typeof value === 'boolean'
              ? 'boolean'
              : 'number',
    }
  const members = entriesOf(value)
  return {
    type: 'object',
    properties: new Map(members.map(([name, each]) => [name, outlineOf(each)])),
    required: members.map(([name]) => name),
  }
}

/** All that is known of the subject, by each plain name that a body may have for it. */
function membersOf({ noun, record, id, params }: Subject): Map<string, Json> {
  const plain = (object: JsonObject): [string, Json][] =>
    entriesOf(object).map(([name, value]) => [plainName(name), value])
  const prefixed = plain(record).map(([name, value]): [string, Json] => [noun + name, value])
  const ids: [string, Json][] =
    id === undefined
      ? []
      : [
          ['id', id],
          [`${noun}id`, id],
        ]
  return new Map([...plain(params), ...ids, ...prefixed, ...plain(record)])
}

/** Whether an object names the subject as `order_id` or the like, and so has an `id` of its own. */
const hasOwnId = (schema: Schema, subject: Subject): boolean =>
  [...propertiesOf(schema).keys()].some(
    (name) => plainName(name) === `${subject.noun}id` && own(subject.record, name) === undefined,
  )

/** Puts the subject's id, and those of its parents, into the members that are named after them, at any depth. */
function withIds(value: Json, schema: Schema, subject: Subject): Json {
  if (isList(value)) return value.map((item) => withIds(item, flatten(schema).items ?? {}, subject))
  if (!isObject(value)) return value
  const known = membersOf(subject)
  return Object.fromEntries(
    entriesOf(value).map(([name, member]) => {
      const [property, plain] = [propertiesOf(schema).get(name) ?? {}, plainName(name)]
      const id = /^(?:resource|object|entity)id$/.test(plain)
        ? subject.id
        : /..id$/.test(plain)
          ? known.get(plain)
          : undefined
      return [name, suiting(property, id) ?? withIds(member, property, subject)]
    }),
  )
}

/** A value, or the same in another type, that a schema takes. */
function suiting(schema: Schema, value: Json | undefined): Json | undefined {
  if (value === undefined) return undefined
  const isScalarThere = !flatten(schema).items && propertiesOf(schema).size === 0
  return [value, [value], ...(isScalarThere ? conversionsOf(value, flatten(schema)) : [])].find((form) =>
    accepts(schema, form, 'reply'),
  )
}

/** The object at the record's place. What the record lacks stays as it was if it is required, and is left out if not. */
function withRecord(
  before: Json | undefined,
  { schema, path }: Place,
  subject: Subject,
  { resource }: Message,
  making: GenerateOptions,
): Json {
  const properties = propertiesOf(schema)
  if (properties.size === 0) return subject.record
  const known = membersOf(subject)
  const isEnvelope = path.length === 0 && hasOwnId(schema, subject)
  if (isEnvelope) known.delete('id')
  // Where most members are not the record's, they tell of the event, and so they stay.
  const isRecord =
    [...properties.keys()].filter((name) => known.has(plainName(name))).length >= Math.min(properties.size / 2, 3) &&
    !isEnvelope
  const members = [...properties].flatMap(([name, property]): [string, Json][] => {
    const [value, old] = [known.get(plainName(name)), isObject(before) ? own(before, name) : undefined]
    const suited = suiting(property, value)
    if (suited !== undefined) return [[name, suited]]
    if (isObject(value) || isList(value)) return [[name, fit(property, value, making)]]
    const isNeeded = flatten(schema).required?.includes(name) || flatten(property).enum?.length === 1
    if (old !== undefined && path.length === 0 && isOfEnvelope(name) && !resource?.fields.has(name))
      return [[name, old]]
    if (old === undefined || (!isNeeded && (isRecord || resource?.fields.has(name) || ID.test(snakeCase(name)))))
      return []
    return [[name, isRecord && allowsNull(property) && flatten(property).type ? null : old]]
  })
  return Object.fromEntries(members)
}

/** A copy in which `change` has replaced the value at a path. A list on the way keeps only that item. */
function changedAt(value: Json | undefined, [step, ...rest]: Path, change: (value: Json | undefined) => Json): Json {
  if (step === undefined) return change(value)
  if (typeof step === 'number') return [changedAt(isList(value) ? value[0] : undefined, rest, change)]
  const object = isObject(value) ? value : {}
  return { ...object, [step]: changedAt(own(object, step), rest, change) }
}
