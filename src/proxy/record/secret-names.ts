import { remember } from '../../base/memo.js'
import { isSecretName, maybeSecretName } from '../../har/secrets.js'
import type { KeyPlace } from '../../model/authentication.js'
import type { Contract } from '../../model/contract.js'
import { isHidden } from '../../model/resources.js'
import { isSecretName as isSecretInReports } from '../../model/secrets.js'
import { looksRandom } from './aliases.js'

const MOST_REMEMBERED = 500

/** Tells which names hold secrets: those that say so, and those that a contract uses for one. */
export class SecretNames {
  readonly #keys: ReadonlyMap<string, KeyPlace>
  readonly #fields: ReadonlySet<string>

  /** The names that were judged lately, since every item of a list repeats them. */
  readonly #judged = new Map<string, boolean>()

  constructor(contract: Contract) {
    const keys = contract.authentication.schemes.filter((scheme) => scheme.kind === 'API key')
    this.#keys = new Map(keys.map((scheme) => [scheme.parameter.toLowerCase(), scheme]))
    const fields = [...contract.shapes.values()].flatMap((shape) => [...shape.fields.values()])
    const hidden = fields.filter((field) => isHidden(field) || field.rules.has('webhook secret'))
    this.#fields = new Set(hidden.map(({ name }) => name).filter((name) => isSecretInReports(contract, name)))
  }

  /** The API key of the contract that has this name, if there is one. */
  keyNamed(name: string): KeyPlace | undefined {
    return this.#keys.get(name.toLowerCase())
  }

  /** Whether a header, a query parameter or a cookie of this name holds a secret. */
  isParameter(name: string): boolean {
    return this.#isSecret(name) || maybeSecretName(name) || this.#keys.has(name.toLowerCase())
  }

  /** Whether a member of a body holds a secret. Under a name such as `key`, only a value that looks random is one. */
  isMember(name: string, value: string): boolean {
    return this.#isSecret(name) || this.#fields.has(name) || (looksRandom(value) && this.isParameter(name))
  }

  #isSecret(name: string): boolean {
    if (this.#judged.size > MOST_REMEMBERED) this.#judged.clear()
    return remember(this.#judged, name, isSecretName)
  }
}
