import { entriesOf, isList, isObject, isScalar, type Json, own } from '../../base/json.js'
import { wordsOf } from '../../base/words.js'
import { typesOf } from '../../wire/text-value.js'
import { type HttpReply, jsonOf } from '../exchange/message.js'
import { newMark } from '../safety/marks.js'
import { fits, freshName, freshValue, harmless, isNaming } from '../setup/samples.js'
import { type Filled, type Recipe, withChoice } from './slots.js'
import { quotedValues } from './stated-values.js'

/** The members in which errors say where the fault is, and those in which they only repeat the request. */
const WHERE = [
  'loc',
  'pointer',
  'path',
  'field',
  'param',
  'parameter',
  'property',
  'attribute',
  'source',
  'instancePath',
]
const ECHO = /^(?:input|request\w*|url|documentation_url|instance|type|trace\w*|stack\w*|ctx)$/i
const LONGEST_TEXT = 2000
const MONTH = 30 * 86_400_000
/** The words with which a refusal asks for a format. */
const FORMS: readonly [RegExp, string][] = [
  [/valid e-?mail|be an e-?mail/i, 'email'],
  [/valid ur[li]|be an? ur[li]/i, 'uri'],
  [/valid uuid|be a uuid/i, 'uuid'],
  [/date-?time|iso ?8601|rfc ?3339/i, 'date-time'],
  [/yyyy-mm-dd|valid date/i, 'date'],
]

/** One complaint in a refusal. */
interface Complaint {
  /** The names on the way to the member at fault, if the error gives them apart from its text. */
  readonly where: readonly string[]
  readonly text: string
}

function complaintsIn(value: Json | undefined, where: readonly string[] = []): Complaint[] {
  if (typeof value === 'string') return [{ where, text: value.slice(0, LONGEST_TEXT) }]
  if (isList(value)) return value.slice(0, 20).flatMap((item) => complaintsIn(item, where))
  if (!isObject(value)) return []
  const place = WHERE.map((name) => own(value, name)).find((one) => one !== undefined)
  const steps = [isObject(place) ? Object.values(place) : place].flat().filter(isScalar)
  const names = steps.flatMap((step) => String(step).split(/[/.[\]#]+/)).filter((name) => /[a-z]/i.test(name))
  return entriesOf(value)
    .filter(([name]) => !WHERE.includes(name) && !ECHO.test(name))
    .flatMap(([name, member]) =>
      // Some services key each message by its member, as in {"errors": {"name": ["is taken"]}}.
      complaintsIn(
        member,
        names.length > 0
          ? names
          : /^(?:errors?|messages?|details?|msg|title|code)$/i.test(name) &&
              !(isList(member) && /^(?:title|code)$/i.test(name))
            ? where
            : [name],
      ),
    )
}

const phraseOf = (text: string): string => ` ${wordsOf(text).join(' ')} `

/** The slots that a complaint is about: the one that it points at, or else those whose values or names it has. */
function blamedBy({ where, text }: Complaint, slots: readonly Filled[]): Filled[] {
  for (const name of where.toReversed()) {
    const named = slots.filter((slot) => phraseOf(slot.name) === phraseOf(name))
    const within = named.filter(({ pointer }) => where.filter((step) => pointer.includes(`/${step}`)).length > 1)
    if (named.length > 0) return [(within.length > 0 ? within : named).at(-1) as Filled]
  }
  const quoted = slots.filter(({ value }) => typeof value === 'string' && value.length > 3 && text.includes(value))
  if (quoted.length > 0) return quoted.slice(0, 1)
  const named = slots.filter(({ name }) => name.length > 1 && phraseOf(text).includes(phraseOf(name)))
  const absent = named.filter(({ value }) => value === undefined)
  return absent.length > 0 ? absent : named.filter(({ value }) => !isObject(value)).slice(-1)
}

/** New values in the form that a complaint asks for: that of a pattern, an address or a time. */
function formsIn(text: string, name: string): Json[] {
  const pattern = /(?:match|pattern|regex\w*|expression)\b[^"'`/^]{0,20}["'`/]?(\^.*\$)/i.exec(text)?.[1]
  if (pattern !== undefined) return [freshValue({ type: 'string', pattern }, name)]
  const [, format] = FORMS.find(([words]) => words.test(text)) ?? []
  const shift = /future|after (?:today|now)/i.test(text)
    ? MONTH
    : /\bpast\b|before (?:today|now)/i.test(text)
      ? -MONTH
      : 0
  const time = new Date(Date.now() + shift).toISOString()
  if (shift !== 0 || format === 'date') return [time.slice(0, 10), time]
  return format === 'date-time' ? [time] : format === undefined ? [] : [freshName({ type: 'string', format }, name)]
}

/** The values that a complaint suggests: those that it quotes, and those at a bound that it gives. */
function suggestedBy({ text }: Complaint, { schema, name, value }: Filled): Json[] {
  const bounds = (text.match(/(?<![\w.])\d{1,4}(?!\w|\.\d)/g) ?? []).map(Number).slice(0, 2)
  const isText = typesOf(schema).has('string')
  const sized = /character|length|long|short/i.test(text)
    ? bounds.map((length) => `${newMark()}A1!`.padEnd(length, 'x').slice(-length))
    : []
  const values = [
    ...formsIn(text, name),
    ...quotedValues(schema, text),
    ...(isText ? sized : bounds.flatMap((bound) => [bound, bound + 1, bound - 1])),
  ]
  // An id or a name in a message may be that of somebody's record.
  return /ids?$/i.test(name) || (isNaming(name) && sized.length + formsIn(text, name).length === 0)
    ? []
    : values
        .filter((one) => one !== value && phraseOf(String(one)) !== phraseOf(name) && fits(schema, one))
        .map((one) => harmless(one, schema, name))
}

/** The recipe with what a refusal complains of changed. Undefined if it names nothing that is left to change. */
export function mended(recipe: Recipe, slots: readonly Filled[], reply: HttpReply): Recipe | undefined {
  const complaints = complaintsIn(jsonOf(reply) ?? (reply.body.includes('<html') ? '' : reply.body.toString()))
  const changed = new Set<string>()
  let next = recipe
  for (const complaint of complaints) {
    for (const slot of blamedBy(complaint, slots)) {
      const { pointer, value, choice, choices, isRequired } = slot
      if (changed.has(pointer) || recipe.choices.get(pointer) === 'none') continue
      const suggested = recipe.taught.has(pointer) ? [] : suggestedBy(complaint, slot)
      if (suggested.length > 0)
        next = withChoice({ ...next, taught: new Map(next.taught).set(pointer, suggested) }, pointer, 0)
      else if (value === undefined) next = withChoice(next, pointer, 0)
      else if (choice + 1 < choices) next = withChoice(next, pointer, choice + 1)
      else if (!isRequired) next = withChoice(next, pointer, 'none')
      else continue
      changed.add(pointer)
    }
  }
  return changed.size > 0 ? next : undefined
}

/** Recipes that each differ in one slot, for a refusal that does not say what is wrong. */
export function variations(recipe: Recipe, slots: readonly Filled[]): Recipe[] {
  const others = [1, 2, 3].flatMap((step) =>
    slots
      .filter(({ value, choice, choices }) => value !== undefined && choice + step < choices)
      .map(({ pointer, choice }) => withChoice(recipe, pointer, choice + step)),
  )
  const added = slots
    .filter(({ value, pointer }) => value === undefined && pointer.startsWith('/body'))
    .map(({ pointer }) => withChoice(recipe, pointer, 0))
  return [...others.slice(0, 4), ...added, ...others.slice(4)]
}
