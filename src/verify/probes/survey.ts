import { groupBy } from '../../base/group-by.js'
import type { JsonObject } from '../../base/json.js'
import { own } from '../../base/json.js'
import { type Contract, resourceNamed, resourcesOf } from '../../model/contract.js'
import type { StatedEndpoint } from '../../model/openness.js'
import { fieldsSelectedBy } from '../../model/path-lookups.js'
import { isHideable, type Resource } from '../../model/resources.js'
import { parameterNames } from '../../wire/path-template.js'
import { fromText } from '../../wire/text-value.js'
import { ErrorReply } from '../exchange/judge-error.js'
import { shownIn } from '../exchange/judge-success.js'
import { isAbsent, isSuccess, jsonOf } from '../exchange/message.js'
import { payloadShape, resourceOf } from '../exchange/schemas.js'
import { type Actor, isKnown } from '../oracle/actor.js'
import { callerKeyFor, enrolledAs } from '../oracle/caller-records.js'
import { fieldsSeen } from '../oracle/judge-values.js'
import type { Entry } from '../oracle/ledger.js'
import { objectOf } from '../oracle/values.js'
import type { ProbeContext } from '../run/probe-context.js'
import { foresee } from '../run/setup-context.js'
import { endpointsFor, predictable } from '../setup/endpoints.js'
import { unlessSkipped } from '../skip.js'
import { callOn } from './calls.js'
import { type Probe, probeOn } from './probe.js'
import { turn } from './walk.js'

const MOST_CALLERS = 6

/**
 * Probes that read what is there before anything is made. Where nothing is, the oracle knows every record, and so can
 * be sure of rules that count them.
 */
export const surveyProbes = (contract: Contract): Probe[] => [
  ...ofCollections(contract),
  ...ofCallers(contract),
  ...ofFirstRecords(contract),
]

const ofCollections = (contract: Contract): Probe[] =>
  predictable(contract)
    .filter(
      ({ does, path }) =>
        ['list', 'read'].includes(does.kind) &&
        parameterNames(path).every(
          (name) =>
            name === 'version' || (does.kind === 'list' && name === contract.authentication.accounts?.tenantIn?.name),
        ),
    )
    .map((endpoint) =>
      probeOn('valid_request_refused', endpoint, async (context) => {
        const { callerPool } = context.run
        const admitted = callerPool.actors.filter((actor) => callerPool.admits(endpoint, actor)).slice(0, MOST_CALLERS)
        for (const caller of admitted.length > 0 ? admitted : [callerPool.callerFor(endpoint)])
          await (endpoint.does.kind === 'list' ? surveyList : surveyRecord)(context, endpoint, caller)
      }),
    )

async function surveyList(context: ProbeContext, endpoint: StatedEndpoint, caller: Actor | undefined): Promise<void> {
  const { contract, ledger, run } = context
  const resource = resourceNamed(contract, resourceOf(contract, endpoint)?.name ?? '')
  const { page, listing } = await turn(context, callOn(context, endpoint, caller))
  const showsAll =
    !endpoint.selects &&
    !isHideable(resource) &&
    endpoint.parameters.every(({ kind, default: value }) => kind !== 'filter' || value === undefined)
  const isOwned = [...resource.fields.values()].some(({ rules }) => rules.has('owner'))
  const alike = isOwned
    ? [caller]
    : [caller, ...run.callerPool.actors.filter(({ tenant }) => tenant === caller?.tenant)]
  if (page.items.length === 0 && showsAll) for (const actor of alike) ledger.noteEmpty(resource.name, actor)
  const [first] = listing.itemsOf(page.items)
  if (first?.id === undefined || first.entry) return
  if (
    run.transport.gate.closedBecause === undefined &&
    endpointsFor(contract, resource.name, 'create', 'put').length > 0
  )
    return
  borrow(context, resource, caller, first.seen)
}

/** Adds a record that was there before to the ledger. verify can refer to it and read it, but never changes it. */
function borrow({ ledger }: ProbeContext, resource: Resource, by: Actor | undefined, fields: JsonObject): void {
  ledger.put(borrowed(resource, by, fields))
}

function borrowed(resource: Resource, by: Actor | undefined, fields: JsonObject): Entry {
  const span = { sent: 0, received: 0 }
  const suspect = { check: 'wrong_value', subject: resource.name } as const
  const entry = { key: Symbol(), resource, by, fields, unseen: new Set<string>(), born: span, written: span, suspect }
  return { ...entry, lifecycle: 'lost', isBorrowed: true }
}

/** Probes that look for the records whose ids are the callers' own, since the server refers other records to those. */
const ofCallers = (contract: Contract): Probe[] =>
  resourcesOf(contract).flatMap((resource): Probe[] => {
    const key = callerKeyFor(contract, resource)
    if (key === undefined) return []
    const run = async (context: ProbeContext): Promise<void> => {
      const { actors } = context.run.callerPool
      for (const [id, alike] of groupBy(actors.filter(isKnown), (actor) => actor[key]))
        if (id !== undefined && !enrolledAs(context.ledger, resource.name, alike[0]))
          await surveyCaller(context, resource, id, alike)
    }
    return [
      {
        claim: { check: 'dangling_reference', subject: `the callers’ own ${resource.name}` },
        resources: [resource.name],
        run,
      },
    ]
  })

async function surveyCaller(
  context: ProbeContext,
  resource: Resource,
  id: string,
  alike: readonly Actor[],
): Promise<void> {
  const { contract, ledger, run } = context
  const [caller] = alike
  const value = fromText(id, resource.id.schema)
  const reader = endpointsFor(contract, resource.name, 'read').find(
    (read) => fieldsSelectedBy(read).join() === resource.id.name,
  )
  const sent =
    reader &&
    (await unlessSkipped(() => {
      const call = run.callerPool.call(reader, run.callerPool.callerFor(reader, caller))
      return context.transmit({ ...call, path: objectOf([...reader.pathFields.keys()].map((name) => [name, value])) })
    }))
  const canMake = endpointsFor(contract, resource.name, 'create', 'put').length > 0
  // Where nothing can read or make the record, the service must have it from elsewhere.
  if (sent ? isSuccess(sent.reply) : !canMake) borrow(context, resource, caller, objectOf([[resource.id.name, value]]))
  else if (sent && isAbsent(sent.reply)) for (const actor of alike) ledger.noteEmpty(resource.name, actor, id)
}

/** Probes that borrow a first record of each resource of which verify can make none, for other records to refer to. */
const ofFirstRecords = (contract: Contract): Probe[] =>
  resourcesOf(contract).flatMap((resource): Probe[] => {
    const [given] = resource.firstRecords?.records ?? []
    if (!given || endpointsFor(contract, resource.name, 'create', 'put').length > 0) return []
    const claim = { check: 'valid_request_refused', subject: `the first ${resource.name}`, at: resource.at } as const
    return [{ claim, resources: [resource.name], run: (context) => surveyFirstRecord(context, resource, given) }]
  })

async function surveyFirstRecord(context: ProbeContext, resource: Resource, given: JsonObject): Promise<void> {
  const { contract, ledger, run } = context
  const [reader] = endpointsFor(contract, resource.name, 'read')
  if (ledger.of(resource.name).length > 0) return
  if (!reader)
    return own(given, resource.id.name) === undefined ? undefined : borrow(context, resource, undefined, given)
  // The service may have been started with other data, so only a read shows that the record is there.
  const caller = run.callerPool.callerFor(reader)
  const call = callOn(context, reader, caller, borrowed(resource, caller, given))
  const { reply } = await context.transmit(call)
  const [value] = isSuccess(reply) ? (shownIn(contract, reader, jsonOf(reply)) ?? []) : []
  if (value === undefined) return
  const appearance = { value, shape: payloadShape(contract, reader, 'response'), version: call.version }
  const fields = { ...given, ...fieldsSeen(await foresee(context, call), resource, appearance) }
  if (own(fields, resource.id.name) !== undefined) borrow(context, resource, caller, fields)
}

async function surveyRecord(context: ProbeContext, endpoint: StatedEndpoint, caller: Actor | undefined): Promise<void> {
  const { contract, ledger } = context
  const { reply } = await context.send(callOn(context, endpoint, caller))
  const isAbsent =
    new ErrorReply(contract, endpoint.errors, reply).is('not found') && ![401, 403].includes(reply.status)
  if (isAbsent) ledger.noteEmpty(resourceOf(contract, endpoint)?.name ?? '', caller, endpoint.path)
}
