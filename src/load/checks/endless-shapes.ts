import { type Contract, shapeOf } from '../../model/contract.js'
import type { Field, Shape } from '../../model/resources.js'
import type { Report } from '../diagnostics/report.js'

/** Finds a ring of required fields, by striking out each shape that is known to end. */
export function checkEnds(report: Report, contract: Contract): void {
  const needs = new Map<Shape, Map<Field, Shape>>()
  const neededBy = new Map<Shape, [Shape, Field][]>([...contract.shapes.values()].map((shape) => [shape, []]))
  for (const shape of contract.shapes.values()) {
    needs.set(shape, new Map())
    // A shape that OpenAPI gives may well be endless, where its replies are only ever examples.
    for (const field of shape.generated ? [] : shape.fields.values()) {
      const inner = field.required && !field.schema.nullable ? shapeOf(contract, field.schema) : undefined
      if (!inner) continue
      needs.get(shape)?.set(field, inner)
      neededBy.get(inner)?.push([shape, field])
    }
  }
  const ending = [...needs].flatMap(([shape, fields]) => (fields.size === 0 ? shape : []))
  for (const shape of ending) {
    for (const [outer, field] of neededBy.get(shape) ?? [])
      if (needs.get(outer)?.delete(field) && needs.get(outer)?.size === 0) ending.push(outer)
  }
  const path = new Set<Shape>()
  let shape = [...needs].find(([, fields]) => fields.size > 0)?.[0]
  while (shape && !path.has(shape)) {
    path.add(shape)
    ;[shape] = needs.get(shape)?.values() ?? []
  }
  const [field] = (shape && needs.get(shape)?.keys()) ?? []
  if (shape && field)
    report.add(
      'endless-shape',
      field.at,
      `Every ${shape.name} must hold another, through "${field.name}".`,
      'Make the field optional, a list or a reference.',
    )
}
