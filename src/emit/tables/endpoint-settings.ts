import type { Contract } from '../../model/contract.js'
import type { Endpoint, Paging, Templates } from '../../model/endpoints.js'
import { nameOf, showListOrder } from '../../model/endpoints.js'
import { ifStated, type OrOpen } from '../../model/open.js'
import { type Cell, list, NOT_SHOWN, number, orOpen, templateCell, words, yesOrNo } from './cell.js'
import { type Setting, scoped } from './scope.js'

function pagedBy({ settings: { paging } }: Endpoint): Paging | undefined {
  return paging === 'none' ? undefined : ifStated(paging)
}

/** The rows for a setting that the model keeps only for endpoints with paging. */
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
  const flag = (
    name: string,
    key: 'linkHeader' | 'locationHeader' | 'conditionalRequests' | 'acrossTenants',
  ): Setting[] => setting(name, yesOrNo(false), (settings) => (settings[key] ? yesOrNo(true) : undefined))
  const stated = (value: OrOpen<string> | undefined): Cell | undefined => orOpen(ifStated(value), words)
  return [
    ...setting('Paging', NOT_SHOWN, ({ paging }) => stated(paging === 'none' ? paging : ifStated(paging)?.kind)),
    ...pagingSetting(contract, 'Position parameter', ({ positionParameter }) => stated(positionParameter)),
    ...pagingSetting(contract, 'Back parameter', ({ backParameter }) => stated(backParameter)),
    ...pagingSetting(contract, 'End parameter', ({ endParameter }) => stated(endParameter)),
    ...pagingSetting(contract, 'Size parameter', ({ sizeParameter }) => stated(sizeParameter)),
    ...pagingSetting(contract, 'First page', ({ firstPage }) => orOpen(firstPage, number), number(1)),
    ...pagingSetting(
      contract,
      'Larger page sizes',
      ({ cutDown }) => (cutDown ? words('cut down') : undefined),
      words('refused'),
    ),
    ...setting('List order', NOT_SHOWN, (settings) => stated(showListOrder(settings))),
    ...flag('Link header', 'linkHeader'),
    ...setting('Total header', words('none'), ({ totalHeader }) => stated(totalHeader)),
    ...setting('Parents', words('not deleted'), ({ parentsMustExist }) =>
      stated(parentsMustExist ? 'must exist' : undefined),
    ),
    ...flag('Location header', 'locationHeader'),
    ...setting('Request bodies', words('JSON'), ({ requestBodies }) =>
      requestBodies === 'JSON' ? undefined : words(requestBodies),
    ),
    ...setting('Unknown fields', NOT_SHOWN, ({ unknownFields }) => stated(unknownFields)),
    ...flag('Conditional requests', 'conditionalRequests'),
    ...flag('Across tenants', 'acrossTenants'),
    ...setting('Idempotency header', words('none'), ({ idempotencyHeader }) => stated(idempotencyHeader)),
  ]
}

export function endpointTemplates(contract: Contract): Setting[] {
  const kind = (name: string, key: keyof Templates, applies: (endpoint: Endpoint) => boolean): Setting[] =>
    scoped(contract, {
      name,
      among: contract.endpoints.filter(applies),
      cellOf: ({ templates }) => templateCell(templates[key]),
    })
  return [
    ...kind('List body', 'list', ({ does }) => does.kind === 'list'),
    ...kind(
      'Item body',
      'item',
      ({ does, response }) => does.kind !== 'list' && does.kind !== 'reply' && response.kind !== 'none',
    ),
    ...kind('Request body', 'request', ({ request }) => request.kind !== 'none'),
  ]
}

/** The `Reply body` of each endpoint that has one, with its media type. */
export const replyTemplates = ({ endpoints }: Contract): (Setting & { readonly mediaType?: string })[] =>
  endpoints.flatMap((endpoint) => {
    const value = templateCell(endpoint.templates.reply)
    return value
      ? { name: 'Reply body', value, appliesTo: list([words(nameOf(endpoint))]), mediaType: endpoint.replyMediaType }
      : []
  })
