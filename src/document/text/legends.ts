import type { Piece } from './piece.js'

/** Matches one item of a legend, such as "M = mandatory". */
const LEGEND_ITEM = /(?<![\w`])`?([A-Z]{1,2})`? ?(?:=|means|stands for) ?([A-Za-z][^,;.=\n]{2,60})/g

const MEANINGS: readonly (readonly [RegExp, string])[] = [
  [/^(?:mandatory|required)\b(?! (?:if|when|unless))/i, 'required'],
  [/^optional\b/i, 'optional'],
  [/^(?:read.only|returned|response|output|server|system|generated|assigned|set by (?!you|the c))/i, 'read-only'],
]

/** Writes out the letters in tables that a legend explains, since "R" is "required" in one and "returned" in another. */
export function withLegendsApplied(pieces: readonly Piece[]): readonly Piece[] {
  const legend = new Map<string, string>()
  for (const { text } of pieces.filter(({ kind, cells }) => kind !== 'code' && !cells))
    for (const [, letter = '', words = ''] of text.slice(0, 1000).matchAll(LEGEND_ITEM)) {
      const meaning = MEANINGS.find(([start]) => start.test(words))?.[1]
      if (meaning) legend.set(letter, meaning)
    }
  if (legend.size < 2) return pieces
  return pieces.map((piece) => ({
    ...piece,
    cells: piece.cells?.map(({ column, text }, index) => ({
      column,
      text: index === 0 || /default|example|value/.test(column) ? text : (legend.get(text) ?? text),
    })),
  }))
}
