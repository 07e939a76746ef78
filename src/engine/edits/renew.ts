import { entriesOf, type JsonObject, type MutableObject, own, setOwn } from '../../base/json.js'
import type { Contract } from '../../model/contract.js'
import { type Field, isHidden, type Shape } from '../../model/resources.js'
import { mapShapes } from '../nesting.js'
import { inStoredForm } from '../save.js'
import { isSetAside, setAsideName } from '../set-aside.js'
import type { Renaming } from './renames.js'

/** What `renewed` needs to bring a stored record in line with an edited contract. */
export interface Renewal {
  readonly contract: Contract
  readonly renaming: Renaming
  /** The fields that earlier contracts hid, as `[shape, field]`. */
  readonly hidden: readonly (readonly [string, string])[]
  /** The fields whose `Fill` has yet to run. It goes before their default. */
  readonly dueFills: ReadonlySet<Field>
  readonly onDefault?: (field: Field) => void
  readonly onLeftover: (member: string) => void
}

/** The fields that a contract hides, and those that an earlier one hid and this one lacks. */
export const hiddenAfter = ({
  contract: { shapes },
  renaming,
  hidden,
}: Omit<Renewal, 'onLeftover'>): Renewal['hidden'] => [
  ...[...shapes.values()].flatMap(({ name, fields }) =>
    [...fields.values()].filter(isHidden).map((field) => [name, field.name] as const),
  ),
  ...hidden
    .map(([shape, field]) => [shape, renaming.nameOf(shape, field)] as const)
    .filter(([shape, field]) => !shapes.get(shape)?.fields.has(field)),
]

/** A stored value under its new names, with the defaults of new fields. */
export function renewed(renewal: Renewal, shape: Shape, value: JsonObject): JsonObject {
  const { contract, renaming, dueFills, onDefault, onLeftover } = renewal
  const result: MutableObject = {}
  for (const [name, member] of entriesOf(withSecretsAside(renewal, shape, renaming.apply(shape.name, value)))) {
    const field = shape.fields.get(name)
    const isOwnMember = shape.extensible && !isSetAside(name)
    // A stored null only stood for "no value".
    if (member === null && !isOwnMember && !field?.required && !field?.schema.nullable) continue
    if (!field && !isOwnMember) onLeftover(name)
    const within = (inner: Shape, object: JsonObject): JsonObject => renewed(renewal, inner, object)
    setOwn(result, name, field ? mapShapes(contract, field.schema, member, within) : member)
  }
  for (const field of shape.fields.values()) {
    if (field.default === undefined || dueFills.has(field) || own(result, field.name) !== undefined) continue
    setOwn(result, field.name, field.default)
    onDefault?.(field)
  }
  return inStoredForm(contract, shape, result)
}

/**
 * Sets aside the value of a hidden field that is dropped, and brings it back with the field. Under its own name it
 * would be shown by a shape that takes any member.
 */
function withSecretsAside({ hidden, renaming }: Renewal, shape: Shape, object: JsonObject): JsonObject {
  const result: MutableObject = { ...object }
  const move = (from: string, to: string): void => {
    const value = own(result, from)
    if (value === undefined) return
    // A value under the field's own name was written later.
    if (isSetAside(to) || own(result, to) === undefined) setOwn(result, to, value)
    delete result[from]
  }
  for (const [ofShape, field] of hidden) {
    const name = renaming.nameOf(ofShape, field)
    if (ofShape === shape.name && !shape.fields.has(name) && !isSetAside(name) && shape.extensible)
      move(name, setAsideName(name, 'hidden'))
  }
  for (const name of shape.fields.keys()) move(setAsideName(name, 'hidden'), name)
  return result
}
