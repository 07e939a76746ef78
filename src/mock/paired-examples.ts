import { entriesOf, isObject, type JsonObject, stringifyJson } from '../base/json.js'
import { valueAt } from '../base/pointer.js'
import type { Engine } from '../engine/context.js'
import { Refusal } from '../engine/refusal.js'
import { shownAt } from '../expr/declared-bodies.js'
import { type Contract, resourceNamed } from '../model/contract.js'
import { type Endpoint, nameOf } from '../model/endpoints.js'
import type { Exchange, Reply } from '../server/exchange.js'
import type { PathParams } from '../server/request/path-values.js'
import type { ExamplePairer } from '../server/service.js'
import { type Pair, pairedNames, pairFor } from './samples/pairing.js'
import { preferenceOf } from './samples/preference.js'
import { pairedReply } from './samples/sample.js'

/**
 * Answers a request that matches named examples with the reply example of that name. What the contract states comes
 * first, and so does a stored record, so only what would be made up or missing gives way to the example.
 */
export function examplePairer(contract: Contract, inferred: ReadonlyMap<string, unknown>): ExamplePairer {
  return async ({ engine, ceilings }, { exchange, endpoint, params, isOpen }, run) => {
    const { declared, does } = endpoint
    if (!declared || !(isOpen || inferred.has(nameOf(endpoint)))) return run()
    const { search: query, headers, body } = exchange
    const mayPair = pairedNames(declared).length > 0 && !preferenceOf(headers, exchange.query)
    const pair = mayPair ? await pairFor(declared, { path: params, query, headers, body }, ceilings) : undefined
    const runAndNote = async (extra?: JsonObject): Promise<Reply> => {
      const reply = await run(extra)
      if (does.kind === 'delete') await noteDeletion(engine, endpoint, params)
      return reply
    }
    if (!pair) return runAndNote()
    const example = (): Reply => {
      exchange.source = 'example'
      return pairedReply(pair, headers.accept, { random: engine.random, now: engine.clock.now() })
    }
    // Only a read can be tried without effect, to see whether the record that the example lacks has been created.
    if (pair.code >= 400 && !(pair.code === 404 && does.kind === 'read')) return example()
    try {
      const reply = await runAndNote(does.kind === 'create' ? recordIn(pair, contract, endpoint) : undefined)
      return (await isOfRecords(engine, exchange, endpoint)) ? reply : example()
    } catch (error) {
      const isMissing = error instanceof Refusal && error.condition === 'not found'
      if (isMissing && (pair.code === 404 || !(await wasDeleted(engine, endpoint, params)))) return example()
      throw error
    }
  }
}

/** The members that the reply example gives a new record. The id is the store's to give, since it must be unique. */
function recordIn({ value }: Pair, contract: Contract, endpoint: Endpoint): JsonObject | undefined {
  const [place, resource] = [shownAt(endpoint), resourceOf(endpoint)]
  const record = place && valueAt(value, place)
  if (!isObject(record) || resource === undefined) return undefined
  const { id } = resourceNamed(contract, resource)
  return Object.fromEntries(entriesOf(record).filter(([name]) => name !== id.name))
}

const resourceOf = ({ does }: Endpoint): string | undefined => ('resource' in does ? does.resource : undefined)

/** Whether the reply just made shows records that a client has written, and can meet again. */
async function isOfRecords(engine: Engine, { source }: Exchange, endpoint: Endpoint): Promise<boolean> {
  const resource = resourceOf(endpoint)
  if (resource === undefined || source === 'example' || source === 'generated') return false
  if (endpoint.does.kind !== 'list')
    return engine.contract.endpoints.some((other) => resourceOf(other) === resource && other.does.kind !== 'create')
  const count = await engine.store.reader.count({ resource, tenant: undefined, owner: undefined, terms: [] })
  return count > 0 || wasDeleted(engine, endpoint, undefined)
}

/** The name of the mark that a record was deleted, or without `params` that any of its resource was. */
const markOf = (endpoint: Endpoint, params: PathParams | undefined): string =>
  stringifyJson(['deleted', resourceOf(endpoint) ?? null, params ? [...params.values()] : null])

const wasDeleted = async ({ store, clock }: Engine, endpoint: Endpoint, params?: PathParams): Promise<boolean> =>
  (await store.reader.getValue('presumed', markOf(endpoint, params), clock.now())) !== undefined

/** Marks a deletion in the store, so that no example brings the record back before a reset. */
async function noteDeletion({ contract, store }: Engine, endpoint: Endpoint, params: PathParams): Promise<void> {
  const hasPairs = (other: Endpoint): boolean =>
    resourceOf(other) === resourceOf(endpoint) && other.declared !== undefined && pairedNames(other.declared).length > 0
  if (!contract.endpoints.some(hasPairs)) return
  await store.write(async (transaction) => {
    for (const which of [params, undefined]) await transaction.setValue('presumed', markOf(endpoint, which), '', null)
  })
}
