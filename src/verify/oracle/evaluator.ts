import { type Json, type JsonObject, own, type Scalar, sameJson, setOwn } from '../../base/json.js'
import { Random } from '../../base/random.js'
import { ExpressionFailed } from '../../expr/failed.js'
import type { Bindings, Host, Program } from '../../expr/program.js'
import { programFor } from '../../expr/programs.js'
import type { Step, WayBack } from '../../expr/search/ways-back.js'
import { type Contract, resourceNamed } from '../../model/contract.js'
import type { Expression } from '../../model/expression.js'
import { ifStated, isOpen } from '../../model/open.js'
import { fieldWith, type Resource } from '../../model/resources.js'
import type { Term } from '../../model/term.js'
import { flatten } from '../../schema/flatten.js'
import { type Actor, callerValue, isKnown } from './actor.js'
import { type Entry, idOf, isCallersOwn, isGone, isInTenantOf, type Records } from './ledger.js'
import { referencesOf } from './references.js'
import { isUnlikely, passes } from './values.js'

/** What an expression gives, as far as verify can know. */
export interface Estimate {
  /** `timed`: anything from `value` to `latest`. `unknown`: `value` is only a sample. */
  readonly kind: 'exact' | 'timed' | 'unknown' | 'fails'
  readonly value: Json
  readonly latest?: Json
  /** The sequence that the expression drew from, if any. */
  readonly sequence?: string
}

/** The range of times that the service's clock may have shown. */
export interface Window {
  readonly earliest: number
  readonly latest: number
}

/** An expression of the contract, or a variant of one with its own program. */
export type Evaluable = Expression & { readonly program?: Program }

/** The values that an expression is evaluated on. */
export interface Subject {
  readonly self?: Entry
  readonly old?: Entry
  readonly input?: Json
  readonly params?: JsonObject
  /** The further names of an effect. */
  readonly other?: Entry
  readonly item?: Json
  readonly action?: string
}

/** The records that an effect's `Selects` may pick. */
export interface Selected {
  readonly found: readonly { readonly entry: Entry; readonly isSure: boolean }[]
  /** Whether it can pick none that verify does not know. */
  readonly isWhole: boolean
  /** Whether all that it picks refer to a record that verify made. */
  readonly isTied: boolean
}

/** What a value is for. One that is shown to the caller is made only from the records that it has. */
type Use = 'stored' | 'condition' | 'shown'

const SAMPLES = Random.secure()
const BY_CHANCE = /\b(random|uuid|webhookSecret)\s*\(/

/** Evaluates the contract's expressions over the ledger, and notices when that is not enough to know the value. */
export class Evaluator {
  constructor(
    readonly contract: Contract,
    readonly caller: Actor | undefined,
    private readonly window: Window,
  ) {}

  async estimate(expression: Evaluable, subject: Subject, ledger: Records, use: Use = 'stored'): Promise<Estimate> {
    const early = new Evaluation(this, ledger, this.window.earliest, use)
    const value = await early.run(expression, subject)
    const { sequence } = early
    if (early.inDoubt) return { kind: 'unknown', value: value ?? null, sequence }
    const late = early.isTimed ? new Evaluation(this, ledger, this.window.latest, use) : undefined
    const latest = late ? await late.run(expression, subject) : value
    if (value === undefined || latest === undefined)
      return { kind: value === latest ? 'fails' : 'unknown', value: null }
    return sameJson(value, latest) ? { kind: 'exact', value, sequence } : { kind: 'timed', value, latest, sequence }
  }

  /**
   * Evaluates a condition. `surely` is undefined where verify cannot know the answer, and `likely` is the answer for
   * the records that it does know.
   */
  async holds(
    expression: Evaluable,
    subject: Subject,
    ledger: Records,
  ): Promise<{ surely?: boolean; likely: boolean; fails: boolean }> {
    const { kind, value } = await this.estimate(expression, subject, ledger, 'condition')
    return { surely: kind === 'exact' ? value === true : undefined, likely: value === true, fails: kind === 'fails' }
  }

  async select(selects: Expression, subject: Subject, ledger: Records, resource: Resource): Promise<Selected> {
    const evaluation = new Evaluation(this, ledger, this.window.earliest, 'condition')
    const { entries, ...reach } = await evaluation.search(selects, subject, resource)
    const found = []
    for (const entry of entries) {
      const { surely } = await this.holds(selects, { ...subject, other: entry }, ledger)
      if (surely !== false) found.push({ entry, isSure: surely === true })
    }
    return { found, ...reach }
  }

  /** The records that `ways` lead to from any of `entries`, and whether there may be others that verify does not know. */
  async follow(
    ways: readonly WayBack[],
    entries: readonly Entry[],
    ledger: Records,
  ): Promise<{ found: Set<Entry>; inDoubt: boolean }> {
    const evaluation = new Evaluation(this, ledger, this.window.earliest, 'condition')
    const found = new Set<Entry>()
    for (const { steps } of ways) {
      let reached = entries
      for (const step of steps)
        reached = (await Promise.all(reached.map((entry) => evaluation.take(step, entry)))).flat()
      for (const entry of reached) found.add(entry)
    }
    return { found, inDoubt: evaluation.inDoubt }
  }
}

/** One run of one expression, and of the derived fields that it reads. */
class Evaluation {
  inDoubt = false
  isTimed = false
  sequence: string | undefined

  constructor(
    private readonly evaluator: Evaluator,
    private readonly ledger: Records,
    private readonly now: number,
    private readonly use: Use,
  ) {}

  /** Evaluates the expression. Returns undefined if it fails. */
  async run(expression: Evaluable, subject: Subject): Promise<Json | undefined> {
    try {
      return await this.#evaluate(expression, subject)
    } catch (error) {
      if (error instanceof ExpressionFailed) return undefined
      throw error
    }
  }

  async take(step: Step, from: Entry): Promise<Entry[]> {
    const { contract } = this.evaluator
    const { name, id } = step.to
    if (step.by === 'reference') {
      this.inDoubt ||= !isNew(from) && !this.#knowsAll(name, [])
      const refers = (entry: Entry): boolean =>
        referencesOf(contract, entry).some((each) => each.resource === from.resource.name && each.id === idOf(from))
      return this.ledger.of(name).filter((entry) => !isGone(entry) && refers(entry))
    }
    const { terms } =
      step.by === 'scan' ? { terms: [] } : await step.back.narrow({ other: from.fields }, this.#host(from))
    if (terms === 'never') return []
    const found = this.#existing(name, (entry) => terms.every((term) => mayPass(entry, term)))
    const isById = found.length > 0 && terms.some(({ field, test }) => field === id.name && test === 'equals')
    this.inDoubt ||= !isById && !this.#knowsAll(name, terms)
    return found
  }

  /** The records that pass what a store could test of an effect's `Selects`. */
  async search(
    selects: Expression,
    subject: Subject,
    { name, id, fields }: Resource,
  ): Promise<Omit<Selected, 'found'> & { entries: Entry[] }> {
    const program = programFor(this.evaluator.contract, selects)
    const narrowing = await program.narrow(await this.#bind(selects, program, subject), this.#host(subject.self))
    const terms = this.inDoubt ? [] : narrowing.terms
    if (terms === 'never') return { entries: [], isWhole: true, isTied: true }
    const entries = this.#existing(name, (entry) => !entry.isRemoved && terms.every((term) => mayPass(entry, term)))
    const exact = terms.flatMap((term) => (term.test === 'equals' ? [term] : []))
    const isById = exact.some(
      ({ field, value }) =>
        field === id.name && (isUnlikely(id.schema, value) || entries.some((entry) => idOf(entry) === value)),
    )
    const isTied = exact.some(({ field, value }) =>
      this.ledger.of(fields.get(field)?.schema.reference ?? '').some((one) => idOf(one) === value && !one.isBorrowed),
    )
    return { entries, isWhole: isById || this.#knowsAll(name, terms), isTied }
  }

  async #evaluate(expression: Evaluable, subject: Subject): Promise<Json> {
    const program = expression.program ?? programFor(this.evaluator.contract, expression)
    return program.evaluate(await this.#bind(expression, program, subject), this.#host(subject.self))
  }

  async #bind(expression: Expression, program: Program, { self, old, other, ...plain }: Subject): Promise<Bindings> {
    const { caller } = this.evaluator
    this.inDoubt ||=
      BY_CHANCE.test(expression.text) || program.uses('origin') || (program.uses('caller') && !isKnown(caller))
    this.isTimed ||= /\bnow\b/.test(expression.text)
    const record = (name: string, entry: Entry | undefined): Promise<JsonObject> | undefined =>
      entry && program.uses(name) ? this.#read(entry, program.fieldsOf(name)) : undefined
    const records = {
      self: await record('self', self),
      old: await record('old', old),
      other: await record('other', other),
    }
    return { ...plain, ...records, caller: callerValue(caller), origin: '' }
  }

  async #read(entry: Entry, names: ReadonlySet<string>): Promise<JsonObject> {
    const record = { ...entry.fields }
    this.inDoubt ||= entry.lifecycle === 'lost'
    for (const name of names) {
      const field = entry.resource.fields.get(name)
      const derivation = field?.rules.has('derived') ? ifStated(field.serverSets) : undefined
      if (derivation) setOwn(record, name, await this.#evaluate(derivation, { self: entry }))
      // An unseen id leaves a condition in no doubt: it only has to differ from the others, as a sample does.
      else this.inDoubt ||= entry.unseen.has(name) && !(this.use === 'condition' && field === entry.resource.id)
    }
    return record
  }

  #host(self: Entry | undefined): Host {
    const drawn = (): Random => {
      this.inDoubt = true
      return SAMPLES
    }
    return {
      now: this.now,
      // Only the branch that calls any() is in doubt.
      get random() {
        return drawn()
      },
      records: async (resource, terms, fields) => {
        this.inDoubt ||= !this.#knowsAll(resource, terms)
        const found = this.#existing(resource, (entry) => terms.every((term) => mayPass(entry, term)))
        return Promise.all((await this.#readable(found)).map((entry) => this.#read(entry, fields)))
      },
      get: async (resource, id, fields) => {
        const entry = this.#existing(resource, (candidate) => idOf(candidate) === id).at(-1)
        this.inDoubt ||= !entry
        const [readable] = await this.#readable(entry ? [entry] : [])
        return readable && this.#read(readable, fields)
      },
      sequence: async (key) => this.#next(self, key),
    }
  }

  async #readable(entries: readonly Entry[]): Promise<readonly Entry[]> {
    if (this.use !== 'shown') return entries
    const test = new Evaluation(this.evaluator, this.ledger, this.now, 'condition')
    const kept = new Set(entries)
    for (const self of entries) {
      for (const row of self.resource.visibleIf) {
        if (isOpen(row)) this.inDoubt = true
        else if ((await test.run(row, { self })) !== true) kept.delete(self)
      }
    }
    this.inDoubt ||= test.inDoubt
    this.isTimed ||= test.isTimed
    return [...kept]
  }

  #existing(resource: string, fits: (entry: Entry) => boolean): Entry[] {
    return this.ledger
      .of(resource)
      .filter((entry) => fits(entry) && !isGone(entry) && isInTenantOf(entry, this.evaluator.caller))
  }

  /**
   * Whether the ledger has every record that a search could find. It does if the caller saw none at the start, or if a
   * term names a unique value that verify made up, or a record of verify's, to which nobody else refers.
   */
  #knowsAll(name: string, terms: readonly Term[]): boolean {
    const { contract, caller } = this.evaluator
    const resource = resourceNamed(contract, name)
    const owner = fieldWith(resource, 'owner')
    const exact = terms.flatMap((term) => (term.test === 'equals' || term.test === 'has' ? [term] : []))
    const isMine = exact.some(({ field, value }) => field === owner?.name && value === caller?.id)
    if (this.ledger.knowsAll(name, caller) && (!owner || isMine)) return true
    return exact.some(({ field: fieldName, value }) => {
      const field = resource.fields.get(fieldName)
      if (!field) return false
      const target = field.schema.reference ?? flatten(field.schema).items?.reference
      if (target === undefined) return field.rules.has('unique') && isUnlikely(field.schema, value)
      return this.ledger.of(target).some((entry) => idOf(entry) === value && isNew(entry))
    })
  }

  #next(self: Entry | undefined, key: Scalar | undefined): number {
    const fields = [...(self?.resource.fields.values() ?? [])]
    const drawers = fields.filter(({ serverSets }) => ifStated(serverSets)?.text.includes('sequence('))
    const isOurs = fields.some(
      ({ name, schema: { reference } }) =>
        reference &&
        self &&
        own(self.fields, name) === key &&
        this.ledger.of(reference).some((entry) => idOf(entry) === key && isNew(entry)),
    )
    const isCounted = key !== undefined && isOurs && drawers.length === 1
    this.sequence = JSON.stringify([self?.resource.name, this.evaluator.caller?.tenant, String(key), isCounted])
    const count = this.ledger.count(this.sequence)
    // A count of `null` means that the oracle has lost track of the sequence.
    this.inDoubt ||= !isCounted || count === null
    return (isCounted ? Number(count ?? 0) : SAMPLES.integer(1, 999_999)) + 1
  }
}

/** Whether only verify can have made records that refer to this one. */
const isNew = (entry: Entry): boolean => entry.lifecycle !== 'lost' && !entry.mayHaveChildren && !isCallersOwn(entry)

function mayPass(entry: Entry, term: Term): boolean {
  const field = entry.resource.fields.get(term.field)
  if (!field || field.rules.has('derived') || entry.unseen.has(term.field)) return true
  const isFixed = field.schema.reference !== undefined || field.rules.has('id')
  return (entry.lifecycle === 'lost' && !isFixed) || passes(field.schema, own(entry.fields, term.field), term)
}
