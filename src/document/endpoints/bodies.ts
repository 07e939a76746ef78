import { entriesOf, isList, isObject, type Json, own } from '../../base/json.js'
import { memo } from '../../base/memo.js'
import type { Path } from '../../base/pointer.js'
import { nounOf, plainName, wordsOf } from '../../base/words.js'
import { REQUEST_ID } from '../../infer/error-body.js'
import { member } from '../../infer/names.js'
import { wrapped } from '../../infer/places.js'
import { type Claim, mapped, shown, stated } from '../claim.js'
import { inputsOf } from '../resources/inputs.js'
import { isWrapper, objectAt, recordPath, WRAPPER } from '../resources/places.js'
import { isParameter, segmentsOf } from '../routes/address.js'
import { routesIn } from '../routes/mentions.js'
import { type Example, replyOf, requestOf } from '../routes/route.js'
import { type Endpoint, endpointsOf, type Service } from '../service.js'
import { isIn } from '../text/outline.js'
import { tickedIn } from '../text/sentence.js'
import { genericEnvelope } from './generic-envelope.js'

/** Turns an example's value into a template's. It is kept as it is, but for request ids and times, which vary. */
export function constantOf(name: string, value: Json): Json {
  if (isList(value)) return value.map((item) => constantOf('', item))
  if (isObject(value))
    return Object.fromEntries(
      entriesOf(value).map(([key, inner]) => [key.replaceAll('${', '{'), constantOf(key, inner)]),
    )
  if (typeof value !== 'string') return value
  if (REQUEST_ID.test(plainName(name))) return '${uuid()}'
  return /^\d{4}-\d\d-\d\dT/.test(value) ? '${now}' : value.replaceAll('${', '{')
}

/** An example of a body, with `inner` in place of its record. */
function around(example: Json, [step, ...rest]: Path, inner: Json): Json {
  if (step === undefined) return inner
  if (!isObject(example)) return [around(isList(example) ? (example[0] ?? null) : null, rest, inner)]
  return Object.fromEntries(
    entriesOf(example).map(([name, value]) => [
      name,
      name === step ? around(value, rest, inner) : constantOf(name, value),
    ]),
  )
}

type Role = Example['role']

const HOLES = { request: '${input}', response: '${self}' }

/** The template that an endpoint's own example shows. A reply that is not the record is a receipt, spelt out. */
function ownTemplate({ route, resource, noun, kind }: Endpoint, role: Role): Claim<Json> | undefined {
  const example = role === 'request' ? requestOf(route) : replyOf(route)
  const empty =
    role === 'response' && kind === 'delete'
      ? route.sentences.find(({ plain }) => /\bempty (?:JSON )?object\b/i.test(plain))
      : undefined
  if (example?.body === undefined) return empty && stated({}, empty)
  const path = recordPath(example.body, noun, resource.fields)
  if (role === 'request') return shown(wrapped(path, HOLES.request), example.quote)
  const members = entriesOf(objectAt(example.body, path) ?? {})
  const isOwnId = (name: string): boolean => resource.nouns.some((one) => plainName(name) === `${one}id`)
  const shared = members.filter(([name]) => resource.fields.has(name))
  const isRecord = shared.length * 2 > members.length && (kind !== 'delete' || shared.length === members.length)
  if (isRecord || (members.length === 0 && path.length > 0 && kind !== 'delete'))
    return shown(around(example.body, path, HOLES.response), example.quote)
  const receipt = members.map(([name, value]): [string, Json] => {
    const field = isOwnId(name) ? resource.key : resource.fields.get(name)
    const isRepeated = field && !field.writeOnly && !/^(?:status|message|deleted)$/i.test(name)
    return [name, isRepeated ? `\${${member('self', field.name)}}` : constantOf(name, value)]
  })
  return shown(
    around(
      example.body,
      path,
      members.length > 0 ? Object.fromEntries(receipt) : (objectAt(example.body, path) ?? null),
    ),
    example.quote,
  )
}

const SAYS_WRAPPED =
  /\b(?:wrap\w*|envelope\w*|nest(?:ed)? (?:\w+ ){0,3}(?:under|in)|(?:inside|under) (?:an?|the|(?=`))|(?:payload|record|resource|result) is in|root (?:key|element|node))\b/i
const IS_A_FILE = /^[\w.-]+(?:\/|\.(?:[jt]sx?|py|rb|go|java)$)/
const SAYS_BARE =
  /\b(?:do not put|bare|unwrapped|plain json|(?:no|not|never|without)(?: \w+){0,2} (?:wrap\w*|envelope\w*|root))\b/i

/** The envelope that the document gives for all records: in an example, or in words. `*` stands for the noun. */
const generalTemplates = memo(({ document, resources, others }: Service): Partial<Record<Role, Claim<Json>>> => {
  const nouns = new Set(resources.flatMap((resource) => resource.nouns))
  const showsBare = document.examples.some(
    ({ body, block }) => isObject(body) && Object.hasOwn(body, 'id') && !isIn(block, 'events'),
  )
  const examples = document.examples.flatMap(({ body, quote, block, status = 200 }) => {
    const isAside = status >= 300 || isIn(block, 'errors') || isIn(block, 'events') || !isObject(body)
    const [name] = isAside
      ? []
      : (entriesOf(body).find(
          ([key, value]) =>
            (WRAPPER.test(key) && !isList(value) && value !== null) ||
            (nouns.has(nounOf(key)) &&
              isObject(value) &&
              Object.keys(value).length > 1 &&
              Object.keys(body).filter((key) => !/^(?:ok|success|status|message)$/.test(key)).length === 1),
        ) ?? [])
    const isRecord = isObject(body) && Object.keys(body).some((key) => /^id$/i.test(key))
    if (name === undefined || body === undefined || isRecord) return []
    // Beside a bare record, a wrapped one that has no id yet is a request.
    const members = Object.keys(objectAt(body, [name]) ?? {})
    const role: Role = showsBare && members.length > 0 && !members.includes('id') ? 'request' : 'response'
    const template = renamed(around(body, [name], HOLES[role]), (key) => (nouns.has(nounOf(key)) ? '*' : key))
    return [{ role, claim: shown(template, quote) }]
  })
  const exampleOf = (wanted: Role): Claim<Json> | undefined => examples.find(({ role }) => role === wanted)?.claim
  const declared = others.find(
    ({ fields }) => fields.size === 1 && [...fields.values()].every(({ name, list }) => WRAPPER.test(name) && !list),
  )
  const said = document
    .statements()
    .flatMap(({ sentences, block }) => (isIn(block, 'errors') || isIn(block, 'events') ? [] : sentences))
    .flatMap((sentence) =>
      sentence.said.split(/;|, (?:but|while) /).flatMap((clause) => {
        const names = tickedIn(clause).flatMap((text) => (IS_A_FILE.test(text) ? [] : (/\w+/.exec(text) ?? [])))
        const name =
          names.find((one) => WRAPPER.test(one)) ??
          (names.some((one) => nouns.has(nounOf(one))) ||
          /root (?:key|element)|resource(?:'s)? name|named (?:after|for)|singular/i.test(clause)
            ? '*'
            : undefined)
        const calls = routesIn(clause)
        const isOfLists =
          calls.length > 0
            ? calls.every(({ method, path }) => method === 'GET' && !isParameter(segmentsOf(path).at(-1)))
            : /\b(?:lists?|collections?|pages?|arrays?)\b/i.test(clause) &&
              !/\b(?:single|every|all|both|one|object|record|resource|result)\b/i.test(clause)
        if (name === undefined || isOfLists || !SAYS_WRAPPED.test(clause) || SAYS_BARE.test(clause)) return []
        sentence.crossOut(clause)
        const ofRequests = /\b(?:requests?|send)\b|^(?:nest|wrap|put)\b/i.test(clause)
        return [
          {
            name,
            sentence,
            ofRequests,
            ofReplies: /respon|repl|return|result/i.test(clause) || !ofRequests,
          },
        ]
      }),
    )
  const [request, response] = [said.find(({ ofRequests }) => ofRequests), said.find(({ ofReplies }) => ofReplies)]
  return {
    request: (request && stated({ [request.name]: HOLES.request }, request.sentence)) ?? exampleOf('request'),
    response:
      exampleOf('response') ??
      genericEnvelope(document, HOLES.response) ??
      (declared && stated({ [[...declared.fields.keys()][0] ?? '']: HOLES.response }, declared.quote)) ??
      (response && stated({ [response.name]: HOLES.response }, response.sentence)),
  }
})

const isWhole = ({ value }: Claim<Json>, role: Role): boolean =>
  JSON.stringify(value, (_, inner: unknown) => (typeof inner === 'bigint' ? 0 : inner)).includes(HOLES[role])

/** The first envelope that any endpoint's example shows, with `*` for its noun. */
const shownAnywhere = memo((service: Service) =>
  (['request', 'response'] as const).map((role) => {
    for (const endpoint of service.endpoints.values()) {
      const own = endpoint.kind === 'list' || endpoint.kind === 'action' ? undefined : ownTemplate(endpoint, role)
      if (own && isWhole(own, role))
        return mapped(own, (value) =>
          renamed(value, (name) => (endpoint.resource.nouns.includes(nounOf(name)) ? '*' : name)),
        )
    }
    return undefined
  }),
)

const renamed = (template: Json, rename: (name: string) => string): Json =>
  isObject(template) ? Object.fromEntries(entriesOf(template).map(([name, value]) => [rename(name), value])) : template

/**
 * The template of a request or a reply, from the endpoint's example or else from similar ones. A bare body has none.
 */
export function templateOf(service: Service, endpoint: Endpoint, role: Role): Claim<Json> | undefined {
  const { resource, route, noun } = endpoint
  const inputs = inputsOf(service.document)(route)[role === 'request' ? 'body' : 'reply']
  const [holder] = [...inputs.values()].filter(
    (facts) =>
      !resource.fields.has(facts.name) &&
      (facts.members ? nounOf(facts.name) === noun || WRAPPER.test(facts.name) : isWrapper(facts, noun)),
  )
  const tabled = holder?.quotes[0] && stated({ [holder.name]: HOLES[role] }, holder.quotes[0])
  const general = generalTemplates(service)[role]
  const siblings = endpointsOf(service, resource, 'read', 'create', 'change').map((other) => ownTemplate(other, role))
  const own = ownTemplate(endpoint, role)
  // An example often shows the record alone, where the document has said once that every reply is wrapped.
  const isShortened = role === 'response' && general && own?.value === HOLES.response
  const found =
    (isShortened ? undefined : own) ??
    tabled ??
    (endpoint.kind === 'action' && role === 'request'
      ? undefined
      : (siblings.find((one) => one && isWhole(one, role) && !(general && one.value === HOLES.response)) ??
        general ??
        shownAnywhere(service)[Number(role === 'response')]))
  const words = wordsOf(resource.name)
  return found?.value === HOLES[role]
    ? undefined
    : found && mapped(found, (value) => renamed(value, (name) => (name === '*' ? words.join('_') : name)))
}

/** Puts `status` into an envelope that repeats the reply's status, which differs between endpoints. */
export const withStatus = (template: Json, status: number): Json =>
  isObject(template)
    ? Object.fromEntries(
        Object.keys(template).map((name) => [
          name,
          /^(?:status|code|statuscode)$/.test(plainName(name)) &&
          [200, 201].includes(Number(own(template, name))) &&
          typeof own(template, name) === 'number'
            ? status
            : own(template, name),
        ]),
      )
    : template
