import type { Problem } from '../../expr/problem.js'
import type { Catalogue } from '../diagnostics/catalogue.js'

export const EXPRESSION_CODES = {
  'expression-syntax': { severity: 'error', about: 'An expression is not CEL, or a `${` in a template is not closed.' },
  'expression-name': {
    severity: 'error',
    about: 'An expression uses a name, field, resource or function that its place does not have.',
  },
  'expression-type': {
    severity: 'error',
    about: 'A value is of a type that its operator, function or field cannot take, or a guard is not true or false.',
  },
  'never-matches': {
    severity: 'warning',
    about: 'A field is compared with, or set to, a literal that is not among its allowed values.',
  },
  'unrepeatable-expression': {
    severity: 'error',
    about: '`sequence`, `random`, `uuid`, `webhookSecret` or `any` is used where nothing stores its value.',
  },
  'set-later': { severity: 'error', about: '`Server sets` reads a field that the server has not set yet.' },
  'derived-cycle': { severity: 'error', about: 'A derived field depends on itself.' },
  'derived-recursion': {
    severity: 'warning',
    about: 'A derived field depends on the same field of other records, which fails if those records form a ring.',
  },
  'hidden-field-shown': {
    severity: 'error',
    about: 'A reply, a message or an event would show a `write-only` or `shown once` field.',
  },
  'secret-in-expression': {
    severity: 'error',
    about: 'An expression would copy a password or a token, or compares its stored hash with a text.',
  },
  'origin-in-rule': {
    severity: 'error',
    about: 'A stored value or a guard depends on `origin`, through a derived field.',
  },
  'unstored-time': { severity: 'error', about: '`After` reads the clock, other records or a derived field.' },
  'needs-scan': { severity: 'warning', about: 'No index can serve an expression, so it reads every record.' },
} satisfies Catalogue

export type ExpressionProblem = Omit<Problem, 'code'> & { readonly code: keyof typeof EXPRESSION_CODES }
