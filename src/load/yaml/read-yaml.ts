import { YAMLException } from 'js-yaml'
import { parse as parseWithPositions } from 'lossless-json'
import { Failure, messageOf } from '../../base/failure.js'
import { isList, type Json } from '../../base/json.js'
import { type Position, showPosition } from '../../base/position.js'
import { withExactIntegers } from './exact-integers.js'
import { jsonOutline } from './json-outline.js'
import { Node } from './node.js'
import { DEEPEST, parseYaml } from './parse-yaml.js'
import { Source } from './source.js'
import { yamlOutline } from './yaml-outline.js'

/** How many values aliases may add to those that are written out. */
const MOST_REPEATED = 2_000_000

/** Something in a JSON or YAML file that makes it unusable. */
export class Unreadable extends Failure {
  constructor(
    readonly reason: string,
    hint: string,
    readonly at: Position,
  ) {
    super(`${showPosition(at)}: ${reason}`, hint)
  }
}

export interface Parsed {
  readonly root: Node
  /** False where the parse has shown that no key is repeated. Of a repeated key, the last value counts. */
  readonly mayRepeatKeys: boolean
}

/** Reads JSON or YAML. Throws `Unreadable`, also for a repeated key. */
export function readYaml(text: string, file: string): Node {
  const { root, mayRepeatKeys } = parseLeniently(text, file)
  const [repeated] = mayRepeatKeys ? root.source.repeatedKeys() : []
  if (repeated) throw new Unreadable(`The key "${repeated.key}" is written twice.`, 'Keep one of them.', repeated.at)
  return root
}

/** Reads JSON or YAML, and leaves repeated keys to the caller. Throws `Unreadable`. */
export const parseLeniently = (text: string, file: string): Parsed => asJson(text, file) ?? asYaml(text, file)

/** A value that was never text. All of it stands at the start of `file`. */
export const nodeOf = (value: Json, file: string): Node =>
  new Node(value, new Source(file, '', () => ({ start: 0, end: 0, members: () => [] })))

function asJson(text: string, file: string): Parsed | undefined {
  if (!/^\s*[[{]/.test(text)) return undefined
  const source = new Source(file, text, jsonOutline)
  try {
    const value = withExactIntegers(checkSize(JSON.parse(text) as Json, source), source)
    return { root: new Node(value, source), mayRepeatKeys: true }
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error
    // YAML would take a comment for part of the next key, and a missing comma for part of a value.
    if (!/\.jsonc?$/i.test(file)) return undefined
    const [, reason, offset] = /^(.*?)(?: at position (\d+))?$/s.exec(jsonFault(text) ?? messageOf(error)) ?? []
    throw new Unreadable(
      `This is not valid JSON: ${reason}.`,
      'JSON has double quotes, no comments, and no comma after the last item.',
      source.positionAt(Number(offset ?? 0)),
    )
  }
}

// The built-in parser does not always say where the fault is.
function jsonFault(text: string): string | undefined {
  try {
    parseWithPositions(text, null, { onDuplicateKey: () => undefined })
    return undefined
  } catch (error) {
    return error instanceof SyntaxError ? error.message : undefined
  }
}

function asYaml(text: string, file: string, mayRepeatKeys = false): Parsed {
  const source = new Source(file, text, yamlOutline)
  try {
    const documents = parseYaml(text, { json: mayRepeatKeys }).filter((document) => document !== null)
    if (documents.length <= 1) return { root: new Node(checkSize(documents[0] ?? null, source), source), mayRepeatKeys }
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error
    if (error.reason === 'duplicated mapping key') return asYaml(text, file, true)
    throw yamlFault(error, source)
  }
  const separator = [...text.matchAll(/^---/gm)].at(-1)?.index ?? 0
  throw new Unreadable('The file holds several YAML documents.', 'Keep one.', source.positionAt(separator))
}

function yamlFault({ reason, mark }: YAMLException, source: Source): Unreadable {
  // The parser reports a control character where the text that holds it ends.
  const control = reason.includes('printable') ? source.text.search(/[^\P{Cc}\t\n\r\x85]/u) : -1
  const at = source.positionAt(control >= 0 ? control : Math.min(mark?.position ?? 0, source.text.length))
  const line = source.text.split('\n', at.line).at(-1) ?? ''
  return new Unreadable(
    `This is not valid YAML: ${reason}.`,
    control >= 0 ? 'Remove the character.' : hintFor(line),
    at,
  )
}

function hintFor(line: string): string {
  if (/^ *\t/.test(line)) return 'Indent with spaces, not tabs.'
  if (/^ *\u00a0/.test(line)) return 'Indent with plain spaces: this line has no-break spaces.'
  if (line.includes('${')) return 'Put quotes around a value that has ${…} in it.'
  return 'Check the indentation here and just above, and put quotes around text that has ": " or " #" in it.'
}

// Whatever walks the value later can then rely on ending, and on not running out of stack.
function checkSize(document: Json, source: Source): Json {
  let left = source.text.length + MOST_REPEATED
  const refuse = (reason: string, hint: string): never => {
    throw new Unreadable(reason, hint, source.positionAt(0))
  }
  const visit = (value: Json | undefined, depth: number): void => {
    left -= typeof value === 'string' ? 1 + (value.length >> 5) : 1
    if (left < 0) refuse(`Its aliases repeat more than ${MOST_REPEATED} values.`, 'Use fewer aliases within aliases.')
    if (typeof value !== 'object' || value === null) return
    if (depth > DEEPEST) {
      refuse(`It is nested more than ${DEEPEST} deep, or an alias contains itself.`, 'For a cycle, use $ref.')
    }
    if (isList(value)) for (const item of value) visit(item, depth + 1)
    else for (const key in value) visit(value[key], depth + 1)
  }
  visit(document, 0)
  return document
}
