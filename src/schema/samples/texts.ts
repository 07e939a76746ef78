import { memo } from '../../base/memo.js'
import type { Random } from '../../base/random.js'
import type { Schema } from '../../model/schema.js'
import { patternProblem } from '../pattern.js'
import { parsePattern } from '../patterns/syntax.js'
import { textFromPattern } from './from-pattern.js'
import { HOST, MAIL_DOMAIN, withReservedHosts } from './hosts.js'
import { endingIn, ID, type Setting } from './setting.js'
import { instantFor, TIME, writeInstant } from './times.js'
import { variedTexts } from './varied.js'
import { BY_FORMAT, BY_NAME, HOST_NAME, slug, title, word } from './vocabulary.js'

const LONGEST_TEXT = 2 ** 20
const PATTERN_ATTEMPTS = 40
const DATE = endingIn('date on birthday dob')
/**
 * The formats whose examples are not used, since one would be the same in every record, or may name somebody's
 * machine.
 */
const FRESH_FORMATS = new Set(['uuid', 'email', 'hostname', 'idn-hostname', 'ipv6'])

const syntaxOf = memo(({ pattern }: Schema) =>
  pattern === undefined || patternProblem(pattern) ? undefined : parsePattern(pattern),
)

/** Texts that may suit a schema, the most lifelike first. */
export function* textsFor(flat: Schema, setting: Setting): Generator<string> {
  const { random, name } = setting
  const examples = setting.examples.filter((example) => typeof example === 'string')
  const byFormat = BY_FORMAT.get(flat.contentEncoding ?? flat.format ?? '')
  const timeFormat = timeFormatOf(flat, name, examples[0])
  if (timeFormat) yield writeInstant(instantFor(setting), timeFormat)
  const varied = setting.varied && !HOST_NAME.test(name) ? variedTexts(flat, setting) : []
  yield* [...varied, ...varied.flatMap((text) => shortened(text, flat))]
  if (byFormat && FRESH_FORMATS.has(flat.format ?? '')) yield byFormat(setting)
  if (HOST_NAME.test(name)) yield* lifelike(setting)
  if (ID.test(name)) {
    for (const example of examples.filter((one) => /^[\w:/.-]+$/.test(one) && !one.includes('//'))) {
      yield* [8, 0].map((least) => idLike(example, random, least))
    }
  }
  for (const example of examples) yield withReservedHosts(example) as string
  if (byFormat) yield byFormat(setting)
  if (!ID.test(name)) yield* lifelike(setting)
  else if (flat.pattern === undefined) yield /uu?id|guid/.test(name) ? random.uuid() : sized(random.text(16), flat)
  yield* fromPattern(flat, setting)
  yield* inLength(flat, setting)
}

function timeFormatOf({ format }: Schema, name: string, example: string | undefined): string | undefined {
  if (format !== undefined && /^(?:date|time$|http-date)/.test(format)) return format
  if (example !== undefined) return /^\d{4}-\d\d-\d\dT.*(?:Z|[+-]\d\d:\d\d)$/.test(example) ? 'date-time' : undefined
  return TIME.test(name) ? 'date-time' : DATE.test(name) ? 'date' : undefined
}

/** Plainer and shorter forms of a text, for a schema that refuses it as it is. */
function shortened(text: string, { maxLength }: Schema): string[] {
  const cut =
    maxLength !== undefined && text.length > maxLength ? text.slice(0, maxLength + 1).replace(/\W+\w*$/, '') : text
  return text.includes('@') ? [] : [cut, cut.toLowerCase().replace(/[^a-z\d]+/g, '-')]
}

function* lifelike(setting: Setting): Generator<string> {
  const text = (BY_NAME.find(([names]) => names.test(setting.name))?.[1] ?? title)(setting)
  yield* [text, text.toLowerCase()]
}

function* fromPattern(flat: Schema, setting: Setting): Generator<string> {
  const { minLength = 0, maxLength = LONGEST_TEXT } = flat
  const syntaxes = [flat, ...(flat.allOf ?? [])].flatMap((part) => syntaxOf(part) ?? [])
  const { random } = setting
  if (syntaxes.length === 0) return
  if (!ID.test(setting.name)) yield* [slug(setting), `https://${HOST}/${slug(setting)}`]
  for (let attempt = 0; attempt < PATTERN_ATTEMPTS; attempt++) {
    const write = (lengths: readonly [number, number]): string =>
      textFromPattern(random.pick(syntaxes), { random, lengths, varied: attempt > 3 })
    const draft = write([minLength, maxLength])
    // Of several patterns, one may settle the length and another the characters.
    const text = syntaxes.length > 1 ? write([draft.length, draft.length]) : draft
    const reserved = withReservedHosts(text) as string
    // A pattern need not be anchored, so padding may do. A host that is not reserved is the last resort.
    yield* [reserved, sized(reserved + random.text(4), flat), reserved.padStart(Math.min(minLength, LONGEST_TEXT), 'x')]
    if (attempt >= PATTERN_ATTEMPTS / 2) yield text
  }
}

/** Plain texts, and the forms of the commonest formats, made to measure. */
function* inLength(flat: Schema, setting: Setting): Generator<string> {
  const { minLength = 0, maxLength = LONGEST_TEXT, format } = flat
  const filled = (before: string, after: string): string => {
    const fixed = before.length + after.length
    return (
      before + setting.random.text(Math.min(Math.max(minLength - fixed, 6), maxLength - fixed, LONGEST_TEXT)) + after
    )
  }
  if (format === 'email') yield filled('', `@${MAIL_DOMAIN}`)
  if (/^(?:uri|url|iri)/.test(format ?? '')) yield filled(`https://${HOST}/`, '')
  if (format === 'hostname') yield filled('', '.invalid')
  if (format === 'byte') yield setting.random.text(4 * Math.ceil(Math.min(minLength || 4, LONGEST_TEXT) / 4))
  yield* [sized(`${word(setting)}${setting.random.text(4)}`, flat), filled('', '')]
}

const sized = (text: string, { minLength = 0, maxLength }: Schema): string =>
  text.padEnd(Math.min(minLength, LONGEST_TEXT), text || 'x').slice(0, maxLength)

const [DIGITS, LOWER, UPPER] = ['0123456789', 'abcdefghijklmnopqrstuvwxyz', 'ABCDEFGHIJKLMNOPQRSTUVWXYZ']
const UUID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/i
const PREFIX = /^(?:(?:[A-Za-z]+[_:/.-]+)+|[A-Z]{1,4}(?=[\da-f]{6,}$))(?=.)/

/** A fresh id with the example's prefix, punctuation and alphabet, and at least `least` random characters. */
function idLike(example: string, random: Random, least: number): string {
  if (UUID.test(example)) return example.replace(UUID, random.uuid())
  const prefix = PREFIX.exec(example)?.[0] ?? ''
  const body = example.slice(prefix.length).padEnd(least, example.at(-1))
  const alphabet = alphabetOf(body.replace(/[^\dA-Za-z]/g, ''))
  const draw = (old: string, index: number): string =>
    random.pick(index === 0 && old !== '0' ? alphabet.replace('0', '') : alphabet)
  return prefix + body.replace(/[\dA-Za-z]/g, draw)
}

function alphabetOf(text: string): string {
  const letters = /\d/.test(text) && /^(?:[\da-f]+|[\dA-F]+)$/.test(text) ? 6 : 26
  const kinds = [/\d/.test(text) && DIGITS, /[a-z]/.test(text) && LOWER, /[A-Z]/.test(text) && UPPER]
  return kinds.map((kind) => (kind === DIGITS ? kind : (kind || '').slice(0, letters))).join('')
}
