import { jsonrepair } from 'jsonrepair'
import { parse as parseShell } from 'shell-quote'
import { isDeeperThan, isObject, type Json, type MutableObject, parseJson, setOwn } from '../../base/json.js'
import { memo } from '../../base/memo.js'
import { valueAt } from '../../base/pointer.js'
import type { Block } from './outline.js'

/** A request, a reply or a lone body, as an example shows it. */
export interface Message {
  readonly line: number
  readonly method?: string
  readonly url?: string
  readonly status?: number
  /** Whether it is shown as it was sent, so that its address has values where a definition has names. */
  readonly isTranscript?: boolean
  /** The headers, by name as written. */
  readonly headers: Map<string, string>
  /** A comment before a lone body, or the words after a method and a path. */
  readonly remark?: string
  body?: Json
  isForm?: boolean
}

/** Replaces a template tag at the start of an address with `{base}`, as in `<%= api_url %>/orders`. */
export const withPlainOrigins = (text: string): string =>
  text.replace(
    /(?<![\w/}>])(?:<%[^%\n]{1,60}%>|\{[{%][^{}\n]{1,60}[}%]\}|#\{\w+\}|\[[\w -]{1,30}\])(?=\/\w)/g,
    '{base}',
  )

const LONGEST_EXAMPLE = 100_000
const DEEPEST = 32

/** Parses JSON as documents show it: with comments, `…`, placeholders and typos. */
export function readJson(text: string): Json | undefined {
  if (text.length > LONGEST_EXAMPLE || !/^\s*[{[]/.test(text)) return undefined
  const tidied = text
    .replaceAll('…', '...')
    .replace(/(?<=[}\]"]) ?\| ?null\b(?= *,? *$)/gm, '')
    .replace(/"(?:[^"\\\n]|\\.)*"|<[^<>\n"]{1,60}>/g, (found) =>
      found.startsWith('<') ? JSON.stringify(found) : found,
    )
  try {
    const json = parseJson(jsonrepair(tidied))
    // `{ /* the task */ }` shows nothing, and does not say that the body is empty.
    const isElided = isObject(json) && Object.keys(json).length === 0 && /[^\s{}]/.test(text)
    return isElided || isDeeperThan(json, DEEPEST) ? undefined : json
  } catch {
    return undefined
  }
}

/** Where the brackets that open at `start` close. */
function endOfJson(text: string, start: number): number {
  const tokens = /"(?:[^"\\\n]|\\.)*"|\/\/.*|[{}[\]]/g
  tokens.lastIndex = start
  let open = 0
  for (let token = tokens.exec(text); token; token = tokens.exec(text)) {
    open += '{['.includes(token[0]) ? 1 : '}]'.includes(token[0]) ? -1 : 0
    if (open === 0) return tokens.lastIndex
  }
  return text.length
}

/** Puts values in place of the types in a body that is written as TypeScript: `{ data: Book[]; next: string | null }`. */
const withoutTypes = (source: string): string =>
  source.replace(/"(?:[^"\\]|\\.)*"|(?<=: ?)(?:(\w+\[\]|Array<\w+>)|(\w+ \| null))|;/g, (found, list, nullable) =>
    list ? '[]' : nullable ? 'null' : found === ';' ? ',' : found,
  )

/** The JSON that stands inside a sentence, each with the words before it. `{id, name}` gives those members. */
export function jsonInText(text: string): { before: string; json: Json; source: string }[] {
  const found: { before: string; json: Json; source: string }[] = []
  const starts = /\[\s*\{|(?<![/\w$])\{\s*(?:"|\w+\??\s*[:,]\s|\w+\??,)/g
  let done = 0
  for (let start = starts.exec(text); start; start = starts.exec(text)) {
    const source = text.slice(start.index, endOfJson(text, start.index))
    const json = readJson(
      withoutTypes(source).replace(/(?<=[{,]\s*)"?([A-Za-z_]\w*)\??"?(?=\s*(?:,(?![^[]*\])|\}))/g, '"$1": null'),
    )
    if (json !== undefined) found.push({ before: text.slice(done, start.index), json, source })
    done = starts.lastIndex = start.index + source.length
  }
  return found
}

/** Parses a form such as `a=1&b[c]=2` into an object. */
function readForm(text: string, into: MutableObject = {}): MutableObject {
  for (const [key, value] of new URLSearchParams(text)) {
    const [, name = key, inner] = /^([^[]+)\[(\w*)\]/.exec(key) ?? []
    const held = Object.hasOwn(into, name) && typeof into[name] === 'object' ? into[name] : {}
    setOwn(into, name, inner === undefined ? value : inner === '' ? [value] : { ...held, [inner]: value })
  }
  return into
}

const WITH_VALUE =
  /^(-[XHduFoAb]|--(?:request|header|data[\w-]*|json|user|form|url|output|cookie))(?:=|(?<=^-\w))?(.*)$/s

// Splits a shell command into words. The parser throws at a `${` that it cannot read, so only a plain `${name}` is left
// as one.
const wordsIn = (command: string): string[] =>
  parseShell(command.replace(/\\\s*\n/g, ' ').replace(/\$(?=\{(?!\w+\}))/g, ''), (name) => `$${name}`).flatMap(
    (word) => (typeof word === 'string' ? word : 'pattern' in word ? word.pattern : []),
  )

/** Parses an HTTPie command, such as `http POST :8000/pets name=Rex age:=3 X-Api-Key:abc`. */
function readHttpie(command: string, line: number): Message {
  const words = wordsIn(command).slice(1)
  const at = words.findIndex((word) => word.includes('/'))
  const headers = new Map(words.some((word) => /^(?:-a|--auth)$/.test(word)) ? [['Authorization', 'Basic …']] : [])
  const body: MutableObject = {}
  for (const item of words.slice(at + 1)) {
    const [, name = '', sign, value = ''] = /^([\w.-]+)(:=|==|=|:)(.*)$/s.exec(item) ?? []
    if (sign === ':') headers.set(name, value.trim())
    else if (sign === '=') setOwn(body, name, value)
    else if (sign === ':=') setOwn(body, name, valueAt(readJson(`[${value}]`), [0]) ?? null)
  }
  const hasBody = Object.keys(body).length > 0
  const method =
    words.find((word) => /^(?:GET|POST|PUT|PATCH|DELETE)$/i.test(word))?.toUpperCase() ?? (hasBody ? 'POST' : 'GET')
  return {
    line,
    method,
    url: words[at]?.replace(/^:\d*/, ''),
    headers,
    body: hasBody ? body : undefined,
    isTranscript: true,
  }
}

function readCurl(command: string, line: number): Message {
  const words = wordsIn(command)
  const headers = new Map<string, string>()
  const data: string[] = []
  let [method, url]: (string | undefined)[] = []
  for (let index = 1; index < words.length; index++) {
    const [, flag, attached] = WITH_VALUE.exec(words[index] ?? '') ?? []
    const value = (flag ? attached || words[++index] : words[index]) ?? ''
    if (flag === '-X' || flag === '--request') method = value.toUpperCase()
    else if (flag === '-H' || flag === '--header')
      headers.set(value.split(':')[0] ?? '', value.replace(/^[^:]*:\s*/, ''))
    else if (flag === '-u' || flag === '--user') headers.set('Authorization', 'Basic …')
    else if (flag && /^-[dF]|data|json|form/.test(flag)) data.push(value)
    else if ((!flag || flag === '--url') && value.includes('/')) url ??= value
  }
  if (words.includes('-G')) return { line, method: 'GET', url: `${url}?${data.join('&')}`, headers, isTranscript: true }
  const json = readJson(data[0] ?? '')
  const isForm = json === undefined && data.some((one) => one.includes('='))
  const body = isForm ? readForm(data.join('&')) : json
  return { line, method: method ?? (data.length > 0 ? 'POST' : 'GET'), url, headers, body, isForm, isTranscript: true }
}

const CURL = /(?:\$ *)?((?:curl|https?(?= +\S* ?.*\/))\s(?:'[^']*'|"(?:[^"\\]|\\[\s\S])*"|\\\s*\n|\n(?=\s+-)|[^\n])*)/y
const REQUEST_LINE = /(GET|POST|PUT|PATCH|DELETE)[ \t]+(\S*\/\S*)( HTTP\/[\d.]+)?(.*)/y
const STATUS_LINE =
  /(?:(?:#|\/\/|=>|->|→) *)*(?:HTTP(?:\/[\d.]+)? |(?:Status|Response):? )?([1-5]\d\d)\b(?![,.]\d)[ A-Za-z]*/y
const HEADER_LINE = /([A-Za-z][\w-]*): *(.+)/y
const FORM_LINE = /[\w[\]%]+=\S*(?:&\S+)?$/my

/** The messages in a block of code, in order. */
export const messagesIn = memo(({ text: whole, line: firstLine }: Block): Message[] => {
  const text = withPlainOrigins(whole.slice(0, LONGEST_EXAMPLE)).replace(/^[ \t]*[<>](?: |$)/gm, '')
  const messages: Message[] = []
  let [at, line, remark] = [0, firstLine, '']
  const take = (pattern: RegExp): RegExpExecArray | null => {
    pattern.lastIndex = at
    const match = pattern.exec(text)
    if (match) skipTo(pattern.lastIndex)
    return match
  }
  const skipTo = (end: number): void => {
    line += text.slice(at, end).split('\n').length - 1
    at = end
  }
  /** The message that a header or a body belongs to. What a `curl` command prints is a reply. */
  const open = (start: number): Message => {
    const last = messages.at(-1)
    const takesMore =
      last && last.body === undefined && remark === '' && !last.remark?.startsWith('curl') && last.method !== 'GET'
    if (!takesMore) messages.push({ line: start, headers: new Map(), remark: remark || (last?.method && 'response') })
    remark = ''
    return messages.at(-1) as Message
  }
  while (take(/\s*/y) && at < text.length) {
    const start = line
    const [curl, request] = [take(CURL), take(REQUEST_LINE)]
    const status = curl || request ? null : take(STATUS_LINE)
    if (curl)
      messages.push({ ...(curl[1]?.startsWith('curl') ? readCurl : readHttpie)(curl[1] ?? '', start), remark: 'curl' })
    else if (request)
      messages.push({
        line: start,
        method: request[1],
        url: request[2],
        isTranscript: Boolean(request[3]),
        headers: new Map(),
        remark: request[4]?.trim(),
      })
    else if (status) messages.push({ line: start, status: Number(status[1]), headers: new Map() })
    if (curl || request || status) remark = ''
    else if (/[{[]/.test(text.charAt(at))) {
      const source = text.slice(at, endOfJson(text, at))
      skipTo(at + source.length)
      open(start).body = readJson(source)
    } else {
      const [form, header] = [take(FORM_LINE), take(HEADER_LINE)]
      if (form) Object.assign(open(start), { body: readForm(form[0]), isForm: true })
      else if (header && !/^[{[]/.test(header[2] ?? ''))
        (messages.at(-1) ?? open(start)).headers.set(header[1] ?? '', header[2] ?? '')
      else if (header)
        messages.push({ line: start, headers: new Map(), remark: header[1], body: readJson(header[2] ?? '') })
      else remark = take(/.+/y)?.[0] ?? ''
    }
  }
  return messages
})
