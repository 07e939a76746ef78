import { isObject } from '../../base/json.js'
import { lazy, remember } from '../../base/memo.js'
import { nearest } from '../../base/nearest.js'
import type { Path } from '../../base/pointer.js'
import type { Body, Callback, Declared, Parameter, Response } from '../../model/declared.js'
import { nameOf } from '../../model/endpoints.js'
import { literalsOf, splitTemplate } from '../../wire/path-template.js'
import { Node } from '../yaml/node.js'
import { readContent } from './content.js'
import { METHODS } from './inline-operations.js'
import { parameterNodes, readParameters } from './parameters.js'
import type { Reading } from './reading.js'
import { type LinkTarget, readResponses } from './responses.js'
import { isSet } from './schema-constraints.js'
import { basePathOf, otherBasePathsOf } from './servers.js'
import { swaggerBody } from './swagger-bodies.js'

interface Written {
  readonly method: string
  readonly node: Node
  readonly pathItem: Node
  readonly documentPath: Path
}

export interface Operation extends Written {
  /** For a webhook or a callback, its name. */
  readonly path: string
  readonly declared: Declared
  readonly description?: string
}

/** What the service answers, and the requests that it sends: webhooks and callbacks. */
export function readOperations(basePath: string, reading: Reading): { answered: Operation[]; sent: Operation[] } {
  const { references } = reading
  const targetOf: LinkTarget = (link) => {
    const [id, reference] = [link.get('operationId').text, link.get('operationRef').text]
    const located = reference === undefined ? undefined : references.locate(link, reference)
    const target = located instanceof Node ? answered.find(({ node }) => node.value === located.value) : byId.get(id)
    return target && nameOf(target)
  }
  const complete = (written: Written, path: string, isAnswered: boolean): Operation => ({
    ...written,
    path,
    declared: declare(written, isAnswered ? path : undefined, basePath, targetOf, reading),
    description: references.member(written.node, 'description').text,
  })
  const answered = routes(reading).map((route) => complete(route, route.path, true))
  const byId = byOperationId(answered, reading)
  const sent = sentRequests(answered, reading).map(([name, written]) => complete(written, name, false))
  return { answered, sent }
}

function operationsIn(pathItem: Node, place: Path, { references, problems }: Reading): Written[] {
  const found = pathItem.entries().flatMap(([key, node]): [string, Node, Path][] => {
    if (METHODS.includes(key)) return [[key.toUpperCase(), node, [key]]]
    if (key === 'additionalOperations')
      return node.entries().map(([name, one]) => [name.toUpperCase(), one, [key, name]])
    const meant = key.startsWith('x-') ? undefined : nearest(key, METHODS)
    if (meant)
      problems.add('odd-path', node.keyAt, `"${key}" is not a method, so it is ignored.`, `Did you mean "${meant}"?`)
    return []
  })
  return found
    .map(([method, node, steps]) => ({
      method,
      node: references.follow(node),
      pathItem,
      documentPath: [...place, ...steps],
    }))
    .filter(({ node }) => isObject(node.value))
}

type Route = Written & { readonly path: string }

function routes(reading: Reading): Route[] {
  const { references, problems } = reading
  const found = references.root
    .get('paths')
    .entries()
    .flatMap(([key, pathItem]) => {
      if (key.startsWith('x-')) return []
      const path = key.trim().replace(/^\/?/, '/')
      if (path !== key) problems.add('odd-path', pathItem.keyAt, `"${key}" is read as "${path}".`, 'Write it that way.')
      return operationsIn(pathItem, ['paths', key], reading).map((operation) => ({ ...operation, path }))
    })
  const byRequests = new Map<string, Route>()
  return found.filter((route) => {
    const { path, query } = splitTemplate(route.path)
    const first = remember(byRequests, `${route.method} ${literalsOf(path).join('{}')}?${query}`, () => route)
    if (first === route) return true
    const message = `${nameOf(route)} takes the same requests as ${nameOf(first)}. The first that finds one valid answers it.`
    problems.add('shadowed-operation', route.node.at, message, 'Describe both in one operation.')
    return route.path !== first.path
  })
}

function byOperationId(operations: readonly Operation[], { problems }: Reading): Map<string | undefined, Operation> {
  const byId = new Map<string | undefined, Operation>()
  for (const operation of operations) {
    const id = operation.node.get('operationId')
    const first = byId.get(id.text)
    if (first)
      problems.add(
        'repeated-operation-id',
        id.at,
        `${nameOf(first)} has this operationId too.`,
        'Give each operation its own.',
      )
    else if (id.text !== undefined) byId.set(id.text, operation)
  }
  return byId
}

function sentRequests(answered: readonly Operation[], reading: Reading): [string, Written][] {
  const { references } = reading
  const within = (name: string, pathItem: Node, place: Path): [string, Written][] =>
    operationsIn(references.follow(pathItem), place, reading).map((written) => [name, written])
  const webhooks = ['webhooks', 'x-webhooks'].flatMap((key) =>
    references
      .member(references.root, key)
      .entries()
      .flatMap(([name, item]) => within(name, item, [key, name])),
  )
  const callbacks = answered.flatMap((operation) => callbacksOf(operation, reading))
  // Operations may share a callback.
  const distinct = new Map(callbacks.map((callback) => [callback.node.value, callback]))
  return [...webhooks, ...[...distinct.values()].map((callback): [string, Written] => [callback.name, callback])]
}

function callbacksOf({ node, documentPath }: Written, reading: Reading): (Written & Omit<Callback, 'declared'>)[] {
  const { references } = reading
  return references
    .member(node, 'callbacks')
    .entries()
    .flatMap(([name, callback]) =>
      references
        .follow(callback)
        .entries()
        .flatMap(([address, item]) =>
          operationsIn(references.follow(item), [...documentPath, 'callbacks', name, address], reading).map(
            (written) => ({ ...written, name, address }),
          ),
        ),
    )
}

function declare(
  written: Written,
  path: string | undefined,
  basePath: string,
  targetOf: LinkTarget,
  reading: Reading,
): Declared {
  const { node, pathItem, documentPath } = written
  const nodes = lazy(() => parameterNodes([pathItem, node], reading))
  const parameters = lazy(() => readParameters(nodes(), path, node, reading))
  const body = lazy(() => readBody(written, reading) ?? swaggerBody(nodes(), node, reading))
  const responses = lazy(() => readResponses(node, targetOf, reading))
  // Only an operation that the service answers has callbacks to send. A callback's own may lead back to itself.
  const callbacks = lazy(() =>
    (path === undefined ? [] : callbacksOf(written, reading)).map(({ name, address, ...callback }) => ({
      name,
      address,
      declared: declare(callback, undefined, basePath, targetOf, reading),
    })),
  )
  const ownBasePath = basePathOf(node, reading) ?? basePathOf(pathItem, reading)
  return {
    operationId: node.get('operationId').text,
    summary: node.get('summary').text,
    tags: node
      .get('tags')
      .items()
      .flatMap((tag) => tag.text ?? []),
    deprecated: isSet(node.get('deprecated')),
    sunset: Date.parse(node.get('x-sunset').text ?? '') || undefined,
    basePath: ownBasePath === basePath ? undefined : ownBasePath,
    get otherBasePaths(): readonly string[] | undefined {
      return otherBasePathsOf([node, pathItem], reading)
    },
    get parameters(): Parameter[] {
      return parameters()
    },
    get body(): Body | undefined {
      return body()
    },
    get responses(): Response[] {
      return responses()
    },
    get callbacks(): Callback[] {
      return callbacks()
    },
    documentPath,
  }
}

function readBody({ node, method }: Written, reading: Reading): Body | undefined {
  const body = reading.references.member(node, 'requestBody')
  const content = readContent(body, reading)
  if (content.length === 0) return undefined
  // Many clients cannot send one with GET or HEAD, and before 3.1 it is to be ignored.
  const mayBeRequired = reading.version >= 3.1 || !['GET', 'HEAD'].includes(method)
  return { required: mayBeRequired && isSet(body.get('required')), content, at: body.at }
}
