import type { Json } from '../../base/json.js'
import { wordsOf } from '../../base/words.js'
import { readJson } from '../text/code.js'

const WORDED = [
  'zero',
  'one',
  'two',
  'three',
  'four',
  'five',
  'six',
  'seven',
  'eight',
  'nine',
  'ten',
  'eleven',
  'twelve',
]
const TENS = new Map([
  ['fifteen', 15],
  ['twenty', 20],
  ['thirty', 30],
  ['forty', 40],
  ['fifty', 50],
  ['sixty', 60],
  ['hundred', 100],
])

/** A number as prose writes it: `1,000`, `0.5`, `-40` or `ten`. */
export const NUMBER = String.raw`(?<![\w.])(?:[-−+]?\d+(?:[, _]\d{3}(?!\d))*(?:\.\d+)?|(?:${[...WORDED, ...TENS.keys()].join('|')})\b)`

export function numberIn(text = ''): number {
  const word = text.toLowerCase()
  return (
    TENS.get(word) ??
    (WORDED.includes(word) ? WORDED.indexOf(word) : Number(text.replace(/[, _]/g, '').replace('−', '-')))
  )
}

/** A value as a description writes it, with or without backticks or quotes. */
export function valueIn(written: string): Json {
  const text = written.trim().replace(/^`(.*)`$/, '$1')
  const quoted = /^(["'])(.*)\1$/.exec(text)?.[2]
  if (quoted !== undefined) return quoted
  if (/^(?:true|false|null)$/i.test(text)) return JSON.parse(text.toLowerCase()) as Json
  return /^-?(?:0|[1-9][\d,]*)(?:\.\d+)?$/.test(text) ? numberIn(text) : (readJson(text) ?? text)
}

const REMARK = String.raw`\*?(?: ?\([^()]*\))?`
const JOINT = String.raw`(?:\s*[,;|/]\s*(?:(?:or|and) )?| or | and )`
const runOf = (value: string): RegExp => new RegExp(`${value}${REMARK}(?:${JOINT}${value}${REMARK})+`)

const SET_OFF = String.raw`(?:\`[^\`]{1,40}\`|"[^"]{1,40}"|(?<!\w)'[^']{1,40}')`.replaceAll('\\`', '`')
const BARE = String.raw`(?!or\b|and\b)[\w][\w.:+-]*(?<![.:])`
const CAPITALS = new RegExp(
  String.raw`(?<=^|[;:.(∅] *)(?!.*\b(?:HTTPS?|UTC|ISO|RFC|UUID|JSON|URL|PDF|PNG)\b)(?:${runOf('[A-Z][A-Z_\\d]*').source})(?=\s*(?:$|[.;,)∅(]))`,
)
/** Matches a list of bare values that fills a clause, as in "small, medium or large". */
const WORDS_ALONE =
  /(?<=^|[;:.(∅—–] *|^[\s:]*(?:is|(?:must|can|may|has to) be) )(?!(?:string|integer|number|boolean|optional|required|https?|true|null|letters|digits)\b)[a-z][\w-]*(?:(?:, [a-z][\w-]*)+,? or [a-z][\w-]*|(?: \/ [a-z][\w-]*){2,})(?=\s*(?:$|[.;,)∅(]))/
/** Matches a list of values in brackets, as in "status (open, pending, closed)". */
const IN_BRACKETS =
  /(?<=^[ :]*[([{])(?![^)]*\b(?:string|str|text|int|integer|number|float|bool|boolean|date|datetime|array|object|optional|required|unique|nullable|read-only|readonly|immutable|uuid|email|url)\b)[a-z][\w-]*(?:, [a-z][\w-]*){2,}(?=[)\]}])/
/** Matches a list of numbers that fills a clause, as in "15, 20 or 25". */
const NUMBERS_ALONE = /(?<=^|[;:(∅—–] *|\. |\b(?:is|be) )\d+(?:, \d+)*,? or \d+(?=\s*(?:$|[.;,)∅(](?!\d)))/
const LEAD =
  /\b(?:one (?:or more )?of|any of|either|(?:allowed|possible|valid|accepted|permitted) values(?: are)?|values|enum|(?:options|choices)(?=:| are)(?: are)?|(?:choose|pick) from|from the set|in(?=:\w))\b:?\s*[([{]?\s*/i

/** The values that a text lists as alternatives. With `bare`, the text is known to be such a list, however it is written. */
export function listedValues(text: string, bare: boolean): { values: Json[]; source: string } | undefined {
  const lead = LEAD.exec(text)
  const rest = text.slice(lead ? lead.index + lead[0].length : 0)
  const piped = /\w\s*[|]\s*\w[^|]*$/.test(rest) ? new RegExp(String.raw`${BARE}(?:\s*\|\s*${BARE})+`).exec(rest) : null
  const worded = lead || bare ? new RegExp(`^(?:${runOf(BARE).source})(?=\\s*(?:$|[.;,)\\]}]))`).exec(rest) : null
  const marked = runOf(SET_OFF).exec(rest)
  const run =
    worded ??
    marked ??
    piped ??
    CAPITALS.exec(rest) ??
    WORDS_ALONE.exec(rest) ??
    IN_BRACKETS.exec(rest) ??
    NUMBERS_ALONE.exec(rest)
  if (!run) return undefined
  const tokens =
    run[0].replace(/ ?\([^()]*\)/g, '').match(new RegExp(run === marked ? SET_OFF : `\\b${BARE}`, 'g')) ?? []
  const values = tokens.map(valueIn).filter((value) => value !== null)
  return values.length > 1 ? { values, source: `${lead?.[0] ?? ''}${run[0]}` } : undefined
}

const BARE_RUN = /(?<=^|[;:.(∅—–] *|, )[A-Za-z][\w-]*(?:(?:,? or |, | ?\/ ?)[A-Za-z][\w-]*)+(?=\s*(?:$|[.;,)∅(]))/g
const NO_VALUE = /^(?:string|str|text|enum|optional|required|unique|nullable|immutable|default)$/i

/** A run of bare words, such as "indoor or outdoor", that shows itself to be the values by holding the `known` one. */
export function valuesAround(known: Json | undefined, text: string): { values: Json[]; source: string } | undefined {
  for (const [source] of typeof known === 'string' ? text.matchAll(BARE_RUN) : []) {
    const values = source.split(/,? or |, | ?\/ ?/).filter((word) => !NO_VALUE.test(word))
    if (values.length > 1 && values.includes(String(known))) return { values, source }
  }
  return undefined
}

const NAMES_A_CHOICE =
  /^(?:status|state|stage|kind|type|mode|side|priority|level|role|tier|plan|method|channel|category)$/
const ONE_OR_OTHER =
  /(?<=^[\s:;(—–-]*(?:(?:string|text|enum|required|optional|∅)[\s,.;:)—–-]+){0,3})([a-z][\w-]*) or ([a-z][\w-]*)(?=\s*(?:$|[.;,)∅(]))/

/** Two bare words, as in "draft or live". They are values only of a field whose name says that it is a choice. */
export function twoValues(name: string, text: string): { values: Json[]; source: string } | undefined {
  const [source, ...values] = (NAMES_A_CHOICE.test(wordsOf(name).at(-1) ?? '') && ONE_OR_OTHER.exec(text)) || []
  return source === undefined || values.some((word) => word === 'null' || NO_VALUE.test(word))
    ? undefined
    : { values, source }
}
