import { isList, isObject, isScalar, type Json, type JsonObject, type Scalar, stringifyJson } from '../base/json.js'
import { valueAt } from '../base/pointer.js'
import { declaredRecord, shownAt, successContent } from '../expr/declared-bodies.js'
import { type Contract, resourceNamed } from '../model/contract.js'
import { isPresumed } from '../model/endpoint-facts.js'
import type { Action, Endpoint } from '../model/endpoints.js'
import type { Field, Resource } from '../model/resources.js'
import { accepts } from '../schema/accepts.js'
import { fittingExample } from '../schema/examples.js'
import { generate } from '../schema/generate.js'
import type { WriteContext } from './context.js'
import { create } from './create.js'
import { type Call, select } from './execute.js'
import { Refusal } from './refusal.js'
import { selectionIn } from './selection.js'

/** Where a record that nobody wrote came from. */
export type Origin = 'example' | 'generated'

const GENERATED_ITEMS = 3

const endpointThat = ({ endpoints }: Contract, { name }: Resource, ...kinds: Action[]): Endpoint | undefined =>
  endpoints.find(({ does }) => kinds.some((kind) => does.kind === kind && does.resource === name))

/** The endpoint's resource, if its records are presumed to exist. */
export function presumedBy(contract: Contract, { does }: Endpoint): Resource | undefined {
  const resource = 'resource' in does ? resourceNamed(contract, does.resource) : undefined
  return resource && isPresumed(contract, resource) ? resource : undefined
}

/**
 * Makes up, once, the records that a call is about: the list of its parents, and the item that its path names. From
 * then on they change and go like any others. Nothing is made up for a resource whose records came from a data file.
 */
export async function presume(context: WriteContext, resource: Resource, call: Call): Promise<Origin | undefined> {
  const { contract, store } = context
  const nameFor = (about: Json): string => stringifyJson([resource.name, context.tenant ?? null, about])
  const getMark = async (about: Json): Promise<string | undefined> =>
    store.getValue('presumed', nameFor(about), context.now)
  const setMark = async (about: Json, value: string): Promise<string> => {
    await store.setValue('presumed', nameFor(about), value, null)
    return value
  }
  const records =
    (await getMark('records')) ??
    (await setMark('records', (await store.count(selectionIn(context, resource))) > 0 ? 'given' : 'presumed'))
  const path = new Map(
    [...call.path].filter(
      (entry): entry is [Field, Scalar] => isScalar(entry[1]) && accepts(entry[0].schema, entry[1]),
    ),
  )
  if (records === 'given' || path.size < call.path.size) return undefined

  const list = call.listing ? call.endpoint : endpointThat(contract, resource, 'list')
  const parents = new Map([...path].filter(([{ name }]) => list && [...list.pathFields.values()].includes(name)))
  const listKey = ['list', ...[...parents].flatMap(([{ name }, value]) => [name, value])]
  if (list && parents.size === list.pathFields.size && (await getMark(listKey)) === undefined) {
    await setMark(listKey, originOf(context, list))
    for (const sample of samplesOf(context, list)) await add(context, resource, sample, parents)
  }
  if (call.listing || call.filters) return originOf(context, call.endpoint)

  const itemKey = ['item', ...path.values()]
  const read = endpointThat(contract, resource, 'read')
  let tag = await getMark(itemKey)
  if (tag === undefined) {
    if (!(await select(context, call))) await add(context, resource, (read && samplesOf(context, read)[0]) ?? {}, path)
    tag = await setMark(itemKey, (await select(context, call))?.tag ?? '')
  }
  return read && tag === (await select(context, call))?.tag ? originOf(context, read) : undefined
}

function exampleOf({ engine }: WriteContext, endpoint: Endpoint): JsonObject[] {
  if (engine.hooks?.insteadOfExamples) return []
  const [content, place] = [successContent(endpoint), shownAt(endpoint)]
  const shown = content && place && valueAt(fittingExample(content), place)
  return (isList(shown) ? shown : [shown]).filter(isObject)
}

const originOf = (context: WriteContext, endpoint: Endpoint): Origin =>
  exampleOf(context, endpoint).length > 0 ? 'example' : 'generated'

function samplesOf(context: WriteContext, endpoint: Endpoint): JsonObject[] {
  const { engine, now } = context
  const examples = exampleOf(context, endpoint)
  if (examples.length > 0) return examples
  const several = endpoint.does.kind === 'list'
  const schema = declaredRecord(endpoint) ?? {}
  const making = {
    random: engine.random,
    now,
    direction: 'reply',
    optional: true,
    ...engine.hooks?.insteadOfExamples,
  } as const
  return Array.from({ length: several ? GENERATED_ITEMS : 1 }, () => generate(schema, making)).filter(isObject)
}

async function add(
  context: WriteContext,
  resource: Resource,
  sent: JsonObject,
  path: ReadonlyMap<Field, Scalar>,
): Promise<void> {
  try {
    await context.store.nested(async () => create(context, resource, { sent, path, trusted: true, actions: [] }))
  } catch (error) {
    // An example may repeat an id, or break a rule.
    if (!(error instanceof Refusal)) throw error
  }
}
