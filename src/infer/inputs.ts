import { plainName } from '../base/words.js'
import type { Schema } from '../model/schema.js'
import { ANYTHING } from '../schema/members.js'
import type { Collection, Family } from './collections.js'
import { isIdentifier } from './names.js'
import type { Operation } from './operation.js'
import { canHold } from './parents.js'
import { locateRecord, type Place } from './places.js'
import {
  fieldsIn,
  hasOneType,
  isReadOnly,
  isRequired,
  isScalarType,
  itemsOf,
  plainProperties,
  propertyNamed,
  typeOf,
} from './schemas.js'

/** Which fields of a record clients can send. */
export interface Inputs {
  readonly onCreate: ReadonlyMap<string, 'required' | 'optional'>
  readonly onChange: ReadonlySet<string>
}

export function requestPlace(operation: Operation, { record, noun }: Collection): Place | undefined {
  const request = operation.request()
  return request && locateRecord(request, record, noun)
}

/** Whether the request is a JSON Patch: a list of `{op, path}` objects, or any list with that media type. */
export function isJsonPatch(operation: Operation): boolean {
  const items = itemsOf(operation.request() ?? ANYTHING)
  if (items && plainProperties(items).has('op') && plainProperties(items).has('path')) return true
  return (
    operation.declared.body?.content.some(({ mediaType }) => /json-patch/i.test(mediaType)) === true &&
    items !== undefined
  )
}

/** The field that a member of a request is for: `FriendlyName` for `friendly_name`, `project_name` for `name`. */
export function fieldFor(name: string, request: Schema, { record, noun }: Collection): string | undefined {
  if (fieldsIn(record).has(name)) return name
  const plain = plainName(name)
  const sent = fieldsIn(request).get(name) ?? ANYTHING
  const variants = [
    plain.startsWith(noun) ? plain.slice(noun.length) : `${noun}${plain}`,
    `${plain}id`,
    plain.replace(/id(s?)$/, '$1'),
    ...(plain === 'username' ? ['login'] : []),
  ]
  const free = variants.filter((variant) => variant !== 'id' && !plainProperties(request).has(variant))
  // An id may stand for a record that the reply shows whole, as `category_id` does for `category`.
  const isWhole = (schema: Schema): boolean =>
    /ids?$/.test(plain) && plainProperties(itemsOf(schema) ?? schema).has('id')
  const alike = (schema: Schema): boolean =>
    (isScalarType(sent) && typeOf(schema) === typeOf(sent)) || (isScalarType(itemsOf(sent) ?? sent) && isWhole(schema))
  const field = propertyNamed(record, [plain]) ?? propertyNamed(record, free, alike)
  return field && !fieldsIn(request).has(field.name) ? field.name : undefined
}

export function inputsOf({ home, collections }: Family): Inputs {
  const onCreate = new Map<string, 'required' | 'optional'>()
  const onChange = new Set<string>()
  for (const { kind, operation } of collections.flatMap(({ uses }) => uses)) {
    const request = kind === 'create' || kind === 'change' ? requestPlace(operation, home)?.schema : undefined
    if (!request) continue
    for (const [name, schema] of fieldsIn(request)) {
      if (isReadOnly(schema)) continue
      const field = fieldFor(name, request, home) ?? name
      if (kind === 'change') onChange.add(field)
      else onCreate.set(field, isRequired(request, name) ? 'required' : 'optional')
    }
  }
  return { onCreate, onChange }
}

/**
 * The fields that a write sets from query parameters: from any of them if it has no body, and else from required ones.
 */
export function setsFromQuery({ query, declared }: Operation, { record }: Collection, key: string): [string, string][] {
  return query.flatMap(({ name, schema, required }): [string, string][] => {
    const isSettable = (field: Schema): boolean =>
      isScalarType(field) && hasOneType(field) && typeOf(field) === typeOf(schema) && canHold(field, schema)
    const field = required || !declared.body ? propertyNamed(record, [plainName(name)], isSettable)?.name : undefined
    if (field === undefined || field === key || !isIdentifier(field) || !isIdentifier(name)) return []
    return [[field, required ? `params.${name}` : `params.${name} != null ? params.${name} : self.${field}`]]
  })
}
