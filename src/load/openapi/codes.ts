import type { Catalogue } from '../diagnostics/catalogue.js'

export const OPENAPI_CODES = {
  'bad-x-ninefold': {
    severity: 'error',
    about: '`x-ninefold` has an unknown key, a value of the wrong kind, or stands where it means nothing.',
  },
  'unknown-schema': {
    severity: 'error',
    about: 'The `schema` of a resource names no schema that describes an object.',
  },
  'bad-overlay': { severity: 'error', about: 'An overlay, or one of its actions, cannot be applied.' },
  'unmatched-target': {
    severity: 'warning',
    about: 'The target of an overlay’s action matches nothing, so the action changes nothing.',
  },
  'repeated-key': { severity: 'warning', about: 'A mapping has the same key twice. The last value counts.' },
  'misspelt-key': {
    severity: 'warning',
    about: 'A key of the document or of an operation is nearly one of OpenAPI’s. It is ignored.',
  },
  'newer-openapi': { severity: 'warning', about: 'The version of OpenAPI is later than 3.2. It is read as 3.2.' },
  'broken-reference': {
    severity: 'warning',
    about: 'A `$ref` or a link leads nowhere. In place of a schema, any value is allowed; anything else is left out.',
  },
  'remote-reference': {
    severity: 'warning',
    about: 'A `$ref` names an http or https address, and `--fetch-refs` was not given. It counts as broken.',
  },
  'ignored-beside-reference': {
    severity: 'warning',
    about: 'Before OpenAPI 3.1, a keyword beside `$ref` has no effect.',
  },
  'odd-path': {
    severity: 'warning',
    about: 'A path lacks its leading slash, or has a key that is nearly a method.',
  },
  'shadowed-operation': { severity: 'warning', about: 'Another operation takes the same requests.' },
  'repeated-operation-id': {
    severity: 'warning',
    about: 'Two operations have the same `operationId`. Links lead to the first.',
  },
  'odd-server': { severity: 'warning', about: 'A server’s address has a variable with no default.' },
  'odd-parameter': {
    severity: 'warning',
    about: 'A parameter has no name or place, or the path and its parameters disagree.',
  },
  'odd-response': {
    severity: 'warning',
    about: 'A response has a status that HTTP lacks, or a body that its status forbids.',
  },
  'odd-keyword': {
    severity: 'warning',
    about: 'A schema’s keyword has a value that it cannot take. It is read as it was plainly meant, or else ignored.',
  },
  'odd-pattern': {
    severity: 'warning',
    about: 'A pattern is not a JavaScript regular expression, so it is ignored.',
  },
  'mistyped-value': {
    severity: 'warning',
    about:
      'A default or an allowed value does not fit its own schema. It is converted; a default that cannot be is ignored.',
  },
  'null-not-listed': {
    severity: 'warning',
    about: 'A schema is nullable, but its `enum` lacks `null`, so `null` is refused.',
  },
  'unusable-scheme': {
    severity: 'warning',
    about: 'A security scheme is not defined, or is of a kind that cannot be checked here. It admits nobody.',
  },
} as const satisfies Catalogue

export type Code = keyof typeof OPENAPI_CODES
