import { expect, test } from 'vitest'
import { BOARDS } from '../../test/support/boards.js'
import { contractIn } from '../../test/support/examples.js'
import { example } from '../../test/support/verify.js'
import { layoutOf } from './layout.js'

test('a list below a parent shares the indexes for ranges and sorts with the list of all records', () => {
  const { indexes } = layoutOf(contractIn(example('orders').text)).find(({ name }) => name === 'Order')
  expect(indexes.map(String).sort()).toEqual([
    'created_at',
    'customer_id',
    'customer_id,status',
    'status',
    'status,created_at',
    'status,total',
    'total',
  ])
})

test('Visible if, each rule unique and a test for null have indexes', () => {
  const [board, member, card] = layoutOf(contractIn(BOARDS)).map(({ indexes }) => indexes.map(String))
  expect(board).toEqual(expect.arrayContaining(['name in any case', 'founder']))
  expect(member).toEqual(expect.arrayContaining(['board,user', 'user']))
  expect(card).toEqual(
    expect.arrayContaining(['board,lane,title in any case', 'removed_at,board', 'removed_at,board,due_at']),
  )
})
