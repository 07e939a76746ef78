import type { Field, Shape } from '../../model/resources.js'
import { allowsNull } from '../../schema/flatten.js'
import { attempt, chain, type Run } from '../frame.js'
import { CHANCE } from '../functions/functions.js'
import type { Compiler } from '../nodes/compiler.js'
import type { Narrowing, Search } from '../program.js'
import { isName, type Node, type NodeOf, nodesIn, type Operator } from '../syntax.js'
import { itemType, type Type, typeOf } from '../types.js'
import { Fault, type Value } from '../values/value.js'
import { asMembership } from './membership.js'
import { EVERY_RECORD, NO_RECORD, oneOf, only, UNKNOWN } from './narrowing.js'
import { type Cost, conjunction, disjunction, indexed, type Plan, SCAN, searchesFor, type Use } from './partial-plan.js'
import { among, type Bound, bounded, holding, isTestable, type Tested } from './terms.js'

/** The name that stands for each record in turn. */
export interface Subject {
  readonly name: string
  readonly shape: Shape | undefined
}

export interface SearchPlan {
  readonly narrow: Run<Narrowing>
  readonly searches: readonly Search[]
  readonly cost: Cost
}

/** Finds the terms that hold for every record of which `test`, which is compiled already, gives `wanted`. */
export function planSearch(test: Node, wanted: boolean, subject: Subject, compiler: Compiler): SearchPlan {
  const { narrow, uses, cost } = new Planner(subject, compiler).plan(test, wanted)
  return { narrow, searches: searchesFor(uses), cost }
}

/** For each operator: its test with the field on the left, and with the field on the right. */
const BOUNDS: Partial<Record<Operator, readonly [Bound, Bound]>> = {
  '<': ['below', 'above'],
  '<=': ['at most', 'at least'],
  '>': ['above', 'below'],
  '>=': ['at least', 'at most'],
}

const OPPOSITES: Readonly<Record<Bound, Bound>> = {
  below: 'at least',
  'at most': 'above',
  above: 'at most',
  'at least': 'below',
}

/** Whether every record has a value in the field, so that each passes either a test or its opposite. */
const isAlwaysSet = (field: Field): boolean => field.required && !allowsNull(field.schema)

class Planner {
  constructor(
    private readonly subject: Subject,
    private readonly compiler: Compiler,
  ) {}

  plan(node: Node, wanted: boolean): Plan {
    if (this.isSettled(node)) {
      const answer = (value: Value): Narrowing => ((value === true) === wanted ? EVERY_RECORD : NO_RECORD)
      const narrow = this.given(node, (value) =>
        value === null || typeof value === 'boolean' ? answer(value) : UNKNOWN,
      )
      return { narrow, uses: [], cost: 'settled' }
    }
    if (node.kind === 'not') return this.plan(node.operand, !wanted)
    if (node.kind === 'macro') return (wanted && this.membership(node)) || SCAN
    if (node.kind === 'conditional') return this.conditional(node, wanted)
    if (node.kind === 'binary' && (node.operator === '&&' || node.operator === '||')) {
      const combine = (node.operator === '&&') === wanted ? conjunction : disjunction
      return combine(this.plan(node.left, wanted), this.plan(node.right, wanted))
    }
    if (node.kind === 'binary') return this.comparison(node, wanted) ?? SCAN
    if (node.kind === 'call' && node.name === 'has' && !wanted) return this.absence(node) ?? SCAN
    return (node.kind === 'call' && wanted ? this.prefix(node) : this.flag(node, wanted)) ?? SCAN
  }

  private conditional({ condition, whenTrue, whenFalse }: NodeOf<'conditional'>, wanted: boolean): Plan {
    const [first, second] = [this.plan(whenTrue, wanted), this.plan(whenFalse, wanted)]
    const plan = disjunction(
      conjunction(this.plan(condition, true), first),
      conjunction(this.plan(condition, false), second),
    )
    if (!this.isSettled(condition) || first.cost === 'scan' || second.cost === 'scan') return plan
    return { ...plan, cost: plan.uses.length > 0 ? 'indexed' : 'settled' }
  }

  private membership(node: NodeOf<'macro'>): Plan | undefined {
    const test = this.subject.name === 'self' ? asMembership(node) : undefined
    if (!test || !this.fieldAt(test.left)) return undefined
    const { problems } = this.compiler.findings
    const reported = problems.length
    this.compiler.compile(test)
    // Drop the problems of the rewritten test, since the original has already reported them.
    problems.length = reported
    return this.comparison(test, true)
  }

  private flag(node: Node, wanted: boolean): Plan | undefined {
    const field = this.fieldAt(node)
    if (field?.type.kind !== 'boolean' || !(wanted || field.isAlwaysSet)) return undefined
    const narrowing = oneOf(field.name, [wanted])
    return indexed(field, 'equal', () => narrowing)
  }

  private absence({ args: [tested] }: NodeOf<'call'>): Plan | undefined {
    const field = tested && this.fieldAt(tested)
    return field && lacking(field)
  }

  private prefix({ name, target, args: [start] }: NodeOf<'call'>): Plan | undefined {
    const field = name === 'startsWith' && target ? this.fieldAt(target) : undefined
    if (field?.type.kind !== 'string' || !start || !this.isSettled(start)) return undefined
    return indexed(
      field,
      'ranged',
      this.given(start, (value) => holding(field, 'starts with', value)),
    )
  }

  private comparison({ operator, left, right }: NodeOf<'binary'>, wanted: boolean): Plan | undefined {
    const isLeft = this.isSettled(right)
    const [field, other] = isLeft ? [this.fieldAt(left), right] : [this.fieldAt(right), left]
    if (!field || !this.isSettled(other)) return undefined
    if (isNull(other)) return operator === (wanted ? '==' : '!=') ? lacking(field) : undefined
    const { type } = this.compiler.compile(other)
    const plan = (as: Use['as'], narrow: (value: Value) => Narrowing): Plan =>
      indexed(field, as, this.given(other, narrow))
    if (operator === 'in' && !isLeft) {
      const item = { name: field.name, type: itemType(field.type) }
      if (!wanted || field.type.kind !== 'list' || item.type.kind === 'time' || !canTest(item.type, type))
        return undefined
      return plan('has', (value) => holding(item, 'has', value))
    }
    if (!canTest(field.type, operator === 'in' ? itemType(type) : type)) return undefined
    if (operator === 'in') return wanted ? plan('equal', (values) => among(field, values)) : undefined
    const bound = BOUNDS[operator]?.[isLeft ? 0 : 1]
    if (bound && field.type.kind === 'boolean') return undefined
    if (bound && wanted) return plan('ranged', (value) => bounded(field, bound, value))
    if (bound && field.isAlwaysSet)
      return plan('ranged', (value) => (value === null ? EVERY_RECORD : bounded(field, OPPOSITES[bound], value)))
    if (operator !== '==' && operator !== '!=') return undefined
    if ((operator === '==') === wanted)
      return plan('equal', (value) => (value === null && field.isAlwaysSet ? NO_RECORD : among(field, [value])))
    if (field.type.kind !== 'boolean' || !field.isAlwaysSet) return undefined
    return plan('equal', (value) => (typeof value === 'boolean' ? oneOf(field.name, [!value]) : UNKNOWN))
  }

  /** The stored field of the subject that the node reads, if it does no more than that. */
  private fieldAt(node: Node): (Tested & { readonly isAlwaysSet: boolean }) | undefined {
    if ((node.kind !== 'field' && node.kind !== 'index') || !isName(node.of, this.subject.name)) return undefined
    const name = node.kind === 'field' ? node.field : this.compiler.compile(node.index).constant
    const field = typeof name === 'string' ? this.subject.shape?.fields.get(name) : undefined
    if (!field || field.rules.has('derived')) return undefined
    return { name: field.name, type: typeOf(this.compiler.contract, field.schema), isAlwaysSet: isAlwaysSet(field) }
  }

  /** Whether the node has one value, whichever record is tested. */
  private isSettled(node: Node): boolean {
    const isChance = (inner: Node): boolean => inner.kind === 'call' && CHANCE.some(({ name }) => name === inner.name)
    return !nodesIn(node).some((inner) => isName(inner, this.subject.name) || isChance(inner))
  }

  /** Evaluates a settled node. If that fails, the records are left to show whether the failure matters. */
  private given(node: Node, narrow: (value: Value) => Narrowing): Run<Narrowing> {
    return chain(attempt(this.compiler.compile(node).run), (value) =>
      value instanceof Fault ? UNKNOWN : narrow(value),
    )
  }
}

/** The plan for the records that have no value in a field. */
function lacking(field: Tested): Plan | undefined {
  const narrowing = only({ field: field.name, test: 'is null', value: true })
  return isTestable(field.type) ? indexed(field, 'null', () => narrowing) : undefined
}

const isNull = (node: Node): boolean => node.kind === 'literal' && node.value === null

/**
 * Whether the store can compare a field with `other`. An expression reads any field as an instant when it is compared
 * with a time, but the store does so only for a time field.
 */
const canTest = (field: Type, other: Type): boolean =>
  isTestable(field) && (other.kind !== 'time' || field.kind === 'time')
