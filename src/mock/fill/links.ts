import { plainName, singular, wordsOf } from '../../base/words.js'
import { referencesFrom } from '../../engine/reference-places.js'
import { type Contract, resourceNamed } from '../../model/contract.js'
import { type Field, isHidden, type Resource } from '../../model/resources.js'
import type { Schema } from '../../model/schema.js'
import { flatten, propertiesOf, variantsOf } from '../../schema/flatten.js'
import { BY_NAME } from '../../schema/samples/vocabulary.js'
import { resourcesByNoun } from '../resource-names.js'

/** What a value names: a record of `target`, by the field `key`. */
export interface Link {
  readonly target: Resource
  readonly key: Field
}

/** A resource whose records those of another name. */
export interface Need {
  readonly target: Resource
  /** Whether the contract says so, and not only a name. */
  readonly isStated: boolean
  /** Whether no record can be made without one. */
  readonly isNeeded: boolean
}

const ID_WORDS = new Set(['id', 'uuid', 'guid', 'uid', 'sid', 'ref'])
const KEY_WORDS = new Set(['key', 'slug', 'code', 'number', 'name'])

/** The parts that a person plays, as in `author_id`, and the resources that hold people. */
const ROLE = /^(?:owner|author|assignee|creator|reporter|reviewer|approver|manager|sender|recipient|actor|by)$/
const PEOPLE = ['user', 'member', 'person', 'admin', 'employee']

export const isKey = ({ rules }: Field): boolean => rules.has('id') || rules.has('unique')

export const itemsOf = (schema: Schema): Schema | undefined => variantsOf(schema).find(({ items }) => items)?.items

/**
 * The record that a member of one of `holder`'s records names, if any. The contract may state it. Otherwise the member's
 * name tells, as with `customer_id`, `tagIds`, `parent_id`, or a `customer` that is an id or has one.
 */
export function linkOf(contract: Contract, holder: Resource, name: string, schema: Schema): Link | undefined {
  const value = itemsOf(schema) ?? schema
  const { reference, enum: values, type } = flatten(value)
  if (reference !== undefined) {
    const target = resourceNamed(contract, reference)
    return { target, key: target.id }
  }
  if (values || type === 'boolean') return undefined
  const words = wordsOf(name).map(singular)
  const last = words.at(-1) ?? ''
  const hasSuffix = words.length > 1 && (ID_WORDS.has(last) || KEY_WORDS.has(last))
  const target = targetOf(contract, holder, hasSuffix ? words.slice(0, -1) : words, hasSuffix)
  if (!target) return undefined
  const shown = [...target.fields.values()].filter((field) => !isHidden(field))
  const named = (...names: string[]): Field | undefined => shown.find((field) => names.includes(plainName(field.name)))
  const id = isHidden(target.id) ? (named('id') ?? target.id) : target.id
  if (!hasSuffix) return mayBeId(words.join('_'), schema, id) ? { target, key: id } : undefined
  const key = named(last, plainName(name))
  return ID_WORDS.has(last) ? { target, key: key ?? id } : key && { target, key }
}

function targetOf(contract: Contract, holder: Resource, words: string[], hasSuffix: boolean): Resource | undefined {
  const nouns = resourcesByNoun(contract)
  if (words.join() === 'parent') return holder
  for (let from = 0; from < words.length; from++) {
    const [found] = nouns.get(words.slice(from).join('')) ?? []
    // `order_id` in an order is its own id, and `parent_order_id` another's.
    if (found) return found === holder && from === 0 ? undefined : found
    if (!hasSuffix && from === 0 && words.length > 2) break
  }
  return ROLE.test(words.at(-1) ?? '') ? PEOPLE.flatMap((noun) => nouns.get(noun) ?? [])[0] : undefined
}

/** Whether a member that is named after a resource holds a record's id, unlike an `email` beside a resource `Email`. */
function mayBeId(name: string, schema: Schema, id: Field): boolean {
  const value = itemsOf(schema) ?? schema
  if (propertiesOf(value).size > 0) return propertiesOf(value).has(id.name)
  const { format } = flatten(value)
  if (format !== undefined && format !== flatten(id.schema).format) return false
  const described = [schema, value].map((each) => flatten(each).description ?? '').join(' ')
  if (/\bid(?:entifier)?s?\b/i.test(described)) return true
  const examples = [schema, value].flatMap((each) => flatten(each).examples ?? []).flat()
  const isWords = /\b(?:types?|names?)\b/i.test(described) || examples.some((example) => !/\d/.test(String(example)))
  return !isWords && !BY_NAME.some(([names]) => names.test(name))
}

/** The field by which the records in one of `holder`'s lists name it in turn, as a pet in `pets` names its owner. */
export function linkBack(
  contract: Contract,
  holder: Resource,
  { target }: Link,
): { field: Field; key: Field } | undefined {
  for (const field of target === holder ? [] : target.fields.values()) {
    const isPlain = !itemsOf(field.schema) && propertiesOf(field.schema).size === 0
    const back = isPlain ? linkOf(contract, target, field.name, field.schema) : undefined
    if (back?.target === holder) return { field, key: back.key }
  }
  return undefined
}

/** The resources that a resource's records name, near their top. */
export function linksFrom(contract: Contract, resource: Resource): Need[] {
  const stated = referencesFrom(contract, resource).map(({ target, field }) => ({
    target: resourceNamed(contract, target),
    isStated: true,
    isNeeded: field.required,
  }))
  const named = [...resource.fields.values()].flatMap(({ name, schema, serverSets }) => {
    const link = linkOf(contract, resource, name, schema)
    if (link && itemsOf(schema) && linkBack(contract, resource, link)) return []
    const inner = link ? [] : [...propertiesOf(itemsOf(schema) ?? schema)]
    const links = [link, ...inner.map(([member, property]) => linkOf(contract, resource, member, property))]
    return serverSets === undefined
      ? links.flatMap((each) => (each ? { target: each.target, isStated: false, isNeeded: false } : []))
      : []
  })
  return [...stated, ...named]
}
