import { groupBy } from '../../base/group-by.js'
import { canonicalJson, isList, type Json, type JsonObject, stringifyJson } from '../../base/json.js'
import type { Path } from '../../base/pointer.js'
import { errorBodyTitle, fenced, heading, table, templateBlocks } from '../../emit/markdown/blocks.js'
import {
  type Cell,
  code,
  jsonValue,
  list,
  NOT_SHOWN,
  number,
  prose,
  type Row,
  valueText,
  words,
  yesOrNo,
} from '../../emit/tables/cell.js'
import { titleOf } from '../../load/tables/column-help.js'
import type { PartName } from '../../model/parts.js'
import type { ByName, Draft, ErrorDraft, FieldDraft, GuardDraft, OperationDraft } from '../draft.js'
import type { Route } from '../traffic/observation.js'
import { allOf, endpointName, pathOf } from './names.js'
import type { Notes } from './notes.js'

// A draft as the tables and templates of the Markdown form.

const text = (value: string | undefined): Cell | undefined =>
  value === undefined ? undefined : value === NOT_SHOWN.value ? NOT_SHOWN : words(value)

const expression = (value: string | undefined): Cell | undefined => (value === undefined ? undefined : code(value))

const names = (values: string | readonly string[] | undefined): Cell | undefined =>
  list([values ?? []].flat().map(words))

const guardCells = ({ onlyIf, otherwise }: GuardDraft): Row => ({
  onlyIf: expression(onlyIf),
  otherwise: text(otherwise),
})

const setsCell = (sets: ByName<string> = {}): Cell | undefined =>
  expression(
    Object.entries(sets)
      .map(([field, value]) => `${field} = ${value}`)
      .join('; ') || undefined,
  )

export function fieldRow(name: string, field: FieldDraft): Row {
  const { type, format, required, allowedValues, serverSets, rules = [], open = [] } = field
  const orOpen = (column: string, cell: Cell | undefined, isSettled: boolean): Cell | undefined =>
    cell ?? (open.includes(column) && !isSettled ? NOT_SHOWN : undefined)
  const allowed = isList(allowedValues) ? allowedValues.map(valueText).join(', ') : allowedValues
  return {
    field: words(/^["'“‘\s]|\s$|^$|\n/.test(name) ? JSON.stringify(name) : name),
    type: text(type),
    format: text(format),
    required: orOpen('required', required === undefined ? undefined : yesOrNo(required), false),
    allowedValues: orOpen(
      'allowedValues',
      allowed === undefined ? undefined : /["/]/.test(allowed) ? code(allowed) : words(allowed),
      type?.startsWith('boolean') === true,
    ),
    default: jsonValue(field.default),
    serverSets: expression(serverSets),
    rules: orOpen('rules', names(rules), serverSets !== undefined),
    example: allowed === undefined ? jsonValue(field.example) : undefined,
  }
}

export const endpointRow = (route: Route, operation: OperationDraft): Row => ({
  method: words(route.method),
  path: words(pathOf(route, operation)),
  does: text(operation.does),
  request: operation.request === 'none' ? undefined : text(operation.request),
  status: operation.status === undefined ? undefined : number(operation.status),
  response: operation.response === 'none' ? undefined : text(operation.response),
  roles: text(operation.roles),
  selects: expression(allOf(operation.selects)),
  ...guardCells(operation),
  sets: setsCell(operation.sets),
})

const errorRow = ({ condition, status, code: own, body }: ErrorDraft): Row => ({
  condition: condition === NOT_SHOWN.value ? NOT_SHOWN : prose(condition),
  status: status === undefined ? undefined : number(status),
  code: text(own),
  body: body === 'text' || body === 'none' ? words(body) : body === undefined ? undefined : code(stringifyJson(body)),
})

const valueCell = (value: Json): Cell => (typeof value === 'boolean' ? yesOrNo(value) : words(String(value)))

const OF_LIMITS = ['rate', 'defaultPageSize', 'largestPageSize']
const OF_LISTS = /^(paging|.*Parameter|firstPage|l(arger|ist|ink).*|totalHeader|.*PageSize)$/

/** How many endpoints one cell or heading names at most. */
const MOST_NAMED = 8

interface Scoped {
  readonly key: string
  readonly value: Json
  readonly appliesTo: Cell | undefined
}

/** Writes a draft's parts. `isAlone` says that the contract has no other endpoints, so that a setting can be for all. */
export class Tables {
  readonly #operations: readonly {
    readonly key: string
    readonly route: Route
    readonly operation: OperationDraft
    readonly name: string
  }[]

  constructor(
    private readonly draft: Draft,
    routes: ReadonlyMap<string, Route>,
    private readonly notes: Notes,
    private readonly options: {
      readonly basePath: string
      readonly isAlone: boolean
      readonly statedCells?: (route: Route) => Row
    },
  ) {
    const all = Object.entries(draft.operations ?? {}).map(([key, operation]) => {
      const route = routes.get(key) as Route
      return { key, route, operation, name: endpointName(route, operation) }
    })
    this.#operations = all.filter(({ route, operation }) => route.endpoint || operation.does !== undefined)
  }

  blocksOf(part: PartName): string[] {
    const { draft } = this
    const settings = (name: 'events' | 'limits' | 'versioning'): Row[] =>
      Object.entries(draft.settings?.[name] ?? {}).flatMap(([key, value]) =>
        value === undefined || key.endsWith('Body')
          ? []
          : [
              {
                [name === 'limits' ? 'limit' : 'setting']: words(titleOf(key)),
                value: valueCell(value),
                appliesTo: undefined,
                notes: this.#note('settings', name, key),
              },
            ],
      )
    switch (part) {
      case 'purpose':
        return []
      case 'resources':
        return this.#resources()
      case 'states':
        return Object.entries(draft.states ?? {}).flatMap(([name, moves]) => [
          heading(name),
          ...this.#table(moves, ['states', name], (row) => ({
            from: names(row.from),
            move: text(row.move),
            to: text(row.to),
            after: text(row.after),
            ...guardCells(row),
            sets: setsCell(row.sets),
          })),
        ])
      case 'endpoints':
        return this.#endpoints()
      case 'authentication':
        return [
          ...this.#table(draft.schemes, ['schemes'], ({ kind, where, lifetime }, name) => ({
            scheme: words(name),
            kind: words(kind),
            where: text(where),
            lifetime: text(lifetime),
          })),
          ...table(draft.hasOtherRoles ? [{ role: NOT_SHOWN, notes: this.#note('hasOtherRoles') }] : []),
        ]
      case 'events':
        return [
          ...this.#table(draft.eventTypes, ['eventTypes'], ({ when }, name) => ({
            event: words(name),
            when: names(when),
          })),
          ...table(settings('events')),
          ...this.#template('Event body', draft.settings?.events?.eventBody),
        ]
      case 'errors':
        return this.#errors()
      case 'limits':
        return table([
          ...settings('limits'),
          ...this.#scoped((key) => OF_LIMITS.includes(key)).map(({ key, value, appliesTo }) => ({
            limit: words(titleOf(key)),
            value: valueCell(value),
            appliesTo,
          })),
        ])
      case 'versioning':
        return [
          ...table(settings('versioning')),
          ...this.#table(draft.versions, ['versions'], ({ deprecated, sunset }, name) => ({
            version: words(name),
            deprecated: text(deprecated),
            sunset: text(sunset),
          })),
          ...this.#table(draft.changes, ['changes'], ({ version, resource, field, change }) => ({
            version: words(version),
            resource: words(resource),
            field: words(field),
            change: words(change),
          })),
        ]
    }
  }

  #note(...at: Path): Cell | undefined {
    return prose(this.notes(...at)?.replaceAll('<', '&lt;'))
  }

  #table<T>(rows: ByName<T> | undefined, at: Path, write: (row: T, name: string) => Row): string[] {
    return table(
      Object.entries(rows ?? {}).map(([name, row]) => ({ ...write(row, name), notes: this.#note(...at, name) })),
    )
  }

  #template(name: string, json: Json | undefined, appliesTo?: Cell, mediaType?: string): string[] {
    return json === undefined
      ? []
      : templateBlocks([{ name, value: { value: json, markdown: stringifyJson(json, 2) }, appliesTo, mediaType }])
  }

  #resources(): string[] {
    return Object.entries(this.draft.resources ?? {})
      .flatMap(([name, { fields, mustHold, records }]) => [
        heading(name),
        this.#note('resources', name)?.markdown ?? [],
        this.#table(fields, ['resources', name, 'fields'], (field, key) => fieldRow(key, field)),
        this.#table(mustHold, ['resources', name, 'mustHold'], ({ otherwise }, holds) => ({
          mustHold: code(holds),
          otherwise: words(otherwise),
        })),
        records
          ? [
              heading(`Records of ${name}`),
              this.#note('resources', name, 'records')?.markdown ?? [],
              fenced('json', stringifyJson(records, 2)),
            ].flat()
          : [],
      ])
      .flat()
  }

  /** The cells that name some endpoints, by what they do where that names no others. */
  #named(chosen: readonly string[]): Cell[] {
    const texts = [
      ...new Set(
        this.#operations
          .filter(({ name }) => chosen.includes(name))
          .map(({ name, operation: { does } }) => {
            const isWhole =
              this.options.isAlone &&
              does?.includes(' ') &&
              does !== NOT_SHOWN.value &&
              this.#operations.every((other) => other.operation.does !== does || chosen.includes(other.name))
            return isWhole && does ? does : name
          }),
      ),
    ]
    return Array.from(
      { length: Math.ceil(texts.length / MOST_NAMED) },
      (_, index) => names(texts.slice(index * MOST_NAMED, (index + 1) * MOST_NAMED)) as Cell,
    )
  }

  /** The settings of the endpoints, each once for all that have the same value. */
  #scoped(isWanted: (key: string) => boolean): Scoped[] {
    const all = this.#operations.flatMap(({ name, operation }) =>
      Object.entries(operation.settings ?? {}).flatMap(([key, value]) =>
        value !== undefined && isWanted(key) ? [{ name, key, value }] : [],
      ),
    )
    const lists = this.#operations.filter(({ operation }) => operation.does?.startsWith('list '))
    return [...groupBy(all, ({ key }) => key).values()].flatMap((ofKey) =>
      [...groupBy(ofKey, ({ value }) => canonicalJson(value)).values()].flatMap((group) => {
        const [{ key, value }] = group
        const isGeneral = this.options.isAlone && OF_LISTS.test(key) && group.length === lists.length
        return (isGeneral ? [undefined] : this.#named(group.map(({ name }) => name))).map((appliesTo) => ({
          key,
          value,
          appliesTo,
        }))
      }),
    )
  }

  #endpoints(): string[] {
    const { basePath, statedCells } = this.options
    const rows = this.#operations
      .filter(({ operation }) => operation.does !== undefined)
      .map(({ key, route, operation }) => ({
        ...endpointRow(route, operation),
        ...statedCells?.(route),
        notes: this.#note('operations', key),
      }))
    const parameters = this.#operations.flatMap(({ name, operation }) =>
      Object.entries(operation.parameters ?? {}).map(([parameter, row]) => ({ name, parameter, row })),
    )
    const parameterRows = [
      ...groupBy(parameters, ({ parameter, row }) => canonicalJson([parameter, row])).values(),
    ].flatMap((group) => {
      const [{ parameter, row }] = group
      return this.#named(group.map(({ name }) => name)).map((endpoint) => ({
        endpoint,
        parameter: words(parameter),
        field: names(row.field),
        meaning: text(row.meaning),
        type: text(row.type),
        default: jsonValue(row.default),
      }))
    })
    const settings = this.#scoped((key) => !OF_LIMITS.includes(key) && !/Body$|MediaType$/.test(key))
    const base =
      basePath === '' || rows.length === 0
        ? []
        : [{ setting: words('Base path'), value: words(basePath), appliesTo: undefined }]
    return [
      ...table(rows),
      ...table(parameterRows),
      ...table([
        ...base,
        ...settings.map(({ key, value, appliesTo }) => ({
          setting: words(titleOf(key)),
          value: valueCell(value),
          appliesTo,
        })),
      ]),
      ...this.#scoped((key) => /^(list|item|request)Body$/.test(key)).flatMap(({ key, value, appliesTo }) =>
        this.#template(titleOf(key), value, appliesTo),
      ),
      ...this.#operations.flatMap(({ name, operation: { settings: own = {} } }) =>
        this.#template('Reply body', own.replyBody, words(name), own.replyMediaType as string | undefined),
      ),
    ]
  }

  #errors(): string[] {
    const { errors, settings } = this.draft
    const general = Object.entries(errors ?? {}).map(([name, row]) => ({
      ...errorRow(row),
      appliesTo: undefined,
      notes: this.#note('errors', name),
    }))
    const narrow = this.#operations.flatMap(({ key, name, operation }) =>
      Object.entries(operation.errors ?? {}).map(([condition, row]) => ({ key, name, condition, row })),
    )
    const exceptions = [...groupBy(narrow, ({ condition, row }) => canonicalJson([condition, row])).values()].flatMap(
      (group) => {
        const notes = group
          .map(({ key, condition }) => this.#note('operations', key, 'errors', condition))
          .find(Boolean)
        return this.#named(group.map(({ name }) => name)).map((appliesTo) => ({
          ...errorRow(group[0].row),
          appliesTo,
          notes,
        }))
      },
    )
    const { errorBody, errorMediaType }: JsonObject = settings?.errors ?? {}
    return [
      ...table([...general, ...exceptions]),
      ...this.#template(errorBodyTitle(errorMediaType as string | undefined), errorBody),
    ]
  }
}
