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
import { unnested } from '../model/presentation.js'
import { type Field, isServerOwned, isShown, type Shape } from '../model/resources.js'
import type { Schema } from '../model/schema.js'
import { membersIn } from '../model/versions.js'
import { allowsNull } from '../schema/flatten.js'
import { keepingWriteOnly } from '../schema/write-only.js'
import { fileAfter } from './files.js'
import { elementOf, mapShapes, nestedShape, shapeWithin } from './nesting.js'
import { isSetAside } from './set-aside.js'
import { isFlat, traitsIn } from './traits.js'

export interface AssembleOptions {
  readonly contract: Contract
  readonly version: string | undefined
  /** `patch` keeps what is not sent (RFC 7396); `whole` drops it. */
  readonly mode: 'whole' | 'patch'
  /** The server's own fields are taken as sent too: the values come from a data file or a handler. */
  readonly trusted?: boolean
  /** Called for each immutable field that was sent with another value. */
  readonly onImmutable?: (path: Path, field: Field) => void
}

/**
 * Builds a record from what a client sent, the defaults and what is stored. `sendable` narrows the fields that the
 * client could send.
 */
export const assemble = (
  how: AssembleOptions,
  shape: Shape,
  sent: JsonObject,
  stored?: JsonObject,
  sendable: Shape = shape,
): MutableObject => {
  const { nesting } = shape.presentation
  return assembleShape(how, shape, unnested(nesting, sent), stored && unnested(nesting, stored), sendable)
}

/** Assembles the object of one shape. `sendable` is given only for the record itself, not for a nested shape. */
function assembleShape(
  how: AssembleOptions,
  shape: Shape,
  sent: JsonObject,
  stored: JsonObject | undefined,
  sendable?: Shape,
): MutableObject {
  const result: MutableObject = {}
  for (const traits of traitsIn(how.contract, shape)) {
    const { field, name } = traits
    const before = stored && own(stored, name)
    const given = traits.serverOwned && !how.trusted ? undefined : own(sent, name)
    let value: Json | undefined
    if (given === undefined) value = stored && keeps(how, shape, field, sendable) ? before : undefined
    else if (given === null && nullClears(how, shape, field)) value = undefined
    else if (typeof given !== 'object' || (before === undefined && isFlat(how.contract, traits, given))) value = given
    else value = assembleValue(inside(how, name, before), field.schema, given, before)
    if (value === undefined) value = traits.default
    if (value === undefined && !sendable && traits.nullable) value = null
    if (stored && traits.immutable) {
      if (given !== undefined && !isSameValue(field, value, before)) how.onImmutable?.([name], field)
      value = before
    }
    if (value !== undefined) setOwn(result, name, value)
  }
  // In a shape that is not extensible, other members are left over from an earlier contract.
  if (!shape.extensible) return stored ? { ...result, ...othersIn(shape, stored) } : result
  const others = Object.fromEntries(entriesOf(othersIn(shape, sent)).filter(([name]) => !isSetAside(name)))
  return {
    ...result,
    ...(how.mode === 'patch' ? (mergePatch(othersIn(shape, stored ?? {}), others) as JsonObject) : others),
    ...Object.fromEntries(entriesOf(stored ?? {}).filter(([name]) => isSetAside(name))),
  }
}

const othersIn = ({ fields }: Shape, object: JsonObject): JsonObject =>
  Object.fromEntries(entriesOf(object).filter(([name]) => !fields.has(name)))

/**
 * The options for a nested value. Immutable fields' paths are tracked only in stored values, as no other can change.
 */
const inside = (how: AssembleOptions, key: string, stored: Json | undefined): AssembleOptions =>
  stored === undefined ? how : { ...how, onImmutable: (path, field) => how.onImmutable?.([key, ...path], field) }

/**
 * Whether a `null` that was sent removes the field's value. A data file, a handler or a looser request may give a null
 * that the field's own type does not allow.
 */
const nullClears = ({ mode }: AssembleOptions, { policies }: Shape, { required, schema }: Field): boolean =>
  !required &&
  (mode === 'patch' || (policies.emptyValues === 'null' && schema.type !== undefined && !allowsNull(schema)))

/** Whether a field that was not sent keeps its value. A client cannot drop what it has no way to send, or to read. */
function keeps(
  { contract, version, mode }: AssembleOptions,
  shape: Shape,
  field: Field,
  sendable: Shape = shape,
): boolean {
  if (mode === 'patch' || isServerOwned(field) || !isShown(field, true)) return true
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

function assembleValue(how: AssembleOptions, schema: Schema, sent: Json, stored: Json | undefined): Json {
  const { contract, mode } = how
  if (typeof sent !== 'object' || sent === null) return sent
  if (schema.file) return fileAfter(sent, stored)
  const shape = nestedShape(contract, schema)
  const before = isObject(stored) ? stored : undefined
  if (shape) return isList(sent) ? sent : assembleShape(how, shape, sent, before)
  const element = elementOf(schema)
  if (!element || !shapeWithin(contract, element))
    return mode === 'patch' ? mergePatch(stored, sent) : keepingWriteOnly(schema, sent, stored)
  if (isList(sent)) return assembleList(how, element, sent, isList(stored) ? stored : [])
  const map: MutableObject = mode === 'patch' ? { ...before } : {}
  for (const [key, member] of entriesOf(sent)) {
    const held = before && own(before, key)
    if (member === null && (mode === 'patch' || !allowsNull(element))) delete map[key]
    else setOwn(map, key, assembleValue(inside(how, key, held), element, member, held))
  }
  return map
}

/** Assembles a list, which is replaced whole. An item that is sent back unchanged keeps what the client cannot set. */
function assembleList(how: AssembleOptions, element: Schema, sent: readonly Json[], stored: readonly Json[]): Json {
  const whole: AssembleOptions = how.mode === 'whole' ? how : { ...how, mode: 'whole' }
  const items = sent.map((item) => assembleValue(whole, element, item, undefined))
  if (stored.length === 0 || how.trusted) return items
  const keyOf = (item: Json): string => canonicalJson(clientsPart(whole, element, item))
  const unclaimed = new Map<string, Json[]>()
  for (const item of stored.toReversed()) remember(unclaimed, keyOf(item), () => []).push(item)
  return items.map((item) => unclaimed.get(keyOf(item))?.pop() ?? item)
}

const clientsPart = (how: AssembleOptions, schema: Schema, value: Json): Json =>
  mapShapes(how.contract, schema, value, (shape, object) => {
    const fields = [...shape.fields.values()].filter((field) => !keeps(how, shape, field))
    const others = shape.extensible ? entriesOf(object).filter(([name]) => !shape.fields.has(name)) : []
    return [
      ...fields.map((field) => clientsPart(how, field.schema, own(object, field.name) ?? null)),
      Object.fromEntries(others),
    ]
  })

/** Applies a JSON Merge Patch (RFC 7396). */
function mergePatch(target: Json | undefined, patch: Json): Json {
  if (!isObject(patch)) return patch
  const merged: MutableObject = isObject(target) ? { ...target } : {}
  for (const [key, member] of entriesOf(patch)) {
    if (member === null) delete merged[key]
    else setOwn(merged, key, mergePatch(own(merged, key), member))
  }
  return merged
}
