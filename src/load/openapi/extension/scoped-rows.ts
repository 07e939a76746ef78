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

const TEMPLATES = new Map<string, TemplateBlock['kind']>([
  ['listBody', 'List body'],
  ['itemBody', 'Item body'],
  ['requestBody', 'Request body'],
  ['replyBody', 'Reply body'],
  ['eventBody', 'Event body'],
  ['errorBody', 'Error body'],
])

/** The rows that may hold for some endpoints only. No key is in two parts, so a group need not say which it is from. */
export function scopedRows(all: readonly Group[]): Pick<Tables, 'settings' | 'templates' | 'parameters' | 'errors'> {
  const groups = all.filter(({ node }) => node.exists)
  const settingsOf = (part: SettingsPart): Tables['settings'][SettingsPart] =>
    groups.flatMap((group) =>
      group.node
        .keys()
        .filter((key) => Object.hasOwn(SETTINGS[part], key))
        .flatMap((key) => settingRows(group, key)),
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
        .map((row) => ({ ...rowOf(row, COLUMNS.errors), appliesTo })),
    ),
  }
}

function settingRows({ node, appliesTo }: Group, key: string): Tables['settings'][SettingsPart] {
  const member = node.get(key)
  const values = key === 'rate' ? oneOrMore(member) : member.exists ? [member] : []
  return values.map((value) => ({ setting: nameCell(key, member), value: cellOf(value), appliesTo, at: value.at }))
}

function templatesIn({ node, appliesTo }: Group): TemplateBlock[] {
  const templates: TemplateBlock[] = []
  for (const key of node.keys()) {
    const kind = TEMPLATES.get(key)
    const member = kind && node.get(key)
    // A reply may be any JSON value, null too.
    if (!kind || !member || (kind === 'Reply body' ? member.value === undefined : !member.exists)) continue
    const mediaType = node.get(kind === 'Reply body' ? 'replyMediaType' : 'errorMediaType').text
    templates.push({ kind, for: appliesTo, json: member.value as Json, mediaType, at: member.at })
  }
  return templates
}
