/** V8 hashes a very long string by its length alone, so a table of those would be slow. */
const LONGEST_SHARED = 8192

/**
 * Gives one copy of each distinct string. Headers repeat in every entry, and a string from the parser is a slice that
 * would keep its whole piece of the file in memory.
 */
export class StringPool {
  readonly #strings = new Map<string, string>()

  get(text: string): string {
    const known = this.#strings.get(text)
    if (known !== undefined) return known
    const copy = Buffer.from(text).toString()
    if (copy.length <= LONGEST_SHARED) this.#strings.set(copy, copy)
    return copy
  }
}
