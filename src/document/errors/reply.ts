import { type Json, stringifyJson } from '../../base/json.js'
import { plainName, wordsOf } from '../../base/words.js'
import { MESSAGES } from '../../infer/error-body.js'
import { codeFor } from '../../infer/error-values.js'
import { planOf } from '../fields/facts.js'
import { type Example, SOME_ERROR } from '../routes/route.js'
import type { Service } from '../service.js'
import { settle } from '../text/outline.js'
import { Filler, type Known, leavesOf } from './body.js'
import { type Rule, SAYS_MISSING } from './choice.js'
import { conditionsOf } from './conditions.js'
import { isOf, isOfFields } from './examples.js'
import type { Told } from './rules.js'
import { uniqueFieldOf } from './unique.js'

/** The body, code and message that are sent for an error rule. */
export interface Reply {
  readonly template: Json | undefined
  /** The code that the document gives. */
  readonly code: string | undefined
  /** A code made up for a body that must have one. */
  readonly made: string | undefined
  readonly message: Json | undefined
}

/** All that a document says of its errors. */
export interface Evidence {
  readonly all: readonly Told[]
  readonly examples: readonly Example[]
  /** The body of an error that has no example of its own. */
  readonly usual: Json | undefined
  readonly known: Known
}

/** The words of a code that is for any missing field, where `audio_missing` is for one. */
const OF_ANY_FIELD =
  /^(?:missing|required|mandatory|fields?|param\w*|values?|attributes?|property|arguments?|input|data|is|err(?:or)?|validation|invalid|request|\w?\d*)$/

const namesAState = ({ resources }: Service, message: string): boolean =>
  resources.some(({ fields }) =>
    [...fields.values()].some(
      (facts) =>
        planOf(facts).rules.has('state') &&
        facts.values?.some((state) => plainName(message).includes(plainName(String(state)))),
    ),
  )

export function replyFor(
  service: Service,
  { told, condition }: Rule,
  { all, examples, usual, known }: Evidence,
): Reply {
  const own =
    examples.find(
      ({ quote, body, status = SOME_ERROR }) =>
        quote.line === told.quote.line &&
        (status === SOME_ERROR || status === told.status) &&
        !leavesOf(body).some(({ value }) => value !== told.code && known.codes.has(String(value))),
    ) ??
    examples.find((example) => isOf(example, told, known)) ??
    examples.find(
      (example) => condition === 'invalid' && (example.status ?? SOME_ERROR) === SOME_ERROR && isOfFields(example),
    )
  const example = own?.body ?? usual
  const missing =
    condition === 'invalid' && !SAYS_MISSING.test(told.code ?? '')
      ? all.find(
          ({ code = '', status }) =>
            status === told.status &&
            SAYS_MISSING.test(code) &&
            conditionsOf({ ...told, code }, undefined).includes('invalid') &&
            wordsOf(code).every((word) => OF_ANY_FIELD.test(word)),
        )
      : undefined
  if (missing) settle(missing)
  const filler = new Filler(known, {
    ...told,
    isInvalid: condition === 'invalid' || (condition === 'duplicate' && told.status !== 409),
    ofMissing: missing?.code,
    field: condition === 'duplicate' ? uniqueFieldOf(service, told) : undefined,
  })
  const template = example === undefined ? undefined : filler.fill(example)
  const leaves = leavesOf(own?.body)
  const shownCode = leaves.find(({ name, value }) => /^(?:error)?code$/.test(name) && value !== told.status)?.value
  const said = MESSAGES.flatMap((name) =>
    leaves.filter((leaf) => leaf.name === name && typeof leaf.value === 'string'),
  )[0]?.value
  // A message that names an id or a field is that of one request.
  const isFixed = (text: Json | undefined): boolean =>
    (typeof text === 'string' &&
      /^[^\d"'`<{[$_]+$/.test(text) &&
      /\p{L}{2}/u.test(text) &&
      !text.split(/\W+/).some((word) => known.isField(word) && !(condition === 'not found' && /^id$/i.test(word))) &&
      ((condition !== 'invalid' && condition !== 'malformed') ||
        (leaves.length > 1 && stringifyJson(template ?? null).includes('fields'))) &&
      (condition !== 'illegal move' || !namesAState(service, text))) ||
    (text !== undefined &&
      /\p{L}/u.test(String(text)) &&
      (text === told.message ||
        (own?.quote.line === told.quote.line &&
          told.sentences.length > 0 &&
          condition !== 'invalid' &&
          !/\b(?:is required|must be)\b/.test(String(text)))))
  const isNumber = stringifyJson(template ?? null).includes('int(code)')
  const made = filler.showsCode && condition ? (isNumber ? String(told.status) : codeFor(condition)) : undefined
  return {
    template,
    code: told.code ?? (shownCode === undefined ? undefined : String(shownCode)),
    made,
    message: [told.message, said].find(isFixed),
  }
}
