import type { Contract } from '../../model/contract.js'
import type { Endpoint } from '../../model/endpoints.js'
import { ifStated } from '../../model/open.js'
import type { Shape } from '../../model/resources.js'
import { TEST_MEANINGS } from '../../model/term.js'
import { flatten } from '../../schema/flatten.js'
import type { Report } from '../diagnostics/report.js'
import { checkValue } from './defaults.js'

/** Checks that no query parameter has two jobs, and that each default is allowed. */
export function checkParameters(
  report: Report,
  { versioning, authentication }: Contract,
  endpoint: Endpoint,
  resource: Shape | undefined,
): void {
  const { does, parameters, settings, at } = endpoint
  const paging = does.kind === 'list' && settings.paging !== 'none' ? ifStated(settings.paging) : undefined
  const selector = ifStated(versioning.selectedBy)
  const uses = [
    { name: selector?.in === 'query' ? selector.name : undefined, job: 'selects the version', at },
    ...authentication.schemes.flatMap((scheme) =>
      scheme.kind === 'API key' && scheme.in === 'query' && !endpoint.declared
        ? { name: scheme.parameter, job: 'holds the API key', at }
        : [],
    ),
    { name: paging?.positionParameter, job: 'gives the position', at: paging?.at ?? at },
    { name: paging?.backParameter, job: 'pages backwards', at: paging?.at ?? at },
    { name: paging?.endParameter, job: 'gives the end', at: paging?.at ?? at },
    { name: paging?.sizeParameter, job: 'gives the page size', at: paging?.at ?? at },
    ...parameters.map(({ name, at }) => ({ name, job: 'has a row of its own', at })),
  ]
  const jobs = new Map<string, string>()
  for (const { name, job, at } of uses) {
    if (name === undefined) continue
    const other = jobs.get(name)
    if (other && other !== job)
      report.addOnce(
        'clashing-parameters',
        at,
        `The query parameter "${name}" ${other}, and also ${job}.`,
        'Rename one.',
      )
    jobs.set(name, job)
  }
  for (const parameter of parameters) {
    if (parameter.default === undefined) continue
    if (parameter.kind === 'value') checkValue(report, parameter, parameter.schema, parameter.default)
    const field =
      parameter.kind === 'filter' &&
      TEST_MEANINGS[parameter.test].index === 'equal' &&
      parameter.test !== 'is null' &&
      resource?.fields.get(parameter.field)
    if (field)
      for (const value of [parameter.default].flat()) checkValue(report, parameter, flatten(field.schema), value)
  }
}
