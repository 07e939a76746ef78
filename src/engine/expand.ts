import { isList, isObject, isScalar, type Json, type JsonObject, own, type Scalar } from '../base/json.js'
import { memo, remember } from '../base/memo.js'
import type { Caller } from '../model/authentication.js'
import { isLooping, targetOf } from '../model/expansion.js'
import { type Field, isHidden, type Resource } from '../model/resources.js'
import { viewForAll } from './audience/audience.js'
import { isNothing, NOTHING, type View } from './audience/view.js'
import type { Context } from './context.js'
import { recordIn, selectionIn } from './selection.js'

/** The most references of a loop that one reply follows in a row. */
const LONGEST_LOOP = 4

/** Who is shown an expanded record, and how the reply came to it. */
export interface Expanding {
  /** The callers that get the reply or the event. By default, the request's own. */
  readonly callers?: readonly (Caller | undefined)[]
  /** The references of a loop that have been followed on the way here. */
  readonly followed?: readonly Field[]
}

/** Shows a record, as far as the view goes. */
type Show = (resource: Resource, record: JsonObject, inner: Expanding & { readonly view: View }) => Promise<JsonObject>

/** The records that one reply has shown already, since many items of a list refer to the same few. */
const shownIn = memo((_: Expanding) => memo((_: Field) => new Map<Scalar, Promise<JsonObject>>()))

/**
 * A reference's value with records in the place of its ids. Each has what the callers could read of it. One that they
 * cannot read at all, or that ends a loop, has only the id that the reference gives anyway.
 */
export async function expanded(
  context: Context,
  field: Field,
  held: Json,
  expanding: Expanding,
  show: Show,
): Promise<Json> {
  const { contract, inputs } = context
  const { callers = [inputs.caller], followed = [] } = expanding
  const target = targetOf(contract, field) as Resource
  const loops = isLooping(contract, field)
  // Each turn through a list would multiply the size of the reply.
  const ends = loops && (followed.length === LONGEST_LOOP || (isList(held) && followed.includes(field)))
  const recordWith = async (id: Scalar): Promise<JsonObject> => {
    const [row] = ends ? [] : await context.store.rows({ ...selectionIn(context, target), id: String(id), limit: 1 })
    const record = row && recordIn(row.json)
    const view = row && record ? await viewForAll(context, callers, target, row, record) : NOTHING
    if (!record || isNothing(view)) return isHidden(target.id) ? {} : { [target.id.name]: id }
    const shown = await show(target, record, { view, callers, followed: loops ? [...followed, field] : followed })
    return isHidden(target.id) || view === 'whole' ? shown : { [target.id.name]: id, ...shown }
  }
  const one = async (given: Json): Promise<Json> => {
    // A handler may give the record itself.
    const id = isObject(given) ? own(given, target.id.name) : given
    return isScalar(id) ? remember(shownIn(expanding)(field), id, recordWith) : null
  }
  if (!isList(held)) return one(held)
  const all: Json[] = []
  for (const item of held) all.push(await one(item))
  return all
}
