import { entriesOf, isList, isObject, type Json, type JsonObject } from '../../base/json.js'
import type { FieldFacts, Fields } from '../fields/facts.js'

const NO_TYPE: Partial<FieldFacts> = { type: undefined, named: undefined, list: undefined, format: undefined }

const kindOf = (value: Json): string => (isList(value) ? 'list' : typeof value)

/**
 * Loosens each field that would refuse the document's own example of a request. A stated rule still wins over an example,
 * but "a list of names" may be an object, and the form of a reply's value need not be that of a request's.
 */
export function widenToAccept(fields: Fields, sent: JsonObject): void {
  for (const [name, value] of entriesOf(sent)) {
    const facts = fields.get(name)
    if (!facts || value === null) continue
    if (facts.list && isObject(value)) Object.assign(facts, NO_TYPE, facts.onlyShown ? {} : { type: 'object' })
    else if (!facts.onlyShown || facts.example === undefined) continue
    else if (kindOf(value) !== kindOf(facts.example)) Object.assign(facts, NO_TYPE)
    else if (facts.format === 'date-time' && !/T.*(?:Z|[+-]\d\d:\d\d)$/.test(String(value))) facts.format = undefined
  }
}
