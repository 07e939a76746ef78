import { suggest } from '../../base/nearest.js'
import { type Does, type Endpoint, nameOf, type Payload, showDoes } from '../../model/endpoints.js'
import { fileFieldsOf } from '../../model/files.js'
import { ifStated, isOpen, OPEN, type OrOpen } from '../../model/open.js'
import type { Shape } from '../../model/resources.js'
import { readAction, waitsForShapes } from './actions.js'
import { type Cell, isOpenCell, sliceCell } from './cell.js'
import type { Known } from './known.js'
import { shapeNamed } from './names.js'
import { readPath } from './paths.js'
import { RowReader } from './row-reader.js'
import type { EndpointRow } from './tables.js'
import { readWord, wordFor } from './words.js'

/** As much of an endpoint as other tables need in order to name it. */
export interface Route extends Pick<Endpoint, 'method' | 'path' | 'does' | 'request' | 'response'> {
  readonly resource: Shape | undefined
  readonly names: readonly { readonly by: 'does' | 'resource' | 'request' | 'response'; readonly text: string }[]
  readonly row: EndpointRow
  readonly reader: RowReader<'endpoints'>
}

/** The methods that a table can name. */
export const METHODS = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE', 'HEAD', 'OPTIONS', 'QUERY']

export const UNAVAILABLE = 'it answers 501'

const NONE: Payload = { kind: 'none' }

export function compileRoute(known: Known, row: EndpointRow): Route | undefined {
  const { report, shapes } = known
  const { given } = row
  const unnamed = new RowReader(report, 'endpoints', row, 'an endpoint')
  const [methodCell, pathCell] = [unnamed.key('method'), unnamed.key('path')]
  const method =
    methodCell && (given ? methodCell.text.toUpperCase() : readWord(report, methodCell, METHODS, 'a method'))
  const path = pathCell && (given ? pathCell.text : readPath(report, pathCell))
  if (!method || !path) return undefined

  const reader = unnamed.about(nameOf({ method, path }))
  const does = given && !row.does ? OPEN : reader.needed('does', UNAVAILABLE, (cell) => readDoes(known, cell))
  const payload = (column: 'request' | 'response'): OrOpen<Payload> =>
    reader.optional(column, UNAVAILABLE, (cell) => readPayload(known, cell, does, column)) ?? given?.[column] ?? NONE
  const [request, response] = [payload('request'), payload('response')]
  const resource = 'resource' in does ? shapes.get(does.resource) : undefined
  return {
    method,
    path,
    does,
    request,
    response,
    resource,
    row,
    reader,
    names: namesOf(row, does, { request, response }),
  }
}

function readDoes(known: Known, cell: Cell): Does | undefined {
  const kind = wordFor(cell.text, ['custom', 'reply'] as const)
  return kind ? { kind } : readAction(known, cell)
}

function readPayload(
  known: Known,
  cell: Cell,
  does: OrOpen<Does>,
  column: 'request' | 'response',
): Payload | undefined {
  const { report, shapes } = known
  if (!shapes.has(cell.text) && /^(none|empty|no body|nothing)$/i.test(cell.text)) return NONE
  const dot = shapes.has(cell.text) ? -1 : cell.text.indexOf('.')
  const holder = dot > 0 ? shapes.get(cell.text.slice(0, dot)) : undefined
  if (holder && column === 'response') return readServedFile(known, holder, sliceCell(cell, dot + 1))
  const listed = /^(?:(?:list|array) of (.+)|(.+)\[\])$/di.exec(cell.text)?.indices
  const name = listed ? sliceCell(cell, ...(listed[1] ?? listed[2] ?? ([0, 0] as const))) : cell
  if (listed && !isOpen(does) && (does.kind !== 'list' || column === 'request')) {
    return report.add(
      'bad-payload',
      cell.at,
      'Only the response of a "list" endpoint is a list.',
      'Name a shape that has the list as a field.',
    )
  }
  const shape = waitsForShapes(known, name) ? undefined : shapeNamed(report, shapes, name)
  if (!shape) return undefined
  const multipart = (column === 'request' && fileFieldsOf(shape).length > 0) || undefined
  return { kind: 'shape', shape: shape.name, listed: (listed && isOpen(does)) || undefined, multipart }
}

/** Reads the field of a `Response` such as `Attachment.content`. */
function readServedFile({ report }: Known, shape: Shape, { text, at }: Cell): Payload | undefined {
  const files = fileFieldsOf(shape).map(({ name }) => name)
  if (files.includes(text)) return { kind: 'file', shape: shape.name, field: text }
  return report.add(
    'bad-payload',
    at,
    `${shape.name} has no file called "${text}", and only a file can be a Response by itself.`,
    files.length > 0 ? suggest(text, files) : 'Give the field the type "file", or name a shape that has the field.',
  )
}

function namesOf(
  row: EndpointRow,
  does: OrOpen<Does>,
  payloads: Record<'request' | 'response', OrOpen<Payload>>,
): Route['names'] {
  const names: Route['names'][number][] = []
  const stated = ifStated(does)
  // As written, if it could not be understood: the rows that name it then need no error of their own.
  const text = stated ? showDoes(stated) : row.does && !isOpenCell(row.does) && row.does.text
  if (text) names.push({ by: 'does', text })
  if (text && (!stated || 'resource' in stated))
    names.push({ by: 'resource', text: stated?.resource ?? text.slice(text.lastIndexOf(' ') + 1) })
  for (const by of ['request', 'response'] as const) {
    const payload = ifStated(payloads[by])
    if (payload?.kind === 'shape') names.push({ by, text: payload.shape })
  }
  return names
}
