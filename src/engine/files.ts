import { type Json, type JsonObject, own, sameJson } from '../base/json.js'
import { describeFile, type FileDescription, fileFieldsOf, isFile } from '../model/files.js'
import type { Resource } from '../model/resources.js'
import { NOT_A_FILE } from '../schema/file-rules.js'
import type { Row } from '../store/store.js'
import { type DraftContext, pointerIn, type WriteContext } from './context.js'
import { invalid } from './refusal.js'

/** A file as a record holds it. Replies show only its description. */
export type StoredFile = FileDescription & {
  /** What the store calls its content. */
  readonly key: string
  /** The SHA-256 of its content. */
  readonly digest: string
}

export const isStoredFile = (value: Json | undefined): value is StoredFile =>
  isFile(value) && typeof own(value, 'key') === 'string' && typeof own(value, 'digest') === 'string'

/**
 * The value of a file that was sent. The stored one stays if it is sent again, or if only its description is, since a
 * client may send back what it read.
 */
export function fileAfter(sent: Json, stored: Json | undefined): Json {
  if (!isFile(sent) || !isStoredFile(stored)) return sent
  const isSame = sameJson(describeFile(sent), describeFile(stored))
  return isSame && (!isStoredFile(sent) || sent.digest === stored.digest) ? stored : sent
}

/** Makes the row of a draft hold the files that its record now has, and let go of those that it had. */
export async function holdFiles(context: DraftContext, { seq }: Row, record: JsonObject): Promise<void> {
  const { store, draft } = context
  const fields = fileFieldsOf(draft.resource)
  const keysIn = (from: JsonObject = {}): string[] =>
    fields.map(({ name }) => own(from, name)).flatMap((value) => (isStoredFile(value) ? [value.key] : []))
  const [before, after] = [keysIn(draft.stored?.record), keysIn(record)]
  for (const { name, at } of fields) {
    const value = own(record, name) ?? null
    if (value === null || sameJson(value, draft.stored && own(draft.stored.record, name))) continue
    if (!isStoredFile(value) || !(await store.holdFile(seq, value.key)))
      throw invalid([{ path: pointerIn(context, [name]), message: NOT_A_FILE }], { at })
  }
  for (const key of before) if (!after.includes(key)) await store.releaseFiles(seq, key)
}

/** Lets go of a deleted record's files, those of fields that the contract has dropped too. */
export async function releaseFiles({ store, engine }: WriteContext, resource: Resource, { seq }: Row): Promise<void> {
  if (fileFieldsOf(resource).length > 0 || engine.leftovers.has(resource.name)) await store.releaseFiles(seq)
}
