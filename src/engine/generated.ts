import { own, setOwn } from '../base/json.js'
import { fit } from '../schema/fit.js'
import { generate } from '../schema/generate.js'
import type { Drafting } from './context.js'

/** In a `generated` resource: makes up the required fields that nobody gave, and fits the changed ones to their types. */
export function complete({ draft, engine, now }: Drafting): void {
  const { resource, record, stored } = draft
  if (!resource.generated) return
  for (const field of resource.fields.values()) {
    const { name, schema } = field
    const value = own(record, name)
    const making = { random: engine.random, now, name, direction: 'reply' } as const
    if (value !== undefined) {
      if (value !== (stored && own(stored.record, name))) setOwn(record, name, fit(schema, value, making))
    } else if (field === resource.id || (field.required && field.serverSets === undefined)) {
      setOwn(record, name, generate(schema, making))
    }
  }
}
