import { type Json, type JsonObject, type MutableObject, own, setOwn } from '../../base/json.js'
import { type Path, toPointer } from '../../base/pointer.js'
import type { Call } from '../../engine/execute.js'
import { invalid } from '../../engine/refusal.js'
import { isWebAddress } from '../../engine/rule-effects.js'
import { translateBack } from '../../engine/translate.js'
import { inputAt } from '../../expr/declared-bodies.js'
import { mayReadOrigin } from '../../expr/programs.js'
import { type Contract, resourceNamed, shapeNamed } from '../../model/contract.js'
import type { Parameter } from '../../model/declared.js'
import { pagingOf, takesParametersInBody, writesMany } from '../../model/endpoint-facts.js'
import type { Endpoint } from '../../model/endpoints.js'
import { ifStated } from '../../model/open.js'
import type { StatedEndpoint } from '../../model/openness.js'
import { type Field, fieldWith, type Resource, type Shape } from '../../model/resources.js'
import type { Violation } from '../../schema/explain.js'
import { isPrivateTarget } from '../events/targets.js'
import type { Exchange } from '../exchange.js'
import type { Service } from '../service.js'
import { decodeParameterBody } from './body-parameters.js'
import { decodeDeclaredBody, decodeDeclaredParameters } from './declared-request.js'
import { unusedParameters } from './ignored-parameters.js'
import type { PathParams } from './path-values.js'
import { pathValuesOf } from './path-values.js'
import { QueryReader } from './query.js'
import { type DecodedBody, decodeShapedBody } from './shaped-body.js'
import { ruleOfBody, ruleOfParameter } from './violated-rule.js'

const NO_BODY: DecodedBody = { violations: [] }
const NOTHING: JsonObject = {}
const NO_PATH: Call['path'] = new Map()

interface Decoded {
  readonly call: Call
  readonly pathValues: ReadonlyMap<string, Json>
}

/** Parses and checks the body and the parameters, and reports all that is wrong with them at once. */
export async function decodeCall(
  service: Service,
  exchange: Exchange,
  endpoint: StatedEndpoint,
  raw: PathParams,
): Promise<Decoded> {
  const { contract } = service.engine
  const { does, request } = endpoint
  const resource = 'resource' in does ? resourceNamed(contract, does.resource) : undefined
  const shape = request.kind === 'shape' ? shapeNamed(contract, request.shape) : undefined
  const body = shape
    ? await decodeShapedBody(service, exchange, endpoint, shape, resource)
    : request.kind === 'declared'
      ? await decodeDeclaredBody(service, exchange, endpoint, resource)
      : takesParametersInBody(endpoint)
        ? await decodeParameterBody(service, exchange, endpoint)
        : NO_BODY
  const pathValues = pathValuesOf(endpoint, contract, raw)
  const { params, listing, filters, expansions, cascades, ignored, violations } = readParameters(
    contract,
    exchange,
    endpoint,
    resource,
    raw,
    pathValues,
  )
  refuseAny(contract, endpoint, violations, body.violations)
  const call: Call = {
    endpoint,
    caller: exchange.caller,
    version: exchange.version,
    origin: mayReadOrigin(contract) ? exchange.origin : undefined,
    params,
    path: byField(endpoint, resource, pathValues),
    listing,
    filters,
    expansions,
    cascades,
    ignored,
    items: body.items?.map((item, index) => ({
      ...item,
      pointerTo: (place) => toPointer([...inputAt(endpoint).filter((step) => step !== 0), index, ...place]),
    })),
    input: body.input,
    sent: body.sent ?? NOTHING,
    ifMatch: exchange.headers['if-match'],
    ifNoneMatch: exchange.headers['if-none-match'],
    pointerTo: (place) => pointerAsSent(contract, endpoint, shape ?? resource, place, exchange.version),
  }
  exchange.inputs = call
  if (resource && body.sent) await checkWebhookTarget(service, resource, call)
  return { call, pathValues }
}

function readParameters(
  contract: Contract,
  exchange: Exchange,
  endpoint: StatedEndpoint,
  resource: Resource | undefined,
  raw: PathParams,
  pathValues: ReadonlyMap<string, Json>,
): Pick<Call, 'params' | 'listing' | 'filters' | 'expansions' | 'cascades' | 'ignored'> & {
  violations: readonly Violation[]
} {
  const { does, declared } = endpoint
  const params: MutableObject = {}
  for (const [name, value] of pathValues) setOwn(params, name, value)
  const parameters =
    declared && decodeDeclaredParameters(exchange, declared, raw, (each) => isJudgedByTables(contract, endpoint, each))
  for (const [{ name }, value] of parameters?.values ?? [])
    if (!endpoint.pathFields.has(name) && !endpoint.pathSteps.has(name)) setOwn(params, name, value)
  const query = new QueryReader(contract, exchange, endpoint, params)
  query.readValues()
  const listing = resource && does.kind === 'list' ? query.readListing(resource) : undefined
  const filters =
    resource && !listing && endpoint.parameters.length > 0 && writesMany(endpoint)
      ? query.readFilters(resource)
      : undefined
  const expands =
    resource && (resource.presentation.embeds.size > 0 || endpoint.parameters.some(({ kind }) => kind === 'expand'))
  const expansions = expands ? query.readExpansions(resource) : undefined
  const cascades = expansions && resource && does.kind === 'delete' ? query.readCascades(resource) : undefined
  if (listing || filters) query.ignored.push(...unusedParameters(contract, endpoint, exchange))
  // To leave a filter out would write to more records than were meant.
  const refused = filters ? query.ignored.map((path) => ({ path, message: 'is not understood' })) : []
  const violations = [...(parameters?.violations ?? []), ...query.violations, ...refused]
  return { params, listing, filters, expansions, cascades, ignored: query.ignored, violations }
}

function byField(
  { pathFields }: Endpoint,
  resource: Resource | undefined,
  values: ReadonlyMap<string, Json>,
): Call['path'] {
  if (!resource || pathFields.size === 0) return NO_PATH
  const path = new Map<Field, Json>()
  for (const [name, field] of pathFields) path.set(resource.fields.get(field) as Field, values.get(name) ?? null)
  return path
}

/** For an endpoint whose behaviour is open: checks what OpenAPI declares, if anything, and gives the path's values. */
export async function decodeOpen(
  service: Service,
  exchange: Exchange,
  endpoint: Endpoint,
  raw: PathParams,
): Promise<ReadonlyMap<string, Json>> {
  const values = new Map(pathValuesOf(endpoint, undefined, raw))
  if (!endpoint.declared) return values
  const body = await decodeDeclaredBody(service, exchange, endpoint, undefined)
  const parameters = decodeDeclaredParameters(exchange, endpoint.declared, raw, () => false)
  refuseAny(service.engine.contract, endpoint, parameters.violations, body.violations)
  for (const [parameter, value] of parameters.values) if (parameter.in === 'path') values.set(parameter.name, value)
  return values
}

function refuseAny(
  contract: Contract,
  endpoint: Endpoint,
  ofParameters: readonly Violation[],
  ofBody: readonly Violation[],
): void {
  const at = ofParameters[0]
    ? ruleOfParameter(endpoint, ofParameters[0])
    : ofBody[0] && ruleOfBody(contract, endpoint, ofBody[0])
  if (!at) return
  const byPath = new Map([...ofParameters, ...ofBody].reverse().map((violation) => [violation.path, violation]))
  throw invalid([...byPath.values()].reverse(), { at })
}

/**
 * Whether a declared parameter is checked by the contract's tables instead of its OpenAPI schema. A path's value that
 * fits no record is `not found`, whatever its form, and a version has its own errors.
 */
function isJudgedByTables(contract: Contract, endpoint: StatedEndpoint, { name, in: place }: Parameter): boolean {
  const selector = ifStated(contract.versioning.selectedBy)
  if (
    selector?.in === place &&
    name.toLowerCase() === (selector.in === 'path' ? 'version' : selector.name.toLowerCase())
  )
    return true
  if (place === 'path')
    return (
      endpoint.pathSteps.has(name) ||
      (endpoint.pathFields.has(name) && !['custom', 'create', 'put'].includes(endpoint.does.kind))
    )
  // A filter with operators may be given twice, for its two bounds, whatever its schema says.
  if (endpoint.parameters.some((each) => each.name === name && each.kind === 'filter' && each.takesOperator))
    return true
  if (place !== 'query' || endpoint.lead === 'declaration') return false
  const paging = pagingOf(endpoint)
  return (
    name === paging?.positionParameter ||
    name === paging?.backParameter ||
    name === paging?.endParameter ||
    name === paging?.sizeParameter ||
    endpoint.parameters.some((each) => each.name === name)
  )
}

function pointerAsSent(
  contract: Contract,
  endpoint: StatedEndpoint,
  shape: Shape | undefined,
  place: Path,
  version: string | undefined,
): string {
  const [first, ...rest] = shape ? translateBack(contract, shape, place, version) : place
  const sentAs = [...endpoint.inputFields].find(([, field]) => field === first)?.[0] ?? first
  return toPointer([...inputAt(endpoint), ...(sentAs === undefined ? [] : [sentAs]), ...rest])
}

/** Refuses a webhook URL with a private address. It runs before the transaction, since resolving a name takes time. */
async function checkWebhookTarget({ targets }: Service, resource: Resource, call: Call): Promise<void> {
  const field = targets.allowPrivate ? undefined : fieldWith(resource, 'webhook url')
  const url = field && own(call.sent, field.name)
  if (!field || !isWebAddress(url)) return
  if (await isPrivateTarget(new URL(url), targets)) {
    const message = 'must be a public address, not a private or loopback one'
    throw invalid([{ path: call.pointerTo?.([field.name]) ?? '', message }], { at: field.at })
  }
}
