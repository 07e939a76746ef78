import { isObject, type Json, own, stringifyJson } from '../base/json.js'
import { plainName } from '../base/words.js'
import type { Condition } from '../model/errors.js'
import type { Schema } from '../model/schema.js'
import { propertiesOf, variantsOf } from '../schema/flatten.js'
import {
  defaultOf,
  exampleOf,
  hasProperties,
  isNumeric,
  isRequired,
  itemsOf,
  mainOf,
  typeOf,
  wordsAllowed,
} from './schemas.js'

// Likeliest first.
const MESSAGES = [
  'message',
  'errormessage',
  'detail',
  'errordescription',
  'msg',
  'errormsg',
  'description',
  'error',
  'reason',
  'details',
  'title',
  'text',
  'errors',
  'messages',
]
const CODES = ['code', 'errorcode', 'type', 'errortype', 'error', 'name', 'id', 'reason', 'title', 'status']
const NESTED = /^(errors?|details?|messages|fault|data|meta|status)$/
const REQUEST_ID = /^(request|trace|correlation|debug)id$/
const STATUS = /^(status|statuscode|httpstatus|httpcode|httpstatuscode|code|errorcode|errornumber)$/
const DEEPEST = 3

/** Words by which services name each condition, likeliest first. */
const WORDS: Partial<Record<Condition, RegExp[]>> = {
  malformed: [/malformed|parse/, /badrequest/, /invalidrequest/, /invalid/],
  invalid: [/validation/, /invalid(request|param|input|argument)/, /badrequest/, /unprocessable/, /invalid/],
  unauthenticated: [/unauthenticated|unauthorized|authentication/, /invalidrequest/],
  forbidden: [/forbidden/, /permission|denied|notauthorized/, /invalidrequest/],
  'not found': [/^(resource)?notfound$/, /notfound|missing/, /invalidrequest/],
  duplicate: [/duplicate|exists/, /conflict/, /invalidrequest/],
  stale: [/precondition/, /conflict/, /invalidrequest/],
  'key reused': [/idempoten/, /conflict/, /invalidrequest/],
}

export const codeFor = (condition: Condition): string => condition.replaceAll(' ', '_')

export interface ErrorBody {
  readonly template: Json
  readonly code: string | undefined
}

/** The template for an error's declared schema, with the reason in the member that is meant for it. */
export function errorBody(schema: Schema, example: Json | undefined, condition: Condition): ErrorBody | undefined {
  let code: string | undefined
  let explained = false

  function fill(holder: Schema, shown: Json | undefined, depth: number): Json | undefined {
    const items = itemsOf(holder)
    if (items && !hasProperties(holder)) {
      const item = fill(items, Array.isArray(shown) ? shown[0] : undefined, depth)
      return item === undefined ? undefined : [item]
    }
    if (hasProperties(holder))
      return fillObject(variantsOf(holder).find(({ properties }) => properties?.size) ?? holder, shown, depth)
    if (typeOf(holder) === 'object') return fillObject({ properties: new Map([['message', {}]]) }, undefined, depth)
    explained = true
    return '${message}'
  }

  function fillObject(holder: Schema, shown: Json | undefined, depth: number): Json {
    const members = [...propertiesOf(holder)].map(([name, property]) => ({ name, plain: plainName(name), property }))
    const first = (names: string[], suits: (member: (typeof members)[number]) => boolean): string | undefined =>
      names.flatMap((name) => members.filter((member) => member.plain === name && suits(member)))[0]?.name
    const isText = (property: Schema): boolean => (typeOf(property) ?? 'string') === 'string'
    const message = first(MESSAGES, ({ property }) => isText(property) && wordsAllowed(property).length === 0)
    const isCode = ({ name, property }: (typeof members)[number]): boolean =>
      name !== message &&
      typeOf(property) === 'string' &&
      (plainName(name) !== 'status' ||
        wordsAllowed(property).length > 0 ||
        members.some(({ plain }) => plain === 'code')) &&
      !/^ur[il]/.test(mainOf(property).format ?? '')
    // The code stands with the message, if that is further in.
    const isOuter =
      message === undefined &&
      members.some(({ plain, property }) => NESTED.test(plain) && hasProperties(itemsOf(property) ?? property))
    const coded =
      code === undefined && !isOuter
        ? (first(CODES, (member) => isCode(member) && wordsAllowed(member.property).length > 1) ?? first(CODES, isCode))
        : undefined
    const valueFor = ({ name, plain, property }: (typeof members)[number]): Json | undefined => {
      const given = (isObject(shown) ? own(shown, name) : undefined) ?? undefined
      if (name === message) return fill({}, undefined, depth)
      if (name === coded) {
        code =
          bestWord(property, condition) ??
          (typeof given === 'string' && /^[\w.-]+$/.test(given) ? given : codeFor(condition))
        return '${code}'
      }
      if (STATUS.test(plain) && isNumeric(property) && !mainOf(property).enum) return '${status}'
      if (/^(status|statuscode)$/.test(plain) && isText(property) && !mainOf(property).enum) return '${string(status)}'
      if (REQUEST_ID.test(plain) && isText(property)) return '${requestId}'
      if (/^(success|ok)$/.test(plain) && typeOf(property) === 'boolean') return false
      const list = itemsOf(property)
      const byField = list && (message !== undefined || explained) ? fieldErrors(list) : undefined
      if (byField) return byField
      const leadsOn =
        NESTED.test(plain) &&
        !isText(property) &&
        !isNumeric(property) &&
        typeOf(property) !== 'boolean' &&
        depth < DEEPEST
      if (leadsOn && ((message === undefined && !explained) || (plain === 'error' && hasProperties(property))))
        return fill(property, given, depth + 1)
      return isRequired(holder, name) || mainOf(property).enum?.length === 1
        ? literal(property, given, condition, depth)
        : undefined
    }
    return Object.fromEntries(
      members.map((member) => [member.name, valueFor(member)]).filter(([, value]) => value !== undefined),
    )
  }

  if (!hasProperties(itemsOf(schema) ?? schema)) return undefined
  const template = fill(schema, example, 0)
  if (template === undefined) return undefined
  return { template, code: code ?? (stringifyJson(template).includes('${code}') ? codeFor(condition) : undefined) }
}

/** A list with an entry for each field at fault, where its items have a place for the field and for a message. */
function fieldErrors(item: Schema): Json | undefined {
  const names = [...propertiesOf(item)]
    .filter(([, property]) => typeOf(property) === 'string' && !mainOf(property).enum)
    .map(([name]) => name)
  const field = names.find((name) =>
    /^(field|fieldname|path|pointer|param|parameter|property|name)$/.test(plainName(name)),
  )
  const message = MESSAGES.flatMap((plain) => names.filter((name) => plainName(name) === plain))[0]
  if (
    !field ||
    !message ||
    !/^\w+$/.test(field + message) ||
    mainOf(item).required?.some((name) => name !== field && name !== message)
  )
    return undefined
  return `\${fields.map(fault, {'${field}': fault.path, '${message}': fault.message})}`
}

function bestWord(schema: Schema, condition: Condition): string | undefined {
  const words = wordsAllowed(schema)
  const likely = [...(WORDS[condition] ?? []), /error|fail/].flatMap((pattern) =>
    words.filter((word) => pattern.test(plainName(word))),
  )
  return likely[0] ?? words[0]
}

/** The plainest value for a member that must be there and says nothing of this error. */
function literal(schema: Schema, shown: Json | undefined, condition: Condition, depth: number): Json {
  const word = bestWord(schema, condition) ?? mainOf(schema).enum?.[0] ?? defaultOf(schema)
  if (word !== undefined) return word
  if (variantsOf(schema).some(({ nullable, type }) => nullable || type === 'null')) return null
  const type = typeOf(schema)
  if (type === 'array') return []
  if (type === 'boolean') return false
  if (isNumeric(schema)) return mainOf(schema).minimum ?? 0
  if (type === 'object') {
    const needed = depth < DEEPEST ? [...propertiesOf(schema)].filter(([name]) => isRequired(schema, name)) : []
    return Object.fromEntries(
      needed.map(([name, property]) => [name, literal(property, undefined, condition, depth + 1)]),
    )
  }
  const { format } = mainOf(schema)
  if (format === 'date-time') return '${now}'
  if (format === 'uuid') return '${uuid()}'
  if (/^ur[il]/.test(format ?? '')) return 'about:blank'
  const example = shown ?? exampleOf(schema)
  return typeof example === 'string' && /^[a-z]+(\.[a-z]+)+$|^error$/.test(example) ? example : '${code}'
}
