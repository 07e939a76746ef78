import { isList, isObject, type Json, stringifyJson } from '../../base/json.js'
import { toPointer, valueAt } from '../../base/pointer.js'
import type { Contract } from '../../model/contract.js'
import type { Endpoint } from '../../model/endpoints.js'
import { isFile, takesFiles } from '../../model/files.js'
import { isOpen } from '../../model/open.js'
import { type Field, isOpenIn } from '../../model/resources.js'
import type { Schema } from '../../model/schema.js'
import { actionOf, fieldAt, inputSchema, payloadShape, resourceOf } from '../exchange/schemas.js'
import { showReply, verdictIf } from '../exchange/verdict.js'
import { idOf } from '../oracle/ledger.js'
import { fieldsAlong, mayBeServersOwn } from '../oracle/open-cells.js'
import { withValue } from '../oracle/values.js'
import { type Call, canCarry } from '../run/call.js'
import type { ProbeContext } from '../run/probe-context.js'
import { foresee } from '../run/setup-context.js'
import { type Edge, edgesOf, isWrongAsText, UNKNOWN_FIELD } from '../setup/edges.js'
import { lookedUpFields, predictable } from '../setup/endpoints.js'
import { Inputs } from '../setup/inputs.js'
import { make } from '../setup/prepare.js'
import { unlessSkipped } from '../skip.js'
import { prepared, targetOf } from './calls.js'
import { type Probe, probeOn } from './probe.js'
import { expectNoChange, readBack, readEverywhere } from './read-back.js'

const MOST_REFERENCES = 20

/**
 * Probes that send values just outside, or just inside, each rule of each request field. The plan runs the outside
 * first, since refusals tell more.
 */
export function fieldProbes(contract: Contract, side: 'outside' | 'inside'): Probe[] {
  const endpoints = predictable(contract).filter((endpoint) => payloadShape(contract, endpoint, 'request'))
  return endpoints.map((endpoint) =>
    probeOn(side === 'outside' ? 'invalid_value_accepted' : 'valid_value_refused', endpoint, async (context) => {
      const base =
        (await unlessSkipped(() => prepared(context, endpoint, { isFull: true }, 4))) ??
        (await prepared(context, endpoint))
      await (side === 'outside' ? sendInvalid(context, base, edgesFor(context, base)) : sendValid(context, base))
    }),
  )
}

const schemaOf = ({ contract }: ProbeContext, { endpoint }: Call): Schema =>
  inputSchema(contract, endpoint, undefined) ?? {}

function fieldOf({ contract }: ProbeContext, endpoint: Endpoint, { path }: Edge): Field | undefined {
  return actionOf(endpoint) === 'move' ? undefined : resourceOf(contract, endpoint)?.fields.get(String(path[0]))
}

const fieldsTo = ({ contract }: ProbeContext, endpoint: Endpoint, { path }: Edge): Field[] =>
  fieldsAlong(contract, payloadShape(contract, endpoint, 'request'), path)

export function edgesFor(context: ProbeContext, base: Call): Edge[] {
  const { endpoint, input = null } = base
  const edges = edgesOf(new Inputs(context, new Map(), false), schemaOf(context, base), input).flatMap(
    (edge): Edge[] => {
      const url =
        edge.path.length === 1 &&
        fieldOf(context, endpoint, edge)?.rules.has('webhook url') &&
        String(valueAt(input, edge.path))
      if (!url || typeof edge.value !== 'string')
        return url && edge.value === undefined ? [edge, { ...edge, value: url.replace(/^https?/, 'ftp') }] : [edge]
      return edge.value.startsWith(url) || !edge.value.includes('://') ? [edge] : []
    },
  )
  const isStated = (edge: Edge): boolean => {
    const fields = fieldsTo(context, endpoint, edge)
    if (edge.path.at(-1) === UNKNOWN_FIELD) return !isOpen(endpoint.settings.unknownFields)
    return !fields.some(mayBeServersOwn) && !((edge.value ?? null) === null && isOpenIn(fields.at(-1), 'required'))
  }
  const isText = (edge: Edge): boolean =>
    endpoint.settings.requestBodies === 'form' || hasFile(withValue(input, edge.path, edge.value))
  const hasFile = (sent: Json | undefined): boolean =>
    takesFiles(endpoint) && isObject(sent) && Object.values(sent).some(isFile)
  const isPlain = ({ path, value }: Edge): boolean =>
    !isText({ path, value }) || value === undefined || isWrongAsText(valueAt(input, path), value)
  return edges.filter(
    (edge) => isStated(edge) && isPlain(edge) && canCarry(endpoint, withValue(input, edge.path, edge.value)),
  )
}

const at = (call: Call, { path, value }: Edge): Call => ({ ...call, input: withValue(call.input, path, value) })

const isInvalid = async (context: ProbeContext, call: Call): Promise<boolean> =>
  (await foresee(context, call)).requiredRefusals.some(
    ({ check }) => check === 'invalid_value_accepted' || check === 'unknown_field_accepted',
  )

export async function sendInvalid(context: ProbeContext, first: Call, edges: readonly Edge[]): Promise<void> {
  let base = first
  for (const edge of edges) {
    const isUsedUp = !(await foresee(context, base)).isAccepted
    // Prepare a new call if an acceptance or a timer has made this one unusable for the remaining edges.
    if (isUsedUp)
      base = {
        ...(await prepared(context, base.endpoint, { isFull: true, isApart: true }, 4)),
        version: base.version,
        namesVersion: base.namesVersion,
      }
    const call = at(base, whole(first, edge))
    if (await isInvalid(context, call)) await context.send(call)
  }
  await expectNoChange(context, base)
}

/** The same edge as a change to a whole member, which fits any other call. */
const whole = (base: Call, edge: Edge): Edge => ({
  path: edge.path.slice(0, 1),
  value: valueAt(at(base, edge).input, edge.path.slice(0, 1)),
})

async function sendValid(context: ProbeContext, base: Call): Promise<void> {
  const { endpoint } = base
  const action = actionOf(endpoint)
  const seen = new Set<string>()
  let target = await targetOf(context, base)
  for (const edge of edgesFor(context, base)) {
    const key = `${toPointer(edge.path)} ${edge.value === undefined ? '' : stringifyJson(edge.value)}`
    const field = fieldOf(context, endpoint, edge)
    // Skip webhook event types and signing secrets, whose valid values may be fewer than their schema says.
    const isNarrower =
      field?.rules.has('webhook secret') || (field?.rules.has('webhook events') && !field.schema.items?.enum)
    const isInPaths = predictable(context.contract).some(
      (other) =>
        resourceOf(context.contract, other) === resourceOf(context.contract, endpoint) &&
        [...other.pathFields.values()].includes(field?.name ?? ''),
    )
    const isLookedUp = field !== undefined && lookedUpFields(context.contract).has(field)
    const isUnaddressable =
      (isInPaths || isLookedUp) && edge.value !== undefined && !/^[\w@+~-][\w.@+~-]{0,254}$/.test(String(edge.value))
    if (
      seen.has(key) ||
      isNarrower ||
      isOpenIn(fieldsTo(context, endpoint, edge).at(-1), 'allowedValues') ||
      isUnaddressable ||
      edge.path.length === 0 ||
      (await isInvalid(context, at(base, edge)))
    )
      continue
    seen.add(key)
    await unlessSkipped(async () => {
      const { path, value } = whole(base, edge)
      const member = await withDistinctReferences(context, base, field, value)
      const proves = {
        check: edge.path.at(-1) === UNKNOWN_FIELD ? 'unknown_field_accepted' : 'valid_value_refused',
        ...fieldAt(schemaOf(context, base), edge.path, endpoint.path),
      } as const
      const change = (call: Call): Call => ({
        ...call,
        proves,
        input: withValue(action === 'update' ? {} : call.input, path, member),
      })
      // A record is first given a value, so that there is one to clear or to drop.
      const isClearing = target && (edge.value ?? null) === null && action !== 'move'
      if (isClearing && (await foresee(context, base)).isAccepted) await context.send(base)
      const isReusable = action !== 'move' && target && context.ledger.current(target).lifecycle === 'live'
      const outcome = await context.send(
        await prepared(context, endpoint, { target: isReusable ? target : undefined, change }, 3),
      )
      target = action === 'create' ? undefined : outcome.entry
      if (field?.schema.file && outcome.isAccepted) await readEverywhere(context, outcome.entry)
      const isTelling = isClearing || edge.path.at(-1) === UNKNOWN_FIELD || typeof edge.value === 'string'
      const stored =
        outcome.isAccepted && (isTelling || outcome.reply.body.length === 0)
          ? await readBack(context, outcome.entry)
          : undefined
      if (edge.path.at(-1) !== UNKNOWN_FIELD || !outcome.isAccepted || outcome.entry?.resource.extensible) return
      const isKept =
        outcome.reply.body.includes(UNKNOWN_FIELD) || stringifyJson(stored?.value ?? null).includes(UNKNOWN_FIELD)
      context.note(verdictIf(proves, !isKept, 'an unknown field to be dropped', showReply(outcome.reply)), endpoint)
    })
  }
}

/** Replaces a list of references with the ids of new records, since each item needs a record of its own. */
async function withDistinctReferences(
  context: ProbeContext,
  { caller }: Call,
  field: Field | undefined,
  value: Json | undefined,
): Promise<Json | undefined> {
  const resource = field?.schema.items?.reference
  if (resource === undefined || !isList(value) || value.length < 2) return value
  const ids: Json[] = []
  while (ids.length < Math.min(value.length, MOST_REFERENCES))
    ids.push(idOf(await context.arrange((setup) => make(setup, resource, { caller }))) ?? null)
  return [...new Set(ids)]
}
