import type * as ContentType from 'content-type'
import { lazy, remember } from '../base/memo.js'
import { requireNow } from '../base/require.js'
import type { Content } from '../model/declared.js'

export interface MediaType {
  /** `type/subtype`, in lower case. */
  readonly essence: string
  /** By name in lower case. */
  readonly parameters: ReadonlyMap<string, string>
}

const library = lazy(() => requireNow('content-type') as typeof ContentType)

/** Reads `type; name=value; name="value"`, which is the form of a media type, an Accept range and the tail of a link. */
export const parseWithParameters: typeof ContentType.parse = (header, options) => library().parse(header, options)

const MOST_REMEMBERED = 256

/** Caches `compute` by header text. The cache is bounded, since a client could send a new header each time. */
function remembering<Value>(compute: (text: string) => Value): (text: string) => Value {
  const known = new Map<string, Value>()
  return (text) => {
    if (known.size > MOST_REMEMBERED) known.clear()
    return remember(known, text, compute)
  }
}

const ESSENCE = /^[\w!#$%&'*+.^`|~-]+\/[\w!#$%&'*+.^`|~-]+$/

const toMediaType = ({ type, parameters }: ContentType.ContentType): MediaType | undefined =>
  ESSENCE.test(type) ? { essence: type, parameters: new Map(Object.entries(parameters)) } : undefined

export const parseMediaType: (text: string) => MediaType | undefined = remembering((text) =>
  toMediaType(parseWithParameters(text)),
)

export const essenceOf = (text: string): string => parseMediaType(text)?.essence ?? ''

export function isJsonType(text: string): boolean {
  const essence = essenceOf(text)
  return essence.endsWith('/json') || essence.endsWith('+json')
}

export const isXmlType = (text: string): boolean => /[/+]xml$/.test(essenceOf(text))

export const isFormType = (text: string): boolean => essenceOf(text) === 'application/x-www-form-urlencoded'

/** How closely a range describes a type: 0 if it does not. A parameter counts only where both have it. */
function closeness(range: MediaType, type: MediaType): number {
  const [kind, subtype = ''] = range.essence.split('/')
  const isInRange = kind === '*' || (type.essence.startsWith(`${kind}/`) && subtype.startsWith('*'))
  if (range.essence !== type.essence && !(isInRange && type.essence.endsWith(subtype.slice(1)))) return 0
  let score = range.essence === type.essence ? 4 : kind === '*' ? 1 : subtype === '*' ? 2 : 3
  for (const [name, value] of range.parameters) {
    const other = name === 'charset' || name === 'boundary' ? undefined : type.parameters.get(name)
    if (other !== undefined && other.toLowerCase() !== value.toLowerCase()) return 0
    if (other !== undefined) score++
  }
  return score
}

/** The choice with the highest score above 0. The first wins a tie. */
function best<T>(choices: readonly T[], score: (choice: T) => number): T | undefined {
  let [chosen, highest]: [T | undefined, number] = [undefined, 0]
  for (const choice of choices) {
    const points = score(choice)
    if (points > highest) [chosen, highest] = [choice, points]
  }
  return chosen
}

/** The most specific of `contents` that takes a body of this type. */
export function contentFor<T extends Pick<Content, 'mediaType'>>(
  contents: readonly T[],
  contentType: string,
): T | undefined {
  const exact = contents.find(({ mediaType }) => mediaType === contentType)
  const type = exact ? undefined : parseMediaType(contentType)
  if (!type) return exact
  return best(contents, ({ mediaType }) => {
    const range = parseMediaType(mediaType)
    return range ? closeness(range, type) : 0
  })
}

const rangesIn = remembering((accept) => {
  const ranges: MediaType[] = []
  for (let start = 0; start < accept.length; ) {
    const parsed = parseWithParameters(accept, { start, comma: true })
    const range = toMediaType(parsed)
    if (range) ranges.push(range)
    start = parsed.index + 1
  }
  return ranges
})

const choicesFor = remembering((_accept) => new Map<string, string | undefined>())

/** The offered type that an Accept header likes best (RFC 9110, section 12.5.1). One that cannot be read likes all. */
export function negotiate(accept: string | undefined, offered: readonly string[]): string | undefined {
  if (accept === undefined || accept === '*/*' || accept === offered[0]) return offered[0]
  return remember(choicesFor(accept), offered.join(), () => {
    const ranges = rangesIn(accept)
    return ranges.length === 0 ? offered[0] : best(offered, (type) => liking(ranges, type))
  })
}

const PLAIN_JSON = ['application/json']
const PLAIN_XML = ['application/xml', 'text/xml']

function liking(ranges: readonly MediaType[], offer: string): number {
  const type = parseMediaType(offer)
  if (!type) return 0
  // What is offered may be a range too.
  const match = (range: MediaType): number => closeness(range, type) || Math.min(closeness(type, range), 1)
  const range = best(ranges, match)
  if (range) return weightOf(range) && weightOf(range) * 1e6 + match(range)
  // As a last resort, a client that reads JSON or XML is served by a type that is built on it, and the other way round.
  const [isOfFamily, plain] = isXmlType(offer) ? [isXmlType, PLAIN_XML] : [isJsonType, PLAIN_JSON]
  const isKin = ({ essence }: MediaType): boolean =>
    essence !== type.essence && (plain.includes(essence) || plain.includes(type.essence)) && isOfFamily(essence)
  return isOfFamily(offer) ? Math.max(0, ...ranges.filter(isKin).map(weightOf)) : 0
}

function weightOf({ parameters }: MediaType): number {
  const weight = Number.parseFloat(parameters.get('q') ?? '1')
  return Number.isNaN(weight) ? 1 : Math.min(Math.max(weight, 0), 1)
}

/** The types of a request body that is plain JSON, whatever conventions it follows. A patch is not among them. */
export const PLAIN_JSON_TYPES = [
  'application/json',
  'application/vnd.api+json',
  'application/hal+json',
  'application/ld+json',
] as const
