import type { Json } from '../base/json.js'
import { valueAt } from '../base/pointer.js'
import { plainName, wordsOf } from '../base/words.js'
import type { Schema } from '../model/schema.js'
import { unquoted } from '../schema/examples.js'
import { ANYTHING } from '../schema/members.js'
import { type Collection, hasUse } from './collections.js'
import type { Fields } from './fields.js'
import { idForm } from './id-form.js'
import type { Inputs } from './inputs.js'
import { isIdentifier, member, quoted } from './names.js'
import { isJsonContent } from './operation.js'
import type { PathParameter } from './paths.js'
import { locateRecord } from './places.js'
import {
  fieldsIn,
  isKeyLike,
  isNumeric,
  mainOf,
  type Property,
  plainProperties,
  propertyNamed,
  typeOf,
} from './schemas.js'

/** The field that an item's path parameter names: that of its own name, one that its name ends in, or the id. */
export function keyProperty(
  collection: Collection,
  parentFields: readonly string[],
  inputs?: Inputs,
): Property | undefined {
  const { key, record, noun, uses } = collection
  // Of `name_or_id`, the name, which clients know without asking.
  const name = plainName(key?.name.split(/_or_|Or(?=[A-Z])/)[0] ?? 'id')
  const natural = key && !plainName(key.name).endsWith('id') ? ['key', 'slug', 'name', 'code'] : []
  // Where no create hands out ids, a client sends what the parameter allows, and a word would fit no number.
  const takesWords = key && !hasUse(collection, 'create') && !/(id|number)$/.test(name) && !isNumeric(key.schema)
  const find = (schema: Schema, guesses: readonly string[]): Property | undefined => {
    const endings = [...plainProperties(schema).keys()].filter((other) => other.length > 1 && name.endsWith(other))
    // Beside `id`, a field `pet_id` is mostly one that another system gave.
    const isOwn =
      (name === noun || name === `${noun}id`) &&
      inputs?.onCreate.get(plainProperties(schema).get(name)?.name ?? '') !== 'required'
    const names = [...(isOwn ? ['id'] : []), ...endings.sort((a, b) => b.length - a.length), 'id', ...guesses]
    const free = names.filter((other) => !parentFields.some((parent) => plainName(parent) === other))
    return propertyNamed(
      schema,
      free,
      (one) => isKeyLike(one) && mainOf(one).enum?.length !== 1 && !(takesWords && isNumeric(one)),
    )
  }
  const bodies = uses.flatMap(({ kind, operation }) =>
    kind === 'create' && key ? [operation.reply(), operation.request()] : [],
  )
  const elsewhere = (): Property | undefined =>
    bodies.map((body) => body && find(locateRecord(body, record, noun).schema, [])).find(Boolean)
  return (
    (key && nameOrNumber(collection, key, inputs)) ??
    find(record, [`${noun}${name}`, `${noun}id`, 'uuid', 'uid', 'sid', 'gid', 'guid']) ??
    elsewhere() ??
    find(record, natural)
  )
}

const NAMES = ['username', 'login', 'slug', 'handle', 'name', 'key', 'code', 'path']
const NUMBERS = ['number', 'index', 'iid', 'num', 'seq', 'sequence']

/**
 * The field that a parameter such as `{org}` or `{index}` means, where the record also has an id. Text cannot be a
 * numeric id, and a description may say which it is.
 */
function nameOrNumber(
  { record, noun, parents }: Collection,
  key: PathParameter,
  inputs: Inputs | undefined,
): Property | undefined {
  const name = plainName(key.name)
  if (key.place === 'name') return propertyNamed(record, ['name'], isKeyLike)
  if (name !== noun && propertyNamed(record, [name], isKeyLike)) return undefined
  if (isNumeric(key.schema) && parents.length > 0 && NUMBERS.some((word) => name.endsWith(word)))
    return propertyNamed(record, [...NUMBERS.filter((word) => name.endsWith(word)), ...NUMBERS], isNumeric)
  const said = wordsOf(key.description ?? '').slice(0, 6)
  const id = propertyNamed(record, ['id'], isKeyLike)
  const isNoId = NAMES.some((word) => said.includes(word) || name.endsWith(word)) || (id && isNumeric(id.schema))
  if (name.endsWith('id') || said.includes('id') || typeOf(key.schema) !== 'string' || !isNoId) return undefined
  const texts = NAMES.flatMap((word) => propertyNamed(record, [word], (one) => typeOf(one) === 'string') ?? [])
  const rank = ({ name: field }: Property): number =>
    Number(name.endsWith(plainName(field))) * 4 +
    Number(inputs?.onCreate.get(field) === 'required') * 2 +
    Number(said.includes(field))
  return texts.toSorted((a, b) => rank(b) - rank(a))[0]
}

interface KeyChoice {
  readonly collection: Collection
  readonly property: Property | undefined
  readonly parentFields: readonly string[]
  readonly inputs: Inputs
  /** The path gives a new record its key, or any key that it gives names a record. */
  readonly givenByPath: boolean
}

const HIDDEN_ID = 'record_id'

/** Proposes a resource's id, and gives the name of the field by which its item path selects. */
export function proposeIdentity(fields: Fields, keying: KeyChoice): string {
  const { collection, property, parentFields, inputs, givenByPath } = keying
  const parameter = collection.key?.schema ?? ANYTHING
  if (!collection.key && property && inputs.onCreate.get(property.name) === 'required' && parentFields.length === 0) {
    fields.add(property.name, {}, 'id')
    return property.name
  }
  if (!collection.key) return proposeOwnId(fields, collection, givenByPath ? undefined : property)
  const name = property?.name ?? (givenByPath ? 'record_key' : 'id')
  const isShown = fieldsIn(collection.record).has(name)
  if (!isShown) fields.add(name, { type: isNumeric(property?.schema ?? parameter) ? 'integer' : 'string' })
  const said = `{${collection.key.name}} is ${property ? `the field ${name}` : 'in no reply'}`
  const sent = property && inputs.onCreate.get(name)
  if (collection.key.place === 'name' && !givenByPath) return proposeResourceName(fields, keying, name)
  if (collection.key.place === 'query' && givenByPath) {
    fields.add(name, { serverSets: asTypeOf(property?.schema ?? parameter, collection.key) }, 'id')
    fields.evidence.push(`${said}, which the query gives.`)
    return name
  }
  const id = ownId(collection, parentFields)
  if (!sent && !givenByPath && id && id.name !== name && NUMBERS.includes(plainName(name)) && parentFields.length > 0) {
    proposeOwnId(fields, { ...collection, key: undefined }, id)
    fields.add(name, { serverSets: `sequence([${parentFields.map((field) => member('self', field)).join(', ')}])` })
    fields.evidence.push(`${said}, which the server counts below each parent.`)
    return name
  }
  if (!sent && !givenByPath) {
    const how = proposeServerId(fields, collection, { name, schema: property?.schema ?? parameter })
    fields.evidence.push(`${said}, which the server makes: ${how}.`)
    return name
  }
  const isId = plainName(name).endsWith('id')
  const mustBeSent = givenByPath || sent === 'required'
  const repeats = parentFields.length > 0 && (mustBeSent || !isId)
  const changes = !isId && inputs.onChange.has(name)
  fields.evidence.push(
    `${said}, which the ${givenByPath ? 'path gives' : mustBeSent ? 'client gives' : 'client may give'}${repeats ? ', once below each parent' : ''}.`,
  )
  // Other records name this one by its id, so that stays the id where paths use a name.
  if (!repeats && !changes && (isId || givenByPath || !id || inputs.onCreate.has(id.name))) {
    // An optional id that its own path would refuse is made anew.
    const pattern = mustBeSent || mainOf(property?.schema ?? ANYTHING).pattern ? undefined : mainOf(parameter).pattern
    fields.add(name, pattern ? { allowedValues: `/${pattern}/` } : {}, 'id')
    return name
  }
  const own = proposeOwnId(fields, { ...collection, key: undefined }, givenByPath || isId ? undefined : id)
  fields.add(name, { required: true }, ...(repeats ? [] : ['unique' as const]))
  if (repeats && [name, ...parentFields].every(isIdentifier)) {
    const same = [name, ...parentFields].map((field) => `${member('other', field)} == ${member('self', field)}`)
    fields.distinctBy = `${same.join(' && ')} && ${member('other', own)} != ${member('self', own)}`
  }
  return name
}

/** A parameter's value in an expression, as the type of a field. */
export function asTypeOf(field: Schema, { name, schema }: PathParameter): string {
  const value = member('params', name)
  return isNumeric(field) === isNumeric(schema) ? value : `${isNumeric(field) ? 'int' : 'string'}(${value})`
}

/** Proposes a name such as `shelves/1/books/2`: the client's own, or one below the parent that ends in its chosen id. */
function proposeResourceName(fields: Fields, { collection, parentFields, inputs }: KeyChoice, name: string): string {
  const { key, noun, uses } = collection
  const chosen = uses
    .flatMap(({ kind, operation }) => (kind === 'create' ? operation.query : []))
    .find((one) => plainName(one.name) === `${noun}id`)
  const last = chosen
    ? `(has(${member('params', chosen.name)}) ? ${member('params', chosen.name)} : random(12))`
    : 'random(12)'
  const parent = parentFields.at(-1)
  const made = `${parent === undefined ? quoted(`${key?.after}/`) : `${member('self', parent)} + ${quoted(`/${key?.after}/`)}`} + ${last}`
  const sent = member('input', name)
  fields.add(
    name,
    { serverSets: inputs.onCreate.has(name) ? `has(${sent}) && ${sent}.contains('/') ? ${sent} : ${made}` : made },
    'id',
  )
  fields.evidence.push(`{${key?.name}} is the field ${name}, which is a whole path.`)
  return name
}

const ownId = ({ record, noun }: Collection, parentFields: readonly string[]): Property | undefined =>
  [propertyNamed(record, ['id', `${noun}id`], isKeyLike)].find((id) => id && !parentFields.includes(id.name))

/** Has the server set the id field of a record that paths name by something else. */
export function proposeFurtherId(
  fields: Fields,
  collection: Collection,
  parentFields: readonly string[],
  { onCreate }: Inputs,
): void {
  const id = collection.single ? undefined : ownId(collection, parentFields)
  const form = id && !fields.has(id.name) && !onCreate.has(id.name) ? idForm(id.schema, {}, undefined) : undefined
  if (id && form) fields.add(id.name, { serverSets: form.expression })
}

function proposeOwnId(fields: Fields, collection: Collection, property: Property | undefined): string {
  if (property && plainName(property.name).endsWith('id')) {
    fields.evidence.push(`The server makes ${property.name}: ${proposeServerId(fields, collection, property)}.`)
    return property.name
  }
  fields.add(HIDDEN_ID, { type: 'string', serverSets: 'uuid()' }, 'id', 'write-only')
  return HIDDEN_ID
}

function proposeServerId(fields: Fields, collection: Collection, { name, schema }: Property): string {
  const parameter: Schema = collection.key?.schema ?? ANYTHING
  const form = idForm(schema, parameter, shownId(collection, name))
  if (form) {
    fields.add(name, { serverSets: form.expression }, 'id')
    return form.reason
  }
  const { pattern } = mainOf(parameter)
  fields.add(name, pattern && !mainOf(schema).pattern ? { allowedValues: `/${pattern}/` } : {}, 'id', 'read-only')
  return 'it is generated from its schema'
}

/** The id in the example of a reply. */
function shownId({ uses, record, noun }: Collection, name: string): Json | undefined {
  for (const { kind, operation } of uses) {
    const [reply, example] = [operation.reply(), operation.success?.content.find(isJsonContent)?.examples[0]?.value]
    if (kind === 'list' || !reply || example === undefined) continue
    const id = valueAt(unquoted(example), [...locateRecord(reply, record, noun).path, name])
    if (id !== undefined) return id
  }
  return undefined
}
