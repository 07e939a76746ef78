import { isObject } from '../../base/json.js'
import { valueAt } from '../../base/pointer.js'
import type { Contract } from '../../model/contract.js'
import { isDeclared } from '../../model/endpoint-facts.js'
import type { Endpoint } from '../../model/endpoints.js'
import { isJsonType } from '../../wire/media-type.js'
import { toText } from '../../wire/text-value.js'
import { isRead } from '../exchange/message.js'
import { bodySchema, contentOf } from '../exchange/schemas.js'
import { build } from '../explore/build.js'
import { recipeFor } from '../explore/slots.js'
import { withValue } from '../oracle/values.js'
import { type Call, canCarry } from '../run/call.js'
import type { ProbeContext } from '../run/probe-context.js'
import { foresee } from '../run/setup-context.js'
import { edgesOf, isWrongAsText } from '../setup/edges.js'
import { checkable } from '../setup/endpoints.js'
import { Inputs } from '../setup/inputs.js'
import { sample } from '../setup/samples.js'
import { Skip, unlessSkipped } from '../skip.js'
import { callToSpoil, isPredictable, requireWorking } from './calls.js'
import { type Probe, probeOn } from './probe.js'

const MOST_INVALID = 8

/** Probes that break what OpenAPI declares of each endpoint's parameters and body, in a few ways each. */
export const invalidInputProbes = (contract: Contract): Probe[] =>
  checkable(contract)
    .filter(
      (endpoint) =>
        endpoint.declared &&
        (contentOf(endpoint) || endpoint.declared.parameters.some((parameter) => parameter.in !== 'path')),
    )
    .map((endpoint) => probeOn('invalid_value_accepted', endpoint, (context) => sendInvalid(context, endpoint)))

/** Makes a valid call invalid in one way. */
type Spoiler = (call: Call) => Call

async function sendInvalid(context: ProbeContext, endpoint: Endpoint): Promise<void> {
  context.run.callerPool.callerFor(endpoint)
  requireWorking(context, endpoint)
  const base = await callToSpoil(context, endpoint)
  if ((await foresee(context, base)).requiredRefusals.some(({ error }) => error === 'invalid'))
    throw new Skip('no valid request was found to start from')
  for (const spoilers of [ofParameters(context, endpoint), ofBody(context, base)]) {
    const order = new Map(spoilers.map((spoil) => [spoil, context.random.fraction()]))
    let sent = 0
    for (const spoil of spoilers
      .toSorted((a, b) => (order.get(a) ?? 0) - (order.get(b) ?? 0))
      .slice(0, 6 * MOST_INVALID)) {
      const [refusal, ...more] = (await foresee(context, spoil(base))).requiredRefusals
      if (refusal?.error !== 'invalid' || more.length > 0 || sent++ >= MOST_INVALID) continue
      // A service may accept the call, so each starts from a new one, with a new name.
      const start = isPredictable(context, endpoint) || isRead(endpoint) ? base : await callToSpoil(context, endpoint)
      await unlessSkipped(() => context.send(spoil(start)))
    }
  }
}

function ofParameters(context: ProbeContext, endpoint: Endpoint): Spoiler[] {
  const inputs = new Inputs(context, new Map(), false)
  return (endpoint.declared?.parameters ?? [])
    .filter((parameter) => parameter.in === 'query' || (parameter.in === 'header' && parameter.required))
    .flatMap((parameter) => {
      const valid = sample(parameter.schema, parameter.name, context.random, context.now)
      // As text, only a scalar has one agreed way to be wrong.
      const wrong = (typeof valid === 'object' ? [] : edgesOf(inputs, parameter.schema, valid))
        .map(({ value }) => value)
        .filter((value) => value !== undefined && /^[ -~]+$/.test(toText(value)) && isWrongAsText(valid, value))
      return [...(parameter.required ? [undefined] : []), ...wrong.slice(0, 3)].map(
        (value): Spoiler =>
          (call) => {
            const others = [...(call.declared ?? [])].filter(([other]) => other !== parameter)
            return { ...call, declared: new Map(value === undefined ? others : [...others, [parameter, value]]) }
          },
      )
    })
}

function ofBody(context: ProbeContext, base: Call): Spoiler[] {
  const { endpoint, input } = base
  if (!isDeclared(endpoint, 'request') || input === undefined) return []
  const optional = isPredictable(context, endpoint) ? undefined : build(context, base, recipeFor('full')).call.input
  const full = isObject(optional) && isObject(input) ? { ...optional, ...input } : input
  const isJson = isJsonType(contentOf(endpoint)?.mediaType ?? '')
  return edgesOf(new Inputs(context, new Map(), false), bodySchema(context.contract, endpoint) ?? {}, full)
    .filter(({ path, value }) => isJson || value === undefined || isWrongAsText(valueAt(full, path), value))
    .flatMap(({ path, value }): Spoiler[] => {
      // Only the spoilt member is added, so that a refusal is for nothing else.
      const top = path.slice(0, 1)
      const member = valueAt(withValue(full, path, value), top)
      const spoil: Spoiler = (call) => ({ ...call, input: withValue(call.input, top, member) })
      return canCarry(endpoint, spoil(base).input) || (value === undefined && path.length > 0) ? [spoil] : []
    })
}
