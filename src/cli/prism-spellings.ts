import type { Command } from 'commander'

const isOrigin = (next = ''): boolean => /^(https?:\/\/[^/]*\/?$|\*|local(,|$)|https?:.*,)/i.test(next)

const plain = (flag: string): string => flag.replace(/(?<!^-?)-/g, '').toLowerCase()

/**
 * Lets a command take its flags in the spellings that Prism's parser also takes: `-d false`, `--errors=true`, `-p=4010`,
 * `--no-dynamic`, and camelCase for kebab-case or the reverse. `--cors` without an origin allows any.
 */
export function acceptPrismSpellings(command: Command): void {
  const parse = command.parseOptions.bind(command)
  command.parseOptions = (args) => {
    const rest = [...args]
    const respelt: string[] = []
    while (rest.length > 0 && rest[0] !== '--') respelt.push(...respellNext(command, rest))
    return parse([...respelt, ...rest])
  }
}

/** Takes one flag and its value off `rest`, and gives them as Commander reads them. */
function respellNext(command: Command, rest: string[]): string[] {
  const arg = rest.shift() as string
  const [, flag = '', attached] = /^(-[^=]+)(?:=(.*))?$/s.exec(arg) ?? []
  const named = (name: string) =>
    command.options.find(({ short, long = '' }) => short === name || plain(long) === plain(name))
  const option = named(flag) ?? named(flag.replace(/^--no-/, '--'))
  if (!option?.long || option.negate) return [arg]
  const isNegated = named(flag) === undefined
  const isCors = option.long === '--cors'
  if (option.required && !(isCors && !isOrigin(attached ?? rest[0]))) {
    if (isNegated) return [arg]
    return [option.long, ...(attached === undefined ? rest.splice(0, 1) : [attached])]
  }
  const isTruth = (text = ''): boolean => /^(true|false)$/i.test(text)
  const value = attached ?? (!isNegated && isTruth(rest[0]) ? (rest.shift() as string) : 'true')
  if (!isTruth(value)) return [arg]
  const isOn = (value.toLowerCase() === 'true') !== isNegated
  if (isCors) return [isOn ? '--cors=*' : '--no-cors']
  // Commander has no way to say that a switch is off, and a value from the command line outranks the environment.
  command.setOptionValueWithSource(option.attributeName(), isOn, 'cli')
  return []
}
