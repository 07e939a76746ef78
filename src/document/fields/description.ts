import { wordsOf } from '../../base/words.js'
import { tickedIn, withoutTicks } from '../text/sentence.js'
import { takeAlphabet, takeSequence } from './alphabet.js'
import { readBounds } from './bounds.js'
import { LEFT_OUT, takeMarkedDefault, takeWordedDefault } from './defaults.js'
import type { FieldFacts } from './facts.js'
import type { Description } from './unread-words.js'
import { listedValues, twoValues, valueIn, valuesAround } from './values.js'

const FLAGS = {
  shownOnce:
    /\b(?:(?:shown|returned|revealed|visible) (?:only )?once|only (?:shown|returned|included|present) (?:once|(?:on|at|in the|when)\b[^.;]{0,30}creat\w+)|(?:shown|returned) only\b[^.;]{0,30}creat\w+)/i,
  writeOnly:
    /\b(?:write[ -]?only|input only|never (?:returned|shown|sent back|echoed|included|(?:send|return|show|echo) it))\b/i,
  immutable:
    /\b(?:immutable|(?:can(?:not|[’']t| never)|(?:may|must|shall) not) (?:be )?(?:changed?|updated|edited|modified|altered)|(?:never|does not|doesn't) changes?|not (?:editable|updatable|changeable)|(?:set|write)[ -]once|create[ -]only|fixed (?:once|at|after)|only (?:be set )?(?:at|on) creat\w+|on creat\w+ only|read-only after)\b/i,
  readOnly:
    /\b(?:read[ -]?only|output[ -]only|response[ -]only|(?:server|system|service|auto)[ -](?:\w+ed|set)|(?:set|assigned|generated|maintained|managed|issued|filled in|chosen|added|stamped|given|allocated|populated) (?:automatically|for you|by (?:the )?(?:server|service|system|api|us|platform)|by the (?!client|caller|user|customer|sender|app|requester|author|owner|\w+ (?:action|endpoint|call))\w+(?=[.,;]|$))|(?<!client[ -])(?:generated|computed|calculated|derived)(?! by (?:you|the (?:client|caller)))|(?:we|the (?:server|service)) (?:sets?|assigns?|generates?|creates?|makes?|manages?|maintains?|fills?|adds?)|auto(?:-?increment\w*)?(?= *(?:$|[.,;)]))|(?<=^|[;,(] ?)(?:server|ours)(?= *(?:$|[.,;)]))|not (?:writable|settable)|ignored (?:if (?:sent|supplied)|on input)(?= *(?:$|[.,;)]))|you (?:cannot|can[’']t) set (?:this|it)(?= *(?:$|[.,;)]))|clients? (?:may not|must not|cannot|can[’']t) set|(?:taken )?from the (?:path|url))\b|\b(?:[Ss]et|[Aa]ssigned) by \p{Lu}|\bRO\b/iu,
  nullable:
    /\b(?:nullable|(?:may|can) be `?null|or `?null|`?null`?\)? (?:until|if|when|unless|while|before|for|otherwise)|otherwise `?null)\b/i,
} as const

const FORMATS: readonly (readonly [RegExp, string])[] = [
  [/\b(?:(?:valid|be an) e-?mail|e-?mail (?:address|format))\b/i, 'email'],
  [/\b(?:valid|absolute|https?|an?) (?:or https? )?ur[il]\b/i, 'uri'],
  [/\b(?:uuid|guid)\b/i, 'uuid'],
  [/YYYY-MM-DD(?![ T]?[Hh]{2})|\b(?:iso[ -]?8601|calendar) date\b(?![ -]?(?:and )?time)/i, 'date'],
  [/\b(?:rfc ?3339|iso[ -]?8601(?! duration)|timestamp|date-time|date and time(?=[,;]))\b/i, 'date-time'],
]

/** Matches states that are joined by arrows from the start, and so are read as moves and not as a list of values. */
const CHAIN_OF_STATES = /^[\s:;]*(?:(?:string|enum)[\s,;.]+)?`?\w+`? ?(?:→|->)/
const REQUIRED =
  /\b(?:required|mandatory|compulsory|(?:must|has to) be (?:present|there|given|provided|supplied|sent|included)|you (?:must|have to) (?:send|give|supply|provide)|(?:cannot|can[’']t|(?:must|may) not) be (?:left out|omitted|blank))\b|(?<=^|[;:,(] ?)(?:req(?:'?d)?|needed)(?= *(?:$|[.,;)]))/i
/** Matches other words for "unique". */
const NOT_REPEATED = new RegExp(
  [
    String.raw`\b(?:cannot|can[’']t|(?:must|may) not) (?:already exist|repeat\b|(?:be the same as|match|clash with|duplicate) (?:that of )?(?:another|any other|an existing)[^.;,]*|(?:already )?be (?:one that(?:[’']s| is) )?(?:already )?(?:in use|used|taken|shared|reused|repeated|duplicated)(?= *(?:$|[.;]|twice|by (?:another|any))))`,
    String.raw`\bno duplicates\b(?! (?:in|within|among))|\bduplicates? (?:are|is|gets?|gives?) (?:rejected|refused|not allowed|(?:a )?409)`,
    String.raw`\bdifferent for (?:each|every)\b|\b(?:a repeat|reusing one) (?:is|gets|gives) a 409`,
  ].join('|'),
  'i',
)
/** Matches the values that are allowed beside the default. */
const OTHER_CHOICES =
  /\b(?:(?:other (?:choices?|options?|values?)|alternatives?) (?:are|is)|(?:may|can) also be):? (`[^.;]*`)/i
/** Matches a pattern that fills a clause with no word before it, such as `[a-z0-9_]+`. */
const BARE_PATTERN =
  /(?<=^|[;:,(] *)`?((?:\[[^\][\s]*\w-\w[^\][\s]*\](?:[+*]|\{\d+(?:,\d*)?\})?){1,4}(?<=[+*}]))`?(?= *(?:$|[.;,)]))/

/** Matches a comparison with another field, such as "cannot be before `start`". */
const COMPARISON =
  /\b(?:[Mm]ust be |[Ss]trictly )*((?:(?:[Mm]ust|[Mm]ay|[Ss]hall|[Ss]hould|[Cc]an) ?)?(?:[Nn]ot?|NOT|[Nn]ever)(?: be| come| fall)? |[Cc]an[’']t be )?((?:[Oo]n|[Aa]t|[Ee]qual to|[Ss]ame (?:day )?as) or )?([Aa]fter|[Ll]ater than|[Gg]reater than|[Bb]efore|[Ee]arlier than|[Ll]ess than) (?:the )?`?([a-z]\w*(?=`)|[a-z]+[_A-Z]\w*)`?/

/** Matches the words that ask a field named for an email to hold a real one. */
const WELL_FORMED = /\b(?:valid|well[ -]formed|real|proper|looks? like)\b/i

/** Reads the constraints of a field from the words about it. */
export function readDescription(facts: FieldFacts, description: Description): void {
  const example = description.take(
    /\b(?:e\.g\.|for (?:example|instance)|such as|like|example:)[,:]? *((?:`[^`]*`|"[^"]*"|[\w+.@-]+)(?:(?:, | or |, or )(?:`[^`]*`|"[^"]*"))*)/i,
  )
  if (example?.[1]) facts.example ??= valueIn(/^(?:`[^`]*`|"[^"]*"|\S+)/.exec(example[1])?.[0] ?? '')
  facts.pattern = description
    .take(
      /(?:(?:must )?match(?:es|ing)?|pattern|regexp?):? (?:the (?:pattern|regex) )?`\/?([^`]*[[\\][^`]*?)\/?`|`?\/?(\^[^`\s]+\$)\/?`?/i,
    )
    ?.slice(1)
    .find(Boolean)
  facts.pattern ??= description.take(BARE_PATTERN)?.[1]
  // A pattern without anchors is still meant for the whole value.
  if (facts.pattern && !/^\^|\$$/.test(facts.pattern)) facts.pattern = `^(?:${facts.pattern})$`
  if (description.take(/\bE\.164\b/)) facts.pattern ??= String.raw`^\+[1-9]\d{1,14}$`
  facts.pattern ??= takeSequence(description) ?? takeAlphabet(description)
  facts.prefix = description
    .take(
      /\b(?:always |must )?(?:prefix(?:ed)?(?: with| by| is|:)?|(?:start|begin)(?:s|ing|ning)?(?: with)?) (?:the prefix )?(?:(?<=with |prefix(?:ed|:| is| by)? )[`"']([\w+-]+)[`"']|[`"']?(\w+[_-])(?!\w)[`"']?)|[`"](\w+[_-])[`"],? (?:prefix|followed|plus|and|\+|then)|`(\w+)` (?:followed by|\+ \d)|[`"](\w+[_-])(?:…|\.{3}|\*|<[^`"]*|x{3,})[`"]/i,
    )
    ?.slice(1)
    .find(Boolean)
  takeMarkedDefault(facts, description)
  const [, denied, orEqual, relation = '', other] = description.take(COMPARISON) ?? []
  if (other) {
    const isLater = /after|later|greater/i.test(relation) !== Boolean(denied)
    facts.order = { operator: `${isLater ? '>' : '<'}${Boolean(denied) !== Boolean(orEqual) ? '=' : ''}`, other }
  }
  if (description.take(/\b(?:optional(?:ly)?|(?:not|isn[’']t|never) required|may be (?:omitted|left out))\b/i))
    facts.required ??= false
  const isConditional =
    /\b(?:required|mandatory) (?:only )?(?:if|when(?! creat)|unless|for (?!creat)|to\b(?! creat)|before|with\b)/i.test(
      description.rest,
    )
  const required = isConditional ? null : description.take(REQUIRED)
  if (required) facts.required ??= true
  if (required?.[0].endsWith('blank')) facts.least ??= 1
  // "Cannot be changed once it is sent" is about a state, and is no rule of the field.
  const isTimed =
    /chang\w+ (?:once|after|while|when|unless) (?!(?:\w+ ){0,3}(?:set|creat|regist))|chang\w+[^.;]*\b(?:except|unless)\b/.test(
      description.rest,
    )
  for (const [flag, words] of Object.entries(FLAGS))
    if (!(flag === 'immutable' && isTimed) && description.take(words)) facts[flag as keyof typeof FLAGS] = true
  const unique =
    description.take(NOT_REPEATED) ??
    description.take(
      /\b(?:must be )?(?:globally )?unique\b(?! (?:id|identifier)\b)(?:,? \(?(?:with)?in (?:an? |the |its |each |your |one )?([\w`]+)| (?:per|for each) ([\w`]+))?|\bno two\b[^.;]*/i,
    )
  if (unique && !/\b(?:not|n't)(?: need to)?(?: be)? ∅|\bneed not\b/.test(description.rest.replace(/ +/g, ' ')))
    facts.uniqueWithin = withoutTicks(unique[1] ?? unique[2] ?? '')
  const onePer = description.take(
    new RegExp(
      String.raw`\bone \w+ per ${wordsOf(facts.name).join('.?')}\b(?:,? (?:for each|per|in each) (\w+))?(?= *(?:$|[.;)]))`,
      'i',
    ),
  )
  if (onePer) facts.uniqueWithin ??= onePer[1] ?? ''
  facts.refersTo = description.take(
    /\b(?:must )?(?:(?:be|name|refer(?:s|ence|ences)?(?: to)?|identify|match) )?(?:an )?existing\b[^.;,]*|\bmust (?:already )?exist\b|\b(?:400|422) if (?:there is no such \w+|(?:it|the \w+) (?:does not|doesn[’']t) exist)|\b(?:must (?:be|belong to|name|point (?:to|at)) )?an? \w+ that (?:already )?exists\b|\b(?:references|foreign key to|refers to)\b[^.;,]*/i,
  )?.[0]
  if ((facts.type ?? 'string') === 'string') {
    const isEmail = wordsOf(facts.name).at(-1) === 'email' && WELL_FORMED.test(description.rest)
    const format = isEmail ? 'email' : FORMATS.find(([words]) => words.test(description.rest))?.[1]
    if (format && !facts.format && !facts.values) Object.assign(facts, { type: 'string', format })
    if (description.take(/\bdecimal (?:string|places)|\b(?:two|2) decimals\b/i) && facts.type) facts.decimal = true
  }
  readBounds(facts, description)
  const others = description.take(OTHER_CHOICES)?.[1]
  if (others) {
    takeWordedDefault(facts, description)
    if (facts.fallback !== undefined) facts.values ??= [facts.fallback, ...tickedIn(others).map(valueIn)]
  }
  const listed =
    facts.type === 'boolean' || facts.type === 'object' || CHAIN_OF_STATES.test(description.rest)
      ? undefined
      : (listedValues(description.rest, false) ??
        valuesAround(facts.fallback, description.rest) ??
        twoValues(facts.name, description.rest))
  if (
    listed &&
    (facts.values || listed.values.includes(facts.fallback ?? null) || isChoice(description.rest, listed.source))
  ) {
    facts.values ??= [...new Set(listed.values)]
    // In "`a`, `b` or `c`; `b` if not given", the last name belongs to the default.
    const repeated = new Set(listed.values).size < listed.values.length ? `\`${listed.values.at(-1)}\`` : ''
    description.remove(
      listed.source,
      ` ∅ ${
        listed.source
          .match(/\([^()]*\)/g)
          ?.filter((remark) => LEFT_OUT.test(remark))
          .join(' ') ?? ''
      }${repeated}`,
    )
  }
  takeWordedDefault(facts, description)
  const constant = description.take(/(?<=^|[.;:(,] *)(?:is )?always (?:`([^`]+)`|"([^"]+)")(?= *(?:$|[.;)]))/i)
  if (constant) Object.assign(facts, { fallback: valueIn(constant[1] ?? constant[2] ?? ''), readOnly: true })
}

/** Matches a run that gives a type and then a format or a rule, as in "(`string`, `uuid`)". */
const NAMES_A_TYPE = /^`(?:string|integer|number|boolean)`, `[^`]+`(?:, `[^`]+`)*$/i

/** Whether a run of names is a choice of values. That in "set by `close` and `reopen`" is not. */
function isChoice(text: string, source: string): boolean {
  if (source.startsWith('in:')) return true
  const before = text.slice(0, text.indexOf(source)).replace(/\b(?:has|have) to be\b/, 'is')
  if (/\b(?:except|other than|but|not|never|excluding|cannot)\b[^.;:,()|∅]{0,12}$/i.test(before)) return false
  if (
    /^(?:one|any|either|allowed|possible|valid|accepted|permitted|values|enum|options|choices|choose|pick)/i.test(
      source,
    )
  )
    return true
  if (NAMES_A_TYPE.test(source)) return false
  return (
    !/\b(?:by|with|when|while|once|if|until|via|through|from|unless|see|for|in|has|have)\b[^.;:,()|]*$/i.test(before) &&
    !/\/.*\/|^`[A-Z]+ /.test(source.replace(/` ?\/ ?`/g, ''))
  )
}
