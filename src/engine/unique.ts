import { isScalar, type Json, type JsonObject, own, sameJson } from '../base/json.js'
import type { Field, Resource } from '../model/resources.js'
import type { Term } from '../model/term.js'
import { type Uniqueness, uniquenessesOf } from '../model/uniqueness.js'
import { compare } from '../store/matching.js'
import { type Context, pointerIn, type Stored, type Subject } from './context.js'
import { layoutFor, uniqueKeyName } from './layout.js'
import { Refusal } from './refusal.js'
import { recordIn, selectionIn } from './selection.js'

const heldIn = (record: JsonObject, { name }: Field): Json => own(record, name) ?? null

/** Refuses a stored record that breaks a rule `unique`. It is compared with hidden records too. */
export async function checkUnique(
  context: Context,
  resource: Resource,
  stored: Stored,
  old?: JsonObject,
): Promise<void> {
  const { record } = stored
  for (const rule of uniquenessesOf(resource)) {
    const isKept = old && rule.fields.every((field) => sameJson(heldIn(record, field), heldIn(old, field)))
    if (heldIn(record, rule.field) !== null && !isKept && (await hasTwin(context, resource, rule, stored)))
      throw duplicate(context, resource, rule.field, record)
  }
}

async function hasTwin(
  context: Context,
  resource: Resource,
  rule: Uniqueness,
  { row, record }: Stored,
): Promise<boolean> {
  const terms = rule.fields.flatMap((part): Term[] => {
    const [field, value] = [uniqueKeyName(rule, part), heldIn(record, part)]
    if (value === null) return [{ field, test: 'is null', value: true }]
    return isScalar(value) ? [{ field, test: 'equals', value }] : []
  })
  const { keys } = layoutFor(context.contract, resource)
  const isSameIn = (other: JsonObject, field: Field): boolean => {
    const [ours, theirs] = [heldIn(record, field), heldIn(other, field)]
    const key = keys.find(({ name }) => name === uniqueKeyName(rule, field))
    // Two spellings of an instant, or of caseless text, are the same value.
    const hasSpellings = (key?.kind === 'instant' || key?.kind === 'caseless') && typeof ours === 'string'
    return hasSpellings ? compare(key, ours, theirs) === 0 : sameJson(ours, theirs)
  }
  const alike = await context.store.entries({
    ...selectionIn(context, resource, terms),
    tenant: row.tenant,
    owner: row.owner,
  })
  return alike.some(([seq, json]) => seq !== row.seq && rule.fields.every((field) => isSameIn(recordIn(json), field)))
}

/**
 * The refusal of a value that must be unique. It names the field, for a handler's wording and so that `create` can try
 * another id.
 */
export class Duplicate extends Refusal {
  constructor(
    readonly field: Field,
    readonly pointer: string,
    subject: Subject,
  ) {
    const names = [field.name, ...(field.unique?.with ?? [])].join(' and ')
    super('duplicate', `Another ${subject.shape.name} has this ${names}.`, { at: field.at, subject })
  }
}

export const duplicate = (context: Context, shape: Resource, field: Field, self: JsonObject): Duplicate =>
  new Duplicate(field, pointerIn(context, [field.name]), { shape, self })
