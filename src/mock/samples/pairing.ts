import { isObject, type Json, sameJson } from '../../base/json.js'
import { memo } from '../../base/memo.js'
import type { Content, Declared, Example, Parameter, Response } from '../../model/declared.js'
import { unquoted } from '../../schema/examples.js'
import { decodeBody, Malformed } from '../../wire/body.js'
import type { Ceilings } from '../../wire/malformed.js'
import { contentFor, isJsonType, negotiate } from '../../wire/media-type.js'
import { decodeParameters, type RawParameters } from '../../wire/parameters.js'
import { toText } from '../../wire/text-value.js'
import { hasExample, ranked, statusOf, typeOf } from './sample.js'

/** A request as it was sent. */
export interface Sent extends RawParameters {
  readonly body: Buffer | undefined
}

/** The reply example that has the name of the request's examples. */
export interface Pair {
  readonly example: string
  readonly response: Response
  readonly code: number
  readonly value: Json
}

/** How a request compares with the examples of one name: how many it matches, and how many it leaves out. */
interface Likeness {
  readonly matched: number
  readonly omitted: number
}

/** The names that tools give to an example when its author gives none. */
const PLACEHOLDER = /^(?:default|example|sample)[-_ ]?\d*$/i

const namesIn = (parts: readonly (Parameter | Content)[]): string[] =>
  parts.flatMap(({ examples }) => examples.flatMap(({ name }) => name ?? []))

/** The names that an operation gives both to an example of its request and to one of a reply. */
export const pairedNames: (declared: Declared) => readonly string[] = memo((declared: Declared) => {
  const ofRequest = new Set(namesIn([...declared.parameters, ...(declared.body?.content ?? [])]))
  if (ofRequest.size === 0) return []
  const ofReplies = namesIn(declared.responses.flatMap(({ content }) => content))
  return [...ofRequest].filter((name) => ofReplies.includes(name))
})

/** The reply example for a request that matches examples of one name and contradicts none. The closest match wins. */
export async function pairFor(declared: Declared, sent: Sent, ceilings: Ceilings): Promise<Pair | undefined> {
  const found: (Pair & Likeness)[] = []
  const compare = await comparisonWith(declared, sent, ceilings)
  for (const name of pairedNames(declared)) {
    const pair = replyNamed(declared, name, sent.headers.accept)
    const likeness = pair && (await compare(name))
    if (!pair || !likeness || likeness.matched === 0) continue
    // An error needs the whole request, and a name that was chosen to pair the two.
    if (pair.code < 400 || (likeness.omitted === 0 && !isAccident(declared, name))) found.push({ ...pair, ...likeness })
  }
  return found.sort((a, b) => b.matched - a.matched || a.omitted - b.omitted || a.code - b.code)[0]
}

/** Whether a name is only the placeholder of the request's usual example, which an error's example has too. */
const isAccident = ({ parameters, body }: Declared, name: string): boolean =>
  PLACEHOLDER.test(name) && [...parameters, ...(body?.content ?? [])].some(({ examples }) => examples[0]?.name === name)

function replyNamed(declared: Declared, example: string, accept: string | undefined): Pair | undefined {
  for (const response of ranked(declared)) {
    const content = response.content.filter(hasExample(example)).find((one) => negotiate(accept, [typeOf(one)]))
    const value = content?.examples.find(({ name }) => name === example)?.value
    if (value !== undefined) return { example, response, code: codeOf(declared, response, value), value }
  }
  return undefined
}

/** The status for an example. A range, or `default` beside a success, takes the one that the example shows. */
function codeOf({ responses }: Declared, response: Response, value: Json): number {
  const isError = response.status === 'default' && responses.some(({ status }) => status.startsWith('2'))
  if (!isError && !/^[45]XX$/.test(response.status)) return statusOf(response)
  const form = isError ? /^[45]\d\d$/ : new RegExp(`^${response.status[0]}\\d\\d$`)
  const shown = isObject(value) ? [value.status, value.statusCode, value.code].map((one) => toText(one ?? null)) : []
  return Number(shown.find((one) => form.test(one))) || (isError ? 400 : statusOf(response))
}

/** Reads the request once, and gives a way to compare it. There is no likeness where a value differs from its example. */
async function comparisonWith(
  { parameters, body }: Declared,
  sent: Sent,
  ceilings: Ceilings,
): Promise<(name: string) => Promise<Likeness | undefined>> {
  const { values } = decodeParameters(parameters, sent, ceilings)
  const type = sent.headers['content-type'] ?? ''
  const content = sent.body && contentFor(body?.content ?? [], type)
  // A body that cannot be read is compared as text, since an example may show just that fault.
  const read = (bytes: Buffer): Promise<Json> =>
    decodeBody(bytes, type, content ?? {}, ceilings).catch((error: unknown) => {
      if (error instanceof Malformed) return String(bytes)
      throw error
    })
  const value = content && sent.body ? await read(sent.body) : undefined
  const isBody = async (example: Json): Promise<boolean> =>
    sameJson(value, unquoted(example)) ||
    (typeof example === 'string' && !isJsonType(type) && sameJson(value, await read(Buffer.from(example))))

  return async (name) => {
    const named = (examples: readonly Example[]): Json | undefined => examples.find((one) => one.name === name)?.value
    const verdicts = parameters.flatMap((parameter) => {
      const [example, given] = [named(parameter.examples), values.get(parameter)]
      if (example === undefined) return []
      return given === undefined ? 'omitted' : sameJson(given, example) || toText(given) === toText(example)
    })
    const example = named([content ?? [], body?.content ?? []].flat().flatMap(({ examples }) => examples))
    if (example !== undefined) verdicts.push(sent.body ? await isBody(example) : 'omitted')
    const count = (verdict: (typeof verdicts)[number]): number => verdicts.filter((one) => one === verdict).length
    return count(false) > 0 ? undefined : { matched: count(true), omitted: count('omitted') }
  }
}
