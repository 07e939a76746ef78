import { isList, isObject, type Json, stringifyJson } from '../../base/json.js'
import { plainName } from '../../base/words.js'
import { jsonInText, type Message, messagesIn } from '../text/code.js'
import { type Block, subjectOf } from '../text/outline.js'
import { ANY_STATUS } from '../text/statuses.js'
import { type Example, type Route, SOME_ERROR, validRequestOf } from './route.js'
import type { Named } from './scopes.js'

const OF_A_REPLY = String.raw`respon\w+(?: (?:body|payload))?|return\w*|repl(?:y|ies)|answer\w*|result\w*|output|back\b|\b[2-5]\d\d\b|success|errors?|yields|→|->`
const OF_A_REQUEST = String.raw`request|body|payload|send|input|data\b|takes|accepts|param`
const ROLE = new RegExp(`(${OF_A_REPLY})|${OF_A_REQUEST}`, 'gi')

/** Whether the nearest labels call an example a request or a reply. "Returns 201 with this body" is about a reply. */
function roleIn(labels: readonly string[]): Example['role'] | undefined {
  for (const label of labels) {
    const found = [...label.replace(/.*[.;] /, '').matchAll(ROLE)]
    if (/^\W*(?:example |sample )?request\b/i.test(label) && !/respon/i.test(label)) return 'request'
    const isOfReply =
      found.at(-1)?.[1] ||
      (found.some(([, reply]) => reply) && !/[,;] (?:request )?body\W*$|\b(?:send|takes|accepts)\b[^,;]*$/i.test(label))
    if (found.length > 0) return isOfReply ? 'response' : 'request'
  }
  return undefined
}

const statusIn = (labels: readonly string[]): number | undefined =>
  labels
    .map((label) =>
      Number(
        label.match(ANY_STATUS)?.at(-1) ?? (/\b(errors?|fail\w*)\b/i.test(label) && label.length < 40 ? SOME_ERROR : 0),
      ),
    )
    .find(Boolean)

const looksStored = (body: Json | undefined, depth = 0): boolean =>
  isList(body) ||
  (isObject(body) &&
    Object.keys(body).some(
      (key) =>
        /^(id|created(at|on)?|errors?)$/.test(plainName(key)) ||
        (depth === 0 && isObject(body[key]) && looksStored(body[key], 1)),
    ))

const TELLS_OF_ERRORS = /\b(?:errors?|failures?|wrong|refusals?)\b/i
const OF_AN_ERROR = /^(?:err\w*|code|message|msg|detail|reason|ok|success|failure|fault|problem|explanation|hint)$/i

/** Whether a body has only what an error has, and is called one or has a code such as `not_found`. */
const looksLikeAnError = (body: Json | undefined, label: string): boolean =>
  isObject(body) &&
  Object.keys(body).length > 0 &&
  Object.keys(body).every((name) => OF_AN_ERROR.test(name)) &&
  (Boolean(body.error) ||
    TELLS_OF_ERRORS.test(label) ||
    (Object.keys(body).length > 1 && /^[a-z]+_[a-z_]+$/i.test(String(body.code))))

function exampleOf(message: Message, labels: readonly string[], route: Route | undefined): Example {
  const { method, body, isForm, headers, line, remark } = message
  const around = remark ? [remark, ...labels] : labels
  // Some pages show a request's headers or parameters as JSON too.
  const isAside = !method && isObject(body) && /\b(?:headers?|(?<!data |body )params|query)\W*$/i.test(around[0] ?? '')
  if (isAside)
    return {
      role: 'request',
      headers: new Map(
        /header/i.test(around[0] ?? '') ? Object.entries(body).map(([name, value]) => [name, String(value)]) : [],
      ),
      quote: { text: stringifyJson(body), line },
    }
  const takesBody = route !== undefined && route.method !== 'GET' && route.method !== 'DELETE'
  const hasRequest = route !== undefined && validRequestOf(route) !== undefined
  const isFailure =
    !method &&
    looksLikeAnError(body, around[0] ?? '') &&
    (roleIn(around) !== 'request' || TELLS_OF_ERRORS.test(around[0] ?? ''))
  const role = method
    ? 'request'
    : message.status !== undefined || isFailure || (route && !takesBody)
      ? 'response'
      : (roleIn(around) ?? (hasRequest || looksStored(body) || !route ? 'response' : 'request'))
  const status =
    role === 'response' ? (message.status ?? statusIn(around) ?? (isFailure ? SOME_ERROR : undefined)) : undefined
  const text = body === undefined ? `${message.status ?? method}` : stringifyJson(body)
  return { role, status, body, isForm, headers, quote: { text, line } }
}

/** The bodies that stand inside a block's sentences. */
function inlineMessages({ sentences, cells }: Block): Message[] {
  return sentences.flatMap((sentence) =>
    jsonInText(sentence.plain).map(({ before, json, source }) => {
      sentence.crossOut(source)
      const column = cells.find((cell) => cell.sentences.includes(sentence))?.column ?? ''
      return {
        line: sentence.line,
        headers: new Map(),
        body: json,
        remark: `${cells.map(({ text }) => /^`?[45]\d\d\b/.exec(text)?.[0] ?? '').join(' ')} ${column} ${before.replace(/\S*\/\S*/g, '')}`,
      }
    }),
  )
}

/** Gives each endpoint its examples, and returns those that stand among the `general` blocks. */
export function addExamples(
  blocks: readonly Block[],
  owners: ReadonlyMap<Block, readonly Route[]>,
  named: Named,
  general: ReadonlySet<Block>,
): (Example & { block: Block })[] {
  const loose: (Example & { block: Block })[] = []
  /** API Blueprint shows a body once, as a section's model, and refers to it as `[Title][]`. */
  const models = new Map<string, Message[]>()
  /** The status that the last item gave, which holds for the items after it: "respond with 400", then "return `{…}`". */
  let answered: { list: object | undefined; status: string } | undefined
  let called: { route: Route; block: Block } | undefined
  for (const block of blocks) {
    const own = block.kind === 'code' ? messagesIn(block) : (models.get(block.text) ?? inlineMessages(block))
    if (block.labels.some((label) => /^Model\b/.test(label)) && own.some(({ body }) => body))
      models.set(`[${subjectOf(block.section).title.replace(/ \[.*/, '')}][]`, own)
    const [status] = block.parent ? (block.text.match(ANY_STATUS) ?? []) : []
    if (status) answered = { list: block.group, status }
    const labels =
      !status && block.group && answered?.list === block.group ? [answered.status, ...block.labels] : block.labels
    if (called && (subjectOf(called.block.section) !== subjectOf(block.section) || named.has(block))) called = undefined
    for (const message of own) {
      const route = named.get(block)?.find((mention) => mention.message === message)?.route
      if (route) called = { route, block }
      const isCall = called && (called.block === block || named.get(called.block)?.[0]?.kind === 'transcript')
      const [owner, other] = general.has(block) ? [] : (owners.get(block) ?? [])
      // A transcript that is all there is below an endpoint's title is of that endpoint, even with a slip in its first line.
      const isSlip =
        owner &&
        !other &&
        !owner.blocks.some((one) =>
          named.get(one)?.some(({ kind, route }) => kind === 'transcript' && route === owner),
        ) &&
        owner.method !== 'GET' &&
        called?.route.method !== 'GET'
      const routes = isCall && called && !isSlip ? [called.route] : (owners.get(block) ?? [])
      if (message.method && !route) continue
      for (const one of routes) one.examples.push(exampleOf(message, labels, one))
      if (general.has(block) && !route) loose.push({ ...exampleOf(message, labels, undefined), block })
    }
  }
  return loose
}
