import { entriesOf, isList, isObject, isScalar, type Json, own } from '../../base/json.js'
import { Random } from '../../base/random.js'
import { singular, wordsOf } from '../../base/words.js'
import { type Endpoint, nameOf } from '../../model/endpoints.js'
import type { Schema } from '../../model/schema.js'
import { flatten } from '../../schema/flatten.js'
import { isBinary } from '../../wire/multipart.js'
import { fromText, typesOf } from '../../wire/text-value.js'
import { innerSchema } from '../exchange/schemas.js'
import { objectOf } from '../oracle/values.js'
import type { SetupContext } from '../run/setup-context.js'
import { isAtRecord, type Place } from '../safety/addresses.js'
import { collectionOf } from '../safety/bystanders.js'
import { type Effect, effectOf, isReading } from '../safety/effects.js'
import { newMark } from '../safety/marks.js'
import { fits, freshName, freshValue, harmless, isNaming, NOWHERE, sample } from '../setup/samples.js'
import { allKinds, kindOf, kindsOfEndpoint, kindsOfName, overlap } from './kinds.js'
import type { MadeRecord } from './made-records.js'
import { matchesIn, type Need, nearness, STRONG } from './matching.js'
import { mayBorrow } from './order.js'
import { isId } from './records-shown.js'
import type { Sighting } from './sightings.js'
import type { Slot } from './slots.js'
import { quotedValues, statedValues } from './stated-values.js'

const MOST_REFERENCES = 3
const FREE_TEXT = /^(?:body|description|text|content|message|summary|comment|note|subject|reason)$/
/** Flags that, if true, may take something from other records or send something out. */
const FAR_REACHING =
  /^(?:default|primary|admin|super\w*|force|overwrite|replace|global|all|notify|send|delete|purge|exclusive)$/
const HOST = /^(?:host|hostname|domain|server|nameserver|fqdn)$/
/** A picture of one pixel, for a service that wants an upload to be a picture. */
const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=='

/** A value for a slot. A fresh one differs each time, so two requests that differ only in it are the same attempt. */
export interface Option {
  readonly value: Json
  readonly isFresh?: boolean
}

const lastWordOf = (name: string): string => singular(wordsOf(name).at(-1) ?? '')

const plain = (values: readonly (Json | undefined)[]): Option[] =>
  values.flatMap((value) => (value === undefined ? [] : [{ value }]))

const fresh = (values: readonly Json[]): Option[] => values.map((value) => ({ value, isFresh: true }))

export const isFreeText = (name: string): boolean => FREE_TEXT.test(lastWordOf(name))

/** The values to try in the slots of one request, the likeliest first. */
export class SlotValues {
  readonly isReading: boolean
  /** The record that the request changes, if it is sent to one of the run's own. */
  readonly target: MadeRecord | undefined
  readonly #effect: Effect

  constructor(
    private readonly context: SetupContext,
    private readonly endpoint: Endpoint,
    private readonly places: readonly Place[],
  ) {
    const { stated, made } = context.run
    this.#effect = effectOf(stated, endpoint)
    this.isReading = isReading(this.#effect)
    this.target = isAtRecord(stated, endpoint) && !this.isReading ? made.at(places.at(-1)?.address ?? '') : undefined
  }

  /** What the user or a link gives for a slot. */
  given({ name, schema, pointer }: Slot): Json | undefined {
    // A create with the id of an existing record might overwrite it.
    const given =
      pointer.startsWith('/body') && isId(name) ? undefined : own(this.context.run.options.params ?? {}, name)
    return given === undefined
      ? this.linked({ name, schema })
      : fromText(String(given), flatten(schema).items ?? schema)
  }

  linked({ name, schema }: Pick<Slot, 'name' | 'schema'>): Json | undefined {
    const linked = own(this.context.run.sightings.linkedTo(nameOf(this.endpoint)), name)
    return linked === undefined ? undefined : harmless(linked, schema)
  }

  /** A value from an example or a sample, made fit to send. Its ids may be those of somebody's records. */
  defused(value: Json, schema: Schema, name: string): Json {
    if (this.isReading) return value
    const withoutIds = (inner: Json, of: Schema, key: string): Json => {
      if (isList(inner)) return inner.map((item) => withoutIds(item, innerSchema(of, 0) ?? {}, key))
      if (isObject(inner))
        return objectOf(
          entriesOf(inner).map(([step, member]) => [step, withoutIds(member, innerSchema(of, step) ?? {}, step)]),
        )
      if (inner === null || !isId(lastWordOf(key)) || flatten(of).enum) return inner
      return freshValue({ type: typeof inner === 'string' ? 'string' : 'integer', ...flatten(of) }, key)
    }
    return harmless(withoutIds(value, schema, name), schema, name)
  }

  /** What the record has now. An update sends that back, so that it keeps its address and its state. */
  current({ name, schema }: Slot): Json | undefined {
    const value = schema.reference === undefined || !isId(name) ? this.target && own(this.target.values, name) : null
    return value !== undefined && value !== null && value !== '' && fits(schema, value) ? value : undefined
  }

  forScalar(slot: Slot, isRich: boolean): Option[] {
    const { name, schema, description } = slot
    const known = plain([this.given(slot), isFreeText(name) ? undefined : this.current(slot)])
    if (typesOf(schema).has('boolean')) return [...known, ...plain(this.#flags(slot, isRich))]
    const { stated: contract, sightings, transport } = this.context.run
    if (name.toLowerCase() === 'if-match') return plain([sightings.tagAt(this.places.at(-1)?.address ?? ''), '*'])
    const stated = [...statedValues(schema, slot.examples), ...quotedValues(schema, description)]
    const options = [...known, ...(flatten(schema).enum ? plain(stated) : this.#open(slot, stated))]
    const collection = collectionOf(contract, this.endpoint, this.places)
    const isTaken = (value: Json): boolean => this.#isCreate && transport.gate.bystanders.has(collection, name, value)
    const isFirst = (value: Json, index: number): boolean => options.findIndex((one) => one.value === value) === index
    const free = options.filter(({ value }, index) => fits(schema, value) && isFirst(value, index) && !isTaken(value))
    return options.some(({ value }) => isTaken(value)) && !flatten(schema).enum
      ? [...free, ...fresh([freshValue(schema, name)])]
      : free
  }

  get #isCreate(): boolean {
    return this.#effect.kind === 'create'
  }

  #flags({ name, schema }: Slot, isRich: boolean): Json[] {
    const usual = flatten(schema).default ?? (isRich && this.#isCreate)
    return wordsOf(name).some((word) => FAR_REACHING.test(word)) ? [false] : [usual, !usual]
  }

  /** The values for a slot that has no list of choices. */
  #open(slot: Slot, stated: readonly Json[]): Option[] {
    const { name, schema, pointer } = slot
    const { strong, weak } = this.references(slot)
    const sampled = sample(schema, name, Random.seeded(`${this.context.run.seed} ${pointer}`), this.context.now)
    const numbers = typeof sampled === 'number' ? [1, 0] : []
    if (this.isReading) return plain([...strong, ...stated, ...weak, ...numbers.slice(0, 1), sampled])
    if (this.#isKey(slot) && this.#isCreate && this.#isOwnKind(name) && typesOf(schema).has('string'))
      return fresh([freshName(schema, name)]).concat(plain(strong))
    if (this.#isKey(slot)) return [...plain([...strong, ...weak]), ...fresh([freshValue(schema, name)])]
    const names = this.#names(slot, stated)
    const others = plain([...stated.map((value) => harmless(value, schema, name)), ...weak, sampled, ...numbers])
    // A create under the name in an example might overwrite a record of that name.
    if (this.namesNew(slot)) return [...names, ...plain(strong), ...(this.#isBelowOwn ? others : [])]
    const isText =
      slot.carriesMark || isFreeText(name) || flatten(schema).format === 'email' || HOST.test(lastWordOf(name))
    return [
      ...fresh(this.#encoded(slot)),
      ...(isText ? names : []),
      ...plain(strong),
      ...(isNaming(name) ? plain(stated) : []),
      ...(isNaming(name) ? names : []),
      ...others,
      ...names,
    ]
  }

  get #isBelowOwn(): boolean {
    return this.places.some(({ address }) => this.context.run.made.at(address))
  }

  /** Whether a slot holds the id of a record, by its name, its description or the collection that it is named after. */
  #isKey({ name, schema, description }: Slot): boolean {
    if (isId(lastWordOf(name)) || schema.reference !== undefined) return true
    const isDescribed = wordsOf(description)
      .slice(0, 6)
      .some((word) => isId(singular(word)))
    return (
      typesOf(schema).has('integer') && (isDescribed || overlap(kindsOfName(name), allKinds(this.context.run.stated)))
    )
  }

  /** The values of other records that a slot may refer to. A write refers only to the run's own, or to a parent. */
  references({ name, schema, description }: Slot): { strong: Json[]; weak: Json[] } {
    const { run } = this.context
    const kinds = schema.reference === undefined ? kindsOfName(name) : [kindOf(schema.reference)]
    const need: Need = { name, schema, description, kinds }
    const isBorrowing = this.#isCreate && !this.#effect.mayAct && !this.namesNew({ name }) && mayBorrow(run, kinds)
    const isUsable = (sighting: Sighting): boolean =>
      this.isReading ||
      (isBorrowing && overlap(kinds, sighting.kinds)) ||
      (sighting.origin === 'attached' &&
        nearness(sighting, this.places) >= this.places.length - 0.5 &&
        this.#isBelowOwn)
    const scored = [...run.made.live, ...run.sightings.all.filter(isUsable)].flatMap((sighting) => {
      const [match] = sighting === this.target ? [] : matchesIn(need, sighting)
      if (!match) return []
      const isInPath = this.places.some(({ address }) => run.made.at(address) === sighting)
      const near = isInPath ? this.places.length - 0.25 : nearness(sighting, this.places)
      // A member of the same name in an unrelated record is mostly no reference, as with `color` or `priority`.
      const isOfKind = overlap(kinds, sighting.kinds)
      const isStrong = isOfKind ? match.score > 3 : match.score >= STRONG && isId(lastWordOf(name))
      return [{ value: match.value, isStrong, rank: near * 4 + match.score + (sighting.origin === 'made' ? 2 : 0) }]
    })
    const best = (isStrong: boolean): Json[] =>
      [
        ...new Set(
          scored
            .filter((one) => one.isStrong === isStrong)
            .sort((a, b) => b.rank - a.rank)
            .map(({ value }) => value),
        ),
      ].slice(0, MOST_REFERENCES)
    return { strong: best(true), weak: best(false) }
  }

  /** Whether a slot names the record that is being made, and not another, as `pool_name` may. */
  namesNew({ name }: Pick<Slot, 'name'>): boolean {
    const [first, ...more] = wordsOf(name)
    const isOwn = overlap(kindsOfName(name), kindsOfEndpoint(this.context.run.stated, this.endpoint))
    return isNaming(name) && first !== 'old' && (more.length === 0 || first === 'new' || isOwn)
  }

  /** Whether a name such as `shelfId` is that of the endpoint's own sort of record, and not as in `parent_shelf_id`. */
  #isOwnKind(name: string): boolean {
    return kindsOfName(name)[0] === kindsOfEndpoint(this.context.run.stated, this.endpoint)[0]
  }

  /** New names: in the form of each example, and then plain. */
  #names({ name, schema }: Slot, stated: readonly Json[]): Option[] {
    if (!typesOf(schema).has('string') || /^(?:date|time)/.test(flatten(schema).format ?? '')) return []
    const hosts = stated.flatMap((value) =>
      isScalar(value) && /^(?:[\w-]+\.)+[a-z]{2,}\.$|^(?:[\w-]+\.)+(?:com|org|net|io)$/i.test(String(value))
        ? [`${newMark()}.${NOWHERE}${String(value).endsWith('.') ? '.' : ''}`]
        : [],
    )
    const joined = stated.slice(0, 1).flatMap((value) => [`${value}${newMark()}`, `${newMark()}${value}`])
    const asHost = HOST.test(lastWordOf(name)) ? [`${newMark()}.${NOWHERE}`] : []
    const marked = [freshName(schema, name), ...(isNaming(name) ? joined : [])].map((value) =>
      harmless(value, schema, name),
    )
    return fresh([...hosts.slice(0, 1), ...asHost, ...marked].filter((value) => fits(schema, value)))
  }

  /** Content in base64, where the contract says in words that it wants that. */
  #encoded({ name, schema, description }: Slot): Json[] {
    if (isBinary(schema) || !/base-?64/i.test(`${name} ${description} ${flatten(schema).format}`)) return []
    const text = Buffer.from(`${newMark()} ${newMark()}`).toString('base64')
    return /image|avatar|picture|photo|logo|icon/i.test(`${name} ${description}`) ? [PIXEL, text] : [text]
  }
}
