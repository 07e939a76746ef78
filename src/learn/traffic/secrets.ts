import { entriesOf, isList, isObject, isScalar, type Json, own } from '../../base/json.js'
import type { Entry } from '../../har/entry.js'
import { isSecretName } from '../../har/secrets.js'
import { parseCookies } from '../../wire/cookies.js'
import { credentialsOf } from './credentials.js'
import { bodyOf } from './observation.js'
import { isWord } from './values.js'

/** Names whose values open something, although they are no credential of the API. */
const OPENS = /licen[cs]e$|answer$|invit(e|ation)$/i

export const namesSecret = (name: string): boolean => isSecretName(name) || OPENS.test(name)

/** Text with a password, a signature or a setting inside it, as a connection string or a signed address has. */
export const mayHoldSecret = (text: string): boolean => /\w=[^\s=]|:\/\/[^/\s]*@/.test(text)

/** The values under the names of secrets, also where a list pairs each name with a value. */
function membersIn(value: Json | undefined, isSecret: boolean): string[] {
  if (isList(value)) return value.flatMap((item) => membersIn(item, isSecret))
  if (!isObject(value)) return isSecret && isScalar(value) && typeof value !== 'boolean' ? [String(value)] : []
  const label = own(value, 'name') ?? own(value, 'key')
  const isPair = typeof label === 'string' && namesSecret(label)
  return entriesOf(value).flatMap(([name, member]) =>
    membersIn(member, namesSecret(name) || (isPair && name === 'value')),
  )
}

/** The credentials of an exchange, its cookies, and the members that are named as secrets. */
export function secretsIn(entry: Entry): string[] {
  const { request, reply } = entry
  const credentials = credentialsOf(entry).flatMap(({ kind, secret }) =>
    kind === 'Basic'
      ? [
          secret,
          Buffer.from(secret, 'base64')
            .toString()
            .replace(/^[^:]*:/, ''),
        ]
      : [secret],
  )
  const cookies = [
    request.headers.cookie ?? '',
    ...(reply.headers['set-cookie'] ?? '').split('\n').map((line) => line.replace(/;.*/, '')),
  ]
    .flatMap((line) => [...parseCookies(line).values()])
    .filter((value) => !isWord(value))
  return [
    ...credentials,
    ...cookies,
    ...membersIn(bodyOf(request), false),
    ...(entry.status < 300 ? membersIn(bodyOf(reply), false) : []),
  ]
}
