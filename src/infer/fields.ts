import type { JsonObject, MutableObject } from '../base/json.js'
import { remember } from '../base/memo.js'
import type { FieldRule } from '../model/field-rules.js'
import type { Schema } from '../model/schema.js'
import { propertiesOf } from '../schema/flatten.js'
import { ANYTHING } from '../schema/members.js'
import { itemsOf, typeOf } from './schemas.js'

/** What is proposed for a resource's fields, as several rules add to it. */
export class Fields {
  readonly evidence: string[] = []
  /** What no `other` record may have in common with `self`. */
  distinctBy: string | undefined
  readonly #fields = new Map<string, { keys: MutableObject; rules: Set<FieldRule> }>()

  /** `unnamed` is a record's schema that the overlay cannot refer to, so that each field is written out. */
  constructor(private readonly unnamed: Schema | undefined) {}

  add(name: string, keys: JsonObject, ...rules: FieldRule[]): void {
    const field = remember(this.#fields, name, () => ({ keys: {}, rules: new Set<FieldRule>() }))
    Object.assign(field.keys, keys)
    for (const rule of rules) field.rules.add(rule)
  }

  has(name: string): boolean {
    return this.#fields.has(name)
  }

  get id(): string | undefined {
    return [...this.#fields].find(([, { rules }]) => rules.has('id'))?.[0]
  }

  /** The fields as `x-ninefold` writes them. */
  written(): JsonObject {
    const written = new Map(
      [...propertiesOf(this.unnamed ?? ANYTHING)].map(([name, schema]): [string, JsonObject] => [
        name,
        { type: typeName(schema) },
      ]),
    )
    for (const [name, { keys, rules }] of this.#fields)
      written.set(name, { ...written.get(name), ...keys, ...(rules.size > 0 && { rules: [...rules] }) })
    return Object.fromEntries([...written].filter(([, { type }]) => !this.unnamed || type !== undefined))
  }
}

function typeName(schema: Schema): string | undefined {
  const type = typeOf(schema)
  if (type !== 'array') return type === 'null' ? undefined : type
  const items = typeOf(itemsOf(schema) ?? ANYTHING)
  return items === undefined || items === 'array' || items === 'null' ? undefined : `list of ${items}`
}
