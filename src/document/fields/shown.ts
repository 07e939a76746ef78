import { entriesOf, isList, isObject, type Json, type JsonObject } from '../../base/json.js'
import type { Quote } from '../text/sentence.js'
import type { FieldFacts, TypeFacts } from './facts.js'
import { fieldsSketched } from './sketched.js'

/** The type that an example's value shows. In a form every value is text, so that shows none. */
function typeShown(value: Json | undefined): TypeFacts {
  if (isList(value)) return { ...(isList(value[0]) ? {} : typeShown(value[0])), list: true, nullable: undefined }
  if (isObject(value)) return { type: 'object' }
  if (value === null || value === undefined) return { nullable: true }
  if (typeof value === 'boolean') return { type: 'boolean' }
  if (typeof value !== 'string') return { type: 'number' }
  return {
    type: 'string',
    format: /^\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[+-]\d\d:\d\d)$/.test(value) ? 'date-time' : undefined,
  }
}

/** The fields that an example of a record shows. */
export function fieldsShown(record: JsonObject, quote: Quote, isForm = false): FieldFacts[] {
  const members = entriesOf(record).filter(([name]) => /^[\w$@][\w$@.-]*$/.test(name) && name !== '_method')
  const sketched = fieldsSketched(members, quote)
  return members.map(
    ([name, example]) =>
      sketched.get(name) ?? {
        ...(isForm && typeof example === 'string' ? {} : typeShown(example)),
        ...(example === null && /[a-z](?:_at|At)$/.test(name) && { type: 'string' as const, format: 'date-time' }),
        name,
        example: example ?? undefined,
        about: '',
        quotes: [quote],
        onlyShown: true,
      },
  )
}
