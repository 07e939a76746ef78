import { basename } from 'node:path'
import { lazy, remember } from '../../base/memo.js'
import type { Definition, Schema } from '../../model/schema.js'
import { Node } from '../yaml/node.js'
import { type References, referenceIn } from './references.js'

/** Keys that say where a schema is used, not what it is. */
const UNTELLING = /^(?:schema|items|content|properties|allOf|anyOf|oneOf|\d+|.*\/.*)$/

/** The named schemas of a document: its components, and whatever else a reference leads to. */
export class Definitions {
  readonly #byName = new Map<string, Node>()
  readonly #names = new Map<unknown, string>()
  readonly #made = new Map<unknown, Definition>()
  readonly #written = new Map<Definition, string>()

  constructor(
    private readonly references: References,
    referredTo: readonly Node[],
    /** The `schema` of each resource and shape, by its name. */
    private readonly shapes: ReadonlyMap<string, Node>,
    private readonly read: (node: Node) => Schema,
  ) {
    const { root } = references
    const components = [
      references.member(references.member(root, 'components'), 'schemas'),
      references.member(root, 'definitions'),
    ]
    for (const [name, node] of components.flatMap((map) => map.entries())) this.#name(this.#home(node), name)
    for (const node of referredTo) this.#nameOf(this.#home(node))
  }

  get names(): string[] {
    return [...this.#byName.keys()]
  }

  named(name: string): Definition | undefined {
    const node = this.#byName.get(name)
    return node && this.at(node)
  }

  at(place: Node): Definition {
    const node = this.#home(place)
    return remember(this.#made, node.value, () => {
      const build = lazy(() => this.read(node))
      const definition = {
        name: this.#apartFromShapes(this.#nameOf(node), node),
        get schema(): Schema {
          return build()
        },
      }
      this.#written.set(definition, this.#nameOf(node))
      return definition
    })
  }

  /** The name in the document, which a definition gives up to a shape that is something else. */
  writtenNameOf(definition: Definition): string | undefined {
    return this.#written.get(definition)
  }

  /** A component that only points to another file is the schema in that file, however that is reached. */
  #home(node: Node): Node {
    const reference = referenceIn(node)
    if (reference === undefined || reference.startsWith('#') || node.entries().length > 1) return node
    const target = this.references.locate(node, reference)
    return target instanceof Node && this.references.follow(node).exists ? this.#home(target) : node
  }

  #nameOf(node: Node): string {
    const telling = (): string =>
      String(node.path.findLast((step) => !UNTELLING.test(String(step))) ?? basename(node.source.file).split('.')[0])
    return this.#names.get(node.value) ?? this.#name(node, telling())
  }

  #name(node: Node, wanted: string): string {
    let name = wanted
    for (let count = 2; this.#byName.has(name); count++) name = `${wanted}${count}`
    this.#byName.set(name, node)
    if (!this.#names.has(node.value)) this.#names.set(node.value, name)
    return name
  }

  // In the model, a definition with a shape's name is that shape.
  #apartFromShapes(name: string, node: Node): string {
    const written = this.shapes.get(name)
    if (!written || written.text === name) return name
    const target = written.text?.includes('#')
      ? this.references.locate(written, written.text)
      : this.references.follow(written)
    if (target instanceof Node && this.#home(target).value === node.value) return name
    return this.#apartFromShapes(this.#name(node, `${name}Schema`), node)
  }
}
