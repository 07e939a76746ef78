import { entriesOf, isList, isObject, type Json, own } from '../base/json.js'
import { lazy } from '../base/memo.js'
import type { Schema } from '../model/schema.js'
import type { Check } from './ajv.js'
import type { Direction } from './direction.js'
import { type Enclosure, enclosedBy, forCondition } from './enclosure.js'
import { withoutSubtypes } from './flatten.js'
import { schemaForItem, schemasForMember } from './members.js'

/** A member with its name, or an item with its index. */
type Entry = readonly [key: string | number, value: Json]

/** Gives those of a value's entries that a schema leaves unevaluated. */
type Sieve = (entries: readonly Entry[], value: Json) => readonly Entry[]

/** The verdicts that decide which parts of a schema count. */
export interface Verdicts {
  readonly direction: Direction | undefined
  /** For a schema that applies to an item. */
  nested(schema: Schema): Check
  /** For a schema that applies to the same value as those around it. */
  inPlace(schema: Schema, enclosure: Enclosure): Check
}

/** What a schema asks of the members or items of this value that nothing else in it evaluates. */
export const schemaForUnevaluated = (schema: Schema, value: Json): Schema | false | undefined =>
  isList(value) ? schema.unevaluatedItems : isObject(value) ? schema.unevaluatedProperties : undefined

export const limitsUnevaluated = ({ unevaluatedItems, unevaluatedProperties }: Schema): boolean =>
  unevaluatedItems !== undefined || unevaluatedProperties !== undefined

/**
 * Finds the entries that a schema's `unevaluatedProperties` or `unevaluatedItems` applies to. This is not left to Ajv,
 * which counts items instead of noting each, and loses what an `if` evaluates.
 *
 * A part that must hold counts even where it fails. The value is then refused anyway, and the part's members should not
 * be reported as unknown too.
 */
export function unevaluatedBy(root: Schema, around: Enclosure, verdicts: Verdicts): (value: Json) => readonly Entry[] {
  function sieveOf(schema: Schema, outer: Enclosure): Sieve {
    const enclosure = enclosedBy(schema, outer, verdicts.direction)
    const { ref, allOf = [], anyOf, oneOf, conditional, dependentSchemas = [] } = withoutSubtypes(schema, outer.schemas)
    const sieves = [
      ownKeywords(schema),
      ...(ref ? [ref.schema, ...allOf] : allOf).map((inner) => part(inner, enclosure)),
      ...[anyOf, oneOf].flatMap((branches) => (branches ? [choice(branches, enclosure)] : [])),
      ...(conditional ? [condition(conditional, enclosure)] : []),
      ...[...dependentSchemas].map(([name, inner]) => dependent(name, part(inner, enclosure))),
    ]
    return (entries, value) => throughAll(sieves, entries, value)
  }

  function ownKeywords(schema: Schema): Sieve {
    const contains = schema.contains && verdicts.nested(schema.contains)
    const isEvaluated = ([key, value]: Entry): boolean => {
      if (typeof key === 'number') return schemaForItem(schema, key) !== undefined || contains?.(value) === true
      const schemas = schemasForMember(schema, key)
      return !schemas || schemas.length > 0
    }
    return (entries) => entries.filter((entry) => !isEvaluated(entry))
  }

  function part(schema: Schema | undefined, enclosure: Enclosure): Sieve {
    if (!schema || enclosure.schemas.includes(schema)) return (entries) => entries
    const sieve = lazy(() => sieveOf(schema, enclosure))
    return (entries, value) => (schemaForUnevaluated(schema, value) === undefined ? sieve()(entries, value) : [])
  }

  function choice(branches: readonly Schema[], enclosure: Enclosure): Sieve {
    const checks = branches.map((branch) => verdicts.inPlace(branch, enclosure))
    const sieves = branches.map((branch) => part(branch, enclosure))
    return (entries, value) => {
      const matched = sieves.filter((_, index) => checks[index]?.(value))
      return throughAll(matched.length > 0 ? matched : sieves, entries, value)
    }
  }

  function condition({ when, holds, fails }: NonNullable<Schema['conditional']>, enclosure: Enclosure): Sieve {
    const isMet = verdicts.inPlace(when, forCondition(enclosure))
    const [met, unmet] = [[part(when, forCondition(enclosure)), part(holds, enclosure)], [part(fails, enclosure)]]
    return (entries, value) => throughAll(isMet(value) ? met : unmet, entries, value)
  }

  const sieve = sieveOf(root, around)
  return (value) => sieve(isList(value) ? [...value.entries()] : isObject(value) ? entriesOf(value) : [], value)
}

const dependent =
  (name: string, sieve: Sieve): Sieve =>
  (entries, value) =>
    isObject(value) && own(value, name) !== undefined ? sieve(entries, value) : entries

const throughAll = (sieves: readonly Sieve[], entries: readonly Entry[], value: Json): readonly Entry[] =>
  sieves.reduce((left, sieve) => (left.length > 0 ? sieve(left, value) : left), entries)
