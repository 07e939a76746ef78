import type { Json } from '../base/json.js'
import { memo, remember } from '../base/memo.js'
import type { Path } from '../base/pointer.js'
import { nounOf, plainName } from '../base/words.js'
import type { Schema } from '../model/schema.js'
import { propertiesOf } from '../schema/flatten.js'
import { ANYTHING } from '../schema/members.js'
import {
  definitionOf,
  hasProperties,
  isKeyLike,
  isScalarType,
  itemsOf,
  plainProperties,
  propertyNamed,
  typeOf,
} from './schemas.js'

/** Where in a body a record, or a list of records, stands. */
export interface Place {
  readonly path: Path
  /** Of one record. */
  readonly schema: Schema
}

const WRAPPER = /^(data|result|item|record|resource|payload|response|body|value|entry|object)$/
const LIST =
  /^(data|items|results?|entries|records|values?|content|list|rows|resources|elements|objects|embedded|hits|nodes|collection|(hydra)?members?|response|payload)$/
const BESIDE =
  /^(meta|metadata|links|included|pagination|paging|pages|pageinfo|warnings|errors?|messages|success|ok|requestid|sort|order|facets|filters)$/
const DEEPEST = 2

const placeIn = ({ path }: Place, step: string | number, schema: Schema): Place => ({ path: [...path, step], schema })

/** The members of an object that could hold a record, looking through a list to its first item. */
function holdersIn(place: Place, mayHold: (name: string, schema: Schema) => boolean = () => true): Place[] {
  return [...propertiesOf(place.schema)].flatMap(([name, schema]) => {
    if (BESIDE.test(plainName(name)) || !mayHold(name, schema)) return []
    const items = itemsOf(schema)
    const holder = items ? placeIn(placeIn(place, name, schema), 0, items) : placeIn(place, name, schema)
    return hasProperties(holder.schema) ? [holder] : []
  })
}

const keyOf = ({ path }: Place): string => String(path.findLast((step) => typeof step === 'string'))

const isAbout = (name: string, noun: string): boolean =>
  nounOf(name) === noun || noun.endsWith(nounOf(name)) || nounOf(name).endsWith(noun)

/**
 * The record in a body, when nothing is known of it but its noun and the names that its key may have. An object with
 * such a key is the record itself, however much one of its members looks like a wrapper.
 */
export function findRecord(body: Schema, noun: string, keys: readonly string[]): Place {
  let place: Place = { path: [], schema: body }
  for (let depth = 0; depth < DEEPEST; depth++) {
    if (propertyNamed(place.schema, keys, isKeyLike) || plainProperties(place.schema).has('attributes')) break
    const holders = holdersIn(place)
    const others = [...plainProperties(place.schema).keys()].filter((name) => !BESIDE.test(name)).length - 1
    const hasKey = ({ schema }: Place): boolean => propertyNamed(schema, keys, isKeyLike) !== undefined
    const named =
      holders.find((holder) => nounOf(keyOf(holder)) === noun) ??
      holders.find((holder) => WRAPPER.test(plainName(keyOf(holder)))) ??
      holders.find((holder) => isAbout(keyOf(holder), noun) && hasKey(holder))
    const lone = others === 0 ? holders.find((holder) => holder.path.at(-1) !== 0 || hasKey(holder)) : undefined
    const inner = named && (hasKey(named) || others <= (depth === 0 ? 3 : 1)) ? named : lone
    if (!inner || (depth > 0 && !WRAPPER.test(plainName(keyOf(place))))) break
    place = inner
  }
  return place
}

/** How many of an object's properties are also the record's. */
export function sharedWith(schema: Schema, record: Schema): number {
  const fields = plainProperties(record)
  return [...plainProperties(schema).keys()].filter((name) => fields.has(name)).length
}

export function isSameSchema(a: Schema, b: Schema): boolean {
  const definition = definitionOf(a)
  return a === b || (definition !== undefined && definition === definitionOf(b))
}

/** Whether an object is the record, or a view of it that leaves out or adds a little. */
export function isViewOf(schema: Schema, record: Schema): boolean {
  if (isSameSchema(schema, record)) return true
  const shared = sharedWith(schema, record)
  return shared >= 3 && shared >= 0.75 * plainProperties(schema).size
}

/** The place in a body that is most like a known record. A member that is one of the record's objects wraps nothing. */
export const locateRecord = (body: Schema, record: Schema, noun: string): Place =>
  remember(located(body), record, () => likestPlace(body, record, noun))

const located = memo((_: Schema) => new Map<Schema, Place>())

function likestPlace(body: Schema, record: Schema, noun: string): Place {
  const items = itemsOf(body)
  const whole: Place = items && !hasProperties(body) ? { path: [0], schema: items } : { path: [], schema: body }
  if (isSameSchema(whole.schema, record)) return whole
  const mayWrap = (name: string, schema: Schema): boolean =>
    !propertyNamed(record, [plainName(name)], (field) => !isScalarType(field)) || isSameSchema(schema, record)
  const wrappersIn = (place: Place): Place[] => holdersIn(place, mayWrap)
  const outer = wrappersIn(whole)
  const inner = outer.filter((holder) => WRAPPER.test(plainName(keyOf(holder)))).flatMap(wrappersIn)
  const likeness = (place: Place): number => {
    const shared = sharedWith(place.schema, record)
    if (place === whole) return shared
    const named = WRAPPER.test(plainName(keyOf(place))) || isAbout(keyOf(place), noun)
    if (!named && plainProperties(whole.schema).size > 1 && !isSameSchema(place.schema, record)) return 0
    // Beside a list for several records, the member for one is meant.
    return shared === 0 ? 0 : shared + (place.path.at(-1) === 0 ? 0.25 : 0.5)
  }
  return [...outer, ...inner].reduce((best, place) => (likeness(place) > likeness(best) ? place : best), whole)
}

/** The list in a body. Its path leads to the list, and its schema is that of an item. */
export function findList(body: Schema, noun: string, record?: Schema): Place | undefined {
  const search = (place: Place): Place | undefined => {
    const items = itemsOf(place.schema)
    if (items) return isKeyLike(items) || typeOf(items) === 'array' ? undefined : { path: place.path, schema: items }
    if (place.path.length === DEEPEST) return undefined
    const members = [...propertiesOf(place.schema)]
      .filter(([name]) => !BESIDE.test(plainName(name)) || nounOf(name) === noun)
      .map(([name, schema]) => placeIn(place, name, schema))
    const lists = members.filter(({ schema }) => hasProperties(itemsOf(schema) ?? ANYTHING))
    const likeliest = [
      ...members.filter((one) => nounOf(keyOf(one)) === noun),
      ...members.filter((one) => LIST.test(plainName(keyOf(one)))),
      ...lists.filter(({ schema }) => record && isSameSchema(itemsOf(schema) ?? ANYTHING, record)),
      ...lists.filter((one) => lists.length === 1 || isAbout(keyOf(one), noun)),
      ...members.filter((one) => members.length === 1 || plainName(keyOf(one)) === `${noun}list`),
    ]
    for (const candidate of likeliest) {
      const found = search(candidate)
      if (found) return found
    }
    return undefined
  }
  return record && isSameSchema(body, record) ? undefined : search({ path: [], schema: body })
}

/** A template with `inner` at `path`. */
export const wrapped = (path: Path, inner: Json): Json =>
  path.reduceRight<Json>((value, step) => (typeof step === 'number' ? [value] : { [step]: value }), inner)

export const showPath = (path: Path): string =>
  path.map((step, index) => (typeof step === 'number' ? `[${step}]` : index === 0 ? step : `.${step}`)).join('')
