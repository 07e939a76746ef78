import { groupBy } from '../../base/group-by.js'
import { ANY_MEMBER } from '../../model/any-member.js'
import type { Access } from '../../model/authentication.js'
import type { Contract } from '../../model/contract.js'
import { type Endpoint, meaningOf, type Payload, type QueryParameter, showDoes } from '../../model/endpoints.js'
import type { OrOpen } from '../../model/open.js'
import { fieldsOf } from '../../model/term.js'
import {
  type Cell,
  code,
  guardCells,
  jsonValue,
  list,
  number,
  orOpen,
  prose,
  type Row,
  setsCell,
  words,
} from './cell.js'
import { ownDescription } from './notes.js'
import { typeCell } from './resources.js'
import { appliesTo, inBatches } from './scope.js'

export function endpointRow(contract: Contract, endpoint: Endpoint): Row {
  const payload = (value: OrOpen<Payload>): Cell | undefined =>
    orOpen(value, (one) => {
      if (one.kind === 'file') return words(`${one.shape}.${one.field}`)
      return one.kind === 'shape' ? words(one.listed ? `list of ${one.shape}` : one.shape) : undefined
    })
  return {
    method: words(endpoint.method),
    path: words(endpoint.path),
    does: orOpen(endpoint.does, (does) => words(showDoes(does))),
    request: payload(endpoint.request),
    status: orOpen(endpoint.status, number),
    response: payload(endpoint.response),
    roles: orOpen(endpoint.access, (access) => rolesCell(contract, access)),
    selects: orOpen(endpoint.selects, ({ text }) => code(text)),
    ...guardCells(endpoint.guard),
    sets: setsCell(endpoint.sets),
    handler: orOpen(endpoint.handler, words),
    since: orOpen(endpoint.since, words),
    description: prose(ownDescription(endpoint)),
  }
}

function rolesCell({ parts }: Contract, { anyone, roles }: Access): Cell | undefined {
  return anyone && parts.authentication.state === 'stated' ? words('anyone') : list(roles.map(words))
}

function parameterRow(parameter: QueryParameter): Row {
  const { kind } = parameter
  return {
    parameter: words(parameter.name),
    field:
      kind === 'filter'
        ? parameter.orIn
          ? list(fieldsOf(parameter).map(words))
          : words(parameter.field)
        : kind === 'sort' || kind === 'expand'
          ? list(parameter.fields.map(words))
          : kind === 'any member'
            ? code(ANY_MEMBER)
            : undefined,
    meaning: orOpen(meaningOf(parameter), words),
    type: kind === 'value' ? typeCell(parameter.schema) : undefined,
    default: jsonValue(parameter.default),
    description: prose(parameter.description),
  }
}

/**
 * The query parameters' rows. Endpoints with the same parameter share one. `further` adds rows that the model lacks.
 */
export function parameterRows(contract: Contract, further: (endpoint: Endpoint) => readonly Row[] = () => []): Row[] {
  const uses = contract.endpoints.flatMap((endpoint) =>
    [...endpoint.parameters.map(parameterRow), ...further(endpoint)].map((row) => ({ endpoint, row })),
  )
  const keyOf = ({ row }: { row: Row }): string => JSON.stringify(Object.values(row).map((cell) => cell?.markdown))
  return [...groupBy(uses, keyOf).values()].flatMap(inBatches).map((group) => ({
    endpoint: appliesTo(
      contract,
      group.map(({ endpoint }) => endpoint),
    ),
    ...group[0].row,
  }))
}
