// Plans a round trip for each collection POST and item GET, from the contract alone.
import { replyFault } from './answers.js'
import { replySchema, template } from './operations.js'
import { bodyWith, findListed, findRecords, plain, valueAt } from './records.js'
import { bodyOf, buildRequest, Skip, samplePathValue, skip, suitsPath } from './requests.js'
import { shapeOf } from './shapes.js'

const PROSE =
  /((friendly|display|first)?name|title|description|label|summary|subject|notes?|comments?|text|content|body|message|memo|reference)$/
const NOT_FREE_TEXT =
  /(ids?|key|token|secret|password|hash|url|uri|href|email|date|time|zone|edat|type|kind|object|status|state|currency|country|locale|version|etag|amount)$/
const TEXT_FORMAT = /^(string|text|markdown|html)$/
const NATURAL_KEY = /(name|key|code|slug|email)$/

const stem = (path) =>
  template(path)
    .replace(/\/$/, '')
    .replace(/\.json$/, '')

/** Three markers that no other pair has. They are short and all letters, so that most patterns for text admit them. */
function markers(number) {
  const letters = String(number)
    .padStart(3, '0')
    .replace(/\d/g, (digit) => 'abcdefghij'[digit])
  return ['x', 'y', 'z'].map((last) => `mark${letters}${last}`)
}

/** The result of `plan`, or undefined if it was skipped. */
function attempt(plan) {
  try {
    return plan()
  } catch (error) {
    if (!(error instanceof Skip)) throw error
  }
}

function findPairs(operations) {
  const at = (method, path) =>
    operations.find((operation) => operation.method === method && stem(operation.path) === path)
  return operations.flatMap((create) => {
    const collection = stem(create.path)
    const item = `${collection}/{}`
    if (create.method !== 'POST' || collection.endsWith('{}') || !at('GET', item)) return []
    const updates = ['PATCH', 'PUT', 'POST'].map((method) => at(method, item)).filter(Boolean)
    return [
      {
        noun: collection.split('/').at(-1),
        create,
        read: at('GET', item),
        list: at('GET', collection),
        updates,
        remove: at('DELETE', item),
      },
    ]
  })
}

/** The fields of a record that the item's path parameter may name, likeliest first: the same name, a suffix of it, `id`. */
function idFields({ read }, record) {
  const parameter = plain(read.pathParameters.at(-1).name)
  const named = record.fields
    .filter(({ name }) => name.length > 1 && parameter.endsWith(name))
    .sort((one, other) => other.name.length - one.name.length)
  return [...new Set([...named, record.field('id')])].filter(
    (field) => field && ['string', 'integer', 'number'].includes(shapeOf(field.schema).type),
  )
}

/** A value, different for each `serial`, that suits both a field and the item's path. */
function keyValue({ samples }, { read }, field, serial) {
  const { schema } = read.pathParameters.at(-1)
  const suitsBoth = (value) =>
    suitsPath(value) && [schema, field.schema].every((one) => samples.coerce(one, value) !== undefined)
  const value = samples.unique(field.schema, serial, suitsBoth) ?? samples.unique(schema, serial, suitsBoth)
  return value === undefined ? undefined : samples.coerce(field.schema, value)
}

/** Where the new record's id is to be found: in the reply, in what was sent, or in the Location header. */
function planId(contract, pair, written) {
  const usable = (field) => keyValue(contract, pair, field, 1) !== undefined
  const replied = findRecords(replySchema(pair.create), { noun: pair.noun, direction: 'reply' })
    .flatMap((record) => idFields(pair, record))
    .filter(usable)
  const located = pair.create.successes.some(({ headers }) =>
    Object.keys(headers).some((name) => plain(name) === 'location'),
  )
  const [writable] = idFields(pair, written).filter(usable)
  const isRequired = ({ steps }) => steps.at(-1).shape.required.includes(steps.at(-1).key)
  const leftToServer = writable?.name.endsWith('id') && !isRequired(writable) && (replied.length > 0 || located)
  const sent = leftToServer ? undefined : writable
  if (replied.length === 0 && !sent && !located) skip('no id')
  return { replied, sent, names: [...replied, ...(sent ? [sent] : [])].map(({ name }) => name) }
}

function isFreeText({ samples }, { name, schema }, marker) {
  const { type, format, enum: choices } = shapeOf(schema)
  return (
    type === 'string' &&
    (!format || TEXT_FORMAT.test(format)) &&
    !choices &&
    !NOT_FREE_TEXT.test(name) &&
    samples.fits(schema, marker)
  )
}

/** Every step must be able to name the same parents as the create. */
function requireParents({ samples }, operation, parents) {
  if (parents.some((value, index) => samples.coerce(operation.pathParameters[index].schema, value) === undefined))
    skip('parents differ')
}

function planParents(contract, { create, read }) {
  const suits = (value, index) =>
    [create, read].every(
      ({ pathParameters }) => contract.samples.coerce(pathParameters[index].schema, value) !== undefined,
    )
  return create.pathParameters.map(
    (_, index) =>
      [create, read]
        .map(({ pathParameters }) => samplePathValue(pathParameters[index], contract.samples))
        .find((value) => suits(value, index)) ?? skip('parents differ'),
  )
}

function validBody(contract, operation, entries) {
  const body = JSON.parse(JSON.stringify(bodyWith(contract.samples, entries)))
  return contract.samples.fits(bodyOf(operation).schema, body) ? body : skip('no valid body')
}

/** A create whose marker, id and natural keys are its own, so that it cannot clash with another. */
function planCreate(contract, pair, { written, field, id, parents }, marker, serial) {
  const smallest = bodyWith(contract.samples, [[field, marker]])
  const keys = written.fields.filter(
    (other) => NATURAL_KEY.test(other.name) && valueAt(smallest, other.path) !== undefined,
  )
  const entries = [
    ...keys.map((key) => [key, contract.samples.unique(key.schema, serial)]).filter(([, value]) => value !== undefined),
    ...(id.sent ? [[id.sent, keyValue(contract, pair, id.sent, serial)]] : []),
    [field, marker],
  ]
  const body = validBody(contract, pair.create, entries)
  return { marker, body, request: buildRequest(contract, pair.create, { pathValues: parents, body }) }
}

/** A list that requires a query of its own may rightly filter the new records out. */
function planList(contract, { list, create, noun }, { field, parents }, marker) {
  const alsoOnCreate = (parameter) => create.requiredParameters.some(({ name }) => name === parameter.name)
  if (!list || list.requiredParameters.some((parameter) => parameter.in === 'query' && !alsoOnCreate(parameter)))
    skip('no plain list')
  const listed = findListed(replySchema(list), noun).map((record) => record.field(field.name))
  if (!listed.some((other) => other && isFreeText(contract, other, marker))) skip('not listed')
  requireParents(contract, list, parents)
  return buildRequest(contract, list, { pathValues: parents })
}

/** The update repeats what the create sent for its other required fields, and names the record where its body has an id. */
function planUpdate(contract, update, { written, field, id, parents, recordsOf }, created, marker) {
  const record =
    recordsOf(update).find((one) => one.field(field.name) && isFreeText(contract, one.field(field.name), marker)) ??
    skip('not updated')
  const marked = [record.field(field.name), marker]
  const smallest = validBody(contract, update, [marked])
  const required = record.fields.filter((other) => other !== marked[0] && valueAt(smallest, other.path) !== undefined)
  const repeated = required
    .map((other) => [other, written.field(other.name) && valueAt(created.body, written.field(other.name).path)])
    .filter(([other, value]) => typeof value !== 'object' && contract.samples.fits(other.schema, value))
  const ownId = required.find(({ name }) => name === id.names[0]) ?? required.find(({ name }) => name === 'id')
  const request = (itemId) => {
    const value = ownId && contract.samples.coerce(ownId.schema, itemId)
    const body = bodyWith(contract.samples, [...repeated, ...(value === undefined ? [] : [[ownId, value]]), marked])
    return buildRequest(contract, update, { pathValues: [...parents, itemId], body })
  }
  requireParents(contract, update, parents)
  validBody(contract, update, [...repeated, marked])
  request('1') // Skips now, not in the middle of the round trip, if the body cannot be encoded.
  return { marker, request }
}

function planTrip(contract, pair, choice, number) {
  const { field, id, parents } = choice
  const [first, second, changed] = markers(number)
  const creates = [first, second].map((marker, index) => planCreate(contract, pair, choice, marker, number * 2 + index))
  const onItem = (operation) => {
    requireParents(contract, operation, parents)
    return (itemId) => buildRequest(contract, operation, { pathValues: [...parents, itemId] })
  }
  const updates = field.name === id.names[0] || field === id.sent ? [] : pair.updates
  return {
    name: `POST ${pair.create.path} (${field.path.join('.')})`,
    creates,
    id,
    shownAt: choice.shownAt,
    read: onItem(pair.read),
    readFault: (reply) => replyFault(contract, pair.read, reply),
    list: attempt(() => planList(contract, pair, choice, first)),
    update: updates
      .map((update) => attempt(() => planUpdate(contract, update, choice, creates[0], changed)))
      .find(Boolean),
    remove: pair.remove && attempt(() => onItem(pair.remove)),
  }
}

/** `title` comes before `jobTitle`, that before any other string, and the record's own key last. */
function rank({ field, id }) {
  if (id.names.includes(field.name)) return 3
  const prose = PROSE.exec(field.name)
  return prose ? Math.min(prose.index, 1) : 2
}

/** Tries each free-text field until one gives a round trip. */
function planPair(contract, pair, number) {
  const [marker] = markers(number)
  const shown = findRecords(replySchema(pair.read), { noun: pair.noun, direction: 'reply' })
  const isField = (name) => shown.some((record) => record.field(plain(name)))
  const recordsOf = (operation) =>
    findRecords(bodyOf(operation)?.schema, { noun: pair.noun, direction: 'request', isField })
  const parents = planParents(contract, pair)
  const isParent = ({ name }) =>
    [pair.create, pair.read].some(({ pathParameters }) =>
      pathParameters.slice(0, parents.length).some((parent) => plain(parent.name) === name),
    )
  const shownAt = ({ name }) =>
    shown
      .map((record) => record.field(name))
      .filter((field) => field && isFreeText(contract, field, marker))
      .map(({ path }) => path)

  const choices = recordsOf(pair.create).flatMap((written) => {
    const fields = written.fields.filter(
      (field) => !isParent(field) && shownAt(field).length > 0 && isFreeText(contract, field, marker),
    )
    const id = fields.length > 0 && attempt(() => planId(contract, pair, written))
    return id ? fields.map((field) => ({ written, field, id, parents, recordsOf, shownAt: shownAt(field) })) : []
  })
  for (const choice of choices.sort((one, other) => rank(one) - rank(other))) {
    const trip = attempt(() => planTrip(contract, pair, choice, number))
    if (trip) return trip
  }
}

/** The round trips to judge, and the number of pairs that give none. */
export function planRoundTrips(contract) {
  const pairs = findPairs(contract.judged)
  const trips = pairs.map((pair, index) => attempt(() => planPair(contract, pair, index + 1))).filter(Boolean)
  return { trips, skipped: findPairs(contract.operations).length - trips.length }
}
