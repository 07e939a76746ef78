const breaks = (about: string): Entry => ({ breaking: true, about })
const safe = (about: string): Entry => ({ breaking: false, about })

interface Entry {
  readonly breaking: boolean
  readonly about: string
}

/** What a client sends, or what it gets: a reply or an event. */
export type Direction = 'request' | 'reply'

const tighter = (about: string): SchemaEntry => ({ breaks: ['request'], about })
const looser = (about: string): SchemaEntry => ({ breaks: ['reply'], about })
const other = (about: string): SchemaEntry => ({ breaks: ['request', 'reply'], about })
const neither = (about: string): SchemaEntry => ({ breaks: [], about })

interface SchemaEntry {
  readonly breaks: readonly Direction[]
  readonly about: string
}

/** Changes to what a value may be. Each has two codes, with `request-` or `reply-` before it. */
export const SCHEMA_CHANGES = {
  'field-added': neither('There is a new field that need not be there.'),
  'required-field-added': tighter('There is a new required field.'),
  'field-removed': other('A field is gone, or no longer travels in this direction.'),
  'field-became-required': tighter('An optional field is now required.'),
  'field-became-optional': looser('A required field is now optional.'),
  'unknown-fields-refused': tighter('An object no longer allows members that it does not name.'),
  'unknown-fields-allowed': neither('An object now allows members that it does not name.'),
  'type-changed': other('A value has another type.'),
  'type-narrowed': tighter('A type allows less, as from `number` to `integer`, or from `int64` to `int32`.'),
  'type-widened': looser('A type allows more.'),
  'null-refused': tighter('A value can no longer be `null`.'),
  'null-allowed': looser('A value can now be `null`.'),
  'format-added': tighter('A value now has a format.'),
  'format-removed': looser('A value no longer has a format.'),
  'format-changed': other('A value has another format.'),
  'value-removed': tighter('An allowed value is gone, or only listed values are now allowed.'),
  'value-added': looser('There is a new allowed value, or values are no longer listed.'),
  'known-value-added': neither('An `x-extensible-enum` lists a further value.'),
  'bound-tightened': tighter('A bound on a value, a length or a count is new or stricter.'),
  'bound-loosened': looser('Such a bound is gone or laxer.'),
  'pattern-added': tighter('Text must now match a pattern.'),
  'pattern-removed': looser('Text no longer has to match a pattern.'),
  'pattern-changed': other('Text must match another pattern.'),
  'constraint-added': tighter('There is a new `multipleOf`, `uniqueItems`, `not`, `if`, `contains` or the like.'),
  'constraint-removed': looser('Such a keyword is gone.'),
  'constraint-changed': other('Such a keyword says something else.'),
  'variant-removed': tighter('An alternative or a subtype is gone.'),
  'variant-added': looser('There is a new alternative or subtype.'),
  'overlap-refused': tighter('A valid value now fits two branches of a `oneOf`.'),
  'overlap-allowed': looser('A value may now fit two branches of the old `oneOf`.'),
  'discriminator-changed': other('A discriminator has another field, or maps a value that is refused.'),
  'xml-changed': other('A value has another element, attribute or namespace.'),
  'default-added': neither('A value has a default where it had none.'),
  'default-changed': tighter('A value has another default, or none.'),
  deprecated: neither('A field or a parameter is now deprecated.'),
} satisfies Record<string, SchemaEntry>

export type SchemaChange = keyof typeof SCHEMA_CHANGES

/** What differs about a value, worded to follow its name. */
export type Difference = readonly [kind: SchemaChange, predicate: string]

/** Every other change, by what it is about. */
export const CHANGES = {
  'Any part': {
    'part-opened': safe('A part is now open. What it no longer promises is listed by itself.'),
    'part-settled': safe('A part that was open is now stated, or is `None.`'),
    opened: breaks('A cell or a setting that was stated is now open.'),
    settled: safe('A cell or a setting that was open is now stated.'),
    'guard-tightened': breaks(
      'An `Only if`, `Must hold`, `Visible if` or `Selects` is new, or may be false where it was true.',
    ),
    'guard-loosened': safe('One is gone, or is true wherever it was, and more.'),
    'guard-error-changed': breaks('`Otherwise` names another error.'),
    'sets-changed': breaks('`Sets` gives a field another value, or no longer sets it.'),
    'sets-added': safe('`Sets` sets a further field.'),
    'template-value-changed': breaks('A member of a template holds another expression.'),
  },
  Purpose: { 'purpose-changed': safe('The title, or the text of part 1, differs.') },
  Resources: {
    'shape-added': safe('There is a new resource or shape.'),
    'shape-removed': safe('One is gone. What that does to an endpoint is listed by itself.'),
    'shape-renamed': safe('A resource has another name, which no client sees.'),
    'unseen-field-changed': safe('A field differs, but no request, reply or event shows it.'),
    'first-records-changed': safe('A new store starts with other records. A store that has records keeps them.'),
    'rule-added': breaks('A field has a new rule, such as `unique` or `immutable`.'),
    'rule-removed': breaks('A field has lost a rule that clients rely on, such as `cascade` or `tenant`.'),
    'rule-lifted': safe('A field is no longer `unique` or `immutable`, or is `unique` in fewer cases.'),
    'reference-changed': breaks('A field refers to another resource, or now refers to one.'),
    'reference-lifted': safe('A field no longer has to refer to a record.'),
    'server-sets-changed': breaks('The server computes a field in another way.'),
  },
  'Stored records': {
    'stored-resource-dropped': breaks('A resource is gone, and no other is `Renamed from` it.'),
    'stored-resources-merged': breaks('The records of two resources would become those of one.'),
    'stored-key-changed': breaks('Another field is the `id`, `tenant` or `owner`.'),
    'stored-value-missing': breaks('Records may lack a value that is now required.'),
    'stored-value-unfit': breaks('Records may hold a value that is no longer allowed.'),
    'stored-reference-broken': breaks('Records may hold a reference that leads nowhere.'),
    'stored-value-repeated': breaks('Records may share a value that must be unique.'),
    'stored-rule-broken': breaks('Nothing proves that the records keep a `Must hold`.'),
    'stored-formula-fails': breaks('Nothing proves that a `Fill` or a formula gives each record an allowed value.'),
    'stored-values-filled': safe('A `Fill` will run.'),
  },
  States: {
    'move-added': safe('A move is new, or can be made from a further state.'),
    'move-removed': breaks('A move can no longer be made from a state.'),
    'move-target-changed': breaks('A move leads to another state.'),
    'timer-shortened': breaks('A move happens by itself sooner or at another time, or did not before.'),
    'timer-lengthened': safe('A move happens by itself later.'),
    'timer-removed': breaks('A move no longer happens by itself.'),
  },
  Endpoints: {
    'endpoint-added': safe('There is a new endpoint, or a version has one that it lacked.'),
    'endpoint-removed': breaks('An endpoint is gone, or a version has lost it, without notice.'),
    'endpoint-removed-before-sunset': breaks('A deprecated endpoint is gone before its `x-sunset`.'),
    'deprecated-endpoint-removed': safe('A deprecated endpoint is gone, and no sunset lies ahead.'),
    'endpoint-deprecated': safe('An endpoint is now deprecated.'),
    'base-path-changed': breaks('The endpoints stand under another base path.'),
    'operation-id-changed': safe('An `operationId` differs, which renames a method in generated clients.'),
    'action-changed': breaks('An endpoint does something else, or its path selects by another field.'),
    'handler-changed': safe('An endpoint or a move has another handler.'),
    'effect-added': safe('A write now also creates another record.'),
    'effect-removed': breaks('A write no longer has an effect on other records.'),
    'effect-changed': breaks('An effect happens at other times, to other records or in another order.'),
    'changing-effect-added': breaks('A write now also changes, moves or deletes other records.'),
    'parameter-added': safe('There is a new optional parameter.'),
    'required-parameter-added': breaks('There is a new required parameter.'),
    'parameter-removed': breaks('A parameter is gone.'),
    'parameter-became-required': breaks('An optional parameter is now required.'),
    'parameter-became-optional': safe('A required parameter is now optional.'),
    'parameter-style-changed': breaks('A parameter is written in another style or media type.'),
    'parameter-meaning-changed': breaks('A filter tests another field, or tests it in another way.'),
    'request-body-added': safe('A request may now have a body.'),
    'request-body-became-required': breaks('A request must now have a body.'),
    'request-body-became-optional': safe('A request no longer needs a body.'),
    'request-body-removed': breaks('A request no longer takes a body.'),
    'media-type-added': safe('A body can have a further media type.'),
    'media-type-removed': breaks('A body can no longer have a media type, or a reply has lost its body.'),
    'success-status-added': safe('There is a further status of success.'),
    'success-status-removed': breaks('A status of success is gone, or has become another.'),
    'reply-header-added': safe('A reply has a new header.'),
    'reply-header-removed': breaks('A reply has lost a header, or may now lack it.'),
    'paging-changed': breaks('A list is paged in another way, or by parameters of other names.'),
    'setting-changed': breaks('A setting that clients rely on is off, or has another value.'),
    'setting-relaxed': safe('A setting offers more, or refuses less.'),
  },
  Authentication: {
    'scheme-added': safe('There is a new scheme.'),
    'scheme-removed': breaks('A scheme is gone.'),
    'scheme-changed': breaks('A credential is of another kind or goes elsewhere, or a JWT is read otherwise.'),
    'accounts-changed': breaks('Callers are made of other records, or a request names its organisation otherwise.'),
    'accounts-added': safe('Part 5 names a further resource of callers.'),
    'attempts-lowered': breaks('A login may be tried less often.'),
    'attempts-raised': safe('A login may be tried more often.'),
    'token-life-shortened': breaks('Tokens expire sooner.'),
    'token-life-lengthened': safe('Tokens last longer.'),
    'role-added': safe('There is a new role.'),
    'role-removed': breaks('A role is gone.'),
    'access-narrowed': breaks(
      'An endpoint turns away a role, a scheme or anonymous callers, or needs a further scope.',
    ),
    'access-widened': safe('An endpoint admits more callers.'),
  },
  Events: {
    'event-added': safe('There is a new event or webhook.'),
    'event-removed': breaks('An event or a webhook is gone.'),
    'trigger-added': safe('An event is sent on a further action.'),
    'trigger-removed': breaks('An event is no longer sent on an action.'),
    'signature-added': safe('Deliveries are now signed.'),
    'signature-changed': breaks('Deliveries are signed in another way, or not at all.'),
    'retries-reduced': breaks('A delivery is given up after fewer attempts, or sooner.'),
    'retries-changed': safe('The waits differ, but a delivery is tried as often and as long.'),
    'stream-added': safe('There is now a stream.'),
    'stream-removed': breaks('The stream is gone, or has another path.'),
    'event-version-changed': safe('Events show records in another version. What that changes is listed by itself.'),
  },
  Errors: {
    'error-added': safe('There is a new error, or an operation declares a further error status.'),
    'error-removed': safe('One of the contract’s own errors is gone, or an operation no longer declares a status.'),
    'error-status-changed': breaks('An error has another status.'),
    'error-code-changed': breaks('An error has another code.'),
    'error-message-changed': safe('An error has another message.'),
  },
  Limits: {
    'rate-lowered': breaks('A rate is new, or refuses traffic that was admitted.'),
    'rate-raised': safe('A rate is gone, or admits all the traffic that was admitted.'),
    'limit-lowered': breaks('A size or a time is limited for the first time, or to less.'),
    'limit-raised': safe('Such a limit is gone, or higher.'),
    'default-page-size-changed': breaks('A page has another size when the client names none.'),
  },
  Versioning: {
    'version-added': safe('There is a new version.'),
    'version-removed': breaks('A version is gone before its sunset.'),
    'retired-version-removed': safe('A version is gone after its sunset.'),
    'shielded-change': safe('A new version adds, renames or removes a field, and older ones stay as they were.'),
    'stand-in-changed': breaks('The `was` of a removed field is another expression.'),
    'selector-changed': breaks('A version is asked for in another way.'),
    'default-version-changed': breaks('A client that names no version now gets one that would break it.'),
    'default-version-advanced': safe('The default is another version, which breaks no such client.'),
    'deprecation-changed': safe('A version is deprecated, or on another date; or it, or an endpoint, no longer is.'),
    'sunset-announced': safe('A version or an endpoint has a sunset for the first time, and it lies ahead.'),
    'sunset-earlier': breaks('A version or an endpoint ends sooner.'),
    'sunset-later': safe('A version or an endpoint ends later, or not at all.'),
  },
} satisfies Record<string, Record<string, Entry>>

type Groups = typeof CHANGES

export type Code = { [Group in keyof Groups]: keyof Groups[Group] }[keyof Groups] | `${Direction}-${SchemaChange}`

const BREAKING = new Set([
  ...Object.values(CHANGES).flatMap((group) =>
    Object.entries(group).flatMap(([code, { breaking }]) => (breaking ? code : [])),
  ),
  ...Object.entries(SCHEMA_CHANGES).flatMap(([kind, entry]) => entry.breaks.map((direction) => `${direction}-${kind}`)),
])

export const isBreaking = (code: Code): boolean => BREAKING.has(code)
