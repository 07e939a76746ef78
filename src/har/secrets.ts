import { wordsOf } from '../base/words.js'

/** Endings that always name a secret. They are matched without separators, so `apikey` and `API_KEY` are one. */
const SECRET_ENDING = new RegExp(
  `(?:${[
    'pass(?:word|wd|phrase|code)s?(?:confirm(?:ation)?|hash|again|repeat|\\d)?',
    'secrets?(?:value|string)?',
    'authorization|credentials?|cookie',
    '(?:api|access|private|secret|auth|app|application|client|consumer|master|admin|account|service|session)keys?',
    '(?:subscription|licen[cs]e|signing|encryption|shared|security)keys?',
    '(?:recovery|backup)codes?|codeverifier|clientassertion|connectionstring',
    'signature(?:\\d+)?|sess(?:ion)?(?:id)?',
  ].join('|')})$`,
)

/** Words that name a secret only if they stand alone at the end, since `bypass` and `spin` do not. */
const SECRET_WORD = /^(?:pwd|auth|jwt|t?otp|cv[cv]|csrf|xsrf|hmac|dsn|bearer|pass|pin)$/

/** What makes a token or a key a place in a list, a name, or a guard against repeats. */
const HARMLESS =
  /idempoten|cursor|pag(?:e|ing|ination)|continu|next|prev|marker|resume|sync(?:token|key)|delta|dedup|public|publishable|^(?:sort|order|group|partition|primary|foreign|cache|start|end|last)\w*key$|surrogate|^secwebsocket/

const LONGEST_NAME = 200

/** The words of a name. A form's `user[password]` ends in `password`, as `user_password` does. */
const wordsIn = (name: string): string[] => wordsOf(name.slice(-LONGEST_NAME))

/** Whether a member, a header or a parameter holds a secret, by its name alone. Page tokens and cursors do not. */
export function isSecretName(name: string): boolean {
  const words = wordsIn(name)
  const plain = words.join('')
  if (plain.startsWith('accesscontrol')) return false
  if (SECRET_ENDING.test(plain) || SECRET_WORD.test(words.at(-1) ?? '')) return true
  const isKeyHeader = /^x-.*key$/i.test(name)
  return (isKeyHeader || /token(?:value)?$|(?:access|refresh|api|auth)tokens$/.test(plain)) && !HARMLESS.test(plain)
}

/**
 * Whether a name such as `key` or `sig` may hold a secret. In a header or a query it mostly does. In a body it is as
 * often an ordinary field, so there the value has to decide.
 */
export function maybeSecretName(name: string): boolean {
  const words = wordsIn(name)
  return /^(?:keys?|sig|sid|tokens)$/.test(words.at(-1) ?? '') && !HARMLESS.test(words.join(''))
}
