import { isList, type Json, parseJson } from '../../base/json.js'
import { lazy } from '../../base/memo.js'
import type { Content, Encoding, Example, Style } from '../../model/declared.js'
import type { Schema } from '../../model/schema.js'
import { isBinaryType } from '../../wire/body.js'
import { fromBinary } from '../../wire/charset.js'
import { Node } from '../yaml/node.js'
import type { Reading } from './reading.js'
import type { References } from './references.js'
import { schemaIn } from './schema.js'

const STYLES: readonly Style[] = [
  'simple',
  'label',
  'matrix',
  'form',
  'spaceDelimited',
  'pipeDelimited',
  'deepObject',
  'cookie',
]

export const styleIn = (node: Node): Style | undefined => STYLES[STYLES.indexOf(node.get('style').value as Style)]

export const flagIn = ({ value }: Node): boolean | undefined => (typeof value === 'boolean' ? value : undefined)

/** The `content` of a body, a response or a parameter. */
export function readContent(owner: Node, reading: Reading): Content[] {
  return reading.references
    .member(owner, 'content')
    .entries()
    .map(([mediaType, written]) => {
      const node = reading.references.follow(written)
      const schema = lazy(() => schemaIn(node.get('schema'), reading))
      const encoding = node.get('encoding').entries()
      return {
        mediaType,
        get schema(): Schema | undefined {
          return schema()
        },
        itemSchema: schemaIn(node.get('itemSchema'), reading),
        encoding: encoding.length > 0 ? new Map(encoding.map(([name, how]) => [name, readEncoding(how)])) : undefined,
        examples: readExamples(node, reading, mediaType).map((example) => asMeant(example, mediaType, schema)),
        at: written.at,
      }
    })
}

function readEncoding(node: Node): Encoding {
  // Any of these three turns a member from JSON text into query style.
  const isStyled = node.get('style').exists || node.get('explode').exists || node.get('allowReserved').exists
  const style = styleIn(node) ?? (isStyled ? 'form' : undefined)
  return { contentType: node.get('contentType').text, style, explode: flagIn(node.get('explode')) }
}

export function readExamples(node: Node, { references }: Reading, mediaType = 'text/plain'): Example[] {
  const found = ['example', 'x-example'].flatMap((key): Example[] => {
    const { value } = node.get(key)
    return value === undefined ? [] : [{ value }]
  })
  const examples = references.member(node, 'examples')
  for (const name of examples.keys()) {
    const example = references.follow(examples.get(name))
    const given = ['dataValue', 'value', 'serializedValue']
      .map((key) => example.get(key).value)
      .find((one) => one !== undefined)
    const value = given === undefined ? externalValueOf(example, mediaType, references) : given
    if (value !== undefined) found.push({ name, value })
  }
  return isList(examples.value) ? [...found, ...examples.value.map((item) => ({ value: item }))] : found
}

/** The value of an example that is in a file of its own. The survey has reported a file that cannot be read. */
function externalValueOf(example: Node, mediaType: string, references: References): Json | undefined {
  const found = example.get('externalValue').text ? references.external(example) : undefined
  if (!Buffer.isBuffer(found)) return found instanceof Node ? found.value : undefined
  return isBinaryType(mediaType) ? fromBinary(found) : new TextDecoder().decode(found)
}

/** Parses an example of JSON that is given as text, as published ones often are, unless its schema is a string. */
export function asMeant(example: Example, mediaType: string, schema: () => Schema | undefined): Example {
  const { value } = example
  if (typeof value !== 'string' || !/^\s*[[{]/.test(value) || !/json\b/.test(mediaType)) return example
  return schema()?.type === 'string' ? example : { ...example, value: parsedOrKept(value) }
}

function parsedOrKept(text: string): Json {
  try {
    return parseJson(text)
  } catch {
    return text
  }
}
