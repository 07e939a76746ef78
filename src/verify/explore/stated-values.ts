import type { Json } from '../../base/json.js'
import type { Schema } from '../../model/schema.js'
import { unquoted } from '../../schema/examples.js'
import { variantsOf } from '../../schema/flatten.js'
import { fromText } from '../../wire/text-value.js'
import { fits } from '../setup/samples.js'

const MOST_CHOICES = 6
const QUOTED = /(?<![\w`])(?:`([^`\n]+)`|"([^"\n]+)"|“([^”\n]+)”|'([^'\s]+)'|‘([^’\n]+)’)(?!\w)/g
const LISTED =
  /(?:one of(?: the following(?: \w+)?)?|e\.g\.|for example|such as|(?:allowed|valid|possible|supported|accepted) \w+(?: are)?|level|either)[:,]? +\[?((?:[\w./+-]+(?:,? or |, ?| ?\| ?))*[\w./+-]*\w)/gi

/** The values that a text quotes or lists, as a description or an error's message may. A template such as `<id>` is none. */
function quotedIn(text: string): string[] {
  const quoted = [...text.matchAll(QUOTED)].map((match) => match.slice(1).join(''))
  const listed = [...text.matchAll(LISTED)].flatMap(([, list = '']) => list.split(/,? or |, ?| ?\| ?/))
  return [...new Set([...quoted, ...listed])].filter((value) => value.length <= 80 && !/[<{].*[>}]/.test(value))
}

/** The values that the contract itself gives for a parameter or a member: examples, its default, and its choices. */
export function statedValues(schema: Schema, examples: readonly Json[]): Json[] {
  const variants = variantsOf(schema)
  return [
    ...[...examples, ...variants.flatMap((one) => one.examples ?? [])].flatMap((value) => [value, unquoted(value)]),
    ...variants.flatMap((one) => (one.default === undefined ? [] : [one.default])),
    ...variants.flatMap((one) => one.enum?.slice(0, MOST_CHOICES) ?? []),
  ].filter((value, index, all) => value !== null && all.indexOf(value) === index && fits(schema, value))
}

/** The values in a description or a message that the schema allows. */
export const quotedValues = (schema: Schema, text: string): Json[] =>
  quotedIn(text)
    .map((quoted) => fromText(quoted, schema))
    .filter((value) => value !== null && fits(schema, value))
    .slice(0, MOST_CHOICES)
