import { remember } from '../base/memo.js'
import { parameterNames, splitTemplate } from './path-template.js'
import { parseQuery } from './query.js'
import { RouteTree } from './route-tree.js'
import { type Spanning, SpanningRoute } from './spanning.js'

export interface Found<T> {
  readonly value: T
  /** The values of the path's parameters, still percent-encoded. */
  readonly params: ReadonlyMap<string, string>
}

export type Match<T> =
  | (Found<T> & {
      readonly kind: 'found'
      /** Other routes that the address cannot tell from this one, such as `/a/{id}` beside `/a/{name}`. */
      readonly rivals: readonly Found<T>[]
    })
  | { readonly kind: 'wrong method'; readonly allowed: string[] }
  | { readonly kind: 'not found' }

interface Route<T> {
  readonly value: T
  readonly names: readonly string[]
  /** What the template's own `?query` asks for. */
  readonly query: ReadonlyMap<string, readonly string[]>
  readonly hasFragment: boolean
}

const NO_RIVALS: readonly never[] = []
const NO_PARAMS: ReadonlyMap<string, string> = new Map()

/** Finds the route for a request, at a cost that depends on the path and not on how many routes there are. */
export class Router<T> {
  readonly #tree = new RouteTree<Map<string, Route<T>[]>>()
  /** The templates with a parameter that may span segments, those with the most literal text first. */
  readonly #spanning: SpanningRoute<T>[] = []

  add(method: string, template: string, value: T, spanning?: Spanning): void {
    const { path, query } = splitTemplate(template)
    if (spanning?.size) {
      this.#spanning.push(new SpanningRoute(method, path, spanning, value))
      this.#spanning.sort((a, b) => b.literalLength - a.literalLength)
    }
    const methods = this.#tree.leafFor(path.startsWith('/') ? path : `/${path}`, () => new Map())
    const routes = remember(methods, method, () => [])
    routes.push({ value, names: parameterNames(path), query: parseQuery(query), hasFragment: template.includes('#') })
    routes.sort((a, b) => b.query.size - a.query.size || Number(a.hasFragment) - Number(b.hasFragment))
  }

  /**
   * Finds a request's route. HEAD falls back to GET, and a path that fits nothing is tried with, or without, a final
   * slash.
   */
  match(method: string, rawPath: string, rawQuery = ''): Match<T> {
    const path = rawPath.includes('%') ? normalise(rawPath) : rawPath || '/'
    if (!path.startsWith('/')) return { kind: 'not found' }
    return (
      this.#matchExactly(method, path, rawQuery) ??
      this.#matchExactly(method, path.endsWith('/') ? path.slice(0, -1) : `${path}/`, rawQuery) ?? { kind: 'not found' }
    )
  }

  #matchExactly(method: string, path: string, rawQuery: string): Match<T> | undefined {
    let allowed: Set<string> | undefined
    const found = this.#tree.search(path, (methods, values) => {
      const routes = methods.get(method) ?? (method === 'HEAD' ? methods.get('GET') : undefined)
      if (routes) return choose(routes, values, rawQuery)
      allowed = new Set([...(allowed ?? []), ...methods.keys(), ...(methods.has('GET') ? ['HEAD'] : [])])
      return undefined
    })
    if (found) return found
    for (const route of this.#spanning) {
      const params = route.paramsIn(path)
      if (params && route.method === (method === 'HEAD' && route.method === 'GET' ? 'GET' : method))
        return { kind: 'found', value: route.value, params, rivals: NO_RIVALS }
      if (params) allowed = new Set([...(allowed ?? []), route.method])
    }
    return allowed && { kind: 'wrong method', allowed: [...allowed] }
  }
}

function choose<T>(routes: readonly Route<T>[], values: readonly string[], rawQuery: string): Match<T> {
  const [first, ...others] = routes.length === 1 ? routes : fittingQuery(routes, rawQuery)
  const { value, params } = bind(first as Route<T>, values)
  return {
    kind: 'found',
    value,
    params,
    rivals: others.length === 0 ? NO_RIVALS : others.map((route) => bind(route, values)),
  }
}

/** The routes whose own query the request has, or else all of them. */
function fittingQuery<T>(routes: readonly Route<T>[], rawQuery: string): readonly Route<T>[] {
  const sent = parseQuery(rawQuery)
  const isSent = (name: string, wanted: string): boolean =>
    wanted === '' || wanted.startsWith('{') ? sent.has(name) : sent.get(name)?.includes(wanted) === true
  const fitting = routes.filter(({ query }) => [...query].every(([name, all]) => all.every((one) => isSent(name, one))))
  return fitting.length > 0 ? fitting : routes
}

function bind<T>({ value, names }: Route<T>, values: readonly string[]): Found<T> {
  if (names.length === 0) return { value, params: NO_PARAMS }
  const params = new Map<string, string>()
  for (let index = 0; index < names.length; index++) params.set(names[index] as string, values[index] as string)
  return { value, params }
}

/**
 * Normalises a path (RFC 3986, section 6.2.2): one spelling for each escape, and none for a character that needs none.
 */
function normalise(path: string): string {
  return path.replace(/%([0-9a-f]{2})?/gi, (written, hex?: string) => {
    const character = hex ? String.fromCharCode(Number.parseInt(hex, 16)) : '%'
    if (/[\w\-.~]/.test(character)) return character
    return hex ? written.toUpperCase() : '%25'
  })
}
