import { memo } from '../../base/memo.js'
import type { Schema, Xml } from '../../model/schema.js'
import { partsOf, propertiesOf, variantsOf } from '../../schema/flatten.js'
import { typesOf } from '../text-value.js'
import { splitName } from './parse.js'

// Where the values of a schema stand in a document. Reading and writing both follow this, so that they agree.

export const ANYTHING: Schema = {}

/** The node that holds a value. With the type `none` there is no such node, and its parent holds the value's parts. */
export interface Place {
  readonly schema: Schema
  readonly nodeType: NonNullable<Xml['nodeType']>
  /** The name without its prefix. */
  readonly name: string
  readonly prefix: string
  readonly namespace: string | undefined
}

/** A schema's `xml` object, laid over those of the schemas that it refers to or includes. */
export const xmlOf: (schema: Schema) => Xml = memo((schema: Schema) =>
  Object.assign({}, ...partsOf(schema).map(({ xml }) => xml)),
)

export const itemsOf = (schema: Schema): Schema | undefined => variantsOf(schema).find(({ items }) => items)?.items

/** The schema of the members that `properties` does not list. */
export const othersOf = (schema: Schema): Schema =>
  variantsOf(schema).find(({ additionalProperties }) => additionalProperties)?.additionalProperties || ANYTHING

export const takesList = (schema: Schema): boolean => typesOf(schema).has('array') || itemsOf(schema) !== undefined

export const takesObject = (schema: Schema): boolean =>
  typesOf(schema).has('object') || propertiesOf(schema).size > 0 || othersOf(schema) !== ANYTHING

export const takesScalar = (schema: Schema): boolean =>
  (['string', 'integer', 'number', 'boolean'] as const).some((type) => typesOf(schema).has(type))

/** Whether a schema says what is in a document. One that is a plain string, or says nothing, takes it as text. */
export const describesXml = (schema: Schema): boolean =>
  takesObject(schema) ||
  takesList(schema) ||
  xmlOf(schema).name !== undefined ||
  (takesScalar(schema) && !typesOf(schema).has('string'))

/** The name of the component that a schema is, or that it only annotates. */
export const componentName = ({ ref, allOf }: Schema): string | undefined => (ref ?? allOf?.[0]?.ref)?.name

const legal = (name: string): string => name.replace(/[^\p{L}\d_.-]/gu, '_').replace(/^(?![\p{L}_])/u, '_')

/** The place of a value that is called `inferred` unless its `xml` object names it. A list has no wrapper by default. */
export function placeOf(schema: Schema, inferred: string, xml: Xml = xmlOf(schema)): Place {
  const isWrapperless = takesList(schema) && !takesObject(schema) && !takesScalar(schema)
  const nodeType = xml.nodeType ?? (isWrapperless ? 'none' : 'element')
  // The name of a list is that of its wrapper, and has no effect without one.
  const written = nodeType === 'none' ? undefined : xml.name
  const [prefix, name] = written === undefined ? ['', inferred] : splitName(written)
  const chosen = xml.prefix ?? prefix
  return { schema, nodeType, name: legal(name), prefix: chosen && legal(chosen), namespace: xml.namespace }
}

/** The place of an item of a list. An item that is a list itself has a wrapper, or the lists would run together. */
export function placeOfItem(item: Schema, inferred: string): Place {
  return placeOf(item, inferred, { nodeType: 'element', ...xmlOf(item) })
}

/** The place of a whole body. A document has one root, so only an object with one property can do without its own. */
export function placeOfRoot(schema: Schema): Place {
  const xml = xmlOf(schema)
  const isBare = xml.nodeType === 'none' && propertiesOf(schema).size === 1
  return placeOf(schema, componentName(schema) ?? 'root', { ...xml, nodeType: isBare ? 'none' : 'element' })
}

/** The place of each property. Those that would share a name, through the component they refer to, keep their own. */
export const placesOf: (schema: Schema) => ReadonlyMap<string, Place> = memo((schema: Schema) => {
  const places = [...propertiesOf(schema)].map(([key, property]) => [key, placeOf(agreed(property), key)] as const)
  const isShared = (place: Place): boolean =>
    places.some(
      ([, other]) =>
        other !== place &&
        other.name === place.name &&
        other.nodeType === place.nodeType &&
        other.namespace === place.namespace,
    )
  return new Map(places.map(([key, place]) => [key, isShared(place) ? { ...place, name: legal(key) } : place]))
})

/** A property that several alternatives describe, with the `xml` object that they all give it. */
function agreed(property: Schema): Schema {
  const [first, ...others] = property.anyOf?.map(xmlOf) ?? []
  const isAgreed = first && others.every(({ name, nodeType }) => name === first.name && nodeType === first.nodeType)
  return isAgreed ? { ...property, xml: { ...first, ...property.xml } } : property
}
