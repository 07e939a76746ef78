import { groupBy } from '../../base/group-by.js'
import { type JsonObject, sameJson } from '../../base/json.js'
import { entriesIn, operationRule, type Rule, together } from '../draft.js'
import type { Evidence } from '../evidence.js'
import { type Use, usesOf } from '../history/model.js'
import { headerName } from '../traffic/credentials.js'
import { idempotencyOf } from '../traffic/idempotency.js'
import { isSuccess, keyOf, type Observation } from '../traffic/observation.js'

/** One setting for several routes, with its evidence at the first. */
function settingRule(uses: readonly Use[], settings: JsonObject, says: string, seen: readonly Observation[]): Rule[] {
  const [first] = seen
  if (!first) return []
  const adds = together(...uses.map(({ route }) => operationRule(keyOf(route), { settings }).adds))
  return [{ adds, at: ['operations', keyOf(first.route)], says, entries: entriesIn(seen), onlyDescribes: true }]
}

/** The rules for `Location`, entity tags and idempotency keys. */
export function headerRules({ history, study }: Evidence): Rule[] {
  const uses = history.resources.flatMap((resource) => resource.uses)
  const locations = uses
    .filter(({ action, resource }) => action === 'create' && usesOf(resource, 'read').length > 0)
    .flatMap((use) =>
      settingRule(
        [use],
        { locationHeader: true },
        'It gives the new record’s address.',
        use.route.successes.filter(({ entry }) => entry.reply.headers.location),
      ),
    )
  const conditional = history.resources.flatMap((resource) => {
    const own = resource.uses.filter(({ action }) => action !== 'list')
    const heeded = own
      .flatMap(({ route }) => route.seen)
      .filter(
        ({ entry: { status, request } }) =>
          (status === 304 && request.headers['if-none-match']) || (status === 412 && request.headers['if-match']),
      )
    return settingRule(own, { conditionalRequests: true }, 'It heeded an entity tag.', heeded)
  })
  const keyed = study.observations.flatMap((seen) => {
    const found = isSuccess(seen.entry) ? idempotencyOf(seen) : undefined
    return found ? [{ ...found, seen }] : []
  })
  const repeated = [...groupBy(keyed, ({ key }) => key).values()].find(
    ([first, second]) => second && sameJson(first.seen.shown, second.seen.shown),
  )
  const posts = uses.filter(
    ({ route, action }) =>
      route.method === 'POST' && action !== 'list' && keyed.some(({ seen }) => seen.route === route),
  )
  const idempotent = repeated
    ? settingRule(
        posts,
        { idempotencyHeader: headerName(repeated[0].name) },
        'A request that was sent again with its key got the same reply.',
        repeated.map(({ seen }) => seen),
      )
    : []
  return [...locations, ...conditional, ...idempotent]
}
