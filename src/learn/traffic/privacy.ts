import { entriesOf, isList, isObject, type Json, type JsonObject, stringifyJson } from '../../base/json.js'
import { remember } from '../../base/memo.js'
import { wordsOf } from '../../base/words.js'
import type { Entry } from '../../har/entry.js'
import type { Observation } from './observation.js'
import { mayHoldSecret, namesSecret, secretsIn } from './secrets.js'
import type { Study } from './study.js'
import { isAboutPeople, isNeutral, isWord, leavesOf, looksRandom, nameAt } from './values.js'

const PERSONAL_WORD =
  /^(e?mail|phone|mobile|tel|fax|address|street|city|zip|postcode|postal|birth\w*|dob|ssn|iban|card|passport|ip|login|username|nickname|handle|surname|firstname|lastname|fullname|displayname|author|by|bio|location|lat|latitude|lng|lon|longitude|avatar|photo|picture)$/
const EMAIL = /[^\s@:/]+@[^\s@:/]+\.[A-Za-z]{2,}(?![\w:])/

/** The shortest secret that is looked for in what is written. A shorter one would be found in ordinary words. */
const SHORTEST_SECRET = 6

/** Decides which values of the traffic may be written down. */
export class Privacy {
  readonly #secrets = new Set<string>()
  readonly #weak = new Set<string>()
  readonly #origin: string
  /** The texts that clients sent. */
  readonly #sent = new Set<string>()
  /** The texts that the service put, unasked, into several new records. */
  readonly #constants = new Set<string>()

  /** `creates` are the exchanges that made records. */
  constructor({ entries, observations, origin }: Study, creates: ReadonlySet<Observation>) {
    this.#origin = origin
    // A short word, such as "password" or "none", is one of the language too, and would be found everywhere.
    for (const secret of entries.flatMap(secretsIn))
      if (secret.length >= SHORTEST_SECRET) (/^[a-z]{1,8}$/.test(secret) ? this.#weak : this.#secrets).add(secret)
    const given = new Map<string, Set<Entry>>()
    for (const seen of observations) {
      const { entry, sent, shown } = seen
      for (const [, value] of leavesOf(sent)) if (typeof value === 'string') this.#sent.add(value)
      for (const [, value] of creates.has(seen) ? leavesOf(shown) : [])
        if (typeof value === 'string' && !this.#sent.has(value)) remember(given, value, () => new Set()).add(entry)
    }
    for (const [text, makers] of given) if (makers.size > 1) this.#constants.add(text)
  }

  holdsSecret(value: Json): boolean {
    const text = stringifyJson(value)
    for (const secret of this.#secrets) if (text.includes(stringifyJson(secret).slice(1, -1))) return true
    return false
  }

  /** Takes the handles of the installation's own account for constants. An address that reaches a person is none. */
  addAccount(record: JsonObject): void {
    for (const [name, value] of entriesOf(record))
      if (
        typeof value === 'string' &&
        /^[\w.-]{1,40}(@localhost)?$/.test(value) &&
        !this.isSecret(name, value) &&
        !looksRandom(value)
      )
        this.#constants.add(value)
  }

  isConstant(value: Json | undefined): boolean {
    return typeof value === 'string' && this.#constants.has(value)
  }

  isSecret(name: string, value: Json | undefined): boolean {
    if (isNeutral(value) || typeof value === 'boolean' || typeof value === 'object') return false
    const isWeak = this.#weak.has(String(value)) && !this.isConstant(value)
    return namesSecret(name) || this.#secrets.has(String(value)) || isWeak
  }

  /** Whether text may open something, whatever it is called. An address may, unless it is the service's own or short. */
  #isRisky(name: string, text: string): boolean {
    if (mayHoldSecret(text)) return true
    if (/^[a-z]+:\/\//.test(text))
      return !text.startsWith(this.#origin) && (looksRandom(text) || text.split('/').length > 5)
    return looksRandom(text) && !(this.isConstant(text) && /id$/i.test(name))
  }

  isPersonal(path: readonly string[], value: Json | undefined): boolean {
    if (isNeutral(value) || typeof value === 'boolean') return false
    const [name = '', holder = ''] = path.toReversed()
    const words = wordsOf(name)
    const isPersonsName =
      words.at(-1) === 'name' &&
      (words.length > 1
        ? /^(first|last|full|given|family|display|user|nick|real)$/.test(words[0] ?? '')
        : isAboutPeople(holder))
    return (
      (typeof value === 'string' && EMAIL.test(value)) ||
      isPersonsName ||
      (name === 'user' && typeof value === 'string') ||
      (name !== 'id' && path.slice(1, -1).some(isAboutPeople)) ||
      [...words, ...wordsOf(holder)].some((word) => PERSONAL_WORD.test(word))
    )
  }

  /**
   * Whether a value that never varied may be written as a constant. `isMade` says that the service was seen to make it,
   * so that it is not merely some old record's data.
   */
  allows(path: readonly string[], value: Json, isMade: boolean): boolean {
    return leavesOf(value).every(([inner, leaf]) => {
      const place = [...path, ...inner.filter((step) => typeof step === 'string')]
      // The keys of a map are data too.
      if (
        this.isSecret(nameAt(place), leaf) ||
        inner.some((step) => EMAIL.test(String(step)) || looksRandom(String(step)))
      )
        return false
      if (typeof leaf === 'string' && this.#isRisky(nameAt(place), leaf)) return false
      if (this.isConstant(leaf)) return true
      if (this.isPersonal(place, leaf)) return false
      if (typeof leaf !== 'string' || leaf === '' || isWord(leaf)) return true
      return isMade && !this.#sent.has(leaf)
    })
  }

  /** The value with a stand-in for each part that may not be written. */
  masked(path: readonly string[], value: Json): Json {
    if (isList(value)) return value.map((item) => this.masked(path, item))
    if (isObject(value))
      return Object.fromEntries(
        entriesOf(value)
          .filter(([name]) => !EMAIL.test(name) && !looksRandom(name))
          .map(([name, member]) => [name, this.masked([...path, name], member)]),
      )
    if (this.allows(path, value, true)) return value
    if (typeof value !== 'string') return 1
    return EMAIL.test(value) ? 'someone@example.com' : /^https?:/.test(value) ? 'https://example.com/' : 'example'
  }

  /** The value without its secrets, for a file of records. */
  withoutSecrets(value: Json, name = ''): Json {
    if (isList(value)) return value.map((item) => this.withoutSecrets(item, name))
    if (isObject(value))
      return Object.fromEntries(entriesOf(value).map(([key, member]) => [key, this.withoutSecrets(member, key)]))
    return this.isSecret(name, value) || (typeof value === 'string' && this.holdsSecret(value)) ? 'masked' : value
  }
}
