import type { Json } from '../base/json.js'
import { mapping } from '../base/json.js'
import { plainName } from '../base/words.js'
import { ANYTHING } from '../schema/members.js'
import type { Use } from './collections.js'
import { CONTENT_FIELD, filePartOf, takesBytes } from './contents.js'
import { constantOf, envelope } from './envelope.js'
import { fieldFor, isJsonPatch, requestPlace } from './inputs.js'
import { member } from './names.js'
import type { Operation } from './operation.js'
import { isSameSchema, isViewOf, locateRecord, showPath, wrapped } from './places.js'
import { type Suggestion, suggestion, together } from './proposal.js'
import type { Plan } from './resource.js'
import { fieldsIn, hasProperties, mainOf, plainProperties, typeOf } from './schemas.js'

/** Where the record stands in a request, and which of its members have another name in the record. */
export function requestFinding(operation: Operation, { family: { home }, hasField }: Plan): Suggestion | undefined {
  if (isJsonPatch(operation)) return undefined
  const place = requestPlace(operation, home)
  if (!place) return undefined
  const renamed = [...fieldsIn(place.schema).keys()].flatMap((name): [string, string][] => {
    const field = fieldFor(name, place.schema, home)
    return field === undefined || field === name || !hasField(field) ? [] : [[name, field]]
  })
  return together([
    place.path.length > 0
      ? suggestion(
          { requestBody: wrapped(place.path, '${input}') },
          `The request has the record in ${showPath(place.path)}.`,
        )
      : undefined,
    suggestion({ inputFields: mapping(renamed) }),
  ])
}

const SUCCEEDED = /^(success|successful|ok)$/
const GONE = /^(is)?(deleted|removed)$/

/** Where the record stands in a reply. */
export function replyFinding(operation: Operation, plan: Plan): Suggestion | undefined {
  const [reply, { record, noun }] = [operation.reply(), plan.family.home]
  if (!reply) return undefined
  const place = locateRecord(reply, record, noun)
  if (place.path.length === 0 && isSameSchema(reply, record)) return undefined
  const isTrue = (name: string): boolean => SUCCEEDED.test(name) || (operation.method === 'DELETE' && GONE.test(name))
  const flags = [...plainProperties(place.schema)].filter(
    ([name, { schema }]) => isTrue(name) && typeOf(schema) === 'boolean',
  )
  const isReceipt = flags.length > 0 && !isViewOf(place.schema, record)
  const renamed = [...plainProperties(place.schema)].some(
    ([, { name }]) => fieldShownAs(name, plan) !== undefined && !plan.hasField(name),
  )
  const isSpeltOut = isReceipt || (renamed && operation.method !== 'GET' && !fieldsIn(place.schema).has(plan.key))
  if (place.path.length === 0 && !isSpeltOut) return undefined
  const inner = isSpeltOut && hasProperties(place.schema) ? receipt() : '${self}'
  const itemBody = envelope(reply, place.path, inner, ({ name, schema }) =>
    isTrue(name) && typeOf(schema) === 'boolean' ? true : undefined,
  )
  return suggestion(
    { itemBody },
    isSpeltOut ? 'The reply is a receipt for the record.' : `The reply has the record in ${showPath(place.path)}.`,
  )

  function receipt(): Json {
    const members = [...plainProperties(place.schema)].flatMap(([plain, { name, schema }]): [string, Json][] => {
      const field = fieldShownAs(name, plan)
      const value =
        isTrue(plain) && typeOf(schema) === 'boolean'
          ? true
          : (constantOf(schema) ?? (field && `\${${member('self', field)}}`))
      return value === undefined ? [] : [[name, value]]
    })
    return Object.fromEntries(members)
  }
}

/** The field that a member of a short reply repeats: its namesake, or the key for such as `petId`. */
function fieldShownAs(name: string, { family: { home }, key, hasField }: Plan): string | undefined {
  if (hasField(name)) return mainOf(fieldsIn(home.record).get(name) ?? ANYTHING).writeOnly ? undefined : name
  if (!home.key) return undefined
  return ['id', `${home.noun}id`, plainName(key), plainName(home.key.name)].includes(plainName(name)) ? key : undefined
}

/** How an operation stores or serves the bytes, where some operation of its family serves them. */
export function contentFinding({ kind, operation }: Use, plan: Plan): Suggestion | undefined {
  if (!plan.hasField(CONTENT_FIELD)) return undefined
  if (kind === 'download') return suggestion({ itemBody: `\${self.${CONTENT_FIELD}}` }, 'It serves what was uploaded.')
  const part = filePartOf(operation)
  if (!['create', 'change', 'upload'].includes(kind) || (part === undefined && !takesBytes(operation))) return undefined
  return part === undefined
    ? suggestion({ sets: { [CONTENT_FIELD]: 'input' } }, 'Its body is the content.')
    : suggestion({ inputFields: { [part]: CONTENT_FIELD } }, `The part "${part}" is the content.`)
}
