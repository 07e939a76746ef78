import { plainName } from '../base/words.js'
import { propertiesOf } from '../schema/flatten.js'
import { effectOf, stateProperty } from './actions.js'
import { replyFinding, requestFinding } from './bodies.js'
import { type Collection, saysItCreates, type Use } from './collections.js'
import { fieldFor, isJsonPatch, requestPlace, setsFromQuery } from './inputs.js'
import { listFinding } from './lists.js'
import { member, quoted } from './names.js'
import { declaresStatus, type Operation, replyHeader, requestHeader, verbsOf } from './operation.js'
import { isSameSchema, isViewOf, locateRecord, sharedWith } from './places.js'
import { type Finding, finding, together, unlessEmpty } from './proposal.js'
import type { Plan } from './resource.js'
import { hasProperties, isKeyLike, itemsOf, mainOf, plainProperties } from './schemas.js'

/** What one operation does, or nothing where the evidence falls short. */
export function endpointFinding(use: Use, collection: Collection, plan: Plan): Finding | undefined {
  const { kind, operation } = use
  const does = doesFinding(use, collection, plan)
  const selection = does && selectionFinding(use, collection, plan)
  if (!does || !selection) return undefined
  const status = operation.success?.status === 'default' ? finding({ status: 200 }) : undefined
  if (kind === 'list') {
    const list = listFinding(operation, collection.noun, plan)
    return list && together([does, status, selection, list])
  }
  const writes = kind !== 'read' && kind !== 'delete'
  return together([
    does,
    status,
    selection,
    writes ? requestFinding(operation, plan) : undefined,
    replyFinding(operation, plan),
    ...headerFindings(use, plan),
  ])
}

function doesFinding({ kind, operation }: Use, collection: Collection, plan: Plan): Finding | undefined {
  const does = (action: string, evidence: string): Finding =>
    finding(
      {
        does: `${action} ${plan.name}`,
        sets:
          kind === 'create' || kind === 'change'
            ? unlessEmpty(setsFromQuery(operation, plan.family.home, plan.key))
            : undefined,
      },
      evidence,
    )
  const place = collection.single ? 'a single record' : 'an item'
  if (kind === 'create') return does('create', `${operation.method} on the collection.`)
  if (kind === 'list') return does('list', 'GET on the collection.')
  if (kind === 'read') return does('read', `GET on ${place}.`)
  if (kind === 'delete') return does('delete', `DELETE on ${place}.`)
  if (kind === 'action') return actionFinding(operation, plan)
  const request = operation.request()
  if (isJsonPatch(operation)) return does('update', `${operation.method} on ${place}.`)
  if (request && itemsOf(request) && !hasProperties(request)) return undefined
  if (/^(copy|clone|duplicate)$/.test(verbsOf(operation)[0] ?? '')) return undefined
  const isPut = operation.method === 'PUT'
  if (
    plan.createdByPath &&
    operation.method !== 'PATCH' &&
    (saysItCreates(operation) ||
      (isPut && !collection.uses.some(({ operation: other }) => other.method === 'POST' && saysItCreates(other))) ||
      collection.single)
  )
    return does('put', `${operation.method} on ${place} that nothing else creates.`)
  if (isPut && takesWhole(operation, collection, plan)) return does('replace', `PUT of a whole record on ${place}.`)
  return does('update', `${operation.method} on ${place}${isPut ? ', with a body of its own for changes' : ''}.`)
}

/** Many services use PUT for a partial change. A PUT replaces where it takes what a create takes, or PATCH stands beside it. */
function takesWhole(put: Operation, { uses }: Collection, { family: { home } }: Plan): boolean {
  const body = requestPlace(put, home)?.schema
  if (!body) return false
  if (uses.some(({ kind, operation }) => kind === 'change' && operation.method === 'PATCH')) return true
  if (/partial|only the|not (provided|specified|included|passed)|unchanged/i.test(put.endpoint.description ?? ''))
    return false
  const created = uses
    .filter(({ kind }) => kind === 'create')
    .flatMap(({ operation }) => requestPlace(operation, home)?.schema ?? [])
  const required = (schema: typeof body): string => String(mainOf(schema).required?.toSorted() ?? '')
  return [home.record, ...created].some(
    (whole) => isSameSchema(body, whole) || (required(body) !== '' && required(body) === required(whole)),
  )
}

function actionFinding(operation: Operation, plan: Plan): Finding | undefined {
  const { home } = plan.family
  const { verb, state, sets } = effectOf(operation, home)
  const stateField = stateProperty(home)?.name
  if (state !== undefined && stateField !== undefined) {
    const evidence = `"${verb}" names the ${stateField} ${state}.`
    if (plan.hasMoves) return finding({ does: `${verb} ${plan.name}`, sets: unlessEmpty(sets) }, evidence)
    return finding(
      { does: `update ${plan.name}`, sets: Object.fromEntries([[stateField, quoted(state)], ...sets]) },
      evidence,
    )
  }
  if (sets.size > 0)
    return finding(
      { does: `update ${plan.name}`, sets: unlessEmpty(sets) },
      `"${verb}" names the field ${[...sets.keys()].join(' and ')}.`,
    )
  if (/copy|clone|duplicate|fork|preview|dry|validate|test/.test(verb) || declaresStatus(operation, '201'))
    return undefined
  const [reply, request] = [operation.reply(), requestPlace(operation, home)?.schema]
  if (request && itemsOf(operation.request() ?? {})) return undefined
  if (reply && isViewOf(locateRecord(reply, home.record, home.noun).schema, home.record))
    return finding({ does: `update ${plan.name}` }, 'An action on an item that answers with its record.')
  const setsItsField =
    request &&
    plainProperties(request).has(plainName(verb)) &&
    sharedWith(request, home.record) === plainProperties(request).size
  return setsItsField
    ? finding({ does: `update ${plan.name}` }, `It takes the field "${verb}" of the record.`)
    : undefined
}

/** Which records the path means. A change on the collection itself names its record in the body. */
function selectionFinding({ kind, operation }: Use, collection: Collection, plan: Plan): Finding | undefined {
  const { pathParameters } = operation
  const pairs = pathParameters.flatMap(({ name }, index): [string, string][] => {
    const parent = collection.parents[index]
    const field = parent ? plan.parentField(parent) : plan.key
    return field === undefined ? [] : [[name, field]]
  })
  const pathFields = unlessEmpty(pairs)
  if (collection.single) return finding({ pathFields, selects: pathFields ? undefined : 'true' })
  if (kind !== 'change' || pathParameters.length > collection.parents.length) return finding({ pathFields })
  const request = requestPlace(operation, plan.family.home)
  const sent =
    request &&
    [...propertiesOf(request.schema)].find(
      ([name, schema]) => fieldFor(name, request.schema, plan.family.home) === plan.key && isKeyLike(schema),
    )
  if (!sent || request.path.includes(0)) return undefined
  return finding(
    { pathFields, selects: `${member('self', plan.key)} == ${member('input', sent[0])}` },
    `The body names the record by ${sent[0]}.`,
  )
}

function headerFindings({ kind, operation }: Use, { family }: Plan): (Finding | undefined)[] {
  const uses = family.collections.flatMap((collection) => collection.uses)
  const keyed = operation.declared.parameters.find(
    (parameter) =>
      parameter.in === 'header' &&
      /idempoten/i.test(`${parameter.name} ${/request.?id/i.test(parameter.name) ? parameter.description : ''}`),
  )
  const isLocated =
    kind === 'create' &&
    uses.some((use) => use.kind === 'read') &&
    (replyHeader(operation, /^location$/i) || !operation.reply())
  // A tag that clients take from the record is not the one that the server would compute.
  const isTagged =
    !plainProperties(family.home.record).has('etag') &&
    uses.some(
      (use) =>
        use.kind !== 'list' &&
        (replyHeader(use.operation, /^etag$/i) ?? requestHeader(use.operation, /^if-(none-)?match$/i)),
    )
  return [
    keyed && operation.method === 'POST' ? finding({ idempotencyHeader: keyed.name }) : undefined,
    isLocated ? finding({ locationHeader: true }) : undefined,
    isTagged ? finding({ conditionalRequests: true }) : undefined,
  ]
}
