import type { Awaitable } from '../base/awaitable.js'
import { messageOf } from '../base/failure.js'
import {
  isScalar,
  type Json,
  type JsonObject,
  type MutableObject,
  own,
  type Scalar,
  setOwn,
  stringifyJson,
} from '../base/json.js'
import { memo, remember } from '../base/memo.js'
import { showPosition } from '../base/position.js'
import type { Random } from '../base/random.js'
import { ExpressionFailed } from '../expr/failed.js'
import type { Bindings, Host, Reads } from '../expr/program.js'
import { programFor } from '../expr/programs.js'
import type { Caller } from '../model/authentication.js'
import { type Contract, resourceNamed } from '../model/contract.js'
import type { Expression } from '../model/expression.js'
import { ifStated, isOpen } from '../model/open.js'
import type { Field, Resource, Shape } from '../model/resources.js'
import type { Term } from '../model/term.js'
import { validate } from '../schema/validate.js'
import type { Holder } from '../store/store.js'
import { batchesIn } from './batches.js'
import type { Context, Engine, Subject } from './context.js'
import { forShowing, forVisibleIf, hidesFromExpressions } from './hiding.js'
import { isKey } from './layout.js'
import { editShapes, fieldsHolding } from './nesting.js'
import { internal, Refusal } from './refusal.js'
import { forWholeTenant, holderOf, recordIn, selectionIn } from './selection.js'

/** Gives the next number for a key. Only a write has one. */
export type Sequence = (key: Scalar | undefined) => Awaitable<number>

/** The store, as expressions see it. */
export class StoreHost implements Host {
  readonly now: number
  readonly random: Random

  constructor(
    private readonly context: Context,
    private readonly next?: Sequence,
  ) {
    this.now = context.now
    this.random = context.engine.random
  }

  records(name: string, terms: readonly Term[], fields: ReadonlySet<string>): Promise<readonly JsonObject[]> {
    const read = (): Promise<JsonObject[]> => recordsAfterWrite(forWholeTenant(this.context), name, terms, fields)
    const { fetched, tenant = null } = this.context
    if (!fetched) return read()
    if (fetched.size > MOST_REMEMBERED) fetched.clear()
    return remember(fetched, stringifyJson([name, tenant, terms.map((term) => Object.values(term)), [...fields]]), read)
  }

  count(name: string, terms: readonly Term[]): Awaitable<number | undefined> {
    const { contract, store, draft, snapshot } = this.context
    const resource = resourceNamed(contract, name)
    // The store has not seen the draft yet.
    if (draft?.resource === resource || snapshot?.[name]) return undefined
    if (hidesFromExpressions(this.context, resource)) return undefined
    if (!terms.every(({ field }) => field !== resource.id.name && isKey(contract, resource, field))) return undefined
    return store.count(selectionIn(forWholeTenant(this.context), resource, terms))
  }

  async get(name: string, id: Scalar, fields: ReadonlySet<string>): Promise<JsonObject | undefined> {
    const field = resourceNamed(this.context.contract, name).id.name
    const within = async (context: Context): Promise<JsonObject | undefined> =>
      (await recordsAfterWrite(context, name, [{ field, test: 'equals', value: id }], fields)).find(
        (record) => String(own(record, field)) === String(id),
      )
    // Two owners may have chosen the same id.
    return (await within(this.context)) ?? within(forWholeTenant(this.context))
  }

  sequence(key: Scalar | undefined): Awaitable<number> {
    if (!this.next) throw internal(new Error('sequence() can only give the value of a stored field'))
    return this.next(key)
  }
}

const DEEPEST = 64
const MOST_REMEMBERED = 8

async function recordsAfterWrite(
  context: Context,
  name: string,
  terms: readonly Term[],
  fields: ReadonlySet<string>,
): Promise<JsonObject[]> {
  const resource = resourceNamed(context.contract, name)
  const draft = context.draft?.resource === resource ? context.draft : undefined
  const derives = derivesAny(context, resource, fields)
  const { depth } = context
  if (derives && depth === DEEPEST)
    throw internal(new Error(`derived fields of ${name} read one another in a circle`), resource.at)
  const records: JsonObject[] = []
  const hides = hidesFromExpressions(context, resource)
  const add = async (record: JsonObject): Promise<void> => {
    if (hides && !(await isVisible(context, resource, record))) return
    const whole = derives ? await withDerived({ ...context, depth: depth + 1 }, resource, record, fields) : record
    // There may be very many, and all are held at once.
    records.push(resource.extensible ? whole : only(whole, [resource.id.name, ...fields]))
  }
  const known = context.snapshot?.[name]
  if (known) {
    const { tenant, owner } = selectionIn(context, resource)
    const isThere = (holder: Holder): boolean =>
      (tenant ?? holder.tenant) === holder.tenant && (owner ?? holder.owner) === holder.owner
    for (const record of known) if (isThere(holderOf(resource, record))) await add(record)
    return records
  }
  const drafted = draft?.stored?.row.seq ?? Number.POSITIVE_INFINITY
  let pending = draft && !draft.removed ? draft.record : undefined
  for await (const batch of batchesIn(context, selectionIn(context, resource, terms))) {
    for (const [seq, json] of batch) {
      if (pending && seq >= drafted) {
        await add(pending)
        pending = undefined
      }
      if (seq !== drafted) await add(recordIn(json))
    }
  }
  if (pending) await add(pending)
  return records
}

/** Whether the record exists for the caller of `context`, in its snapshot if it has one. */
export const existsIn = async (context: Context, name: string, id: Json | undefined): Promise<boolean> =>
  (await recordIfThere(context, name, id, new Set())) !== undefined

/** These fields of a record, if it exists in that sense. */
export async function recordIfThere(
  context: Context,
  name: string,
  id: Json | undefined,
  fields: ReadonlySet<string>,
): Promise<JsonObject | undefined> {
  const field = resourceNamed(context.contract, name).id.name
  const found = isScalar(id)
    ? await recordsAfterWrite(forShowing(context), name, [{ field, test: 'equals', value: id }], fields)
    : []
  return found.find((record) => own(record, field) === id)
}

export function only(record: JsonObject, fields: readonly string[]): JsonObject {
  const kept: MutableObject = {}
  for (const name of fields) if (Object.hasOwn(record, name)) setOwn(kept, name, record[name] as Json)
  return kept
}

const NOBODY: JsonObject = { id: null, roles: [], tenant: null }

const callerValue = memo(({ id, roles, tenant }: Caller): JsonObject => ({ id, roles, tenant: tenant ?? null }))

export const requestBindings = (
  { inputs: { caller, input, params, origin = '' } }: Context,
  self?: Bindings[string],
  old?: JsonObject,
): Bindings => ({ caller: caller ? callerValue(caller) : NOBODY, input, params, origin, self, old })

/** The bindings for an expression. In `self` and `old`, only the derived fields that `reads` uses are computed. */
export function bindingsFor(context: Context, reads: Reads, subject: Subject | undefined): Awaitable<Bindings> {
  return subject && derivedIn(context, subject.shape).length > 0
    ? derivedBindings(context, reads, subject)
    : requestBindings(context, subject?.self, subject?.old)
}

async function derivedBindings(context: Context, reads: Reads, { shape, self, old }: Subject): Promise<Bindings> {
  if (derivesAny(context, shape, reads.fieldsOf('self')))
    self = await withDerived(context, shape, self, reads.fieldsOf('self'))
  if (old && derivesAny(context, shape, reads.fieldsOf('old')))
    old = await withDerived(context, shape, old, reads.fieldsOf('old'))
  return requestBindings(context, self, old)
}

export async function evaluate(
  context: Context,
  expression: Expression,
  subject?: Subject,
  next?: Sequence,
): Promise<Json> {
  const program = programFor(context.contract, expression)
  const host = new StoreHost(context, next)
  try {
    const bindings = await bindingsFor(context, program, subject)
    return await program.evaluate(bindings, host)
  } catch (error) {
    throw error instanceof ExpressionFailed ? internal(error, expression.at) : error
  }
}

/** Whether a record passes these rows of its `Visible if` for the caller of `context`. An open or failing row hides it. */
export async function isVisible(
  context: Context,
  resource: Resource,
  self: JsonObject,
  rows: Resource['visibleIf'] = resource.visibleIf,
): Promise<boolean> {
  for (const row of rows) {
    if (isOpen(row)) return false
    try {
      if ((await evaluate(forVisibleIf(context), row, { shape: resource, self })) !== true) return false
    } catch (error) {
      if (!(error instanceof Refusal)) throw error
      warnOnce(context, row, `Some ${resource.name} is hidden, since its Visible if fails. ${messageOf(error.cause)}`)
      return false
    }
  }
  return true
}

function violationBy(field: Field, value: Json): string | undefined {
  const violation = value === null && !field.required ? undefined : validate(field.schema, value)[0]
  return violation && `${field.name}${violation.path} ${violation.message}`
}

/** Gives a field the value of an expression, which must be one that the field allows. `null` is no value. */
export function assign(record: MutableObject, field: Field, value: Json, { at, text }: Expression): void {
  const violation = violationBy(field, value)
  // As with `owner` and `tenant`: a request with no credential has neither, and the contract is not at fault for that.
  if (violation && ['caller.id', 'caller.tenant'].includes(text.trim()))
    throw new Refusal('forbidden', `This caller gives no value that ${field.name} allows.`, { at })
  if (violation)
    throw internal(new Error(`\`${text}\` gives a value that ${field.name} does not allow: ${violation}`), at)
  if (value === null && !field.required) delete record[field.name]
  else setOwn(record, field.name, value)
}

const isDerived = ({ rules }: Field): boolean => rules.has('derived')

const holdingDerived = fieldsHolding(isDerived)

const derivedFields = memo((contract: Contract) =>
  memo((shape: Shape) =>
    [...shape.fields.values()].filter((field) => isDerived(field) || holdingDerived(contract, shape).includes(field)),
  ),
)

/** The fields that are derived, or hold something that is. */
export const derivedIn = ({ contract }: Context, shape: Shape): readonly Field[] => derivedFields(contract)(shape)

const derivesAny = (context: Context, shape: Shape, fields: ReadonlySet<string>): boolean =>
  derivedIn(context, shape).some(({ name }) => fields.has(name))

type Derive = (context: Context, shape: Shape, record: JsonObject, only?: ReadonlySet<string>) => Promise<JsonObject>

/** Makes a function that gives a record with its derived fields: those in `only`, or all. */
function deriving(
  compute: (context: Context, subject: Subject, field: Field, formula: Expression) => Promise<Json>,
): Derive {
  const derive = async (
    context: Context,
    shape: Shape,
    self: MutableObject,
    only?: ReadonlySet<string>,
  ): Promise<void> => {
    for (const field of derivedIn(context, shape)) {
      if (only && !only.has(field.name)) continue
      const formula = isDerived(field) ? ifStated(field.serverSets) : undefined
      if (!formula) {
        await editShapes(context.contract, self, field, (inner, object) => derive(context, inner, object))
        continue
      }
      const value = await compute(context, { shape, self }, field, formula)
      if (value === null && !(field.required && field.schema.nullable)) delete self[field.name]
      else setOwn(self, field.name, value)
    }
  }
  return async (context, shape, record, only) => {
    const whole = { ...record }
    await derive(context, shape, whole, only)
    return whole
  }
}

/**
 * Adds a record's derived fields for a rule to read. It throws if a formula fails, since the rule must then fail too.
 */
export const withDerived: Derive = deriving(async (context, subject, field, formula) => {
  const value = await evaluate(context, formula, subject)
  if (value === null && violationBy(field, value))
    throw internal(new Error(`\`${formula.text}\` gives ${field.name} no value`), formula.at)
  return value
})

/**
 * Adds a record's derived fields for display. A value that its field does not allow is shown as it is, and one that
 * cannot be computed is left out. No write is refused for what a formula gives later, so one record must not keep the
 * others from being read.
 */
export const withShownDerived: Derive = deriving(async (context, subject, field, formula) => {
  const warn = (fault: string): void => warnOnce(context, formula, `For some ${subject.shape.name}, ${fault}`)
  try {
    const value = await evaluate(forShowing(context), formula, subject)
    const violation = violationBy(field, value)
    if (violation) warn(`${violation}. To refuse the write that leads there, state a Must hold.`)
    return value
  } catch (error) {
    if (!(error instanceof Refusal)) throw error
    warn(`${field.name} is left out. ${messageOf(error.cause)}`)
    return null
  }
})

/** The expressions already warned about. Each is logged once, however many records and requests meet its fault. */
const warned = memo((_: Engine) => new Set<Expression>())

function warnOnce({ engine }: Context, expression: Expression, message: string): void {
  if (warned(engine).has(expression)) return
  warned(engine).add(expression)
  engine.warn(`${showPosition(expression.at)}: ${message}`)
}
