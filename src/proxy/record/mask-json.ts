import type { Aliases } from './aliases.js'
import { type Masking, maskText } from './mask-text.js'
import { UNMISTAKABLE } from './replacements.js'

/** A string, a number or a bracket. A string may lack its closing quote, so that no text is searched twice. */
const JSON_TOKEN = /("[^"\\\n]*(?:\\.[^"\\\n]*)*"?)(\s*:)?|-?\d[\d.eE+-]*|[{}[\]]/g

/** The members that hold the content of a secret object, as in `{"token": {"value": "…"}}`. */
const CONTENT = /^(?:value|data|raw|plain\w*|current|old|new)$/i

/** The members that say what their object holds, as in `{"name": "DB_PASSWORD", "value": "…"}`. */
const LABEL = /^(?:name|key)$/i

/** The secret names under which a number is a secret. Under the others it is a count or an id. */
const NUMERIC_SECRET = /pass|pwd|secret|pin$|otp$|cv[cv]$|code$/i

interface Level {
  /** The name of the member that is being read. The items of a list have the list's name. */
  name: string
  /** The name that its content is judged by. */
  label: string
  readonly isList?: boolean
}

/** Whether a value is a complaint about a field and not its content, as in `{"password": ["is too short"]}`. */
function isComplaint({ name, label, isList }: Level, value: string): boolean {
  const isSentence = /^[\p{L}'’]+ [\p{L}\d'’ ,.()-]+$/u.test(value)
  return isSentence && (/error/i.test(label) || (isList === true && !name.endsWith('s')))
}

export const startsAsJson = (text: string): boolean => /^\s*[{["]/.test(text)

/** Masks the value of a member or a parameter, which may itself be JSON. */
export const maskValue = (value: string, masking: Masking): string =>
  /^\s*(?:\[\s*)?\{\s*"/.test(value) ? maskJson(value, masking) : maskText(value, masking)

/**
 * Masks JSON as text, so that its layout and its long numbers stay. That also serves for JSON lines, for the data of
 * events, and for JSON with a syntax error, which a parser would refuse with the password still in it.
 */
export function maskJson(text: string, masking: Masking): string {
  const { names, aliases } = masking
  const outer: Level[] = []
  let level: Level = { name: '', label: '' }
  const isSecret = (value: string): boolean =>
    (names.isMember(level.name, value) && !isComplaint(level, value)) ||
    (CONTENT.test(level.name) && names.isMember(level.label, value))
  return text.replace(JSON_TOKEN, (token: string, quoted: string | undefined, colon: string | undefined) => {
    if (token === '{' || token === '[') {
      outer.push(level)
      level = token === '[' ? { ...level, isList: true } : { name: '', label: level.name }
    } else if (token === '}' || token === ']') level = outer.pop() ?? level
    else if (quoted === undefined) {
      if (NUMERIC_SECRET.test(level.name) && isSecret(token)) return `"${aliases.ofSecret(token)}"`
    } else {
      const value = unquoted(quoted)
      if (colon) level.name = value
      else if (LABEL.test(level.name) && names.isMember(value, '')) level.label = value
      // A short name stays, since a password may be an ordinary word.
      if (colon && value.length < UNMISTAKABLE) return token
      const masked = !colon && isSecret(value) ? aliasOfMember(value, aliases) : maskValue(value, masking)
      if (masked !== value) return JSON.stringify(masked) + (colon ?? '')
    }
    return token
  })
}

/** A member may hold a whole `Authorization` header. Its token must get the alias that it gets there. */
export function aliasOfMember(value: string, aliases: Aliases): string {
  const lead = /^Bearer +(?=\S)/i.exec(value)?.[0] ?? ''
  return lead + aliases.ofSecret(value.slice(lead.length))
}

function unquoted(quoted: string): string {
  if (!quoted.includes('\\') && quoted.endsWith('"')) return quoted.slice(1, -1)
  try {
    return JSON.parse(quoted) as string
  } catch {
    return quoted.slice(1).replace(/"$/, '')
  }
}
