import { groupBy } from '../../base/group-by.js'
import { stringifyJson } from '../../base/json.js'
import type { Contract } from '../../model/contract.js'
import type { ErrorRule } from '../../model/errors.js'
import { ifStated } from '../../model/open.js'
import { type Cell, code, NOT_SHOWN, number, orOpen, type Row, templateCell, words } from './cell.js'
import { appliesTo, inBatches, type Setting, scoped } from './scope.js'

const errorRow = ({ condition, description, status, code: name, message, body, plainBody }: ErrorRule): Row => ({
  condition: orOpen(condition ?? description, words),
  status: orOpen(status, number),
  code: orOpen(name, words),
  message: message && words(String(message.json)),
  body: body ? { ...code(stringifyJson(body.json)), value: body.json } : plainBody && words(plainBody),
})

interface ScopedError {
  readonly row: Row
  readonly appliesTo?: Cell
}

/** The rows of the errors table: first those for all endpoints, and then those for some. */
export function errorRows(contract: Contract): ScopedError[] {
  const general = contract.errors.rules
  const uses = contract.endpoints.flatMap((endpoint) =>
    endpoint.errors.rules.filter((rule) => !general.includes(rule)).map((rule) => ({ endpoint, row: errorRow(rule) })),
  )
  const narrow = [
    ...groupBy(uses, ({ row }) => stringifyJson(Object.values(row).map((cell) => cell?.markdown ?? null))).values(),
  ]
  return [
    ...general.map((rule) => ({ row: errorRow(rule) })),
    ...(contract.errors.hasOthers ? [{ row: { condition: NOT_SHOWN } }] : []),
    ...narrow.flatMap(inBatches).map((group) => ({
      ...group[0],
      appliesTo: appliesTo(
        contract,
        group.map(({ endpoint }) => endpoint),
      ),
    })),
  ]
}

export const errorTemplates = (contract: Contract): Setting[] =>
  scoped(contract, {
    name: 'Error body',
    among: contract.endpoints,
    cellOf: ({ errors }) => templateCell(ifStated(errors.body)),
    general: { cell: templateCell(ifStated(contract.errors.body)) },
  })

export const errorMediaTypes = (contract: Contract): Setting[] =>
  scoped(contract, {
    name: 'Error media type',
    among: contract.endpoints,
    cellOf: ({ errors }) => orOpen(errors.mediaType, words),
    off: words('application/json'),
    general: { cell: orOpen(contract.errors.mediaType, words) },
  })
