import { Failure } from '../../base/failure.js'
import type { Node } from '../yaml/node.js'
import type { OpenApiDiagnostics } from './diagnostics.js'
import type { Reading } from './reading.js'

/** The failure for a file that names no version of OpenAPI, and so may be something else. */
export class Unversioned extends Failure {}

/** The document's version of OpenAPI. Throws a `Failure` if it is not OpenAPI 2 or 3. */
export function versionOf(root: Node, problems: OpenApiDiagnostics): Reading['version'] {
  const node = root.get('openapi').exists ? root.get('openapi') : root.get('swagger')
  const [major, minor = 0] = String(node.value)
    .trim()
    .split('.')
    .map((digits) => Number.parseInt(digits, 10))
  if (major === 2) return 2
  if (major !== 3) throw notOpenApi(root, node)
  if (minor > 2)
    problems.add(
      'newer-openapi',
      node.at,
      `OpenAPI ${node.text} is read as 3.2.`,
      'What later versions add is ignored.',
    )
  return minor === 0 ? 3 : minor === 1 ? 3.1 : 3.2
}

function notOpenApi(root: Node, version: Node): Failure {
  const { file } = root.source
  if (version.exists)
    return new Failure(`${file} is of OpenAPI ${version.written}.`, 'Use OpenAPI 2.0, 3.0, 3.1 or 3.2.')
  if (root.get('overlay').exists)
    return new Failure(`${file} is an overlay, not a contract.`, `Name the contract, and add --overlay ${file}.`)
  return new Unversioned(
    `${file} is ${root.exists ? 'not an OpenAPI document: it has no "openapi" or "swagger" key' : 'empty'}.`,
    'Name the main file of an OpenAPI document, or a Markdown contract that ends in .md.',
  )
}
