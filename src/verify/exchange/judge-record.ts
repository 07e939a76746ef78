import { isList, isObject, type Json, own } from '../../base/json.js'
import { type Contract, shapeOf } from '../../model/contract.js'
import { expansionOf, targetOf } from '../../model/expansion.js'
import type { Shape } from '../../model/resources.js'
import { isShown } from '../../model/resources.js'
import type { Schema } from '../../model/schema.js'
import { membersIn } from '../../model/versions.js'
import { shapeSchema } from '../../schema/shape-schema.js'
import { judgeSchema } from './judge-declared.js'
import { showValue, type Verdict, verdictIf } from './verdict.js'

/** How a record is expected to be shown. */
export interface RecordExpectation {
  readonly version: string | undefined
  /** Whether `shown once` fields must be there (true), must not (false), or may be (undefined). */
  readonly first: boolean | undefined
  readonly isInEvent?: boolean
}

/** Judges one value of a shape, as a reply or an event shows it. */
export function judgeRecord(contract: Contract, shape: Shape, value: Json, showing: RecordExpectation): Verdict[] {
  const use = showing.isInEvent ? 'event' : showing.first ? 'first reply' : 'reply'
  const view = { use, version: showing.version, closed: false } as const
  const claim = { check: 'reply_off_schema', subject: shape.name, at: shape.at } as const
  const members = judgeMembers(contract, shape, value, showing)
  // Skip the schema check: a record in the wrong version would fail it too, for the same cause.
  if (members.some(({ check, departure }) => check === 'wrong_translation' && departure)) return members
  return [...judgeSchema(claim, shapeSchema(contract, shape, view), value), ...members]
}

/** Checks that a value shows no hidden member, and none of another version. Unknown members are allowed. */
function judgeMembers(contract: Contract, shape: Shape, value: Json, showing: RecordExpectation): Verdict[] {
  if (!isObject(value)) return []
  const { version, first } = showing
  const members = membersIn(contract, shape, version)
  const verdicts: Verdict[] = []
  for (const [name, member] of members) {
    if (!('field' in member)) continue
    const { schema, at } = member.field
    const shown = own(value, name) ?? null
    if (!isShown(member.field, first !== false)) {
      const claim = { check: 'hidden_field_shown', subject: `${shape.name}.${member.field.name}`, at } as const
      verdicts.push(verdictIf(claim, shown === null, `no ${name}`, 'a value for it'))
    } else verdicts.push(...judgeInner(contract, schema, shown, showing))
    const target = expansionOf(contract, member.field) === 'never' ? undefined : targetOf(contract, member.field)
    if (target)
      for (const record of isList(shown) ? shown : [shown])
        verdicts.push(...judgeMembers(contract, target, record, { version, first: false }))
  }
  for (const change of contract.versioning.changes) {
    if (change.shape !== shape.name || version === undefined) continue
    const names = [change.field, ...(change.kind === 'renamed' ? [change.from] : [])]
    const stray = names.find((name) => !members.has(name) && own(value, name) !== undefined)
    const claim = { check: 'wrong_translation', subject: `${shape.name} in ${version}`, at: change.at } as const
    verdicts.push(verdictIf(claim, stray === undefined, `no ${stray} in version ${version}`, showValue(value)))
  }
  return verdicts
}

function judgeInner(contract: Contract, schema: Schema, value: Json, showing: RecordExpectation): Verdict[] {
  const shape = shapeOf(contract, schema)
  if (shape) return judgeMembers(contract, shape, value, showing)
  const inner = schema.items ?? schema.additionalProperties
  const values = isList(value) ? value : isObject(value) ? Object.values(value) : []
  return inner ? values.flatMap((item) => judgeInner(contract, inner, item ?? null, showing)) : []
}
