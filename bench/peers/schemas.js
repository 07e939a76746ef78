// The schemas of contracts/plain.md, for the hand-written services.
export const object = (properties) => ({
  type: 'object',
  properties,
  required: Object.keys(properties),
  additionalProperties: false,
})
const text = { type: 'string', minLength: 1, maxLength: 100 }
const money = { type: 'number', minimum: 0 }
const timestamp = { type: 'string' }
export const status = { type: 'string', enum: ['pending', 'paid', 'shipped', 'cancelled'] }
const item = object({ sku: text, name: text, quantity: { type: 'integer', minimum: 1 }, price: money })
export const newOrder = object({
  customer: text,
  status,
  items: { type: 'array', minItems: 1, maxItems: 50, items: item },
  total: money,
})
export const order = object({
  id: { type: 'integer' },
  ...newOrder.properties,
  createdAt: timestamp,
  updatedAt: timestamp,
})
export const limit = { type: 'integer', minimum: 1, maximum: 100, default: 20 }
