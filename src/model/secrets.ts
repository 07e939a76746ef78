import { entriesOf, isList, isObject, type Json } from '../base/json.js'
import { memo } from '../base/memo.js'
import type { Contract } from './contract.js'
import { ifStated } from './open.js'
import { isHidden } from './resources.js'

const STANDARD_SECRET = /^(?:whsec_)?((?:[A-Za-z\d+/]{4})*(?:[A-Za-z\d+/]{2}(?:==)?|[A-Za-z\d+/]{3}=?)?)$/

/**
 * Why a secret that a client chose cannot sign webhooks, or `undefined` if it can. Standard Webhooks decodes it as
 * base64, so other text would give a short or empty key.
 */
export function faultOfSecret({ events }: Contract, secret: string): string | undefined {
  if (ifStated(events.signature)?.kind !== 'Standard Webhooks') return secret === '' ? 'must not be empty' : undefined
  const bytes = secret.length > 100 ? 0 : Buffer.byteLength(STANDARD_SECRET.exec(secret)?.[1] ?? '', 'base64')
  return bytes >= 24 && bytes <= 64
    ? undefined
    : 'must be the base64 of 24 to 64 bytes, with or without whsec_ before it'
}

const MASK = '***'
const SECRET_NAME =
  /authorization|cookie|password|passwd|secret|(api|private|access)[-_]?key|(^|[-_])token$|(access|refresh|auth)token/i

/** The names that hold this contract's secrets, in lower case. They are masked as well as those in `SECRET_NAME`. */
const secretNames = memo(({ authentication, shapes, endpoints, versioning }: Contract) => {
  // A hidden field that paths name is an address, and no secret.
  const inPaths = new Set(endpoints.flatMap(({ pathFields }) => [...pathFields.values()]))
  const fields = [...shapes.values()].flatMap(({ fields, policies }) =>
    [...fields.values()].filter(({ name }) => policies.paths === 'checked' || !inPaths.has(name)),
  )
  const hidden = fields
    .filter((field) => isHidden(field) || field.rules.has('webhook secret') || field.rules.has('session token'))
    .map(({ name }) => name)
  const formerly = versioning.changes.flatMap((change) =>
    change.kind === 'renamed' && hidden.includes(change.field) ? [change.from] : [],
  )
  const keys = authentication.schemes.flatMap((scheme) => (scheme.kind === 'API key' ? [scheme.parameter] : []))
  return new Set([...hidden, ...formerly, ...keys].map((name) => name.toLowerCase()))
})

export const isSecretName = (contract: Contract, name: string): boolean =>
  SECRET_NAME.test(name) || secretNames(contract).has(name.toLowerCase())

/** A copy of `value` without its secrets. A form's `user[password]` is judged by its last part. */
export function masked(contract: Contract, value: Json, depth = 0): Json {
  if (depth > 100) return MASK
  if (isList(value)) return value.map((item) => masked(contract, item, depth + 1))
  if (!isObject(value)) return value
  const last = (name: string): string => name.slice(name.lastIndexOf('[') + 1).replace(/\]$/, '')
  return Object.fromEntries(
    entriesOf(value).map(([name, member]) => [
      name,
      isSecretName(contract, last(name)) ? MASK : masked(contract, member, depth + 1),
    ]),
  )
}
