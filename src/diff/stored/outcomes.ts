import type { Json } from '../../base/json.js'
import { isName, type Node, type NodeOf } from '../../expr/syntax.js'
import type { Schema, SchemaType } from '../../model/schema.js'
import { flatten } from '../../schema/flatten.js'
import { valuesOf } from '../wire/values.js'

/**
 * All that an expression may give: null, or a value of one of the schemas. `undefined` in their place means that the
 * expression may fail, or that nothing here can tell.
 */
export type Outcomes = readonly (Schema | null)[]

/** What an expression can read. */
export interface Known {
  member(of: 'self' | 'old', name: string): Outcomes | undefined
  /** `now`, as the field that takes it writes a time. */
  readonly time: Schema
}

export const constant = (value: Json): Outcomes => [value === null ? null : { enum: [value] }]

const YES_OR_NO: Outcomes = [{ type: 'boolean' }]

export function outcomesOf(node: Node, known: Known): Outcomes | undefined {
  const fixed = literalIn(node)
  if (fixed !== undefined) return constant(fixed)
  if (isName(node, 'now')) return [known.time]
  if (node.kind === 'field') {
    const of = (['self', 'old'] as const).find((name) => isName(node.of, name))
    return of && known.member(of, node.field)
  }
  if (node.kind === 'list') {
    const [items, ...others] = node.items.flatMap((item) => outcomesOf(item, known) ?? [null])
    return items && others.length === 0 ? [{ type: 'array', items, minItems: 1, maxItems: 1 }] : undefined
  }
  if (node.kind === 'not') return isTest(node.operand, known) ? YES_OR_NO : undefined
  if (node.kind === 'conditional') {
    const yes = outcomesOf(node.whenTrue, given(node.condition, true, known))
    const no = outcomesOf(node.whenFalse, given(node.condition, false, known))
    return isTest(node.condition, known) && yes && no ? [...yes, ...no] : undefined
  }
  if (node.kind === 'binary') return ofOperator(node, known)
  return node.kind === 'call' ? ofCall(node, known) : undefined
}

/** The value of an expression that is written out in full. */
function literalIn(node: Node): Json | undefined {
  if (node.kind === 'literal') return node.value
  if (node.kind === 'negate') {
    const value = literalIn(node.operand)
    return typeof value === 'number' ? -value : undefined
  }
  if (node.kind === 'list') {
    const items = node.items.map(literalIn)
    return items.every((item) => item !== undefined) ? items : undefined
  }
  if (node.kind !== 'map') return undefined
  const entries = node.entries.map(([key, value]) => [literalIn(key), literalIn(value)] as const)
  const isWhole = entries.every(([key, value]) => typeof key === 'string' && value !== undefined)
  return isWhole ? Object.fromEntries(entries) : undefined
}

/** What is known where a test such as `has(self.note)` has come out as `result`. */
function given(test: Node, result: boolean, known: Known): Known {
  if (test.kind === 'not') return given(test.operand, !result, known)
  if (test.kind === 'binary' && test.operator === (result ? '&&' : '||'))
    return given(test.right, result, given(test.left, result, known))
  const isNullTest =
    test.kind === 'binary' && test.operator === (result ? '!=' : '==') && literalIn(test.right) === null
  const present = isNullTest
    ? test.left
    : result && test.kind === 'call' && test.name === 'has'
      ? test.args[0]
      : undefined
  if (present?.kind !== 'field') return known
  const member: Known['member'] = (of, name) =>
    known.member(of, name)?.filter((one) => one !== null || name !== present.field || !isName(present.of, of))
  return { ...known, member }
}

const isTest = (node: Node, known: Known): boolean =>
  outcomesOf(node, known)?.every((one) => one === null || spanOf(one).type === 'boolean') === true

/** The type of some values, and the bounds on a number, or on the length of a text or a list. */
interface Span {
  readonly type?: SchemaType
  readonly least: number
  readonly most: number
}

function spanOf(schema: Schema): Span {
  const values = valuesOf(schema)
  if (values) return joined(values.map(spanOfValue))
  const { type, minimum, maximum, minLength, maxLength, minItems, maxItems } = flatten(schema)
  if (type === 'integer' || type === 'number')
    return {
      type,
      least: Number(minimum ?? Number.NEGATIVE_INFINITY),
      most: Number(maximum ?? Number.POSITIVE_INFINITY),
    }
  return { type, least: minLength ?? minItems ?? 0, most: maxLength ?? maxItems ?? Number.POSITIVE_INFINITY }
}

function spanOfValue(value: Json): Span {
  const exactly = (type: SchemaType | undefined, size: number): Span => ({ type, least: size, most: size })
  if (typeof value === 'number') return exactly(Number.isInteger(value) ? 'integer' : 'number', value)
  if (typeof value === 'string') return exactly('string', [...value].length)
  if (Array.isArray(value)) return exactly('array', value.length)
  return exactly(typeof value === 'boolean' ? 'boolean' : undefined, 0)
}

const isNumber = ({ type }: Span): boolean => type === 'integer' || type === 'number'

function joined(spans: readonly Span[]): Span {
  const types = new Set(spans.map(({ type }) => type))
  return {
    type: types.size === 1 ? [...types][0] : spans.length > 0 && spans.every(isNumber) ? 'number' : undefined,
    least: Math.min(...spans.map(({ least }) => least)),
    most: Math.max(...spans.map(({ most }) => most)),
  }
}

/** The span of an operand. It has no type where the operand may be null, or may fail. */
const spanAt = (node: Node, known: Known): Span =>
  joined((outcomesOf(node, known) ?? [null]).map((one) => (one === null ? spanOfValue(one) : spanOf(one))))

const bound = (value: number): number | undefined => (Number.isFinite(value) ? value : undefined)

const text = (least: number, most: number): Outcomes => [{ type: 'string', minLength: least, maxLength: bound(most) }]

const numbers = ({ type, least, most }: Span): Outcomes => [{ type, minimum: bound(least), maximum: bound(most) }]

function ofOperator({ operator, left, right }: NodeOf<'binary'>, known: Known): Outcomes | undefined {
  if (operator === '&&' || operator === '||')
    return isTest(left, known) && isTest(right, given(left, operator === '&&', known)) ? YES_OR_NO : undefined
  if (operator === '==' || operator === '!=') return outcomesOf(left, known) && outcomesOf(right, known) && YES_OR_NO
  const [a, b] = [spanAt(left, known), spanAt(right, known)]
  if (operator === 'in') return outcomesOf(left, known) && b.type === 'array' ? YES_OR_NO : undefined
  if (operator === '+' && a.type === 'string' && b.type === 'string') return text(a.least + b.least, a.most + b.most)
  if (!isNumber(a) || !isNumber(b) || operator === '/' || operator === '%') return undefined
  if (operator !== '+' && operator !== '-' && operator !== '*') return YES_OR_NO
  const corners = [a.least, a.most].flatMap((x) =>
    [b.least, b.most].map((y) => (operator === '+' ? x + y : operator === '-' ? x - y : x * y)),
  )
  // Without bounds, a result may be too large to hold.
  if (!corners.every((corner) => Math.abs(corner) <= Number.MAX_SAFE_INTEGER)) return undefined
  return numbers({ type: joined([a, b]).type, least: Math.min(...corners), most: Math.max(...corners) })
}

const LONGEST_INTEGER = 20
const LONGEST_TEXT = 2 ** 31

function ofCall({ name, target, args }: NodeOf<'call'>, known: Known): Outcomes | undefined {
  if (name === 'has') return args.every((arg) => outcomesOf(arg, known)) ? YES_OR_NO : undefined
  if (name === 'uuid') return [{ type: 'string', format: 'uuid', minLength: 36, maxLength: 36 }]
  const spans = [...(target ? [target] : []), ...args].map((operand) => spanAt(operand, known))
  if (spans.some(({ type }) => type === undefined)) return undefined
  if (name === 'sequence') return numbers({ type: 'integer', least: 1, most: Number.MAX_SAFE_INTEGER })
  const [first, second, third] = spans
  if (!first) return undefined
  const isText = spans.every(({ type }) => type === 'string')
  switch (name) {
    case 'random':
      return first.least === first.most ? text(first.least, first.most) : undefined
    case 'size':
      return first.type === 'string' || first.type === 'array'
        ? numbers({ type: 'integer', least: first.least, most: Math.min(first.most, LONGEST_TEXT) })
        : undefined
    case 'string':
      return first.type === 'integer' ? text(1, LONGEST_INTEGER) : first.type === 'boolean' ? text(4, 5) : undefined
    case 'lowerAscii':
    case 'upperAscii':
      return isText ? text(first.least, first.most) : undefined
    case 'lower':
    case 'upper':
      return isText ? text(first.least, Number.POSITIVE_INFINITY) : undefined
    case 'slug':
      return isText ? text(0, Number.POSITIVE_INFINITY) : undefined
    case 'trim':
      return isText ? text(0, first.most) : undefined
    case 'contains':
    case 'startsWith':
    case 'endsWith':
      return isText ? YES_OR_NO : undefined
    case 'substring': {
      const isWithin =
        first.type === 'string' &&
        second &&
        third &&
        0 <= second.least &&
        second.most <= third.least &&
        third.most <= first.least
      return isWithin ? text(third.least - second.most, third.most - second.least) : undefined
    }
    case 'math.least':
    case 'math.greatest': {
      const pick = name === 'math.least' ? Math.min : Math.max
      const [least, most] = [pick(...spans.map((it) => it.least)), pick(...spans.map((it) => it.most))]
      return spans.every(isNumber) ? numbers({ type: joined(spans).type, least, most }) : undefined
    }
    default:
      return undefined
  }
}
