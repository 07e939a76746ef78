import { suggest } from '../../../base/nearest.js'
import type { Access } from '../../../model/authentication.js'
import { responseFor } from '../../../model/declared.js'
import type { Payload } from '../../../model/endpoints.js'
import { OPEN } from '../../../model/open.js'
import { parameterNames } from '../../../wire/path-template.js'
import { type Cell, valueCell } from '../../tables/cell.js'
import { withBraces } from '../../tables/paths.js'
import { COLUMNS, type EndpointRow, type EventRow } from '../../tables/tables.js'
import type { Node } from '../../yaml/node.js'
import type { OpenApiDiagnostics } from '../diagnostics.js'
import type { Operation } from '../operations.js'
import { referenceIn } from '../references.js'
import { successOf } from '../responses.js'
import { rowOf } from './rows.js'

const [DECLARED, NONE]: [Payload, Payload] = [{ kind: 'declared' }, { kind: 'none' }]

/** The row of part 4 for an operation and its `x-ninefold`. */
export function endpointRow(
  operation: Operation,
  extension: Node,
  access: Access | undefined,
  problems: OpenApiDiagnostics,
): EndpointRow {
  const { method, path, declared, description, node } = operation
  const { at } = node
  checkPathFields(extension.get('pathFields'), path, problems)
  const success = successOf(declared)
  const status = success && Number(success.status.replace('XX', '00').replace('default', '200'))
  const hasBrokenBody = referenceIn(node.get('requestBody')) !== undefined && !declared.body
  const stated = Number(extension.get('status').value ?? Number.NaN)
  const reply = Number.isInteger(stated) ? responseFor(declared, stated) : success
  return {
    description: description ? valueCell(description, at) : undefined,
    ...(extension.exists && rowOf(extension, COLUMNS.endpoints)),
    method: valueCell(method, at),
    path: valueCell(path, at),
    at,
    pathFields: fieldsBy(extension.get('pathFields')),
    given: {
      declared,
      status: status ?? OPEN,
      request: declared.body ? DECLARED : hasBrokenBody ? OPEN : NONE,
      response: reply?.content.length ? DECLARED : NONE,
      access,
      inputFields: fieldsBy(extension.get('inputFields')),
    },
  }
}

/** The row of part 4 for an entry of `operations`. */
export function undeclaredRow(node: Node, problems: OpenApiDiagnostics): EndpointRow {
  checkPathFields(node.get('pathFields'), withBraces(node.get('path').text ?? ''), problems)
  return { ...rowOf(node, COLUMNS.endpoints), pathFields: fieldsBy(node.get('pathFields')) }
}

function checkPathFields(node: Node, path: string, problems: OpenApiDiagnostics): void {
  for (const [name, { keyAt }] of node.entries()) {
    const names = parameterNames(path)
    if (!names.includes(name)) problems.add('bad-x-ninefold', keyAt, `${path} has no {${name}}.`, suggest(name, names))
  }
}

const fieldsBy = (node: Node): Map<string, Cell> | undefined =>
  node.exists
    ? new Map(node.entries().map(([name, field]) => [name, valueCell(field.text ?? '', field.at)]))
    : undefined

/** The rows of part 6. A webhook or a callback that no row names is an event whose `when` is open. */
export function eventRows(types: Node, sent: readonly Operation[]): EventRow[] {
  const rows = types.items().map((node) => rowOf(node, COLUMNS.events))
  const named = new Set(rows.map(({ event }) => event?.text))
  const unnamed = sent.filter(({ path }) => !named.has(path))
  return [
    ...rows.map((row) => ({ ...row, declared: sent.find(({ path }) => path === row.event?.text)?.declared })),
    ...unnamed.map(({ path, declared, description = declared.summary, node: { at } }) => ({
      event: valueCell(path, at),
      description: description ? valueCell(description, at) : undefined,
      declared,
      at,
    })),
  ]
}
