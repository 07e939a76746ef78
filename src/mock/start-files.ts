import { isList, isObject, type JsonObject, own } from '../base/json.js'
import type { Engine } from '../engine/context.js'
import { isStoredFile, type StoredFile } from '../engine/files.js'
import { resourcesOf } from '../model/contract.js'
import { fileFieldsOf } from '../model/files.js'
import type { Chunk } from '../store/store.js'

/** The most bytes that are held for a reset. A store given with `--db` may have far more than fits in memory. */
const MOST_HELD = 64 * 1024 * 1024

/** The content of the files in `data`, which only describes them. A reset empties the store, and has to put it back. */
export async function contentOfFiles({ contract, store }: Engine, data: JsonObject): Promise<Chunk[]> {
  const files = new Map<string, StoredFile>()
  for (const resource of resourcesOf(contract)) {
    const records = own(data, resource.name)
    for (const { name } of fileFieldsOf(resource)) {
      const values = (isList(records) ? records : []).filter(isObject).map((record) => own(record, name))
      for (const file of values.filter(isStoredFile)) files.set(file.key, file)
    }
  }
  if ([...files.values()].reduce((sum, { size }) => sum + size, 0) > MOST_HELD) return []
  const chunks: Chunk[] = []
  for (const { key, size } of files.values()) {
    let start = 0
    do {
      const bytes = (await store.reader.chunkAt(key, start))?.bytes ?? new Uint8Array()
      chunks.push({ file: key, start, bytes })
      start += bytes.length || size
    } while (start < size)
  }
  return chunks
}
