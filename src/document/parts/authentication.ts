import { parseDuration } from '../../base/quantity.js'
import { list, NOT_SHOWN, type Row, words } from '../../emit/tables/cell.js'
import { type Claim, guessed, shown, stated } from '../claim.js'
import type { Document } from '../document.js'
import { groundsOf } from '../draft/draft.js'
import { shapeOfPath } from '../routes/address.js'
import { routesIn } from '../routes/mentions.js'
import type { Route } from '../routes/route.js'
import type { Service } from '../service.js'
import { messagesIn } from '../text/code.js'
import { type Block, type Cell, cellUnder, isIn, plainOf } from '../text/outline.js'
import { Sentence, tickedIn } from '../text/sentence.js'

interface Scheme {
  readonly kind: string
  readonly where?: string
}

const KEY_HEADER = String.raw`(?!\S*(?:Idempotency|Signature|Version|Request|Content|Limit|Page|Next|Continuation))(?:[A-Za-z]+-)+(?:[Kk]ey|KEY|[Tt]oken|TOKEN|Auth|Secret|Api[Kk]ey)|[Aa]pi_?[Kk]ey(?= header|:)`
const NONE =
  /\b(?:no (?:authentication|authori[sz]ation|credentials?|auth)\b|(?:does not|doesn't|do not) (?:need|require|provide|use) (?:any )?auth|unauthenticated(?! requests| calls)|^none\b|not authenticated|without (?:authentication|a (?:key|token)|credentials))/i
const OPEN_TO_ALL =
  /\b(?:no (?:authentication|auth|credentials?|(?:api )?key|token)(?: is)? (?:required|needed)|(?:needs?|requires?) no (?:authentication|auth|credentials?|(?:api )?key|token)|(?:does not|doesn't) (?:need|require) (?:authentication|an? (?:api )?(?:key|token))|auth(?:entication)?(?: required)?\s*:\s*(?:no|none|not required)\b|is public|unauthenticated\.|\(public\))/i

const CONDITIONAL = /\b(?:if|when|unless|once|while|except|only|provided|as long as)\b/i
/** What a column of access holds where it names no role. */
const NO_ROLE =
  /^(?:any\w*|all|-+|y(?:es)?|true|required|token|key|api.?key|bearer|basic|jwt|oauth\w*|session|cookie|auth\w*|private|optional|user|public|none|no)$/i

/** The scheme that a header and its value show. */
function schemeOfHeader(name: string, value: string): Scheme | undefined {
  if (!/^authori[sz]ation$/i.test(name))
    return new RegExp(`^(?:${KEY_HEADER}|token|access_token|api_?key)$`).test(name)
      ? { kind: 'API key', where: `header ${name}` }
      : undefined
  const word = /^(?:bearer|basic)\b|^[a-z][\w-]*(?= +\S)/i.exec(value)?.[0]
  if (/^API key$/i.test(value)) return undefined
  if (word && /^(?:bearer|basic)$/i.test(word)) return { kind: /^bearer/i.test(word) ? 'Bearer' : 'Basic' }
  return {
    kind: 'API key',
    where: word && /^[A-Z]|^token$|key$/.test(word) ? `header Authorization: ${word}` : 'header Authorization',
  }
}

function schemesIn({ plain, said }: Pick<Sentence, 'plain' | 'said'>): Scheme[] {
  const text = plain.replace(
    /\b(?:not|no longer|never|no)\b[^.;,]*|[^.;,]*\b(?:is|are) (?:not|rejected|refused)\b/gi,
    '',
  )
  const written = /\bAuthorization: *([^\s,;]+(?: +[^\s,;]+)?)/.exec(
    said.replace(/(Authorization:[^`]*)`.*/, '$1').replaceAll('`', ''),
  )?.[1]
  const header =
    new RegExp(`\\b(?:${KEY_HEADER})\\b`).exec(text)?.[0] ??
    /(?<=`)[A-Za-z]+(?:-\w+)+(?=(?::[^`]*)?` (?:request |HTTP )?header)|(?<=header,? (?:called |named )?`)[A-Za-z]+(?:-\w+)+|(?<=(?:[Uu]se|[Ss]end|[Pp]ut)\b[^.]{0,30} header (?:called |named )?)X(?:-\w+)+/
      .exec(said)?.[0]
      ?.replace(
        /.*(?:Idempotency|Version|Authenticate|Content|Retry|Request|Limit|Total|Match|Signature|Accept|Agent$).*/,
        '',
      )
  const query =
    /\?(\w*(?:key|token))=|\b(\w+_(?:key|token)|key|token|apikey) query (?:string )?param|query(?: string)?(?: parameter)?,? (?:named |called |as |under )?(\w+(?:key|token)|key|token)\b/i
      .exec(text)
      ?.slice(1)
      .find(Boolean)
  const prefix = /\bAuthorization`? header\b[^.]{0,30}\b(?:prefixed (?:with|by)|after the word) [`"](\w+) ?[`"]/.exec(
    said,
  )?.[1]
  const found = [
    written === undefined ? undefined : schemeOfHeader('Authorization', written),
    /\bbearer\b/i.test(text) ? { kind: 'Bearer' } : undefined,
    /\b(?:HTTP )?basic (?:auth|access|cred)|\bHTTP Basic\b|\bpassword \(Basic\)/i.test(text)
      ? { kind: 'Basic' }
      : undefined,
    header ? { kind: 'API key', where: `header ${header}` } : undefined,
    prefix === undefined || /^(?:bearer|basic)$/i.test(prefix)
      ? undefined
      : schemeOfHeader('Authorization', `${prefix} …`),
    query === undefined ? undefined : { kind: 'API key', where: `query ${query}` },
  ]
  return found.filter((scheme) => scheme !== undefined)
}

const headersIn = (headers: ReadonlyMap<string, string>, line: number): Claim<Scheme>[] =>
  [...headers].flatMap(([name, value]) => {
    const scheme = schemeOfHeader(name, value)
    return scheme ? [shown(scheme, { text: `${name}: ${value}`, line })] : []
  })

/**
 * The authentication schemes: from part 5 if it names any, or else from wherever a credential is mentioned or shown.
 */
function schemesOf({ blocks, routes }: Document): Claim<Scheme>[] {
  const within = (some: readonly Block[]): Claim<Scheme>[] =>
    some.flatMap((block) =>
      block.kind === 'code'
        ? messagesIn(block).flatMap(({ headers, line }) => headersIn(headers, line))
        : block.sentences.flatMap((sentence) => schemesIn(sentence).map((scheme) => stated(scheme, sentence))),
    )
  const own = blocks.filter((block) => isIn(block, 'authentication'))
  const sent = routes
    .flatMap(({ examples }) => examples)
    .flatMap(({ role, headers, quote }) => (role === 'request' ? headersIn(headers, quote.line) : []))
  const inQuery = routes.flatMap(({ query, quote }) =>
    [...query.keys()]
      .filter((name) => /^(?:api_?key|access_token|auth_?token)$/i.test(name))
      .map((name) => shown({ kind: 'API key', where: `query ${name}` }, quote)),
  )
  const found =
    within(own).length > 0
      ? within(own)
      : [...within(blocks.filter((block) => !isIn(block, 'events'))), ...sent, ...inQuery]
  const vague = own
    .flatMap(({ sentences }) => sentences)
    .find(({ plain }) => /\b(?:OAuth|JWT|access token)/i.test(plain))
  const all =
    found.length === 0 && vague
      ? [{ ...guessed<Scheme>({ kind: 'Bearer' }, 'Such a token is usually sent as a bearer token.'), quote: vague }]
      : found
  return [
    ...new Map(
      all.toReversed().map((claim) => [`${claim.value.kind} ${claim.value.where?.toLowerCase()}`, claim]),
    ).values(),
  ].reverse()
}

/** What reading part 5 gives to part 4: each route's `Roles` cell, and the routes to skip. */
export interface Access {
  readonly rolesOf: (route: Route) => Row[string]
  /** The paths that issue tokens, which are no endpoints of part 4. */
  readonly tokenRoutes: ReadonlySet<Route>
}

/** Reads part 5, authentication, into the draft. */
export function readAuthentication({ document, draft }: Service): Access {
  const sentences = document.blocks.filter((block) => isIn(block, 'authentication')).flatMap((block) => block.sentences)
  const isWithheld =
    sentences.some(({ withheld }) => withheld) &&
    sentences.every(({ plain }) => schemesIn({ plain, said: plain }).length === 0)
  const schemes = schemesOf(document).filter(({ source }) => !isWithheld || source !== 'convention')
  const grant = document.blocks.find(({ text }) => /client[ _-]credentials/i.test(text))
  const tokenRoute =
    grant && document.routes.find(({ method, path }) => method === 'POST' && /\btokens?\/?$/.test(path))
  const lifetime = sentences
    .flatMap(
      ({ plain }) =>
        /\b(?:valid|lasts?|expires?|good|lives?)\b.{0,16}?(\d+ ?(?:second|minute|hour|day)s?|(?:one|an) hour)/i
          .exec(plain)?.[1]
          ?.replace(/^(?:one|an)/, '1') ?? [],
    )
    .find(parseDuration)
  for (const [index, claim] of schemes.entries()) {
    const isIssued = tokenRoute !== undefined && claim.value.kind === 'Bearer'
    if (tokenRoute && claim.value.kind === 'Basic') continue
    const { kind, where } = isIssued ? { kind: 'OAuth 2 client credentials', where: tokenRoute.path } : claim.value
    const name = `${kind === 'API key' ? 'key' : kind === 'Basic' ? 'password' : 'token'}${index > 0 ? index + 1 : ''}`
    const cells = {
      scheme: words(name),
      kind: words(kind),
      where: where === undefined ? undefined : words(where),
      lifetime: isIssued ? (lifetime ? words(lifetime) : NOT_SHOWN) : undefined,
    }
    draft.add('authentication', 'schemes', name, cells, groundsOf(claim, { kind: NOT_SHOWN }))
    // The language has no scheme of two credentials at once.
    if (claim.quote instanceof Sentence && !/\bboth\b/.test(claim.quote.plain)) claim.quote.settle()
  }
  const none = schemes.length === 0 ? sentences.find((sentence) => sentence.take(NONE)) : undefined
  if (none) draft.none.set('authentication', none.settle())
  const tokenRoutes = new Set(tokenRoute && schemes.some(({ value }) => value.kind === 'Bearer') ? [tokenRoute] : [])
  return { tokenRoutes, rolesOf: schemes.length === 0 ? () => undefined : rolesIn(document, draft) }
}

function rolesUnder(cell: Cell): string[] {
  if (cell.text.includes('`')) return tickedIn(cell.text)
  const names = plainOf(cell)
    .replace(/ only$/, '')
    .split(/, | or |\//)
  return /^(?:role|scope)/.test(cell.column) || !names.some((name) => NO_ROLE.test(name)) ? names : []
}

/** Matches a sentence which says, with no condition, that every GET is open to all. */
const READS_ARE_FREE =
  /^(?:all )?(?:GET|read(?:-only)?) (?:requests|endpoints|routes|operations) (?:(?:do not|don[’']t) (?:require|need) auth\w+|(?:require|need) no auth\w+|are public)(?:\.?$|[;,] (?:all|but|and|while) (?:other|writ|POST))/i

/** Reads each endpoint's roles from its column or its sentence, and lists each role once. */
function rolesIn(document: Document, draft: Service['draft']): Access['rolesOf'] {
  const listed = new Set<string>()
  // "All endpoints need a key, except `GET /health`."
  const exempt = new Set(
    document
      .statements()
      .flatMap(
        ({ text }) =>
          /\b(?:all|every)\b.*\b(?:auth\w*|key|token|credentials?)\b.*\bexcept\b([^;]*)/i.exec(
            text.slice(0, 300),
          )?.[1] ?? [],
      )
      .flatMap(routesIn)
      .map(({ method, path }) => `${method} ${shapeOfPath(path)}`),
  )
  const freeReads = document.said(READS_ARE_FREE)?.settle()
  return (route) => {
    const cell = route.blocks
      .map((block) =>
        document.namedIn.get(block)?.includes(route)
          ? cellUnder(block, /^(?:required )?(?:roles?|scopes?|permissions?|auth\w*(?: required)?|access|who)\b/)
          : undefined,
      )
      .find(Boolean)
    if (
      /^(?:no|none|public|anyone)$/i.test(cell?.text ?? '') ||
      (freeReads && route.method === 'GET') ||
      exempt.has(`${route.method} ${shapeOfPath(route.path)}`) ||
      route.sentences.some((sentence) => !CONDITIONAL.test(sentence.plain) && sentence.take(OPEN_TO_ALL))
    )
      return words('anyone')
    const said = route.sentences.find(({ said }) =>
      /\b(?:requires?|needs?) (?:the |an? )?(?:(?:role|scope|permission) `|`[^`]+` (?:role|scope|permission))|^(?:Required )?(?:scope|role|permission)s?: `/i.test(
        said,
      ),
    )
    const names = cell ? rolesUnder(cell) : tickedIn(said?.said ?? '')
    const roles = names.filter((name) => /^[\w:.-]+$/.test(name) && !/^(?:any|all|-+)$/i.test(name))
    for (const role of roles) {
      if (!listed.has(role))
        draft.add(
          'authentication',
          'roles',
          role,
          { role: words(role) },
          { quotes: [said ?? route.quote], guesses: [] },
        )
      listed.add(role)
    }
    if (roles.length > 0) said?.settle()
    return list(roles.map(words))
  }
}
