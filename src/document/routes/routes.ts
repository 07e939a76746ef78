import { groupBy } from '../../base/group-by.js'
import { entriesOf, isList, isObject, type Json } from '../../base/json.js'
import { remember } from '../../base/memo.js'
import { messagesIn } from '../text/code.js'
import type { Block } from '../text/outline.js'
import { segmentsOf, shapeOfPath, shapesFitting, withParameters } from './address.js'
import { type BasePath, basePathOf } from './base-path.js'
import { addExamples } from './examples.js'
import { type Mention, mentionsIn } from './mentions.js'
import type { Example, Route } from './route.js'
import { assignScopes } from './scopes.js'

/** A document's endpoints and base path, and the text that belongs to no one endpoint. */
export interface Routes {
  readonly routes: readonly Route[]
  readonly base?: BasePath
  /** The blocks that stand in no endpoint's own section or row. */
  readonly general: readonly Block[]
  /** The examples among those blocks. */
  readonly examples: readonly (Example & { readonly block: Block })[]
  /** The endpoints that each block names. */
  readonly namedIn: ReadonlyMap<Block, readonly Route[]>
}

const KINDS = ['definition', 'prose', 'transcript']

/** Finds a document's endpoints, and what it says of each. */
export function readRoutes(blocks: readonly Block[]): Routes {
  const mentions = mentionsIn(blocks)
  const base = basePathOf(blocks, mentions)
  const table = new RouteTable(base?.path ?? '', keysOfValues(blocks))
  const routeOf = new Map<Mention, Route>()
  for (const mention of mentions.toSorted((a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind))) {
    const route = table.routeFor(mention)
    if (!route) continue
    routeOf.set(mention, route)
    for (const [name, value] of mention.query) route.query.set(name, value)
  }
  const defined = new Set(mentions.filter(({ kind }) => kind === 'definition').map((mention) => routeOf.get(mention)))
  const known = groupBy(
    mentions.filter((mention) => routeOf.has(mention)),
    ({ block }) => block,
  )
  const named = new Map(
    [...known].map(([block, some]) => [
      block,
      some.map((mention) => ({
        ...mention,
        route: routeOf.get(mention) as Route,
        isDefined: defined.has(routeOf.get(mention)),
      })),
    ]),
  )
  const { general, owners } = assignScopes(blocks, named)
  return {
    routes: table.routes.toSorted((a, b) => a.quote.line - b.quote.line),
    base,
    general,
    examples: addExamples(blocks, owners, named, new Set(general)),
    namedIn: new Map([...named].map(([block, some]) => [block, some.map(({ route }) => route)])),
  }
}

/** For each text that an example gives as an id or a name, the member that holds it. */
function keysOfValues(blocks: readonly Block[]): Map<string, string> {
  const keys = new Map<string, string>()
  const walk = (value: Json | undefined): void => {
    if (isList(value)) value.forEach(walk)
    for (const [key, member] of isObject(value) ? entriesOf(value) : []) {
      if (typeof member === 'string' && /(id|key|name|code|slug|number|ref\w*|sku|serial|token)$/i.test(key))
        remember(keys, member, () => key)
      else walk(member)
    }
  }
  for (const block of blocks) if (block.kind === 'code') for (const { body } of messagesIn(block)) walk(body)
  return keys
}

const endingOf = ({ method, path }: Pick<Route, 'method' | 'path'>): string =>
  `${method} ${shapeOfPath(path)
    .split('/')
    .findLast((step) => step !== '{}')}`

/** Keeps one route for all the spellings and calls of an endpoint. */
class RouteTable {
  readonly routes: Route[] = []
  readonly #byShape = new Map<string, Route>()
  readonly #spellings = new Map<string, string>()
  /** The routes by method and last step, for paths that prose shortens. */
  readonly #byEnding = new Map<string, Route[]>()

  constructor(
    private readonly base: string,
    private readonly keys: ReadonlyMap<string, string>,
  ) {}

  routeFor({ method, kind, block, line, path: full, sentence, message }: Mention): Route | undefined {
    const written = `${full}/`.startsWith(`${this.base}/`) ? full.slice(this.base.length) || '/' : full
    const path = withParameters(written, kind === 'definition' && !message ? new Map() : this.keys)
    const segments = segmentsOf(path)
    const key = `${method} ${shapeOfPath(path)}`
    const called = (): Route | undefined =>
      shapesFitting(segments)
        .map((shape) => this.#byShape.get(`${method} ${shape}`))
        .find(Boolean)
    const known =
      this.#byShape.get(key) ??
      (kind === 'definition' ? undefined : kind === 'prose' ? this.#shortened({ method, path }) : called())
    // A call shown beside the events or the errors is a delivery, or a mistake made on purpose.
    const isAside = kind === 'transcript' && block.section.parts.some((part) => part === 'events' || part === 'errors')
    if (known || (isAside && !segments[0]?.includes('hook')) || (kind !== 'definition' && segments.length === 0))
      return known
    const quote = { text: message ? `${method} ${message.url}` : (sentence ?? block).text, line }
    // Of `/tags` and `/tags/`, the first serves for both, or else each would refuse the other's methods.
    const spelling = remember(this.#spellings, path.replace(/(?<=.)\/$/, ''), () => path)
    const route: Route = {
      method,
      path: spelling,
      segments,
      quote,
      blocks: [],
      sentences: [],
      examples: [],
      query: new Map(),
    }
    this.#byShape.set(key, route)
    remember(this.#byEnding, endingOf(route), () => []).push(route)
    this.routes.push(route)
    return route
  }

  /** Finds the route for a path whose start was dropped, as prose often does: "`POST …/cancel`". */
  #shortened(route: Pick<Route, 'method' | 'path'>): Route | undefined {
    const ending = `/${shapeOfPath(route.path)}`
    return this.#byEnding.get(endingOf(route))?.find(({ path }) => `/${shapeOfPath(path)}`.endsWith(ending))
  }
}
