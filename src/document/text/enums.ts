/** The enumerations that code declares, by name. Each gives the value of every member. */
export type Enums = ReadonlyMap<string, ReadonlyMap<string, string>>

const PYTHON_ENUM = /^class (\w+)\([\w., ]*Enum\):\n((?:[ \t].*\n?)+)/gm
const PYTHON_MEMBER = /^[ \t]+(\w+) = ["']([^"'\n]+)["']/gm
/** Matches a constant of Go with its type: `Open Status = "open"`. */
const GO_CONSTANT = /^[ \t]*(?:const )?(\w+) +([A-Z]\w*) += "([^"\n]+)"/gm
/** Matches an enumeration of Prisma, GraphQL or Protocol Buffers, whose members are their own values. */
const BRACED_ENUM = /^[ \t]*enum (\w+) \{([^{}"']*)\}/gm
const SQL_ENUM = /\bcreate type (\w+) as enum ?\(([^()]*)\)/gi
const COMMENT = /(?:\/\/|#).*/g

export function enumsIn(code: string): Enums {
  const enums = new Map<string, Map<string, string>>()
  const add = (name: string, member: string, value = member): void =>
    void enums.set(name, (enums.get(name) ?? new Map<string, string>()).set(member, value))
  for (const [, name = '', body = ''] of code.matchAll(PYTHON_ENUM))
    for (const [, member = '', value] of body.matchAll(PYTHON_MEMBER)) add(name, member, value)
  for (const [, member = '', name = '', value] of code.matchAll(GO_CONSTANT)) add(name, member, value)
  for (const [, name = '', body = ''] of code.matchAll(BRACED_ENUM))
    for (const member of body.replace(COMMENT, '').match(/\b[A-Za-z]\w*/g) ?? [])
      if (!member.endsWith('UNSPECIFIED')) add(name, member)
  for (const [, name = '', body = ''] of code.matchAll(SQL_ENUM))
    for (const [, member = ''] of body.matchAll(/'([^']+)'/g)) add(name.toLowerCase(), member)
  return enums
}

const TYPE_NAME = /^(list of |array of )?(\w+)(?=;|$)/

/** Puts an enumeration's values in place of its name, and of its members, in the words about a field. */
export function withEnumValues(words: string, enums: Enums): string {
  const [type = '', many = '', name = ''] = TYPE_NAME.exec(words) ?? []
  const members = enums.get(name)
  if (!members) return words
  const rest = words
    .slice(type.length)
    .replace(new RegExp(`\\b${name}\\.(\\w+)`), (found, member: string) => members.get(member) ?? found)
  return `${many}string; one of ${[...members.values()].map((value) => `\`${value}\``).join(', ')}${rest}`
}
