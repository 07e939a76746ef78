import { entriesOf, isList, isObject, type Json } from '../../base/json.js'
import { Random } from '../../base/random.js'
import { plainName, wordsOf } from '../../base/words.js'
import type { Schema } from '../../model/schema.js'
import { flatten } from '../../schema/flatten.js'
import { generate } from '../../schema/generate.js'
import { withReservedHosts } from '../../schema/samples/hosts.js'
import { validate } from '../../schema/validate.js'
import { isUnlikely, objectOf } from '../oracle/values.js'
import { newMark } from '../safety/marks.js'

/** Randomness that ignores the seed, so that a repeated run does not collide with records that the first one left. */
const CHANCE = Random.secure()
const LETTERS = 'abcdefghijklmnopqrstuvwxyz'

/** A host name that never resolves, since RFC 2606 reserves `.invalid`. */
export const NOWHERE = 'ninefold.invalid'

const HOST = /host|server|domain|address/i
const NAMING = /^(?:\w*name|title|slug|login|label|handle|alias|key|code|sku)$/

export const fits = (schema: Schema, value: Json): boolean => validate(schema, value, 'request').length === 0

/** Replaces each address in a value with one that a service cannot call, even those from the contract's examples. */
export function harmless(value: Json, schema: Schema = {}, name = ''): Json {
  if (isList(value)) return value.map((item) => harmless(item, flatten(schema).items, name))
  if (isObject(value))
    return objectOf(
      entriesOf(value).map(([key, member]) => [key, harmless(member, flatten(schema).properties?.get(key), key)]),
    )
  if (typeof value !== 'string' || flatten(schema).enum) return value
  const format = flatten(schema).format ?? ''
  if (format.endsWith('hostname') || (HOST.test(name) && value === 'localhost')) return NOWHERE
  // RFC 5737 and RFC 3849 keep these for documentation.
  if (format === 'ipv4' || format === 'ipv6') return format === 'ipv4' ? '192.0.2.1' : '2001:db8::1'
  const reserved = String(withReservedHosts(value))
    .replace(/\b([a-z][a-z\d+.-]{0,15}:\/\/)[^\s/?#"']*/gi, `$1${NOWHERE}`)
    .replace(/(?<=[\w.+-]@)[\w-]+(?:\.[\w-]+)+|^example\.invalid/g, NOWHERE)
  // A contract that allows mail only at one domain leaves no other choice.
  return reserved.includes('://') || fits(schema, reserved) || !fits(schema, value) ? reserved : value
}

export const sample = (schema: Schema, name: string, random: Random, now: number, optional = false): Json =>
  harmless(generate(schema, { random, now, name, direction: 'request', optional }), schema, name)

/** Text of exactly `length` code points in the schema's format, where there is such text. `base` is a valid value. */
export function textOfLength(schema: Schema, length: number, base: string): string {
  const { format, pattern } = flatten(schema)
  if (format === 'email' && length >= 12) {
    const domain = length >= 19 ? NOWHERE : 'x.invalid'
    const local = CHANCE.text(Math.min(64, length - domain.length - 1), LETTERS)
    const labels = CHANCE.text(length - domain.length - 1 - local.length, LETTERS).replace(/(.{49}).(?=..)/g, '$1.')
    return labels.length < 2 ? `${local}@${labels}${domain}` : `${local}@${labels.slice(1)}.${domain}`
  }
  if (base.includes('://') && length > base.length) return `${base}/${CHANCE.text(length - base.length - 1)}`
  if (pattern === undefined) return CHANCE.text(length, LETTERS)
  const made = generate(
    { ...flatten(schema), minLength: length, maxLength: length },
    { random: CHANCE, now: Date.now() },
  )
  return typeof made === 'string' && [...made].length === length
    ? String(harmless(made))
    : base.padEnd(length, base.at(-1)).slice(0, length)
}

/** A valid value that no other record is likely to have, as far as the schema has room for one. */
export function freshValue(schema: Schema, name: string): Json {
  const { type, format, minimum = 1, maximum = 2_000_000_000, minLength = 0, maxLength = 16 } = flatten(schema)
  const length = Math.max(minLength, Math.min(maxLength, 16))
  const least = Math.ceil(Math.max(Number(minimum), Math.min(Number(maximum) / 2, 1_000_000_000)))
  const plain = (): Json => sample(schema, name, CHANCE, Date.now() + CHANCE.integer(0, 1e11))
  const makers: (() => Json)[] =
    type === 'integer' || type === 'number'
      ? [
          () =>
            CHANCE.integer(
              Number(maximum) < 1e6 ? Math.ceil(Number(minimum)) : least,
              Math.min(Number(maximum), least + 1_000_000_000),
            ),
        ]
      : [
          () =>
            format === 'email'
              ? `${CHANCE.text(12, LETTERS)}@${NOWHERE}`
              : format === 'uuid'
                ? CHANCE.uuid()
                : CHANCE.text(length, LETTERS),
          () => `https://${NOWHERE}/${CHANCE.text(12)}`,
          () => CHANCE.text(length, LETTERS.toUpperCase()),
          ...[12, 10, 8].map((long) => () => textOfLength(schema, Math.max(long, minLength), String(plain()))),
          plain,
          plain,
        ]
  for (const make of type === undefined || ['string', 'integer', 'number'].includes(type) ? makers : []) {
    const value = make()
    if (fits(schema, value) && (typeof value === 'number' || isUnlikely(schema, value))) return value
  }
  return plain()
}

/** A fresh value in the form of an example: its first word is drawn anew. */
export function freshLike(example: Json | undefined, schema: Schema, name: string): Json {
  const draw = (word: string): string => CHANCE.text(12, word === word.toUpperCase() ? LETTERS.toUpperCase() : LETTERS)
  const value =
    typeof example === 'string' && harmless(example.replace(/[A-Za-z]+(?![A-Za-z]*:\/\/)/, draw), schema, name)
  return value && value !== example && !String(value).includes('://') && fits(schema, value)
    ? value
    : freshValue(schema, name)
}

/** Whether a member of that name usually names its record, so that two records may not share its value. */
export const isNaming = (name: string): boolean => NAMING.test(wordsOf(name).at(-1) ?? '')

/** A new name that carries a mark, or else any fresh value if the schema has no room for one. */
export function freshName(schema: Schema, name: string): Json {
  const mark = newMark()
  const { format, minLength = 0 } = flatten(schema)
  const isMail = format === 'email' || /e?mail(?:address)?s?$/.test(plainName(name))
  const forms = isMail
    ? [`${mark}@${NOWHERE}`]
    : [mark.padEnd(minLength, 'x'), mark.toUpperCase(), `https://${NOWHERE}/${mark}`]
  return forms.find((form) => fits(schema, form)) ?? freshValue(schema, name)
}

/** An id that fits no record. Where the schema has too few values for that, it is one that the schema does not allow. */
export function missingValue(schema: Schema, name: string): Json {
  const value = freshValue(schema, name)
  return isUnlikely(schema, value)
    ? value
    : typeof value === 'number'
      ? CHANCE.integer(1e9, 2e9)
      : `none-${CHANCE.text(12)}`
}

export const freshText = (): string => `ninefold-${CHANCE.text(16)}`

export const swapCase = (text: string): string =>
  text === text.toLowerCase() ? text.toUpperCase() : text.toLowerCase()
