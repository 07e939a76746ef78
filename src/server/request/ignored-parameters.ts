import { memo } from '../../base/memo.js'
import type { Contract } from '../../model/contract.js'
import { pagingOf } from '../../model/endpoint-facts.js'
import { ifStated } from '../../model/open.js'
import type { StatedEndpoint } from '../../model/openness.js'
import { propertiesOf } from '../../schema/flatten.js'
import type { Exchange } from '../exchange.js'

/** The query parameters that OpenAPI declares for a list, and those to which the contract gives some meaning. */
const tables = memo((contract: Contract) =>
  memo((endpoint: StatedEndpoint) => {
    const { declared, parameters, selects, guard, templates } = endpoint
    const paging = pagingOf(endpoint)
    const selector = ifStated(contract.versioning.selectedBy)
    const inQuery = declared?.parameters.filter((parameter) => parameter.in === 'query') ?? []
    const texts = [selects?.text, guard?.holds.text, templates.list && JSON.stringify(templates.list.json)].join(' ')
    return {
      declared: new Set(inQuery.flatMap(({ name, schema }) => [name, ...propertiesOf(schema).keys()])),
      used: new Set([
        ...parameters.map(({ name }) => name),
        ...[paging?.positionParameter, paging?.backParameter, paging?.endParameter, paging?.sizeParameter],
        ...[...texts.matchAll(/\bparams(?:\.(\w+)|\['([^']+)')/g)].map(([, plain, quoted]) => plain ?? quoted),
        ...contract.authentication.schemes.map((scheme) => (scheme.kind === 'API key' ? scheme.parameter : undefined)),
        selector?.in === 'query' ? selector.name : undefined,
      ]),
    }
  }),
)

/** The declared parameters in a request for a list that change nothing in it. A client must not take it for filtered. */
export function unusedParameters(contract: Contract, endpoint: StatedEndpoint, exchange: Exchange): string[] {
  if (exchange.search === '' || !endpoint.declared || endpoint.handler !== undefined) return []
  const { declared, used } = tables(contract)(endpoint)
  const sent = [...exchange.query].filter(([, texts]) => texts.some((text) => text !== ''))
  const names = sent.map(([key]) => (used.has(key) ? key : key.replace(/\[\d*\]$/, '')))
  const isDeclared = (name: string): boolean =>
    [name, `${name}[]`, name.replace(/\[.*/, '')].some((one) => declared.has(one))
  return [...new Set(names)].filter((name) => !used.has(name) && isDeclared(name))
}
