import { remember } from '../../base/memo.js'
import { wordsOf } from '../../base/words.js'
import { encodePercent } from '../../wire/percent.js'
import { Replacements, UNMISTAKABLE } from './replacements.js'

/**
 * The words of credentials that tests make up, such as `invalid_token`. Such a credential is masked where it stands
 * and nowhere else, since the same words are in paths and error codes.
 */
const PLACEHOLDER_WORD =
  /^(?:invalid|wrong|bad|expired|revoked|unknown|missing|deleted|undefined|null|not|an?|password|secret|token|key|api|access|refresh|bearer|session|client)$/

const isPlaceholder = (secret: string): boolean =>
  /^masked-\d+$/.test(secret) ||
  (/^[a-z][\w -]{0,30}$/i.test(secret) &&
    !/\d/.test(secret) &&
    wordsOf(secret).every((word) => PLACEHOLDER_WORD.test(word)))

/** Whether a value looks like a generated key, and not like a word or a setting. */
export const looksRandom = (value: string): boolean =>
  value.length >= UNMISTAKABLE && /^[\w+/=.~:|-]+$/.test(value) && /\d/.test(value) && /[a-z]/i.test(value)

/** The secrets of a recording, each with an alias such as `masked-1`. They are held in memory only. */
export class Aliases {
  readonly #aliases = new Map<string, string>()
  readonly #known = new Replacements()

  /** `taken` is how many aliases are in use already, by an earlier recording. */
  constructor(public taken: number) {}

  /** How many texts `replaceKnown` looks for. */
  get knownCount(): number {
    return this.#known.size
  }

  /** The alias of a value that is masked where it stands, such as a user's name. An empty value stays empty. */
  of(value: string): string {
    // The copy frees the body of which the value may be a slice.
    return value === ''
      ? ''
      : (this.#aliases.get(value) ?? remember(this.#aliases, structuredClone(value), () => `masked-${++this.taken}`))
  }

  /** The alias of a secret, which is from now on masked wherever it turns up. */
  ofSecret(secret: string): string {
    const alias = this.of(secret)
    if (!isPlaceholder(secret)) this.addSpelling(secret, alias)
    return alias
  }

  /** Has a text replaced wherever it turns up, also with the escapes of an address, of JSON or of XML. */
  addSpelling(text: string, replacement: string): void {
    const inAddress = encodePercent(text)
    const inJson = JSON.stringify(text).slice(1, -1)
    const inXml = text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;')
    const inForm = String(new URLSearchParams({ '': text })).slice(1)
    const inLowerCase = inAddress.replace(/%../g, (escaped) => escaped.toLowerCase())
    const asBytes = Buffer.from(text).toString('latin1')
    for (const form of new Set([
      text,
      inAddress,
      inLowerCase,
      inForm,
      inJson,
      inJson.replaceAll('/', '\\/'),
      inXml,
      asBytes,
    ]))
      this.#known.add(structuredClone(form), replacement)
  }

  replaceKnown(text: string): string {
    return this.#known.applyTo(text)
  }
}
