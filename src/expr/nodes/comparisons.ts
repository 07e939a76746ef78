import { located, pair } from '../frame.js'
import { isOrdered, orderingFor } from '../functions/collections.js'
import type { Node, NodeOf } from '../syntax.js'
import { BOOLEAN, isNumber, itemType, showType, type Type, useWhole } from '../types.js'
import { areEqual, areSameInstant, type Equality } from '../values/compare.js'
import { Fault, isValueList, isValueObject, type Meter, showValue, type Value, weightOf } from '../values/value.js'
import { checkLiteral } from './allowed.js'
import type { Compiled, Compiler } from './compiler.js'

type Test = (a: Value, b: Value, meter: Meter) => boolean

const ORDERS: Readonly<Record<string, (order: number) => boolean>> = {
  '<': (order) => order < 0,
  '<=': (order) => order <= 0,
  '>': (order) => order > 0,
  '>=': (order) => order >= 0,
}

export function comparison(node: NodeOf<'binary'>, compiler: Compiler): Compiled {
  const [left, right] = [compiler.compile(node.left), compiler.compile(node.right)]
  const holds = ORDERS[node.operator]
  const test = holds ? order(node, holds, compiler) : (node.operator === 'in' ? membership : equality)(node, compiler)
  return { type: BOOLEAN, run: located(node, pair(left.run, right.run, test)) }
}

function equality(node: NodeOf<'binary'>, compiler: Compiler): Test {
  const [left, right] = [compiler.compile(node.left).type, compiler.compile(node.right).type]
  if (checkComparable(node, left, right, compiler)) {
    checkLiteral(node.left, right, 'equal', compiler)
    checkLiteral(node.right, left, 'equal', compiler)
  }
  if (left.kind !== 'null' && right.kind !== 'null') for (const type of [left, right]) useWhole(type, compiler.contract)
  const equal = equalityFor(left, right)
  return node.operator === '==' ? equal : (a, b, meter) => !equal(a, b, meter)
}

const equalityFor = (a: Type, b: Type): Equality => (a.kind === 'time' || b.kind === 'time' ? areSameInstant : areEqual)

function order(node: NodeOf<'binary'>, holds: (order: number) => boolean, compiler: Compiler): Test {
  const [left, right] = [compiler.compile(node.left).type, compiler.compile(node.right).type]
  const unordered = [left, right].find((type) => !isOrdered(type) || type.kind === 'null')
  if (unordered) {
    const hint =
      unordered.kind === 'null' ? 'Test for null with == or !=.' : 'Compare its size(…), or one of its parts.'
    compiler.report('expression-type', node, `${node.operator} cannot compare ${showType(unordered)}.`, hint)
  } else if (checkComparable(node, left, right, compiler)) {
    checkLiteral(node.left, right, 'ordered', compiler)
    checkLiteral(node.right, left, 'ordered', compiler)
  }
  const compare = orderingFor([left, right])
  const { searching } = compiler
  return (a, b, meter) => {
    meter.charge(weightOf(a))
    if (a !== null && b !== null) return holds(compare(a, b))
    if (searching) return false
    throw new Fault(`the ${a === null ? 'left' : 'right'} side of ${node.operator} is null; test for null first`)
  }
}

function membership(node: NodeOf<'binary'>, compiler: Compiler): Test {
  const [left, right] = [compiler.compile(node.left).type, compiler.compile(node.right).type]
  const item = itemType(right)
  if (!['list', 'object', 'any'].includes(right.kind)) {
    const hint = right.kind === 'string' ? 'To look inside a string, use .contains(…).' : 'Write a list as [a, b].'
    compiler.report('expression-type', node.right, `"in" needs a list or a map, not ${showType(right)}.`, hint)
  } else if (right.kind === 'list' && checkComparable(node, left, item, compiler)) {
    checkLiteral(node.left, item, 'equal', compiler)
    if (node.right.kind === 'list') for (const one of node.right.items) checkLiteral(one, left, 'equal', compiler)
  }
  for (const type of [left, right]) useWhole(type, compiler.contract)
  const equal = equalityFor(left, item)
  return (value, within, meter) => {
    meter.charge(weightOf(within))
    if (isValueList(within)) return within.some((other) => equal(value, other, meter))
    if (isValueObject(within))
      return typeof value !== 'object' && Object.hasOwn(within, String(value)) && within[String(value)] !== undefined
    if (within === null) return false
    throw new Fault(`"in" needs a list or a map, not ${showValue(within)}`)
  }
}

function checkComparable(node: Node, a: Type, b: Type, compiler: Compiler): boolean {
  if (areComparable(a, b) || areComparable(b, a)) return true
  const message = `This compares ${showType(a)} with ${showType(b)}.`
  const hint = [a, b].some(({ kind }) => kind === 'duration')
    ? "Write a length of time as duration('30m')."
    : 'Give both sides the same type. int(…), double(…) and string(…) convert.'
  compiler.report('expression-type', node, message, hint)
  return false
}

const areComparable = (a: Type, b: Type): boolean =>
  a.kind === b.kind ||
  a.kind === 'any' ||
  a.kind === 'null' ||
  (isNumber(a) && isNumber(b)) ||
  (a.kind === 'time' && (b.kind === 'string' || isNumber(b)))
