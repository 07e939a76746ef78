import type { Awaitable } from '../base/awaitable.js'
import { type JsonObject, own, type Scalar } from '../base/json.js'
import { resourceNamed } from '../model/contract.js'
import type { Resource, Shape } from '../model/resources.js'
import type { Violation } from '../schema/explain.js'
import type { Row } from '../store/store.js'
import { type Context, pointerIn } from './context.js'
import { isVisible } from './evaluate.js'
import { hidesIn } from './hiding.js'
import { type ReferencePlace, referencesFrom, valuesAt } from './reference-places.js'
import { recordIn, selectionIn } from './selection.js'

/** The row with this id, if it exists for the caller. */
export async function rowWithId(context: Context, resource: Resource, id: Scalar): Promise<Row | undefined> {
  const hides = hidesIn(context, resource)
  for (const row of await context.store.rows({ ...selectionIn(context, resource), id: String(id) }))
    if (!hides || (await isVisible(context, resource, recordIn(row.json)))) return row
  return undefined
}

export async function exists(context: Context, target: string, id: Scalar): Promise<boolean> {
  const resource = resourceNamed(context.contract, target)
  if (context.draft?.resource === resource && own(context.draft.record, resource.id.name) === id) return true
  return (await rowWithId(context, resource, id)) !== undefined
}

/** The most broken references that are reported. Each costs a query, and the request is refused by then anyway. */
const MOST_BROKEN = 1000

/** The references in `value` that lead to nothing. Those that `before` had already are not looked at again. */
export function brokenReferences(
  context: Context,
  shape: Shape,
  value: JsonObject,
  before?: JsonObject,
): Awaitable<Violation[]> {
  const places = referencesFrom(context.contract, shape)
  return places.length === 0 ? [] : brokenAt(context, places, value, before)
}

async function brokenAt(
  context: Context,
  places: readonly ReferencePlace[],
  value: JsonObject,
  before: JsonObject | undefined,
): Promise<Violation[]> {
  const broken: Violation[] = []
  for (const { key, target } of places) {
    const sound = new Set<Scalar>()
    for (const [id] of valuesAt(before, key.path)) sound.add(id)
    for (const [id, path] of valuesAt(value, key.path)) {
      if (broken.length === MOST_BROKEN) return broken
      if (sound.has(id) || (await exists(context, target, id))) sound.add(id)
      else broken.push({ path: pointerIn(context, path), message: `is not the id of any ${target}` })
    }
  }
  return broken
}
