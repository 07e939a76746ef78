import { remember } from './memo.js'

/** The items that share each key, in their order. `Map.groupBy` needs Node 21. */
export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, [Item, ...Item[]]> {
  const groups = new Map<Key, Item[]>()
  for (const item of items) remember(groups, keyOf(item), () => []).push(item)
  return groups as Map<Key, [Item, ...Item[]]>
}
