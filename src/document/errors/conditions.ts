import { STATUS_CODES } from 'node:http'
import { wordsOf } from '../../base/words.js'
import type { Condition } from '../../model/errors.js'
import { isParameter } from '../routes/address.js'
import type { Told } from './rules.js'

const BY_STATUS: Readonly<Record<number, Condition>> = {
  401: 'unauthenticated',
  404: 'not found',
  405: 'wrong method',
  406: 'not acceptable',
  412: 'stale',
  413: 'too large',
  415: 'wrong media type',
  429: 'rate limited',
  500: 'internal',
}

const BY_WORDS: readonly (readonly [Condition, RegExp])[] = [
  ['key reused', /idempoten\w*(?!.*\b(?:missing|required|in progress|in flight)\b)/],
  [
    'malformed',
    /malformed|not (?:valid |well.formed )?json|invalid json|pars(?:e|ed|ing|eable)\b|bad json|syntax|unreadable|n.t (?:valid )?json/,
  ],
  [
    'unknown version',
    /(?:unknown|unsupported|invalid|unrecogni.ed)\b.{0,16}\bversion|version\b.{0,24}\b(?:unknown|unsupported|not (?:supported|known|recogni))/,
  ],
  ['stale', /if.match|etag|stale/],
  ['too large', /(?:body|payload|request)\b.{0,16}\b(?:too (?:large|big)|exceeds|larger than|over)/],
  [
    'duplicate',
    /duplicate|\bdupe?\b|\breus(?:e|ed|ing)\b|already (?:exists?|in use|logged|taken|registered|used|been (?:taken|used|registered)|has (?:an?|this|that)|on|subscribed)|\btaken\b|unique|\bexists$|(?:another|other)\b.{0,30}\b(?:has|with|uses)|same \w+ exists/,
  ],
  [
    'in use',
    /still (?:has|have|referenced|in use)|not empty|has (?:\w+ )?(?:dependent|children)|delet\w+\b.{0,40}\b(?:that|which|while it) (?:has|have|still)/,
  ],
  [
    'illegal move',
    /\bsta[tg]e\b|transition|\bstep\b|out of (?:order|turn)|\b(?:current|wrong|its|that|this|\w+'s|invalid|bad|illegal) status|status (?:does|conflict|forbids|change|is|flow|table)|no longer|lifecycle|\w+ing twice|too late|failed precondition|not (?:editable|allowed (?:in|from|now))|\bmove\b/,
  ],
  [
    'invalid',
    /validat|^\W*a missing\b(?! (?:\w+ )?(?:key|token|header))|(?:field|value|parameter|attribute|argument|input|propert\w+|body|request)s?\b.{0,40}\b(?:missing|invalid|wrong|breaks?|fail|outside|out of|violat|not allowed)|(?:missing|invalid|bad|wrong)\b.{0,24}\b(?:field|value|param|attribute|argument|input|request|data)|constraint|out of range|not valid|something.{0,24}(?:missing|required)|(?:required|value)\b.{0,24}\b(?:left out|outside)|unprocessable/,
  ],
]

/** The conditions of part 7 that an error stands for. One that stands for none is the contract's own. */
export function conditionsOf(
  { status = 0, code = '', about, routes }: Told,
  states: RegExp | undefined,
  unique: readonly string[] = [],
): Condition[] {
  const phrase = new RegExp(`\\b${status}(?: ${STATUS_CODES[status]})?`, 'gi')
  const words = `${about.replace(phrase, '')} ${code.replace(/([a-z])([A-Z])/g, '$1 $2')}`
    .toLowerCase()
    .replace(/[_-]/g, ' ')
  const fixed = BY_STATUS[status]
  const isOfState =
    /\b(?:state|stage|transition|(?:wrong|current|invalid) status)\b/.test(words) && !/if.match|etag/.test(words)
  if (isOfState && [403, 405, 412, 423].includes(status)) return ['illegal move']
  if (fixed) return [fixed]
  if (status === 403)
    return /\b(?:missing|no|without|invalid|unknown|absent)\b.{0,24}\b(?:key|token|credential)|(?:key|token|credential)s?\b.{0,16}\b(?:missing|invalid|absent)|not send/.test(
      words,
    )
      ? ['unauthenticated', 'forbidden']
      : ['forbidden']
  if (status === 410) return /version/.test(words) ? ['retired version'] : []
  if (status >= 500)
    return /time.?d? ?out|too long/.test(words) && !/upstream|provider|carrier|gateway/.test(words) ? ['timed out'] : []
  const found = BY_WORDS.flatMap(([condition, pattern]) => (pattern.test(words) ? [condition] : []))
  if (found.includes('key reused')) return ['key reused']
  // A conflict that names a unique field is about that field.
  if (status === 409 && unique.some((name) => words.includes(wordsOf(name).join(' ')))) found.push('duplicate')
  const isRepeated = (name: string): boolean =>
    new RegExp(`\\b(?:repeat\\w*|same|second|existing) (?:\\w+ )?${wordsOf(name).at(-1)}\\b`).test(words)
  if (unique.some(isRepeated)) found.push('duplicate')
  if (status !== 400 && !found.includes('duplicate') && !found.includes('invalid') && states?.test(words))
    found.push('illegal move')
  const isOfCreates =
    routes.length > 0 && routes.every(({ method, segments }) => method === 'POST' && !segments.some(isParameter))
  // A record that is only being made is in no state, so a conflict there is with another record.
  if (status === 409 && isOfCreates && /\b(?:already|twice|second|same)\b/.test(words)) return ['duplicate']
  const isBare = words.replace(/[^a-z]|conflict|bad request|error|code|response/g, '').length < 12
  const usual: Condition[] =
    status === 409 ? ['illegal move', 'duplicate'] : status === 400 || status === 422 ? ['invalid'] : []
  const fitting = found.filter(
    (condition) =>
      condition !== 'invalid' ||
      (status !== 409 &&
        !(
          found.length > 1 &&
          /^\W*(?:invalid|bad) (?:state|status|transition|json)/.test(code.toLowerCase().replace(/[_-]/g, ' '))
        )),
  )
  return fitting.length > 0
    ? [...new Set(fitting)]
    : isBare || (status !== 409 && /\b(?:invalid|bad request)\b/.test(words))
      ? usual
      : []
}
