import { suggest } from '../../base/nearest.js'
import type { Position } from '../../base/position.js'
import { accountsOf } from '../../model/accounts.js'
import type { Endpoint } from '../../model/endpoints.js'
import { ifStated } from '../../model/open.js'
import { fieldWith, type Shape } from '../../model/resources.js'
import { parameterNames } from '../../wire/path-template.js'
import { type Cell, sliceCell, valueCell } from './cell.js'
import { resolved } from './field-type.js'
import type { Known } from './known.js'
import { fieldNamed } from './names.js'
import type { Route } from './routes.js'

/** For each path parameter that selects by a field, that field, or the steps through references that lead to it. */
export function compilePathFields(
  known: Known,
  route: Route,
): Pick<Endpoint, 'pathFields' | 'pathSteps' | 'tenantParameter'> {
  const { report, versioning } = known
  const { resource, row } = route
  const pathFields = new Map<string, string>()
  const pathSteps = new Map<string, readonly string[]>()
  const { tenantIn } = known.authentication.accounts ?? {}
  const tenantParameter = parameterNames(route.path).find((name) => tenantIn?.in === 'path' && name === tenantIn.name)
  const selector = ifStated(versioning.selectedBy)
  for (const name of parameterNames(route.path)) {
    if (!resource || (name === 'version' && selector?.in === 'path')) continue
    const renamed = row.pathFields?.get(name)
    if (name === tenantParameter && !renamed) {
      const field =
        resource === accountsOf(known).organisations
          ? fieldWith(resource, 'id')
          : (fieldWith(resource, 'tenant') ?? resource.fields.get(name))
      if (field) pathFields.set(name, field.name)
      continue
    }
    const at = renamed?.at ?? placeOf(name, row.path)?.at ?? row.at
    const written = renamed?.text ?? name
    // In OpenAPI a parameter's own name may have a dot for other reasons.
    const isMeantAsSteps = !row.given || renamed || resource.fields.get(written.split('.')[0] ?? '')?.schema.reference
    if (
      !resource.fields.has(written) &&
      written.includes('.') &&
      isMeantAsSteps &&
      !isOwnParameter(known, route, resource, name)
    ) {
      const steps = written.split('.')
      if (checkSteps(known, resource, steps, at)) pathSteps.set(name, steps)
      continue
    }
    const field = renamed ? fieldNamed(report, resource, renamed) : resource.fields.get(name)
    if (field && ['object', 'array'].includes(resolved(field.schema).type ?? '')) {
      if (!row.given || renamed)
        report.add(
          'bad-parameter',
          at,
          `A path cannot hold a value of ${resource.name}.${field.name}.`,
          'Select by a string, a number or a boolean.',
        )
    } else if (field) pathFields.set(name, field.name)
    else if (!row.given && !row.handler && !isUsed(known, route, resource, name) && !isVersion(known, name)) {
      const hint = (): string =>
        name === 'version'
          ? 'For a version in the path, set "Selected by" to "path" in part 9.'
          : `A path parameter is named after the field that it selects by. ${suggestField(resource, name)}`
      report.add('unknown-field', at, `${resource.name} has no field "${name}".`, hint)
    }
  }
  return { pathFields, pathSteps, tenantParameter }
}

/** Whether a parameter whose name starts with no field is there for a handler or an expression to read. */
const isOwnParameter = (known: Known, route: Route, resource: Shape, name: string): boolean =>
  !route.row.given &&
  !route.row.pathFields?.has(name) &&
  !resource.fields.has(name.split('.')[0] ?? '') &&
  (route.row.handler !== undefined || isUsed(known, route, resource, name))

/** Checks that each step but the last is a stored reference, and that the last is a stored value that a path can hold. */
function checkSteps(
  known: Known,
  shape: Shape,
  [name = '', ...rest]: readonly string[],
  at: Position,
): boolean | undefined {
  const field = fieldNamed(known.report, shape, valueCell(name, at))
  if (!field) return undefined
  const refuse = (why: string, hint: string): undefined =>
    known.report.add('bad-parameter', at, `${shape.name}.${name} ${why}.`, hint)
  if (field.rules.has('derived'))
    return refuse(
      'is derived, so a path cannot look a record up by it',
      'Name a stored field, or make this one "recomputed".',
    )
  if (rest.length === 0)
    return (
      !['object', 'array'].includes(resolved(field.schema).type ?? '') ||
      refuse('is no value that a path can hold', 'Select by a string, a number or a boolean.')
    )
  const target = known.shapes.get(field.schema.reference ?? '')
  return target
    ? checkSteps(known, target, rest, at)
    : refuse(
        'is not a reference to one record, so a path cannot go through it',
        'Give it a type such as "Customer id".',
      )
}

/** For each member of the request that has another name in the record, that name. */
export function compileInputFields({ report }: Known, { resource, row }: Route): Endpoint['inputFields'] {
  const inputFields = new Map<string, string>()
  for (const [member, cell] of row.given?.inputFields ?? []) {
    const field = resource && fieldNamed(report, resource, cell)
    if (field) inputFields.set(member, field.name)
  }
  return inputFields
}

/** Whether a path parameter may be the version: it is `{version}`, and `Selected by` is open, so may yet be `path`. */
const isVersion = ({ versioning, tables }: Known, name: string): boolean =>
  name === 'version' && !ifStated(versioning.selectedBy) && tables.parts.versioning.state !== 'none'

function placeOf(name: string, path: Cell | undefined): Cell | undefined {
  const index = Math.max(
    ...['{', '/:'].map((mark) =>
      path?.text.includes(mark + name) ? path.text.indexOf(mark + name) + mark.length : -1,
    ),
  )
  return path && index >= 0 ? sliceCell(path, index, index + name.length) : path
}

function suggestField(shape: Shape, name: string): string {
  const isOwnId = name.toLowerCase().replace(/[_-]/g, '') === `${shape.name.toLowerCase()}id`
  const id = isOwnId && fieldWith(shape, 'id')?.name
  return suggest(id || name, shape.fields.keys())
}

/** Whether an expression that this endpoint runs reads the parameter. */
function isUsed({ machines, tables }: Known, { row }: Route, resource: Shape, name: string): boolean {
  const moves = machines.get(resource.name)?.transitions ?? []
  // Effects are compiled after the endpoints that they name, so their cells are searched as they are written.
  const effects = tables.effects.filter(({ when }) =>
    [`{${name}}`, `:${name}`, row.does?.text ?? resource.name].some((text) => when?.text.includes(text)),
  )
  const texts = [
    ...[row.selects, row.onlyIf, row.sets],
    ...[...resource.fields.values()].map(({ serverSets }) => ifStated(serverSets)),
    ...[...resource.mustHold, ...moves.map(({ guard }) => guard)].map((guard) => ifStated(guard)?.holds),
    ...moves.flatMap(({ sets }) => ifStated(sets) ?? []).map(({ value }) => value),
    ...effects.flatMap(({ onlyIf, forEach, selects, sets }) => [onlyIf, forEach, selects, sets]),
  ]
  const reads = /\bparams\s*(?:\.\s*(\w+)|\[\s*['"]([^'"]+))/g
  return texts.some((source) => [...(source?.text.matchAll(reads) ?? [])].some((read) => (read[1] ?? read[2]) === name))
}
