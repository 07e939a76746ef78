import type { JsonObject } from '../../base/json.js'
import { isHidden, isResource, type Resource } from '../../model/resources.js'
import type { Transaction } from '../../store/store.js'
import { ifFailed } from '../audience/audience.js'
import { recordsOf, storedContent, withoutSecrets } from '../audience/event-body.js'
import { BATCH } from '../batches.js'
import { contextFor, type Engine } from '../context.js'
import { shapesUnder } from '../nesting.js'
import type { EditPlan } from './plan.js'
import { renewed } from './renew.js'

/**
 * Gives the records in stored events their new names, so that the rules of who sees them still apply, and takes out
 * what is hidden now. A body is written again only if it may show a field that has become hidden.
 */
export async function renewEvents(engine: Engine, transaction: Transaction, plan: EditPlan): Promise<void> {
  const { contract } = engine
  const { shapes, renaming, hidden, before, fingerprint } = plan
  if (!before) return
  const isEdited = before.fingerprint !== fingerprint
  const hidesMore = (resource: Resource): boolean =>
    [...shapesUnder(contract, resource)].some(({ name, fields }) =>
      [...fields.values()].some(
        (field) =>
          isHidden(field) &&
          !hidden.some(([shape, old]) => shape === name && renaming.nameOf(shape, old) === field.name),
      ),
    )
  const hiding = new Set([...contract.shapes.values()].filter(isResource).filter(hidesMore))
  if (hiding.size === 0 && shapes.moves.size === 0 && String(renaming.inForce) === String(before.renames)) return
  for (let position: number | undefined = 0; position !== undefined; ) {
    const events = await transaction.eventsAfter(position, BATCH)
    for (const event of events) {
      const resource = contract.shapes.get(event.resource)
      if (!resource || !isResource(resource)) continue
      const renew = (record: JsonObject): JsonObject =>
        withoutSecrets(contract, resource, renewed({ ...plan, onLeftover: () => {} }, resource, record))
      const context = { ...contextFor(engine, transaction, {}), tenant: event.tenant }
      const keptBody = isEdited && hiding.has(resource) ? undefined : event.body
      const { self, old, snapshot, was } = recordsOf(event)
      const others = Object.entries(snapshot ?? {}).map(([name, all]) => [
        shapes.nameOf(name),
        all.map((record) => renaming.apply(shapes.nameOf(name), record)),
      ])
      const records = {
        self: renew(self),
        old: old && renew(old),
        was: was && renew(was),
        snapshot: snapshot && Object.fromEntries(others),
      }
      // The template may be a new one, which cannot be written for this event.
      const content = await storedContent(context, event, resource, records, keptBody).catch(
        ifFailed(await storedContent(context, event, resource, records, 'null')),
      )
      if (content.record !== event.record || content.body !== event.body)
        await transaction.rewriteEvent(event.position, content)
    }
    position = events[BATCH - 1]?.position
  }
}
