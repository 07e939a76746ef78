import type { Schema, SchemaType } from '../../model/schema.js'
import { INTEGER_FORMATS } from '../../schema/formats.js'
import type { Difference } from '../catalogue.js'
import { impliedType } from './values.js'

interface Edge {
  readonly value: number | bigint
  readonly exclusive?: boolean
}

interface Bound {
  readonly on: SchemaType
  readonly isUpper: boolean
  readonly unit?: string
  edgeOf(schema: Schema): Edge | undefined
}

const isStricter = (a: Edge, b: Edge, isUpper: boolean): boolean =>
  (isUpper ? a.value < b.value : a.value > b.value) ||
  (String(a.value) === String(b.value) && a.exclusive === true && !b.exclusive)

/** The stricter of a number's inclusive and exclusive bounds. For a whole number, "above 0" is "at least 1". */
function numberEdge(flat: Schema, isUpper: boolean): Edge | undefined {
  const [inclusive, exclusive] = isUpper ? [flat.maximum, flat.exclusiveMaximum] : [flat.minimum, flat.exclusiveMinimum]
  const edgeAt = (value: Edge['value'] | undefined, isExclusive: boolean): Edge | undefined => {
    if (value === undefined) return undefined
    if (impliedType(flat) !== 'integer' || typeof value === 'bigint' || Math.abs(value) > Number.MAX_SAFE_INTEGER)
      return { value, exclusive: isExclusive }
    const whole = isUpper ? Math.floor(value) : Math.ceil(value)
    return { value: isExclusive && whole === value ? whole + (isUpper ? -1 : 1) : whole }
  }
  const [closed, open] = [edgeAt(inclusive, false), edgeAt(exclusive, true)]
  return closed && (!open || isStricter(closed, open, isUpper)) ? closed : open
}

/** The limit of an integer format, which holds whether or not a bound repeats it. */
function formatEdge({ format = '' }: Schema, isUpper: boolean): Edge | undefined {
  const value = INTEGER_FORMATS.get(format)?.[Number(isUpper)]
  return value === undefined ? undefined : { value }
}

const counts = (
  on: SchemaType,
  unit: string,
  least: 'minLength' | 'minItems' | 'minProperties',
  most: 'maxLength' | 'maxItems' | 'maxProperties',
): Bound[] => [
  { on, isUpper: false, unit, edgeOf: (schema) => (schema[least] ? { value: schema[least] } : undefined) },
  { on, isUpper: true, unit, edgeOf: (schema) => (schema[most] === undefined ? undefined : { value: schema[most] }) },
]

const BOUNDS: readonly Bound[] = [
  { on: 'number', isUpper: false, edgeOf: (schema) => numberEdge(schema, false) },
  { on: 'number', isUpper: true, edgeOf: (schema) => numberEdge(schema, true) },
  ...counts('string', 'character', 'minLength', 'maxLength'),
  ...counts('array', 'item', 'minItems', 'maxItems'),
  ...counts('object', 'member', 'minProperties', 'maxProperties'),
]

function differencesIn({ on, isUpper, unit, edgeOf }: Bound, before: Schema, after: Schema): Difference[] {
  const [old, fresh] = [edgeOf(before), edgeOf(after)]
  const repeatsFormat = (edge: Edge | undefined, other: Schema): boolean => {
    const limit = on === 'number' ? formatEdge(other, isUpper) : undefined
    return edge !== undefined && limit !== undefined && !isStricter(edge, limit, isUpper)
  }
  if ((!old && repeatsFormat(fresh, before)) || (!fresh && repeatsFormat(old, after))) return []
  const amount = ({ value, exclusive }: Edge): string =>
    `${exclusive ? (isUpper ? 'below' : 'above') : isUpper ? 'at most' : 'at least'} ${value}`
  const [verb, verbs] = unit ? ['have', 'has'] : ['be', 'is']
  const show = (edge: Edge): string => `${amount(edge)}${unit ? ` ${unit}${edge.value === 1 ? '' : 's'}` : ''}`
  if (!fresh) return old ? [['bound-loosened', `need no longer ${verb} ${show(old)}`]] : []
  if (!old) return [['bound-tightened', `must now ${verb} ${show(fresh)}`]]
  const predicate = `${verbs} ${show(fresh)} (was ${amount(old)})`
  if (isStricter(fresh, old, isUpper)) return [['bound-tightened', predicate]]
  return isStricter(old, fresh, isUpper) ? [['bound-loosened', predicate]] : []
}

/** The differences in the bounds on a value of one type: on its size, or on its length or count. */
export const boundDifferences = (before: Schema, after: Schema, type: SchemaType | undefined): Difference[] =>
  BOUNDS.filter(({ on }) => type === undefined || type === on).flatMap((bound) => differencesIn(bound, before, after))
