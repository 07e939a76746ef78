import { isObject, type Json, own, sameJson } from '../../base/json.js'
import { type Contract, resourcesOf } from '../../model/contract.js'
import type { Endpoint } from '../../model/endpoints.js'
import { type Field, isFixed, isServerOwned, type Resource } from '../../model/resources.js'
import { actionOf, payloadShape, resourceOf } from '../exchange/schemas.js'
import { claimOn, showValue, verdictIf } from '../exchange/verdict.js'
import { callerKeyOf } from '../oracle/caller-records.js'
import { idOf } from '../oracle/ledger.js'
import { rowsOf } from '../oracle/moves.js'
import { referencesIn } from '../oracle/references.js'
import { isUnlikely, objectOf, withValue } from '../oracle/values.js'
import { type Call, canCarry, withField, withInput } from '../run/call.js'
import type { ProbeContext } from '../run/probe-context.js'
import { foresee } from '../run/setup-context.js'
import { endpointsFor, predictable } from '../setup/endpoints.js'
import { referredBy } from '../setup/families.js'
import { Inputs } from '../setup/inputs.js'
import { type CallRequirements, make, makeCallersRecords, recordIn } from '../setup/prepare.js'
import { fits, freshValue, missingValue } from '../setup/samples.js'
import { Skip, unlessSkipped } from '../skip.js'
import { callOn, prepared, sendIfRefused, targetOf } from './calls.js'
import { type Probe, probeOn } from './probe.js'
import { expectNoChange, readBack, readEverywhere } from './read-back.js'

/** Probes for the rules that tie a field to its past or to other records, such as `immutable` and `unique`. */
export function integrityProbes(contract: Contract): Probe[] {
  const probes: Probe[] = []
  for (const endpoint of predictable(contract)) {
    const [resource, shape, action] = [
      resourceOf(contract, endpoint),
      payloadShape(contract, endpoint, 'request'),
      actionOf(endpoint),
    ]
    if (!resource || !shape) continue
    if (referredBy(contract, shape).some(({ isSetByServer }) => !isSetByServer) && action !== 'move')
      probes.push(probeOn('dangling_reference', endpoint, (context) => referToNothing(context, endpoint)))
    if (action === 'move') continue
    const sent = [...resource.fields.values()].filter(({ name }) => shape.fields.has(name))
    for (const field of sent.filter((candidate) => !isServerOwned(candidate))) {
      const on = (check: 'duplicate_accepted' | 'immutable_changed', run: Probe['run']): number =>
        probes.push({ claim: { check, subject: `${resource.name}.${field.name}`, at: field.at }, endpoint, run })
      if (isFixed(field) && action !== 'create')
        on('immutable_changed', (context) => changeFixed(context, endpoint, field))
      else if (field.rules.has('unique') || field.rules.has('id'))
        on('duplicate_accepted', (context) => duplicate(context, endpoint, field))
    }
    if (sent.some(isServerOwned))
      probes.push(
        probeOn('owned_field_refused', endpoint, (context) => sendOwned(context, endpoint, sent.filter(isServerOwned))),
      )
  }
  for (const holder of resourcesOf(contract)) {
    for (const endpoint of [...new Set(referredBy(contract, holder).map(({ resource }) => resource))].flatMap((name) =>
      endpointsFor(contract, name, 'delete'),
    ))
      probes.push({
        ...probeOn('in_use_deleted', endpoint, (context) => deleteReferred(context, endpoint, holder)),
        claim: claimOn('in_use_deleted', endpoint, `${holder.name} and `),
      })
  }
  return probes
}

export const refusedOnlyAs =
  (check: string): CallRequirements['wanted'] =>
  ({ requiredRefusals }) =>
    requiredRefusals.length > 0 && requiredRefusals.every((refusal) => refusal.check === check)

async function duplicate(context: ProbeContext, endpoint: Endpoint, field: Field): Promise<void> {
  const { contract, run } = context
  const { name } = resourceOf(contract, endpoint) as Resource
  const caller = run.callerPool.callerFor(endpoint)
  const first = await context.arrange((setup) => make(setup, name, { caller, isFull: true }))
  const value = own(first.fields, field.name)
  const proves = {
    check: 'valid_value_refused',
    subject: `${name}.${field.name} where it is free`,
    at: field.at,
  } as const
  const use = async (taken: Json | undefined, requirements: CallRequirements): Promise<Call> => {
    const call = await prepared(
      context,
      endpoint,
      { ...requirements, change: (plain) => ({ ...withField(plain, field, taken), proves }) },
      3,
    )
    await context.send(call)
    return call
  }
  const refused = await use(value, { caller, wanted: refusedOnlyAs('duplicate_accepted') })
  if (actionOf(endpoint) !== 'create') await expectNoChange(context, refused)
  await readBack(context, first)
  if (actionOf(endpoint) !== 'create') await unlessSkipped(() => use(value, { target: first }))
  const otherCase = typeof value === 'string' ? value.replace(/[a-z]/, (letter) => letter.toUpperCase()) : value
  if (field.rules.has('unique') && otherCase !== value && !field.schema.format?.match(/uuid|uri/))
    await unlessSkipped(() =>
      use(otherCase, { caller, wanted: field.unique?.inAnyCase ? refusedOnlyAs('duplicate_accepted') : undefined }),
    )
  if (field.rules.has('unique') && field.schema.format === 'date-time' && /Z$/.test(String(value)))
    await unlessSkipped(() =>
      use(String(value).replace(/Z$/, '+00:00'), { caller, wanted: refusedOnlyAs('duplicate_accepted') }),
    )
  // For another tenant or owner the value is free, and for the rest it is taken.
  for (const other of run.callerPool.actors
    .filter((actor) => actor !== caller && run.callerPool.admits(endpoint, actor))
    .slice(0, 3))
    await unlessSkipped(() =>
      use(value, {
        caller: other,
        wanted: ({ isAccepted, requiredRefusals }) =>
          isAccepted || (requiredRefusals.length === 1 && requiredRefusals[0]?.check === 'duplicate_accepted'),
      }),
    )
  const [remove] = endpointsFor(contract, name, 'delete')
  if (!remove) return
  await unlessSkipped(async () => {
    await context.perform(await prepared(context, remove, { target: first }, 1))
    if (field.rules.has('unique')) await use(value, { caller })
  })
}

async function changeFixed(context: ProbeContext, endpoint: Endpoint, field: Field): Promise<void> {
  const base = await prepared(context, endpoint, { isFull: true })
  const target = await targetOf(context, base)
  const stored = target && own(target.fields, field.name)
  const { reference } = field.schema
  const inputs = new Inputs(context, new Map(), true)
  const others = reference
    ? [idOf(await context.arrange((setup) => make(setup, reference, { caller: base.caller })))]
    : [
        ...(field.schema.enum ?? []),
        freshValue(field.schema, field.name),
        ...Array.from({ length: 8 }, () => inputs.value(field.schema, field.name)),
      ]
  const other = others.find((value) => value !== undefined && !sameJson(value, stored))
  if (other === undefined) throw new Skip(`no other value was found for ${field.name}`)
  await context.send(withField(base, field, other))
  await readBack(context, target)
  const proves = {
    check: 'valid_value_refused',
    subject: `${target?.resource.name}.${field.name} sent as it is`,
    at: field.at,
  } as const
  if (stored !== undefined)
    await context.send(
      await prepared(
        context,
        endpoint,
        { target, change: (call) => ({ ...withField(call, field, stored), proves }) },
        2,
      ),
    )
}

async function referToNothing(context: ProbeContext, endpoint: Endpoint): Promise<void> {
  const { contract, run } = context
  const base = await prepared(context, endpoint, { isFull: true })
  const shape = payloadShape(contract, endpoint, 'request')
  const references = shape && isObject(base.input) ? referencesIn(contract, shape, base.input) : []
  for (const { resource, path, field } of references) {
    if (field.rules.has('immutable') && actionOf(endpoint) !== 'create') continue
    const { id } = contract.shapes.get(resource) as Resource
    const strangers = run.callerPool.actors
      .filter((actor) => actor !== base.caller)
      .toSorted((a, b) => Number(b.tenant !== base.caller?.tenant) - Number(a.tenant !== base.caller?.tenant))
    const foreign =
      strangers[0] &&
      (await unlessSkipped(() =>
        context.arrange((setup) => make(setup, resource, { caller: strangers[0], isApart: true }), 3),
      ))
    const deleted = await unlessSkipped(async () => {
      const [remove] = endpointsFor(contract, resource, 'delete')
      return remove && context.perform(await prepared(context, remove, { isApart: true }, 3))
    })
    for (const value of [missingValue(id.schema, id.name), foreign && idOf(foreign), deleted && idOf(deleted)])
      if (value !== undefined) await sendIfRefused(context, { ...base, input: withValue(base.input, path, value) })
  }
  await expectNoChange(context, base)
}

async function sendOwned(context: ProbeContext, endpoint: Endpoint, fields: readonly Field[]): Promise<void> {
  const { contract, run } = context
  const base = await prepared(context, endpoint)
  const { result } = await foresee(context, base)
  const isMove = ({ rules }: Field): boolean =>
    rules.has('state') &&
    actionOf(endpoint) !== 'create' &&
    rowsOf(contract, result?.resource.name ?? '').some(({ move }) => move === 'update')
  const inputs = new Inputs(context, new Map(), false)
  const others = run.callerPool.actors.filter((actor) => actor !== base.caller)
  const other = others.at(-1)
  // A reference that the server sets is best tried with a record that the caller could refer to.
  const peer = others.find(({ tenant }) => tenant === base.caller?.tenant)
  if (peer) await unlessSkipped(() => context.arrange((setup) => makeCallersRecords(setup, endpoint, peer), 2))
  const values = fields
    .filter((field) => !isMove(field))
    .map((field): [string, Json | undefined] => {
      const { name, schema } = field
      const key = callerKeyOf(field)
      const theirs = key && (key === 'id' && schema.reference !== undefined ? (peer ?? other) : other)?.[key]
      const choices = [
        theirs,
        ...(schema.enum?.toReversed() ?? []),
        schema.format === 'date-time' ? '2001-02-03T04:05:06Z' : undefined,
        freshValue(schema, name),
        inputs.value(schema, name),
        true,
        false,
      ]
      return [
        name,
        choices.find(
          (value) =>
            value !== undefined &&
            fits(schema, value) &&
            canCarry(endpoint, { value }) &&
            !sameJson(value, result && own(result.fields, name)),
        ),
      ]
    })
  const claim = claimOn('owned_field_refused', endpoint)
  const flaw = {
    ...claim,
    error: 'invalid',
    why: 'it sends fields that the server owns',
    optional: true,
    discouraged: true,
  }
  const { entry, isAccepted } = await context.send({ ...withInput(base, objectOf(values)), flaws: [flaw] })
  if (!isAccepted || !entry) return
  await readBack(context, entry)
  // Check that the client's values were not stored. The oracle accepts any value that the service makes up, so it
  // would not notice.
  for (const field of fields) {
    const sent = values.find(([name]) => name === field.name)?.[1]
    const taken = {
      check: 'wrong_computed_value',
      subject: `${entry.resource.name}.${field.name}`,
      at: field.at,
    } as const
    if (field.serverSets && isUnlikely(field.schema, sent))
      context.note(
        verdictIf(
          taken,
          own(entry.fields, field.name) !== sent,
          `${field.name} to be the server’s own`,
          `the client’s ${showValue(sent)}`,
        ),
        endpoint,
      )
  }
}

async function deleteReferred(context: ProbeContext, endpoint: Endpoint, holder: Resource): Promise<void> {
  const { contract, ledger, run } = context
  const { name } = resourceOf(contract, endpoint) as Resource
  const caller = run.callerPool.callerFor(endpoint)
  const states = contract.machines.get(holder.name)?.states ?? []
  let isTried = false
  for (const state of [undefined, ...states.slice(1)]) {
    await unlessSkipped(async () => {
      const record = await context.arrange(
        (setup) => recordIn(setup, holder.name, state, { caller, isFull: true, isApart: true }),
        4,
      )
      const id = referencesIn(contract, holder, record.fields).find(({ resource }) => resource === name)?.id
      const referred = ledger.of(name).findLast((entry) => idOf(entry) === id && entry.lifecycle === 'live')
      if (!referred) return
      const sibling =
        state === undefined
          ? await unlessSkipped(() => context.arrange((setup) => make(setup, holder.name, { caller, isFull: true }), 2))
          : undefined
      await context.send(callOn(context, endpoint, run.callerPool.callerFor(endpoint, referred.by), referred))
      isTried = true
      for (const entry of [referred, record, sibling])
        await (state === undefined ? readEverywhere : readBack)(context, entry)
    })
  }
  if (!isTried) throw new Skip(`no ${holder.name} could be made that refers to any ${name}`)
}
