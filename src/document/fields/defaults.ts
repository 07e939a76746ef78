import type { Json } from '../../base/json.js'
import type { FieldFacts } from './facts.js'
import type { Description } from './unread-words.js'
import { NUMBER, numberIn, valueIn } from './values.js'

const EMPTY = '(?:an? |the )?empty(?: (?:string|list|array|object|map))?'
const SET_OFF = String.raw`\x60[^\x60]*\x60|"[^"]*"|(?<!\w)'[^']*'|\[\]|\{\}`
const VALUE = String.raw`(${SET_OFF}|${EMPTY}|${NUMBER}|[\w+/-]+(?:\.\w+)*)`
const MARKED = new RegExp(String.raw`${VALUE},? \((?:the )?default\)`, 'i')
const NAMED = new RegExp(
  String.raw`\b(?:by )?default(?:s|ing|ed)?(?: value)?(?: (?:is|to|of|shall be))?\s*[:=]?\s*${VALUE}`,
  'i',
)

/** Matches a default as code writes it after a type: `int = 3`. */
const ASSIGNED = new RegExp(
  String.raw`(?<=^[\s:;(]*(?:str|string|int|integer|number|float|bool|boolean)\??) ?= ?${VALUE}`,
  'i',
)
const NO_VALUE = /^(?:none|now|today|the|an?|is|no|n\/a|optional|generated|used|unchanged|it)$/i

function valueFor({ list, type, map }: FieldFacts, written: string): Json {
  const empty = /^(?:\w+ )?empty(?: (\w+))?$/i.exec(written)
  if (type === 'boolean' && /^(?:on|off|yes|no)$/i.test(written)) return /^(?:on|yes)$/i.test(written)
  if ((type === 'integer' || type === 'number') && new RegExp(`^(?:${NUMBER})$`, 'i').test(written))
    return numberIn(written)
  if (!empty) return valueIn(written)
  return list || /list|array/.test(empty[1] ?? '')
    ? []
    : type === 'object' || map || /object|map/.test(empty[1] ?? '')
      ? {}
      : ''
}

/** Reads a default that stands right beside the word: "default: 30", or "`a` (default)". */
export function takeMarkedDefault(facts: FieldFacts, description: Description): void {
  for (const pattern of [MARKED, NAMED, ASSIGNED]) {
    const match = pattern.exec(description.rest)
    const written = match?.[1]
    if (!match || written === undefined) continue
    const value = valueFor(facts, written)
    // A bare word is a value only where the clause ends with it.
    const endsClause = /^\s*(?:$|[.,;)|(]|(?:if|when) (?:omitted|absent|not|left|you|missing|unset))/.test(
      description.rest.slice(match.index + match[0].length),
    )
    if (value === written && (!endsClause || NO_VALUE.test(written))) continue
    facts.fallback = value
    if (pattern === MARKED) description.remove(match[0].slice(written.length), '')
    else description.remove(match[0])
    return
  }
}

/** Matches the phrases for a value that was not sent. */
export const LEFT_OUT =
  /\b(?:by default|the default|omit\w*|absent|unset|unspecified|le(?:ave|ft)(?: \w+)? (?:out|off|blank)|not (?:given|set|sent|supplied|provided|specified|present)|(?:if|when) you (?:do not|don[’']t)|unless (?:you|set|given|otherwise|specified|stated|told)|assum(?:e|es|ed)|f[ae]lls? back|no preference|none is (?:given|sent|supplied)|(?:if|when) missing|(?:does not|doesn[’']t) (?:say|choose|pick|specify)|unless (?:\w+ ){1,3}(?:says?|chooses?|picks?|specif\w+|asks?|sets?)|initially|at first|to (?:begin|start) with|normally|starts (?:out |off )?(?=true|false|empty)|if you say nothing|unless (?:sent|supplied|provided|asked|requested|chosen)|starts? (?:at|as)|otherwise)\b/i

/**
 * Reads a default in other words, such as "we use `general` if you do not choose": the value nearest to those words.
 */
export function takeWordedDefault(facts: FieldFacts, description: Description): void {
  const sentence =
    facts.fallback === undefined ? description.rest.split(/\. |;(?=.*\S)/).find((one) => LEFT_OUT.test(one)) : undefined
  const cue = sentence === undefined ? null : LEFT_OUT.exec(sentence)
  if (sentence === undefined || !cue) return
  const known = (facts.values ?? [])
    .filter((value) => /^\w+$/.test(String(value)))
    .map((value) => `|\\b${value}\\b`)
    .join('')
  const plain =
    facts.type === 'boolean'
      ? String.raw`|(?<=^|[.,;:(∅] *|\bis )(?:[Oo]n|[Oo]ff|[Yy]es|[Nn]o)(?= (?:by default|unless|if)\b)`
      : /integer|number/.test(facts.type ?? '')
        ? String.raw`|\b[Oo]ne(?= (?:by default|unless|if)\b)`
        : ''
  const fits = (value: Json): boolean =>
    value === null ||
    (facts.values
      ? facts.values.includes(value) || facts.list === true
      : facts.type === undefined ||
        facts.list === true ||
        typeof value === (facts.type === 'integer' ? 'number' : facts.type))
  const [nearest] = [
    ...sentence.matchAll(
      new RegExp(
        String.raw`${SET_OFF}|${EMPTY}|${NUMBER.replace('one|', '')}|\b(?:[Tt]rue|[Ff]alse|null)\b${known}${plain}`,
        'g',
      ),
    ),
  ]
    .filter(
      ([written]) =>
        fits(valueFor(facts, written)) &&
        !(written.startsWith('`') && /[a-z][_A-Z][a-z]/.test(written) && !facts.values),
    )
    .sort((a, b) => Math.abs(a.index - cue.index) - Math.abs(b.index - cue.index))
  if (!nearest) return
  facts.fallback = valueFor(facts, nearest[0])
  description.remove(cue[0])
}
