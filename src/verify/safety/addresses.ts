import { memo, remember } from '../../base/memo.js'
import type { Contract } from '../../model/contract.js'
import type { Endpoint } from '../../model/endpoints.js'
import { ifStated } from '../../model/open.js'
import { literalsOf, parameterNames, splitTemplate } from '../../wire/path-template.js'
import { encodePercent, tryDecodePercent } from '../../wire/percent.js'

/**
 * The start of a path, up to the parameters that name one record. `/repos/{owner}/{repo}/issues/{index}/lock` has two
 * levels: the repository's and the issue's.
 */
export interface Level {
  /** That start with its parameters unnamed, such as `/repos/{}/{}`, so that endpoints which share it agree. */
  readonly pattern: string
  /** The parameters that this level adds, and those together with all before them. */
  readonly names: readonly string[]
  readonly allNames: readonly string[]
}

/** A level with its parameters filled in. */
export interface Place {
  readonly level: Level
  /** Such as `/repos/ann/notes`. */
  readonly address: string
}

const cutAtLastParameter = (pattern: string): string => pattern.slice(0, pattern.lastIndexOf('}') + 1)

/** The endpoint's path without a parameter that only selects the version, since a record is the same in each. */
function templateOf(contract: Contract, { path }: Endpoint): string {
  const template = splitTemplate(path).path
  return ifStated(contract.versioning.selectedBy)?.in === 'path' ? template.replace('{version}', '*') : template
}

/** The endpoint's whole path with its parameters unnamed, and without a final slash or file extension. */
export const patternOf = (contract: Contract, endpoint: Endpoint): string =>
  literalsOf(templateOf(contract, endpoint))
    .join('{}')
    .replace(/(\/|\.(json|xml))$/, '')

const endpointsByPattern = memo((contract: Contract) => {
  const table = new Map<string, Endpoint[]>()
  for (const endpoint of contract.endpoints) remember(table, patternOf(contract, endpoint), () => []).push(endpoint)
  return table
})

export const endpointsAt = (contract: Contract, pattern: string): readonly Endpoint[] =>
  endpointsByPattern(contract).get(pattern) ?? []

/** The endpoint that reads what is at a level. */
export const readerAt = (contract: Contract, { pattern }: Level): Endpoint | undefined =>
  endpointsAt(contract, pattern).find(({ method }) => method === 'GET')

const levelTables = memo((contract: Contract) =>
  memo((endpoint: Endpoint): readonly Level[] => {
    const template = templateOf(contract, endpoint)
    const [names, literals] = [parameterNames(template), literalsOf(template)]
    const levels: Level[] = []
    for (const index of names.keys()) {
      const pattern = `${literals.slice(0, index + 1).join('{}')}{}`
      const isLast = index === names.length - 1 || /\w/.test(literals[index + 1] ?? '')
      if (!isLast && endpointsAt(contract, pattern).length === 0) continue
      const start = levels.at(-1)?.allNames.length ?? 0
      levels.push({ pattern, names: names.slice(start, index + 1), allNames: names.slice(0, index + 1) })
    }
    return levels
  }),
)

export const levelsOf = (contract: Contract, endpoint: Endpoint): readonly Level[] => levelTables(contract)(endpoint)

/** Whether the endpoint's path is a record's address, and not a collection or an action below one. */
export function isAtRecord(contract: Contract, endpoint: Endpoint): boolean {
  const pattern = patternOf(contract, endpoint)
  return pattern !== '' && pattern === cutAtLastParameter(pattern)
}

/** The fixed segments of a pattern, such as `repos` and `issues`. */
export const segmentsOf = (pattern: string): string[] =>
  pattern.split(/\{\}|[/:]|\.(?=[a-z])/i).filter((part) => /\w/.test(part))

/** `texts` has each parameter as it stands in a request's path. */
export function placeAt(level: Level, texts: ReadonlyMap<string, string>): Place {
  const values = level.allNames.map((name) => texts.get(name) ?? '')
  let index = 0
  const address = level.pattern.replaceAll('{}', () => {
    const text = values[index++] ?? ''
    return encodePercent(tryDecodePercent(text) ?? text)
  })
  return { level, address }
}

export const isWithin = (address: string, outer: string): boolean =>
  address === outer || address.startsWith(`${outer}/`)
