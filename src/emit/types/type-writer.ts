import { remember } from '../../base/memo.js'
import type { Definition, Schema } from '../../model/schema.js'
import { branchesOf, flatten, partsOf } from '../../schema/flatten.js'
import { namesFor } from '../describe/views.js'
import { Names, pascalCase } from '../names.js'
import { isAmongSubtypes, subtypesOf } from './subtypes.js'
import { declaration, grouped, literal, objectType, union } from './syntax.js'

/** Whether a member travels one way only: a `readOnly` one is in no request, and a `writeOnly` one in no reply. */
const isOneWay = ({ readOnly, writeOnly }: Schema): boolean => readOnly === true || writeOnly === true

/** Writes schemas as TypeScript types, and collects a declaration for each definition that they name. */
export class TypeWriter {
  readonly #names: Names
  readonly #named = new Map<Definition, string>()

  constructor(reserved: readonly string[]) {
    this.#names = new Names(reserved)
  }

  /** A name that no other declaration has. */
  freeName(...wishes: [string, ...string[]]): string {
    const names = wishes.map(pascalCase).map((name) => (/^\p{L}/u.test(name) ? name : `_${name}`))
    return this.#names.take(...(names as typeof wishes))
  }

  nameOf(definition: Definition): string {
    return remember(this.#named, definition, () => this.freeName(...namesFor(definition)))
  }

  /** Writes the declarations. Call it last: writing one may name further definitions, which are then written too. */
  declarations(): string[] {
    const written: string[] = []
    for (const [definition, name] of this.#named) {
      const { schema } = definition
      if (subtypesOf(schema).length > 0) written.push(...this.#parentDeclarations(definition, name))
      else written.push(declaration(name, this.typeOf(schema, definition), schema.description))
    }
    return written
  }

  /** A parent is any of its subtypes. They extend its base, since a type cannot be a union of types that extend it. */
  #parentDeclarations(parent: Definition, name: string): string[] {
    const { oneOf, anyOf, ...shared } = parent.schema
    const branches = oneOf ?? anyOf
    const base = baseName(name)
    const subtypes = (branches ?? subtypesOf(parent.schema).map((ref) => ({ ref }))).map((one) => {
      const type = one.ref === parent ? base : this.typeOf(one)
      return !branches || partsOf(one).includes(parent.schema) ? type : `${base} & ${grouped(type)}`
    })
    const whole = union([...(branches ? [] : [base]), ...subtypes, ...(shared.nullable ? ['null'] : [])])
    return [
      declaration(name, whole, shared.description),
      declaration(base, this.typeOf({ ...shared, nullable: false }, parent), `What every \`${name}\` has.`),
    ]
  }

  /** `owner` is the definition that the schema is, or is a part of through `allOf`. */
  typeOf(schema: Schema, owner?: Definition): string {
    const { ref, allOf = [], oneOf, anyOf, discriminator } = schema
    const mapped = [...(discriminator?.mapping.values() ?? [])].map((subtype) => this.nameOf(subtype))
    const parts = [
      ...(ref ? [owner && isAmongSubtypes(owner, ref.schema) ? baseName(this.nameOf(ref)) : this.nameOf(ref)] : []),
      ...allOf.map((part) => this.typeOf(part, owner)),
      ...[oneOf, anyOf].flatMap((branches) => (branches ? union(branches.map((one) => this.typeOf(one))) : [])),
    ].filter((part) => part !== 'unknown')
    // Beside other parts, a bare `type` only repeats what they say.
    const saysMore = schema.properties || schema.enum || schema.items || othersOf(schema).length > 0
    if (parts.length === 0 || saysMore) parts.push(this.#ownType(schema))
    const type = parts.length > 1 ? parts.map(grouped).join(' & ') : (parts[0] as string)
    // A parent that is written in place has no name for its subtypes to extend.
    const subtypes = owner || oneOf || anyOf ? [] : mapped
    return union([type, ...subtypes, ...(schema.nullable ? ['null'] : [])])
  }

  #ownType(schema: Schema): string {
    if (schema.enum) return union(schema.enum.map(literal))
    if (schema.not && Object.values({ ...schema.not, at: undefined }).every((value) => value === undefined))
      return 'never'
    const type =
      schema.type ?? (schema.properties || othersOf(schema).length > 0 ? 'object' : schema.items ? 'array' : undefined)
    if (type === 'object') return this.#objectType(schema)
    if (type === 'array')
      return `${grouped(schema.items && !schema.prefixItems ? this.typeOf(schema.items) : 'unknown')}[]`
    if (type === 'integer') return mayBeHuge(schema) ? 'number | bigint' : 'number'
    return type ?? 'unknown'
  }

  #objectType(schema: Schema): string {
    const { properties = new Map<string, Schema>(), required = [], additionalProperties } = schema
    const members = [...properties].map(([name, property]) => ({
      name,
      type: this.typeOf(property),
      optional: !required.includes(name) || isOneWay(property),
      about: [property.description, property.deprecated && '@deprecated'].filter(Boolean).join('\n'),
    }))
    const others = othersOf(schema).map((one) => this.typeOf(one))
    if (others.length === 0) {
      if (additionalProperties === false) return objectType(members)
      if (members.length === 0) return objectType([], 'unknown')
      // The schema is silent on further members. They get no index signature, since a wrong name would then compile.
      const onlyRequired = required.filter((name) => !flatten(schema).properties?.has(name))
      return objectType([...members, ...onlyRequired.map((name) => ({ name, type: 'unknown', optional: true }))])
    }
    // TypeScript holds the named members to the index signature too, those of the other parts included.
    const inherited = [schema, ...branchesOf(schema)]
      .flatMap((one) => [...(flatten(one).properties ?? [])])
      .filter(([name]) => !properties.has(name))
    const named = [...members.map(({ type }) => type), ...inherited.map(([, property]) => this.typeOf(property))]
    const mayLack = members.some(({ optional }) => optional) || inherited.length > 0
    return objectType(members, union([...others, ...named, ...(mayLack ? ['undefined'] : [])]))
  }
}

/** The name for what a parent's subtypes share. No other name has an underscore inside it, so it is always free. */
const baseName = (parent: string): string => `${parent}_Base`

/** The schemas that an object gives for the members that it does not name. */
function othersOf({ additionalProperties, unevaluatedProperties, patternProperties }: Schema): Schema[] {
  const rest = additionalProperties ?? unevaluatedProperties
  const matched = [...(patternProperties?.values() ?? [])]
  // A name that matches no pattern may hold anything, unless the schema says otherwise.
  return [...matched, ...(rest ? [rest] : rest === undefined && matched.length > 0 ? [{}] : [])]
}

const mayBeHuge = ({ format, minimum, maximum }: Schema): boolean =>
  typeof minimum === 'bigint' ||
  typeof maximum === 'bigint' ||
  (/^u?int64$/.test(format ?? '') && maximum === undefined)
