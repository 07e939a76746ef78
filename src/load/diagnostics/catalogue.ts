import type { Diagnostic } from '../../base/diagnostic.js'

/** Kinds of diagnostic, by code. `about` is the entry in docs/reference/diagnostics.md. */
export type Catalogue = Readonly<Record<string, { readonly severity: Diagnostic['severity']; readonly about: string }>>

const error = (about: string) => ({ severity: 'error', about }) as const
const warning = (about: string) => ({ severity: 'warning', about }) as const

export const MARKDOWN_CODES = {
  'empty-contract': error('The file has no text.'),
  'too-large': error('The file, or one line of a table, is past the size limit.'),
  unclosed: error('A comment, code fence or backtick is never closed, so what follows it would be misread.'),
  'merge-conflict': error('The file still holds the markers of a merge conflict.'),
  'no-parts': warning('No heading names any of the nine parts, so all are open.'),
  'unknown-part': error('A heading is a near miss for the title of a part.'),
  'unread-part': warning('A part has prose, but no table or template. It is treated as open.'),
  'unread-endpoint': warning('An endpoint has a heading but no row, so it is not served.'),
  'unknown-table': error('A table’s columns match no table of the language.'),
  'unknown-column': error('A column does not belong in this kind of table.'),
  'missing-heading': error('A table of fields or moves has no heading that names its resource.'),
  'surplus-cells': error('A row has more cells than its table has columns, often because of a bare `|`.'),
  'short-of-access': error(
    'A row ends before its Roles, Selects or Only if, so it might admit more callers than was meant.',
  ),
  'short-row': warning('A row has fewer cells than its table has columns. The last ones are read as empty.'),
  'bad-template': error('A template is not JSON, or is not in a code block.'),
  'unread-template': warning('A block of JSON holds `${…}`, but no heading says which template it is.'),
} satisfies Catalogue

export const ROW_CODES = {
  misplaced: error('A table, template or setting stands in the wrong part, or in a part that says "None."'),
  'missing-cell': error('A row lacks a required cell.'),
  duplicate: error('The same thing is defined or set twice.'),
  'unknown-word': error('A cell holds a word that its column does not know: a rule, meaning, setting or value.'),
  'unknown-format': warning('A format is not one that Ninefold checks, so any value passes.'),
  'unknown-shape': error('No type, resource or shape has this name.'),
  'unknown-field': error('The resource or shape has no such field.'),
  'unknown-state': error('The state field does not allow this state.'),
  'unknown-move': error('This is neither an action nor a move of the resource.'),
  'unknown-endpoint': error('No endpoint has this name or does this.'),
  'unknown-role': error('Part 5 lists no such role.'),
  'unknown-error': error('An `Otherwise` cell names neither a condition nor a code of part 7.'),
  'unknown-version': error('Part 9 lists no such version.'),
  'not-a-resource': error('A shape with no `id` field is used where stored records are needed.'),
  'bad-value': error('A cell is not in the form that its column needs, such as a duration, a size or a status.'),
  'bad-path': error('A path is not a template that a request could match.'),
  'bad-pattern': error('A pattern is not a regular expression.'),
  'bad-default': error('A default breaks the rules of its own field or parameter.'),
  'bad-move': error('The cells of a move contradict each other.'),
  'bad-parameter': error('A parameter names a field that it cannot select, filter or sort by.'),
  'bad-assignment': error('A `Sets` cell names a field that it may not change, or stands where nothing is written.'),
  'bad-effect': error('An effect has a `When` or a `Does` that is not allowed.'),
  'no-effect': warning('A cell or a row changes nothing.'),
} satisfies Catalogue

export const CHECK_CODES = {
  'conflicting-rules': error('A field has rules that cannot hold together, or that its type cannot have.'),
  'endless-shape': error('A shape requires a value of its own kind, so no finite value fits it.'),
  'copied-record': warning('A field has a resource as its type, where a reference to it may be meant.'),
  'bad-record': error('A first record breaks the rules of its fields, or its resource cannot have any.'),
  'bad-file': error('A `file` field is used where it cannot be uploaded, stored or served.'),
  'unfilled-field': error('An endpoint or an effect creates records, but nothing fills one of their required fields.'),
  'unreachable-state': warning('No series of moves leads to a state.'),
  'unmade-move': warning('No endpoint or timer makes a move, or an earlier row always takes its place.'),
  'timer-cycle': error('Timed moves with no delay form a cycle, and would never stop.'),
  'effect-loop': error('Effects create records in an endless cycle.'),
  'clashing-paths': error('Two endpoints match the same requests, or one takes a path that is already in use.'),
  'no-selection': error('An endpoint works on one record, but nothing says which.'),
  'loose-selection': warning('An endpoint works on one record, but its path may fit several.'),
  'bad-payload': error('An endpoint’s request, response and status do not fit together.'),
  'clashing-parameters': error('A query parameter has two meanings on one endpoint.'),
  'bad-accounts': error('The users, sessions, keys or memberships of part 5 lack something that they need.'),
  'unguarded-accounts': error(
    'An endpoint would let a caller reach another’s account or organisation, or choose its own role.',
  ),
  'unguarded-records': error('A resource with `tenant` or `owner` can be reached without a credential.'),
  'unraised-error': warning('Nothing can raise one of the contract’s own errors.'),
  'unraised-event': warning(
    'Nothing does what an event waits for, or a subscription can ask for one that is not listed.',
  ),
  'bad-subscription': error('A resource of webhook subscriptions lacks a field that deliveries need.'),
  'unusable-version': warning('A version lacks a field that a client must send.'),
} satisfies Catalogue
