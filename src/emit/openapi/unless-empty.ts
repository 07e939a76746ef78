import type { Json, JsonObject } from '../../base/json.js'

/** An object of these entries, or nothing for none, so that its key is left out. */
export function mapping(entries: Iterable<readonly [string, Json | undefined]>): JsonObject | undefined {
  const given = [...entries].filter(([, value]) => value !== undefined)
  return given.length > 0 ? Object.fromEntries(given) : undefined
}

export const unlessEmpty = <T>(items: readonly T[]): readonly T[] | undefined => (items.length > 0 ? items : undefined)
