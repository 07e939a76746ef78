import { toPointer } from '../base/pointer.js'
import { nameOf } from '../model/endpoints.js'
import type { Collection } from './collections.js'
import { isJsonContent } from './operation.js'
import { findList, locateRecord } from './places.js'
import { definitionOf, hasProperties } from './schemas.js'

/** How `x-ninefold` can refer to the schema of a collection's records: by its name, or by its place in a reply. */
export function schemaReference({ record, uses, noun }: Collection): string | undefined {
  if (!hasProperties(record)) return undefined
  const definition = definitionOf(record)
  if (definition) return definition.name
  for (const { kind, operation } of uses) {
    const reply = operation.reply()
    // A schema that was read off an example stands nowhere in the document.
    if (!reply || reply !== operation.success?.content.find(isJsonContent)?.schema) continue
    const place = kind === 'list' ? findList(reply, noun, record) : locateRecord(reply, record, noun)
    if (place?.schema !== record) continue
    const path = kind === 'list' ? [...place.path, 0] : place.path
    return `${nameOf(operation.endpoint).replace(/#.*/, '')}${path.length > 0 ? `#${toPointer(path)}` : ''}`
  }
  return undefined
}
