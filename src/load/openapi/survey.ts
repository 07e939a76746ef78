import { Failure } from '../../base/failure.js'
import { isList, type JsonObject } from '../../base/json.js'
import { remember } from '../../base/memo.js'
import { Node } from '../yaml/node.js'
import type { Source } from '../yaml/source.js'
import type { OpenApiDiagnostics } from './diagnostics.js'
import { NotFetched } from './files.js'
import { mayHaveIdentifiers } from './identifiers.js'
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

/** What one walk over a document and its references finds. */
export interface Survey {
  /** Each schema that is referred to, in the order found. */
  readonly schemas: readonly Node[]
  /** Each member whose key is `x-ninefold`, or nearly. */
  readonly extensions: readonly (readonly [string, Node])[]
}

/** Follows every reference once, so that every file is read and each broken one is reported. Data is passed over. */
export function survey(references: References, isSwagger: boolean, problems: OpenApiDiagnostics): Survey {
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

  function kindWithin(kind: Kind, key: string, isItem: boolean): Kind | undefined {
    if (isItem) return kind === 'schema' ? kind : kind === 'objects' || kind === 'object' ? 'object' : undefined
    if (kind === 'schema') return IN_SCHEMA.get(key)
    if (kind !== 'object') return OF_EACH[kind]
    if (isSwagger && key === 'examples') return undefined
    return IN_OBJECT.has(key) || key.startsWith('x-') ? IN_OBJECT.get(key) : 'object'
  }

  const walked = new Set<unknown>()
  const reached = new Map<Source, Set<string>>()

  // This passes every value of the document, so it makes a node only for the few that need one.
  function walk(start: Node, startKind: Kind): void {
    const path: string[] = []
    // Where there are identifiers, the same text may lead to different places.
    const known = mayHaveIdentifiers(start.source)
      ? undefined
      : remember(reached, start.source, () => new Set<string>())
    const visit = (value: JsonObject, kind: Kind): void => {
      const isNamed = kind === 'schemas' && path.at(-1) !== 'properties'
      for (const key in value) {
        const member = value[key]
        if (key === '$ref' && typeof member === 'string' && !known?.has(member)) {
          const node = start.within(path)
          if (reach(node, kind)) unresolved.set(value, [node, kind])
          else known?.add(member)
        }
        if (key === 'externalValue' && kind === 'opaque' && typeof member === 'string') {
          const example = start.within(path)
          const found = references.external(example)
          if (found instanceof Failure) report(example.get(key), found, problems)
        }
        if (key[0] === 'x' && kind !== 'schemas' && EXTENSION.test(key))
          extensions.set(member, [key, start.within([...path, key])])
        const within = typeof member === 'object' && member !== null && kindWithin(kind, key, isList(value))
        if (!within) continue
        if (isNamed) walked.add(member)
        path.push(key)
        if (start.isAssembled) walk(start.get(key), within)
        else visit(member as JsonObject, within)
        path.pop()
      }
    }
    if (typeof start.value === 'object' && start.value !== null) visit(start.value as JsonObject, startKind)
  }

  walk(references.root, 'object')
  for (const [target, kind] of targets.values()) if (!walked.has(target.value)) walk(target, kind)
  // A file that was read later may have the `$id` that an earlier reference names.
  for (const [node, kind] of unresolved.values()) {
    const end = references.resolve(node)
    if (end instanceof Node) reach(node, kind)
    else report(node.get('$ref'), end, problems)
  }
  return { schemas, extensions: [...extensions.values()] }
}

function report(reference: Node, failure: Failure, problems: OpenApiDiagnostics): void {
  const code = failure instanceof NotFetched ? 'remote-reference' : 'broken-reference'
  problems.add(code, reference.at, `Cannot follow "${reference.text}". ${failure.message}`, failure.hint)
}
