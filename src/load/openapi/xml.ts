import { isObject } from '../../base/json.js'
import type { Xml } from '../../model/schema.js'
import type { Node } from '../yaml/node.js'
import { isSet } from './schema-constraints.js'

const NODE_TYPES = ['element', 'attribute', 'text', 'cdata', 'none'] as const

/** A schema's `xml` object. `attribute` and `wrapped` become the `nodeType` that replaces them in OpenAPI 3.2. */
export function readXmlObject(node: Node): Xml | undefined {
  if (!isObject(node.value)) return undefined
  const older = isSet(node.get('attribute')) ? 'attribute' : isSet(node.get('wrapped')) ? 'element' : undefined
  const nodeType = NODE_TYPES.find((type) => type === node.get('nodeType').value) ?? older
  const [name, prefix, namespace] = ['name', 'prefix', 'namespace'].map((key) => node.get(key).text)
  return {
    ...(name && { name }),
    ...(prefix && { prefix }),
    ...(namespace && { namespace }),
    ...(nodeType && { nodeType }),
  }
}
