import type { Cell } from './cell.js'

const STRING =
  /\\.|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|[“„”]((?:[^“„”"\\\n]|\\.)*)[”“"]|(?<!\p{L})[‘‚’]((?:[^‘‚’'\\\n]|\\.|’(?=\p{L}))*)[’‘']/gu

/** Undoes a word processor's curly quotes around strings, and leaves those inside strings alone. Keeps the length. */
export function straighten(text: string): string {
  if (!/[“„”‘‚’]/.test(text)) return text
  return text.replace(STRING, (whole, double?: string, single?: string) => {
    if (double !== undefined) return `"${double.replace(/\$\{[^}]*\}/g, straighten)}"`
    return single === undefined ? whole : `'${single}'`
  })
}

/** The text of a cell, without the quotes that may stand around it. */
export function unquoted({ text }: Cell): string {
  const straight = straighten(text)
  if (/^'(?:[^'\\]|\\.)*'$/.test(straight)) return straight.slice(1, -1).replace(/\\(['\\])/g, '$1')
  if (!/^"(?:[^"\\]|\\.)*"$/.test(straight)) return text
  try {
    return JSON.parse(straight) as string
  } catch {
    return straight.slice(1, -1)
  }
}
