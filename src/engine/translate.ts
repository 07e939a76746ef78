import { type JsonObject, type MutableObject, setOwn } from '../base/json.js'
import type { Path } from '../base/pointer.js'
import type { Contract } from '../model/contract.js'
import { isServerOwned, type Shape } from '../model/resources.js'
import type { Schema } from '../model/schema.js'
import { membersIn } from '../model/versions.js'
import { elementOf, mapShapes, nestedShape } from './nesting.js'

/** A request's object in the newest version's names, without unknown fields and those that the server owns, but for the state. */
export function translateForward(
  contract: Contract,
  shape: Shape,
  sent: JsonObject,
  version: string | undefined,
): JsonObject {
  const members = membersIn(contract, shape, version)
  const translated: MutableObject = {}
  for (const name of Object.keys(sent)) {
    const value = sent[name]
    if (value === undefined) continue
    const member = members.get(name)
    if (!member) {
      if (shape.extensible && !shape.fields.has(name)) setOwn(translated, name, value)
    } else if ('field' in member && (!isServerOwned(member.field) || member.field.rules.has('state'))) {
      const { field } = member
      const inner =
        typeof value !== 'object'
          ? value
          : mapShapes(contract, field.schema, value, (nested, object) =>
              translateForward(contract, nested, object, version),
            )
      setOwn(translated, field.name, inner)
    }
  }
  return translated
}

/** A place in a record, in the names that `version` has for its steps. */
export function translateBack(contract: Contract, root: Shape, path: Path, version: string | undefined): Path {
  let shape: Shape | undefined = root
  let schema: Schema | undefined
  return path.map((step) => {
    const field = shape?.fields.get(String(step))
    const named =
      shape &&
      [...membersIn(contract, shape, version)].find(([, member]) => 'field' in member && member.field === field)
    schema = shape ? field?.schema : schema && elementOf(schema)
    shape = schema && nestedShape(contract, schema)
    return named?.[0] ?? step
  })
}
