// Reads a contract from disk and resolves its references. Nothing is ever fetched.
import { resolve } from 'node:path'
import yaml from 'js-yaml'
import { requirePeer } from '../peers/install.js'

const { $RefParser } = requirePeer('@apidevtools/json-schema-ref-parser')

const CORE_WITH_MERGE_KEYS = yaml.CORE_SCHEMA.extend({ implicit: [yaml.types.merge] })
const SCHEMA_KEYWORD =
  /^(nullable|(read|write)Only|type|format|enum|const|pattern|(additionalP|p)roperties|items|not|(all|any|one)Of|multipleOf|(min|max|exclusiveM).+)$/
const PROSE = /\.(md|txt|html)(#|$)/

/** What stands beside a $ref counts from OpenAPI 3.1 on. Before that only `nullable` is kept, which can only excuse a reply. */
function settleSiblings({ $ref, ...beside }, siblingsCount) {
  if (PROSE.test($ref)) return {}
  const constrains = (key, value) => SCHEMA_KEYWORD.test(key) || (key === 'required' && Array.isArray(value))
  const kept = Object.fromEntries(
    Object.entries(beside).filter(([key, value]) => (siblingsCount ? constrains(key, value) : key === 'nullable')),
  )
  return Object.keys(kept).length > 0 ? { ...kept, allOf: [{ $ref }, ...(kept.allOf ?? [])] } : { $ref }
}

/** The discriminator's value for each branch of a union, which is lost once the references are resolved. */
function branchNames({ discriminator, oneOf, anyOf }) {
  const last = (reference) => String(reference).split('/').at(-1)
  const mapping = Object.entries(discriminator.mapping ?? {})
  return (oneOf ?? anyOf).map(
    ({ $ref }) => $ref && (mapping.find(([, target]) => last(target) === last($ref))?.[0] ?? last($ref)),
  )
}

function tidy(node, siblingsCount) {
  if (node === null || typeof node !== 'object') return node
  if (node.discriminator?.propertyName && Array.isArray(node.oneOf ?? node.anyOf))
    node.discriminator.branches ??= branchNames(node)
  for (const key of Object.keys(node)) node[key] = tidy(node[key], siblingsCount)
  return typeof node.$ref === 'string' ? settleSiblings(node, siblingsCount) : node
}

/** The contract as one object, which may hold cycles. */
export function readDocument(file) {
  let siblingsCount
  const parse = ({ data, extension }) => {
    const content =
      extension === '.json' ? JSON.parse(data) : yaml.load(String(data), { schema: CORE_WITH_MERGE_KEYS, json: true })
    siblingsCount ??= /^3\.[1-9]/.test(content.openapi)
    return tidy(content, siblingsCount)
  }
  return new $RefParser().dereference(resolve(file), {
    resolve: { http: false },
    parse: { json: false, yaml: false, text: false, binary: false, contract: { order: 1, canParse: true, parse } },
  })
}
