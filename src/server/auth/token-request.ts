import { entriesOf, isObject } from '../../base/json.js'
import type { TokenScheme } from '../../model/authentication.js'
import type { Contract } from '../../model/contract.js'
import type { Declared } from '../../model/declared.js'
import type { Schema } from '../../model/schema.js'
import { flatten, propertiesOf } from '../../schema/flatten.js'
import { decodeBody, Malformed } from '../../wire/body.js'
import { contentFor, isFormType } from '../../wire/media-type.js'
import { toText } from '../../wire/text-value.js'
import type { Ceilings } from '../ceilings.js'
import type { Exchange } from '../exchange.js'

/** An error in RFC 6749's own format, which no contract changes. */
export class TokenError extends Error {
  constructor(
    readonly code: 'invalid_request' | 'invalid_client' | 'invalid_grant' | 'unsupported_grant_type',
    description: string,
  ) {
    super(description)
  }
}

/** The operation that an OpenAPI document declares at a scheme's token path, if it has one. */
export const tokenOperationOf = ({ endpoints, basePath }: Contract, { tokenPath }: TokenScheme): Declared | undefined =>
  endpoints.find(
    ({ method, path, declared }) =>
      method === 'POST' && declared && [path, (declared.basePath ?? basePath) + path].includes(tokenPath),
  )?.declared

/**
 * The parameters of a request for a token. The standard asks for a form with a `grant_type`. A declared operation may
 * take another media type, or make `grant_type` optional.
 */
export async function tokenParameters(
  { headers, body }: Exchange,
  scheme: TokenScheme,
  declared: Declared | undefined,
  ceilings: Ceilings,
): Promise<ReadonlyMap<string, string>> {
  const type = headers['content-type'] ?? ''
  const contents = declared?.body?.content ?? []
  const content = body ? contentFor(contents, type) : contents[0]
  let pairs: [string, string][]
  if (!body || isFormType(type)) pairs = [...new URLSearchParams(body?.toString() ?? '')]
  else if (content) pairs = await decodeBody(body, type, content, ceilings).then(asPairs, asTokenError)
  else throw new TokenError('invalid_request', 'Send the request as application/x-www-form-urlencoded.')
  const given = pairs.filter(([, value]) => value !== '')
  const parameters = new Map(given)
  if (parameters.size < given.length) throw new TokenError('invalid_request', 'A parameter is given more than once.')
  const implied = content && !parameters.has('grant_type') && impliedGrant(content.schema ?? {}, scheme, parameters)
  return implied ? parameters.set('grant_type', implied) : parameters
}

const asPairs = (value: unknown): [string, string][] =>
  isObject(value) ? entriesOf(value).map(([name, member]) => [name, toText(member)]) : []

function asTokenError(error: unknown): never {
  throw error instanceof Malformed ? new TokenError('invalid_request', error.message) : error
}

/** The grant that a request means without naming it. There is none if the schema requires `grant_type`. */
function impliedGrant(
  schema: Schema,
  { grants = ['client_credentials'] }: TokenScheme,
  parameters: ReadonlyMap<string, string>,
): string | undefined {
  if (flatten(schema).required?.includes('grant_type')) return undefined
  const stated = flatten(propertiesOf(schema).get('grant_type') ?? {}).default
  if (typeof stated === 'string' && grants.includes(stated)) return stated
  const shown = parameters.has('username') ? 'password' : parameters.has('code') ? 'authorization_code' : undefined
  return grants.find((grant) => grant === (shown ?? 'client_credentials'))
}
