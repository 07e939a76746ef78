import { Random } from '../../src/base/random.js'
import { compile } from '../../src/expr/compile.js'
import { recordSchema } from '../../src/expr/record-schema.js'
import { passes } from '../../src/store/matching.js'

export const at = { file: 'contract.md', line: 1, column: 1 }
export const NOW = Date.parse('2030-03-10T12:00:00.250Z')

const text = { type: 'string' }
const integer = { type: 'integer' }
const dateTime = { type: 'string', format: 'date-time' }

/** A name that ends in `?` is optional. A pair is a schema and a rule. */
function shape(name, described) {
  const fields = new Map(
    Object.entries(described).map(([written, about]) => {
      const [schema, ...rules] = [about].flat()
      const field = written.replace('?', '')
      return [field, { name: field, schema, required: field === written, rules: new Set(rules), at }]
    }),
  )
  return { name, fields, ...(fields.has('id') ? { id: fields.get('id') } : {}) }
}

const shapes = [
  shape('Room', { id: text, seats: integer, retired: { type: 'boolean' }, booked: [integer, 'derived'] }),
  shape('Line', { quantity: integer, price: { type: 'number' } }),
  shape('Booking', {
    id: text,
    room: { ...text, reference: 'Room' },
    'others?': { type: 'array', items: { ...text, reference: 'Room' } },
    member: text,
    state: { ...text, enum: ['booked', 'cancelled'] },
    start: dateTime,
    'end?': dateTime,
    day: { ...text, format: 'date' },
    people: { ...integer, minimum: 1 },
    'rank?': integer,
    price: { type: 'number' },
    spare: [integer, 'derived'],
    paid: { type: 'boolean' },
    'flag?': { type: 'boolean' },
    'note?': text,
    'größe?': integer,
    'tags?': { type: 'array', items: text },
    'labels?': { type: 'object', additionalProperties: text },
    'lines?': { type: 'array', items: { ref: { name: 'Line' } } },
    'extra?': {},
  }),
]

const contract = { shapes: new Map(shapes.map((one) => [one.name, one])) }
const roles = { type: 'array', items: text }

export function scopeWith(options = {}) {
  const names = new Map([
    ['self', recordSchema(contract.shapes.get('Booking'))],
    ['caller', { type: 'object', properties: new Map(Object.entries({ id: text, roles })) }],
    ['params', {}],
    ['items', { type: 'array' }],
  ])
  return { contract, names, ...options }
}

export const programOf = (expression, options) => compile({ text: expression, at }, scopeWith(options))

/** Whether a store would find the record. */
export function isFound(resource, terms, record) {
  return terms.every((term) => {
    const { type, format, items } = contract.shapes.get(resource).fields.get(term.field).schema
    const kinds = { string: format === 'date-time' ? 'instant' : 'text', boolean: 'boolean', array: 'text' }
    return passes({ path: items ? [term.field, '*'] : [term.field], kind: kinds[type] ?? 'number' }, term, record)
  })
}

/** A host that keeps `records` by resource, and notes what it is asked. */
export function hostWith(records = {}) {
  const asked = []
  return {
    asked,
    now: NOW,
    random: Random.seeded(1),
    async records(resource, terms, fields) {
      asked.push({ resource, terms, fields: [...fields].sort() })
      return (records[resource] ?? []).filter((record) => isFound(resource, terms, record))
    },
    async get(resource, id, fields) {
      asked.push({ resource, id, fields: [...fields].sort() })
      return records[resource]?.find((record) => record.id === id)
    },
    sequence: async (key) => asked.push({ key }),
  }
}
