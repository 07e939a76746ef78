import { describeEndpoint } from '../../emit/describe/describe-endpoint.js'
import { describeEvent, eventsByType } from '../../emit/describe/describe-event.js'
import { existsIn } from '../../model/endpoint-facts.js'
import { type Endpoint, nameOf } from '../../model/endpoints.js'
import { isOpen } from '../../model/open.js'
import type { Version } from '../../model/versioning.js'
import { defaultVersionOf } from '../../model/versions.js'
import type { Changes } from '../changes.js'
import type { Comparison } from '../comparison.js'
import { pairUp } from '../pairing.js'
import { compareBodies, compareContent, compareDeclaredErrors, compareHeaders, compareSuccesses } from './messages.js'
import { compareParameters } from './parameters.js'
import { SchemaWalk } from './schema-walk.js'
import type { Wire } from './site.js'
import { subjectOf } from './trail.js'

/** A version of the old contract, and the one of the new contract that its clients will meet. */
type Versions = readonly [before: string | undefined, after: string | undefined]

export const isRetired = ({ sunset }: Version, now: number): boolean => sunset !== undefined && sunset <= now

/**
 * Compares what each client of the old contract sends and gets, so a change that only a new version has is never met.
 * Gives the names of the fields and schemas that it came across.
 */
export function compareWire(comparison: Comparison): ReadonlySet<string> {
  const [newest, ...older] = versionsInUse(comparison)
  const walk = walkFor(comparison.changes)
  compareEndpointsOnWire(comparison, walk, newest)
  compareEventsOnWire(comparison, walk)
  for (const versions of older) compareEndpointsOnWire(comparison, walkFor(comparison.changes, versions[0]), versions)
  return walk.shown
}

function versionsInUse({ before, after, now }: Comparison): [Versions, ...Versions[]] {
  const [newest, ...older] = before.versioning.versions
    .filter(
      (version) => !isRetired(version, now) && after.versioning.versions.some(({ name }) => name === version.name),
    )
    .map(({ name }): Versions => [name, name])
    .toReversed()
  return [newest ?? [defaultVersionOf(before), defaultVersionOf(after)], ...older]
}

/**
 * Makes a schema walk that reports to `changes`. An edit to part 2 shows in the newest version too, so what is first
 * seen in an `older` one is put down to part 9.
 */
export function walkFor(changes: Changes, older?: string): SchemaWalk {
  return new SchemaWalk((trail, [kind, predicate], topic = predicate) => {
    const { direction, field, steps } = trail
    const sighting = { ...trail, topic: `${field ?? steps.at(-1) ?? ''} ${topic}` }
    const text = `${subjectOf(trail)} ${predicate}`
    if (older === undefined) changes.add(`${direction}-${kind}`, sighting, text)
    else
      changes.add(
        `${direction}-${kind}`,
        { ...sighting, part: 'versioning' },
        `${text} for clients of version ${older}`,
      )
  })
}

export function compareEndpointsOnWire(
  { before, after, endpoints, changes }: Comparison,
  walk: SchemaWalk,
  [from, to]: Versions,
): void {
  const described = endpoints.pairs
    .filter(([old, fresh]) => existsIn(before, old, from) && existsIn(after, fresh, to))
    .map((pair) => {
      const [old, fresh] = pair
      const wire: Wire = {
        changes,
        walk,
        part: 'endpoints',
        endpoint: nameOf(fresh),
        old: old.at,
        new: fresh.at,
        direction: 'request',
        within: 'requests',
      }
      return { wire, pair, was: describeEndpoint(before, old, from), is: describeEndpoint(after, fresh, to) }
    })
  // Bodies go first, so that a field is named as a field, and not after a filter or an error that also shows it.
  for (const { wire, pair, was, is } of described) if (areKnown(pair, 'request')) compareBodies(wire, was.body, is.body)
  for (const { wire, was, is } of described.filter(
    ({ pair }) => areKnown(pair, 'status') && areKnown(pair, 'response'),
  )) {
    compareSuccesses({ ...wire, direction: 'reply', within: 'replies' }, was, is)
  }
  for (const { wire, pair, was, is } of described) {
    compareParameters(wire, was.parameters, is.parameters, [pair[0].path, pair[1].path])
    compareDeclaredErrors({ ...wire, part: 'errors', direction: 'reply', within: 'errors' }, was, is)
  }
}

/** Whether a cell can be compared on the wire. An open one is reported as such, unless OpenAPI declares it. */
const areKnown = (pair: readonly Endpoint[], cell: 'request' | 'status' | 'response'): boolean =>
  pair.every((endpoint) => endpoint.declared !== undefined) || !pair.some((endpoint) => isOpen(endpoint[cell]))

/** Compares the bodies of events as replies: a delivery is a request, but it travels to the client. */
function compareEventsOnWire({ before, after, changes }: Comparison, walk: SchemaWalk): void {
  for (const [[type, olds], [, news]] of pairUp(eventsByType(before), eventsByType(after), ([type]) => type).pairs) {
    const [was, is] = [describeEvent(before, olds), describeEvent(after, news)]
    const wire: Wire = {
      changes,
      walk,
      part: 'events',
      endpoint: type,
      old: olds[0].at,
      new: news[0].at,
      direction: 'reply',
      within: 'events',
    }
    // Where the tables give the events, an open body is reported as such, and the headers follow from the signature.
    const areDeclared = was === olds[0].declared && is === news[0].declared
    if (was.body && (is.body || areDeclared))
      compareContent(wire, was.body.content, is.body?.content ?? [], 'the delivery')
    if (areDeclared) compareHeaders(wire, was.parameters, is.parameters, 'the delivery')
  }
}
