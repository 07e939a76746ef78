import { expect, test } from 'vitest'
import { edited, load, meaning, ORDERS, plain, ROOMS } from '../../../test/support/markdown.js'
import { nameOf } from '../../model/endpoints.js'
import { openPartFor } from '../../model/openness.js'

const endpoint = (contract, name) => contract.endpoints.find((one) => nameOf(one) === name)

function field(type, allowed = '', fallback = '') {
  const text = `## Resources\n### Tag\n| Field | Type | Rules |\n| n | int | id |\n### Thing\n| Field | Type | Allowed values | Default |\n| x | ${type} | ${allowed} | ${fallback} |`
  return meaning(text).shapes.Thing.fields.x
}

const string = { type: 'string' }

test.each([
  ['string or null', '', { ...string, nullable: true }],
  ['`string | null`', 'a, null', { ...string, nullable: true, enum: ['a'] }],
  ['list of string or null', '', { type: 'array', items: string, nullable: true }],
  ['list of (string or null)', '', { type: 'array', items: { ...string, nullable: true } }],
  ['List<Tag>', '', { type: 'array', items: { ref: 'Tag' } }],
  ['list of [Tag](#tag) ids', '..3', { type: 'array', items: { type: 'integer', reference: 'Tag' }, maxItems: 3 }],
  [
    'map of strings',
    '1..2; /^a/',
    { type: 'object', additionalProperties: { ...string, pattern: '^a' }, minProperties: 1, maxProperties: 2 },
  ],
  ['date-time', '', { ...string, format: 'date-time' }],
  ['number', '−1.5..10,000', { type: 'number', minimum: -1.5, maximum: 10_000 }],
  ['integer', '0..9223372036854775807', { type: 'integer', minimum: 0, maximum: '9223372036854775807n' }],
  ['integer', '1, 2,3', { type: 'integer', enum: [1, 2, 3] }],
  ['string', '1, 02, true', { ...string, enum: ['1', '02', 'true'] }],
  [
    'string',
    `"a, b", d'or, l'eau, "", \`TBD\`, open`,
    { ...string, enum: ['a, b', "d'or", "l'eau", '', 'TBD', 'open'] },
  ],
  [
    'string',
    '`/^(a|b;c){1,2}\\/[/]$/`; 1..9',
    { ...string, pattern: '^(a|b;c){1,2}\\/[/]$', minLength: 1, maxLength: 9 },
  ],
  ['string', '/^_a*b*\\.\\d$/', { ...string, pattern: '^_a*b*\\.\\d$' }],
  ['string', '/a, /b', { ...string, enum: ['/a', '/b'] }],
  ['string', 'text/html, image/png', { ...string, enum: ['text/html', 'image/png'] }],
])('the type %s, allowing %s', (type, allowed, schema) => {
  expect(field(type, allowed).schema).toEqual(schema)
})

test.each([
  ['string', '007', '007'],
  ['list of integer', '500, 1,000', [500, 1000]],
  ['string', "''", ''],
  ['string', '`?`', '?'],
  ['string', '?', undefined],
  ['string or null', 'null', null],
  ['integer', '0', 0],
  ['boolean', 'no', false],
  ['list of string', '[]', []],
  ['list of string', 'empty', []],
  ['list of string', '`empty`', ['empty']],
  ['date-time', '2030-01-31', '2030-01-31T00:00:00Z'],
  ['list of integer', '1, 2', [1, 2]],
  ['object', '`{"a": [1]}`', { a: [1] }],
])('a %s may default to %s', (type, written, value) => {
  expect(field(type, '', written).default).toEqual(value)
})

test.each([
  [ORDERS, '| draft, placed |', '| draft or placed |'],
  [ORDERS, '| | create |', '| (none) | create |'],
  [ORDERS, '| clerk, admin |', '| clerk, or admin |'],
  [ORDERS, 'cancel Order, expire Order', 'cancel Order or expire Order'],
  [ORDERS, 'webhook secret, shown once', 'webhook secret and shown once'],
  [ORDERS, '| 1..80 | | | |', '| 1..80 | | | none |'],
  [ORDERS, '500 per second per caller | |', '500 per second per caller | all |'],
  [ORDERS, '### List body', '### List body for all'],
  [ORDERS, '### List body', '### List body for Customer, Order and Webhook'],
  [ORDERS, '| Role | Description', '| Roles | Description'],
  [ORDERS, '| Endpoint | Parameter', '| Endpoints | Query parameter'],
  [ROOMS, 'body for Booking', 'body (for Booking):'],
  [ROOMS, '| Must hold |', '### Must hold\n| Must hold |'],
  [ROOMS, /(\| Must hold [^#]*)(.*)(?=## 3)/s, '$2### Rules for Booking\n$1'],
])('spelling %# means what it plainly means', (text, from, to) => {
  expect(meaning(edited(text, [from, to]))).toEqual(meaning(edited(text)))
})

test('a name with "or" in it stays whole', () => {
  const { machines } = meaning(edited(ORDERS, [/\bplaced\b/g, 'sent or placed']))
  expect(machines.Order.transitions.at(-1).from).toEqual(['draft', 'sent or placed'])
})

test('Sets keeps separators that stand in strings and brackets', () => {
  const text = edited(ORDERS, ['`paid_at = now`', "`note = ['a;b', 'c=d'][0]`; `self.paid_at = now`"])
  expect(meaning(text).machines.Order.transitions[2].sets).toEqual([
    { field: 'note', value: { text: "['a;b', 'c=d'][0]" } },
    { field: 'paid_at', value: { text: 'now' } },
  ])
})

test('an endpoint has the settings, limits and templates that apply to it', () => {
  const { contract } = load(ORDERS)
  expect(plain(endpoint(contract, 'GET /customers/{customer_id}/orders'))).toMatchObject({
    does: { kind: 'list', resource: 'Order' },
    pathFields: { customer_id: 'customer_id' },
    access: { anyone: false, roles: [] },
    parameters: [{ test: 'one of' }, { name: 'min_total', field: 'total' }, { fields: ['created_at', 'total'] }],
    settings: { paging: { kind: 'cursor', sizeParameter: 'limit', defaultSize: 20, largestSize: 100 } },
    templates: { list: { json: { data: '${items}' } } },
    limits: { bodySize: { value: 65_536 }, timeOut: { value: 10_000 } },
  })
  const { rates } = endpoint(contract, 'GET /webhooks').limits
  expect(rates.map(({ count }) => count)).toEqual([500, 5])
  expect(rates[0]).toBe(contract.limits.rates[0])
})

test('the narrowest setting and template win, in whatever order they stand', () => {
  const contract = meaning(
    edited(
      ROOMS,
      [
        '| Paging | offset',
        '| List order | newest first | GET /bookings |\n| List order | oldest first | Booking |\n| Base path | /api/ | |\n| Paging | offset',
      ],
      [
        '## 5.',
        '### Item body for GET /me\n```json\n{"me": "${self}"}\n```\n### Item body\n```\n{"data": "${self}"}\n```\n## 5.',
      ],
    ),
  )
  expect(contract.basePath).toBe('/api')
  expect(endpoint(contract, 'GET /bookings').settings.listOrder).toBe('newest first')
  expect(['GET /me', 'PUT /me', 'GET /rooms'].map((name) => endpoint(contract, name).templates.item?.json)).toEqual([
    { me: '${self}' },
    { data: '${self}' },
    undefined,
  ])
  expect(['PUT /me', 'POST /tags'].map((name) => endpoint(contract, name).settings.requestBodies)).toEqual([
    'form',
    'JSON',
  ])
})

test('a JWT scheme has the settings of part 5, and admits nobody while its issuer is open', () => {
  const withIssuer = (issuer) =>
    edited(ROOMS, [
      '| token | Bearer |',
      `| token | JWT |\n\n| Setting | Value |\n|-|-|\n| Issuer | ${issuer} |\n| Roles claim | groups |`,
    ])
  expect(meaning(withIssuer('<https://id.example/>')).authentication.schemes).toEqual([
    { name: 'token', kind: 'JWT', issuer: 'https://id.example/', rolesClaim: 'groups' },
  ])
  expect(meaning(withIssuer('TBD')).authentication.schemes).toEqual([])
})

test('changes are read against the names of their own version', () => {
  const older =
    '| 2025-09-01 | Order | items | renamed from goods |\n| 2025-09-01 | Order | count | removed, was `size(self.lines)` |\n'
  expect(meaning(edited(ORDERS, [/$/, older])).versioning.changes.slice(2)).toEqual([
    { version: '2025-09-01', shape: 'Order', field: 'items', kind: 'renamed', from: 'goods' },
    { version: '2025-09-01', shape: 'Order', field: 'count', kind: 'removed', was: { text: 'size(self.lines)' } },
  ])
})

const without = (title) => [new RegExp(`(## \\d. ${title}.*)[^]*?(?=\\n## |$)`), '$1\n\nNot shown.\n']

test.each(['What', 'Resources', 'States', 'Endpoints', 'Events', 'Errors', 'Limits', 'Versioning'])(
  'the rest of a contract has no error while the part "%s" is open',
  (title) => {
    for (const text of [ORDERS, ROOMS]) {
      const { contract, diagnostics } = load(edited(text, without(title)))
      expect(diagnostics).toEqual([])
      expect(Object.values(contract.parts).filter(({ state }) => state === 'open')).toHaveLength(1)
    }
  },
)

test.each([
  ['an open status', ['| 201 | Room |', '| ? | Room |'], 'POST /rooms', 'endpoints'],
  ['an empty status', ['| 201 | Room |', '| | Room |'], 'POST /rooms', 'endpoints'],
  ['open roles', ['| Room | manager |', '| Room | TBD |'], 'POST /rooms', 'endpoints'],
  ['an open scheme', ['| Bearer |', '| not shown |'], 'GET /rooms', 'authentication'],
  ['an open guard', ['`!get(self.room).retired`', '?'], 'POST /rooms/{room}/bookings', 'states'],
  ['an open part 3', without('States'), 'POST /rooms/{room}/bookings', 'states'],
  ['an open part 2', without('Resources'), 'GET /rooms', 'endpoints'],
  ['an open rule', ['`self.start < self.end`', 'TBD'], 'POST /rooms/{room}/bookings', 'resources'],
  ['open rules on the id', ['| id, owner |', '| TBD |'], 'GET /me', 'endpoints'],
  ['an open type', ['| seats | integer', '| seats | ?'], 'POST /rooms', undefined],
])('%s is an open point, and fails closed', (_, edit, name, part) => {
  const points = (contract) => Object.values(contract.parts).flatMap(({ open }) => open).length
  const { contract, diagnostics } = load(edited(ROOMS, edit))
  expect(diagnostics.filter(({ severity }) => severity === 'error')).toEqual([])
  expect(openPartFor(contract, endpoint(contract, name))).toBe(part)
  expect(points(contract)).toBeGreaterThan(points(load(ROOMS).contract))
})

test.each([
  ['endpoints', /\| Paging .*\n/, '"Paging" is open for GET /customers'],
  ['endpoints', /\| List order .*\n/, '"List order" is open'],
  ['endpoints', /\| Unknown fields .*\n/, '"Unknown fields" is open'],
  ['authentication', '15 minutes', '"Lifetime" is open for the scheme "token"'],
  ['events', 'Standard Webhooks', '"Signature" is open'],
  ['events', /\| Retries .*\n/, '"Retries" is open'],
  ['events', /### Event body[^#]*/, '"Event body" is open'],
  ['errors', /\| in use .*\n/, 'problem details: in use (409).'],
  ['errors', /### Error body[^#]*/, '"Error body" is open'],
  ['limits', /\| Largest .*\n/, '"Largest page size" is open'],
  ['limits', /\| Idempotency keys .*\n/, '"Idempotency keys kept" is open'],
  ['versioning', /\| Default version .*\n/, '"Default version" is open'],
])('%s has one open point without %s', (part, removed, message) => {
  const { parts } = meaning(edited(ORDERS, [removed, '']))
  expect(Object.entries(parts).flatMap(([name, { open }]) => open.map((point) => [name, point.message]))).toEqual([
    [part, expect.stringContaining(message)],
  ])
})

test('a filter for several resources goes to their lists alone', () => {
  const contract = meaning(edited(ORDERS, ['| list Customer | email | email |', '| Customer, Order | key | id |']))
  const filtered = contract.endpoints.filter(({ parameters }) => parameters.some(({ name }) => name === 'key'))
  expect(filtered.map(nameOf).sort()).toEqual(['GET /customers', 'GET /customers/{customer_id}/orders', 'GET /orders'])
})
