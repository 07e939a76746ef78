import { nearest } from '../../base/nearest.js'
import { Random } from '../../base/random.js'
import { chain, Frame, inOrder, located, type Run } from '../frame.js'
import { CHANCE, overloads } from '../functions/functions.js'
import { asArgument, converts, type Overload } from '../functions/overload.js'
import type { Span } from '../problem.js'
import type { Host } from '../program.js'
import { isMacro, type Node, type NodeOf } from '../syntax.js'
import { showType, type Type, unionOf, useWhole } from '../types.js'
import { toNumeric } from '../values/decimal.js'
import { Fault, type Operand, showKind, showValue, Unrounded, type Value, weightOf } from '../values/value.js'
import { type Compiled, type Compiler, constant } from './compiler.js'

export function call(node: NodeOf<'call'>, compiler: Compiler): Compiled {
  const { target, args } = node
  const name = target ? `.${node.name}` : node.name
  const operands = target ? [target, ...args] : args
  if (overloads().some((candidate) => candidate.name === name)) return apply(name, operands, node, compiler)
  // The arguments are left unchecked, since those of a misspelt macro would name a variable that is not there.
  if (target) compiler.compile(target)
  const start = target ? target.end + 1 : node.start
  const span = { start, end: start + node.name.length }
  if (target && isMacro(node.name)) {
    const hint = `Write it like items.${node.name}(x, x.price > 0).`
    return compiler.report('expression-type', span, `${node.name} takes a name for each item, and an expression.`, hint)
  }
  return compiler.report('expression-name', span, `There is no function "${node.name}".`, hintFor(node.name, !!target))
}

const OTHER_WORDS: Readonly<Record<string, readonly string[]>> = {
  size: ['len', 'length', 'count'],
  '.lower': ['lowercase', 'tolower', 'tolowercase'],
  '.upper': ['uppercase', 'toupper', 'touppercase'],
  '.exists': ['any', 'some'],
  '.all': ['every'],
  '.contains': ['includes'],
  string: ['str', 'tostring'],
  'math.least': ['min', 'math.min'],
  'math.greatest': ['max', 'math.max'],
}

function hintFor(written: string, isMethod: boolean): string {
  if (written === 'now') return 'Write now without brackets.'
  const special = ['has', 'get', 'sequence', 'any', '.all', '.exists', '.exists_one', '.filter', '.map']
  const names = [...special, ...overloads().map(({ name }) => name)].filter((name) => /\w/.test(name))
  const meant =
    Object.keys(OTHER_WORDS).find((name) => OTHER_WORDS[name]?.includes(written.toLowerCase())) ??
    names.find((name) => name === written || name.endsWith(`.${written}`)) ??
    nearest(isMethod ? `.${written}` : written, names)
  if (meant) return `Did you mean "${meant.startsWith('.') ? 'x' : ''}${meant}(…)"?`
  return 'The functions are listed in docs/reference/expressions.md.'
}

/**
 * Compiles a call of a function or an arithmetic operator. Where an operand is untyped, its value chooses the overload.
 */
export function apply(name: string, nodes: readonly Node[], span: Span, compiler: Compiler): Compiled {
  const operands = nodes.map((node) => compiler.compile(node))
  const types = operands.map(({ type }) => type)
  const named = overloads().filter((candidate) => candidate.name === name)
  const fitting = overloadsFor(named, types)
  if (fitting.size === 0) {
    const message = `${showName(name)} cannot take ${types.map(showType).join(' and ') || 'no arguments'}.`
    return compiler.report('expression-type', span, message, hintForTypes(name, named, types))
  }
  for (const type of types) if (type.kind !== 'list' || name === '.distinct') useWhole(type, compiler.contract)
  const candidates = [...fitting.keys()]
  const invoke = (values: readonly Operand[], frame: Frame): Operand => dispatch(candidates, values, types, frame)
  const type = unionOf([...fitting.values()])
  const unrounded = located(span, chain(inOrder(operands.map((operand) => operand.unrounded ?? operand.run)), invoke))
  // Only a decimal can be unrounded, so other types skip the rounding step.
  const mayBeDecimal = type.kind === 'number' || type.kind === 'any'
  const compiled: Compiled = mayBeDecimal
    ? { type, unrounded, run: chain(unrounded, rounded) }
    : { type, run: unrounded as Run }
  const count = name === 'size' || name === '.size' ? operands[0]?.count : undefined
  if (count)
    return {
      type,
      run: located(
        span,
        chain(count, (size, frame) => size ?? compiled.run(frame)),
      ),
    }
  const known = knownValues(name, operands)
  if (!known) return compiled
  try {
    const frame = new Frame({}, { random: Random.seeded(0) } as Host)
    const isFixed = operands.every((one) => one.constant !== undefined) && !CHANCE.some((one) => one.name === name)
    // The operands of a fixed call are constants, so it gives its value at once.
    const value = isFixed ? (unrounded(frame) as Operand) : invoke(known, frame)
    return isFixed ? { ...constant(type, rounded(value)), unrounded: () => value } : compiled
  } catch (error) {
    if (!(error instanceof Fault)) throw error
    // Arithmetic is left to fail when it runs, since a branch may never be taken.
    if (!/\w/.test(name)) return compiled
    return compiler.report('expression-type', span, `This always fails: ${error.reason}.`, 'Correct the arguments.')
  }
}

const rounded = (result: Operand): Value => (result instanceof Unrounded ? toNumeric(result) : result)

/** Arguments with which to try a call at compile time, if all are known. For `matches`, the pattern is enough. */
function knownValues(name: string, operands: readonly Compiled[]): Value[] | undefined {
  const values = operands.map((operand, index) =>
    index === 0 && name.endsWith('matches') ? (operand.constant ?? '') : operand.constant,
  )
  return values.length > 0 && values.every((value) => value !== undefined) ? values : undefined
}

/** The overloads that may be taken, with what each gives. One that needs no conversion is taken alone. */
function overloadsFor(named: readonly Overload[], types: readonly Type[]): Map<Overload, Type> {
  const fitting = new Map<Overload, Type>()
  for (const candidate of named) {
    const { takes, gives } = candidate
    if (takes.length !== types.length) continue
    const pairs = takes.map((kind, index) => [(types[index] as Type).kind, kind] as const)
    if (!pairs.every(([from, to]) => from === to || from === 'any' || converts(from, to))) continue
    const type = typeof gives === 'function' ? gives(types) : gives
    if (type && pairs.every(([from, to]) => from === to)) return new Map([[candidate, type]])
    if (type) fitting.set(candidate, type)
  }
  return fitting
}

function dispatch(
  candidates: readonly Overload[],
  values: readonly Operand[],
  types: readonly Type[],
  frame: Frame,
): Operand {
  for (const value of values) frame.charge(weightOf(value))
  for (const candidate of candidates) {
    const args = candidate.takes.map((kind, index) => asArgument(values[index] as Operand, kind))
    if (!args.includes(undefined)) return candidate.run(args as Operand[], frame, types)
  }
  const advice = values.includes(null) ? '; test for null first' : ''
  throw new Fault(`${showName(candidates[0]?.name ?? '')} cannot take ${values.map(showValue).join(' and ')}${advice}`)
}

const showName = (name: string): string => (/\w/.test(name) ? `${name.replace(/^\./, '')}()` : name)

function hintForTypes(name: string, named: readonly Overload[], types: readonly Type[]): string {
  const has = (kind: Type['kind']): boolean => types.some((type) => type.kind === kind)
  if ((name === '+' || name === '-') && has('time')) return "Write a length of time as duration('30m')."
  if (name === '+' && has('string')) return 'Convert the other side with string(…).'
  if (name === '.contains' && has('list')) return 'To look in a list, write item in list.'
  if (name === 'sum') return 'It takes a list of numbers, as in sum(self.lines.map(l, l.quantity)).'
  const forms = named.map(({ takes }) => takes.map(showKind).join(' and ') || 'no arguments')
  return `It takes ${forms.join('; or ')}.`
}
