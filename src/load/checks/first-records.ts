import { isList, type Json, type JsonObject, own, sameJson, stringifyJson } from '../../base/json.js'
import { suggest } from '../../base/nearest.js'
import type { Contract } from '../../model/contract.js'
import { targetOf } from '../../model/expansion.js'
import { unnested } from '../../model/presentation.js'
import { type Field, fieldWith, isResource, type Resource } from '../../model/resources.js'
import { valueSchema } from '../../schema/shape-schema.js'
import { validate } from '../../schema/validate.js'
import type { Report } from '../diagnostics/report.js'
import { hasNoId } from '../tables/names.js'

/** Checks each resource's first records against its fields, so that a service does not find out only as it starts. */
export function checkFirstRecords(report: Report, contract: Contract): void {
  for (const shape of contract.shapes.values()) {
    if (!shape.firstRecords) continue
    const { records, at } = shape.firstRecords
    const holder = (['tenant', 'owner'] as const).find((rule) => fieldWith(shape, rule))
    if (!isResource(shape))
      report.addOnce('not-a-resource', at, hasNoId(shape.name), 'Give one of its fields the rule "id".')
    else if (holder)
      report.add(
        'bad-record',
        at,
        `Each ${shape.name} belongs to its ${holder}, so the contract cannot give its first records.`,
        'Put them in a data file, and name it with --data.',
      )
    else
      for (const [index, record] of records.entries())
        for (const [fault, hint] of faultsOf(contract, shape, record, records.slice(0, index)))
          report.add('bad-record', at, `In record ${index + 1} of ${shape.name}, ${fault}.`, hint)
  }
}

type Fault = readonly [fault: string, hint: string]

function faultsOf(contract: Contract, resource: Resource, given: JsonObject, earlier: readonly JsonObject[]): Fault[] {
  const { fields, extensible, presentation } = resource
  const record = unnested(presentation.nesting, given)
  const unknown = extensible ? [] : Object.keys(record).filter((name) => !fields.has(name))
  return [
    ...unknown.map((name): Fault => [`"${name}" is not a field`, suggest(name, fields.keys())]),
    ...[...fields.values()].flatMap((field): Fault[] => {
      const fault = field.rules.has('derived')
        ? undefined
        : faultOfField(contract, resource, field, own(record, field.name), earlier)
      return fault ? [fault] : []
    }),
  ]
}

function faultOfField(
  contract: Contract,
  { policies }: Resource,
  field: Field,
  value: Json | undefined,
  earlier: readonly JsonObject[],
): Fault | undefined {
  const { name, required, rules, serverSets } = field
  if (value === undefined) {
    const isFilled =
      serverSets || field.default !== undefined || rules.has('state') || policies.missingValues === 'made up'
    return required && !isFilled
      ? [`${name} is required`, 'Add it to the record, or give the field a Default.']
      : undefined
  }
  if (value === null && !required) return undefined
  const schema = valueSchema(contract, field.schema, { use: 'whole', version: undefined, closed: false })
  const [violation] = validate(schema, value, 'request')
  if (violation)
    return [`${name}${violation.path} ${violation.message}`, 'Change the record, or what the field allows.']
  if (
    (rules.has('id') || rules.has('unique')) &&
    value !== null &&
    earlier.some((other) => sameJson(own(other, name), value))
  )
    return [`${name} is the same as in an earlier record`, 'Give each record a value of its own.']
  const target = targetOf(contract, field)
  const broken = target && (isList(value) ? value : [value]).find((id) => id !== null && !mayHave(target, id))
  return target && broken !== undefined
    ? [
        `${name} refers to ${stringifyJson(broken)}, which is not the id of a first ${target.name}`,
        `Add that record to the records of ${target.name}.`,
      ]
    : undefined
}

/** Whether a first record has this id, or leaves its id to the server. */
const mayHave = ({ firstRecords, id }: Resource, value: Json): boolean =>
  firstRecords?.records.some((record) => (own(record, id.name) ?? value) === value) ?? false
