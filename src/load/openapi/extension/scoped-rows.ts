import type { Json } from '../../../base/json.js'
import type { Cell } from '../../tables/cell.js'
import { COLUMNS, type SettingsPart, type Tables, type TemplateBlock } from '../../tables/tables.js'
import type { Node } from '../../yaml/node.js'
import { SETTINGS } from './form.js'
import { cellOf, nameCell, oneOrMore, rowOf } from './rows.js'

/** A mapping of settings, templates, parameters, limits or errors, and the endpoints that it is for. */
export interface Group {
  readonly node: Node
  readonly appliesTo?: Cell
}

const TEMPLATES = {
  listBody: 'List body',
  itemBody: 'Item body',
  requestBody: 'Request body',
  eventBody: 'Event body',
  errorBody: 'Error body',
} as const

/** The rows that may hold for some endpoints only. No key is in two parts, so a group need not say which it is from. */
export function scopedRows(groups: readonly Group[]): Pick<Tables, 'settings' | 'templates' | 'parameters' | 'errors'> {
  const settingsOf = (part: SettingsPart): Tables['settings'][SettingsPart] =>
    groups.flatMap(({ node, appliesTo }) =>
      node
        .entries()
        .filter(([key]) => Object.hasOwn(SETTINGS[part], key))
        .flatMap(([key, member]) =>
          (key === 'rate' ? oneOrMore(member) : member.exists ? [member] : []).map((value) => ({
            setting: nameCell(key, member),
            value: cellOf(value),
            appliesTo,
            at: value.at,
          })),
        ),
    )
  return {
    settings: {
      endpoints: settingsOf('endpoints'),
      authentication: settingsOf('authentication'),
      events: settingsOf('events'),
      limits: settingsOf('limits'),
      versioning: settingsOf('versioning'),
    },
    templates: groups.flatMap(templatesIn),
    parameters: groups.flatMap(({ node, appliesTo }) =>
      node
        .get('parameters')
        .entries()
        .map(([name, row]) => ({
          ...rowOf(row, COLUMNS.parameters),
          parameter: nameCell(name, row),
          endpoint: appliesTo,
        })),
    ),
    errors: groups.flatMap(({ node, appliesTo }) =>
      node
        .get('conditions')
        .items()
        .map((row) => {
          const body = row.get('body')
          return {
            ...rowOf(row, COLUMNS.errors),
            appliesTo,
            body: body.exists ? { json: body.value as Json, at: body.at } : undefined,
          }
        }),
    ),
  }
}

function templatesIn({ node, appliesTo }: Group): TemplateBlock[] {
  return Object.entries(TEMPLATES).flatMap(([key, kind]) => {
    const { exists, value } = node.get(key)
    return exists
      ? [
          {
            kind,
            for: appliesTo,
            json: value as Json,
            mediaType: node.get('errorMediaType').text,
            at: node.get(key).at,
          },
        ]
      : []
  })
}
