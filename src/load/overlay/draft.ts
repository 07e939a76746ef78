import { isList, isObject } from '../../base/json.js'
import type { Path } from '../../base/pointer.js'
import type { Node } from '../yaml/node.js'

/** A value that is being changed. The original stays as it is, and only the levels that are touched are copied. */
export class Draft {
  #members?: Map<string, Draft>

  constructor(private node: Node) {}

  get kind(): 'mapping' | 'list' | 'value' | 'nothing' {
    const { value, exists } = this.node
    return isObject(value) ? 'mapping' : isList(value) ? 'list' : exists ? 'value' : 'nothing'
  }

  get members(): Map<string, Draft> {
    const { node } = this
    const written = (): [string, Node][] => [
      ...node.entries(),
      ...node.items().map((item, index): [string, Node] => [String(index), item]),
    ]
    this.#members ??= new Map(written().map(([key, member]) => [key, new Draft(member)]))
    return this.#members
  }

  find([step, ...rest]: Path): Draft | undefined {
    if (step === undefined) return this
    const fits = this.kind === (typeof step === 'number' ? 'list' : 'mapping')
    return fits ? this.members.get(String(step))?.find(rest) : undefined
  }

  append(item: Node): void {
    this.members.set(String(this.members.size), new Draft(item))
  }

  replace(node: Node): void {
    this.node = node
    this.#members = undefined
  }

  /** The value as it now stands. After this, the items of a list are numbered afresh. */
  settle(): Node {
    if (!this.#members) return this.node
    const members = [...this.#members].map(([key, member]): [string, Node] => [key, member.settle()])
    const { node } = this
    this.replace(this.kind === 'list' ? node.withItems(members.map(([, item]) => item)) : node.withEntries(members))
    return this.node
  }
}
