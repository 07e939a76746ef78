import { own, sameJson } from '../../base/json.js'
import { type Contract, resourcesOf } from '../../model/contract.js'
import type { Endpoint } from '../../model/endpoints.js'
import { type Field, isFixed, isServerOwned, type Resource } from '../../model/resources.js'
import { type Uniqueness, uniquenessesOf } from '../../model/uniqueness.js'
import { payloadShape } from '../exchange/schemas.js'
import type { Forecast } from '../oracle/forecast.js'
import { claimOfUnique } from '../oracle/uniqueness.js'
import { type Call, withField } from '../run/call.js'
import type { ProbeContext } from '../run/probe-context.js'
import { endpointsFor } from '../setup/endpoints.js'
import { type CallRequirements, make } from '../setup/prepare.js'
import { unlessSkipped } from '../skip.js'
import { prepared } from './calls.js'
import { refusedOnlyAs } from './integrity.js'
import type { Probe } from './probe.js'

/** Probes for each `unique with`: the same values in all its fields are refused, and in all but one are not. */
export const uniqueWithProbes = (contract: Contract): Probe[] =>
  resourcesOf(contract).flatMap((resource) =>
    uniquenessesOf(resource)
      .filter(({ fields }) => fields.length > 1)
      .flatMap((rule) =>
        endpointsFor(contract, resource.name, 'create', 'update', 'replace')
          .filter(
            (endpoint) =>
              endpoint.does.kind === 'create' ||
              rule.fields.some((field) => !isFixed(field) && isSent(contract, endpoint, field)),
          )
          .map((endpoint) => ({
            claim: claimOfUnique(resource, rule.field),
            endpoint,
            run: (context) => repeatValues(context, endpoint, resource, rule),
          })),
      ),
  )

const isSent = (contract: Contract, endpoint: Endpoint, field: Field): boolean =>
  !isServerOwned(field) && (payloadShape(contract, endpoint, 'request')?.fields.has(field.name) ?? false)

async function repeatValues(
  context: ProbeContext,
  endpoint: Endpoint,
  resource: Resource,
  rule: Uniqueness,
): Promise<void> {
  const { field, fields, inAnyCase } = rule
  const caller = context.run.callerPool.callerFor(endpoint)
  const first = await context.arrange((setup) => make(setup, resource.name, { caller, isFull: true }))
  const copying =
    (parts: readonly Field[]) =>
    (call: Call): Call =>
      parts
        .filter((part) => isSent(context.contract, endpoint, part))
        .reduce((copy, part) => withField(copy, part, own(first.fields, part.name)), call)
  const send = async (requirements: CallRequirements, proves?: Call['proves']): Promise<unknown> =>
    context.send({ ...(await prepared(context, endpoint, { caller, isFull: true, ...requirements }, 3)), proves })
  const isRefused = refusedOnlyAs('duplicate_accepted')
  await send({ change: copying(fields), wanted: isRefused })

  const proves = {
    check: 'valid_value_refused',
    subject: `${resource.name}.${field.name} where it is free`,
    at: field.at,
  } as const
  const value = own(first.fields, field.name)
  if (typeof value === 'string' && !field.schema.reference && !field.schema.format?.match(/uuid|uri|date/)) {
    const change = (call: Call): Call =>
      withField(
        copying(fields)(call),
        field,
        value.replace(/[a-z]/, (letter) => letter.toUpperCase()),
      )
    await unlessSkipped(() => (inAnyCase ? send({ change, wanted: isRefused }) : send({ change }, proves)))
  }
  for (const part of fields) {
    const kept = fields.filter((other) => other !== part)
    const wanted = ({ isAccepted, result }: Forecast): boolean =>
      isAccepted && kept.every(({ name }) => sameJson(own(first.fields, name), result && own(result.fields, name)))
    await unlessSkipped(() =>
      send({ change: copying(kept), wanted, isApart: part.schema.reference !== undefined }, proves),
    )
  }
}
