import { canonicalJson, type Json, type JsonObject } from '../../base/json.js'
import { remember } from '../../base/memo.js'
import type { Definition, Schema } from '../../model/schema.js'
import { toJsonSchema } from '../../schema/json-schema.js'
import { namesFor } from '../describe/views.js'
import { Names } from '../names.js'
import { examplesOf } from './examples.js'

/** An object of these entries, or nothing for none, so that its key is left out. */
export function mapping(entries: Iterable<readonly [string, Json | undefined]>): JsonObject | undefined {
  const given = [...entries].filter(([, value]) => value !== undefined)
  return given.length > 0 ? Object.fromEntries(given) : undefined
}

export const unlessEmpty = <T>(items: readonly T[]): readonly T[] | undefined => (items.length > 0 ? items : undefined)

/** OpenAPI allows only these characters in the name of a component. */
export const componentName = (name: string): string =>
  name
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .replace(/[^\w.-]+/g, '_') || '_'

type Section = 'parameters' | 'responses'

/** What the document says once and refers to. */
export class Components {
  readonly #schemaNames = new Names()
  readonly #schemas = new Map<Definition, string>()
  readonly #shared = new Map<Section, { names: Names; known: Map<string, [string, JsonObject]> }>()

  nameOf(definition: Definition): string {
    return remember(this.#schemas, definition, () =>
      this.#schemaNames.take(...(namesFor(definition).map(componentName) as [string])),
    )
  }

  schema(schema: Schema): JsonObject {
    return toJsonSchema(schema, (definition) => `#/components/schemas/${this.nameOf(definition)}`)
  }

  /** A reference to `object`, which is kept once however often it is given. */
  shared(section: Section, wish: string, object: JsonObject): JsonObject {
    const { names, known } = remember(this.#shared, section, () => ({ names: new Names(), known: new Map() }))
    const [name] = remember(known, canonicalJson(object), (): [string, JsonObject] => [
      names.take(componentName(wish)),
      object,
    ])
    return { $ref: `#/components/${section}/${name}` }
  }

  /** Call it last: writing one schema may name further ones, which are then written too. */
  written(): JsonObject {
    const schemas: [string, Json][] = []
    for (const [definition, name] of this.#schemas) {
      schemas.push([name, this.schema({ ...definition.schema, examples: examplesOf(definition) })])
    }
    const section = (name: Section): JsonObject | undefined => mapping(this.#shared.get(name)?.known.values() ?? [])
    return {
      schemas: mapping(schemas.sort(([a], [b]) => (a < b ? -1 : 1))),
      parameters: section('parameters'),
      responses: section('responses'),
    }
  }
}
