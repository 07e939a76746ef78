import { isList, isObject, isScalar, type Json, own, type Scalar } from '../../base/json.js'
import type { Contract } from '../../model/contract.js'
import type { Endpoint, QueryParameter } from '../../model/endpoints.js'
import { valueIn } from '../../model/field-paths.js'
import { fieldsOf } from '../../model/term.js'
import { uniquenessesOf } from '../../model/uniqueness.js'
import { flatten } from '../../schema/flatten.js'
import { toText } from '../../wire/text-value.js'
import { parameterSchema } from '../exchange/read-parameters.js'
import { resourceOf } from '../exchange/schemas.js'
import { claimOn } from '../exchange/verdict.js'
import type { Entry } from '../oracle/ledger.js'
import { objectOf } from '../oracle/values.js'
import { type Call, withInput, withParameter } from '../run/call.js'
import type { ProbeContext } from '../run/probe-context.js'
import { foresee } from '../run/setup-context.js'
import { OFF_FORMAT } from '../setup/edges.js'
import { predictable } from '../setup/endpoints.js'
import { make } from '../setup/prepare.js'
import { sample, swapCase } from '../setup/samples.js'
import { unlessSkipped } from '../skip.js'
import { callOn, population, prepared, sendIfRefused } from './calls.js'
import { followPageLinks } from './links.js'
import { type Probe, probeOn } from './probe.js'
import { walk } from './walk.js'

export const listsOf = (contract: Contract): Endpoint[] =>
  predictable(contract).filter(({ does }) => does.kind === 'list')

/** A call that lists the first of `records`, or whatever is there if none could be made. */
export async function listing(context: ProbeContext, endpoint: Endpoint, [first]: readonly Entry[]): Promise<Call> {
  const call =
    first &&
    (await unlessSkipped(async () =>
      callOn(context, endpoint, context.run.callerPool.callerFor(endpoint, first.by), first),
    ))
  return call && (await foresee(context, call)).isAccepted ? call : prepared(context, endpoint)
}

/** Probes that try each filter at and beside the records' values, each sort both ways, and invalid values. */
export const filterProbes = (contract: Contract): Probe[] =>
  listsOf(contract).map((endpoint) => probeOn('record_not_listed', endpoint, (context) => filter(context, endpoint)))

async function filter(context: ProbeContext, endpoint: Endpoint): Promise<void> {
  const { contract } = context
  const name = resourceOf(contract, endpoint)?.name ?? ''
  const records = await population(
    context,
    name,
    endpoint.parameters.length > 0 ? 5 : 3,
    context.run.callerPool.callerFor(endpoint),
  )
  if (records[0] && (endpoint.settings.sortedBy.length > 0 || endpoint.parameters.some(({ kind }) => kind === 'sort')))
    await unlessSkipped(() => makeTwin(context, records[0] as Entry))
  const base = await listing(context, endpoint, records)
  await walk(context, base)
  const unlisted = {
    ...claimOn('unlisted_parameter_refused', endpoint),
    error: 'invalid',
    why: 'a parameter is not listed',
    optional: true,
    discouraged: true,
  }
  await context.send({ ...withParameter(base, 'ninefold_unlisted', '1'), flaws: [unlisted] })
  let combined = base
  for (const parameter of endpoint.parameters) {
    const proves = claimOn('valid_request_refused', endpoint, `${parameter.name} of `)
    const choices = valuesFor(context, endpoint, parameter, records)
    for (const [index, values] of choices.entries()) {
      const call = { ...withParameter(base, parameter.name, ...values), proves }
      if (await sendIfRefused(context, call)) continue
      await walk(context, call)
      if (index > 0 && parameter.kind !== 'sort') continue
      await followPageLinks(
        context,
        call,
        (await walk(context, call, { size: parameter.kind === 'sort' ? 2 : 1, pages: 4 })).pages,
      )
      combined = withParameter(combined, parameter.name, ...values)
    }
    const { type, format = '', reference } = flatten(parameterSchema(contract, endpoint, parameter))
    // A bound needs only the field's type, but an equal value must be one that the field could have.
    const isExact = parameter.kind !== 'filter' || parameter.test === 'equals'
    const near = type === 'integer' ? ['1.5'] : format.startsWith('date') ? (OFF_FORMAT[format]?.slice(0, 2) ?? []) : []
    for (const text of reference ? [] : ['ninefold!', ...(isExact ? near : [])])
      await sendIfRefused(context, withParameter(base, parameter.name, text))
  }
  if (endpoint.parameters.length > 1) await walk(context, combined)
}

/** Makes a record with the same values as another, so that a sort has a tie to break. */
function makeTwin(context: ProbeContext, { resource, fields, by }: Entry): Promise<Entry> {
  const isShared = (name: string): boolean =>
    name !== resource.id.name && !uniquenessesOf(resource).some(({ field }) => field.name === name)
  const copy = (call: Call): Call =>
    withInput(
      call,
      objectOf(
        Object.keys(isObject(call.input) ? call.input : {})
          .filter(isShared)
          .map((name) => [name, own(fields, name)]),
      ),
    )
  return context.arrange((setup) => make(setup, resource.name, { caller: by, isFull: true, change: copy }), 1)
}

/**
 * The values to try for a parameter, each as the texts to send under its name. The first is taken from the first
 * record.
 */
function valuesFor(
  context: ProbeContext,
  endpoint: Endpoint,
  parameter: QueryParameter,
  records: readonly Entry[],
): string[][] {
  const schema = flatten(parameterSchema(context.contract, endpoint, parameter))
  const each = (values: readonly Json[]): string[][] =>
    [...new Set(values.map(toText))].filter((text) => text !== '').map((text) => [text])
  if (parameter.kind === 'direction') return each(['asc', 'desc'])
  if (parameter.kind === 'expand') return each(parameter.fields)
  if (parameter.kind === 'any member') return []
  if (parameter.kind !== 'filter')
    return each(
      schema.enum ??
        (schema.type === 'boolean' ? [true, false] : [sample(schema, parameter.name, context.random, context.now)]),
    )
  if (parameter.test === 'is null') return each([true, false])
  const held = records.flatMap((entry, index) => {
    const names = fieldsOf(parameter)
    const value = valueIn(entry.resource, context.ledger.current(entry).fields, names[index % names.length] ?? '')
    return (isList(value) ? value : [value]).filter(isScalar)
  })
  const values = [...new Set(held)]
  const [first, second = first] = values
  if (first === undefined || second === undefined) return []
  const [text, other] = [toText(first), toText(second)]
  const isText = typeof first === 'string' && !schema.format?.match(/^date|^uuid/) && !/^\d{4}-\d\d-\d\d/.test(first)
  switch (parameter.test) {
    case 'one of':
      return [text, other].some((one) => one.includes(','))
        ? []
        : [[text], [`${text},${other}`], [text, other], ...each(values.slice(2, 6))]
    case 'contains':
      return each(
        [text.slice(1, -1).toUpperCase(), text.slice(0, 3).toLowerCase(), other, '%', '_', '.*'].filter(
          (part) => /^[ -~]*$/.test(part) && part === part.trim(),
        ),
      )
    case 'starts with':
      return each(
        [text.slice(0, 3), swapCase(text.slice(0, 3)), text.slice(1, 4), other, '%', '_'].filter(
          (part) => part === part.trim(),
        ),
      )
    case 'ends with':
      return each([text.slice(-3), text.slice(0, 3), other].filter((part) => part === part.trim()))
    case 'equals':
    case 'is not':
    case 'has':
      return each([
        ...values.slice(0, 4),
        ...(schema.reference ? [] : isText && !schema.enum ? [swapCase(text), text.slice(0, -1)] : beside(first)),
      ])
    case 'at least':
    case 'at most':
    case 'above':
    case 'below':
      return each([first, ...beside(first), second, ...beside(second)])
  }
}

/** The neighbours of a value; and for an instant, the same one in other zones, where it sorts otherwise as text. */
function beside(value: Scalar): Json[] {
  if (typeof value === 'number') return [value + 1, value - 1].filter((near) => near >= 0 || value < 0)
  const time = typeof value === 'string' && /^\d{4}-\d\d-\d\d(T|$)/.test(value) ? Date.parse(value) : Number.NaN
  if (Number.isNaN(time)) return []
  const written = (shift: number): string => new Date(time + shift).toISOString()
  if (String(value).length === 10) return [86_400_000, -86_400_000].map((shift) => written(shift).slice(0, 10))
  return [written(1000), written(9 * 3_600_000).replace('Z', '+09:00'), written(-9 * 3_600_000).replace('Z', '-09:00')]
}
