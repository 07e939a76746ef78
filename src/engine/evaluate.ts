import { type Awaitable, andThen, orElse } from '../base/awaitable.js'
import { type Json, type JsonObject, type MutableObject, own, type Scalar, setOwn } from '../base/json.js'
import { memo } from '../base/memo.js'
import type { Random } from '../base/random.js'
import { ExpressionFailed } from '../expr/failed.js'
import type { Bindings, Host, Reads } from '../expr/program.js'
import { programFor } from '../expr/programs.js'
import type { Caller } from '../model/authentication.js'
import { type Contract, resourceNamed } from '../model/contract.js'
import type { Expression } from '../model/expression.js'
import { ifStated } from '../model/open.js'
import type { Field, Shape } from '../model/resources.js'
import type { Term } from '../model/term.js'
import { validate } from '../schema/validate.js'
import type { Context, Subject } from './context.js'
import { isKey } from './layout.js'
import { editShapes, fieldsHolding } from './nesting.js'
import { internal } from './refusal.js'
import { forWholeTenant, recordIn, selectionIn } from './selection.js'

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
    return recordsAfterWrite(forWholeTenant(this.context), name, terms, fields)
  }

  count(name: string, terms: readonly Term[]): Awaitable<number | undefined> {
    const { contract, store, draft } = this.context
    const resource = resourceNamed(contract, name)
    // The store has not seen the draft yet.
    if (draft?.resource === resource) return undefined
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

async function recordsAfterWrite(
  context: Context,
  name: string,
  terms: readonly Term[],
  fields: ReadonlySet<string>,
): Promise<JsonObject[]> {
  const resource = resourceNamed(context.contract, name)
  const draft = context.draft?.resource === resource ? context.draft : undefined
  const entries = await context.store.entries(selectionIn(context, resource, terms))
  const records = entries.filter(([seq]) => seq !== draft?.stored?.row.seq).map(([, json]) => recordIn(json))
  if (draft && !draft.removed) {
    const seq = draft.stored?.row.seq ?? Number.POSITIVE_INFINITY
    records.splice(entries.filter(([other]) => other < seq).length, 0, draft.record)
  }
  if (!derivesAny(context, resource, fields)) return records
  const { depth } = context
  if (depth === DEEPEST)
    throw internal(new Error(`derived fields of ${name} read one another in a circle`), resource.at)
  const whole: JsonObject[] = []
  for (const record of records)
    whole.push(await withDerived({ ...context, depth: depth + 1 }, resource, record, fields))
  return whole
}

const NOBODY: JsonObject = { id: null, roles: [], tenant: null }

const callerValue = memo(({ id, roles, tenant }: Caller): JsonObject => ({ id, roles, tenant: tenant ?? null }))

export const requestBindings = (
  { asking: { caller, input, params } }: Context,
  self?: Bindings[string],
  old?: JsonObject,
): Bindings => ({ caller: caller ? callerValue(caller) : NOBODY, input, params, self, old })

/** The names of a request, with `self` and `old` derived as far as `reads` looks into them. */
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

export function evaluate(
  context: Context,
  expression: Expression,
  subject?: Subject,
  next?: Sequence,
): Awaitable<Json> {
  const program = programFor(context.contract, expression)
  const host = new StoreHost(context, next)
  return orElse(
    () => andThen(bindingsFor(context, program, subject), (bindings) => program.evaluate(bindings, host)),
    (error) => {
      throw error instanceof ExpressionFailed ? internal(error, expression.at) : error
    },
  )
}

/** Gives a field the value of an expression, which must be one that the field allows. `null` is no value. */
export function assign(record: MutableObject, field: Field, value: Json, { at, text }: Expression): void {
  const violation = value === null && !field.required ? undefined : validate(field.schema, value)[0]
  if (violation)
    throw internal(
      new Error(
        `\`${text}\` gives a value that ${field.name} does not allow: ${field.name}${violation.path} ${violation.message}`,
      ),
      at,
    )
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

/** The record with its derived fields: those in `only`, or all. */
export async function withDerived(
  context: Context,
  shape: Shape,
  record: JsonObject,
  only?: ReadonlySet<string>,
): Promise<JsonObject> {
  const whole = { ...record }
  await derive(context, shape, whole, only)
  return whole
}

async function derive(
  context: Context,
  shape: Shape,
  record: MutableObject,
  only?: ReadonlySet<string>,
): Promise<void> {
  for (const field of derivedIn(context, shape)) {
    if (only && !only.has(field.name)) continue
    const expression = isDerived(field) ? ifStated(field.serverSets) : undefined
    if (expression) assign(record, field, await evaluate(context, expression, { shape, self: record }), expression)
    else await editShapes(context.contract, record, field, (inner, object) => derive(context, inner, object))
  }
}
