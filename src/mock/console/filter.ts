import { isScalar, type Json, parseJson } from '../../base/json.js'
import type { Resource } from '../../model/resources.js'
import { type Comparison, comparisonOf, isSign, NotUnderstood } from './comparison.js'

/** A parsed search of records: comparisons of fields, and free text. */
export interface Filter {
  readonly comparisons: readonly Comparison[]
  /** The words to search for, in lower case. Each must be in some value of the record. */
  readonly words: readonly string[]
}

const QUOTED = `"[^"]*"?|'[^']*'(?!\\S)`
const TOKEN = new RegExp(`${QUOTED}|(?<sign>!?[<>=]+)|(?:(?!![<>=])[^\\s"<>=])+`, 'g')
const JOINING_WORD = /^(?:AND|OR|NOT|&&|\|\|)$/

interface Token {
  readonly kind: 'quoted' | 'sign' | 'word'
  readonly text: string
}

const tokensOf = (text: string): Token[] =>
  [...text.matchAll(TOKEN)].map(({ 0: token, groups }) =>
    /^"|^'.*'$/.test(token)
      ? { kind: 'quoted', text: token.replace(/^(["'])(.*?)\1?$/, '$2') }
      : { kind: groups?.sign ? 'sign' : 'word', text: token },
  )

/** Reads a filter such as `status=paid total >= 100 "ada l"`, or throws `NotUnderstood`. */
export function readFilter(resource: Resource, text: string): Filter {
  const [comparisons, words]: [Comparison[], string[]] = [[], []]
  refuseSplitName(resource, text)
  const tokens = tokensOf(text)
  for (let token = tokens.shift(); token; token = tokens.shift()) {
    if (token.kind === 'sign')
      throw new NotUnderstood(`${token.text} needs a field before it. To search for it, put the text in quotes.`)
    if (tokens[0]?.kind === 'sign') {
      const [{ text: sign }, value] = tokens.splice(0, 2) as [Token, Token?]
      if (!isSign(sign)) throw new NotUnderstood(`${sign} is not a comparison. Use =, !=, <, <=, > or >=.`)
      if (!value || tokens[0]?.kind === 'sign')
        throw new NotUnderstood(
          `${token.text}${sign} needs one value after it. Put a value that has =, < or > in quotes.`,
        )
      const isNull = value.kind === 'word' && value.text === 'null'
      comparisons.push(comparisonOf(resource, token.text, sign, isNull ? null : value.text))
    } else {
      if (token.kind === 'word') refuseOtherSyntax(resource, token.text)
      words.push(token.text.toLowerCase())
    }
  }
  return { comparisons, words }
}

/** Refuses `first name=Ada`, which would be read as the text `first` and a comparison of `name`. */
function refuseSplitName({ fields }: Resource, text: string): void {
  const unquoted = ` ${text.replace(new RegExp(QUOTED, 'g'), '""').replace(/\s*!?[<>=]+/g, '=')}`
  const name = [...fields.keys()].find((each) => each.includes(' ') && unquoted.includes(` ${each}=`))
  if (name !== undefined) throw new NotUnderstood(`Put a field that has a space in quotes, as in "${name}".`)
}

/** Refuses a word that would mean something in other search boxes, so that it is not quietly searched for as text. */
function refuseOtherSyntax({ fields }: Resource, word: string): void {
  if (JOINING_WORD.test(word))
    throw new NotUnderstood(
      `A filter has no ${word}: a record must pass all its parts. To search for it, write "${word}".`,
    )
  const [symbol] = /[≤≥≠]/.exec(word) ?? []
  if (symbol) throw new NotUnderstood(`${symbol} is not a comparison. Use <=, >= or !=, or put the text in quotes.`)
  const [, name = '', value] = /^([^:~]+)[:~](.*)$/.exec(word) ?? []
  if (fields.has(name))
    throw new NotUnderstood(`Write ${name}=${value} to compare, or "${word}" to search for the text.`)
}

/** Whether every word is in some value of a record. The stored text rules most records out quicker than parsing does. */
export function holdsWords(json: string, words: readonly string[]): boolean {
  if (words.length === 0) return true
  const text = json.toLowerCase()
  if (!words.every((word) => text.includes(JSON.stringify(word).slice(1, -1)))) return false
  const record = parseJson(json)
  return words.every((word) => holdsWord(record, word))
}

function holdsWord(value: Json | undefined, word: string): boolean {
  if (isScalar(value)) return String(value).toLowerCase().includes(word)
  return Object.values(value ?? {}).some((inner) => holdsWord(inner, word))
}
