import { nounOf } from '../../base/words.js'
import type { Piece } from './piece.js'
import { MINOR_LEVEL } from './piece.js'

const LONE_NAME = /^`?([A-Za-z][\w -]{0,30}?)`?:?$/
const TYPED = /^`?[a-z_]\w*\W{1,6}(?:str|text|int|num|float|bool|date|time|enum|uuid|required|optional)/i

/**
 * Turns an item that only names a record, and has typed fields below it, into a title above a list. `nouns` are those
 * of the document's paths.
 */
export function withRecordTitles(pieces: readonly Piece[], nouns: ReadonlySet<string>): Piece[] {
  let group: object | undefined
  return pieces.map((piece, index) => {
    if (group && piece.depth > 1)
      return { ...piece, depth: piece.depth - 1, group: piece.depth === 2 ? group : piece.group }
    const name = piece.kind === 'entry' && piece.depth === 1 ? LONE_NAME.exec(piece.text)?.[1] : undefined
    const isTitle =
      name !== undefined &&
      nouns.has(nounOf(name)) &&
      pieces[index + 1]?.depth === 2 &&
      pieces.slice(index + 1, index + 4).some(({ depth, text }) => depth === 2 && TYPED.test(text))
    group = isTitle ? {} : undefined
    return isTitle ? { kind: 'heading', text: name, level: MINOR_LEVEL, line: piece.line, depth: 0 } : piece
  })
}
