// Builds valid requests: the required parameters, a credential of the stated form, and a JSON or form body.
import { essence, FORM, isJson, template } from './operations.js'
import { isObject } from './shapes.js'

const SECRET = 'acceptance-secret'
const BASIC = `Basic ${Buffer.from(`acceptance:${SECRET}`).toString('base64')}`

let idempotencyKeys = 0

/** The reason for which an operation is left out of the score. */
export class Skip extends Error {}

export function skip(reason) {
  throw new Skip(reason)
}

const isScalar = (value) => value !== null && typeof value !== 'object'
const isFlat = (value) => isScalar(value) || (Array.isArray(value) && value.length > 0 && value.every(isScalar))
const encodePairs = (pairs) => pairs.map((pair) => pair.map(encodeURIComponent).join('=')).join('&')
export const suitsPath = (value) => isScalar(value) && /^[^/.\s]([^/]*[^/.\s])?$/.test(value)

function credential(scheme) {
  const kind = (scheme?.type === 'http' ? scheme.scheme : scheme?.type)?.toLowerCase()
  if (kind === 'apikey') return { in: scheme.in, name: scheme.name, value: SECRET }
  if (kind === 'basic') return { in: 'header', name: 'authorization', value: BASIC }
  if (['bearer', 'oauth2', 'openidconnect'].includes(kind))
    return { in: 'header', name: 'authorization', value: `Bearer ${SECRET}` }
}

function credentials({ security }) {
  const consistent = (all) =>
    all.every(
      (one) =>
        one && all.every((other) => other?.name.toLowerCase() !== one.name.toLowerCase() || other.value === one.value),
    )
  const usable = security.map((schemes) => schemes.map(credential)).filter(consistent)
  if (security.length > 0 && usable.length === 0) skip('security')
  return usable.find((all) => all.length > 0) ?? []
}

function requiredParameter(parameter, samples) {
  if (parameter.content) skip('parameter')
  if (/^if-match$/i.test(parameter.name)) return [{ ...parameter, value: '*' }]
  if (/idempotency/i.test(parameter.name))
    return [{ ...parameter, value: samples.unique(parameter.schema, ++idempotencyKeys) ?? skip('parameter') }]
  const accept = (value) => isFlat(value) && (parameter.in === 'query' || /^[!-~]([ -~]*[!-~])?$/.test(value))
  const value = samples.sample(parameter.schema, { accept }) ?? skip('parameter')
  const values = Array.isArray(value) && parameter.delimiter ? [value.join(parameter.delimiter)] : [value].flat()
  return values.map((one) => ({ ...parameter, value: one }))
}

/** Asks for JSON where it is offered, within what the contract allows if it lists Accept as a parameter. */
function acceptHeader({ acceptSchema }, json, samples) {
  const choices = json ? [`${essence(json)}, */*;q=0.1`, essence(json)] : ['*/*']
  return (
    choices.find((choice) => samples.fits(acceptSchema, choice)) ?? samples.sample(acceptSchema) ?? skip('parameter')
  )
}

/** The media type and schema in which an operation's body is sent, or undefined if it takes none. */
export function bodyOf({ method, body }) {
  const content = Object.entries(body?.content ?? {})
  if (content.length === 0 || (['GET', 'HEAD'].includes(method) && !body.required)) return undefined
  const [type, media] =
    content.find(([name]) => isJson(name)) ?? content.find(([name]) => essence(name) === FORM) ?? skip('media type')
  return { type, schema: media?.schema ?? { type: 'object' } }
}

function encodeBody(type, value) {
  if (isJson(type)) return JSON.stringify(value)
  if (!isObject(value) || !Object.values(value).every(isFlat)) skip('body')
  return encodePairs(Object.entries(value).flatMap(([name, field]) => [field].flat().map((one) => [name, one])))
}

/** An empty form cannot be told from no body at all, so a form gets at least one field. */
function sampleBody({ type, schema }, samples) {
  return samples.sample(isJson(type) ? schema : { allOf: [schema], minProperties: 1 }) ?? skip('body')
}

/** Whether another path has a fixed segment just where this one's parameter took that very value. */
function isShadowed(operation, path, contract) {
  const [own, sent] = [template(operation.path).split('/'), path.split('/')]
  return contract.templates.some(
    (other) =>
      other.length === sent.length &&
      other.every((segment, index) => segment.includes('{}') || segment === sent[index]) &&
      other.some((segment, index) => !segment.includes('{}') && own[index].includes('{}')),
  )
}

export function samplePathValue({ schema, style = 'simple' }, samples) {
  if (style !== 'simple') skip('parameter')
  const accept = (value) => [value].flat().length === 1 && suitsPath([value].flat()[0])
  return samples.sample(schema, { accept }) ?? samples.unique(schema, 1, accept) ?? skip('parameter')
}

/** A request for `operation`; the values of its path parameters (in order) and its body may be given. Throws Skip. */
export function buildRequest(contract, operation, given = {}) {
  const { samples } = contract
  const pathValues = [
    ...(given.pathValues ?? operation.pathParameters.map((parameter) => samplePathValue(parameter, samples))),
  ]
  const path = encodeURI(template(operation.path)).replace(/%7B%7D/g, () => encodeURIComponent(pathValues.shift()))
  if (!given.pathValues && isShadowed(operation, path, contract)) skip('ambiguous path')

  const secrets = credentials(operation)
  const isSecret = (parameter) =>
    secrets.some((secret) => secret.in === parameter.in && secret.name.toLowerCase() === parameter.name.toLowerCase())
  const sent = [
    ...operation.requiredParameters
      .filter((parameter) => !isSecret(parameter))
      .flatMap((parameter) => requiredParameter(parameter, samples)),
    ...secrets,
  ]
  const pairs = (place) => sent.filter((parameter) => parameter.in === place).map(({ name, value }) => [name, value])

  const headers = Object.fromEntries(pairs('header').map(([name, value]) => [name.toLowerCase(), String(value)]))
  if (pairs('cookie').length > 0)
    headers.cookie = pairs('cookie')
      .map((pair) => encodePairs([pair]))
      .join('; ')
  const offered = operation.successes.flatMap(({ content }) => Object.keys(content))
  const json = offered.find(isJson)
  headers.accept = acceptHeader(operation, json, samples)

  const media = bodyOf(operation)
  if (media) headers['content-type'] = media.type
  return {
    method: operation.method,
    path: [path, encodePairs(pairs('query'))].filter(Boolean).join('?'),
    headers,
    body: media && encodeBody(media.type, given.body ?? sampleBody(media, samples)),
    listenMs: !json && offered.some((type) => /event-stream|ndjson|jsonl/.test(type)) ? 2000 : undefined,
  }
}

export const showRequest = ({ method, path, body }) => [method, path, body?.slice(0, 300)].filter(Boolean).join(' ')
export const showReply = ({ status, text }) => `${status} ${text.slice(0, 200).replace(/\s+/g, ' ')}`.trim()
