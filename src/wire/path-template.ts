import { encodePercent } from './percent.js'

const PARAMETER = /\{([^{}/]+)\}/g

/** Some contracts tell operations on one path apart by a `?query` or a `#fragment` in the template. */
export function splitTemplate(template: string): { path: string; query: string } {
  const [, path = '', query = ''] = /^((?:\{[^{}/]+\}|[^?#])*)(?:\?([^#]*))?/.exec(template) ?? []
  return { path, query }
}

export const parameterNames = (template: string): string[] =>
  [...splitTemplate(template).path.matchAll(PARAMETER)].map((match) => match[1] as string)

/** The text around the parameters of a segment or a path: one more than there are parameters. */
export const literalsOf = (text: string): string[] => text.split(PARAMETER).filter((_, index) => index % 2 === 0)

/** Escapes what a path cannot hold, and leaves alone what is escaped already. */
export const encodeLiteral = (text: string): string =>
  text.replace(/%(?![0-9a-f]{2})|[^\w\-.~!$&'()*+,;=:@/%]+/gi, encodePercent)

/**
 * The address that a template gives with these values, keeping its query and dropping its fragment. For values that
 * `encodeParameter` wrote, pass `String` as `encode`.
 */
export function fillPath(
  template: string,
  values: Readonly<Record<string, string>>,
  encode: (value: string) => string = encodePercent,
): string {
  const { path, query } = splitTemplate(template)
  const filled = path.split(PARAMETER).map((piece, index) => {
    if (index % 2 === 0) return encodeLiteral(piece)
    if (!Object.hasOwn(values, piece)) throw new Error(`no value for {${piece}} in ${template}`)
    return encode(values[piece] as string)
  })
  return filled.join('') + (query && `?${query}`)
}
