// Finds the record inside a body's schema: bare, {thing}, {data}, {data: {thing}}, {Things: [thing]} or JSON:API.
import { isHidden, shapeOf, variants } from './shapes.js'

const BESIDE_A_RECORD =
  /^(meta|metadata|links|included|pagination|warnings|errors|success|ok|requestid|serverknowledge)$/
const LIST_KEYS = /^(data|entries|items|results|embedded)$/

/** A name without its case and separators. */
export const plain = (name) => name.toLowerCase().replace(/[^a-z0-9]/g, '')
const singular = (name) =>
  plain(name)
    .replace(/ies$/, 'y')
    .replace(/(ss|x|ch|sh|us)es$/, '$1')
    .replace(/(?<!s|u)s$/, '')
const isAbout = (name, noun) => singular(name) === singular(noun)

const hasFields = (schema) => variants(schema).some(({ properties }) => properties.size > 0)
const isList = (schema) => shapeOf(schema).type === 'array' && hasFields(shapeOf(schema).items)

export const valueAt = (value, path) => path.reduce((inner, key) => inner?.[key], value)

function wrapperKey({ properties }, noun, isField) {
  if ([...properties.keys()].some((name) => plain(name) === 'id')) return undefined
  const names = [...properties.keys()].filter((name) => !BESIDE_A_RECORD.test(plain(name)))
  const holders = names.filter(
    (name) => !isField(name) && (hasFields(properties.get(name)) || isList(properties.get(name))),
  )
  const named = holders.find((name) => name === 'data' || isAbout(name, noun))
  return named ?? (names.length === 1 && hasFields(properties.get(names[0])) ? holders[0] : undefined)
}

/** `steps` leads from the body to the record, through the shape at each level. */
function record(steps, shape, direction) {
  const fieldsOf = (holder, route) =>
    [...holder.properties]
      .filter(([, schema]) => !isHidden(schema, direction))
      .map(([name, schema]) => ({
        name: plain(name),
        schema,
        steps: [...route, { shape: holder, key: name }],
        path: [...route.map(({ key }) => key), name],
      }))
  const own = fieldsOf(shape, steps)
  const attributes = steps[0]?.key === 'data' && shape.properties.has('type') && shape.properties.get('attributes')
  const fields = attributes ? [...fieldsOf(shapeOf(attributes), [...steps, { shape, key: 'attributes' }]), ...own] : own
  return { fields, field: (name) => fields.find((field) => field.name === name) }
}

/**
 * The record of each form that `schema` allows. `noun` is the collection's name. `isField` says which names are known
 * to be the record's own fields, since a lone field that is an object looks just like a wrapper.
 */
export function findRecords(schema, { noun, direction, isField = () => false }, steps = []) {
  return variants(schema).flatMap((shape) => {
    const deeper = (inner, key) => findRecords(inner, { noun, direction, isField }, [...steps, { shape, key }])
    if (shape.type === 'array') return steps.length === 1 ? deeper(shape.items, 0) : []
    const mayWrap =
      steps.length === 0 || (steps.length === 1 && steps[0].key === 'data' && !shape.properties.has('attributes'))
    const key = mayWrap ? wrapperKey(shape, noun, isField) : undefined
    const wraps =
      key !== undefined &&
      (steps.length === 0 ||
        [...shape.properties.keys()].every((name) => name === key || BESIDE_A_RECORD.test(plain(name))))
    return wraps ? deeper(shape.properties.get(key), key) : [record(steps, shape, direction)]
  })
}

/** The records that a list reply may hold, if it is plain which of its arrays is the list. */
export function findListed(schema, noun, depth = 0) {
  const shape = shapeOf(schema)
  if (isList(schema)) return findRecords(shape.items, { noun, direction: 'reply' }, [{ shape, key: 'data' }])
  if (depth === 2) return []
  const names = [...shape.properties.keys()].filter((name) => !BESIDE_A_RECORD.test(plain(name)))
  const lists = names.filter((name) => isList(shape.properties.get(name)))
  const key =
    names.find((name) => isAbout(name, noun)) ??
    names.find((name) => LIST_KEYS.test(plain(name))) ??
    (lists.length === 1 ? lists[0] : undefined)
  return key === undefined ? [] : findListed(shape.properties.get(key), noun, depth + 1)
}

/** The smallest body that holds each `[field, value]`, all fields being of one record. */
export function bodyWith(samples, entries) {
  const fresh = (shape) => (shape.type === 'array' ? [] : structuredClone(samples.object(shape)))
  const body = fresh(entries[0][0].steps[0].shape)
  const made = new Set()
  for (const [{ steps }, value] of entries) {
    steps.reduce((holder, { key }, index) => {
      const next = steps[index + 1]
      if (!next) holder[key] = value
      else if (!made.has(holder[key])) {
        holder[key] = fresh(next.shape)
        made.add(holder[key])
      }
      return holder[key]
    }, body)
  }
  return body
}
