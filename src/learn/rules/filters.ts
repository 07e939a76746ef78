import { isList, isObject, isScalar, type Json, own, type Scalar } from '../../base/json.js'
import { plainName, singular, wordsOf } from '../../base/words.js'
import { member } from '../../infer/names.js'
import { wordsAllowed } from '../../infer/schemas.js'
import type { Test } from '../../model/term.js'
import { entriesIn, type OperationDraft, operationRule, type Rule } from '../draft.js'
import type { Evidence } from '../evidence.js'
import { choicesOf } from '../formulas/counts.js'
import { literal } from '../formulas/formula.js'
import { knownAt } from '../history/knowledge.js'
import type { Tracked, Use } from '../history/model.js'
import { sightingsOf, targetsOf } from '../history/references.js'
import { keyOf } from '../traffic/observation.js'
import { best, distinct } from '../traffic/values.js'
import type { Fields } from './fields.js'
import type { Listing } from './listings.js'
import { membersOf } from './members.js'

/** Something of a record that a filter may test. */
interface Subject {
  readonly words: readonly string[]
  /** The field, where the table of parameters can name it. */
  readonly field?: string
  readonly isList: boolean
  /** Otherwise: an expression that puts it to a test. */
  tested?(test: (value: string) => string): string
  valuesOf(record: Tracked, index: number): Scalar[]
}

type Meaning = Exclude<Test, 'has' | 'ends with'>

const order = (held: Scalar, asked: string): number =>
  typeof held === 'string'
    ? Date.parse(/^\d{4}-\d\d-\d\d/.test(held) ? held : '') - Date.parse(asked)
    : Number(held) - Number(asked)

/** Each meaning, with the words that suggest it. Of those that fit alike, the first is taken. */
const MEANINGS: readonly (readonly [Meaning, RegExp, (held: Scalar, asked: string) => boolean])[] = [
  ['equals', /^(eq|is|exact)$/, (held, asked) => String(held) === asked],
  ['one of', /^(in|any|all|ids)$/, (held, asked) => asked.split(',').includes(String(held))],
  [
    'contains',
    /^(q|query|search|like|contains|filter|term|keyword)$/,
    (held, asked) => typeof held === 'string' && held.toLowerCase().includes(asked.toLowerCase()),
  ],
  ['starts with', /^(prefix|starts|startswith)$/, (held, asked) => typeof held === 'string' && held.startsWith(asked)],
  ['at least', /^(min|gte|ge|from|since|start)$/, (held, asked) => order(held, asked) >= 0],
  ['at most', /^(max|lte|le|to|until|end)$/, (held, asked) => order(held, asked) <= 0],
  ['above', /^(gt|after|above)$/, (held, asked) => order(held, asked) > 0],
  ['below', /^(lt|before|below)$/, (held, asked) => order(held, asked) < 0],
  ['is not', /^(not|ne|neq|exclude)$/, (held, asked) => String(held) !== asked],
]

const EVERYTHING = /^(all|any|\*)$/i

const scalarsIn = (value: Json | undefined): Scalar[] => (isList(value) ? value : [value]).filter(isScalar)

function subjectsOf({ history }: Evidence, { resource }: Use, { types }: Fields): Subject[] {
  const shown = sightingsOf(resource)
    .slice(0, 200)
    .map(({ value }) => value)
  return membersOf(resource).flatMap((name): Subject[] => {
    const [words, self, type = ''] = [wordsOf(name), member('self', name), types.get(name)?.type]
    const reference = resource.references.find(({ field }) => field === name)
    const isListed = type.startsWith('list')
    const plain: Subject = {
      words,
      field: name,
      isList: isListed,
      valuesOf: (record, index) => scalarsIn(knownAt(record, name, index)),
    }
    if (reference) {
      const named = membersOf(reference.target).filter(
        (key) => /^(name|title|slug|key|login|username)$/.test(key) || key === reference.target.id,
      )
      return named.map((key) => ({
        words: [...words, ...wordsOf(key)],
        field: key === reference.target.id ? name : undefined,
        isList: isListed,
        tested: (test) =>
          isListed ? `${self}.exists(one, ${test(member('get(one)', key))})` : test(member(`get(${self})`, key)),
        valuesOf: (record, index) =>
          targetsOf(history, record, reference, index).flatMap((target) => scalarsIn(knownAt(target, key, index))),
      }))
    }
    const inner = distinct(
      shown.flatMap((value) => [own(value, name)].filter(isObject).flatMap((object) => Object.keys(object))),
    ).slice(0, 30)
    const nested = inner.map(
      (key): Subject => ({
        words: [...words, ...wordsOf(key)],
        isList: false,
        tested: (test) => test(member(self, key)),
        valuesOf: (record, index) =>
          [knownAt(record, name, index)].filter(isObject).flatMap((object) => scalarsIn(own(object, key))),
      }),
    )
    return /object|not shown/.test(type) ? nested : [plain]
  })
}

/** What is known of a list while its filters are sought. */
export interface Search {
  readonly evidence: Evidence
  readonly use: Use
  readonly fields: Fields
  readonly listings: readonly Listing[]
  /** The parameters that page or sort. */
  readonly others: ReadonlySet<string>
  /** Whether a listing shows every record that passes its filters. */
  isWhole(listing: Listing): boolean
}

/** A field's value to which a list is limited unless a parameter says otherwise. */
interface Usual {
  readonly field: string
  readonly value: Json
  readonly listings: readonly Listing[]
  holds(record: Tracked, index: number): boolean
}

function usualFilterOf({ use, listings, others, isWhole }: Search): Usual | undefined {
  const bare = listings.filter(
    (listing) => isWhole(listing) && [...listing.parameters.keys()].every((name) => others.has(name)),
  )
  const lacking = bare.filter(({ shown, existing }) => shown.length < existing.length)
  const choices = [
    ...choicesOf(use.resource).flatMap(([field, values]) => values.map((value) => ({ field, value }))),
    ...membersOf(use.resource).map((field) => ({ field, value: null })),
  ]
  const fitting = (lacking.length > 0 ? choices : [])
    .map(({ field, value }) => ({
      field,
      value,
      listings: lacking,
      holds: (record: Tracked, index: number) => (knownAt(record, field, index) ?? null) === value,
    }))
    .filter(({ holds }) =>
      bare.every(({ shown, existing, seen }) =>
        existing.every((record) => holds(record, seen.index) === shown.includes(record)),
      ),
    )
  return best(
    fitting,
    ({ field }) =>
      1 +
      Number(listings.some(({ parameters }) => parameters.has(field))) +
      Number(/state|status|deleted|archived|active/i.test(field)),
  )
}

/** The rules for a list's filters: the one that holds by default, and one for each parameter that the replies explain. */
export function filtersOf(search: Search): Rule[] {
  const { evidence, use, listings, others, fields } = search
  const usual = usualFilterOf(search)
  const subjects = subjectsOf(evidence, use, fields)
  const names = distinct(listings.flatMap(({ parameters }) => [...parameters.keys()])).filter(
    (name) => !others.has(name) && !/[\s,&=#]/.test(name),
  )
  const chooser =
    usual &&
    names.find(
      (name) =>
        wordsOf(name).some((word) => wordsOf(usual.field).includes(word)) &&
        listings.some(
          ({ parameters, shown, seen }) =>
            parameters.has(name) && shown.some((record) => !usual.holds(record, seen.index)),
        ),
    )
  const rules = names
    .filter((name) => name !== chooser)
    .flatMap((name) => {
      const rule = filterRule(search, name, subjects, usual)
      if (!rule)
        evidence.questions.push({
          about: `What ${name} does to a list of ${use.resource.name}`,
          request: `${keyOf(use.route)} with ${name} alone, where it should leave some records out.`,
        })
      return rule ?? []
    })
  return usual ? [usualRule(search, usual, chooser), ...rules] : rules
}

function usualRule(
  { use, listings }: Search,
  { field, value, listings: lacking }: Usual,
  chooser: string | undefined,
): Rule {
  const self = member('self', field)
  const rule = (operation: OperationDraft): Rule => ({
    ...operationRule(keyOf(use.route), operation),
    says: `It shows only the records whose ${field} is ${literal(value)}${chooser ? `, unless ${chooser} asks for others` : ''}.`,
    entries: entriesIn([...lacking, ...listings.filter(({ parameters }) => parameters.has(chooser ?? ''))]),
  })
  if (chooser === undefined) return rule({ selects: [`${self} == ${literal(value)}`] })
  const asked = distinct(listings.flatMap(({ parameters }) => parameters.get(chooser) ?? []))
  const declared = use.route.endpoint?.declared?.parameters.find(({ name }) => name === chooser)
  const everything = [...asked, ...(declared ? wordsAllowed(declared.schema) : [])].find((word) =>
    EVERYTHING.test(word),
  )
  const parameter = member('params', chooser)
  if (typeof value === 'string' && everything !== undefined)
    return rule({
      parameters: { [chooser]: { type: 'string', default: value } },
      selects: [`${parameter} == ${literal(everything)} || ${self} == ${parameter}`],
    })
  const lifted = rule({
    parameters: { [chooser]: { type: 'string' } },
    selects: [`has(${parameter}) && ${parameter} != 'false' || ${self} == ${literal(value)}`],
  })
  return value !== null && plainName(chooser) === plainName(field)
    ? { ...rule({ parameters: { [chooser]: { field, meaning: 'equals', default: value } } }), otherwise: lifted }
    : lifted
}

function filterRule(
  { use, listings, others, isWhole }: Search,
  name: string,
  subjects: readonly Subject[],
  usual: Usual | undefined,
): Rule | undefined {
  const words = wordsOf(name).filter(
    (word, index) =>
      index > 0 || singular(word) !== singular(wordsOf(use.resource.name)[0] ?? '') || !name.includes('.'),
  )
  const used = listings.filter(({ parameters }) => parameters.has(name))
  const isAlone = (listing: Listing): boolean =>
    isWhole(listing) && [...listing.parameters.keys()].every((other) => other === name || others.has(other))
  const candidates = subjects.flatMap((subject) =>
    MEANINGS.map(([meaning, hint, test], rank) => ({ subject, meaning, hint, test, rank })),
  )
  const found = best(candidates, ({ subject, meaning, hint, test, rank }) => {
    const passes = (record: Tracked, { parameters, seen }: Listing): boolean => {
      const [held, asked] = [subject.valuesOf(record, seen.index), parameters.get(name) ?? []]
      return (
        (meaning === 'one of' || asked.length === 1) && held.some((value) => asked.some((text) => test(value, text)))
      )
    }
    const isHinted = words.some((word) => hint.test(word))
    const shared = subject.words.filter((word) => words.some((other) => singular(other) === singular(word))).length
    const isOfText = meaning === 'contains' && isHinted && /^(name|title|subject)$/.test(subject.words.at(-1) ?? '')
    if ((subject.field === undefined || subject.isList) && !['equals', 'one of'].includes(meaning)) return 0
    if ((rank > 3 && !isHinted) || !used.every((listing) => listing.shown.every((record) => passes(record, listing))))
      return 0
    const left = (listing: Listing): Tracked[] =>
      listing.existing.filter(
        (record) => !listing.shown.includes(record) && (!usual || usual.holds(record, listing.seen.index)),
      )
    if (used.filter(isAlone).some((listing) => left(listing).some((record) => passes(record, listing)))) return 0
    const isTelling = used.some((listing) => isAlone(listing) && listing.shown.length > 0 && left(listing).length > 0)
    return shared === 0 && !isTelling && !isOfText
      ? 0
      : 10 + 8 * shared - subject.words.length / 2 + 4 * Number(isHinted) + Number(isOfText) - rank / 4
  })
  if (!found) return undefined
  const { subject, meaning } = found
  const parameter = member('params', name)
  const isSeveral = meaning === 'one of' || words.some((word) => word !== singular(word))
  const operation: OperationDraft =
    subject.field !== undefined &&
    !(subject.isList && used.some(({ parameters }) => (parameters.get(name) ?? []).join().includes(',')))
      ? { parameters: { [name]: { field: subject.field, meaning: subject.isList ? 'has' : meaning } } }
      : {
          parameters: { [name]: { type: isSeveral ? 'list of string' : 'string' } },
          selects: [
            `!has(${parameter}) || ${(subject.tested ?? ((test) => `${member('self', subject.field ?? '')}.exists(one, ${test('one')})`))((value) => `${value} ${isSeveral ? 'in' : '=='} ${parameter}`)}`,
          ],
        }
  return {
    ...operationRule(keyOf(use.route), operation),
    says: `${name} filters by ${subject.field ?? subject.words.join(' ')}.`,
    entries: entriesIn(used),
  }
}
