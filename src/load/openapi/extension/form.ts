import { SCHEME_KINDS } from '../../../model/authentication.js'
import { ACTIONS } from '../../../model/endpoints.js'
import { CONDITIONS } from '../../../model/errors.js'
import { FIELD_RULES } from '../../../model/field-rules.js'
import { PARTS } from '../../../model/parts.js'
import { TESTS } from '../../../model/term.js'

export type FormType = 'string' | 'number' | 'boolean' | 'array' | 'object'

/** The part of JSON Schema that describes `x-ninefold`. The reader checks against the very schema that editors get. */
export interface Form {
  readonly description?: string
  /** Anything, if absent. */
  readonly type?: readonly FormType[]
  readonly properties?: Keys
  readonly required?: readonly string[]
  /** Keys that mean nothing without others. */
  readonly dependentRequired?: Readonly<Record<string, readonly string[]>>
  readonly additionalProperties?: Form | false
  readonly items?: Form
  readonly examples?: readonly string[]
}

export type Keys = Readonly<Record<string, Form>>

const SCALAR: FormType[] = ['string', 'number', 'boolean']

const cell = (description: string, ...examples: string[]): Form => ({
  description,
  type: SCALAR,
  ...(examples.length > 0 && { examples }),
})

const cells = (description: string, ...examples: string[]): Form => ({
  ...cell(description, ...examples),
  type: [...SCALAR, 'array'],
  items: { type: SCALAR, ...(examples.length > 0 && { examples }) },
})

const flag = (description: string): Form => ({ description, type: ['boolean'] })
const mapping = (properties: Keys, ...required: string[]): Form => ({
  type: ['object'],
  properties,
  ...(required.length > 0 && { required }),
  ...('replyMediaType' in properties && { dependentRequired: { replyMediaType: ['replyBody'] } }),
  ...('errorMediaType' in properties && { dependentRequired: { errorMediaType: ['errorBody'] } }),
  additionalProperties: false,
})

const row = (columns: Keys, ...required: string[]): Form =>
  mapping({ ...columns, description: { type: SCALAR } }, ...required)
const list = (description: string, items: Form): Form => ({ description, type: ['array'], items })
const byName = (description: string, each: Form): Form => ({
  description,
  type: ['object'],
  additionalProperties: each,
})

const or = (form: Form, ...types: FormType[]): Form => ({ ...form, type: [...(form.type ?? []), ...types] })

/** The form of a part, which may be a word such as "none" in place of its rules. */
const part = (description: string, form: Form): Form => ({
  ...or(form, 'string'),
  description,
  examples: ['none', 'not shown'],
})

/** One mapping, or a list of them, each for the endpoints that it names. */
function groups(keys: Keys): Form {
  const group = mapping({
    appliesTo: cells('The endpoints, as "list Order" or "GET /orders". All, if left out.'),
    ...keys,
  })
  return { ...or(group, 'array'), items: group }
}

const GUARD: Keys = {
  onlyIf: cell('An expression that must hold.'),
  otherwise: cell('The code or the condition of the error to raise if it does not.'),
  sets: { ...or(cell('Fields to set, each with its expression.'), 'object'), additionalProperties: { type: SCALAR } },
}

const TYPE = cell(
  'The type of the value.',
  'string',
  'integer',
  'number',
  'boolean',
  'object',
  'list of string',
  'map of string',
  'string or null',
)

const FIELD = row({
  type: TYPE,
  format: cell('A JSON Schema format.', 'email', 'date', 'date-time', 'uuid', 'uri'),
  required: cell('Whether a record always has it.'),
  allowedValues: {
    description: 'A list of values; or text with a range (1..80), a /pattern/, or several joined by ";".',
  },
  default: { description: 'Stored when the client leaves the field out.' },
  serverSets: cell('An expression that is computed at creation.', 'uuid()', 'sequence()', 'now', 'any()'),
  rules: cells('What else holds for the field.', ...FIELD_RULES, 'unique in any case'),
  example: { description: 'A value that a request may have, for where the other keys do not say enough.' },
  fill: cell('An expression that gives a value, once, to the stored records that have none which the field allows.'),
})

const EMBED = mapping(
  {
    resource: cell('The resource of the other records.'),
    by: cell('The field that holds their ids. If left out, the member itself.'),
    whose: cell('In place of "by": their field that holds this record’s id.'),
    always: flag('Whether it is shown without being asked for.'),
    onDelete: cell('With "whose": what deleting this record does to those.', 'cascade', 'detach'),
  },
  'resource',
)

const SHAPE = row({
  schema: {
    description: 'The schema whose properties are the fields: a name, a reference, or a place in a reply.',
    type: ['string', 'object'],
  },
  renamedFrom: cells('The names that it had before, under which a store may keep its records.'),
  fields: byName('The fields that have more to say than the schema does, and further ones.', FIELD),
  mustHold: list(
    'Checked on each record that is written.',
    or(row({ mustHold: cell('An expression.'), otherwise: GUARD.otherwise as Form }, 'mustHold'), 'string'),
  ),
  visibleIf: list('A record exists for a caller only if all of these are true.', cell('An expression.')),
  records: list('The records that an empty store starts with.', { type: ['object'] }),
  generated: flag('Whether the server makes up what a record or a reply needs and nobody gave.'),
  filled: flag('As generated, and an optional field that nobody gave is null, empty, 0 or false.'),
  schemaless: flag('Whether records are kept as clients send them, ids too, and can be filtered by any member.'),
  nesting: cell('The property of the schema whose own properties are fields too.', 'attributes', 'metadata'),
  links: cells('The members that hold the record’s own address.', 'url', 'links.self'),
  embeds: byName('The members that show other records.', EMBED),
  extensible: flag('Whether a record keeps members that are no field. If left out, whether its schema allows them.'),
})

const MOVE = row(
  {
    from: cells('The states that allow the move.'),
    move: cell('"create", "update", or a word of the contract’s own.'),
    to: cell('The state that it leads to.'),
    after: cell(
      'The move happens by itself after this long in the state, or at the time that an expression gives.',
      '30 minutes',
      'self.due_at',
    ),
    ...GUARD,
    handler: cell('The function that runs once the move is made.'),
  },
  'move',
)

export const SETTINGS = {
  endpoints: {
    paging: cell('How lists are paged.', 'cursor', 'after id', 'offset', 'page', 'none'),
    positionParameter: cell('The query parameter that says where a page starts.'),
    backParameter: cell('The query parameter that says before which cursor or id a page ends.'),
    endParameter: cell('The query parameter that gives the offset before which a page ends.'),
    sizeParameter: cell('The query parameter that gives the page size.'),
    firstPage: cell('The number of the first page: 0 or 1.'),
    largerPageSizes: cell('What becomes of a size above the largest.', 'cut down', 'refused'),
    listOrder: cell('The order of a list that is not sorted.', 'oldest first', 'newest first', 'by name', 'by -name'),
    linkHeader: cell('Whether lists carry "next" and "prev" in a Link header.'),
    totalHeader: cell('The header that gives a list’s total.'),
    locationHeader: cell('Whether a created record’s address is sent.'),
    requestBodies: cell('How request bodies are written.', 'JSON', 'form', 'JSON or form'),
    unknownFields: cell('What becomes of members that are no field.', 'refused', 'ignored'),
    conditionalRequests: cell('Whether records have an ETag, for If-Match and If-None-Match.'),
    parents: cell('Whether a generated record that a path goes through must exist.', 'must exist', 'not deleted'),
    acrossTenants: cell('Whether a user reaches the records of every tenant, as far as "selects" lets it.'),
    idempotencyHeader: cell('The header whose value makes a POST safe to repeat.', 'Idempotency-Key'),
  },
  authentication: {
    issuer: cell('The "iss" that a JWT must have.'),
    audience: cell('The "aud" that a JWT must have.'),
    rolesClaim: cell('The claim of a JWT that lists the roles.'),
    tenantClaim: cell('The claim of a JWT that names the tenant.'),
    users: cell('The resource that holds the users.'),
    sessions: cell('The resource that holds their sessions. To create one is to sign in.'),
    keys: cell('The resource that holds the API keys.'),
    memberships: cell('The resource that gives a user a role in an organisation.'),
    tenant: cell('Where a request names its organisation.', 'path org', 'header X-Org'),
    signInAttempts: cell('How often one login may be tried.', '10 per 5 minutes'),
  },
  events: {
    signature: cell('How deliveries are signed.', 'Standard Webhooks', 'HMAC-SHA256 in header X-Signature', 'none'),
    retries: cells('The waits between attempts.'),
    stream: cell('The path that sends events as server-sent events.'),
    eventVersion: cell('The version in which an event shows its record.'),
  },
  limits: {
    rate: cells('Each rate that must hold.', '100 per minute per caller'),
    bodySize: cell('The largest request body.', '64 KiB'),
    defaultPageSize: cell('The page size where the client gives none.'),
    largestPageSize: cell('The largest page size.'),
    timeOut: cell('How long a request may take.', '10 seconds'),
    idempotencyKeysKept: cell('How long an idempotency key is remembered.', '24 hours'),
    eventsKept: cell('How long events are kept.', '7 days'),
  },
  versioning: {
    selectedBy: cell(
      'Where a request names its version.',
      'header Api-Version',
      'query version',
      'media type parameter version',
      'path',
    ),
    defaultVersion: cell('The version of a request that names none.'),
  },
} satisfies Record<string, Keys>

const OF_ENDPOINTS: Keys = {
  ...SETTINGS.endpoints,
  listBody: {
    description:
      'The template of a list, with items, next, previous, nextUrl, previousUrl, more, total, size, offset and page.',
  },
  itemBody: { description: 'The template of a reply with one record, with self.' },
  requestBody: { description: 'The template of a request, with input.' },
  replyBody: { description: 'The template of an endpoint that does "reply", with params, input, caller and origin.' },
  replyMediaType: cell('The media type of replyBody, where it is not application/json.', 'text/plain'),
  parameters: byName(
    'What each query parameter does.',
    row({
      field: cells('The fields to filter by, of which any may pass, to sort by, or to expand. * is any member.'),
      meaning: cell('What it does.', ...TESTS, 'matches', 'compares', 'sort by', 'direction', 'expand', 'cascade'),
      type: TYPE,
      default: { description: 'Its value where the request has none.' },
    }),
  ),
}

const ERRORS: Keys = {
  conditions: list(
    'The errors.',
    row({
      condition: cell(
        'A condition that the engine raises, or the description of an error of the contract’s own.',
        ...Object.keys(CONDITIONS),
      ),
      status: cell('The HTTP status.'),
      code: cell('The error’s code.'),
      message: cell('A template for the message.'),
      body: {
        description: 'This error’s own template, in place of errorBody; or "text" for the message alone, or "none".',
      },
    }),
  ),
  errorBody: {
    description:
      'The template of an error, with status, code, message, requestId, input, fields, faults, resource and duplicated.',
  },
  errorMediaType: cell('The media type of errorBody, where it is not application/json.'),
}

const { eventsKept: _, ...OF_ONE_REQUEST } = SETTINGS.limits

const ENDPOINT: Keys = {
  does: cell(
    '"<action> <Resource>", where the action may be a move; or "reply", or "custom".',
    ...ACTIONS.map((action) => `${action} Resource`),
    'reply',
    'custom',
  ),
  status: cell('The status of success. If left out, the lowest that is declared.'),
  request: cell('A resource or shape, or "none". If left out, the declared body.'),
  response: cell(
    'A resource or shape, a file such as "Attachment.content", or "none". If left out, the declared body.',
  ),
  roles: cells('The roles that are admitted, or "anyone".'),
  selects: cell('An expression. Records for which it is false do not exist for this endpoint.'),
  ...GUARD,
  handler: cell('The function that wraps the action.'),
  since: cell('The first version that has it.'),
  pathFields: byName('The field that each path parameter selects by. Dots lead through references.', {
    type: ['string'],
  }),
  ...OF_ENDPOINTS,
  ...OF_ONE_REQUEST,
  errors: { ...mapping(ERRORS), description: 'Errors of this endpoint alone.' },
}

export const OPERATION: Form = row({
  ...ENDPOINT,
  inputFields: byName('The field for each member of the request that has another name.', { type: ['string'] }),
  endpoint: flag('False for an operation that only documents the token path or the event stream.'),
})

export const ROOT: Form = mapping({
  resources: part('Resources and other shapes, by name.', byName('', SHAPE)),
  states: part('The moves of each resource that has a state field.', byName('', list('In order.', MOVE))),
  endpoints: part('Settings, templates and query parameters.', groups(OF_ENDPOINTS)),
  operations: list(
    'Endpoints that have no operation in "paths".',
    row({ method: cell('The method.'), path: cell('The path.'), ...ENDPOINT }, 'method', 'path'),
  ),
  effects: list(
    'What a write does to other records, in its own transaction and in this order.',
    row(
      {
        when: cells('Each "<action> <Resource>" or endpoint that causes it. A resource alone means all its writes.'),
        onlyIf: GUARD.onlyIf as Form,
        forEach: cell('An expression that gives a list. The effect happens for each "item" of it.'),
        does: cell('"<action> <Resource>": create, put, update, delete or a move.'),
        selects: cell('An expression that picks the records, each as "other".'),
        sets: GUARD.sets as Form,
      },
      'when',
      'does',
    ),
  ),
  authentication: part(
    'What security schemes cannot say.',
    mapping({
      schemes: byName(
        'Schemes, by name.',
        row({
          kind: cell('Its kind.', ...SCHEME_KINDS),
          where: cell('"header N", "query N" or "cookie N"; for OAuth, the token path.'),
          lifetime: cell('How long a token lasts.', '15 minutes'),
          records: cell('The resource of sessions or of keys whose tokens are its credentials.'),
        }),
      ),
      roles: {
        ...or(cells('The roles: a list of names, or each name with its description.'), 'object'),
        additionalProperties: { type: SCALAR },
      },
      ...SETTINGS.authentication,
    }),
  ),
  events: part(
    'Events and their delivery.',
    mapping({
      types: list(
        'The events.',
        row(
          {
            event: cell('Its type.'),
            when: cells('Each "<action> <Resource>" that raises it.'),
            onlyIf: GUARD.onlyIf as Form,
          },
          'event',
        ),
      ),
      ...SETTINGS.events,
      eventBody: { description: 'The template of an event, with event.id, event.type, event.time and self.' },
    }),
  ),
  errors: part('Errors and their body.', groups(ERRORS)),
  limits: part('Rates, sizes and times.', groups(SETTINGS.limits)),
  versioning: part(
    'Versions and their differences.',
    mapping({
      ...SETTINGS.versioning,
      versions: list(
        'Oldest first.',
        row({ version: cell('Its name.'), deprecated: cell('A date.'), sunset: cell('A date.') }, 'version'),
      ),
      changes: list(
        'How each version differs from the one before.',
        row({
          version: cell('The version that has the change.'),
          resource: cell('The resource or shape.'),
          field: cell('The field.'),
          change: cell('What changed.', 'added', 'renamed from x', 'removed, was `expression`'),
        }),
      ),
    }),
  ),
  prose: {
    ...mapping(Object.fromEntries(PARTS.map(({ name }) => [name, { type: SCALAR }]))),
    description: 'The text of each part. It is never interpreted.',
  },
})
