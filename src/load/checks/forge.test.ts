import { expect, test } from 'vitest'
import { FORGE_TEXT } from '../../../test/support/forge.js'
import { edited, findings, load } from '../../../test/support/markdown.js'

test('the contract that uses lookups, expansion, first records and replies has no diagnostic', () =>
  expect(findings(FORGE_TEXT)).toEqual([]))

test.each([
  ['/orgs/{org.name}/repos | list', '/orgs/{org.nome}/repos | list', 'unknown-field', 'Org has no field "nome"'],
  [
    '/orgs/{org.name}/repos | list',
    '/orgs/{name.id}/repos | list',
    'bad-parameter',
    'is not a reference to one record',
  ],
  ['{issue.repo.name}/comments |', '{issue.repo.url}/comments |', 'bad-parameter', 'is derived'],
  ['{issue.repo.name}/comments |', '{issue.labels}/comments |', 'bad-parameter', 'is no value that a path can hold'],
  ['| 1..200 | | |', '| 1..200 | | expanded |', 'conflicting-rules', 'is not a reference'],
  ['| | immutable, cascade', '| | write-only, expanded', 'conflicting-rules', 'cannot have both'],
  ['| expand | issue |', '| expand | text |', 'bad-parameter', 'cannot be expanded'],
  ['| expand | issue |', '| expand | issue.repo |', 'bad-parameter', 'is hidden'],
  ['"${self.labels}"', '"${self.labels.map(l, l.note)}"', 'hidden-field-shown', '"note"'],
  ['"motto": "Ship it"', '"motto": ""', 'bad-record', 'In record 1 of Server, motto'],
  ['"id": 1, "motto": "Ship it"', '"id": 1', 'bad-record', 'motto is required'],
  ['"Ship it" }', '"Ship it", "moto": 1 }', 'bad-record', '"moto" is not a field'],
  ['"Ship it" }]', '"Ship it" },]', 'bad-record', 'not JSON'],
  ['"Ship it" }', '"Ship it" }, { "id": 2, "motto": "Two" }', 'no-selection', 'does not say which Server'],
  ['Records of Server', 'Records of Sever', 'unknown-shape', '"Sever"'],
  ['| 1..80 | |\n', '| 1..80 | |\n| by | string | yes | | owner |\n', 'bad-record', 'belongs to its owner'],
  ['| /ping | reply | | 204 | |', '| /ping | reply | | 200 | Label |', 'bad-payload', 'cannot have a Response'],
  ['| /version | reply | | 200', '| /version | reply | | 204', 'bad-payload', 'allows no body'],
  ['"ok"', '{}', 'bad-template', 'must be one string'],
  ['Reply body for GET /version', 'Reply body for GET /server', 'no-effect', 'does not do "reply"'],
  ['`any()`', '`origin`', 'expression-name', 'There is no "origin" here'],
  ['r.name == self.name', 'r.url == self.url', 'origin-in-rule', 'a client can choose'],
  ['`any()`', "`'k' + any()`", 'expression-type', 'nothing can be computed from it'],
  ['`self.name.upper()`', '`any()`', 'unrepeatable-expression', 'any()'],
  ['| by name |', '| by nome |', 'unknown-field', 'Label has no field "nome"'],
  ['| by name |', '| by note |', 'bad-value', 'is hidden'],
  ['| by name |', '| name |', 'unknown-word', 'is not a value of "List order"'],
])('%s as %s is reported', (from, to, code, words) => {
  const [first] = load(edited(FORGE_TEXT, [from, to])).diagnostics
  expect(first).toMatchObject({ code, message: expect.stringContaining(words), hint: expect.stringMatching(/\w/) })
})
