import { canonicalJson, isScalar, type Json, type JsonObject, own } from '../../base/json.js'
import { memo } from '../../base/memo.js'
import { type Path, valueAt } from '../../base/pointer.js'
import { type Contract, resourcesOf } from '../../model/contract.js'
import { ifStated } from '../../model/open.js'
import type { Field, Resource } from '../../model/resources.js'
import { defaultVersionOf } from '../../model/versions.js'
import { locate } from '../exchange/templates.js'
import { nameIn } from '../oracle/translate.js'

/** An event as it arrived, by webhook or on the stream. */
export interface Message {
  readonly body: Json | undefined
  /** The event's id, from a delivery's headers or a server-sent event's fields, or else from the body. */
  readonly id: string | undefined
  readonly type: string | undefined
}

export const eventVersion = (contract: Contract): string | undefined =>
  contract.events.version ?? defaultVersionOf(contract)

const pathOf = (contract: Contract, name: string): Path | undefined =>
  locate(contract, ifStated(contract.events.body), name)

export function memberOf(contract: Contract, body: Json | undefined, name: string): Json | undefined {
  const path = pathOf(contract, name)
  return path && valueAt(body, path)
}

export function readMessage(
  contract: Contract,
  body: Json | undefined,
  outside: { id?: string; type?: string },
): Message {
  const text = (name: string): string | undefined => {
    const value = memberOf(contract, body, name)
    return isScalar(value) ? String(value) : undefined
  }
  return { body, id: outside.id ?? text('event.id'), type: outside.type ?? text('event.type') }
}

/** How to tell which record of a resource an event is about. */
class Identity {
  readonly #places: readonly (readonly [Field, Path])[]

  constructor(contract: Contract, resource: Resource) {
    const whole = pathOf(contract, 'self')
    const placed = [...resource.fields.values()].flatMap((field): [Field, Path][] => {
      const name = nameIn(contract, resource, field.name, eventVersion(contract))
      const path = name === undefined ? undefined : whole ? [...whole, name] : pathOf(contract, `self.${name}`)
      return path && !field.rules.has('expanded') ? [[field, path]] : []
    })
    const isFixed = ({ rules, serverSets, schema }: Field): boolean =>
      schema.format !== 'date-time' &&
      (rules.has('immutable') || (serverSets !== undefined && !rules.has('recomputed') && !rules.has('derived')))
    const ids = placed.filter(([field]) => field === resource.id)
    this.#places = ids.length > 0 ? ids : placed.filter(([field]) => isFixed(field))
  }

  /** Whether the key identifies a record, so that nobody else's can have the same key as one of verify's. */
  get isTelling(): boolean {
    return this.#places.some(
      ([{ rules, schema }]) => rules.has('id') || rules.has('unique') || schema.reference !== undefined,
    )
  }

  ofRecord(fields: JsonObject): string {
    return canonicalJson(this.#places.map(([{ name }]) => own(fields, name) ?? null))
  }

  ofBody(body: Json | undefined): string {
    return canonicalJson(this.#places.map(([, path]) => valueAt(body, path) ?? null))
  }
}

export const identitiesOf = memo((contract: Contract): ReadonlyMap<Resource, Identity> => {
  const names = contract.events.rules.flatMap(({ when }) => ifStated(when) ?? []).map(({ resource }) => resource)
  return new Map(
    resourcesOf(contract)
      .filter(({ name }) => names.includes(name))
      .map((resource) => [resource, new Identity(contract, resource)]),
  )
})
