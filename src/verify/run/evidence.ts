import { own } from '../../base/json.js'
import type { Contract } from '../../model/contract.js'
import { responseFor } from '../../model/declared.js'
import { pagingOf } from '../../model/endpoint-facts.js'
import type { Endpoint } from '../../model/endpoints.js'
import { nameOf } from '../../model/endpoints.js'
import type { Schema } from '../../model/schema.js'
import { isSecretName } from '../../model/secrets.js'
import { flatten } from '../../schema/flatten.js'
import { actionOf } from '../exchange/schemas.js'
import type { Departure, Verdict } from '../exchange/verdict.js'
import type { Entry } from '../oracle/ledger.js'
import { valueAlong } from '../oracle/lookups.js'
import { objectOf } from '../oracle/values.js'
import { endpointsFor } from '../setup/endpoints.js'
import { Skip } from '../skip.js'
import { placesOf } from './call.js'
import type { SetupContext } from './setup-context.js'
import type { Step } from './step.js'

/** A list this short is whole, unless the document says that it has pages. */
const SHORTEST_PAGE = 10

/**
 * Whether an OpenAPI document gives evidence for an inferred check. A mock must guess at much more, such as the order
 * of a list or the size of a page, and a service that does otherwise has done nothing wrong.
 */
export function hasEvidence(contract: Contract, verdict: Verdict, endpoint: Endpoint, steps: readonly Step[]): boolean {
  const { check, subject, departure } = verdict
  const { declared, path } = endpoint
  const schemaOf = (name: string | undefined): Schema | undefined => {
    const parameter = declared?.parameters.find((one) => one.name.toLowerCase() === name?.toLowerCase())
    return parameter && flatten(parameter.schema)
  }
  const count = Number(/^\d+/.exec(departure?.actual ?? '')?.[0] ?? 0)
  switch (check) {
    case 'wrong_value':
    case 'write_not_stored':
      return !departure || isSentAndLost(contract, departure, steps)
    case 'use_after_delete':
      return actionOf(endpoint) === 'read' && declared !== undefined && responseFor(declared, 404)?.status === '404'
    case 'record_not_listed':
      return (
        count < (pagingOf(endpoint) ? 1 : SHORTEST_PAGE) &&
        contract.endpoints.some((other) => other.path === path && actionOf(other) === 'create')
      )
    case 'filter_ignored': {
      const filter = endpoint.parameters.find(({ name }) => subject.startsWith(`${name} of `))
      return filter?.kind === 'filter' && filter.field === filter.name && schemaOf(filter.name)?.enum !== undefined
    }
    case 'wrong_page_size': {
      const isStated =
        !subject.startsWith('default') || schemaOf(pagingOf(endpoint)?.sizeParameter)?.default !== undefined
      return isStated && (!departure || count > Number(/\d+/.exec(departure.expected)?.[0]))
    }
    case 'stale_write_accepted':
      return schemaOf('If-Match') !== undefined
    case 'replay_repeats_effect':
      return true
    default:
      return false
  }
}

/** Whether a member that was sent comes back as something else, and not merely in another spelling. */
function isSentAndLost(contract: Contract, { expected, actual }: Departure, steps: readonly Step[]): boolean {
  const [, name = '', value = ''] = /^(.+?) to be ([^[{].*)$/.exec(expected) ?? []
  const [sent = '', shown = ''] = [value, actual].map((text) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, ''))
  const isRespelt = value.startsWith('"') && shown.includes(sent)
  return (
    !isRespelt &&
    !isSecretName(contract, name) &&
    steps.some(({ request }) => request.body.includes(`"${name}":${value}`))
  )
}

/** Gives up an inferred record, and throws `Skip`, if it has just been found at another address than the inferred one. */
export function requireRightGuess({ contract, ledger, run, made }: SetupContext, entry: Entry): void {
  const [reader] = endpointsFor(contract, entry.resource.name, 'read')
  const record = run.made.all.at(-1)
  if (!reader || !record) return
  const path = objectOf([
    ...[...reader.pathFields].map(([parameter, field]) => [parameter, own(entry.fields, field)] as const),
    ...[...reader.pathSteps].map(([parameter, steps]) => [parameter, valueAlong(ledger, entry, steps)] as const),
  ])
  const place = placesOf(contract, reader, path).at(-1)
  if (!place || record.pattern === undefined || record.addresses.has(place.address)) return
  ledger.archive(entry)
  made.pop()
  throw new Skip(`the service does not take the path of ${nameOf(reader)} as was guessed`)
}
