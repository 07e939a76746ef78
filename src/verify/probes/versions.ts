import { isObject, own } from '../../base/json.js'
import type { Contract } from '../../model/contract.js'
import type { Endpoint } from '../../model/endpoints.js'
import { ifStated, isOpen } from '../../model/open.js'
import { isBefore } from '../../model/versioning.js'
import { membersIn } from '../../model/versions.js'
import { actionOf, payloadShape } from '../exchange/schemas.js'
import { nameIn } from '../oracle/translate.js'
import { objectOf } from '../oracle/values.js'
import type { Call } from '../run/call.js'
import { isRead } from '../run/line.js'
import type { Scene } from '../run/scene.js'
import { foresee } from '../run/stage.js'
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
export function otherVersions({ contract: { versioning }, run }: Scene, { since }: Endpoint): string[] {
  if (isOpen(versioning.selectedBy)) return []
  const live = versioning.versions.filter(({ sunset = Number.POSITIVE_INFINITY }) => sunset > Date.now())
  return live
    .map(({ name }) => name)
    .filter((name) => name !== run.cast.version && !(since && isBefore(versioning, name, since)))
}

/** Each endpoint in each version: unknown, retired, too early, live, named and not. */
export const versionProbes = (contract: Contract): Probe[] =>
  isOpen(contract.versioning.selectedBy) || contract.versioning.versions.length === 0
    ? []
    : checkable(contract).map((endpoint) =>
        probeOn('live_version_refused', endpoint, (scene) => speak(scene, endpoint)),
      )

async function speak(scene: Scene, endpoint: Endpoint): Promise<void> {
  const { versioning } = scene.contract
  scene.run.cast.callerFor(endpoint)
  const base = await callToSpoil(scene, endpoint)
  // A name of the same form as the others, so that a route or a parser lets it through to the list of versions.
  const unlisted = versioning.versions.at(-1)?.name.replace(/\d+/, '1999').replace(/^\D*$/, UNLISTED)
  for (const version of [unlisted, ...versioning.versions.map(({ name }) => name)]) {
    const call = { ...base, version, namesVersion: true }
    if (
      (await foresee(scene, call)).due.some(({ check }) => check.includes('version') || check === 'served_before_since')
    )
      await scene.send(call)
  }
  if (!isPredictable(scene, endpoint)) return
  await expectNoChange(scene, base)
  const live = [...otherVersions(scene, endpoint), scene.run.cast.version]
  const byDefault = ifStated(versioning.defaultVersion)
  const canOmit =
    ifStated(versioning.selectedBy)?.in !== 'path' && byDefault !== scene.run.cast.version && live.includes(byDefault)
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
    await scene.attempt(proves, () => speakIn(scene, endpoint, (call) => ({ ...call, ...way, proves })), endpoint)
  }
}

async function speakIn(scene: Scene, endpoint: Endpoint, change: (call: Call) => Call): Promise<void> {
  const call = await prepared(scene, endpoint, { isFull: true, change }, 6)
  if (actionOf(endpoint) === 'list') {
    await unlessSkipped(() => prepared(scene, endpoint, { isFull: true }, 1))
    return followPageLinks(scene, call, (await walk(scene, call, { size: 1, pages: 2 })).pages)
  }
  const changed = changedFields(scene, call)
  if (changed.length > 0)
    await sendInvalid(
      scene,
      call,
      edgesFor(scene, call).filter(({ path }) => path.some((step) => changed.includes(String(step)))),
    )
  for (const stray of strays(scene, call)) await sendIfRefused(scene, stray)
  const [parameter] = endpoint.pathFields.keys()
  if (parameter !== undefined && isRead(endpoint))
    await sendIfRefused(scene, { ...call, path: { ...call.path, ...objectOf([[parameter, 'ninefold-none']]) } })
  const isIgnoring = endpoint.settings.unknownFields === 'ignored'
  const { entry } = await scene.send((isIgnoring ? strays(scene, call)[0] : undefined) ?? call)
  if (!isRead(endpoint)) await readBack(scene, entry ?? (await targetOf(scene, call)))
}

/** The newest names of the fields, of any shape, that the call's version has under another name or not at all. */
function changedFields({ contract }: Scene, { version, endpoint }: Call): string[] {
  if (!payloadShape(contract, endpoint, 'request')) return []
  const shapes = new Set(contract.versioning.changes.flatMap(({ shape }) => contract.shapes.get(shape) ?? []))
  return [...shapes].flatMap((shape) =>
    [...shape.fields.keys()].filter((name) => nameIn(contract, shape, name, version) !== name),
  )
}

/** The call with a member that only another version has. */
function strays(scene: Scene, call: Call): Call[] {
  const { contract } = scene
  const { input, version, endpoint } = call
  const shape = payloadShape(contract, endpoint, 'request')
  if (!shape || !isObject(input) || isOpen(endpoint.settings.unknownFields)) return []
  const known = membersIn(contract, shape, version)
  return Object.keys(input).flatMap((field) => {
    const names = new Set(
      contract.versioning.versions.flatMap(({ name }) => nameIn(contract, shape, field, name) ?? []),
    )
    const stored = scene.made.findLast(({ resource }) => resource === shape)?.fields
    const value =
      shape.fields
        .get(field)
        ?.schema.enum?.find((choice) => choice !== stored?.[field] && choice !== shape.fields.get(field)?.default) ??
      own(input, field)
    return [...names].filter((name) => !known.has(name)).map((name) => ({ ...call, extra: objectOf([[name, value]]) }))
  })
}
