import { declaredRecord, membersOf } from '../../expr/declared-bodies.js'
import { type Contract, shapeNamed } from '../../model/contract.js'
import type { StatedEndpoint } from '../../model/openness.js'
import { type Field, isHidden, type Resource, type Shape } from '../../model/resources.js'
import { elementOf, shapeWithin } from '../nesting.js'
import { viewThroughTemplate } from './template-view.js'
import { intersection, NOTHING, type View } from './view.js'

/** What an endpoint's reply shows of a record: its `Response`, as far as its template passes that on. */
export function viewAt(contract: Contract, endpoint: StatedEndpoint, resource: Resource): View {
  const { does, response, templates } = endpoint
  if (response.kind === 'none') return NOTHING
  if (response.kind === 'file') return new Map([[response.field, 'whole']])
  const shown = response.kind === 'shape' ? shapeNamed(contract, response.shape) : resource
  const [template, name] =
    does.kind === 'list' ? ([templates.list, 'items'] as const) : ([templates.item, 'self'] as const)
  const isFitted = response.kind === 'declared' && resource.policies.declaredReplies === 'fitted'
  const declared = isFitted ? membersOf(declaredRecord(endpoint) ?? {}) : undefined
  const views: View[] = [
    viewThroughShape(contract, resource, shown, 0),
    template ? viewThroughTemplate(template, name) : 'whole',
    declared ? new Map([...declared.keys()].map((member) => [member, 'whole'] as const)) : 'whole',
  ]
  const view = views.reduce(intersection)
  return hasAll(view, resource) && (shown.extensible || !resource.extensible) ? 'whole' : view
}

const hasAll = (view: View, { fields }: Shape): boolean =>
  view === 'whole' || [...fields.values()].every((field) => isHidden(field) || view.get(field.name) === 'whole')

/** How deep nested shapes are compared, since a shape may contain itself. Anything deeper counts as not shown. */
const DEEPEST = 4

/**
 * The view of `source` that a reply in the shape `shown` gives. `source` is absent for a value that has no shape, such
 * as an `object`.
 */
function viewThroughShape(contract: Contract, source: Shape | undefined, shown: Shape, depth: number): View {
  if (source === shown) return 'whole'
  const isMap = ({ schema }: Field): boolean => !schema.items && elementOf(schema) !== undefined
  const view = new Map<string, View>()
  for (const field of shown.fields.values()) {
    const held = source?.fields.get(field.name)
    if (isHidden(field) || (source && (!held || isHidden(held)))) continue
    const [inner, innerShown] = [held && shapeWithin(contract, held.schema), shapeWithin(contract, field.schema)]
    if (!innerShown) view.set(field.name, 'whole')
    else if (depth < DEEPEST && (inner || !isMap(field)))
      view.set(field.name, viewThroughShape(contract, inner, innerShown, depth + 1))
  }
  return view
}
