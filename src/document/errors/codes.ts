import { STATUS_CODES } from 'node:http'
import type { Cell } from '../text/outline.js'
import { tickedIn, withoutTicks } from '../text/sentence.js'
import { FAILURE } from '../text/statuses.js'

export const LOOKS_LIKE_A_CODE =
  /^(?:[A-Za-z](?=.*[_.:/-]\w)[\w.:/-]*\w|[A-Z][A-Z\d]{3,}|(?:[A-Z][a-z\d]+){2,}|[a-z]+[A-Z]\w+|\d{4,})$/
const NO_CODE =
  /^(?:POST|PATCH|DELETE|JSON|HTTP|MUST|SHALL|SHOULD|REQUIRED|OPTIONAL|RECOMMENDED|HTTPS|UUID|(?:[A-Z][a-z]*-)+[A-Z]\w*|[a-z][\w.-]*(?::\d+)?\/[\w+./-]+|[45]\d\d|e\.g|i\.e|null|true|false|code|message|errors?|details?|type|title|Authorization)$/

const PLAIN_CODE = '(invalid|unauthori[sz]ed|unauthenticated|forbidden|conflict|duplicate|unprocessable|exists)'
/** Matches a usual code of one word, which only its place beside the status shows to be one. */
const ONE_WORD_CODE = new RegExp(String.raw`\b4\d\d:? +${PLAIN_CODE}(?= *(?:$|[,.;(:—–-]))|\b${PLAIN_CODE} \(4\d\d\)`)

/** The code in a clause: a word that looks like one, or any in backticks beside the status or the word "code". */
export function codeIn(clause: string, isName: (word: string) => boolean): string | undefined {
  const text = clause.replace(/\{.*\}|\b(?:GET|POST|PUT|PATCH|DELETE) \S+|\b[Aa] missing `\w+`/g, '')
  const fits = (word: string | undefined): word is string => word !== undefined && !NO_CODE.test(word) && !isName(word)
  const beside =
    /\b(?:code|type|error|reason)`?:? [`"]([\w.:/-]+)[`"]|\b[45]\d\d`?(?: [A-Z][A-Za-z ]*`?)?[ ,:(/—–-]*(?:with |and )?`([\w.:/-]+)`|`[45]\d\d ([\w.-]*[a-z_][\w.-]*)`|[`"]([\w.:/-]+)[`"];?[ ,:(/—–-]+(?:HTTP )?`?[45]\d\d/
      .exec(text)
      ?.slice(1)
      .find(Boolean)
  const words = text.includes('`')
    ? tickedIn(text).map((word) => word.replace(/^[45]\d\d /, ''))
    : (text.match(/[A-Za-z\d][\w.]*\w/g) ?? []).filter(
        (word) => /_|^[A-Z][A-Z\d]{3,}$|^E\d+$|^\d{4,}$/.test(word) && !isName(word.toLowerCase()),
      )
  const isPhrase = Object.values(STATUS_CODES).includes(beside)
  return (
    (fits(beside) && !isPhrase ? beside : undefined) ??
    words.filter(fits).find((word) => LOOKS_LIKE_A_CODE.test(word)) ??
    ONE_WORD_CODE.exec(text.trim())?.slice(1).find(Boolean)
  )
}

const CODE_BEFORE_STATUS = /(?:`[A-Za-z][\w.-]*`|\w_\w+) ?(?:\(|for (?:an?|the) |with (?:an? |status )?)`?$/
const CODE_AFTER_STATUS = /^\d+`?\)?,? (?:with )?(?:(?:the )?code )?`[A-Za-z]/

/** A sentence with several statuses, cut into a clause for each. */
export function clausesByStatus(text: string): string[] {
  const at = [...text.matchAll(FAILURE)].map(({ index }) => index)
  const [first = 0] = at
  const leadsWithCode = CODE_BEFORE_STATUS.test(text.slice(0, first)) && !CODE_AFTER_STATUS.test(text.slice(at.at(-1)))
  const leadsWithStatus =
    !leadsWithCode &&
    (/^.{0,50}?\b(?:if|when|for|means|on|where)\b|^\S*(?: \S+){0,3} ?[:(—–]/.test(text.slice(first, at[1])) ||
      first < 3)
  const cuts = at.slice(1).map((index, nth) => {
    const between = text.slice(at[nth], index)
    const joints = [...between.matchAll(/[;,.] | (?:and|or|[·•|/]) /g)]
    const joint = joints.find(([mark]) => mark === '; ') ?? (leadsWithStatus ? joints.at(-1) : joints[0])
    return (at[nth] ?? 0) + (joint?.index ?? between.length)
  })
  return [0, ...cuts].map((start, nth) => text.slice(start, cuts[nth]))
}

export const CODE_COLUMN =
  /code|type|error|name|reason|^id|\bid$|slug|key|status|errno|^(?:fault|failure|problem|kind)$/
const CODE_WITH_REMARK = /(`[A-Za-z][\w.:/-]*`|\b[A-Za-z]+_\w+)(?: ?\(([^()]*)\))?/g

/** The codes of a cell that holds nothing else, each with any remark: "`slug_taken`, `wrong_state` (see above)". */
export const codesIn = ({ text }: Cell): { code: string; remark: string }[] =>
  /\w/.test(text.replace(CODE_WITH_REMARK, '').replace(/\b(?:or|and)\b/g, ''))
    ? []
    : [...text.matchAll(CODE_WITH_REMARK)].map(([, code = '', remark = '']) => ({ code: withoutTicks(code), remark }))

const BEFORE_ANOTHER_CODE = /(?:[,;] (?:or |and )?| or | \/ )(?=`[A-Za-z]\w*`)/

/** A clause that gives one status several codes, cut into a clause for each: "409: `a` if …, `b` if …". */
export function clausesByCode(clause: string, isName: (word: string) => boolean): string[] {
  const [status] = clause.match(FAILURE) ?? []
  const parts = clause.split(BEFORE_ANOTHER_CODE).filter((part) => /\w/.test(part))
  const areCodes = parts.slice(1).every((part) => {
    const [word = ''] = tickedIn(part)
    return (LOOKS_LIKE_A_CODE.test(word) || /^`\w+` \(4\d\d\)/.test(part)) && !isName(word) && !NO_CODE.test(word)
  })
  const withStatus = parts.map((part) => (part.includes(status ?? '') ? part : `${status} ${part.trim()}`))
  return status && areCodes && !clause.includes('{') && withStatus.every((part) => codeIn(part, isName))
    ? withStatus
    : [clause]
}
