import type { Authentication } from '../../model/authentication.js'
import type { Paging, Settings } from '../../model/endpoints.js'
import { ifStated, isOpen, OPEN, type OrOpen } from '../../model/open.js'
import type { Cell } from './cell.js'
import type { Known } from './known.js'
import type { ScopedLimits } from './limits.js'
import { orderFor, readListOrder } from './list-order.js'
import { readFixedPath } from './paths.js'
import type { Route } from './routes.js'
import type { Scoped, Targets } from './scoped.js'
import { type Setting, type SettingName, SettingsTable } from './settings.js'
import { readParameterName, readToken, readWord, readYesOrNo } from './words.js'

type Name = SettingName<'endpoints'>

/** Whether a request may hold a password, or its reply a token. Neither may be stored, so such a reply is never replayed. */
const carriesSecrets = ({ accounts }: Authentication, { does }: Route): boolean =>
  'resource' in does &&
  (does.resource === accounts?.users ||
    (['create', 'put'].includes(does.kind) && [accounts?.sessions, accounts?.keys].includes(does.resource)))

/** The settings of part 4. */
export function compileSettings(
  { report, tables, authentication }: Known,
  targets: Targets,
  limits: ScopedLimits,
): { basePath: string; for(route: Route): Settings } {
  const table = new SettingsTable(report, tables, 'endpoints')
  const choice = <Word extends string>(name: Name, ...words: Word[]): Scoped<Setting<Word>> =>
    table.scoped(name, targets, (cell) => readWord(report, cell, words, `a value of "${name}"`))
  const flag = (name: Name): Scoped<Setting<boolean>> =>
    table.scoped(name, targets, (cell) => readYesOrNo(report, cell))
  const parameter = (name: Name): Scoped<Setting<string>> =>
    table.scoped(name, targets, (cell) => readParameterName(report, cell))
  const readHeader = (cell: Cell): string | false | undefined =>
    !/^(none|no)$/i.test(cell.text) && readToken(report, cell)

  const paging = choice('Paging', 'cursor', 'after id', 'offset', 'page', 'none')
  const position = parameter('Position parameter')
  const back = parameter('Back parameter')
  const end = parameter('End parameter')
  const size = parameter('Size parameter')
  const firstPage = choice('First page', '0', '1')
  const totalHeader = table.scoped('Total header', targets, readHeader)
  const larger = choice('Larger page sizes', 'cut down', 'refused')
  const listOrder = table.scoped('List order', targets, (cell) => readListOrder(report, cell))
  const linkHeader = flag('Link header')
  const locationHeader = flag('Location header')
  const requestBodies = choice('Request bodies', 'JSON', 'form', 'JSON or form')
  const unknownFields = choice('Unknown fields', 'refused', 'ignored')
  const conditionalRequests = flag('Conditional requests')
  const idempotencyHeader = table.scoped('Idempotency header', targets, readHeader)
  const parents = choice('Parents', 'must exist', 'not deleted')
  const acrossTenants = flag('Across tenants')
  const basePath = ifStated(table.single('Base path', (cell) => readFixedPath(report, cell))?.value)

  const everywhere = table.places

  const pagingFor = (route: Route): OrOpen<Paging | 'none'> => {
    const setting = paging.for(route)
    if (!setting || isOpen(setting.value)) return OPEN
    if (setting.value === 'none') return 'none'
    const [usual, largest] = [limits.defaultPageSize.for(route), limits.largestPageSize.for(route)]
    const [defaultSize, largestSize] = [ifStated(usual?.value), ifStated(largest?.value)]
    if (usual && defaultSize && largestSize && defaultSize > largestSize && ifStated(route.does)?.kind === 'list') {
      report.addOnce(
        'bad-value',
        usual.at,
        `The default page size, ${defaultSize}, is above the largest, ${largestSize}.`,
        'Lower the one, or raise the other.',
      )
    }
    return {
      kind: setting.value,
      positionParameter: ifStated(position.for(route)?.value),
      backParameter: ['cursor', 'after id'].includes(setting.value) ? ifStated(back.for(route)?.value) : undefined,
      endParameter: setting.value === 'offset' ? ifStated(end.for(route)?.value) : undefined,
      sizeParameter: ifStated(size.for(route)?.value),
      firstPage: firstPage.for(route)?.value === '0' ? 0 : undefined,
      defaultSize,
      largestSize,
      cutDown: larger.for(route)?.value === 'cut down',
      at: setting.at,
    }
  }
  return {
    basePath: basePath?.replace(/\/$/, '') ?? tables.basePath ?? '',
    for: (route) => ({
      places: new Map([...everywhere, ...table.placesFor(route), ...limits.placesFor(route)]),
      paging: pagingFor(route),
      ...orderFor(report, route, listOrder.for(route)?.value ?? OPEN),
      linkHeader: linkHeader.for(route)?.value === true,
      locationHeader: locationHeader.for(route)?.value === true,
      totalHeader: ifStated(totalHeader.for(route)?.value) || undefined,
      requestBodies: ifStated(requestBodies.for(route)?.value) ?? 'JSON',
      unknownFields: unknownFields.for(route)?.value ?? OPEN,
      conditionalRequests: conditionalRequests.for(route)?.value === true,
      idempotencyHeader: carriesSecrets(authentication, route)
        ? undefined
        : ifStated(idempotencyHeader.for(route)?.value) || undefined,
      acrossTenants: acrossTenants.for(route)?.value === true,
      parentsMustExist: parents.for(route)?.value === 'must exist',
    }),
  }
}
