import type { Json } from '../../base/json.js'
import type { Position } from '../../base/position.js'
import type { Access, Scheme } from '../../model/authentication.js'
import type { Declared } from '../../model/declared.js'
import type { Payload } from '../../model/endpoints.js'
import type { OrOpen } from '../../model/open.js'
import type { Part, PartName } from '../../model/parts.js'
import type { Presentation } from '../../model/presentation.js'
import type { Field } from '../../model/resources.js'
import type { Definition } from '../../model/schema.js'
import type { Cell } from './cell.js'

/** The columns of each table, in camelCase, which is also how `x-ninefold` names them. */
export const COLUMNS = {
  fields: ['field', 'type', 'format', 'required', 'allowedValues', 'default', 'serverSets', 'rules', 'example', 'fill'],
  formerNames: ['renamedFrom'],
  mustHold: ['mustHold', 'otherwise'],
  visibleIf: ['visibleIf'],
  moves: ['from', 'move', 'to', 'after', 'onlyIf', 'otherwise', 'sets', 'handler'],
  endpoints: [
    'method',
    'path',
    'does',
    'request',
    'status',
    'response',
    'roles',
    'selects',
    'onlyIf',
    'otherwise',
    'sets',
    'handler',
    'since',
  ],
  parameters: ['endpoint', 'parameter', 'field', 'meaning', 'type', 'default'],
  settings: ['setting', 'value', 'appliesTo'],
  schemes: ['scheme', 'kind', 'where', 'lifetime', 'records'],
  roles: ['role'],
  events: ['event', 'when', 'onlyIf'],
  effects: ['when', 'onlyIf', 'forEach', 'does', 'selects', 'sets'],
  errors: ['condition', 'status', 'code', 'message', 'body', 'appliesTo'],
  versions: ['version', 'deprecated', 'sunset'],
  changes: ['version', 'resource', 'field', 'change'],
} as const

export type TableKind = keyof typeof COLUMNS

/** Where each table belongs. Other parts have settings too. */
export const PART_OF_TABLE: Readonly<Record<TableKind, PartName>> = {
  fields: 'resources',
  formerNames: 'resources',
  mustHold: 'resources',
  visibleIf: 'resources',
  moves: 'states',
  endpoints: 'endpoints',
  parameters: 'endpoints',
  effects: 'endpoints',
  settings: 'endpoints',
  schemes: 'authentication',
  roles: 'authentication',
  events: 'events',
  errors: 'errors',
  versions: 'versioning',
  changes: 'versioning',
}

export type Column<Kind extends TableKind> = (typeof COLUMNS)[Kind][number] | 'description'

/** One row of a table, by column. An empty cell is left out. */
export type Row<Kind extends TableKind> = { readonly [Name in Column<Kind>]?: Cell } & { readonly at: Position }

export interface ShapeTable {
  readonly name: Cell
  readonly formerNames: readonly Row<'formerNames'>[]
  readonly fields: readonly Row<'fields'>[]
  readonly mustHold: readonly Row<'mustHold'>[]
  readonly visibleIf?: readonly Row<'visibleIf'>[]
  readonly description?: string
  /** From an OpenAPI schema. A row that names one of these fields adds to it, and needs no `type`. */
  readonly given?: { readonly fields: ReadonlyMap<string, Field>; readonly extensible: boolean }
  readonly generated?: boolean
  readonly filled?: boolean
  readonly schemaless?: boolean
  readonly presentation?: Presentation
  /** Its first records, as they are written. */
  readonly records?: { readonly json: Json; readonly at: Position }
}

export interface MoveTable {
  readonly resource: Cell
  readonly moves: readonly Row<'moves'>[]
}

export interface EndpointRow extends Row<'endpoints'> {
  /** From an OpenAPI operation. With it, `method` and `path` are taken as written, and no `does` means open. */
  readonly given?: GivenEndpoint
  /** For a path parameter, the field that it selects by, where that has another name. Only `x-ninefold` says this. */
  readonly pathFields?: ReadonlyMap<string, Cell>
}

interface GivenEndpoint {
  /** Its members are read only for an endpoint whose `does` is stated. */
  readonly declared: Declared
  /** These three stand where the row has no such cell. */
  readonly status: OrOpen<number>
  readonly request: OrOpen<Payload>
  readonly response: OrOpen<Payload>
  /** From `security`. A `roles` cell adds to it. Without it, access follows part 5 as in Markdown. */
  readonly access?: OrOpen<Access>
  /** For a member of the request, the field, where that has another name. */
  readonly inputFields?: ReadonlyMap<string, Cell>
}

export interface SchemeRow extends Row<'schemes'> {
  /** From a security scheme, in place of `kind` and `where`. In `GivenEndpoint.access`, schemes go by name. */
  readonly given?: Scheme
}

export interface EventRow extends Row<'events'> {
  /** From an OpenAPI webhook or callback. With it, a missing `when` is open. */
  readonly declared?: Declared
}

export const TEMPLATE_KINDS = [
  'List body',
  'Item body',
  'Request body',
  'Reply body',
  'Event body',
  'Error body',
] as const

export interface TemplateBlock {
  readonly kind: (typeof TEMPLATE_KINDS)[number]
  /** Resources or endpoints. All, if there is none. */
  readonly for?: Cell
  readonly json: Json
  /** Of an `Error body` or a `Reply body`. */
  readonly mediaType?: string
  readonly at: Position
}

/** The parts that have a table of settings. In part 8, `Limit` is the column `setting`. */
export type SettingsPart = 'endpoints' | 'authentication' | 'events' | 'limits' | 'versioning'

/** A contract as it is written, in either form, before any cell is understood. */
export interface Tables {
  readonly title: string
  readonly file: string
  /** Whether the contract is Markdown, so that hints show tables and not keys of `x-ninefold`. */
  readonly markdown?: boolean
  /** The text of each file, for exact positions inside a template. */
  readonly sources?: ReadonlyMap<string, string>
  /** The base path to use where no `Base path` is set. */
  readonly basePath?: string
  /** Some rows could not be read, so a name that is unknown or unused may be no fault of its own. */
  readonly lacksRows?: boolean
  readonly parts: Readonly<Record<PartName, Omit<Part, 'open'>>>
  readonly shapes: readonly ShapeTable[]
  /** The named schemas, besides shapes, that a `type` may name. */
  readonly definitions?: (name: string) => Definition | undefined
  readonly machines: readonly MoveTable[]
  readonly endpoints: readonly EndpointRow[]
  readonly parameters: readonly Row<'parameters'>[]
  readonly effects: readonly Row<'effects'>[]
  /** A setting's name may be in any letter case, with or without its spaces. */
  readonly settings: Readonly<Record<SettingsPart, readonly Row<'settings'>[]>>
  readonly templates: readonly TemplateBlock[]
  readonly schemes: readonly SchemeRow[]
  readonly roles: readonly Row<'roles'>[]
  readonly events: readonly EventRow[]
  readonly errors: readonly Row<'errors'>[]
  readonly versions: readonly Row<'versions'>[]
  readonly changes: readonly Row<'changes'>[]
}
