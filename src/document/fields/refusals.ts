const IS_CONDITION =
  /\b(?:if|when|given|whenever)\b|\b(?:is|are) (?:refused|rejected|an? 4\d\d)\b|\b(?:gets?|gives?|returns?) (?:an? )?`?4\d\d/i
const REFUSES = /\b(?:400|422|error|refused?|rejected|invalid)\b/i
const SUBJECT = '(?<=`(?:,? (?:or|and) (?:is )?)?) ?'

/** The words for a broken rule after a field's name, each with those for the rule. */
const OPPOSITES: readonly (readonly [string, string])[] = [
  [
    '(?:is|are) (?:missing|absent|omitted|left out|not (?:given|sent|provided|supplied))(?: or (?:empty|blank))?',
    'are required',
  ],
  ['(?:is )?(?:longer than|more than|greater than|over|above|exceeds)(?= \\d)', 'is at most'],
  ['(?:is )?(?:shorter than|less than|fewer than|under|below)(?= \\d)', 'is at least'],
  ['(?:is )?(?:outside|not between)(?: the range)?(?= \\d)', 'is between'],
  ['is (?:not|anything but|other than)(?= an? | one of | `\\w+`(?:,| or))', 'is'],
]
const REWORDINGS = OPPOSITES.map(([broken, rule]) => [new RegExp(`${SUBJECT}${broken}`, 'gi'), ` ${rule}`] as const)

/**
 * Rewords a sentence that tells when a request is refused as the rule that it breaks, so that "If `size` is over 10,
 * the answer is 400" gives a largest size, and not a smallest. Any other sentence is unchanged.
 */
export function asRule(said: string): string {
  if (!IS_CONDITION.test(said) || !REFUSES.test(said) || /\b(?:and|but) `\w+` is\b/.test(said)) return said
  const rule = REWORDINGS.reduce((text, [broken, words]) => text.replace(broken, words), said)
  return rule === said
    ? said
    : rule
        .replace(/^(?:If|When|Given|Whenever) /, '')
        .replace(/,? (?:then|you|we|the (?:server|service|request|api))\b[^`]*\b(?:4\d\d|error).*/i, '.')
}
