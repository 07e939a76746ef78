import { entriesOf, isList, isObject, type Json, type JsonObject, own, stringifyJson } from '../../base/json.js'
import type { Path } from '../../base/pointer.js'
import { inputAt } from '../../expr/declared-bodies.js'
import { tenantPlaceOf } from '../../model/accounts.js'
import type { Requirement } from '../../model/authentication.js'
import type { Contract } from '../../model/contract.js'
import type { Parameter } from '../../model/declared.js'
import { takesParametersInBody } from '../../model/endpoint-facts.js'
import type { Endpoint } from '../../model/endpoints.js'
import { servesFile, takesFiles } from '../../model/files.js'
import { ifStated } from '../../model/open.js'
import type { Field } from '../../model/resources.js'
import { encodeBody } from '../../wire/body.js'
import { isFormType, isJsonType } from '../../wire/media-type.js'
import { encodeParameter } from '../../wire/parameters.js'
import { fillPath, parameterNames } from '../../wire/path-template.js'
import { encodePercent } from '../../wire/percent.js'
import { toText } from '../../wire/text-value.js'
import type { HttpRequest } from '../exchange/message.js'
import { actionOf, contentOf, inputSchema, payloadShape } from '../exchange/schemas.js'
import { type Credential, withHeaders, withQuery } from '../http/credentials.js'
import type { Actor } from '../oracle/actor.js'
import type { Intent } from '../oracle/judge.js'
import { toVersion } from '../oracle/translate.js'
import { objectOf, withValue } from '../oracle/values.js'
import { levelsOf, type Place, placeAt } from '../safety/addresses.js'
import { splitParameters } from './body-parameters.js'
import { uploadOf } from './upload.js'

/** A request, in the contract's terms. */
export interface Call extends Intent {
  readonly endpoint: Endpoint
  readonly caller: Actor | undefined
  /** Which schemes the caller uses. */
  readonly requirement?: Requirement
  /** Credentials to send in place of the caller's own. */
  readonly forged?: readonly Credential[]
  /** The version that it is written in, and whether it says so. */
  readonly version: string | undefined
  readonly namesVersion: boolean
  readonly path: JsonObject
  readonly query?: readonly (readonly [string, string])[]
  /** Values for the other parameters that OpenAPI declares. */
  readonly declared?: ReadonlyMap<Parameter, Json>
  readonly headers?: Readonly<Record<string, string>>
  /** The body's value, in the newest version and without its wrapper. */
  readonly input?: Json
  /** Members that join `input` after it has been translated. */
  readonly extra?: JsonObject
  /** The body that `input` is put into, where OpenAPI describes it. */
  readonly outer?: Json
  /** Changes the HTTP request after it has been built. */
  readonly alter?: (request: HttpRequest) => HttpRequest
  /** A link that the service gave for this same request. The request is sent there, and judged as this call. */
  readonly via?: string
}

export const withParameter = (call: Call, name: string, ...values: string[]): Call => ({
  ...call,
  query: [...(call.query ?? []).filter(([other]) => other !== name), ...values.map((value) => [name, value] as const)],
  declared: new Map([...(call.declared ?? [])].filter(([parameter]) => parameter.name !== name)),
})

export const withHeader = (call: Call, name: string, value: string): Call => ({
  ...call,
  headers: { ...call.headers, [name]: value },
})

export const withInput = (call: Call, members: JsonObject): Call => ({
  ...call,
  input: objectOf(new Map(Object.entries({ ...(isObject(call.input) ? call.input : {}), ...members }))),
})

/** The call with a value for a field, in its path if that is where a new record gets it. */
export function withField(call: Call, { name }: Field, value: Json | undefined): Call {
  const parameter = [...call.endpoint.pathFields].find(([, field]) => field === name)?.[0]
  if (parameter === undefined || actionOf(call.endpoint) !== 'create') return withInput(call, objectOf([[name, value]]))
  return { ...call, path: { ...call.path, ...objectOf([[parameter, value]]) } }
}

/** The request for a call, as yet without credentials. */
export function requestFor(contract: Contract, call: Call): HttpRequest {
  const { endpoint, version } = call
  const selector = call.namesVersion && version !== undefined ? ifStated(contract.versioning.selectedBy) : undefined
  const { query: asked, members } = splitParameters(contract, endpoint, call.query ?? [])
  const query = [...asked, ...(selector?.in === 'query' ? [[selector.name, version ?? ''] as const] : [])]
  const pairs = query.map(([name, value]) => `${encodePercent(name)}=${encodePercent(value)}`)
  const { replyMediaType = 'application/json' } = endpoint
  const headers: Record<string, string> = {
    accept: servesFile(endpoint) ? '*/*' : endpoint.declared ? `${replyMediaType}, */*;q=0.5` : replyMediaType,
  }
  for (const [parameter, value] of call.declared ?? []) {
    const text = encodeParameter(parameter, value)
    if (parameter.in === 'header') headers[parameter.name] = text
    else if (parameter.in === 'cookie') headers.cookie = headers.cookie ? `${headers.cookie}; ${text}` : text
    else pairs.push(text)
  }
  const tenantIn = tenantPlaceOf(contract, endpoint)
  if (tenantIn?.in === 'header' && call.caller?.tenant !== undefined) headers[tenantIn.name] = call.caller.tenant
  const { contentType, body } = bodyFor(contract, call, members)
  if (contentType !== undefined) headers['content-type'] = contentType
  if (selector?.in === 'header') headers[selector.name] = version ?? ''
  if (selector?.in === 'media type parameter') {
    headers.accept = `${replyMediaType};  ${selector.name}=${version}`
    if (contentType !== undefined) headers['content-type'] += `; ${selector.name}=${version}`
  }
  const target = withQuery(pathFor(call), pairs.filter(Boolean).join('&'))
  const request = withHeaders({ method: endpoint.method, target, headers: {}, body }, { ...headers, ...call.headers })
  return call.alter?.(request) ?? request
}

/** Each parameter of a path as it is written there. One without a value is the version. */
function pathTexts(endpoint: Endpoint, path: JsonObject, version = ''): Map<string, string> {
  return new Map(
    parameterNames(endpoint.path).map((name) => {
      const value = own(path, name) ?? version
      const parameter = endpoint.declared?.parameters.find((one) => one.in === 'path' && one.name === name)
      return [name, parameter ? encodeParameter(parameter, value) : encodePercent(toText(value))]
    }),
  )
}

const pathFor = ({ endpoint, path, version }: Call): string =>
  fillPath(endpoint.path, Object.fromEntries(pathTexts(endpoint, path, version)), (text) => text)

/** The addresses that a path passes through, from the outermost record to the innermost. */
export function placesOf(contract: Contract, endpoint: Endpoint, path: JsonObject): Place[] {
  const texts = pathTexts(endpoint, path)
  return levelsOf(contract, endpoint).map((level) => placeAt(level, texts))
}

function bodyFor(
  contract: Contract,
  { endpoint, input: given, extra, outer, version }: Call,
  members: readonly [Path, Json][],
): { contentType?: string; body: Buffer } {
  const content = contentOf(endpoint)
  const input = members.reduce((all, [path, value]) => withValue(all, path, value), given)
  if (!content && takesParametersInBody(endpoint))
    return { contentType: 'application/json', body: Buffer.from(stringifyJson(input ?? {})) }
  if (!content || input === undefined) return { body: Buffer.alloc(0) }
  const shape = payloadShape(contract, endpoint, 'request')
  const translated = shape && isObject(input) ? toVersion(contract, shape, input, version) : input
  const inner = extra && isObject(translated) ? objectOf([...entriesOf(translated), ...entriesOf(extra)]) : translated
  const upload = takesFiles(endpoint) && uploadOf(inputSchema(contract, endpoint, version) ?? {}, inner)
  if (upload) return upload
  const value = withValue(outer ?? endpoint.templates.request?.json, inputAt(endpoint), inner) ?? null
  if (shape && isFormType(content.mediaType))
    return { contentType: content.mediaType, body: Buffer.from(formPairs('', value).join('&')) }
  const { contentType, body } = encodeBody(value, content)
  return { contentType, body: Buffer.from(body) }
}

/** A form as the contract language writes it: `a[b]=` and `a[]=`. */
function formPairs(name: string, value: Json): string[] {
  if (isList(value)) return value.flatMap((item, index) => formPairs(`${name}[${isObject(item) ? index : ''}]`, item))
  if (!isObject(value)) return [`${name}=${encodePercent(toText(value))}`]
  return entriesOf(value).flatMap(([key, member]) =>
    formPairs(name === '' ? encodePercent(key) : `${name}[${encodePercent(key)}]`, member),
  )
}

/** Whether the endpoint's media type has one agreed way to write the value. A form has none for null, or for what is empty. */
export function canCarry(endpoint: Endpoint, value: Json | undefined): boolean {
  const isPlain = (inner: Json | undefined): boolean => {
    if (inner === null || inner === '') return false
    if (typeof inner !== 'object') return true
    return Object.keys(inner).length > 0 && Object.values(inner).every(isPlain)
  }
  return (
    isJsonType(contentOf(endpoint)?.mediaType ?? 'application/json') ||
    (isObject(value) && Object.values(value).every(isPlain))
  )
}
