import { memo } from '../../base/memo.js'
import { isPlural, nounOf, plainName, singular, wordsOf } from '../../base/words.js'
import { consequencesAt } from '../../model/consequences.js'
import type { Contract } from '../../model/contract.js'
import { writesMany } from '../../model/endpoint-facts.js'
import type { Endpoint } from '../../model/endpoints.js'
import { flatten, propertiesOf } from '../../schema/flatten.js'
import { isRead } from '../exchange/message.js'
import { actionOf, bodySchema, successSchema } from '../exchange/schemas.js'
import { kindsOfEndpoint, overlap } from '../explore/kinds.js'
import { isAtRecord, levelsOf, patternOf, segmentsOf } from './addresses.js'

/** What an operation does to the service, as far as its contract shows. In doubt, it is a `change`. */
export interface Effect {
  /** A `search` is a POST that only reads. */
  readonly kind: 'read' | 'search' | 'create' | 'change'
  /** Why it may touch what is not verify's, unless it goes to a record that verify made. */
  readonly risk?: string
  /** Set on a create that may change the records that it names, as a refund does its order. */
  readonly mayAct?: boolean
}

export const isReading = ({ kind }: Effect): boolean => kind === 'read' || kind === 'search'

const anyOf = (words: string): RegExp => new RegExp(`^(?:${words.trim().split(/\s+/).join('|')})$`)

/** Words for removing or replacing what is there, or for working on many records at once. */
const SWEEPING = anyOf(`
  delet\\w* remov\\w* purg\\w* eras\\w* wipe\\w* clean\\w* clear\\w* prun\\w* reset\\w* restor\\w* revo[ck]\\w* truncat\\w*
  destr\\w* drop flush\\w* rollback\\w* overwrit\\w* replac\\w* cancel\\w* terminat\\w* anonymi\\w* redact\\w* retention
  bulk batch\\w* all every many mass migrat\\w* import\\w* sync\\w* merg\\w* shutdown restart\\w* reboot\\w*`)
/** Verbs with which a summary says that an operation acts on what is there. */
const ACTING = anyOf(`
  (?:updat|chang|execut|enabl|disabl|activat|deactivat|archiv|expir|rotat|clos|mov|renam|approv|paus|resum|invok)es?
  (?:set|run|send|trigger|mark|start|stop|assign|transfer|reject|suspend|block|reload|refresh|broadcast|edit|link|attach)s?
  appl(?:y|ies) modif(?:y|ies) notif(?:y|ies)`)
const CREATING = anyOf('creates? adds? new registers? places? inserts? makes? uploads? submits?')
const SEARCHING = anyOf('search filter query count paginate render')
/** These read a collection, but straight after a record's id they may act on it, as in listing a house for sale. */
const LISTING = anyOf('list lookup find history')
const READING = anyOf('gets? reads? lists? returns? fetch(?:es)? retrieves? finds? counts? searches')
const DESTROYS =
  /\b(?:deletes|removes|replaces|overwrites|purges|erases|wipes|destroys|(?:are|will be) (?:deleted|removed|replaced|overwritten))\b/i
/** The actions that some services offer under GET. */
const ACTING_BY_GET = anyOf(
  'log(?:out|off) signout delete remove reset revoke purge clear flush shutdown restart cancel',
)

/** These are actions too, unless the operation says that it reads. */
const MAYBE_ACTING_BY_GET = anyOf(`
  (?:delet|remov|revok|purg|enabl|disabl|(?:de)?activat|unsubscrib|regenerat|rotat|execut|approv|paus|resum|toggl)es?
  (?:reset|clear|restart|cancel|mark|start|stop|send|trigger|reject|suspend|unlock|unblock|reload|confirm|accept)s?`)
/** Nouns for something that is done to a record. */
const DEEDS = anyOf(`
  ban block suspension cancell?ation refund reversal chargeback transfer payout payment charge capture withdrawal
  approval rejection assignment activation deactivation revocation termination closure adjustment redemption
  reset rotation escalation deployment rollout promotion upgrade downgrade renewal invit(?:e|ation) \\w*request`)

const SELECTING = anyOf('filters? where query selector criteria ids before older\\w*')

const CREDENTIALS = anyOf(`
  \\w*token \\w*password (?:api|access|ssh|gpg|secret)?key \\w*credential session log(?:in|out|on|off) sign(?:in|out)
  auth authenticat\\w* authoriz\\w* oauth\\d? mfa 2fa t?otp passkey`)
/** Records that act on other records for as long as they exist. An empty one may match them all. */
const STANDING_RULES = anyOf('automation trigger \\w*rule cron\\w* firewall')
const SETTINGS = anyOf('\\w*setting config configuration preference option')
const ADMINISTRATION = anyOf('admin administration system sudo internal maintenance debug cluster')
const THE_CALLER = anyOf('me my self current\\w* whoami viewer')
/** Without an id after it, each of these is the caller's own. */
const ACCOUNTS = anyOf('user account profile')
/** Below an account, these say who can reach it and what it may do. */
const OF_ACCOUNTS = anyOf('e?mail(?:address)? phone(?:number)? role permission grant identity device group membership')

/** The segments that most paths have, such as the `admin` of an API that is all administration. They tell nothing. */
const commonSegments = memo(({ endpoints }: Contract): ReadonlySet<string> => {
  const [first = [], ...others] = endpoints.map(({ path }) => path.split('/').slice(0, -1))
  const shared = first.filter((segment) => others.every((other) => other.includes(segment)))
  return new Set(others.length > 3 ? shared : [])
})

const effectTables = memo((contract: Contract) => memo((endpoint: Endpoint) => classify(contract, endpoint)))

export const effectOf = (contract: Contract, endpoint: Endpoint): Effect => effectTables(contract)(endpoint)

/** Whether an operation plainly creates, and so needs no record of verify's own in its path. */
export function onlyAdds(contract: Contract, endpoint: Endpoint): boolean {
  const { kind, risk, mayAct } = effectOf(contract, endpoint)
  const hasRecord = mayAct ? levelsOf(contract, endpoint).length > 0 : isAtRecord(contract, endpoint)
  return kind === 'create' && risk === undefined && !hasRecord
}

function classify(contract: Contract, endpoint: Endpoint): Effect {
  const action = actionOf(endpoint)
  if (action === 'read' && consequencesAt(contract, endpoint).effects.length > 0) return { kind: 'change' }
  if (action === 'read' || action === 'list') return { kind: isRead(endpoint) ? 'read' : 'search' }
  if (action === 'reply' && (isRead(endpoint) || endpoint.method === 'POST'))
    return { kind: isRead(endpoint) ? 'read' : 'search' }
  if (action === 'reply')
    return { kind: 'change', risk: 'its method says that it changes something, and the contract not what' }
  if (writesMany(endpoint)) return { kind: 'change', risk: 'it may act on many records at once' }
  if (action === 'create' || action === 'put') return { kind: 'create' }
  if (action !== undefined && action !== 'custom') return { kind: 'change' }
  const words = wordsAbout(contract, endpoint)
  if (isRead(endpoint))
    return actsByGet(words) ? { kind: 'change', risk: 'it may change something, though it is a GET' } : { kind: 'read' }
  const sweeps = isSweeping(contract, endpoint, words)
  const acts = sweeps || words.verbs.some((word) => ACTING.test(word))
  if (!acts && isSearch(endpoint, words)) return { kind: 'search' }
  const isBulk = sweeps && levelsOf(contract, endpoint).length === 0
  return {
    kind: !acts && looksLikeCreate(contract, endpoint, words) ? 'create' : 'change',
    risk: riskOf(contract, endpoint) ?? (isBulk ? 'it may act on many records at once' : undefined),
    mayAct: !isAtRecord(contract, endpoint) && !makesLastingRecord(contract, endpoint, words),
  }
}

/** What an operation's path and texts say of it. */
interface Words {
  /** The segments after the last parameter. */
  readonly tail: readonly string[]
  /** The words of its summary and id, and of the first sentence of its description. */
  readonly said: readonly string[]
  /** The first word of each of those. */
  readonly verbs: readonly string[]
}

function wordsAbout(contract: Contract, endpoint: Endpoint): Words {
  const { declared, description = '', handler } = endpoint
  const pattern = patternOf(contract, endpoint)
  const texts = [declared?.summary, declared?.operationId, handler, description.split(/\.\s|\n\n/)[0]]
  const sentences = texts.map((text) => wordsOf(text ?? ''))
  return {
    tail: segmentsOf(pattern.slice(pattern.lastIndexOf('}') + 1)).filter((one) => !commonSegments(contract).has(one)),
    said: sentences.flat(),
    verbs: sentences.flatMap(([first]) => first ?? []),
  }
}

function actsByGet({ tail, said, verbs }: Words): boolean {
  const last = tail.at(-1) ?? ''
  if ([plainName(last), ...verbs].some((word) => ACTING_BY_GET.test(word))) return true
  if (said.some((word) => READING.test(word))) return false
  // In a path, `triggers` and `run` are nouns. In "Run the job" and "Runs a job", they are verbs.
  const inPath = isPlural(last) ? [] : wordsOf(last).slice(0, 1)
  return (
    [...inPath, ...verbs].some((word) => MAYBE_ACTING_BY_GET.test(word)) ||
    /^runs? (?:the|an?|this) |\b(?:revokes|invalidates)\b/.test(said.join(' '))
  )
}

/** Whether what a create makes can be read or removed by itself, and is not named after a deed. */
function makesLastingRecord(contract: Contract, endpoint: Endpoint, { tail }: Words): boolean {
  const pattern = patternOf(contract, endpoint)
  const kinds = kindsOfEndpoint(contract, endpoint)
  const isKept = (other: Endpoint): boolean =>
    patternOf(contract, other).startsWith(`${pattern}/{}`) ||
    (['GET', 'DELETE'].includes(other.method) && overlap(kindsOfEndpoint(contract, other), kinds))
  return !DEEDS.test(nounOf(tail.at(-1) ?? '')) && contract.endpoints.some(isKept)
}

const declares = ({ declared, status }: Endpoint, ...statuses: string[]): boolean =>
  statuses.some((one) => String(status) === one || declared?.responses.some((response) => response.status === one))

function isSweeping(contract: Contract, endpoint: Endpoint, { tail, said, verbs }: Words): boolean {
  // "List all orders" only reads.
  const isListing = verbs.some((verb) => SEARCHING.test(verb) || READING.test(verb))
  const shown = [...propertiesOf(successSchema(contract, endpoint) ?? {}).keys()].map(plainName)
  return (
    [...tail.flatMap(wordsOf), ...said].some((word) => SWEEPING.test(word) && !(isListing && word === 'all')) ||
    (!verbs.some((verb) => CREATING.test(verb)) && DESTROYS.test(endpoint.description?.slice(0, 500) ?? '')) ||
    (!shown.includes('id') && shown.some((name) => /^(?:deleted|removed|affected)/.test(name)))
  )
}

function isSearch(endpoint: Endpoint, { tail, said, verbs }: Words): boolean {
  // "Search and archive" acts, but "Count runs" at /runs/count does not.
  const acts = said.some(
    (word) => (ACTING.test(word) || CREATING.test(word)) && !endpoint.path.includes(singular(word)),
  )
  const last = tail.at(-1) ?? ''
  const isNamed =
    SEARCHING.test(last) ||
    wordsOf(last)[0] === 'count' ||
    (LISTING.test(last) && (tail.length > 1 || !endpoint.path.includes('{'))) ||
    (!isPlural(last) && verbs[0] === 'render')
  return endpoint.method === 'POST' && isNamed && !acts && !declares(endpoint, '201', '202', '204')
}

/** Whether at least two independent signs say that the operation makes one new record. */
function looksLikeCreate(contract: Contract, endpoint: Endpoint, { tail, said }: Words): boolean {
  const pattern = patternOf(contract, endpoint)
  const body = bodySchema(contract, endpoint) ?? {}
  const members = [...propertiesOf(body).keys()].map(plainName)
  const selects = members.some((name) => SELECTING.test(name)) && !members.some((name) => /(name|title)$/.test(name))
  if (!['POST', 'PUT'].includes(endpoint.method) || selects || flatten(body).type === 'array') return false
  const stated = [declares(endpoint, '201'), said.slice(0, 8).some((word) => CREATING.test(word))]
  if (isAtRecord(contract, endpoint)) return stated.includes(true)
  const last = tail.at(-1) ?? ''
  const shown = [...propertiesOf(successSchema(contract, endpoint) ?? {}).keys()]
  const ofRecord = [
    contract.endpoints.some((other) => patternOf(contract, other).startsWith(`${pattern}/{}`)),
    shown.some((name) => /^(?:id|uuid|sid|data)$/.test(plainName(name))),
  ]
  const isCollection = isPlural(last) || CREATING.test(last)
  // A POST that gives no record of its own rather acts on its parent, or replaces the one thing of its name.
  const needsRecord = levelsOf(contract, endpoint).length > 0 || !isCollection
  if (endpoint.method !== 'POST' || (needsRecord && !ofRecord.includes(true))) return false
  return [...stated, ...ofRecord, isCollection].filter(Boolean).length >= 2
}

function riskOf(contract: Contract, endpoint: Endpoint): string | undefined {
  const pattern = patternOf(contract, endpoint)
  const segments = segmentsOf(pattern).filter((segment) => !commonSegments(contract).has(segment))
  const has = (kind: RegExp): boolean => segments.some((segment) => kind.test(nounOf(segment)))
  if (has(ADMINISTRATION)) return 'it is an administrative action'
  if (has(CREDENTIALS)) return 'it acts on credentials'
  const members = propertiesOf(bodySchema(contract, endpoint) ?? {})
  if (has(STANDING_RULES) || ['trigger', 'triggers'].some((name) => members.has(name)))
    return 'it sets up a rule that acts on other records'
  if (has(SETTINGS)) return 'it changes settings'
  const [outer = '', inner = ''] = segments.slice(-2).map(nounOf)
  if (ACCOUNTS.test(outer) && OF_ACCOUNTS.test(inner) && pattern.includes('{}/')) return 'it changes an account'
  return isOfAccount(contract, pattern) ? 'it changes the caller’s own account' : undefined
}

/**
 * Whether a path is part of the caller's account. `/user/emails` is. `/user/repos` is not, if a repository has an
 * address of its own that starts with `/repos`.
 */
function isOfAccount(contract: Contract, pattern: string): boolean {
  const parts = pattern.split('/')
  const isCollection = (path: string): boolean =>
    contract.endpoints.some((other) => patternOf(contract, other).startsWith(`${path}/{}`))
  const index = parts.findIndex(
    (part, at) => THE_CALLER.test(part) || (ACCOUNTS.test(part) && !isCollection(parts.slice(0, at + 1).join('/'))),
  )
  if (index < 0) return false
  const roots = [index, index - 1].map((length) => parts.slice(0, Math.max(1, length)).join('/'))
  return parts.length !== index + 2 || !roots.some((root) => isCollection(`${root}/${parts.at(-1)}`))
}
