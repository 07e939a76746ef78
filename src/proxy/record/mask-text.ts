import { tryDecodePercent } from '../../wire/percent.js'
import { type Aliases, looksRandom } from './aliases.js'
import type { SecretNames } from './secret-names.js'

/** What is needed to find secrets and to replace them. */
export interface Masking {
  readonly names: SecretNames
  readonly aliases: Aliases
}

const USER_IN_ADDRESS = /:\/\/([^\s/?#"'<>\\]+)@/g
const PARAMETER_IN_TEXT = /((?:^|[?&#;])([\w.%[\]-]{1,100})=)([^\s&#"'<>\\]+)/g

export const decoded = (raw: string): string => tryDecodePercent(raw) ?? raw

export const decodedField = (raw: string): string => decoded(raw.replaceAll('+', ' '))

/** Masks a text of no known form: the known secrets, and those in any address that it has. */
export function maskText(text: string, masking: Masking): string {
  let masked = text
  if (masked.includes('@'))
    masked = masked.replace(USER_IN_ADDRESS, (_, pair: string) => `://${maskUser(decoded(pair), masking)}@`)
  if (masked.includes('='))
    masked = masked.replace(PARAMETER_IN_TEXT, (whole, start: string, name: string, raw: string) =>
      masking.names.isParameter(decoded(name)) ? start + aliasOfParameter(decoded(name), raw, masking) : whole,
    )
  return masking.aliases.replaceKnown(masked)
}

/** Masks `user:password`. The user is the secret where it stands alone or looks random, as many API keys are sent. */
export function maskUser(pair: string, { aliases }: Masking): string {
  const [user = '', password] = pair.split(/:(.*)/s)
  const alias = password === '' || looksRandom(user) ? aliases.ofSecret(user) : aliases.of(user)
  return password === undefined ? alias : `${alias}:${aliases.ofSecret(password)}`
}

export function aliasOfParameter(name: string, raw: string, { names, aliases }: Masking): string {
  // A token has no spaces, so a `+` in one is its own.
  const value = looksRandom(decoded(raw)) ? decoded(raw) : decodedField(raw)
  // `?key=colour` is masked to be safe, but that is no reason to mask the word elsewhere.
  return names.isMember(name, value) || names.keyNamed(name) ? aliases.ofSecret(value) : aliases.of(value)
}
