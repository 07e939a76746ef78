import { type MutableObject, own, type Scalar, stringifyJson } from '../base/json.js'
import { memo } from '../base/memo.js'
import type { Assignment, Expression } from '../model/expression.js'
import { ifStated } from '../model/open.js'
import type { Field, Shape } from '../model/resources.js'
import { type DraftContext, type Subject, subjectOf } from './context.js'
import { assign, evaluate } from './evaluate.js'
import { editShapes, fieldsHolding } from './nesting.js'

/** The name of a sequence's counter. Each field has its own, so that two sequences in one resource both run 1, 2, 3… */
export const counterName = (shape: string, field: string, key: Scalar | undefined): string =>
  stringifyJson([shape, field, key ?? null])

const plainCounters = memo((shape: Shape) => memo((field: Field) => counterName(shape.name, field.name, undefined)))

async function draw(
  { draft, store }: DraftContext,
  { shape, self }: Subject,
  field: Field,
  key?: Scalar,
): Promise<number> {
  const counter = key === undefined ? plainCounters(shape)(field) : counterName(shape.name, field.name, key)
  if (self !== draft.record) return store.next(counter)
  draft.numbers ??= new Map()
  const number = draft.numbers.get(counter) ?? (await store.next(counter))
  draft.numbers.set(counter, number)
  return number
}

async function setField(context: DraftContext, subject: Subject, field: Field, expression: Expression): Promise<void> {
  const { engine, draft } = context
  const given =
    engine.hooks?.madeUp && !draft.stored && subject.self === draft.record
      ? engine.hooks.madeUp(draft.resource, field.name)
      : undefined
  const value = given ?? (await evaluate(context, expression, subject, (key) => draw(context, subject, field, key)))
  assign(subject.self, field, value, expression)
}

export async function applySets(context: DraftContext, sets: readonly Assignment[]): Promise<void> {
  const { draft } = context
  for (const { field, value } of sets)
    await setField(context, subjectOf(draft), draft.resource.fields.get(field) as Field, value)
}

const holdingServerSets = fieldsHolding(({ serverSets }) => serverSets !== undefined)

/** Computes what the server sets in the shapes inside a record: once in each new object, or at every write. */
async function computeNested(context: DraftContext, shape: Shape, record: MutableObject): Promise<void> {
  for (const holder of holdingServerSets(context.contract, shape)) {
    await editShapes(context.contract, record, holder, async (inner, object) => {
      await computeNested(context, inner, object)
      for (const field of inner.fields.values()) {
        const expression = ifStated(field.serverSets)
        const due = own(object, field.name) === undefined || field.rules.has('recomputed') || field.rules.has('derived')
        if (expression && due) await setField(context, { shape: inner, self: object }, field, expression)
      }
    })
  }
}

const computedFields = memo(({ fields }: Shape) =>
  [...fields.values()].filter(({ serverSets, rules }) => ifStated(serverSets) && !rules.has('derived')),
)

/** Runs `Server sets`, top to bottom, for the stored fields that `isDue` picks. */
export async function compute(context: DraftContext, isDue: (field: Field) => boolean): Promise<void> {
  const { resource, record } = context.draft
  const subject = subjectOf(context.draft)
  if (holdingServerSets(context.contract, resource).length > 0) await computeNested(context, resource, record)
  for (const field of computedFields(resource))
    if (isDue(field)) await setField(context, subject, field, field.serverSets as Expression)
}

export const recompute = (context: DraftContext): Promise<void> =>
  compute(context, ({ rules }) => rules.has('recomputed'))

/** Near the largest exact number. A sequence never comes this far, so it need not pass such a value. */
const BEYOND_COUNTING = 9e15

/** Moves the field's sequence, if it has one, past the value that a data file gave. */
export async function raiseCounter(context: DraftContext, field: Field): Promise<void> {
  const { draft, store } = context
  const expression = ifStated(field.serverSets)
  if (!expression || !/\bsequence\s*\(/.test(expression.text)) return
  // The number may be part of a longer text, such as INV-0042.
  const given = Number(/(?<!\d)(\d+)\D*$/.exec(String(own(draft.record, field.name)))?.[1] ?? 0)
  const number = given < BEYOND_COUNTING ? given : 0
  await evaluate(context, expression, subjectOf(draft), async (key) => {
    await store.raise(counterName(draft.resource.name, field.name, key), number)
    return number
  })
}
