import { remember } from '../../base/memo.js'
import type { Block } from '../text/outline.js'
import type { Sentence } from '../text/sentence.js'
import { sentencesIn } from '../text/sentence.js'
import { factsFrom } from './entries.js'
import { addFacts, type Fields, type TypeFacts } from './facts.js'
import { typeIn, typeInClauses } from './type-words.js'

/** A type that a block of code declares, or the comments of a JSON example. */
export interface Declaration {
  readonly name?: string
  readonly fields: Fields
  readonly block: Block
  /** Its comments, so that what is not understood in them can be reported. */
  readonly sentences: readonly Sentence[]
}

const OPENS = /^\s*(?:export )?(?:interface|type|class|struct|record) (\w+)[^{]*\{\s*$/
const ALIAS = /\btype (\w+) =\s*\|?\s*((?:["'][^"'\n]*["'][^"'{};=]*?)+)(?:;|\n\s*\n|\n(?=\w)|$)/g
const ENUM = /\benum (\w+) \{([^{}]*)\}/g
const ON_ONE_LINE = /^(?:export )?(?:interface|type) \w+[^{}]{0,60}\{[^{}/]*\};?\s*$/
const DERIVED = /\btype (\w+) =\s*((?:Partial|Pick|Omit)<[^;\n]*)/g
const PICKED = /(Partial<)?(Pick|Omit)<(\w+),([^<>]*)>/g
const MEMBER = /^\s*(readonly )?"?([\w$@-]+)"?(\?)?\s*:\s*(.*?)[;,]?\s*$/
const COMMENT =
  /^((?:"(?:[^"\\]|\\.)*"|[^"/#]|\/(?![/*]))*)(?:\/\/+|\/\*+|#)(.*?)(?:\*\/)?\s*$|^\s*\*(?!\/)(.*?)(?:\*\/)?\s*$/

/** The interfaces and the commented JSON among `blocks`. */
export function declarationsIn(blocks: readonly Block[]): Declaration[] {
  const code = blocks.filter(({ kind }) => kind === 'code')
  const aliases = new Map<string, TypeFacts>()
  for (const { text } of code)
    for (const [, name = '', values = ''] of text
      .slice(0, 20_000)
      .replace(/\/\/.*/g, '')
      .matchAll(ALIAS))
      remember(aliases, name, () => typeIn(values.replace(/\s+/g, ' ')))
  for (const { text } of code)
    for (const [, name = '', members = ''] of text.slice(0, 20_000).matchAll(ENUM)) {
      const values = members
        .replace(/\/\/.*/g, '')
        .split(',')
        .flatMap((member) => /(\w[\w.-]*)["']?\s*$/.exec(member.trim().slice(-100))?.[1] ?? [])
      if (!/= ?\d/.test(members)) remember(aliases, name, (): TypeFacts => ({ type: 'string', values }))
    }
  const declared = code.flatMap((block) => declarationsOf(block, aliases))
  return [...declared, ...code.flatMap((block) => derivedIn(block, declared))]
}

function declarationsOf(block: Block, aliases: ReadonlyMap<string, TypeFacts>): Declaration[] {
  const found: (Declaration & { sentences: Sentence[] })[] = []
  const open: Fields[] = []
  let above = ''
  // A type on one line is cut into its members, which all keep that line's number.
  const lines = block.text
    .split('\n')
    .flatMap((text, index) =>
      (ON_ONE_LINE.test(text) ? text.split(/(?<=[{;])|(?=\})/) : [text]).map((written) => ({ written, index })),
    )
  for (const { written, index } of lines) {
    const [, before = written, after = '', starred] = COMMENT.exec(written.slice(0, 1000)) ?? []
    const text = starred === undefined ? before.slice(0, 1000) : ''
    const name = OPENS.exec(text)?.[1]
    const [member, declaration, fields] = [MEMBER.exec(text), found.at(-1), open.at(-1)]
    if (name !== undefined || (open.length === 0 && /^\s*\{\s*$/.test(text) && /[\s,]\/\/|\/\*| # /.test(block.text))) {
      open.splice(0, open.length, new Map())
      found.push({ name, fields: open[0] as Fields, block, sentences: [] })
    } else if (member && declaration && fields) {
      const [, readOnly, key = '', optional, type = ''] = member
      const [words, line] = [`${above} ${after}`.trim(), block.line + index]
      const sentences = sentencesIn(words, line)
      const declared = declaration.name === undefined ? typeInClauses(words) : declaredType(type, aliases, words)
      const facts = factsFrom(key, words, sentences, { text: written.trim(), line }, declared)
      if (readOnly) facts.readOnly = true
      if (declaration.name !== undefined && !facts.readOnly)
        facts.required ??= !optional && facts.fallback === undefined && !facts.nullable
      if (/\{$/.test(type)) {
        facts.members = new Map()
        open.push(facts.members)
      }
      declaration.sentences.push(...sentences)
      addFacts(
        fields,
        /\{$/.test(type) ? { ...facts, type: 'object', list: /^(?:\[|Array)/.test(type) || undefined } : facts,
      )
    } else if (/^\s*\}/.test(text)) {
      const closed = open.pop()
      const holder = [...(open.at(-1)?.values() ?? [])].find(({ members }) => members === closed)
      if (holder && text.includes('[]')) holder.list = true
    }
    above = text.trim() === '' ? `${above} ${(starred ?? after).replace('@default', 'default')}`.slice(-1000) : ''
  }
  return found.filter(({ fields }) => fields.size > 0)
}

/** The type of a declared member. TypeScript has one type for all numbers, so a comment may narrow it to an integer. */
function declaredType(type: string, aliases: ReadonlyMap<string, TypeFacts>, comment: string): TypeFacts {
  const own = typeIn(type)
  const constant = /^["']([^"']+)["']$/.exec(type)?.[1]
  if (constant) return { type: 'string', values: [constant] }
  const isWhole = own.type === 'number' && /\b(?:int(?:eger)?|whole)\b/i.test(comment)
  const alias = own.named === undefined ? undefined : aliases.get(own.named)
  return alias ? { ...own, named: undefined, values: alias.values } : isWhole ? { ...own, type: 'integer' } : own
}

/** The types that take some members of another, as `Omit<Book, "id">` does. */
function derivedIn(block: Block, declared: readonly Declaration[]): Declaration[] {
  return [...block.text.slice(0, 20_000).matchAll(DERIVED)].flatMap(([, name, formula = '']) => {
    const members = [...formula.matchAll(PICKED)].flatMap(([, partial, how, source, keys = '']) => {
      const named = new Set(keys.match(/\w+/g))
      return [...(declared.find((one) => one.name === source)?.fields.values() ?? [])]
        .filter((facts) => named.has(facts.name) === (how === 'Pick'))
        .map((facts) => ({ ...facts, required: partial ? false : facts.required }))
    })
    // Members written out beside them are not read here, so the list would not be whole.
    return members.length === 0 || formula.includes('{')
      ? []
      : [{ name, fields: new Map(members.map((facts) => [facts.name, facts])), block, sentences: [] }]
  })
}
