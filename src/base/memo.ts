/** Remembers `compute` for each object, for as long as that object lives. The model is read-only, so this is safe on it. */
export function memo<Key extends object, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const known = new WeakMap<Key, Value>()
  return (key) => remember(known, key, compute)
}

interface Table<Key, Value> {
  get(key: Key): Value | undefined
  has(key: Key): boolean
  set(key: Key, value: Value): unknown
}

/** The entry for `key`, which is computed if there is none yet. */
export function remember<Key, Value>(table: Table<Key, Value>, key: Key, compute: (key: Key) => Value): Value {
  const known = table.get(key)
  if (known !== undefined || table.has(key)) return known as Value
  const value = compute(key)
  table.set(key, value)
  return value
}

/** Computes a value when it is first asked for. */
export function lazy<Value>(compute: () => Value): () => Value {
  let known: { value: Value } | undefined
  return () => {
    known ??= { value: compute() }
    return known.value
  }
}
