/** A notation for data models: how a record starts, and the name and the words of the field on a line. */
export interface Notation {
  readonly marks: RegExp
  readonly record: RegExp
  fieldIn(line: string): readonly [name: string, words: string] | undefined
}

type Said = string | false | undefined

/** The value of an option such as `max_length=80` or `.max(80)`. */
const optionIn = (text: string, names: string): string | undefined =>
  new RegExp(String.raw`\b(?:${names})(?: ?= ?|\()("[^"]*"|'[^']*'|\[\]|[\w.-]+\(?)`).exec(text)?.[1]

/** A field's words, from its type, the options in its code, and its comment. */
function wordsFor(
  type: string,
  code: string,
  fallback: string | undefined,
  isOptional: boolean,
  ...more: Said[]
): string {
  const [least, most] = [optionIn(code, 'min|min_length|ge|gte'), optionIn(code, 'max|max_length|le|lte')]
  const isMade = fallback?.endsWith('(')
  return [
    type,
    least && `at least ${least}`,
    most && `at most ${most}`,
    isMade
      ? 'read-only'
      : fallback
        ? `default: \`${fallback.replace(/^None$/, 'null')}\``
        : isOptional
          ? 'optional'
          : 'required',
    ...more,
  ]
    .filter(Boolean)
    .join('; ')
}

const choicesIn = (text: string | undefined): Said => text && `one of ${text.replaceAll("'", '"')}`

const EMPTY_VALUES: Readonly<Record<string, string>> = { list: '[]', set: '[]', dict: '{}' }

/** Pydantic models and data classes. */
const PYTHON: Notation = {
  marks: /^class \w+(?:\([\w., =]+\))?:\s*$/m,
  record: /^class (\w+)(?:\([\w., =]+\))?:$/,
  fieldIn(line) {
    const [code = '', remark] = line.split(/ +# ?/)
    const [, name, type = '', value] = /^([a-z_]\w*): ([^=]+)(?:= (.*))?$/.exec(code) ?? []
    const fallback = value?.startsWith('Field(')
      ? (optionIn(value, 'default') ?? optionIn(value, 'Field'))?.replace(/^(?:\.{3}|(?!True|False|None)[a-z_]+)$/, '')
      : value
    const isNullable = /Optional|\| None/.test(type)
    const values = /Literal\[([^\]]*)\]/.exec(type)?.[1]
    const plain = values
      ? 'string'
      : type
          .replace(/Optional\[(.*)\]| \| None/, '$1')
          .replace(/^list\[(\w+)\]/i, 'list of $1')
          .replace('EmailStr', 'email')
          .trim()
    const made = /default_factory=(\w+)/.exec(code)?.[1]
    return name === undefined
      ? undefined
      : [
          name,
          wordsFor(
            plain,
            code,
            made === undefined ? fallback : (EMPTY_VALUES[made] ?? `${made}(`),
            isNullable,
            choicesIn(values),
            remark,
          ),
        ]
  },
}

/** A struct says nothing of what is required, so only its comments and its tags for validation do. */
const GO: Notation = {
  marks: /^type \w+ struct \{/m,
  record: /^type (\w+) struct \{$/,
  fieldIn(line) {
    const [, type = '', name, tags = '', remark] =
      /^\w+\s+(\S+)\s+`json:"(\w+)([^`]*)`(?:\s*\/\/ ?(.*))?/.exec(line) ?? []
    const plain = type.replace(/^\*/, '').replace(/^\[\]/, 'list of ').replace('time.Time', 'timestamp')
    const rules = /(?:validate|binding):"([^"]*)"/
      .exec(tags)?.[1]
      ?.replace(/\b(?:gte|min)=/, 'at least ')
      .replace(/\b(?:lte|max)=/, 'at most ')
      .replace('gt=', 'greater than ')
      .replace('lt=', 'less than ')
      .replace(
        /oneof=([^,]*)/,
        (_, values: string) =>
          `one of ${values
            .split(' ')
            .map((value) => `\`${value}\``)
            .join(', ')}`,
      )
    return name === undefined
      ? undefined
      : [
          name,
          [plain, type.startsWith('*') && 'nullable', rules?.replace(/,(?! )/g, '; '), remark]
            .filter(Boolean)
            .join('; '),
        ]
  },
}

const PRISMA: Notation = {
  marks: /^model \w+ \{/m,
  record: /^model (\w+) \{$/,
  fieldIn(line) {
    const [code = '', remark] = line.split(/ *\/\/+ ?/)
    const [, name, type = '', mark, rest = ''] = /^(\w+)\s+(\w+)(\?|\[\])?(.*)/.exec(code) ?? []
    const fallback = rest.includes('@updatedAt') ? 'now(' : optionIn(rest, 'default')
    return name === undefined || rest.includes('@relation')
      ? undefined
      : [
          name,
          wordsFor(
            mark === '[]' ? `list of ${type}` : type,
            '',
            fallback,
            mark !== undefined,
            rest.includes('@unique') && 'unique',
            remark,
          ),
        ]
  },
}

const ZOD: Notation = {
  marks: /= z\.object\(\{$/m,
  record: /^(?:export )?const (\w+?)(?:Schema)? = z\.object\(\{$/,
  fieldIn(line) {
    const [code = '', remark] = line.split(/ +\/\/ ?/)
    const [, name, kind = ''] = /^(\w+): z\.(\w+)\(/.exec(code) ?? []
    const narrower = /\.(int|email|uuid|url|datetime|date)\(/.exec(code)?.[1]
    const type = kind === 'array' ? `list of ${/array\(z\.(\w+)/.exec(code)?.[1] ?? 'string'}` : (narrower ?? kind)
    const more = [
      choicesIn(/enum\(\[([^\]]*)\]/.exec(code)?.[1]),
      /\.null(?:able|ish)\(/.test(code) && 'nullable',
      code.includes('.positive(') && 'positive',
      remark,
    ]
    return name === undefined
      ? undefined
      : [name, wordsFor(type, code, optionIn(code, 'default'), /\.(?:optional|nullish)\(/.test(code), ...more)]
  },
}

const GRAPHQL: Notation = {
  marks: /^(?:type|input) \w+ \{\n[^{}]{0,400}?\w!/m,
  record: /^(?:type|input) (\w+) \{$/,
  fieldIn(line) {
    const [, name, many, type = '', mark, fallback, remark] =
      /^(\w+): (\[)?(\w+)(?:!?\])?(!)?(?: = (\S+))?(?:\s*# ?(.*))?/.exec(line) ?? []
    return name === undefined
      ? undefined
      : [name, wordsFor(`${many ? 'list of ' : ''}${type.replace(/^ID$/, 'string')}`, '', fallback, !mark, remark)]
  },
}

/** The programming languages whose models are read, other than TypeScript's own types. */
export const LANGUAGES: readonly Notation[] = [PYTHON, GO, PRISMA, ZOD, GRAPHQL]
