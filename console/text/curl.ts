import {
  type ChosenFile,
  escapeTarget,
  type Json,
  type JsonObject,
  type Pairs,
  parseJson,
  type Request,
  stringifyJson,
} from '../shared.js'

/**
 * Quotes a word for any POSIX shell. `printf` spells out a control character, since a terminal would act on it when it is
 * pasted.
 */
function quoted(text: string): string {
  if (/^[\w./:@=-]+$/.test(text)) return text
  const octal = (characters: string): string =>
    [...new TextEncoder().encode(characters)].map((byte) => `\\${byte.toString(8).padStart(3, '0')}`).join('')
  return `'${text.replace(/'|[^\P{Cc}\n]+/gu, (found) => (found === "'" ? "'\\''" : `'"$(printf '${octal(found)}')"'`))}'`
}

/** The arguments for a multipart body. `body` is the JSON of the fields beside the files, and may be half typed. */
function formArguments(body: string | undefined, files: readonly [string, ChosenFile][]): string[] {
  const inQuotes = (text: string): string => `"${text.replace(/["\\]/g, '\\$&')}"`
  let fields: [string, Json | undefined][] = []
  try {
    fields = Object.entries(parseJson(body ?? '{}') as JsonObject)
  } catch {
    // The command then has only the files, until the JSON is whole.
  }
  return [
    ...fields.map(([name, value = null]) =>
      typeof value === 'object'
        ? `-F ${quoted(`${name}=${inQuotes(stringifyJson(value))};type=application/json`)}`
        : `--form-string ${quoted(`${name}=${value}`)}`,
    ),
    ...files.map(([field, { name, type }]) => `-F ${quoted(`${field}=@${inQuotes(name)};type=${type}`)}`),
  ]
}

const isContentType = ([name]: Pairs[number]): boolean => name.toLowerCase() === 'content-type'

export function asCurl(origin: string, { method, target, headers: given, body, files: chosen = {} }: Request): string {
  const files = Object.entries(chosen)
  const headers = given.filter((header) => files.length === 0 || !isContentType(header))
  const url = origin + (target.startsWith('/') ? '' : '/') + escapeTarget(target)
  const implied = body === undefined && files.length === 0 ? 'GET' : 'POST'
  const first = [
    'curl',
    ...(/[[\]{}]/.test(url) ? ['-g'] : []),
    ...(/\/\.\.?(?:[/?]|$)/.test(target) ? ['--path-as-is'] : []),
    ...(headers.some(([, value]) => value === 'text/event-stream') ? ['-N'] : []),
    ...(method === 'HEAD' ? ['-I'] : method === implied ? [] : ['-X', quoted(method)]),
    quoted(url),
  ]
  return [
    first.join(' '),
    // To curl, `Name;` is an empty header, and `Name:` takes away one of its own.
    ...headers.map(([name, value]) => `-H ${quoted(value === '' ? `${name};` : `${name}: ${value}`)}`),
    ...(body !== undefined && files.length === 0 && !given.some(isContentType) ? ['-H Content-Type:'] : []),
    ...(files.length > 0 ? formArguments(body, files) : body === undefined ? [] : [`--data-raw ${quoted(body)}`]),
  ].join(' \\\n  ')
}
