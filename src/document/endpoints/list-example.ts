import { entriesOf, isList, isObject, type Json, type JsonObject } from '../../base/json.js'
import { memo } from '../../base/memo.js'
import type { Path } from '../../base/pointer.js'
import { isPlural, nounOf, plainName } from '../../base/words.js'
import { wrapped } from '../../infer/places.js'
import { type Claim, mapped, shown, stated } from '../claim.js'
import { declarationsIn } from '../fields/declarations.js'
import { fieldGroupsIn, fieldsOf } from '../fields/entries.js'
import type { Fields } from '../fields/facts.js'
import { inputsOf } from '../resources/inputs.js'
import { listPath } from '../resources/places.js'
import { replyOf } from '../routes/route.js'
import type { Endpoint, Service } from '../service.js'
import { isIn } from '../text/outline.js'
import { type Sentence, tickedIn } from '../text/sentence.js'
import { templateOf } from './bodies.js'
import { listBlocksOf } from './query.js'

export interface ListExample {
  readonly body: Json
  /** The path to the items in `body`. */
  readonly path: Path
}

const HOLDS_ITEMS =
  /^(?:data|items|results|records|content|entries|rows|values?|result|payload|list|elements|hits|nodes)$/i
const BESIDE_ITEMS = /^(?:total\w*|\w*count|has\w+|next\w*|prev\w*|page\w*|perpage|limit|offset|size|cursor)$/

/** Matches the name of a model for a list's body, such as `BookPage`. */
const NAMES_A_PAGE = /^\w*(?:Page|List)\w*$/
const WITH_MEMBERS = /\bobject (?:with|holding|containing) ([^.;]*)/

/** Matches the words before the members of a page's inner object: "`meta` holds". */
const INNER_OBJECT =
  /`(meta|pagination|paging|page_?[iI]nfo)`(?: object)?,? (?:which )?(?:holds|has|contains|carries|gives|with)\b/

/** The names in backticks, with those inside an inner object written as `meta.total`. */
function withHolder(said: string): string[] {
  const inner = INNER_OBJECT.exec(said)
  if (!inner) return tickedIn(said)
  const members = tickedIn(said.slice(inner.index + inner[0].length))
  return [
    ...tickedIn(said.slice(0, inner.index)),
    ...members.map((name) => (HOLDS_ITEMS.test(name) ? name : `${inner[1]}.${name}`)),
  ]
}

function located(body: Json | undefined, noun: string): ListExample | undefined {
  // `{ items, total }` names the members, and shows no values.
  const holder = isObject(body)
    ? Object.keys(body).find(
        (name) => body[name] === null && (HOLDS_ITEMS.test(name) || (nounOf(name) === noun && isPlural(name))),
      )
    : undefined
  if (
    isObject(body) &&
    holder !== undefined &&
    Object.values(body).every((value) => value === null) &&
    Object.keys(body).every((name) => name === holder || BESIDE_ITEMS.test(plainName(name)))
  )
    return { body: { ...body, [holder]: [] }, path: [holder] }
  const path = body === undefined ? undefined : listPath(body, noun)
  return path && body !== undefined ? { body, path } : undefined
}

const bodyOf = (fields: Fields): JsonObject =>
  Object.fromEntries(
    [...fields.values()].map(({ name, list, members, type }) => [
      name,
      list ? [] : members ? bodyOf(members) : type === 'boolean' ? false : null,
    ]),
  )

/** An envelope that sentences describe by naming its members: "The items are in `data`, beside `total`". */
function inSentences(
  sentences: readonly Sentence[],
  isNoun: (name: string) => boolean,
): Claim<ListExample> | undefined {
  const namesIn = ({ said }: Sentence): string[] =>
    (said.includes('`')
      ? withHolder(said)
      : (said.match(/(?<=")\w+(?=")/g) ?? WITH_MEMBERS.exec(said)?.[1]?.match(/\w+/g) ?? [])
    ).filter((name) => /^[\w.]+$/.test(name))
  const bare = sentences.find(
    (sentence) =>
      /\b(?:bare|plain|top-level) (?:json )?(?:array|list)|\b(?:returns?|is|with|are) (?:an? )?(?:json )?arrays?\b(?! (?:under|in|called|named))/i.test(
        sentence.plain,
      ) && !namesIn(sentence).some((name) => HOLDS_ITEMS.test(name)),
  )
  const first = sentences.findIndex((sentence) =>
    namesIn(sentence).some((name) => HOLDS_ITEMS.test(name) || isNoun(name)),
  )
  const sentence = sentences[first]
  if (!sentence) return bare && stated({ body: [], path: [] }, bare)
  const names = sentences.slice(first, first + 3).flatMap(namesIn)
  const holder = names.find((name) => HOLDS_ITEMS.test(name) || isNoun(name)) ?? ''
  const beside = names
    .filter((name) => BESIDE_ITEMS.test(plainName(name.replace(/.*\./, ''))))
    .map((name) => wrapped(name.split('.'), /^has/i.test(name.replace(/.*\./, '')) ? false : null))
  const body: Record<string, Json> = { [holder]: [] }
  for (const [name, value] of beside.filter(isObject).flatMap(entriesOf)) {
    const known = body[name]
    body[name] = isObject(known) && isObject(value) ? { ...known, ...value } : value
  }
  return stated({ body, path: [holder] }, sentence)
}

/** The envelope that the document gives for all lists, with the noun of the list that it was shown on. */
const generalExample = memo((service: Service): Claim<ListExample> | undefined => {
  const { document, resources, endpoints } = service
  const blocks = listBlocksOf(document)
  const about = new Set(blocks)
  const nouns = new Set(resources.flatMap((resource) => resource.nouns))
  const isEnvelope = ({ path }: ListExample): boolean =>
    path.length === 0 || HOLDS_ITEMS.test(String(path.at(-1))) || nouns.has(nounOf(String(path.at(-1))))
  const examples = document.examples.flatMap(({ body, quote, block, status = 200 }) => {
    const found =
      status < 300 && !isIn(block, 'errors') && !(isObject(body) && Object.hasOwn(body, 'id'))
        ? located(body, '')
        : undefined
    return found && isEnvelope(found) && (found.path.length > 0 || about.has(block)) ? [shown(found, quote)] : []
  })
  const ofOthers = [...endpoints.values()].flatMap((endpoint) =>
    endpoint.kind === 'list' ? (ownExample(service, endpoint) ?? []) : [],
  )
  const described = [
    ...fieldGroupsIn(
      document.general.filter((block) => about.has(block) || NAMES_A_PAGE.test(block.section.title)),
    ).map(({ entries, first }) => ({ fields: fieldsOf(entries, document.below), block: first })),
    ...declarationsIn(document.general),
  ].flatMap(({ fields, block }) => {
    const holder = [...fields.values()].find(
      ({ name, list }) => HOLDS_ITEMS.test(name) || (list && nouns.has(nounOf(name))),
    )?.name
    const isPage =
      [...fields.keys()].some((name) => BESIDE_ITEMS.test(plainName(name)) || /^(?:meta|pagination)$/.test(name)) &&
      !fields.has('id')
    return holder !== undefined && isPage
      ? [stated({ body: { ...bodyOf(fields), [holder]: [] }, path: [holder] }, block)]
      : []
  })
  return (
    examples[0] ??
    described[0] ??
    ofOthers[0] ??
    inSentences(
      blocks.flatMap(({ sentences }) => sentences),
      (name) => nouns.has(nounOf(name)) && nounOf(name) !== plainName(name),
    )
  )
})

function ownExample({ document }: Service, { route, noun }: Endpoint): Claim<ListExample> | undefined {
  const reply = replyOf(route)
  const [example, tabled] = [located(reply?.body, noun), located(bodyOf(inputsOf(document)(route).reply), noun)]
  if (example && reply) return shown(example, reply.quote)
  return tabled && (HOLDS_ITEMS.test(String(tabled.path.at(-1))) || nounOf(String(tabled.path.at(-1))) === noun)
    ? stated(tabled, route.quote)
    : undefined
}

/** What a list's body looks like: by its own example or words, or else as the document's other lists do. */
export function listExample(service: Service, endpoint: Endpoint): Claim<ListExample> | undefined {
  const { route, noun, collection } = endpoint
  const general = generalExample(service)
  const said = inSentences(route.sentences, (name) => noun.endsWith(nounOf(name)) && isPlural(name))
  const own = ownExample(service, endpoint) ?? (said?.value.path.length === 0 || !general ? said : undefined)
  if (own) return own
  const step = general?.value.path.at(-1)
  // If the example names its items' member after another list, rename that member after this list.
  const renamed = (body: Json, name: string): Json =>
    isObject(body)
      ? Object.fromEntries(
          entriesOf(body).map(([key, value]) => (key === step ? [name, []] : [key, renamed(value, name)])),
        )
      : body
  if (general && typeof step === 'string' && !HOLDS_ITEMS.test(step) && nounOf(step) !== noun) {
    const name = collection.replaceAll('-', '_')
    return mapped(general, ({ body, path }) => ({ body: renamed(body, name), path: [...path.slice(0, -1), name] }))
  }
  const item = general ? undefined : templateOf(service, endpoint, 'response')
  const [holder] =
    item && isObject(item.value)
      ? (entriesOf(item.value).find(
          ([name, value]) => value === '${self}' && !isList(value) && nounOf(name) !== noun,
        ) ?? [])
      : []
  return (
    general ??
    (item && holder !== undefined
      ? mapped(item, (value) => ({ body: { ...(value as JsonObject), [holder]: [] }, path: [holder] }))
      : undefined)
  )
}
