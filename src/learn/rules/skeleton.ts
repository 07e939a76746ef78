import { isObject, type Json, own } from '../../base/json.js'
import { propertiesOf } from '../../schema/flatten.js'
import { type ByName, entriesIn, type FieldDraft, fieldRule, type Rule, together } from '../draft.js'
import type { Evidence } from '../evidence.js'
import type { Sample } from '../formulas/formula.js'
import type { Resource } from '../history/model.js'
import { sightingsOf } from '../history/references.js'
import { distinct, isNeutral } from '../traffic/values.js'
import { exampleOf } from './examples.js'
import {
  ANY_TYPE,
  declaredMember,
  declaredRecords,
  typeOfSchema,
  typeOfValues,
  withoutNull,
  writesOf,
} from './members.js'
import type { ScopeField } from './path-fields.js'
import { referenceCells } from './reference-fields.js'
import type { SentField } from './sent-fields.js'

/** The id of a record that shows none. */
export const HIDDEN_ID = 'record_id'

/** A resource with nothing but its fields' names and types, its id and its references. */
export interface Skeleton {
  readonly skeleton: Rule
  /** The evidence for the id and each reference. These add nothing to the skeleton. */
  readonly notes: readonly Rule[]
  readonly types: ReadonlyMap<string, FieldDraft>
}

interface Parts {
  readonly samples: ReadonlyMap<string, readonly Sample[]>
  readonly sent: ReadonlyMap<string, SentField>
  /** The members that requests have and replies do not. */
  readonly unshown: readonly string[]
  readonly id: { readonly field: FieldDraft; readonly says: string } | undefined
  readonly scopes: readonly ScopeField[]
}

export function skeletonOf(
  evidence: Evidence,
  resource: Resource,
  { samples, sent, unshown, id, scopes }: Parts,
): Skeleton {
  const { name, references } = resource
  const sentValues = (member: string): (Json | undefined)[] =>
    writesOf(resource).map((write) => own(write.sent, member))
  const fields = new Map<string, FieldDraft>()
  const notes: Rule[] = []
  const add = (
    field: string,
    cells: FieldDraft,
    says?: string,
    entries: Rule['entries'] = entriesIn(samples.get(field) ?? []),
  ): void => {
    fields.set(field, { open: [], ...fields.get(field), ...cells })
    if (says) notes.push({ ...fieldRule(name, field, {}), says, entries, onlyDescribes: true })
  }
  for (const [member, own] of samples) {
    const values = own.map(({ value }) => value)
    const open = sent.has(member) ? ['required', 'allowedValues'] : ['rules']
    const example = sent.has(member) ? exampleOf(evidence, [name, member], sentValues(member)) : undefined
    add(member, { ...typeCells(evidence, resource, member, values, sentValues(member)), example, open })
  }
  for (const member of unshown) {
    const cells = {
      type: typeCells(evidence, resource, member, sentValues(member), []).type,
      rules: ['write-only'],
      example: references.some(({ field }) => field === member)
        ? undefined
        : exampleOf(evidence, [name, member], sentValues(member)),
      open: ['required', 'allowedValues'],
    }
    add(
      member,
      cells,
      references.some(({ field }) => field === member) ? undefined : 'Clients send it, and no reply shows it.',
      entriesIn(writesOf(resource).filter((write) => Object.hasOwn(write.sent, member))),
    )
  }
  for (const member of declaredOnly(resource, fields))
    add(
      member,
      { type: typeOfSchema(declaredMember(resource, member, 'request') ?? {}) },
      'The contract has it in requests and replies. The traffic has it in neither.',
      [],
    )
  for (const key of evidence.history.keysOf(resource).filter((one) => !fields.has(one)))
    add(
      key,
      { type: 'string', rules: ['write-only'] },
      'Only paths hold it.',
      entriesIn(resource.records.map(({ first }) => first)),
    )
  for (const scope of scopes.filter(({ isShown }) => !isShown))
    add(
      scope.name,
      { type: 'string', rules: ['write-only'] },
      'The path gives it.',
      entriesIn(resource.records.map(({ first }) => first)),
    )
  if (resource.id !== undefined && id)
    add(
      resource.id,
      {
        type: withoutNull(fields.get(resource.id)?.type ?? 'string'),
        required: true,
        ...id.field,
        rules: ['id'],
        open: id.field.serverSets ? [] : ['allowedValues'],
      },
      id.says,
    )
  else
    add(
      HIDDEN_ID,
      { type: 'string', required: true, serverSets: 'uuid()', rules: ['id', 'write-only'] },
      'Replies show no id that is unique in the whole service.',
      [],
    )
  for (const reference of references) {
    const { cells, says, entries } = referenceCells(evidence, resource, reference, samples.get(reference.field) ?? [])
    add(reference.field, { format: undefined, ...cells }, says, entries)
  }
  const paths = distinct(resource.uses.map(({ route }) => route.endpoint?.path ?? route.pattern))
  return {
    skeleton: {
      adds: together({ resources: { [name]: { fields: Object.fromEntries(fields) as ByName<FieldDraft> } } }),
      at: ['resources', name],
      says: `The records at ${paths.slice(0, 2).join(' and ')}. The traffic shows ${resource.records.length}.`,
      entries: entriesIn(sightingsOf(resource)),
      onlyDescribes: true,
    },
    notes,
    types: fields,
  }
}

/** The members that the contract lets clients send and replies show, and that the traffic never had. */
function declaredOnly(resource: Resource, known: ReadonlyMap<string, FieldDraft>): string[] {
  const names = distinct(declaredRecords(resource, 'request').flatMap((record) => [...propertiesOf(record).keys()]))
  return names.filter((name) => {
    const [sent, shown] = [declaredMember(resource, name, 'request'), declaredMember(resource, name, 'reply')]
    return !known.has(name) && sent && shown && withoutNull(typeOfSchema(sent)) === withoutNull(typeOfSchema(shown))
  })
}

/** A member's type and format, from its values. The contract widens the type, and gives one to a member that was always empty. */
function typeCells(
  { times }: Evidence,
  resource: Resource,
  name: string,
  values: readonly (Json | undefined)[],
  sent: readonly (Json | undefined)[],
): FieldDraft {
  const seen = typeOfValues(sent.includes(null) && !values.includes(undefined) ? [...values, null] : values)
  const [asked, told] = (['request', 'reply'] as const).map((side) => {
    const schema = declaredMember(resource, name, side)
    return schema && typeOfSchema(schema)
  })
  const isEmpty = values.every((value) => value !== false && value !== 0 && value !== '' && isNeutral(value))
  const declared = told ?? asked
  const isWider = declared !== undefined && withoutNull(declared).replace('number', 'integer') === withoutNull(seen)
  const isFree = asked === ANY_TYPE && told === ANY_TYPE
  const isUnfit =
    isEmpty &&
    declared !== undefined &&
    values.some((value) => value && isObject(value) !== declared.startsWith('object'))
  const plain = isFree ? ANY_TYPE : withoutNull((isEmpty && !isUnfit) || isWider ? (declared ?? seen) : seen)
  const isNullable = values.includes(null) || seen.endsWith(' or null')
  const texts = values.filter((value) => value !== null && value !== undefined)
  const isTime =
    texts.length > 0 &&
    texts.every(
      (value) => typeof value === 'string' && /T.*(Z|[+-]\d\d:\d\d)$/.test(value) && times.in(value) !== undefined,
    )
  const isAnother =
    isEmpty &&
    asked !== undefined &&
    withoutNull(asked) !== plain &&
    !resource.references.some(({ field }) => field === name)
  return {
    type: plain === ANY_TYPE || !isNullable ? plain : `${plain} or null`,
    format: isTime && plain === 'string' ? 'date-time' : undefined,
    // What is sent under this name is not what would be shown.
    rules: isAnother ? ['read-only'] : undefined,
  }
}
