import { entriesOf, isList, isObject, type Json, type JsonObject, sameJson } from '../../base/json.js'
import { memo } from '../../base/memo.js'
import { type Path, valueAt } from '../../base/pointer.js'
import { plainName } from '../../base/words.js'
import type { Condition } from '../../model/errors.js'
import type { Draft } from '../draft.js'
import type { Evidence } from '../evidence.js'
import type { Subjects } from '../history/track.js'
import type { Observation } from '../traffic/observation.js'
import type { Study } from '../traffic/study.js'
import { commonest, leavesOf, nameAt } from '../traffic/values.js'
import type { Fields } from './fields.js'
import type { PathFields } from './path-fields.js'

// What a refusal's own reply says of its cause.

/** A write that the service refused and the twin took. */
export interface Refused {
  readonly evidence: Evidence
  readonly seen: Observation
  readonly subjects: Subjects
  readonly sent: JsonObject
  readonly fields: Fields
  readonly paths: PathFields
}

/** The conditions that a status names by itself, whatever the request held. */
export const BY_STATUS: ReadonlyMap<number, Condition> = new Map([
  [401, 'unauthenticated'],
  [403, 'forbidden'],
  [405, 'wrong method'],
  [406, 'not acceptable'],
  [412, 'stale'],
  [413, 'too large'],
  [415, 'wrong media type'],
  [429, 'rate limited'],
])

/** Whether a refusal may be for what the request asked, and not for who asked, how or how often. */
export const isAboutTheRequest = ({ entry, sent }: Observation): boolean =>
  entry.status >= 400 &&
  entry.status <= 500 &&
  !BY_STATUS.has(entry.status) &&
  (sent !== undefined || !entry.request.body?.length)

/** A reply without the copy of the request that some services put into an error. */
function withoutEcho(value: Json | undefined, sent: Json | undefined): Json {
  if (value === undefined || (isObject(sent) && sameJson(value, sent))) return null
  if (isList(value)) return value.map((item) => withoutEcho(item, sent))
  return isObject(value)
    ? Object.fromEntries(entriesOf(value).map(([name, member]) => [name, withoutEcho(member, sent)]))
    : value
}

/** All the text of a refusal. Some services name the field at fault only in a key. */
export const wordingOf = memo(({ shown, sent, entry }: Observation): string =>
  shown === undefined
    ? (entry.reply.body?.toString('utf8', 0, 2000) ?? '')
    : leavesOf(withoutEcho(shown, sent))
        .map(([path, value]) => `${path.length > 1 ? nameAt(path) : ''} ${value ?? ''}`)
        .join(' '),
)

/** Whether a refusal's text has a member's name in it, in any spelling. */
export const mentions = (seen: Observation, name: string): boolean => {
  const words = wordingOf(seen)
    .split(/[^\p{L}\p{N}_]+/u)
    .map(plainName)
  return words.some((word, index) => [word, word + (words[index + 1] ?? '')].includes(plainName(name)))
}

const CODE_NAME = /^(code|error|errorcode|errorid|errortype|type|reason|kind|name|slug)$/

/** The place in an error's body that holds a word for its kind. */
export const codePlaceIn = (shown: Json | undefined): Path | undefined =>
  leavesOf(shown).find(
    ([path, value]) =>
      path.length <= 3 &&
      typeof path.at(-1) === 'string' &&
      (path.length < 3 || path[0] === 'errors') &&
      CODE_NAME.test(plainName(nameAt(path))) &&
      typeof value === 'string' &&
      /^[A-Za-z][\w.-]{2,60}$/.test(value),
  )?.[0]

export function codeOf({ shown }: Observation): string | undefined {
  const place = codePlaceIn(shown)
  return place && String(valueAt(shown, place))
}

const GENERAL_CODE = /valid|bad_?request|unprocessable|^\w*(error|exception)$|^conflict$|illegal|forbidden|not_?found/i

/** The status that the service mostly gives a request which lacks something. It is undefined if none was seen. */
const statusOfIncomplete = memo(({ observations }: Study): number | undefined =>
  commonest(
    observations
      .filter((seen) => [400, 422].includes(seen.entry.status) && /required|missing/i.test(wordingOf(seen)))
      .map(({ entry }) => entry.status),
  ),
)

/**
 * What to write under `Otherwise` for a refusal. It is a condition, unless the refusal has a code or a status that the
 * condition would not have. It is then an error of its own, with the row for that.
 */
export function errorFor(
  { study }: Evidence,
  seen: Observation,
  condition: Condition,
  description: string,
): { otherwise: string; draft: Draft } {
  const { status } = seen.entry
  const own = codeOf(seen)
  const isUsual = condition !== 'invalid' || (statusOfIncomplete(study) ?? status) === status
  if (isUsual && (own === undefined || GENERAL_CODE.test(own))) return { otherwise: condition, draft: {} }
  const code = own ?? `refused_${status}`
  return { otherwise: code, draft: { errors: { [code]: { condition: description, status, code } } } }
}
