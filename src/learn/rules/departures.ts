import { memo } from '../../base/memo.js'
import { responseFor } from '../../model/declared.js'
import { validate } from '../../schema/validate.js'
import { contentFor, isJsonType } from '../../wire/media-type.js'
import { entriesIn, operationRule, type Rule } from '../draft.js'
import { keyOf, type Observation, type Route } from '../traffic/observation.js'
import { distinct } from '../traffic/values.js'

// Where the service does otherwise than its OpenAPI contract says.

interface Fault {
  readonly seen: Observation
  /** The member at fault. The validator's own words may quote a value. */
  readonly member: string
}

const MOST_CHECKED = 20

const memberAt = (pointer: string): string =>
  pointer
    .replace(/\/\d+(?=\/|$)/g, '')
    .slice(1)
    .replaceAll('/', '.') || 'the body'

/** The requests that the service took although the contract does not allow them. */
const requestFaults = memo(({ endpoint, successes }: Route): Fault[] =>
  successes.slice(0, MOST_CHECKED).flatMap((seen) => {
    const { body } = endpoint?.declared ?? {}
    const { mediaType, body: bytes } = seen.entry.request
    if (!body || body.content.length === 0 || bytes === undefined) return []
    if (bytes.length === 0) return body.required ? [{ seen, member: 'the body' }] : []
    const content = contentFor(body.content, mediaType)
    if (!content) return [{ seen, member: 'the media type' }]
    const violations =
      content.schema && seen.sent !== undefined && isJsonType(mediaType)
        ? validate(content.schema, seen.sent, 'request')
        : []
    return violations.map(({ path }) => ({ seen, member: memberAt(path) }))
  }),
)

const replyFaults = memo(({ endpoint, successes }: Route): Fault[] =>
  successes.slice(0, MOST_CHECKED).flatMap((seen) => {
    const response = endpoint?.declared && responseFor(endpoint.declared, seen.entry.status)
    const schema = response?.content.find(({ mediaType }) => isJsonType(mediaType))?.schema
    return schema && seen.shown !== undefined
      ? validate(schema, seen.shown, 'reply').map(({ path }) => ({ seen, member: memberAt(path) }))
      : []
  }),
)

export const isRequestOffContract = (route: Route): boolean => requestFaults(route).length > 0

export const isReplyOffContract = (route: Route): boolean => replyFaults(route).length > 0

/** Notes of each departure at a route. They add nothing, since the rules that follow the service are others. */
export function departuresAt(route: Route, isInContract: boolean): Rule[] {
  const { endpoint, successes } = route
  const note = (says: string, seen: readonly { readonly seen: Observation }[] | readonly Observation[]): Rule[] =>
    seen.length === 0
      ? []
      : [{ ...operationRule(keyOf(route), {}), says, entries: entriesIn(seen), onlyDescribes: true, departs: true }]
  if (!endpoint) return isInContract ? note('The contract does not have this operation.', successes) : []
  const { declared } = endpoint
  const undeclared = route.seen.filter(
    ({ entry: { status } }) =>
      declared && !responseFor(declared, status) && (status < 300 || (status >= 400 && status !== 401)),
  )
  const names = (faults: readonly Fault[]): string => {
    const members = distinct(faults.map(({ member }) => member))
    return `${members.slice(0, 4).join(', ')}${members.length > 4 ? ` and ${members.length - 4} more` : ''}`
  }
  return [
    ...note(
      `The contract does not declare the status ${distinct(undeclared.map(({ entry }) => entry.status)).join(' or ')}.`,
      undeclared,
    ),
    ...note(
      `The service takes requests that the contract refuses for ${names(requestFaults(route))}.`,
      requestFaults(route),
    ),
    ...note(`Its replies break the contract’s schema at ${names(replyFaults(route))}.`, replyFaults(route)),
  ]
}
