import { isObject, type Json, stringifyJson } from '../base/json.js'
import { Random } from '../base/random.js'
import { templateFor } from '../expr/programs.js'
import { type CallerWithSecret, keyLead, type Scheme, secretFor } from '../model/authentication.js'
import { type Contract, shapeNamed } from '../model/contract.js'
import { isStatedEndpoint, type StatedEndpoint } from '../model/openness.js'
import { defaultVersionOf } from '../model/versions.js'
import { generate } from '../schema/generate.js'
import { shapeSchema } from '../schema/shape-schema.js'
import { encodeBody } from '../wire/body.js'
import { colors } from './output.js'

const quoted = (text: string): string => (/^[\w./:@=-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`)

/** `curl` commands that work on an empty service: one that creates a record, and one that lists it. */
export function requestsToTry(
  contract: Contract,
  url: string,
  callers: readonly CallerWithSecret[],
): string | undefined {
  const version = defaultVersionOf(contract)
  const pathOf = ({ path, declared }: StatedEndpoint): string =>
    (declared?.basePath ?? contract.basePath) + path.replace('{version}', version ?? '{version}')
  const plain = contract.endpoints
    .filter((endpoint) => isStatedEndpoint(contract, endpoint))
    .filter(
      (endpoint) => !pathOf(endpoint).includes('{') && !endpoint.declared?.parameters.some(({ required }) => required),
    )
  const create = plain.find((endpoint) => endpoint.does.kind === 'create' && needsNoOtherRecord(contract, endpoint))
  const lists = plain.filter(({ does }) => does.kind === 'list')
  const list = lists.find(({ path }) => path === create?.path) ?? lists[0]

  const commands = [create, list].flatMap((endpoint) => {
    const signed = endpoint && signedBy(endpoint, url + pathOf(endpoint), callers)
    return endpoint && signed
      ? [['curl', ...signed, ...(endpoint === create ? bodyFor(contract, endpoint, version) : [])].join(' ')]
      : []
  })
  return commands.length === 0
    ? undefined
    : ['', 'Try:', ...commands.map((command) => `  ${colors.cyan(command)}`), ''].join('\n')
}

function needsNoOtherRecord(contract: Contract, { request, method }: StatedEndpoint): boolean {
  if (request.kind !== 'shape' || request.multipart || method !== 'POST') return false
  return [...shapeNamed(contract, request.shape).fields.values()].every(
    ({ required, schema, rules }) => !rules.has('webhook url') && !(required && (schema.items ?? schema).reference),
  )
}

function bodyFor(
  contract: Contract,
  { request, templates, settings }: StatedEndpoint,
  version: string | undefined,
): string[] {
  if (request.kind !== 'shape') return []
  const schema = shapeSchema(contract, shapeNamed(contract, request.shape), { use: 'whole', version, closed: true })
  const input = generate(schema, {
    random: Random.secure(),
    now: Date.now(),
    direction: 'request',
    name: request.shape,
  })
  const wrapper = (templates.request && templateFor(contract, templates.request).locate('input')) ?? []
  const value = wrapper.reduceRight<Json>(
    (inner, step) => (typeof step === 'number' ? [inner] : { [step]: inner }),
    input,
  )
  if (settings.requestBodies === 'form' && isObject(value))
    return ['-d', quoted(String(encodeBody(value, { mediaType: 'application/x-www-form-urlencoded' }).body))]
  return ['\\\n    -H', quoted('Content-Type: application/json'), '-d', quoted(stringifyJson(value))]
}

/** The `curl` arguments for the address and a credential, or undefined if no caller can get in with one request. */
function signedBy(
  { access }: StatedEndpoint,
  address: string,
  callers: readonly CallerWithSecret[],
): string[] | undefined {
  if (access.anyone) return [quoted(address)]
  const caller = callers.find(
    ({ roles }) => access.roles.length === 0 || access.roles.some((role) => roles.includes(role)),
  )
  const schemes = access.requirements.flatMap((all) => (all.length === 1 ? all.map(({ scheme }) => scheme) : []))
  return caller && schemes.map((scheme) => credential(scheme, caller, address)).find((each) => each !== undefined)
}

function credential(scheme: Scheme, caller: CallerWithSecret, address: string): string[] | undefined {
  // A secret that may not be shown is left to the shell.
  const [{ id }, secret] = [caller, secretFor(caller, scheme.name)]
  const ending = (text: string): string => (secret === undefined ? `${quoted(text)}"$SECRET"` : quoted(text + secret))
  switch (scheme.kind) {
    case 'Basic':
      return [quoted(address), '-u', ending(`${id}:`)]
    case 'Bearer':
      return [quoted(address), '-H', ending('Authorization: Bearer ')]
    case 'API key':
      if (scheme.in === 'query') return [ending(`${address}?${scheme.parameter}=`)]
      if (scheme.in === 'cookie') return [quoted(address), '-b', ending(`${scheme.parameter}=`)]
      return [quoted(address), '-H', ending(`${scheme.parameter}: ${keyLead(scheme)}`)]
    // These need a token first.
    case 'OAuth 2 client credentials':
    case 'JWT':
      return undefined
    default:
      return scheme satisfies never
  }
}
