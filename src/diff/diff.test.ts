import { describe, expect, test } from 'vitest'
import { contractIn, edited, exampleText } from '../../test/support/examples.js'
import { diff } from './diff.js'

const NOW = Date.UTC(2026, 11, 1)

const examples = new Map(['orders', 'rooms', 'loans'].map((name) => [name, contractIn(exampleText(name), 'old.md')]))

const changesIn = (example, ...edits) =>
  diff(examples.get(example), contractIn(edited(exampleText(example), ...edits), 'new.md'), NOW)

/** Each change as `part code`, with a `!` if it breaks. */
const brief = (changes) => changes.map(({ part, code, breaking }) => `${part} ${code}${breaking ? '!' : ''}`)

const cases = (example, table) =>
  test.each(table)('%s', (_, from, to, ...expected) => {
    expect(brief(changesIn(example, [from, to]))).toEqual(expected)
  })

describe('one edit of Orders is one change for clients', () => {
  // biome-ignore format: one case a line
  cases('orders', [
    ['the purpose', 'Shops keep', 'Stores keep', 'purpose purpose-changed'],
    ['a tighter bound', '1..80', '1..40', 'resources request-bound-tightened!', 'resources stored-value-unfit!'],
    ['a looser bound that replies show', '1..80', '1..200', 'resources reply-bound-loosened!'],
    ['a looser bound that only requests have', '4..40', '4..60', 'resources request-bound-loosened'],
    ['a tighter bound that only replies have', '| 0.. | `sum', '| 1.. | `sum', 'resources stored-value-unfit!', 'resources reply-bound-tightened'],
    ['a bound in a nested shape', '1..999', '1..99', 'resources request-bound-tightened!', 'resources stored-value-unfit!'],
    ['a bound that a filter also has', '..254', '..100', 'resources request-bound-tightened!', 'resources stored-value-unfit!'],
    ['a lost value', 'EUR, GBP, USD', 'EUR, USD', 'resources request-value-removed!', 'resources stored-value-unfit!'],
    ['a new value', 'EUR, GBP, USD', 'EUR, GBP, USD, CHF', 'resources reply-value-added!'],
    ['another type', '| note | string', '| note | integer', 'resources request-type-changed!', 'resources stored-value-unfit!'],
    ['a field that becomes optional', '| name | string | | yes', '| name | string | | no', 'resources reply-field-became-optional!'],
    ['a field that becomes required', '| note | string or null | | no', '| note | string or null | | yes', 'resources request-field-became-required!'],
    ['a new optional field', '| note |', '| gift | boolean | | no | | | |\n| note |', 'resources request-field-added'],
    ['a new required field', '| note |', '| gift | boolean | | yes | | | |\n| note |', 'resources request-required-field-added!', 'resources stored-value-missing!'],
    ['a lost field', /\| note .*\n/, '', 'resources request-field-removed!'],
    ['a field that is hidden', '| ..500 | | |', '| ..500 | | write-only |', 'resources reply-field-removed!'],
    ['a field that is read-only', '| ..500 | | |', '| ..500 | | read-only |', 'resources request-field-removed!'],
    ['another default', '| standard |', '| gold |', 'resources request-default-changed!'],
    ['a new rule', '| 1..80 | | | |', '| 1..80 | | | unique |', 'resources rule-added!', 'resources stored-value-repeated!'],
    ['a lifted rule', '| unique |', '| |', 'resources rule-lifted'],
    ['another computation', 'l.quantity * l.unit_price', 'l.unit_price', 'resources server-sets-changed!', 'resources stored-formula-fails!'],
    ['a lost source state', 'draft, placed | cancel', 'draft | cancel', 'states move-removed!'],
    ['a further source state', 'draft, placed | cancel', 'draft, placed, paid | cancel', 'states move-added'],
    ['an open From', 'draft, placed | cancel', 'TBD | cancel', 'states opened!'],
    ['another target', '| expire | expired', '| expire | cancelled', 'states move-target-changed!'],
    ['a new move whose After is open', '| draft, placed | cancel', '| paid | void | cancelled | TBD | | | |\n| draft, placed | cancel', 'states move-added'],
    ['a shorter wait', '30 minutes', '10 minutes', 'states timer-shortened!'],
    ['a longer wait', '30 minutes', '1 hour', 'states timer-lengthened'],
    ['a tighter guard', 'size(self.lines) > 0', 'size(self.lines) > 1', 'states guard-tightened!'],
    ['a looser guard', 'input.amount == self.total', 'input.amount >= self.total', 'states guard-loosened'],
    ['an open guard', '`size(self.lines) > 0` | order_empty', 'TBD | order_empty', 'states opened!'],
    ['a lost assignment', '`paid_at = now`', '', 'states sets-changed!'],
    ['a lost endpoint', /\| DELETE \| \/webhooks.*\n/, '', 'endpoints endpoint-removed!'],
    ['another status', '| Order | 201', '| Order | 200', 'endpoints success-status-removed!'],
    ['a lost reply body', 'cancel Order | | 200 | Order', 'cancel Order | | 200 |', 'endpoints media-type-removed!'],
    ['a lost role', '| Payment | 200 | Order | clerk, admin', '| Payment | 200 | Order | admin', 'endpoints access-narrowed!'],
    ['a further role', 'delete Customer | | 204 | | admin', 'delete Customer | | 204 | | admin, clerk', 'endpoints access-widened'],
    ['a lost parameter', /\| list Order \| min_total.*\n/, '', 'endpoints parameter-removed!'],
    ['another meaning', 'total | at least', 'total | above', 'endpoints parameter-meaning-changed!'],
    ['a lost sort', 'created_at, total', 'created_at', 'endpoints request-value-removed!'],
    ['a renamed size parameter', 'Size parameter | limit', 'Size parameter | size', 'endpoints paging-changed!'],
    ['another order', 'newest first', 'oldest first', 'endpoints setting-changed!'],
    ['unknown fields ignored', '| refused', '| ignored', 'endpoints setting-relaxed'],
    ['no conditional requests', 'Conditional requests | yes', 'Conditional requests | no', 'endpoints setting-changed!'],
    ['no idempotency', /\| Idempotency header.*\n/, '', 'endpoints setting-changed!'],
    ['a base path', '| Paging |', '| Base path | /api |\n| Paging |', 'endpoints base-path-changed!'],
    ['a lost member of the list body', '"has_more": "${more}", ', '', 'endpoints reply-field-removed!'],
    ['a member that means something else', '${next}', '${nextUrl}', 'endpoints template-value-changed!'],
    ['a shorter token life', '15 minutes', '1 minute', 'authentication token-life-shortened!'],
    ['another header for the key', 'X-Api-Key', 'X-Key', 'authentication scheme-changed!'],
    ['a lost scheme', /\| key \| API key.*\n/, '', 'authentication scheme-removed!'],
    ['a lost trigger', 'cancel Order, expire Order', 'cancel Order', 'events trigger-removed!'],
    ['fewer retries', ', 2 hours', '', 'events retries-reduced!'],
    ['another signature', 'Standard Webhooks', 'none', 'events signature-changed!'],
    ['a moved stream', '| /events', '| /stream', 'events stream-removed!'],
    ['a lost member of the event body', '"timestamp": "${event.time}", ', '', 'events reply-field-removed!'],
    ['another error status', 'in use | 409', 'in use | 423', 'errors error-status-changed!'],
    ['another code', '| in_use', '| still_used', 'errors error-code-changed!'],
    ['another code of its own', /order_locked/g, 'locked', 'errors error-code-changed!'],
    ['another message', 'Add a line first.', 'It has no lines.', 'errors error-message-changed'],
    ['a lost member of the error body', ', "fields": "${fields}"', '', 'errors reply-field-removed!'],
    ['a lower rate', '500 per second', '50 per second', 'limits rate-lowered!'],
    ['a higher rate', '500 per second', '900 per second', 'limits rate-raised'],
    ['the same rate over a longer window', '500 per second', '30000 per minute', 'limits rate-raised'],
    ['a rate that more callers share', '500 per second per caller', '500 per second per tenant', 'limits rate-lowered!'],
    ['a smaller body', '64 KiB', '64 KB', 'limits limit-lowered!'],
    ['smaller pages', 'Largest page size | 100', 'Largest page size | 50', 'limits limit-lowered!'],
    ['another default page', 'Default page size | 20', 'Default page size | 10', 'limits default-page-size-changed!'],
    ['an earlier sunset', '2040-10-01', '2030-10-01', 'versioning sunset-earlier!'],
    ['a retired version dropped', /\| 2024-01-15.*\n/, '', 'versioning retired-version-removed'],
    ['a live version dropped', /\| 2025-09-01.*\n/, '', 'versioning version-removed!'],
    ['another selector', 'header Orders-Version', 'query version', 'versioning selector-changed!'],
    ['a lost translation', /.*renamed from items.*\n/, '', 'versioning request-field-removed!', 'versioning request-required-field-added!'],
  ])
})

describe('Rooms and Loans', () => {
  // biome-ignore format: one case a line
  cases('rooms', [
    ['a lost Must hold', /\| `self.start < self.end`.*\n/, '', 'resources guard-loosened'],
    ['a stricter Must hold', 'self.people <= get', 'self.people < get', 'resources guard-tightened!', 'resources stored-rule-broken!'],
    ['another error of a Must hold', '| too_small |\n', '| invalid |\n', 'resources guard-error-changed!'],
    ['detach becomes cascade', 'detach', 'cascade', 'resources rule-added!', 'resources rule-removed!'],
    ['a narrower Selects', 'params.retired \\|\\| !self.retired', '!self.retired', 'endpoints guard-tightened!'],
    ['another default of a parameter', '| boolean | false |', '| boolean | true |', 'endpoints request-default-changed!'],
    ['JSON for a form', 'Request bodies | form', 'Request bodies | JSON', 'endpoints media-type-removed!'],
    ['an endpoint that is settled', 'not shown | | not shown', 'list Tag | | 200', 'endpoints settled'],
    ['an event sent more often', '`old.state != self.state`', '', 'events guard-loosened'],
  ])
  // biome-ignore format: one case a line
  cases('loans', [
    ['a credential that is now needed', 'list Tool | | 200 | Tool | anyone', 'list Tool | | 200 | Tool |', 'authentication access-narrowed!'],
    ['an endpoint that an old version loses', 'collect Loan | | 204 | | neighbour | | |', 'collect Loan | | 204 | | neighbour | | v2 |', 'endpoints endpoint-removed!'],
    ['another stand-in', "self.kind == 'power'", "self.kind != 'hand'", 'versioning stand-in-changed!'],
    ['a limit on one endpoint', '500 bytes', '400 bytes', 'limits limit-lowered!'],
    ['a default version that no request uses', 'Default version | v2', 'Default version | v1', 'versioning default-version-advanced'],
  ])
})

describe('another way to write the same contract is no change', () => {
  // biome-ignore format: one case a line
  cases('orders', [
    ['spacing and brackets', 'size(self.lines) > 0', '(size( self.lines )>0)'],
    ['a mirrored comparison', 'size(self.lines) > 0', '0 < size(self.lines)'],
    ['another variable', 'map(l, l.quantity * l.unit_price)', 'map(line, line.unit_price * line.quantity)'],
    ['other quotes', "self.status == 'draft'", '"draft" == self.status'],
    ['a row for each state', /\| draft, placed (\| cancel.*\n)/, '| draft $1| placed $1'],
    ['other units', '24 hours', '1 day'],
    ['the order of values', 'EUR, GBP, USD', 'USD, EUR, GBP'],
    ['the letter case of a header', 'X-Api-Key', 'x-api-key'],
    ['a scheme’s name', '| key | API key', '| secret | API key'],
    ['prose', 'Amounts are in cents.', 'All amounts are cents.'],
  ])
})

describe('a new version', () => {
  const version = ['| 2026-10-01 | | |', '| 2026-10-01 | | |\n| 2027-01-01 | | |']
  const row = (change) => [/\n$/, `\n| 2027-01-01 | Order | ${change} |\n`]
  const rename = [
    [/(?<!2026-10-01 \| Order \| |no )\blines\b/g, 'entries'],
    version,
    row('entries | renamed from lines'),
  ]
  const shielded = ['versioning version-added', 'versioning shielded-change']

  test('shields a rename, in expressions too', () => {
    expect(brief(changesIn('orders', ...rename))).toEqual(shielded)
  })

  test('shields a removal', () => {
    expect(brief(changesIn('orders', [/\| note .*\n/, ''], version, row("note | removed, was `''`")))).toEqual(shielded)
  })

  test('does not shield a change that its table does not list', () => {
    expect(brief(changesIn('orders', ...rename, ['0..50', '0..5']))).toEqual([
      'resources request-bound-tightened!',
      'resources stored-value-unfit!',
      ...shielded,
    ])
  })

  test('does not shield clients that name no version, once it is the default', () => {
    const changes = changesIn('orders', ...rename, ['Default version | 2026-10-01', 'Default version | 2027-01-01'])
    expect(brief(changes)).toContain('versioning default-version-changed!')
  })

  test('shields a contract that had no versions', () => {
    const versions = `| Setting | Value |\n|-|-|\n| Selected by | query v |\n| Default version | 1 |\n\n| Version |\n|-|\n| 1 |\n| 2 |\n
| Version | Resource | Field | Change |\n|-|-|-|-|\n| 2 | Profile | nick | renamed from display_name |\n`
    const changes = changesIn('rooms', ['display_name', 'nick'], [/None\.\n$/, versions])
    expect(changes.filter(({ breaking }) => breaking)).toEqual([])
  })
})

test('a renamed resource is no change to a client, though it is to the store', () => {
  expect(brief(changesIn('rooms', [/\bProfile\b/g, 'Member']))).toEqual([
    'resources stored-resource-dropped!',
    'resources shape-renamed',
  ])
})

test('a shape that no endpoint shows is still compared', () => {
  const text = '## Resources\n### Note\n| Field | Type | Allowed values |\n|-|-|-|\n| text | string | ..9 |\n'
  const [change, ...others] = diff(contractIn(text), contractIn(text.replace('..9', '..5')))
  expect([change.code, change.message, others]).toEqual([
    'unseen-field-changed',
    '`Note.text` has at most 5 characters (was at most 9).',
    [],
  ])
})

test('a change has a sentence, its endpoints and both lines', () => {
  const lineOf = (text) =>
    exampleText('orders')
      .split('\n')
      .findIndex((line) => line.includes(text)) + 1
  const [bound, , order] = changesIn(
    'orders',
    ['# Orders\n', '# Orders\n\n'],
    ['1..80', '1..40'],
    ['newest first', 'oldest first'],
  )
  expect(bound).toMatchObject({
    message: 'In requests and replies, `Customer.name` has at most 40 characters (was at most 80).',
    endpoints: [],
    old: { file: 'old.md', line: lineOf('1..80') },
    new: { file: 'new.md', line: lineOf('1..80') + 1 },
  })
  expect(order).toMatchObject({
    message: 'GET /customers and 3 more: List order is now `oldest first` (was `newest first`).',
    endpoints: ['GET /customers', 'GET /customers/{customer_id}/orders', 'GET /orders', 'GET /webhooks'],
    old: { line: lineOf('newest first') },
  })
})

test.each(['map of', 'list of list of'])('a %s values that become references breaks clients', (holder) => {
  const holding = (type) =>
    contractIn(`## Resources\n### Tag\n| Field | Type | Rules |\n| id | string | id |\n| near | ${holder} ${type} | |`)
  expect(brief(diff(holding('string'), holding('Tag id')))).toEqual([
    'resources reference-changed!',
    'resources stored-reference-broken!',
  ])
})

test('a From that is settled is one safe change', () => {
  const open = contractIn(edited(exampleText('orders'), ['draft, placed | cancel', 'TBD | cancel']))
  expect(diff(open, examples.get('orders')).map(({ message, breaking }) => [message, breaking])).toEqual([
    ['From of the move `cancel` of Order was open, and is now stated.', false],
  ])
})
