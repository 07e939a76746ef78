import { own } from '../../base/json.js'
import type { Contract } from '../../model/contract.js'
import { type Endpoint, nameOf } from '../../model/endpoints.js'
import { isRead, isSuccess } from '../exchange/message.js'
import { claimOn, showReply, verdictIf } from '../exchange/verdict.js'
import { build } from '../explore/build.js'
import { type Linked, linksFrom } from '../explore/links.js'
import { rebuilt, startAt } from '../explore/reach.js'
import { recipeFor } from '../explore/slots.js'
import { objectOf } from '../oracle/values.js'
import type { Call } from '../run/call.js'
import type { ProbeContext } from '../run/probe-context.js'
import { levelsOf } from '../safety/addresses.js'
import { openEndpoints } from '../setup/endpoints.js'
import { harmless } from '../setup/samples.js'
import { Skip } from '../skip.js'
import { type Probe, probeOn } from './probe.js'

/** Probes that follow the links that OpenAPI declares for a reply. Each must lead to something that exists. */
export const linkProbes = (contract: Contract): Probe[] =>
  openEndpoints(contract)
    .filter(({ declared, method }) => method !== 'DELETE' && declared?.responses.some(({ links }) => links.length > 0))
    .map((endpoint) => probeOn('broken_link', endpoint, (context) => followLinks(context, endpoint)))

async function followLinks(context: ProbeContext, from: Endpoint): Promise<void> {
  const working = context.run.attempts.workingAt(from)
  const source = working && (await context.send(rebuilt(context, from, working)))
  if (!source || !isSuccess(source.reply)) throw new Skip('the operation that has the link gave no success')
  const rank = ({ endpoint }: Linked): number => (isRead(endpoint) ? 0 : endpoint.method === 'DELETE' ? 2 : 1)
  for (const linked of linksFrom(context.contract, source.call, source).sort((a, b) => rank(a) - rank(b))) {
    const { link, endpoint } = linked
    const claim = claimOn('broken_link', from, `${link.name} of `)
    await context.attempt(claim, async () => {
      const { reply } = await context.send(callAlong(context, linked))
      context.note(verdictIf(claim, reply.status !== 404, `${nameOf(endpoint)} to find it`, showReply(reply)), endpoint)
    })
  }
}

function callAlong(context: ProbeContext, { endpoint, values, body }: Linked): Call {
  const names = levelsOf(context.contract, endpoint).at(-1)?.allNames ?? []
  const lacking = names.find((name) => own(values, name) === undefined)
  if (lacking !== undefined) throw new Skip(`the link gives no ${lacking}`)
  const path = objectOf(names.map((name) => [name, own(values, name)]))
  const recipe = context.run.attempts.workingAt(endpoint)?.recipe ?? recipeFor('named')
  const { call } = build(context, startAt(context, endpoint, path), recipe)
  const declared = new Map(call.declared)
  for (const parameter of endpoint.declared?.parameters ?? []) {
    const value = parameter.in === 'path' ? undefined : own(values, parameter.name)
    if (value !== undefined) declared.set(parameter, value)
  }
  return { ...call, declared, input: body === undefined ? call.input : harmless(body) }
}
