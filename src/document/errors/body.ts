import { STATUS_CODES } from 'node:http'
import { entriesOf, isList, isObject, isScalar, type Json, type JsonObject } from '../../base/json.js'
import { plainName } from '../../base/words.js'
import { FIELDS, MESSAGES, REQUEST_ID } from '../../infer/error-body.js'
import { quoted } from '../../infer/names.js'
import { constantOf } from '../endpoints/bodies.js'
import type { Told } from './rules.js'

/** What the filler knows of the document's errors as a whole. */
export interface Known {
  readonly codes: ReadonlySet<string>
  readonly statuses: readonly number[]
  /** The words that part 7 has in backticks. */
  readonly words: readonly string[]
  readonly isField: (name: string) => boolean
}

const PHRASES = new Set(Object.values(STATUS_CODES))
/** Matches a value that only holds a place in an example. */
const STANDS_IN = /^(?:<.*>|\.{3}|string|null|)$/
const CODE = /^(?:error)?(?:code|type|name|id|key|reason|problem|kind|fault)$|^error$|^status$/
const nameOfField = (path: string): string => `${path}.substring(${path}.lastIndexOf('/') + 1)`
const FIRST_FIELD = (otherwise: string): string =>
  `\${size(fields) > 0 ? ${nameOfField('fields[0].path')} : ${otherwise}}`

export function leavesOf(value: Json | undefined, name = ''): { name: string; value: Json }[] {
  if (isList(value)) return leavesOf(value[0], name)
  if (isObject(value)) return entriesOf(value).flatMap(([key, inner]) => leavesOf(inner, plainName(key)))
  return value === undefined ? [] : [{ name, value }]
}

/** Turns an example of an error into the template for one of the document's errors. */
export class Filler {
  #hasMessage = false
  #hasCode = false

  constructor(
    private readonly known: Known,
    private readonly told: Pick<Told, 'cells' | 'code'> & {
      readonly isInvalid: boolean
      readonly ofMissing?: string
      readonly field?: string
    },
  ) {}

  /** Whether the template has a place for the code. */
  get showsCode(): boolean {
    return this.#hasCode
  }

  fill(example: Json): Json {
    if (isObject(example) && this.#isByField(example)) return this.#byField(example)
    if (isList(example)) return [this.fill(example[0] ?? '')]
    if (!isObject(example)) {
      this.#hasMessage = true
      return '${message}'
    }
    const members = entriesOf(example)
    const isText = (value: Json): boolean =>
      value === null || (typeof value === 'string' && !this.known.codes.has(value))
    const texts = members.filter(
      ([, value]) =>
        isText(value) &&
        !(
          PHRASES.has(String(value)) &&
          members.some(([, other]) => other !== value && typeof other === 'string' && other.includes(' '))
        ),
    )
    const message = this.#hasMessage
      ? undefined
      : [
          ...MESSAGES.flatMap((name) =>
            texts.filter(([key, value]) => plainName(key) === name && (value !== null || name !== 'errors')),
          ),
          ...texts.filter(([key, value]) => String(value).includes(' ') || /(?:text|message|explanation)$/i.test(key)),
        ].map(([key]) => key)[0]
    const scalars = members.filter(([key, value]) => key !== message && (isScalar(value) || value === null))
    const code = this.#hasCode
      ? undefined
      : (scalars.find(
          ([, value]) => this.known.codes.has(String(value)) || /^<?(?:\w+[ _])?code>?$/i.test(String(value)),
        ) ??
          scalars.find(([key, value]) => /^(?:error)?code$/.test(plainName(key)) && !this.#isStatus(value)) ??
          scalars.find(
            ([key, value]) =>
              message !== undefined &&
              CODE.test(plainName(key)) &&
              typeof value !== 'number' &&
              (/^\w+(?:[_.-]\w+)+$|^[A-Z]+$/.test(String(value)) ||
                (this.known.codes.size > 0 && plainName(key) !== 'status' && STANDS_IN.test(String(value)))),
          ))?.[0]
    this.#hasMessage ||= message !== undefined
    this.#hasCode ||= code !== undefined
    return Object.fromEntries(
      members.flatMap(([key, value]): [string, Json][] => {
        const filled =
          key === message
            ? '${message}'
            : key === code
              ? typeof value === 'number'
                ? '${int(code)}'
                : this.#code()
              : this.#member(key, value)
        return filled === undefined ? [] : [[key, filled]]
      }),
    )
  }

  /** The template for the code. Many services have one code for a missing field, and another for a wrong one. */
  #code(): string {
    const { ofMissing } = this.told
    return ofMissing === undefined
      ? '${code}'
      : `\${fields.exists(fault, fault.message == 'is required') ? ${quoted(ofMissing)} : code}`
  }

  /** Whether an object has a member for each field at fault. */
  #isByField(value: JsonObject): boolean {
    const members = entriesOf(value)
    const isOfField = ([name, inner]: [string, Json]): boolean =>
      isList(inner)
        ? typeof inner[0] === 'string' && !/^(?:errors|messages|details)$/i.test(name)
        : this.known.isField(name) && !MESSAGES.includes(name) && !CODE.test(name)
    return members.length > 0 && members.every(isOfField)
  }

  #byField(value: JsonObject): Json {
    const said = '${size(fields) > 0 ? fields[0].message : message}'
    return { [this.told.field ?? FIRST_FIELD("'base'")]: isList(Object.values(value)[0]) ? [said] : said }
  }

  /** The code of one field's fault, where the document has one for a missing field and one for a wrong one. */
  #faultCode(name: string, shown: string): string {
    if (!CODE.test(plainName(name))) return quoted(shown)
    const [missing, wrong] = [/missing|required|blank/i, /^invalid(?:_?value|_?field)?$/i].map((words) =>
      [shown, ...this.known.words].find((word) => words.test(word)),
    )
    if (this.told.field !== undefined) return quoted(this.told.code ?? shown)
    return missing && wrong ? `fault.message == 'is required' ? ${quoted(missing)} : ${quoted(wrong)}` : quoted(shown)
  }

  #isStatus(value: Json): boolean {
    return Number(value) >= 400 && Number(value) < 600
  }

  #member(key: string, value: Json): Json | undefined {
    const name = plainName(key)
    const cell = this.told.cells.get(name)
    if (isList(value) || isObject(value)) return this.#nested(key, value)
    if (this.#isStatus(value) || (value === null && /^status(?:code)?$/.test(name)))
      return typeof value === 'string' ? '${string(status)}' : '${status}'
    if (cell && /\w/.test(cell) && typeof value === 'string' && !/^https?:/.test(value))
      return cell.replaceAll('${', '{')
    if (PHRASES.has(String(value)) || name === 'title')
      return `\${{${this.known.statuses.map((status) => `'${status}': ${quoted(STATUS_CODES[status] ?? 'Error')}`).join(', ')}}[string(status)]}`
    if (REQUEST_ID.test(name)) return '${requestId}'
    if (/^(?:path|instance)$/.test(name) && String(value).startsWith('/')) return undefined
    if (FIELDS.includes(name) || name === 'target') return this.told.field ?? FIRST_FIELD('null')
    const inside = [...this.known.codes].find((code) => String(value).endsWith(code))
    if (inside === undefined || typeof value !== 'string') return constantOf(key, value)
    this.#hasCode = true
    return `${value.slice(0, -inside.length)}\${code}`
  }

  #nested(key: string, value: readonly Json[] | JsonObject): Json | undefined {
    const [item] = isList(value) ? value : []
    if (isObject(value) && this.#isByField(value))
      return this.#hasMessage && !this.told.isInvalid ? undefined : this.#byField(value)
    if (!this.#hasMessage || (isObject(value) && /^error$/i.test(key)))
      return isList(value) && value.length === 0 && !/error/i.test(key) ? [] : this.fill(value)
    if (isObject(value))
      return Object.fromEntries(
        entriesOf(value).flatMap(([name, inner]) =>
          FIELDS.includes(plainName(name)) || REQUEST_ID.test(plainName(name))
            ? [[name, this.#member(name, inner) ?? null]]
            : [],
        ),
      )
    if (typeof item === 'string') return "${fields.map(fault, fault.path + ' ' + fault.message)}"
    if (!isObject(item)) return []
    const members = entriesOf(item).flatMap(([name, inner]) => {
      const written = FIELDS.includes(plainName(name))
        ? String(inner).startsWith('/')
          ? 'fault.path'
          : nameOfField('fault.path')
        : MESSAGES.includes(plainName(name)) || /issue|problem/.test(name)
          ? 'fault.message'
          : typeof inner === 'string'
            ? this.#faultCode(name, inner)
            : undefined
      return written === undefined ? [] : [`${quoted(name)}: ${written}`]
    })
    const { field } = this.told
    const faults = field === undefined ? 'fields' : `[{'path': ${quoted(`/${field}`)}, 'message': message}]`
    return `\${${faults}.map(fault, {${members.join(', ')}})}`
  }
}
