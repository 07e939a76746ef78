import type { Piece } from './piece.js'
import { MINOR_LEVEL } from './piece.js'
import { isLaidOut, plainPieces } from './plain-text.js'
import { withPathsRepeated } from './shorthand.js'
import { asIndexLine, withStatusNumbers } from './source-routes.js'

/** Gherkin's scenarios, each as a title above one sentence of its steps. */
function scenarioPieces(text: string, line: number, depth: number): Piece[] {
  let next = line
  return text.split(/\n(?=\s*(?:Scenario|Background|Feature)\b)/).flatMap((scenario): Piece[] => {
    const [title = '', ...steps] = scenario.trim().split('\n')
    const at = next
    next += scenario.split('\n').length
    const words = steps
      .map((step) => step.trim().replace(/^(?:When|Then|And|But)\b/, (word) => word.toLowerCase()))
      .filter((step) => /[^\s"]/.test(step))
    return [
      { kind: 'heading', text: title, level: MINOR_LEVEL, line: at, depth: 0 },
      ...(words.length > 0 ? [{ kind: 'text' as const, text: `${words.join(', ')}.`, line: at + 1, depth }] : []),
    ]
  })
}

/** The pieces of a code block. One with no language often holds a table or a list, laid out with spaces. */
export function codePieces(code: string, language: string, line: number, depth: number): Piece[] {
  const text = withStatusNumbers(code)
  if (/^(?:gherkin|cucumber|feature)$/i.test(language.trim())) return scenarioPieces(text, line, depth)
  const declared = text
    .split('\n')
    .flatMap((one, index, all) => plainPieces([asIndexLine(one, all[index + 1]) ?? ''], line + index, depth))
  const group = {}
  if (declared.length > 1)
    return [{ kind: 'code', text, line, depth }, ...declared.map((piece) => ({ ...piece, group }))]
  const written = withPathsRepeated(text.split('\n')).map((one) => one.replace(/^\s*(?:\/\/|#)\s*(?=[A-Z]+ +\/)/, ''))
  const routes = written.filter((one) => /^\s*(?:GET|POST|PUT|PATCH|DELETE) +\S+ +(?!HTTP\/)[^\s{]/.test(one))
  // An index of endpoints, each with a few words beside it.
  if (routes.length > 0 && routes.length * 2 >= written.filter((one) => one.trim()).length && !/^\s*[{[]/m.test(text))
    return plainPieces(written, line, depth)
  const isPlain =
    /^(?:te?xt|plain\w*)?$/i.test(language.trim()) &&
    !/^\s*(?:interface|type|export|stateDiagram|curl|\$|HTTP\/)\b|^(?:model|class) [A-Z]|^[A-Z]\w* \{$/m.test(text)
  const isWords = isPlain && !/^\s*[{[]/.test(text) && !/ HTTP\/\d/.test(text) && isLaidOut(text)
  return isWords ? plainPieces(text.split('\n'), line, depth) : [{ kind: 'code', text, line, depth }]
}
