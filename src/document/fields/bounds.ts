import type { FieldFacts } from './facts.js'
import type { Description } from './unread-words.js'
import { NUMBER, numberIn } from './values.js'

const N = `(${NUMBER})`
/** What follows a bound, as far as it tells what is counted. */
const UNIT = String.raw`(?![\d.,]*\d|-\d)[ -]?(?:(?:unicode|ascii|utf-8|printable|upper-?case|lower-?case|alphanumeric) )*([\w%°]+)?`
const NOT = "(?:no|not|never|cannot|can[’']t|(?:must|may|shall) not)(?: be)?"

const RANGE = String.raw`(?:between ${N} and|(?:from )?${N}(?: \([^()]{1,30}\))?\s*(?:to|up to(?<=from \S{1,9} up to)|through|[–—-]|\.\.\.?|…))\s*(?<![\w])([-−+]?\d+(?:[, _]\d{3}(?!\d))*(?:\.\d+)?|${NUMBER})${UNIT}`
const TIGHT_RANGE = String.raw`(?<![\w.-])(\d+(?:\.\d+)?)(?:\.\.\.?|[–-])(\d+(?:,\d{3})*(?:\.\d+)?)${UNIT}`
const INTERVAL = String.raw`(?<=\b(?:in|range|within):? )\[${N}, ?${N}\]()`
const CHAIN = String.raw`${N} ?(?:≤|<=) ?\w+ ?(?:≤|<=) ?${N}()`
const MOST = [
  String.raw`(?:\b(?:at most|up to(?: and including)?|limit of|the most (?:we allow|allowed|you can \w+) is|less than or equal to|max(?:imum|length)?\.?(?:[ _](?:length|value|size|items))?(?: of| is)?|${NOT} (?:more|longer|greater|larger|higher|bigger|taller|heavier|wider|deeper) than|${NOT} (?:exceed(?:ing)?|above|over)|(?:limited|capped) (?:to|at)|tops? out at|${NOT} (?:be )?more than)|≤|<=)\s*[:=]?\s*${N}${UNIT}`,
  String.raw`${N}${UNIT} (?:or (?:fewer|less|shorter|lower|under)|max(?:imum)?\b|at most|tops\b|limit\b)`,
]
const LEAST = [
  String.raw`(?:\b(?:at least|min(?:imum|length)?\.?(?:[ _](?:length|value|size|items))?(?: of| is)?|${NOT} (?:less|fewer|shorter|smaller|lower) than|${NOT} (?:below|under)|greater than or equal to)|≥|>=)\s*[:=]?\s*${N}${UNIT}`,
  String.raw`${N}${UNIT} (?:or (?:more|greater|longer|higher|above|over)|and up\b|min(?:imum)?\b(?!ute))`,
  String.raw`(?<=^|[;:,(] *)(\d+)\+()(?= *(?:$|[.,;)]))`,
]
const [RANGES, MOSTS, LEASTS] = [[INTERVAL, CHAIN, TIGHT_RANGE, RANGE], MOST, LEAST].map((sources) =>
  sources.map((source) => new RegExp(source, 'i')),
) as [RegExp[], RegExp[], RegExp[]]
const EXACT = new RegExp(
  String.raw`(?:exactly |(?<=^|[;:,.(∅] *|\b(?:an?|of|is|be) ))${N}[ -](?:(?:upper|lower)[ -]?case |hex(?:adecimal)? |decimal |numeric |ascii |alphanumeric )*(char(?:acter)?s?|letters?|digits?)\b`,
  'i',
)

const EITHER_LENGTH = /\b(\d+) or (\d+) (digits|characters|letters)\b/
/** Matches an exclusive lower bound, but not in "amounts over 100 need a review", which bounds nothing. */
const ABOVE = new RegExp(
  String.raw`(?:(?<![a-z]{3}s )\b(?:greater than|more than|above|over)|(?<![-=])>)\s*${N}|\bpositive\b`,
  'i',
)

const IS_POSITIVE =
  /(?:\b(?:must|has to) be |^[\s:;(]*|, )(?:positive(?= *(?:$|[.,;)]))|(?:greater than|more than|above) (?:0|zero))\b/i
const BELOW = new RegExp(String.raw`(?:\bless than|<)\s*${N}`, 'i')

const SHORTER = new RegExp(
  String.raw`(?<!\b(?:not|no|never)(?: be)? )\b(?:under|(?:fewer|less|shorter) than) ${N} char\w*`,
  'i',
)
const OF_LENGTH = /^(?:char(?:acter)?s?|letters|digits|bytes|long|code)$/i
const OF_OTHER_THINGS = /^(?:k|million|thousand|decimals?|places|fraction\w*|keys|[kmg]i?b)$/i

/** What a number with this unit bounds: the field itself, each of its items, or something that no rule can hold. */
function boundBy(facts: FieldFacts, unit = ''): 'field' | 'item' | undefined {
  if (OF_LENGTH.test(unit)) {
    if (facts.list) return 'item'
    facts.type ??= 'string'
    return facts.type === 'string' ? 'field' : undefined
  }
  if (facts.list || (/^keys$/i.test(unit) && (facts.map || facts.type === 'object'))) return 'field'
  if (
    OF_OTHER_THINGS.test(unit) ||
    facts.type === 'boolean' ||
    facts.type === 'object' ||
    facts.format?.startsWith('date')
  )
    return undefined
  return facts.type !== 'string' || facts.decimal || /^(?:|and|inclusive|required|optional|default)$/i.test(unit)
    ? 'field'
    : undefined
}

/** Reads the ranges, lengths and counts in a field's description. */
export function readBounds(facts: FieldFacts, description: Description): void {
  const each = (patterns: readonly RegExp[], use: (numbers: number[], target: 'field' | 'item') => void): void => {
    for (const pattern of patterns) {
      for (const match of description.rest.matchAll(new RegExp(pattern, 'gi'))) {
        const unit = match.at(-1)
        const target = boundBy(facts, unit)
        const numbers = match.slice(1, -1).filter(Boolean).map(numberIn)
        if (!target || numbers.some((number, index) => number < (numbers[index - 1] ?? -Infinity))) continue
        use(numbers, target)
        const keepsUnit = unit !== undefined && match[0].endsWith(unit) && !OF_LENGTH.test(unit)
        description.remove(keepsUnit ? match[0].slice(0, -unit.length) : match[0])
      }
    }
  }
  each(RANGES, ([least, most], target) => {
    if (target === 'item') facts.longestItem ??= most
    else if (facts.most === undefined) Object.assign(facts, { least, most })
  })
  each(MOSTS, ([most], target) => {
    facts[target === 'item' ? 'longestItem' : 'most'] ??= most
  })
  each(LEASTS, ([least], target) => {
    if (target === 'field') facts.least ??= least
  })
  const either = facts.most === undefined && !facts.list ? description.take(EITHER_LENGTH) : null
  if (either && boundBy(facts, either[3])) {
    const one = either[3] === 'digits' ? String.raw`\d` : '.'
    facts.pattern ??= `^(?:${one}{${either[1]}}|${one}{${either[2]}})$`
  }
  const isText = (facts.type ?? 'string') === 'string' && !facts.list && !facts.decimal
  const exact =
    isText &&
    !facts.prefix &&
    !facts.pattern &&
    facts.most === undefined &&
    !/followed by|\bthen\b|\bplus\b/.test(description.rest)
      ? description.take(EXACT)
      : null
  if (exact) Object.assign(facts, { type: 'string', least: numberIn(exact[1]), most: numberIn(exact[1]) })
  if (exact?.[2]?.startsWith('digit')) facts.pattern = String.raw`^\d+$`
  if (exact && /^letter/.test(exact[2] ?? '') && /case/i.test(exact[0]))
    facts.pattern = /upper/i.test(exact[0]) ? '^[A-Z]+$' : '^[a-z]+$'
  if (facts.type === undefined && !facts.list && IS_POSITIVE.test(description.rest)) facts.type = 'number'
  const above = facts.type === 'integer' || facts.type === 'number' || facts.decimal ? description.take(ABOVE) : null
  if (above && facts.type === 'integer') facts.least ??= numberIn(above[1] ?? '0') + 1
  else if (above) facts.above = numberIn(above[1] ?? '0')
  const below = facts.type === 'integer' && facts.most === undefined ? description.take(BELOW) : null
  if (below) facts.most = numberIn(below[1]) - 1
  const shorter = isText && facts.most === undefined ? description.take(SHORTER) : null
  // "Under 40 characters" is often meant to allow 40, so 40 is not refused.
  if (shorter) Object.assign(facts, { type: 'string', most: numberIn(shorter[1]) })
  if (description.take(new RegExp(`\\b(?:non-negative|${NOT} negative)\\b`, 'i'))) facts.least ??= 0
  if (description.take(new RegExp(`\\b(?:non-?(?:empty|blank)|${NOT} (?:empty|blank))\\b`, 'i'))) facts.least ??= 1
}
