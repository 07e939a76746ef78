import { canonicalJson, type Json } from '../../base/json.js'
import { allowsNull, flatten } from '../../schema/flatten.js'
import { type Draft, entriesIn, fieldRule, type Rule } from '../draft.js'
import { literal, type Sample } from '../formulas/formula.js'
import type { Resource } from '../history/model.js'
import { commonest, isNeutral } from '../traffic/values.js'
import type { Fields } from './fields.js'
import { declaredMember, declaredRecords, withoutNull } from './members.js'

const kindOf = (type = ''): string => withoutNull(type).replace(/^list.*/, 'list')

/**
 * The defaults of the fields that the contract lets a client leave out, and that the traffic always had. A service
 * shows all its empty fields of one type alike: as null, as empty, or not at all.
 */
export function unsentRules(resource: Resource, fieldsBy: ReadonlyMap<Resource, Fields>, learned: Draft): Rule[] {
  const fields = learned.resources?.[resource.name]?.fields ?? {}
  const required = new Set(declaredRecords(resource, 'request').flatMap((record) => flatten(record).required ?? []))
  const { sent } = fieldsBy.get(resource) as Fields
  const emptyOnes = (kind: string): Sample[] =>
    [...fieldsBy.values()].flatMap((other) =>
      [...other.sent].flatMap(([name, { unsent }]) =>
        kindOf(other.types.get(name)?.type) === kind
          ? unsent.filter(({ made, value }) => made && isNeutral(value)).slice(0, 1)
          : [],
      ),
    )
  return Object.entries(fields).flatMap(([name, field]): Rule[] => {
    const declared = declaredMember(resource, name, 'request')
    const isAlwaysSent = sent.get(name)?.unsent.every(({ made }) => !made) ?? field.type?.includes(' id')
    const isSettled =
      field.required || field.default !== undefined || field.serverSets || field.rules?.includes('write-only')
    if (!declared || !isAlwaysSent || isSettled || required.has(name)) return []
    const alike = emptyOnes(kindOf(field.type).replace(/^\w+ id$/, 'string'))
    const usual = commonest(alike, ({ value }) => canonicalJson([value ?? null, value === undefined]))?.value
    const value: Json | undefined = flatten(declared).default ?? (allowsNull(declared) && usual === null ? null : usual)
    if (value === undefined || (value !== null && field.type?.includes(' id'))) return []
    const type = value === null && field.type !== 'not shown' ? `${withoutNull(field.type ?? '')} or null` : undefined
    return [
      {
        ...fieldRule(resource.name, name, { type, default: value }),
        says: `The contract lets a client leave it out. It is then taken to be ${value === '' ? 'empty' : literal(value)}, as other such fields are.`,
        entries: entriesIn(alike),
        onlyDescribes: true,
      },
    ]
  })
}
