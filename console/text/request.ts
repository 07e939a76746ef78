import {
  type ChosenFile,
  type Credentials,
  type Json,
  type JsonObject,
  type Pairs,
  parseJson,
  type Request,
  stringifyJson,
} from '../shared.js'

const FORM = /^application\/x-www-form-urlencoded/i

/** A request as it is edited. */
export interface Draft {
  readonly target: string
  /** One on each line. */
  readonly headers: string
  readonly body: string
}

export const draftOf = ({ target, headers, body = '' }: Request): Draft => ({
  target,
  headers: headers.map(([name, value]) => `${name}: ${value}`).join('\n'),
  body: headers.some(([, value]) => FORM.test(value))
    ? body.replaceAll('&', '\n').replace(/%5[BD]/g, decodeURIComponent)
    : body,
})

/** A text box has only line feeds: between the fields of a form, and where multipart needs carriage returns too. */
function asSent(body: string, type = ''): string {
  if (FORM.test(type)) return body.split('\n').filter(Boolean).join('&')
  return /^multipart\//i.test(type) ? body.replace(/\r?\n/g, '\r\n') : body
}

/** A header that was typed takes the place of the caller's. */
export function requestOf(method: string, draft: Draft, credentials: Credentials): Request {
  const typed: Pairs = draft.headers
    .split('\n')
    .filter((line) => line.trim() !== '')
    .map((line) => {
      const [name = '', ...value] = line.split(':')
      return [name.trim(), value.join(':').trim()]
    })
  const headerNamed = (wanted: string): string | undefined =>
    typed.find(([name]) => name.toLowerCase() === wanted.toLowerCase())?.[1]
  const added = credentials.headers.filter(([name]) => name === 'Cookie' || headerNamed(name) === undefined)
  const query = String(new URLSearchParams(credentials.query.map((pair) => [...pair])))
  const target = draft.target.trim()
  return {
    method,
    target: query === '' ? target : `${target}${target.includes('?') ? '&' : '?'}${query}`,
    headers: [...added, ...typed],
    body: asSent(draft.body, headerNamed('content-type')) || undefined,
  }
}

/** For a POSIX shell. A control character is spelt out, since a terminal would act on it when it is pasted. */
function quoted(text: string): string {
  if (/^[\w./:@=-]+$/.test(text)) return text
  if (!/[^\P{Cc}\n]/u.test(text)) return `'${text.replaceAll("'", "'\\''")}'`
  const spelt = (character: string): string =>
    [...new TextEncoder().encode(character)].map((byte) => `\\x${byte.toString(16).padStart(2, '0')}`).join('')
  return `$'${text.replace(/[\p{Cc}\\'!]/gu, spelt)}'`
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

export function asCurl(origin: string, { method, target, headers: given, body, files: chosen = {} }: Request): string {
  const files = Object.entries(chosen)
  const headers = given.filter(([name]) => files.length === 0 || name.toLowerCase() !== 'content-type')
  const url = origin + (target.startsWith('/') ? '' : '/') + target.replaceAll(' ', '%20')
  const implied = body === undefined && files.length === 0 ? 'GET' : 'POST'
  const first = [
    'curl',
    ...(/[[\]{}]/.test(url) ? ['-g'] : []),
    ...(headers.some(([, value]) => value === 'text/event-stream') ? ['-N'] : []),
    ...(method === 'HEAD' ? ['-I'] : method === implied ? [] : ['-X', quoted(method)]),
    quoted(url),
  ]
  return [
    first.join(' '),
    ...headers.map(([name, value]) => `-H ${quoted(`${name}: ${value}`)}`),
    ...(files.length > 0 ? formArguments(body, files) : body === undefined ? [] : [`--data-raw ${quoted(body)}`]),
  ].join(' \\\n  ')
}
