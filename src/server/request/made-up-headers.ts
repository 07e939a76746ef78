import { entriesOf, isList, isObject, type Json } from '../../base/json.js'
import type { Parameter, Response } from '../../model/declared.js'
import { accepts } from '../../schema/accepts.js'
import { flatten } from '../../schema/flatten.js'
import { generate } from '../../schema/generate.js'
import type { GenerateOptions } from '../../schema/samples/maker.js'
import { splitSetCookie } from '../../wire/cookies.js'
import { encodeParameter } from '../../wire/parameters.js'
import { toText } from '../../wire/text-value.js'

// The headers that say how the message itself travels. They are never made up, since that would break it.
const OF_THE_MESSAGE =
  /^(content-(type|length|encoding|range)|transfer-encoding|connection|keep-alive|trailer|upgrade|date|access-control-.*)$/

// A key may occur only once, so contracts declare a second cookie under the same name with a space or a NUL before it.
const isSetCookie = ({ name }: Parameter): boolean => /^\W*set-cookie\W*$/i.test(name)

const printable = (text: string): string => text.replace(/[^ -~]+/g, ' ').trim()

/** A value for each header that a response declares, by name in lower case. Examples named `example` come first. */
export function declaredHeaders(response: Response, making: GenerateOptions, example?: string): Record<string, string> {
  const wanted = response.headers.filter(
    (header) =>
      (header.required || !/^(link|retry-after)$/i.test(header.name) || !response.status.startsWith('2')) &&
      /^[\w!#$%&'*+.^`|~-]+$/.test(header.name) &&
      !OF_THE_MESSAGE.test(header.name.toLowerCase()) &&
      !isSetCookie(header),
  )
  const headers = wanted.map((header) => [
    header.name.toLowerCase(),
    printable(encodeParameter(header, headerValue(header, making, example))),
  ])
  const cookies = response.headers.filter(isSetCookie).flatMap((header) => cookiesOf(header, making, example))
  return Object.fromEntries(cookies.length > 0 ? [...headers, ['set-cookie', cookies.join('\n')]] : headers)
}

/** The values that a header's examples give: the one named `example` if there is one, or else all. */
function writtenFor({ schema, examples }: Parameter, example: string | undefined): Json[] {
  const named = example === undefined ? undefined : examples.find(({ name }) => name === example)
  return named ? [named.value] : [...examples.map(({ value }) => value), ...(flatten(schema).examples ?? [])]
}

function headerValue(header: Parameter, making: GenerateOptions, example: string | undefined): Json {
  const { name, schema } = header
  return writtenFor(header, example).find((value) => accepts(schema, value)) ?? generate(schema, { ...making, name })
}

/** The cookies of a declared Set-Cookie. Its examples may each show another cookie, or the same one again. */
function cookiesOf(header: Parameter, making: GenerateOptions, example: string | undefined): string[] {
  const written = writtenFor(header, example)
  const ofItems = flatten(flatten(header.schema).items ?? {}).examples
  const values = written.length > 0 ? written : (ofItems ?? [headerValue(header, making, example)])
  const cookies: string[] = []
  for (const value of values) {
    const earlier = new Set(cookies.map(cookieName))
    cookies.push(...cookiesIn(value).filter((cookie) => !earlier.has(cookieName(cookie))))
  }
  return [...new Set(cookies)]
}

const cookieName = (cookie: string): string => cookie.slice(0, cookie.indexOf('='))

function cookiesIn(value: Json): string[] {
  if (isList(value)) return value.flatMap(cookiesIn)
  if (isObject(value)) return entriesOf(value).map(([name, member]) => printable(`${name}=${toText(member)}`))
  // A client drops a cookie that has no name.
  return splitSetCookie(toText(value)).map((cookie) => printable(/^[^;]+=/.test(cookie) ? cookie : `session=${cookie}`))
}
