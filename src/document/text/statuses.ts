/** Words after which a number is a bound or a size, and no status. */
const NOT_AFTER = String.raw`(?<![\w.,/=–-]|\b(?:most|to|max|maximum|of|than|default|least|between) )`
const NOT_BEFORE = String.raw`(?!(?!(?<=40[149]|422)s\b)[\w%]|[.,]\d| or (?:less|fewer|more)|[ -](?:char|item|request|record|byte|per\b|result|entries|ms\b|[kmg]i?b\b))`
const SUCCESSES = '20[0-46]'
const FAILURES = String.raw`4(?:0\d|1[0-8]|2[1-9]|31|51)|50[0-47]`

const statusesOf = (numbers: string): RegExp =>
  new RegExp(
    `(?:${NOT_AFTER}|(?<=\\b(?:status|code) of ))(?:${numbers})${NOT_BEFORE}|\\b(?:${numbers})(?= [A-Z][a-zK])`,
    'g',
  )

/** Matches a status of success. This and the two below are global, for `match` and `matchAll`. */
export const SUCCESS = statusesOf(SUCCESSES)
export const FAILURE = statusesOf(FAILURES)
export const ANY_STATUS = statusesOf(`${SUCCESSES}|${FAILURES}`)
