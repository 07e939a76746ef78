import { isObject, type Json, own } from '../../base/json.js'
import type { Node } from '../yaml/node.js'
import { Definitions } from './definitions.js'
import { OpenApiDiagnostics } from './diagnostics.js'
import { checkPlaces } from './extension/check-places.js'
import type { Files } from './files.js'
import { type Operation, readOperations } from './operations.js'
import type { Reading } from './reading.js'
import { References } from './references.js'
import { readSchema } from './schema.js'
import { basePathOf } from './servers.js'
import { survey } from './survey.js'
import { versionOf } from './version.js'

/** What a document says in OpenAPI's own terms. It is the costly part of loading, and `x-ninefold` has no say in it. */
export interface Description extends Reading {
  readonly basePath: string
  readonly answered: readonly Operation[]
  readonly sent: readonly Operation[]
}

export function describe(files: Files, root: Node): Description {
  const problems = new OpenApiDiagnostics()
  const version = versionOf(root, problems)
  const references = new References(files, root)
  const { schemas, extensions } = survey(references, version === 2, problems)
  checkPlaces(extensions, root, problems)
  const definitions = new Definitions(references, schemas, (node, scope) => readSchema(node, { ...reading, scope }))
  const reading: Reading = { version, references, definitions, problems }
  const basePath = basePathOf(root, reading) ?? ''
  return { ...reading, basePath, ...readOperations(basePath, reading) }
}

/** Whether `root` differs from the document that was described only in `x-ninefold`, at the root and on operations. */
export const stillHolds = ({ references }: Description, root: Node): boolean =>
  isSame(references.root.value, root.value, 0)

const DEPTH_OF_OPERATIONS = 3

// Compares two documents, ignoring `x-ninefold`. Identity is enough for the rest: an overlay copies only what it
// touches.
function isSame(a: Json | undefined, b: Json | undefined, depth: number): boolean {
  if (a === b) return true
  if (!isObject(a) || !isObject(b) || depth > DEPTH_OF_OPERATIONS) return false
  return [...Object.keys(a), ...Object.keys(b).filter((key) => !Object.hasOwn(a, key))].every((key) => {
    if (key === 'x-ninefold' && (depth === 0 || depth === DEPTH_OF_OPERATIONS)) return true
    return depth === 0 && key !== 'paths' ? own(a, key) === own(b, key) : isSame(own(a, key), own(b, key), depth + 1)
  })
}
