import { type Json, type MutableObject, own, stringifyJson } from '../../base/json.js'
import { remember } from '../../base/memo.js'
import { member } from '../../infer/names.js'
import { type Draft, entriesIn, type FieldDraft, fieldRule, type Rule, together } from '../draft.js'
import type { Evidence } from '../evidence.js'
import { explain, standIn } from '../formulas/explain.js'
import {
  type Atom,
  describe,
  type Expression,
  type Formula,
  literal,
  type Sample,
  type Scope,
  timingOf,
  toExpression,
} from '../formulas/formula.js'
import { ANY_VALUE, sequenceFormula } from '../formulas/made-up.js'
import { lastWrite } from '../history/knowledge.js'
import { isCreated, type Resource, type Tracked, usesOf } from '../history/model.js'
import { parentReferenceOf } from '../history/references.js'
import { keyOf } from '../traffic/observation.js'
import { distinct, isKey, isNeutral } from '../traffic/values.js'
import { ownAtoms, scopeFor } from './atoms.js'
import { byStateFormula } from './by-state.js'
import { membersOf, samplesOf, typeOfValues, writesOf } from './members.js'
import type { PathFields } from './path-fields.js'
import { type SentField, sentFieldOf, shapeFor } from './sent-fields.js'
import { HIDDEN_ID, type Skeleton, skeletonOf } from './skeleton.js'

/** What was learned of a resource's fields. */
export interface Fields extends Skeleton {
  /** One rule for each field that has more to it than a type. */
  readonly rules: readonly Rule[]
  /** The fields that clients write. */
  readonly sent: ReadonlyMap<string, SentField>
  /** The fields that a formula keeps up to date. */
  readonly computed: ReadonlySet<string>
  readonly derived: ReadonlySet<string>
  /** The type of each field that holds whole records. */
  readonly shownTypes: ReadonlyMap<string, string>
}

/** The values that the real service made up, by record and field. The replay gives the twin the same ones. */
export type MadeUp = Map<Tracked, MutableObject>

/** Learns where each field of a resource gets its value. */
export function fieldsOf(
  evidence: Evidence,
  resource: Resource,
  paths: PathFields,
  madeUp: MadeUp,
  holder: string | undefined,
): Fields {
  return new FieldLearner(evidence, resource, paths, madeUp, holder).learn()
}

class FieldLearner {
  readonly #samples: ReadonlyMap<string, Sample[]>
  readonly #sent = new Map<string, SentField>()
  readonly #atoms: Atom[] = []
  readonly #computed = new Set<string>()
  readonly #derived = new Set<string>()
  readonly #shownTypes = new Map<string, string>()
  readonly #scope: Scope
  /** The hidden fields that the formula in hand needs. */
  #hoisted: Draft[] = []

  constructor(
    private readonly evidence: Evidence,
    private readonly resource: Resource,
    private readonly paths: PathFields,
    private readonly madeUp: MadeUp,
    /** The field that holds the tenant or the owner. */
    private readonly holder: string | undefined,
  ) {
    this.#samples = new Map(membersOf(resource).map((name) => [name, samplesOf(resource, name)]))
    this.#scope = scopeFor(evidence, resource, resource.id ?? HIDDEN_ID)
  }

  learn(): Fields {
    const { evidence, resource, paths } = this
    const given = new Set([
      ...resource.references.map(({ field }) => field),
      ...paths.scopesOf(resource).map(({ name }) => name),
      this.holder,
    ])
    for (const { own: address, action } of resource.uses) if (action === 'put') given.add(address?.key)
    for (const [name, samples] of this.#samples) {
      const sent = given.has(name) ? undefined : sentFieldOf(evidence, resource, name, samples)
      if (sent) this.#sent.set(name, sent)
    }
    const unshown = distinct(writesOf(resource).flatMap(({ sent }) => Object.keys(sent))).filter(
      (name) => !this.#samples.has(name),
    )
    const isPlain = (name: string | undefined): name is string =>
      name !== undefined &&
      !resource.references.some(({ field, isExpanded, isHidden }) => field === name && (isExpanded || isHidden))
    for (const name of [...this.#sent.keys(), ...given, ...unshown].filter(isPlain))
      this.#atoms.push(...ownAtoms(resource, name))
    const id = this.#idRule(given)
    const lengthOf = (name: string): number =>
      stringifyJson(this.#samples.get(name)?.find(({ value }) => !isNeutral(value))?.value ?? null).length
    // A value is built from shorter ones, so those come first.
    const others = [...this.#samples.keys()]
      .filter((name) => name !== resource.id && !given.has(name))
      .sort((a, b) => lengthOf(a) - lengthOf(b))
    const rules = others.flatMap((name) => {
      const sent = this.#sent.get(name)
      return (sent ? this.#sentRule(name, sent) : this.#serverRule(name)) ?? []
    })
    const skeleton = skeletonOf(evidence, resource, {
      samples: this.#samples,
      sent: this.#sent,
      unshown,
      id,
      scopes: paths.scopesOf(resource),
    })
    return {
      ...skeleton,
      rules,
      sent: this.#sent,
      computed: this.#computed,
      derived: this.#derived,
      shownTypes: this.#shownTypes,
    }
  }

  #explain(name: string, samples: readonly Sample[], isStored = false): Formula | undefined {
    const atoms = [...this.#atoms.filter(({ text }) => !text.startsWith(member('self', name))), ...this.#scope.atoms]
    const hoist: Scope['hoist'] = (path, hoisted, formula, holder) => {
      const [owner, field] = [
        holder?.resource ?? this.resource,
        (holder ? path.slice(-1) : path.slice(1)).join('_').replace(/\W/g, '_'),
      ]
      const free = membersOf(owner).includes(field) ? `${field}_value` : field
      const type = typeOfValues(hoisted.map(({ value }) => value))
      const { adds } = fieldRule(owner.name, free, {
        type,
        ...cellsOf(formula),
        rules: ['write-only', ...(formula.timing === 'write' ? ['recomputed'] : [])],
      })
      this.#hoisted.push(adds)
      if (formula.madeUp) this.#note(free, hoisted)
      return member(holder?.text ?? 'self', free)
    }
    this.#hoisted = []
    const formula = explain(samples, {
      ...this.#scope,
      path: [this.resource.name, name],
      atoms,
      hoist: isStored ? undefined : hoist,
    })
    return isStored && formula && /\borigin\b/.test(toExpression(formula)) ? undefined : formula
  }

  #note(name: string, samples: readonly Sample[]): void {
    for (const { record, value } of samples.toReversed())
      if (record && value !== undefined) remember(this.madeUp, record, (): MutableObject => ({}))[name] = value
  }

  #idRule(given: ReadonlySet<string | undefined>): { field: FieldDraft; says: string; sets?: string } | undefined {
    const { id } = this.resource
    if (id === undefined) return undefined
    const sent = this.#sent.get(id)
    const samples = this.#samples.get(id) ?? []
    const unsent = (sent?.unsent ?? samples).filter(({ made }) => made)
    const isChosen = given.has(id) || (sent && unsent.length === 0)
    if (isChosen || !isCreated(this.resource)) {
      if (!sent) this.#atoms.push(...ownAtoms(this.resource, id))
      return { field: {}, says: isChosen ? 'The client chooses it.' : 'No record was seen to be made.' }
    }
    const explained = this.#explain(id, unsent, true)
    const built =
      explained?.kind === 'expression' && (explained.madeUp || explained.text.includes('self')) ? explained : undefined
    const formula = built ?? sequenceFormula(unsent, true, undefined) ?? ANY_VALUE
    if (!sent) this.#atoms.push(...ownAtoms(this.resource, id))
    if (formula.madeUp)
      for (const record of this.resource.records)
        this.#note(id, [
          {
            record,
            seen: record.first,
            value: record.sightings.map(({ value }) => own(value, id)).find(Boolean) ?? own(record.inPath, id),
          },
        ])
    if (!sent) return { field: cellsOf(formula), says: `It is ${formula.says}.` }
    return {
      field: { serverSets: `has(${member('input', id)}) ? ${member('input', id)} : ${formula.text}` },
      says: `The client may choose it. Otherwise it is ${formula.says}.`,
    }
  }

  /** The default of a field that clients send, and what the service does to a value that is sent. */
  #sentRule(name: string, field: SentField): Rule | undefined {
    const { resource, evidence } = this
    const { tidy, echoed } = field
    const unsent = field.unsent.filter(({ made }) => made)
    const fallback = unsent.some(({ value }) => value !== undefined)
      ? (this.#explain(name, unsent, true) ?? this.#atFirst(name, unsent, true))
      : undefined
    const [input, self] = [member('input', name), member('self', name)]
    const sets = usesOf(resource, 'create', 'update', 'put').flatMap((use): Draft[] => {
      const otherwise =
        use.action !== 'update' && fallback && fallback.kind !== 'constant' ? toExpression(fallback) : undefined
      const text = tidy
        ? `has(${input}) ? ${tidy(input)} : ${otherwise ?? self}`
        : otherwise && `has(${self}) ? ${self} : ${otherwise}`
      return text && use.route.successes.some(({ sent }) => sent !== undefined)
        ? [{ operations: { [keyOf(use.route)]: { sets: { [name]: text } } } }]
        : []
    })
    if (fallback?.kind === 'expression' && fallback.madeUp) this.#note(name, unsent)
    const shape = shapeFor(evidence, resource, name, field)
    const type =
      shape && typeOfValues((this.#samples.get(name) ?? []).map(({ value }) => value)).replace('object', shape.name)
    const cells = { type, ...(fallback?.kind === 'constant' && { default: fallback.value, required: false }) }
    const { adds, at } = fieldRule(resource.name, name, cells)
    const without = fallback && (fallback.kind === 'constant' ? showConstant(fallback.value) : describe(fallback))
    return {
      adds: together({ resources: shape?.shapes }, adds, ...sets),
      at,
      says: `It is what the client sends${tidy ? ', tidied' : ''}${without ? `, or else ${without}` : ''}.`,
      entries: entriesIn([...echoed, ...unsent]),
      onlyDescribes: true,
    }
  }

  /** What a member is before any write but the first, where its later values are not understood. */
  #atFirst(name: string, samples: readonly Sample[], isStored = false): Formula | undefined {
    const first = samples.filter(
      ({ record, seen }) => record?.created && lastWrite(record, seen.index)?.seen === record.created,
    )
    const earliest = first.filter(({ record }, index) => first[index - 1]?.record !== record)
    const formula = this.#explain(name, first, isStored) ?? this.#explain(name, earliest, isStored)
    const values = distinct(earliest.map(({ value }) => value))
    const isOwn = values.length === earliest.length && values.every((value) => isKey(value))
    if (formula || earliest.length === 0) return formula
    return isOwn ? ANY_VALUE : standIn(earliest, { ...this.#scope, path: [this.resource.name, name] })
  }

  #serverRule(name: string): Rule | undefined {
    const { resource, evidence } = this
    const all = this.#samples.get(name) ?? []
    const made = all.filter((sample) => sample.made)
    const isInPaths = evidence.history.keysOf(resource).includes(name)
    const parent = parentReferenceOf(resource)
    const counted = (): Formula | undefined => sequenceFormula(all, false, parent && member('self', parent.field))
    const whole = (samples: readonly Sample[]): Formula | undefined =>
      (isInPaths || /number|index|seq|position|^iid$/i.test(name) ? counted() : undefined) ??
      this.#explain(name, samples, isInPaths) ??
      byStateFormula(evidence, resource, name, samples, this.#sent) ??
      counted()
    const exact = whole(all) ?? (made.length > 0 && made.length < all.length ? whole(made) : undefined)
    const formula =
      exact ??
      (made.length > 0
        ? (this.#atFirst(name, made) ?? standIn(made, { ...this.#scope, path: [resource.name, name] }))
        : undefined)
    // What the service was never seen to make is data, unless it follows from other data.
    if (!formula || (made.length === 0 && !(formula.kind === 'expression' && formula.timing === 'read')))
      return undefined
    if (formula.kind === 'constant' && formula.value === null && all.every(({ value }) => value !== null))
      return undefined
    const timing = timingOf(formula)
    const isDerived = formula.kind !== 'constant' && timing === 'read' && !isInPaths
    if (isDerived) this.#derived.add(name)
    if ((exact && isDerived) || timing === 'write') this.#computed.add(name)
    if (formula.kind === 'expression' && formula.madeUp) this.#note(name, all)
    if (
      formula.kind === 'expression' &&
      !/\borigin\b/.test(formula.text) &&
      all.every(({ value }) => typeof value !== 'object')
    )
      this.#atoms.push(...ownAtoms(resource, name).filter(({ isAtCreation }) => !isAtCreation))
    if (!exact)
      evidence.questions.push({
        about: `What changes ${resource.name}.${name}`,
        request: 'Read the record before and after each kind of write.',
        field: { resource: resource.name, name },
      })
    const isSent = writesOf(resource).some(({ sent }) => Object.hasOwn(sent, name))
    const cells: FieldDraft =
      formula.kind === 'constant'
        ? { default: formula.value, ...(isSent ? { rules: ['read-only'] } : { open: ['rules'] }) }
        : {
            ...cellsOf(formula),
            type: typeFor(formula, all),
            rules: isDerived ? ['derived'] : timing === 'write' ? ['recomputed'] : [],
          }
    if (cells.type) this.#shownTypes.set(name, cells.type)
    const { adds, at } = fieldRule(resource.name, name, {
      required: all.every(({ value }) => value !== undefined),
      ...cells,
    })
    const what = formula.kind === 'constant' ? showConstant(formula.value) : describe(formula)
    const says =
      !exact && formula !== ANY_VALUE
        ? `It starts as ${what}.`
        : `It is ${formula.kind === 'constant' ? 'always ' : ''}${what}.`
    const rule = { adds: together(...this.#hoisted, adds), at, says, entries: entriesIn(all), onlyDescribes: isDerived }
    return formula.kind === 'constant' || made.length === 0 ? rule : { ...rule, otherwise: this.#plainRule(name, made) }
  }

  /** The least that can be said of a member whose formula the engine refutes. */
  #plainRule(name: string, samples: readonly Sample[]): Rule | undefined {
    const formula = standIn(samples, { ...this.#scope, path: [this.resource.name, name] })
    return formula.kind === 'constant'
      ? {
          ...fieldRule(this.resource.name, name, { default: formula.value, open: ['rules'] }),
          says: 'No formula explains it. The default stands in.',
          entries: entriesIn(samples),
        }
      : undefined
  }
}

const cellsOf = (formula: Formula): FieldDraft => ({
  serverSets: toExpression(formula),
  ...(formula as Partial<Expression>).madeUp,
})

/** The type of a field that holds whole records. */
const typeFor = (formula: Formula, samples: readonly Sample[]): string | undefined =>
  formula.kind === 'expression' && formula.type
    ? `${formula.type}${samples.some(({ value }) => value === null) ? ' or null' : ''}`
    : undefined

const showConstant = (value: Json): string =>
  value === '' ? 'empty' : literal(value).length > 40 ? 'the same' : literal(value)
