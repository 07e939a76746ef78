import type { Json } from '../../base/json.js'
import { suggest } from '../../base/nearest.js'
import { type Content, type Declared, type Response, responseFor } from '../../model/declared.js'
import { accepts } from '../../schema/accepts.js'
import { fittingExample, unquoted } from '../../schema/examples.js'
import { flatten } from '../../schema/flatten.js'
import { generate } from '../../schema/generate.js'
import type { GenerateOptions } from '../../schema/samples/maker.js'
import { declaredHeaders } from '../../server/request/made-up-headers.js'
import { encodeBody } from '../../wire/body.js'
import { isJsonType, negotiate } from '../../wire/media-type.js'
import { withPathValues } from './path-values.js'
import type { Preference } from './preference.js'
import { NoSample } from './preference.js'

/** What a request asks of a sample reply, and the options for generating its data. */
export interface Asked {
  readonly preference?: Preference
  readonly accept?: string
  readonly pathValues: ReadonlyMap<string, Json>
  readonly making: GenerateOptions
}

/** A reply made from a declared example or from generated data. */
export interface Sample {
  readonly status: number
  /** The headers, by name in lower case. */
  readonly headers: Record<string, string>
  readonly body?: string | Buffer
  readonly source: 'example' | 'generated'
}

const WITHOUT_BODY = [204, 205, 304]

/** A reply that the operation declares, made without any record. Throws a `NoSample`. */
export function sampleReply(declared: Declared, asked: Asked): Sample {
  const { status, response } = chooseResponse(declared, asked.preference ?? {})
  const headers = response ? declaredHeaders(response, asked.making, asked.preference?.example) : {}
  const offered = WITHOUT_BODY.includes(status) ? [] : (response?.content ?? [])
  if (offered.length === 0) return { status, headers, source: 'generated' }
  const content = chooseContent(offered, asked)
  const { value, source } = chooseValue(content, asked)
  const agreeing = status < 300 && !asked.preference?.example ? agreeWithPath(value, declared, content, asked) : value
  const { contentType, body } = encodeBody(agreeing, { ...content, mediaType: typeOf(content) })
  return { status, headers: { ...headers, 'content-type': contentType }, body, source }
}

/** The reply with a named example, exactly as it is written. */
export function pairedReply(
  { response, code, example }: { response: Response; code: number; example: string },
  accept: string | undefined,
  making: GenerateOptions,
): Omit<Sample, 'source'> {
  const asked = { preference: { example }, accept, pathValues: new Map(), making }
  const content = chooseContent(response.content, asked)
  const { contentType, body } = encodeBody(chooseValue(content, asked).value, {
    ...content,
    mediaType: typeOf(content),
  })
  return { status: code, headers: { ...declaredHeaders(response, making, example), 'content-type': contentType }, body }
}

function chooseResponse(declared: Declared, { code, example }: Preference): { status: number; response?: Response } {
  if (code !== undefined) {
    const response = responseFor(declared, code)
    if (response) return { status: code, response }
    const statuses = declared.responses.map(({ status }) => status).join(', ')
    throw new NoSample('not found', `This operation declares no ${code} reply. It has: ${statuses}.`)
  }
  const responses = ranked(declared)
  const named = example === undefined ? undefined : responses.find(({ content }) => content.some(hasExample(example)))
  if (example !== undefined && !named)
    throw noExample(
      example,
      responses.flatMap(({ content }) => content),
    )
  const response = named ?? responses[0]
  return { status: response ? statusOf(response) : 204, response }
}

export const statusOf = ({ status }: Response): number => Number(status.replace('XX', '00')) || 200

/** The replies in the order for sampling: successes, then redirects, then `default`, and only then refusals. */
export const ranked = ({ responses }: Declared): Response[] => responses.toSorted((a, b) => rank(a) - rank(b))

function rank(response: Response): number {
  if (response.status === 'default') return 399.5
  const status = statusOf(response)
  return status < 200 ? 600 : status + (response.status.endsWith('XX') ? 98 : 0)
}

export const hasExample =
  (name: string) =>
  ({ examples }: Content): boolean =>
    examples.some((example) => example.name === name)

function noExample(name: string, contents: readonly Content[]): NoSample {
  const names = new Set(contents.flatMap(({ examples }) => examples.flatMap((example) => example.name ?? [])))
  return new NoSample('not found', `There is no example named "${name}". ${suggest(name, names)}`)
}

function chooseContent(offered: readonly Content[], { accept, preference }: Asked): Content {
  const name = preference?.example
  const named = name === undefined ? offered : offered.filter(hasExample(name))
  if (name !== undefined && named.length === 0) throw noExample(name, offered)
  const contents = named.toSorted((a, b) => Number(isJsonType(typeOf(b))) - Number(isJsonType(typeOf(a))))
  const chosen = negotiate(accept, contents.map(typeOf))
  const content =
    contents.find((one) => typeOf(one) === chosen) ?? contents.find(({ mediaType }) => mediaType.includes('*'))
  if (content) return content
  throw new NoSample('not acceptable', `This operation answers only in ${contents.map(typeOf).join(', ')}.`)
}

/** The media type to reply with. Where the contract gives a range, this picks one concrete type. */
export function typeOf({ mediaType, schema }: Content): string {
  if (!mediaType.includes('*')) return mediaType
  if (mediaType.startsWith('text/')) return 'text/plain'
  if (mediaType.startsWith('image/')) return 'image/png'
  return schema && flatten(schema).format === 'binary' ? 'application/octet-stream' : 'application/json'
}

function chooseValue(content: Content, { preference, making }: Asked): { value: Json; source: Sample['source'] } {
  const isJson = isJsonType(typeOf(content))
  const named = preference?.example && content.examples.find(({ name }) => name === preference.example)
  if (named) return { value: isJson ? unquoted(named.value) : named.value, source: 'example' }
  const schema = content.schema ?? content.itemSchema
  // Text in XML or CSV is already in its final form, of which the schema describes only the meaning.
  const written = isJson ? undefined : content.examples.find(({ value }) => typeof value === 'string')?.value
  const example = preference?.dynamic && schema ? undefined : (written ?? fittingExample(content))
  if (example !== undefined) return { value: example, source: 'example' }
  if (!schema) return { value: isJson ? {} : '', source: 'generated' }
  return { value: generate(schema, { ...making, direction: 'reply', optional: true }), source: 'generated' }
}

function agreeWithPath(value: Json, { documentPath }: Declared, { schema }: Content, { pathValues }: Asked): Json {
  const last = /\{([^{}]+)\}(\.\w+)?\/?$/.exec(String(documentPath[1]))?.[1]
  const agreeing = withPathValues(value, pathValues, last)
  return agreeing === value || !schema || accepts(schema, agreeing, 'reply') ? agreeing : value
}
