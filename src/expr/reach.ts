import { memo, remember } from '../base/memo.js'
import { type Contract, shapeNamed, shapeOf } from '../model/contract.js'
import type { Expression } from '../model/expression.js'
import { ifStated } from '../model/open.js'
import { type Field, fieldWith, isHideable, type Shape } from '../model/resources.js'
import type { Schema } from '../model/schema.js'
import { programFor } from './programs.js'

/** All that an expression reads, itself or through derived fields. */
export interface Reach {
  /** Those of `REQUEST_NAMES` that it uses. */
  readonly names: ReadonlySet<string>
  /** The fields of `self`. */
  readonly own: ReadonlySet<string>
  /** The fields of other records, by resource. */
  readonly fetched: ReadonlyMap<string, ReadonlySet<string>>
  readonly readsHidden: boolean
}

/** The names whose values come from a request or the clock, and not from what is stored. */
const REQUEST_NAMES = ['old', 'input', 'params', 'caller', 'now', 'origin']

/** The formula of a derived field, and the shape that is its `self`. */
export interface Formula {
  readonly shape: Shape
  readonly expression: Expression
}

/** The formulas that give a field its value: its own if it is derived, or else those of the shapes inside it. */
export function formulasOf(contract: Contract, shape: Shape, field: Field, seen: Set<Shape> = new Set()): Formula[] {
  const expression = field.rules.has('derived') ? ifStated(field.serverSets) : undefined
  if (expression) return [{ shape, expression }]
  const inner = shapeInside(contract, field.schema)
  if (!inner || seen.has(inner)) return []
  seen.add(inner)
  return [...inner.fields.values()].flatMap((each) => formulasOf(contract, inner, each, seen))
}

function shapeInside(contract: Contract, schema: Schema): Shape | undefined {
  const element = schema.items ?? schema.additionalProperties
  return shapeOf(contract, schema) ?? (element ? shapeInside(contract, element) : undefined)
}

export const formulasFor = (contract: Contract, shape: Shape, names: Iterable<string>): Formula[] =>
  [...names].flatMap((name) => {
    const field = shape.fields.get(name)
    return field ? formulasOf(contract, shape, field) : []
  })

const reaches = memo((_: Contract) => new WeakMap<Expression, Reach>())

/** Finds all that an expression reads, and caches it. `shape` is what `self` stands for, if anything. */
export const reachOf = (contract: Contract, expression: Expression, shape: Shape | undefined): Reach =>
  remember(reaches(contract), expression, () => findReach(contract, expression, shape))

function findReach(contract: Contract, start: Expression, root: Shape | undefined): Reach {
  const [names, own, fetched] = [new Set<string>(), new Set<string>(), new Map<string, Set<string>>()]
  const seen = new Map<Expression, Set<Set<string>>>()
  // `into` collects what is read of `self`, which may be a fetched record.
  const visit = (expression: Expression, shape: Shape | undefined, into: Set<string>): void => {
    const targets = remember(seen, expression, () => new Set())
    if (targets.has(into)) return
    targets.add(into)
    const program = programFor(contract, expression)
    for (const name of REQUEST_NAMES) if (program.uses(name)) names.add(name)
    if (shape) read(shape, program.fieldsOf('self'), into)
    for (const { resource, fields } of program.fetches)
      read(
        shapeNamed(contract, resource),
        fields,
        remember(fetched, resource, () => new Set()),
      )
  }
  const nested = new Set<string>()
  const read = (shape: Shape, fields: ReadonlySet<string>, into: Set<string>): void => {
    for (const name of fields) into.add(name)
    for (const formula of formulasFor(contract, shape, fields))
      visit(formula.expression, formula.shape, formula.shape === shape ? into : nested)
  }
  visit(start, root, own)
  return { names, own, fetched, readsHidden: [...seen.keys()].some((each) => programFor(contract, each).readsHidden) }
}

/** Whether a record that all tenants share reads records that belong to one. */
export const dependsOnTenant = (contract: Contract, resource: Shape, { fetched }: Reach): boolean =>
  !fieldWith(resource, 'tenant') && [...fetched.keys()].some((name) => fieldWith(shapeNamed(contract, name), 'tenant'))

/** Whether it reads records that `Visible if` may hide. */
export const readsHideable = (contract: Contract, { fetched }: Reach): boolean =>
  [...fetched.keys()].some((name) => isHideable(shapeNamed(contract, name)))

/** Whether two callers may be shown different values of one record: by who they are, or by the records that they have. */
export const dependsOnReader = (contract: Contract, resource: Shape, reach: Reach): boolean =>
  reach.names.has('caller') || dependsOnTenant(contract, resource, reach) || readsHideable(contract, reach)
