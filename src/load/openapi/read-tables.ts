import { basename } from 'node:path'
import { nameOf } from '../../model/endpoints.js'
import { valueCell } from '../tables/cell.js'
import { COLUMNS, type Tables } from '../tables/tables.js'
import type { Node } from '../yaml/node.js'
import type { Description } from './describe.js'
import { authenticationRows } from './extension/authentication.js'
import { checked } from './extension/check-form.js'
import { endpointRow, eventRows, undeclaredRow } from './extension/endpoints.js'
import { type Form, OPERATION, ROOT } from './extension/form.js'
import { partsOf } from './extension/parts.js'
import { cellOf, nameCell, oneOrMore, rowOf } from './extension/rows.js'
import { type Group, scopedRows } from './extension/scoped-rows.js'
import { shapeTable } from './extension/shapes.js'

const PARTS_WITH_GROUPS = ['endpoints', 'authentication', 'events', 'errors', 'limits', 'versioning']

/** An OpenAPI document as the rows that its Markdown form would have. */
export function readTables(file: string, root: Node, reading: Description): Tables {
  const { references, definitions, problems, basePath, answered, sent } = reading
  const extensionOf = (owner: Node, form: Form): Node =>
    checked(owner.get('x-ninefold'), form, problems) ?? owner.withEntries([]).get('x-ninefold')
  const written = extensionOf(root, ROOT)
  const operations = answered
    .map((operation) => ({ operation, extension: extensionOf(root.within(operation.documentPath), OPERATION) }))
    .filter(({ extension }) => extension.get('endpoint').value !== false)
  const undeclared = written.get('operations').items()
  const { schemes, roles, access } = authenticationRows(
    written.get('authentication'),
    operations.map(({ operation }) => operation.node),
    basePath,
    reading,
  )
  const versioning = written.get('versioning')
  const rows = {
    title: references.member(root, 'info').get('title').written?.trim() || basename(file).replace(/\.\w+$/, ''),
    file,
    basePath,
    shapes: written
      .get('resources')
      .entries()
      .map(([name, node]) => shapeTable(name, node, answered, reading)),
    definitions: (name: string) => definitions.named(name),
    machines: written
      .get('states')
      .entries()
      .map(([name, moves]) => ({
        resource: nameCell(name, moves),
        moves: moves.items().map((move) => rowOf(move, COLUMNS.moves)),
      })),
    endpoints: [
      ...operations.map(({ operation, extension }) =>
        endpointRow(operation, extension, access.get(operation.node), problems),
      ),
      ...undeclared.map((node) => undeclaredRow(node, problems)),
    ],
    ...scopedRows([
      ...PARTS_WITH_GROUPS.flatMap((part) => oneOrMore(written.get(part))).map((node) => ({
        node,
        appliesTo: cellOf(node.get('appliesTo')),
      })),
      ...operations.flatMap(({ operation, extension }) => ownGroups(extension, nameOf(operation))),
      ...undeclared.flatMap((node) => ownGroups(node, `${node.get('method').text} ${node.get('path').text}`)),
    ]),
    effects: written
      .get('effects')
      .items()
      .map((node) => rowOf(node, COLUMNS.effects)),
    schemes,
    roles,
    events: eventRows(written.get('events').get('types'), sent),
    versions: versioning
      .get('versions')
      .items()
      .map((node) => rowOf(node, COLUMNS.versions)),
    changes: versioning
      .get('changes')
      .items()
      .map((node) => rowOf(node, COLUMNS.changes)),
  }
  return { ...rows, parts: partsOf(rows, written, reading) }
}

function ownGroups(extension: Node, endpoint: string): Group[] {
  if (!extension.exists) return []
  const appliesTo = valueCell([endpoint], extension.at)
  return [extension, extension.get('errors')].map((node) => ({ node, appliesTo }))
}
