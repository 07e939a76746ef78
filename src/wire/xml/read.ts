import { groupBy } from '../../base/group-by.js'
import { type Json, type JsonObject, type MutableObject, setOwn } from '../../base/json.js'
import type { Schema } from '../../model/schema.js'
import { staysBehind } from '../../schema/direction.js'
import { branchesOf, flatten, partsOf } from '../../schema/flatten.js'
import { type Ceilings, Malformed } from '../malformed.js'
import { fromText, typesOf } from '../text-value.js'
import {
  ANYTHING,
  componentName,
  itemsOf,
  othersOf,
  type Place,
  placeOfItem,
  placeOfRoot,
  placesOf,
  takesList,
  takesObject,
  takesScalar,
  xmlOf,
} from './layout.js'
import { parseXml, splitName, type XmlNode } from './parse.js'

/**
 * The value of a document, with the types that its schema gives. What fits no type is kept as it is, so that
 * validation refuses it. Throws `Malformed`.
 */
export function readXml(text: string, schema: Schema, ceilings: Ceilings): Json {
  const root = parseXml(text, ceilings)
  const place = placeOfRoot(schema)
  if (place.nodeType === 'none') return objectOf({ ...root, content: [root] }, schema)
  const isExpected = [...namesOf(schema)].some((name) => name.toLowerCase() === root.name.toLowerCase())
  if (xmlOf(schema).name !== undefined && !isExpected)
    throw new Malformed(`its root element must be <${place.name}>, not <${root.name.slice(0, 100)}>`)
  return readNode(root, schema)
}

/** The names that a schema, its components and its alternatives give to an element. */
function namesOf(schema: Schema): Set<string> {
  const parts = [schema, ...branchesOf(flatten(schema))].flatMap((one) => partsOf(one))
  return new Set(
    parts.flatMap(({ xml, ref }) => [xml?.name && splitName(xml.name)[1], ref?.name].flatMap((n) => n ?? [])),
  )
}

const nodesIn = ({ content }: XmlNode): XmlNode[] => content.filter((part) => typeof part !== 'string')

const elementsIn = (node: XmlNode): XmlNode[] => nodesIn(node).filter(({ isAttribute }) => !isAttribute)

const textIn = ({ content }: XmlNode): string => content.filter((part) => typeof part === 'string').join('')

const isText = ({ nodeType }: Place): boolean => nodeType === 'text' || nodeType === 'cdata'

function readNode(node: XmlNode, schema: Schema): Json {
  if (node.isNil) return null
  const text = textIn(node)
  if (node.isAttribute) return readText(text, schema)
  const hasElements = elementsIn(node).length > 0
  const isOnlyText = !hasElements && (takesScalar(schema) || text.trim() !== '')
  if (takesObject(schema)) {
    const hasPlaceForText = [...placesOf(schema).values()].some(isText)
    if (!isOnlyText || hasPlaceForText || nodesIn(node).length > 0) return objectOf(node, schema)
  } else if (takesList(schema) && (!isOnlyText || flatten(schema).prefixItems)) return listOf(node, schema)
  return hasElements ? objectOf(node, schema) : readScalar(text, schema)
}

/** The value of an attribute or a text node, where a list has spaces between its items. */
function readText(text: string, schema: Schema): Json {
  if (!takesList(schema) || takesScalar(schema)) return readScalar(text, schema)
  return (text.match(/\S+/g) ?? []).map((item) => readScalar(item, itemsOf(schema) ?? ANYTHING))
}

/** XML Schema allows spaces around anything but a string, a plus sign before a number, and 1 and 0 as booleans. */
function readScalar(text: string, schema: Schema): Json {
  const types = typesOf(schema)
  if (types.size === 0 || types.has('string')) return fromText(text, schema)
  const value = fromText(text.trim().replace(/^\+(?=\d)/, ''), schema)
  return types.has('boolean') && (value === '1' || value === '0') ? value === '1' : value
}

/** The items in a wrapper, whatever they are called. */
function listOf(wrapper: XmlNode, schema: Schema): Json[] {
  const { prefixItems = [] } = flatten(schema)
  const takesText = prefixItems.some((item) => isText(placeOfItem(item, '')))
  return wrapper.content
    .filter((part) => (typeof part === 'string' ? takesText && part.trim() !== '' : !part.isAttribute))
    .map((part, index) => {
      const item = prefixItems[index] ?? itemsOf(schema) ?? ANYTHING
      return typeof part === 'string' ? readText(part, item) : readNode(part, item)
    })
}

function objectOf(element: XmlNode, schema: Schema): JsonObject {
  const unread = new Set(nodesIn(element))
  const object = declaredMembers(element, unread, schema, [])
  for (const [name, nodes] of groupBy([...unread], (node) => node.name)) {
    const place = placesOf(schema).get(name)
    // To drop it would lose a value without a word, and to take it would hide a fault of the client's.
    if (place) throw new Malformed(`"${name}" must be written as ${showPlace(place)}`)
    const others = othersOf(schema)
    setOwn(object, name, takesList(others) ? repeated(nodes, others) : oneOrMore(nodes, others))
  }
  return object
}

function showPlace(place: Place): string {
  if (place.nodeType === 'attribute') return `the attribute ${place.name}`
  if (isText(place)) return 'the text of its parent'
  if (place.nodeType === 'element') return `the element <${place.name}>`
  const item = itemsOf(place.schema)
  return item ? `one <${placeOfItem(item, place.name).name}> for each item` : 'its members, with no element around them'
}

/**
 * Reads the properties of a schema, and takes their nodes out of `unread`. `within` has the objects that share the
 * element, since one that has no element of its own may contain itself.
 */
function declaredMembers(
  element: XmlNode,
  unread: Set<XmlNode>,
  schema: Schema,
  within: readonly Schema[],
): MutableObject {
  const object: MutableObject = {}
  const places = placesOf(schema)
  const take = (isWanted: (node: XmlNode) => boolean): XmlNode[] =>
    [...unread].filter((node) => isWanted(node) && unread.delete(node))
  const read = (key: string, place: Place, isExact: boolean): Json | undefined => {
    if (isText(place)) return textIn(element).trim() === '' ? undefined : readText(textIn(element), place.schema)
    if (place.nodeType === 'none' && !takesList(place.schema)) {
      const flat = flatten(place.schema)
      const members = within.includes(flat) ? {} : declaredMembers(element, unread, flat, [...within, flat])
      return Object.keys(members).length > 0 ? members : undefined
    }
    const nodes = take(isExact ? isExactly(place) : isLoosely(key, place))
    if (nodes.length === 0) return undefined
    const isRepeated =
      place.nodeType === 'none' || (nodes.length > 1 && takesList(place.schema) && takesScalar(place.schema))
    return isRepeated ? repeated(nodes, place.schema) : oneOrMore(nodes, place.schema)
  }
  for (const isExact of [true, false]) {
    for (const [key, place] of places) {
      const value = Object.hasOwn(object, key) ? undefined : read(key, place, isExact)
      if (value !== undefined) setOwn(object, key, value)
    }
  }
  // An empty list with no wrapper, like an empty text, leaves no trace.
  for (const key of within.length === 0 ? (flatten(schema).required ?? []) : []) {
    const place = places.get(key)
    if (!place || Object.hasOwn(object, key) || staysBehind(place.schema, 'request')) continue
    if (isText(place)) setOwn(object, key, readText('', place.schema))
    else if (place.nodeType === 'none' && takesList(place.schema)) setOwn(object, key, [])
  }
  return object
}

/** The place of the nodes that stand for a property: for a list with no wrapper, that of its items. */
const placeOfNodes = (place: Place): Place =>
  place.nodeType === 'none' ? placeOfItem(itemsOf(place.schema) ?? ANYTHING, place.name) : place

function isExactly(place: Place): (node: XmlNode) => boolean {
  const { name, namespace, nodeType } = placeOfNodes(place)
  return (node) => node.name === name && node.namespace === namespace && node.isAttribute === (nodeType === 'attribute')
}

/**
 * Matches the other names that clients give a property's nodes, in any namespace. Where the property refers to a
 * component, tools and versions of OpenAPI disagree on which of the two names it.
 */
function isLoosely(key: string, place: Place): (node: XmlNode) => boolean {
  const { name, nodeType, schema } = placeOfNodes(place)
  const names = namesOf(schema).add(name)
  if (componentName(schema) !== undefined) names.add(key)
  if (place.nodeType === 'none') names.add(xmlOf(place.schema).name ?? name)
  return (node) => names.has(node.name) && node.isAttribute === (nodeType === 'attribute')
}

const repeated = (nodes: readonly XmlNode[], list: Schema): Json[] =>
  nodes.map((node) => readNode(node, itemsOf(list) ?? ANYTHING))

/** The value of a node. One that is repeated gives a list, for the schema to allow or refuse. */
function oneOrMore(nodes: readonly XmlNode[], schema: Schema): Json {
  const values = nodes.map((node) => readNode(node, schema))
  return values.length === 1 ? (values[0] as Json) : values
}
