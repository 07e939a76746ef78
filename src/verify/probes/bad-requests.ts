import { own } from '../../base/json.js'
import type { Contract } from '../../model/contract.js'
import type { Endpoint } from '../../model/endpoints.js'
import { errorRuleFor } from '../../model/errors.js'
import { ifStated } from '../../model/open.js'
import { fieldInPath } from '../../model/path-lookups.js'
import { flatten } from '../../schema/flatten.js'
import { isFormType, isJsonType } from '../../wire/media-type.js'
import { parameterNames } from '../../wire/path-template.js'
import type { HttpRequest } from '../exchange/message.js'
import { isRead } from '../exchange/message.js'
import { isUpload } from '../exchange/read-files.js'
import { actionOf, contentOf } from '../exchange/schemas.js'
import { withHeaders } from '../http/credentials.js'
import { objectOf } from '../oracle/values.js'
import { type Call, requestFor } from '../run/call.js'
import type { ProbeContext } from '../run/probe-context.js'
import { foresee } from '../run/setup-context.js'
import { isAtRecord } from '../safety/addresses.js'
import { UNKNOWN_FIELD } from '../setup/edges.js'
import { checkable } from '../setup/endpoints.js'
import { freshText, missingValue } from '../setup/samples.js'
import { Skip, unlessSkipped } from '../skip.js'
import { callToSpoil, isPredictable, requireWorking, sendIfRefused } from './calls.js'
import { type Probe, probeOn } from './probe.js'
import { expectNoChange, readBack } from './read-back.js'

const LARGEST_BODY = 16 * 1024 * 1024

type Alteration = (request: HttpRequest) => HttpRequest

/** Probes that call each endpoint with one fault in the form of the request, or with a path that fits no record. */
export const badRequestProbes = (contract: Contract): Probe[] =>
  checkable(contract).map((endpoint) =>
    probeOn('bad_request_accepted', endpoint, (context) => spoil(context, endpoint)),
  )

async function spoil(context: ProbeContext, endpoint: Endpoint): Promise<void> {
  const { contract, run } = context
  const isJson = isJsonType(contentOf(endpoint)?.mediaType ?? '')
  // OpenAPI alone promises nothing about other paths, methods and media types, so those need a row in part 7.
  const isStated = (condition: string): boolean =>
    !endpoint.declared || errorRuleFor(endpoint.errors, condition) !== undefined
  const isOpen = !isPredictable(context, endpoint)
  const readsOne = isRead(endpoint) && isAtRecord(contract, endpoint)
  if (!isJson && isOpen && endpoint.declared && !readsOne) return
  run.callerPool.callerFor(endpoint)
  requireWorking(context, endpoint)
  const base = await callToSpoil(context, endpoint)
  // OpenAPI does not say that a made-up id is `not found`, but whatever comes back must be as declared.
  if (isOpen && readsOne) await context.send(withMissingKey(base))
  if (!isJson && isOpen && endpoint.declared) return
  const sendAltered = async (error: string, alter: Alteration): Promise<void> => {
    const { requiredRefusals } = await foresee(context, { ...base, alter })
    if (requiredRefusals.some((refusal) => refusal.error === error)) await context.send({ ...base, alter })
  }
  if (isJson) await sendAltered('malformed', (request) => ({ ...request, body: Buffer.from('{"ninefold": ') }))
  await sendAltered('wrong media type', (request) => withHeaders(request, { 'content-type': 'text/x-ninefold' }))
  if (ifStated(contract.versioning.selectedBy)?.in !== 'media type parameter' || !base.namesVersion)
    await sendAltered('not acceptable', (request) => withHeaders(request, { accept: 'text/x-ninefold' }))
  // A contract that admits to other refusals is not whole, so its service may also have other paths and methods.
  const isWhole = !endpoint.errors.hasOthers
  if (
    isWhole &&
    isStated('wrong method') &&
    contract.endpoints.find(({ path }) => path === endpoint.path) === endpoint
  ) {
    const taken = contract.endpoints.filter(({ path }) => path === endpoint.path).map(({ method }) => method)
    // Never DELETE, which a service might offer on a whole collection without saying so.
    const method = ['GET', 'PATCH', 'PUT', 'POST'].find((other) => !taken.includes(other))
    if (method)
      await unlessSkipped(() =>
        sendAltered('wrong method', (request) =>
          withHeaders({ ...request, method, body: Buffer.alloc(0) }, { 'content-type': undefined }),
        ),
      )
  }
  if (isWhole && isStated('not found') && endpoint === checkable(contract).find(({ method }) => method === 'GET'))
    await sendAltered('not found', (request) => ({
      ...request,
      target: request.target.replace(/(\?|$)/, `/${freshText()}/${freshText()}$1`),
    }))
  if (isOpen) return
  for (const call of toNoRecord(context, base)) await sendIfRefused(context, call)
  await expectNoChange(context, base)
}

function withMissingKey(call: Call): Call {
  const parameter = call.endpoint.declared?.parameters.findLast((one) => one.in === 'path' && !flatten(one.schema).enum)
  const key = objectOf(parameter ? [[parameter.name, missingValue(parameter.schema, parameter.name)]] : [])
  return { ...call, path: { ...call.path, ...key } }
}

/** The call with each parameter of its path in turn replaced: by a value that fits no record, and by one of another form. */
function toNoRecord({ contract }: ProbeContext, base: Call): Call[] {
  const { endpoint, path } = base
  if (actionOf(endpoint) === 'put') return []
  return parameterNames(endpoint.path).flatMap((parameter) => {
    const { field } = fieldInPath(contract, endpoint, parameter) ?? {}
    if (
      !field ||
      own(path, parameter) === undefined ||
      (!field.schema.reference &&
        !endpoint.pathSteps.has(parameter) &&
        ['create', 'list'].includes(actionOf(endpoint) ?? ''))
    )
      return []
    const values = [missingValue(field.schema, field.name), ...(endpoint.declared ? [] : ['no such id!'])]
    return values.map((value) => ({ ...base, path: { ...path, ...objectOf([[parameter, value]]) } }))
  })
}

/** Probes that pad a valid body to one byte more than `Body size`, and then to exactly that size. */
export const bodySizeProbes = (contract: Contract): Probe[] =>
  checkable(contract).flatMap((endpoint) => {
    const [limit, type] = [endpoint.limits.bodySize, contentOf(endpoint)?.mediaType ?? '']
    if (!limit || !(isJsonType(type) || isFormType(type))) return []
    const claim = { check: 'wrong_body_limit', subject: `${limit.value} bytes`, at: limit.at } as const
    const run = async (context: ProbeContext): Promise<void> => {
      if (limit.value > LARGEST_BODY) throw new Skip('verify sends no body of more than 16 MiB')
      context.run.callerPool.callerFor(endpoint)
      requireWorking(context, endpoint)
      const base = await callToSpoil(context, endpoint)
      if (isUpload(endpoint, requestFor(contract, base))) {
        // Boundaries and headers do not count, so it is a part that makes the body too large.
        await context.send({ ...base, extra: { [UNKNOWN_FIELD]: 'x'.repeat(limit.value + 1) } })
        return
      }
      if (requestFor(contract, base).body.length + 20 > limit.value)
        throw new Skip('no valid body was found that is below the limit')
      const padded = (size: number, headers = {}): Call => ({
        ...base,
        proves: claim,
        alter: (request) => ({
          ...withHeaders(request, headers),
          body: Buffer.concat(
            [
              request.body,
              Buffer.from(isJsonType(type) ? '' : '&ninefold='),
              Buffer.alloc(size, isJsonType(type) ? ' ' : 'x'),
            ],
            size,
          ),
        }),
      })
      await context.send(padded(limit.value + 1))
      // A service that goes by Content-Length alone takes a body of any size in chunks.
      if (errorRuleFor(endpoint.errors, 'too large'))
        await context.send(padded(limit.value + 1, { 'transfer-encoding': 'chunked' }))
      // A form can be padded only with a field, which must then be one that is ignored.
      const canPad = isJsonType(type) || endpoint.settings.unknownFields === 'ignored'
      if (canPad && (await foresee(context, padded(limit.value))).isAccepted)
        await readBack(context, (await context.send(padded(limit.value))).entry)
    }
    return [{ claim, endpoint, run }]
  })
