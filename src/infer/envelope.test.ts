import { expect, test } from 'vitest'
import { envelope } from './envelope.js'

const object = (properties) => ({ type: 'object', properties: new Map(Object.entries(properties)) })

test('a constant beside a list may be a 64-bit integer', () => {
  const shard = 2n ** 63n - 1n
  const meta = object({ shard: { type: 'integer', enum: [shard] }, total: { type: 'integer' } })
  const fill = ({ name }) => (name === 'total' ? '${total}' : undefined)
  expect(envelope(object({ data: { type: 'array' }, meta }), ['data'], '${items}', fill)).toEqual({
    data: '${items}',
    meta: { shard, total: '${total}' },
  })
})
