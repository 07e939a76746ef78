import type { Failure } from '../../base/failure.js'
import { isList, isObject } from '../../base/json.js'
import { Node } from '../yaml/node.js'
import { NotFetched } from './files.js'
import type { Flaws } from './flaws.js'
import { type References, referenceIn } from './references.js'

/**
 * What a value is, which decides whether a key in it is a name or a keyword, and whether it is only data.
 * An opaque value may be a reference, but holds none.
 */
type Kind = 'object' | 'objects' | 'schema' | 'schemas' | 'examples' | 'opaque'

const kinds = (kind: Kind | undefined, keys: string): [string, Kind | undefined][] =>
  keys.split(/\s+/).map((key) => [key, kind])

const IN_OBJECT = new Map([
  ...kinds('schema', 'schema itemSchema items'),
  ...kinds('schemas', 'schemas definitions'),
  ...kinds('examples', 'examples'),
  ...kinds('opaque', 'x-ninefold'),
  ...kinds(
    'objects',
    'paths webhooks x-webhooks callbacks pathItems additionalOperations parameters requestBodies responses',
  ),
  ...kinds('objects', 'headers links content encoding mediaTypes securitySchemes securityDefinitions'),
  ...kinds(undefined, 'example default enum security'),
])

const IN_SCHEMA = new Map([
  ...kinds('schema', 'allOf anyOf oneOf not if then else items prefixItems additionalItems contains unevaluatedItems'),
  ...kinds('schema', 'additionalProperties unevaluatedProperties propertyNames'),
  ...kinds('schemas', 'properties patternProperties dependentSchemas dependencies $defs definitions'),
  ...kinds('opaque', 'description'),
])

const EXTENSION = /^x[-_]?nine-?fold?s?$/i

const OF_EACH = { objects: 'object', schemas: 'schema', examples: 'opaque', opaque: undefined } as const

export interface Survey {
  /** Each schema that is referred to, in the order found. */
  readonly schemas: readonly Node[]
  /** Each member whose key is `x-ninefold`, or nearly. */
  readonly extensions: readonly (readonly [string, Node])[]
}

/** Follows every reference once, so that every file is read and each broken one is reported. Data is passed over. */
export function survey(references: References, isSwagger: boolean, flaws: Flaws): Survey {
  const schemas: Node[] = []
  const extensions = new Map<unknown, [string, Node]>()
  const targets = new Map<unknown, [Node, Kind]>()
  const unresolved = new Map<unknown, [Node, Kind]>()

  function reach(node: Node, kind: Kind): Failure | undefined {
    const target = references.locate(node, referenceIn(node) as string)
    if (!(target instanceof Node)) return target
    if (targets.has(target.value)) return undefined
    targets.set(target.value, [target, kind])
    if (kind === 'schema') schemas.push(target)
    const end = references.resolve(target)
    return end instanceof Node ? undefined : end
  }

  function kindWithin(kind: Kind, key: string): Kind | undefined {
    if (kind === 'schema') return IN_SCHEMA.get(key)
    if (kind !== 'object') return OF_EACH[kind]
    if (isSwagger && key === 'examples') return undefined
    return IN_OBJECT.has(key) || key.startsWith('x-') ? IN_OBJECT.get(key) : 'object'
  }

  function visit(node: Node, kind: Kind): void {
    const { value } = node
    if (isList(value)) for (const item of node.items()) visit(item, kind === 'schema' ? kind : 'object')
    if (!isObject(value)) return
    if (typeof value.$ref === 'string' && reach(node, kind)) unresolved.set(value, [node, kind])
    for (const key in value) {
      if (key[0] === 'x' && kind !== 'schemas' && EXTENSION.test(key)) extensions.set(value[key], [key, node.get(key)])
      const within = typeof value[key] === 'object' ? kindWithin(kind, key) : undefined
      if (within && kind === 'schemas' && node.key !== 'properties') visitOnce(node.get(key), within)
      else if (within) visit(node.get(key), within)
    }
  }

  const visited = new Set<unknown>()
  function visitOnce(node: Node, kind: Kind): void {
    if (visited.has(node.value)) return
    visited.add(node.value)
    visit(node, kind)
  }

  visit(references.root, 'object')
  for (const [target, kind] of targets.values()) visitOnce(target, kind)
  // A file that was read later may have the `$id` that an earlier reference names.
  for (const [node, kind] of unresolved.values()) {
    const end = references.resolve(node)
    if (end instanceof Node) reach(node, kind)
    else report(node.get('$ref'), end, flaws)
  }
  return { schemas, extensions: [...extensions.values()] }
}

function report(reference: Node, failure: Failure, flaws: Flaws): void {
  const code = failure instanceof NotFetched ? 'remote-reference' : 'broken-reference'
  flaws.add(code, reference.at, `Cannot follow "${reference.text}". ${failure.message}`, failure.hint)
}
