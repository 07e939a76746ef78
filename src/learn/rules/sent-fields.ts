import {
  canonicalJson,
  entriesOf,
  isList,
  isObject,
  type Json,
  type JsonObject,
  own,
  sameJson,
} from '../../base/json.js'
import { nounWords } from '../../base/words.js'
import { pascalCase, quoted } from '../../infer/names.js'
import type { ByName, FieldDraft, ShapeDraft } from '../draft.js'
import type { Evidence } from '../evidence.js'
import { explain } from '../formulas/explain.js'
import { type Sample, toExpression } from '../formulas/formula.js'
import { lastSent, lastWrite, shownAfter } from '../history/knowledge.js'
import type { Resource, Use } from '../history/model.js'
import { isEcho } from '../history/places.js'
import { count, distinct, isNeutral } from '../traffic/values.js'
import { exampleOf } from './examples.js'
import { typeOfValues, writesOf } from './members.js'

/** How a member that clients send comes back. */
export interface SentField {
  /** The samples that show what was sent, and those of records to which nobody had sent it. */
  readonly echoed: readonly Sample[]
  readonly unsent: readonly Sample[]
  /** What the service does to the text, as a function of an expression for it. */
  readonly tidy?: (text: string) => string
  /** Each object that was sent, with the one that was shown for it. */
  readonly objects: readonly Pair[]
}

interface Pair {
  readonly sent: JsonObject
  readonly shown: JsonObject
  readonly sample: Sample
}

/** Whether a PUT drops the fields that it leaves out. If it never left one out, it is taken to, as HTTP says. */
export function replaces(use: Use): boolean {
  if (use.route.method !== 'PUT') return false
  const outcomes = writesOf(use.resource).flatMap((write) =>
    write.use !== use
      ? []
      : distinct(
          write.record.writes.flatMap(({ sent, seen }) => (seen.index < write.seen.index ? Object.keys(sent) : [])),
        ).flatMap((name) => {
          const earlier = own(lastSent(write.record, name, write.seen.index - 1)?.sent ?? {}, name)
          const after = Object.hasOwn(write.sent, name) || isNeutral(earlier) ? undefined : shownAfter(write, name)
          // The request may have given the member under another name.
          const isGiven = Object.values(write.sent).some((value) => !isNeutral(value) && sameJson(value, after?.value))
          return after && !isGiven ? [isEcho(earlier, after.value)] : []
        }),
  )
  return outcomes.length === 0 ? use.action === 'put' : outcomes.includes(false)
}

type Tidying = readonly [apply: (text: string) => string, write: (text: string) => string]

/** A service may show stars in place of a secret that it was sent. */
const blottingOf = (shown: Json | undefined): Tidying[] =>
  typeof shown === 'string' && /^([*•x]{3,}|\W?(redacted|hidden|masked)\W?)$/i.test(shown)
    ? [[() => shown, () => quoted(shown)]]
    : []

const TIDYINGS: readonly Tidying[] = [
  [(text) => text.toLowerCase(), (text) => `${text}.lower()`],
  [(text) => text.toUpperCase(), (text) => `${text}.upper()`],
  [(text) => text.trim(), (text) => `${text}.trim()`],
  [(text) => text.trim().toLowerCase(), (text) => `${text}.trim().lower()`],
  ...[...'#- /+@'].map(
    (sign) =>
      [(text: string) => text.replaceAll(sign, ''), (text: string) => `${text}.replace(${quoted(sign)}, '')`] as const,
  ),
  ...[...'./'].map(
    (sign) =>
      [
        (text: string) => (text.endsWith(sign) ? text : text + sign),
        (text: string) => `(${text}.endsWith('${sign}') ? ${text} : ${text} + '${sign}')`,
      ] as const,
  ),
]

/** How the member of this name follows what clients send under that name. It is undefined if it does not. */
export function sentFieldOf(
  { times }: Evidence,
  resource: Resource,
  name: string,
  samples: readonly Sample[],
): SentField | undefined {
  const replacing = new Set(resource.uses.filter(replaces))
  const pairs = samples.map((sample) => {
    const { record, seen } = sample
    const write = record && lastSent(record, name, seen.index)
    const last = record && lastWrite(record, seen.index)
    const sent =
      write && !(last && last !== write && replacing.has(last.use) && !isEcho(own(write.sent, name), sample.value))
        ? own(write.sent, name)
        : undefined
    // An action that sends a member may do with it what it likes, and any other may have changed it since.
    const isByWrite = write && write.use.action !== 'action' && write.use.action !== 'part'
    const isFresh =
      write &&
      !record.writes.some(
        (one) =>
          one.seen.index > write.seen.index &&
          one.seen.index <= seen.index &&
          ['action', 'part'].includes(one.use.action),
      )
    return { sample, sent: sent === null && sample.value !== null ? undefined : sent, isByWrite, isFresh }
  })
  const given = pairs.filter(
    ({ sent, isFresh, isByWrite, sample }) =>
      sent !== undefined && isByWrite && (isFresh || isEcho(sent, sample.value)),
  )
  const unsent = pairs.flatMap(({ sample, sent }) => (sent === undefined ? [sample] : []))
  const isSame = (sent: Json | undefined, shown: Json | undefined): boolean =>
    isEcho(sent ?? null, shown ?? null) ||
    (typeof sent === 'string' && times.in(sent) !== undefined && times.in(sent) === times.in(shown))
  const isPart = (sent: Json | undefined, shown: Json | undefined): boolean =>
    isList(sent)
      ? isList(shown) &&
        sent.length === shown.length &&
        sent.every((item, index) => isPart(item, shown[index]) || shown.some((other) => sameJson(item, other)))
      : isObject(sent)
        ? isObject(shown) && entriesOf(sent).every(([key, member]) => isPart(member, own(shown, key)))
        : isSame(sent, shown)
  const fitting = given.filter(({ sent, sample }) => isPart(sent, sample.value))
  const [, tidy] =
    fitting.length === given.length
      ? []
      : ([...TIDYINGS, ...blottingOf(given[0]?.sample.value)].find(([apply]) =>
          given.every(({ sent, sample }) =>
            typeof sent === 'string' ? apply(sent) === sample.value : isSame(sent, sample.value),
          ),
        ) ?? [])
  if (given.length === 0 || (!tidy && fitting.length < given.length / 2)) return undefined
  const objects = fitting.flatMap(({ sent, sample }) => {
    const [ours, theirs] = [sent, sample.value].map((value) => (isList(value) ? value : [value]))
    return (ours ?? []).flatMap((item, index) => {
      const shown = theirs?.[index]
      return isObject(item) && isObject(shown) ? [{ sent: item, shown, sample }] : []
    })
  })
  return { echoed: given.map(({ sample }) => sample), unsent, tidy, objects }
}

/**
 * A shape for objects that clients send, where they all have the same members. It gives the members that the service
 * adds. Other objects are free in form, and are kept as they are sent.
 */
export function shapeFor(
  evidence: Evidence,
  resource: Resource,
  name: string,
  { objects, echoed }: SentField,
): { name: string; shapes: ByName<ShapeDraft> } | undefined {
  const [first] = objects
  const members = Object.keys(first?.shown ?? {})
  const isFixed =
    members.length > 0 &&
    objects.every(({ shown }) => canonicalJson(Object.keys(shown).sort()) === canonicalJson(members.toSorted()))
  const isFilledIn = objects.some(({ sent }) => Object.keys(sent).length < members.length)
  const isListed =
    echoed.some(({ value }) => isList(value)) && distinct(objects.map(({ shown }) => canonicalJson(shown))).length > 1
  if (!isFixed || !(isFilledIn || isListed)) return undefined
  const fields = members.map((member): [string, FieldDraft] => {
    const unsent = objects.filter(({ sent }) => !Object.hasOwn(sent, member))
    const samples = unsent.map(({ shown, sample }) => ({
      ...sample,
      value: own(shown, member),
      made: sample.record && lastSent(sample.record, name, sample.seen.index)?.seen,
    }))
    const formula = explain(samples, { evidence, path: [name, member], atoms: [], holders: [], isField: true })
    const type = typeOfValues(objects.map(({ shown }) => own(shown, member)))
    if (formula?.kind === 'constant') return [member, { type, default: formula.value, open: ['allowedValues'] }]
    const example = exampleOf(
      evidence,
      [name, member],
      objects.map(({ sent }) => own(sent, member)),
    )
    const isOwned =
      formula &&
      count(objects, ({ sent }) => Object.hasOwn(sent, member)) === 0 &&
      !toExpression(formula).includes('origin')
    return [
      member,
      isOwned
        ? { type, serverSets: toExpression(formula), open: [] }
        : { type, example, open: ['required', 'allowedValues'] },
    ]
  })
  const shape = resource.name + pascalCase(nounWords(name)).replace(/[^A-Za-z0-9]/g, '')
  return { name: shape, shapes: { [shape]: { fields: Object.fromEntries(fields) } } }
}
