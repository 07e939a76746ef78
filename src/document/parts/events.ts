import { entriesOf, isObject, type Json } from '../../base/json.js'
import { parseDuration } from '../../base/quantity.js'
import { nounOf, plainName, wordsOf } from '../../base/words.js'
import { code, list, NOT_SHOWN, words } from '../../emit/tables/cell.js'
import { outcomesOf } from '../../infer/effects.js'
import { member, quoted } from '../../infer/names.js'
import { type Claim, mapped, shown, stated } from '../claim.js'
import { constantOf } from '../endpoints/bodies.js'
import { planOf } from '../fields/facts.js'
import { endpointsOf, type Resource, type Service } from '../service.js'
import { statesIn } from '../states/words.js'
import { cellUnder, isIn, type Statement, saidOf, settle, statementsIn } from '../text/outline.js'
import { tickedIn } from '../text/sentence.js'
import type { Machines } from './states.js'

const NONE =
  /\b(?:no (?:web ?hooks?|events|callbacks|notifications)|(?:does not|doesn't|do not|don't|never) (?:send|emit|publish|call|push|offer|have)\b|^none\b)/i
const NAME = /^[A-Za-z]\w*(?:[.:/_-]\w+)+$|^(?:[A-Z][a-z]+){2,}$/

/** Reads part 6, the events and their delivery, into the draft. */
export function readEvents(service: Service, machines: Machines): void {
  const { document, draft, resources } = service
  const subscription = resources.find(isSubscription)
  const subjects = resources.filter((resource) => resource !== subscription)
  const isOfEvents = ({ block }: Statement): boolean =>
    isIn(block, 'events') ||
    /\b(?:web ?hooks?|events?|we (?:will |'ll )?POST|callbacks?|subscri\w+)\b/i.test(`${block.text} ${block.labels[0]}`)
  const own = subscription ? subscription.uses.flatMap(({ route }) => statementsIn(route.blocks)) : []
  const statements = [...document.statements('events'), ...document.statements().filter(isOfEvents), ...own].filter(
    ({ block }) => !isIn(block, 'errors'),
  )
  const inColumn = document.blocks.flatMap((block) =>
    block.cells.slice(1).some(({ column }) => /^event/.test(column)) ? statementsIn([block]) : [],
  )
  const types = new Map<string, Statement>()
  for (const statement of [...statements, ...inColumn]) {
    const { block } = statement
    const text = saidOf(statement)
    const names = text.includes('`')
      ? tickedIn((cellUnder(block, /^event/) ?? block.cells[0])?.text ?? text)
      : (text.match(/\b[a-z_]{3,}\.[a-z_]{3,}\b|\b[A-Z]+_[A-Z_]+\b/g) ?? [])
    for (const name of names)
      if (
        NAME.test(name) &&
        !types.has(name) &&
        isEventName(name, subjects, machines, block.cells.length > 0) &&
        (isIn(block, 'events') || /[.-]/.test(name))
      )
        types.set(name, statement)
  }
  const raised = [...types].flatMap(([type, statement]) => {
    const trigger = triggerOf(
      service,
      machines,
      subjects,
      type,
      statement.block.kind === 'entry' ? saidOf(statement) : '',
    )
    const cells = {
      event: words(type),
      when: trigger ? list(trigger.actions.map((action) => words(`${action} ${trigger.resource.name}`))) : NOT_SHOWN,
      onlyIf: trigger?.onlyIf ? code(trigger.onlyIf) : undefined,
    }
    draft.add('events', 'events', type, cells, { quotes: [statement], guesses: [] })
    if (trigger) settle(statement)
    return trigger?.resource ?? []
  })
  const none = document
    .statements('events')
    .flatMap(({ sentences }) => sentences)
    .find((sentence) => types.size === 0 && sentence.take(NONE))
  if (none) draft.none.set('events', none.settle())
  if (types.size === 0) return
  const examples = [...document.examples, ...(subscription?.uses.flatMap(({ route }) => route.examples) ?? [])]
  const example =
    examples.find(
      ({ body }) =>
        isObject(body) && Object.values(body).some((value) => typeof value === 'string' && types.has(value)),
    ) ??
    document.examples.find(
      ({ block, body }) =>
        isIn(block, 'events') &&
        isObject(body) &&
        !Object.keys(body).some((name) => /url$/i.test(name) && subscription?.fields.has(name)),
    )
  const body = example?.body === undefined ? bodyInWords(statements, subjects) : shown(example.body, example.quote)
  draft.template(
    'events',
    'Event body',
    body && mapped(body, (value) => eventBody(value, new Set(types.keys()), [...new Set(raised)], 0)),
  )
  if (subscription) readDelivery(service, subscription)
}

/** A delivery that a sentence describes by its members: "an object whose `event` is … and whose `order` is the order". */
function bodyInWords(statements: readonly Statement[], resources: readonly Resource[]): Claim<Json> | undefined {
  const isMember = (name: string): boolean =>
    /^(?:id|(?:event)?(?:type|name)?|data|payload|(?:created|occurred|sent)at|timestamp)$/.test(plainName(name)) ||
    resources.some(({ nouns }) => nouns.includes(plainName(name)))
  const membersIn = (statement: Statement): string[] => tickedIn(saidOf(statement)).filter(isMember)
  const telling = statements.find(
    (statement) =>
      /\b(?:object|payload|body|message|delivery)\b/i.test(statement.text) && membersIn(statement).length > 1,
  )
  return telling && stated(Object.fromEntries(membersIn(telling).map((name) => [name, null])), telling)
}

function isSubscription({ nouns, fields }: Resource): boolean {
  const names = [...fields.keys()].map(plainName)
  return (
    names.some((name) => /ur[il]$|^(?:target|endpoint|callback|address)$/.test(name)) &&
    (nouns.some((noun) => /hook|callback|listener/.test(noun) || (/subscription/.test(noun) && names.length < 6)) ||
      (names.some((name) => /event|topic/.test(name)) && nouns.some((noun) => /subscri|endpoint|notif/.test(noun))))
  )
}

function isEventName(name: string, resources: readonly Resource[], machines: Machines, isListed: boolean): boolean {
  if (
    resources.some(({ fields }) => fields.has(name)) ||
    /^(?:[A-Z][A-Za-z]*-)+|^(?:data\.|application\/|webhook-)/.test(name)
  )
    return false
  const last = wordsOf(name).at(-1) ?? ''
  const isOutcome =
    /ed$/.test(last) ||
    [...machines.values()].some(({ states }) => states.some((state) => plainName(name).endsWith(plainName(state))))
  return (
    isOutcome ||
    ((isListed || name.includes('.')) &&
      resources.some(({ nouns }) => nouns.some((noun) => plainName(name).startsWith(noun))))
  )
}

/** What raises an event, by its name or else by the words beside it. */
function triggerOf(
  service: Service,
  machines: Machines,
  resources: readonly Resource[],
  type: string,
  about: string,
): { resource: Resource; actions: string[]; onlyIf?: string } | undefined {
  const plain = plainName(type)
  const named = resources
    .filter(({ nouns }) => nouns.some((noun) => plain.includes(noun)))
    .sort(
      (a, b) =>
        Math.max(...b.nouns.map((noun) => plain.lastIndexOf(noun))) -
        Math.max(...a.nouns.map((noun) => plain.lastIndexOf(noun))),
    )
  const spoken = resources.filter(({ nouns }) => wordsOf(about).some((word) => nouns.includes(nounOf(word))))
  for (const resource of [...named, ...spoken, ...resources.filter((one) => machines.has(one))]) {
    const { moves = [], states = [], field } = machines.get(resource) ?? {}
    const mentioned = states.length > 0 ? statesIn(about.replace(type, ''), states).map(({ state }) => state) : []
    const ends = (word: string): boolean => plain.endsWith(plainName(word))
    const byName = [moves.filter(({ to }) => ends(to)), moves.filter(({ name }) => outcomesOf(name).some(ends))].find(
      ({ length }) => length > 0,
    )
    const hasKind = (kind: 'create' | 'change' | 'delete'): boolean => endpointsOf(service, resource, kind).length > 0
    const plainly = /(?:creat(?:ed|e)|added|new)$/.test(plain)
      ? 'create'
      : /(?:delet(?:ed|e)|removed|destroyed)$/.test(plain)
        ? 'delete'
        : undefined
    const isAnyMove = /(?:status|state|stage)(?:changed?|updated?)$|transitioned$/.test(plain)
    const chosen = byName ?? (plainly ? [] : isAnyMove ? moves : moves.filter(({ to }) => to === mentioned.at(-1)))
    const actions = [...new Set(chosen.map(({ name }) => name))]
    const isShared =
      moves.some((move) => actions.includes(move.name) && !chosen.includes(move)) || actions.includes('update')
    const state = member('self', field?.name ?? '')
    const changed = `${member('old', field?.name ?? '')} != ${state}`
    if (actions.length > 0)
      return {
        resource,
        actions,
        onlyIf: !isShared
          ? undefined
          : isAnyMove
            ? changed
            : `${state} == ${quoted(chosen[0]?.to ?? '')} && ${changed}`,
      }
    if (plainly && hasKind(plainly)) return { resource, actions: [plainly] }
    if (/(?:updated?|changed|edited|modified)$/.test(plain) && hasKind('change'))
      return {
        resource,
        actions: [
          'update',
          ...(endpointsOf(service, resource, 'change').some(({ route }) => route.method === 'PUT') ? ['replace'] : []),
        ],
      }
    if (
      hasKind('create') &&
      (/\b(?:is|was|been) (?:created|added|registered)|\bnew\b|\bcreation\b/i.test(about) ||
        states.some((one) => ends(one) && moves.every(({ to }) => to !== one)) ||
        (named[0] === resource &&
          endpointsOf(service, resource, 'create').some(({ route }) =>
            route.sentences.some((sentence) =>
              wordsOf(sentence.plain)
                .slice(0, 8)
                .some((word) => outcomesOf(word.replace(/s$/, '')).slice(0, 3).some(ends)),
            ),
          )))
    )
      return { resource, actions: ['create'] }
  }
  return undefined
}

/** An example of a delivery, as a template. */
function eventBody(example: Json, types: ReadonlySet<string>, resources: readonly Resource[], depth: number): Json {
  if (!isObject(example)) return example
  const members = entriesOf(example).map(([name, value]): [string, Json] => {
    const plain = plainName(name)
    const holds = (field: string): boolean => resources.length > 0 && resources.every(({ fields }) => fields.has(field))
    if (
      types.has(String(value)) ||
      (depth === 0 && /^(?:event)?(?:type|name|topic)$|^event$/.test(plain) && !isObject(value))
    )
      return [name, '${event.type}']
    if (depth === 0 && /^(?:event|delivery|message)?id$/.test(plain)) return [name, '${event.id}']
    if (/^(?:created|occurred|sent|emitted|event)?(?:at|on|time|timestamp)?$/.test(plain) && depth === 0)
      return [name, typeof value === 'number' ? '${int(timestamp(event.time))}' : '${event.time}']
    const keys = isObject(value) ? Object.keys(value) : []
    const isHolder =
      /^(?:data|payload|object|resource)$/.test(plain) || resources.some(({ nouns }) => nouns.includes(plain))
    const isHollow = value === null || /^[<.]/.test(String(value)) || (isObject(value) && keys.length === 0)
    const wraps = isObject(value) && keys.length === 1 && isObject(Object.values(value)[0])
    const isRecord = isHollow
      ? isHolder
      : !wraps &&
        keys.length > 0 &&
        resources.some(({ fields }) => keys.filter((key) => fields.has(key)).length * 3 >= keys.length * 2)
    if (isRecord) return [name, '${self}']
    if (isObject(value)) return [name, eventBody(value, types, resources, depth + 1)]
    const owner = resources.find(
      ({ nouns }) => nouns.some((noun) => plain === `${noun}id`) || /^(?:resource|object|subject)id$/.test(plain),
    )
    const state = [...(resources[0]?.fields.values() ?? [])].find((facts) => planOf(facts).rules.has('state'))?.name
    if (state && /^(?:previous|old|from|prior)(?:status|state)?$/.test(plain))
      return [name, `\${${member('old', state)}}`]
    const field = holds(name)
      ? name
      : (owner?.key.name ?? (/^(?:new|to)(?:status|state)?$/.test(plain) ? state : undefined))
    return [name, field === undefined ? constantOf(name, value) : `\${${member('self', field)}}`]
  })
  return Object.fromEntries(members)
}

/** Marks the fields of a subscription, and reads how deliveries are signed and repeated. */
function readDelivery({ document, draft }: Service, { fields }: Resource): void {
  const find = (names: RegExp): ReturnType<typeof fields.get> =>
    [...fields.values()].find(({ name }) => names.test(plainName(name)))
  const [url, wanted, secret] = [
    find(/ur[il]$|^(?:target|endpoint|callback|address)$/),
    find(/event|topic|^types?$/),
    find(/secret|signingkey/),
  ]
  if (url) planOf(Object.assign(url, { type: 'string' })).rules.add('webhook url')
  if (wanted) planOf(Object.assign(wanted, { type: 'string', named: undefined })).rules.add('webhook events')
  const sentences = document.statements('events').flatMap((statement) => statement.sentences)
  const standard = sentences.find((sentence) => sentence.take(/\bStandard Webhooks\b/i))
  const hmac = sentences.find(
    ({ plain }) => /HMAC[ -]?SHA-?256/i.test(plain) && !/timestamp|base64|\bt=|sha256=/i.test(plain),
  )
  const header = sentences.flatMap(({ plain }) => /\b(?:\w+-)+(?:Signature|Hmac)(?:-\w+)*/i.exec(plain) ?? [])[0]
  const signature = standard
    ? stated('Standard Webhooks', standard)
    : hmac && header
      ? stated(`HMAC-SHA256 in header ${header}`, hmac.settle())
      : undefined
  if (secret && signature) {
    planOf(Object.assign(secret, { type: 'string' })).rules.add('webhook secret')
    if (secret.readOnly || secret.shownOnce)
      Object.assign(planOf(Object.assign(secret, { prefix: undefined, least: undefined, most: undefined })), {
        serverSets: 'webhookSecret()',
      })
    draft.setting('events', 'Signature', signature)
  }
  const retry = sentences.find(
    ({ plain }) => /\bretr(?:y|ied|ies)\b/i.test(plain) && !/\b(?:for up to|over|exponential|within)\b/i.test(plain),
  )
  const waits = [
    ...(retry?.plain
      .replace(/.*?\bretr/i, '')
      .matchAll(/(\d+(?:(?:, | and )\d+)*) ?(s|secs?|seconds?|m|mins?|minutes?|h|hours?|days?)\b/g) ?? []),
  ].flatMap(([, counts = '', unit]) => counts.split(/, | and /).map((count) => `${count} ${unit}`))
  if (retry && waits.length > 1 && waits.every(parseDuration))
    draft.setting('events', 'Retries', stated(waits.join(', '), retry.settle()))
}
