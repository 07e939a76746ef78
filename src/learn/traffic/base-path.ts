import type { Entry } from '../../har/entry.js'
import type { Contract } from '../../model/contract.js'
import { Routes } from '../../server/routes.js'
import { isSuccess } from './observation.js'
import { best } from './values.js'

const MOST_SEGMENTS = 4

/**
 * The base path below which the service really has the contract's endpoints, if that is not the contract's first.
 * Generated contracts often name no server, and a gateway may add a prefix or take one away.
 */
export function otherBasePathOf(entries: readonly Entry[], contract: Contract): string | undefined {
  const routes = new Routes(contract, false)
  const successes = entries.filter(isSuccess)
  const endpointsMet = (pathOf: (path: string) => string | undefined): number =>
    new Set(
      successes.flatMap(({ method, path, search }) => {
        const moved = pathOf(path)
        const match = moved === undefined ? undefined : routes.match(method, moved, search)
        return match?.kind === 'found' && match.otherBase === undefined && match.value.kind === 'endpoint'
          ? [match.value.endpoint]
          : []
      }),
    ).size
  const metBelow = (base: string): number =>
    endpointsMet((path) => (path.startsWith(`${base}/`) ? contract.basePath + path.slice(base.length) : undefined))
  const base = best(commonStartsOf(successes), metBelow)
  // One endpoint may fit by chance, and a path made of parameters fits below any base.
  return base !== undefined &&
    metBelow(base) >=
      2 *
        Math.max(
          1,
          endpointsMet((path) => path),
        )
    ? base
    : undefined
}

/** The first segments that most of the paths share, from none upwards. */
function commonStartsOf(entries: readonly Entry[]): string[] {
  const counts = new Map<string, number>()
  for (const { path } of entries) {
    const segments = path.split('/').slice(0, -1)
    for (let length = 1; length <= Math.min(segments.length, MOST_SEGMENTS + 1); length++) {
      const start = segments.slice(0, length).join('/')
      counts.set(start, (counts.get(start) ?? 0) + 1)
    }
  }
  return [...counts].filter(([, count]) => count > entries.length / 2).map(([start]) => start)
}
