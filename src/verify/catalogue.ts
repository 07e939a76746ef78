import type { PartName } from '../model/parts.js'

/** The description of one check in the catalogue. */
export interface CheckEntry {
  readonly part: PartName
  /** What must hold. */
  readonly about: string
  /** Marks a convention: a departure from it is a warning, and fails only with `--strict`. */
  readonly convention?: true
}

const rule = (part: PartName, about: string): CheckEntry => ({ part, about })
const convention = (part: PartName, about: string): CheckEntry => ({ part, about, convention: true })

/** Every check, named after the fault that it finds. `docs/reference/checks.md` is generated from this. */
export const CHECKS = {
  reply_off_schema: rule('resources', 'A reply has the stated fields, types, formats and allowed values.'),
  invalid_value_accepted: rule('resources', 'A missing field, or a value just outside its rules, is `invalid`.'),
  valid_value_refused: rule('resources', 'A value at the very edge of its rules is accepted.'),
  wrong_expansion: rule('resources', 'A reference is shown as its record, as that now is, where the contract says so.'),
  wrong_value: rule('resources', 'A record shows the values that were sent, and its defaults.'),
  wrong_computed_value: rule('resources', '`Server sets`, `recomputed` and `sequence` give the stated values.'),
  wrong_derived_value: rule('resources', 'A `derived` field is right whenever it is read.'),
  hidden_field_shown: rule('resources', '`write-only` and `shown once` fields stay out of replies and events.'),
  owned_field_refused: convention('resources', 'A client may send back the fields that the server owns.'),
  duplicate_accepted: rule('resources', 'A second use of an id or of a `unique` value is `duplicate`.'),
  hidden_record_reached: rule('resources', 'A record for which `Visible if` is false does not exist for the caller.'),
  immutable_changed: rule('resources', 'Another value for an `immutable` field is `invalid`.'),
  dangling_reference: rule('resources', 'A reference to nothing is `invalid` in a body and `not found` in a path.'),
  in_use_deleted: rule('resources', 'Deleting a record that another refers to is `in use`.'),
  cascade_missed: rule('resources', '`cascade` deletes the records that refer to a deleted one.'),
  must_hold_broken: rule(
    'resources',
    'A write that breaks a `Must hold` row, of its own record or another, is refused.',
  ),

  illegal_move_accepted: rule('states', 'A move from a state that no row allows is `illegal move`.'),
  legal_move_refused: rule('states', 'Each row can be taken from each of its states, up to the edge of its guard.'),
  move_guard_ignored: rule('states', 'A move whose `Only if` is false is refused.'),
  wrong_state: rule('states', 'A record is in the state that its moves lead to.'),
  wrong_set_value: rule('states', '`Sets` gives the stated values.'),
  timer_missed: rule('states', 'A move with `After` happens by itself.'),
  timer_misplaced: rule(
    'states',
    'A timer stops when its state is left, and only a return to the state, or another time, restarts it.',
  ),

  valid_request_refused: rule('endpoints', 'A request that breaks no rule is accepted.'),
  wrong_status: rule('endpoints', 'A success has the stated status.'),
  wrong_media_type: rule('endpoints', 'A reply has a stated media type, and a body only where one is stated.'),
  wrong_envelope: rule('endpoints', 'A reply follows its `List body`, `Item body` or `Reply body`.'),
  wrong_header: rule('endpoints', 'The headers that OpenAPI declares for a reply are there, and valid.'),
  write_not_stored: rule('endpoints', 'Every route that shows a record shows what was last written.'),
  use_after_delete: rule('endpoints', 'A deleted record is `not found`, and in no list.'),
  missing_record_found: rule('endpoints', 'A path that fits no record is `not found`, whatever its form.'),
  selects_ignored: rule('endpoints', 'A record for which `Selects` is false does not exist for the endpoint.'),
  endpoint_guard_ignored: rule('endpoints', 'A request whose `Only if` is false is refused.'),
  wrong_effect: rule('endpoints', 'An effect writes the records that it selects or creates, as stated, and no others.'),
  invalid_parameter_accepted: rule('endpoints', 'A parameter that breaks its rules, or a bad position, is `invalid`.'),
  unlisted_parameter_refused: convention('endpoints', 'A query parameter that is not listed is ignored.'),
  unknown_field_accepted: rule('endpoints', 'An unknown field is refused, or ignored and never stored, as stated.'),
  record_not_listed: rule('endpoints', 'A list has every record that its path, filters and `Selects` admit.'),
  filter_ignored: rule('endpoints', 'A list has no record that its path or a filter rules out.'),
  wrong_order: rule('endpoints', 'A list is in the order of its sort, and then of `List order`.'),
  wrong_page_facts: rule('endpoints', '`more`, `next`, `total`, `size`, `offset` and `page` agree with the pages.'),
  page_skips_or_repeats: rule('endpoints', 'Pages show each record once; cursors do so across writes too.'),
  wrong_link: rule('endpoints', 'Links to the next and previous page are there, and lead to those pages.'),
  wrong_location: rule('endpoints', '`Location` is the address of the created record.'),
  wrong_etag: rule('endpoints', 'A record has an `ETag`, and `If-None-Match` gives 304 until the record changes.'),
  stale_write_accepted: rule('endpoints', 'A write with a failed `If-Match` is `stale`.'),
  replay_differs: rule('endpoints', 'A repeated idempotency key gets the first reply again, even when sent at once.'),
  replay_repeats_effect: rule('endpoints', 'A repeated idempotency key has no second effect.'),
  key_reuse_accepted: rule('endpoints', 'Another path, version or body under an idempotency key is `key reused`.'),
  failure_remembered: convention('endpoints', 'An idempotency key can be used again after a refusal.'),
  wrong_file: rule('endpoints', 'A file is served with the bytes and the type that it was last sent with.'),
  wrong_file_range: rule('endpoints', 'A `Range` of a file gets just those bytes, and one past its end gets 416.'),
  file_served_active: rule('endpoints', 'A file is an attachment under its name, with `nosniff` and a sandbox.'),
  race_lost: rule('endpoints', 'Writes sent at once behave as if made one at a time.'),
  broken_link: rule('endpoints', 'An OpenAPI link leads to something that exists.'),
  sequence_fails: rule('endpoints', 'Random sequences of requests do what the contract predicts.'),

  credential_ignored: rule('authentication', 'A missing or wrong credential is `unauthenticated`.'),
  caller_refused: rule('authentication', 'Each scheme and each stated role admits its callers.'),
  role_ignored: rule('authentication', 'A caller without a stated role is `forbidden`, by every scheme.'),
  foreign_record_reached: rule('authentication', 'The records of another tenant or owner do not exist for a caller.'),
  wrong_token_reply: rule('authentication', 'The token path answers in the formats of RFC 6749.'),
  expired_token_accepted: rule('authentication', 'A token ends with its `Lifetime`, or when its record `expires`.'),
  wrong_password_accepted: rule('authentication', 'Only a user’s present password signs it in.'),
  unknown_user_revealed: rule('authentication', 'A wrong login and a wrong password get the same answer.'),
  attempts_unlimited: rule('authentication', 'A login that is tried too often is `rate limited`.'),
  wrong_session_token: rule('authentication', 'A `session token` is that of the request’s session, or of a new one.'),
  ended_session_accepted: rule('authentication', 'Signing out ends a session, and a new password ends the others.'),
  revoked_key_accepted: rule('authentication', 'A key that was deleted admits nobody.'),
  non_member_admitted: rule(
    'authentication',
    'An organisation does not exist for whoever is not, or no longer, a member.',
  ),

  event_missing: rule('events', 'Each event reaches each subscription and stream that should get it.'),
  event_unexpected: rule('events', 'No event is sent without its cause, twice, or to whoever did not ask for it.'),
  event_leaked: rule('events', 'No event gives its receiver a record, or a field, that it could not read.'),
  wrong_event_body: rule('events', 'An event follows `Event body`, and shows the record as that write left it.'),
  wrong_signature: rule('events', 'A delivery is signed as stated.'),
  wrong_retry: rule('events', 'A failed delivery is repeated after the stated waits, until its subscription goes.'),
  wrong_stream: rule('events', 'The stream is in commit order, starts now, and resumes after `Last-Event-ID`.'),

  wrong_error: rule('errors', 'A refusal has the stated status and code.'),
  wrong_error_body: rule('errors', 'A refusal follows `Error body`, or the schema declared for its status.'),
  wrong_error_message: rule('errors', 'A refusal has the stated `Message`.'),
  wrong_error_fields: convention('errors', '`fields` points at what made the request `invalid`, and is else empty.'),
  bad_request_accepted: rule('errors', 'A malformed body, or a wrong path, method or media type, is refused.'),
  refused_write_stored: rule('errors', 'A refused request changes nothing.'),
  undeclared_error: convention('errors', 'A valid request is refused only with a status that OpenAPI declares.'),
  server_error: rule('errors', 'No request makes the service fail, hang or break the connection.'),

  wrong_body_limit: rule('limits', 'A body of exactly `Body size` is accepted, and one byte more is `too large`.'),
  wrong_page_size: rule('limits', 'The default and the largest page size are as stated.'),
  rate_not_enforced: rule('limits', 'More than twice a `Rate` is never admitted within one window.'),
  rate_too_tight: rule('limits', 'After an idle window a whole `Rate` is admitted, whatever others have used.'),
  retry_after_missing: convention('limits', 'A `rate limited` reply carries `Retry-After`.'),
  key_forgotten: rule('limits', 'An idempotency key is kept for the stated time.'),
  key_kept_too_long: convention('limits', 'An idempotency key is free again after the stated time.'),
  event_forgotten: rule('limits', 'The stream still resumes halfway through `Events kept`. Expiry is not checked.'),
  time_out_ignored: rule('limits', 'No reply takes much longer than `Time-out`. It can fail, but never pass.'),

  unknown_version_served: rule('versioning', 'A version that is not listed is `unknown version`.'),
  retired_version_served: rule('versioning', 'A version past its sunset is `retired version`.'),
  served_before_since: rule('versioning', 'An endpoint is `not found` in the versions before its `Since`.'),
  live_version_refused: rule('versioning', 'Each live version, and the default one, is served.'),
  wrong_translation: rule('versioning', 'Each version has its own fields, and its writes keep those that it lacks.'),
  version_not_echoed: convention('versioning', 'The header that selects the version is sent back with the one used.'),
  deprecation_not_announced: convention('versioning', 'Replies carry their version’s `Deprecation` and `Sunset`.'),
} as const satisfies Record<string, CheckEntry>

export type CheckName = keyof typeof CHECKS
