import type { JsonObject } from '../../base/json.js'
import { memo } from '../../base/memo.js'
import type { Contract } from '../../model/contract.js'
import type { Endpoint } from '../../model/endpoints.js'
import { isSuccess, jsonOf } from '../exchange/message.js'
import { type Call, placesOf } from '../run/call.js'
import { isAtRecord, levelsOf } from '../safety/addresses.js'
import { collectionOf } from '../safety/bystanders.js'
import { type Claimant, readAt } from '../safety/claim.js'
import { effectOf } from '../safety/effects.js'
import { checkable } from '../setup/endpoints.js'
import { kindsOfEndpoint, overlap } from './kinds.js'
import { bearsMark, type MadeRecord } from './made-records.js'
import { recordsIn } from './records-shown.js'

const listTables = memo((contract: Contract) =>
  memo((create: Endpoint): Endpoint | undefined => {
    const homeOf = (endpoint: Endpoint): string =>
      `${levelsOf(contract, endpoint).at(-1)?.pattern} ${kindsOfEndpoint(contract, endpoint)[0]}`
    const lists = checkable(contract).filter(
      (one) => effectOf(contract, one).kind === 'read' && !isAtRecord(contract, one) && homeOf(one) === homeOf(create),
    )
    return lists.find(({ path }) => path === create.path) ?? lists[0]
  }),
)

/** The items that the list of a create's collection shows. Undefined if there is no such list, or it gave no success. */
async function itemsAt(
  context: Claimant,
  { endpoint, path, caller }: Pick<Call, 'endpoint' | 'path' | 'caller'>,
): Promise<JsonObject[] | undefined> {
  const { stated } = context.run
  const list = isAtRecord(stated, endpoint) ? undefined : listTables(stated)(endpoint)
  const sent = list && (await readAt(context, list, levelsOf(stated, endpoint).at(-1), path, caller))
  if (!list || !sent || !isSuccess(sent.reply)) return undefined
  const kinds = kindsOfEndpoint(stated, list)
  const items = recordsIn(jsonOf(sent.reply), kinds, undefined)
  return items.filter((item) => overlap(item.kinds, kinds)).map(({ values }) => values)
}

/** Lists a collection before the first create in it, so that a record that was there is never taken for a new one. */
export async function surveyCollection(context: Claimant, call: Call): Promise<void> {
  const { stated, made, transport } = context.run
  const places = placesOf(stated, call.endpoint, call.path)
  const collection = collectionOf(stated, call.endpoint, places)
  if (transport.gate.bystanders.hasListed(collection) || places.some(({ address }) => made.at(address))) return
  transport.gate.bystanders.note(collection, [])
  await itemsAt(context, call)
}

/**
 * Looks in its collection for the item with a record's mark. That finds the record of a create whose reply showed
 * nothing, a job, or an error.
 */
export async function findByMark(context: Claimant, record: MadeRecord): Promise<void> {
  const { endpoint, path, by, marks } = record
  const items = marks.length > 0 ? await itemsAt(context, { endpoint, path, caller: by }) : undefined
  const { stated, transport } = context.run
  const collection = collectionOf(stated, endpoint, record.scope)
  const item = items?.find((values) => bearsMark(values, marks))
  if (item && !transport.gate.bystanders.hasIdOf(collection, item)) {
    record.values = item
    record.standing = 'proven'
  } else if (items && record.standing === 'suspected') record.isGone = true
}
