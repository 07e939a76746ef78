import type { Position } from '../../base/position.js'
import type { Contract } from '../../model/contract.js'
import { type Endpoint, nameOf } from '../../model/endpoints.js'
import { ifStated } from '../../model/open.js'
import { encodeLiteral, literalsOf, parameterNames } from '../../wire/path-template.js'
import type { Report } from '../diagnostics/report.js'

const RESERVED = /^\/_ninefold(\/|$)/

interface Use {
  readonly method: string
  /** From the root. */
  readonly path: string
  readonly what: string
  readonly at: Position
}

export function checkPaths(report: Report, contract: Contract): void {
  const { basePath, endpoints, events, authentication } = contract
  // OpenAPI may describe its own token path, and tell operations on one path apart by their parameters.
  const written = endpoints.filter(({ declared }) => !declared)
  const tokenPaths = new Map(
    authentication.schemes.flatMap((scheme) =>
      scheme.kind === 'OAuth 2 client credentials' ? [[scheme.tokenPath, scheme.at]] : [],
    ),
  )
  const uses: Use[] = [
    ...[...tokenPaths].map(([path, at]) => ({ method: 'POST', path, what: 'the token path', at })),
    ...(events.stream
      ? [{ method: 'GET', path: basePath + events.stream.path, what: 'the event stream', at: events.stream.at }]
      : []),
    ...written.map((endpoint) => ({
      method: endpoint.method,
      path: basePath + endpoint.path,
      what: nameOf(endpoint),
      at: endpoint.at,
    })),
  ]
  const taken = new Map<string, Use>()
  for (const use of uses) {
    const key = `${use.method} ${literalsOf(use.path).map(encodeLiteral).join('{}')}`
    const rival = taken.get(key)
    if (RESERVED.test(use.path)) {
      report.add('clashing-paths', use.at, 'Paths under /_ninefold are the service’s own.', 'Choose another path.')
    } else if (rival) {
      report.add(
        'clashing-paths',
        use.at,
        `${use.what} matches the same requests as ${rival.what}, on line ${rival.at.line}.`,
        'Change the method or the path of one. The names of parameters do not tell them apart.',
      )
    } else taken.set(key, use)
  }
  checkVersionInPaths(report, contract, endpoints)
}

function checkVersionInPaths(report: Report, { versioning, parts }: Contract, endpoints: readonly Endpoint[]): void {
  const [first] = endpoints
  if (!first || ifStated(versioning.selectedBy)?.in !== 'path') return
  if (endpoints.some(({ path }) => parameterNames(path).includes('version'))) return
  report.add(
    'bad-path',
    parts.versioning.at ?? first.at,
    'Versions are selected by path, but no path has {version}.',
    `Write the paths like /{version}${first.path}.`,
  )
}
