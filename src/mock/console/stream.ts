import { placeOf } from '../../base/position.js'
import type { Engine } from '../../engine/context.js'
import type { Requirement } from '../../model/authentication.js'
import { eachScheme } from '../../model/authentication.js'
import type { Contract } from '../../model/contract.js'
import { nameOf } from '../../model/endpoints.js'
import type { Events } from '../../model/events.js'
import { defaultVersionOf } from '../../model/versions.js'
import { fillPath } from '../../wire/path-template.js'
import { showLimits } from './facts.js'
import type { Example, ListedEndpoint, OpenedEndpoint, Pairs } from './protocol.js'

// The stream is stated in part 6, but is called like an endpoint, so the page lists it with them.
type Stream = NonNullable<Events['stream']>

const EVENTS_REPLAYED = 3

const nameFor = ({ path }: Stream): string => nameOf({ method: 'GET', path })

export const streamNamed = ({ events: { stream } }: Contract, name: string): Stream | undefined =>
  stream && nameFor(stream) === name ? stream : undefined

export const waysIntoStream = ({ authentication }: Contract): Requirement[] => eachScheme(authentication.schemes)

export const listedStream = (stream: Stream): ListedEndpoint => ({
  name: nameFor(stream),
  method: 'GET',
  path: stream.path,
  group: 'Events',
  about: 'the stream of events',
  status: 'stated',
})

export function openedStream(contract: Contract, { at }: Stream): OpenedEndpoint {
  const facts: Pairs = [
    ['Roles', waysIntoStream(contract).length > 0 ? 'any known caller' : 'anyone'],
    ['Events', [...new Set(contract.events.rules.map(({ type }) => type))].join(', ')],
    ['Limits', showLimits({ rates: contract.limits.rates }).join(', ')],
  ]
  const description = 'The stream resumes after this event. Without it, it starts now.'
  return {
    description: 'The events of the records that the caller can read. Send shows what comes at once, and curl follows.',
    evidence: [],
    facts: facts.filter(([, text]) => text !== ''),
    parameters: [{ name: 'Last-Event-ID', in: 'header', type: 'string', required: false, description }],
    at: placeOf(at),
  }
}

/** An example request for the stream. It resumes a few events back if it can, so that there is something to see. */
export async function streamExample({ contract, store: { reader } }: Engine, { path }: Stream): Promise<Example> {
  const [from] = await reader.eventsAfter(Math.max(0, (await reader.lastPosition()) - EVENTS_REPLAYED - 1), 1)
  const target = contract.basePath + fillPath(path, { version: defaultVersionOf(contract) ?? '' })
  const headers: Pairs = [['Accept', 'text/event-stream'], ...(from ? [['Last-Event-ID', from.id] as const] : [])]
  return { request: { method: 'GET', target, headers }, lacks: [] }
}
