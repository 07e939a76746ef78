import { type Json, type JsonObject, own, sameJson } from '../../base/json.js'
import { remember } from '../../base/memo.js'
import { change } from '../../engine/change.js'
import { type Stored, type WriteContext, withDraft } from '../../engine/context.js'
import { create } from '../../engine/create.js'
import { evaluate } from '../../engine/evaluate.js'
import { withKeys } from '../../engine/made-up-values.js'
import { Refusal, reasonsFor } from '../../engine/refusal.js'
import { put } from '../../engine/save.js'
import { queryOf, recordIn, selectionIn, storedIn } from '../../engine/selection.js'
import type { Resource } from '../../model/resources.js'
import type { Row } from '../../store/store.js'
import { withContent } from '../files.js'
import { endpointsOf } from '../resource-names.js'
import { type Collection, levelsOf } from './collections.js'
import { inTypeOf, Linker } from './linker.js'
import { isKey } from './links.js'
import type { Step } from './plan.js'
import { attempt, bringToState } from './states.js'
import { schemaToFill, setsOnCreate, valuesFor, withFreeKeys } from './values.js'

/** The most records that the lists below all parents get together. Past it, each list is shorter. */
const MOST_BELOW_PARENTS = 500
const TRIES_FOR_A_RECORD = 24

/** The time in which a resource's records were created. */
export interface Period {
  readonly from: number
  readonly length: number
}

/** A record that was made, with what could not be done for it before the other resources had records. */
interface Made {
  readonly resource: Resource
  readonly seq: number
  readonly now: number
  readonly state: string | undefined
  readonly fixed: JsonObject
  readonly unlinked: JsonObject
}

/** Fills resources for one caller, in one transaction. It writes as a handler does, so every rule of parts 2 and 3 holds. */
export class FillRun {
  readonly #records = new Map<Resource, Promise<JsonObject[]>>()
  readonly #made: Made[] = []
  /** The values that keys have, each after its field's name. */
  #taken = new Set<string>()
  /** How many records of the present resource have been made. */
  #number = 0

  constructor(
    private readonly context: WriteContext,
    private readonly count: number,
  ) {}

  /**
   * Fills each empty list of a resource. `open` has the values of the levels that name no record, by prefix. Gives the
   * reason if a list is left short.
   */
  async fill(step: Step, open: ReadonlyMap<string, Json>, period: Period): Promise<string | undefined> {
    const { resource, home } = step
    const lists = await this.#listsOf(step, open)
    const share = Math.max(1, Math.floor(Math.max(MOST_BELOW_PARENTS, this.count) / lists.length))
    const wanted = home?.isSingle || resource.id.rules.has('owner') ? 1 : Math.min(this.count, share)
    this.#taken = new Set()
    this.#number = 0
    let refusal: Refusal | undefined
    for (const fixed of lists) {
      // A record that its list does not show, such as a draft, is kept but not counted.
      for (let shown = 0, made = 0; shown < wanted && made < (shown === 0 ? 1 : 4) * wanted; made++) {
        const part = Math.min(1, (this.#number + this.context.engine.random.fraction()) / (wanted * lists.length))
        const stored = await this.#add(step, fixed, period.from + Math.floor((part * period.length) / 1000) * 1000)
        if (stored instanceof Refusal) {
          refusal = stored
          break
        }
        if (await this.#isShown(step, stored.record)) shown++
      }
      if (refusal && this.#number === 0) break
    }
    if (!refusal) return undefined
    const reasons = reasonsFor(refusal, '').map(({ path, message }) => `${path.slice(1) || 'it'} ${message}`)
    return `${this.#number} of ${wanted * lists.length} ${resource.name} records were made. Of the next, ${reasons[0]}`
  }

  /** Makes the links and moves that needed later records, and starts each record's timers from the present. */
  async finish(): Promise<void> {
    for (const { resource, seq, now, state, fixed, unlinked } of this.#made.toReversed()) {
      const context = { ...this.context, now }
      let stored = storedIn((await context.store.row(seq)) as Row)
      const linker = new Linker(context, resource, this.#recordsOf, fixed, seq, stored.record)
      const linked = await linker.link(schemaToFill(context.contract)(resource), unlinked)
      const sent = Object.fromEntries(Object.entries(linked).filter(([name]) => !linker.unlinked.has(name)))
      if (Object.keys(sent).length > 0) {
        const changed = await attempt(context, () =>
          change(context, resource, stored, 'patch', { sent, trusted: true, actions: [] }),
        )
        if (!(changed instanceof Refusal)) stored = changed
      }
      if (state !== undefined) stored = await bringToState(context, resource, stored, state, this.#recordsOf)
      const draft = { resource, stored, record: { ...stored.record }, entered: this.context.now }
      if (context.contract.machines.has(resource.name)) await put(withDraft(this.context, draft))
    }
  }

  readonly #recordsOf = (resource: Resource): Promise<JsonObject[]> =>
    remember(this.#records, resource, async () => {
      const entries = await this.context.store.entries(queryOf(selectionIn(this.context, resource), {}))
      return entries.map(([, json]) => recordIn(json))
    })

  /** The values that the path gives, for each list of the step's home that is empty. */
  async #listsOf(step: Step, open: ReadonlyMap<string, Json>): Promise<JsonObject[]> {
    const { resource, home } = step
    const given = step.open.map(({ field, prefix }) => [field.name, inTypeOf(field.schema, open.get(prefix))] as const)
    const below = home?.parent ? await this.#belowParents(home) : [{}]
    const agreeing = below.filter((fixed) => given.every(([name, value]) => sameJson(own(fixed, name) ?? value, value)))
    const lists = (agreeing.length > 0 ? agreeing : below).map((fixed) => ({ ...Object.fromEntries(given), ...fixed }))
    const held: JsonObject[] = []
    for (const record of await this.#recordsOf(resource)) if (await this.#isShown(step, record)) held.push(record)
    const isIn = (fixed: JsonObject, record: JsonObject): boolean =>
      Object.entries(fixed).every(([name, value]) => sameJson(own(record, name), value))
    return lists.filter((fixed) => !held.some((record) => isIn(fixed, record)))
  }

  /** The values that put a record below each parent of a collection. */
  async #belowParents({ parent }: Collection): Promise<JsonObject[]> {
    const records = parent ? await this.#recordsOf(parent.resource) : []
    // Where the parent is the organisation, the others have runs of their own.
    const [, tenantKey] = [...(parent?.fields ?? [])].find(([{ rules }]) => rules.has('tenant')) ?? []
    const isOwn = (record: JsonObject): boolean =>
      !tenantKey || String(own(record, tenantKey.name)) === this.context.tenant
    return records.filter(isOwn).flatMap((record) => {
      const values = [...(parent?.fields ?? [])].map(([{ name, schema }, its]) => {
        const value = own(record, its.name)
        return [name, schema.items && value !== undefined ? [value] : (inTypeOf(schema, value) ?? value)] as const
      })
      return values.every(([, value]) => value !== undefined && value !== null) ? [Object.fromEntries(values)] : []
    })
  }

  async #isShown({ resource, selects }: Step, self: JsonObject): Promise<boolean> {
    return !selects || (await evaluate(this.context, selects, { shape: resource, self }).catch(() => true)) === true
  }

  /** Makes one record, with new values each time that a rule refuses it. */
  async #add(step: Step, inHome: JsonObject, time: number): Promise<Stored | Refusal> {
    const { resource, others } = step
    for (let tries = 0; ; tries++) {
      const turn = this.#number + tries
      let fixed = inHome
      for (const collection of others) {
        const agrees = (values: JsonObject): boolean =>
          Object.keys(values).every((name) => sameJson(own(fixed, name) ?? values[name], values[name]))
        const choices = (await this.#belowParents(collection)).filter(agrees)
        fixed = { ...choices[turn % choices.length], ...fixed }
      }
      // A rule may forbid two records to overlap in time.
      const now = time - (tries < 3 ? 0 : this.context.engine.random.integer(0, 600) * 3_600_000)
      const stored = await attempt(this.context, () => this.#create({ ...this.context, now }, resource, fixed, tries))
      if (!(stored instanceof Refusal) || tries === TRIES_FOR_A_RECORD) return stored
    }
  }

  async #create(writing: WriteContext, resource: Resource, fixed: JsonObject, tries: number): Promise<Stored> {
    const { contract } = writing
    const machine = contract.machines.get(resource.name)
    const values = valuesFor(writing, resource, this.#number + Math.floor(tries / 4), tries > TRIES_FOR_A_RECORD / 2)
    const free = Object.fromEntries(Object.entries(values).filter(([name]) => own(fixed, name) === undefined))
    const linker = new Linker(writing, resource, this.#recordsOf, fixed, this.#number + tries)
    const linked = await linker.link(schemaToFill(contract)(resource), free)
    const filed = await withContent(writing, resource, linked)
    const inPaths = endpointsOf(contract, resource, 'read').flatMap((read) => levelsOf(read, resource).slice(-1))
    const keys = [...resource.fields.values()].filter(
      (field) => isKey(field) || inPaths.some((level) => level.field === field),
    )
    const sent = await withKeys(writing, resource, { ...withFreeKeys(keys, filed, this.#taken), ...fixed })
    const context = { ...writing, inputs: { ...writing.inputs, input: sent } }
    const sets = setsOnCreate(contract, resource)
    const created = await create(context, resource, { sent, trusted: true, sets, actions: [] })
    const state = machine?.states[this.#number % machine.states.length]
    const stored =
      state === undefined ? created : await bringToState(context, resource, created, state, this.#recordsOf)
    for (const key of keys) this.#taken.add(`${key.name} ${own(stored.record, key.name)}`)
    const records = await this.#recordsOf(resource)
    records.push(stored.record)
    const unlinked = Object.fromEntries([...linker.unlinked].map((name) => [name, own(values, name)]))
    this.#made.push({ resource, seq: stored.row.seq, now: writing.now, state, fixed, unlinked })
    this.#number++
    return stored
  }
}
