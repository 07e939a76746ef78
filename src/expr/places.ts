import { lazy, memo, remember } from '../base/memo.js'
import { occasionAt } from '../model/consequences.js'
import type { Contract } from '../model/contract.js'
import { type Effect, isCause } from '../model/effects.js'
import type { Endpoint } from '../model/endpoints.js'
import type { Errors } from '../model/errors.js'
import type { Assignment, Expression, Guard, Template } from '../model/expression.js'
import { ifStated, isOpen, type OrOpen } from '../model/open.js'
import { type Field, isResource, type Shape } from '../model/resources.js'
import type { Schema } from '../model/schema.js'
import { type Transition, timeOf } from '../model/states.js'
import { analyse } from './analyse.js'
import {
  callerSchema,
  ERROR,
  EVENT,
  eventRecordSchema,
  hasInput,
  inputSchema,
  ORIGIN,
  PAGE,
  paramsSchema,
  selfSchema,
  shapeFor,
  shownSchema,
} from './names.js'
import type { Scope } from './program.js'
import { itemType } from './types.js'

type PlaceKind =
  | 'Fill'
  | 'For each'
  | 'Server sets'
  | 'derived'
  | 'Sets'
  | 'guard'
  | 'Selects'
  | 'Visible if'
  | 'After'
  | 'was'
  | 'Request body'
  | 'reply'
  | 'Message'

/** Where an expression or a template stands in a contract. */
export interface Place {
  readonly kind: PlaceKind
  /** What `self` is, where it is always the same. */
  readonly shape?: Shape
  /** In an effect, the resource that it writes. */
  readonly other?: Shape
  /** The field that takes the value. */
  readonly field?: Field
  /** The endpoints whose own cell it is. */
  readonly endpoints: readonly Endpoint[]
  readonly scope: () => Scope
}

/** For each name, the schemas that its value may have. They are worked out only if an expression uses the name. */
type Names = Readonly<Record<string, (() => readonly Schema[]) | undefined>>

type Facts = Pick<Place, 'shape' | 'other' | 'field'> & { readonly endpoint?: Endpoint }

/** The place of every expression and template in a contract. One that is used in several ways gets the names of all. */
export const placesOf: (contract: Contract) => ReadonlyMap<Expression | Template, Place> = memo((contract: Contract) =>
  new Survey(contract).all(),
)

/** A record that an earlier contract stored. This contract does not know its members or their types. */
const AS_STORED: Schema = { type: 'object', additionalProperties: {} }

const CREATES = ['create', 'put']
const READS = ['read', 'list', 'delete']

const actionOf = ({ does }: Endpoint): string => {
  if (isOpen(does)) return 'custom'
  return does.kind === 'move' ? does.move : does.kind
}

/**
 * Whether an action performs a move. `replace` and `put` count as `update`, and `put` also as `create` and `replace`.
 */
const makes = (action: string, move: string): boolean =>
  action === move ||
  (action === 'put' && (move === 'create' || move === 'replace')) ||
  (move === 'update' && (action === 'put' || action === 'replace'))

const fixed = (schemas: Readonly<Record<string, Schema>>): Names =>
  Object.fromEntries(Object.entries(schemas).map(([name, schema]) => [name, () => [schema]]))

class Survey {
  readonly #places = new Map<Expression | Template, Place & { endpoints: Endpoint[]; uses: (() => Names)[] }>()
  readonly #caller = lazy(() => [callerSchema(this.contract)])
  readonly #byShape = new Map<Shape | undefined, Endpoint[]>()

  constructor(private readonly contract: Contract) {}

  all(): ReadonlyMap<Expression | Template, Place> {
    const { contract } = this
    const byErrors = new Map<Errors, Endpoint[]>([[contract.errors, []]])
    for (const endpoint of contract.endpoints) {
      remember(this.#byShape, shapeFor(contract, endpoint), () => []).push(endpoint)
      remember(byErrors, endpoint.errors, () => []).push(endpoint)
    }
    for (const shape of contract.shapes.values()) this.shape(shape)
    for (const { resource, transitions } of contract.machines.values()) {
      for (const transition of transitions) this.transition(contract.shapes.get(resource), transition)
    }
    for (const endpoint of contract.endpoints) this.endpoint(endpoint)
    for (const effect of contract.effects) this.effect(effect)
    this.events()
    for (const [errors, endpoints] of byErrors) this.errors(errors, endpoints)
    for (const change of contract.versioning.changes) {
      const shape = contract.shapes.get(change.shape)
      if (change.kind === 'removed') this.note(change.was, 'was', { shape }, () => this.reading(shape))
    }
    return this.#places
  }

  private shape(shape: Shape): void {
    const writers = (wanted: (action: string) => boolean): Endpoint[] =>
      isResource(shape) ? this.endpointsOf(shape, wanted) : [...this.contract.endpoints]
    const written = (): Names =>
      this.writing(
        shape,
        writers((action) => !READS.includes(action)),
        true,
      )
    const created = (): Names =>
      this.writing(
        shape,
        writers((action) => CREATES.includes(action)),
        false,
      )
    for (const field of shape.fields.values()) {
      const { serverSets, rules } = field
      if (rules.has('derived')) this.note(serverSets, 'derived', { shape, field }, () => this.reading(shape))
      else this.note(serverSets, 'Server sets', { shape, field }, rules.has('recomputed') ? written : created)
      this.note(field.fill, 'Fill', { shape, field }, () => ({
        self: () => [selfSchema(shape)],
        old: () => [AS_STORED],
      }))
    }
    for (const rule of shape.mustHold) this.rules(rule, [], { shape }, written)
    for (const rule of shape.visibleIf)
      this.note(rule, 'Visible if', { shape }, () => ({ self: () => [selfSchema(shape)], caller: this.#caller }))
  }

  private transition(shape: Shape | undefined, { move, after, guard, sets }: Transition): void {
    this.note(timeOf({ after }), 'After', { shape }, () => ({ self: () => [selfSchema(shape)] }))
    this.rules(guard, sets, { shape }, () => {
      const endpoints = this.endpointsOf(shape, (action) => makes(action, move))
      const names = this.writing(shape, endpoints, move !== 'create')
      return after !== undefined && endpoints.length === 0 ? { ...names, input: undefined, params: undefined } : names
    })
  }

  private endpoint(endpoint: Endpoint): void {
    const { contract } = this
    const { selects, guard, sets, templates } = endpoint
    const [shape, action] = [shapeFor(contract, endpoint), actionOf(endpoint)]
    const facts = { shape, endpoint }
    const names = (): Names => this.writing(shape, [endpoint], !['create', 'read', 'list'].includes(action))
    const hasRecord = isOpen(endpoint.does) || (action !== 'list' && 'resource' in endpoint.does)
    this.note(selects, 'Selects', facts, () => ({ ...names(), old: undefined }))
    this.rules(guard, sets, facts, hasRecord ? names : () => ({ ...names(), self: undefined, old: undefined }))
    const shown = (): Schema => shownSchema(contract, endpoint)
    this.note(templates.request, 'Request body', { endpoint }, () => ({ input: () => [{}] }))
    this.note(templates.item, 'reply', { endpoint }, () => ({ self: () => [shown()], ...fixed(ORIGIN) }))
    this.note(templates.reply, 'reply', { endpoint }, () => ({
      ...names(),
      self: undefined,
      old: undefined,
      ...fixed(ORIGIN),
    }))
    this.note(templates.list, 'reply', { endpoint }, () => ({
      items: () => [{ type: 'array', items: shown() }],
      ...fixed(PAGE),
      ...fixed(ORIGIN),
      params: () => [paramsSchema(contract, endpoint)],
    }))
  }

  private effect({ when, onlyIf, forEach, does, selects, sets }: Effect): void {
    const { contract } = this
    const other = isOpen(does) ? undefined : contract.shapes.get(does.resource)
    const record = { other: () => [selfSchema(other)] }
    const item = forEach && lazy(() => [isOpen(forEach) ? {} : this.itemOf(forEach)])
    for (const cause of ifStated(when) ?? [undefined]) {
      const shape = cause && contract.shapes.get(cause.resource)
      const names = lazy((): Names => {
        const endpoints = (cause ? this.endpointsOf(shape, () => true) : []).filter((endpoint) => {
          const occasion = occasionAt(endpoint)
          return cause && occasion && isCause(cause, occasion)
        })
        return { ...this.writing(shape, endpoints, true), action: () => [{ type: 'string' }] }
      })
      this.note(onlyIf, 'guard', {}, names)
      this.note(forEach, 'For each', {}, names)
      this.note(selects, 'Selects', { other }, () => ({ ...names(), item, ...record }))
      for (const { field, value } of ifStated(sets) ?? [])
        this.note(value, 'Sets', { other, field: other?.fields.get(field) }, () => ({
          ...names(),
          item,
          ...(does.kind === 'update' && record),
        }))
    }
  }

  /** The schema of the items of a list that has been noted. */
  private itemOf(list: Expression): Schema {
    const place = this.#places.get(list)
    return place ? itemType(analyse(list.text, place.scope()).type).schema : {}
  }

  private events(): void {
    const { contract } = this
    const { rules, body } = contract.events
    const shapes = new Set<Shape | undefined>()
    for (const { when, onlyIf } of rules) {
      const triggers = ifStated(when) ?? []
      for (const trigger of triggers.length > 0 ? triggers : [undefined]) {
        const shape = trigger && contract.shapes.get(trigger.resource)
        const endpoints = (): Endpoint[] => this.endpointsOf(shape, (action) => makes(action, trigger?.action ?? ''))
        this.note(onlyIf, 'guard', {}, () => this.writing(shape, endpoints(), true))
        shapes.add(shape)
      }
    }
    const records = (): Schema[] => [...shapes].map((shape) => (shape ? eventRecordSchema(contract, shape) : {}))
    this.note(body, 'reply', {}, () => ({ event: () => [EVENT], self: records, old: records, ...fixed(ORIGIN) }))
  }

  private errors({ rules, body }: Errors, endpoints: readonly Endpoint[]): void {
    const records = (): Schema[] => [...this.contract.shapes.values()].filter(isResource).map(selfSchema)
    const names = (): Names => ({
      ...this.writing(undefined, endpoints, true),
      self: records,
      old: records,
      ...fixed(ORIGIN),
    })
    this.note(body, 'reply', {}, () => fixed(ERROR))
    for (const rule of rules) {
      this.note(rule.body, 'reply', {}, () => fixed(ERROR))
      this.note(rule.message, 'Message', {}, names)
    }
  }

  private rules(
    guard: OrOpen<Guard> | undefined,
    sets: OrOpen<readonly Assignment[]>,
    facts: Facts,
    names: () => Names,
  ): void {
    this.note(ifStated(guard)?.holds, 'guard', facts, names)
    for (const { field, value } of ifStated(sets) ?? [])
      this.note(value, 'Sets', { ...facts, field: facts.shape?.fields.get(field) }, names)
  }

  private endpointsOf(shape: Shape | undefined, wanted: (action: string) => boolean): Endpoint[] {
    return (this.#byShape.get(shape) ?? []).filter((endpoint) => wanted(actionOf(endpoint)))
  }

  /** The names in scope when a record is read: no more than these, since some reads have no request at all. */
  private reading(shape: Shape | undefined): Names {
    return { self: () => [selfSchema(shape)], caller: this.#caller, ...fixed(ORIGIN) }
  }

  /**
   * The names in scope when a record is written. With no endpoints the request is unknown, so any member of `input` or
   * `params` is accepted.
   */
  private writing(shape: Shape | undefined, endpoints: readonly Endpoint[], hasOld: boolean): Names {
    const { contract } = this
    const self = (): Schema[] => [selfSchema(shape)]
    const senders = endpoints.filter(hasInput)
    const input = (): Schema[] => senders.map((endpoint) => inputSchema(contract, endpoint))
    return {
      self,
      old: hasOld ? self : undefined,
      input: senders.length > 0 || endpoints.length === 0 ? input : undefined,
      params: () => endpoints.map((endpoint) => paramsSchema(contract, endpoint)),
      caller: this.#caller,
    }
  }

  private note(
    cell: OrOpen<Expression | Template> | undefined,
    kind: PlaceKind,
    facts: Facts,
    names: () => Names,
  ): void {
    if (cell === undefined || isOpen(cell)) return
    const { shape, other, field, endpoint } = facts
    const place = remember(this.#places, cell, () => {
      const uses: (() => Names)[] = []
      const scope = lazy(() => ({
        contract: this.contract,
        names: merged(uses.map((use) => use())),
        result: resultFor(kind, field),
        selects: kind === 'Selects' || kind === 'Visible if',
        subject: other && 'other',
      }))
      return { kind, shape, other, field, endpoints: [], uses, scope }
    })
    place.uses.push(names)
    if (endpoint) place.endpoints.push(endpoint)
  }
}

function resultFor(kind: PlaceKind, field: Field | undefined): Schema | undefined {
  if (kind === 'guard' || kind === 'Selects' || kind === 'Visible if') return { type: 'boolean' }
  if (kind === 'For each') return { type: 'array', nullable: true }
  if (kind === 'Message') return { type: 'string' }
  return field && { ...field.schema, nullable: field.schema.nullable || !field.required }
}

function merged(all: readonly Names[]): Map<string, Schema> {
  const names = new Set(all.flatMap((one) => Object.keys(one).filter((name) => one[name])))
  return new Map(
    [...names].map((name) => {
      const branches = lazy(() => [...new Set(all.flatMap((one) => one[name]?.() ?? []))])
      const union: Schema = {
        get anyOf(): readonly Schema[] {
          return branches()
        },
      }
      return [name, union]
    }),
  )
}
