import { basename } from 'node:path'
import { Failure } from '../base/failure.js'
import { isObject, parseJson, stringifyJson } from '../base/json.js'
import { readTextFile } from '../base/text-file.js'
import type { Loaded, LoadOptions } from '../load/loaded.js'
import { loadOpenApi } from '../load/openapi/load-openapi.js'
import type { Node } from '../load/yaml/node.js'
import { readYaml } from '../load/yaml/read-yaml.js'
import { writeYaml } from '../load/yaml/write-yaml.js'
import { contractFor } from './contract.js'
import { readDatabase } from './database.js'

/**
 * Loads a json-server file as the contract that `draft` prints for it. Returns undefined for a file that is plainly
 * something else.
 */
export async function loadJsonServer(file: string, options: LoadOptions = {}): Promise<Loaded | undefined> {
  const source = readTextFile(file)
  const root = /^\s*\{/.test(source) ? readYaml(source, file) : undefined
  if (!root || isPartOfOpenApi(root)) return undefined
  const database = explained(file, () => readDatabase(root))
  // Through JSON, so that the members with no value are left out.
  const draft = writeYaml(parseJson(stringifyJson(contractFor(database, basename(file)))), { flowLevel: 5 })
  // Positions are in the draft, so they must not carry the name of the file itself.
  const loaded = await loadOpenApi(draft, `${file} (draft)`, options)
  const records = Object.fromEntries(database.collections.map(({ name, records }) => [name, records]))
  return { ...loaded, sources: new Map([[file, source], ...loaded.sources]), jsonServer: { file, draft, records } }
}

/** Whether the file is an OpenAPI document that lacks its version, or one of the files that such a one refers to. */
function isPartOfOpenApi(root: Node): boolean {
  const hasPaths = [root, root.get('paths')].some((node) => node.keys().some((key) => key.startsWith('/')))
  return (
    hasPaths ||
    (isObject(root.get('paths').value) && root.get('info').exists) ||
    isObject(root.get('components').get('schemas').value)
  )
}

/** Says how the file was taken, since its author may have meant it as OpenAPI. */
function explained<Result>(file: string, read: () => Result): Result {
  try {
    return read()
  } catch (error) {
    if (!(error instanceof Failure)) throw error
    const taken = `${file} is not an OpenAPI document: it has no "openapi" or "swagger" key. Nor is it a json-server file:`
    throw new Failure(`${taken}\n${error.message}`, error.hint)
  }
}
