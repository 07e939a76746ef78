import { isList, isScalar, type Json, type JsonObject, type Scalar, sameJson } from '../base/json.js'
import { memo } from '../base/memo.js'
import { signsUp } from '../model/accounts.js'
import { consequencesAt } from '../model/consequences.js'
import { type Contract, resourceNamed, shapeNamed } from '../model/contract.js'
import { scopedParents } from '../model/endpoint-facts.js'
import type { StatedEndpoint } from '../model/openness.js'
import { childrenOf } from '../model/parents.js'
import { type Field, isHidden, type Resource, type Shape } from '../model/resources.js'
import type { Term } from '../model/term.js'
import { validate } from '../schema/validate.js'
import type { Row } from '../store/store.js'
import { fromText } from '../wire/text-value.js'
import { startFirstSession } from './accounts/sign-up.js'
import { change, checkInputReferences, move } from './change.js'
import { entityTag, matchesStrongly, matchesWeakly } from './conditional.js'
import type { Context, RequestInputs, Stored, WriteContext } from './context.js'
import { create, type Write } from './create.js'
import { isVisible, withShownDerived } from './evaluate.js'
import { enforce } from './guards.js'
import { hidesIn } from './hiding.js'
import { patchFor } from './json-patch.js'
import { type Listing, list, type Page } from './list.js'
import { beyondTheRequest, withKeys } from './made-up-values.js'
import { asHeld, childrenIn, valuesAt } from './parents.js'
import { type LookedUp, pathFor, termAmong } from './path-lookups.js'
import { exists } from './references.js'
import { internal, invalid, Refusal } from './refusal.js'
import { remove } from './remove.js'
import { callersSearch, entriesIn, isExact, type Search, searchFor, withMemberFilters } from './search.js'
import { queryOf, storedIn } from './selection.js'
import { afterDueMoves, isPastAfter } from './timed-moves.js'
import { whyHidden } from './why-hidden.js'

/** A request that has been authenticated, decoded and validated. */
export interface Call extends RequestInputs {
  readonly endpoint: StatedEndpoint
  /** The values of the path's parameters, by the field that each names. One may be of the wrong type. */
  readonly path: ReadonlyMap<Field, Json>
  /** Where the path goes through references: for each that it leaves a choice for, the ids that fit. */
  readonly among?: LookedUp['among']
  /** The input as fields of the record. */
  readonly sent: JsonObject
  /** Whether a handler has added to `sent`, which may then set the server's own fields. */
  readonly trusted?: boolean
  readonly listing?: Listing
  /** For a batch: each record that its body gives, or the filters that pick its records. */
  readonly items?: readonly Pick<Call, 'input' | 'sent' | 'pointerTo'>[]
  readonly filters?: readonly Term[]
  /** The embeds that the reply is to show, each as its steps. */
  readonly expansions?: readonly (readonly string[])[]
  /** The embeds whose records a delete is to take with it. */
  readonly cascades?: readonly string[]
  /** The declared query parameters that were sent and are not understood. */
  readonly ignored?: readonly string[]
  readonly ifMatch?: string
  readonly ifNoneMatch?: string
}

export type Outcome =
  | {
      readonly kind: 'record'
      readonly resource: Resource
      readonly row: Row
      readonly created: boolean
      /** The parsed record, if it is available without parsing the row. */
      readonly record?: JsonObject
    }
  /** The record as it was, derived fields included. */
  | { readonly kind: 'deleted'; readonly resource: Resource; readonly record: JsonObject }
  | { readonly kind: 'page'; readonly resource: Resource; readonly page: Page }

export const onlyReads = ({ does }: StatedEndpoint): boolean =>
  does.kind === 'read' || does.kind === 'list' || does.kind === 'reply'

/** Whether a request to the endpoint writes nothing at all. One that only reads its own record may have effects. */
export const writesNothing = (contract: Contract, endpoint: StatedEndpoint): boolean =>
  onlyReads(endpoint) && (contract.effects.length === 0 || consequencesAt(contract, endpoint).effects.length === 0)

export const resourceOf = ({ contract }: Context, { endpoint: { does } }: Call): Resource => {
  if (!('resource' in does)) throw new Error(`an endpoint that does "${does.kind}" has no action to run`)
  return resourceNamed(contract, does.resource)
}

/** Runs `read` or `list`. With `inPieces`, a long page is not read at once. */
export async function executeRead(context: Context, call: Call, inPieces = false): Promise<Outcome> {
  const resource = resourceOf(context, call)
  const { guard, selects } = call.endpoint
  if (call.listing) {
    if (call.path.size > 0) await checkParents(context, call)
    if (guard) await enforce(context, guard, 'forbidden')
    const { terms, memberFilters } = call.listing
    const byFields = await searchOf(context, resource, call, terms)
    const search = memberFilters?.length ? await withMemberFilters(context, byFields, memberFilters) : byFields
    const page = await list(context, search, call.listing, selects, inPieces)
    return { kind: 'page', resource, page }
  }
  const row = (await select(context, call)) ?? (await notFound(context, call))
  if (guard) await enforce(context, guard, 'forbidden', { shape: resource, self: storedIn(row).record })
  return { kind: 'record', resource, row, created: false }
}

/** Runs any action, inside a transaction. */
export function execute(context: WriteContext, call: Call): Promise<Outcome> {
  if (writesNothing(context.contract, call.endpoint)) return executeRead(context, call)
  const resource = resourceOf(context, call)
  if (call.endpoint.does.kind === 'read') return readWithEffects(context, resource, call)
  if (call.endpoint.does.kind !== 'create') return executeOnRecord(context, resource, call)
  // A body that is the record itself, with nothing in the path, needs nothing looked up first.
  const isBare = shapeSent(context, call) === resource && call.path.size === 0 && !call.among
  return isBare ? createWith(context, resource, call, call.sent) : prepareAndCreate(context, resource, call)
}

const shapeSent = ({ contract }: Context, { endpoint: { request } }: Call): Shape | undefined =>
  request.kind === 'shape' ? shapeNamed(contract, request.shape) : undefined

const writeOf = (context: Context, call: Call, sent: JsonObject, ...actions: string[]): Write => ({
  sent,
  trusted: call.trusted,
  checkedAs: shapeSent(context, call),
  path: call.path as ReadonlyMap<Field, Scalar>,
  guard: call.endpoint.guard,
  selects: call.endpoint.selects,
  sets: call.endpoint.sets,
  actions,
  endpoint: call.endpoint,
})

/** Runs an endpoint that leaves its own record as it is, and has effects on others. */
async function readWithEffects(context: WriteContext, resource: Resource, call: Call): Promise<Outcome> {
  const { endpoint } = call
  const selected = await select(context, call)
  const row = (selected && (await afterDueMoves(context, selected))) ?? (await notFound(context, call))
  const { record } = storedIn(row)
  await checkInputReferences(context, shapeSent(context, call))
  await enforce(context, endpoint.guard, 'forbidden', { shape: resource, self: record })
  const read = { shape: resource, self: record, old: record }
  await context.engine.followUp(context, { resource: resource.name, actions: [], endpoint, change: read })
  return { kind: 'record', resource, row: (await context.store.row(row.seq)) ?? row, created: false }
}

/** The call for one record, whose own references settle what the path leaves a choice for. */
const settledBy = (context: Context, call: Call, record: JsonObject): Call =>
  call.among?.size
    ? { ...call, path: pathFor(context, { path: call.path, among: call.among }, record), among: undefined }
    : call

async function prepareAndCreate(context: WriteContext, resource: Resource, asked: Call): Promise<Outcome> {
  const call = settledBy(context, asked, asked.sent)
  const sent = await sentBy(context, resource, call, undefined)
  await checkPathForCreate(context, resource, call)
  return createWith(context, resource, call, sent)
}

async function createWith(context: WriteContext, resource: Resource, call: Call, sent: JsonObject): Promise<Outcome> {
  const write = writeOf(context, call, sent, 'create', call.endpoint.does.kind)
  const { row, record } = await create(context, resource, write)
  if (call.secrets && signsUp(context.contract, call.endpoint)) await startFirstSession(context, { row, record })
  return { kind: 'record', resource, row, record, created: true }
}

async function executeOnRecord(context: WriteContext, resource: Resource, call: Call): Promise<Outcome> {
  const { does, settings } = call.endpoint
  const selected = await select(context, call)
  const row = selected && isPastAfter(context, selected) ? await movedIfVisible(context, resource, selected) : selected
  if (!row && does.kind !== 'put') await notFound(context, call)
  if (settings.conditionalRequests) await checkPreconditions(context, resource, row, call)
  if (!row) return prepareAndCreate(context, resource, call)
  const sent = await sentBy(context, resource, call, row)
  const stored = storedIn(row)
  const write = (...actions: string[]): Write =>
    writeOf(context, settledBy(context, call, stored.record), sent, ...actions)
  if (does.kind === 'delete') return deleteRecord(context, resource, stored, call)
  const written =
    does.kind === 'move'
      ? await move(context, resource, stored, does.move, write(does.move))
      : does.kind === 'update'
        ? await change(context, resource, stored, 'patch', write('update'))
        : await change(context, resource, stored, 'whole', write('replace', does.kind))
  if (resource.policies.children === 'below') await moveChildren(context, resource, stored.record, written.record)
  return { kind: 'record', resource, row: written.row, created: false }
}

/** The row after its overdue moves, unless they have hidden it from the caller. */
async function movedIfVisible(context: WriteContext, resource: Resource, overdue: Row): Promise<Row | undefined> {
  const row = await afterDueMoves(context, overdue)
  return row && (!hidesIn(context, resource) || (await isVisible(context, resource, storedIn(row).record)))
    ? row
    : undefined
}

/** Takes a record's children along, if a write has given it another address. */
async function moveChildren(
  context: WriteContext,
  resource: Resource,
  old: JsonObject,
  now: JsonObject,
): Promise<void> {
  for (const children of childrenOf(context.contract, resource)) {
    const [before, after] = [old, now].map((record) => asHeld(children, valuesAt(children.parent, record)))
    if (sameJson(before, after)) continue
    const sent = Object.fromEntries(children.fields.map((name, index) => [name, after?.[index]]))
    for await (const child of childrenIn(context, children, old))
      await change(context, children.resource, child, 'patch', { sent, trusted: true, actions: [] })
  }
}

/** The field values that the call sets. A declared request may give them indirectly, or leave some to the server. */
async function sentBy(
  context: WriteContext,
  resource: Resource,
  call: Call,
  row: Row | undefined,
): Promise<JsonObject> {
  const { endpoint, sent, input } = call
  const shape = shapeSent(context, call)
  if (shape !== resource && endpoint.does.kind !== 'move') await checkInputReferences(context, shape)
  if (shape) return sent
  if (!row)
    return resource.policies.missingValues === 'made up' && !call.path.has(resource.id)
      ? withKeys(context, resource, sent)
      : sent
  const { kind } = endpoint.does
  const { record } = storedIn(row)
  if (kind === 'update' && isList(input)) return patchFor(resource, record, input)
  const kept =
    kind === 'replace' || kind === 'put' ? beyondTheRequest(context.contract, endpoint, resource, record) : {}
  // A body may rename its record, but cannot take it from the parents that the path names.
  const parents = resource.policies.paths === 'trusted' ? [...call.path].slice(0, -1) : []
  return { ...kept, ...sent, ...Object.fromEntries(parents.map(([{ name }, value]) => [name, value])) }
}

async function deleteRecord(
  context: WriteContext,
  resource: Resource,
  stored: Stored,
  { endpoint, cascades }: Call,
): Promise<Outcome> {
  const draft = { resource, stored, record: {}, removed: true }
  await enforce({ ...context, draft }, endpoint.guard, 'forbidden', {
    shape: resource,
    self: stored.record,
    old: stored.record,
  })
  const record =
    endpoint.response.kind === 'none' ? stored.record : await withShownDerived(context, resource, stored.record)
  await remove(context, resource, stored, cascades, endpoint)
  return { kind: 'deleted', resource, record }
}

export function searchOf(
  context: Context,
  resource: Resource,
  { path, among, endpoint }: Call,
  filters: readonly Term[],
): Search | Promise<Search> {
  const terms = [...filters]
  for (const [{ name, schema }, value] of path) {
    if (!isScalar(value)) return { resource, selection: undefined, terms: [], selects: undefined }
    terms.push({ field: name, test: schema.items ? 'has' : 'equals', value })
  }
  for (const [{ reference }, ids] of among ?? []) {
    const term = termAmong(reference, ids)
    if (!term) return { resource, selection: undefined, terms: [], selects: undefined }
    terms.push(term)
  }
  return callersSearch(context, resource, terms, endpoint.selects)
}

const hasScopedParents = memo((contract: Contract) =>
  memo((endpoint: StatedEndpoint) => scopedParents(contract, endpoint).length > 0),
)

/** The one record that the path and `Selects` pick. */
export async function select(context: Context, call: Call): Promise<Row | undefined> {
  const resource = resourceOf(context, call)
  if (hasScopedParents(context.contract)(call.endpoint)) await checkParents(context, call)
  const search = await searchOf(context, resource, call, [])
  const direct = isExact(search) && search.selection
  const found = direct
    ? await context.store.rows(queryOf(direct, { limit: 2 }))
    : await entriesIn(context, search, { limit: 2 })
  if (found.length > 1)
    throw internal(new Error(`the path and Selects pick more than one ${resource.name}`), call.endpoint.at)
  const [first] = found
  const byId = first ? undefined : asById(resource, call)
  if (byId) return select(context, byId)
  return first && ('seq' in first ? first : context.store.row(first[0]))
}

/** The call with the id in place of the name in its path, since many services that take a name take the id too. */
function asById({ id, policies }: Resource, call: Call): Call | undefined {
  const parts = [...call.path]
  const [field, value] = parts.pop() ?? []
  const isName =
    field &&
    field !== id &&
    call.endpoint.pathFields.size > 0 &&
    !isHidden(field) &&
    !isHidden(id) &&
    typeof value === 'string'
  if (policies.paths !== 'trusted' || !isName || call.endpoint.does.kind === 'put' || !call.endpoint.path.endsWith('}'))
    return undefined
  return { ...call, path: new Map([...parts, [id, fromText(value, id.schema)]]) }
}

/** Throws the `not found` refusal for a call. A missing parent is reported before the record that it would hold. */
export async function notFound(context: Context, call: Call): Promise<never> {
  await checkParents(context, call)
  const [resource, { path, endpoint }] = [resourceOf(context, call), call]
  const by = [...path.keys()].flatMap((field) => (isHidden(field) ? [] : [field.name])).join(' and ')
  throw new Refusal(
    'not found',
    by ? `There is no ${resource.name} with this ${by}.` : `There is no such ${resource.name}.`,
    {
      at: endpoint.selects?.at ?? endpoint.at,
      resource: resource.name,
      ...(await whyHidden(context, resource, (unhidden) => searchOf(unhidden, resource, call, []))),
    },
  )
}

async function checkParents(context: Context, { path }: Call): Promise<void> {
  for (const [{ schema, at }, value] of path) {
    const { reference } = schema.items ?? schema
    if (reference !== undefined && !(isScalar(value) && (await exists(context, reference, value)))) {
      const parent = resourceNamed(context.contract, reference)
      const terms: Term[] = isScalar(value) ? [{ field: parent.id.name, test: 'equals', value }] : []
      const hidden = terms[0] && (await whyHidden(context, parent, (unhidden) => searchFor(unhidden, parent, terms)))
      throw new Refusal('not found', `There is no ${reference} with this id.`, { at, resource: reference, ...hidden })
    }
  }
}

async function checkPathForCreate(context: Context, resource: Resource, call: Call): Promise<void> {
  await checkParents(context, call)
  for (const [name, fieldName] of resource.policies.paths === 'trusted' ? [] : call.endpoint.pathFields) {
    const field = resource.fields.get(fieldName) as Field
    const [violation] = validate(field.schema, call.path.get(field) ?? null)
    if (violation) throw invalid([{ path: name, message: violation.message }], { at: field.at })
  }
}

async function checkPreconditions(
  context: Context,
  resource: Resource,
  row: Row | undefined,
  { ifMatch, ifNoneMatch, expansions }: Call,
): Promise<void> {
  const subject = row && { shape: resource, self: storedIn(row).record }
  if (ifMatch !== undefined && !(row && (await matchesStrongly(context, resource, row, ifMatch)))) {
    throw new Refusal('stale', `This ${resource.name} is not as it was when that ETag was given. Read it again.`, {
      subject,
    })
  }
  if (
    ifNoneMatch !== undefined &&
    row &&
    matchesWeakly(await entityTag(context, resource, row, expansions), ifNoneMatch)
  ) {
    throw new Refusal('stale', `This ${resource.name} exists, and If-None-Match asks that it does not.`, { subject })
  }
}
