import {
  canonicalJson,
  entriesOf,
  isList,
  isObject,
  type Json,
  type JsonObject,
  type MutableObject,
  own,
  sameJson,
  setOwn,
} from '../base/json.js'
import { remember } from '../base/memo.js'
import type { Path } from '../base/pointer.js'
import type { Contract } from '../model/contract.js'
import { type Field, isServerOwned, type Shape } from '../model/resources.js'
import type { Schema } from '../model/schema.js'
import { membersIn } from '../model/versions.js'
import { allowsNull } from '../schema/flatten.js'
import { elementOf, mapShapes, nestedShape, shapeWithin } from './nesting.js'

export interface Assembling {
  readonly contract: Contract
  readonly version: string | undefined
  /** `patch` keeps what is not sent (RFC 7396); `whole` drops it. */
  readonly mode: 'whole' | 'patch'
  /** The server's own fields are taken as sent too: the values come from a data file or a handler. */
  readonly trusted?: boolean
  /** Told of each immutable field that was sent with another value. */
  readonly onImmutable?: (path: Path) => void
}

const isImmutable = ({ rules }: Field): boolean =>
  rules.has('immutable') || rules.has('id') || rules.has('tenant') || rules.has('owner')

/** Puts what a client sent together with defaults and with what is stored. `sendable` narrows the fields that it could send. */
export function assemble(
  how: Assembling,
  shape: Shape,
  sent: JsonObject,
  stored?: JsonObject,
  path: Path = [],
  sendable?: Shape,
): MutableObject {
  const result: MutableObject = {}
  for (const field of shape.fields.values()) {
    const before = stored && own(stored, field.name)
    const given = isServerOwned(field) && !how.trusted ? undefined : own(sent, field.name)
    let value: Json | undefined
    if (given === undefined) value = stored && keeps(how, shape, field, sendable) ? before : undefined
    else if (given === null && nullClears(how, shape, field)) value = undefined
    else if (typeof given !== 'object') value = given
    else value = assembleValue(how, field.schema, given, before, [...path, field.name])
    if (value === undefined) value = field.default
    if (value === undefined && path.length > 0 && field.schema.nullable && !field.required) value = null
    if (stored && isImmutable(field)) {
      if (given !== undefined && !isSameValue(field, value, before)) how.onImmutable?.([...path, field.name])
      value = before
    }
    if (value !== undefined) setOwn(result, field.name, value)
  }
  // In a shape that is not extensible, other members are left over from an earlier contract.
  const others = (object: JsonObject): JsonObject =>
    Object.fromEntries(entriesOf(object).filter(([name]) => !shape.fields.has(name)))
  if (!shape.extensible) return stored ? { ...result, ...others(stored) } : result
  return {
    ...result,
    ...(how.mode === 'patch' ? (mergePatch(others(stored ?? {}), others(sent)) as JsonObject) : others(sent)),
  }
}

/** A data file, a handler or a looser request may give a null that the field's own type does not allow. */
const nullClears = ({ mode }: Assembling, { generated }: Shape, { required, schema }: Field): boolean =>
  !required && (mode === 'patch' || (!generated && schema.type !== undefined && !allowsNull(schema)))

/** Whether a field that was not sent keeps its value. A client cannot drop what it has no way to send. */
function keeps({ contract, version, mode }: Assembling, shape: Shape, field: Field, sendable: Shape = shape): boolean {
  if (mode === 'patch' || isServerOwned(field)) return true
  const members = [...membersIn(contract, sendable, version).values()]
  return !members.some((member) => 'field' in member && member.field.name === field.name)
}

function isSameValue({ schema }: Field, a: Json | undefined, b: Json | undefined): boolean {
  if (
    schema.format === 'date-time' &&
    typeof a === 'string' &&
    typeof b === 'string' &&
    Date.parse(a) === Date.parse(b)
  )
    return true
  return sameJson(a ?? null, b ?? null)
}

function assembleValue(how: Assembling, schema: Schema, sent: Json, stored: Json | undefined, path: Path): Json {
  const { contract, mode } = how
  if (typeof sent !== 'object' || sent === null) return sent
  if (!shapeWithin(contract, schema)) return mode === 'patch' ? mergePatch(stored, sent) : sent
  const [shape, element] = [nestedShape(contract, schema), elementOf(schema)]
  if (isList(sent)) return element ? assembleList(how, element, sent, isList(stored) ? stored : [], path) : sent
  const before = isObject(stored) ? stored : undefined
  if (shape) return assemble(how, shape, sent, before, path)
  const map: MutableObject = mode === 'patch' ? { ...before } : {}
  for (const [key, member] of entriesOf(sent)) {
    if (member === null && (mode === 'patch' || !allowsNull(element as Schema))) delete map[key]
    else setOwn(map, key, assembleValue(how, element as Schema, member, before && own(before, key), [...path, key]))
  }
  return map
}

/** A list is replaced whole. An item that is sent back unchanged keeps what the client cannot set. */
function assembleList(
  how: Assembling,
  element: Schema,
  sent: readonly Json[],
  stored: readonly Json[],
  path: Path,
): Json {
  const whole: Assembling = { ...how, mode: 'whole' }
  const items = sent.map((item, index) => assembleValue(whole, element, item, undefined, [...path, index]))
  if (stored.length === 0 || how.trusted) return items
  const keyOf = (item: Json): string => canonicalJson(clientsPart(whole, element, item))
  const unclaimed = new Map<string, Json[]>()
  for (const item of stored.toReversed()) remember(unclaimed, keyOf(item), () => []).push(item)
  return items.map((item) => unclaimed.get(keyOf(item))?.pop() ?? item)
}

const clientsPart = (how: Assembling, schema: Schema, value: Json): Json =>
  mapShapes(how.contract, schema, value, (shape, object) => {
    const fields = [...shape.fields.values()].filter((field) => !keeps(how, shape, field))
    const others = shape.extensible ? entriesOf(object).filter(([name]) => !shape.fields.has(name)) : []
    return [
      ...fields.map((field) => clientsPart(how, field.schema, own(object, field.name) ?? null)),
      Object.fromEntries(others),
    ]
  })

/** RFC 7396. */
function mergePatch(target: Json | undefined, patch: Json): Json {
  if (!isObject(patch)) return patch
  const merged: MutableObject = isObject(target) ? { ...target } : {}
  for (const [key, member] of entriesOf(patch)) {
    if (member === null) delete merged[key]
    else setOwn(merged, key, mergePatch(own(merged, key), member))
  }
  return merged
}
