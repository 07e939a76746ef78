import type { Piece } from './piece.js'
import { MINOR_LEVEL } from './piece.js'

/** A name, and then what marks the words after it as its definition. */
const DEFINITION =
  /^`[A-Za-z_][\w.[\]]*`(?:(?:, | and )`\w+`)*\s*(?:\n:?|[:(—–]|- |,? \*?(?:string|integer|number|boolean)\b)|^[a-z_]\w*(?:\n:| [—–-]|:| \([^()\n]{1,80}\)(?::| [—–-])) /
const isDefinition = (piece: Piece | undefined): boolean =>
  piece?.kind === 'text' && piece.depth === 0 && DEFINITION.test(piece.text)

/** Matches a question that stands alone, as in an email or a FAQ. It serves as the title of its answer. */
const QUESTION = /^(?:> ?)?(?:Q\d*[:.] |\d+[.)] )?([^.?!/\n]{5,100}\?)(?:(?<=^(?:>|Q\d*[:.]).*) [^/`\d\n]{1,100})?$/

const TERM = /^`[a-z_]\w*`(?:[ ,:(·—–-].*)?$|^[a-z]\w*(?: \(.*\))?$/

/**
 * Gives definition lists the form of any other list. They come as a term above a line that starts with a colon, as
 * paragraphs that start with a name, or as a small heading for each name. Clause numbers go too.
 */
export function withTerms(pieces: readonly Piece[]): Piece[] {
  const result: Piece[] = []
  let group = {}
  // Small headings in lower case are names only where there are several, and one could be no word.
  const names = pieces.filter(({ kind, level = 0, text }) => kind === 'heading' && level > 2 && /^[a-z]\w*$/.test(text))
  const areNames = names.length > 2 && names.some(({ text }) => /[_A-Z]|^id$/.test(text))
  let inTerm = false
  for (let index = 0; index < pieces.length; index++) {
    const [piece, next] = [pieces[index] as Piece, pieces[index + 1]]
    const isTerm =
      piece.depth === 0 &&
      TERM.test(piece.text) &&
      next?.kind === 'text' &&
      (piece.kind === 'text'
        ? !piece.text.endsWith('.') && !DEFINITION.test(next.text)
        : (piece.level ?? 0) > 2 && (areNames || piece.text.startsWith('`')))
    const text = isTerm
      ? `${piece.text}: ${next.text.replace(/^: */, '')}`
      : piece.text.replace(/^\d+(?:\.\d+)+\.? +(?=\D)/, piece.kind === 'text' ? '' : '$&')
    if (isTerm) index++
    // A list below a heading's term is about that name.
    inTerm = isTerm ? piece.kind === 'heading' : inTerm && piece.depth > 0
    if (
      isTerm ||
      (isDefinition(piece) && (text.includes('\n:') || isDefinition(next) || isDefinition(pieces[index - 1])))
    )
      result.push({ kind: 'entry', text: text.replace(/^(`?\w+`?)\n:?/, '$1:'), line: piece.line, depth: 1, group })
    else {
      const question = piece.kind === 'text' && piece.depth === 0 ? QUESTION.exec(text)?.[1] : undefined
      result.push(
        question
          ? { ...piece, kind: 'heading', text: question, level: MINOR_LEVEL }
          : { ...piece, text, depth: piece.depth + Number(inTerm) },
      )
      if (piece.depth === 0) group = {}
    }
  }
  return result
}
