import { STATUS_CODES } from 'node:http'
import { plainName } from '../../base/words.js'

const METHOD = '(?<method>get|post|put|patch|delete)'
const PATH = String.raw`(?<path>/[^"'\x60\s]*)`
const QUOTE = String.raw`["'\x60]`

/** The ways in which source code declares an endpoint. */
const DECLARATIONS = [
  // app.post('/books', …), Route::post('/books', …), @PostMapping("/books") and [HttpPost("/books")]
  String.raw`(?:@?\w+(?:\.|::|->)(?:Map)?|@|\[Http)${METHOD}(?:Mapping)?\(${QUOTE}${PATH}${QUOTE}`,
  // mux.HandleFunc("POST /books", …), and "POST /books" as a key
  String.raw`(?:[\w.]+\()?["']${METHOD} ${PATH}["'][:,]`,
  // r.HandleFunc("/books", …).Methods("POST") and @app.route("/books", methods=["POST"])
  String.raw`@?[\w.]+\(${QUOTE}${PATH}${QUOTE}.{0,80}\bmethods(?:\(|=\[)["']${METHOD}["'][)\]]`,
  // A documentation comment above a function
  String.raw`(?:/\*\*?|\*|///) ${METHOD} +${PATH}(?<words>[^*]*)`,
].map((source) => new RegExp(String.raw`^[ \t]*${source}`, 'i'))

const REMARK = /(?:\/\/|#) ?(.*)/
/** Matches an argument whose members are written out, as in `list(query: { date?: string })`. */
const ARGUMENT = /\b(query|params|filters?|body|input)\??: \{([^{}]*)\}/
const MEMBER = /(\w+)(\?)?: /g

function inputsIn(signature: string): string {
  const [, argument = '', members = ''] = ARGUMENT.exec(signature) ?? []
  const isBody = /body|input/.test(argument)
  const names = [...members.matchAll(MEMBER)].map(
    ([, name, optional]) => `\`${name}\`${isBody && !optional ? ' (required)' : ''}`,
  )
  return names.length === 0 ? '' : `${isBody ? 'The body has' : 'Filter by'} ${names.join(', ')}.`
}

/** A line of code that declares an endpoint, as an index of endpoints would have it. `next` is the line below. */
export function asIndexLine(line: string, next = ''): string | undefined {
  const text = line.slice(0, 300)
  for (const declaration of DECLARATIONS) {
    const match = declaration.exec(text)
    if (!match?.groups) continue
    const { method = '', path, words } = match.groups
    const remark =
      words === undefined
        ? (REMARK.exec(text.slice(match[0].length))?.[1] ?? '')
        : `${words.trim()} ${inputsIn(next.slice(0, 300))}`.trim()
    return `${method.toUpperCase()} ${path}  - ${remark}`
  }
  return undefined
}

const STATUSES = new Map(Object.entries(STATUS_CODES).map(([status, phrase = '']) => [plainName(phrase), status]))
const STATUS_CONSTANT = /\b(?:http\.Status|HttpStatus(?:Code)?\.|HTTPStatus\.|StatusCodes?(?:\.|::))(\w+)/g

/** Puts numbers in place of the constants for statuses, such as `http.StatusNotFound`. */
export const withStatusNumbers = (code: string): string =>
  code.replace(STATUS_CONSTANT, (found, name: string) => STATUSES.get(plainName(name)) ?? found)
