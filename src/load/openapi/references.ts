import { Failure } from '../../base/failure.js'
import { isObject } from '../../base/json.js'
import { memo, remember } from '../../base/memo.js'
import { nearest } from '../../base/nearest.js'
import { fromPointer } from '../../base/pointer.js'
import { Node } from '../yaml/node.js'
import type { Source } from '../yaml/source.js'
import { AS_BYTES, type Files } from './files.js'
import { baseOf, identifiedIn, mayHaveIdentifiers, urlOf } from './identifiers.js'

const LONGEST_CHAIN = 100

export const referenceIn = ({ value }: Node): string | undefined =>
  isObject(value) && typeof value.$ref === 'string' ? value.$ref : undefined

/** Finds what references lead to. `root` is the main file as overlays have left it. */
export class References {
  readonly #known = new Map<Source, Map<string, Node | Failure>>()
  /** The references that a pointer is passing through, since one may be on the way to its own target. */
  readonly #crossing = new Set<unknown>()
  readonly #identifiedIn = memo((root: Node) => identifiedIn(root, this.files.addressOf(root.source)))

  constructor(
    private readonly files: Files,
    readonly root: Node,
  ) {}

  /** Where `reference`, written in `from`, leads in one step. */
  locate(from: Node, reference: string): Node | Failure {
    if (mayHaveIdentifiers(from.source)) return this.#byIdentifier(from, reference) ?? this.#byFile(from, reference)
    const known = remember(this.#known, from.source, () => new Map())
    const found = remember(known, reference, () => this.#byFile(from, reference))
    return found instanceof Node ? found : (this.#byIdentifier(from, reference) ?? found)
  }

  /** Where a chain of references ends, with what stands beside each `$ref` laid over it. */
  resolve(node: Node, steps = 0): Node | Failure {
    const reference = referenceIn(node)
    if (reference === undefined) return node
    if (steps > LONGEST_CHAIN) return new Failure('It leads back to itself.', 'Refer to something that is written out.')
    const next = this.locate(node, reference)
    const target = next instanceof Node ? this.resolve(next, steps + 1) : next
    if (!(target instanceof Node) || node.keys().length === 1 || !isObject(target.value)) return target
    const beside = node.entries().filter(([key]) => key !== '$ref')
    return target.withEntries([...target.entries(), ...beside])
  }

  /** As `resolve`, but a broken reference gives a node with no value. */
  follow(node: Node): Node {
    const target = this.resolve(node)
    return target instanceof Node ? target : new Node(undefined, node.source, node.parent, node.key)
  }

  /** Gets a member and follows its references. Published contracts have them even where the standard allows none. */
  member(node: Node, key: string): Node {
    return this.follow(node.get(key))
  }

  /**
   * What an example's `externalValue` names, by the rules for a reference: the value in a file of JSON or YAML, and the
   * bytes of any other.
   */
  external(example: Node): Node | Buffer | Failure {
    const from = example.get('externalValue')
    const reference = from.text ?? ''
    if (/#.|\.(?:json|ya?ml)(?:\?|$)/i.test(reference)) return this.locate(from, reference)
    const found = this.#byFile(from, reference, AS_BYTES)
    return found instanceof Node ? Buffer.from(found.text ?? '', 'latin1') : found
  }

  #byFile(from: Node, reference: string, form = ''): Node | Failure {
    const [file, fragment] = split(reference)
    const base = this.files.addressOf(from.source)
    if (file === '' && from.source === this.root.source)
      return this.#within(this.root, fragment, baseOf(this.root, base))
    const address = file === '' ? base : urlOf(file, base)
    if (!address) return new Failure('It is not an address.', 'Write it as "file.yaml#/components/schemas/Name".')
    if (base.protocol !== 'file:' && address.protocol === 'file:') {
      return new Failure('A remote file may not refer to one on this machine.', 'Refer to a copy of both on disk.')
    }
    const opened =
      file === '' && base.protocol !== 'file:' ? rootOf(from) : this.files.open(new URL(address.href + form))
    if (!(opened instanceof Node)) return opened
    const root = opened === this.files.entry ? this.root : opened
    return this.#within(root, fragment, baseOf(root, address))
  }

  #byIdentifier(from: Node, reference: string): Node | undefined {
    const [file, fragment] = split(reference)
    const base = baseOf(from, this.files.addressOf(from.source))
    const address = file === '' ? base : urlOf(file, base)
    const root = address && this.#identified(address.href)
    const found = root && this.#within(root, fragment, address)
    return found instanceof Node ? found : undefined
  }

  #identified(href: string): Node | undefined {
    for (const { root } of this.files.parsed) {
      const found = this.#identifiedIn(root === this.files.entry ? this.root : root).get(href)
      if (found) return found
    }
    return undefined
  }

  #within(root: Node, fragment: string, address: URL): Node | Failure {
    const anchored =
      fragment === '' || fragment.startsWith('/') ? undefined : this.#identified(`${address}#${fragment}`)
    if (anchored) return anchored
    let node = root
    for (const step of fromPointer(/^(?:\/|$)/.test(fragment) ? fragment : `/${fragment}`)) {
      // A pointer may pass through a reference, as it would in a bundled file.
      const holder = node.get(step).exists ? node : this.#across(node)
      node = holder.get(step)
      if (!node.exists) return nothingCalled(step, holder)
    }
    return node
  }

  #across(node: Node): Node {
    if (this.#crossing.has(node.value)) return node
    this.#crossing.add(node.value)
    const target = this.follow(node)
    this.#crossing.delete(node.value)
    return target
  }
}

const rootOf = (node: Node): Node => (node.parent ? rootOf(node.parent) : node)

function split(reference: string): [file: string, fragment: string] {
  const [file = '', ...rest] = reference.trim().split('#')
  const fragment = rest.join('#')
  try {
    return [file, decodeURIComponent(fragment)]
  } catch {
    return [file, fragment]
  }
}

function nothingCalled(step: string, parent: Node): Failure {
  const near = nearest(step, isObject(parent.value) ? Object.keys(parent.value) : [])
  const hint = near === undefined ? 'Add it, or correct the reference.' : `Did you mean "${near}"?`
  return new Failure(`There is no "${step}" in ${parent.key === undefined ? 'that file' : `"${parent.key}"`}.`, hint)
}
