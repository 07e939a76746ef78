/** Orders text by code point, where `<` would order it by UTF-16 unit. Stores and expressions must agree on this. */
export function compareText(a: string, b: string): number {
  for (let index = 0; index < a.length && index < b.length; index++) {
    const difference = (a.codePointAt(index) as number) - (b.codePointAt(index) as number)
    if (difference !== 0) return difference
  }
  return a.length - b.length
}
