import { withoutTicks } from '../text/sentence.js'
import type { TypeFacts } from './facts.js'
import { listedValues } from './values.js'

/** The words for each type. The first match decides, so the narrower types come first. */
const TYPES: readonly (readonly [RegExp, TypeFacts])[] = [
  [/\b(?:unix|epoch)\b/, { type: 'integer', format: 'seconds' }],
  [/\b(?:decimal|numeric) (?:as (?:a )?)?string\b|\bstring\W+(?:decimal|money)/, { type: 'string', decimal: true }],
  [/\b(?:int(?:eger)?(?:\d\d)?s?|uint\d*|long|bigint|whole numbers?)\b/, { type: 'integer' }],
  [
    /\b(?:date[ -]?times?|date and time|timestamp(?:s|tz)?|instant|datetimeoffset|rfc ?3339)\b/,
    { type: 'string', format: 'date-time' },
  ],
  [/\b(?:(?:local)?dates?|dateonly|yyyy-mm-dd)\b/, { type: 'string', format: 'date' }],
  [/\b(?:uuid(?:v\d|s)?|guid)\b/, { type: 'string', format: 'uuid' }],
  [/\be-?mails?\b/, { type: 'string', format: 'email' }],
  [/\bur[il]s?\b/, { type: 'string', format: 'uri' }],
  [/\b(?:bool(?:ean)?s?|flag|true(?: or |\/| \| )false|yes(?: or |\/)no)\b/, { type: 'boolean' }],
  [/\b(?:strings?|str|text|(?:var)?char|enum(?:eration)?|choice|slug|time)\b/, { type: 'string' }],
  [/\b(?:numbers?|num|float(?:\d\d)?s?|double|decimals?|numeric|real)\b/, { type: 'number' }],
  [/\b(?:objects?|hash|map|dict(?:ionary)?|json|record)\b/, { type: 'object' }],
]

const NULLABLE = /\bnullable\b|(?:\bor|[|/,]) ?null\b|^null\b|\?$/i
const LISTS = [
  /\b(?:array|list|set|collection) of (.+)/i,
  /\b(?:array|list|set)\s*[<[(](.+)[>\])]/i,
  /^\(?(.+?)\)?\s*\[\]/,
  /^\[(.+)\]$/,
  /^(.*?) ?\b(?:array|list)\b/i,
]
const MAP = /\b(?:map|record|dict\w*)\s*(?:<\s*\w+\s*,|of (?:strings? to)?)\s*(\w+)/i

/** What the words of a type say, such as "array of string, nullable". */
export function typeIn(written: string): TypeFacts {
  const nullable = NULLABLE.test(withoutTicks(written)) || undefined
  const text = withoutTicks(written).replace(NULLABLE, '').trim()
  const values = listedValues(
    written.replace(NULLABLE, '').replace(/^`([^`]*)`$/, '$1'),
    /^enum|\|/i.test(text),
  )?.values
  const item = LISTS.map((spelling) => spelling.exec(text)?.[1]).find((inner) => inner !== undefined)
  if (item !== undefined) return { ...plainType(item), values, list: true, nullable }
  const held = MAP.exec(text)?.[1]
  if (held) return plainType(held).type ? { ...plainType(held), map: true, nullable } : { type: 'object', nullable }
  const isUnion = values?.every((value) => typeof value === 'string' && plainType(value).type) ?? false
  if (values && isUnion && !/["']/.test(text)) return { nullable }
  const plain = plainType(values ? text.replace(/["'][^"']*["']/g, '') : text)
  return { ...plain, named: values ? undefined : plain.named, values, nullable }
}

function plainType(text: string): TypeFacts {
  const facts = TYPES.find(([words]) => words.test(text.replace(/(?<=\w)Field\b/, '').toLowerCase()))?.[1]
  if (facts && facts.type !== 'object') return facts
  const named = /^(?:an? )?(?:[\d–-]+ (?:to \d+ )?)?([A-Za-z][\w ]*?)(?: objects?)?\s*(?:$|[,(])/.exec(text)?.[1]
  return { ...facts, named: named && !/^(objects?|any|mixed|hash|map|json)$/i.test(named) ? named : undefined }
}

const TYPE_WORD = String.raw`(?:strings?|str|text|int(?:eger)?\d*|long|whole number|number|float|double|decimal|bool(?:ean)?|true(?: or |/)false|yes(?: or |/)no|date(?:[ -]?time| and time)?|timestamp|instant|uuid|guid|enum|object|map|hash|array|list|ur[il]|e-?mail(?: address)?)`
const QUALIFIER = String.raw`(?:an?|the|optional|required|mandatory|markdown|iso|nullable|read-only|positive|non-\w+|valid|unique|free|plain|https?|absolute|json|iso[ -]?8601|rfc ?3339|utc|unix|calendar|server-\w+)`
const TYPE_CLAUSE = new RegExp(
  String.raw`^(?:(?:which )?is |as )?(?:${QUALIFIER},? )*(${TYPE_WORD}(?:\[\]|\?|<.*>)?(?: string| or null| ?\| ?null)?)(?=$| (?:of|from|between|in|with|up|at|no|that|which|the|when|greater|assigned|set|generated|required|optional|output|read-only|[\d<>≥≤=])|\s*\()`,
  'i',
)

/** Matches words for what can only be a whole number. */
const COUNTS =
  /^[\s:;,(—–-]*(?:(?:required|optional)[\s.,;)]*)?(?:how many|(?:the )?number of) (?![^.;]*\b(?:hours|days|minutes|seconds|kilo\w+|k[gm]|miles|metres|meters|litres|tonnes)\b)[^.;]*\d|\bin (?:whole \w+|pence|cents)\b/i

/** The type that a description gives in a clause of its own, as in "string, required" or "(integer, optional)". */
export function typeInClauses(description: string): TypeFacts {
  const leading = /^[\s;:]*`([^`]+)` (?=\p{Lu})/u.exec(description)?.[1]
  if (leading && typeIn(leading).type) return typeIn(leading)
  const clauses = withoutTicks(description)
    .split(/[,;:()|]|\.\s|\.$|\s[—–-]+\s/)
    .map((clause) => clause.trim())
    .filter(Boolean)
  for (const [index, clause] of clauses.entries()) {
    const match = TYPE_CLAUSE.exec(clause) ?? (index === 0 ? /^()[A-Z]\w+\[\]$/.exec(clause) : null)
    const isList = /^(?:array|list|map)/i.test(match?.[1] ?? '')
    // "The number of seats" and "the text of a note" describe, and give no type.
    if (
      !match ||
      (!isList &&
        !/whole|^int/i.test(match[1] ?? '') &&
        clause.slice(match[0].length).startsWith(' of') &&
        !/ of (?:at|up|\d)/.test(clause)) ||
      /^the (?:number|list|object)/i.test(clause)
    )
      continue
    const next = clauses[index + 1] ?? ''
    const refined =
      /^(?:string|str)$/i.test(clause) && /^(?:ur[il]|e-?mail|uuid|date|decimal|iso|rfc)[\w -]{0,16}$/i.test(next)
    return typeIn(
      isList
        ? clause
            .replace(/ of (?:up to|at most|at least) \d+| of \d+(?: to |[–-])\d+/, ' of')
            .replace(/(?<= of \w+) .*/, '')
        : refined
          ? `${clause} ${next}`
          : match[0],
    )
  }
  if (/\bset (?:it |this )?to (?:true|false)\b/i.test(withoutTicks(description))) return { type: 'boolean' }
  return COUNTS.test(withoutTicks(description)) ? { type: 'integer' } : {}
}
