import type * as ParseXml from '@rgrove/parse-xml'
import { messageOf } from '../../base/failure.js'
import { lazy } from '../../base/memo.js'
import { requireNow } from '../../base/require.js'
import { type Ceilings, Malformed, tooDeep } from '../malformed.js'

const library = lazy(() => requireNow('@rgrove/parse-xml') as typeof ParseXml)

export const SCHEMA_INSTANCE = 'http://www.w3.org/2001/XMLSchema-instance'

/** An element or an attribute. An attribute has only text. */
export interface XmlNode {
  /** The name without its prefix. */
  readonly name: string
  readonly namespace: string | undefined
  readonly isAttribute: boolean
  /** Whether it has `xsi:nil`, which is XML's null. */
  readonly isNil: boolean
  /** Its attributes, and then its texts and elements in order. */
  readonly content: readonly (XmlNode | string)[]
}

/** The namespace that each prefix stands for. The default namespace has the empty prefix. */
export type Namespaces = (prefix: string) => string | undefined

/** The prefix of a name, which may be empty, and the rest. */
export function splitName(name: string): [prefix: string, local: string] {
  const colon = name.indexOf(':')
  return [name.slice(0, Math.max(colon, 0)), name.slice(colon + 1)]
}

/**
 * The root element of a document. The parser skips a DTD and knows only XML's own five entities, so nothing is expanded
 * or fetched. Throws `Malformed`.
 */
export function parseXml(text: string, ceilings: Ceilings): XmlNode {
  const { values = Number.POSITIVE_INFINITY } = ceilings
  if (text.length > values && countNodes(text) > values)
    throw new Malformed(`it has more than ${values} elements and attributes`)
  return nodeOf(rootOf(text, ceilings), () => undefined, 0, ceilings)
}

/** Counts start tags and attributes without parsing the text. */
function countNodes(text: string): number {
  let count = 0
  for (const _ of text.matchAll(/<[^/]|=\s*["']/g)) count++
  return count
}

function rootOf(text: string, ceilings: Ceilings): ParseXml.XmlElement {
  try {
    return library().parseXml(text.trimStart()).root as ParseXml.XmlElement
  } catch (error) {
    // The parser recurses, so thousands of levels overflow its stack.
    if (error instanceof RangeError) throw tooDeep(ceilings)
    // The lines after the first quote the text around the fault, which may be a secret.
    const [reason = ''] = messageOf(error).split('\n')
    throw new Malformed(`it is not well-formed XML: ${reason.charAt(0).toLowerCase()}${reason.slice(1, 200)}`)
  }
}

function nodeOf(element: ParseXml.XmlElement, outer: Namespaces, depth: number, ceilings: Ceilings): XmlNode {
  if (depth > ceilings.depth) throw tooDeep(ceilings)
  const namespaces: Namespaces = (prefix) => element.attributes[prefix ? `xmlns:${prefix}` : 'xmlns'] ?? outer(prefix)
  const content: (XmlNode | string)[] = []
  let isNil = false
  for (const [written, text] of Object.entries(element.attributes)) {
    const [prefix, name] = splitName(written)
    const namespace = prefix ? namespaces(prefix) : undefined
    if (prefix === 'xsi' || namespace === SCHEMA_INSTANCE) isNil ||= name === 'nil' && /^(?:true|1)$/.test(text)
    else if (written !== 'xmlns' && prefix !== 'xmlns')
      content.push({ name, namespace, isAttribute: true, isNil: false, content: [text] })
  }
  for (const child of element.children) {
    if (child instanceof library().XmlElement) content.push(nodeOf(child, namespaces, depth + 1, ceilings))
    else if (child instanceof library().XmlText) content.push(child.text)
  }
  const [prefix, name] = splitName(element.name)
  return { name, namespace: namespaces(prefix) || undefined, isAttribute: false, isNil, content }
}
