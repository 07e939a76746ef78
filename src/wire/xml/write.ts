import { entriesOf, isList, isObject, type Json, type JsonObject, own } from '../../base/json.js'
import type { Schema } from '../../model/schema.js'
import { accepts } from '../../schema/accepts.js'
import { branchesOf, flatten } from '../../schema/flatten.js'
import { toText } from '../text-value.js'
import {
  ANYTHING,
  componentName,
  itemsOf,
  othersOf,
  type Place,
  placeOf,
  placeOfItem,
  placeOfRoot,
  placesOf,
  takesList,
  xmlOf,
} from './layout.js'
import { type Namespaces, SCHEMA_INSTANCE } from './parse.js'

/** A value as a document, laid out as the `xml` objects of its schema say. */
export function writeXml(value: Json, schema: Schema): string {
  const root = placeOfRoot(namingSchema(schema, value))
  const document = new Parent(() => undefined)
  const isBare = root.nodeType === 'none' && isObject(value) && entriesOf(value).length === 1
  if (isBare) addMembers(document, schema, value)
  else addElement(document, { ...root, schema }, value, (item) => componentName(item) ?? 'item')
  return `<?xml version="1.0" encoding="UTF-8"?>\n${document.content}`
}

/** An element that is being written. */
class Parent {
  content = ''
  /** By name as it is written, since no name may occur twice. */
  readonly attributes = new Map<string, string>()

  constructor(private readonly outer: Namespaces) {}

  readonly namespaces: Namespaces = (prefix) => this.attributes.get(declarationOf(prefix)) ?? this.outer(prefix)

  /** The name with its prefix. Its namespace is declared here, unless that is in force already. */
  qualify(name: string, prefix: string, namespace: string | undefined): string {
    if (namespace !== undefined && this.namespaces(prefix) !== namespace)
      this.attributes.set(declarationOf(prefix), namespace)
    return prefix ? `${prefix}:${name}` : name
  }
}

const declarationOf = (prefix: string): string => (prefix ? `xmlns:${prefix}` : 'xmlns')

/** The name for an item of a list whose `xml` object gives none. */
type ItemName = (item: Schema) => string

function add(parent: Parent, place: Place, value: Json): void {
  const itemName = (): string => place.name
  switch (place.nodeType) {
    case 'attribute':
      if (value !== null) addAttribute(parent, place, value)
      break
    case 'text':
      parent.content += escaped(textOf(value))
      break
    case 'cdata':
      parent.content += `<![CDATA[${allowed(textOf(value)).replaceAll(']]>', ']]]]><![CDATA[>')}]]>`
      break
    case 'none':
      if (value !== null) addContent(parent, place.schema, value, itemName)
      break
    case 'element':
      // A list where the schema has none, or has a choice, repeats its element.
      if (isList(value) && !(takesList(place.schema) && xmlOf(place.schema).nodeType === 'element'))
        addContent(parent, place.schema, value, itemName)
      else addElement(parent, place, value, itemName)
      break
    default:
      place.nodeType satisfies never
  }
}

function addAttribute(parent: Parent, { name, prefix, namespace }: Place, value: Json): void {
  // An attribute is in a namespace only if it has a prefix.
  parent.attributes.set(parent.qualify(name, prefix, prefix ? namespace : undefined), textOf(value))
}

function addElement(parent: Parent, { schema, name, prefix, namespace }: Place, value: Json, itemName: ItemName): void {
  const element = new Parent(parent.namespaces)
  const tag = element.qualify(name, prefix, namespace)
  if (value === null) element.attributes.set(element.qualify('nil', 'xsi', SCHEMA_INSTANCE), 'true')
  else addContent(element, schema, value, itemName)
  const attributes = [...element.attributes].map(([key, text]) => ` ${key}="${escaped(text, /[&<>"\t\n\r]/g)}"`)
  parent.content += `<${tag}${attributes.join('')}>${element.content}</${tag}>`
}

function addContent(parent: Parent, schema: Schema, value: Json, itemName: ItemName): void {
  if (isObject(value)) addMembers(parent, schema, value)
  else if (!isList(value)) parent.content += escaped(toText(value))
  else {
    for (const [index, item] of value.entries()) {
      const described = flatten(schema).prefixItems?.[index] ?? itemsOf(schema) ?? ANYTHING
      const naming = namingSchema(described, item)
      const place = { ...placeOfItem(naming, itemName(naming)), schema: described }
      if (place.nodeType === 'element') addElement(parent, place, item, () => place.name)
      else add(parent, place, item)
    }
  }
}

/** Adds members in the order of their schema, since an XML schema usually fixes the order of elements. */
function addMembers(parent: Parent, schema: Schema, value: JsonObject): void {
  const places = placesOf(schema)
  for (const [key, place] of places) {
    const member = own(value, key)
    if (member !== undefined) add(parent, place, member)
  }
  for (const [key, member] of entriesOf(value)) {
    if (!places.has(key)) add(parent, placeOf(othersOf(schema), key, {}), member)
  }
}

/** The schema that names a value's element: the alternative that the value fits, unless the choice has a name itself. */
function namingSchema(schema: Schema, value: Json): Schema {
  if (xmlOf(schema).name !== undefined) return schema
  const branch = branchesOf(flatten(schema)).find((one) => accepts(one, value, 'reply'))
  return branch && (xmlOf(branch).name ?? componentName(branch)) !== undefined ? branch : schema
}

/** A value where only text can stand. A list has spaces between its items, as in XML Schema. */
const textOf = (value: Json): string => (isList(value) ? value.map(toText).join(' ') : toText(value))

/** The text without the characters that XML has no way to write. */
const allowed = (text: string): string => text.replace(/[^\t\n\r -\ufffd]/g, '\ufffd')

const ENTITIES: Readonly<Record<string, string>> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' }

const escaped = (text: string, special = /[&<>\r]/g): string =>
  allowed(text).replace(special, (character) => ENTITIES[character] ?? `&#${character.charCodeAt(0)};`)
