import { stringifyJson } from '../../base/json.js'
import type { Access } from '../../model/authentication.js'
import type { Contract } from '../../model/contract.js'
import {
  type Endpoint,
  type Paging,
  type Payload,
  type QueryParameter,
  showDoes,
  type Templates,
} from '../../model/endpoints.js'
import type { Template } from '../../model/expression.js'
import { ifStated, type OrOpen } from '../../model/open.js'
import {
  type Cell,
  code,
  guardCells,
  jsonValue,
  list,
  NOT_SHOWN,
  number,
  orOpen,
  prose,
  type Row,
  setsCell,
  words,
  yesOrNo,
} from './cell.js'
import { typeCell } from './resources.js'
import { appliesTo, groupBy, inBatches, type Setting, scoped } from './scope.js'

const BEHAVIOUR = '**Behaviour**'

/** An operation's description ends with notes made from the tables, which must not be taken for its author's words. */
export const withNotes = (description: string | undefined, notes: readonly string[]): string | undefined =>
  [description, notes.length > 0 && `${BEHAVIOUR}\n\n${notes.map((note) => `- ${note}`).join('\n')}`]
    .filter(Boolean)
    .join('\n\n') || undefined

export const ownDescription = ({ description }: Pick<Endpoint, 'description'>): string | undefined =>
  description?.split(BEHAVIOUR)[0]?.trim() || undefined

export function endpointRow(contract: Contract, endpoint: Endpoint): Row {
  const payload = (value: OrOpen<Payload>): Cell | undefined =>
    orOpen(value, (one) => (one.kind === 'shape' ? words(one.listed ? `list of ${one.shape}` : one.shape) : undefined))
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
    field: kind === 'filter' ? words(parameter.field) : kind === 'sort' ? list(parameter.fields.map(words)) : undefined,
    meaning: orOpen(
      kind === 'filter' ? parameter.test : { sort: 'sort by', direction: 'direction', value: undefined }[kind],
      words,
    ),
    type: kind === 'value' ? typeCell(parameter.schema) : undefined,
    default: jsonValue(parameter.default),
    description: prose(parameter.description),
  }
}

/** Endpoints that have the same parameter share its row. `further` gives rows that the model cannot hold. */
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

function pagedBy({ settings: { paging } }: Endpoint): Paging | undefined {
  return paging === 'none' ? undefined : ifStated(paging)
}

/** A setting that the model keeps only where there is paging. */
export function pagingSetting(
  contract: Contract,
  name: string,
  cellOf: (paging: Paging) => Cell | undefined,
  off = NOT_SHOWN,
): Setting[] {
  const among = contract.endpoints.filter(pagedBy)
  return scoped(contract, { name, among, off, cellOf: (endpoint) => cellOf(pagedBy(endpoint) as Paging) })
}

export function endpointSettings(contract: Contract): Setting[] {
  const setting = (name: string, off: Cell, cellOf: (settings: Endpoint['settings']) => Cell | undefined): Setting[] =>
    scoped(contract, { name, off, among: contract.endpoints, cellOf: ({ settings }) => cellOf(settings) })
  const flag = (name: string, key: 'linkHeader' | 'locationHeader' | 'conditionalRequests'): Setting[] =>
    setting(name, yesOrNo(false), (settings) => (settings[key] ? yesOrNo(true) : undefined))
  const stated = (value: OrOpen<string> | undefined): Cell | undefined => orOpen(ifStated(value), words)
  return [
    ...setting('Paging', NOT_SHOWN, ({ paging }) => stated(paging === 'none' ? paging : ifStated(paging)?.kind)),
    ...pagingSetting(contract, 'Position parameter', ({ positionParameter }) => stated(positionParameter)),
    ...pagingSetting(contract, 'Size parameter', ({ sizeParameter }) => stated(sizeParameter)),
    ...pagingSetting(contract, 'First page', ({ firstPage }) => orOpen(firstPage, number), number(1)),
    ...pagingSetting(
      contract,
      'Larger page sizes',
      ({ cutDown }) => (cutDown ? words('cut down') : undefined),
      words('refused'),
    ),
    ...setting('List order', NOT_SHOWN, ({ listOrder }) => stated(listOrder)),
    ...flag('Link header', 'linkHeader'),
    ...setting('Total header', words('none'), ({ totalHeader }) => stated(totalHeader)),
    ...flag('Location header', 'locationHeader'),
    ...setting('Request bodies', words('JSON'), ({ requestBodies }) =>
      requestBodies === 'form' ? words('form') : undefined,
    ),
    ...setting('Unknown fields', NOT_SHOWN, ({ unknownFields }) => stated(unknownFields)),
    ...flag('Conditional requests', 'conditionalRequests'),
    ...setting('Idempotency header', words('none'), ({ idempotencyHeader }) => stated(idempotencyHeader)),
  ]
}

export const templateCell = (template: Template | undefined): Cell | undefined =>
  template && { value: template.json, markdown: stringifyJson(template.json, 2) }

export function endpointTemplates(contract: Contract): Setting[] {
  const kind = (name: string, key: keyof Templates, applies: (endpoint: Endpoint) => boolean): Setting[] =>
    scoped(contract, {
      name,
      among: contract.endpoints.filter(applies),
      cellOf: ({ templates }) => templateCell(templates[key]),
    })
  return [
    ...kind('List body', 'list', ({ does }) => does.kind === 'list'),
    ...kind('Item body', 'item', ({ does, response }) => does.kind !== 'list' && response.kind !== 'none'),
    ...kind('Request body', 'request', ({ request }) => request.kind !== 'none'),
  ]
}
