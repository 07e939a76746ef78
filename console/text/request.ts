import type { Credentials, Pairs, Request } from '../shared.js'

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
  body: headers.some(([, value]) => FORM.test(value)) ? linesOf(body) : body,
})

/** Starts each further line of a form's value. */
const INDENT = '  '

/** A form as it is edited: one field on each line, with nothing escaped. */
const linesOf = (form: string): string =>
  [...new URLSearchParams(form)].map(([name, value]) => `${name}=${value.replace(/\r?\n/g, `\n${INDENT}`)}`).join('\n')

/** Brackets and commas stay as they are, since they nest a name and part the items of a list. */
const encoded = (text: string): string =>
  String(new URLSearchParams({ '': text }))
    .slice(1)
    .replace(/%5B|%5D|%2C/g, decodeURIComponent)

const formOf = (lines: string): string =>
  lines
    .split(new RegExp(`\n(?!${INDENT})`))
    .filter((field) => field.trim() !== '')
    .map((field) => {
      const [name = '', ...value] = field.replaceAll(`\n${INDENT}`, '\n').split('=')
      return `${encoded(name.trim())}=${encoded(value.join('='))}`
    })
    .join('&')

/** The body to send. A text box has only line feeds, where multipart needs carriage returns too. */
function asSent(body: string, type = ''): string {
  if (FORM.test(type)) return formOf(body)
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
