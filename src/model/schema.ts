import type { Json } from '../base/json.js'
import type { Position } from '../base/position.js'

export type SchemaType = 'string' | 'integer' | 'number' | 'boolean' | 'object' | 'array' | 'null'

/** A named schema. References are object references, so schemas can form cycles and need no registry. */
export interface Definition {
  /** The definition of a shape has the shape's name. */
  readonly name: string
  /** It is one of an OpenAPI document's schemas, and so no shape, even where a shape has its name. */
  readonly declared?: boolean
  /** A loader may build this only when it is first read. */
  readonly schema: Schema
}

/** How a value is written in XML: OpenAPI's `xml` object, as 3.2 spells it. */
export interface Xml {
  readonly name?: string
  readonly prefix?: string
  readonly namespace?: string
  readonly nodeType?: 'element' | 'attribute' | 'text' | 'cdata' | 'none'
}

/** What `x-faker` asks for: a method of the faker library, such as `person.firstName`, and its arguments. */
export interface FakerCall {
  readonly method: string
  readonly args: readonly Json[]
}

/** The `Allowed values` of a file. Sizes are in bytes. */
export interface FileBounds {
  readonly least?: number
  readonly most?: number
  /** Media types in lower case, each perhaps a range such as `image/*`. Without them, any is allowed. */
  readonly types?: readonly string[]
}

/**
 * JSON Schema 2020-12, in one spelling whatever the source: a single `type` (several become `anyOf`), `nullable` for
 * "or null", `enum` for `const`, `{}` for `true` and `{ not: {} }` for `false`.
 */
export interface Schema {
  /** Applies together with the other keywords. */
  readonly ref?: Definition
  readonly type?: SchemaType
  /** `null` is valid, whatever the other keywords say. */
  readonly nullable?: boolean
  readonly enum?: readonly Json[]
  /** From `x-extensible-enum`: the values in use so far. Any other is valid too. */
  readonly knownValues?: readonly Json[]
  readonly format?: string
  /** The value is the id of a record of this resource. The other keywords give that id's type. */
  readonly reference?: string
  /** The value is a file. The other keywords describe how it is shown. */
  readonly file?: FileBounds

  readonly minLength?: number
  readonly maxLength?: number
  readonly pattern?: string

  readonly minimum?: number | bigint
  readonly maximum?: number | bigint
  readonly exclusiveMinimum?: number | bigint
  readonly exclusiveMaximum?: number | bigint
  readonly multipleOf?: number

  readonly items?: Schema
  readonly prefixItems?: readonly Schema[]
  readonly minItems?: number
  readonly maxItems?: number
  readonly uniqueItems?: boolean
  readonly contains?: Schema
  readonly minContains?: number
  readonly maxContains?: number
  readonly unevaluatedItems?: Schema

  readonly properties?: ReadonlyMap<string, Schema>
  readonly required?: readonly string[]
  readonly additionalProperties?: Schema | false
  readonly unevaluatedProperties?: Schema | false
  readonly patternProperties?: ReadonlyMap<string, Schema>
  readonly propertyNames?: Schema
  readonly minProperties?: number
  readonly maxProperties?: number
  readonly dependentRequired?: ReadonlyMap<string, readonly string[]>
  readonly dependentSchemas?: ReadonlyMap<string, Schema>

  readonly allOf?: readonly Schema[]
  readonly anyOf?: readonly Schema[]
  readonly oneOf?: readonly Schema[]
  readonly not?: Schema
  readonly conditional?: { readonly when: Schema; readonly holds?: Schema; readonly fails?: Schema }
  /** `mapping` also has the subtypes that go by their own names. */
  readonly discriminator?: { readonly property: string; readonly mapping: ReadonlyMap<string, Definition> }

  readonly default?: Json
  readonly examples?: readonly Json[]
  readonly faker?: FakerCall
  readonly readOnly?: boolean
  readonly writeOnly?: boolean
  readonly deprecated?: boolean
  readonly contentMediaType?: string
  readonly contentEncoding?: string
  readonly xml?: Xml
  readonly title?: string
  readonly description?: string
  readonly at?: Position
}
