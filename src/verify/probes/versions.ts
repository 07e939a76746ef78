import { isObject, own } from '../../base/json.js'
import type { Contract } from '../../model/contract.js'
import type { Endpoint } from '../../model/endpoints.js'
import { ifStated, isOpen } from '../../model/open.js'
import { isBefore } from '../../model/versioning.js'
import { membersIn } from '../../model/versions.js'
import { isRead } from '../exchange/message.js'
import { actionOf, payloadShape } from '../exchange/schemas.js'
import { nameIn } from '../oracle/translate.js'
import { objectOf } from '../oracle/values.js'
import type { Call } from '../run/call.js'
import type { ProbeContext } from '../run/probe-context.js'
import { foresee } from '../run/setup-context.js'
import { checkable } from '../setup/endpoints.js'
import { unlessSkipped } from '../skip.js'
import { callToSpoil, isPredictable, prepared, sendIfRefused, targetOf } from './calls.js'
import { edgesFor, sendInvalid } from './fields.js'
import { followPageLinks } from './links.js'
import { type Probe, probeOn } from './probe.js'
import { expectNoChange, readBack } from './read-back.js'
import { walk } from './walk.js'

const UNLISTED = 'v1999-01-01'

/** The live versions that have the endpoint, besides the one that verify speaks. */
export function otherVersions({ contract: { versioning }, run }: ProbeContext, { since }: Endpoint): string[] {
  if (isOpen(versioning.selectedBy)) return []
  const live = versioning.versions.filter(({ sunset = Number.POSITIVE_INFINITY }) => sunset > Date.now())
  return live
    .map(({ name }) => name)
    .filter((name) => name !== run.callerPool.version && !(since && isBefore(versioning, name, since)))
}

/** Probes that call each endpoint in each version: unknown, retired, before its `Since`, live, and the default. */
export const versionProbes = (contract: Contract): Probe[] =>
  isOpen(contract.versioning.selectedBy) || contract.versioning.versions.length === 0
    ? []
    : checkable(contract).map((endpoint) =>
        probeOn('live_version_refused', endpoint, (context) => speak(context, endpoint)),
      )

async function speak(context: ProbeContext, endpoint: Endpoint): Promise<void> {
  const { versioning } = context.contract
  context.run.callerPool.callerFor(endpoint)
  const base = await callToSpoil(context, endpoint)
  // A name of the same form as the others, so that a route or a parser lets it through to the list of versions.
  const unlisted = versioning.versions.at(-1)?.name.replace(/\d+/, '1999').replace(/^\D*$/, UNLISTED)
  for (const version of [unlisted, ...versioning.versions.map(({ name }) => name)]) {
    const call = { ...base, version, namesVersion: true }
    if (
      (await foresee(context, call)).requiredRefusals.some(
        ({ check }) => check.includes('version') || check === 'served_before_since',
      )
    )
      await context.send(call)
  }
  if (!isPredictable(context, endpoint)) return
  await expectNoChange(context, base)
  const live = [...otherVersions(context, endpoint), context.run.callerPool.version]
  const byDefault = ifStated(versioning.defaultVersion)
  const canOmit =
    ifStated(versioning.selectedBy)?.in !== 'path' &&
    byDefault !== context.run.callerPool.version &&
    live.includes(byDefault)
  const ways = [
    ...live.map((version) => ({ version, namesVersion: true })),
    ...(canOmit ? [{ version: byDefault, namesVersion: false }] : []),
  ]
  for (const way of ways) {
    const at = versioning.versions.find(({ name }) => name === way.version)?.at
    const proves = {
      check: 'live_version_refused',
      subject: way.namesVersion ? String(way.version) : 'the default',
      at,
    } as const
    await context.attempt(proves, () => speakIn(context, endpoint, (call) => ({ ...call, ...way, proves })), endpoint)
  }
}

async function speakIn(context: ProbeContext, endpoint: Endpoint, change: (call: Call) => Call): Promise<void> {
  const call = await prepared(context, endpoint, { isFull: true, change }, 6)
  if (actionOf(endpoint) === 'list') {
    await unlessSkipped(() => prepared(context, endpoint, { isFull: true }, 1))
    return followPageLinks(context, call, (await walk(context, call, { size: 1, pages: 2 })).pages)
  }
  const changed = changedFields(context, call)
  if (changed.length > 0)
    await sendInvalid(
      context,
      call,
      edgesFor(context, call).filter(({ path }) => path.some((step) => changed.includes(String(step)))),
    )
  for (const stray of strays(context, call)) await sendIfRefused(context, stray)
  const [parameter] = endpoint.pathFields.keys()
  if (parameter !== undefined && isRead(endpoint))
    await sendIfRefused(context, { ...call, path: { ...call.path, ...objectOf([[parameter, 'ninefold-none']]) } })
  const isIgnoring = endpoint.settings.unknownFields === 'ignored'
  const { entry } = await context.send((isIgnoring ? strays(context, call)[0] : undefined) ?? call)
  if (!isRead(endpoint)) await readBack(context, entry ?? (await targetOf(context, call)))
}

/** The newest names of the fields, of any shape, that the call's version has under another name or not at all. */
function changedFields({ contract }: ProbeContext, { version, endpoint }: Call): string[] {
  if (!payloadShape(contract, endpoint, 'request')) return []
  const shapes = new Set(contract.versioning.changes.flatMap(({ shape }) => contract.shapes.get(shape) ?? []))
  return [...shapes].flatMap((shape) =>
    [...shape.fields.keys()].filter((name) => nameIn(contract, shape, name, version) !== name),
  )
}

/** The call with a member that only another version has. */
function strays(context: ProbeContext, call: Call): Call[] {
  const { contract } = context
  const { input, version, endpoint } = call
  const shape = payloadShape(contract, endpoint, 'request')
  if (!shape || !isObject(input) || isOpen(endpoint.settings.unknownFields)) return []
  const known = membersIn(contract, shape, version)
  return Object.keys(input).flatMap((field) => {
    const names = new Set(
      contract.versioning.versions.flatMap(({ name }) => nameIn(contract, shape, field, name) ?? []),
    )
    const stored = context.made.findLast(({ resource }) => resource === shape)?.fields
    const value =
      shape.fields
        .get(field)
        ?.schema.enum?.find((choice) => choice !== stored?.[field] && choice !== shape.fields.get(field)?.default) ??
      own(input, field)
    return [...names].filter((name) => !known.has(name)).map((name) => ({ ...call, extra: objectOf([[name, value]]) }))
  })
}
