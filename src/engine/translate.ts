import { type JsonObject, type MutableObject, setOwn } from '../base/json.js'
import { memo } from '../base/memo.js'
import type { Path } from '../base/pointer.js'
import type { Contract } from '../model/contract.js'
import { isServerOwned, type Shape } from '../model/resources.js'
import type { Schema } from '../model/schema.js'
import { type Member, membersIn } from '../model/versions.js'
import { elementOf, mapShapes, nestedShape } from './nesting.js'
import { isFlat, type Traits, traitsOf } from './traits.js'

/** The fields that a client may send, by the names that it knows them by: not the server's own, but for the state. */
const sendable = memo((contract: Contract) =>
  memo((members: ReadonlyMap<string, Member>) => {
    const byName = new Map<string, Traits>()
    for (const [name, member] of members) {
      if ('field' in member && (!isServerOwned(member.field) || member.field.rules.has('state')))
        byName.set(name, traitsOf(contract, member.field))
    }
    return byName
  }),
)

/** A request's object in the newest version's names, without unknown fields and those that it may not send. */
export function translateForward(
  contract: Contract,
  shape: Shape,
  sent: JsonObject,
  version: string | undefined,
): JsonObject {
  const members = membersIn(contract, shape, version)
  const fields = sendable(contract)(members)
  const translated: MutableObject = {}
  for (const name of Object.keys(sent)) {
    const value = sent[name]
    if (value === undefined) continue
    const traits = fields.get(name)
    if (traits?.holdsShapes && !(contract.versioning.changes.length === 0 && isFlat(contract, traits, value))) {
      const inner = mapShapes(contract, traits.field.schema, value, (nested, object) =>
        translateForward(contract, nested, object, version),
      )
      setOwn(translated, traits.name, inner)
    } else if (traits) setOwn(translated, traits.name, value)
    else if (isSendableId(shape, name)) setOwn(translated, name, value)
    else if (shape.extensible && !members.has(name) && !shape.fields.has(name)) setOwn(translated, name, value)
  }
  return translated
}

const isSendableId = ({ policies, fields }: Shape, name: string): boolean =>
  policies.sentIds === 'kept' && fields.get(name)?.rules.has('id') === true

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
