import { isList, isObject, type Json, own } from '../../base/json.js'
import { type Path, valueAt } from '../../base/pointer.js'
import { member, quoted } from '../../infer/names.js'
import { responseFor } from '../../model/declared.js'
import { isJsonType } from '../../wire/media-type.js'
import {
  type Draft,
  entriesIn,
  type FieldDraft,
  type OperationDraft,
  operationRule,
  type Rule,
  together,
} from '../draft.js'
import type { Evidence } from '../evidence.js'
import { explain, standIn } from '../formulas/explain.js'
import {
  type Atom,
  type Formula,
  inTemplate,
  literal,
  type Sample,
  type Scope,
  toTemplate,
} from '../formulas/formula.js'
import { type Use, usesOf } from '../history/model.js'
import { literalsOf } from '../history/places.js'
import { keyOf } from '../traffic/observation.js'
import { distinct } from '../traffic/values.js'
import { ownAtoms, scopeFor } from './atoms.js'
import { isReplyOffContract } from './departures.js'
import type { Fields } from './fields.js'
import { blankedAt, isReceipt, membersAt, membersOf, omittedAt, sightingsAt } from './members.js'
import { statusOf } from './operations.js'
import { HIDDEN_ID } from './skeleton.js'

/** A template for bodies that have `inner` at a place. What stands beside it is explained by `beside`. */
export function around(
  path: Path,
  inner: Json,
  samples: readonly Sample[],
  beside: (samples: readonly Sample[], path: readonly string[]) => Json,
  above: readonly string[] = [],
): Json {
  const [step, ...rest] = path
  if (step === undefined) return inner
  const within = (name: string): Sample[] =>
    samples.map((sample) => ({ ...sample, value: isObject(sample.value) ? own(sample.value, name) : undefined }))
  const names = distinct(samples.flatMap(({ value }) => Object.keys(isObject(value) ? value : {})))
  return Object.fromEntries(
    names.map((name) => {
      const [own, place] = [within(name), [...above, name]]
      if (name === step) return [name, around(rest, inner, own, beside, place)]
      return [own.some(({ value }) => value === undefined) ? `${name}?` : name, beside(own, place)]
    }),
  )
}

/** A template for a value, with a stand-in for whatever nothing explains. */
export const templateFor = (samples: readonly Sample[], scope: Scope): Json =>
  toTemplate(explain(samples, scope) ?? standIn(samples, scope))

/** A shape with the members that a route shows, where it leaves some out. Routes that show the same ones share it. */
function viewOf(use: Use, fields: Fields): { name: string; draft: Draft } {
  const { resource } = use
  const omitted = omittedAt(use)
  if (omitted.length === 0) return { name: resource.name, draft: {} }
  const first = resource.uses.find((other) => omittedAt(other).join() === omitted.join()) ?? use
  const alike = usesOf(resource, first.action).filter((other) => omittedAt(other).length > 0)
  const number = distinct(alike.map((other) => omittedAt(other).join())).indexOf(omitted.join())
  const word = { list: 'Listed', read: 'Read', create: 'New' }[first.action as string] ?? 'Written'
  const name = `${word}${resource.name}${number > 0 ? number + 1 : ''}`
  const shown = membersOf(resource).filter((one) => !omitted.includes(one))
  const rows = shown.map((one): [string, FieldDraft] => {
    const { type, rules = [] } = fields.types.get(one) ?? {}
    return [
      one,
      {
        type: fields.shownTypes.get(one) ?? type,
        rules: rules.filter((rule) => rule === 'expanded'),
        open: ['required'],
      },
    ]
  })
  return { name, draft: { resources: { [name]: { fields: Object.fromEntries(rows) } } } }
}

/** The expression for a list's items, where no shape can say how they differ from the records. */
export function itemsOf(use: Use): string {
  const blanked = blankedAt(use)
  if (blanked.length === 0 && !(omittedAt(use).length > 0 && staysDeclared(use))) return 'items'
  const blank = (name: string): string => literal(own(sightingsAt(use)[0]?.value ?? {}, name) ?? null)
  const members = membersAt(use).map(
    (name) => `${quoted(name)}: ${blanked.includes(name) ? blank(name) : member('item', name)}`,
  )
  return `items.map(item, {${members.join(', ')}})`
}

const declaresJson = ({ route }: Use): boolean => {
  const declared = route.endpoint?.declared
  return (
    declared !== undefined &&
    (responseFor(declared, statusOf(route) ?? 200)?.content ?? []).some(({ mediaType }) => isJsonType(mediaType))
  )
}

/** Whether a list keeps the reply that the contract declares. With it, the list also takes its parameters as declared. */
const staysDeclared = (use: Use): boolean =>
  use.action === 'list' &&
  declaresJson(use) &&
  (use.route.method !== 'GET' ||
    omittedAt(use).length === 0 ||
    (use.route.endpoint?.declared?.parameters ?? []).some(({ name }) => /sort|order/i.test(name)))

/** What a route's reply shows of the record, and what stands around it. A list's envelope is a rule of its own. */
export function replyOf(evidence: Evidence, use: Use, fields: Fields): Rule {
  const { route, resource, shownAt, action } = use
  const answered = route.successes.filter(({ shown }) => shown !== undefined)
  const rule = (operation: OperationDraft, says: string, draft?: Draft): Rule => ({
    ...operationRule(keyOf(route), {}),
    adds: together(draft, operationRule(keyOf(route), operation).adds),
    says,
    entries: entriesIn(route.successes),
    onlyDescribes: true,
  })
  if (route.successes.length === 0) return rule({}, '')
  if (answered.length === 0)
    return route.successes.some(({ entry }) => entry.reply.body === undefined)
      ? rule({}, '')
      : rule({ response: route.endpoint?.declared && 'none' }, '')
  const samples = answered.map(
    (seen): Sample => ({ value: seen.shown, seen, record: evidence.history.subjects.get(seen)?.record, made: seen }),
  )
  const atoms: Atom[] = membersOf(resource).flatMap((name) =>
    ownAtoms(resource, name).filter(({ isAtCreation }) => !isAtCreation),
  )
  const { more } = scopeFor(evidence, resource, resource.id ?? HIDDEN_ID)
  const scope: Scope = {
    evidence,
    path: [],
    atoms,
    holders: [],
    isField: false,
    isData: action === 'aspect',
    more: (own, name) => more?.(own, `${literalsOf(route.pattern).at(-1)} ${name}`),
  }
  const beside = (own: readonly Sample[], path: readonly string[]): Json => templateFor(own, { ...scope, path })
  const isMember = action === 'part' && samples.every(({ value }) => isList(value))
  if (isMember)
    return rule({ response: resource.name, settings: { itemBody: inTemplate(member('self', use.member ?? '')) } }, '')
  if (!shownAt || isReceipt(use) || (action !== 'list' && membersAt(use).length === 0)) {
    const replying = (formula: Formula, says: string): Rule =>
      rule({ response: resource.name, settings: { itemBody: toTemplate(formula) ?? inTemplate('null') } }, says)
    const [formula, otherwise] = [
      explain(samples, scope),
      replying(standIn(samples, scope), 'No rule explains its reply, so a value of the same type stands in.'),
    ]
    return formula ? { ...replying(formula, 'Its reply is not the record.'), otherwise } : otherwise
  }
  const view = itemsOf(use) === 'items' || action !== 'list' ? viewOf(use, fields) : { name: resource.name, draft: {} }
  const isAsDeclared =
    staysDeclared(use) || (view.name === resource.name && declaresJson(use) && !isReplyOffContract(route))
  const isInList = action !== 'list' && answered.some(({ shown }) => isList(valueAt(shown, shownAt)))
  const itemBody =
    action === 'list' || (shownAt.length === 0 && !isInList)
      ? undefined
      : around(shownAt, isInList ? ['${self}'] : '${self}', samples, beside)
  const omitted = omittedAt(use)
  const says =
    omitted.length > 0
      ? `Its reply leaves out ${omitted.slice(0, 5).join(', ')}${omitted.length > 5 ? ' and more' : ''}.`
      : ''
  return rule(
    { response: isAsDeclared ? undefined : view.name, settings: { itemBody } },
    says,
    isAsDeclared ? undefined : view.draft,
  )
}
