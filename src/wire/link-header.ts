import { headAndParameters, splitHeader } from './header-list.js'
import { encodePercent } from './percent.js'

/** A Link header (RFC 8288) from the target of each relation. One that has no target is left out. */
export function writeLinkHeader(targets: Readonly<Record<string, string | null | undefined>>): string {
  return Object.entries(targets)
    .flatMap(([relation, target]) =>
      target ? `<${target.replace(/[^!-~]+|[<>"]/g, encodePercent)}>; rel="${relation}"` : [],
    )
    .join(', ')
}

/** The first target, which may be relative, of each relation in a Link header. Relations are given in lower case. */
export function parseLinkHeader(header: string | readonly string[] | undefined): Map<string, string> {
  const targets = new Map<string, string>()
  for (const link of splitHeader(header?.toString() ?? '', ',')) {
    const { head, parameters } = headAndParameters(link)
    if (!head.startsWith('<') || !head.endsWith('>')) continue
    for (const relation of parameters.get('rel')?.toLowerCase().match(/\S+/g) ?? []) {
      if (!targets.has(relation)) targets.set(relation, head.slice(1, -1).trim())
    }
  }
  return targets
}
