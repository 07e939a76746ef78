import { isObject } from '../../base/json.js'
import { memo, remember } from '../../base/memo.js'
import { Node } from '../yaml/node.js'
import type { Source } from '../yaml/source.js'
import { mayHaveIdentifiers, subschemasOf } from './identifiers.js'
import { type References, referenceIn } from './references.js'

/**
 * The schema that each name of a `$dynamicAnchor` stands for, on the way by which a schema was reached. The outermost
 * anchor of a name wins. A schema is read once for each scope that changes its meaning, so the model has only plain
 * references.
 */
export type DynamicScope = ReadonlyMap<string, Node>

export const NO_SCOPE: DynamicScope = new Map()

/** The name in a scope of `$recursiveAnchor`, the older form, which has none of its own. */
const RECURSIVE = ''

const mayHaveAnchors = memo(
  (source: Source) => mayHaveIdentifiers(source) && /\$(?:dynamic|recursive)Anchor/.test(source.text),
)

const hasId = (node: Node): boolean => /^[^#]/.test(node.get('$id').text ?? '')

const isRecursiveAnchor = (node: Node): boolean => node.get('$recursiveAnchor').value === true

/** The schema resource that a node is part of: the nearest schema with an `$id`, or else a file that is no OpenAPI. */
function resourceOf(node: Node): Node | undefined {
  if (hasId(node)) return node
  if (node.parent) return resourceOf(node.parent)
  return node.get('openapi').exists || node.get('swagger').exists ? undefined : node
}

const anchors = new WeakMap<object, readonly (readonly [string, Node])[]>()

/** The dynamic anchors in a schema, but for those in a resource of its own inside it. */
function anchorsIn(node: Node): readonly (readonly [string, Node])[] {
  if (typeof node.value !== 'object' || node.value === null) return []
  return remember(anchors, node.value, () => {
    const name = node.get('$dynamicAnchor').text
    const inner = subschemasOf(node).flatMap((one) => (hasId(one) ? [] : anchorsIn(one)))
    return name ? [[name, node], ...inner] : inner
  })
}

/**
 * The scope inside a schema that is reached with `outer`. The schema's own anchors come before the rest of its
 * resource's, so that components with no `$id` can each give the same name a meaning.
 */
export function scopeWithin(node: Node, outer: DynamicScope): DynamicScope {
  if (!mayHaveAnchors(node.source)) return outer
  let scope = outer
  for (const holder of [node, resourceOf(node) ?? node]) {
    const recursive = isRecursiveAnchor(holder) ? [[RECURSIVE, holder] as const] : []
    for (const [name, anchor] of [...recursive, ...anchorsIn(holder)]) {
      if (!scope.has(name)) scope = new Map(scope).set(name, anchor)
    }
  }
  return scope
}

/** A `$dynamicRef` or `$recursiveRef`. */
interface DynamicReference {
  /** Where it leads as a plain reference. */
  readonly target: ReturnType<References['locate']>
  /** The name by which a scope may redirect it. There is one only if `target` is a dynamic anchor. */
  readonly name?: string
}

export function dynamicReferenceIn(node: Node, references: References): DynamicReference | undefined {
  const reference = node.get('$dynamicRef').text
  if (reference !== undefined) {
    const target = references.locate(node, reference)
    const name = target instanceof Node ? target.get('$dynamicAnchor').text : undefined
    return name && reference.endsWith(`#${name}`) ? { target, name } : { target }
  }
  if (node.get('$recursiveRef').text === undefined) return undefined
  let around: Node | undefined = node
  while (around && !isRecursiveAnchor(around) && !hasId(around)) around = around.parent
  const target = around ?? resourceOf(node)
  return target && (isRecursiveAnchor(target) ? { target, name: RECURSIVE } : { target })
}

/** The schema that an anchor stands for. One that only adds its name to a `$ref` stands for what that leads to. */
export function anchoredSchema(anchor: Node, references: References): Node {
  const reference = anchor.keys().length === 2 && anchor.get('$dynamicAnchor').exists ? referenceIn(anchor) : undefined
  const target = reference === undefined ? undefined : references.locate(anchor, reference)
  return target instanceof Node ? target : anchor
}

/** The part of a scope that can change what a schema means: the names that dynamic references under it use. */
export function scopeUsedBy(schema: Node, scope: DynamicScope, references: References): DynamicScope {
  const used = new Set<string>()
  const met = new Map<unknown, { name: string; anchor: Node }>()
  const reached = new Map<unknown, Node>()
  const reach = (node: unknown): void => {
    if (node instanceof Node && typeof node.value === 'object' && !reached.has(node.value))
      reached.set(node.value, node)
  }
  reach(schema)
  for (const node of reached.values()) {
    for (const inner of subschemasOf(node)) if (node.key === 'properties' || !isDefinitions(inner)) reach(inner)
    if (!isObject(node.value)) continue
    const [reference, dynamic] = [referenceIn(node), dynamicReferenceIn(node, references)]
    if (reference !== undefined) reach(references.locate(node, reference))
    reach(dynamic?.target)
    if (dynamic?.name !== undefined) used.add(dynamic.name)
    // A reference may also be redirected to an anchor on the way, and that may use further names.
    for (const [name, anchor] of scopeWithin(node, scope)) met.set(anchor.value, { name, anchor })
    for (const { name, anchor } of met.values()) if (used.has(name)) reach(anchor)
  }
  return new Map([...scope].filter(([name]) => used.has(name)))
}

const isDefinitions = ({ key }: Node): boolean => key === '$defs' || key === 'definitions'
