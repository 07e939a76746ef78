import { plainName } from '../../base/words.js'
import { code, NOT_SHOWN, number, type Row, words } from '../../emit/tables/cell.js'
import { parameterNames } from '../../wire/path-template.js'
import { type Claim, guessed, isRead, mapped, stated } from '../claim.js'
import { withholdsAt } from '../document.js'
import { type Guess, groundsOf } from '../draft/draft.js'
import { actionInput } from '../endpoints/action-inputs.js'
import { assignments, setsOfAction } from '../endpoints/actions.js'
import { templateOf, withStatus } from '../endpoints/bodies.js'
import { readList } from '../endpoints/lists.js'
import { readSettings } from '../endpoints/settings.js'
import { statusOf } from '../endpoints/status.js'
import { type Fields, planOf } from '../fields/facts.js'
import { namesAmong } from '../fields/prose.js'
import { typeName } from '../resources/entities.js'
import { upsertOf, verbOf } from '../resources/uses.js'
import { type Route, replyOf, wordsAbout } from '../routes/route.js'
import { type Endpoint, endpointsOf, type Service } from '../service.js'
import { stateGuard } from '../states/guards.js'
import { moveName } from '../states/moves.js'
import { cellUnder, isIn, type Statement } from '../text/outline.js'
import type { Machines } from './states.js'

/** The shapes of requests that are not a whole record, by name. Part 2 writes them. */
export type Requests = Map<string, { readonly fields: Fields; readonly endpoint: Endpoint }>

/** Gives a path's parameters distinct names, which they must have even where nothing reads them. */
export function withNames(path: string, names: readonly string[] = parameterNames(path)): string {
  const taken = new Set<string>()
  let nth = 0
  return path.replace(/\{[^}]*\}/g, () => {
    const name = (names[nth++] ?? 'id').replace(/[^\w$@-]/g, '_')
    const free = taken.has(name) ? `${name}${nth}` : name
    taken.add(free)
    return `{${free}}`
  })
}

/** Reads part 4 into the draft. `rolesOf` gives the `Roles` cell. `skipped` are the paths that another part serves. */
export function readEndpoints(
  service: Service,
  machines: Machines,
  rolesOf: (route: Route) => Row[string],
  skipped: ReadonlySet<Route>,
): Requests {
  const { document, draft, endpoints } = service
  const requests: Requests = new Map()
  // What is said of one resource's states limits no other's.
  const ofMachines = new Set(
    [...machines.values()].flatMap(({ statements }) => statements.flatMap(({ sentences }) => sentences)),
  )
  const remarks = document
    .statements()
    .filter(({ sentences }) => !sentences.some((sentence) => ofMachines.has(sentence)))
    .filter(({ block }) => !document.namedIn.has(block) && !isIn(block, 'events') && !document.described.has(block))
    .slice(0, 300)
  for (const route of document.routes) {
    if (skipped.has(route)) continue
    const endpoint = endpoints.get(route)
    const status = statusOf(document, route, endpoint?.kind)
    const [method = '', path = ''] = endpoint?.name.split(' ') ?? [route.method, withNames(route.path)]
    const known = endpoint && cellsOf(service, endpoint, machines, requests, status, remarks)
    const cells = {
      method: words(method),
      path: words(known ? path : withNames(route.path)),
      does: NOT_SHOWN,
      request: undefined,
      status: status ? number(status.value) : NOT_SHOWN,
      response: undefined,
      roles: rolesOf(route),
      ...known?.cells,
    }
    const grounds = [
      ...(status && known ? [groundsOf(status, { status: NOT_SHOWN })] : []),
      ...(known?.claims.map((claim) =>
        groundsOf(claim, { does: NOT_SHOWN, ...(known.cells.request && { request: NOT_SHOWN }) }),
      ) ?? []),
    ]
    const guesses: Guess[] = grounds.flatMap((one) => one.guesses)
    draft.add('endpoints', 'endpoints', `${method} ${path}`, cells, {
      quotes: [route.quote, ...grounds.flatMap(({ quotes }) => quotes)],
      guesses,
    })
  }
  readSettings(service)
  return requests
}

function cellsOf(
  service: Service,
  endpoint: Endpoint,
  machines: Machines,
  requests: Requests,
  status: Claim<number> | undefined,
  remarks: readonly Statement[],
): { cells: Row; claims: Claim<unknown>[] } | undefined {
  const { draft, resources } = service
  const { kind, route, resource, name } = endpoint
  const machine = machines.get(resource)
  const isMove = machine?.moves.some(({ action }) => action === endpoint) ?? false
  const sets = kind === 'action' && !isMove ? setsOfAction(service, endpoint) : []
  const answersWithIt = route.sentences.some(({ plain }) =>
    new RegExp(`\\b(?:returns?|with|and) (?:the |an? )(?:updated )?(?:${resource.nouns.join('|')})\\b`, 'i').test(
      plain,
    ),
  )
  if (
    (kind === 'action' && !isMove && sets.length === 0 && (machine?.moves.length || !answersWithIt)) ||
    withholdsAt(route, /\b(?:what it does|behaviou?r|this endpoint)\b/i)
  )
    return undefined
  const action: Claim<string> =
    kind === 'change'
      ? changeOf(service, endpoint)
      : kind === 'action' && !isMove
        ? guessed(
            'update',
            sets.length > 0
              ? `"${verbOf(endpoint).join(' ')}" names what it sets.`
              : 'It answers with the record. What it changes is not known.',
          )
        : stated(isMove ? moveName(endpoint) : kind, route.quote)
  const input =
    kind === 'action'
      ? actionInput(service, endpoint)
      : kind === 'change'
        ? editable(service, endpoint, machines)
        : undefined
  const shape = input?.size
    ? typeName([resource.name, ...(kind === 'action' ? verbOf(endpoint) : ['change'])])
    : undefined
  if (shape && input) requests.set(shape, { fields: input, endpoint })
  const request = shape ?? (kind === 'create' || kind === 'change' ? resource.name : undefined)
  const hasReply =
    status?.value !== 204 &&
    (kind !== 'delete' || replyOf(route) !== undefined || !/\b(?:empty|no (?:body|content))\b/i.test(wordsAbout(route)))
  const parent = resources.find((other) => other.nouns[0] === endpoint.parents.at(-1)?.noun)
  const isWrite = kind !== 'list' && kind !== 'read'
  const own = machine && isWrite && kind !== 'create' && !isMove ? stateGuard(endpoint, machine, remarks) : undefined
  const above =
    parent && isWrite && planOf(resource.parents.get(parent.nouns[0] ?? '') ?? resource.key).reference
      ? machines.get(parent)
      : undefined
  const guard = own ?? (above && stateGuard(endpoint, above, remarks))
  const selects = kind === 'list' ? readList(service, endpoint) : undefined
  if (request) draft.at(name, 'endpoints', 'Request body', templateOf(service, endpoint, 'request'))
  const item = kind !== 'list' && hasReply ? templateOf(service, endpoint, 'response') : undefined
  if (kind !== 'list' && hasReply)
    draft.at(
      name,
      'endpoints',
      'Item body',
      item && mapped(item, (template) => withStatus(template, status?.value ?? 200)),
    )
  const cells = {
    does: words(`${action.value} ${resource.name}`),
    request:
      request === undefined
        ? undefined
        : withholdsAt(route, /^(?:the )?request(?: body| payload)?(?: is|:)? not/i)
          ? NOT_SHOWN
          : words(request),
    response: !hasReply
      ? undefined
      : withholdsAt(route, /^(?:the )?(?:response|reply)(?: body| payload)?(?: is|:)? not/i)
        ? NOT_SHOWN
        : words(resource.name),
    selects: selects === undefined ? undefined : code(selects),
    onlyIf: guard && code(guard.value),
    otherwise: guard && words('illegal move'),
    sets: assignments(sets),
  }
  return {
    cells,
    claims: [...(isRead(action) && action.quote === route.quote ? [] : [action]), ...(guard ? [guard] : [])],
  }
}

const PARTIAL =
  /\bpartial\w*|\ball (?:\w+ ){0,2}optional\b|\bonly the\b|\b(?:not (?:sent|provided|specified|included|passed|given)|omitted|left out|leave out)\b[^.;]*\b(?:unchanged|kept|keep|stay|remain|not modified|left alone|retain)/i
const WHOLE = /\breplac\w+|\b(?:full|whole|entire|complete)\b|\ball (?:\w+ )?fields\b/i

/** Whether a write to a record changes the fields that it sends, or replaces them all. */
function changeOf(service: Service, endpoint: Endpoint): Claim<string> {
  const { route, resource } = endpoint
  const upsert = upsertOf(endpoint)
  if (upsert) return stated('put', upsert.settle())
  if (route.method !== 'PUT') return stated('update', route.quote)
  const [partial, whole] = [PARTIAL, WHOLE].map((words) =>
    route.sentences.find(({ plain }) => words.test(plain) && !/\bPATCH\b(?!.*\bPUT\b)/.test(plain)),
  )
  if (partial) return stated('update', partial.settle())
  if (whole) return stated('replace', whole.settle())
  const hasPatch = endpointsOf(service, resource, 'change').some((other) => other.route.method === 'PATCH')
  return hasPatch
    ? guessed('replace', 'A PUT beside a PATCH takes the whole record.')
    : guessed('update', 'Nothing says that this PUT drops the fields that it is not sent.')
}

const LISTS_EDITABLE =
  /\bonly\b.*\b(?:edit|chang|updat|patch|modif|sent|accept|writ)|\b(?:editable|mutable|updatable|writable|patchable)\b|\b(?:change|update|edit)s? (?:the |its |only )*`|\b(?:any|some|one or more|either) of `|\b(?:can|may) (?:be )?(?:chang|edit|updat)/i

/** The fields that an update may send, where the document lists fewer than all. */
function editable({ document }: Service, endpoint: Endpoint, machines: Machines): Fields | undefined {
  const { route, resource } = endpoint
  const { fields, listed } = resource
  const isField = (name: string): boolean => fields.has(name)
  const inColumn = route.blocks.flatMap((block) =>
    document.namedIn.has(block) ? (cellUnder(block, /^(?:request )?body/)?.sentences ?? []) : [],
  )
  const said = route.sentences.find(
    (sentence) =>
      (LISTS_EDITABLE.test(sentence.said) || inColumn.includes(sentence)) &&
      (sentence.said.includes('`') || /\w_\w|\//.test(sentence.said.replace(/\S*\/\S+/g, ''))) &&
      namesAmong(sentence.said, isField).length > 0 &&
      !/\b(?:except|not|cannot|can[’']t|other than|apart from|required|while)\b/i.test(
        sentence.plain.split(';')[0] ?? '',
      ),
  )
  const state = machines.get(resource)
  const names = listed.change ?? new Set(said && namesAmong(said.said.split(';')[0] ?? '', isField))
  const movesByUpdate = state?.moves.some(({ name }) => name === 'update')
  const sendable = [...fields.values()].filter((facts) =>
    facts === state?.field && planOf(facts).rules.has('state')
      ? movesByUpdate
      : facts.immutable || (names.has(facts.name) && !planOf(facts).serverSets),
  )
  if (
    route.method === 'PUT' ||
    upsertOf(endpoint) ||
    !sendable.some(({ name }) => names.has(name) && plainName(name) !== plainName(state?.field.name ?? ''))
  )
    return undefined
  said?.settle()
  return new Map(sendable.map((facts) => [facts.name, facts]))
}
