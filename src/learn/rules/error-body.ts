import { canonicalJson, entriesOf, isList, isObject, type Json, sameJson } from '../../base/json.js'
import { type Path, toPointer } from '../../base/pointer.js'
import { quoted } from '../../infer/names.js'
import type { Evidence } from '../evidence.js'
import { withOrigin } from '../formulas/explain.js'
import { inTemplate, literal, toTemplate } from '../formulas/formula.js'
import type { Observation } from '../traffic/observation.js'
import { isWord, looksRandom, nameAt } from '../traffic/values.js'
import { codePlaceIn } from './refusals.js'

const OF_FIELD = /^(path|field|pointer|param|parameter|property|name|attribute|key|loc|location)$/i

/**
 * The template of one refusal's body. The wording is left to the twin, since a message may quote what a client sent.
 * `fieldLists` has the form of each list of faults that any refusal showed, by its place.
 */
export function errorTemplateOf(
  { study, times }: Evidence,
  { shown, sent, entry }: Observation,
  fieldLists: ReadonlyMap<string, Json>,
): Json | undefined {
  const code = codePlaceIn(shown)
  const templateAt = (value: Json, path: Path): Json => {
    if (fieldLists.has(toPointer(path)) && isList(value)) return fieldLists.get(toPointer(path)) ?? []
    const isEcho =
      path.length > 0 &&
      (sent === undefined ? value === entry.request.body?.toString() : isObject(value) && sameJson(value, sent))
    if (isEcho && value !== '') return '${input}'
    if (isList(value)) return value.slice(0, 1).map((item) => templateAt(item, [...path, 0]))
    // An object with the names of fields for its keys has other members each time.
    if (isObject(value))
      return Object.fromEntries(
        entriesOf(value).flatMap(([name, member]) =>
          /^[\w$@-]{1,40}$/.test(name) ? [[name, templateAt(member, [...path, name])]] : [],
        ),
      )
    if (path.length === 0) return '${message}'
    if (value === entry.status) return '${status}'
    if (times.in(value) !== undefined && typeof value === 'string') return '${now}'
    if (typeof value !== 'string' || value === '') return value
    if (value === String(entry.status)) return '${string(status)}'
    if (code && toPointer(code) === toPointer(path)) return '${code}'
    if (looksRandom(value) && !/\s/.test(value) && /id$|trace/i.test(nameAt(path))) return '${requestId}'
    const isFixed =
      (value.startsWith(`${study.origin}/`) ||
        /^(https?|about):/.test(value) ||
        (isWord(value) && /status|result|object|level/i.test(nameAt(path)))) &&
      !value.includes(entry.path) &&
      !value.includes('?')
    return isFixed ? toTemplate(withOrigin(value, study.origin)) : '${message}'
  }
  if (shown !== undefined) return templateAt(shown, [])
  return entry.reply.body === undefined || entry.method === 'HEAD'
    ? undefined
    : entry.reply.body.length > 0
      ? 'text'
      : 'none'
}

/** The lists of faults in refusals, each as a template made from `fields`, by its place. */
export function fieldListsIn(refusals: readonly Observation[]): Map<string, Json> {
  const lists = new Map<string, Json>()
  const look = (value: Json | undefined, path: Path): void => {
    const [item] = isList(value) ? value : []
    if (isObject(value) && path.length < 2) for (const [name, member] of entriesOf(value)) look(member, [...path, name])
    if (!isObject(item) || !Object.keys(item).some((name) => OF_FIELD.test(name)) || lists.has(toPointer(path))) return
    const members = entriesOf(item).map(([name, member]) => {
      const text = OF_FIELD.test(name)
        ? isList(member)
          ? "field.path.split('/')"
          : 'field.path'
        : typeof member !== 'string'
          ? literal(isObject(member) ? {} : isList(member) ? [] : null)
          : /code|type/i.test(name)
            ? "'invalid'"
            : 'field.message'
      return `${quoted(name)}: ${text}`
    })
    const isPlain = canonicalJson(Object.keys(item).sort()) === canonicalJson(['message', 'path'])
    lists.set(toPointer(path), inTemplate(isPlain ? 'fields' : `fields.map(field, {${members.join(', ')}})`))
  }
  for (const { shown } of refusals) look(shown, [])
  return lists
}
