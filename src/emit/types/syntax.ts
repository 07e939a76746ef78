import { type Json, stringifyJson } from '../../base/json.js'

// The pieces of TypeScript's syntax that exported types are made of.

interface Member {
  readonly name: string
  readonly type: string
  readonly optional?: boolean
  readonly about?: string
}

export function literal(value: Json): string {
  if (typeof value === 'bigint') return `${value}n`
  if (typeof value !== 'string') return typeof value === 'object' && value !== null ? 'unknown' : String(value)
  return `'${stringifyJson(value).slice(1, -1).replaceAll('\\"', '"').replaceAll("'", "\\'")}'`
}

export function union(types: readonly string[]): string {
  const distinct = [...new Set(types)].filter((type) => type !== 'never')
  return distinct.includes('unknown') ? 'unknown' : distinct.join(' | ') || 'never'
}

export const grouped = (type: string): string => (/ [|&] /.test(type) ? `(${type})` : type)

/** An object with these members and, if `others` is given, any further ones of that type. */
export function objectType(members: readonly Member[], others?: string): string {
  if (members.length === 0) return `{ [key: string]: ${others ?? 'never'} }`
  const lines = members.map(({ name, type, optional, about }) => {
    const key = /^[A-Za-z_$][\w$]*$/.test(name) ? name : literal(name)
    return `${comment(about)}${key}${optional ? '?' : ''}: ${type}`
  })
  if (others !== undefined) lines.push(`[key: string]: ${others}`)
  return `{\n${lines.join('\n').replace(/^(?=.)/gm, '  ')}\n}`
}

export function declaration(name: string, type: string, about?: string): string {
  const isOneObject = type.startsWith('{\n') && type.indexOf('\n}') === type.length - 2
  return `${comment(about)}export ${isOneObject ? `interface ${name}` : `type ${name} =`} ${type}`
}

function comment(text = ''): string {
  const lines = text
    .trim()
    .replaceAll('*/', '*\\/')
    .split(/\r\n|[\n\r\u2028\u2029]/)
  if (lines.length === 1) return lines[0] === '' ? '' : `/** ${lines[0]} */\n`
  return `/**\n${lines.map((line) => ` * ${line}`.trimEnd()).join('\n')}\n */\n`
}
