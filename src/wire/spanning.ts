import type { Endpoint } from '../model/endpoints.js'
import { flatten } from '../schema/flatten.js'
import { rulesOf } from '../schema/rules.js'
import { encodeLiteral, literalsOf, parameterNames } from './path-template.js'
import { tryDecodePercent } from './percent.js'

/** The parameters of a path whose value may have several segments, each with a test of such a value. */
export type Spanning = ReadonlyMap<string, (value: string) => boolean>

/** How gateways and frameworks mark a wildcard: `{proxy+}`, `{+name}`, `{*rest}`, `{rest*}`, `{rest:path}`, `{rest:.*}`. */
const MARKED = /^[*+]|[*+]$|:path$/

/**
 * OpenAPI lets no parameter span segments, but services do. The signs are a mark in the name, a slash in the pattern or
 * in an example, and a name such as `filepath`.
 */
export function spanningIn({ path, declared }: Pick<Endpoint, 'path' | 'declared'>): Spanning {
  const found = new Map<string, (value: string) => boolean>()
  for (const name of declared && path.includes('{') ? parameterNames(path) : []) {
    const parameter = declared?.parameters.find((one) => one.in === 'path' && one.name === name)
    const { pattern, examples = [], type = 'string' } = flatten(parameter?.schema ?? {})
    const hasSlash = [...examples, ...(parameter?.examples.map(({ value }) => value) ?? [])].some((one) =>
      String(one).includes('/'),
    )
    if (pattern?.replace(/\[\^[^\]]*\]/g, '').includes('/')) {
      // Such patterns are written for the whole value, with or without anchors.
      const whole = { type, pattern: `^(?:${pattern})$` }
      found.set(name, (value) => rulesOf(whole).every(({ holds }) => holds(value)))
    } else if (MARKED.test(name) || hasSlash || (type === 'string' && /path$/i.test(name))) found.set(name, () => true)
  }
  return found
}

/** A template with such parameters. A `RouteTree` cannot hold it, since it has one level for each segment. */
export class SpanningRoute<T> {
  readonly literalLength: number
  readonly #literals: readonly string[]
  readonly #names: readonly string[]

  constructor(
    readonly method: string,
    path: string,
    private readonly spanning: Spanning,
    readonly value: T,
  ) {
    this.#literals = literalsOf(path).map(encodeLiteral)
    this.#names = parameterNames(path)
    this.literalLength = this.#literals.join('').length
  }

  /** The values of the parameters, if the path fits. The last one that spans takes all that the others leave. */
  paramsIn(path: string): Map<string, string> | undefined {
    const [literals, names] = [this.#literals, this.#names]
    const wide = names.findLastIndex((name) => this.spanning.has(name))
    const [first = '', last = ''] = [literals[0], literals.at(-1)]
    if (!path.startsWith(first) || !path.endsWith(last)) return undefined
    const params = new Map<string, string>()
    let rest = path.slice(first.length, path.length - last.length)
    for (const [index, name] of names.slice(0, wide).entries()) {
      const literal = literals[index + 1] ?? ''
      const end = rest.indexOf(literal)
      params.set(name, rest.slice(0, Math.max(0, end)))
      rest = rest.slice(end + literal.length)
    }
    for (let index = names.length - 1; index > wide; index--) {
      const literal = literals[index] ?? ''
      const start = rest.lastIndexOf(literal)
      params.set(names[index] ?? '', start < 0 ? '' : rest.slice(start + literal.length))
      rest = rest.slice(0, start)
    }
    params.set(names[wide] ?? '', rest)
    const fits = ([name, text]: [string, string]): boolean =>
      text !== '' && (this.spanning.get(name)?.(tryDecodePercent(text) ?? text) ?? !text.includes('/'))
    return [...params].every(fits) ? new Map(names.map((name) => [name, params.get(name) ?? ''])) : undefined
  }
}
