import { isList, type Json, type JsonObject, mapping, parseJson, stringifyJson, unlessEmpty } from '../../base/json.js'
import { type Path, valueAt } from '../../base/pointer.js'
import { blockLines, comment, flow, titleLine } from '../../infer/yaml-lines.js'
import type { Loaded } from '../../load/loaded.js'
import { targetFor } from '../../load/overlay/target.js'
import { parameterNames } from '../../wire/path-template.js'
import type { ByName, Draft, ErrorDraft, OperationDraft, ShapeDraft } from '../draft.js'
import type { Route } from '../traffic/observation.js'
import type { Stated } from './moved.js'
import { allOf, pathOf } from './names.js'
import type { Notes } from './notes.js'

/** One action of the overlay. */
interface Action {
  readonly topic: string
  readonly target: Path
  readonly update: JsonObject
  /** Its row of the draft, and the row for a place inside its update. */
  readonly row?: Path
  rowAt?(path: Path): Path | undefined
}

const compact = (object: JsonObject): JsonObject => parseJson(stringifyJson(object)) as JsonObject

const rowsOf = <T>(rows: ByName<T> | undefined, write: (row: T, name: string) => Json): readonly Json[] | undefined =>
  unlessEmpty(Object.entries(rows ?? {}).map(([name, row]) => write(row, name)))

const orNone = (object: JsonObject | undefined): JsonObject | undefined => mapping(Object.entries(object ?? {}))

const shapeKeys = ({ fields = {}, mustHold, records }: ShapeDraft): JsonObject => ({
  fields: mapping(
    Object.entries(fields).map(([name, { open = [], rules = [], required, example: _, ...cells }]) => [
      name,
      {
        ...cells,
        required: required || undefined,
        rules:
          rules.length > 1
            ? rules
            : (rules[0] ?? (open.includes('rules') && !cells.serverSets ? 'not shown' : undefined)),
      },
    ]),
  ),
  mustHold: rowsOf(mustHold, ({ otherwise }, expression) => ({ mustHold: expression, otherwise })),
  records,
})

const conditionsOf = (errors: ByName<ErrorDraft> | undefined): readonly Json[] | undefined =>
  rowsOf(errors, (row) => row)

function operationKeys(
  route: Route,
  { pathFields = [], selects, settings, errors, sets, parameters, ...cells }: OperationDraft,
): JsonObject {
  const names = route.endpoint?.declared ? parameterNames(route.endpoint.path) : []
  const conditions = conditionsOf(errors)
  return {
    ...cells,
    pathFields: mapping(
      names.map((name, index) => [name, pathFields[index] === name ? undefined : pathFields[index] || undefined]),
    ),
    selects: allOf(selects),
    sets: orNone(sets),
    parameters: orNone(parameters),
    ...settings,
    errors: conditions && { conditions },
  }
}

/** The row of the draft for an item of a list that was made from rows by name. */
const rowOfItem = (
  rows: ByName<unknown> | undefined,
  start: Path,
  index: string | number | undefined,
): Path | undefined => (typeof index === 'number' ? [...start, Object.keys(rows ?? {})[index] ?? ''] : undefined)

function resourceActions({ resources = {}, states = {} }: Draft): Action[] {
  return [...new Set([...Object.keys(resources), ...Object.keys(states)])].map((name) => {
    const shape = resources[name]
    const moves = rowsOf(states[name], ({ sets, ...row }) => ({ ...row, sets: orNone(sets) }))
    return {
      topic: name,
      target: [],
      row: ['resources', name],
      update: {
        'x-ninefold': { resources: shape && { [name]: shapeKeys(shape) }, states: moves && { [name]: moves } },
      },
      rowAt([, part, , key, step, further]) {
        if (part === 'states') return step === undefined ? rowOfItem(states[name], ['states', name], key) : undefined
        if (further !== undefined || key === undefined) return undefined
        if (key === 'mustHold') return rowOfItem(shape?.mustHold, ['resources', name, key], step)
        return step === undefined
          ? ['resources', name, key]
          : key === 'fields'
            ? ['resources', name, key, step]
            : undefined
      },
    }
  })
}

function operationActions({ operations = {} }: Draft, routes: ReadonlyMap<string, Route>): Action[] {
  return Object.entries(operations).flatMap(([key, operation]): Action[] => {
    const route = routes.get(key) as Route
    const keys = compact(operationKeys(route, operation))
    const target = route.endpoint?.declared?.documentPath
    const isNew = !route.endpoint && operation.does !== undefined
    if (!target && !isNew) return []
    return [
      {
        topic: operation.does?.split(' ')[1] ?? 'Other operations',
        target: target ?? [],
        row: ['operations', key],
        update: {
          'x-ninefold': target
            ? keys
            : { operations: [{ method: route.method, path: pathOf(route, operation), ...keys }] },
        },
        rowAt: (path) =>
          path.at(-2) === 'conditions'
            ? rowOfItem(operation.errors, ['operations', key, 'errors'], path.at(-1))
            : undefined,
      },
    ]
  })
}

function serviceActions(draft: Draft, { openapi, contract }: Loaded): Action[] {
  const { schemes, eventTypes, errors, versions, changes, settings = {} } = draft
  // An overlay can add to a part that is written as a list only with a list.
  const inItsForm = (part: string, keys: JsonObject | undefined): Json | undefined =>
    keys && isList(valueAt(openapi?.document, ['x-ninefold', part])) ? [keys] : keys
  const parts = {
    authentication: orNone({ schemes: orNone(schemes) }),
    events: orNone({ types: rowsOf(eventTypes, ({ when }, event) => ({ event, when })), ...settings.events }),
    errors: inItsForm('errors', orNone({ conditions: conditionsOf(errors), ...settings.errors })),
    limits: inItsForm('limits', orNone(settings.limits)),
    versioning: orNone({
      ...settings.versioning,
      versions: rowsOf(versions, (row, version) => ({ version, ...row })),
      changes: rowsOf(changes, (row) => row),
    }),
  }
  const listed: Readonly<Record<string, readonly [ByName<unknown> | undefined, string]>> = {
    types: [eventTypes, 'eventTypes'],
    conditions: [errors, 'errors'],
    changes: [changes, 'changes'],
  }
  const rowAt = (path: Path): Path | undefined => {
    const [rows, start] = listed[String(path.at(-2))] ?? []
    if (start) return rowOfItem(rows, [start], path.at(-1))
    return path.at(-2) === 'schemes'
      ? ['schemes', ...path.slice(-1)]
      : path.length === 3
        ? ['settings', ...path.slice(1)]
        : undefined
  }
  // An operation with requirements of its own admits a further scheme only if they name it.
  const security = Object.keys(schemes ?? {}).map((name) => ({ [name]: [] }))
  const secured = [
    [],
    ...contract.endpoints.flatMap(({ declared }) => (declared ? [declared.documentPath] : [])),
  ].filter(
    (path) =>
      security.length > 0 && unlessEmpty([valueAt(openapi?.document, [...path, 'security'])].flat().filter(Boolean)),
  )
  return [
    ...Object.entries(parts).flatMap(([part, keys]) =>
      keys ? [{ topic: 'The whole service', target: [], update: { 'x-ninefold': { [part]: keys } }, rowAt }] : [],
    ),
    ...secured.map((target) => ({ topic: 'The whole service', target, update: { security } })),
  ]
}

const actionsOf = (draft: Draft, routes: ReadonlyMap<string, Route>, loaded: Loaded): Action[] =>
  [...resourceActions(draft), ...operationActions(draft, routes), ...serviceActions(draft, loaded)].map((action) => ({
    ...action,
    update: compact(action.update),
  }))

const headOf = ({ contract }: Loaded): JsonObject => ({
  overlay: '1.0.0',
  info: { title: `Learned behaviour of ${contract.title}`, version: '1' },
})

export const overlayOf = (draft: Draft, routes: ReadonlyMap<string, Route>, loaded: Stated): JsonObject => ({
  ...headOf(loaded),
  actions: [
    ...(loaded.moves ?? []),
    ...actionsOf(draft, routes, loaded).map(({ target, update }) => ({ target: targetFor(target), update })),
  ],
})

/** The overlay as YAML for a person to read: one resource after another, and each rule below its evidence. */
export function overlayText(
  draft: Draft,
  routes: ReadonlyMap<string, Route>,
  loaded: Stated,
  notes: Notes,
  introduction: string,
): string {
  const actions = actionsOf(draft, routes, loaded)
  const topics = [...new Set(actions.map(({ topic }) => topic))].map((topic) => [
    titleLine(topic),
    ...actions
      .filter((action) => action.topic === topic)
      .flatMap(({ target, update, row, rowAt }) => [
        ...comment((row && notes(...row)) ?? '', '  '),
        `  - target: ${flow(targetFor(target), 'alone')}`,
        ...blockLines({ update }, '    ', (path) => {
          const at = rowAt?.(path.slice(1))
          return at && notes(...at)
        }),
      ]),
  ])
  const blocks = [
    [...comment(introduction, ''), ...blockLines(headOf(loaded), ''), 'actions:'],
    ...(loaded.moves
      ? [
          [
            ...comment('The recorded service has the endpoints below another base path.', '  '),
            ...loaded.moves.map((move) => `  - ${flow(move, 'alone')}`),
          ],
        ]
      : []),
    ...(topics.length > 0 ? topics : [['  - { target: $, update: {} }']]),
  ]
  return `${blocks.map((lines) => lines.join('\n')).join('\n\n')}\n`
}
