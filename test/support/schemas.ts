import type { Schema } from '../../src/model/schema.js'

export const string: Schema = { type: 'string' }
export const integer: Schema = { type: 'integer' }
export const boolean: Schema = { type: 'boolean' }

export const list = (items: Schema, more: Schema = {}): Schema => ({ type: 'array', items, ...more })

/** An object. A name that ends in `!` is required. */
export function object(properties: Record<string, Schema>, more: Schema = {}): Schema {
  const bare = (name: string) => name.replace(/!$/, '')
  return {
    type: 'object',
    properties: new Map(Object.entries(properties).map(([name, schema]) => [bare(name), schema])),
    required: Object.keys(properties)
      .filter((name) => name.endsWith('!'))
      .map(bare),
    ...more,
  }
}

/** A reference to a definition that is built on first use, so that it may refer to itself. */
export function named(name: string, build: () => Schema): Schema {
  let schema: Schema | undefined
  return {
    ref: {
      name,
      get schema() {
        schema ??= build()
        return schema
      },
    },
  }
}
