/** An address from a document, normalised to one spelling. */
export interface Address {
  /** The path from the root, with `{name}` for each parameter. */
  readonly path: string
  readonly hasHost: boolean
  readonly query: readonly (readonly [string, string])[]
}

const ORIGIN =
  /^(?:https?:\/\/[^/]*|\{\{?[\w -]+\}?\}(?=\/|$)|<[\w -]+>(?=\/|$)|\$\{?\w+\}?|(?:localhost|[\w-]+(?:\.[\w-]+)+)(?::\d+)?(?=\/)|\.{3}|…|~)/
const SPELLINGS =
  /\{\{(\w+)\}\}|\$\{(\w+)\}|\$(\w+)|<(?:\w+:)?([\w-]+)>|(?<=\/)\[:?([\w-]+)\]|(?<=\/):([A-Za-z_]\w*)|\{:?([\w.-]+)(?::[^}]*|\*)?\}/g

export function addressOf(written: string): Address | undefined {
  const url = written.replace(/[.,;:)"'*]+$/, '').replace(ORIGIN, '')
  const [, target = '', search = ''] = /^(.*?)(?:[{[]?\?(.*))?$/.exec(url.replace(/#.*/, '')) ?? []
  const named = target.replace(SPELLINGS, (...found: (string | undefined)[]) => `{${found.slice(1, 8).find(Boolean)}}`)
  const path = `/${named.replace(/\(\.:format\)?$/, '')}`.replace(/^\/+/, '/')
  if (!/^(?:[\w/.:~@$=()-]|\{[\w.-]+\})+$/.test(path) || /\/\/|\.\./.test(path)) return undefined
  const query = search.split(/[&,](?=[\w[\].$-]+(?:[=,}]|$))/).flatMap((pair): [string, string][] => {
    const [, name, value = ''] = /^([A-Za-z$_][\w[\].$-]*)(?:=(.*))?/.exec(pair) ?? []
    return name === undefined ? [] : [[name, value]]
  })
  return { path, query, hasHost: /^https?:/.test(written) }
}

export const isParameter = (segment: string | undefined): boolean => segment?.includes('{') ?? false

/** The steps of a path, less a suffix such as `.json`. The verb of `{id}:cancel` is a step of its own. */
export const segmentsOf = (path: string): string[] =>
  path
    .replace(/\.json$/, '')
    .split(/\/|:(?=\w+$)/)
    .filter((segment) => segment !== '')

/** A key that is the same for all spellings of one path: its steps, with `{}` for each parameter. */
export const shapeOfPath = (path: string): string =>
  segmentsOf(path)
    .map((segment) => (isParameter(segment) ? '{}' : segment))
    .join('/')

/** The shapes of the endpoints that a call of this path could be to, those with the fewest parameters first. */
export function shapesFitting(segments: readonly string[]): string[] {
  const shapes = segments
    .slice(0, 8)
    .reduce<string[][]>(
      (heads, step) =>
        heads.flatMap((head) => (isParameter(step) ? ['{}'] : [step, '{}']).map((next) => [...head, next])),
      [[]],
    )
  return segments.length > 8
    ? []
    : shapes.filter((steps) => steps.some((step) => step !== '{}')).map((steps) => steps.join('/'))
}

export const isVersion = (segment: string): boolean =>
  /^(?:api|rest|v\d[\w.]*|\d{4}-\d\d(?:-\d\d)?|\d\.\d)$/i.test(segment)

const LOOKS_LIKE_AN_ID = /^(?:\d+|[\da-f-]{16,}|[a-zA-Z]{1,8}[_-]\w*\d[\w-]*|id|[a-z]+_id|[A-Z_]*ID)$/

/** The path with a parameter wherever an example shows a value. `keys` gives the member that each known value stood in. */
export function withParameters(path: string, keys: ReadonlyMap<string, string>): string {
  return path
    .split('/')
    .map((segment, index, all) => {
      const [, value = '', suffix = ''] = /^(.*?)(\.json|:\w+)?$/.exec(segment) ?? []
      const before = all[index - 1] ?? ''
      if (before === '' || isVersion(before) || isParameter(before) || LOOKS_LIKE_AN_ID.test(before)) return segment
      const key = LOOKS_LIKE_AN_ID.test(value) ? 'id' : before.endsWith('s') ? keys.get(value) : undefined
      return key === undefined || (isVersion(value) && key === 'id') ? segment : `{${key}}${suffix}`
    })
    .join('/')
}
