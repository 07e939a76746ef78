import type { Schema } from '../../model/schema.js'
import { branchesOf, flatten } from '../../schema/flatten.js'
import { componentName, itemsOf, type Place, placeOfItem, placeOfRoot, placesOf, xmlOf } from '../../wire/xml/layout.js'
import type { Difference } from '../catalogue.js'
import { quoted } from '../wording.js'

/** The nodes that hold a value, outermost first: `<tags>` and `<tag>` for a wrapped list, or `@id` for an attribute. */
export type Nodes = readonly string[]

/** Stands for the name of an element where the contract leaves that open. */
const ANY_NAME = '…'

/** How deep lists of lists are followed, since a list may contain itself. */
const DEEPEST_LIST = 4

/** A node as a reader of XML tells it from others. A prefix counts only where no namespace says what it stands for. */
function nodeOf({ nodeType, name, prefix, namespace }: Place): Nodes {
  if (nodeType === 'none') return []
  if (nodeType === 'text' || nodeType === 'cdata') return ['text()']
  // An attribute is in a namespace only if it has a prefix.
  const isQualified = namespace !== undefined && (nodeType === 'element' || prefix !== '')
  const whole = isQualified ? `{${namespace}}${name}` : prefix ? `${prefix}:${name}` : name
  return [nodeType === 'attribute' ? `@${whole}` : `<${whole}>`]
}

/** Whether each branch of a choice names its own element, because the choice does not. */
const isNamedByBranches = (schema: Schema): boolean =>
  xmlOf(schema).name === undefined && branchesOf(flatten(schema)).some((branch) => xmlOf(branch).name ?? branch.ref)

/** The nodes of a list's items. An item is called `inferred`, unless it has a name of its own. */
function nodesOfItems(list: Schema, inferred: (item: Schema) => string | undefined, depth = 0): Nodes {
  const item = depth < DEEPEST_LIST ? itemsOf(list) : undefined
  if (!item) return []
  const place = placeOfItem(item, inferred(item) ?? '')
  const isOpen = isNamedByBranches(item) || (xmlOf(item).name ?? inferred(item)) === undefined
  return [...nodeOf(isOpen ? { ...place, name: ANY_NAME } : place), ...nodesOfItems(item, () => place.name, depth + 1)]
}

export function nodesOfMember(object: Schema, name: string): Nodes | undefined {
  const place = placesOf(object).get(name)
  return place && [...nodeOf(place), ...nodesOfItems(place.schema, () => place.name)]
}

/** The nodes of a whole body, or of an alternative that names its own element. Nothing says what an inline one is called. */
function nodesOfRoot(schema: Schema, mustBeNamed: boolean): Nodes {
  const place = placeOfRoot(schema)
  const isOpen = isNamedByBranches(schema) || (!mustBeNamed && !(xmlOf(schema).name ?? componentName(schema)))
  return [...nodeOf(isOpen ? { ...place, name: ANY_NAME } : place), ...nodesOfItems(schema, componentName)]
}

const isOpenFor = (node: string, other = ''): boolean =>
  node === `<${ANY_NAME}>` || node === other.replace(/[^<}:]+>$/, `${ANY_NAME}>`)

export function nodeDifferences(before: Nodes | undefined, after: Nodes | undefined): Difference[] {
  if (!before || !after) return []
  const isAlike = (node: string, other = ''): boolean =>
    node === other || isOpenFor(node, other) || isOpenFor(other, node)
  if (before.length === after.length && before.every((node, index) => isAlike(node, after[index]))) return []
  const show = (nodes: Nodes): string => (nodes.length === 0 ? 'part of its parent' : quoted(nodes.join('')))
  return [['xml-changed', `is now written in XML as ${show(after)} (was ${show(before)})`]]
}

/** The differences in the element of a whole body, or of an alternative that names its own element. */
export function elementDifferences(before: Schema, after: Schema): Difference[] {
  const isNamed = [before, after].some((side) => xmlOf(side).name !== undefined)
  // A list that becomes something else has changed its type, which says enough.
  if (!itemsOf(before) !== !itemsOf(after)) return []
  return nodeDifferences(nodesOfRoot(before, isNamed), nodesOfRoot(after, isNamed))
}
