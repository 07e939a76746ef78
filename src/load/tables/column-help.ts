import { SCHEME_KINDS } from '../../model/authentication.js'
import type { Column, TableKind } from './tables.js'

const GUARD = 'an expression, or nothing'
const OTHERWISE = 'a code or a condition of part 7'
const SETS = '`field = expression`, or nothing'

/** What to write in each column. */
export const COLUMN_HELP: { readonly [Kind in TableKind]: Record<Exclude<Column<Kind>, 'description'>, string> } = {
  fields: {
    field: 'the name of the field',
    example: 'a value that a request may have, or nothing',
    type: 'a type, such as "string", "integer" or "list of string"',
    format: 'a format, such as "email" or "date-time", or nothing',
    required: '"yes" or "no"',
    allowedValues: 'values (a, b), a range (1..80) or a /pattern/, or nothing',
    default: 'a value, or nothing',
    serverSets: 'an expression, such as `uuid()` or `now`, or nothing',
    rules: 'rules, such as "unique" or "immutable", or nothing',
    fill: 'an expression that gives stored records a value, such as `old.name`, or nothing',
  },
  formerNames: { renamedFrom: 'the name that the resource had before' },
  mustHold: { mustHold: 'an expression, such as `self.start < self.end`', otherwise: OTHERWISE },
  visibleIf: { visibleIf: 'an expression, such as `self.author == caller.id`' },
  moves: {
    from: 'the states that the move starts from',
    move: 'the name of the move',
    to: 'the state that the move leads to',
    after: 'a duration, such as "30 minutes", a time, such as `self.due_at`, or nothing',
    onlyIf: GUARD,
    otherwise: OTHERWISE,
    sets: SETS,
    handler: 'the name of a function, or nothing',
  },
  endpoints: {
    method: 'a method, such as GET or POST',
    path: 'a path, such as /notes/{id}',
    does: 'an action and a resource, such as "create Note", or "custom" with a Handler',
    request: 'a resource or shape, or nothing if no body is needed',
    status: 'the status of success, such as 200',
    response: 'a resource or shape, or nothing if no body is sent',
    roles: 'roles of part 5, "anyone", or nothing for every known caller',
    selects: GUARD,
    onlyIf: GUARD,
    otherwise: OTHERWISE,
    sets: SETS,
    handler: 'the name of a function, or nothing',
    since: 'a version of part 9, or nothing',
  },
  parameters: {
    endpoint: 'an endpoint, as "list Note" or "GET /notes"',
    parameter: 'the name of the parameter',
    field: 'the field to filter or sort by',
    meaning: 'a meaning, such as "equals", "at least" or "sort by"',
    type: 'a type, such as "string" or "boolean"',
    default: 'a value, or nothing',
  },
  effects: {
    when: 'an action and a resource, such as "close Ticket"; an endpoint; or a resource, for all its writes',
    onlyIf: GUARD,
    forEach: 'an expression that gives a list, or nothing',
    does: 'create, put, update, delete or a move, and a resource, such as "create Audit"',
    selects: 'an expression about "other", such as `other.parent == self.id`',
    sets: SETS,
  },
  settings: {
    setting: 'the name of the setting',
    value: 'a value',
    appliesTo: 'endpoints, as "list Note" or "GET /notes", or nothing for all',
  },
  schemes: {
    scheme: 'a name for the scheme',
    kind: SCHEME_KINDS.map((kind) => `"${kind}"`)
      .join(', ')
      .replace(/, (?!.*, )/, ' or '),
    where: '"header N", "query N" or "cookie N" for a key, or the token path for OAuth',
    lifetime: 'a duration, such as "1 hour"',
    records: 'the resource of sessions or of keys, or nothing',
  },
  roles: { role: 'the name of the role' },
  events: { event: 'the type of the event', when: 'an action and a resource, such as "create Note"', onlyIf: GUARD },
  errors: {
    condition: 'a condition, such as "not found", or a sentence for an error of your own',
    status: 'a status, such as 409',
    code: 'a code, such as "not_found"',
    message: 'a message, or nothing to leave the wording to the service',
    body: 'a template in backticks, or nothing for the "Error body"',
    appliesTo: 'endpoints, or nothing for all',
  },
  versions: {
    version: 'the name of the version',
    deprecated: 'a date, such as 2030-01-31, or nothing',
    sunset: 'a date, such as 2030-01-31, or nothing',
  },
  changes: {
    version: 'the version that brought the change',
    resource: 'the resource or shape that changed',
    field: 'the field that changed',
    change: '"added", "renamed from x" or "removed, was `expression`"',
  },
}

/** A column as a table's header writes it. */
export const titleOf = (column: string): string =>
  column.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`).replace(/^./, (letter) => letter.toUpperCase())
