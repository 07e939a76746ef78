import { own } from '../../base/json.js'
import { reachOf } from '../../expr/reach.js'
import { isName, type Node, nodesIn, parseExpression } from '../../expr/syntax.js'
import { type Contract, resourceNamed } from '../../model/contract.js'
import type { Endpoint } from '../../model/endpoints.js'
import type { Expression } from '../../model/expression.js'
import { ifStated } from '../../model/open.js'
import { fieldsSelectedBy } from '../../model/path-lookups.js'
import type { Resource } from '../../model/resources.js'
import type { Actor } from '../oracle/actor.js'
import { type Evaluable, Evaluator } from '../oracle/evaluator.js'
import { hidingOf } from '../oracle/hiding.js'
import { type Entry, existsFor, idOf, type Records } from '../oracle/ledger.js'
import { endpointsFor } from './endpoints.js'
import { mutantsOf } from './mutants.js'

export const statedRows = ({ visibleIf }: Resource): Expression[] => visibleIf.flatMap((row) => ifStated(row) ?? [])

/** A record and a caller that put one row of `Visible if` to the test. */
export interface Case {
  readonly entry: Entry
  readonly caller: Actor | undefined
  /** `hidden`: by this row and nothing else. `out of reach`: by a parent in each path that leads to it. */
  readonly outcome: 'visible' | 'hidden' | 'out of reach'
  /** Cases of one kind test the same thing: the row and each of its mutants give the same for them. */
  readonly kind: string
}

interface Parent {
  readonly field: string
  readonly target: string
}

const parentsIn = ({ fields }: Resource, endpoint: Endpoint): Parent[] =>
  fieldsSelectedBy(endpoint).flatMap((field) => {
    const target = fields.get(field)?.schema.reference
    return target === undefined ? [] : [{ field, target }]
  })

const isCallerId = (node: Node): boolean => node.kind === 'field' && node.field === 'id' && isName(node.of, 'caller')

/** The names of the fields, of any record, in which a row looks for `caller.id`. */
const holdersOfCaller = ({ text }: Expression): string[] =>
  nodesIn(parseExpression(text)).flatMap((node) => {
    const sides = node.kind === 'binary' ? [node.left, node.right] : []
    return sides.some(isCallerId)
      ? sides.flatMap((side) => (side.kind === 'field' && !isCallerId(side) ? side.field : []))
      : []
  })

/** Sorts records and callers into the cases of one row, and says which writes may give further ones. */
export class Cases {
  /** The resources in the paths that lead to this one. */
  readonly parents: readonly string[]
  /** The other resources whose records decide who reaches this one's: its parents, and what the rows read. */
  readonly related: readonly string[]
  readonly fieldsForCaller: ReadonlySet<string>
  readonly #mutants: readonly Evaluable[]
  /** The parents in the path of each endpoint that reads the resource. */
  readonly #paths: readonly Parent[][]

  constructor(
    private readonly contract: Contract,
    private readonly resource: Resource,
    private readonly row: Expression,
    private readonly callers: readonly (Actor | undefined)[],
  ) {
    this.#mutants = mutantsOf(contract, row)
    this.#paths = endpointsFor(contract, resource.name, 'read', 'list').map((reader) => parentsIn(resource, reader))
    const parents = [...new Set(this.#paths.flat().map(({ target }) => resourceNamed(contract, target)))]
    const rules = [
      ...parents.flatMap((parent) => statedRows(parent).map((rule) => [rule, parent] as const)),
      [row, resource] as const,
    ]
    const read = rules.flatMap(([rule, shape]) => [...reachOf(contract, rule, shape).fetched.keys()])
    this.parents = parents.map(({ name }) => name)
    this.related = [...new Set([...read, ...this.parents])].filter((name) => name !== resource.name)
    this.fieldsForCaller = new Set(rules.flatMap(([rule]) => holdersOfCaller(rule)))
  }

  /** One case of each kind that these records give. */
  async among(entries: readonly Entry[], ledger: Records): Promise<Case[]> {
    const cases = new Map<string, Case>()
    for (const entry of entries.filter(({ lifecycle }) => lifecycle === 'live')) {
      for (const caller of this.callers.filter((each) => existsFor(entry, each))) {
        const found = await this.#caseOf(entry, caller, ledger)
        if (found) cases.set(found.kind, found)
      }
    }
    return [...cases.values()]
  }

  async #caseOf(entry: Entry, caller: Actor | undefined, ledger: Records): Promise<Case | undefined> {
    const now = Date.now()
    const evaluator = new Evaluator(this.contract, caller, { earliest: now, latest: now })
    const test = async (row: Evaluable): Promise<boolean | undefined> =>
      (await evaluator.holds(row, { self: entry }, ledger)).surely
    if (!(await this.#isInReach(evaluator, entry, ledger))) return { entry, caller, outcome: 'out of reach', kind: '' }
    for (const other of statedRows(this.resource)) if (other !== this.row && !(await test(other))) return undefined
    const holds = await test(this.row)
    if (holds === undefined) return undefined
    const kind = JSON.stringify([holds, await Promise.all(this.#mutants.map(test)), caller?.roles])
    return { entry, caller, outcome: holds ? 'visible' : 'hidden', kind }
  }

  async #isInReach(evaluator: Evaluator, { fields }: Entry, ledger: Records): Promise<boolean> {
    for (const parents of this.#paths) {
      const found = parents.flatMap(
        ({ field, target }) => ledger.of(target).findLast((one) => idOf(one) === own(fields, field)) ?? [],
      )
      const hidings = await Promise.all(found.map((parent) => hidingOf(evaluator, parent, ledger)))
      if (hidings.every((hiding) => hiding === 'visible')) return true
    }
    return this.#paths.length === 0
  }
}
