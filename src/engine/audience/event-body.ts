import { isList, type JsonObject, own, parseJson, stringifyJson } from '../../base/json.js'
import { memo } from '../../base/memo.js'
import { RawJson } from '../../expr/program.js'
import { templateFor } from '../../expr/programs.js'
import { dependsOnReader, formulasFor, formulasOf, type Reach, reachOf, readsHideable } from '../../expr/reach.js'
import { showInstant } from '../../expr/values/time.js'
import type { Caller } from '../../model/authentication.js'
import { type Contract, shapeNamed } from '../../model/contract.js'
import { ifStated } from '../../model/open.js'
import { lookupsOf } from '../../model/path-lookups.js'
import { fieldWith, isHideable, isResource, type Resource } from '../../model/resources.js'
import { defaultVersionOf, membersIn } from '../../model/versions.js'
import type { StoredEvent } from '../../store/store.js'
import type { Change, Context, Snapshot } from '../context.js'
import { derivedIn, StoreHost, withShownDerived } from '../evaluate.js'
import { forShowing } from '../hiding.js'
import { mayHide, withoutHidden } from '../members.js'
import { shapesUnder } from '../nesting.js'
import { isShownAsStored, type PresentOptions, projectForTemplate } from '../present.js'
import { holderOf } from '../selection.js'
import { askedBy, ifFailed, isVisibleToAll, viewForAll } from './audience.js'
import { fieldsThatHide, lastSightOf, mayHaveHidden } from './last-sight.js'
import { isUnread, readersOf, scopesOf } from './readers.js'
import { ReceiverHost } from './receiver-host.js'
import { snapshotFor } from './snapshot.js'
import { isNothing, type View } from './view.js'

type Heading = Pick<StoredEvent, 'id' | 'type' | 'time'>
type Content = Pick<StoredEvent, 'record' | 'body'>

/** The records that an event is about. `old` is present only where the body shows it. */
export interface Records {
  readonly self: JsonObject
  readonly old?: JsonObject
  readonly snapshot?: Snapshot
  /** The record before a write that may have hidden it from some receiver. */
  readonly was?: JsonObject
}

const versionOf = (contract: Contract): string | undefined => contract.events.version ?? defaultVersionOf(contract)

/** How the events of one resource are stored. */
interface Form {
  /** The derived fields that depend on who reads them, which are computed for each receiver. */
  readonly personal: ReadonlySet<string>
  /** The other derived fields, which are stored as they were at the write. */
  readonly shared: ReadonlySet<string>
  /** Whether two receivers that may read the whole record can still get different bodies. */
  readonly varies: boolean
  /** The fields whose hidden values decide what a receiver gets. No other hidden value is stored. */
  readonly deciding: ReadonlySet<string>
}

/** Whether `Event body` looks up records that `Visible if` may hide, itself or through their derived fields. */
function looksUpHideable(contract: Contract): boolean {
  const template = ifStated(contract.events.body)
  return (template ? templateFor(contract, template).fetches : []).some(({ resource, fields }) => {
    const fetched = shapeNamed(contract, resource)
    return (
      isHideable(fetched) ||
      formulasFor(contract, fetched, fields).some(({ expression, shape }) =>
        readsHideable(contract, reachOf(contract, expression, shape)),
      )
    )
  })
}

const forms = memo((contract: Contract) =>
  memo((resource: Resource): Form => {
    const fields = [...resource.fields.values()]
    const derived = fields.map((field) => ({
      name: field.name,
      reaches: formulasOf(contract, resource, field).map(({ expression, shape }) =>
        reachOf(contract, expression, shape),
      ),
    }))
    const isPersonal = (reach: Reach): boolean => dependsOnReader(contract, resource, reach)
    const personal = derived.filter(({ reaches }) => reaches.some(isPersonal))
    const shapes = [...shapesUnder(contract, resource)]
    const removed = shapes.flatMap((shape) =>
      [...membersIn(contract, shape, versionOf(contract)).values()].flatMap((member) =>
        'was' in member ? [reachOf(contract, member.was, shape)] : [],
      ),
    )
    const forEach = [...personal.flatMap(({ reaches }) => reaches), ...removed]
    return {
      personal: new Set(personal.map(({ name }) => name)),
      shared: new Set(
        derived.flatMap((each) => (each.reaches.length > 0 && !personal.includes(each) ? [each.name] : [])),
      ),
      varies:
        looksUpHideable(contract) || forEach.some(isPersonal) || shapes.some((shape) => fieldWith(shape, 'expanded')),
      deciding: new Set([
        ...[...readersOf(contract, resource), ...scopesOf(contract, resource)].flatMap(({ rules }) =>
          rules.flatMap((rule) => [...reachOf(contract, rule, resource).own]),
        ),
        ...fieldsThatHide(contract, resource).map(({ name }) => name),
        ...forEach.flatMap(({ own }) => [...own]),
        ...readersOf(contract, resource).flatMap(({ endpoint }) =>
          lookupsOf(contract, endpoint).map(({ reference }) => reference.name),
        ),
      ]),
    }
  }),
)

/** A record without the hidden values that an event has no need of. */
export function withoutSecrets(contract: Contract, resource: Resource, record: JsonObject): JsonObject {
  if (!mayHide(contract, resource)) return record
  const { deciding } = forms(contract)(resource)
  const kept = [...deciding].flatMap((name) => (own(record, name) === undefined ? [] : [[name, own(record, name)]]))
  const shown = withoutHidden(contract, resource, record)
  return { ...shown, ...Object.fromEntries(kept) }
}

/** What is stored of an event: its records, and the body for a receiver that may read all of them. */
export async function contentOf(writing: Context, heading: Heading, { shape, self, old }: Change): Promise<Content> {
  const { contract } = writing
  // Nothing in an event may depend on what its writer can see.
  const context = { ...writing, inputs: {} }
  const template = ifStated(contract.events.body)
  const { shared } = forms(contract)(shape)
  const stored = async (record: JsonObject): Promise<JsonObject> =>
    withoutSecrets(contract, shape, shared.size > 0 ? await withShownDerived(context, shape, record, shared) : record)
  const showsOld = old && template && templateFor(contract, template).uses('old')
  const keepsOld = old && mayHaveHidden(contract, shape, old, self)
  const judged = showsOld || keepsOld ? [self, old] : [self]
  const snapshot = await snapshotFor(context, shape, holderOf(shape, self).tenant, judged)
  return storedContent(context, heading, shape, {
    self: await stored(self),
    old: showsOld ? await stored(old) : undefined,
    snapshot,
    was: keepsOld ? await stored(old) : undefined,
  })
}

/** As `contentOf`, for records that are already in their stored form. If `body` is given, it is kept as the body. */
export async function storedContent(
  context: Context,
  heading: Heading,
  resource: Resource,
  records: Records,
  body?: string,
): Promise<Content> {
  const { self, old, snapshot, was } = records
  const isPlain = !old && !snapshot && !was
  const record = stringifyJson(isPlain ? self : [self, old ?? null, snapshot ?? null, ...(was ? [was] : [])])
  if (body !== undefined) return { record, body }
  const written = write(
    context,
    new StoreHost(context),
    heading,
    resource,
    records,
    ['whole', 'whole'],
    isPlain ? record : undefined,
  )
  // Where bodies vary, this one is sent to nobody, and may lack a field that the template needs.
  return { record, body: await (forms(context.contract)(resource).varies ? written.catch(ifFailed('null')) : written) }
}

export function recordsOf({ record }: Pick<StoredEvent, 'record'>): Records {
  const parsed = parseJson(record)
  const [self, old, snapshot, was] = isList(parsed) ? parsed : [parsed]
  return { self, old: old ?? undefined, snapshot: snapshot ?? undefined, was } as Records
}

const parsedRecords = memo(recordsOf)

/**
 * The body of an event with no more in it than each of `callers` could read, or `undefined` if the event is not for
 * them. Only a subscription gets the events of a resource that no endpoint reads.
 */
export async function bodyFor(
  context: Context,
  event: StoredEvent,
  callers: readonly (Caller | undefined)[],
  channel: 'stream' | 'webhook',
): Promise<string | undefined> {
  const { contract } = context
  const resource = contract.shapes.get(event.resource)
  if (!resource || !isResource(resource) || callers.length === 0) return undefined
  if (channel === 'stream' && isUnread(contract, resource)) return undefined
  const { self: written, old, snapshot, was } = parsedRecords(event)
  const isGone = was && !(await isVisibleToAll({ ...context, snapshot }, callers, resource, written))
  const self = isGone ? lastSightOf(contract, resource, was, written) : written
  const viewOf = (record: JsonObject): Promise<View> =>
    viewForAll({ ...context, snapshot }, callers, resource, event, record)
  const view = await viewOf(isGone ? was : self)
  if (isNothing(view)) return undefined
  const views = [view, old ? await viewOf(old) : view]
  const { personal, varies } = forms(contract)(resource)
  const isAsStored = !varies && !isGone && views.every((each) => each === 'whole')
  const template = ifStated(contract.events.body)
  if (isAsStored && !(template && templateFor(contract, template).fetches.length > 0)) return event.body

  const receiver = {
    ...askedBy(context, callers.length === 1 ? callers[0] : undefined),
    tenant: event.tenant || callers[0]?.tenant || '',
  }
  const derived = (record: JsonObject): Promise<JsonObject> => {
    const lacking = derivedIn(context, resource).filter(
      ({ name, required }) => required && own(record, name) === undefined,
    )
    return withShownDerived(receiver, resource, record, new Set([...personal, ...lacking.map(({ name }) => name)]))
  }
  const host = new ReceiverHost(forShowing(receiver), callers)
  const records = { self: await derived(self), old: old && (await derived(old)) }
  // A template that cannot do without a field is not for a receiver that may not read it.
  const body = await write(receiver, host, event, resource, { ...records, callers }, views).catch(ifFailed(undefined))
  // The stored body has what the template looked up as it was at the write, in the record's own tenant.
  return isAsStored && !host.hasWithheld && (event.tenant !== '' || !callers[0]?.tenant) ? event.body : body
}

/** Renders the body of an event as JSON text. `json` is the text of `self`, if the caller already has it. */
async function write(
  context: Context,
  host: StoreHost,
  { id, type, time }: Heading,
  resource: Resource,
  { self, old, callers }: Records & Pick<PresentOptions, 'callers'>,
  [view = 'whole', oldView = 'whole']: readonly View[],
  json?: string,
): Promise<string> {
  const { contract, engine } = context
  const event = { id, type, time: showInstant(time) }
  const showing = { shape: resource, version: versionOf(contract), view, callers }
  const asStored = json !== undefined && isShownAsStored(engine, resource, showing)
  const shown = asStored ? self : await projectForTemplate(context, resource, self, showing)
  const template = ifStated(contract.events.body)
  if (!template) return stringifyJson({ ...event, data: shown })
  const before =
    old && !isNothing(oldView)
      ? await projectForTemplate(context, resource, old, { ...showing, view: oldView })
      : undefined
  const bindings = { event, origin: '', self: asStored ? new RawJson(json) : shown, old: before }
  return templateFor(contract, template).write(bindings, host)
}
