import { remember } from '../base/memo.js'
import { isPlural, nounOf, plainName } from '../base/words.js'
import type { Action } from '../model/endpoints.js'
import type { Schema } from '../model/schema.js'
import { branchesOf, flatten } from '../schema/flatten.js'
import { ANYTHING } from '../schema/members.js'
import { isBinary } from '../wire/multipart.js'
import { filePartOf, givesBytes, namesContent, takesBytes } from './contents.js'
import { declaresStatus, type Operation, stemOf, structuredIn, verbsOf } from './operation.js'
import { PARAMETER, type PathParameter } from './paths.js'
import { findList, findRecord, isSameSchema, isViewOf, locateRecord, sharedWith } from './places.js'
import { hasProperties, isBareList, isKeyLike, itemsOf, plainProperties, propertyNamed } from './schemas.js'

/** What an operation's method and place in a collection suggest that it does. */
export interface Use {
  readonly operation: Operation
  /** `change` is `update`, `replace` or `put`, whichever the bodies suggest. A `sweep` writes to all that its filters pick. */
  readonly kind: Exclude<Action, 'update' | 'replace' | 'put'> | 'change' | 'action' | 'upload' | 'download' | 'sweep'
}

/** A path such as `/owners/{id}/pets` with the item path below it, or a path that stands for a single record. */
export interface Collection {
  readonly segments: readonly string[]
  readonly noun: string
  readonly single: boolean
  readonly parents: readonly PathParameter[]
  /** The parameter that names an item. */
  readonly key: PathParameter | undefined
  readonly record: Schema
  readonly uses: readonly Use[]
}

type At = (segments: readonly string[]) => readonly Operation[]

const CREATING = /^(create|add|new|insert|register|upload)$/
const LISTING = /^(list|all|search|find|query|filter)(by.+)?$/
const IN_BULK = /^(batch|bulk)(create|add|insert)?$|^(create|add|insert)(with.+|many|batch|bulk)$/
const NOT_CREATING = /^(updates?|deletes?|removes?|get|read|upsert)$/
const WRITES = ['POST', 'PUT', 'PATCH']

export const hasUse = ({ uses }: Collection, kind: Use['kind']): boolean => uses.some((use) => use.kind === kind)

export const saysItCreates = (operation: Operation): boolean =>
  (operation.method === 'PUT' &&
    (declaresStatus(operation, '201') ||
      takesBytes(operation) ||
      operation.pathParameters.at(-1)?.place === 'query')) ||
  verbsOf(operation).some((verb) => CREATING.test(verb) || verb === 'upsert')

/** Every collection of a contract, in the order of its paths. Each operation has at most one use. */
export function findCollections(operations: readonly Operation[]): Collection[] {
  const byStem = new Map<string, Operation[]>()
  const below = new Map<string, Operation[]>()
  const starts = new Map<string, readonly string[]>()
  for (const operation of operations) {
    const { segments } = operation
    remember(byStem, stemOf(segments), () => []).push(operation)
    if (segments.at(-1) !== PARAMETER) remember(below, stemOf(segments.slice(0, -1)), () => []).push(operation)
    for (const start of [segments.slice(0, -1), segments]) starts.set(stemOf(start), start)
  }
  const at: At = (segments) => byStem.get(stemOf(segments)) ?? []
  const under: At = (segments) => below.get(stemOf(segments)) ?? []
  const taken = new Set<Operation>()
  const claim = (collection: Collection | undefined): Collection[] => {
    const uses = collection?.uses.filter(({ operation }) => !taken.has(operation)) ?? []
    for (const { operation } of uses) taken.add(operation)
    return collection && uses.length > 0 ? [{ ...collection, uses }] : []
  }
  const paths = [...starts.values()].filter((segments) => segments.length > 0 || at([PARAMETER]).length > 0)
  const found = paths.flatMap((segments) => claim(collectionAt(segments, at, under) ?? singleAt(segments, at)))
  // What is left below a collection or an item may be a further way to reach its records.
  return found.map((collection) => ({
    ...collection,
    uses: [
      ...collection.uses,
      ...claim({ ...collection, uses: furtherUses(collection, under) }).flatMap(({ uses }) => uses),
    ],
  }))
}

const isReadable = (operation: Operation): boolean =>
  operation.method === 'GET' && structuredIn(operation.success?.content) !== undefined

function collectionAt(segments: readonly string[], at: At, under: At): Collection | undefined {
  const last = segments.at(-1) ?? ''
  const noun = nounOf(segments.findLast((segment) => !segment.includes(PARAMETER)) ?? '')
  const onItem = at([...segments, PARAMETER])
  // A path that ends in a parameter is an item of the collection above it, if there is one.
  const own = last.includes(PARAMETER) && at(segments.slice(0, -1)).length > 0 ? [] : at(segments)
  const key = keyOf(onItem)
  const reads = onItem.filter(
    (one) => isReadable(one) && !itemsOf(one.reply() ?? ANYTHING) && !isBinary(one.reply() ?? ANYTHING),
  )
  const isUploaded = [...onItem, ...own].some((one) => takesBytes(one) || filePartOf(one) !== undefined)
  const downloads = isUploaded ? onItem.filter((one) => givesBytes(one) && !hasProperties(one.reply() ?? ANYTHING)) : []
  if (last.includes(PARAMETER) && reads.length + downloads.length === 0) return undefined
  if (!key && (own.length === 0 || LISTING.test(plainName(last)))) return undefined

  const keys = ['id', `${noun}id`, plainName(key?.name ?? 'id')]
  const recordIn = (body: Schema | undefined): Schema | undefined =>
    body && hasProperties(body) ? findRecord(body, noun, keys).schema : undefined
  const read = recordIn(reads[0]?.reply())
  const lists = own.filter((one) => isReadable(one) && isList(one, noun, read, key !== undefined))
  const listed = lists[0] && findList(lists[0].reply() ?? ANYTHING, noun, read)?.schema
  if (!key && !listed && (!isPlural(last) || own.some(isReadable))) return undefined

  const posts = own.filter((one) => one.method === 'POST' || (one.method === 'PUT' && saysItCreates(one)))
  const creates = key && posts.length === 0 ? under(segments).filter((one) => createsBelow(one, read, noun)) : posts
  const changes = [
    ...onItem.filter(({ method }) => WRITES.includes(method)),
    ...own.filter((one) => key && WRITES.includes(one.method) && !posts.includes(one)),
  ]
  const [write] = [...creates, ...changes]
  const [shown, ...others] = [read, listed, recordIn(write?.reply()), recordIn(write?.request())]
    .filter((schema) => schema !== undefined)
    .filter(hasProperties)
  const record = shown ? narrowed(shown, others) : {}
  const uses = [
    ...creates.filter((one) => createsA(one, record, noun, key)).map(used('create')),
    ...lists.map(used('list')),
    ...reads.map(used('read')),
    ...downloads.map(used('download')),
    ...own.filter((one) => sweeps(one, record)).map(used('sweep')),
    ...changes.filter((one) => !own.includes(one) || !sweeps(one, record)).map(used('change')),
    ...onItem.filter(({ method }) => method === 'DELETE').map(used('delete')),
  ]
  const parents = (uses[0]?.operation.pathParameters ?? []).slice(0, stemOf(segments).split(PARAMETER).length - 1)
  return { segments, noun, single: false, parents, key, record, uses }
}

/** The parameter that names an item. Of paths that differ only in its name, the one that ends in `id` wins. */
function keyOf(onItem: readonly Operation[]): PathParameter | undefined {
  const keys = onItem.flatMap(({ pathParameters }) => pathParameters.slice(-1))
  return keys.find(({ name }) => plainName(name).endsWith('id')) ?? keys[0]
}

/**
 * Whether an operation below a collection creates its records, as `POST /products/add` may where the collection has no
 * POST.
 */
function createsBelow(operation: Operation, record: Schema | undefined, noun: string): boolean {
  if (operation.method !== 'POST') return false
  if (CREATING.test(operation.segments.at(-1) ?? '')) return true
  const reply = declaresStatus(operation, '201') ? operation.reply() : undefined
  return Boolean(reply && record && isSameSchema(locateRecord(reply, record, noun).schema, record))
}

/** Whether a write on the collection picks its records by parameters that are named after their fields. */
const sweeps = ({ method, query }: Operation, record: Schema): boolean =>
  ['DELETE', 'PATCH'].includes(method) &&
  query.some(({ name }) => propertyNamed(record, [plainName(name), nounOf(name)]))

const used =
  (kind: Use['kind']) =>
  (operation: Operation): Use => ({ kind, operation })

/** Whether an operation answers with a list of records, and not with one record that has a list among its fields. */
function isList(operation: Operation, noun: string, record: Schema | undefined, hasItems: boolean): boolean {
  const reply = operation.reply() ?? ANYTHING
  if (!findList(reply, noun, record)) return false
  if (hasItems || itemsOf(reply)) return true
  return isPlural(operation.segments.at(-1) ?? '') && !propertyNamed(reply, ['id'], isKeyLike)
}

/**
 * Picks the alternative of a union that other replies also show: of "the record, or a note of deletion", the record.
 */
function narrowed(schema: Schema, others: readonly Schema[]): Schema {
  return branchesOf(flatten(schema)).find((branch) => others.some((other) => isSameSchema(branch, other))) ?? schema
}

/** Whether a POST creates records. It does not if its body and reply have nothing of the record. */
function createsA(operation: Operation, record: Schema, noun: string, key: PathParameter | undefined): boolean {
  const [request, reply] = [operation.request(), operation.reply()]
  if (isBareList(request)) return takesSeveral(operation, record, noun)
  const bodies = [request, reply].filter((body) => body !== undefined).filter(hasProperties)
  if (bodies.length === 0 || !hasProperties(record)) return key !== undefined
  return (
    bodies.some((body) => sharedWith(locateRecord(body, record, noun).schema, record) > 0) ||
    (key !== undefined && !reply)
  )
}

/** Whether a request is a list of records, bare or in a wrapper. */
function takesSeveral({ request }: Operation, record: Schema, noun: string): boolean {
  const { path, schema } = locateRecord(request() ?? ANYTHING, record, noun)
  return path.at(-1) === 0 && sharedWith(schema, record) * 2 > plainProperties(schema).size
}

/** A path that is read and written with no id of its own, such as `/settings`. */
function singleAt(segments: readonly string[], at: At): Collection | undefined {
  const own = at(segments)
  const [last, read] = [segments.at(-1) ?? '', own.find(isReadable)]
  const reply = own.some(({ method }) => WRITES.includes(method)) ? read?.reply() : undefined
  if (!read || !reply || last === '' || last.includes(PARAMETER) || !hasProperties(reply)) return undefined
  const noun = nounOf(last)
  const record = findRecord(reply, noun, ['id']).schema
  const writes = own.filter((one) => {
    const request = WRITES.includes(one.method) ? one.request() : undefined
    return request && sharedWith(locateRecord(request, record, noun).schema, record) > 0
  })
  if (writes.length === 0) return undefined
  const removals = own.filter(({ method }) => method === 'DELETE')
  const uses = [used('read')(read), ...writes.map(used('change')), ...removals.map(used('delete'))]
  return { segments, noun, single: true, parents: read.pathParameters, key: undefined, record, uses }
}

function furtherUses({ segments, single, key, noun, record, uses }: Collection, under: At): Use[] {
  if (single || !key) return []
  const searches = under(segments).filter((one) => {
    if (!isReadable(one) || !LISTING.test(plainName(one.segments.at(-1) ?? ''))) return false
    const listed = findList(one.reply() ?? ANYTHING, noun, record)
    return listed && isViewOf(listed.schema, record)
  })
  const batches = under(segments).filter(
    (one) =>
      one.method === 'POST' &&
      IN_BULK.test(plainName(one.segments.at(-1) ?? '')) &&
      !verbsOf(one).some((verb) => NOT_CREATING.test(verb)) &&
      takesSeveral(one, record, noun),
  )
  const below = under([...segments, PARAMETER])
  const isUpload = (one: Operation): boolean => takesBytes(one) || filePartOf(one) !== undefined
  const uploads = below
    .filter(
      (one) =>
        isUpload(one) && (namesContent(one) || below.some((other) => givesBytes(other) && other.path === one.path)),
    )
    .slice(0, 1)
  const isUploaded = uploads.length > 0 || uses.some(({ operation }) => isUpload(operation))
  const downloads = below.filter(
    (one) => isUploaded && givesBytes(one) && (namesContent(one) || one.path === uploads[0]?.path),
  )
  const isServed = downloads.length > 0 || uses.some(({ kind }) => kind === 'download')
  const stored = isServed ? uploads : []
  return [
    ...searches.map(used('list')),
    ...batches.map(used('create')),
    ...stored.map(used('upload')),
    ...downloads.map(used('download')),
    ...below.filter((one) => WRITES.includes(one.method) && !stored.includes(one)).map(used('action')),
  ]
}

/** The collections that reach the same records, such as `/pets` and `/owners/{id}/pets`. */
export interface Family {
  /** The main collection, chosen by whether it reads, creates and has an item path. */
  readonly home: Collection
  readonly collections: readonly Collection[]
}
