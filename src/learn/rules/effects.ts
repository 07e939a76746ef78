import { isList, isObject, type Json, sameJson } from '../../base/json.js'
import { member } from '../../infer/names.js'
import { parameterNames } from '../../wire/path-template.js'
import { type ByName, entriesIn, operationRule, type Rule } from '../draft.js'
import type { Evidence } from '../evidence.js'
import { explain } from '../formulas/explain.js'
import { type Atom, type Sample, toExpression } from '../formulas/formula.js'
import { knownAt, shownAfter } from '../history/knowledge.js'
import type { Use, Write } from '../history/model.js'
import { parameterNameAt } from '../output/names.js'
import { keyOf } from '../traffic/observation.js'
import { distinct, isKey } from '../traffic/values.js'
import { inputAtoms } from './atoms.js'
import type { Fields } from './fields.js'
import { membersOf } from './members.js'
import { replaces } from './sent-fields.js'

export const writesAt = (use: Use): Write[] =>
  use.resource.records.flatMap(({ writes }) => writes.filter((write) => write.use === use))

/** A member's value before and after a write, where replies show both. */
export interface Change {
  readonly write: Write
  readonly before: Json | undefined
  readonly after: Json | undefined
}

export const changesAt = (use: Use, name: string): Change[] =>
  writesAt(use)
    .slice(0, 100)
    .flatMap((write) => {
      const after = write.record.created === write.seen ? undefined : shownAfter(write, name)
      return after ? [{ write, before: knownAt(write.record, name, write.seen.index - 1), after: after.value }] : []
    })

/** What a write does to the fields that its request does not simply give: each with its expression. */
export function setsOf(
  evidence: Evidence,
  use: Use,
  fields: Fields,
  except?: string,
): { sets: ByName<string>; writes: Write[] } {
  const [sets, writes] = [new Map<string, string>(), [] as Write[]]
  const isOwn = (name: string): boolean =>
    !fields.computed.has(name) &&
    !fields.derived.has(name) &&
    name !== except &&
    name !== use.resource.id &&
    name !== use.member
  for (const name of membersOf(use.resource).filter(isOwn)) {
    const isGiven = ({ write }: Change): boolean =>
      use.action !== 'action' && fields.sent.has(name) && (Object.hasOwn(write.sent, name) || replaces(use))
    const changes = changesAt(use, name).filter((change) => !isGiven(change))
    const changed = changes.filter(({ before, after }) => before !== undefined && !sameJson(before, after))
    const text = changed.length > 0 ? effectOf(evidence, use, name, changes, changed) : undefined
    if (text === undefined) continue
    sets.set(name, text)
    writes.push(...changed.map(({ write }) => write))
  }
  return { sets: Object.fromEntries(sets), writes }
}

function effectOf(
  evidence: Evidence,
  use: Use,
  name: string,
  changes: readonly Change[],
  changed: readonly Change[],
): string | undefined {
  const self = member('self', name)
  const steps = distinct(
    changes.map(({ before, after }) =>
      typeof before === 'number' && typeof after === 'number' ? after - before : Number.NaN,
    ),
  )
  if (steps.length === 1 && Math.abs(steps[0] ?? 0) === 1 && evidence.times.in(changed[0]?.after) === undefined)
    return `${self} ${steps[0] === 1 ? '+' : '-'} 1`
  const samplesOf = (own: readonly Change[]): Sample[] =>
    own.map(({ write: { record, seen }, after }) => ({ value: after, seen, record, made: seen }))
  const sentIn = ({ seen, record }: Sample): Json | undefined =>
    record?.writes.find((write) => write.seen === seen)?.sent
  const inputs = inputAtoms(samplesOf(changes), sentIn)
  const others = membersOf(use.resource).filter(
    (other) => other !== name && (use.action === 'action' || other === use.resource.id),
  )
  const own = others.map(
    (other): Atom => ({
      text: member('self', other),
      name: other,
      read: ({ record, seen }) => record && knownAt(record, other, seen.index - 1),
    }),
  )
  const isTime = evidence.times.in(changed[0]?.after) !== undefined
  const scope = {
    evidence,
    path: [use.resource.name, name],
    atoms: isTime ? inputs : [...inputs, ...own],
    holders: [],
    isField: false,
  }
  const whole =
    use.action === 'action' || changed.length === changes.length ? explain(samplesOf(changes), scope) : undefined
  // An update that set a constant once may have done so for any reason.
  if (whole && (use.action === 'action' || whole.kind !== 'constant') && !/\borigin\b/.test(toExpression(whole))) {
    const source = use.action === 'action' ? undefined : inputs.find(({ text }) => toExpression(whole).includes(text))
    return source ? `has(${source.text}) ? ${toExpression(whole)} : ${self}` : toExpression(whole)
  }
  const source = inputs.find((atom) =>
    samplesOf(changes).every((sample, index) => sameJson(atom.read(sample) ?? changes[index]?.before, sample.value)),
  )
  return source && `has(${source.text}) ? ${source.text} : ${self}`
}

export function effectsOf(evidence: Evidence, use: Use, fields: Fields): Rule[] {
  const { sets, writes } = setsOf(evidence, use, fields)
  return Object.entries(sets).map(([name, text]) => ({
    ...operationRule(keyOf(use.route), { sets: { [name]: text } }),
    says: `It changes ${name}.`,
    entries: entriesIn(writes.flatMap((write) => [write, shownAfter(write, name) ?? []].flat())),
  }))
}

/** How a write to one member of a record, such as `POST /issues/{}/labels`, changes that list. */
export function partEffectOf(use: Use): Rule[] {
  const { route, member: name = '', own: address } = use
  const [old, [write]] = [member('old', name), writesAt(use)]
  const sent = write?.seen.sent
  const [holder, held] = isObject(sent)
    ? (Object.entries(sent).find(([, value]) => isList(value)) ??
      Object.entries(sent).find(([, value]) => isKey(value)) ??
      [])
    : []
  const last =
    (write?.seen.values.length ?? 0) > (address?.length ?? 0)
      ? (parameterNames(route.endpoint?.path ?? '').at(-1) ?? parameterNameAt(route.pattern, address?.length ?? 0))
      : undefined
  const isNumbered = /^\d+$/.test(write?.seen.values.at(-1) ?? '')
  const given =
    last !== undefined
      ? `[${isNumbered ? `int(${member('params', last)})` : member('params', last)}]`
      : isList(sent)
        ? 'input'
        : holder && (isList(held) ? member('input', holder) : `[${member('input', holder)}]`)
  const isReplacing = route.method === 'PUT' && last === undefined
  const text =
    route.method === 'DELETE'
      ? given
        ? `${old}.filter(one, !(one in ${given}))`
        : '[]'
      : given && (isReplacing ? given : `(${old} + ${given}).distinct()`)
  const does = route.method === 'DELETE' ? 'takes from' : isReplacing ? 'replaces' : 'adds to'
  return text && write
    ? [
        {
          ...operationRule(keyOf(route), { sets: { [name]: text } }),
          says: `It ${does} ${name}.`,
          entries: entriesIn(route.successes),
          onlyDescribes: true,
        },
      ]
    : []
}
