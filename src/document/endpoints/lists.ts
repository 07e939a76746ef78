import { entriesOf, isList, isObject, type Json, own } from '../../base/json.js'
import { memo } from '../../base/memo.js'
import { plainName } from '../../base/words.js'
import { listBody } from '../../infer/list-body.js'
import { quoted } from '../../infer/names.js'
import type { ListOperation } from '../../infer/operation.js'
import { defaultSize, type Pages } from '../../infer/paging.js'
import { schemaLike } from '../../infer/schemas.js'
import type { Schema } from '../../model/schema.js'
import { type Claim, guessed, mapped, shown, stated, strongest } from '../claim.js'
import type { Document } from '../document.js'
import { addFacts, type FieldFacts, type Fields } from '../fields/facts.js'
import { recordOf } from '../fields/schema.js'
import { pageSizesIn } from '../parts/limits.js'
import { objectAt, recordPath } from '../resources/places.js'
import { successesOf } from '../routes/route.js'
import type { Endpoint, Service } from '../service.js'
import type { Sentence } from '../text/sentence.js'
import { constantOf } from './bodies.js'
import { readFilters } from './filters.js'
import { listExample } from './list-example.js'
import { asParameter, listBlocksOf, queryOf } from './query.js'

/** An example's schema. A null stands for a next page that is not there, and so has the type that its name suggests. */
function envelopeSchema(example: Json, name = ''): Schema {
  if (isObject(example))
    return {
      type: 'object',
      properties: new Map(entriesOf(example).map(([key, value]) => [key, envelopeSchema(value, plainName(key))])),
    }
  const isBlank =
    example === null || (typeof example === 'string' && /^(?:<.*>|\.{3}|[a-z]|int\w*|number|bool\w*)$/i.test(example))
  if (!isBlank) return isList(example) ? { type: 'array', items: {} } : schemaLike(example)
  if (/^has|^(?:is)?last$|^more$/.test(name) && name !== 'last') return { type: 'boolean' }
  return {
    type: /cursor|token|link|ur[il]|^(?:next|prev|previous|after|before|first|last|marker|continuation)$/.test(name)
      ? 'string'
      : 'integer',
  }
}

/** The template, with those members of the example that say the same on every page. */
function withConstants(template: Json | undefined, example: Json, name = ''): Json | undefined {
  if (!isObject(example) || (template !== undefined && !isObject(template))) {
    const isOfThisPage = (typeof example === 'number' && !/status|code/.test(name)) || /[?/]/.test(String(example))
    return template ?? (isOfThisPage ? undefined : constantOf(name, example))
  }
  return Object.fromEntries(
    entriesOf(example).flatMap(([key, value]) => {
      const filled = withConstants(template && own(template, key), value, key)
      return filled === undefined ? [] : [[key, filled]]
    }),
  )
}

/** Has an unfilled member with the name of the page's parameter, such as `pageNo`, repeat that number. */
function withPageNumber(template: Json, pages: Pages | undefined): Json {
  const name = pages?.kind === 'page' && pages.size ? pages.position?.name : undefined
  return name !== undefined && isObject(template) && own(template, name) === null
    ? { ...template, [name]: '${page}' }
    : template
}

const ABSENT_AT_THE_END =
  /\b(?:omitted|absent|left out|missing|not (?:present|included|returned)|only (?:present|included|appears)|present only)\b.*\b(?:last|final|more|another|no)\b|\b(?:last|final) page\b.*\b(?:omit\w*|absent|has no|left out)\b/i

/** Marks the members for the next page that the document says are left out, and not null, where there is none. */
const withOptional = (template: Json, isAbsent: (member: string) => boolean): Json =>
  isObject(template)
    ? Object.fromEntries(
        entriesOf(template).map(([name, value]) =>
          /^\$\{next(?:Url)?\}$/.test(String(value)) && isAbsent(name)
            ? [`${name}?`, value]
            : [name, withOptional(value, isAbsent)],
        ),
      )
    : template

const listSentences = memo((document: Document): readonly Sentence[] =>
  listBlocksOf(document)
    .flatMap(({ sentences }) => sentences)
    .slice(0, 300),
)

const NEWEST =
  /\b(?:newest|latest|most recent(?:ly \w+)?|last (?:created|added))\b[\w\s]{0,40}\b(?:first|to oldest|top)\b|\breverse[- ](?:chronological|order of|creation)|\b(?:creat\w+|\bid)\b[\w\s,(]{0,16}\bdesc(?:ending)?\b|\bdescending (?:order of )?(?:creat|id\b)/i
const OLDEST =
  /\b(?:oldest|earliest)\b[\w\s]{0,20}\b(?:first|to newest)\b|\b(?:creation|insertion|chronological) order\b|\border (?:in which |that )?(?:they|\w+) (?:were|was)\b|\border of (?:creation|\w+ion)\b|\b(?:creat\w+|\bid)\b[\w\s,(]{0,16}\basc(?:ending)?\b|\bascending (?:order of )?(?:creat|id\b)|\blowest first\b/i
const CUT_DOWN =
  /\b(?:clamp\w*|capped|cut (?:down|to)|reduced|lowered|treated as|truncated|coerced|silently|never more than)\b/i

/** Reads the order, paging, envelope and filters of a list. Returns the list's `Selects`, if a filter needs one. */
export function readList(service: Service, endpoint: Endpoint): string | undefined {
  const { document, draft } = service
  const { route, resource, name, noun } = endpoint
  const sentences = [...route.sentences, ...listSentences(document)]
  const saying = (pattern: RegExp, among = sentences): Sentence | undefined =>
    among.find((sentence) => sentence.take(pattern))
  const headers = successesOf(route).flatMap((example) =>
    [...example.headers.keys()].map((header) => shown(header, example.quote)),
  )
  const query = queryOf(document, endpoint)
  const model =
    saying(
      /\b(?:same|like|as (?:for|with|above))\b.{0,24}\b(?:pag|param)|\b(?:pag|param)\w*\b.{0,30}\b(?:same|like|as (?:for|with|above))\b/i,
      route.sentences,
    ) && [...service.endpoints.values()].find(({ kind }) => kind === 'list')
  for (const facts of model ? queryOf(document, model).values() : []) addFacts(query, facts)
  const example = listExample(service, endpoint)
  const { body, path } = example?.value ?? { body: [], path: [] }
  const item = objectAt(body, [...path, 0])
  const [wrapper] = item ? recordPath(item, noun, resource.fields) : []
  const operation: ListOperation = {
    path: (document.base?.path ?? '') + route.path,
    pathParameters: endpoint.parents.map(({ parameter }) => ({ name: parameter, after: '', schema: {} })),
    query: [...query.values()].map((facts) => asParameter(facts, resource.fields.get(facts.name))),
    success: undefined,
    reply: () => envelopeSchema(body),
  }
  const items = typeof wrapper === 'string' ? `items.map(item, {${quoted(wrapper)}: item})` : 'items'
  const found = listBody(
    operation,
    { path, schema: recordOf(resource.fields) },
    items,
    resource.key.writeOnly ? undefined : resource.key.name,
  )
  const link = saying(/\bLink\b(?= header| response|:)|\brel="?next/)
  const total = sentences.flatMap(
    (sentence) =>
      sentence
        .take(/\b(?:X-)?(?:Pagination-)?Total(?:-Count|-Items)\b|\bX-Total\b(?!-)/)
        ?.map((header) => stated(header, sentence)) ?? [],
  )[0]
  const cursor = operation.query.find((parameter) => /cursor|token/i.test(parameter.name))
  const pages: Pages | undefined =
    link && cursor && !found.pages?.position ? { ...found.pages, kind: 'cursor', position: cursor } : found.pages
  const set = (setting: string, claim: Claim<Json> | undefined): void => draft.at(name, 'endpoints', setting, claim)

  const order = [route.sentences, sentences]
    .map((among) => [saying(NEWEST, among), saying(OLDEST, among)] as const)
    .find(([newest, oldest]) => newest ?? oldest)
  const usual = document.withholds(/\b(?:order|ordering|sort\w*)\b/i)
    ? undefined
    : guessed('oldest first', 'No order is given.')
  set(
    'List order',
    order?.[0] ? stated('newest first', order[0]) : order?.[1] ? stated('oldest first', order[1]) : usual,
  )
  const absent = sentences.filter((sentence) => ABSENT_AT_THE_END.test(sentence.plain))
  const isMarkedAbsent = (member: string): boolean =>
    document.general.some(
      ({ kind, text }) =>
        kind === 'entry' && text.startsWith(`\`${member}\``) && ABSENT_AT_THE_END.test(text.slice(0, 300)),
    )
  const template = withOptional(
    withPageNumber(withConstants(found.template, body) ?? null, pages),
    (member) =>
      isMarkedAbsent(member) ||
      absent.some((sentence) => sentence.plain.includes(member) || !sentence.said.includes('`')),
  )
  set('List body', example && path.length + Number(items !== 'items') > 0 ? mapped(example, () => template) : undefined)
  set(
    'Link header',
    strongest<Json>(
      link && stated('yes', link),
      ...headers.filter(({ value }) => /^link$/i.test(value) && pages).map((claim) => mapped(claim, () => 'yes')),
    ),
  )
  set('Total header', total ?? headers.find(({ value }) => /total(?:-count)?$/i.test(value)))
  readPaging(service, endpoint, pages, query, sentences, body)
  for (const parameter of [pages?.position, pages?.size]) query.delete(parameter?.name ?? '')
  return readFilters(service, endpoint, query, sentences)
}

function readPaging(
  { document, draft }: Service,
  { name, route }: Endpoint,
  pages: Pages | undefined,
  query: Fields,
  sentences: readonly Sentence[],
  body: Json | undefined,
): void {
  const [position, size] = [pages?.position, pages?.size].map((parameter) => parameter && query.get(parameter.name))
  const claim = <T>(facts: FieldFacts | undefined, value: T | undefined): Claim<T> | undefined =>
    facts && value !== undefined ? stated(value, facts.quotes.at(-1) ?? route.quote) : undefined
  const whole = sentences.find((sentence) => sentence.take(/\b(?:not|n[’']t|un|no) ?pag(?:ed|inat\w+|ing)\b/i))
  const set = (setting: string, value: Claim<Json> | undefined): void => draft.at(name, 'endpoints', setting, value)
  set(
    'Paging',
    claim(position, pages?.kind) ??
      (size && pages && guessed(pages.kind, 'It has a page size, and no way to the next page is given.')) ??
      (whole && stated('none', whole)),
  )
  set('Position parameter', claim(position, position?.name))
  set('Size parameter', claim(size, size?.name))
  const fromZero =
    pages?.kind === 'page'
      ? sentences.find(
          (sentence) =>
            /\bpages?\b/i.test(sentence.plain) &&
            sentence.take(/\b(?:zero|0)[ -](?:based|indexed)\b|\b(?:from|at|first page is|page) (?:0|zero)\b/i),
        )
      : undefined
  set(
    'First page',
    pages?.kind === 'page' && (position?.fallback === 0 || position?.least === 0)
      ? claim(position, 0)
      : fromZero && stated(0, fromZero),
  )
  const general = pageSizesIn(document, route.sentences)
  const largest = claim(size, size?.most) ?? general.largest
  const inExample =
    size && isObject(body)
      ? [body, ...Object.values(body)]
          .map((holder) => (isObject(holder) ? own(holder, size.name) : undefined))
          .find((value) => typeof value === 'number')
      : undefined
  const usual =
    pages && !document.withholds(/\bpage size|\bdefault (?:page|limit)/i)
      ? Math.min(Number(inExample ?? defaultSize(pages) ?? 20), largest?.value ?? Infinity)
      : undefined
  const fallback = strongest(
    claim(size, typeof size?.fallback === 'number' ? size.fallback : undefined),
    general.usual,
    usual !== undefined && guessed(usual, 'No default is given.'),
  )
  draft.at(name, 'limits', 'Default page size', pages && fallback)
  draft.at(name, 'limits', 'Largest page size', pages && largest)
  const cut = [...sentences, ...document.statements('limits').flatMap((statement) => statement.sentences)].find(
    (sentence) => sentence.take(CUT_DOWN),
  )
  set('Larger page sizes', size && cut && stated('cut down', cut))
}
