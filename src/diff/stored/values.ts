import type { Obstacle } from '../../engine/edits/obstacles.js'
import type { EditPlan } from '../../engine/edits/plan.js'
import { innermost } from '../../load/tables/field-type.js'
import type { FieldRule } from '../../model/field-rules.js'
import type { Field } from '../../model/resources.js'
import type { Schema } from '../../model/schema.js'
import { STORED_RULES, type StoredMeaning } from '../../model/stored-rules.js'
import { hasUniqueness, showUniqueness } from '../../model/uniqueness.js'
import { allowsNull } from '../../schema/flatten.js'
import { valuesOf } from '../wire/values.js'
import { listed, quoted } from '../wording.js'
import { outcomesFor } from './known.js'
import { misfits } from './misfits.js'
import type { Prospect } from './new-values.js'
import { constant } from './outcomes.js'
import { mayRepeat } from './repeats.js'

/** An obstacle that some store would put in the way of `serve`, and the sentence that says so. */
export type Warning = readonly [obstacle: Obstacle, text: string]

type Check = (plan: EditPlan, prospect: Prospect) => Warning[]

/** What each member of a field asks of stored records. The table is full, so that the compiler asks about a new one. */
const CHECKS: Readonly<Record<keyof Field, readonly Check[]>> = {
  required: [missingValues],
  schema: [unfitValues, brokenReferences],
  default: [brokenDefault],
  fill: [(plan, prospect) => (prospect.source === prospect.field.fill ? unsureSource(plan, prospect) : [])],
  serverSets: [(plan, prospect) => (prospect.source === prospect.field.serverSets ? unsureSource(plan, prospect) : [])],
  rules: [
    (plan, prospect) =>
      [...prospect.field.rules].flatMap((rule) => ASKED[STORED_RULES[rule].asks](plan, prospect, rule)),
  ],
  unique: [sharedValues],
  name: [],
  example: [],
  openCells: [],
  description: [],
  at: [],
}

/** The check for each thing that a rule may ask. */
const ASKED: Readonly<
  Record<StoredMeaning['asks'], (plan: EditPlan, prospect: Prospect, rule: FieldRule) => Warning[]>
> = {
  nothing: () => [],
  // A key may also be gone, so `stored.ts` compares keys for the whole resource.
  'a key': () => [],
  hashes: (_, prospect, rule) =>
    prospect.schema !== undefined && !prospect.old?.rules.has(rule)
      ? warning('value-unfit', prospect, `the stored values of ${nameOf(prospect)} are no hashes`)
      : [],
  'distinct values': (plan, prospect, rule) =>
    // `unique in any case` is the plain rule too, and is to be reported once.
    mayRepeat(plan, prospect, rule) && sharedValues(plan, prospect).length === 0
      ? warning(
          'value-repeated',
          prospect,
          `stored records may share a value of ${nameOf(prospect)}, which is ${quoted(rule)}`,
        )
      : [],
}

/** What may be wrong with one field of the stored records once the plan has given them their new values. */
export const warningsAbout: Check = (plan, prospect) =>
  prospect.field.rules.has('derived') && !prospect.isNested
    ? []
    : Object.values(CHECKS).flatMap((checks) => checks.flatMap((check) => check(plan, prospect)))

const nameOf = ({ shape, field }: Prospect): string => quoted(`${shape.name}.${field.name}`)

const warning = (
  kind: Extract<Obstacle, { field: Field }>['kind'],
  { shape, field }: Prospect,
  text: string,
): Warning[] => [[{ kind, shape, field }, text]]

/** Whether the plan replaces every value that falls short. */
const isMended = ({ dueFills }: EditPlan, { field, isCovered, isOverwritten }: Prospect): boolean =>
  isCovered || isOverwritten || dueFills.has(field)

function missingValues(plan: EditPlan, prospect: Prospect): Warning[] {
  const { resource, field, mayLack, source, getsDefault, isNested } = prospect
  const isMadeUp = resource.policies.missingValues === 'made up' && (isNested || field.serverSets === undefined)
  if (!field.required || !mayLack || source || getsDefault || isMadeUp || isMended(plan, prospect)) return []
  return warning('value-missing', prospect, `stored records may lack ${nameOf(prospect)}, which is required`)
}

function unfitValues(plan: EditPlan, prospect: Prospect): Warning[] {
  const { resource, unfit } = prospect
  if (unfit.length === 0 || resource.policies.unfitValues === 'fitted' || isMended(plan, prospect)) return []
  return warning('value-unfit', prospect, `stored values may not fit ${nameOf(prospect)}, which ${listed(unfit)}`)
}

/** Warns of a form of `unique` that the stored records were not held to, or whose other fields get new values. */
function sharedValues({ dueFills }: EditPlan, prospect: Prospect): Warning[] {
  const { field, old, shape, schema, source, getsDefault } = prospect
  const { unique } = field
  if (!unique || (schema === undefined && !source && !getsDefault)) return []
  const wasKept =
    old !== undefined &&
    (hasUniqueness(old) || old.rules.has('id')) &&
    (!unique.inAnyCase || old.unique?.inAnyCase === true) &&
    (old.unique?.with ?? []).every((name) => unique.with.includes(name))
  const gainsValues = (name: string): boolean => {
    const other = shape.fields.get(name) as Field
    const { mayLack } = prospect.heldAt(name)
    return dueFills.has(other) || other.rules.has('recomputed') || (mayLack && other.default !== undefined)
  }
  // Without other fields the plain rule `unique` is there too, and has looked at the field's own new values.
  const isRenewed =
    unique.with.length > 0 && (source !== undefined || getsDefault || (old?.unique?.with ?? []).some(gainsValues))
  const text = `stored records may share a value of ${nameOf(prospect)}, which is ${quoted(showUniqueness(field) ?? '')}`
  return wasKept && !isRenewed ? [] : warning('value-repeated', prospect, text)
}

function leadingNowhere(prospect: Prospect): Warning[] {
  const target = quoted(innermost(prospect.field.schema).reference ?? '')
  return warning(
    'reference-broken',
    prospect,
    `in stored records, ${nameOf(prospect)} may not be the id of any ${target}`,
  )
}

function brokenReferences(plan: EditPlan, prospect: Prospect): Warning[] {
  return prospect.mayLeadNowhere && !isMended(plan, prospect) ? leadingNowhere(prospect) : []
}

function brokenDefault(plan: EditPlan, prospect: Prospect): Warning[] {
  const { field, getsDefault, source } = prospect
  const isGiven = getsDefault || (source && outcomesFor(plan, prospect, source)?.includes(null))
  const isSound = constant(field.default ?? null).every((one) => leadsSomewhere(one, field))
  return isGiven && !isSound ? leadingNowhere(prospect) : []
}

function unsureSource(plan: EditPlan, prospect: Prospect): Warning[] {
  const { field, source } = prospect
  if (!source || outcomesFor(plan, prospect, source)?.every((one) => suits(one, field))) return []
  const text = `${quoted(source.text)} may not give every stored record a value that ${nameOf(prospect)} allows`
  return [[{ kind: 'formula-fails' }, text]]
}

function suits(outcome: Schema | null, field: Field): boolean {
  if (outcome === null) return !field.required || allowsNull(field.schema)
  return misfits(outcome, field.schema).length === 0 && leadsSomewhere(outcome, field)
}

/** Whether a value is sure to be no broken reference: the field is none, or the value is empty or a copy of one. */
function leadsSomewhere(outcome: Schema | null, { schema }: Field): boolean {
  const { reference } = innermost(schema)
  if (outcome === null || reference === undefined || innermost(outcome).reference === reference) return true
  return (
    valuesOf(outcome)?.every((value) => typeof value === 'object' && Object.keys(value ?? {}).length === 0) === true
  )
}
