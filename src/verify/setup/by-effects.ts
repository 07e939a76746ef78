import { isScalar, type JsonObject, own } from '../../base/json.js'
import { consequencesAt } from '../../model/consequences.js'
import type { Contract } from '../../model/contract.js'
import { pagingOf } from '../../model/endpoint-facts.js'
import type { Endpoint } from '../../model/endpoints.js'
import { isOpen } from '../../model/open.js'
import { fieldsSelectedBy } from '../../model/path-lookups.js'
import { toText } from '../../wire/text-value.js'
import type { Actor } from '../oracle/actor.js'
import { type Entry, existsFor } from '../oracle/ledger.js'
import { isNamed } from '../oracle/unnamed.js'
import { objectOf } from '../oracle/values.js'
import { type Call, withParameter } from '../run/call.js'
import type { SetupContext } from '../run/setup-context.js'
import { Skip } from '../skip.js'
import { endpointsFor, predictable } from './endpoints.js'
import { Inputs } from './inputs.js'

/** The endpoints whose effects may create records of the resource. */
export const endpointsCreatingByEffect = (contract: Contract, resource: string): Endpoint[] =>
  predictable(contract).filter((endpoint) =>
    consequencesAt(contract, endpoint).effects.some(
      ({ does }) => !isOpen(does) && does.resource === resource && (does.kind === 'create' || does.kind === 'put'),
    ),
  )

export const knownOf = ({ fields, unseen }: Entry): JsonObject =>
  objectOf(Object.entries(fields).filter(([name]) => !unseen.has(name)))

/** A caller that the endpoint admits, and for whom the record exists. An effect may have given it to another. */
export function readerAt({ run: { callerPool } }: SetupContext, endpoint: Endpoint, entry: Entry): Actor | undefined {
  const able = callerPool.actors.filter((actor) => existsFor(entry, actor) && callerPool.admits(endpoint, actor))
  return able.find(({ id }) => id === entry.by?.id) ?? able[0]
}

/** The requests for the lists that must have the record, each as narrow as its filters allow. */
export function listsAround(setup: SetupContext, entry: Entry): Call[] {
  const { callerPool } = setup.run
  const known = knownOf(entry)
  return endpointsFor(setup.contract, entry.resource.name, 'list').flatMap((endpoint) => {
    const caller = readerAt(setup, endpoint, entry)
    const hasPath = fieldsSelectedBy(endpoint).every((name) => own(known, name) !== undefined)
    const isNarrowed = endpoint.parameters.some((one) => one.kind === 'filter' && one.default !== undefined)
    if ((!caller && callerPool.actors.length > 0) || !hasPath || isNarrowed || endpoint.selects) return []
    let call = new Inputs(setup, new Map(), false).call(endpoint, caller, entry)
    for (const one of endpoint.parameters) {
      const value = one.kind === 'filter' && one.test === 'equals' && !one.takesOperator && own(known, one.field)
      if (value && isScalar(value)) call = withParameter(call, one.name, toText(value))
    }
    return [call]
  })
}

/** Learns from a list the id of a record that an effect has made. */
export async function withId(setup: SetupContext, entry: Entry): Promise<Entry> {
  const { ledger } = setup
  for (const call of isNamed(entry) ? [] : listsAround(setup, entry)) {
    const { sizeParameter, largestSize } = pagingOf(call.endpoint) ?? {}
    await setup.lookFor(
      entry,
      sizeParameter && largestSize ? withParameter(call, sizeParameter, String(largestSize)) : call,
    )
    if (isNamed(ledger.current(entry))) break
  }
  if (isNamed(ledger.current(entry))) return ledger.current(entry)
  throw new Skip(`only an effect creates any ${entry.resource.name}, and no list gives its id`)
}
