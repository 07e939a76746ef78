import { DROPPED } from '../server/exchange.js'
import type { Log, LogEntry, NoticeEntry, RequestEntry } from '../server/log.js'
import { errorColors } from './output.js'

export const LOG_FORMATS = ['text', 'json', 'none'] as const

export type LogFormat = (typeof LOG_FORMATS)[number]

const FLUSH_AFTER = 20

let held: (() => string)[] = []

function flush(): void {
  if (held.length > 0) process.stderr.write(`${held.map((line) => line()).join('\n')}\n`)
  held = []
}

process.on('exit', flush)

/** Makes a log in this format. Request lines are batched, since one write costs as much as a whole request. */
export function logIn(format: LogFormat): Log {
  const show = format === 'json' ? asJson : asText
  return (entry) => {
    if (format === 'none' && entry.kind !== 'error') return
    hold(() => show(entry))
    if (entry.kind !== 'request') flush()
  }
}

/** Logs as JSON an entry that has extra members, such as the proxy's. */
export function logAsJson(entry: { readonly time: number }): void {
  const line = wholeJson(entry)
  hold(() => line)
}

function hold(line: () => string): void {
  if (held.push(line) === 1) setTimeout(flush, FLUSH_AFTER).unref()
}

let stamp = { time: 0, text: '' }

function stampOf(time: number): string {
  if (time !== stamp.time) stamp = { time, text: new Date(time).toISOString() }
  return stamp.text
}

const wholeJson = (entry: { readonly time: number }): string => JSON.stringify({ ...entry, time: stampOf(entry.time) })

const asJson = (entry: LogEntry): string => (entry.kind === 'request' ? requestJson(entry) : wholeJson(entry))

const member = (name: string, text: string | undefined): string =>
  text === undefined ? '' : `,"${name}":${JSON.stringify(text)}`

/**
 * Formats a request as JSON by hand, which takes a third of the time. An id, a method and a source hold nothing that
 * needs escaping.
 */
function requestJson(entry: RequestEntry): string {
  const { time, id, method, path, status, milliseconds, caller, reason, rule, source } = entry
  const what = `"time":"${stampOf(time)}","id":"${id}","method":"${method}"${member('path', path)}`
  const how = `"status":${status},"milliseconds":${Math.round(milliseconds * 100) / 100}`
  const why = member('caller', caller) + member('reason', reason) + member('rule', rule)
  return `{"kind":"request",${what},${how}${why}${source ? `,"source":"${source}"` : ''}}`
}

/** Replaces control characters and truncates, so that a client's text cannot steer the terminal or forge a line. */
const oneLine = (text: string): string => text.replace(/\p{Cc}/gu, ' ').slice(0, 500)

function asText(entry: LogEntry): string {
  return `${errorColors.dim(new Date(entry.time).toTimeString().slice(0, 8))} ${entry.kind === 'request' ? requestText(entry) : noticeText(entry)}`
}

function requestText({ method, path, status, milliseconds, caller, reason, rule, source }: RequestEntry): string {
  const { red, yellow, green, dim } = errorColors
  const paint = status >= 500 || status === DROPPED ? red : status >= 400 ? yellow : green
  const notes = [
    `${milliseconds.toFixed(milliseconds < 10 ? 1 : 0)} ms`,
    caller && oneLine(caller),
    source !== 'stated' && source,
  ].filter(Boolean)
  const why = reason === undefined ? '' : ` ${oneLine(reason)}${rule ? dim(` (${rule})`) : ''}`
  return `${paint(status === DROPPED ? 'dropped' : status)} ${method} ${oneLine(path)} ${dim(notes.join(', '))}${why}`
}

function noticeText({ kind, message, id, stack }: NoticeEntry): string {
  const label =
    kind === 'error' ? `${errorColors.red('error')}: ` : kind === 'warning' ? `${errorColors.yellow('warning')}: ` : ''
  const frames = stack?.split('\n').filter((line) => /^\s+at /.test(line)) ?? []
  const [first, ...rest] = [...message.split('\n'), ...frames].map(oneLine)
  return [`${label}${first}${id ? errorColors.dim(` (request ${id})`) : ''}`, ...rest.map((line) => `  ${line}`)].join(
    '\n',
  )
}
