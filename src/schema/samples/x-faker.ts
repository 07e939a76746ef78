import { isList, isObject, isScalar, type Json, parseJson, stringifyJson } from '../../base/json.js'
import type { FakerCall, Schema } from '../../model/schema.js'
import { conversionsOf } from '../conversions.js'
import { fakerFor } from './faker.js'
import { modernised } from './faker-names.js'
import { HOST, withReservedHosts } from './hosts.js'
import type { Setting } from './setting.js'
import { BY_FORMAT } from './vocabulary.js'

const ATTEMPTS = 8

/** Values from a schema's `x-faker`, in the schema's type. There are none if faker has no such method. */
export function* fakedFor(flat: Schema, setting: Setting): Generator<Json> {
  for (let attempt = 0; flat.faker && attempt < ATTEMPTS; attempt++) {
    const value = called(flat.faker, setting)
    if (value === undefined) return
    const reserved = withReservedHosts(value)
    yield reserved
    if (isScalar(reserved)) yield* conversionsOf(reserved, flat)
  }
}

const inFormat =
  (format: string) =>
  (setting: Setting): string | undefined =>
    BY_FORMAT.get(format)?.(setting)

/** What stands in for the methods whose values may reach somebody, and which `withReservedHosts` would not know. */
const RESERVED = new Map<string, (setting: Setting) => string | undefined>([
  ['internet.domainName', (setting) => `${fakerFor(setting).internet.domainWord()}.${HOST}`],
  ['internet.ip', inFormat('ipv4')],
  ['internet.ipv4', inFormat('ipv4')],
  ['internet.ipv6', inFormat('ipv6')],
  ['phone.number', inFormat('phone-number')],
])

function called(call: FakerCall, setting: Setting): Json | undefined {
  const [method, args] = call.method.includes('{{')
    ? ['helpers.fake', [call.method]]
    : modernised(call.method, call.args)
  if (method === 'helpers.fake') return fromTemplate(args[0], setting)
  const reserved = RESERVED.get(method)
  if (reserved) return reserved(setting)
  const [module = '', name = '', ...further] = method.split('.')
  const run = ownMember(ownMember(fakerFor(setting), module), name)
  if (typeof run !== 'function' || further.length > 0) return undefined
  try {
    const value: unknown = run(...args)
    return value instanceof Date ? value.toISOString() : parseJson(stringifyJson(value as Json))
  } catch {
    // The method refuses these arguments, so the value is made as if there were no `x-faker`.
    return undefined
  }
}

const ownMember = (holder: unknown, name: string): unknown =>
  typeof holder === 'object' && holder !== null && Object.hasOwn(holder, name) ? Reflect.get(holder, name) : undefined

/**
 * Fills a text such as `{{name.firstName}} {{datatype.number(9)}}`. Faker's own `fake` knows no former names, and would
 * let a contract reach any member of the library.
 */
function fromTemplate(given: Json | undefined, setting: Setting): string | undefined {
  const template = isList(given) ? setting.random.pick(given) : given
  if (typeof template !== 'string') return undefined
  let isWhole = true
  const text = template.replace(/\{\{\s*([\w.]+)(?:\((.*?)\))?\s*\}\}/g, (_, method: string, written = '') => {
    const value = called({ method, args: argumentsIn(written) }, setting)
    isWhole &&= value !== undefined
    return isObject(value) ? stringifyJson(value) : String(withReservedHosts(value ?? ''))
  })
  return isWhole ? text : undefined
}

function argumentsIn(written: string): readonly Json[] {
  try {
    return parseJson(`[${written}]`) as Json[]
  } catch {
    return [written]
  }
}
