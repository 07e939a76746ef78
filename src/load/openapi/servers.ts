import { memo, remember } from '../../base/memo.js'
import type { Node } from '../yaml/node.js'
import type { Reading } from './reading.js'
import type { References } from './references.js'

/** The path of an address that may be relative, and may have a template for its scheme or host. */
export const pathOfAddress = (address: string): string =>
  address
    .trim()
    .replace(/^(?:[^/]*:)?\/\/[^/]*/, '')
    .replace(/[?#].*/s, '')

const VARIABLE = /\{([^{}]+)\}/g

/** How many paths the variables of one server may give. Past that, a further variable takes any value. */
const MOST_PATHS = 1000

const defaultOf = (variable: Node): string | undefined =>
  variable.get('default').written ?? variable.get('enum').get(0).written

/** The path of a server's URL, with the `chosen` values of its variables, and the defaults of the rest. */
function pathOf(server: Node, chosen: ReadonlyMap<string, string> = new Map()): string {
  const filled = (server.get('url').text ?? '').replace(
    VARIABLE,
    (written, name: string) => chosen.get(name) ?? defaultOf(server.get('variables').get(name)) ?? written,
  )
  // An address is often written without its scheme, or with a variable for all before the path.
  return tidy(
    pathOfAddress(
      filled.replace(/^(?:[\w-]+(?:\.[\w-]+)*\.[a-z]+|localhost|[\d.]{7,}|\{[^/]*)(?::\d+)?(?=\/[^/]|\/?$)/i, ''),
    ),
  )
}

/** The path of the first of `owner`'s servers, if it names any. */
export function basePathOf(owner: Node, { references, problems, version }: Reading): string | undefined {
  if (version === 2) return owner.get('basePath').text && tidy(owner.get('basePath').text ?? '')
  const server = references.member(references.member(owner, 'servers'), '0')
  const url = server.get('url')
  if (url.text === undefined) return undefined
  const path = pathOf(server)
  if (!path.includes('{')) return path
  problems.add(
    'odd-server',
    url.at,
    'The path has a variable with no default, so its name stands for it.',
    'Give it a default under "variables".',
  )
  return tidy(path.replace(/[{}]/g, ''))
}

/** The lists of further base paths by the `servers` that give them, and by their own text, so that equal ones are one. */
const knownFor = memo((_: References) => new Map<unknown, readonly string[] | undefined>())

/**
 * The base paths besides that of `basePathOf`, as path templates: those of further servers, and those of other values
 * of variables. They come from the first of `owners` that names servers, or else from the root.
 */
export function otherBasePathsOf(owners: readonly Node[], { references }: Reading): readonly string[] | undefined {
  const servers = [...owners, references.root]
    .map((owner) => references.member(owner, 'servers'))
    .find((list) => references.member(list, '0').get('url').text !== undefined)
  const known = knownFor(references)
  return (
    servers &&
    remember(known, servers.value, () => {
      const named = servers
        .items()
        .map((item) => references.follow(item))
        .filter((server) => server.get('url').text !== undefined)
      const paths = new Set(named.flatMap(pathsOf))
      const [usual = ''] = paths
      if (!usual.includes('{')) paths.delete(usual)
      return paths.size > 0 ? remember(known, [...paths].join('\n'), () => [...paths]) : undefined
    })
  )
}

/** Each path that a server's variables allow, starting with that of their defaults. */
function pathsOf(server: Node): string[] {
  const usual = pathOf(server)
  let choices = [new Map<string, string>()]
  for (const [name, variable] of server.get('variables').entries()) {
    const listed = variable
      .get('enum')
      .items()
      .flatMap((item) => item.written ?? [])
    const isListed = listed.length > 0 && choices.length * listed.length <= MOST_PATHS
    const values = isListed ? listed : choices.length <= MOST_PATHS ? anyValueOf(name, variable) : []
    // A variable of the scheme or the host gives no other path.
    const others = values.filter((value) => pathOf(server, new Map([[name, value]])) !== usual)
    choices = choices.flatMap((chosen) => [chosen, ...others.map((value) => new Map(chosen).set(name, value))])
  }
  return choices.map((chosen) => pathOf(server, chosen))
}

/** A template for any value with as many segments as the default. A whole address has none, as any path would fit. */
function anyValueOf(name: string, variable: Node): string[] {
  const usual = defaultOf(variable) ?? ''
  if (usual.includes('//')) return []
  const template = (index: number): string => `{${name.replace(/\W/g, '_')}${index}}`
  return [/[^/]/.test(usual) ? usual.replace(/[^/]+/g, (_, index: number) => template(index)) : usual + template(0)]
}

const tidy = (path: string): string =>
  path
    .split('/')
    .filter((segment) => !/^\.*$/.test(segment))
    .map((segment) => `/${segment}`)
    .join('')
