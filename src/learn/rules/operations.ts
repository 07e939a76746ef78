import { isObject, type Json, type JsonObject, own } from '../../base/json.js'
import { type Path, valueAt } from '../../base/pointer.js'
import { wordsOf } from '../../base/words.js'
import { member, pascalCase } from '../../infer/names.js'
import { isFormType } from '../../wire/media-type.js'
import { parameterNames } from '../../wire/path-template.js'
import {
  type ByName,
  type Draft,
  entriesIn,
  type FieldDraft,
  type OperationDraft,
  operationRule,
  type Rule,
  together,
} from '../draft.js'
import type { Evidence } from '../evidence.js'
import { type Use, usesOf } from '../history/model.js'
import { literalsOf } from '../history/places.js'
import { parameterNameAt } from '../output/names.js'
import { keyOf, type Route } from '../traffic/observation.js'
import { commonest, distinct } from '../traffic/values.js'
import { isRequestOffContract } from './departures.js'
import { writesAt } from './effects.js'
import { exampleOf } from './examples.js'
import { typeOfValues } from './members.js'
import type { PathFields } from './path-fields.js'
import { replaces } from './sent-fields.js'

const ACTION_WORDS = /^(create|list|read|update|replace|put|delete|custom|reply)$/

/** The name of the move that an action makes: the last word of its path. */
export function moveNameOf({ route: { method, pattern } }: Use): string {
  const word = wordsOf(literalsOf(pattern.slice(pattern.lastIndexOf('{}'))).at(-1) ?? '').join('_') || 'remove'
  return ACTION_WORDS.test(word) ? `mark_${word}` : method === 'DELETE' && word !== 'remove' ? `undo_${word}` : word
}

/** Whether a POST to a record's own path never succeeded on one that existed. */
const onlyCreates = (use: Use): boolean =>
  use.route.method === 'POST' &&
  writesAt(use).every(({ record, seen }) => record.created === seen) &&
  use.route.successes.every(({ entry }) => entry.status === 201)

/** The test for a parameter that may hold either of two members. */
function eitherKey(use: Use): string[] | undefined {
  const { own: address, route } = use
  if (address?.alias === undefined || address.key === undefined || use.action === 'put') return undefined
  const index = address.length - 1
  const name = route.endpoint?.declared
    ? parameterNames(route.endpoint.path)[index]
    : parameterNameAt(route.pattern, index)
  return [
    [address.key, address.alias]
      .map((key) => `string(${member('self', key)}) == string(${member('params', name ?? '')})`)
      .join(' || '),
  ]
}

function actionOf(use: Use): string {
  const { action, route } = use
  if (action === 'part') return route.method === 'GET' ? 'read' : 'update'
  if (action === 'action' || action === 'aspect') return route.method === 'GET' ? 'read' : 'update'
  if (action === 'put' && onlyCreates(use)) return 'create'
  return action === 'update' && replaces(use) ? 'replace' : action
}

export const statusOf = ({ successes }: Route): number | undefined =>
  commonest(successes.map(({ entry }) => entry.status))

/** The status of a `put` on a record that exists, where the contract declares the 201 that it has for a new one. */
const statusOfReplacing = ({ action, route }: Use): number | undefined =>
  action === 'put' && route.endpoint?.declared?.responses.some(({ status }) => status === '201')
    ? route.successes.find(({ entry }) => entry.status !== 201)?.entry.status
    : undefined

/** The status of other routes that do the same, for one that never succeeded. */
const usualStatus = ({ history }: Evidence, { action }: Use): number | undefined =>
  commonest(history.resources.flatMap((one) => usesOf(one, action).flatMap(({ route }) => statusOf(route) ?? []))) ??
  200

/** What a route does, and what it takes. Its reply is a rule of its own. */
export function operationOf(evidence: Evidence, use: Use, paths: PathFields): Rule {
  const { route, resource, action, sentAt } = use
  const isAnswered = route.successes.length > 0
  const isOfRecord = ['create', 'update', 'put'].includes(action)
  const request = action === 'list' ? {} : requestOf(evidence, route, isOfRecord ? resource.name : undefined, sentAt)
  const operation: OperationDraft = {
    does: `${actionOf(use)} ${resource.name}`,
    status: statusOfReplacing(use) ?? statusOf(route) ?? usualStatus(evidence, use),
    pathFields: paths.of(use),
    selects: eitherKey(use),
    response: route.endpoint?.declared ? undefined : use.shownAt && resource.name,
  }
  return {
    ...operationRule(keyOf(route), {}),
    adds: together(operationRule(keyOf(route), operation).adds, request),
    says: isAnswered ? SAYS[action] : 'It was only asked for records that were not there.',
    entries: entriesIn(isAnswered ? route.successes : route.seen),
    onlyDescribes: true,
  }
}

const SAYS: Readonly<Record<Use['action'], string>> = {
  create: 'It made new records.',
  list: 'It showed lists of the records.',
  read: 'It showed the record that its path names.',
  update: 'It changed the record that its path names.',
  put: 'It made the record that its path names.',
  delete: 'It deleted the record that its path names.',
  action: 'It acted on the record that its path names.',
  aspect: 'It told something of the record that its path names.',
  part: 'It is about one member of the record that its path names.',
}

const wrapped = (path: Path, inner: Json): Json =>
  path.reduceRight<Json>((value, step) => (typeof step === 'number' ? [value] : { [step]: value }), inner)

/**
 * The request of a route: the contract's own where the traffic fits that, and otherwise the resource or a shape of the
 * members that were sent.
 */
export function requestOf(evidence: Evidence, route: Route, resource: string | undefined, sentAt: Path): Draft {
  const withBody = route.successes.filter(({ sent }) => sent !== undefined)
  const isDeclared = Boolean(route.endpoint?.declared?.body?.content.length) && !isRequestOffContract(route)
  const requestBody = sentAt.length > 0 ? wrapped(sentAt, '${input}') : undefined
  const add = (operation: OperationDraft): Draft => operationRule(keyOf(route), operation).adds
  if (isDeclared) return add({ settings: { requestBody } })
  const bodies = withBody.map(({ sent }) => valueAt(sent, sentAt))
  // A shape needs a body, which this route does not.
  const isOptional = route.successes.some(({ entry }) => entry.request.body?.length === 0)
  if (withBody.length === 0 || !bodies.every(isObject))
    return add({ request: route.endpoint?.declared?.body ? 'none' : undefined })
  const forms = withBody.filter(
    ({ entry }) => isFormType(entry.request.mediaType) && !/^\s*\{/.test(String(entry.request.body)),
  )
  const requestBodies = forms.length === 0 ? undefined : forms.length === withBody.length ? 'form' : 'JSON or form'
  const settings = { requestBody, requestBodies }
  if (resource) return add({ request: resource, settings })
  const members = distinct(bodies.flatMap((body) => Object.keys(body)))
  if (members.length === 0 || (isOptional && evidence.contract?.endpoints.length)) return {}
  const name = `${pascalCase([...(route.method === 'POST' ? [] : [route.method.toLowerCase()]), ...literalsOf(route.pattern).slice(-2).flatMap(wordsOf)]).replace(/^[^A-Z]+|[^A-Za-z0-9]/g, '')}Request`
  const fields: ByName<FieldDraft> = Object.fromEntries(
    members.map((one) => {
      const values = bodies.map((body: JsonObject) => own(body, one))
      return [
        one,
        {
          type: typeOfValues(values),
          example: exampleOf(evidence, [one], values),
          open: ['required', 'allowedValues'],
        },
      ]
    }),
  )
  return together({ resources: { [name]: { fields } } }, add({ request: name, settings }))
}
