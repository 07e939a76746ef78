import type { Endpoint } from '../../model/endpoints.js'
import type { Assignment } from '../../model/expression.js'
import { ifStated, isOpen, OPEN } from '../../model/open.js'
import { compileAccess } from './access.js'
import type { Cell } from './cell.js'
import { readExpression, readGuard, readSets } from './expressions.js'
import type { Known } from './known.js'
import { compileInputFields, compilePathFields } from './path-fields.js'
import { type Route, UNAVAILABLE } from './routes.js'
import { readVersionOf } from './versioning.js'
import { readStatus } from './words.js'

/** What the other tables say of one endpoint. */
type Applied = Pick<Endpoint, 'parameters' | 'settings' | 'templates' | 'limits' | 'errors'>

/** Compiles one row of part 4 into an endpoint. */
export function compileEndpoint(known: Known, route: Route, applied: Applied): Endpoint {
  const { report, codes } = known
  const { method, path, request, response, reader, row } = route
  const { given } = row
  const handler = reader.optional('handler', UNAVAILABLE, ({ text }) => text)
  const lacksHandler = route.does.kind === 'custom' && handler === undefined
  if (lacksHandler)
    report.add(
      'missing-cell',
      row.does?.at ?? row.at,
      'A custom endpoint needs a Handler.',
      'Name the function that answers it.',
    )
  const since = reader.optional('since', 'every version has it', (cell) => readVersionOf(known, cell))
  return {
    method,
    path,
    // An action must not run without the function that wraps it.
    does: isOpen(handler) ? OPEN : route.does,
    status:
      given && !row.status
        ? given.status
        : reader.needed('status', UNAVAILABLE, (cell) => readStatus(report, cell, 399)),
    request,
    response,
    access: compileAccess(known, route),
    selects: reader.optional('selects', UNAVAILABLE, readExpression),
    guard: readGuard(reader, reader.optional('onlyIf', UNAVAILABLE, readExpression), codes),
    sets: reader.optional('sets', UNAVAILABLE, (cell) => readEndpointSets(known, route, cell)) ?? [],
    handler: ifStated(handler),
    since: ifStated(since),
    ...compilePathFields(known, route),
    inputFields: compileInputFields(known, route),
    ...applied,
    declared: given?.declared,
    lead: leadOf(route),
    description: row.description?.text,
    at: given ? row.at : (row.path?.at ?? row.at),
  }
}

/**
 * Decides an endpoint's `lead`. The declaration leads if it describes a body or, where there is no body, if the
 * resource's replies are fitted to it.
 */
function leadOf({ row, request, response, resource }: Route): Endpoint['lead'] {
  const kinds = [request.kind, response.kind]
  if (!row.given) return 'tables'
  if (kinds.includes('declared')) return 'declaration'
  if (kinds.includes('shape') || kinds.includes('file')) return 'tables'
  return resource?.policies.declaredReplies === 'fitted' ? 'declaration' : 'tables'
}

function readEndpointSets({ report }: Known, { does, resource }: Route, cell: Cell): Assignment[] | undefined {
  if (isOpen(does)) return undefined
  if (resource && !['list', 'read', 'delete'].includes(does.kind)) {
    return readSets(report, cell, resource, does.kind === 'create' || does.kind === 'put')
  }
  return report.add(
    'bad-assignment',
    cell.at,
    `"${does.kind}" writes no record, so it cannot set a field.`,
    'Make it an "update", whatever its method, or clear this cell.',
  )
}
