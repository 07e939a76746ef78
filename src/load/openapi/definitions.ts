import { basename } from 'node:path'
import { lazy, remember } from '../../base/memo.js'
import type { Definition, Schema } from '../../model/schema.js'
import { Node } from '../yaml/node.js'
import { anchoredSchema, type DynamicScope, NO_SCOPE, scopeUsedBy, scopeWithin } from './dynamic-scope.js'
import { type References, referenceIn } from './references.js'

/** Keys that say where a schema is used, not what it is. */
const UNTELLING = /^(?:schema|items|content|properties|allOf|anyOf|oneOf|\d+|.*\/.*)$/

/** The named schemas of a document: its components, and whatever else a reference leads to. */
export class Definitions {
  readonly #byName = new Map<string, Node>()
  readonly #names = new Map<unknown, string>()
  readonly #made = new Map<unknown, Definition>()
  /** The further definitions of schemas whose dynamic references are redirected, and the scope of each by its name. */
  readonly #variants = new Map<unknown, { scope: DynamicScope; definition: Definition }[]>()
  readonly #scopes = new Map<string, DynamicScope>()
  /** The components that directly extend each schema, by that schema's value. */
  readonly #children: () => ReadonlyMap<unknown, readonly Node[]>

  constructor(
    private readonly references: References,
    referredTo: readonly Node[],
    private readonly read: (node: Node, scope: DynamicScope) => Schema,
  ) {
    const { root } = references
    const components = [
      references.member(references.member(root, 'components'), 'schemas'),
      references.member(root, 'definitions'),
    ]
    const homes = components.flatMap((map) => map.entries()).map(([name, node]) => [name, this.#home(node)] as const)
    for (const [name, node] of homes) this.#name(node, name)
    this.#children = lazy(() => this.#byParent(homes.map(([, node]) => node)))
    for (const node of referredTo) this.#nameOf(this.#home(node))
  }

  get names(): string[] {
    return [...this.#byName.keys()]
  }

  named(name: string, outer?: DynamicScope): Definition | undefined {
    const node = this.#byName.get(name)
    return node && this.at(node, this.#scopes.get(name) ?? outer)
  }

  /** A definition such as `Page_Pet`. It has its name only once a schema that uses it is read, so this reads them. */
  variantNamed(name: string): Definition | undefined {
    if (!this.names.some((base) => name.startsWith(`${base}_`))) return undefined
    for (const known of this.#byName.keys()) void this.named(known)?.schema
    return this.named(name)
  }

  /** The definition of the schema at `place`, when it is reached with the scope `outer`. */
  at(place: Node, outer: DynamicScope = NO_SCOPE): Definition {
    const way = this.#wayHome(place)
    const node = way.at(-1) ?? place
    const scope = this.#redirections(
      node,
      way.reduce((scope, step) => scopeWithin(step, scope), outer),
    )
    if (scope.size === 0) return remember(this.#made, node.value, () => this.#define(this.#nameOf(node), node, scope))
    const variants = remember(this.#variants, node.value, () => [])
    const known = variants.find((variant) => isSameScope(variant.scope, scope))
    if (known) return known.definition
    const meanings = [...scope.values()].map((anchor) =>
      this.#nameOf(this.#home(anchoredSchema(anchor, this.references))),
    )
    const name = this.#freeName([this.#nameOf(node), ...meanings].join('_'))
    const definition = this.#define(name, node, scope)
    this.#byName.set(name, node)
    this.#scopes.set(name, scope)
    variants.push({ scope, definition })
    return definition
  }

  /** The components that include a schema through `allOf`, directly or through one another. */
  extending(parent: Node): Node[] {
    const found = new Map([[parent.value, parent]])
    for (const value of found.keys())
      for (const child of this.#children().get(value) ?? []) found.set(child.value, child)
    return [...found.values()].slice(1)
  }

  #byParent(components: readonly Node[]): Map<unknown, Node[]> {
    const children = new Map<unknown, Node[]>()
    const partsOf = (node: Node): Node[] => [node, ...node.get('allOf').items().flatMap(partsOf)]
    // A component that only refers to another is a second name for it, and no subtype.
    for (const child of components.filter((node) => node.get('allOf').exists || node.get('properties').exists)) {
      for (const part of partsOf(child)) {
        const reference = referenceIn(part)
        const target = reference === undefined ? undefined : this.references.locate(part, reference)
        if (target instanceof Node) remember(children, this.#home(target).value, () => []).push(child)
      }
    }
    return children
  }

  #define(name: string, node: Node, scope: DynamicScope): Definition {
    const build = lazy(() => this.read(node, scope))
    return {
      name,
      declared: true,
      get schema(): Schema {
        return build()
      },
    }
  }

  /** What a scope makes a schema mean that it would not mean by itself. For most schemas that is nothing. */
  #redirections(node: Node, scope: DynamicScope): DynamicScope {
    if (scope.size === 0) return scope
    const own = scopeWithin(node, NO_SCOPE)
    const differing = [...scope].filter(([name, anchor]) => own.get(name)?.value !== anchor.value)
    return differing.length > 0 ? scopeUsedBy(node, new Map(differing), this.references) : NO_SCOPE
  }

  /**
   * The nodes from this one to the one that defines its schema. A component that only refers to another file resolves
   * to the schema there, so that both ways of reaching it give one definition.
   */
  #wayHome(node: Node): Node[] {
    const reference = referenceIn(node)
    if (reference === undefined || reference.startsWith('#') || node.entries().length > 1) return [node]
    const target = this.references.locate(node, reference)
    return target instanceof Node && this.references.follow(node).exists ? [node, ...this.#wayHome(target)] : [node]
  }

  #home(node: Node): Node {
    return this.#wayHome(node).at(-1) ?? node
  }

  #nameOf(node: Node): string {
    const telling = (): string =>
      String(node.path.findLast((step) => !UNTELLING.test(String(step))) ?? basename(node.source.file).split('.')[0])
    return this.#names.get(node.value) ?? this.#name(node, telling())
  }

  #name(node: Node, wanted: string): string {
    const name = this.#freeName(wanted)
    this.#byName.set(name, node)
    if (!this.#names.has(node.value)) this.#names.set(node.value, name)
    return name
  }

  #freeName(wanted: string): string {
    let name = wanted
    for (let count = 2; this.#byName.has(name); count++) name = `${wanted}${count}`
    return name
  }
}

const isSameScope = (a: DynamicScope, b: DynamicScope): boolean =>
  a.size === b.size && [...a].every(([name, anchor]) => b.get(name)?.value === anchor.value)
