import fc from 'fast-check'
import { expect, test } from 'vitest'
import { keyOf, newRow, opened } from '../../../test/support/stores.js'

const RESOURCES = ['A', 'B']
const layout = RESOURCES.map((name) => ({
  name,
  hasTenant: false,
  hasOwner: false,
  keys: [keyOf('size', 'number')],
  indexes: [['size']],
}))

const step = fc.record({
  does: fc.constantFrom('insert', 'insert', 'insert', 'update', 'remove', 'count', 'draw'),
  resource: fc.constantFrom(...RESOURCES),
  id: fc.oneof(fc.nat(14).map(String), fc.constantFrom('07', 'a', 'b', '😀', '\uffff')),
  size: fc.nat(1),
  undone: fc.nat(5).map((chance) => chance === 0),
})
const write = fc.record({ steps: fc.array(step, { maxLength: 6 }), fails: fc.nat(4).map((chance) => chance === 0) })

const selection = (resource, more) => ({ resource, tenant: '', owner: '', terms: [], ...more })
const sized = (resource, value) => selection(resource, { terms: [{ field: 'size', test: 'equals', value }] })

async function inStore(transaction, { does, resource, id, size }) {
  if (does === 'draw') return transaction.next(resource)
  if (does === 'count') return transaction.count(sized(resource, size))
  const content = newRow(resource, id, { size })
  if (does === 'insert') return (await transaction.insert(content, { size })) !== undefined
  const [row] = await transaction.rows(selection(resource, { id }))
  if (row) await (does === 'remove' ? transaction.remove(row) : transaction.update(row, content, { size }))
  return row !== undefined
}

function inModel(model, { does, resource, id, size }) {
  const key = `${resource} ${id}`
  const isThere = model.has(key)
  if (does === 'draw') return model.set(resource, (model.get(resource) ?? 0) + 1).get(resource)
  if (does === 'count')
    return [...model].filter(([key, held]) => key.startsWith(`${resource} `) && held === size).length
  if (does === 'remove') return model.delete(key)
  if (isThere === (does === 'update')) model.set(key, size)
  return isThere === (does === 'update')
}

test('rows that wait to be inserted are seen, kept and undone as any others', async () => {
  const groups = fc.array(fc.array(write, { maxLength: 12, size: 'max' }), { maxLength: 4 })
  const property = fc.asyncProperty(groups, async (all) => {
    const store = await opened('memory')
    await store.write((transaction) => transaction.arrange(layout))
    let kept = new Map()
    const [seen, wanted] = [[], []]
    const run = ({ steps, fails }) =>
      store.write(async (transaction) => {
        const model = new Map(kept)
        for (const each of steps) {
          wanted.push(inModel(each.undone ? new Map(model) : model, each))
          const take = async () => seen.push(await inStore(transaction, each))
          await (each.undone ? transaction.nested(() => take().then(() => Promise.reject())).catch(() => {}) : take())
        }
        if (fails) throw new Error('undone')
        kept = model
      })
    for (const group of all) await Promise.allSettled(group.map(run))
    expect(seen).toEqual(wanted)
    for (const resource of RESOURCES) {
      const rows = await store.reader.rows(selection(resource))
      expect(rows.map(({ id, json }) => [`${resource} ${id}`, JSON.parse(json).size])).toEqual(
        [...kept].filter(([key]) => key.startsWith(`${resource} `)),
      )
    }
  })
  await fc.assert(property, { seed: 1, numRuns: 200 })
})
