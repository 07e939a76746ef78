import { Failure } from '../base/failure.js'
import { entriesOf, isObject, type Json, type JsonObject, mapping, own } from '../base/json.js'
import { suggest } from '../base/nearest.js'
import { type Path, valueAt } from '../base/pointer.js'
import { isError } from '../load/diagnostics/report.js'
import { showDiagnostics } from '../load/diagnostics/show.js'
import type { Loaded } from '../load/loaded.js'
import { saysOpen } from '../load/tables/cell.js'
import { type Endpoint, nameOf } from '../model/endpoints.js'
import { isOpen } from '../model/open.js'
import { overlayOf } from './overlay.js'
import type { Proposal, Topic } from './proposal.js'

// While part 2 is open, so is a `does` or a table of moves that names a resource. The model then cannot tell it from
// one that nobody wrote, so this reads the document.

const asObject = (value: Json | undefined): JsonObject => (isObject(value) ? value : {})

const writtenAt = ({ openapi }: Loaded, path: Path): JsonObject =>
  asObject(valueAt(openapi?.document, [...path, 'x-ninefold']))

const writtenFor = (loaded: Loaded, { declared }: Endpoint): JsonObject =>
  declared ? writtenAt(loaded, declared.documentPath) : {}

function actionIn({ does }: JsonObject): { verb: string; resource: string } | undefined {
  const parts = typeof does === 'string' && !saysOpen(does) ? /^(.*?) *(\S+)$/.exec(does.trim()) : null
  return parts ? { verb: (parts[1] ?? '').toLowerCase(), resource: parts[2] ?? '' } : undefined
}

const without = (keys: JsonObject, drops: (key: string) => boolean): JsonObject =>
  Object.fromEntries(entriesOf(keys).filter(([key]) => !drops(key)))

/** The proposals, less all that would replace or add to what is written. */
export function aroundWritten(loaded: Loaded, topics: readonly Topic[]): Topic[] {
  const states = asObject(writtenAt(loaded, []).states)
  const around = (proposal: Proposal): Proposal[] => {
    const { endpoint, keys } = proposal
    if (endpoint) return aroundOperation(proposal, writtenFor(loaded, endpoint))
    const unwritten = without(asObject(keys.states), (name) => own(states, name) !== undefined)
    // An overlay can add to a list of settings, but not to a lone mapping.
    const endpoints = isObject(writtenAt(loaded, []).endpoints) ? undefined : keys.endpoints
    return [
      { ...proposal, keys: { ...keys, endpoints, states: entriesOf(unwritten).length > 0 ? unwritten : undefined } },
    ]
  }
  return topics.map((topic) => ({ ...topic, proposals: topic.proposals.flatMap(around) }))
}

function aroundOperation(proposal: Proposal, written: JsonObject): Proposal[] {
  const [stated, guessed] = [actionIn(written), actionIn(proposal.keys)]
  const isWritten = (key: string): boolean => (key === 'does' ? stated : own(written, key)) !== undefined
  const parameters = mapping(
    entriesOf(
      without(asObject(proposal.keys.parameters), (name) => own(asObject(written.parameters), name) !== undefined),
    ),
  )
  const unwritten = { ...without(proposal.keys, isWritten), parameters }
  if (!stated) return [{ ...proposal, keys: unwritten }]
  // The path and the wrappers mean the same under another action, as long as it is on the same records.
  if (stated.resource !== guessed?.resource || (stated.verb === 'list') !== (guessed.verb === 'list')) return []
  const keys = without(unwritten, (key) => key === 'sets' && stated.verb !== guessed.verb)
  const evidence = [`What it does is stated. The rest is as for "${proposal.keys.does}".`]
  return entriesOf(keys).length > 0 ? [{ ...proposal, keys, evidence }] : []
}

/**
 * The proposals that the contract's own `x-ninefold` depends on, and the contract with them applied. It throws if the
 * two do not fit, since going on would silently drop the author's correction.
 */
export async function neededByWritten(
  loaded: Loaded,
  proposals: readonly Proposal[],
): Promise<{ loaded: Loaded; proposals: readonly Proposal[] }> {
  const { contract, openapi, diagnostics } = loaded
  // A proposal of embeds only adds to a resource, and needs others.
  const namesIn = ({ keys }: Proposal): string[] =>
    entriesOf(asObject(keys.resources)).flatMap(([name, resource]) => (asObject(resource).embeds ? [] : [name]))
  const inferred = new Set(proposals.flatMap(namesIn))
  const waiting = inferred.size > 0 ? waitingFor(loaded) : new Map<string, string>()
  if (!openapi || waiting.size === 0) return { loaded, proposals: [] }
  for (const [name, user] of waiting) {
    if (!inferred.has(name))
      throw new Failure(
        `${user} names the resource "${name}", which is neither stated nor inferred.`,
        `${suggest(name, inferred)} Otherwise state it under "resources" in x-ninefold.`,
      )
  }
  const needed = proposals.filter((one) =>
    one.endpoint ? one.keys.does === undefined : namesIn(one).some((name) => waiting.has(name)),
  )
  const applied = await openapi.withOverlay(overlayOf(contract, needed))
  const errors = applied.diagnostics.filter(isError)
  if (errors.length === 0) return { loaded: { ...applied, diagnostics }, proposals: needed }
  throw new Failure(
    `What x-ninefold states does not fit the resources that are inferred.\n\n${showDiagnostics(errors, applied.sources)}\n`,
    'Correct it, or state the resource too. "ninefold draft" on the plain OpenAPI file shows what is inferred.',
  )
}

/** The resources that are named and not stated, each with a place that names it. */
function waitingFor(loaded: Loaded): Map<string, string> {
  const { endpoints, shapes } = loaded.contract
  const waiting = new Map(Object.keys(asObject(writtenAt(loaded, []).states)).map((name) => [name, '"states"']))
  for (const endpoint of endpoints) {
    const action = isOpen(endpoint.does) ? actionIn(writtenFor(loaded, endpoint)) : undefined
    if (action?.verb) waiting.set(action.resource, nameOf(endpoint))
  }
  return new Map([...waiting].filter(([name]) => !shapes.has(name)))
}
