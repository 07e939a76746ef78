import { isObject, type Json, own } from '../../base/json.js'
import { fromPointer, valueAt } from '../../base/pointer.js'
import type { Contract } from '../../model/contract.js'
import { type Link, type Parameter, responseFor } from '../../model/declared.js'
import { type Endpoint, nameOf } from '../../model/endpoints.js'
import { flatten } from '../../schema/flatten.js'
import { toText } from '../../wire/text-value.js'
import { headerOf, jsonOf } from '../exchange/message.js'
import { wrapperOf } from '../exchange/read-body.js'
import { innerSchema, isDeclared } from '../exchange/schemas.js'
import { claimOn, showReply, verdictIf } from '../exchange/verdict.js'
import { objectOf, withValue } from '../oracle/values.js'
import { type Call, canCarry, contentOf } from '../run/call.js'
import { isRead } from '../run/line.js'
import type { Outcome, Scene } from '../run/scene.js'
import { foresee } from '../run/stage.js'
import { edgesOf } from '../setup/edges.js'
import { checkable, predictable } from '../setup/endpoints.js'
import { Inputs } from '../setup/inputs.js'
import { fits, harmless, sample } from '../setup/samples.js'
import { Skip, unlessSkipped } from '../skip.js'
import { callOn, callToSpoil, isPredictable, requireHarmless } from './calls.js'
import { type Probe, probeOn } from './probe.js'

const MOST_INVALID = 8

/** Endpoints whose behaviour is open or custom: valid requests get what is declared, and OpenAPI's links lead somewhere. */
export const declaredProbes = (contract: Contract): Probe[] =>
  checkable(contract)
    .filter((endpoint) => !predictable(contract).some((other) => other === endpoint))
    .map((endpoint) => ({
      ...probeOn('wrong_status', endpoint, (scene) => sendValid(scene, endpoint)),
      resources: isRead(endpoint) ? undefined : 'all',
    }))

async function sendValid(scene: Scene, endpoint: Endpoint): Promise<void> {
  const caller = scene.run.cast.callerFor(endpoint)
  let refusal: string | undefined
  for (const isFull of [false, true]) {
    const plain = callOn(scene, endpoint, caller, undefined, isFull)
    const call = requireHarmless(isFull && isRead(endpoint) ? withExamples(scene, plain) : plain)
    const [reason] = (await foresee(scene, call)).due
    if (reason) {
      refusal ??= `no valid request was found: ${reason.why}`
      continue
    }
    const outcome = await scene.send(call)
    if (outcome.isAccepted) await followLinks(scene, outcome)
    else refusal ??= `it answered ${showReply(outcome.reply)}, which the contract does not rule out`
  }
  if (refusal !== undefined) throw new Skip(refusal)
}

/** A read may ask for the records that the contract's examples name, and with an optional parameter or two. */
function withExamples({ random, now }: Scene, call: Call): Call {
  const parameters = call.endpoint.declared?.parameters ?? []
  const exampleOf = ({ examples, schema }: Parameter): Json | undefined =>
    [...examples.map(({ value }) => value), ...(flatten(schema).examples ?? [])].find((value) => fits(schema, value))
  const inPath = parameters
    .filter((parameter) => parameter.in === 'path')
    .map((parameter) => [parameter.name, exampleOf(parameter)] as const)
  const optional = parameters
    .filter((parameter) => parameter.in === 'query' && !parameter.required && flatten(parameter.schema).enum)
    .slice(0, 2)
  const declared = new Map([
    ...(call.declared ?? []),
    ...optional.map((parameter) => [parameter, sample(parameter.schema, parameter.name, random, now)] as const),
  ])
  return { ...call, path: { ...call.path, ...objectOf(inPath) }, declared }
}

async function followLinks(scene: Scene, source: Outcome): Promise<void> {
  const { contract, run } = scene
  const { declared, method } = source.call.endpoint
  const links = (declared && responseFor(declared, source.reply.status)?.links) ?? []
  const leads = links.flatMap((link) =>
    contract.endpoints.filter((endpoint) => nameOf(endpoint) === link.endpoint).map((endpoint) => ({ link, endpoint })),
  )
  const rank = ({ endpoint }: { endpoint: Endpoint }): number =>
    isRead(endpoint) ? 0 : endpoint.method === 'DELETE' ? 2 : 1
  // Only what verify has just made may be written to.
  for (const { link, endpoint } of leads
    .filter((lead) => method === 'POST' || rank(lead) === 0)
    .sort((a, b) => rank(a) - rank(b))) {
    const claim = claimOn('broken_link', source.call.endpoint, `${link.name} of `)
    await scene.attempt(claim, async () => {
      const { reply } = await scene.send(
        linked(callOn(scene, endpoint, run.cast.callerFor(endpoint, source.call.caller)), link, source),
      )
      scene.note(verdictIf(claim, reply.status !== 404, `${nameOf(endpoint)} to find it`, showReply(reply)), endpoint)
    })
  }
}

function linked(call: Call, { parameters, requestBody }: Link, source: Outcome): Call {
  const [path, declared] = [new Map(Object.entries(call.path)), new Map(call.declared)]
  for (const [key, expression] of parameters) {
    const parameter = call.endpoint.declared?.parameters.find(
      ({ name, in: place }) => key === name || key === `${place}.${name}`,
    )
    const value = evaluate(expression, source)
    if (value === undefined) throw new Skip(`the reply has nothing at ${toText(expression)}`)
    if (parameter?.in === 'path') path.set(parameter.name, value)
    else if (parameter) declared.set(parameter, value)
  }
  const unfilled = Object.keys(call.path).find(
    (name) => !parameters.has(name) && !parameters.has(`path.${name}`) && own(source.call.path, name) === undefined,
  )
  if (unfilled !== undefined) throw new Skip(`the link gives no ${unfilled}`)
  for (const [name, value] of Object.entries(source.call.path))
    if (path.has(name) && !parameters.has(name) && !parameters.has(`path.${name}`)) path.set(name, value)
  const body = requestBody === undefined ? undefined : evaluate(requestBody, source)
  return { ...call, path: objectOf(path), declared, input: body === undefined ? call.input : harmless(body) }
}

/** One of OpenAPI's runtime expressions, or a constant. */
function evaluate(expression: Json, source: Outcome): Json | undefined {
  if (typeof expression !== 'string') return expression
  if (!expression.startsWith('$'))
    return expression.replace(/\{(\$[^}]+)\}/g, (_, inner: string) => toText(evaluate(inner, source) ?? ''))
  const [, side, place, name = ''] = /^\$(request|response)\.(body|header|path|query)[#.]?(.*)$/.exec(expression) ?? []
  const message = side === 'request' ? source.request : source.reply
  if (place === 'body') return valueAt(jsonOf(message), fromPointer(name))
  if (place === 'header') return headerOf(message, name)
  return place === 'path'
    ? own(source.call.path, name)
    : [...(source.call.declared ?? [])].find(([parameter]) => parameter.name === name)?.[1]
}

/** What OpenAPI declares of parameters and bodies, broken in a few ways each. */
export const invalidInputProbes = (contract: Contract): Probe[] =>
  checkable(contract)
    .filter(
      (endpoint) =>
        endpoint.declared &&
        (contentOf(endpoint) || endpoint.declared.parameters.some((parameter) => parameter.in !== 'path')),
    )
    .map((endpoint) => probeOn('invalid_value_accepted', endpoint, (scene) => sendInvalid(scene, endpoint)))

async function sendInvalid(scene: Scene, endpoint: Endpoint): Promise<void> {
  const { contract, random, now } = scene
  scene.run.cast.callerFor(endpoint)
  const base = await callToSpoil(scene, endpoint)
  if ((await foresee(scene, base)).due.some(({ error }) => error === 'invalid'))
    throw new Skip('no valid request was found to start from')
  const inputs = new Inputs(scene, new Map(), false)
  const ofParameters = (endpoint.declared?.parameters ?? [])
    .filter((parameter) => parameter.in === 'query' || (parameter.in === 'header' && parameter.required))
    .flatMap((parameter) => {
      const without = [...(base.declared ?? [])].filter(([other]) => other !== parameter)
      const valid = sample(parameter.schema, parameter.name, random, now)
      // As text, only a scalar has one agreed way to be wrong.
      const wrong =
        typeof valid === 'object'
          ? []
          : edgesOf(inputs, parameter.schema, valid).flatMap(({ value }) =>
              value === undefined || value === '' || !/^[ -~]*$/.test(toText(value)) ? [] : [value],
            )
      return [
        ...(parameter.required ? [without] : []),
        ...wrong.slice(0, 3).map((value) => [...without, [parameter, value] as const]),
      ].map((declared) => ({ ...base, declared: new Map(declared) }))
    })
  const schema = wrapperOf(contract, endpoint).reduce(
    (outer, step) => innerSchema(outer, step) ?? {},
    contentOf(endpoint)?.schema ?? {},
  )
  const full = isPredictable(scene, endpoint)
    ? base
    : { ...callOn(scene, endpoint, base.caller, undefined, true), path: base.path }
  const start = (await foresee(scene, full)).due.length > 0 ? base : full
  const edges = isDeclared(endpoint, 'request') && start.input !== undefined ? edgesOf(inputs, schema, start.input) : []
  const ofBody = edges
    .map(({ path, value }) => ({ ...start, input: withValue(start.input, path, value) }))
    .filter(
      ({ input }, index) =>
        canCarry(endpoint, input) ||
        (isObject(input) && edges[index]?.value === undefined && canCarry(endpoint, start.input)),
    )
  for (const calls of [ofParameters, ofBody]) {
    const order = new Map<Call, number>(calls.map((call) => [call, random.fraction()]))
    let sent = 0
    for (const call of [...order.keys()]
      .sort((a, b) => (order.get(a) ?? 0) - (order.get(b) ?? 0))
      .slice(0, 6 * MOST_INVALID)) {
      const { due } = await foresee(scene, call)
      if (due.length === 1 && due[0]?.error === 'invalid' && sent++ < MOST_INVALID)
        await unlessSkipped(() => scene.send(call))
    }
  }
}
