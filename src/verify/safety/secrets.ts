import { entriesOf, isList, isObject, type Json, own } from '../../base/json.js'
import type { Contract } from '../../model/contract.js'
import type { Schema } from '../../model/schema.js'
import { isSecretName } from '../../model/secrets.js'
import { flatten } from '../../schema/flatten.js'
import { encodePercent } from '../../wire/percent.js'
import { type HttpReply, jsonOf } from '../exchange/message.js'
import { innerSchema } from '../exchange/schemas.js'
import { hasMark } from './marks.js'

/** A shorter secret would match inside ordinary words. */
const SHORTEST_SECRET = 6
const SHORTEST_CUT = 3
const SHORTEST_RANDOM = 16
const LONGEST_TEXT = 4000
const DEEPEST = 20
const MASK = '***'
/** How a description starts when its field holds a secret, whatever the field is called. */
const DESCRIBED_AS_SECRET =
  /^(?:\S+\s+){0,5}(?:secret|private key|password|(?:access|api|bearer|auth\w*) (?:token|key))\b/i

/** More names than the mock's log masks, since a report of a real service may be published. */
const SECRET_NAME = /passphrase|(?:recovery|backup)[-_]?codes?$|[a-z]token$|^(?:dsn|t?otp|salt|jwt)$/i
const KEY = /keys?$/i
const CONTENT = /^(?:value|data|raw|plain\w*)$/i
/** A secret inside a text: before the host of an address, in its query, or after the word for it. */
const WITHIN_TEXT = new RegExp(
  [
    /:\/\/(?:[^\s/@:]*:)?([^\s/@]+)@/,
    /[?&;][\w-]*(?:token|secret|signature|sig|key|password|credential)=([^\s&;#"']+)/,
    /\b(?:token|key|secret|password)\b\W{1,3}(?:is\W{1,3})?([\w+/=-]+(?:\.[\w-]+)*)/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'gi',
)

const looksRandom = (value: Json | undefined): boolean =>
  typeof value === 'string' && value.length >= SHORTEST_RANDOM && /^[\w+/=.-]+$/.test(value) && /\d/.test(value)

/** The secrets that no report may show: the callers' own, and those that the service gave out. */
export class Secrets {
  readonly #known = new Set<string>()

  add(secret: string | undefined): void {
    if (secret === undefined || secret.length < SHORTEST_SECRET) return
    // A report quotes JSON and addresses as they were sent, with their escapes.
    for (const form of [secret, JSON.stringify(secret).slice(1, -1), secret.replaceAll('/', '\\/')])
      this.#known.add(form)
    this.#known.add(encodePercent(secret))
  }

  /** Notes the secrets in a reply. `schema` is that of its body, if the contract has one. */
  learn(contract: Contract, reply: HttpReply, schema: Schema | undefined): void {
    for (const cookie of [reply.headers['set-cookie'] ?? []].flat()) this.add(/=([^;]*)/.exec(cookie)?.[1])
    const { 'set-cookie': _, ...headers } = reply.headers
    const isNamedSecret = (name: string): boolean => isSecretName(contract, name) || SECRET_NAME.test(name)
    const visit = (value: Json | undefined, inner: Schema | undefined, isSecret: boolean, depth: number): void => {
      // What verify made up itself is no secret, and a command that repeats a request needs it.
      if (typeof value === 'string') this.#learnText(value, isSecret && !hasMark(value))
      // As in {"name": "DB_PASSWORD", "value": "…"}.
      const label = isObject(value) ? (own(value, 'name') ?? own(value, 'key')) : undefined
      const holdsSecret = isSecret || (typeof label === 'string' && 'value' in Object(value) && isNamedSecret(label))
      const members = isList(value) ? [...value.entries()] : isObject(value) ? entriesOf(value) : []
      for (const [step, member] of depth < DEEPEST ? members : []) {
        const of = inner && innerSchema(inner, step)
        const isNamed =
          typeof step === 'string'
            ? isNamedSecret(step) || (holdsSecret && CONTENT.test(step)) || (KEY.test(step) && looksRandom(member))
            : isSecret
        visit(member, of, isNamed || (of !== undefined && isSecretSchema(of)), depth + 1)
      }
    }
    visit(headers, undefined, false, 0)
    visit(jsonOf(reply), schema, false, 0)
  }

  #learnText(text: string, isSecret: boolean): void {
    if (isSecret) for (const form of [text, text.replace(/^(?:Bearer|Basic|Token) +/i, '')]) this.add(form)
    else if (text.length > SHORTEST_RANDOM)
      for (const [, ...groups] of text.slice(0, LONGEST_TEXT).matchAll(WITHIN_TEXT)) {
        const [inAddress, inQuery, inSentence] = groups
        if (!hasMark(groups.join()))
          this.add(inAddress ?? inQuery ?? (looksRandom(inSentence) ? inSentence : undefined))
      }
  }

  mask(text: string): string {
    let masked = text
    for (const secret of this.#known) masked = masked.replaceAll(secret, MASK)
    // An excerpt may end in the middle of a secret.
    return masked.replace(/^(.*)…/s, (whole, start: string) => {
      const cut = Math.max(0, ...[...this.#known].map((secret) => overlap(start, secret)))
      return cut < SHORTEST_CUT ? whole : `${start.slice(0, -cut)}${MASK}…`
    })
  }
}

function isSecretSchema(schema: Schema): boolean {
  const { format, writeOnly, description = '', enum: choices } = flatten(schema)
  return !choices && (format === 'password' || writeOnly === true || DESCRIBED_AS_SECRET.test(description))
}

/** The length of the longest start of `secret` with which `text` ends. */
function overlap(text: string, secret: string): number {
  for (let length = Math.min(text.length, secret.length); length > 0; length--)
    if (text.endsWith(secret.slice(0, length))) return length
  return 0
}
