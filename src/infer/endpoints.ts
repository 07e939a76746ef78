import { mapping } from '../base/json.js'
import { plainName } from '../base/words.js'
import type { Parameter } from '../model/declared.js'
import { ifStated } from '../model/open.js'
import { actionFinding } from './actions.js'
import { contentFinding, replyFinding, requestFinding } from './bodies.js'
import { changeFinding } from './changes.js'
import type { Collection, Use } from './collections.js'
import { filtersFinding } from './filters.js'
import { headersFinding } from './headers.js'
import { asTypeOf } from './identity.js'
import { fieldFor, requestPlace, setsFromQuery } from './inputs.js'
import { listFinding } from './lists.js'
import { member } from './names.js'
import { ownerOf } from './parents.js'
import { type Suggestion, suggestion, together } from './proposal.js'
import type { Plan } from './resource.js'
import { fieldsIn, isKeyLike } from './schemas.js'

/** What one operation does, or nothing where the evidence falls short. */
export function endpointFinding(use: Use, collection: Collection, plan: Plan): Suggestion | undefined {
  const { kind, operation } = use
  const does = doesFinding(use, collection, plan)
  const selection = does && selectionFinding(use, collection, plan)
  if (!does || !selection) return undefined
  if (kind === 'list') {
    const list = listFinding(operation, collection.noun, plan)
    return list && together([does, selection, list])
  }
  if (kind === 'download') return together([does, selection, contentFinding(use, plan)])
  const takesFields = kind === 'create' || kind === 'change'
  return together([
    does,
    selection,
    takesFields ? suggestion({ sets: mapping(setsFromQuery(operation, plan.family.home, plan.key)) }) : undefined,
    takesFields || kind === 'action' || kind === 'sweep' ? requestFinding(operation, plan) : undefined,
    kind === 'sweep' ? filtersFinding(operation.query, plan.family.home.record, collection.noun, false) : undefined,
    contentFinding(use, plan),
    replyFinding(operation, plan),
    headersFinding(use, plan.family),
  ])
}

/** The filters that a stated list declares, and does not explain. To ignore them would give wrong lists. */
export function statedListFinding({ kind, operation }: Use, { noun }: Collection, plan: Plan): Suggestion | undefined {
  const { does, settings, selects } = operation.endpoint
  if (kind !== 'list' || does.kind !== 'list' || does.resource !== plan.name) return undefined
  const paging = Object.values(settings.paging)
  const isUnexplained = ({ name }: Parameter): boolean =>
    !paging.includes(name) && !ifStated(selects)?.text.includes(name)
  const found = listFinding({ ...operation, query: operation.query.filter(isUnexplained) }, noun, plan)
  return (
    found &&
    suggestion(
      { does: `list ${plan.name}`, parameters: found.keys.parameters, selects: found.keys.selects },
      'It declares these filters.',
    )
  )
}

function doesFinding({ kind, operation }: Use, collection: Collection, plan: Plan): Suggestion | undefined {
  if (kind === 'action') return actionFinding(operation, plan)
  if (kind === 'change') return changeFinding(operation, collection, plan)
  if (kind === 'download' || kind === 'upload')
    return suggestion({ does: `${kind === 'upload' ? 'update' : 'read'} ${plan.name}` })
  if (kind === 'sweep') {
    const action = operation.method === 'DELETE' ? 'delete' : 'update'
    const picks = filtersFinding(operation.query, plan.family.home.record, collection.noun, false)
    return (
      picks && suggestion({ does: `${action} ${plan.name}` }, `${operation.method} on the collection, with filters.`)
    )
  }
  const place = kind === 'create' || kind === 'list' ? 'the collection' : collection.single ? 'the record' : 'an item'
  return suggestion({ does: `${kind} ${plan.name}` }, `${operation.method} on ${place}.`)
}

/** Which records the path means. A change on the collection itself names its record in the body. */
function selectionFinding({ kind, operation }: Use, collection: Collection, plan: Plan): Suggestion | undefined {
  const { pathParameters } = operation
  const isById =
    collection !== plan.family.home && plainName(collection.key?.name ?? '').endsWith('id') && plan.id === 'id'
  const key = isById && ownerOf(plan.family.home) ? plan.id : plan.key
  const pathFields = mapping(
    pathParameters.flatMap(({ name, place }, index): [string, string][] => {
      const parent = collection.parents[index]
      const field = plan.statedField(operation, index) ?? (parent ? plan.parentField(parent) : key)
      return field === undefined || place === 'query' || place === 'within a name' ? [] : [[name, field]]
    }),
  )
  const last = pathParameters.at(-1)
  if (last?.place === 'query') {
    const value = asTypeOf(fieldsIn(plan.family.home.record).get(key) ?? last.schema, last)
    return suggestion(
      { pathFields, selects: `${member('self', key)} == ${value}` },
      `The query names the record by ${last.name}.`,
    )
  }
  if (collection.single) return suggestion({ pathFields, selects: pathFields ? undefined : 'true' })
  if (kind !== 'change' || pathParameters.length > collection.parents.length) return suggestion({ pathFields })

  const { home } = plan.family
  const request = requestPlace(operation, home)
  if (!request || request.path.includes(0)) return undefined
  const members = [...fieldsIn(request.schema)]
  const [sent] =
    members.find(([name, schema]) => isKeyLike(schema) && fieldFor(name, request.schema, home) === plan.key) ?? []
  if (sent === undefined) return undefined
  const selects = `${member('self', plan.key)} == ${member('input', sent)}`
  return suggestion({ pathFields, selects }, `The body names the record by ${sent}.`)
}
