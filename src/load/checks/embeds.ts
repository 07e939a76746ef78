import { suggest } from '../../base/nearest.js'
import { type Contract, resourcesOf } from '../../model/contract.js'
import { isResource, type Shape } from '../../model/resources.js'
import type { Report } from '../diagnostics/report.js'

/** Checks that each embed names a resource, and a field by which to find its records. */
export function checkEmbeds(report: Report, contract: Contract): void {
  for (const shape of contract.shapes.values()) {
    for (const { resource, by, whose, at } of shape.presentation.embeds.values()) {
      const other = contract.shapes.get(resource)
      const requireField = ({ name, fields }: Shape, field: string | undefined): void => {
        if (field !== undefined && !fields.has(field))
          report.add('unknown-field', at, `${name} has no field "${field}".`, suggest(field, fields.keys()))
      }
      requireField(shape, by)
      if (other && isResource(other)) requireField(other, whose)
      else {
        const names = resourcesOf(contract).map(({ name }) => name)
        report.add('not-a-resource', at, `There is no resource "${resource}" to embed.`, suggest(resource, names))
      }
    }
  }
}
