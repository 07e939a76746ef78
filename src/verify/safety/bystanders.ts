import { entriesOf, isScalar, type Json, type JsonObject } from '../../base/json.js'
import { remember } from '../../base/memo.js'
import { plainName } from '../../base/words.js'
import type { Contract } from '../../model/contract.js'
import type { Endpoint } from '../../model/endpoints.js'
import { kindsOfEndpoint } from '../explore/kinds.js'
import { isId } from '../explore/records-shown.js'
import type { Place } from './addresses.js'

/** The members by which a create may find a record that is there, and give it back or overwrite it. */
const NATURAL_KEY = /^(?:(?:user)?name|slug|key|code|sku|login|handle|alias|email|date|day)$/

/** The records of one sort below one parent, which a list and a create have in common. */
export const collectionOf = (contract: Contract, endpoint: Endpoint, places: readonly Place[]): string =>
  `${places.at(-1)?.address ?? ''} ${kindsOfEndpoint(contract, endpoint)[0]}`

const isKey = (name: string): boolean => isId(name) || NATURAL_KEY.test(plainName(name))

const entryFor = (name: string, value: Json): string => `${plainName(name)} ${String(value).toLowerCase()}`

/** The ids and names of the records that lists have shown, and that this run did not make. */
export class Bystanders {
  readonly #keys = new Map<string, Set<string>>()

  /** Notes the items of a list, which may be none. */
  note(collection: string, items: readonly JsonObject[]): void {
    const keys = remember(this.#keys, collection, () => new Set())
    for (const [name, value] of items.flatMap(entriesOf))
      if (isKey(name) && isScalar(value) && value !== '') keys.add(entryFor(name, value))
  }

  hasListed(collection: string): boolean {
    return this.#keys.has(collection)
  }

  /** Whether one of them has that id or name. */
  has(collection: string, name: string, value: Json): boolean {
    return isScalar(value) && this.#keys.get(collection)?.has(entryFor(name, value)) === true
  }

  hasIdOf(collection: string, values: JsonObject): boolean {
    return entriesOf(values).some(([name, value]) => isId(name) && this.has(collection, name, value))
  }
}
