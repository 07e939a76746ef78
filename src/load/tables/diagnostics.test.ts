import { expect, test } from 'vitest'
import { edited, findings, load, ORDERS, ROOMS } from '../../../test/support/markdown.js'

const NAME = '| name | string | | yes | 1..80 | | | |'
const nameAs = (cells) => [NAME, `| name | ${cells} |`]

// One fault gives one diagnostic, which underlines it.
test.each([
  ['unknown-part: 4. Endpionts', '## 4. Endpoints', '## 4. Endpionts'],
  ['unknown-column: Requierd', 'Required', 'Requierd'],
  ['unknown-table: | Who | Why |', '## 3.', '| Who | Why |\n| - | - |\n| a | b |\n\n## 3.'],
  ['unknown-table: <table>', '## 3.', '<table>\n\n## 3.'],
  ['misplaced: | Role | Description |', /\| Role \|[^#]*(## 6. Events\n)/, (all, next) => next + all.replace(next, '')],
  ['missing-heading: | Must hold |', '## 3.', '### Checks\n| Must hold |\n| - |\n| `false` |\n\n## 3.'],
  ['misplaced: Body size', '| Paging |', '| Body size | 1 KB |\n| Paging |'],
  ['misplaced: 6. Events', '## 6. Events', '## 6. Events\n\nNone.'],
  [
    'missing-heading: | Field | Type | Format | Required | Allowed values | Default | Server sets | Rules |',
    '### Customer',
    '',
  ],
  ['surplus-cells: ||', '`size(self.lines) > 0`', 'size(self.lines) > 0 || true'],
  ['short-row: | name | string | | yes |', NAME, '| name | string | | yes |'],
  ['unclosed: `', '`size(self.lines) > 0`', '`size(self.lines) > 0'],
  ['unclosed: <!--', '## 9.', '<!--\n## 9.'],
  ['merge-conflict: <<<<<<< HEAD', '## 9.', '<<<<<<< HEAD\n## 9.'],
  ['bad-template: $', '"${items}"', '${items}'],
  ['unknown-word: List bdoy', 'List body', 'List bdoy'],
  ['unread-template: {', '### List body', '### The envelope'],
  ['unknown-shape: strng', ...nameAs('strng | | yes | 1..80 | | |')],
  ['unknown-shape: Lien', 'list of Line', 'list of Lien'],
  ['not-a-resource: Line', 'Customer id', 'Line id'],
  ['unknown-format: emial', '| email | yes', '| emial | yes'],
  ['unknown-word: maybe', ...nameAs('string | | maybe | | | |')],
  ['unknown-word: idd', '| id |\n', '| idd |\n'],
  ['unknown-word: primary key', '| id |\n', '| primary key |\n'],
  ['bad-value: 80..1', '1..80', '80..1'],
  ['bad-value: 1-80', '1..80', '1-80'],
  ['bad-value: standard | gold', 'standard, gold', '`standard | gold`'],
  ['bad-value: [standard, gold]', 'standard, gold', '[standard, gold]'],
  ['bad-value: max 80', '1..80', 'max 80'],
  ['bad-value: 1..80', '1..80', '1..80, a'],
  ['bad-value: 1.5..80', '1..80', '1.5..80'],
  ['bad-value: many', '1..999', '1, many'],
  ['bad-value: standard / gold', 'standard, gold', 'standard / gold'],
  ['bad-value: standard，gold', 'standard, gold', 'standard，gold'],
  ['bad-value: standard` `gold', 'standard, gold', '`standard` `gold`'],
  ['bad-value: one of standard', 'standard, gold', 'one of standard, gold'],
  ['bad-value: standard (default)', 'standard, gold', 'standard (default), gold'],
  ['bad-value: silver or gold', 'standard, gold', 'standard, silver or gold'],
  ['bad-value: and gold', 'standard, gold', 'standard, silver, and gold'],
  ['bad-value: gold.', 'standard, gold', 'standard, gold.'],
  ['bad-value: free text', '1..80', 'free text'],
  ['bad-value: [a-z]+', '1..80', '[a-z]+'],
  ['bad-value: ~~age~~', NAME, `${NAME}\n| ~~age~~ | int | | no | | | | |`],
  ['bad-value: order.paid, order.settled', '| order.paid |', '| order.paid, order.settled |'],
  ['bad-value: 5m and 1h', /\| Retries \|[^|]*/, '| Retries | 1m 30s, 5m and 1h '],
  ['bad-value: 200,404', '1..999', '200,404'],
  ['bad-value: 1,5', NAME, `${NAME}\n| weight | number | | no | 1,5, 2,5 | | | |`],
  ['bad-value: 500,1,000', '1..999', '500,1,000'],
  ['bad-value: 1..1.000', '1..999', '1..1.000'],
  ['bad-value: 1.000', '1..999', '500, 1.000'],
  ['bad-value: 1,000+', 'standard, gold', 'standard, 1,000+'],
  [
    'not-a-resource: self.a > 1',
    '## 3.',
    '### Tag\n| Field | Type |\n| a | int |\n\n| Must hold |\n| self.a > 1 |\n## 3.',
  ],
  ['not-a-resource: a', '### Order\n', '### Tag\n| Field | Type | Rules |\n| a | string | unique |\n\n### Order\n'],
  ['bad-pattern: /(a/', '1..80', '`/(a/`'],
  ['bad-pattern: /a/i', '1..80', '1..80; `/a/i`'],
  ['bad-pattern: /a/', '1..999', '/a/'],
  ['duplicate: name', NAME, `${NAME}\n${NAME}`],
  ['bad-default: tier', '| standard |', '| silver |'],
  ['conflicting-rules: name', ...nameAs('string | | yes | | | | derived')],
  ['conflicting-rules: name', ...nameAs('string | | yes | | | | cascade')],
  ['conflicting-rules: name', ...nameAs('string | | yes | | | | tenant')],
  ['conflicting-rules: customer_id', 'immutable', 'detach'],
  ['conflicting-rules: total', '| recomputed |', '| recomputed, immutable |'],
  ['endless-shape: next', '| sku |', '| next | Line | yes | |\n| sku |'],
  ['unfilled-field: /customers', ...nameAs('string | | yes | | | | read-only')],
  ['unknown-state: plased', '| place | placed', '| place | plased'],
  ['missing-cell: | | ship | shipped | | | | `tracking_number = input.tracking_number` |', '| paid | ship', '| | ship'],
  ['bad-move: draft', '| | create |', '| draft | create |'],
  ['bad-value: half an hour', '30 minutes', 'half an hour'],
  ['unknown-error: order_emtpy', '| order_empty | |', '| order_emtpy | |'],
  ['unknown-field: payed_at', '`paid_at =', '`payed_at ='],
  ['bad-assignment: status', '`paid_at = now`', "`paid_at = now; status = 'paid'`"],
  ['bad-value: paid_at == now', 'paid_at = now', 'paid_at == now'],
  ['expression-name: lnies', 'size(self.lines)', 'size(self.lnies)'],
  ['unreachable-state: status', 'cancelled, expired', 'cancelled, expired, lost'],
  ['timer-cycle: wait', '| paid | ship', '| paid | wait | paid | 0s | | | |\n| paid | ship'],
  ['unmade-move: reopen', '| paid | ship', '| cancelled | reopen | draft | | | | |\n| paid | ship'],
  ['unmade-move: cancel', /\| draft, placed .*\n/, '$&| draft | cancel | expired | | `true` | | |\n'],
  ['unknown-word: PSOT', '| POST | /customers', '| PSOT | /customers'],
  ['bad-path: customers', '| /customers |', '| customers |'],
  ['bad-path: /customers?x=1', '| /customers |', '| /customers?x=1 |'],
  ['unknown-field: orderId', '/orders/{id}', '/orders/{orderId}'],
  ['unknown-move: get', 'read Customer', 'get Customer'],
  ['unknown-shape: Custmer', 'list Customer', 'list Custmer'],
  ['unknown-role: clrek', 'clerk, admin', 'clrek, admin'],
  ['bad-value: anyone, admin', 'clerk, admin', 'anyone, admin'],
  ['bad-value: 404', '| 201 |', '| 404 |'],
  ['missing-cell: custom', 'read Customer', 'custom'],
  ['bad-payload: /customers/{id}', '| 204 | |', '| 204 | Customer |'],
  ['bad-payload: /orders/{id}/pay', 'Payment | 200 | Order', 'Payment | 200 | Payment'],
  ['unguarded-records: /customers', 'clerk, admin', 'anyone'],
  ['no-selection: /customer', '/customers/{id}', '/customer'],
  ['loose-selection: /customers/{name}', '/customers/{id}', '/customers/{name}'],
  ['clashing-paths: /customers/{customer_id}', '/customers/{customer_id}/orders', '/customers/{customer_id}'],
  ['clashing-paths: /events', '| GET | /webhooks', '| GET | /events'],
  ['clashing-paths: /oauth/token', '| POST | /webhooks', '| POST | /oauth/token'],
  ['clashing-paths: /_ninefold/hooks', '/webhooks', '/_ninefold/hooks'],
  ['unknown-endpoint: list Ordre', '| list Order | status', '| list Ordre | status'],
  ['bad-parameter: total', 'at least', 'contains'],
  ['bad-parameter: lines', 'created_at, total', 'created_at, lines'],
  ['bad-parameter: secret', '| list Customer | q | name', '| list Webhook | q | secret'],
  ['bad-parameter: q', '| list Customer | q', '| read Customer | q'],
  ['clashing-parameters: limit', '| min_total |', '| limit |'],
  ['unknown-word: curser', '| Paging | cursor', '| Paging | curser'],
  ['duplicate: offset', '| Position', '| Paging | offset |\n| Position'],
  ['bad-value: X-Api-Key', 'header X-Api-Key', 'X-Api-Key'],
  ['bad-value: read Order', '| pay Order |\n', '| read Order |\n'],
  ['bad-subscription: url', 'webhook secret, ', ''],
  ['unraised-event: events', '| order.paid |', '| order.settled |'],
  ['unraised-error: not fuond', '| not found |', '| not fuond |'],
  ['duplicate: stale', '| too large |', '| stale |'],
  ['bad-value: 500 per second', '500 per second per caller', '500 per second'],
  ['bad-value: 200', '| 20 |', '| 200 |'],
  ['unknown-version: 2026-10-02', 'Default version | 2026-10-01', 'Default version | 2026-10-02'],
  ['bad-value: 2025-02-30', '2025-06-30', '2025-02-30'],
  ['bad-value: 06/07/2025', '2025-06-30', '06/07/2025'],
  ['unknown-field: teir', '| Customer | tier', '| Customer | teir'],
  ['duplicate: lines', 'renamed from items', 'renamed from note'],
  ['unusable-version: name', '| Customer | tier', '| Customer | name'],
  ['bad-path: 9. Versioning', 'header Orders-Version', 'path'],
])('%s', (expected, from, to) => {
  expect(findings(edited(ORDERS, [from, to]))).toEqual([expected])
})

test('faults in different parts are all reported at once, in order', () => {
  const text = edited(ORDERS, ['64 KiB', '64 KiBs'], ['| unique |', '| uniqe |'], ['input.amount', 'input.amuont'])
  expect(findings(text)).toEqual(['unknown-word: uniqe', 'expression-name: amuont', 'bad-value: 64 KiBs'])
})

test('a misspelt heading is reported once, not at each use of the name', () => {
  expect(findings(edited(ORDERS, ['### Customer', '### Custmer']))).toEqual(['unknown-shape: Customer'])
})

test('the hint has the nearest known word', () => {
  const [{ hint }] = load(edited(ORDERS, ['one of', 'one off'])).diagnostics
  expect(hint).toBe('Did you mean "one of"?')
})

test.each([
  ['Order pay', 'Write "pay Order".'],
  ['order.paid', 'Write "pay Order".'],
  ['an Order is created', 'Write "create Order".'],
  ['Customer deleted', 'Write "delete Customer".'],
  ['Order goes astray', 'Write an action or a move first, as in "update Order".'],
])('the hint turns "%s" round', (when, hint) => {
  expect(load(edited(ORDERS, ['| pay Order |\n', `| ${when} |\n`])).diagnostics).toMatchObject([
    { message: `"${when}" has the resource before the action.`, hint },
  ])
})

test('a path parameter may feed an expression in place of selecting', () => {
  const route = [
    '| /bookings | list Booking | | 200 | Booking | | `self.member == caller.id',
    '| /by/{who} | list Booking | | 200 | Booking | | `self.member == params.who',
  ]
  expect(findings(edited(ROOMS, route))).toEqual([])
})

test('an owned resource is refused while nothing says who is calling', () => {
  const text = edited(ROOMS, [/(## 5. Authentication)[^#]*/, '$1\n\nNot shown.\n\n'])
  expect(findings(text)).toEqual(['unguarded-records: member'])
})

test('a slip that would be silent at run time is a warning', () => {
  const codesFor = (from, to) => load(edited(ORDERS, [from, to])).diagnostics.map(({ code }) => code)
  expect(codesFor('update Customer | Customer', 'update Customer |')).toEqual(['no-effect'])
  expect(codesFor('| note | string or null | | no | ..500 |', '| note | Customer | | no | |')).toEqual([
    'copied-record',
  ])
})
